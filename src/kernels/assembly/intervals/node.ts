// A search node represents every closed box between an inner vector and a closed outer box. Its frame holds both, then
// a row set: the positives in outer, and the undecided negatives, which are in outer but not yet in inner.
import { copyBox, getConditionStart, getFirstBound, getLevel, isWithin, maskLooserBounds, raiseLevel } from './boxes';
import { hasLengthLimit, removeUnusedConditions } from './length-limit';
import { boundCount, getBoxBytes, positiveBytes, searchBytes, setBytes } from './memory';
import { addWork, computeHull, countIntersection, countRows, getAdmittedRows, intersectSets } from './row-sets';

/** The fixed work of a step, in addition to the row sets that it reads. */
const STEP_BYTES = 64;

export function getInnerBox(frame: usize): usize {
  return frame + getBoxBytes();
}

export function getRowSet(frame: usize): usize {
  return frame + 2 * getBoxBytes();
}

export function getChildFrame(frame: usize): usize {
  return getRowSet(frame) + setBytes;
}

/* @inline */ export function countUndecided(frame: usize): i32 {
  return countIntersection(getRowSet(frame), getRowSet(frame), positiveBytes, searchBytes);
}

/** Removes the undecided negatives that the inner vector now covers, and returns their count. */
/* @inline */ export function absorbNegatives(frame: usize): i32 {
  const rows = getRowSet(frame);
  const inner = getInnerBox(frame);
  let count = 0;
  let blockCount: usize = 0;
  for (let offset = positiveBytes; offset < searchBytes; offset += 32) {
    let low = v128.load(rows + offset);
    let high = v128.load(rows + offset, 16);
    if (!v128.any_true(v128.or(low, high))) continue;
    for (let bound: usize = 0, end = boundCount; bound < end; bound++) {
      const set = getAdmittedRows(bound, getLevel(inner, bound)) + offset;
      low = v128.and(low, v128.load(set));
      high = v128.and(high, v128.load(set, 16));
      if (!IS_ONE_REGISTER && !v128.any_true(v128.or(low, high))) break;
    }
    v128.store(rows + offset, v128.xor(v128.load(rows + offset), low));
    v128.store(rows + offset, v128.xor(v128.load(rows + offset, 16), high), 16);
    count += countRows(low, offset) + countRows(high, offset + 16);
    blockCount++;
  }
  addWork(STEP_BYTES + 32 * blockCount * boundCount);
  return count;
}

/** Raises each bound of the inner vector to the first level that admits at least `minTp` positives. */
export function expandInnerBox(frame: usize, minTp: i32): void {
  const inner = getInnerBox(frame);
  for (let offset: usize = 0; offset < getBoxBytes(); offset += 16) {
    for (let mask = maskLooserBounds(frame, inner, offset); mask; mask &= mask - 1) {
      const bound = getFirstBound(mask, offset);
      let low = getLevel(inner, bound);
      let high = getLevel(frame, bound);
      let level = low;
      do {
        const hasMinTp = countIntersection(getRowSet(frame), getAdmittedRows(bound, level), 0, positiveBytes) >= minTp;
        high = select(level, high, hasMinTp);
        low = select(low, level + 1, hasMinTp);
        level = (low + high) >> 1;
        addWork(positiveBytes);
      } while (low < high);
      raiseLevel(inner, bound, low);
    }
  }
}

/** Fills the child frame with the closed box that tightens `bound` below `level`. Returns its tp, or 0 if pruned. */
/* @inline */ export function createChild(frame: usize, bound: usize, level: i32, minTp: i32): i32 {
  const child = getChildFrame(frame);
  const rows = getRowSet(frame);
  const childRows = getRowSet(child);
  const admittedRows = getAdmittedRows(bound, level - 1);
  const support = countIntersection(rows, admittedRows, 0, positiveBytes);
  addWork(STEP_BYTES + positiveBytes);
  if (support < minTp) return 0;
  intersectSets(childRows, rows, admittedRows, 0, positiveBytes);
  computeHull(child, childRows, frame);
  if (hasLengthLimit()) removeUnusedConditions(child, frame, getConditionStart(bound));
  addWork(2 * searchBytes + 16 * boundCount);
  if (!isWithin(getInnerBox(frame), child)) return 0;

  copyBox(getInnerBox(child), getInnerBox(frame));
  let sourceRows = rows;
  for (let offset: usize = 0; offset < getBoxBytes(); offset += 16) {
    for (let mask = maskLooserBounds(frame, child, offset); mask; mask &= mask - 1) {
      const tightenedBound = getFirstBound(mask, offset);
      intersectSets(
        childRows,
        sourceRows,
        getAdmittedRows(tightenedBound, getLevel(child, tightenedBound)),
        positiveBytes,
        searchBytes,
      );
      sourceRows = childRows;
    }
  }
  return support;
}
