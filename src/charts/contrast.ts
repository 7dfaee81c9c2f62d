import type { ContrastDescriber } from '../contrast/describer.js';
import type { Difference } from '../contrast/result.js';
import { formatCount, formatPercent, formatRatio, formatValue, pluralize } from '../core/text.js';
import { formatRuleText } from '../rules/sides.js';
import { computePanelGrid, createFrame, getFiniteRange, layOutPanels, TICK_STYLE } from './primitives/frame.js';
import { BOLD_WIDTH_FACTOR, drawLabel, getMaxTextWidth, wrapText } from './primitives/labels.js';
import { createLineKey, drawLegend } from './primitives/legend.js';
import { type ChartRow, drawRowChart } from './primitives/rows.js';
import {
  type Chart,
  type ChartSize,
  clamp,
  createChart,
  createElement,
  createTooltip,
  drawCircle,
  drawLine,
  drawRectangle,
  FONT_SIZE,
  formatPath,
  SMALL_FONT_SIZE,
} from './primitives/svg.js';
import { colour } from './primitives/theme.js';

export const DIFFERENCES_PER_CHART = 12;
const BAR_PITCH = 17;
const SIDE_STYLES = [{ fill: colour.accent }, { fill: colour.axis, 'fill-opacity': 0.7 }];
const BASE_RATE_STYLE = { stroke: colour.foreground, 'stroke-width': 1.5 };
const CONFIDENCE_LINE_STYLE = { fill: 'none', stroke: colour.accent, 'stroke-width': 2, 'stroke-linejoin': 'round' };
const BASE_RATE_LINE_STYLE = { fill: 'none', stroke: colour.muted, 'stroke-width': 1.5, 'stroke-dasharray': '3 3' };
const MAX_HEADING_LINES = 3;

interface DifferenceChartOptions extends ChartSize {
  /** The number of differences that were found, of which some are drawn. */
  totalCount: number;
}

const formatCountNote = ({ length }: readonly Difference[], totalCount: number): string | false =>
  totalCount > length && `Shows ${length} of ${formatCount(totalCount)}, in order of evidence.`;

const isRule = ({ antecedent }: Difference): boolean => antecedent.length > 0;

export const formatDifferenceText = (difference: Difference): string =>
  isRule(difference) ? formatRuleText(difference.antecedent, difference.consequent) : difference.consequent[0];

/** Draws the two sides of each of `differences` as bars. They are all rules, or all single items. */
export function drawDifferenceChart(
  describer: ContrastDescriber,
  differences: readonly Difference[],
  { width, totalCount }: DifferenceChartOptions,
): Chart {
  const areRules = isRule(differences[0]);
  const sidesByRow = differences.map((difference) =>
    describer.listSides(difference).map((side) => {
      const count = areRules ? ` of ${formatCount(side.na)}` : '';
      return { ...side, text: `${formatRatio(side.nab, side.na)}${count} (${side.fullLabel})` };
    }),
  );
  const allSides = sidesByRow.flat();
  const texts = allSides.map(({ text }) => text);
  const labelWidth = Math.min(190, 0.45 * width, getMaxTextWidth(texts, SMALL_FONT_SIZE) + 1);
  const rows = differences.map((difference, index): ChartRow => {
    const sides = sidesByRow[index];
    const values =
      !Number.isNaN(sides[0].value) && `value ${sides.map(({ value }) => formatValue(value)).join(' vs ')}`;
    return {
      label: formatDifferenceText(difference),
      detail: [difference.trend, values].filter(Boolean).join(', '),
      markHeight: 2 * BAR_PITCH,
      draw: (x, y) =>
        sides.map(({ n, na, nb, nab, text }, side) => {
          const centre = y + BAR_PITCH * (side - 0.5);
          const [end, baseRate] = [x(nab / na || 0), x(nb / n)];
          const baseRateTooltip = createTooltip(`${formatRatio(nb, n)} overall`);
          return [
            drawRectangle([x(0), centre - 6.5], [Math.max(x(0) + 1, end), centre + 6.5], {
              ...SIDE_STYLES[side],
              rx: 2,
            }),
            areRules && drawLine([baseRate, centre - 8], [baseRate, centre + 8], BASE_RATE_STYLE, baseRateTooltip),
            drawLabel([Math.max(end, baseRate) + 5, centre], text, { size: SMALL_FONT_SIZE, maxWidth: labelWidth }),
          ];
        }),
    };
  });
  const { rowNoun } = describer;
  const baseRateKey = {
    mark: drawLine([2, -7], [2, 7], BASE_RATE_STYLE),
    markWidth: 4,
    text: `how often any ${rowNoun} has the outcome`,
  };
  return drawRowChart(areRules ? 'The rules that differ' : 'The single items that differ', rows, {
    width,
    axis: {
      domain: getFiniteRange([0, ...allSides.flatMap(({ n, na, nb, nab }) => [nab / na, nb / n])]),
      title: areRules ? 'Confidence' : `Share of ${rowNoun}s`,
      format: formatPercent,
    },
    paddingRight: labelWidth,
    keys: [areRules && baseRateKey],
    notes: [formatCountNote(differences, totalCount)],
  });
}

