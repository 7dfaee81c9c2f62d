import { formatValue } from '../core/text.js';
import type { Graph } from '../study/clustering/graph.js';
import type { Correlation } from '../study/correlation/correlation.js';
import {
  BOLD_WIDTH_FACTOR,
  createNameLookup,
  drawLabel,
  estimateTextWidth,
  formatRho,
  getMaxTextWidth,
} from './primitives/labels.js';
import { createBoxKey, createDotKey, createRampKey, drawLegend } from './primitives/legend.js';
import {
  type Chart,
  type Child,
  clamp,
  createChart,
  createElement,
  createGroup,
  createTooltip,
  drawCircle,
  drawRectangle,
  formatPath,
  type MeasureLabel,
  type MeasurePair,
  type Point,
} from './primitives/svg.js';
import { colour, getSignColour } from './primitives/theme.js';

export interface MatrixOptions {
  width: number;
  correlated: Graph;
  uncorrelated: Graph;
  selected?: MeasurePair;
}

/**
 * Returns measure indexes in the order in which Prim's algorithm adds them to a maximum spanning tree. Every cluster of
 * CG+ is then contiguous for any τ, so cells do not move when τ changes.
 */
export function computeClusterOrder(matrix: readonly (readonly number[])[]): number[] {
  const getStrength = (rho: number) => (Number.isNaN(rho) ? -1 : Math.abs(rho));
  const remaining = new Set(matrix.keys());
  const order: number[] = [];
  let priorities = matrix.map((row) => row.reduce((sum, rho) => sum + (rho ** 8 || 0), 0));
  while (remaining.size > 0) {
    const next = [...remaining].reduce((best, index) => (priorities[index] > priorities[best] ? index : best));
    remaining.delete(next);
    priorities = matrix[next].map((rho, index) =>
      Math.max(getStrength(rho), order.length > 0 ? priorities[index] : -1),
    );
    order.push(next);
  }
  return order;
}

const getCellShade = (rho: number) => ({
  fill: getSignColour(rho),
  'fill-opacity': 0.03 + 0.42 * Math.abs(rho) ** 1.5,
});
const RING_STYLE = { fill: 'none', stroke: colour.foreground, 'stroke-width': 1.25 };
const CLUSTER_OUTLINE = { fill: 'none', stroke: colour.foreground, 'stroke-width': 1.5 };

type EdgeKind = 'correlated' | 'uncorrelated' | 'none';
type CellMarks = [tile: Child, ringOrNumber: Child];

const cellCache = new WeakMap<object, { width: number; marks: Record<string, CellMarks> }>();

/**
 * Returns the cache of cell nodes for `matrix` at `width`. A page need not diff the nodes that a new threshold reuses.
 */
function getCachedMarks(matrix: object, width: number): Record<string, CellMarks> {
  const cached = cellCache.get(matrix);
  const entry = cached?.width === width ? cached : { width, marks: {} };
  cellCache.set(matrix, entry);
  return entry.marks;
}

