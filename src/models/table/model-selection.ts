import { runTasks } from '../../core/executor.js';
import type { RunOptions } from '../../core/run.js';
import { listIndexes } from '../../core/typed-arrays.js';
import { planFolds } from '../../validation/cross-validation.js';
import type { FitSettings } from '../fit-settings.js';
import { boostingJob, computeConditionCost, countClasses, type FinalFit, fitAllRows } from './boosting-job.js';
import { type Ensemble, EnsembleScorer, scaleEnsemble } from './ensemble.js';
import {
  type BoostingProblem,
  chooseSizeAndScale,
  type FoldResult,
  findStep,
  getPart,
  PART_COUNT,
} from './loss-curves.js';

/** A held-out row, scored by a model whose rules, weights, size and scale other rows chose. */
export interface HeldOutRow {
  row: number;
  scores: Float64Array;
  baselineScores: Float64Array;
}

/** Without `maxConditions`, no model is larger. */
const DEFAULT_MAX_SIZE = 120;
/** Folds are evaluated until they have read about this many rows, and this many outside the majority class. */
const FOLD_ROW_BUDGET = 10_000;
const FOLD_MINORITY_BUDGET = 1500;
/** In a wide table, they stop sooner, after about this many cells. */
const FOLD_CELL_BUDGET = 6e6;

/** Scores each part of the held-out rows at the size and the scale that `choose` returns without that part. */
function scoreHeldOutRows(
  { sample, table, outcomes: { scoreCount } }: BoostingProblem,
  folds: readonly FoldResult[],
  choose: (excludedPart: number) => { size: number; scale: number },
): HeldOutRow[] {
  const choices = Array.from({ length: PART_COUNT }, (_, part) => choose(part));
  return folds.flatMap((fold) => {
    const baseline = fold.path[0].ensemble;
    const scorer = new EnsembleScorer(table, fold.heldOutRows);
    const scoresByPart = choices.map(({ size, scale }) =>
      scorer.computeScores(scaleEnsemble(findStep(fold, size).ensemble, baseline, scale)),
    );
    return Array.from(fold.heldOutRows, (row, index) => ({
      row,
      scores: scoresByPart[getPart(sample, row)].subarray(index * scoreCount, (index + 1) * scoreCount),
      baselineScores: baseline.intercepts,
    }));
  });
}

/** Fits an ensemble on all rows, at the size and the scale that cross-validation chooses. */
export async function selectEnsemble(
  problem: BoostingProblem,
  settings: FitSettings,
  runOptions: RunOptions,
): Promise<{ ensemble: Ensemble; foldCount: number; heldOut: HeldOutRow[] }> {
  const { sample, table, outcomes } = problem;
  const maxSize = settings.maxConditions ?? DEFAULT_MAX_SIZE;
  const isNumeric = outcomes.scoreCount === 1;
  const rows = listIndexes(sample.rows.length);
  const conditionCost = computeConditionCost(outcomes, rows);
  const minorityCount = rows.length - (isNumeric ? 0 : Math.max(...countClasses(outcomes, rows)));
  const plan = {
    sample,
    strata: isNumeric ? undefined : outcomes.values,
    affordableFoldCount: Math.min(
      Math.max(FOLD_ROW_BUDGET / rows.length, FOLD_MINORITY_BUDGET / minorityCount),
      FOLD_CELL_BUDGET / table.bins.length,
    ),
  };
  const input = { problem, folds: planFolds(plan, settings), maxSize, conditionCost };
  const foldCount = input.folds.ids.length;
  const results = await runTasks(boostingJob, input, foldCount === 1 ? 2 : foldCount, runOptions);
  const folds = results.slice(0, foldCount) as FoldResult[];

  const choose = (excludedPart?: number) => chooseSizeAndScale(folds, isNumeric, conditionCost, excludedPart);
  const { size, scale } = folds.length > 0 ? choose() : { size: maxSize, scale: 1 };
  const { ensemble, baseline } =
    (results[foldCount] as FinalFit | undefined) ?? (await fitAllRows(problem, () => size, foldCount > 0, runOptions));
  return {
    ensemble: scaleEnsemble(ensemble, baseline, scale),
    foldCount,
    heldOut: folds.length > 0 ? scoreHeldOutRows(problem, folds, choose) : [],
  };
}
