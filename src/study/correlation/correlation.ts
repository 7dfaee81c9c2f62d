import type { RunOptions } from '../../core/run.js';
import { sumValues } from '../../core/typed-arrays.js';
import type { ContingencyTables, Measure } from '../../measures/measure.js';
import type { CorrelationOptions } from '../options.js';
import { createLazyScores, getScoredMeasures, type Scores } from '../scoring/scores.js';
import { correlatePearson, type PairCorrelation } from './pearson.js';
import { computeRankOrders, correlateSpearman } from './rank-correlation.js';

/** The correlation matrix of the measures on one rule set. */
export interface Correlation {
  method: 'pearson' | 'spearman' | 'kendall';
  measures: string[];
  /** NaN where a measure does not vary on the pair's rules. */
  matrix: number[][];
  /** The number of rules from which each entry is computed. */
  counts: number[][];
  /** The number of rules in the set. */
  rules: number;
  /** Measures that are constant on these rules, up to rounding error. They have no correlation. */
  constant: string[];
  /** True below `MIN_RULE_COUNT` rules or `MIN_TABLE_COUNT` distinct tables. The graphs then have no edge. */
  tooFew: boolean;
  /** The size of the seeded sample, if the matrix was computed from one. */
  sampled?: number;
}

/** Below these, a high correlation is too likely to be chance. */
export const MIN_RULE_COUNT = 10;
const MIN_TABLE_COUNT = 5;

/** Rank correlations store an integer per table and measure, so above this number of tables they use a sample. */
const MAX_RANKED_TABLES = 2_000_000;

function buildCorrelation(scores: Scores, method: Correlation['method'], correlatePair: PairCorrelation): Correlation {
  const measures = getScoredMeasures(scores).map(({ id }) => id);
  const matrix = measures.map((): number[] => []);
  const counts = measures.map((): number[] => []);
  for (let i = 0; i < measures.length; i++) {
    for (let j = i; j < measures.length; j++) {
      const { rho, rules } = correlatePair(i, j);
      // Rounding removes the digits that depend on summation order, so equivalent measures get exactly 1.
      matrix[i][j] = matrix[j][i] = Math.round(rho * 1e12) / 1e12 + 0;
      counts[i][j] = counts[j][i] = rules;
    }
  }
  const rules = sumValues(scores.tables.weight);
  return {
    method,
    measures,
    matrix,
    counts,
    rules,
    constant: measures.filter((_, i) => Number.isNaN(matrix[i][i])),
    tooFew: rules < MIN_RULE_COUNT || scores.tables.size < MIN_TABLE_COUNT,
  };
}

/** Correlates every pair of measures. Above `maxRankedTables` tables, rank methods sample that number of rules. */
export async function correlateScores(
  scores: Scores,
  options: CorrelationOptions & RunOptions,
  maxRankedTables = MAX_RANKED_TABLES,
): Promise<Correlation> {
  const { method = 'pearson' } = options;
  if (method === 'pearson') return buildCorrelation(scores, method, await correlatePearson(scores, options));
  const orders = await computeRankOrders(scores, maxRankedTables, options);
  const correlateOrders = method === 'kendall' ? (await import('./kendall.js')).correlateKendall : correlateSpearman;
  const correlatePair = await correlateOrders(orders, options);
  const { orderIndexes } = orders;
  const correlation = buildCorrelation(scores, method, (i, j) =>
    correlatePair(Math.min(orderIndexes[i], orderIndexes[j]), Math.max(orderIndexes[i], orderIndexes[j])),
  );
  return orders.isSample ? { ...correlation, sampled: maxRankedTables } : correlation;
}

export function correlateMeasures(
  tables: ContingencyTables,
  measures: readonly Measure[],
  options: CorrelationOptions & RunOptions = {},
): Promise<Correlation> {
  return correlateScores(createLazyScores(tables, measures, options.nonFinite === 'paper'), options);
}
