import { createDiagnostic, type Diagnostic } from '../core/diagnostics.js';
import type { Counts } from '../measures/measure.js';
import type { ValidationSettings } from '../validation/cross-validation.js';

export const MAX_SUMMARY_SIZE = 10;

export interface SummarySettings extends ValidationSettings {
  /** The user's thresholds, on a rule's counts in the whole data. */
  accepts?: (counts: Counts) => boolean;
  /** Set if the user ranks rules by value or has thresholds on it. */
  value?: { ranks: boolean; accepts(value: number): boolean };
  /** The user's significance level. It applies where it is stricter than the default. */
  alpha?: number;
}

const DEFAULT_ALPHA = 0.05;

/** Returns the factor, at most 1, by which the levels of the tests are multiplied. */
export const getLevelFactor = ({ alpha = DEFAULT_ALPHA }: Pick<SummarySettings, 'alpha'>): number =>
  Math.min(1, alpha / DEFAULT_ALPHA);

/** Returns the notes on what was not validated, and on the sample of `sampleSize` rows if the search read one. */
export function createValidationNotes({ validate }: ValidationSettings, sampleSize: number | undefined): Diagnostic[] {
  const notes: Diagnostic[] = [];
  if (sampleSize !== undefined) {
    const template = 'The rules were chosen on a seeded sample of {sampleSize|row}, and counted on all rows.';
    notes.push(createDiagnostic('summary-sampled', template, { sampleSize }));
  }
  if (!validate) {
    const template = 'Nothing was validated on held-out rows, so the expected values come from the counts alone.';
    notes.push(createDiagnostic('not-validated', template));
  }
  return notes;
}
