import { UsageError } from '../../core/errors.js';
import type { Fraction } from '../../core/fraction.js';
import {
  defineChoiceOption,
  defineFractionOption,
  defineIntegerOption,
  defineListOption,
  type OptionSpecs,
} from '../../core/options.js';
import { type ItemFilterOptions, itemFilterSpecs } from '../../selection/options.js';

export const DEFAULT_CONFIDENCE = 0.5;
export const DEFAULT_MAX_RULES = 60_000_000;

/** All thresholds are inclusive. */
export interface AssociationOptions extends ItemFilterOptions {
  /** The minimum fraction of transactions that contain a whole rule. Default: chosen to give about 10,000 rules. */
  minSupport?: Fraction;
  /** The minimum support as a number of transactions. */
  minCount?: number;
  /** The minimum fraction of the antecedent's transactions that contain the consequent. Default: 0.5. */
  minConfidence?: Fraction;
  /** Items or columns whose absence is an item too, or `all`. */
  negate?: readonly string[];
  /** The number of equal-frequency bins for each numeric column. */
  bins?: number;
  /** The memory budget: a request for more rules, or half as many itemsets, throws LimitError. Default: 60 million. */
  maxRules?: number;
}

export const associationSpecs: OptionSpecs<AssociationOptions> = {
  minSupport: {
    ...defineFractionOption('the minimum support, as 0.12 or 12% (default: chosen from the data)'),
    conflictsWith: ['minCount'],
  },
  minCount: defineIntegerOption('the minimum support, as a number of rows'),
  minConfidence: defineFractionOption(`the minimum confidence (default: ${DEFAULT_CONFIDENCE})`),
  ...itemFilterSpecs,
  maxLength: {
    ...itemFilterSpecs.maxLength,
    check({ maxLength }) {
      if (maxLength !== 1) return;
      throw new UsageError(
        'invalid-option',
        '{@maxLength} counts both sides of a rule, so it must be at least 2; got 1.',
      );
    },
  },
  negate: defineListOption('also mine the absence of these items or columns, or of "all"', 'ITEMS'),
  bins: {
    ...defineIntegerOption('the number of equal-frequency bins for each numeric column', 2),
    notFor: ['baskets', 'categoricalTable'],
  },
  maxRules: defineIntegerOption('the memory budget: fail if there are more rules than this (default: 60 million)'),
};

/** Closed itemsets have no superset with the same count, and maximal ones no frequent superset at all. */
export type ItemsetKind = 'frequent' | 'closed' | 'maximal';

export interface ItemsetOptions
  extends Pick<
    AssociationOptions,
    'minSupport' | 'minCount' | 'minLength' | 'maxLength' | 'negate' | 'bins' | 'maxRules'
  > {
  /** Default: frequent. */
  itemsets?: ItemsetKind;
}

const { minSupport, minCount, minLength, negate, bins, maxRules } = associationSpecs;
const { maxLength } = itemFilterSpecs;

export const itemsetSpecs: OptionSpecs<ItemsetOptions> = {
  itemsets: defineChoiceOption('list itemsets instead of rules', ['frequent', 'closed', 'maximal']),
  ...{ minSupport, minCount, minLength, maxLength, negate, bins, maxRules },
};
