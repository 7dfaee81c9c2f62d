// Sorts boxes into rule order. An entry is 64 bits: a key in the high bits and a box index in the low bits.
import { copyBox, getLevel, getMaxLevel, isUpperBound } from './boxes';
import { allocateBytes, boundCount, freeTemporaries, getBoxBytes } from './memory';

const MAX_DIGIT_BITS = 11;

/** The boxes and their tp and fp, as the caller writes them. */
export let unsortedBoxesPtr: usize;
export let unsortedCountsPtr: usize;
/** The same, sorted by their conditions. */
export let sortedBoxesPtr: usize;
export let sortedCountsPtr: usize;
/** For each sorted box, its index in rule order. */
export let ruleIndicesPtr: usize;

let boxCount: usize;
let indexBits: u64;
let entries: usize;
let scratchEntries: usize;
let digitCounts: usize;
/** For each bound, the key increment per level. */
let weights: usize;

/** Lays out the buffers for sorting `boxes` boxes. Returns the required memory size in bytes. */
export function allocateSort(boxes: usize): usize {
  boxCount = boxes;
  indexBits = 32 - clz(boxes);
  freeTemporaries();
  unsortedBoxesPtr = allocateBytes(boxCount * getBoxBytes());
  sortedBoxesPtr = allocateBytes(boxCount * getBoxBytes());
  unsortedCountsPtr = allocateBytes(8 * boxCount);
  sortedCountsPtr = allocateBytes(8 * boxCount);
  ruleIndicesPtr = unsortedCountsPtr;
  entries = allocateBytes(8 * boxCount);
  scratchEntries = allocateBytes(8 * boxCount);
  digitCounts = allocateBytes(4 << MAX_DIGIT_BITS);
  weights = allocateBytes(8 * boundCount);
  return allocateBytes(0);
}

function getBoxIndex(entry: usize): usize {
  return <usize>(load<u64>(entries + 8 * entry) & ((1 << indexBits) - 1));
}

function setEntry(entry: usize, key: u64, box: usize): void {
  store<u64>(entries + 8 * entry, (key << indexBits) | box);
}

/** Stable counting sort of the entries on `bits` bits, starting at bit `shift`. */
function sortByDigit(shift: u64, bits: usize): void {
  const source = entries;
  const destination = scratchEntries;
  const end = source + 8 * boxCount;
  const counters = digitCounts;
  const mask: usize = (1 << bits) - 1;
  memory.fill(counters, 0, 4 << bits);
  for (let entryPtr = source; entryPtr < end; entryPtr += 8) {
    const counter = counters + 4 * (<usize>(load<u64>(entryPtr) >> shift) & mask);
    store<usize>(counter, load<usize>(counter) + 8);
  }
  for (let counter = counters, next = destination; counter <= counters + 4 * mask; counter += 4) {
    const bytes = load<usize>(counter);
    store<usize>(counter, next);
    next += bytes;
  }
  for (let entryPtr = source; entryPtr < end; entryPtr += 8) {
    const entry = load<u64>(entryPtr);
    const counter = counters + 4 * (<usize>(entry >> shift) & mask);
    const next = load<usize>(counter);
    store<u64>(next, entry);
    store<usize>(counter, next + 8);
  }
  entries = destination;
  scratchEntries = source;
}

/** Stable radix sort of the entries, whose keys are less than `keyRange`. */
function sortEntries(keyRange: u64): void {
  const digitBits = min<u64>(indexBits, MAX_DIGIT_BITS);
  const end = indexBits + 64 - clz(keyRange - 1);
  for (let shift = indexBits; shift < end; shift += digitBits) sortByDigit(shift, <usize>min(digitBits, end - shift));
}

/** Sets each entry's key to `base` plus the weighted levels of its box on the bounds in [`start`, `end`). */
function setKeys(start: usize, end: usize, base: u64): void {
  for (let entry: usize = 0, weightsPtr = weights; entry < boxCount; entry++) {
    const box = unsortedBoxesPtr + getBoxIndex(entry) * getBoxBytes();
    let key = base;
    for (let bound = start; bound < end; bound++) key += <u32>getLevel(box, bound) * load<u64>(weightsPtr + 8 * bound);
    setEntry(entry, key, getBoxIndex(entry));
  }
}

/** Sorts unconstrained conditions first, then by ascending bounds. Each pass covers as many bounds as fit in a key. */
function sortByConditions(): void {
  for (let entry: usize = 0; entry < boxCount; entry++) setEntry(entry, 0, entry);
  for (let end = boundCount, start = end; end > 0; end = start) {
    let keyRange: u64 = 1;
    let base: u64 = 0;
    while (start > 0 && keyRange <= (u64.MAX_VALUE >> indexBits) / (getMaxLevel(start - 1) + 1)) {
      start--;
      // Lower bounds and categories sort by descending level.
      store<u64>(weights + 8 * start, isUpperBound(start) ? keyRange : -keyRange);
      if (!isUpperBound(start)) base += keyRange * getMaxLevel(start);
      keyRange *= getMaxLevel(start) + 1;
    }
    setKeys(start, end, base);
    sortEntries(keyRange);
  }
}

/** Sorts the entries, stably, by the tp or the fp of each sorted box. */
function sortByCount(counts: usize, isDescending: bool): void {
  let maxCount = 0;
  for (let box: usize = 0; box < boxCount; box++) maxCount = max(maxCount, load<i32>(counts + 8 * box));
  for (let entry: usize = 0; entry < boxCount; entry++) {
    const value = load<i32>(counts + 8 * getBoxIndex(entry));
    setEntry(entry, isDescending ? maxCount - value : value, getBoxIndex(entry));
  }
  sortEntries(maxCount + 1);
}

/** Computes the rule order: tp descending, then fp ascending, then by conditions. */
export function sortBoxes(): void {
  sortByConditions();
  for (let box: usize = 0; box < boxCount; box++) {
    copyBox(sortedBoxesPtr + box * getBoxBytes(), unsortedBoxesPtr + getBoxIndex(box) * getBoxBytes());
    store<u64>(sortedCountsPtr + 8 * box, load<u64>(unsortedCountsPtr + 8 * getBoxIndex(box)));
    setEntry(box, 0, box);
  }
  sortByCount(sortedCountsPtr + 4, false);
  sortByCount(sortedCountsPtr, true);
  for (let ruleIndex: usize = 0; ruleIndex < boxCount; ruleIndex++)
    store<usize>(ruleIndicesPtr + 4 * getBoxIndex(ruleIndex), ruleIndex);
}
