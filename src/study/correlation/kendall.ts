import { type Job, runTasks } from '../../core/executor.js';
import type { RunOptions } from '../../core/run.js';
import { ConcordanceCounter } from '../../kernels/concordance.js';
import type { DenseRanks } from '../../kernels/dense-ranks.js';
import { sumWeightsByLevel } from '../../rules/ranking.js';
import type { PairCorrelation } from './pearson.js';
import { groupPairsByDomain, type RankOrders, sortByLevel } from './rank-correlation.js';

interface KendallInput {
  levels: DenseRanks[];
  weight: Float64Array;
  pairs: [number, number][];
}

export const kendallJob: Job<KendallInput, number> = {
  name: 'kendall',
  stage: 'Correlating ranks',
  createTaskRunner({ levels, weight, pairs }) {
    const concordance = new ConcordanceCounter(weight);
    let xIndex = -1;
    return (task) => {
      const [i, j] = pairs[task];
      if (xIndex !== i) concordance.setX(sortByLevel(levels[i]));
      xIndex = i;
      return concordance.computeKendallScore(levels[j]);
    };
  },
};

/** Counts the rules, and the pairs of rules that are not tied in `levels`. */
function countUntiedPairs(levels: DenseRanks, weight: Float64Array): { rules: number; untied: number } {
  let rules = 0;
  let untied = 0;
  for (const tiedCount of sumWeightsByLevel(levels, weight)) {
    untied += rules * tiedCount;
    rules += tiedCount;
  }
  return { rules, untied };
}

/** Computes Kendall's τ-b for each pair of `orders`, over the rules on which both are defined. */
export async function correlateKendall(orders: RankOrders, runOptions: RunOptions): Promise<PairCorrelation> {
  const { levels } = orders;
  const results = levels.map((): ReturnType<PairCorrelation>[] => []);
  for (const { weight, measures, pairs } of groupPairsByDomain(orders)) {
    const ties: ReturnType<typeof countUntiedPairs>[] = [];
    for (const measure of measures) ties[measure] = countUntiedPairs(levels[measure], weight);
    const storeResult = (i: number, j: number, score: number): void => {
      const rho = score / Math.sqrt(ties[i].untied * ties[j].untied);
      results[i][j] = results[j][i] = { rho, rules: ties[i].rules };
    };
    for (const [i, j] of pairs) if (i === j) storeResult(i, i, ties[i].untied);
    // The kernel's Fenwick tree is indexed by y, so the order with fewer distinct ranks is y.
    const taskPairs = pairs
      .filter(([i, j]) => i !== j)
      .map(([i, j]): [number, number] => (levels[i].maxRank < levels[j].maxRank ? [j, i] : [i, j]))
      .sort(([a], [b]) => a - b);
    const scores = await runTasks(kendallJob, { levels, weight, pairs: taskPairs }, taskPairs.length, runOptions);
    for (const [index, [xIndex, yIndex]] of taskPairs.entries()) storeResult(xIndex, yIndex, scores[index]);
  }
  return (i, j) => results[i][j];
}
