// Extends a set of conditions by one, and sums the values of its items over the rows that hold it.

type Ints = StaticArray<i32>;
type Words = StaticArray<u64>;
type Doubles = StaticArray<f64>;

/** A set of rows is a list of its nonzero bitset words. Its values are in row order. */
const ENTRY_BYTES = 16;
/** The offsets in an entry of the word's index in a bitset, and of the index of its first row's value. */
const WORD_INDEX = 8;
const VALUE_INDEX = 12;

let sum: f64 = 0;

/** Returns the sum of the values that the latest `selectRows` wrote. */
export function getSum(): f64 {
  return sum;
}

/** Writes to `starts` the number of set bits before each of `wordCount` words, and then their total. */
export function countBits(bits: Words, wordCount: i32, starts: Ints): void {
  starts[0] = 0;
  for (let word = 0; word < wordCount; word++) starts[word + 1] = starts[word] + i32(popcnt(bits[word]));
}

/** Writes to `entries` the set of the rows from 0 up to `rowCount`. Returns the number of entries. */
export function selectAllRows(rowCount: i32, entries: usize): i32 {
  let word = 0;
  for (let entry = entries; 64 * word < rowCount; word++, entry += ENTRY_BYTES) {
    store<u64>(entry, u64.MAX_VALUE >> u64(max(0, 64 * (word + 1) - rowCount)));
    store<i32>(entry, word, WORD_INDEX);
    store<i32>(entry, 64 * word, VALUE_INDEX);
  }
  return word;
}

/**
 * Writes to `entries` the parent's rows that are set in `bits`, and to `values` the parent's value plus the item's.
 * `starts` has, by word of `bits`, the index in `itemValues` of its first set bit. Returns the number of entries.
 */
export function selectRows(
  bits: Words,
  starts: Ints,
  itemValues: Doubles,
  parentEntries: usize,
  parentValues: Doubles,
  parentLength: i32,
  entries: usize,
  values: Doubles,
): i32 {
  // Whether a word is empty is unpredictable, so this loop has no branch. It copies the parent's entries.
  let end = entries;
  for (let entry = parentEntries; entry < parentEntries + ENTRY_BYTES * parentLength; entry += ENTRY_BYTES) {
    v128.store(end, v128.load(entry));
    end += ENTRY_BYTES * usize((load<u64>(entry) & bits[load<i32>(entry, WORD_INDEX)]) !== 0);
  }
  let total: f64 = 0;
  let length = 0;
  for (let entry = entries; entry < end; entry += ENTRY_BYTES) {
    const parentBits = load<u64>(entry);
    const parentStart = load<i32>(entry, VALUE_INDEX);
    const word = load<i32>(entry, WORD_INDEX);
    const itemBits = bits[word];
    const itemStart = starts[word];
    let rest = parentBits & itemBits;
    store<u64>(entry, rest);
    store<i32>(entry, length, VALUE_INDEX);
    do {
      const lowerRows = ~rest & (rest - 1);
      const value =
        parentValues[parentStart + i32(popcnt(parentBits & lowerRows))] +
        itemValues[itemStart + i32(popcnt(itemBits & lowerRows))];
      values[length++] = value;
      total += value;
      rest &= rest - 1;
    } while (rest !== 0);
  }
  sum = total;
  return i32((end - entries) / ENTRY_BYTES);
}