/** Draws the lower triangle of the matrix. A label on the diagonal names both its row and its column. */
export function drawCorrelationMatrix(
  measures: readonly MeasureLabel[],
  { measures: ids, matrix, constant, method }: Correlation,
  { width, correlated, uncorrelated, selected }: MatrixOptions,
): Chart {
  const getName = createNameLookup(measures);
  const order = computeClusterOrder(matrix);
  const count = order.length;
  const names = order.map((index) => getName(ids[index]) + (constant.includes(ids[index]) ? ' (constant)' : ''));
  const fontSize = width < 560 ? 11 : 12;
  const left = width >= 760 ? getMaxTextWidth(names) + 8 : 1;
  const maxCellWidths = names.map(
    (name, row) => (width - left - 6 - BOLD_WIDTH_FACTOR * estimateTextWidth(name, fontSize)) / (row || 1),
  );
  const cellWidth = clamp(Math.min(...maxCellWidths), (0.55 * (width - left)) / count, 46);
  const rowHeight = clamp(0.72 * cellWidth, fontSize + 3, 26);
  const hasCellLabels = cellWidth >= 23;
  const getCorner = (column: number, row: number): Point => [left + column * cellWidth, 2 + row * rowHeight];
  const rowById = new Map(order.map((index, row) => [ids[index], row]));
  const getCell = ([a, b]: readonly [string, string, ...unknown[]]) =>
    [a, b].map((id) => rowById.get(id) ?? 0).sort((x, y) => x - y);
  const [correlatedCells, uncorrelatedCells] = [correlated, uncorrelated].map(
    ({ edges }) => new Set(edges.map((edge) => `${getCell(edge)}`)),
  );

  const drawCell = (column: number, row: number, edge: EdgeKind): CellMarks => {
    const [x, y] = [ids[order[column]], ids[order[row]]];
    const rho = matrix[order[row]][order[column]];
    const paint = Number.isNaN(rho)
      ? { fill: colour.grid }
      : edge === 'correlated'
        ? { fill: getSignColour(rho) }
        : getCellShade(rho);
    const [cellLeft, top] = getCorner(column, row);
    const middle = getCorner(column + 0.5, row + 0.5);
    const tile = drawRectangle(
      [cellLeft + 0.5, top + 0.5],
      [cellLeft + cellWidth - 0.5, top + rowHeight - 0.5],
      { ...paint, 'data-x': x, 'data-y': y },
      createTooltip(`${getName(x)} and ${getName(y)}: ρ = ${formatRho(rho)}`),
    );
    if (edge === 'uncorrelated') return [tile, drawCircle(middle, Math.min(4, cellWidth / 2 - 1), RING_STYLE)];
    const text = formatRho(rho).replace(/0\./, '.').replace('1.00', '1');
    const style = { size: cellWidth < 30 ? 10 : 11, fill: edge === 'correlated' ? colour.surface : undefined };
    return [tile, hasCellLabels && !Number.isNaN(rho) && drawLabel(middle, text, style)];
  };
  const cachedMarks = getCachedMarks(matrix, width);
  const marks: CellMarks[] = [];
  for (let row = 1; row < count; row++) {
    for (let column = 0; column < row; column++) {
      const edge = correlatedCells.has(`${column},${row}`)
        ? 'correlated'
        : uncorrelatedCells.has(`${column},${row}`)
          ? 'uncorrelated'
          : 'none';
      const key = `${column},${row},${edge}`;
      cachedMarks[key] ??= drawCell(column, row, edge);
      marks.push(cachedMarks[key]);
    }
  }
  const outlines = correlated.clusters
    .filter((members) => members.length > 1)
    .map((members) => {
      const first = Math.min(...members.map((id) => rowById.get(id) ?? 0));
      const last = first + members.length;
      const stepPoints = members
        .slice(1)
        .flatMap((_, index) => [0, 1].map((step) => getCorner(first + index + step, first + index + 1)));
      return createElement('path', {
        d: `${formatPath([...stepPoints, getCorner(last - 1, last), getCorner(first, last)])}z`,
      });
    });
  const representatives = new Set(
    correlated.representatives.filter((_, index) => correlated.clusters[index].length > 1),
  );
  const labels = names.map((name, row) => {
    const id = ids[order[row]];
    const fill = selected?.includes(id) ? colour.accent : undefined;
    const [x, y] = getCorner(row, row + 0.5);
    return createGroup(
      { 'data-measure': id },
      drawLabel([x + 4, y], name, { size: fontSize, fill, bold: representatives.has(id), maxWidth: width - x - 4 }),
      left > 1 && row > 0 && drawLabel([left - 6, y], name, { anchor: 'end', fill: fill ?? colour.muted }),
    );
  });
  const [column, row] = selected ? getCell(selected) : [0, 0];
  const bottom = getCorner(0, count)[1] + 10;
  const legend = drawLegend(
    bottom,
    width,
    [
      createRampKey('ρ', '−1', '1', [-1, -0.75, -0.5, 0, 0.5, 0.75, 1].map(getCellShade)),
      createBoxKey(`ρ ≥ ${formatValue(correlated.threshold)}`, { fill: colour.accent }),
      createBoxKey(`ρ ≤ −${formatValue(correlated.threshold)}`, { fill: colour.negative }),
      createDotKey(`|ρ| ≤ ${formatValue(uncorrelated.threshold)}`, RING_STYLE),
      createBoxKey('cluster (representative in bold)', CLUSTER_OUTLINE),
    ],
    `${method[0].toUpperCase()}${method.slice(1)} correlation. Each diagonal label names its row and column.`,
  );
  return createChart(
    width,
    bottom + legend.height,
    `Correlation matrix of ${count} measures, ordered by cluster`,
    createGroup(
      {},
      marks.map(([tile]) => tile),
    ),
    createGroup(
      { 'pointer-events': 'none' },
      createGroup(
        { 'text-anchor': 'middle' },
        marks.map(([, mark]) => mark),
      ),
      createGroup(CLUSTER_OUTLINE, outlines),
      column < row &&
        [colour.surface, colour.foreground].map((stroke, index) =>
          drawRectangle(getCorner(column, row), getCorner(column + 1, row + 1), {
            fill: 'none',
            stroke,
            'stroke-width': 5 - 3 * index,
          }),
        ),
    ),
    labels,
    legend.node,
  );
}
