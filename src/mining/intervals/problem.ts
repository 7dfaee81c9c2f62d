import { hashInt32 } from '../../core/random.js';
import { gatherValues, IntList } from '../../core/typed-arrays.js';
import { gatherWeights, type Weights } from '../../data/weights.js';
import { type Axis, createAxes, type OneVsRestSplit, writeCategoryLevels, writeNumericLevels } from './axes.js';
import { allocateSharedLevels, chooseLayout, findHighestLevel, type Layout, type Levels } from './layout.js';
import { chooseRows, gatherLevels } from './merge-rows.js';
import { computeTieBreakers, type TieBreakers } from './tie-breakers.js';

interface LevelColumns {
  /** For each bound, the levels of the positives and then those of the negatives. */
  columns: Levels;
  /** For each bound, the level that accepts every row. */
  maxLevels: readonly number[];
  positiveRowCount: number;
  negativeRowCount: number;
  /** In the order of the rows of `columns`. */
  weights: Weights;
  /** The maximum number of conditions in a box. Undefined if a box may test every axis. */
  maxConditionCount: number | undefined;
}

/** The integer encoding of one class's search, which is sent to every thread. */
export interface Problem extends LevelColumns, TieBreakers {
  /** The key under which a thread caches the problem in its kernel. */
  id: number;
  layout: Layout;
  /** The total weights of the positives and the negatives. */
  positiveCount: number;
  negativeCount: number;
  /** For each bound: 0 for a category, 1 for a lower bound and 2 for an upper bound. */
  boundRoles: readonly number[];
  /** The number of negatives that some closed box covers. They come first. */
  reachableCount: number;
}

/** The boxes of one class: a problem, and the axes that decode its levels. */
export interface BoxSpace {
  split: OneVsRestSplit;
  axes: Axis[];
  problem: Problem;
  /** Whether some attribute has more distinct values than modalities. */
  isReduced: boolean;
}

/**
 * Returns, for each negative, the sum over bounds of the cubed fraction of positives at tighter levels. It is Infinity
 * outside the bounding box of the positives, unless a length limit lets a box cover such a row.
 */
function computeEccentricities(levelColumns: LevelColumns): Float64Array {
  const { columns, maxLevels, positiveRowCount, negativeRowCount, maxConditionCount } = levelColumns;
  const sums = new Float64Array(negativeRowCount);
  const costs = new Float64Array(findHighestLevel(maxLevels) + 1);
  for (let bound = 0, offset = 0; bound < maxLevels.length; bound++, offset += positiveRowCount + negativeRowCount) {
    costs.fill(0, 0, maxLevels[bound] + 1);
    for (let row = 0; row < positiveRowCount; row++) costs[columns[offset + row]]++;
    // Each bound has a slightly different weight, so that different rows rarely tie.
    const weight = (1 + hashInt32(bound + 1) / 2 ** 40) / positiveRowCount ** 3;
    for (let level = 0, countBelow = 0; level <= maxLevels[bound]; level++) {
      const countAtLevel = costs[level];
      const isUnreachable = countBelow === positiveRowCount && maxConditionCount === undefined;
      costs[level] = isUnreachable ? Infinity : weight * countBelow * countBelow * countBelow;
      countBelow += countAtLevel;
    }
    for (let row = 0; row < negativeRowCount; row++) sums[row] += costs[columns[offset + positiveRowCount + row]];
  }
  return sums;
}

/**
 * Sorts the negatives in place by eccentricity, since branching on central rows splits the search most evenly. The
 * order depends only on their levels. Returns how many a box can cover.
 */
