import type { RuleStatistics } from './statistics.js';
import { FeasibleRange, getPrecision, type Tolerance } from './statistics.js';

/** Counts are stored as 32-bit integers. */
export const MAX_N = 2 ** 31 - 1;

/** Returns the n that is consistent with every rule's `nab` and support, if it is unique. */
export function inferNFromCounts(
  statistics: RuleStatistics,
  nab: ArrayLike<number>,
  tolerance: Tolerance,
): number | undefined {
  const [combinedRange, ruleRange] = [
    new FeasibleRange(statistics, tolerance),
    new FeasibleRange(statistics, tolerance),
  ];
  for (let rule = 0; rule < statistics.size; rule++) {
    ruleRange.reset(rule).intersectQuotient(nab[rule], nab[rule], 'support');
    combinedRange.low = Math.max(combinedRange.low, ruleRange.low);
    combinedRange.high = Math.min(combinedRange.high, ruleRange.high);
  }
  return combinedRange.countIntegers() === 1 ? Math.ceil(combinedRange.low) : undefined;
}

/** Returns the denominator of the simplest fraction in [`low`, `high`], by continued fractions. */
function findSimplestDenominator(low: number, high: number): number {
  let [previous, current] = [1, 0];
  while (Math.ceil(low) > high && current <= MAX_N) {
    const integerPart = Math.floor(low);
    [previous, current] = [current, integerPart * current + previous];
    [low, high] = [1 / (high - integerPart), 1 / (low - integerPart)];
  }
  return Math.ceil(low) * current + previous;
}

/** An n is accepted if rounded supports would fit it by chance with a probability below this. */
const MAX_CHANCE_FIT_PROBABILITY = 1e-4;
const CHANCE_FIT_SAMPLE_SIZE = 1000;

/** Returns the smallest n that makes every support an integer count, unless it could fit by chance. */
export function findSmallestN(statistics: RuleStatistics, tolerance: Tolerance): number | undefined {
  const [ruleSupport, antecedentSupport, consequentSupport] = [0, 1, 2].map(
    () => new FeasibleRange(statistics, tolerance),
  );
  const widths = new Map<number, number>();
  let n = 1;
  const refineN = (rule: number): boolean => {
    ruleSupport.reset(rule).intersectProduct(1, 'support');
    antecedentSupport
      .reset(rule)
      .intersectProduct(1, 'antecedentSupport')
      .intersectQuotient(ruleSupport.low, ruleSupport.high, 'confidence');
    consequentSupport
      .reset(rule)
      .intersectProduct(1, 'consequentSupport')
      .intersectQuotient(ruleSupport.low / antecedentSupport.high, ruleSupport.high / antecedentSupport.low, 'lift');
    for (const { low, high } of [ruleSupport, antecedentSupport, consequentSupport]) {
      if (!(low <= high)) return false;
      n *= findSimplestDenominator(n * low, n * high);
      if (!(n <= MAX_N)) return false;
      if (rule < CHANCE_FIT_SAMPLE_SIZE) widths.set(Number(high.toPrecision(5)), high - low);
    }
    return true;
  };
  // The smallest support has the smallest absolute error, so it is applied first.
  const supports = statistics.columns.support ?? [];
  let rarestRule = 0;
  for (let rule = 1; rule < supports.length; rule++) if (supports[rule] < supports[rarestRule]) rarestRule = rule;
  if (!refineN(rarestRule)) return undefined;
  for (let rule = 0; rule < statistics.size; rule++) if (!refineN(rule)) return undefined;
  const chanceFitProbability = [...widths.values()].reduce((product, width) => product * Math.min(width * n, 1), n);
  return chanceFitProbability < MAX_CHANCE_FIT_PROBABILITY ? n : undefined;
}

/** Returns the maximum number of decimals and of significant digits in the support columns. */
export function getSupportPrecision({ columns }: RuleStatistics): { decimals: number; digits: number } {
  const precisions = [columns.support, columns.antecedentSupport, columns.consequentSupport].map(getPrecision);
  return {
    decimals: Math.max(...precisions.map(({ decimals }) => decimals)),
    digits: Math.max(...precisions.map(({ digits }) => digits)),
  };
}
