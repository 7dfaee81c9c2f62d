import type { Transactions } from '../data/dataset.js';
import { popCount } from './row-block.js';

/** Returns a new bitset of the rows that have all of `conditionIds`, of which there must be at least one. */
export type RowFinder = (conditionIds: readonly number[]) => Int32Array;

export function countCommonRows(a: Int32Array, b: Int32Array): number {
  let count = 0;
  for (let word = 0; word < a.length; word++) count += popCount(a[word] & b[word]);
  return count;
}

function intersectRows(rows: Int32Array, bits: Int32Array, offset: number): void {
  for (let word = 0; word < rows.length; word++) rows[word] &= bits[offset + word];
}

/** Returns the condition id of each item of `transactions`, or `items.length` for one that is not in `items`. */
export function mapItemsToIds(transactions: Transactions, items: Int32Array): Int32Array {
  const idByItem = new Int32Array(transactions.conditions.length).fill(items.length);
  for (const [id, item] of items.entries()) idByItem[item] = id;
  return idByItem;
}

/** Indexes the rows of `transactions`. `items` maps condition ids to item ids. */
export function createRowFinder(transactions: Transactions, items: Int32Array): RowFinder {
  const wordCount = Math.ceil(transactions.size / 32);
  const idByItem = mapItemsToIds(transactions, items);
  const bits = new Int32Array((items.length + 1) * wordCount);
  const { offsets } = transactions;
  for (let row = 0; row < transactions.size; row++) {
    for (let index = offsets[row]; index < offsets[row + 1]; index++) {
      bits[idByItem[transactions.items[index]] * wordCount + (row >> 5)] |= 1 << row;
    }
  }
  return ([first, ...others]) => {
    const rows = bits.slice(first * wordCount, (first + 1) * wordCount);
    for (const id of others) intersectRows(rows, bits, id * wordCount);
    return rows;
  };
}
