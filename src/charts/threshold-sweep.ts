import { formatValue, pluralize } from '../core/text.js';
import type { ThresholdSweep } from '../study/clustering/graph.js';
import { createFrame } from './primitives/frame.js';
import { addHalo, drawLabel } from './primitives/labels.js';
import { createBoxKey, drawLegend } from './primitives/legend.js';
import {
  type Chart,
  type ChartSize,
  clamp,
  createChart,
  createElement,
  drawCircle,
  drawLine,
  drawRectangle,
  formatPath,
} from './primitives/svg.js';
import { colour } from './primitives/theme.js';

const INTERVAL_STYLE = { fill: colour.accent, 'fill-opacity': 0.2 };

/** Draws the cluster count against τ, and the interval on which the clusters equal those at `tau`. */
export function drawSweepChart(
  { steps, holds: [lowTau, highTau] }: ThresholdSweep,
  { width, height = clamp(0.5 * width, 220, 320), tau }: ChartSize & { tau: number },
): Chart {
  const start = Math.max(0, Math.floor(10 * Math.min(0.5, steps[0].tau - 0.02, tau - 0.02)) / 10);
  const plot = createFrame(
    { domain: [start, 1], title: 'Threshold τ', inset: 2 },
    { domain: [0, steps[steps.length - 1].clusters], title: 'Clusters', integerTicks: true, nice: true },
    width,
    height,
  );
  const stepPoints = steps.flatMap((step, index) =>
    [Math.max(start, steps[index - 1]?.tau ?? 0), step.tau].map((x) => plot.toPoint(x, step.clusters)),
  );
  const clusters = steps.find((step) => step.tau >= tau)?.clusters ?? 0;
  const [x, y] = plot.toPoint(tau, clusters);
  const text = `${pluralize(clusters, 'cluster')} at τ = ${formatValue(tau)}`;
  const legend = drawLegend(height + 2, width, [
    createBoxKey(`clusters unchanged for ${formatValue(lowTau)} < τ ≤ ${formatValue(highTau)}`, INTERVAL_STYLE),
  ]);
  const isLabelLeft = x > width / 2;
  return createChart(
    width,
    height + 2 + legend.height,
    `Clusters against τ: ${text}`,
    plot.axes,
    drawRectangle([plot.x(Math.max(start, lowTau)), plot.top], [plot.x(highTau), plot.bottom], INTERVAL_STYLE),
    drawLine([x, y], [x, plot.bottom], { stroke: colour.foreground, 'stroke-dasharray': '2 2' }),
    createElement('path', { d: formatPath(stepPoints), fill: 'none', stroke: colour.accent, 'stroke-width': 2 }),
    drawCircle([x, y], 4.5, { fill: colour.foreground, stroke: colour.surface }),
    addHalo(
      drawLabel([x + (isLabelLeft ? -7 : 7), y - 13], text, { anchor: isLabelLeft ? 'end' : 'start', bold: true }),
    ),
    legend.node,
  );
}
