import { formatCount, formatValue, pluralize } from '../core/text.js';
import type { Distribution, Histogram } from '../study/distribution/distribution.js';
import { createFrame, type Range, type Scale } from './primitives/frame.js';
import { drawLabel } from './primitives/labels.js';
import { drawLegend } from './primitives/legend.js';
import {
  type Chart,
  type ChartSize,
  clamp,
  createChart,
  createGroup,
  createTooltip,
  drawRectangle,
  type SvgNode,
} from './primitives/svg.js';
import { colour } from './primitives/theme.js';

export const getEdgeRange = (edges: ArrayLike<number>): Range => [edges[0] ?? 0, edges[edges.length - 1] ?? 1];

/** Returns the ascending pixel range of `bin`. A zero-width bin, that of a constant measure, gets 8 pixels. */
export function getBinSpan(edges: ArrayLike<number>, bin: number, scale: Scale): Range {
  const [from, to] = [scale(edges[bin]), scale(edges[bin + 1])];
  return from === to ? [from - 4, to + 4] : [Math.min(from, to), Math.max(from, to)];
}

/** Draws a bar for each non-empty bin, with a minimum height so that a long tail is visible. */
export function drawBars({ edges, counts }: Histogram, x: Scale, y: Scale, fill = colour.accent): SvgNode {
  const [baseline] = y.range();
  const marks = counts.map((count, bin) => {
    if (count === 0) return undefined;
    const [from, to] = getBinSpan(edges, bin, x);
    const gap = to - from > 4 ? 0.5 : 0;
    const text = `${formatValue(edges[bin])} to ${formatValue(edges[bin + 1])}: ${pluralize(count, 'rule')}`;
    return drawRectangle(
      [from + gap, baseline],
      [to - gap, Math.min(y(count), baseline - 1.5)],
      {},
      createTooltip(text),
    );
  });
  return createGroup({ fill }, marks);
}

/** Formats the counts of non-finite values, such as "Not drawn: 12 at ∞, 3 undefined." */
export function formatNonFiniteNote({
  positiveInfinite,
  negativeInfinite,
  undefined: undefinedCount,
}: Distribution): string {
  const counts = [
    positiveInfinite > 0 && `${formatCount(positiveInfinite)} at ∞`,
    negativeInfinite > 0 && `${formatCount(negativeInfinite)} at −∞`,
    undefinedCount > 0 && `${formatCount(undefinedCount)} undefined`,
  ].filter(Boolean);
  return counts.length > 0 ? `Not drawn: ${counts.join(', ')}.` : '';
}

/** Draws the histogram of the measure called `name`, with `note` as a footnote. */
export function drawHistogram(
  name: string,
  histogram: Histogram,
  { width, height = clamp(0.55 * width, 150, 300), note }: ChartSize & { note?: string },
): Chart {
  const plot = createFrame(
    { domain: getEdgeRange(histogram.edges), title: name },
    { domain: [0, Math.max(1, ...histogram.counts)], title: 'Rules', integerTicks: true, nice: true },
    width,
    height,
  );
  const footnote = drawLegend(height, width, [], note);
  return createChart(
    width,
    height + footnote.height,
    `Histogram of ${name}`,
    histogram.counts.length > 0
      ? [plot.axes, drawBars(histogram, plot.x, plot.y)]
      : drawLabel([width / 2, height / 2], `${name} has no finite value`, { anchor: 'middle', maxWidth: width }),
    footnote.node,
  );
}
