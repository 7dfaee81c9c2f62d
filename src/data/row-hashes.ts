import { hashInt32 } from '../core/random.js';
import { getConditionKey } from './condition.js';
import type { Column, Transactions } from './dataset.js';

/** A 64-bit hash of each row, as two 32-bit halves. It is a sum over cells or items, so their order has no effect. */
export interface RowHashes {
  high: Int32Array;
  low: Int32Array;
}

const LOW_SALT = 0x5bd1e995;
const FNV_PRIME = 0x01000193;

function hashText(text: string, salt: number): number {
  let hash = salt;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  return hashInt32(hash);
}

export function hashColumns(columns: readonly Column[], rowCount: number): RowHashes {
  const [high, low] = [new Int32Array(rowCount), new Int32Array(rowCount)];
  for (const column of columns) {
    const [highSalt, lowSalt] = [hashText(column.name, 1), hashText(column.name, LOW_SALT)];
    if (column.kind === 'categorical') {
      const { codes, categories } = column;
      const [highs, lows] = [highSalt, lowSalt].map((salt) =>
        Int32Array.from(categories, (text) => hashText(text, salt)),
      );
      for (let row = 0; row < rowCount; row++) {
        if (codes[row] < 0) continue;
        high[row] += highs[codes[row]];
        low[row] += lows[codes[row]];
      }
      continue;
    }
    const { values } = column;
    const words = new Int32Array(values.buffer, values.byteOffset, 2 * rowCount);
    for (let row = 0; row < rowCount; row++) {
      if (Number.isNaN(values[row])) continue;
      const hash = hashInt32(words[2 * row + 1] ^ highSalt) + words[2 * row];
      high[row] += hashInt32(hash);
      low[row] += hashInt32(hash ^ lowSalt);
    }
  }
  return { high, low };
}

export function hashBaskets({ size, conditions, offsets, items }: Transactions): RowHashes {
  const [high, low] = [new Int32Array(size), new Int32Array(size)];
  const keys = conditions.map(getConditionKey);
  const [highs, lows] = [1, LOW_SALT].map((salt) => Int32Array.from(keys, (key) => hashText(key, salt)));
  for (let row = 0; row < size; row++) {
    for (let index = offsets[row]; index < offsets[row + 1]; index++) {
      high[row] += highs[items[index]];
      low[row] += lows[items[index]];
    }
  }
  return { high, low };
}

/** Returns, for each row, the latest earlier row with the same hash, or -1. */
export function findPreviousDuplicates({ high, low }: RowHashes): Int32Array {
  const previousRows = new Int32Array(high.length);
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * high.length + 1))).fill(-1);
  const mask = slots.length - 1;
  for (let row = 0; row < high.length; row++) {
    let slot = high[row] & mask;
    while (slots[slot] >= 0 && (high[slots[slot]] !== high[row] || low[slots[slot]] !== low[row]))
      slot = (slot + 1) & mask;
    previousRows[row] = slots[slot];
    slots[slot] = row;
  }
  return previousRows;
}
