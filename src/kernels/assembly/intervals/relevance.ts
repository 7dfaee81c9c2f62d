// A closed box is relevant if and only if it cannot cover another positive without covering another negative.
import { copyBox, getFirstBound, getLevel, joinBoxes, maskLooserBounds } from './boxes';
import {
  boundCount,
  coveredSetPtr,
  getBoxBytes,
  getRowPtr,
  getScratchSet,
  nearMissSetPtr,
  positiveBytes,
  rootBoxPtr,
  searchBytes,
  trialBoxPtr,
} from './memory';
import { addWork, countIntersection, getAdmittedRows, intersectSets, subtractSets } from './row-sets';

// The near-miss functions read the negatives before byte `end` of a row set, 32 bytes at a time.

/** Finds the negatives that `box` covers, and the near misses: those that exactly one bound excludes. */
export function findNearMisses(box: usize, end: usize): void {
  for (let offset = positiveBytes; offset < end; offset += 32) {
    let allLow = i8x16.splat(-1);
    let allHigh = allLow;
    let almostLow = allLow;
    let almostHigh = allLow;
    for (let bound: usize = 0, count = boundCount; bound < count; bound++) {
      const set = getAdmittedRows(bound, getLevel(box, bound)) + offset;
      const low = v128.load(set);
      const high = v128.load(set, 16);
      almostLow = v128.or(v128.and(almostLow, low), allLow);
      almostHigh = v128.or(v128.and(almostHigh, high), allHigh);
      allLow = v128.and(allLow, low);
      allHigh = v128.and(allHigh, high);
    }
    v128.store(coveredSetPtr + offset, allLow);
    v128.store(coveredSetPtr + offset, allHigh, 16);
    v128.store(nearMissSetPtr + offset, v128.andnot(almostLow, allLow));
    v128.store(nearMissSetPtr + offset, v128.andnot(almostHigh, allHigh), 16);
  }
}

/** Whether a near miss is in `widerRows` but not in `currentRows`. */
/* @inline */ export function hasNearMiss(currentRows: usize, widerRows: usize, end: usize): bool {
  let matches = i8x16.splat(0);
  for (let offset = positiveBytes, nearMisses = nearMissSetPtr; offset < end; offset += 32) {
    const low = v128.andnot(v128.load(widerRows + offset), v128.load(currentRows + offset));
    const high = v128.andnot(v128.load(widerRows + offset, 16), v128.load(currentRows + offset, 16));
    matches = v128.or(
      matches,
      v128.or(v128.and(low, v128.load(nearMisses + offset)), v128.and(high, v128.load(nearMisses + offset, 16))),
    );
  }
  return v128.any_true(matches);
}

/** Whether `widerBox` covers a negative that the box last passed to `findNearMisses` does not. */
export function addsNegative(widerBox: usize, end: usize): bool {
  for (let offset = positiveBytes; offset < end; offset += 32) {
    let low = v128.not(v128.load(coveredSetPtr + offset));
    let high = v128.not(v128.load(coveredSetPtr + offset, 16));
    for (let bound: usize = 0, count = boundCount; bound < count; bound++) {
      if ((!IS_ONE_REGISTER || bound === 0) && !v128.any_true(v128.or(low, high))) break;
      const set = getAdmittedRows(bound, getLevel(widerBox, bound)) + offset;
      low = v128.and(low, v128.load(set));
      high = v128.and(high, v128.load(set, 16));
    }
    if (v128.any_true(v128.or(low, high))) return true;
  }
  return false;
}

/** Up to this many candidates, testing each is faster than filtering further. */
const MAX_DIRECT_CANDIDATES = 4;

const CANDIDATE_SET = 0;
const CURRENT_SET = 1;

/** Retains the candidates that satisfy every bound which cannot be relaxed by one level without adding a negative. */
function filterByBlockedBounds(box: usize, candidates: usize): void {
  for (let offset: usize = 0; offset < getBoxBytes(); offset += 16) {
    for (let mask = maskLooserBounds(rootBoxPtr, box, offset); mask; mask &= mask - 1) {
      const bound = getFirstBound(mask, offset);
      const currentRows = getAdmittedRows(bound, getLevel(box, bound));
      const isBlocked = hasNearMiss(currentRows, getAdmittedRows(bound, getLevel(box, bound) + 1), searchBytes);
      intersectSets(candidates, candidates, select(currentRows, candidates, isBlocked), 0, positiveBytes);
    }
  }
}

