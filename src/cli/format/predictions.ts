import { conditionText } from '../../api/output.js';
import { formatCount, formatPercent, formatValue, pluralize } from '../../core/text.js';
import type {
  Accuracy,
  ClassPredictions,
  ItemPredictions,
  NumberPredictions,
  Predictions,
  Suggestion,
} from '../../models/predictions.js';
import type { Rule } from '../../rules/rule-set.js';
import { formatWeight } from './item-model.js';
import { alignColumns, escapeNewlines, joinParagraphs } from './layout.js';
import { formatMetrics } from './metrics.js';
import { tabulateModelPredictions } from './model-predictions.js';
import { formatRuleCounts } from './rule-table.js';

const MAX_LISTED_CLASSES = 20;

const formatRule = (rule: Rule): string => `${rule.text}: ${formatRuleCounts(rule)}`;

function formatTextTable(rows: string[][]): string[] {
  return alignColumns(
    rows.map((row) => row.map(escapeNewlines)),
    rows[0].length,
  );
}

function formatTargetPredictions(predictions: ClassPredictions | NumberPredictions, count: number): string[] {
  const { keptColumns, accuracy } = predictions;
  const rows = Array.from({ length: count }, (_, index) => {
    const { row, kept, prediction, actual, rule } = predictions.at(index);
    return [
      String(row),
      ...kept.map((cell) => String(cell ?? '')),
      typeof prediction === 'number' ? formatValue(prediction) : prediction,
      ...(accuracy ? [actual ?? ''] : []),
      rule ? formatRule(rule) : '(no rule fires)',
    ];
  });
  return formatTextTable([['row', ...keptColumns, 'prediction', ...(accuracy ? ['actual'] : []), 'rule'], ...rows]);
}

function formatSuggestion({ item, rule, score, contributions = [] }: Suggestion): string[] {
  if (typeof score !== 'number') return [`  ${item}`, rule ? formatRule(rule) : '(popular item)'];
  const terms = contributions.map(
    (term) => `${term.rule.antecedent.map(conditionText).join(' and ') || 'intercept'} ${formatWeight(term.weight)}`,
  );
  return [`  ${item}`, `score ${score.toFixed(3)}: ${terms.join(', ')}${rule ? '' : ' (popular item)'}`];
}

function formatItemPredictions(predictions: ItemPredictions, count: number): string[][] {
  return Array.from({ length: count }, (_, index) => {
    const { row, kept, basket, suggestions } = predictions.at(index);
    const rows = suggestions.map(formatSuggestion);
    return [
      escapeNewlines(`Basket ${kept.join(', ') || row}: ${basket.join(', ')}`),
      ...(rows.length > 0 ? formatTextTable(rows) : ['  (nothing to add)']),
    ];
  });
}

/** Formats the overall accuracy, the majority-class baseline, and the recall of each class. */
export function formatAccuracy({ labelled, correct, accuracy, baseline, classes }: Accuracy): string[] {
  const classRows = classes
    .slice(0, MAX_LISTED_CLASSES)
    .map((entry) => [
      `  ${escapeNewlines(entry.name)}`,
      `${formatCount(entry.correct)} of`,
      formatCount(entry.rows),
      formatPercent(entry.correct / entry.rows),
    ]);
  return [
    `Accuracy: ${formatPercent(accuracy)} (${formatCount(correct)} of ${pluralize(labelled, 'labelled row')}). ` +
      `Baseline accuracy (majority class): ${formatPercent(baseline)}.`,
    ...alignColumns(classRows, 1),
    ...(classes.length > classRows.length
      ? [`  and ${formatCount(classes.length - classRows.length)} more classes`]
      : []),
  ];
}

/** Formats the first `maxCount` predictions. */
export function formatPredictions(predictions: Predictions, maxCount: number): string {
  const { size } = predictions;
  const count = Math.min(size, maxCount);
  const footer =
    count < size
      ? [`The first ${formatCount(count)} of ${formatCount(size)}. -o predictions.csv writes them all.`]
      : [];
  if (predictions.kind === 'items') return joinParagraphs([...formatItemPredictions(predictions, count), footer]);
  if (predictions.kind === 'scores') {
    const { metrics } = predictions;
    const table = formatTextTable(tabulateModelPredictions(predictions, count));
    return joinParagraphs([table, footer, metrics ? formatMetrics(metrics) : []]);
  }
  const { accuracy } = predictions;
  return joinParagraphs([
    formatTargetPredictions(predictions, count),
    footer,
    accuracy ? formatAccuracy(accuracy) : [],
  ]);
}
