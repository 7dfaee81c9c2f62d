import { publishNotes } from '../../core/diagnostics.js';
import { type RunOptions, reportProgress } from '../../core/run.js';
import type { Transactions } from '../../data/dataset.js';
import { getTotalWeight } from '../../data/weights.js';
import { type RuleSet, RuleSetBuilder } from '../../rules/rule-set.js';
import { EMPTY_SIDE } from '../../rules/sides.js';
import type { ItemWeights } from './item-weights.js';
import type { ItemRanking } from './training-baskets.js';

/** This many best sellers get an intercept even if no rule has them. */
const MAX_FALLBACK_ITEMS = 1000;
const ITEMS_PER_YIELD = 65_536;

/** Three decimals are enough for the ranking, and can be added by hand. */
const roundWeight = (weight: number): number => Math.round(weight * 1000) / 1000 + 0;

/** Returns, by rule, the number of `baskets` that contain both its items. */
async function countPairs(
  { starts, consequents, intercepts }: ItemWeights,
  { size, offsets, items, weights }: Transactions,
  ranks: Int32Array,
  runOptions: RunOptions,
): Promise<Int32Array> {
  const counts = new Int32Array(consequents.length);
  const lastRows = new Int32Array(intercepts.length).fill(-1);
  const countRow = (row: number): void => {
    const rowWeight = weights ? weights[row] : 1;
    for (let index = offsets[row]; index < offsets[row + 1]; index++) lastRows[ranks[items[index]]] = row;
    for (let index = offsets[row]; index < offsets[row + 1]; index++) {
      const item = ranks[items[index]];
      for (let rule = starts[item]; rule < starts[item + 1]; rule++)
        if (lastRows[consequents[rule]] === row) counts[rule] += rowWeight;
    }
  };
  for (let row = 0; row < size;) {
    await reportProgress(runOptions, 'Counting rules', row, size);
    for (const end = offsets[row] + ITEMS_PER_YIELD; row < size && offsets[row] < end; row++) countRow(row);
  }
  return counts;
}

/** Converts `model` to rules with their counts on all `baskets`: the intercepts by popularity, then the pairs. */
export async function buildRuleSet(
  model: ItemWeights,
  ranking: ItemRanking,
  baskets: Transactions,
  runOptions: RunOptions,
): Promise<RuleSet> {
  const { intercepts, starts, consequents } = model;
  const pairCounts = await countPairs(model, baskets, ranking.ranks, runOptions);
  const isConsequent = new Uint8Array(intercepts.length);
  for (const item of consequents) isConsequent[item] = 1;
  const builder = new RuleSetBuilder();
  builder.sides.assignCount(EMPTY_SIDE, getTotalWeight(baskets));
  const weights: number[] = [];
  const sideByItem = new Int32Array(intercepts.length);
  for (let item = 0; item < intercepts.length; item++) {
    if (item >= MAX_FALLBACK_ITEMS && !isConsequent[item] && starts[item] === starts[item + 1]) continue;
    const id = ranking.items[item];
    sideByItem[item] = builder.sides.addConditions([baskets.conditions[id]], ranking.counts[id]);
    builder.add(EMPTY_SIDE, sideByItem[item], ranking.counts[id]);
    weights.push(intercepts[item]);
  }
  for (let item = 0; item < intercepts.length; item++) {
    for (let rule = starts[item]; rule < starts[item + 1]; rule++) {
      builder.add(sideByItem[item], sideByItem[consequents[rule]], pairCounts[rule]);
      weights.push(model.weights[rule]);
    }
  }
  const info = { kind: 'association', complete: true, load: baskets.load, ...publishNotes([]) } as const;
  return builder.build(getTotalWeight(baskets), info, { weight: new Float64Array(weights).map(roundWeight) });
}
