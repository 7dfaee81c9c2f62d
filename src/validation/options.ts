import { defineBooleanOption, defineIntegerOption, type OptionSpecs } from '../core/options.js';
import { type SeedOptions, seedSpecs } from '../core/random.js';
import type { ValidationSettings } from './cross-validation.js';

export interface ValidationOptions extends SeedOptions {
  /** The number of cross-validation folds. Default: 5, of which a large job evaluates as many as its budget allows. */
  folds?: number;
  /** Skips validation on held-out rows. Expected values then come from the counts alone. */
  noValidate?: boolean;
}

const MAX_FOLD_COUNT = 100;

export const validationSpecs: OptionSpecs<ValidationOptions> = {
  folds: {
    ...defineIntegerOption('the number of cross-validation folds (default: 5)', 2, MAX_FOLD_COUNT),
    conflictsWith: ['noValidate'],
    notFor: ['exactListing', 'minedRules'],
  },
  noValidate: { ...defineBooleanOption('skip validation on held-out rows'), notFor: ['exactListing'] },
  ...seedSpecs,
};

export function resolveValidationSettings({ folds, noValidate, seed = 1 }: ValidationOptions): ValidationSettings {
  return { validate: !noValidate, folds, seed };
}
