import { formatPercent, pluralize } from '../core/text.js';
import { conditionText } from '../data/condition.js';
import { BASELINE_NAMES, describeValidation, listMetrics, type NamedMetric } from '../models/describe-metrics.js';
import { createWeightFormatter, type ModelTerm, type ModelTerms } from '../models/model-terms.js';
import type { CalibrationBin, ModelValidation } from '../rules/model-info.js';
import { formatRuleText } from '../rules/sides.js';
import { estimateConfidence } from '../validation/shrinkage.js';
import { computePanelGrid, createFrame, getFiniteRange, layOutPanels, TICK_STYLE } from './primitives/frame.js';
import { drawLabel, getMaxTextWidth, wrapText } from './primitives/labels.js';
import { createBoxKey, createDotKey, createLineKey, drawLegend } from './primitives/legend.js';
import { type ChartRow, drawRowChart } from './primitives/rows.js';
import {
  type Chart,
  type ChartSize,
  clamp,
  createChart,
  createTooltip,
  drawCircle,
  drawLine,
  drawRectangle,
  SMALL_FONT_SIZE,
} from './primitives/svg.js';
import { colour, getSeriesColour, getSignColour } from './primitives/theme.js';

export const MAX_DRAWN_TERMS = 20;
const MAX_BARS_PER_TERM = 3;
const BAR_PITCH = 15;
const MAX_BAR_LABEL_WIDTH = 110;
const MODEL_STYLE = { fill: colour.accent };
const BASELINE_STYLE = { fill: colour.axis };
const DIAGONAL_STYLE = { stroke: colour.axis, 'stroke-width': 1.5, 'stroke-dasharray': '5 3' };
const INTERVAL_STYLE = { stroke: colour.accent, 'stroke-opacity': 0.3, 'stroke-width': 3 };
const BIN_STYLE = { fill: colour.accent, stroke: colour.surface };

export function formatTermText({ antecedent, consequent }: ModelTerm): string {
  const labels = antecedent.map(conditionText);
  return consequent.length > 0 ? formatRuleText(labels, consequent.map(conditionText)) : labels.join(' and ');
}

/** Returns the largest non-zero weights of `term`, as pairs of a score's index and its weight. */
const listBars = ({ weights }: ModelTerm): [score: number, weight: number][] =>
  [...weights.entries()]
    .filter(([, weight]) => weight !== 0 || weights.length === 1)
    .sort(([, a], [, b]) => Math.abs(b) - Math.abs(a))
    .slice(0, MAX_BARS_PER_TERM)
    .sort(([, a], [, b]) => b - a);

/** Draws the weights of the first rules of a model as bars. */
export function drawWeightChart({ scoreNames, terms, termCount }: ModelTerms, { width }: ChartSize): Chart {
  const drawnTerms = terms.slice(0, MAX_DRAWN_TERMS);
  const weights = drawnTerms.flatMap((term) => term.weights);
  const isItemModel = terms[0].consequent.length > 0;
  const formatWeight = createWeightFormatter(weights);
  const hasClassScores = scoreNames.length > 1;
  const formatBar = ([score, weight]: [number, number]): string =>
    formatWeight(weight).replace('-', '−') + (hasClassScores ? ` ${scoreNames[score]}` : '');
  const barTexts = drawnTerms.flatMap((term) => listBars(term).map(formatBar));
  const labelWidth = Math.min(MAX_BAR_LABEL_WIDTH, 0.3 * width, getMaxTextWidth(barTexts, SMALL_FONT_SIZE) + 1);
  const rows = drawnTerms.map((term): ChartRow => {
    const bars = listBars(term);
    return {
      label: formatTermText(term),
      detail: pluralize(term.rowCount, isItemModel ? 'basket' : 'row'),
      markHeight: BAR_PITCH * bars.length,
      draw: (x, y) =>
        bars.map((bar, index) => {
          const [score, weight] = bar;
          const centre = y + BAR_PITCH * (index - (bars.length - 1) / 2);
          const fill = hasClassScores ? getSeriesColour(score) : getSignColour(weight);
          return [
            drawRectangle([x(0), centre - 6], [x(weight), centre + 6], { fill, rx: 2 }),
            drawLabel([x(Math.max(0, weight)) + 5, centre], formatBar(bar), {
              size: SMALL_FONT_SIZE,
              maxWidth: labelWidth,
            }),
          ];
        }),
    };
  });
  return drawRowChart('The weight of each rule of the model', rows, {
    width,
    axis: { domain: getFiniteRange([0, ...weights]), title: 'Weight' },
    paddingRight: labelWidth,
    keys: hasClassScores
      ? []
      : [
          createBoxKey(`raises the score of ${scoreNames[0]}`, { fill: getSignColour(1) }),
          weights.some((weight) => weight < 0) && createBoxKey('lowers it', { fill: getSignColour(-1) }),
        ],
    notes: [
      termCount > drawnTerms.length && `Shows ${drawnTerms.length} of ${pluralize(termCount, 'rule')}.`,
      scoreNames.length > MAX_BARS_PER_TERM && `Each rule shows its ${MAX_BARS_PER_TERM} largest weights.`,
    ],
  });
}

