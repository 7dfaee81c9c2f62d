// Counts the rows that two bitsets share in each segment of consecutive rows. One of them is first compacted to its
// nonzero words, split at the segment boundaries.
import { allocate, allocateInts, Ints } from './shared/stack';

export { allocate };

/** An entry is a word, then its byte offset in a bitset. */
const ENTRY_BYTES: usize = 16;

let segmentCount = 0;
let starts: Ints = changetype<Ints>(0);
let counts: Ints = changetype<Ints>(0);
/** The end address of each segment's entries. */
let entryEnds: Ints = changetype<Ints>(0);
let entriesPtr: usize = 0;

/** Segment `s` has the rows in [`segmentStarts[s]`, `segmentStarts[s + 1]`). Returns the address of the counts. */
export function initialize(segmentStarts: Ints, count: i32): Ints {
  segmentCount = count;
  starts = segmentStarts;
  counts = allocateInts(count);
  entryEnds = allocateInts(count);
  entriesPtr = allocate(u64(ENTRY_BYTES) * u64((starts[count] >> 6) + count + 1));
  return counts;
}

export function intersectSets(target: usize, a: usize, b: usize, byteCount: usize): void {
  for (let offset: usize = 0; offset < byteCount; offset += 16)
    v128.store(target + offset, v128.and(v128.load(a + offset), v128.load(b + offset)));
}

/** Compacts `set`, and counts its rows. */
export function loadRows(set: usize): void {
  for (let segment = 0, entry = entriesPtr; segment < segmentCount; segment++) {
    const first = starts[segment];
    const last = starts[segment + 1] - 1;
    const lastOffset = usize(last >> 6) << 3;
    let mask = u64.MAX_VALUE << u64(first);
    let count: u64 = 0;
    for (let offset = usize(first >> 6) << 3; first <= last && offset <= lastOffset; offset += 8) {
      if (offset === lastOffset) mask &= u64.MAX_VALUE >> u64(~last);
      const bits = load<u64>(set + offset) & mask;
      mask = u64.MAX_VALUE;
      store<u64>(entry, bits);
      store<usize>(entry, offset, 8);
      entry += select<usize>(ENTRY_BYTES, 0, bits !== 0);
      count += popcnt(bits);
    }
    counts[segment] = i32(count);
    entryEnds[segment] = i32(entry);
  }
}

/** Counts the loaded rows that are in `set`. */
export function countCommonRows(set: usize): void {
  for (let segment = 0, entry = entriesPtr; segment < segmentCount; segment++) {
    let count: u64 = 0;
    for (const end = usize(entryEnds[segment]); entry < end; entry += ENTRY_BYTES)
      count += popcnt(load<u64>(entry) & load<u64>(set + load<usize>(entry, 8)));
    counts[segment] = i32(count);
  }
}
