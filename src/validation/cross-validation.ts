import { type RunOptions, reportProgress } from '../core/run.js';
import { IntList } from '../core/typed-arrays.js';
import type { Sample } from './row-keys.js';

export interface ValidationSettings {
  /** False skips everything that needs held-out rows. */
  validate: boolean;
  /** The number of folds, all of which are evaluated. Default: 5, of which a large job evaluates only some. */
  folds?: number;
  seed: number;
}

/** Both members are ascending indexes into `Sample.rows`. */
export interface Fold {
  trainingRows: Int32Array;
  heldOutRows: Int32Array;
}

/** A division of a sample, which can be sent to a thread. */
export interface Folds {
  /** By index into `Sample.rows`: the id of its fold. */
  foldByIndex: Int32Array;
  /** The folds to evaluate. */
  ids: number[];
}

export interface FoldPlan {
  sample: Sample;
  /** By index into `sample.rows`: the class, if every fold is to get the same fraction of each. */
  strata?: ArrayLike<number>;
  /** How many folds the work budget pays for, unless the user gave `folds`. At least one is evaluated. */
  affordableFoldCount: number;
}

const DEFAULT_FOLD_COUNT = 5;

/** Assigns the rows of each stratum, or the ids, to the folds round-robin. */
function assignFolds({ sample: { rows, groups }, strata }: FoldPlan, foldCount: number): Int32Array {
  const assignedCounts = new Map<number, number>();
  const folds = new Int32Array(rows.length);
  for (let index = 0; index < rows.length; index++) {
    if (groups && groups[index] === groups[index - 1]) {
      folds[index] = folds[index - 1];
      continue;
    }
    const stratum = strata?.[index] ?? 0;
    const assignedCount = assignedCounts.get(stratum) ?? assignedCounts.size;
    folds[index] = assignedCount % foldCount;
    assignedCounts.set(stratum, assignedCount + 1);
  }
  return folds;
}

/**
 * Returns the folds to evaluate: none when `settings.validate` is false or the sample cannot be split. Each must repeat
 * the whole selection on its training rows, and use its held-out rows only to count.
 */
export function planFolds(plan: FoldPlan, settings: ValidationSettings): Folds {
  if (!settings.validate) return { foldByIndex: new Int32Array(0), ids: [] };
  const foldCount = settings.folds ?? DEFAULT_FOLD_COUNT;
  const evaluatedCount = settings.folds ?? Math.max(1, Math.min(foldCount, Math.floor(plan.affordableFoldCount)));
  const foldByIndex = assignFolds(plan, foldCount);
  const usedIds = [...new Set(foldByIndex)].sort((a, b) => a - b);
  return { foldByIndex, ids: usedIds.length > 1 ? usedIds.filter((id) => id < evaluatedCount) : [] };
}

/** Returns the rows of the fold `ids[index]`. */
export function getFold({ foldByIndex, ids }: Folds, index: number): Fold {
  const [trainingRows, heldOutRows] = [new IntList(foldByIndex.length), new IntList()];
  for (let row = 0; row < foldByIndex.length; row++)
    (foldByIndex[row] === ids[index] ? heldOutRows : trainingRows).push(row);
  return { trainingRows: trainingRows.view(), heldOutRows: heldOutRows.view() };
}

/** Returns `evaluateFold` of each fold of `planFolds`, on the calling thread. A `Job` calls `getFold` itself. */
export async function crossValidate<Result>(
  plan: FoldPlan,
  settings: ValidationSettings,
  runOptions: RunOptions,
  evaluateFold: (fold: Fold) => Result | Promise<Result>,
): Promise<Result[]> {
  const folds = planFolds(plan, settings);
  return Array.fromAsync(folds.ids, async (_, index) => {
    await reportProgress(runOptions, 'Validating', index, folds.ids.length);
    return evaluateFold(getFold(folds, index));
  });
}
