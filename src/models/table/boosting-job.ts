import type { Job } from '../../core/executor.js';
import { type RunOptions, reportProgress } from '../../core/run.js';
import { listIndexes } from '../../core/typed-arrays.js';
import { type Folds, getFold } from '../../validation/cross-validation.js';
import { Booster, MAX_RULE_LENGTH } from './booster.js';
import { countSelectors, type Ensemble, EnsembleScorer } from './ensemble.js';
import {
  type BoostingProblem,
  chooseSizeAndScale,
  computeLossCurves,
  type FoldResult,
  optimizeScale,
} from './loss-curves.js';
import type { Outcomes } from './losses.js';

interface BoostingInput {
  problem: BoostingProblem;
  folds: Folds;
  maxSize: number;
  conditionCost: number;
}

/** The first and the last ensemble of a boosting path on all rows. */
export interface FinalFit {
  baseline: Ensemble;
  ensemble: Ensemble;
}

/** The price of readability: the log-likelihood per row that one condition must add. */
const CONDITION_COST = 0.001;
/** A fold stops this many conditions after its best size, which is far enough to show the rise of the loss. */
const EARLY_STOPPING_MARGIN = 20;
/** A round may also remove or merge rules, so boosting can cycle. */
const MAX_ROUNDS_WITHOUT_GROWTH = 6;
/** With fewer cells in all its fits, the job ends before a new thread has optimised its code. */
const MIN_THREADED_CELLS = 300_000;
/** The index of the shared integer that holds a fold's best size so far, and at its end the chosen size as `~size`. */
const SIZE_STATE = 0;

export function countClasses({ values, scoreCount }: Outcomes, rows: Int32Array): Float64Array {
  const counts = new Float64Array(scoreCount);
  for (const row of rows) counts[values[row]]++;
  return counts;
}

/** Returns the fall in the mean negative log-likelihood that one condition must bring. A rare class needs less. */
export function computeConditionCost(outcomes: Outcomes, rows: Int32Array): number {
  if (outcomes.scoreCount === 1) return CONDITION_COST;
  const entropy = countClasses(outcomes, rows).reduce(
    (sum, count) => sum - (count && (count / rows.length) * Math.log(count / rows.length)),
    0,
  );
  return CONDITION_COST * Math.min(1, entropy);
}

/** Yields the ensemble before the first round of boosting on `rows`, and after each. */
function* boostRules(
  { table, outcomes }: BoostingProblem,
  rows: Int32Array,
  getMaxSize: () => number,
  isValidated: boolean,
) {
  const booster = new Booster(table, rows, outcomes, computeConditionCost(outcomes, rows), isValidated);
  for (let round = 0, peak = { size: 0, round }; round - peak.round <= MAX_ROUNDS_WITHOUT_GROWTH; round++) {
    const ensemble = booster.getEnsemble();
    const size = countSelectors(ensemble.terms);
    yield { ensemble, size };
    if (size > peak.size) peak = { size, round };
    if (size >= getMaxSize() || !booster.addRule(getMaxSize() - size)) return;
  }
}

async function evaluateFold(
  { problem, folds, maxSize, conditionCost }: BoostingInput,
  index: number,
  onBestSize: (size: number) => void,
  runOptions: RunOptions,
): Promise<FoldResult> {
  const { trainingRows, heldOutRows } = getFold(folds, index);
  const scorer = new EnsembleScorer(problem.table, heldOutRows);
  const path: FoldResult['path'] = [];
  let best = { size: 0, cost: Infinity };
  for (const { ensemble, size } of boostRules(problem, trainingRows, () => maxSize, true)) {
    const { intercepts } = path[0]?.ensemble ?? ensemble;
    const curves = computeLossCurves(problem, heldOutRows, scorer.computeScores(ensemble), intercepts);
    path.push({ ensemble, size, curves });
    const cost = optimizeScale(curves, problem.outcomes.scoreCount === 1).loss + conditionCost * size;
    if (cost < best.cost) best = { size, cost };
    if (size > best.size + EARLY_STOPPING_MARGIN) break;
    onBestSize(best.size);
    await reportProgress(runOptions, `Validating fold ${index + 1}`, size, maxSize);
  }
  return { heldOutRows, path };
}

/** Boosts on all rows. `resolveMaxSize` gives the limit on the size, and is called with the size after each round. */
export async function fitAllRows(
  problem: BoostingProblem,
  resolveMaxSize: (size: number) => number | Promise<number>,
  isValidated: boolean,
  runOptions: RunOptions,
): Promise<FinalFit> {
  const path: Ensemble[] = [];
  let maxSize = 0;
  for (const { ensemble, size } of boostRules(
    problem,
    listIndexes(problem.table.rowCount),
    () => maxSize,
    isValidated,
  )) {
    path.push(ensemble);
    maxSize = await resolveMaxSize(size);
    await reportProgress(runOptions, 'Fitting', size, maxSize);
  }
  return { baseline: path[0], ensemble: path[path.length - 1] };
}

/**
 * Boosts on all rows while the only fold runs. A limit has no effect on a round that leaves room for a rule of any
 * length, so it stays that far below the fold's best size. Returns undefined if the fold then chooses a lower size.
 */
async function fitBehindFold(problem: BoostingProblem, shared: Int32Array, runOptions: RunOptions) {
  const assumedSizes = [0];
  const waitForSize = async (minSize: number): Promise<number> => {
    for (;;) {
      const state = Atomics.load(shared, SIZE_STATE);
      if (state < 0) return ~state;
      if (state >= minSize) return assumedSizes[assumedSizes.push(minSize) - 1];
      await Atomics.waitAsync(shared, SIZE_STATE, state).value;
    }
  };
  const fit = await fitAllRows(problem, (size) => waitForSize(size + MAX_RULE_LENGTH), true, runOptions);
  return (await waitForSize(Infinity)) >= Math.max(...assumedSizes) ? fit : undefined;
}

/** Has a task for each fold. With exactly one fold, the next task fits all rows at the size that it chooses. */
export const boostingJob: Job<BoostingInput, FoldResult | FinalFit | undefined> = {
  name: 'boosting',
  stage: 'Fitting',
  getMaxThreads({ problem: { table, outcomes }, folds }) {
    const cellCount = table.rowCount * (table.features.length + outcomes.scoreCount) * Math.max(2, folds.ids.length);
    return cellCount < MIN_THREADED_CELLS ? 1 : Infinity;
  },
  createTaskRunner: (input, shared, _, runOptions) => async (task) => {
    const { problem, folds, conditionCost } = input;
    if (task === folds.ids.length) return fitBehindFold(problem, shared, runOptions);
    if (folds.ids.length > 1) return evaluateFold(input, task, () => {}, runOptions);
    const publishState = (state: number): void => {
      Atomics.store(shared, SIZE_STATE, state);
      Atomics.notify(shared, SIZE_STATE);
    };
    let chosenSize = 0;
    try {
      const fold = await evaluateFold(input, task, publishState, runOptions);
      chosenSize = chooseSizeAndScale([fold], problem.outcomes.scoreCount === 1, conditionCost).size;
      return fold;
    } finally {
      // After an error, a size of 0 ends the other task.
      publishState(~chosenSize);
    }
  },
};
