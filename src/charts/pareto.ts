import { formatValue, pluralize } from '../core/text.js';
import type { Joint } from '../study/distribution/joint.js';
import { type Box, getCentre, resolveOverlap } from './primitives/boxes.js';
import { createFrame, getFiniteRange, type Scale } from './primitives/frame.js';
import { addHalo, drawLabel, estimateTextWidth } from './primitives/labels.js';
import { createBoxKey, createDotKey, drawLegend } from './primitives/legend.js';
import {
  type Chart,
  type ChartSize,
  clamp,
  createChart,
  createGroup,
  createTooltip,
  drawCircle,
  drawLine,
  type MeasureLabel,
  type Point,
  SMALL_FONT_SIZE,
} from './primitives/svg.js';
import { colour } from './primitives/theme.js';
import { drawDensityGrid } from './scatter.js';

export interface ParetoPoint {
  rule: number;
  label: string;
  x: number;
  y: number;
  /** The rule's rank in the consensus, from 1. A point without one is on the Pareto front. */
  consensus?: number;
}

export interface ParetoOptions extends ChartSize {
  /** The joint distribution of all rules, drawn in grey behind the points. */
  bins?: Joint;
  selected?: number;
}

export const SELECTION_RING = { fill: 'none', stroke: colour.foreground, 'stroke-width': 2, 'pointer-events': 'none' };

const FRONT_STYLE = { fill: colour.accent, stroke: colour.surface };
const CONSENSUS_STYLE = { fill: 'none', stroke: colour.negative, 'stroke-width': 2, 'pointer-events': 'all' };

/** Scales `value`. An infinite value, or zero on a logarithmic axis, maps to the end of the axis. */
const scaleClamped = (scale: Scale, value: number): number =>
  Number.isFinite(scale(value)) ? scale(value) : scale.range()[value > 0 ? 1 : 0];

/** Draws the Pareto front, and the numbered consensus rules, on measures `x` and `y`. */
export function drawParetoChart(
  x: MeasureLabel,
  y: MeasureLabel,
  allPoints: readonly ParetoPoint[],
  options: ParetoOptions,
): Chart {
  const { width, height = clamp(0.7 * width, 260, 420), bins, selected } = options;
  const points = allPoints.filter((point) => !Number.isNaN(point.x) && !Number.isNaN(point.y));
  const createAxis = ({ id, name }: MeasureLabel, values: number[], edges: readonly number[] = [], log = false) => ({
    log,
    domain: getFiniteRange([...values, ...edges].filter((value) => !log || value > 0)),
    title: name,
    measure: id,
    inset: 12,
  });
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
  const plot = createFrame(
    createAxis(x, xs, bins?.xEdges, bins?.xLog),
    createAxis(y, ys, bins?.yEdges, bins?.yLog),
    width,
    height,
    6,
  );
  const getPosition = (point: ParetoPoint): Point => [scaleClamped(plot.x, point.x), scaleClamped(plot.y, point.y)];
  const dots = points.map((point) =>
    drawCircle(
      getPosition(point),
      point.consensus ? 6 : 4,
      { ...(point.consensus ? CONSENSUS_STYLE : FRONT_STYLE), 'data-rule': point.rule },
      createTooltip(`${point.label}\n${x.name} ${formatValue(point.x)}, ${y.name} ${formatValue(point.y)}`),
    ),
  );
  const consensusPoints = points.filter((point) => point.consensus);
  const obstacles = consensusPoints
    .map(getPosition)
    .map(([left, top]): Box => ({ x: left, y: top, width: 12, height: 12 }));
  obstacles.push({ x: width / 2, y: plot.top - 110, width, height: 200 });
  obstacles.push({ x: width / 2, y: plot.bottom + 100, width, height: 200 });
  const rankLabels = consensusPoints.map((point) => {
    const text = String(point.consensus);
    const [left, top] = getPosition(point);
    const box = { x: left + 6, y: top - 4, width: estimateTextWidth(text), height: 11 };
    resolveOverlap(box, obstacles, width, 3);
    obstacles.push(box);
    const style = { anchor: 'middle', size: SMALL_FONT_SIZE, bold: true, fill: colour.negative } as const;
    return { leader: drawLine([left, top], getCentre(box), {}), text: addHalo(drawLabel(getCentre(box), text, style)) };
  });
  const legend = drawLegend(
    height + 2,
    width,
    [
      consensusPoints.length < points.length && createDotKey('Pareto front', FRONT_STYLE),
      consensusPoints.length > 0 && createDotKey('consensus rank', CONSENSUS_STYLE),
      bins && createBoxKey('all rules', { fill: colour.muted, 'fill-opacity': 0.5 }),
    ],
    [...xs, ...ys].some((value) => !Number.isFinite(value)) && 'Infinite values are drawn at the end of their axis.',
    points.length < allPoints.length &&
      `Not drawn: ${pluralize(allPoints.length - points.length, 'rule')} with an undefined value.`,
  );
  return createChart(
    width,
    height + 2 + legend.height,
    `The top rules by ${x.name} and ${y.name}`,
    plot.axes,
    bins && createGroup({ opacity: 0.7 }, drawDensityGrid(bins, plot.x, plot.y, colour.muted)),
    createGroup(
      { stroke: colour.negative, 'stroke-opacity': 0.4 },
      rankLabels.map(({ leader }) => leader),
    ),
    dots,
    rankLabels.map(({ text }) => text),
    points.filter(({ rule }) => rule === selected).map((point) => drawCircle(getPosition(point), 9, SELECTION_RING)),
    legend.node,
  );
}
