import type { Job } from '../../core/executor.js';
import type { RunOptions } from '../../core/run.js';
import { MAX_BIN_COUNT, WeightedValues } from '../../kernels/weighted-values.js';
import { isRoundingNoise } from '../correlation/pearson.js';
import { type CachedScores, forEachScoreBatch } from '../scoring/score-cache.js';
import { getScoredMeasures, runScoreTasks, type Scores } from '../scoring/scores.js';
import { Bins } from './bins.js';

export interface Histogram {
  /** One more than `counts`. A bin includes its lower edge, and the last bin both. */
  edges: number[];
  counts: number[];
}

/**
 * The distribution of one measure over all rules. Statistics are of the finite values, and NaN if there are too few.
 */
export interface Distribution {
  measure: string;
  /** The number of rules with a finite value. */
  finite: number;
  positiveInfinite: number;
  negativeInfinite: number;
  undefined: number;
  min: number;
  max: number;
  mean: number;
  /** The sample standard deviation. */
  deviation: number;
  skewness: number;
  /** Excess kurtosis, which is 0 for a normal distribution. */
  kurtosis: number;
  /** Linearly interpolated, as R and NumPy do by default. */
  quartiles: number[];
  histogram: Histogram;
}

const HISTOGRAM_BINS = 40;

/** Creates the bins used to find order statistics. Each histogram bin is split into a power of two of them. */
function createFineBins({ min, max }: WeightedValues, size: number): Bins {
  let count = HISTOGRAM_BINS;
  while (8 * count < size && 2 * count <= MAX_BIN_COUNT) count *= 2;
  return new Bins(min, max, count);
}

function computeQuartiles(values: WeightedValues): number[] {
  const positions = [0.25, 0.5, 0.75].map((fraction) => fraction * (values.finiteWeight - 1));
  if (values.finiteWeight === 0) return positions.map(() => Number.NaN);
  const ranks = positions.flatMap((position) => [Math.floor(position), Math.ceil(position)]).sort((a, b) => a - b);
  const orderStatistics = values.findOrderStatistics(ranks);
  return positions.map((position) => {
    const low = orderStatistics[ranks.indexOf(Math.floor(position))];
    const high = orderStatistics[ranks.indexOf(Math.ceil(position))];
    return low + (position % 1) * (high - low);
  });
}

function computeHistogram(values: WeightedValues, bins: Bins, fineBins: Bins): Histogram {
  const step = fineBins.count / bins.count;
  const counts: number[] = [];
  for (let bin = 0; bin < fineBins.count; bin += step)
    counts.push(values.getWeightBelowBin(bin + step) - values.getWeightBelowBin(bin));
  return { edges: bins.getEdges(), counts };
}

function computeDistribution(measure: string, column: Float64Array, weights: Float64Array): Distribution {
  const values = new WeightedValues(column, weights);
  const { finiteWeight: finite, min, max, mean } = values;
  const fineBins = createFineBins(values, column.length);
  const [secondMoment, thirdMoment, fourthMoment] = values.computeBinsAndMoments(fineBins);
  const isConstant = isRoundingNoise(Math.sqrt(secondMoment), mean);
  const histogram = computeHistogram(values, new Bins(min, max, isConstant ? 1 : HISTOGRAM_BINS), fineBins);
  return {
    measure,
    finite,
    positiveInfinite: values.positiveInfiniteWeight,
    negativeInfinite: values.negativeInfiniteWeight,
    undefined: values.nanWeight,
    min,
    max,
    mean,
    deviation: finite < 2 ? Number.NaN : isConstant ? 0 : Math.sqrt((secondMoment * finite) / (finite - 1)),
    skewness: isConstant ? Number.NaN : thirdMoment / secondMoment ** 1.5,
    kurtosis: isConstant ? Number.NaN : fourthMoment / secondMoment ** 2 - 3,
    quartiles: computeQuartiles(values),
    histogram,
  };
}

export const distributionJob: Job<CachedScores, Distribution> = {
  name: 'distribution',
  stage: 'Summarising',
  createTaskRunner(scores) {
    const measures = getScoredMeasures(scores);
    return (index) => computeDistribution(measures[index].id, scores.cachedColumns[index].values, scores.tables.weight);
  },
};

export async function computeDistributions(scores: Scores, runOptions: RunOptions): Promise<Distribution[]> {
  const distributions: Distribution[] = [];
  await forEachScoreBatch(scores, distributionJob.stage, runOptions, async (batch, batchOptions) => {
    distributions.push(...(await runScoreTasks(distributionJob, batch, batch.measures.length, batchOptions)));
  });
  return distributions;
}
