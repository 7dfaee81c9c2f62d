import { type RunOptions, reportProgress } from '../../core/run.js';
import { conditionText } from '../../data/condition.js';
import type { Transactions } from '../../data/dataset.js';
import type { Model } from '../../rules/model.js';
import type { Contribution, Suggester, Suggestion } from '../predictions.js';
import { BasketScorer } from './basket-scorer.js';
import { indexItemModel, matchItems } from './item-weights.js';

const ROWS_PER_YIELD = 65_536;

/** Suggests the `top` items with the highest scores. A basket is scored when its suggestions are requested. */
export async function createModelSuggester(
  model: Model,
  baskets: Transactions,
  top: number,
  runOptions: RunOptions,
): Promise<Suggester> {
  const indexedModel = indexItemModel(model);
  const { items, starts, consequents, rules, interceptRules } = indexedModel;
  const modelItems = matchItems(indexedModel, baskets);
  const scorer = new BasketScorer(indexedModel);
  const contributionByRule = new Array<Contribution>(model.size);
  const getContribution = (rule: number) =>
    (contributionByRule[rule] ??= { rule: model.rule(rule), weight: model.extras.weight[rule] });
  /** By item: its index among the current basket's top items, or -1. */
  const topIndexes = new Int32Array(items.length).fill(-1);

  const suggestItems = (row: number): Suggestion[] => {
    scorer.loadBasket(baskets, row, modelItems);
    const topItems = scorer.findTopItems(top);
    const matchesByIndex = topItems.map((item, index): Contribution[] => {
      topIndexes[item] = index;
      return [];
    });
    for (const item of scorer.basket.view().toSorted()) {
      for (let index = starts[item]; index < starts[item + 1]; index++) {
        const topIndex = topIndexes[consequents[index]];
        if (topIndex >= 0) matchesByIndex[topIndex].push(getContribution(rules[index]));
      }
    }
    return topItems.map((item, index) => {
      topIndexes[item] = -1;
      const name = conditionText(items[item]);
      if (scorer.matchedRuleCount === 0)
        return { item: name, rule: null, fallback: true, score: null, contributions: [] };
      const contributions = matchesByIndex[index].sort((a, b) => b.weight - a.weight);
      const rule = contributions[0]?.weight > 0 ? contributions[0].rule : null;
      contributions.push(getContribution(interceptRules[item]));
      return { item: name, rule, fallback: rule === null, score: scorer.getScore(item), contributions };
    });
  };

  const isAntecedent = Array.from(modelItems, (item) => item >= 0 && starts[item + 1] > starts[item]);
  let undecided = 0;
  for (let row = 0; row < baskets.size; row++) {
    if (row % ROWS_PER_YIELD === 0) await reportProgress(runOptions, 'Predicting', row, baskets.size);
    const basket = baskets.items.subarray(baskets.offsets[row], baskets.offsets[row + 1]);
    if (!basket.some((item) => isAntecedent[item])) undecided++;
  }
  return { suggestItems, undecided, notes: [] };
}
