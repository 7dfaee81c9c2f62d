// Row sets and their hulls. Byte ranges [`startByte`, `endByte`) are aligned to 16.
import { digitCount, sumWeights } from '../shared/weights';
import { copyBox, getLevel, joinBoxes, maskLanesAtMost, maxLanes, setLevel, splatLevel } from './boxes';
import {
  boundCount,
  columnsPtr,
  getBoxBytes,
  getRowPtr,
  getSetEntryPtr,
  hullTablePtr,
  maxLevelsPtr,
  positiveBytes,
  positiveCount,
  searchBytes,
  setBytes,
  slotCount,
  slotLevelsPtr,
} from './memory';

/** The cumulative work, in approximate bytes of row sets read. It is independent of row order and earlier searches. */
export let workDone: u64 = 0;

export function addWork(bytes: usize): void {
  workDone += bytes;
}

export function getColumnPtr(bound: usize): usize {
  return columnsPtr + bound * 8 * setBytes * LEVEL_BYTES;
}

/** Writes to `set` the rows that `bound` admits at `level`. */
export function fillSet(set: usize, bound: usize, level: i32): void {
  const limit = splatLevel(level);
  let column = getColumnPtr(bound);
  for (const end = set + setBytes; set < end; set += 2) {
    let bits = 0;
    for (let part: usize = 0; part < LEVEL_BYTES; part++, column += 16) {
      bits |= maskLanesAtMost(v128.load(column), limit) << (<i32>(4 * part));
    }
    store<u16>(set, bits);
  }
}

/**
 * Returns the set of rows that `bound` admits at `level`. With 4-byte levels, a later call for the same bound may evict
 * the set, unless its level is adjacent.
 */
/* @inline */ export function getAdmittedRows(bound: usize, level: i32): usize {
  const slot = LEVEL_BYTES === 1 ? level : level & (slotCount - 1);
  const set = load<usize>(getSetEntryPtr(bound, slot));
  if (LEVEL_BYTES > 1) {
    const slotLevel = slotLevelsPtr + 4 * (bound * slotCount + slot);
    if (load<i32>(slotLevel) !== level) {
      store<i32>(slotLevel, level);
      fillSet(set, bound, level);
    }
  }
  return set;
}

export function getAllRows(): usize {
  return getAdmittedRows(0, getLevel(maxLevelsPtr, 0));
}

/** Writes the intersection of `a` and `b` to `set`. */
/* @inline */ export function intersectSets(set: usize, a: usize, b: usize, startByte: usize, endByte: usize): void {
  for (let offset = startByte; offset < endByte; offset += 16)
    v128.store(set + offset, v128.and(v128.load(a + offset), v128.load(b + offset)));
}

/** Writes the difference `a` − `b` to `set`. */
/* @inline */ export function subtractSets(set: usize, a: usize, b: usize, startByte: usize, endByte: usize): void {
  for (let offset = startByte; offset < endByte; offset += 16)
    v128.store(set + offset, v128.andnot(v128.load(a + offset), v128.load(b + offset)));
}

/** Returns the total weight of the rows in `bits`, the register at byte `offset` of a row set. */
/* @inline */ export function countRows(bits: v128, offset: usize): i32 {
  const low = i64x2.extract_lane(bits, 0);
  const high = i64x2.extract_lane(bits, 1);
  return digitCount ? sumWeights(low, offset) + sumWeights(high, offset + 8) : <i32>(popcnt(low) + popcnt(high));
}

function sumIntersectionWeights(a: usize, b: usize, startByte: usize, endByte: usize): i32 {
  let sum = 0;
  for (let offset = startByte; offset < endByte; offset += 8)
    sum += sumWeights(load<u64>(a + offset) & load<u64>(b + offset), offset);
  return sum;
}

/** Returns the total weight of the rows in both `a` and `b`. */
/* @inline */ export function countIntersection(a: usize, b: usize, startByte: usize, endByte: usize): i32 {
  if (digitCount) return sumIntersectionWeights(a, b, startByte, endByte);
  let count: u64 = 0;
  for (let offset = startByte; offset < endByte; offset += 16) {
    count +=
      popcnt(load<u64>(a + offset) & load<u64>(b + offset)) +
      popcnt(load<u64>(a + offset, 8) & load<u64>(b + offset, 8));
  }
  return <i32>count;
}

