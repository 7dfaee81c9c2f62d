import { sortIntoBuckets } from '../../core/counting-sort.js';
import { allocateSharedBuffer, type Job } from '../../core/executor.js';
import { type RunOptions, reportProgress } from '../../core/run.js';
import { gatherValues } from '../../core/typed-arrays.js';
import { BLOCK_ROWS, CrossProducts } from '../../kernels/cross-products.js';
import { computeDenseRanks, type DenseRanks } from '../../kernels/dense-ranks.js';
import type { ContingencyTables } from '../../measures/measure.js';
import { computeRankKeys, scoreTables } from '../../measures/score.js';
import { computeLevelRanks } from '../../rules/ranking.js';
import { getScoredMeasures, runScoreTasks, type Scores, toSharedArray, toSharedTables } from '../scoring/scores.js';
import { sampleTables } from '../scoring/table-sampling.js';
import { type PairCorrelation, PairMoments } from './pearson.js';

/** The dense ranks of each measure on some tables: the input of a rank correlation. */
export interface RankOrders {
  /** The distinct orders. Ranks ascend with the measure's value, whichever direction is better. */
  levels: DenseRanks[];
  /** Each measure's index in `levels`. Many measures order the rules identically. */
  orderIndexes: number[];
  weight: Float64Array;
  isSample: boolean;
}

interface OrderingInput extends Scores {
  sample?: ContingencyTables & { indexes: Int32Array };
  output: Int32Array;
}

export const orderingJob: Job<OrderingInput, number> = {
  name: 'ordering',
  stage: 'Ranking',
  createTaskRunner(input) {
    const { sample, cachedColumns, output } = input;
    const tables = sample ?? input.tables;
    const measures = getScoredMeasures(input);
    const getSortValues = (index: number): Float64Array => {
      const measure = measures[index];
      const cached = cachedColumns && (cachedColumns[index].keys ?? cachedColumns[index].values);
      const computeValues = measure.rankKey ? computeRankKeys : scoreTables;
      const values = !cached ? computeValues(measure, tables) : sample ? gatherValues(cached, sample.indexes) : cached;
      return measure.rankKey && measure.better === 'lower' ? values.map((key) => -key) : values;
    };
    return (index) => {
      const { ranks, maxRank } = computeDenseRanks(getSortValues(index));
      output.set(ranks, index * tables.size);
      return maxRank;
    };
  },
};

function areArraysEqual(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return index === a.length && index === b.length;
}

/** Ranks every table or, above `maxTables` tables, those of a seeded sample of that number of rules. */
export async function computeRankOrders(
  scores: Scores,
  maxTables: number,
  runOptions: RunOptions & { seed?: number },
): Promise<RankOrders> {
  const localSample =
    scores.tables.size > maxTables ? sampleTables(scores.tables, maxTables, runOptions.seed) : undefined;
  const sample = localSample && { ...toSharedTables(localSample), indexes: toSharedArray(localSample.indexes) };
  const { size, weight } = sample ?? scores.tables;
  const output = new Int32Array(allocateSharedBuffer(4 * size * scores.measures.length));
  const maxRanks = await runScoreTasks(orderingJob, { ...scores, sample, output }, scores.measures.length, runOptions);
  const levels: DenseRanks[] = [];
  const orderIndexes = maxRanks.map((maxRank, index) => {
    const ranks = output.subarray(index * size, (index + 1) * size);
    const existingIndex = levels.findIndex((other) => other.maxRank === maxRank && areArraysEqual(other.ranks, ranks));
    return existingIndex >= 0 ? existingIndex : levels.push({ ranks, maxRank }) - 1;
  });
  return { levels, orderIndexes, weight, isSample: sample !== undefined };
}

/** Sorts table indexes by ascending dense rank. Those of rank r end at `ends[r]` in `order`. */
export function sortByLevel({ ranks, maxRank }: DenseRanks): { order: Int32Array; ends: Int32Array } {
  const { order, starts } = sortIntoBuckets(ranks, maxRank + 1);
  return { order, ends: starts.subarray(1) };
}

/** Pairs of measures that are both defined on the same tables. `weight` is zero on all other tables. */
export interface PairDomain {
  weight: Float64Array;
  /** The measures that occur in `pairs`, in ascending order. */
  measures: number[];
  pairs: [number, number][];
}

function listUndefinedTables({ ranks }: DenseRanks): number[] {
  const tables: number[] = [];
  for (let table = ranks.indexOf(0); table >= 0; table = ranks.indexOf(0, table + 1)) tables.push(table);
  return tables;
}

/**
 * Groups the pairs i ≤ j by the tables on which both are defined. Measures tend to be undefined on the same tables, as
 * when nb = n, so there are few groups.
 */
export function groupPairsByDomain({ levels, weight }: RankOrders): PairDomain[] {
  const undefinedSets: number[][] = [];
  const internSet = (tables: number[]): number => {
    const existingIndex = undefinedSets.findIndex((other) => areArraysEqual(other, tables));
    return existingIndex >= 0 ? existingIndex : undefinedSets.push(tables) - 1;
  };
  const setIndexes = levels.map((order) => internSet(listUndefinedTables(order)));
  const unions = undefinedSets
    .slice()
    .map((a, _, all) => all.map((b) => internSet([...new Set([...a, ...b])].sort((x, y) => x - y))));
  const pairsBySet = undefinedSets.map((): [number, number][] => []);
  for (let i = 0; i < levels.length; i++) {
    for (let j = i; j < levels.length; j++) pairsBySet[unions[setIndexes[i]][setIndexes[j]]].push([i, j]);
  }
  return pairsBySet.map((pairs, setIndex) => {
    const domainWeight = toSharedArray(weight.slice());
    for (const table of undefinedSets[setIndex]) domainWeight[table] = 0;
    return { weight: domainWeight, measures: [...new Set(pairs.flat())].sort((a, b) => a - b), pairs };
  });
}

function gatherRanks(meanRanks: Float64Array, denseRanks: Int32Array, output: Float64Array): void {
  for (let row = 0; row < denseRanks.length; row++) output[row] = meanRanks[denseRanks[row]];
}

async function computeRankMoments(
  { levels }: RankOrders,
  { measures, weight }: PairDomain,
  runOptions: RunOptions,
): Promise<PairMoments> {
  const ranks = measures.map((measure) => computeLevelRanks(levels[measure], weight, 'mean'));
  const moments = new PairMoments(levels.length);
  const products = new CrossProducts(measures.length);
  for (let start = 0; start < weight.length; start += BLOCK_ROWS) {
    const weights = weight.subarray(start, start + BLOCK_ROWS);
    products.weights.set(weights);
    for (const [index, measure] of measures.entries()) {
      gatherRanks(ranks[index], levels[measure].ranks.subarray(start, start + BLOCK_ROWS), products.columns[index]);
    }
    moments.addRows(products, weights.length, measures);
    await reportProgress(runOptions, 'Correlating ranks', start, weight.length);
  }
  return moments;
}

/** Computes Spearman's ρ for each pair of `orders`, re-ranked over the rules on which both are defined. */
export async function correlateSpearman(orders: RankOrders, runOptions: RunOptions): Promise<PairCorrelation> {
  const momentsByPair = orders.levels.map((): PairMoments[] => []);
  for (const domain of groupPairsByDomain(orders)) {
    const moments = await computeRankMoments(orders, domain, runOptions);
    for (const [i, j] of domain.pairs) momentsByPair[i][j] = moments;
  }
  return (i, j) => momentsByPair[i][j].correlatePair(i, j);
}
