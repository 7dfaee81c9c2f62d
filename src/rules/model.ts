import type { ClassModelInfo, ModelInfo, ModelMetrics, NumericModelInfo } from './model-info.js';
import type { RuleSet } from './rule-set.js';

/** A rule set with weights, as `fit` returns it. */
export type Model<Info extends ModelInfo = ModelInfo> = RuleSet & {
  info: { model: Info };
  extras: { weight: Float64Array };
};

/** A model of a class or a number. */
export type TableModel = Model<ClassModelInfo | NumericModelInfo> & { info: { target: string } };

export const isModel = (rules: RuleSet): rules is Model => rules.info.model !== undefined;

export const isTableModel = (rules: RuleSet): rules is TableModel =>
  rules.info.model !== undefined && rules.info.model.kind !== 'items';

/** A smaller fall in the loss can come from rounding an intercept. */
const MIN_RELATIVE_IMPROVEMENT = 0.001;

/** Whether the model is better than its baseline in the figure that it was fitted for. */
export function beatsBaseline(metrics: ModelMetrics): boolean {
  if (metrics.kind === 'items') return metrics.hitRate.value > metrics.hitRate.baseline;
  const { value, baseline } = metrics.kind === 'class' ? metrics.logLoss : metrics.rmse;
  return value < (1 - MIN_RELATIVE_IMPROVEMENT) * baseline;
}

/** Returns the name of the extra that holds the terms of each of `scoreCount` scores. */
export function listWeightNames(scoreCount: number): string[] {
  return scoreCount === 1 ? ['weight'] : Array.from({ length: scoreCount }, (_, score) => `weight${score + 1}`);
}

/** Returns, for each score of `model`, the weight of each rule. */
export function getWeightColumns({ info, extras }: TableModel): Float64Array[] {
  return listWeightNames(info.model.intercepts.length).map((name) => extras[name]);
}

/** Returns the extras that hold the weights of `rules`, if they are a model. */
export function pickWeights({ info: { model }, extras }: RuleSet): Record<string, Float64Array> {
  const names = model ? ['weight', ...(model.kind === 'items' ? [] : listWeightNames(model.intercepts.length))] : [];
  return Object.fromEntries(names.map((name) => [name, extras[name]]));
}
