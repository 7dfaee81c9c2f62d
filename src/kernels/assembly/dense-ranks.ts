// Dense ranks of doubles, by a radix sort of their bits.

import { fromSortKey, toSortKey } from './shared/sort-key';

const DIGIT_BITS = 11;
const RADIX = 1 << DIGIT_BITS;
/** A 64-bit sort key and the 32-bit index of its value. */
const ENTRY_BYTES = 12;

function getCounterPtr(entry: usize, shift: i32): usize {
  return (((load<u64>(entry) >> shift) as usize) & (RADIX - 1)) << 2;
}

/** Stable counting sort on the digit at bit `shift`. The counters are at address 0. */
function sortByDigit(source: usize, destination: usize, count: i32, shift: i32): void {
  const end = source + count * ENTRY_BYTES;
  memory.fill(0, 0, RADIX << 2);
  for (let entry = source; entry < end; entry += ENTRY_BYTES) {
    const counter = getCounterPtr(entry, shift);
    store<u32>(counter, load<u32>(counter) + ENTRY_BYTES);
  }
  let next = destination as u32;
  for (let counter = 0; counter < RADIX << 2; counter += 4) {
    const bytes = load<u32>(counter);
    store<u32>(counter, next);
    next += bytes;
  }
  for (let entry = source; entry < end; entry += ENTRY_BYTES) {
    const counter = getCounterPtr(entry, shift);
    const target = load<u32>(counter);
    store<u32>(counter, target + ENTRY_BYTES);
    store<u64>(target, load<u64>(entry));
    store<u32>(target, load<u32>(entry, 8), 8);
  }
}

/**
 * Overwrites the `count` doubles at `values` with 32-bit dense ranks: 0 for NaN, then 1, 2, ... in ascending order.
 * Adjacent values within the relative `tolerance` tie. `values` and `scratch` each need capacity for `count` entries.
 * Returns the maximum rank.
 */
export function assignDenseRanks(values: usize, scratch: usize, count: i32, tolerance: f64): i32 {
  for (let index = 0; index < count; index++) {
    store<u64>(scratch + index * ENTRY_BYTES, toSortKey(load<f64>(values + (index << 3))));
    store<u32>(scratch + index * ENTRY_BYTES, index, 8);
  }
  for (let shift = 0; shift < 64; shift += 2 * DIGIT_BITS) {
    sortByDigit(scratch, values, count, shift);
    sortByDigit(values, scratch, count, shift + DIGIT_BITS);
  }
  let rank = 0;
  let previous: f64 = NaN;
  for (let entry = scratch; entry < scratch + count * ENTRY_BYTES; entry += ENTRY_BYTES) {
    const value = fromSortKey(load<u64>(entry));
    const isTied = value === previous || value - previous < tolerance * min(abs(value), abs(previous));
    if (!isTied && !Number.isNaN(value)) rank++;
    store<i32>(values + (load<u32>(entry, 8) << 2), rank);
    previous = value;
  }
  return rank;
}