function drawMetricPanel({ name, meaning, value, baseline, format, isFraction }: NamedMetric, width: number): Chart {
  const max = isFraction ? 1 : getFiniteRange([0, value, baseline])[1];
  const barWidth = width - getMaxTextWidth([format(value), format(baseline)], 15) - 8;
  const bars = [value, baseline].map((figure, index) => {
    const [end, y] = [Math.max(1, (barWidth * figure) / max || 0), 30 + 19 * index];
    return [
      drawRectangle([0, y - 7], [end, y + 7], { ...(index === 0 ? MODEL_STYLE : BASELINE_STYLE), rx: 2 }),
      drawLabel([end + 5, y], format(figure), index === 0 ? { bold: true, size: 13 } : { fill: colour.muted }),
    ];
  });
  const lines = wrapText(meaning, width, SMALL_FONT_SIZE);
  return createChart(
    width,
    66 + 14 * lines.length,
    '',
    drawLabel([0, 9], name[0].toUpperCase() + name.slice(1), { bold: true, size: 13, maxWidth: width }),
    bars,
    lines.map((line, index) => drawLabel([0, 69 + 14 * index], line, TICK_STYLE)),
  );
}

/** Draws each validated figure of a model beside that of its baseline. */
export function drawValidationChart(validation: ModelValidation, { width }: ChartSize): Chart {
  const metrics = listMetrics(validation.metrics);
  const grid = computePanelGrid(metrics.length, width, 200);
  const legend = drawLegend(0, width, [
    createBoxKey('model', MODEL_STYLE),
    createBoxKey(`baseline (${BASELINE_NAMES[validation.metrics.kind]})`, BASELINE_STYLE),
  ]);
  const charts = metrics.map((metric) => drawMetricPanel(metric, grid.width));
  const panels = layOutPanels(charts, grid.columns, legend.height + 8);
  const bottom = legend.height + 8 + panels.height;
  const footnote = drawLegend(bottom, width, [], `${describeValidation(validation)}.`);
  const figures = metrics.map(
    ({ name, value, baseline, format }) => `${name} ${format(value)} against ${format(baseline)}`,
  );
  const description = `The model against its baseline: ${figures.join(', ')}`;
  return createChart(width, bottom + footnote.height, description, legend.node, panels.node, footnote.node);
}

/** Draws the accuracy of held-out predictions against the probability that the model gave them. */
export function drawCalibrationChart(
  bins: readonly CalibrationBin[],
  { width, height = clamp(0.75 * width, 240, 340) }: ChartSize,
): Chart {
  const intervals = bins.map(({ rows, accuracy }) => {
    const { low, high } = estimateConfidence({ rowCount: rows, sum: rows * accuracy, baseMean: accuracy }, 0);
    return [low, high];
  });
  const [low] = getFiniteRange([...bins.map(({ meanProbability }) => meanProbability), ...intervals.flat()]);
  const min = clamp(Math.floor(10 * low) / 10, 0, 0.5);
  const axis = { domain: [min, 1] as const, format: formatPercent, inset: 12 };
  const plot = createFrame(
    { ...axis, title: 'Probability given to the predicted class' },
    { ...axis, title: 'Share predicted correctly' },
    width,
    height,
  );
  const maxRowCount = Math.max(...bins.map(({ rows }) => rows));
  const points = bins.map(({ meanProbability, accuracy }) => plot.toPoint(meanProbability, accuracy));
  const legend = drawLegend(height + 2, width, [
    createDotKey('held-out rows (larger: more rows)', BIN_STYLE),
    createLineKey('95% interval', INTERVAL_STYLE),
    createLineKey('perfect calibration', DIAGONAL_STYLE),
  ]);
  const texts = bins.map(
    ({ rows, meanProbability, accuracy }) =>
      `${formatPercent(accuracy)} correct at a probability of ${formatPercent(meanProbability)} (${pluralize(rows, 'row')})`,
  );
  return createChart(
    width,
    height + 2 + legend.height,
    `Calibration: ${texts.join('; ')}`,
    plot.axes,
    drawLine(plot.toPoint(min, min), plot.toPoint(1, 1), DIAGONAL_STYLE),
    bins.map(({ meanProbability }, index) => {
      const [low, high] = intervals[index].map((bound) => plot.toPoint(meanProbability, bound));
      return drawLine(low, high, INTERVAL_STYLE);
    }),
    bins.map(({ rows }, index) =>
      drawCircle(points[index], 3 + 8 * Math.sqrt(rows / maxRowCount), BIN_STYLE, createTooltip(texts[index])),
    ),
    legend.node,
  );
}
