import { toJson } from '../../core/text.js';
import { conditionText } from '../../data/condition.js';
import type { Contribution, ModelPrediction, ModelPredictions } from '../../models/predictions.js';
import type { RowColumn, RowValue } from './row-table.js';

const formatAntecedent = ({ rule }: Contribution): string => rule.antecedent.map(conditionText).join(' and ');

const formatWeight = (weight: number): string => (weight < 0 ? String(weight) : `+${weight}`);

/** Rows share their contributions, so each is formatted once for each of its weights. */
const textCache = new WeakMap<Contribution, Map<number, string>>();

function formatContribution(contribution: Contribution, weight: number): string {
  return textCache
    .getOrInsertComputed(contribution, () => new Map())
    .getOrInsertComputed(weight, () => `${formatAntecedent(contribution)} (${formatWeight(weight)})`);
}

/** Formats the rules of a row, largest first, as `age >= 30 (+0.4); ...`. With many classes, a weight is that for the prediction. */
export function formatContributions({ rules, prediction }: ModelPrediction, maxCount = Infinity): string {
  const getWeight = ({ weight, weights }: Contribution): number =>
    weights ? (Object.hasOwn(weights, prediction) ? weights[prediction] : 0) : weight;
  const sorted = rules.filter(getWeight).sort((a, b) => Math.abs(getWeight(b)) - Math.abs(getWeight(a)));
  const texts = sorted.slice(0, maxCount).map((rule) => formatContribution(rule, getWeight(rule)));
  return [...texts, ...(sorted.length > maxCount ? [`${sorted.length - maxCount} more`] : [])].join('; ');
}

/** Returns the columns that follow the row's number and ids. */
export function listModelColumns({ classes, metrics }: ModelPredictions): RowColumn[] {
  const type = classes ? 'text' : 'real';
  return [
    { name: 'prediction', type },
    ...(metrics ? [{ name: 'actual', type } as const] : []),
    ...(classes ?? []).map((name) => ({ name: `probability_${name}`, type: 'fraction' as const })),
    { name: 'rules', type: 'text' },
  ];
}

/** Returns the cells of `listModelColumns`. */
export function getModelCells({ classes = [], metrics }: ModelPredictions, row: ModelPrediction): RowValue[] {
  const probabilities = classes.map((name) => row.probabilities?.[name] ?? null);
  return [row.prediction, ...(metrics ? [row.actual] : []), ...probabilities, formatContributions(row)];
}

/** Rows share their contributions, so each is serialised once. */
const jsonCache = new WeakMap<Contribution, string>();

/** Returns the JSON object of a row, which starts with `leadingFields`. */
export function formatModelJson({ metrics }: ModelPredictions, row: ModelPrediction, leadingFields: object): string {
  const { prediction, probabilities, actual, rules } = row;
  const fields = JSON.stringify({ ...leadingFields, prediction, probabilities, ...(metrics && { actual }) });
  const entries = rules.map((entry) =>
    jsonCache.getOrInsertComputed(entry, ({ rule, ...weights }) => toJson({ rule: rule.text, ...weights })),
  );
  return `${fields.slice(0, -1)},"rules":[${entries.join(',')}]}`;
}
