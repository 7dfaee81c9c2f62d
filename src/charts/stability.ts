import { pluralize } from '../core/text.js';
import type { Resampling } from '../study/sensitivity/resampling.js';
import type { GraphKind } from './graph.js';
import { createNameLookup, drawLabel, formatRho, getMaxTextWidth, wrapText } from './primitives/labels.js';
import { drawLegend } from './primitives/legend.js';
import {
  type Attributes,
  type Chart,
  type Child,
  createChart,
  createGroup,
  createTooltip,
  drawRectangle,
  FONT_SIZE,
  type MeasureLabel,
} from './primitives/svg.js';
import { colour } from './primitives/theme.js';

interface Bar {
  text: string;
  fraction: number;
  attributes: Attributes;
}

const MAX_EDGES = 14;
const LINE_HEIGHT = 15;

/** Draws a bar per fraction. Labels are beside the bars if all of them fit, and above the bars otherwise. */
function drawFractionBars(bars: readonly Bar[], width: number, description: string, notes: (string | false)[]): Chart {
  const labelWidth = getMaxTextWidth(bars.map(({ text }) => text)) + 10;
  const isInline = labelWidth <= 0.7 * width;
  const [left, right] = [isInline ? labelWidth : 1, width - 40];
  let top = 2;
  const rows = bars.map(({ text, fraction, attributes }): Child => {
    const lines = wrapText(text, width - 2, FONT_SIZE, 5);
    const texts = lines.map((line, row) => drawLabel([1, top + (row + 0.5) * LINE_HEIGHT], line));
    const middle = isInline ? top + LINE_HEIGHT / 2 : top + lines.length * LINE_HEIGHT + 7;
    top = middle + (isInline ? 14 : 17);
    const drawBar = (length: number, fill: string) =>
      drawRectangle([left, middle - 4], [left + length * (right - left), middle + 4], { rx: 2, fill });
    return createGroup(
      attributes,
      createTooltip(text),
      texts,
      drawBar(1, colour.grid),
      drawBar(fraction, colour.accent),
      drawLabel([width - 1, middle], `${Math.round(100 * fraction)}%`, { anchor: 'end' }),
    );
  });
  const footnote = drawLegend(top, width, [], ...notes);
  return createChart(width, top + footnote.height, description, rows, footnote.node);
}

/** Draws the least stable edges of a graph under resampling. */
export function drawEdgeStability(
  measures: readonly MeasureLabel[],
  resampling: Resampling,
  { width, kind }: { width: number; kind: GraphKind },
): Chart {
  const getName = createNameLookup(measures);
  const edges = kind === 'correlated' ? resampling.edges : resampling.uncorrelatedEdges;
  const tieBreakSign = kind === 'correlated' ? 1 : -1;
  const sorted = edges.toSorted((a, b) => a.share - b.share || tieBreakSign * (Math.abs(a.rho) - Math.abs(b.rho)));
  const omittedEdges = sorted.slice(MAX_EDGES);
  const bars = sorted.slice(0, MAX_EDGES).map(({ measures: [x, y], rho, share: fraction }) => ({
    text: `${getName(x)} and ${getName(y)} (${formatRho(rho)})`,
    fraction,
    attributes: { 'data-x': x, 'data-y': y },
  }));
  const omittedStability =
    omittedEdges[0]?.share === 1 ? 'every resample' : `at least ${Math.floor(100 * omittedEdges[0]?.share)}% of them`;
  return drawFractionBars(bars, width, 'The fraction of resamples in which each edge is present', [
    edges.length === 0
      ? 'The graph has no edge.'
      : `The fraction of ${pluralize(resampling.resamples, 'resample')} in which an edge is present, least stable first, with its ρ.`,
    omittedEdges.length > 0 &&
      `The other ${pluralize(omittedEdges.length, 'edge is present', 'edges are present')} in ${omittedStability}.`,
    edges.length > 0 && resampling.edgesResampled,
  ]);
}

/** Draws the fraction of resamples in which each top rule of a measure stays in its top `resampling.top`. */
export function drawRuleStability(
  { id, name }: MeasureLabel,
  resampling: Resampling,
  { width }: { width: number },
): Chart {
  const { best, resamples, top, rulesResampled } = resampling;
  const rules = best.find(({ measure }) => measure === id)?.rules ?? [];
  const bars = rules.map(({ text, share: fraction, index }) => ({
    text,
    fraction,
    attributes: { 'data-rule': index },
  }));
  return drawFractionBars(
    bars,
    width,
    `The fraction of resamples in which each top rule by ${name} stays in the top ${top}`,
    [
      `The fraction of ${pluralize(resamples, 'resample')} in which a rule stays in the top ${top} by ${name}.`,
      rulesResampled,
    ],
  );
}
