import { allocateSharedBuffer, type Job } from '../../core/executor.js';
import { type RunOptions, reportProgress } from '../../core/run.js';
import type { Measure } from '../../measures/measure.js';
import { scoreColumns } from '../../measures/score.js';
import { countBlocks, getBlockRange, getScoredMeasures, runScoreTasks, type Scores } from './scores.js';

export type CachedScores = Required<Scores>;

/** 512 MB of values. */
const MAX_CACHED_VALUES = 2 ** 26;
/** Shared memory is freed only after every thread has run garbage collection, so buffers this long are pooled. */
const MIN_POOLED_LENGTH = 2 ** 21;

export const scoringJob: Job<CachedScores, void> = {
  name: 'scoring',
  stage: 'Scoring',
  createTaskRunner(scores) {
    const columns = getScoredMeasures(scores).flatMap((measure, index) => {
      const { values, keys } = scores.cachedColumns[index];
      return [{ measure, asRankKeys: false, out: values }, ...(keys ? [{ measure, asRankKeys: true, out: keys }] : [])];
    });
    return (block) => {
      const [from, to] = getBlockRange(scores.tables, block);
      const parts = columns.map(({ measure, asRankKeys, out }) => ({
        measure,
        asRankKeys,
        out: out.subarray(from, to),
      }));
      scoreColumns(parts, scores.tables, from, to);
    };
  },
};

/** Computes every column of `scores` into `buffers`, appending buffers as needed. */
async function computeColumns(scores: Scores, buffers: Float64Array[], runOptions: RunOptions): Promise<CachedScores> {
  let usedCount = 0;
  const takeBuffer = () => (buffers[usedCount++] ??= new Float64Array(allocateSharedBuffer(8 * scores.tables.size)));
  const cachedColumns = getScoredMeasures(scores).map(({ rankKey }) => ({
    values: takeBuffer(),
    keys: rankKey && takeBuffer(),
  }));
  await runScoreTasks(scoringJob, { ...scores, cachedColumns }, countBlocks(scores.tables), runOptions);
  return { ...scores, cachedColumns };
}

/** Returns `scores` with cached columns, or unchanged if they would exceed `MAX_CACHED_VALUES`. */
export async function cacheScores(scores: Scores, runOptions: RunOptions): Promise<Scores> {
  return scores.tables.size * scores.measures.length > MAX_CACHED_VALUES
    ? scores
    : computeColumns(scores, [], runOptions);
}

/** Returns the scores of the measures at `indexes`. */
export function selectScores({ measures, cachedColumns, ...rest }: Scores, indexes: readonly number[]): Scores {
  return {
    ...rest,
    measures: indexes.map((index) => measures[index]),
    cachedColumns: cachedColumns && indexes.map((index) => cachedColumns[index]),
  };
}

/** Returns the number of measures in each batch. A batch has at most `maxValues` values, or a single measure. */
function computeBatchSizes(scores: Scores, maxValues: number): number[] {
  const sizes: number[] = [];
  let capacity = -1;
  for (const { rankKey } of getScoredMeasures(scores)) {
    const valueCount = (rankKey ? 2 : 1) * scores.tables.size;
    if (valueCount > capacity) {
      sizes.push(0);
      capacity = maxValues;
    }
    sizes[sizes.length - 1]++;
    capacity -= valueCount;
  }
  return sizes;
}

/**
 * Calls `callback` on batches of measures of at most `maxValues` values, or once if `scores` is cached. The columns of
 * a batch are valid only until the promise of `callback` settles.
 */
export async function forEachScoreBatch(
  scores: Scores,
  stage: string,
  runOptions: RunOptions,
  callback: (batch: CachedScores, runOptions: RunOptions) => Promise<void>,
  maxValues = MAX_CACHED_VALUES,
): Promise<void> {
  const { cachedColumns, measures, tables, bufferPool } = scores;
  if (cachedColumns) return callback({ ...scores, cachedColumns }, runOptions);
  const buffers = bufferPool.splice(0);
  let start = 0;
  for (const size of computeBatchSizes(scores, maxValues)) {
    const batch = { ...scores, measures: measures.slice(start, start + size) };
    const [scoringOptions, callbackOptions] = [0, 1].map(
      (phase): RunOptions => ({
        ...runOptions,
        onProgress({ done, total }) {
          const fraction = (phase + done / total) / 2;
          runOptions.onProgress?.({ stage, done: start + fraction * size, total: measures.length });
        },
      }),
    );
    await callback(await computeColumns(batch, buffers, scoringOptions), callbackOptions);
    start += size;
  }
  if (tables.size >= MIN_POOLED_LENGTH) bufferPool.push(...buffers);
}

/** Calls `callback` with each measure's rank keys, higher being better. It may modify `rankKeys` but not retain them. */
export function forEachRankKeys(
  scores: Scores,
  stage: string,
  runOptions: RunOptions,
  callback: (rankKeys: Float64Array, measure: Measure) => void,
): Promise<void> {
  return forEachScoreBatch(scores, stage, runOptions, async (batch, batchOptions) => {
    for (const [index, measure] of getScoredMeasures(batch).entries()) {
      await reportProgress(batchOptions, stage, index, batch.measures.length);
      const { values, keys } = batch.cachedColumns[index];
      const rankKeys = scores.cachedColumns ? (keys ?? values).slice() : (keys ?? values);
      if (!keys && measure.better === 'lower') {
        for (let table = 0; table < rankKeys.length; table++) rankKeys[table] = 0 - rankKeys[table];
      }
      callback(rankKeys, measure);
    }
  });
}
