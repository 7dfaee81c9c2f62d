import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from 'd3-scale';
import { formatCount, formatValue } from '../../core/text.js';
import { drawLabel, estimateTextWidth, getMaxTextWidth, truncateText } from './labels.js';
import type { Block } from './legend.js';
import { type Chart, type Child, createGroup, drawLine, formatTranslate, type Point, SMALL_FONT_SIZE } from './svg.js';
import { colour } from './theme.js';

export type Scale = ScaleContinuousNumeric<number, number>;
export type Range = readonly [low: number, high: number];

export interface Axis {
  domain: Range;
  title?: string;
  /** The id of the measure that the title links to. */
  measure?: string;
  log?: boolean;
  /** Restricts ticks to integers. */
  integerTicks?: boolean;
  /** Extends the domain to round numbers. */
  nice?: boolean;
  /** Padding in pixels inside each end, so that marks there are not clipped. */
  inset?: number;
  format?: (value: number) => string;
  /** The minimum width in pixels of a y axis's tick labels, so that panels align. */
  minMargin?: number;
  /** Labels to display instead of numbers. Label k lies between k and k + 1. */
  categories?: readonly string[];
  /** The categories are consecutive periods. Each label lies at its period's start, and those that do not fit are skipped. */
  hasPeriods?: boolean;
}

/** A plotting area with its two axes. */
export interface Frame {
  x: Scale;
  y: Scale;
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** Grid, ticks and titles, to be drawn under the data. */
  axes: Child;
  toPoint(x: number, y: number): Point;
}

const MAX_CATEGORY_WIDTH = 80;

export const TICK_STYLE = { size: SMALL_FONT_SIZE, fill: colour.muted };

/** Returns the minimum and maximum of the finite `values`, or [0, 1] if there is none. */
export function getFiniteRange(values: Iterable<number>): Range {
  let low = Infinity;
  let high = -Infinity;
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return low <= high ? [low, high] : [0, 1];
}

/** Formats a tick value with at most `digits` significant digits. */
export function formatTick(value: number, digits = 10): string {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  if (Number.isFinite(size) && size >= 1e7) return rounded.toExponential().replace('e+', 'e').replace('-', '−');
  return (Number.isInteger(rounded) ? formatCount(rounded) : formatValue(rounded, digits)).replaceAll('-', '−');
}

export function createScale({ domain: [low, high], log, nice, inset = 0 }: Axis, from: number, to: number): Scale {
  const pad = low === high ? Math.abs(low) / 10 || 1 : 0;
  const signedInset = Math.sign(to - from) * inset;
  const scale = (log ? scaleLog() : scaleLinear())
    .domain([low - pad, high + pad])
    .range([from + signedInset, to - signedInset]);
  return nice ? scale.nice(5) : scale;
}

/** Returns as many round ticks as fit on `scale`, given the pixels that `getSpacing` requires for each label. */
export function computeTicks(
  axis: Axis,
  scale: Scale,
  getSpacing: (text: string) => number,
): { value: number; text: string }[] {
  const [from, to] = scale.range();
  if (axis.categories && axis.hasPeriods) {
    const step = Math.ceil(Math.max(...axis.categories.map(getSpacing)) / Math.abs(scale(1) - scale(0)));
    return axis.categories.map((text, value) => ({ value, text })).filter(({ value }) => value % step === 0);
  }
  if (axis.categories) {
    const maxWidth = from < to ? Math.abs(scale(1) - scale(0)) - 3 : MAX_CATEGORY_WIDTH;
    return axis.categories.map((name, index) => ({
      value: index + 0.5,
      text: truncateText(name, maxWidth, SMALL_FONT_SIZE),
    }));
  }
  const format = axis.format ?? formatTick;
  const getTickValues = (count: number): number[] => {
    if (!axis.log) return scale.ticks(count).filter((value) => !axis.integerTicks || Number.isInteger(value));
    const filterByLeadingDigit = (digits: RegExp) =>
      scale.ticks().filter((value) => digits.test(value.toExponential(3)));
    if (filterByLeadingDigit(/^[125]/).length <= count + 1) return filterByLeadingDigit(/^[125]/);
    const powers = filterByLeadingDigit(/^1/);
    return powers.filter((_, index) => index % Math.ceil(powers.length / (count + 1)) === 0);
  };
  for (let count = Math.min(8, Math.ceil(Math.abs(to - from) / 45)); ; count--) {
    const ticks = getTickValues(Math.max(1, count)).map((value) => ({ value, text: format(value) }));
    const hasOverlap = ticks.some(
      ({ value, text }, index) =>
        index > 0 &&
        Math.abs(scale(value) - scale(ticks[index - 1].value)) <
          (getSpacing(text) + getSpacing(ticks[index - 1].text)) / 2,
    );
    if (!hasOverlap) return ticks;
    if (count <= 1) return ticks.slice(0, 1);
  }
}

