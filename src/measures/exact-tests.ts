// One-sided exact tests of a contingency table: Fisher's against independence, and the binomial against equilibrium.
// Each test caches its last result privately, to avoid allocation. Only numbers are exported, so the cache is unobservable.

import {
  computeCellInformation,
  computeLogFactorial,
  computeStirlingRemainder,
  computeTableInformation,
  MAX_LOG_FACTORIAL,
} from './log-math.js';
import { type Cells, ContingencyCacheKey, type Counts, createCells, setCells } from './measure.js';

/** A tail sum ends at the first term below this fraction of the partial sum. */
const SUM_TOLERANCE = 1e-14;
/** Below this value of ln p, ln(1 − p) is negligible. */
const NEGLIGIBLE_LOG_P = -40;

/**
 * The result of a test for `key`: p, the probability of at least the observed number of examples, and 1 − p.
 * It stores the smaller of the two as a logarithm, so both retain their precision.
 */
class TailProbability {
  readonly key = new ContingencyCacheKey();
  logSmaller = Number.NaN;
  larger = Number.NaN;
  isPSmaller = false;

  /** `logTail` is the logarithm of the probability that `tail` names. */
  setLogTail(tail: 'p' | 'complement', logTail: number): void {
    this.logSmaller = logTail;
    this.larger = logTail < NEGLIGIBLE_LOG_P ? 1 : 1 - Math.exp(logTail);
    this.isPSmaller = tail === 'p';
  }

  get complement(): number {
    return this.isPSmaller ? this.larger : Math.exp(this.logSmaller);
  }

  /** `ln((1 − p)/p)`, which still orders results where p rounds to 0 or to 1. */
  get logOdds(): number {
    const logRatio = this.logSmaller < NEGLIGIBLE_LOG_P ? this.logSmaller : this.logSmaller - Math.log(this.larger);
    return this.isPSmaller ? 0 - logRatio : logRatio;
  }
}

/** Returns the log-probability of a table, given its margins. Terms are paired so that transposing changes no bit. */
function computeHypergeometricLogMass(e: number, x: number, y: number, z: number): number {
  const n = e + x + y + z;
  if (n > MAX_LOG_FACTORIAL) return computeLargeHypergeometricLogMass(e, x, y, z);
  const marginTerms =
    computeLogFactorial(e + x) + computeLogFactorial(e + y) + (computeLogFactorial(z + x) + computeLogFactorial(z + y));
  const cellTerms = computeLogFactorial(e) + computeLogFactorial(z) + (computeLogFactorial(x) + computeLogFactorial(y));
  return marginTerms - computeLogFactorial(n) - cellTerms;
}

function computeLargeHypergeometricLogMass(e: number, x: number, y: number, z: number): number {
  const remainder = computeStirlingRemainder;
  const marginTerms = remainder(e + x) + remainder(e + y) + (remainder(z + x) + remainder(z + y));
  const cellTerms = remainder(e) + remainder(z) + (remainder(x) + remainder(y));
  return marginTerms - remainder(e + x + y + z) - cellTerms - computeTableInformation(e, x, y, z);
}

/** Returns the log-probability of at least `e` in the first cell. `e` must exceed its expected value. */
function computeHypergeometricLogTail(e: number, x: number, y: number, z: number): number {
  let sum = 1;
  for (let step = 0, term = 1; term > SUM_TOLERANCE * sum; step++) {
    term *= ((x - step) * (y - step)) / ((e + step + 1) * (z + step + 1));
    sum += term;
  }
  return computeHypergeometricLogMass(e, x, y, z) + Math.log(sum);
}

const fisherCache = new TailProbability();

function runFisherTest(cells: Cells): TailProbability {
  if (fisherCache.key.update(cells)) {
    const { n, e, x, y, z, d } = cells;
    if (e === 0 || z === 0) fisherCache.setLogTail('complement', -Infinity);
    else if (2 * d > n) fisherCache.setLogTail('p', computeHypergeometricLogTail(e, x, y, z));
    else fisherCache.setLogTail('complement', computeHypergeometricLogTail(x + 1, e - 1, z - 1, y + 1));
  }
  return fisherCache;
}

