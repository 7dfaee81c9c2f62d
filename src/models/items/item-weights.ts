import { sortIntoBuckets } from '../../core/counting-sort.js';
import { InputError } from '../../core/errors.js';
import { compareText } from '../../core/text.js';
import { gatherValues, listIndexes } from '../../core/typed-arrays.js';
import { type Condition, conditionText } from '../../data/condition.js';
import type { Transactions } from '../../data/dataset.js';
import type { Model } from '../../rules/model.js';
import { EMPTY_SIDE } from '../../rules/sides.js';

/**
 * The parameters of an item model. An item's id is its popularity rank, from 0. The rules with the antecedent `item`
 * have the indexes from `starts[item]` to `starts[item + 1]`.
 */
export interface ItemWeights {
  intercepts: Float64Array;
  starts: Int32Array;
  consequents: Int32Array;
  weights: Float64Array;
}

/** `ItemWeights` with the rule set's items and rule indexes. */
export interface IndexedItemModel extends ItemWeights {
  items: Condition[];
  /** By item: the index in the rule set of its intercept, which is the rule with an empty antecedent. */
  interceptRules: Int32Array;
  /** Parallel to `weights`: the index in the rule set. */
  rules: Int32Array;
}

/** Scores are sums of integer multiples of 1 / SCORE_SCALE, so the order of summation, as in SQL, cannot affect a rank. */
export const SCORE_SCALE = 1e6;

export const scaleWeight = (weight: number): number => Math.round(weight * SCORE_SCALE);

/** Converts `model` to arrays by item. Throws InputError unless its rules have the form that `fit` gives them. */
export function indexItemModel(model: Model): IndexedItemModel {
  const { sides, antecedent, consequent, extras } = model;
  const indexes = listIndexes(model.size);
  const names = sides.conditions.map(conditionText);
  const getConsequentId = (rule: number): number => sides.condition[consequent[rule]];
  const interceptRules = indexes
    .filter((rule) => antecedent[rule] === EMPTY_SIDE && consequent[rule] !== EMPTY_SIDE)
    .sort((a, b) => model.nb(b) - model.nb(a) || compareText(names[getConsequentId(a)], names[getConsequentId(b)]));
  const itemByCondition = new Int32Array(names.length).fill(-1);
  for (const [item, rule] of interceptRules.entries()) itemByCondition[getConsequentId(rule)] = item;
  const getItem = (side: number): number =>
    side !== EMPTY_SIDE && sides.parent[side] === EMPTY_SIDE ? itemByCondition[sides.condition[side]] : -1;

  const invalidRule = indexes.find(
    (rule) =>
      !Number.isFinite(extras.weight[rule]) ||
      getItem(consequent[rule]) < 0 ||
      (antecedent[rule] !== EMPTY_SIDE && getItem(antecedent[rule]) < 0),
  );
  if (invalidRule !== undefined) {
    throw new InputError(
      'invalid-item-rule',
      'The rule {rule} needs a finite weight, one item on each side and an intercept for each item. Fit the model again.',
      { rule: model.text(invalidRule) },
    );
  }
  const pairRules = indexes.filter((rule) => antecedent[rule] !== EMPTY_SIDE);
  const antecedentItems = pairRules.map((rule) => getItem(antecedent[rule]));
  const { order, starts } = sortIntoBuckets(antecedentItems, interceptRules.length);
  const rules = gatherValues(pairRules, order);
  return {
    items: Array.from(interceptRules, (rule) => sides.conditions[getConsequentId(rule)]),
    interceptRules,
    intercepts: gatherValues(extras.weight, interceptRules),
    starts,
    rules,
    consequents: rules.map((rule) => getItem(consequent[rule])),
    weights: gatherValues(extras.weight, rules),
  };
}

/** Returns, by item id of `baskets`, the model's item with the same text, or -1. */
export function matchItems({ items }: IndexedItemModel, baskets: Transactions): Int32Array {
  const itemByName = new Map(items.map((condition, item) => [conditionText(condition), item]));
  return Int32Array.from(baskets.conditions, (condition) => itemByName.get(conditionText(condition)) ?? -1);
}
