// Hill-climbing primitives: the row counts along one bound of a box, and expansion to a relevant box.
import { digitCount, sumWeights } from '../shared/weights';
import { copyBox, getLevel, joinBoxes } from './boxes';
import {
  allPositivesPtr,
  boundCount,
  boxPtr,
  framesPtr,
  getBoxBytes,
  maxLevelsPtr,
  positiveBytes,
  resultCountsPtr,
  setBytes,
} from './memory';
import { findAddablePositive } from './relevance';
import { computeCoverage, computeHull, countIntersection, getColumnPtr } from './row-sets';

/**
 * Counts, by level on `bound`, the rows that the box at `boxPtr` admits on all other bounds. Writes two integers per
 * level to `counts`: the positives, then the negatives.
 */
export function countRowsByLevel(bound: usize, counts: usize): void {
  const rows = framesPtr;
  const column = getColumnPtr(bound);
  const maxLevel = getLevel(maxLevelsPtr, bound);
  computeCoverage(rows, boxPtr, bound);
  memory.fill(counts, 0, 8 * (maxLevel + 1));
  for (let word: usize = 0; word < setBytes; word += 8) {
    const classCounts = counts + (word < positiveBytes ? 0 : 4);
    for (let bits = load<u64>(rows + word); bits; bits &= bits - 1) {
      const counter = classCounts + 8 * getLevel(column, 8 * word + <usize>ctz(bits));
      store<i32>(counter, load<i32>(counter) + (digitCount ? sumWeights(bits & -bits, word) : 1));
    }
  }
}

/**
 * Expands the box at `boxPtr`, which must cover a positive, to a relevant box that dominates it. Writes its tp and fp
 * to `resultCountsPtr`.
 */
export function expandToRelevantBox(): void {
  const rows = framesPtr;
  const enclosingBox = boxPtr + getBoxBytes();
  copyBox(enclosingBox, boxPtr);
  computeCoverage(rows, enclosingBox, boundCount);
  computeHull(boxPtr, rows, enclosingBox);
  while (true) {
    computeCoverage(rows, boxPtr, boundCount);
    const positive = findAddablePositive(boxPtr, rows, allPositivesPtr, true);
    if (!positive) break;
    joinBoxes(boxPtr, boxPtr, positive);
  }
  store<i32>(resultCountsPtr, countIntersection(rows, rows, 0, positiveBytes));
  store<i32>(resultCountsPtr, countIntersection(rows, rows, positiveBytes, setBytes), 4);
}