/** Returns the p-value of Fisher's one-sided exact test against independence. */
export function computeFisherP(cells: Cells): number {
  const { isPSmaller, logSmaller, larger } = runFisherTest(cells);
  return isPSmaller ? Math.exp(logSmaller) : larger;
}

/** Returns 1 − p of Fisher's test. */
export const computeFisherComplement = (cells: Cells): number => runFisherTest(cells).complement;

/** Returns `ln((1 − p)/p)` of Fisher's test. */
export const computeFisherLogOdds = (cells: Cells): number => runFisherTest(cells).logOdds;

/** Returns the natural logarithm of Fisher's one-sided p. It is accurate even where p underflows. */
export function computeLogFisherP(cells: Cells): number {
  const { isPSmaller, logSmaller } = runFisherTest(cells);
  return isPSmaller ? logSmaller : Math.log1p(0 - Math.exp(logSmaller));
}

/** Returns the variance of `nab` under independence, given the margins. */
export const computeHypergeometricVariance = ({ n, na, nb }: Counts): number =>
  n > 1 ? (na * (n - na) * nb * (n - nb)) / (n * n * (n - 1)) : 0;

/** ln 0.01 plus a tolerance, so that a probability of exactly 1% passes despite rounding. */
const LOG_ONE_PERCENT = Math.log(0.01) + 1e-9;
const NORMAL_QUANTILE_99 = 2.326;

/** Returns the smallest number of examples that is exceeded with probability at most 1% under independence. */
export function computeHypergeometricQuantile99({ n, na, nb, ma, mb }: Cells): number {
  const minCount = Math.max(0, na - mb);
  const maxCount = Math.min(na, nb);
  if (minCount === maxCount) return maxCount;
  const probe = createCells(n, na, nb, maxCount);
  const isAtLeastQuantile = (count: number): boolean =>
    count >= maxCount || computeLogFisherP(setCells(probe, na, nb, count + 1)) <= LOG_ONE_PERCENT;
  const deviation = Math.sqrt((na * ma * nb * mb) / (n - 1)) / n;
  let count = Math.min(maxCount, Math.max(minCount, Math.round((na * nb) / n + NORMAL_QUANTILE_99 * deviation)));
  while (count > minCount && isAtLeastQuantile(count - 1)) count--;
  while (!isAtLeastQuantile(count)) count++;
  return count;
}

function computeBinomialLogMass(successes: number, failures: number): number {
  const trials = successes + failures;
  if (trials <= MAX_LOG_FACTORIAL) {
    return (
      computeLogFactorial(trials) - computeLogFactorial(successes) - computeLogFactorial(failures) - trials * Math.LN2
    );
  }
  const imbalance = (successes - failures) / trials;
  const information = computeCellInformation(successes, imbalance) + computeCellInformation(failures, -imbalance);
  const remainder = computeStirlingRemainder;
  return remainder(trials) - remainder(successes) - remainder(failures) - information;
}

/** Returns the log-probability of at least `successes` at probability ½. `successes` must exceed `failures`. */
function computeBinomialLogTail(successes: number, failures: number): number {
  // By symmetry, a majority in an odd number of trials has probability exactly ½.
  if (successes === failures + 1) return -Math.LN2;
  let sum = 1;
  for (let step = 0, term = 1; term > SUM_TOLERANCE * sum; step++) {
    term *= (failures - step) / (successes + step + 1);
    sum += term;
  }
  return computeBinomialLogMass(successes, failures) + Math.log(sum);
}

const binomialCache = new TailProbability();

function runBinomialTest(cells: Cells): TailProbability {
  if (binomialCache.key.update(cells)) {
    const { e, x } = cells;
    if (e > x) binomialCache.setLogTail('p', computeBinomialLogTail(e, x));
    else binomialCache.setLogTail('complement', e === 0 ? -Infinity : computeBinomialLogTail(x + 1, e - 1));
  }
  return binomialCache;
}

/** Returns 1 − p of the one-sided exact binomial test of a rule's confidence against ½. */
export const computeBinomialComplement = (cells: Cells): number => runBinomialTest(cells).complement;

/** Returns `ln((1 − p)/p)` of the binomial test. */
export const computeBinomialLogOdds = (cells: Cells): number => runBinomialTest(cells).logOdds;
