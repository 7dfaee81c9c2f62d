import { formatCount } from '../core/text.js';
import type { ResponseCurves } from '../study/sensitivity/response-curves.js';
import {
  computePanelGrid,
  createFrame,
  formatTick,
  getFiniteRange,
  layOutPanels,
  TICK_STYLE,
} from './primitives/frame.js';
import { createNameLookup, drawLabel } from './primitives/labels.js';
import { createDotKey, createLineKey, drawLegend } from './primitives/legend.js';
import {
  type Chart,
  clamp,
  createChart,
  createElement,
  createTooltip,
  drawCircle,
  drawLine,
  formatPath,
  type MeasureLabel,
} from './primitives/svg.js';
import { colour, getSeriesColour } from './primitives/theme.js';

/** The axis title of each curve, and the counts that it holds constant. */
const CURVES = {
  counterExamples: { title: 'Counter-examples (na − nab)', fixed: ['n', 'na', 'nb'] },
  consequent: { title: 'Consequent count (nb)', fixed: ['n', 'na', 'nab'] },
  scale: { title: 'Scale factor of all four counts', fixed: ['n', 'na', 'nb', 'nab'] },
} as const;

export type CurveKind = keyof typeof CURVES;

const REFERENCE_STYLES = {
  independence: { stroke: colour.negative, 'stroke-width': 1.5, 'stroke-dasharray': '5 3' },
  equilibrium: { stroke: getSeriesColour(2), 'stroke-width': 1.5, 'stroke-dasharray': '1.5 2.5' },
};
const REFERENCE_POINTS = ['independence', 'equilibrium'] as const;
const RULE_STYLE = { fill: colour.foreground, stroke: colour.surface };

/** Draws the response to `varied`, with a panel per measure since their scales differ. */
export function drawResponseChart(
  measures: readonly MeasureLabel[],
  curves: ResponseCurves,
  { width, varied }: { width: number; varied: CurveKind },
): Chart {
  const curve = curves[varied];
  const { title, fixed } = CURVES[varied];
  const getName = createNameLookup(measures);
  const grid = computePanelGrid(curves.measures.length, width, width < 480 ? 150 : 220);
  const height = clamp(0.6 * grid.width, 130, 240);
  const charts = curves.measures.map((id, index) => {
    const values = curve.values[index];
    const [low, high] = getFiniteRange(values);
    const hasCurve = values.some(Number.isFinite);
    // A curve that is constant up to rounding error must be drawn flat.
    const domain = [low, high - low > 1e-7 * Math.abs(high) ? high : low] as const;
    const plot = createFrame(
      { domain: getFiniteRange(curve.x), integerTicks: true, log: varied === 'scale', inset: 5 },
      { domain, nice: true, minMargin: width < 480 ? 34 : 44, categories: hasCurve ? undefined : [] },
      grid.width,
      height,
      20,
    );
    const ruleValue = values[curve.x.indexOf(curve.current)];
    const d = formatPath(
      curve.x.map((x, point) => plot.toPoint(x, Number.isFinite(values[point]) ? values[point] : Number.NaN)),
    );
    const ruleY = Number.isFinite(ruleValue) ? plot.y(ruleValue) : ruleValue > 0 ? plot.top : plot.bottom;
    const ruleX = plot.x(curve.current);
    const nonFiniteLabel = `${Number.isNaN(ruleValue) ? 'undefined' : 'infinite'}${hasCurve ? '' : ', no curve'}`;
    return createChart(
      grid.width,
      height,
      '',
      plot.axes,
      drawLabel([0, 9], getName(id), { bold: true, maxWidth: grid.width, attributes: { 'data-measure': id } }),
      REFERENCE_POINTS.map((name) => {
        const x = curve[name];
        return x !== undefined && drawLine([plot.x(x), plot.top], [plot.x(x), plot.bottom], REFERENCE_STYLES[name]);
      }),
      createElement('path', { d, fill: 'none', stroke: colour.accent, 'stroke-width': 2, 'stroke-linejoin': 'round' }),
      drawCircle(
        [ruleX, ruleY],
        4,
        RULE_STYLE,
        createTooltip(`${getName(id)} of this rule: ${formatTick(ruleValue, 4)}`),
      ),
      !Number.isFinite(ruleValue) &&
        (ruleX < grid.width / 2
          ? drawLabel([ruleX + 8, ruleY], nonFiniteLabel, TICK_STYLE)
          : drawLabel([ruleX - 8, ruleY], nonFiniteLabel, { ...TICK_STYLE, anchor: 'end' })),
    );
  });
  const panels = layOutPanels(charts, grid.columns);
  const counts = fixed.map((count) => `${count} = ${formatCount(curves.counts[count])}`).join(', ');
  const legend = drawLegend(
    panels.height + 18,
    width,
    [
      createDotKey('this rule', RULE_STYLE),
      ...REFERENCE_POINTS.map((name) => {
        const x = curve[name];
        return (
          x !== undefined && createLineKey(`${name}, at ${formatTick(Math.round(10 * x) / 10)}`, REFERENCE_STYLES[name])
        );
      }),
    ],
    varied === 'scale' ? `At scale 1: ${counts}.` : `Constant: ${counts}.`,
  );
  return createChart(
    width,
    panels.height + 18 + legend.height,
    `Response of ${curves.measures.map(getName).join(', ')} to: ${title}`,
    panels.node,
    drawLabel([width / 2, panels.height + 2], title, { anchor: 'middle' }),
    legend.node,
  );
}