function drawTrendPanel(describer: ContrastDescriber, difference: Difference, heading: string[], width: number): Chart {
  const { groups } = describer.contrast;
  const counts = groups.map(({ name }) => difference.groups[name]);
  const labels = groups.map(({ name }) => describer.getLabel(name));
  const confidences = describer.listConfidences(difference);
  const baseRates = isRule(difference) ? counts.map(({ n, nb }) => nb / n) : [];
  const top = 15 * heading.length + 14;
  const height = top + clamp(0.4 * width, 115, 160);
  const plot = createFrame(
    { domain: [0, groups.length - 1], categories: labels, hasPeriods: true, inset: 14 },
    { domain: getFiniteRange([0, ...confidences, ...baseRates]), format: formatPercent, nice: true, minMargin: 36 },
    width,
    height,
    top,
  );
  const formatLine = (values: number[]) => formatPath(values.map((value, index) => plot.toPoint(index, value)));
  const dots = confidences.map((confidence, index) => {
    const text = `${labels[index]}: ${formatRatio(confidence)} of ${pluralize(counts[index].na, describer.rowNoun)}`;
    const radius = groups.length > 30 ? 1.5 : 3;
    return (
      Number.isFinite(confidence) &&
      drawCircle(plot.toPoint(index, confidence), radius, { fill: colour.accent }, createTooltip(text))
    );
  });
  return createChart(
    width,
    height,
    '',
    heading.map((line, index) => line && drawLabel([0, 8 + 15 * index], line, { bold: true })),
    drawLabel([0, top - 7], difference.trend ?? '', TICK_STYLE),
    plot.axes,
    baseRates.length > 0 && createElement('path', { d: formatLine(baseRates), ...BASE_RATE_LINE_STYLE }),
    createElement('path', { d: formatLine(confidences), ...CONFIDENCE_LINE_STYLE }),
    dots,
  );
}

/** Draws each of `differences` over the periods of an ordered contrast. They are all rules, or all single items. */
export function drawTrendChart(
  describer: ContrastDescriber,
  differences: readonly Difference[],
  { width, totalCount }: DifferenceChartOptions,
): Chart {
  const areRules = isRule(differences[0]);
  const { rowNoun } = describer;
  const grid = computePanelGrid(Math.max(2, differences.length), width, 280);
  const headings = differences.map((difference) =>
    wrapText(formatDifferenceText(difference), grid.width, BOLD_WIDTH_FACTOR * FONT_SIZE, MAX_HEADING_LINES),
  );
  const lineCount = Math.max(...headings.map(({ length }) => length));
  const charts = differences.map((difference, index) => {
    // Headings are padded at the top, so that the panels of a row align.
    const padding = new Array<string>(grid.columns > 1 ? lineCount - headings[index].length : 0).fill('');
    return drawTrendPanel(describer, difference, [...padding, ...headings[index]], grid.width);
  });
  const legend = drawLegend(0, width, [
    createLineKey(areRules ? 'confidence' : `fraction of ${rowNoun}s`, CONFIDENCE_LINE_STYLE),
    areRules && createLineKey(`how often any ${rowNoun} has the outcome`, BASE_RATE_LINE_STYLE),
  ]);
  const panels = layOutPanels(charts, grid.columns, legend.height + 8);
  const bottom = legend.height + 8 + panels.height;
  const hasGaps = differences.some((difference) => describer.listConfidences(difference).some(Number.isNaN));
  const footnote = drawLegend(
    bottom,
    width,
    [],
    formatCountNote(differences, totalCount),
    hasGaps && `A period with too few ${rowNoun}s has no point.`,
  );
  const description = `The trends of the ${areRules ? 'rules' : 'single items'} that differ`;
  return createChart(width, bottom + footnote.height, description, legend.node, panels.node, footnote.node);
}
