// The search under a limit on the number of conditions. A box is then closed only on the conditions that it uses, and
// is relevant if no box within the limit dominates it.
//
// A box that dominates X contains the hull of X's positives, and excludes every negative that X excludes. Its columns
// are therefore a set cover of those negatives by the conditions of the hull, and the test enumerates such covers.
import {
  copyBox,
  getColumnRank,
  getConditionEnd,
  getLevel,
  getMargin,
  getMaxLevel,
  isUnconstrained,
  isWithin,
  joinBoxes,
  setLevel,
} from './boxes';
import {
  allPositivesPtr,
  bestCoverPtr,
  boundCount,
  coverBoxPtr,
  getRowPtr,
  getScratchSet,
  hullBoxPtr,
  maxLevelsPtr,
  positiveBytes,
  positiveCount,
  setBytes,
  widerBoxPtr,
} from './memory';
import { findAddablePositive } from './relevance';
import {
  addWork,
  computeCoverage,
  computeHull,
  countIntersection,
  findFirstNegative,
  getAdmittedRows,
  getAllRows,
  intersectSets,
  subtractSets,
} from './row-sets';

/** Scratch sets, after those of `findAddablePositive`. Set `UNCOVERED_SET + size` belongs to a partial cover of `size`. */
const COVERAGE_SET = 2;
const POSITIVE_MASK_SET = 3;
const UNCOVERED_SET = 4;

/** The maximum number of conditions in a box, or -1 for no limit. */
let maxConditionCount = -1;

export function setMaxConditionCount(count: i32): void {
  maxConditionCount = count;
}

export function hasLengthLimit(): bool {
  return maxConditionCount >= 0;
}

/** Removes from `box` each condition that `parent` lacks, except the one that starts at `retainedBound`. */
export function removeUnusedConditions(box: usize, parent: usize, retainedBound: usize): void {
  for (let first: usize = 0; first < boundCount; first = getConditionEnd(first) + 1) {
    const last = getConditionEnd(first);
    if (first === retainedBound || !isUnconstrained(parent, first, last)) continue;
    setLevel(box, first, getMaxLevel(first));
    setLevel(box, last, getMaxLevel(last));
  }
  addWork(16 * boundCount);
}

function countConditions(box: usize): i32 {
  let count = 0;
  for (let first: usize = 0; first < boundCount; first = getConditionEnd(first) + 1)
    count += <i32>!isUnconstrained(box, first, getConditionEnd(first));
  return count;
}

/** If `outer` has reached the limit, raises `inner` on its other conditions, so that the search adds none of them. */
export function enforceLengthLimit(outer: usize, inner: usize): void {
  if (countConditions(outer) === maxConditionCount) removeUnusedConditions(inner, outer, boundCount);
}

/** Orders boxes with equal coverage: fewer conditions first, then the larger sum of margins, then by column names. */
function isPreferredBox(box: usize, other: usize): bool {
  let lengthDifference = 0;
  let marginDifference: f64 = 0;
  let firstRank = i32.MAX_VALUE;
  let hasFirstColumn = false;
  for (let first: usize = 0; first < boundCount; first = getConditionEnd(first) + 1) {
    const last = getConditionEnd(first);
    const sign = <i32>isUnconstrained(other, first, last) - <i32>isUnconstrained(box, first, last);
    if (sign === 0) continue;
    lengthDifference += sign;
    marginDifference += <f64>sign * max(getMargin(hullBoxPtr, first), getMargin(hullBoxPtr, last));
    if (getColumnRank(first) > firstRank) continue;
    firstRank = getColumnRank(first);
    hasFirstColumn = sign > 0;
  }
  if (lengthDifference !== 0) return lengthDifference < 0;
  return marginDifference === 0 ? hasFirstColumn : marginDifference > 0;
}

/** The box under test, its rows, and its number of false positives. */
let candidateBox: usize;
let candidateRows: usize;
let candidateFp: i32;

/** Writes the rows of `box` to the coverage set, and returns its number of false positives. */
function countFalsePositives(box: usize): i32 {
  const rows = getScratchSet(COVERAGE_SET);
  computeCoverage(rows, box, boundCount);
  return countIntersection(rows, rows, positiveBytes, setBytes);
}

/** Whether the cover box, a subset of the hull's conditions, dominates the candidate or is its preferred equivalent. */
function supersedesCandidate(): bool {
  return (
    isPreferredBox(coverBoxPtr, candidateBox) ||
    countFalsePositives(coverBoxPtr) < candidateFp ||
    findAddablePositive(coverBoxPtr, candidateRows, allPositivesPtr, false) !== 0
  );
}

/** What a search does with each cover: stop, stop if it supersedes the candidate, or retain the preferred one. */
const FIND_ANY = 0;
const FIND_SUPERSEDING = 1;
const FIND_BEST = 2;
let coverGoal = FIND_ANY;
let maxCoverSize = 0;

/** Processes a complete cover of `size` conditions. Returns whether the search stops. */
function visitCover(size: i32): bool {
  if (coverGoal !== FIND_BEST) return coverGoal === FIND_ANY || supersedesCandidate();
  if (isPreferredBox(coverBoxPtr, bestCoverPtr)) {
    copyBox(bestCoverPtr, coverBoxPtr);
    maxCoverSize = size;
  }
  return false;
}

