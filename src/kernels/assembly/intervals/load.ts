// The caller calls `allocateProblem`, writes the columns and the maximum levels, then calls `buildIndex`.
import { getLevel, setLevel } from './boxes';
import {
  allPositivesPtr,
  boundCount,
  getBoxBytes,
  getRowPtr,
  getSetEntryPtr,
  hullTablePtr,
  laneMasksPtr,
  maxLevelsPtr,
  negativeCount,
  positiveBytes,
  positiveCount,
  rootBoxPtr,
  setBytes,
  setSearchLimit,
  setsPtr,
  slotCount,
  slotLevelsPtr,
} from './memory';
import { buildHullTable, computeHull, fillSet, getAllRows, getColumnPtr } from './row-sets';

/** Returns the row index of the first negative. */
export function getNegativeOffset(): usize {
  return 8 * positiveBytes;
}

/** Assigns the rows in [`startRow`, `endRow`) a level that no bound admits. */
function padColumn(column: usize, startRow: usize, endRow: usize): void {
  memory.fill(column + startRow * LEVEL_BYTES, 0xff, (endRow - startRow) * LEVEL_BYTES);
}

function transposeColumns(): void {
  const rowCount = setBytes * 8;
  memory.fill(getRowPtr(0), 0, rowCount * getBoxBytes());
  for (let first: usize = 0; first < rowCount; first += 128) {
    for (let bound: usize = 0; bound < boundCount; bound++) {
      const column = getColumnPtr(bound);
      for (let row = first; row < first + 128; row++) setLevel(getRowPtr(row), bound, getLevel(column, row));
    }
  }
}

/** Builds the row sets and the root box. The first `reachableCount` negatives lie inside the hull of the positives. */
export function buildIndex(reachableCount: i32): void {
  setSearchLimit(reachableCount);
  memory.fill(laneMasksPtr, 0, 256);
  for (let lane: usize = 0; lane < 16 / LEVEL_BYTES; lane++) setLevel(laneMasksPtr + 16 * lane, lane, -1);
  memory.fill(slotLevelsPtr, 0xff, 4 * boundCount * slotCount);

  let set = setsPtr;
  for (let bound: usize = 0; bound < boundCount; bound++) {
    padColumn(getColumnPtr(bound), positiveCount, getNegativeOffset());
    padColumn(getColumnPtr(bound), getNegativeOffset() + negativeCount, 8 * setBytes);
    for (let slot = 0; slot < min(getLevel(maxLevelsPtr, bound) + 1, slotCount); slot++, set += setBytes) {
      store<usize>(getSetEntryPtr(bound, slot), set);
      if (LEVEL_BYTES === 1) fillSet(set, bound, slot);
    }
  }
  transposeColumns();
  if (hullTablePtr !== 0) buildHullTable();
  memory.copy(allPositivesPtr, getAllRows(), positiveBytes);
  computeHull(rootBoxPtr, allPositivesPtr, maxLevelsPtr);
}
