import { findFirstIndex } from '../core/binary-search.js';

/** The rows that a rule covers in one part of the data. For a class, an outcome is 1 or 0 and a mean is a confidence. */
export interface Observation {
  rowCount: number;
  /** The sum of their outcomes. */
  sum: number;
  /** The mean outcome of all rows in that part. */
  baseMean: number;
}

/** A rule that was selected on the training rows of a fold. */
export interface ValidatedRule {
  training: Observation;
  heldOut: Observation;
}

/** An estimate of a rule's mean outcome on new rows, with its 95% interval. */
export interface Estimate {
  expected: number;
  low: number;
  high: number;
}

/** The prior weight of rules that have not been validated. */
export const DEFAULT_PRIOR_WEIGHT = 10;
/** Even a rule with no counter-example in any fold is not certain. */
const MIN_PRIOR_WEIGHT = 2;
const MAX_PRIOR_WEIGHT = 2 ** 30;
const Z_95 = 1.96;

const getExcess = ({ rowCount, sum, baseMean }: Observation): number => sum - rowCount * baseMean;

/**
 * Returns the weight m of the m-estimate (sum + m * baseMean) / (rowCount + m) at which the training figures of `rules`
 * predict their held-out figures without bias. It is Infinity when they do no better than the base mean there.
 */
export function fitPriorWeight(rules: readonly ValidatedRule[]): number {
  const counted = rules.filter(({ training, heldOut }) => training.rowCount > 0 && heldOut.rowCount > 0);
  if (counted.length === 0) return DEFAULT_PRIOR_WEIGHT;
  const computeBias = (weight: number): number =>
    counted.reduce((bias, { training, heldOut }) => {
      const predicted = (heldOut.rowCount * getExcess(training)) / (training.rowCount + weight);
      // Dividing by the rule's size gives small rules, whose bias is the largest, the same weight as large ones.
      return bias + (predicted - getExcess(heldOut)) / training.rowCount;
    }, 0);
  const weight = findFirstIndex(MIN_PRIOR_WEIGHT, MAX_PRIOR_WEIGHT, (candidate) => computeBias(candidate) <= 0);
  return weight < MAX_PRIOR_WEIGHT ? weight : Infinity;
}

/** Returns the m-estimate, and the variance that the uncertain size of its correction adds. */
function shrinkMean(observation: Observation, priorWeight: number): { expected: number; addedVariance: number } {
  const expected = observation.baseMean + getExcess(observation) / (observation.rowCount + priorWeight);
  return { expected, addedVariance: (observation.sum / observation.rowCount - expected) ** 2 / 2 };
}

/** Estimates a confidence. The interval is Wilson's, at the number of rows that gives the estimate's variance. */
export function estimateConfidence(observation: Observation, priorWeight: number): Estimate {
  const { expected, addedVariance } = shrinkMean(observation, priorWeight);
  const rowVariance = expected * (1 - expected);
  const inverseCount = 1 / observation.rowCount + (rowVariance > 0 ? addedVariance / rowVariance : 0);
  const spread = Z_95 ** 2 * inverseCount;
  const center = (expected + spread / 2) / (1 + spread);
  const halfWidth = Math.sqrt(spread * rowVariance + spread ** 2 / 4) / (1 + spread);
  return { expected, low: Math.max(0, center - halfWidth), high: Math.min(1, center + halfWidth) };
}

/** Estimates the mean of a number whose variance among the covered rows is `rowVariance`. */
export function estimateMean(observation: Observation, priorWeight: number, rowVariance: number): Estimate {
  const { expected, addedVariance } = shrinkMean(observation, priorWeight);
  const halfWidth = Z_95 * Math.sqrt(rowVariance / observation.rowCount + addedVariance);
  return { expected, low: expected - halfWidth, high: expected + halfWidth };
}