/** Returns the maximum level to which `bound` alone can be relaxed without adding a negative. */
function findMaxFreeLevel(box: usize, bound: usize): i32 {
  let freeLevel = getLevel(box, bound);
  let blockedLevel = getLevel(rootBoxPtr, bound) + 1;
  let currentRows = getAdmittedRows(bound, freeLevel);
  if (LEVEL_BYTES > 1) {
    memory.copy(getScratchSet(CURRENT_SET), currentRows, searchBytes);
    currentRows = getScratchSet(CURRENT_SET);
  }
  for (let level = freeLevel + 1; level > freeLevel; level = (freeLevel + blockedLevel) >> 1) {
    const isBlocked = hasNearMiss(currentRows, getAdmittedRows(bound, level), searchBytes);
    blockedLevel = select(level, blockedLevel, isBlocked);
    freeLevel = select(freeLevel, level, isBlocked);
  }
  return freeLevel;
}

function filterByFreeLevels(box: usize, candidates: usize): void {
  for (let offset: usize = 0; offset < getBoxBytes(); offset += 16) {
    for (let mask = maskLooserBounds(rootBoxPtr, box, offset); mask; mask &= mask - 1) {
      const bound = getFirstBound(mask, offset);
      intersectSets(candidates, candidates, getAdmittedRows(bound, findMaxFreeLevel(box, bound)), 0, positiveBytes);
    }
  }
}

/** Marks as covered the negatives outside the hull of `box` and `candidates`, so that `addsNegative` skips them. */
function skipUnreachableNegatives(box: usize, candidates: usize): void {
  copyBox(trialBoxPtr, box);
  for (let word: usize = 0; word < positiveBytes; word += 8) {
    for (let bits = load<u64>(candidates + word); bits; bits &= bits - 1)
      joinBoxes(trialBoxPtr, trialBoxPtr, getRowPtr(8 * word + <usize>ctz(bits)));
  }
  for (let bound: usize = 0; bound < boundCount; bound++) {
    const set = getAdmittedRows(bound, getLevel(trialBoxPtr, bound));
    for (let offset = positiveBytes; offset < searchBytes; offset += 16)
      v128.store(coveredSetPtr + offset, v128.or(v128.load(coveredSetPtr + offset), v128.not(v128.load(set + offset))));
  }
}

/**
 * Returns a positive of `positiveMask` that `box` can cover without adding a negative, or 0 if there is none. `covered`
 * holds the positives of `box`. With `selectsGreatest`, returns the greatest in byte order, so that the result is
 * independent of row order.
 */
export function findAddablePositive(box: usize, covered: usize, positiveMask: usize, selectsGreatest: bool): usize {
  const candidates = getScratchSet(CANDIDATE_SET);
  subtractSets(candidates, positiveMask, covered, 0, positiveBytes);
  findNearMisses(box, searchBytes);
  filterByBlockedBounds(box, candidates);
  if (countIntersection(candidates, candidates, 0, positiveBytes) > MAX_DIRECT_CANDIDATES)
    filterByFreeLevels(box, candidates);
  addWork(3 * boundCount * searchBytes);

  let selected: usize = 0;
  let testCount = 0;
  for (let word: usize = 0; word < positiveBytes; word += 8) {
    for (let bits = load<u64>(candidates + word); bits; bits &= bits - 1) {
      const positive = getRowPtr(8 * word + <usize>ctz(bits));
      if (selected && memory.compare(positive, selected, getBoxBytes()) <= 0) continue;
      if (testCount++ === MAX_DIRECT_CANDIDATES) skipUnreachableNegatives(box, candidates);
      joinBoxes(trialBoxPtr, box, positive);
      if (addsNegative(trialBoxPtr, searchBytes)) continue;
      if (!selectsGreatest) return positive;
      selected = positive;
    }
  }
  return selected;
}
