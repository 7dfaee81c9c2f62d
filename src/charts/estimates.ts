// The rules of a summary against the base rate, and numeric subgroups against the target's distribution.
import { formatAmount, formatPercent, formatRatio, pluralize } from '../core/text.js';
import { conditionText } from '../data/condition.js';
import type { TargetHistogram } from '../study/distribution/target-histograms.js';
import { formatEstimate, getEstimate, getRowNoun } from '../summary/format-estimate.js';
import type { Summary, SummaryRule } from '../summary/recommendations.js';
import { getEdgeRange } from './histogram.js';
import { type Axis, createScale, formatTick, getFiniteRange, type Scale, TICK_STYLE } from './primitives/frame.js';
import { BOLD_WIDTH_FACTOR, drawLabel, estimateTextWidth } from './primitives/labels.js';
import { createBoxKey, createDotKey, createLineKey } from './primitives/legend.js';
import { type ChartRow, drawRowChart } from './primitives/rows.js';
import {
  type Chart,
  type ChartSize,
  type Child,
  clamp,
  createChart,
  createElement,
  createTooltip,
  drawCircle,
  drawLine,
  drawRectangle,
  formatPath,
  type Point,
} from './primitives/svg.js';
import { colour } from './primitives/theme.js';

type SummaryInfo = Summary['summaryInfo'];

const EXPECTED_STYLE = { fill: colour.accent, stroke: colour.surface };
const INTERVAL_STYLE = { fill: colour.accent, 'fill-opacity': 0.3 };
const OVERALL_STYLE = { stroke: colour.muted, 'stroke-width': 2 };
const ALL_ROWS_STYLE = { fill: colour.axis, 'fill-opacity': 0.35 };
const SUBGROUP_STYLE = { fill: colour.accent, 'fill-opacity': 0.25, stroke: colour.accent, 'stroke-width': 1.25 };
const MEAN_STYLE = { stroke: colour.accent, 'stroke-width': 2 };
const ESTIMATE_HEIGHT = 46;
const HISTOGRAM_HEIGHT = 56;

/** Returns the axis that the rules of `summary` share. Confidences start at 0. */
function createEstimateAxis({ summary, summaryInfo }: Summary): Axis {
  const domain = getFiniteRange(summary.flatMap((rule) => Object.values(getEstimate(rule, summaryInfo))));
  return summaryInfo.numericTarget
    ? { domain, nice: true, title: `Mean ${summaryInfo.target}` }
    : { domain: [0, domain[1]], nice: true, title: 'Confidence', format: formatPercent };
}

/** Draws the interval of `rule` and the overall value, with a label above the first and below the second. */
function drawEstimateMarks(rule: SummaryRule, info: SummaryInfo, x: Scale, y: number): Child {
  const { expected, low, high, overall } = getEstimate(rule, info);
  const texts = formatEstimate(rule, info);
  const [left, right] = x.range();
  const getCentre = (value: number, text: string): number => {
    const overhang = Math.max(0, (BOLD_WIDTH_FACTOR * estimateTextWidth(text)) / 2 - 6);
    return clamp(x(value), left + overhang, right - overhang);
  };
  const overallText = `${texts.overall} overall`;
  return [
    drawLine([x(overall), y], [x(expected), y], { stroke: colour.accent, 'stroke-width': 1.5 }),
    drawRectangle([x(low), y - 6], [x(high), y + 6], { ...INTERVAL_STYLE, rx: 3 }),
    drawLine([x(overall), y - 7], [x(overall), y + 7], OVERALL_STYLE),
    drawCircle([x(expected), y], 4.5, EXPECTED_STYLE),
    drawLabel([getCentre(expected, texts.expected), y - 15], texts.expected, {
      anchor: 'middle',
      bold: true,
      fill: colour.accent,
    }),
    drawLabel([getCentre(overall, overallText), y + 16], overallText, { ...TICK_STYLE, anchor: 'middle' }),
  ];
}

/** Draws the rule at `index` of `summary`, unlabelled, on the scale that all its rules share. */
export function drawEstimate(summary: Summary, index: number, { width }: ChartSize): Chart {
  const rule = summary.summary[index];
  const x = createScale(createEstimateAxis(summary), 6, width - 6);
  const { expected, low, high, overall } = formatEstimate(rule, summary.summaryInfo);
  const y = ESTIMATE_HEIGHT / 2;
  return createChart(
    width,
    ESTIMATE_HEIGHT,
    `Expected ${expected}, from ${low} to ${high}, against ${overall} overall`,
    drawLine([6, y], [width - 6, y], { stroke: colour.grid, 'stroke-width': 4, 'stroke-linecap': 'round' }),
    drawEstimateMarks(rule, summary.summaryInfo, x, y),
  );
}

