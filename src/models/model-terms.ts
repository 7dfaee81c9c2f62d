import { listIndexes } from '../core/typed-arrays.js';
import type { Condition } from '../data/condition.js';
import { getWeightColumns, isTableModel, type Model } from '../rules/model.js';
import { EMPTY_SIDE } from '../rules/sides.js';

/** A rule of a model, as it is displayed. */
export interface ModelTerm {
  antecedent: Condition[];
  /** In a model of items, the item whose score the rule changes. Otherwise it is empty. */
  consequent: Condition[];
  /** The number of training rows that meet `antecedent`. */
  rowCount: number;
  /** One for each score. */
  weights: number[];
}

export interface ModelTerms {
  /** What each score predicts: a class or the target. */
  scoreNames: string[];
  /** One for each score. A model of items has none here, since it has one for each item. */
  intercepts: number[];
  terms: ModelTerm[];
  /** The number of rules, which may exceed the length of `terms`. */
  termCount: number;
}

/** Returns a formatter that gives all of `weights` a sign and the same, exact, number of decimal places. */
export function createWeightFormatter(weights: readonly number[]): (weight: number) => string {
  const countDecimals = (weight: number): number => {
    const [digits, exponent] = weight.toExponential().split('e');
    return (digits.split('.')[1]?.length ?? 0) - Number(exponent);
  };
  const decimals = Math.min(100, Math.max(0, ...weights.map(countDecimals)));
  return (weight) => (weight < 0 ? '-' : '+') + Math.abs(weight).toFixed(decimals);
}

/** Returns the indexes of the intercepts of a model of items, and those of its other rules, strongest first. */
export function rankItemRules(model: Model): { interceptRules: Int32Array; pairRules: Int32Array } {
  const { n, nab, antecedent, extras } = model;
  const indexes = listIndexes(nab.length);
  // A rule's effect is its weight times the number of baskets by which it departs from independence.
  const effects = extras.weight.map((weight, rule) => weight * (nab[rule] - (model.na(rule) * model.nb(rule)) / n));
  return {
    interceptRules: indexes.filter((rule) => antecedent[rule] === EMPTY_SIDE),
    pairRules: indexes.filter((rule) => antecedent[rule] !== EMPTY_SIDE).sort((a, b) => effects[b] - effects[a]),
  };
}

/** Returns all the rules of a model of a table, or the `maxItemRuleCount` strongest of a model of items. */
export function listModelTerms(model: Model, maxItemRuleCount: number): ModelTerms {
  if (!isTableModel(model)) {
    const { pairRules } = rankItemRules(model);
    const terms = Array.from(pairRules.subarray(0, maxItemRuleCount), (rule) => {
      const { antecedent, consequent, na } = model.rule(rule);
      return { antecedent, consequent, rowCount: na, weights: [model.extras.weight[rule]] };
    });
    return { scoreNames: ['the suggested item'], intercepts: [], terms, termCount: pairRules.length };
  }
  const { target, model: info } = model.info;
  const columns = getWeightColumns(model);
  const classes = info.kind === 'class' ? info.classes : [];
  return {
    scoreNames: classes.length > 2 ? classes : [classes.length === 2 ? `${target}=${classes[1]}` : target],
    intercepts: info.intercepts,
    terms: Array.from(model, ({ antecedent, na }, rule) => {
      return { antecedent, consequent: [], rowCount: na, weights: columns.map((weights) => weights[rule]) };
    }),
    termCount: model.size,
  };
}
