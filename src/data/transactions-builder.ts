import { IntList } from '../core/typed-arrays.js';
import type { Condition } from './condition.js';
import type { Transactions } from './dataset.js';
import { checkLimit } from './limits.js';

/** Builds `Transactions` one item at a time, and drops duplicate items within a basket. */
export class TransactionsBuilder {
  readonly items: IntList;
  readonly offsets: IntList;
  /** The number of duplicate items dropped. */
  duplicateCount = 0;
  /** For each item id, the 1-based number of the last basket that contained it. */
  #lastBasketByItem = new Int32Array(1024);

  constructor(basketCapacity = 255, itemCapacity = 1024) {
    this.items = new IntList(itemCapacity);
    this.offsets = new IntList(basketCapacity + 1);
    this.offsets.push(0);
  }

  add(item: number): void {
    if (item >= this.#lastBasketByItem.length) {
      const resized = new Int32Array(2 * item);
      resized.set(this.#lastBasketByItem);
      this.#lastBasketByItem = resized;
    }
    if (this.#lastBasketByItem[item] === this.offsets.length) {
      this.duplicateCount++;
    } else {
      this.#lastBasketByItem[item] = this.offsets.length;
      this.items.push(item);
    }
  }

  endBasket(): void {
    this.offsets.push(this.items.length);
  }

  checkSize(): void {
    checkLimit('cells', this.items.length + this.offsets.length);
  }

  build(conditions: readonly Condition[]): Transactions {
    const [offsets, items] = [this.offsets.view(), this.items.view()];
    return { kind: 'transactions', size: offsets.length - 1, conditions, offsets, items };
  }
}

export const createItemConditions = (names: readonly string[]): Condition[] =>
  names.map((name) => ({ kind: 'item', name }));

/** Columns are transposed in blocks of this many rows, whose items stay in the CPU cache. */
const BLOCK_ROWS = 256;

/** A table column as items. The item of a row is `itemIdByCode[codes[row]]`, or none if the code or the id is negative. */
export interface CodedColumn {
  codes: ArrayLike<number>;
  itemIdByCode: ArrayLike<number>;
}

/** Returns one basket for each of the `rowCount` rows of `columns`. */
export function buildTransactionsFromColumns(
  rowCount: number,
  columns: readonly CodedColumn[],
  conditions: readonly Condition[],
): Transactions {
  const offsets = new Int32Array(rowCount + 1);
  for (const { codes, itemIdByCode } of columns) {
    for (let row = 0; row < rowCount; row++) if (codes[row] >= 0 && itemIdByCode[codes[row]] >= 0) offsets[row + 1]++;
  }
  for (let row = 0; row < rowCount; row++) offsets[row + 1] += offsets[row];
  const items = new Int32Array(offsets[rowCount]);
  const writeOffsets = offsets.slice();
  for (let start = 0; start < rowCount; start += BLOCK_ROWS) {
    const end = Math.min(rowCount, start + BLOCK_ROWS);
    for (const { codes, itemIdByCode } of columns) {
      for (let row = start; row < end; row++) {
        const item = codes[row] < 0 ? -1 : itemIdByCode[codes[row]];
        if (item >= 0) items[writeOffsets[row]++] = item;
      }
    }
  }
  return { kind: 'transactions', size: rowCount, conditions, offsets, items };
}
