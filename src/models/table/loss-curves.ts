// The held-out loss along a boosting path, and the size and the scale that minimise it.
import type { BinnedTable } from '../../mining/subgroups/binned-table.js';
import type { Sample } from '../../validation/row-keys.js';
import type { Ensemble } from './ensemble.js';
import { MIN_DISPERSION, type Outcomes } from './losses.js';
import { applySoftmax, findMaxIndex } from './probabilities.js';

export interface BoostingProblem {
  sample: Sample;
  /** The rows of `sample`. */
  table: BinnedTable;
  outcomes: Outcomes;
}

/** The loss of some rows as a quadratic function of the scale of the scores, expanded at a scale of 1. */
interface LossCurve {
  rowCount: number;
  loss: number;
  slope: number;
  curvature: number;
}

export interface FoldResult {
  heldOutRows: Int32Array;
  /** The ensemble after each round of boosting, from the one with no rules, and its curve on each part of the rows. */
  path: { ensemble: Ensemble; size: number; curves: LossCurve[] }[];
}

/** Held-out rows are divided into this many parts. Each is scored at the size and scale that the others choose. */
export const PART_COUNT = 5;

const [MIN_SCALE, MAX_SCALE] = [0.5, 1.5];

const createCurve = (): LossCurve => ({ rowCount: 0, loss: 0, slope: 0, curvature: 0 });

export const getPart = ({ groups }: Sample, row: number): number => ((groups?.[row] ?? row) >>> 0) % PART_COUNT;

/** Returns the curve of each part of `rows`, given their `scores` and the intercepts of the baseline. */
export function computeLossCurves(
  problem: BoostingProblem,
  rows: Int32Array,
  scores: Float64Array,
  base: Float64Array,
) {
  const { values, scoreCount } = problem.outcomes;
  const curves = Array.from({ length: PART_COUNT }, createCurve);
  const probabilities = new Float64Array(scoreCount);
  for (let index = 0, start = 0; index < rows.length; index++, start += scoreCount) {
    const curve = curves[getPart(problem.sample, rows[index])];
    const actual = values[rows[index]];
    curve.rowCount++;
    if (scoreCount === 1) {
      curve.loss += (scores[start] - actual) ** 2 / 2;
      curve.slope += (scores[start] - actual) * (scores[start] - base[0]);
      curve.curvature += (scores[start] - base[0]) ** 2;
      continue;
    }
    for (let label = 0; label < scoreCount; label++) probabilities[label] = scores[start + label];
    applySoftmax(probabilities);
    let mean = 0;
    let meanSquare = 0;
    for (let label = 0; label < scoreCount; label++) {
      const shift = scores[start + label] - base[label];
      mean += probabilities[label] * shift;
      meanSquare += probabilities[label] * shift * shift;
    }
    curve.loss -= Math.log(probabilities[actual]);
    curve.slope += mean - (scores[start + actual] - base[actual]);
    curve.curvature += meanSquare - mean * mean;
  }
  return curves;
}

/** Returns the last step of `path` that has at most `size` conditions. */
export const findStep = ({ path }: FoldResult, size: number) => path[path.findLastIndex((step) => step.size <= size)];

/** Returns the best scale for the rows of `curves`, and their mean negative log-likelihood at that scale. */
export function optimizeScale(curves: readonly LossCurve[], isNumeric: boolean): { scale: number; loss: number } {
  const sumCurves = (name: keyof LossCurve): number => curves.reduce((sum, curve) => sum + curve[name], 0);
  const [slope, curvature] = [sumCurves('slope'), sumCurves('curvature')];
  const scale = Math.max(MIN_SCALE, Math.min(MAX_SCALE, 1 - (slope / curvature || 0)));
  const loss = (sumCurves('loss') + (scale - 1) * slope + ((scale - 1) ** 2 * curvature) / 2) / sumCurves('rowCount');
  // For a number, the negative log-likelihood at the best variance is half the logarithm of the squared error.
  return { scale, loss: isNumeric ? Math.log(Math.max(2 * loss, MIN_DISPERSION)) / 2 : loss };
}

/** Chooses the size and the scale with the lowest penalised loss on the held-out rows outside `excludedPart`. */
export function chooseSizeAndScale(
  folds: readonly FoldResult[],
  isNumeric: boolean,
  conditionCost: number,
  excludedPart = -1,
) {
  const maxSize = Math.max(...folds.flatMap(({ path }) => path.map(({ size }) => size)));
  // With few ids, one part may have all the held-out rows. Nothing is left to choose by, so it gets the largest model.
  const hasRows = folds.some(({ path }) =>
    path[0].curves.some(({ rowCount }, part) => part !== excludedPart && rowCount > 0),
  );
  if (!hasRows) return { size: maxSize, scale: 1 };
  const choices = Array.from({ length: maxSize + 1 }, (_, size) => {
    const curves = folds.flatMap((fold) => findStep(fold, size).curves.filter((_, part) => part !== excludedPart));
    return { size, ...optimizeScale(curves, isNumeric) };
  });
  return choices[findMaxIndex(choices.map(({ size, loss }) => -loss - conditionCost * size))];
}