const formatRuleLabel = (rule: SummaryRule, { numericTarget }: SummaryInfo, index: number): string =>
  `${index + 1}. ${numericTarget ? rule.antecedent.map(conditionText).join(' and ') : rule.text}`;

/** Draws every rule of `summary` with its expected value and interval, against the overall value. */
export function drawSummaryChart(summary: Summary, { width }: ChartSize): Chart {
  const { summaryInfo } = summary;
  const rows = summary.summary.map((rule, index): ChartRow => {
    const value = rule.value === undefined ? '' : `, value ${formatAmount(rule.value)}`;
    return {
      label: formatRuleLabel(rule, summaryInfo, index),
      detail: pluralize(rule.na, getRowNoun(rule)) + value,
      markHeight: ESTIMATE_HEIGHT - 6,
      draw: (x, y) => drawEstimateMarks(rule, summaryInfo, x, y),
    };
  });
  return drawRowChart('The rules to read first', rows, {
    width,
    axis: createEstimateAxis(summary),
    keys: [createDotKey('expected on new data', EXPECTED_STYLE), createBoxKey('95% interval', INTERVAL_STYLE)],
  });
}

function toShares(counts: readonly number[]): number[] {
  const total = counts.reduce((sum, count) => sum + count, 0);
  return counts.map((count) => count / (total || 1));
}

/** Draws the two histograms as shares of their rows, scaled to the taller, with a line at each mean. */
function drawHistogramPair(histogram: TargetHistogram, means: [subgroup: number, all: number], x: Scale, y: number) {
  const { edges } = histogram;
  const [subgroup, all] = [histogram.subgroup, histogram.all].map(toShares);
  const [top, bottom] = [y - HISTOGRAM_HEIGHT / 2, y + HISTOGRAM_HEIGHT / 2];
  const maxShare = Math.max(...subgroup, ...all) || 1;
  const formatOutline = (shares: number[]): string => {
    const steps = shares.flatMap((share, bin) =>
      [bin, bin + 1].map((edge): Point => [x(edges[edge]), bottom - (HISTOGRAM_HEIGHT * share) / maxShare]),
    );
    const [low, high] = getEdgeRange(edges);
    return formatPath([[x(low), bottom], ...steps, [x(high), bottom]]);
  };
  const tooltips = subgroup.map((share, bin) => {
    const text = `${formatTick(edges[bin])} to ${formatTick(edges[bin + 1])}: ${formatRatio(share)} of the subgroup, ${formatRatio(all[bin])} of all rows`;
    return drawRectangle([x(edges[bin]), top], [x(edges[bin + 1]), bottom], { 'fill-opacity': 0 }, createTooltip(text));
  });
  return [
    createElement('path', { d: formatOutline(all), ...ALL_ROWS_STYLE }),
    createElement('path', { d: formatOutline(subgroup), ...SUBGROUP_STYLE }),
    drawLine([x(means[1]), top], [x(means[1]), bottom], { ...OVERALL_STYLE, 'stroke-dasharray': '3 2' }),
    drawLine([x(means[0]), top], [x(means[0]), bottom], MEAN_STYLE),
    tooltips,
  ];
}

/** Draws the distribution of the numeric target in each subgroup of `summary`, over that in all rows. */
export function drawTargetDistributions(
  { summary, summaryInfo }: Summary,
  histograms: readonly TargetHistogram[],
  { width }: ChartSize,
): Chart {
  const means: number[] = [];
  const rows = summary.map((rule, index): ChartRow => {
    const { expected, overall } = getEstimate(rule, summaryInfo);
    means.push(expected, overall);
    return {
      label: formatRuleLabel(rule, summaryInfo, index),
      detail: `${pluralize(rule.na, 'row')}, expected mean ${formatEstimate(rule, summaryInfo).expected}`,
      markHeight: HISTOGRAM_HEIGHT,
      draw: (x, y) => drawHistogramPair(histograms[index], [expected, overall], x, y),
    };
  });
  const [{ edges, minCellCount }] = histograms;
  return drawRowChart(`The distribution of ${summaryInfo.target} in each subgroup and in all rows`, rows, {
    width,
    axis: { domain: getFiniteRange([...edges, ...means]), title: summaryInfo.target },
    keys: [
      createBoxKey('subgroup', SUBGROUP_STYLE),
      createLineKey('its expected mean', MEAN_STYLE),
      createBoxKey('all rows', ALL_ROWS_STYLE),
      createLineKey('their mean', { ...OVERALL_STYLE, 'stroke-dasharray': '3 2' }),
    ],
    notes: [
      'The height is the fraction of the rows.',
      minCellCount > 1 &&
        `Bins with fewer than ${minCellCount} rows are pooled or left out, and outliers count in the outermost bins.`,
    ],
  });
}
