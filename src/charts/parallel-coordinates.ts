import { pluralize } from '../core/text.js';
import {
  type Axis,
  computeTicks,
  createScale,
  getFiniteRange,
  getXTickSpacing,
  getYTickSpacing,
  type Range,
  type Scale,
  TICK_STYLE,
} from './primitives/frame.js';
import { addHalo, drawLabel, wrapText } from './primitives/labels.js';
import { drawLegend } from './primitives/legend.js';
import {
  type Chart,
  type ChartSize,
  type Child,
  createChart,
  createElement,
  createGroup,
  createTooltip,
  drawLine,
  drawRectangle,
  FONT_SIZE,
  formatPath,
  type MeasureLabel,
  type Point,
} from './primitives/svg.js';
import { colour } from './primitives/theme.js';

export interface ParallelData {
  axes: readonly (MeasureLabel & { better?: 'higher' | 'lower' })[];
  /** One line per rule, with a value for each axis. */
  lines: readonly { rule: number; label: string; values: ArrayLike<number> }[];
  /** Ranks share one logarithmic scale. Values have a scale each. */
  scale: 'value' | 'rank';
}

/** The selected range on each axis, by measure id. */
export type Brushes = ReadonlyMap<string, Range>;

export interface ParallelOptions extends ChartSize {
  brushes?: Brushes;
  selected?: number;
}

/** Axes are vertical if each gets this width in pixels. Otherwise they are horizontal and stacked. */
const MIN_COLUMN_WIDTH = 82;
const ROW_HEIGHT = 58;

/** An axis in pixels. Infinite and undefined values have fixed positions beyond the ends of `scale`. */
interface AxisLayout {
  axis: Axis;
  scale: Scale;
  nonFinitePositions: Map<number, number>;
  getPosition(value: number): number;
}

function computeGeometry({ axes, lines, scale: kind }: ParallelData, { width, height = 340 }: ChartSize) {
  const isVertical = width / axes.length >= MIN_COLUMN_WIDTH;
  const step = isVertical ? width / axes.length : ROW_HEIGHT;
  const [best, worst] = isVertical ? [46, height - 8] : [width - 22, 22];
  const nonFiniteStep = isVertical ? 18 : -36;
  const columns = axes.map((_, index) => lines.map(({ values }) => values[index]));
  const ranks: Range = [1, Math.max(10, getFiniteRange(columns.flat())[1])];
  const axisLayouts = axes.map(({ better }, index): AxisLayout => {
    const isAscending = kind === 'value' && better !== 'lower';
    const axis = kind === 'rank' ? { domain: ranks, log: true } : { domain: getFiniteRange(columns[index]) };
    const nonFinitePositions = new Map<number, number>();
    const bestInfinity = isAscending ? Infinity : -Infinity;
    let [top, bottom] = [best, worst];
    if (columns[index].includes(bestInfinity)) {
      nonFinitePositions.set(bestInfinity, top);
      top += nonFiniteStep;
    }
    for (const value of [Number.NaN, -bestInfinity].filter((entry) => columns[index].includes(entry))) {
      nonFinitePositions.set(value, bottom);
      bottom -= nonFiniteStep;
    }
    const scale = isAscending ? createScale(axis, bottom, top) : createScale(axis, top, bottom);
    return { axis, scale, nonFinitePositions, getPosition: (value) => nonFinitePositions.get(value) ?? scale(value) };
  });
  const getPoint = (axis: number, axialOffset: number, lateralOffset = 0): Point =>
    isVertical ? [(axis + 0.5) * step + lateralOffset, axialOffset] : [axialOffset, axis * step + 26 + lateralOffset];
  return { isVertical, step, best, worst, axisLayouts, getPoint, height: isVertical ? height : axes.length * step - 8 };
}

/** Returns the rules whose values lie within every brush. */
export function findBrushedRules({ axes, lines }: ParallelData, brushes: Brushes): number[] {
  const isBrushed = (values: ArrayLike<number>) =>
    axes.every(({ id }, index) => {
      const range = brushes.get(id);
      return !range || (values[index] >= range[0] && values[index] <= range[1]);
    });
  return lines.filter(({ values }) => isBrushed(values)).map(({ rule }) => rule);
}

/** Converts a drag along axis `axisId`, between the pixel positions `from` and `to`, to a range of values. */
export function getBrushRange(data: ParallelData, size: ChartSize, axisId: string, from: Point, to: Point): Range {
  const { isVertical, axisLayouts } = computeGeometry(data, size);
  const { scale, nonFinitePositions } = axisLayouts[data.axes.findIndex(({ id }) => id === axisId)];
  const [start, end] = [from, to].map((point) => point[isVertical ? 1 : 0]).sort((a, b) => a - b);
  const ends = [scale.invert(start), scale.invert(end)];
  for (const [value, position] of nonFinitePositions) {
    if (!Number.isNaN(value) && position >= start && position <= end) ends.push(value);
  }
  return [Math.min(...ends), Math.max(...ends)];
}

