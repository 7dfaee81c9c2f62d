import { checkIndex } from '../core/typed-arrays.js';
import { type Condition, conditionText } from '../data/condition.js';
import type { RuleSetInfo } from './rule-set.js';
import { getConditions, type Sides } from './sides.js';

export interface Itemset {
  items: Condition[];
  /** The number of transactions that contain every item. */
  count: number;
  text: string;
}

/** Itemsets in columns: itemset `i` is side `side[i]` of `sides`. */
export class Itemsets implements Iterable<Itemset> {
  readonly n: number;
  readonly size: number;
  readonly sides: Sides;
  readonly side: Int32Array;
  readonly info: RuleSetInfo;

  constructor({ n, sides, side, info }: Pick<Itemsets, 'n' | 'sides' | 'side' | 'info'>) {
    this.n = n;
    this.size = side.length;
    this.sides = sides;
    this.side = side;
    this.info = info;
  }

  itemset(index: number): Itemset {
    checkIndex(index, this.size, 'itemset');
    const items = getConditions(this.sides, this.side[index]);
    return { text: items.map(conditionText).join(' and '), items, count: this.sides.count[this.side[index]] };
  }

  *[Symbol.iterator](): Iterator<Itemset> {
    for (let index = 0; index < this.size; index++) yield this.itemset(index);
  }
}
