// Depth-first search over the nodes of `node.ts`. A closed box lies on exactly one path, so no visited set is needed.
//
// The search runs in slices. A slice ends when its work budget is spent or a buffer is full, and returns its open
// nodes.
import { copyBox, getFirstBound, getLevel, maskLooserBounds, raiseLevel } from './boxes';
import {
  enforceLengthLimit,
  findCoveredNodeResult,
  findNegativeInHull,
  hasLengthLimit,
  isNodeCovered,
  isRelevantWithinLimit,
  removeUnusedConditions,
} from './length-limit';
import {
  allPositivesPtr,
  boundCount,
  boxPtr,
  deferredNodesPtr,
  framesPtr,
  getBoxBytes,
  MAX_DEPTH,
  MAX_RESULTS,
  minTpByFpPtr,
  positiveBytes,
  resultBoxesPtr,
  resultCountsPtr,
} from './memory';
import {
  absorbNegatives,
  countUndecided,
  createChild,
  expandInnerBox,
  getChildFrame,
  getInnerBox,
  getRowSet,
} from './node';
import { findAddablePositive } from './relevance';
import { computeCoverage, computeHull, countIntersection, findFirstNegative, workDone } from './row-sets';

export let resultCount = 0;
export let deferredCount = 0;
export let closedCount: f64 = 0;
export let accurateCount: f64 = 0;
let workLimit: u64 = 0;
let maxFp = 0;
let fpStep: u32 = 1;

/** Sets the maximum fp of a result, and the number of values of fp that share an entry at `minTpByFpPtr`. */
export function setFpSteps(maxResultFp: i32, step: u32): void {
  maxFp = maxResultFp;
  fpStep = step;
}

/** Starts a slice with `workBudget` units of work and empty result buffers. */
export function beginSlice(workBudget: f64): void {
  workLimit = workDone + <u64>workBudget;
  resultCount = 0;
  deferredCount = 0;
  closedCount = 0;
  accurateCount = 0;
}

export function getRemainingWork(): f64 {
  return <f64>(<i64>(workLimit - workDone));
}

/** If true, the caller must read the results and deferred nodes, and call `beginSlice` before the next search. */
export function isSliceDone(): bool {
  return deferredCount > 0 || resultCount === MAX_RESULTS || workDone >= workLimit;
}

/** Returns a node to the caller, which may resume it on any thread. */
function deferNode(frame: usize): void {
  memory.copy(deferredNodesPtr + deferredCount++ * 2 * getBoxBytes(), frame, 2 * getBoxBytes());
}

function recordBox(box: usize, tp: i32, fp: i32): void {
  copyBox(resultBoxesPtr + resultCount * getBoxBytes(), box);
  store<i32>(resultCountsPtr + 8 * resultCount, tp);
  store<i32>(resultCountsPtr + 8 * resultCount, fp, 4);
  resultCount++;
}

/** Returns the minimum tp of a result with `falsePositives` negatives. */
function getMinTp(falsePositives: i32): i32 {
  return falsePositives > maxFp ? i32.MAX_VALUE : load<i32>(minTpByFpPtr + 4 * (<u32>falsePositives / fpStep));
}

/** Branches on a negative: each child excludes it by one bound, and the remainder of the node includes it. */
function visitNode(frame: usize, tp: i32, fp: i32, depth: i32): void {
  if (depth === MAX_DEPTH) {
    deferNode(frame);
    return;
  }
  const inner = getInnerBox(frame);
  if (hasLengthLimit()) enforceLengthLimit(frame, inner);
  // A child of a closed box loses a positive. Under a length limit, it may instead add a condition.
  const maxChildTp = hasLengthLimit() ? tp : tp - 1;
  // Expanding the inner vector is worthwhile only once, and only if a box must retain over half of the positives.
  let expansionThreshold = tp >> 1;
  for (let minTp = getMinTp(fp); minTp <= maxChildTp;) {
    if (minTp > expansionThreshold) {
      expandInnerBox(frame, minTp);
      expansionThreshold = tp;
    }
    fp += absorbNegatives(frame);
    minTp = getMinTp(fp);
    let negative = findFirstNegative(getRowSet(frame));
    if (!negative || minTp > maxChildTp) break;
    if (hasLengthLimit()) {
      // Negatives outside the hull come last, since one cover can often decide all of them without branching.
      const hullNegative = findNegativeInHull(frame, getRowSet(frame));
      if (hullNegative) negative = hullNegative;
      else if (isNodeCovered(frame, getRowSet(frame))) {
        const box = findCoveredNodeResult(frame, inner, getRowSet(frame), fp);
        if (box) recordBox(box, tp, fp);
        return;
      }
    }
    for (let offset: usize = 0; offset < getBoxBytes(); offset += 16) {
      for (let mask = maskLooserBounds(negative, inner, offset); mask; mask &= mask - 1) {
        const bound = getFirstBound(mask, offset);
        const level = getLevel(negative, bound);
        const childTp = createChild(frame, bound, level, minTp);
        if (childTp) visitNode(getChildFrame(frame), childTp, fp, depth + 1);
        raiseLevel(inner, bound, level);
        if (isSliceDone()) {
          deferNode(frame);
          return;
        }
      }
    }
  }
  fp += countUndecided(frame);
  if (tp < getMinTp(fp) || findAddablePositive(frame, getRowSet(frame), allPositivesPtr, false)) return;
  if (!hasLengthLimit() || isRelevantWithinLimit(frame, getRowSet(frame))) recordBox(frame, tp, fp);
}

/** Counts the closed boxes that meet the minimum tp. Each child tightens one bound by one level. */
function visitClosed(frame: usize, tp: i32, depth: i32): void {
  if (depth === MAX_DEPTH) {
    deferNode(frame);
    return;
  }
  const inner = getInnerBox(frame);
  for (let offset: usize = 0; offset < getBoxBytes(); offset += 16) {
    for (let mask = maskLooserBounds(frame, inner, offset); mask; mask &= mask - 1) {
      const bound = getFirstBound(mask, offset);
      const childTp = createChild(frame, bound, getLevel(frame, bound), getMinTp(0));
      if (childTp) visitClosed(getChildFrame(frame), childTp, depth + 1);
      raiseLevel(inner, bound, getLevel(frame, bound));
      if (isSliceDone()) {
        deferNode(frame);
        return;
      }
    }
  }
  const isAccurate = tp >= getMinTp(countUndecided(frame));
  closedCount++;
  if (isAccurate) accurateCount++;
}

/** Searches the node at `boxPtr`, whose outer box need not be closed. */
export function searchNode(countsClosed: bool): void {
  const rows = getRowSet(framesPtr);
  computeCoverage(rows, boxPtr, boundCount);
  const tp = countIntersection(rows, rows, 0, positiveBytes);
  if (tp < getMinTp(0)) return;
  computeHull(framesPtr, rows, boxPtr);
  if (hasLengthLimit()) removeUnusedConditions(framesPtr, boxPtr, boundCount);
  copyBox(getInnerBox(framesPtr), getInnerBox(boxPtr));
  computeCoverage(rows, framesPtr, boundCount);
  if (countsClosed) visitClosed(framesPtr, tp, 0);
  else visitNode(framesPtr, tp, 0, 0);
}
