import { formatPercent, formatValue, pluralize } from '../core/text.js';
import type { GroupedMatrix, MatrixCell } from '../study/clustering/grouped-matrix.js';
import { getFiniteRange } from './primitives/frame.js';
import { drawLabel, getMaxTextWidth } from './primitives/labels.js';
import { createRampKey, drawLegend, type LegendKey } from './primitives/legend.js';
import { computeLabelMargin, layOutRow } from './primitives/rows.js';
import {
  type Attributes,
  type Chart,
  type ChartSize,
  clamp,
  createChart,
  createGroup,
  createTooltip,
  drawCircle,
  drawLine,
  drawRectangle,
  formatTranslate,
  SMALL_FONT_SIZE,
} from './primitives/svg.js';
import { colour, getSignColour } from './primitives/theme.js';

const MAX_RADIUS = 13;
const MIN_RADIUS = 2.5;
const MAX_COLUMN_PITCH = 150;
const MAX_HEADER_WIDTH = 150;
const RAMP_STEPS = [0, 0.25, 0.5, 0.75, 1];

/** Draws the column labels: level if they fit, else slanted, or upright where the chart is narrow. */
function drawHeader({ columns }: GroupedMatrix, getX: (column: number) => number, pitch: number, angle: number) {
  const labels = columns.map(({ label }) => label);
  const maxWidth = angle === 0 ? pitch - 6 : Math.min(MAX_HEADER_WIDTH, getMaxTextWidth(labels, SMALL_FONT_SIZE));
  const height = 18 + maxWidth * Math.sin((angle * Math.PI) / 180);
  const marks = labels.map((label, column) =>
    createGroup(
      { transform: `${formatTranslate(getX(column), height - 9)} rotate(${-angle})`, 'data-x': column },
      drawLabel([0, 0], label, { size: SMALL_FONT_SIZE, maxWidth, anchor: angle === 0 ? 'middle' : 'start' }),
    ),
  );
  return { marks, height };
}

/**
 * Draws a dot for the rules of each cell, coloured by mean lift and sized by mean support. A mark has `data-x` for its
 * column and `data-y` for its row, and a dot with one rule has `data-rule`.
 */
export function drawGroupedMatrix(matrix: GroupedMatrix, { width }: ChartSize): Chart {
  const { rows, columns, cells } = matrix;
  const labels = rows.map(({ label, ruleCount }) => ({ label, detail: pluralize(ruleCount, 'rule') }));
  const margin = computeLabelMargin(labels, width, 0.36);
  const labelWidth = getMaxTextWidth(
    columns.map(({ label }) => label),
    SMALL_FONT_SIZE,
  );
  const isLevel = labelWidth + 6 <= Math.min(MAX_COLUMN_PITCH, (width - margin) / columns.length);
  const angle = isLevel ? 0 : margin > 0 ? 45 : 90;
  const overhang = angle === 45 ? Math.SQRT1_2 * Math.min(MAX_HEADER_WIDTH, labelWidth) : 0;
  const pitch = Math.min(MAX_COLUMN_PITCH, (width - margin - overhang) / columns.length);
  const getX = (column: number) => margin + pitch * (column + 0.5);
  const header = drawHeader(matrix, getX, pitch, angle);

  const [minLift, maxLift] = getFiniteRange(cells.map(({ meanLift }) => meanLift));
  const [minSupport, maxSupport] = getFiniteRange(cells.map(({ meanSupport }) => meanSupport));
  const getStrength = (lift: number) => Math.abs(Math.log(Math.max(lift, 0.01)));
  const maxStrength = Math.max(getStrength(minLift), getStrength(maxLift)) || 1;
  const getPaint = (lift: number): Attributes => ({
    fill: getSignColour(lift - 1),
    'fill-opacity': 0.06 + 0.94 * (getStrength(lift) / maxStrength) ** 1.5,
  });
  const maxRadius = clamp(pitch / 2 - 1, MIN_RADIUS, MAX_RADIUS);
  const getRadius = (support: number) => Math.max(MIN_RADIUS, maxRadius * Math.sqrt(support / maxSupport) || 0);
  const drawCell = ({ row, column, ruleCount, meanLift, meanSupport, rule }: MatrixCell, y: number) => {
    const prefix = ruleCount > 1 ? 'mean ' : '';
    const figures = `${prefix}lift ${formatValue(meanLift)}, ${prefix}support ${formatPercent(meanSupport)}`;
    const [x, radius] = [getX(column), getRadius(meanSupport)];
    return createGroup(
      { 'data-x': column, 'data-y': row, 'data-rule': rule },
      createTooltip(`${rows[row].label} → ${columns[column].label}\n${pluralize(ruleCount, 'rule')}: ${figures}`),
      drawRectangle([x - pitch / 2, y - maxRadius], [x + pitch / 2, y + maxRadius], { 'fill-opacity': 0 }),
      drawCircle([x, y], radius, { fill: colour.surface }),
      drawCircle([x, y], radius, { ...getPaint(meanLift), stroke: getSignColour(meanLift - 1), 'stroke-width': 0.75 }),
    );
  };

  const createSizeKey = (support: number, prefix: string): LegendKey => {
    const radius = getRadius(support);
    const mark = drawCircle([radius, 0], radius, { fill: 'none', stroke: colour.muted });
    return { mark, markWidth: 2 * radius, text: prefix + formatPercent(support) };
  };
  const rampLifts = RAMP_STEPS.map((step) => Math.max(minLift, 0.01) ** (1 - step) * maxLift ** step);
  const legend = drawLegend(5, width, [
    createRampKey('Mean lift', formatValue(minLift), formatValue(maxLift), rampLifts.map(getPaint)),
    createSizeKey(minSupport, 'support '),
    maxSupport > minSupport && createSizeKey(maxSupport, ''),
  ]);
  const cellsByRow = Map.groupBy(cells, ({ row }) => row);
  const headerTop = legend.height + 14;
  let top = headerTop + header.height;
  const marks = labels.map((label, row) => {
    const layout = { top, margin, width, markHeight: 2 * maxRadius };
    const { node, markTop, y, bottom } = layOutRow(label, layout, { 'data-x': '', 'data-y': row });
    top = bottom;
    return [
      columns.map((_, column) => drawLine([getX(column), markTop], [getX(column), bottom], { stroke: colour.grid })),
      node,
      cellsByRow.get(row)?.map((cell) => drawCell(cell, y)),
    ];
  });
  return createChart(
    width,
    top + 1,
    `Grouped matrix of ${pluralize(matrix.ruleCount, 'rule')}: ${pluralize(rows.length, 'group')} of antecedents against their consequents`,
    legend.node,
    createGroup({ transform: formatTranslate(0, headerTop) }, header.marks),
    marks,
    drawLine([0, top], [width, top], { stroke: colour.grid }),
  );
}
