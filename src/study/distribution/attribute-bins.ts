import type { Condition } from '../../data/condition.js';
import type { Table } from '../../data/dataset.js';
import { splitByTarget } from '../../data/target.js';
import { getTotalWeight, type Weights } from '../../data/weights.js';
import { type BinnedAxis, type BinnedColumn, binCategories, binColumn, MISSING } from './bin-column.js';

/** The row count of one class in bins [`x`, `xEnd`) of the first attribute and [`y`, `yEnd`) of the second. */
export type HistogramCell = [classIndex: number, rows: number, x: number, xEnd: number, y: number, yEnd: number];

/** The histogram of each class over one or two attributes. */
export interface ClassHistogram {
  classes: string[];
  x: BinnedAxis;
  y?: BinnedAxis;
  cells: HistogramCell[];
  /** The minimum row count of a cell. */
  minCellCount: number;
  /** The number of rows in no cell: those with a missing value, and those in suppressed cells. */
  omittedRowCount: number;
}

/** The only row data in a saved report: coarse histograms with small cells suppressed. It is plain JSON. */
export interface AttributeBins {
  rows: number;
  /** The minimum row count of a cell. */
  fewest: number;
  classes: string[];
  axes: BinnedAxis[];
  /** `cells[i][i]` is for attribute i alone, and `cells[i][j]`, with j < i, for i on the x axis and j on the y axis. */
  cells: (HistogramCell[] | null)[][];
}

/** The number of pairs is quadratic, so a report stores pairs for only this number of attributes. */
const MAX_PAIRED_ATTRIBUTES = 40;
const MAX_CLASSES = 50;

/** Counts rows by class and bin. Cells below `minCellCount` are merged into cells 2, 4 and 8 times as wide and high. */
function countCells(
  classes: BinnedColumn & { weights: Weights },
  x: BinnedColumn,
  y: BinnedColumn | undefined,
  minCellCount: number,
): HistogramCell[] {
  const [xBinCount, yBinCount] = [x, y].map((binned) => (binned ? binned.axis.edges.length - 1 : 1));
  const encodeCell = (classIndex: number, xBin: number, yBin: number) =>
    (classIndex * yBinCount + yBin) * xBinCount + xBin;
  let counts = new Int32Array(encodeCell(classes.axis.edges.length, 0, 0));
  for (let row = 0; row < x.binIndexes.length; row++) {
    const yBin = y ? y.binIndexes[row] : 0;
    if (x.binIndexes[row] !== MISSING && yBin !== MISSING)
      counts[encodeCell(classes.binIndexes[row], x.binIndexes[row], yBin)] += classes.weights?.[row] ?? 1;
  }
  const cells: HistogramCell[] = [];
  for (const size of minCellCount > 1 ? [1, 2, 4, 8] : [1]) {
    const [cellWidth, cellHeight] = [x, y].map((binned) => (binned?.axis.categories ? 1 : size));
    const pooled = new Int32Array(counts.length);
    const decodeCell = (key: number) => [
      Math.floor(key / xBinCount / yBinCount),
      key % xBinCount,
      Math.floor(key / xBinCount) % yBinCount,
    ];
    for (let key = 0; key < counts.length; key++) {
      if (counts[key] === 0) continue;
      const [classIndex, xBin, yBin] = decodeCell(key);
      pooled[encodeCell(classIndex, xBin - (xBin % cellWidth), yBin - (yBin % cellHeight))] += counts[key];
    }
    for (let key = 0; key < pooled.length; key++) {
      if (pooled[key] < minCellCount) continue;
      const [classIndex, xBin, yBin] = decodeCell(key);
      cells.push([
        classIndex,
        pooled[key],
        xBin,
        Math.min(xBinCount, xBin + cellWidth),
        yBin,
        Math.min(yBinCount, yBin + cellHeight),
      ]);
      pooled[key] = 0;
    }
    counts = pooled;
  }
  return cells;
}

