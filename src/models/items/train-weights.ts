import { type RunOptions, reportProgress } from '../../core/run.js';
import { ItemSoftmax } from '../../kernels/item-softmax.js';
import { type CandidateModel, filterRules, findCandidateRules } from './candidate-rules.js';
import type { TrainingBaskets } from './training-baskets.js';

const EPOCH_COUNT = 3;
const MIN_BATCH_COUNT = 16;
const MAX_BATCH_SIZE = 8192;
const LEARNING_RATE = 1;
const REFIT_LEARNING_RATE = 0.3;
const INITIAL_SHRINKAGE = 0.6;
const MATCH_RATE_PRIOR = 2;
/** A rule with a smaller absolute weight changes its consequent's odds too little to be worth listing. */
const MIN_WEIGHT = 0.03;

/**
 * Returns, by rule, the fraction of the queries that hide its consequent in which it matches. Training centres each rule
 * at this mean; otherwise rules that match together would all correct the same error, and overshoot.
 */
function computeMatchRates({ consequents, observedCounts, itemCounts }: CandidateModel): Float64Array {
  return observedCounts.map((count, rule) => count / (itemCounts[consequents[rule]] + MATCH_RATE_PRIOR));
}

/** Sets each intercept to the item's log base rate, less the mean of its rules' weights. */
function resetIntercepts(model: CandidateModel): void {
  model.intercepts = model.baseRates.map(Math.log);
  computeMatchRates(model).forEach((matchRate, rule) => {
    model.intercepts[model.consequents[rule]] -= matchRate * model.weights[rule];
  });
}

/** Minimises the penalised softmax loss by AdaGrad, with a rate that decays linearly to 0. Updates `model` in place. */
async function optimizeWeights(
  model: CandidateModel,
  baskets: TrainingBaskets,
  { epochCount, learningRate }: { epochCount: number; learningRate: number },
  runOptions: RunOptions,
): Promise<void> {
  const batchCount = Math.max(MIN_BATCH_COUNT, Math.ceil(baskets.size / MAX_BATCH_SIZE));
  const getBatchStart = (batch: number): number => Math.floor((baskets.size * batch) / batchCount);
  const softmax = new ItemSoftmax(model, baskets);
  const updateParameters = softmax.createOptimizer(
    computeMatchRates(model),
    model.baseRates.map(Math.log),
    1 / batchCount,
  );
  const stepCount = epochCount * batchCount;
  for (let step = 0; step < stepCount; step++) {
    await reportProgress(runOptions, 'Fitting weights', step, stepCount);
    softmax.computeLoss(getBatchStart(step % batchCount), getBatchStart((step % batchCount) + 1));
    updateParameters(learningRate * (1 - step / stepCount));
  }
  Object.assign(model, softmax.readParameters());
}

/** Selects rules on `baskets` and fits their weights jointly. */
export async function trainModel(baskets: TrainingBaskets, runOptions: RunOptions): Promise<CandidateModel> {
  const model = await findCandidateRules(baskets, runOptions);
  model.weights = model.weights.map((weight) => INITIAL_SHRINKAGE * weight);
  resetIntercepts(model);
  await optimizeWeights(model, baskets, { epochCount: EPOCH_COUNT, learningRate: LEARNING_RATE }, runOptions);
  return filterRules(model, (rule) => Math.abs(model.weights[rule]) >= MIN_WEIGHT);
}

/** Returns `model` with at most `ruleCount` rules: those that add most to the log-likelihood, refitted on `baskets`. */
export async function pruneModel(
  model: CandidateModel,
  ruleCount: number,
  baskets: TrainingBaskets,
  runOptions: RunOptions,
): Promise<CandidateModel> {
  if (ruleCount >= model.weights.length) return model;
  const gains = model.weights.map((weight, rule) => weight * (model.observedCounts[rule] - model.expectedCounts[rule]));
  const minGain = gains.toSorted()[gains.length - ruleCount] ?? Infinity;
  let tieCount = ruleCount - gains.filter((gain) => gain > minGain).length;
  const pruned = filterRules(model, (rule) => gains[rule] > minGain || (gains[rule] === minGain && tieCount-- > 0));
  resetIntercepts(pruned);
  if (ruleCount > 0)
    await optimizeWeights(pruned, baskets, { epochCount: 1, learningRate: REFIT_LEARNING_RATE }, runOptions);
  return pruned;
}
