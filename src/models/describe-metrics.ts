import { formatPercent, formatValue, pluralize } from '../core/text.js';
import { beatsBaseline } from '../rules/model.js';
import type { Metric, ModelMetrics, ModelValidation } from '../rules/model-info.js';

export const BASELINE_NAMES = { class: 'majority class', numeric: 'mean', items: 'best sellers' };

export interface NamedMetric extends Metric {
  name: string;
  /** What the figure measures, for a reader who does not know it. */
  meaning: string;
  format(value: number): string;
  /** Whether the figure is at most 1. */
  isFraction: boolean;
}

const formatDecimal = (value: number): string =>
  Number.isNaN(value) ? 'undefined' : value.toFixed(3).replace(/^-(?=0\.000)/, '');

const nameMetric = (name: string, metric: Metric, format: NamedMetric['format'], meaning: string): NamedMetric => ({
  ...metric,
  name,
  meaning,
  format,
  isFraction: format !== formatValue,
});

/** Returns the figures of `metrics` in display order. */
export function listMetrics(metrics: ModelMetrics): NamedMetric[] {
  if (metrics.kind === 'items') {
    const meaning = 'How often an item hidden from a basket is suggested. Higher is better.';
    return [nameMetric(`hit rate of ${metrics.top} suggestions`, metrics.hitRate, formatPercent, meaning)];
  }
  if (metrics.kind === 'numeric') {
    return [
      nameMetric('RMSE', metrics.rmse, formatValue, 'The error, with large ones counting more. Lower is better.'),
      nameMetric('MAE', metrics.mae, formatValue, 'The average size of an error. Lower is better.'),
      nameMetric('R²', metrics.r2, formatDecimal, 'The fraction of the variance explained. 1 is perfect.'),
    ];
  }
  const { accuracy, auc, logLoss, calibrationError } = metrics;
  return [
    nameMetric('accuracy', accuracy, formatPercent, 'The fraction of rows predicted correctly. Higher is better.'),
    nameMetric('AUC', auc, formatDecimal, 'How well it ranks the rows. 0.5 is chance and 1 is perfect.'),
    nameMetric('log loss', logLoss, formatValue, 'The cost of its wrong probabilities. Lower is better.'),
    nameMetric(
      'calibration error',
      calibrationError,
      formatDecimal,
      'How far off its probabilities are. Lower is better.',
    ),
  ];
}

/** Returns a sentence if the baseline is as good as the model, and otherwise undefined. */
export function describeShortfall(metrics: ModelMetrics): string | undefined {
  if (!beatsBaseline(metrics)) return 'The model does not beat the baseline.';
  if (metrics.kind !== 'class' || metrics.accuracy.value > metrics.accuracy.baseline) return undefined;
  return 'The model does not beat the baseline in accuracy, but its probabilities do. Rank rows by those, or choose a threshold for them.';
}

/** Names the rows that the figures of `validation` come from, with no final punctuation. */
export function describeValidation({ folds = 0, testAfter, metrics }: ModelValidation): string {
  const rows = pluralize(metrics.rows, metrics.kind === 'items' ? 'held-out basket' : 'held-out row');
  return testAfter ? `Tested on ${rows} after ${testAfter}` : `Validated on ${rows}, in ${pluralize(folds, 'fold')}`;
}