/** Returns `binned` with the counts of its missing values in its axis. */
function addMissingCounts(
  binned: BinnedColumn,
  classes: BinnedColumn & { weights: Weights },
  minCellCount: number,
): BinnedColumn {
  const counts = classes.axis.edges.slice(1).fill(0);
  for (let row = 0; row < binned.binIndexes.length; row++) {
    if (binned.binIndexes[row] === MISSING) counts[classes.binIndexes[row]] += classes.weights?.[row] ?? 1;
  }
  const missingCounts = counts.map((count) => (count < minCellCount ? 0 : count));
  return missingCounts.some(Boolean) ? { ...binned, axis: { ...binned.axis, missingCounts } } : binned;
}

function binTable(
  table: Table,
  target: string,
  attributes: readonly string[],
  binCount: number,
  minCellCount: number,
  conditions: readonly Condition[] = [],
) {
  const split = splitByTarget(table, target);
  const columns = attributes.flatMap((name) => split.table.columns.filter((column) => column.name === name));
  const { weights } = split.table;
  const classes = { ...binCategories(split.target, weights, MAX_CLASSES, minCellCount), weights };
  return {
    rows: getTotalWeight(split.table),
    classes,
    classNames: classes.axis.categories as string[],
    binned: columns.map((column) =>
      addMissingCounts(binColumn(column, weights, binCount, minCellCount, conditions), classes, minCellCount),
    ),
  };
}

/** Returns the row count of each of `binCount` bins on the x axis of `cells`. */
export function spreadCells(cells: readonly HistogramCell[], binCount: number): number[] {
  const counts = new Array<number>(binCount).fill(0);
  for (const [, count, from, to] of cells) for (let bin = from; bin < to; bin++) counts[bin] += count / (to - from);
  return counts;
}

const sumCellCounts = (cells: readonly HistogramCell[]): number => cells.reduce((sum, [, rows]) => sum + rows, 0);

/** Computes the histograms that a report stores instead of the rows of `table`. */
export function computeAttributeBins(
  table: Table,
  target: string,
  attributes: readonly string[],
  minCellCount: number,
): AttributeBins {
  const binCount = getTotalWeight(table) < 2000 ? 12 : 16;
  const { rows, classes, classNames, binned } = binTable(table, target, attributes, binCount, minCellCount);
  const cells = binned.map((x, i) =>
    binned
      .slice(0, i + 1)
      .map((y, j) =>
        i === j || i < MAX_PAIRED_ATTRIBUTES ? countCells(classes, x, i === j ? undefined : y, minCellCount) : null,
      ),
  );
  return { rows, fewest: minCellCount, classes: classNames, axes: binned.map(({ axis }) => axis), cells };
}

/** Returns the histogram of `xName`, and of `yName` if specified, or undefined if `bins` does not store it. */
export function getSavedHistogram(bins: AttributeBins, xName: string, yName?: string): ClassHistogram | undefined {
  const [i, j] = [xName, yName ?? xName].map((name) => bins.axes.findIndex((axis) => axis.name === name));
  const saved = bins.cells[Math.max(i, j)]?.[Math.min(i, j)];
  if (!saved) return undefined;
  return {
    classes: bins.classes,
    x: bins.axes[i],
    y: i === j ? undefined : bins.axes[j],
    cells: i >= j ? saved : saved.map(([classIndex, rows, x, xEnd, y, yEnd]) => [classIndex, rows, y, yEnd, x, xEnd]),
    minCellCount: bins.fewest,
    omittedRowCount: bins.rows - sumCellCounts(saved),
  };
}

/**
 * Computes a histogram with no suppressed cells. On two attributes, its cells resolve single rows. Each category that
 * `conditions` name has its own bin.
 */
export function computeExactHistogram(
  table: Table,
  target: string,
  xName: string,
  yName?: string,
  conditions?: readonly Condition[],
): ClassHistogram {
  const binCount = yName === undefined ? 20 : getTotalWeight(table) <= 5000 ? 500 : 120;
  const { rows, classes, classNames, binned } = binTable(
    table,
    target,
    yName === undefined ? [xName] : [xName, yName],
    binCount,
    1,
    conditions,
  );
  const [x, y] = binned;
  const cells = countCells(classes, x, y, 1);
  return {
    classes: classNames,
    x: x.axis,
    y: y?.axis,
    cells,
    minCellCount: 1,
    omittedRowCount: rows - sumCellCounts(cells),
  };
}