/** Returns the total weight of `a` − `b`, over the bytes before `endByte`. */
/* @inline */ export function countDifference(a: usize, b: usize, endByte: usize): i32 {
  if (digitCount) return sumIntersectionWeights(a, a, 0, endByte) - sumIntersectionWeights(a, b, 0, endByte);
  let count: u64 = 0;
  for (let offset: usize = 0; offset < endByte; offset += 16) {
    count +=
      popcnt(load<u64>(a + offset) & ~load<u64>(b + offset)) +
      popcnt(load<u64>(a + offset, 8) & ~load<u64>(b + offset, 8));
  }
  return <i32>count;
}

/** Returns the first negative of `rows` (they are sorted by centrality), or 0 if there is none. */
/* @inline */ export function findFirstNegative(rows: usize): usize {
  for (let offset = positiveBytes; offset < searchBytes; offset += 8) {
    const bits = load<u64>(rows + offset);
    if (bits) return getRowPtr(8 * offset + <usize>ctz(bits));
  }
  return 0;
}

export function isSubset(a: usize, b: usize, startByte: usize, endByte: usize): bool {
  for (let offset = startByte; offset < endByte; offset += 16) {
    if (v128.any_true(v128.andnot(v128.load(a + offset), v128.load(b + offset)))) return false;
  }
  return true;
}

/** Writes to `set` the rows that `box` admits on every bound except `skippedBound`. */
export function computeCoverage(set: usize, box: usize, skippedBound: usize): void {
  memory.copy(set, getAllRows(), setBytes);
  for (let bound: usize = 0; bound < boundCount; bound++) {
    if (bound === skippedBound || getLevel(box, bound) === getLevel(maxLevelsPtr, bound)) continue;
    intersectSets(set, set, getAdmittedRows(bound, getLevel(box, bound)), 0, setBytes);
    addWork(setBytes);
  }
}

/** Precomputes the hull of every subset of each group of eight positives. */
export function buildHullTable(): void {
  for (let byte: usize = 0; byte < positiveBytes; byte++) {
    const table = hullTablePtr + 256 * byte * getBoxBytes();
    memory.fill(table, 0, getBoxBytes());
    for (let bits: usize = 1; bits < 256 && byte * 8 < <usize>positiveCount; bits++) {
      joinBoxes(
        table + bits * getBoxBytes(),
        table + (bits & (bits - 1)) * getBoxBytes(),
        getRowPtr(8 * byte + ctz(bits)),
      );
    }
  }
}

function loadTableEntry(table: usize, set: usize, byte: usize): v128 {
  return v128.load(table + (256 * byte + load<u8>(set + byte)) * getBoxBytes());
}

/* @inline */ function computeHullFromTable(box: usize, set: usize): void {
  const end = set + ((positiveCount + 7) >> 3);
  for (let offset: usize = 0; offset < getBoxBytes(); offset += 16) {
    let levels = i8x16.splat(0);
    for (let bytes = set, table = hullTablePtr + offset; bytes < end; bytes += 4, table += 1024 * getBoxBytes()) {
      const first = maxLanes(loadTableEntry(table, bytes, 0), loadTableEntry(table, bytes, 1));
      levels = maxLanes(
        levels,
        maxLanes(first, maxLanes(loadTableEntry(table, bytes, 2), loadTableEntry(table, bytes, 3))),
      );
    }
    v128.store(box + offset, levels);
  }
}

/** Tightens each bound by exponential search. Most bounds do not move, which one subset test shows. */
function computeHullBySearch(box: usize, set: usize, enclosingBox: usize): void {
  copyBox(box, enclosingBox);
  for (let bound: usize = 0; bound < boundCount; bound++) {
    let validLevel = getLevel(box, bound);
    let invalidLevel = -1;
    for (let step = 1; validLevel - invalidLevel > 1; step <<= 1) {
      const level = invalidLevel < 0 ? max(validLevel - step, 0) : (validLevel + invalidLevel) >> 1;
      if (isSubset(set, getAdmittedRows(bound, level), 0, positiveBytes)) validLevel = level;
      else invalidLevel = level;
    }
    setLevel(box, bound, validLevel);
  }
}

/** Writes to `box` the smallest box that covers the positives of `set`, all of which lie in `enclosingBox`. */
/* @inline */ export function computeHull(box: usize, set: usize, enclosingBox: usize): void {
  if (hullTablePtr !== 0) computeHullFromTable(box, set);
  else computeHullBySearch(box, set, enclosingBox);
}
