// A dense projection, stored as one bitset of rows per code.
import { allocate, allocateCodeTable, END, Ints } from '../shared/stack';
import { resetWeights, setRowWeight, sumWeights } from '../shared/weights';
import { addWork } from './problem';
import {
  getTableIndex,
  retainedCandidateEnd,
  retainedCandidateRows,
  retainedLength,
  retainedPairs,
  retainedRows,
} from './rows';

/** Counting one pair of items in a row costs about as much as intersecting this many words. */
const WORDS_PER_PAIR: f64 = 6;

// The word count of every bitset in the current subtree, and of its prefix of candidate rows. Both are even.
export let wordCount = 0;
export let candidateWordCount = 0;

export function areBitsetsCheaper(codeCount: i32): bool {
  const intersections = f64(codeCount) * f64(codeCount - 1) * 0.5;
  return intersections * f64((retainedRows >> 6) + 3) < retainedPairs * WORDS_PER_PAIR;
}

/** Records the work of `count` intersections. A word costs half as much as an entry of a projection. */
export function addIntersectionWork(count: i32): void {
  addWork(f64(count) * f64((wordCount >> 1) + 3));
}

export function allocateBitsets(count: i32): usize {
  return allocate(u64(wordCount) * 8 * u64(count));
}

/** Sets one bit per row of `rows[start..stop)`, from `bitIndex` onwards, in the bitset of each of the row's codes. */
function markRows(rows: Ints, start: i32, stop: i32, bitIndex: i32, bitsets: Ints): void {
  for (let index = start; index < stop; index++) {
    const code = rows[index];
    changetype<StaticArray<u64>>(bitsets[getTableIndex(code)])[bitIndex >> 6] |= u64(1) << u64(bitIndex);
    if (IS_WEIGHTED && code < 0) setRowWeight(bitIndex, -code);
    bitIndex += code >>> 31;
  }
}

/** Builds each code's bitset over the retained rows. Returns their addresses, indexed by code. */
export function buildBitsets(rows: Ints, codeCount: i32): Ints {
  candidateWordCount = ((retainedCandidateRows + 127) >> 7) * 2;
  wordCount = candidateWordCount + ((retainedRows - retainedCandidateRows + 127) >> 7) * 2;
  const bytes = usize(wordCount) * 8;
  const bitsets = allocateCodeTable(codeCount, 0);
  const storage = allocateBitsets(codeCount + 1);
  memory.fill(storage, 0, bytes * usize(codeCount));
  for (let code = 0; code < codeCount; code++) bitsets[code] = i32(storage + bytes * usize(code));
  bitsets[END] = i32(storage + bytes * usize(codeCount));
  if (IS_WEIGHTED) {
    let maxWeight = 1;
    for (let index = 0; index < retainedLength; index++) maxWeight = max(maxWeight, -rows[index]);
    const digitCount = 32 - clz(maxWeight);
    resetWeights(allocateBitsets(digitCount + 1), bytes, digitCount);
  }
  markRows(rows, 0, retainedCandidateEnd, 0, bitsets);
  markRows(rows, retainedCandidateEnd, retainedLength, candidateWordCount * 64, bitsets);
  return bitsets;
}

/** Writes the intersection of words [`start`, `stop`) of `a` and `b` to `result`. Returns the total weight of its rows. */
export function intersectBitsets(a: usize, b: usize, result: usize, start: i32, stop: i32): i32 {
  let bitCount: u64 = 0;
  for (let index = usize(start) * 8, end = usize(stop) * 8; index < end; index += 16) {
    const first = load<u64>(a + index) & load<u64>(b + index);
    const second = load<u64>(a + index, 8) & load<u64>(b + index, 8);
    store<u64>(result + index, first);
    store<u64>(result + index, second, 8);
    bitCount += IS_WEIGHTED
      ? u64(sumWeights(first, index) + sumWeights(second, index + 8))
      : popcnt(first) + popcnt(second);
  }
  return i32(bitCount);
}

export function isSubset(a: usize, b: usize): bool {
  for (let index: usize = 0, end = usize(wordCount) * 8; index < end; index += 16) {
    if (v128.any_true(v128.andnot(v128.load(a + index), v128.load(b + index)))) return false;
  }
  return true;
}
