import { createDiagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { runTasks } from '../../core/executor.js';
import type { RunOptions } from '../../core/run.js';
import type { Transactions } from '../../data/dataset.js';
import { getTotalWeight } from '../../data/weights.js';
import type { Model } from '../../rules/model.js';
import type { ItemModelInfo } from '../../rules/model-info.js';
import { planFolds } from '../../validation/cross-validation.js';
import { computeRowKeys, drawSample, type Sample } from '../../validation/row-keys.js';
import type { FitSettings } from '../fit-settings.js';
import { buildRuleSet } from './build-model.js';
import { dropAddedItems } from './drop-added-items.js';
import { HitCounter } from './evaluate-items.js';
import { MAX_BASKET_SIZE } from './training-baskets.js';
import { type FoldResult, type FullModel, itemTrainingJob, pruneToFraction, SIZE_FRACTIONS } from './training-job.js';

/** The minimum number of baskets with two or more items. */
const MIN_BASKET_COUNT = 10;
/** The limits of the training sample, in items and in pairs of items. They bound memory and time. */
const MAX_SAMPLE_ITEMS = 8e6;
const MAX_SAMPLE_PAIRS = 4e8;
/** Folds are evaluated until they have held out about this many baskets. */
const HELD_OUT_BASKET_COUNT = 1000;
/** With long baskets they stop sooner, after about this many pairs of items. */
const FOLD_PAIR_BUDGET = 5e7;

/** Draws the training sample. Throws InputError if too few baskets have a pair of items. */
function sampleBaskets(
  baskets: Transactions,
  seed: number,
): { sample: Sample; usableFraction: number; pairCount: number } {
  let [usableCount, itemCount, pairCount] = [0, 0, 0];
  for (let row = 0; row < baskets.size; row++) {
    const size = Math.min(MAX_BASKET_SIZE, baskets.offsets[row + 1] - baskets.offsets[row]);
    const weight = baskets.weights?.[row] ?? 1;
    if (size >= 2) usableCount += weight;
    itemCount += weight * size;
    pairCount += weight * size * size;
  }
  if (usableCount < MIN_BASKET_COUNT) {
    throw new InputError(
      'too-few-baskets',
      'A model of the next item needs at least {minCount} baskets with two or more items; got {usableCount}.',
      { minCount: MIN_BASKET_COUNT, usableCount },
    );
  }
  const rate = Math.min(1, MAX_SAMPLE_ITEMS / itemCount, MAX_SAMPLE_PAIRS / pairCount);
  return {
    sample: drawSample(computeRowKeys(baskets, seed), () => rate),
    usableFraction: usableCount / getTotalWeight(baskets),
    pairCount: rate * pairCount,
  };
}

/** Returns the index into `SIZE_FRACTIONS` with the lowest total loss on `halves`: on a tie, the smallest model. */
function chooseSize(halves: FoldResult['halves']): number {
  const totals = SIZE_FRACTIONS.map((_, size) => halves.reduce((sum, { losses }) => sum + losses[size], 0));
  return totals.lastIndexOf(Math.min(...totals));
}

/** Scores each half of the held-out rows at the size that the other half chooses, so the choice adds no optimism. */
async function scoreFolds(folds: FoldResult[], baskets: Transactions, runOptions: RunOptions) {
  const counter = new HitCounter();
  for (const half of [0, 1]) {
    const size = chooseSize(folds.map(({ halves }) => halves[1 - half]));
    for (const { models, ranking, halves } of folds)
      await counter.addBaskets(models[size], ranking.ranks, baskets, halves[half].rows, runOptions);
  }
  const metrics = counter.getMetrics();
  return metrics.rows > 0 ? { folds: folds.length, metrics } : undefined;
}

/** Fits a model of the next item of a basket. With `settings.validate`, `info.model.validation` holds its hit rate. */
export async function fitItemModel(
  input: Transactions,
  settings: FitSettings,
  runOptions: RunOptions,
): Promise<Model<ItemModelInfo>> {
  const { baskets, notes } = dropAddedItems(input);
  const { sample, usableFraction, pairCount } = sampleBaskets(baskets, settings.seed);
  const affordableFoldCount = Math.min(
    Math.round((5 * HELD_OUT_BASKET_COUNT) / (usableFraction * sample.rows.length)),
    FOLD_PAIR_BUDGET / pairCount,
  );
  const { kind, size, conditions, offsets, items, weights } = baskets;
  const { maxConditions = Infinity } = settings;
  const jobInput = {
    baskets: { kind, size, conditions, offsets, items, weights },
    sampleRows: sample.rows,
    folds: planFolds({ sample, affordableFoldCount }, settings),
    maxConditions,
  };
  const results = await runTasks(itemTrainingJob, jobInput, jobInput.folds.ids.length + 1, runOptions);
  const fullModel = results.pop() as FullModel;
  const folds = results as FoldResult[];
  const validation = await scoreFolds(folds, { ...baskets, weights: undefined }, runOptions);
  const fraction = validation ? SIZE_FRACTIONS[chooseSize(folds.flatMap(({ halves }) => halves))] : 1;

  const model = await pruneToFraction(fullModel, fraction, maxConditions, runOptions);
  const rules = await buildRuleSet(model, fullModel.ranking, baskets, runOptions);
  const sampleNote = createDiagnostic(
    'sampled-baskets',
    'Fitted the weights on a random sample of {sampleSize} of {basketCount|basket}. The counts are from all of them.',
    { sampleSize: sample.rows.length, basketCount: rules.n },
  );
  return rules.mergeInfo({
    model: { kind: 'items', ruleCount: rules.size, ...(validation && { validation }) },
    ...(input.steps && { steps: input.steps }),
    notes: sample.rows.length < rules.n ? [...notes, sampleNote] : notes,
  }) as Model<ItemModelInfo>;
}
