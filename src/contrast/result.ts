import type { Annotated } from '../core/diagnostics.js';
import type { Condition } from '../data/condition.js';
import type { Counts } from '../measures/measure.js';

/** How a difference runs over three or more ordered groups. After a `peak` or a `dip` it turns back. */
export type Trend = 'rising' | 'falling' | 'peak' | 'dip';

/** A rule whose confidence differs between groups. The change of a single item is a rule with no antecedent. */
export interface Difference {
  antecedent: string[];
  consequent: string[];
  /** The two sides as data. */
  conditions: { antecedent: Condition[]; consequent: Condition[] };
  /** The p-value, corrected for all the rules, items and comparisons that were tested. */
  pAdjusted: number;
  /** The counts in each group, by its name, and with the option `value` the rule's value there. */
  groups: Record<string, Counts & { value?: number }>;
  /** The two sides of the strongest comparison: the groups with the higher confidence, and those with the lower. */
  higherIn: string[];
  lowerIn: string[];
  trend?: Trend;
}

export interface ContrastGroup {
  name: string;
  /** The number of rows or baskets. */
  n: number;
  /** For baskets, their mean number of items. */
  meanBasketSize?: number;
}

/** What differs between groups. Both lists have the strongest evidence first. */
export interface Contrast extends Annotated {
  groups: ContrastGroup[];
  /** Whether `groups` are periods or numbers, in ascending order. */
  isOrdered: boolean;
  /** The rules that differ beyond the base rates of their sides. */
  differences: Difference[];
  /** The single items, or values of a column, whose frequency differs. */
  itemChanges: Difference[];
  /** The number of rules that were tested. */
  testedRules: number;
  /** The number of ways in which the groups were compared. It is 0 if they are too small. */
  testedComparisons: number;
  /** The greatest probability of reporting anything when the groups do not differ. */
  alpha: number;
  complete: true;
}
