import { defineIntegerOption, defineNumberOption, type OptionSpecs } from '../../core/options.js';
import { type SeedOptions, seedSpecs } from '../../core/random.js';

/** The defaults give data like D2 of the ARQAT paper (T5.I2.D10k). */
export interface GenerateOptions extends SeedOptions {
  /** The number of baskets. Default: 10,000. */
  transactions?: number;
  /** The number of distinct items. Some may never be chosen. Default: 100. */
  items?: number;
  /** The number of patterns (itemsets that tend to co-occur). Default: 3 for each item. */
  patterns?: number;
  /** The mean number of items in a basket. Default: 5. */
  basketSize?: number;
  /** The mean number of items in a pattern. Default: 2. */
  patternSize?: number;
}

export const generateSpecs: OptionSpecs<GenerateOptions> = {
  transactions: defineIntegerOption('the number of baskets (default: 10000)'),
  items: defineIntegerOption('the number of distinct items (default: 100)'),
  patterns: defineIntegerOption('the number of itemsets that tend to co-occur (default: 3 for each item)'),
  basketSize: defineNumberOption('the mean number of items in a basket (default: 5)', 1, 1000),
  patternSize: defineNumberOption('the mean number of items in a pattern (default: 2)', 1, 1000),
  ...seedSpecs,
};
