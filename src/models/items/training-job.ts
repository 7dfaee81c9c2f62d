import type { Job } from '../../core/executor.js';
import type { RunOptions } from '../../core/run.js';
import { gatherValues } from '../../core/typed-arrays.js';
import { type Transactions, takeSample } from '../../data/dataset.js';
import { ItemSoftmax } from '../../kernels/item-softmax.js';
import { type Folds, getFold } from '../../validation/cross-validation.js';
import type { CandidateModel } from './candidate-rules.js';
import { pruneModel, trainModel } from './train-weights.js';
import { encodeBaskets, type ItemRanking, rankItems, type TrainingBaskets } from './training-baskets.js';

interface TrainingInput {
  baskets: Transactions;
  /** The rows of the training sample. */
  sampleRows: Int32Array;
  folds: Folds;
  maxConditions: number;
}

/** A model with all its rules, and the baskets on which it was fitted. */
export interface FullModel {
  ranking: ItemRanking;
  model: CandidateModel;
  trainingBaskets: TrainingBaskets;
}

export interface FoldResult {
  ranking: ItemRanking;
  /** One for each of `SIZE_FRACTIONS`. */
  models: CandidateModel[];
  /** The held-out rows in two halves, each with the log loss of each model. */
  halves: { rows: Int32Array; losses: number[] }[];
}

/** The sizes that validation compares, as fractions of the full model's rules. */
export const SIZE_FRACTIONS = [1, 1 / 4, 1 / 16, 0];
/** With fewer items in all its fits, the job ends before a new thread has optimised its code. */
const MIN_THREADED_ITEMS = 300_000;

async function trainOnRows(
  baskets: Transactions,
  rows: Int32Array,
  ranking: ItemRanking,
  runOptions: RunOptions,
): Promise<FullModel> {
  const trainingBaskets = encodeBaskets(baskets, rows, ranking);
  return { ranking, model: await trainModel(trainingBaskets, runOptions), trainingBaskets };
}

/** Prunes a model to `fraction` of its rules, or of `maxConditions` if that is lower. */
export function pruneToFraction(
  { model, trainingBaskets }: FullModel,
  fraction: number,
  maxConditions: number,
  runOptions: RunOptions,
): Promise<CandidateModel> {
  const ruleCount = Math.ceil(fraction * Math.min(maxConditions, model.weights.length));
  return pruneModel(model, ruleCount, trainingBaskets, runOptions);
}

async function evaluateFold(
  { baskets, sampleRows, folds, maxConditions }: TrainingInput,
  index: number,
  runOptions: RunOptions,
): Promise<FoldResult> {
  const fold = getFold(folds, index);
  const [trainingRows, heldOutRows] = [fold.trainingRows, fold.heldOutRows].map((indexes) =>
    gatherValues(sampleRows, indexes),
  );
  const ranking = rankItems(takeSample(baskets, trainingRows));
  const fullModel = await trainOnRows(baskets, trainingRows, ranking, runOptions);
  const models = await Array.fromAsync(SIZE_FRACTIONS, (fraction) =>
    pruneToFraction(fullModel, fraction, maxConditions, runOptions),
  );
  const halves = [0, 1].map((half) => {
    const rows = heldOutRows.filter((_, position) => position % 2 === half);
    const heldOut = encodeBaskets(baskets, rows, ranking);
    return { rows, losses: models.map((model) => new ItemSoftmax(model, heldOut).computeLoss(0, heldOut.size)) };
  });
  return { ranking, models, halves };
}

/** Has a task for each fold, then one that fits the full model on the whole sample. */
export const itemTrainingJob: Job<TrainingInput, FoldResult | FullModel> = {
  name: 'itemTraining',
  stage: 'Fitting',
  getMaxThreads: ({ baskets, folds }) =>
    baskets.items.length * (folds.ids.length + 1) < MIN_THREADED_ITEMS ? 1 : Infinity,
  createTaskRunner: (input, _shared, _shouldDefer, runOptions) => (task) =>
    task < input.folds.ids.length
      ? evaluateFold(input, task, runOptions)
      : trainOnRows(input.baskets, input.sampleRows, rankItems(input.baskets), runOptions),
};
