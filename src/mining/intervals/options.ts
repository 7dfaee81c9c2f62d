import type { Fraction } from '../../core/fraction.js';
import {
  defineBooleanOption,
  defineFractionOption,
  defineIntegerOption,
  defineIntegerOrAllOption,
  defineNumberOption,
  type OptionSpecs,
} from '../../core/options.js';

/** With any threshold, every relevant rule within the thresholds is listed. */
export interface IntervalOptions {
  /** The minimum fraction of its class that a rule covers. */
  minSupport?: Fraction;
  /** The minimum number of rows of its class that a rule covers. */
  minCount?: number;
  /** The maximum fraction of the other classes' rows that a rule covers. */
  maxFpRate?: Fraction;
  /** The maximum number of rows of other classes that a rule covers. */
  maxFpCount?: number;
  /**
   * Puts bounds only at the edges of this many equal-frequency groups of a class's values. Default: `all` values, but
   * fewer where a search with no thresholds would otherwise take long. A note then says so.
   */
  modalities?: number | 'all';
  /** Also counts the closed rules, and those of them within the false-positive limit. This takes far longer. */
  countClosed?: boolean;
  /** Stops the search after this many seconds, with the rules found so far and `info.complete` false. */
  timeLimit?: number;
  /** Throws LimitError if there are more rules than this. Default: what fits in about a gigabyte. */
  maxRules?: number;
}

export const intervalSpecs: OptionSpecs<IntervalOptions> = {
  minSupport: defineFractionOption('the minimum support: the fraction of its class that a rule covers'),
  minCount: defineIntegerOption('the minimum support, as a number of rows of its class'),
  maxFpRate: defineFractionOption("the maximum false-positive rate: the fraction of the other classes' rows covered"),
  maxFpCount: defineIntegerOption('the maximum number of false positives', 0),
  modalities: defineIntegerOrAllOption(
    'put bounds only at the edges of N equal-frequency groups (default: all values)',
  ),
  countClosed: defineBooleanOption('also count the closed and the accurate rules, which takes far longer'),
  timeLimit: defineNumberOption('stop after this long with a partial result', 0, Infinity, 'SECONDS'),
  maxRules: defineIntegerOption('fail if there are more rules than this (default: about a gigabyte of them)'),
};