export const getXTickSpacing = (text: string): number => estimateTextWidth(text, SMALL_FONT_SIZE) + 14;
export const getYTickSpacing = (): number => 22;

/** Lays out two axes within `width` and `height`, with `paddingTop` pixels above the plotting area. */
export function createFrame(xAxis: Axis, yAxis: Axis, width: number, height: number, paddingTop = 0): Frame {
  const top = (yAxis.title ? 26 : 8) + paddingTop;
  const bottom = height - (xAxis.title ? 38 : 20);
  const y = createScale(yAxis, bottom, top);
  const yTicks = computeTicks(yAxis, y, getYTickSpacing);
  const yTexts = yTicks.map(({ text }) => text);
  const left = Math.max(yAxis.minMargin ?? 30, getMaxTextWidth(yTexts, SMALL_FONT_SIZE) + 8);
  const right = width - 10;
  const x = createScale(xAxis, left, right);
  const drawTitle = (
    { title: text, measure, log }: Axis,
    position: Point,
    anchor: 'start' | 'middle',
    maxWidth: number,
  ): Child =>
    text &&
    drawLabel(position, log ? `${text} (log scale)` : text, {
      anchor,
      maxWidth,
      attributes: { 'data-measure': measure },
    });
  const xMarks = computeTicks(xAxis, x, getXTickSpacing).map(({ value, text }) => {
    const centre = Math.min(x(value), width - estimateTextWidth(text, SMALL_FONT_SIZE) / 2);
    return [
      drawLine([x(value), bottom], [x(value), bottom + 4], { stroke: colour.axis }),
      drawLabel([centre, bottom + 13], text, { ...TICK_STYLE, anchor: 'middle' }),
    ];
  });
  const yMarks = yTicks.map(({ value, text }) => [
    drawLine([left, y(value)], [right, y(value)], { stroke: colour.grid }),
    drawLabel([left - 6, y(value)], text, { ...TICK_STYLE, anchor: 'end' }),
  ]);
  const axes = createGroup(
    {},
    yMarks,
    xMarks,
    drawLine([left, bottom], [right, bottom], { stroke: colour.axis }),
    drawTitle(xAxis, [(left + right) / 2, height - 8], 'middle', right - left),
    drawTitle(yAxis, [0, 8], 'start', width),
  );
  return { x, y, left, right, top, bottom, axes, toPoint: (xValue, yValue) => [x(xValue), y(yValue)] };
}

const PANEL_GAP = 18;

/** Returns the column count and panel width for `count` panels of at least `minWidth` pixels, in balanced rows. */
export function computePanelGrid(count: number, width: number, minWidth: number): { columns: number; width: number } {
  const maxColumns = Math.max(1, Math.floor((width + PANEL_GAP) / (minWidth + PANEL_GAP)));
  const columns = Math.ceil(count / Math.ceil(count / maxColumns)) || 1;
  return { columns, width: Math.floor((width + PANEL_GAP) / columns - PANEL_GAP) };
}

/** Arranges `charts` of equal width in a grid, as part of a larger chart. */
export function layOutPanels(charts: readonly Chart[], columns: number, top = 0): Block {
  const marks: Child[] = [];
  let height = 0;
  for (let first = 0; first < charts.length; first += columns) {
    const row = charts.slice(first, first + columns);
    for (const [column, { attributes, children }] of row.entries()) {
      marks.push(
        createGroup(
          { transform: formatTranslate(column * (Number(attributes.width) + PANEL_GAP), top + height) },
          children,
        ),
      );
    }
    height += Math.max(...row.map(({ attributes }) => Number(attributes.height))) + PANEL_GAP / 2;
  }
  return { node: createGroup({}, marks), height };
}
