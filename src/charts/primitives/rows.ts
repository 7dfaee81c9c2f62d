import { type Axis, computeTicks, createScale, getXTickSpacing, type Scale, TICK_STYLE } from './frame.js';
import { drawLabel, estimateTextWidth, getMaxTextWidth, wrapText } from './labels.js';
import { type Block, drawLegend, type LegendKey } from './legend.js';
import {
  type Attributes,
  type Chart,
  type Child,
  clamp,
  createChart,
  createGroup,
  createTooltip,
  drawLine,
  FONT_SIZE,
  formatTranslate,
  SMALL_FONT_SIZE,
} from './svg.js';
import { colour } from './theme.js';

export interface RowLabel {
  label: string;
  /** A muted line below the label. */
  detail?: string;
}

/** A labelled row of marks on a shared x axis. */
export interface ChartRow extends RowLabel {
  /** The height of the marks in pixels. */
  markHeight: number;
  /** Draws the marks, centred on `y`. */
  draw(x: Scale, y: number): Child;
}

const LINE_HEIGHT = 15;
const MAX_LABEL_LINES = 4;
const ROW_PADDING = 6;
const LABEL_GAP = 16;
/** In a narrower chart, each label is above its marks. */
const MIN_SIDE_BY_SIDE_WIDTH = 560;
/** A chart with more rows repeats its ticks at the top. */
const MAX_ROWS_WITH_ONE_AXIS = 6;

/** Returns the x at which the marks of `rows` start: after the labels, or 0 if those are above the marks. */
export function computeLabelMargin(rows: readonly RowLabel[], width: number, maxFraction = 0.46): number {
  if (width < MIN_SIDE_BY_SIDE_WIDTH) return 0;
  const texts = rows.flatMap(({ label, detail = '' }) => [label, detail]);
  return Math.min(maxFraction * width, getMaxTextWidth(texts) + 1) + LABEL_GAP;
}

/** Lays out a row from `top` down. Its marks go between `markTop` and `bottom`, centred on `y`. */
export function layOutRow(
  { label, detail }: RowLabel,
  { top, margin, width, markHeight }: { top: number; margin: number; width: number; markHeight: number },
  attributes: Attributes = {},
): { node: Child; markTop: number; y: number; bottom: number } {
  const labelWidth = margin > 0 ? margin - LABEL_GAP : width;
  const lines = wrapText(label, labelWidth, FONT_SIZE, MAX_LABEL_LINES);
  const details = detail ? wrapText(detail, labelWidth, SMALL_FONT_SIZE, MAX_LABEL_LINES) : [];
  const labelHeight = LINE_HEIGHT * (lines.length + details.length);
  const height = margin > 0 ? Math.max(labelHeight, markHeight) : labelHeight + markHeight;
  const labelTop = top + ROW_PADDING + (margin > 0 ? (height - labelHeight) / 2 : 0);
  const bottom = top + height + 2 * ROW_PADDING;
  const texts = [...lines, ...details].map((text, index) =>
    drawLabel([0, labelTop + LINE_HEIGHT * (index + 0.5)], text, index < lines.length ? {} : TICK_STYLE),
  );
  const markTop = margin > 0 ? top : labelTop + labelHeight + 2;
  const separator = drawLine([0, top], [width, top], { stroke: colour.grid });
  return {
    node: [separator, createGroup(attributes, createTooltip(label), texts)],
    markTop,
    y: (markTop + bottom) / 2,
    bottom,
  };
}

/** Draws the labels of `ticks` at the height `y`, within `width`. */
function drawTickLabels(ticks: ReturnType<typeof computeTicks>, x: Scale, y: number, width: number): Child {
  return ticks.map(({ value, text }) => {
    const halfWidth = estimateTextWidth(text, SMALL_FONT_SIZE) / 2;
    return drawLabel([clamp(x(value), halfWidth, width - halfWidth), y], text, { ...TICK_STYLE, anchor: 'middle' });
  });
}

interface RowChartOptions {
  width: number;
  axis: Axis;
  /** Pixels beyond the end of the axis, for the labels of marks. */
  paddingRight?: number;
  keys?: readonly (LegendKey | false)[];
  notes?: readonly (string | false)[];
}

function drawRows(
  rows: readonly ChartRow[],
  { axis, width, paddingRight = 0 }: RowChartOptions,
  paddingTop: number,
): Block {
  const margin = computeLabelMargin(rows, width);
  const x = createScale(axis, margin + 6, width - 10 - paddingRight);
  const ticks = computeTicks(axis, x, getXTickSpacing);
  const hasTopAxis = rows.length > MAX_ROWS_WITH_ONE_AXIS;
  let top = hasTopAxis ? 18 : 0;
  const marks = rows.map((row) => {
    const { node, markTop, y, bottom } = layOutRow(row, { top, margin, width, markHeight: row.markHeight });
    top = bottom;
    const grid = ticks.map(({ value }) => drawLine([x(value), markTop], [x(value), bottom], { stroke: colour.grid }));
    return [grid, node, row.draw(x, y)];
  });
  const node = createGroup(
    { transform: formatTranslate(0, paddingTop) },
    hasTopAxis && drawTickLabels(ticks, x, 8, width),
    marks,
    drawLine([0, top], [width, top], { stroke: colour.axis }),
    drawTickLabels(ticks, x, top + 12, width),
    drawLabel([(margin + width) / 2, top + 30], axis.title ?? '', { anchor: 'middle', maxWidth: width - margin }),
  );
  return { node, height: top + 40 };
}

/** Draws a legend, then `rows` over one axis, then `notes`. `description` is the accessible name. */
export function drawRowChart(description: string, rows: readonly ChartRow[], options: RowChartOptions): Chart {
  const { width, keys = [], notes = [] } = options;
  const legend = drawLegend(0, width, keys);
  const top = legend.height && legend.height + 6;
  const body = drawRows(rows, options, top);
  const footnote = drawLegend(top + body.height, width, [], ...notes);
  return createChart(width, top + body.height + footnote.height, description, legend.node, body.node, footnote.node);
}