/** Extends the cover box, which has `size` conditions of `box`, until it excludes the uncovered negatives. */
function extendCover(box: usize, size: i32): bool {
  const uncoveredRows = getScratchSet(UNCOVERED_SET + size);
  const negative = findFirstNegative(uncoveredRows);
  if (!negative) return visitCover(size);
  if (size >= maxCoverSize) return false;
  addWork(16 * boundCount);
  const childRows = uncoveredRows + setBytes;
  for (let first: usize = 0; first < boundCount; first = getConditionEnd(first) + 1) {
    const last = getConditionEnd(first);
    const firstLevel = getLevel(box, first);
    const lastLevel = getLevel(box, last);
    if (getLevel(negative, first) <= firstLevel && getLevel(negative, last) <= lastLevel) continue;
    intersectSets(childRows, uncoveredRows, getAdmittedRows(first, firstLevel), positiveBytes, setBytes);
    intersectSets(childRows, childRows, getAdmittedRows(last, lastLevel), positiveBytes, setBytes);
    addWork(64 + 2 * setBytes);
    setLevel(coverBoxPtr, first, firstLevel);
    setLevel(coverBoxPtr, last, lastLevel);
    if (extendCover(box, size + 1)) return true;
    setLevel(coverBoxPtr, first, getMaxLevel(first));
    setLevel(coverBoxPtr, last, getMaxLevel(last));
  }
  return false;
}

/** Enumerates the covers of at most `maxSize` conditions of `box`. Returns whether it stopped at one, the cover box. */
function searchCovers(box: usize, goal: i32, maxSize: i32): bool {
  coverGoal = goal;
  maxCoverSize = maxSize;
  copyBox(coverBoxPtr, maxLevelsPtr);
  return extendCover(box, 0);
}

/** Clears from `mask` the positives whose join with the hull contains the wider box, since they have no cover either. */
function removeWiderPositives(mask: usize): void {
  for (let row: usize = 0; row < <usize>positiveCount; row++) {
    joinBoxes(coverBoxPtr, hullBoxPtr, getRowPtr(row));
    if (isWithin(widerBoxPtr, coverBoxPtr))
      store<u8>(mask + (row >> 3), <i32>load<u8>(mask + (row >> 3)) & ~(1 << (<i32>(row & 7))));
  }
  addWork(positiveCount * boundCount);
}

/** Whether a box within the limit covers a further positive and no further negative. The hull has the candidate's rows. */
function canAddPositive(): bool {
  const mask = getScratchSet(POSITIVE_MASK_SET);
  memory.copy(mask, allPositivesPtr, positiveBytes);
  let positive = findAddablePositive(hullBoxPtr, candidateRows, mask, true);
  while (positive) {
    joinBoxes(widerBoxPtr, hullBoxPtr, positive);
    if (searchCovers(widerBoxPtr, FIND_ANY, maxConditionCount)) return true;
    removeWiderPositives(mask);
    positive = findAddablePositive(hullBoxPtr, candidateRows, mask, true);
  }
  return false;
}

/** Whether `box`, with the positives of `rows`, is undominated within the limit and preferred among its equivalents. */
export function isRelevantWithinLimit(box: usize, rows: usize): bool {
  candidateBox = box;
  candidateRows = rows;
  candidateFp = countFalsePositives(box);
  subtractSets(getScratchSet(UNCOVERED_SET), getAllRows(), getScratchSet(COVERAGE_SET), positiveBytes, setBytes);
  computeHull(hullBoxPtr, rows, box);
  // Below the limit, a further condition of the hull could exclude a false positive or replace a relaxed bound.
  const isBelowLimit = countConditions(box) < maxConditionCount;
  if (isBelowLimit && countFalsePositives(hullBoxPtr) < candidateFp) return false;
  return !searchCovers(hullBoxPtr, FIND_SUPERSEDING, maxConditionCount) && !(isBelowLimit && canAddPositive());
}

/** Returns the first undecided negative of a node's `rows` that the hull of its positives covers, or 0. */
export function findNegativeInHull(outer: usize, rows: usize): usize {
  const hullRows = getScratchSet(COVERAGE_SET);
  computeHull(hullBoxPtr, rows, outer);
  computeCoverage(hullRows, hullBoxPtr, boundCount);
  intersectSets(hullRows, hullRows, rows, positiveBytes, setBytes);
  return findFirstNegative(hullRows);
}

/**
 * Whether conditions of the hull, within the limit, exclude every negative that a node has not absorbed. They then
 * dominate or equal every box of the node. Call it after `findNegativeInHull` returns 0.
 */
export function isNodeCovered(outer: usize, rows: usize): bool {
  const absorbedRows = getScratchSet(COVERAGE_SET);
  computeCoverage(absorbedRows, outer, boundCount);
  subtractSets(absorbedRows, absorbedRows, rows, positiveBytes, setBytes);
  subtractSets(getScratchSet(UNCOVERED_SET), getAllRows(), absorbedRows, positiveBytes, setBytes);
  return searchCovers(hullBoxPtr, FIND_ANY, maxConditionCount);
}

/** After `isNodeCovered`, returns the one relevant box of the node, which has absorbed `fp` negatives, or 0. */
export function findCoveredNodeResult(outer: usize, inner: usize, rows: usize, fp: i32): usize {
  if (countFalsePositives(hullBoxPtr) < fp && countConditions(coverBoxPtr) < maxConditionCount) return 0;
  if (findAddablePositive(coverBoxPtr, rows, allPositivesPtr, false)) return 0;
  copyBox(bestCoverPtr, coverBoxPtr);
  searchCovers(hullBoxPtr, FIND_BEST, countConditions(bestCoverPtr));
  const isInNode = isWithin(inner, bestCoverPtr) && isWithin(bestCoverPtr, outer);
  return isInNode && isRelevantWithinLimit(bestCoverPtr, rows) ? bestCoverPtr : 0;
}