const formatNonFinite = (value: number): string => (Number.isNaN(value) ? 'n/a' : value > 0 ? '∞' : '−∞');

/** Draws parallel coordinates: a line per rule and an axis per measure, with the best values at the top or right. */
export function drawParallelChart(data: ParallelData, options: ParallelOptions): Chart {
  const { width, brushes = new Map<string, Range>(), selected } = options;
  const { isVertical, step, best, worst, axisLayouts, getPoint, height } = computeGeometry(data, options);
  const brushedRules = new Set(findBrushedRules(data, brushes));
  const brushedStyle = {
    stroke: colour.accent,
    'stroke-opacity': Math.min(0.7, 0.12 + 2.4 / Math.sqrt(brushedRules.size)),
  };
  const drawLines = (predicate: (rule: number) => boolean): Child =>
    data.lines
      .filter(({ rule }) => predicate(rule))
      .map(({ rule, label: text, values }) => {
        const points = axisLayouts.map(({ getPosition }, index) => getPoint(index, getPosition(values[index])));
        // On a single axis a rule is a dash.
        const dash = [-14, 14].map((lateralOffset) =>
          getPoint(0, axisLayouts[0].getPosition(values[0]), lateralOffset),
        );
        return createElement(
          'path',
          { d: formatPath(points.length > 1 ? points : dash), 'data-rule': rule },
          createTooltip(text),
        );
      });
  const axes = data.axes.map(({ id, name }, index) => {
    const { axis, scale, nonFinitePositions, getPosition } = axisLayouts[index];
    const ticks = [
      ...computeTicks(axis, scale, isVertical ? getYTickSpacing : getXTickSpacing),
      ...[...nonFinitePositions.keys()].map((value) => ({ value, text: formatNonFinite(value) })),
    ].map(({ value, text }) => [
      drawLine(getPoint(index, getPosition(value), -3), getPoint(index, getPosition(value), 3), {
        stroke: colour.foreground,
      }),
      isVertical
        ? addHalo(drawLabel(getPoint(index, getPosition(value), -6), text, { ...TICK_STYLE, anchor: 'end' }))
        : addHalo(drawLabel(getPoint(index, getPosition(value), 12), text, { ...TICK_STYLE, anchor: 'middle' })),
    ]);
    const title = isVertical
      ? wrapText(name, step - 6, FONT_SIZE, 2).map((text, row, rows) =>
          drawLabel(getPoint(index, 26 - 14 * (rows.length - 1 - row)), text, { anchor: 'middle' }),
        )
      : addHalo(drawLabel(getPoint(index, 2, -15), name, { maxWidth: width - 4 }));
    const [minPosition, maxPosition] = [Math.min(best, worst) - 7, Math.max(best, worst) + 7];
    const brush = brushes.get(id)?.map((value) => Math.max(minPosition, Math.min(maxPosition, getPosition(value))));
    const brushPaint = { rx: 2, fill: colour.foreground, 'fill-opacity': 0.12, stroke: colour.foreground };
    return [
      drawLine(getPoint(index, scale.range()[0]), getPoint(index, scale.range()[1]), { stroke: colour.foreground }),
      ticks,
      createGroup({ 'data-measure': id }, createTooltip(name), title),
      brush && drawRectangle(getPoint(index, brush[0], -7), getPoint(index, brush[1], 7), brushPaint),
      drawRectangle(getPoint(index, minPosition, isVertical ? -14 : -8), getPoint(index, maxPosition, 14), {
        fill: 'none',
        'pointer-events': 'all',
        cursor: isVertical ? 'ns-resize' : 'ew-resize',
        'data-axis': id,
      }),
    ];
  });
  const legend = drawLegend(
    height + 4,
    width,
    [],
    `Each line is a rule, by its ${data.scale === 'rank' ? 'rank among all rules' : 'values'}.`,
    `The best are ${isVertical ? 'at the top' : 'on the right'}.`,
    brushedRules.size < data.lines.length &&
      `${brushedRules.size} of ${pluralize(data.lines.length, 'rule')} lie within the selected ranges.`,
  );
  return createChart(
    width,
    height + 4 + legend.height,
    `Parallel coordinates of ${pluralize(data.lines.length, 'rule')} by ${data.axes.map(({ name }) => name).join(', ')}`,
    createGroup(
      { fill: 'none', 'stroke-width': 1.5, 'stroke-linejoin': 'round' },
      createGroup(
        { stroke: colour.grid },
        drawLines((rule) => !brushedRules.has(rule) && rule !== selected),
      ),
      createGroup(
        brushedStyle,
        drawLines((rule) => brushedRules.has(rule) && rule !== selected),
      ),
      createGroup(
        { stroke: colour.negative, 'stroke-width': 3 },
        drawLines((rule) => rule === selected),
      ),
    ),
    axes,
    legend.node,
  );
}
