// The short form of a relevant box covers the same rows with fewer bounds: a greedy set cover of the excluded rows.
// A relevant box gains no positive without gaining a negative, so the negatives alone determine which bounds are
// redundant.
//
// A redundant bound is set to its maximum level. An interval that has lost both bounds but still rejects missing values
// has its upper bound at the maximum level plus one.
import {
  copyBox,
  getColumnRank,
  getConditionEnd,
  getConditionStart,
  getLevel,
  getMargin,
  getMaxLevel,
  setLevel,
} from './boxes';
import {
  boundCount,
  gainsPtr,
  getBoxBytes,
  getScratchSet,
  maxLevelsPtr,
  positiveBytes,
  selectedBoundsPtr,
  setBytes,
  trialBoxPtr,
} from './memory';
import { addsNegative, findNearMisses, hasNearMiss } from './relevance';
import { countDifference, getAdmittedRows, getAllRows, intersectSets, isSubset } from './row-sets';

/** Scratch sets. Set `PREFIX_SET + index` holds the rows that the first `index` selected bounds admit. */
const SUFFIX_SET = 0;
const REMAINING_SET = 1;
const PREFIX_SET = 2;

function getSelectedBound(index: usize): usize {
  return load<usize>(selectedBoundsPtr + 4 * index);
}

/** Breaks a tie between two bounds of `box`: by the larger margin, then by column name. */
function isPreferredBound(box: usize, bound: usize, other: usize): bool {
  const margin = getMargin(box, bound);
  const otherMargin = getMargin(box, other);
  return margin === otherMargin ? getColumnRank(bound) < getColumnRank(other) : margin > otherMargin;
}

/** Repeatedly selects the bound of `box` that excludes the most remaining rows. Returns the number selected. */
function selectBounds(box: usize): usize {
  for (let bound: usize = 0; bound < boundCount; bound++)
    store<i32>(gainsPtr + 4 * bound, getLevel(box, bound) < getMaxLevel(bound) ? i32.MAX_VALUE : 0);
  let count: usize = 0;
  for (let rows = getScratchSet(PREFIX_SET); ; rows += setBytes) {
    let bestBound: usize = 0;
    let bestGain = 0;
    for (let bound: usize = 0; bound < boundCount; bound++) {
      // A gain never increases, so its last value is an upper bound.
      if (load<i32>(gainsPtr + 4 * bound) < max(bestGain, 1)) continue;
      const gain = countDifference(rows, getAdmittedRows(bound, getLevel(box, bound)), setBytes);
      store<i32>(gainsPtr + 4 * bound, gain);
      if (gain < max(bestGain, 1) || (gain === bestGain && !isPreferredBound(box, bound, bestBound))) continue;
      bestBound = bound;
      bestGain = gain;
    }
    if (bestGain === 0) break;
    store<i32>(gainsPtr + 4 * bestBound, 0);
    store<usize>(selectedBoundsPtr + 4 * count++, bestBound);
    intersectSets(rows + setBytes, rows, getAdmittedRows(bestBound, getLevel(box, bestBound)), 0, setBytes);
  }
  return count;
}

/** Removes from `set` the negatives with a missing value, which alone are at the maximum level on both bounds. */
function rejectMissing(set: usize, lower: usize): void {
  const a = getAdmittedRows(lower, getMaxLevel(lower) - 1);
  const b = getAdmittedRows(lower + 1, getMaxLevel(lower) - 1);
  for (let offset = positiveBytes; offset < setBytes; offset += 16) {
    v128.store(set + offset, v128.and(v128.load(set + offset), v128.or(v128.load(a + offset), v128.load(b + offset))));
  }
}

/**
 * Writes to `shortBox` the `count` selected bounds of `box`, from last to first, omitting each that the others make
 * redundant. A bound that is needed only for missing values is reduced to a test for those.
 */
function writeNeededBounds(shortBox: usize, box: usize, count: usize): void {
  const suffixRows = getScratchSet(SUFFIX_SET);
  const remainingRows = getScratchSet(REMAINING_SET);
  memory.copy(suffixRows, getScratchSet(PREFIX_SET), setBytes);
  copyBox(shortBox, maxLevelsPtr);
  for (let index = count; index-- > 0;) {
    const bound = getSelectedBound(index);
    const level = getLevel(box, bound);
    intersectSets(remainingRows, getScratchSet(PREFIX_SET + index), suffixRows, positiveBytes, setBytes);
    if (isSubset(remainingRows, getAdmittedRows(bound, level), positiveBytes, setBytes)) continue;
    const first = getConditionStart(bound);
    const last = getConditionEnd(first);
    if (first < last) {
      rejectMissing(remainingRows, first);
      if (isSubset(remainingRows, getAdmittedRows(bound, level), positiveBytes, setBytes)) {
        rejectMissing(suffixRows, first);
        setLevel(shortBox, last, getMaxLevel(last) + 1);
        continue;
      }
    }
    setLevel(shortBox, bound, level);
    intersectSets(suffixRows, suffixRows, getAdmittedRows(bound, level), positiveBytes, setBytes);
  }
}

/**
 * Writes to `shortBox` the bounds of `box` that are the sole exclusion of a negative. Returns whether they exclude
 * every negative that `box` does. Every cover contains them, so the greedy cover then reduces to them.
 */
function tryEssentialBounds(shortBox: usize, box: usize): bool {
  const allRows = getScratchSet(PREFIX_SET);
  findNearMisses(box, setBytes);
  copyBox(shortBox, box);
  for (let bound: usize = 0; bound < boundCount; bound++) {
    const level = getLevel(box, bound);
    const isEssential = hasNearMiss(getAdmittedRows(bound, level), allRows, setBytes);
    setLevel(shortBox, bound, select(level, getMaxLevel(bound), isEssential));
  }
  return !addsNegative(shortBox, setBytes);
}

/** Converts each relevant box at the addresses [`start`, `end`) to its short form, in place. */
export function shortenBoxes(start: usize, end: usize): void {
  memory.copy(getScratchSet(PREFIX_SET), getAllRows(), setBytes);
  for (let box = start; box < end; box += getBoxBytes()) {
    if (!tryEssentialBounds(trialBoxPtr, box)) writeNeededBounds(trialBoxPtr, box, selectBounds(box));
    copyBox(box, trialBoxPtr);
  }
}
