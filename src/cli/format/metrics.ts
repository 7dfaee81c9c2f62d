import { BASELINE_NAMES, describeShortfall, listMetrics } from '../../api/views/model.js';
import { formatCount, formatPercent, pluralize } from '../../core/text.js';
import type { ClassMetrics, ModelMetrics } from '../../rules/model-info.js';
import { alignColumns, escapeNewlines, wrapText } from './layout.js';

/** With more classes, the matrix is too wide for a terminal. */
const MAX_MATRIX_CLASSES = 12;

const indent = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

/** Formats each figure beside that of the baseline, below `heading`, and says if the baseline is as good. */
export function formatMetrics(metrics: ModelMetrics, heading?: string): string[] {
  const rows = listMetrics(metrics).map(({ name, value, baseline, format }) => [name, format(value), format(baseline)]);
  const shortfall = describeShortfall(metrics);
  return [
    ...wrapText(heading ?? `On ${pluralize(metrics.rows, metrics.kind === 'items' ? 'basket' : 'labelled row')}:`),
    ...indent(alignColumns([['', 'model', `baseline (${BASELINE_NAMES[metrics.kind]})`], ...rows], 1)),
    ...(shortfall ? wrapText(shortfall) : []),
  ];
}

function formatConfusion({ classes, confusion }: ClassMetrics): string[] {
  const names = classes.map(escapeNewlines);
  const isShown = classes.length <= MAX_MATRIX_CLASSES;
  const formatRatio = (count: number, total: number) => (total > 0 ? formatPercent(count / total) : '');
  const rows = confusion.map((counts, label) => {
    const total = counts.reduce((sum, count) => sum + count, 0);
    const predictedTotal = confusion.reduce((sum, row) => sum + row[label], 0);
    const ratios = [formatRatio(counts[label], total), formatRatio(counts[label], predictedTotal)];
    return [names[label], ...(isShown ? counts : [total]).map(formatCount), ...ratios];
  });
  return [
    isShown ? 'Confusion matrix, with a column for each prediction:' : 'By class (--json has the confusion matrix):',
    ...indent(alignColumns([['actual', ...(isShown ? names : ['rows']), 'recall', 'precision'], ...rows], 1)),
  ];
}

function formatCalibration({ calibration }: ClassMetrics): string[] {
  const rows = calibration.map(({ rows, meanProbability, accuracy }) => [
    formatPercent(meanProbability),
    formatPercent(accuracy),
    formatCount(rows),
  ]);
  return [
    'Calibration, by the probability of the predicted class:',
    ...indent(alignColumns([['mean probability', 'accuracy', 'rows'], ...rows])),
  ];
}

/** Returns the paragraphs of `evaluate`: the figures and, for classes, the confusion matrix and the calibration. */
export function formatEvaluation(metrics: ModelMetrics): string[][] {
  return [
    formatMetrics(metrics),
    ...(metrics.kind === 'class' ? [formatConfusion(metrics), formatCalibration(metrics)] : []),
  ];
}