function sortNegatives(levelColumns: LevelColumns): number {
  const { columns, maxLevels, positiveRowCount, negativeRowCount } = levelColumns;
  const rowCount = positiveRowCount + negativeRowCount;
  // A key packs a quantized eccentricity and the row index, so that the built-in numeric sort can be used.
  const rowRadix = 2 ** Math.ceil(Math.log2(negativeRowCount + 1));
  const scale = 2 ** 51 / rowRadix / maxLevels.length;
  const keys = computeEccentricities(levelColumns);
  const unreachableRows = new IntList();
  let reachableCount = 0;
  for (let row = 0; row < negativeRowCount; row++) {
    if (keys[row] === Infinity) unreachableRows.push(row);
    else keys[reachableCount++] = Math.floor(keys[row] * scale) * rowRadix + row;
  }
  keys.subarray(0, reachableCount).sort();

  const compareLevels = (a: number, b: number): number => {
    let offset = positiveRowCount;
    while (offset + rowCount < columns.length && columns[offset + a] === columns[offset + b]) offset += rowCount;
    return columns[offset + a] - columns[offset + b];
  };
  const order = new Int32Array(negativeRowCount);
  for (let start = 0, end = 0; start < reachableCount; start = end) {
    const baseKey = Math.floor(keys[start] / rowRadix) * rowRadix;
    let hasDistinctRows = false;
    for (; end < reachableCount && keys[end] < baseKey + rowRadix; end++) {
      order[end] = keys[end] - baseKey;
      hasDistinctRows ||= end > start && compareLevels(order[start], order[end]) !== 0;
    }
    if (hasDistinctRows) order.subarray(start, end).sort(compareLevels);
  }
  order.set(unreachableRows.view(), reachableCount);

  const negativeWeights = levelColumns.weights?.subarray(positiveRowCount);
  negativeWeights?.set(gatherValues(negativeWeights, order));
  const unsortedLevels = columns.slice(0, negativeRowCount);
  for (let offset = positiveRowCount; offset < columns.length; offset += rowCount) {
    unsortedLevels.set(columns.subarray(offset, offset + negativeRowCount));
    for (let row = 0; row < negativeRowCount; row++) columns[offset + row] = unsortedLevels[order[row]];
  }
  return reachableCount;
}

let lastProblemId = 0;

/** Encodes `split` for a search of boxes with at least `minTp` true positives and `modalities` groups per attribute. */
export function createBoxSpace(split: OneVsRestSplit, modalities: number, minTp: number): BoxSpace {
  const { rows, positiveCount, negativeCount } = split;
  const axes = createAxes(split, modalities, minTp);
  // With no axis there is still one box, whose single bound accepts every row.
  const maxLevels = axes.length > 0 ? [] : [0];
  const boundRoles = axes.length > 0 ? [] : [0];
  for (const axis of axes) {
    if (axis.kind === 'numeric') {
      maxLevels.push(axis.lows.length, axis.lows.length);
      boundRoles.push(1, 2);
      continue;
    }
    for (const _code of axis.codes) {
      maxLevels.push(1);
      boundRoles.push(0);
    }
  }
  let layout = chooseLayout(maxLevels, rows.length);
  let columns = allocateSharedLevels(layout, maxLevels.length * rows.length);
  for (const axis of axes) {
    if (axis.kind === 'numeric') writeNumericLevels(axis, rows, columns);
    else writeCategoryLevels(axis, rows, columns);
  }
  const tieBreakers = computeTieBreakers(axes, rows, columns, maxLevels);
  const allRows = { ...split, weights: gatherWeights(split.weights, rows) };
  const selection = chooseRows(columns, rows.length, allRows);
  if (selection) {
    layout = chooseLayout(maxLevels, selection.rows.length);
    const target = allocateSharedLevels(layout, maxLevels.length * selection.rows.length);
    columns = gatherLevels(columns, rows.length, selection.rows, target);
  }
  const { positiveRowCount, weights } = selection ?? allRows;
  const negativeRowCount = (selection ?? allRows).rows.length - positiveRowCount;
  const maxConditionCount = split.maxConditionCount < axes.length ? split.maxConditionCount : undefined;
  const levelColumns = { columns, maxLevels, positiveRowCount, negativeRowCount, weights, maxConditionCount };
  const reachableCount = sortNegatives(levelColumns);
  const problem = {
    id: ++lastProblemId,
    layout,
    boundRoles,
    positiveCount,
    negativeCount,
    ...levelColumns,
    ...tieBreakers,
    reachableCount,
  };
  return { split, axes, problem, isReduced: axes.some((axis) => axis.kind === 'numeric' && axis.isReduced) };
}
