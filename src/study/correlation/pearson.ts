import type { Job } from '../../core/executor.js';
import type { RunOptions } from '../../core/run.js';
import { BLOCK_ROWS, CrossProducts } from '../../kernels/cross-products.js';
import { scoreColumns } from '../../measures/score.js';
import {
  countBlocks,
  getBlockRange,
  getScoredMeasures,
  runScoreTasks,
  type Scores,
  TABLES_PER_TASK,
} from '../scoring/scores.js';

/** Returns the correlation of measures i ≤ j, and the number of rules from which it is computed. */
export type PairCorrelation = (i: number, j: number) => { rho: number; rules: number };

const [WEIGHT, MEAN_I, MEAN_J, SQUARES_I, SQUARES_J, PRODUCTS, FIELD_COUNT] = [0, 1, 2, 3, 4, 5, 6];

/** A standard deviation below this fraction of the mean, or below `MIN_DEVIATION`, is rounding error. */
const MIN_RELATIVE_DEVIATION = 1e-12;
const MIN_DEVIATION = 1e-15;

export function isRoundingNoise(deviation: number, mean: number): boolean {
  return !(deviation > MIN_DEVIATION && deviation > MIN_RELATIVE_DEVIATION * Math.abs(mean));
}

/**
 * Means and centred sums for every pair of measures, each over the rules on which both are finite. Partitions are
 * merged by the numerically stable update of Chan, Golub and LeVeque.
 */
export class PairMoments {
  readonly fields: Float64Array;
  private readonly measureCount: number;
  private readonly partition = new Float64Array(FIELD_COUNT);

  constructor(measureCount: number) {
    this.measureCount = measureCount;
    this.fields = new Float64Array(FIELD_COUNT * measureCount * measureCount);
  }

  /** Adds the first `rowCount` rows of `products`, whose column c belongs to `measures[c]`, in ascending order. */
  addRows(products: CrossProducts, rowCount: number, measures: readonly number[]): void {
    for (const weight of products.iteratePartitions(rowCount)) this.addPartition(products, weight, measures);
  }

  /** Merges the `fields` of another instance. */
  merge(fields: Float64Array): void {
    for (let offset = 0; offset < fields.length; offset += FIELD_COUNT)
      if (fields[offset + WEIGHT] > 0) this.mergePair(offset, fields, offset);
  }

  readonly correlatePair: PairCorrelation = (i, j) => {
    const { fields } = this;
    const offset = FIELD_COUNT * (i * this.measureCount + j);
    const rules = fields[offset + WEIGHT];
    const deviationI = Math.sqrt(fields[offset + SQUARES_I] / rules);
    const deviationJ = Math.sqrt(fields[offset + SQUARES_J] / rules);
    const isConstant =
      isRoundingNoise(deviationI, fields[offset + MEAN_I]) || isRoundingNoise(deviationJ, fields[offset + MEAN_J]);
    return { rho: isConstant ? Number.NaN : fields[offset + PRODUCTS] / rules / deviationI / deviationJ, rules };
  };

  private addPartition({ means, sums, width }: CrossProducts, weight: number, measures: readonly number[]): void {
    const { partition } = this;
    partition[WEIGHT] = weight;
    for (let a = 0; a < measures.length; a++) {
      if (Number.isNaN(means[a])) continue;
      partition[MEAN_I] = means[a];
      partition[SQUARES_I] = sums[a * width + a];
      for (let b = a; b < measures.length; b++) {
        if (Number.isNaN(means[b])) continue;
        partition[MEAN_J] = means[b];
        partition[SQUARES_J] = sums[b * width + b];
        partition[PRODUCTS] = sums[a * width + b];
        this.mergePair(FIELD_COUNT * (measures[a] * this.measureCount + measures[b]), partition, 0);
      }
    }
  }

  private mergePair(offset: number, partition: Float64Array, sourceOffset: number): void {
    const { fields } = this;
    const fraction = partition[sourceOffset + WEIGHT] / (fields[offset + WEIGHT] + partition[sourceOffset + WEIGHT]);
    const crossWeight = fields[offset + WEIGHT] * fraction;
    const deltaI = partition[sourceOffset + MEAN_I] - fields[offset + MEAN_I];
    const deltaJ = partition[sourceOffset + MEAN_J] - fields[offset + MEAN_J];
    fields[offset + WEIGHT] += partition[sourceOffset + WEIGHT];
    fields[offset + MEAN_I] += deltaI * fraction;
    fields[offset + MEAN_J] += deltaJ * fraction;
    fields[offset + SQUARES_I] += partition[sourceOffset + SQUARES_I] + deltaI * deltaI * crossWeight;
    fields[offset + SQUARES_J] += partition[sourceOffset + SQUARES_J] + deltaJ * deltaJ * crossWeight;
    fields[offset + PRODUCTS] += partition[sourceOffset + PRODUCTS] + deltaI * deltaJ * crossWeight;
  }
}

/** Each task returns moments for every pair, so a large job has more blocks per task instead of more tasks. */
const MAX_TASK_COUNT = 256;

export const pearsonJob: Job<Scores & { taskCount: number }, Float64Array> = {
  name: 'pearson',
  stage: 'Correlating',
  createTaskRunner(scores) {
    const { tables, cachedColumns, taskCount } = scores;
    const measures = Array.from(scores.measures.keys());
    const products = new CrossProducts(measures.length);
    const scratchColumns = cachedColumns
      ? []
      : getScoredMeasures(scores).map((measure) => ({ measure, out: new Float64Array(TABLES_PER_TASK) }));
    const columns = cachedColumns?.map(({ values }) => values) ?? scratchColumns.map(({ out }) => out);
    return (task) => {
      const moments = new PairMoments(measures.length);
      for (let block = task; block < countBlocks(tables); block += taskCount) {
        const [blockStart, blockEnd] = getBlockRange(tables, block);
        if (!cachedColumns) scoreColumns(scratchColumns, tables, blockStart, blockEnd);
        const offset = cachedColumns ? 0 : blockStart;
        for (let start = blockStart; start < blockEnd; start += BLOCK_ROWS) {
          const end = Math.min(start + BLOCK_ROWS, blockEnd);
          for (const index of measures)
            products.columns[index].set(columns[index].subarray(start - offset, end - offset));
          products.weights.set(tables.weight.subarray(start, end));
          moments.addRows(products, end - start, measures);
        }
      }
      return moments.fields;
    };
  },
};

/** Computes Pearson's ρ for each pair of measures, over the rules on which both are finite. */
export async function correlatePearson(scores: Scores, runOptions: RunOptions): Promise<PairCorrelation> {
  const moments = new PairMoments(scores.measures.length);
  const taskCount = Math.min(countBlocks(scores.tables), MAX_TASK_COUNT);
  for (const fields of await runScoreTasks(pearsonJob, { ...scores, taskCount }, taskCount, runOptions)) {
    moments.merge(fields);
  }
  return moments.correlatePair;
}
