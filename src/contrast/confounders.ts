// What changes a rule's confidence without any change in how its two sides are related.

import { computeMean } from '../core/typed-arrays.js';
import { conditionText } from '../data/condition.js';
import type { Transactions } from '../data/dataset.js';
import { createAddedItemTest } from '../data/steps/added-items.js';
import { computeHypergeometricVariance } from '../measures/exact-tests.js';
import type { Counts } from '../measures/measure.js';
import { sumCounts } from './comparisons.js';
import { fitCommonOddsRatio, type TablePair } from './interaction-test.js';

/** Each stratum of basket sizes ends at about this multiple of its start. */
const SIZE_STRATUM_GROWTH = 1.2;
/** Risk ratios, and the moments of basket sizes, differ if they do so by this many standard errors. */
const MIN_Z = 3;

/** Returns the number of items in each basket, without those that the preparation steps added. */
export function computeBasketSizes({ size, conditions, offsets, items, ancestors, steps }: Transactions): Int32Array {
  const texts = conditions.map(conditionText);
  const impliedNames = new Set(texts.flatMap((text) => ancestors?.get(text) ?? []));
  const isContextItem = createAddedItemTest({ item: steps?.item, derive: steps?.derive });
  const isCounted = Uint8Array.from(texts, (text) => Number(!impliedNames.has(text) && !isContextItem(text)));
  const sizes = new Int32Array(size);
  for (let row = 0; row < size; row++) {
    for (let index = offsets[row]; index < offsets[row + 1]; index++) sizes[row] += isCounted[items[index]];
  }
  return sizes;
}

/** Returns the stratum of each of `sizes`, and the mean size in each stratum. Each size up to 6 has one of its own. */
export function stratifySizes(sizes: Int32Array): { strata: Int32Array; meanSizes: number[] } {
  const levels = sizes.map((size) => (size === 0 ? -1 : Math.log(size) / Math.log(SIZE_STRATUM_GROWTH)));
  const sizesByLevel = Map.groupBy(sizes, (_, row) => levels[row]);
  const usedLevels = [...sizesByLevel.keys()].sort((a, b) => a - b);
  return {
    strata: levels.map((level) => usedLevels.indexOf(level)),
    meanSizes: usedLevels.map((level) => computeMean(Float64Array.from(sizesByLevel.get(level) ?? []))),
  };
}

/** Returns the cells of a table. */
const listCells = ({ n, na, nb, nab }: Counts): number[] => [nab, na - nab, nb - nab, n - na - nb + nab];

/**
 * Returns a table with the summed margins of `tables` and their Mantel-Haenszel odds ratio, scaled down to the
 * information within them. In a plain sum, two items that are popular in the same groups would be associated
 * (Simpson's paradox).
 */
export function poolWithinGroups(tables: readonly Counts[]): Counts {
  const sum = sumCounts(tables);
  let [concordant, discordant] = [0, 0];
  for (const { n, na, nb, nab } of tables) {
    concordant += (nab * (n - na - nb + nab)) / (n || 1);
    discordant += ((na - nab) * (nb - nab)) / (n || 1);
  }
  if (tables.length === 1 || computeHypergeometricVariance(sum) === 0) return sum;
  // The root of discordant * nab * (n - na - nb + nab) = concordant * (na - nab) * (nb - nab).
  const { n, na, nb } = sum;
  const linear = concordant * (na + nb) + discordant * (n - na - nb);
  const root = Math.sqrt(Math.max(0, linear ** 2 - 4 * (concordant - discordant) * concordant * na * nb));
  const nab =
    linear > 0 ? (2 * concordant * na * nb) / (linear + root) : (linear - root) / (2 * (concordant - discordant));
  const variance = tables.reduce((total, table) => total + computeHypergeometricVariance(table), 0);
  const scale = Math.min(1, variance / computeHypergeometricVariance(sum));
  const [e, x, y, z] = listCells({ ...sum, nab: Math.round(nab) || 0 }).map((count) => Math.round(scale * count));
  return { n: e + x + y + z, na: e + x, nb: e + y, nab: e };
}

/** Returns the mean of `transform(value)` over `histogram`, and the variance of that mean. */
function estimateMoment(histogram: readonly { value: number; count: number }[], transform: (value: number) => number) {
  const sumPowers = (power: number) =>
    histogram.reduce((sum, { value, count }) => sum + count * transform(value) ** power, 0);
  const [n, sum, squares] = [0, 1, 2].map(sumPowers);
  return { mean: sum / n, variance: Math.max(0, squares / n - (sum / n) ** 2) / n };
}

/**
 * Whether the number of items beside a rule's own differs between two sides, in its mean or its variance. `strata` are
 * the rule's counts in the baskets of each of `meanSizes`.
 */
export function differsInBasketSize(
  strata: readonly TablePair[],
  meanSizes: readonly number[],
  antecedentLength: number,
): boolean {
  const ruleItemCounts = [antecedentLength + 1, antecedentLength, 1, 0];
  const histograms = (['higher', 'lower'] as const).map((side) =>
    strata.flatMap((pair, stratum) =>
      listCells(pair[side]).map((count, cell) => ({ value: meanSizes[stratum] - ruleItemCounts[cell], count })),
    ),
  );
  const center = estimateMoment(histograms.flat(), (value) => value).mean;
  return [1, 2].some((power) => {
    const [a, b] = histograms.map((histogram) => estimateMoment(histogram, (value) => (value - center) ** power));
    return Math.abs(a.mean - b.mean) > MIN_Z * Math.sqrt(a.variance + b.variance) + 1e-9;
  });
}

/** The cells of the risk ratios of B given A, A given B, not B given not A, and not A given not B. */
const RISK_RATIO_CELLS = [
  [0, 1, 2, 3],
  [0, 2, 1, 3],
  [3, 2, 1, 0],
  [3, 1, 2, 0],
];

/** Estimates the log risk ratio of `counts`. Its variance counts a cell as at least that in the fit, `fittedNab`. */
function estimateRiskRatio(counts: Counts, fittedNab: number, order: readonly number[]) {
  const [observed, fitted] = [listCells(counts), listCells({ ...counts, nab: fittedNab })];
  const [hits, misses, otherHits, otherMisses] = order.map((index) => observed[index] + 0.5);
  const computeVariance = (index: number, total: number) =>
    Math.max(0, 1 / (Math.max(observed[index], fitted[index]) + 0.5) - 1 / total);
  return {
    value: Math.log(hits / (hits + misses)) - Math.log(otherHits / (otherHits + otherMisses)),
    variance: computeVariance(order[0], hits + misses) + computeVariance(order[2], otherHits + otherMisses),
  };
}

/**
 * Whether one side's popularity could explain the difference. Removing a side from random rows, or adding it to them,
 * changes the odds ratio but keeps one of the four risk ratios, so all four must differ.
 */
export function isExplainedByPopularity(pair: TablePair): boolean {
  const { excess } = fitCommonOddsRatio(pair);
  return RISK_RATIO_CELLS.some((order) => {
    const higher = estimateRiskRatio(pair.higher, pair.higher.nab - excess, order);
    const lower = estimateRiskRatio(pair.lower, pair.lower.nab + excess, order);
    return higher.value - lower.value < MIN_Z * Math.sqrt(higher.variance + lower.variance);
  });
}
