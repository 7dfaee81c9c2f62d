// The memory layout of the loaded problem. Names that end in `Ptr` are addresses.
//
// A box or a row is a vector with one level per bound. A row set is a bitset: the positives, padded to 16 bytes, then
// the negatives, padded to 32.

import { resetWeights } from '../shared/weights';

/** A node at this depth is deferred, and later resumes with an empty stack. */
export const MAX_DEPTH = 96;
/** The capacity of the result buffer of one search slice. */
export const MAX_RESULTS = 16384;
/** The capacity of the table at `minTpByFpPtr`. */
const MAX_FP_STEPS = 1024;
const MAX_HULL_TABLE_BYTES: usize = 1 << 19;

export let boundCount: usize;
export let positiveCount: i32;
export let negativeCount: i32;
let paddedBoxBytes: usize;
export let positiveBytes: usize;
export let setBytes: usize;
/** The byte length of a row set up to its last negative inside the root box. Later negatives are in no closed box. */
export let searchBytes: usize;
/** The number of row sets cached per bound. A power of two. */
export let slotCount: i32;

/** The level of every row, in column-major order. */
export let columnsPtr: usize;
/** The same levels in row-major order. */
let rowsPtr: usize;
/** For each bound and slot, the set of admitted rows. */
export let setsPtr: usize;
/** With 4-byte levels, the level whose row set each slot caches. */
export let slotLevelsPtr: usize;
/** See `buildHullTable`. It is 0 if the table would not fit in the CPU cache. */
export let hullTablePtr: usize;
/** One mask per lane of a register. */
export let laneMasksPtr: usize;
/** For each bound, the level that admits every row. */
export let maxLevelsPtr: usize;
/** For each bound, one byte: category, lower bound or upper bound. */
export let boundRolesPtr: usize;
/** For each bound, two integers: the index of its first margin, and the rank of its column's name. */
export let boundInfoPtr: usize;
/** For each bound and level, a 32-bit float: the relative distance to the nearest value that the bound excludes. */
export let marginsPtr: usize;
/** The hull of all positives. */
export let rootBoxPtr: usize;
/** The bitset of all positives. */
export let allPositivesPtr: usize;
/** For each step of fp, the minimum tp of a result. */
export let minTpByFpPtr: usize;
/** Two boxes: the argument of a call, which some calls overwrite with their result. */
export let boxPtr: usize;
/** The stack of the search. */
export let framesPtr: usize;
/** The output of a search slice: boxes, their tp and fp, and deferred nodes. */
export let resultBoxesPtr: usize;
export let resultCountsPtr: usize;
export let deferredNodesPtr: usize;
/** Scratch row sets. */
let scratchPtr: usize;
/** The two row sets that `findNearMisses` writes, and a scratch box. */
export let coveredSetPtr: usize;
export let nearMissSetPtr: usize;
export let trialBoxPtr: usize;
/** The scratch boxes of `length-limit.ts`. */
export let hullBoxPtr: usize;
export let widerBoxPtr: usize;
export let coverBoxPtr: usize;
export let bestCoverPtr: usize;
/** The scratch arrays of `short-form.ts`, with one integer per bound. */
export let gainsPtr: usize;
export let selectedBoundsPtr: usize;
/** See `shared/weights.ts`. */
let weightDigitsPtr: usize;

export function getBoxBytes(): usize {
  return IS_ONE_REGISTER ? 16 : paddedBoxBytes;
}

/** Returns the table entry that holds the row set address for `bound` and `slot`. The table has a constant address. */
export function getSetEntryPtr(bound: usize, slot: i32): usize {
  return __heap_base + 4 * (LEVEL_BYTES === 1 ? 256 * bound + slot : bound * slotCount + slot);
}

export function getRowPtr(row: usize): usize {
  return rowsPtr + row * getBoxBytes();
}

export function getScratchSet(index: usize): usize {
  return scratchPtr + index * setBytes;
}

