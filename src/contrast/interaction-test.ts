// The exact conditional test that two 2×2 tables have the same odds ratio (Bartlett 1935; Zelen 1971).
// Given all two-way margins, the pair of tables has one free value: a shift of the first table's examples.
import { computeLogFactorial, computeUncachedLogFactorial, MAX_LOG_FACTORIAL } from '../measures/log-math.js';
import type { Counts } from '../measures/measure.js';

/** The counts of one rule in two disjoint sets of rows. The alternative is a greater odds ratio in `higher`. */
export interface TablePair {
  higher: Counts;
  lower: Counts;
}

/** The cells of a `TablePair`. A shift adds to the first four and subtracts from the last four. */
type ShiftCells = readonly number[];

const SUM_TOLERANCE = 1e-13;
const MAX_ITERATIONS = 60;
const MAX_TILT = 40;

function toShiftCells({ higher: a, lower: b }: TablePair): ShiftCells {
  const [aNeither, bNeither] = [a.n - a.na - a.nb + a.nab, b.n - b.na - b.nb + b.nab];
  return [a.nab, aNeither, b.na - b.nab, b.nb - b.nab, a.na - a.nab, a.nb - a.nab, b.nab, bNeither];
}

const getMinShift = (cells: ShiftCells): number => -Math.min(cells[0], cells[1], cells[2], cells[3]);
const getMaxShift = (cells: ShiftCells): number => Math.min(cells[4], cells[5], cells[6], cells[7]);
const shiftCell = (cells: ShiftCells, index: number, shift: number): number =>
  cells[index] + (index < 4 ? shift : -shift);

/** Returns the probability of `shift + 1` divided by that of `shift`. It decreases with `shift`. */
function computeStepRatio(cells: ShiftCells, shift: number): number {
  let ratio = 1;
  for (let index = 0; index < 4; index++) ratio *= (cells[index + 4] - shift) / (cells[index] + shift + 1);
  return ratio;
}

function computeLogWeight(cells: ShiftCells, shift: number): number {
  let sum = 0;
  for (let index = 0; index < 8; index++) {
    const k = shiftCell(cells, index, shift);
    sum -= k <= MAX_LOG_FACTORIAL ? computeLogFactorial(k) : computeUncachedLogFactorial(k);
  }
  return sum;
}

/** Sums the unnormalised probabilities of the shifts from `minShift` up, each multiplied by `exp(tilt * shift)`. */
function sumWeights(cells: ShiftCells, tilt: number, minShift = getMinShift(cells)) {
  const [maxShift, factor] = [getMaxShift(cells), Math.exp(tilt)];
  let mode = minShift;
  for (let end = maxShift; mode < end;) {
    const middle = Math.floor((mode + end) / 2);
    if (factor * computeStepRatio(cells, middle) > 1) mode = middle + 1;
    else end = middle;
  }
  let [sum, firstMoment, secondMoment] = [1, 0, 0];
  for (let sign = -1; sign <= 1; sign += 2) {
    const stepCount = sign < 0 ? mode - minShift : maxShift - mode;
    for (let step = 1, term = 1; step <= stepCount && term > SUM_TOLERANCE; step++) {
      if (sign < 0) term /= factor * computeStepRatio(cells, mode - step);
      else term *= factor * computeStepRatio(cells, mode + step - 1);
      sum += term;
      firstMoment += sign * step * term;
      secondMoment += step * step * term;
    }
  }
  return {
    logSum: computeLogWeight(cells, mode) + tilt * mode + Math.log(sum),
    mean: mode + firstMoment / sum,
    variance: secondMoment / sum - (firstMoment / sum) ** 2,
  };
}

/** Finds the root of an increasing function in (`low`, `high`), by Newton's method with bisection as its safeguard. */
function findRoot(evaluate: (x: number) => { value: number; slope: number }, low: number, high: number, start: number) {
  let x = start;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const { value, slope } = evaluate(x);
    if (Math.abs(value) < 1e-7) break;
    if (value > 0) high = x;
    else low = x;
    const next = x - value / slope;
    x = next > low && next < high ? next : (low + high) / 2;
  }
  return x;
}

/**
 * Fits one odds ratio to both tables by maximum likelihood. `excess` is the number of examples of `pair.higher` above
 * that fit, and `information` is the log-likelihood ratio against it.
 */
export function fitCommonOddsRatio(pair: TablePair): { excess: number; information: number } {
  const cells = toShiftCells(pair);
  const [minShift, maxShift] = [getMinShift(cells), getMaxShift(cells)];
  if (minShift === maxShift) return { excess: 0, information: 0 };
  const computeLogRatio = (shift: number) => {
    let [ratio, slope] = [1, 0];
    for (let index = 0; index < 4; index++) {
      ratio *= (cells[index] + shift) / (cells[index + 4] - shift);
      slope += 1 / (cells[index] + shift) + 1 / (cells[index + 4] - shift);
    }
    return { value: Math.log(ratio), slope };
  };
  const shift = findRoot(computeLogRatio, minShift, maxShift, Math.min(maxShift - 0.5, Math.max(minShift + 0.5, 0)));
  const information = cells.reduce(
    (sum, count, index) => (count === 0 ? sum : sum + count * Math.log(count / shiftCell(cells, index, shift))),
    0,
  );
  return { excess: -shift, information };
}

/** Returns the logarithm of the exact one-sided p-value. */
export function computeLogInteractionP(pair: TablePair): number {
  const cells = toShiftCells(pair);
  return Math.min(0, sumWeights(cells, 0, 0).logSum - sumWeights(cells, 0).logSum);
}

/**
 * Tests the total shift of independent `strata`, each with an odds ratio of its own. Over several strata, `logP` is a
 * slightly conservative saddlepoint approximation (Bahadur and Rao 1960). `logRatio` estimates the logarithm of the
 * ratio of the odds ratios, and is 0 unless that is positive.
 */
export function testStratifiedInteraction(strata: readonly TablePair[]): { logP: number; logRatio: number } {
  const informative = strata.map(toShiftCells).filter((cells) => getMinShift(cells) < getMaxShift(cells));
  const sumStrata = (tilt: number) => {
    const total = { logSum: 0, mean: 0, variance: 0 };
    for (const cells of informative) {
      const { logSum, mean, variance } = sumWeights(cells, tilt);
      total.logSum += logSum;
      total.mean += mean;
      total.variance += variance;
    }
    return total;
  };
  // The continuity correction keeps the root finite where the observed total is the greatest possible.
  const targetMean = -0.5;
  const untilted = sumStrata(0);
  if (untilted.mean >= targetMean) return { logP: 0, logRatio: 0 };
  const computeMeanError = (tilt: number) => {
    const { mean, variance } = sumStrata(tilt);
    return { value: mean - targetMean, slope: variance };
  };
  const tilt = findRoot(computeMeanError, 0, MAX_TILT, Math.min(2, (targetMean - untilted.mean) / untilted.variance));
  if (informative.length === 1) {
    return { logP: sumWeights(informative[0], 0, 0).logSum - untilted.logSum, logRatio: tilt };
  }
  const { logSum, variance } = sumStrata(tilt);
  const logPrefactor = -Math.log(-Math.expm1(-tilt) * Math.sqrt(2 * Math.PI * variance));
  return { logP: logSum - untilted.logSum + Math.min(0, logPrefactor), logRatio: tilt };
}
