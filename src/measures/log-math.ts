// Log-space arithmetic and information terms, arranged to avoid cancellation.
import { type Cells, ContingencyCacheKey } from './measure.js';

/** Sums of log-factorials cancel. Up to this n they retain nine digits; above it, use `computeStirlingRemainder`. */
export const MAX_LOG_FACTORIAL = 2 ** 17;

const HALF_LOG_TWO_PI = 0.5 * Math.log(2 * Math.PI);
/** From this argument onwards, five terms of Stirling's series are exact to double precision. */
const MIN_SERIES_ARGUMENT = 16;

/** Returns `ln k! − (k·ln k − k)`: the log-factorial without the leading terms that cancel. */
export function computeStirlingRemainder(k: number): number {
  if (k >= MIN_SERIES_ARGUMENT) {
    const s = 1 / (k * k);
    const series = (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188)))) / k;
    return HALF_LOG_TWO_PI + 0.5 * Math.log(k) + series;
  }
  let scaled = 1;
  for (let factor = 1; factor <= k; factor++) scaled *= factor / k;
  return Math.log(scaled) + k;
}

/** Filled lazily, so that a small job computes only the entries that it reads. */
const logFactorialCache = new Float64Array(MAX_LOG_FACTORIAL + 1);

/** Returns `ln k!` for a positive `k` of any size, without the cache. */
export const computeUncachedLogFactorial = (k: number): number => k * Math.log(k) - k + computeStirlingRemainder(k);

function cacheLogFactorial(k: number): number {
  logFactorialCache[k] = computeUncachedLogFactorial(k);
  return logFactorialCache[k];
}

/** Returns `ln k!` for `k` up to `MAX_LOG_FACTORIAL`. */
export function computeLogFactorial(k: number): number {
  const cached = logFactorialCache[k];
  return cached > 0 || k < 2 ? cached : cacheLogFactorial(k);
}

/** Returns `ln(exp(a) + exp(b))` without overflow or underflow. */
export function logAddExp(a: number, b: number): number {
  const larger = Math.max(a, b);
  return larger === -Infinity ? larger : larger + Math.log1p(Math.exp(-Math.abs(a - b)));
}

/** Returns `count·ln(count/expected)`, given `excess = count/expected − 1`, or 0 for an empty cell. */
export function computeCellInformation(count: number, excess: number): number {
  return count === 0 ? 0 : count * Math.log1p(excess);
}

/** Returns n times the mutual information of a table's rows and columns, in nats. Transposing changes no bit. */
export function computeTableInformation(e: number, x: number, y: number, z: number): number {
  const d = e * z - x * y;
  const diagonal =
    computeCellInformation(e, d / ((e + x) * (e + y))) + computeCellInformation(z, d / ((z + x) * (z + y)));
  return (
    diagonal +
    (computeCellInformation(x, -d / ((x + e) * (x + z))) + computeCellInformation(y, -d / ((y + e) * (y + z))))
  );
}

/** Returns `1 − H(count/total)` in bits. It is accurate near ½, where it approaches 0. */
export function computePurity(count: number, total: number): number {
  const imbalance = Math.abs(total - 2 * count) / total;
  return imbalance === 1
    ? 1
    : ((1 + imbalance) * Math.log1p(imbalance) + (1 - imbalance) * Math.log1p(-imbalance)) / (2 * Math.LN2);
}

const purityCache = { key: new ContingencyCacheKey(), rule: Number.NaN, contrapositive: Number.NaN };

/** Returns the purity of the rule a → b, or of its contrapositive, not b → not a. */
export function computeRulePurity(cells: Cells, form: 'rule' | 'contrapositive'): number {
  if (purityCache.key.update(cells)) {
    purityCache.rule = computePurity(cells.x, cells.na);
    purityCache.contrapositive = computePurity(cells.x, cells.mb);
  }
  return form === 'rule' ? purityCache.rule : purityCache.contrapositive;
}
