import { formatPercent, pluralize } from '../core/text.js';
import type { RocPoint, RocSpace } from '../study/distribution/roc.js';
import { SELECTION_RING } from './pareto.js';
import { createFrame } from './primitives/frame.js';
import { createDotKey, createLineKey, drawLegend } from './primitives/legend.js';
import {
  type Chart,
  type ChartSize,
  clamp,
  createChart,
  createElement,
  createGroup,
  createTooltip,
  drawCircle,
  drawLine,
  formatPath,
} from './primitives/svg.js';
import { colour } from './primitives/theme.js';

const BASELINE_STYLE = { stroke: colour.axis, 'stroke-width': 1.5, 'stroke-dasharray': '5 3' };
const HULL_LINE_STYLE = { fill: 'none', stroke: colour.negative, 'stroke-width': 1.5 };
const HULL_POINT_STYLE = { fill: colour.negative, stroke: colour.surface };

/** Draws the rules of one class by their false and true positive rates. */
export function drawRocChart(space: RocSpace, { width, height = clamp(0.8 * width, 260, 400) }: ChartSize): Chart {
  const { points, hull, positives, negatives, selected } = space;
  const getFalsePositiveRate = ({ falsePositives }: RocPoint) => falsePositives / (negatives || 1);
  const maxFalsePositiveRate = Math.max(...[...points, ...hull].map(getFalsePositiveRate)) || 1;
  const rateAxis = { format: formatPercent, nice: true, inset: 8 };
  const plot = createFrame(
    {
      ...rateAxis,
      domain: [0, maxFalsePositiveRate],
      title: `False positive rate (${pluralize(negatives, 'negative')})`,
    },
    { ...rateAxis, domain: [0, 1], title: `True positive rate (${pluralize(positives, 'positive')})` },
    width,
    height,
  );
  const getPosition = (point: RocPoint) =>
    plot.toPoint(getFalsePositiveRate(point), point.truePositives / (positives || 1));
  const drawPoints = (rocPoints: readonly RocPoint[], radius: number) =>
    rocPoints.map((point) => {
      const counts = `${point.truePositives} true and ${point.falsePositives} false positives`;
      const suffix = point.rules > 1 ? `, and ${pluralize(point.rules - 1, 'more rule')} at this point` : '';
      return drawCircle(
        getPosition(point),
        radius,
        { 'data-rule': point.rule },
        createTooltip(`${point.text}\n${counts}${suffix}`),
      );
    });
  const [, end] = plot.x.domain();
  const pointStyle = { fill: colour.accent, 'fill-opacity': 0.5 };
  const legend = drawLegend(
    height + 2,
    width,
    [
      createDotKey('rules', pointStyle),
      createDotKey('convex hull', HULL_POINT_STYLE),
      createLineKey('random classifier', BASELINE_STYLE),
      selected && createDotKey('selected', SELECTION_RING),
    ],
    `${pluralize(space.rules, 'rule')} for ${space.consequent}.`,
    space.rules > points.length && 'Coincident and nearby rules share a point.',
  );
  return createChart(
    width,
    height + 2 + legend.height,
    `ROC space of the rules for ${space.consequent}`,
    plot.axes,
    drawLine(plot.toPoint(0, 0), plot.toPoint(end, end), BASELINE_STYLE),
    createGroup(pointStyle, drawPoints(points, points.length > 300 ? 2.5 : 3.5)),
    createElement('path', { d: formatPath(hull.map(getPosition)), ...HULL_LINE_STYLE, 'pointer-events': 'none' }),
    createGroup(HULL_POINT_STYLE, drawPoints(hull, 4.5)),
    selected && drawCircle(getPosition(selected), 8, SELECTION_RING),
    legend.node,
  );
}