let heapEnd: usize;
let problemEnd: usize;

/** Allocates `bytes`, aligned to 64, and returns their address. */
export function allocateBytes(bytes: usize): usize {
  const start = heapEnd;
  heapEnd += (bytes + 63) & ~63;
  return start;
}

/** Frees everything allocated after the problem itself. */
export function freeTemporaries(): void {
  heapEnd = problemEnd;
}

/** Lays out a problem of this size. Returns the required memory size in bytes. */
export function allocateProblem(
  bounds: usize,
  positiveRows: i32,
  negativeRows: i32,
  setCount: usize,
  slotsPerBound: i32,
  marginCount: usize,
  weightDigitCount: usize,
): usize {
  boundCount = bounds;
  positiveCount = positiveRows;
  negativeCount = negativeRows;
  slotCount = slotsPerBound;
  paddedBoxBytes = (boundCount * LEVEL_BYTES + 15) & ~15;
  positiveBytes = ((positiveCount + 127) >> 7) << 4;
  setBytes = positiveBytes + (((negativeCount + 255) >> 8) << 5);

  heapEnd = 0;
  allocateBytes(getSetEntryPtr(boundCount, 0));
  maxLevelsPtr = allocateBytes(getBoxBytes());
  boundRolesPtr = allocateBytes(boundCount);
  boundInfoPtr = allocateBytes(8 * boundCount);
  marginsPtr = allocateBytes(4 * marginCount);
  rootBoxPtr = allocateBytes(getBoxBytes());
  boxPtr = allocateBytes(2 * getBoxBytes());
  laneMasksPtr = allocateBytes(256);
  allPositivesPtr = allocateBytes(positiveBytes);
  minTpByFpPtr = allocateBytes(4 * MAX_FP_STEPS);
  slotLevelsPtr = allocateBytes(4 * boundCount * slotCount);
  scratchPtr = allocateBytes((boundCount + 5) * setBytes);
  coveredSetPtr = allocateBytes(setBytes);
  nearMissSetPtr = allocateBytes(setBytes);
  trialBoxPtr = allocateBytes(getBoxBytes());
  hullBoxPtr = allocateBytes(getBoxBytes());
  widerBoxPtr = allocateBytes(getBoxBytes());
  coverBoxPtr = allocateBytes(getBoxBytes());
  bestCoverPtr = allocateBytes(getBoxBytes());
  gainsPtr = allocateBytes(4 * boundCount);
  selectedBoundsPtr = allocateBytes(4 * boundCount);
  framesPtr = allocateBytes((MAX_DEPTH + 1) * (2 * getBoxBytes() + setBytes));
  deferredNodesPtr = allocateBytes((MAX_DEPTH + 1) * 2 * getBoxBytes());
  rowsPtr = allocateBytes(8 * setBytes * getBoxBytes());
  columnsPtr = allocateBytes(8 * setBytes * boundCount * LEVEL_BYTES);
  hullTablePtr =
    positiveBytes * getBoxBytes() <= MAX_HULL_TABLE_BYTES / 256
      ? allocateBytes(256 * positiveBytes * getBoxBytes())
      : 0;
  resultCountsPtr = allocateBytes(8 * MAX_RESULTS);
  resultBoxesPtr = allocateBytes(MAX_RESULTS * getBoxBytes());
  setsPtr = allocateBytes(setCount * setBytes);
  weightDigitsPtr = allocateBytes((weightDigitCount + 1) * setBytes);
  problemEnd = heapEnd;
  return heapEnd;
}

/** Prepares for calls of `setRowWeight`. With a `weightDigitCount` of 0, every row counts once. */
export function clearWeights(weightDigitCount: usize): void {
  resetWeights(weightDigitsPtr, setBytes, weightDigitCount);
}

export function setSearchLimit(reachableCount: i32): void {
  searchBytes = positiveBytes + (((reachableCount + 255) >> 8) << 5);
}
