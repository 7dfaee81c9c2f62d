import { gatherValues } from '../core/typed-arrays.js';
import { computeWeightedMean, gatherWeights, sumWeights, type Weights } from '../data/weights.js';
import { addExtras } from '../rules/extras.js';
import type { RuleSet } from '../rules/rule-set.js';
import { estimateConfidence, estimateMean, type Observation } from '../validation/shrinkage.js';

export function observeRule(rules: RuleSet, index: number): Observation {
  return { rowCount: rules.na(index), sum: rules.nab[index], baseMean: rules.nb(index) / rules.n };
}

/** The rows of one id may be copies of each other, so together they count as one. */
function toIdCounts({ rowCount, sum, baseMean }: Observation, rowsPerId: number): Observation {
  return { rowCount: rowCount / rowsPerId, sum: sum / rowsPerId, baseMean };
}

/** Adds the extras `expectedConfidence`, `confidenceLow` and `confidenceHigh`. */
export function addConfidenceEstimates(
  rules: RuleSet,
  getPriorWeight: (index: number) => number,
  rowsPerId = 1,
): RuleSet {
  const estimates = Array.from(rules.nab, (_, index) =>
    estimateConfidence(toIdCounts(observeRule(rules, index), rowsPerId), getPriorWeight(index)),
  );
  return addExtras(rules, {
    expectedConfidence: Float64Array.from(estimates, ({ expected }) => expected),
    confidenceLow: Float64Array.from(estimates, ({ low }) => low),
    confidenceHigh: Float64Array.from(estimates, ({ high }) => high),
  });
}

/** Adds the extras `mean`, `expectedMean`, `meanLow` and `meanHigh` of `values`, given the rows that each rule covers. */
export function addMeanEstimates(
  rules: RuleSet,
  values: Float64Array,
  weights: Weights,
  subgroups: readonly { rows: Int32Array; priorWeight: number }[],
  rowsPerId: number,
): RuleSet {
  const baseMean = computeWeightedMean(values, weights);
  const estimates = subgroups.map(({ rows, priorWeight }) => {
    const covered = gatherValues(values, rows);
    const [coveredWeights, rowCount] = [gatherWeights(weights, rows), sumWeights(weights, rows)];
    const mean = computeWeightedMean(covered, coveredWeights);
    const variance =
      (computeWeightedMean(
        covered.map((value) => (value - mean) ** 2),
        coveredWeights,
      ) *
        rowCount) /
      Math.max(1, rowCount - 1);
    return {
      mean,
      ...estimateMean(toIdCounts({ rowCount, sum: mean * rowCount, baseMean }, rowsPerId), priorWeight, variance),
    };
  });
  return addExtras(rules, {
    mean: Float64Array.from(estimates, ({ mean }) => mean),
    expectedMean: Float64Array.from(estimates, ({ expected }) => expected),
    meanLow: Float64Array.from(estimates, ({ low }) => low),
    meanHigh: Float64Array.from(estimates, ({ high }) => high),
  });
}
