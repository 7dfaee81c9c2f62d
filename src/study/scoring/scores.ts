import { allocateSharedBuffer, type Job, runTasks } from '../../core/executor.js';
import type { RunOptions } from '../../core/run.js';
import { allMeasures, findMeasure } from '../../measures/catalogue.js';
import type { Cells, ContingencyTables, Measure } from '../../measures/measure.js';
import type { MeasureRef } from '../../measures/options.js';

/** The values of `measures` on `tables`, cached or computed on demand, in a form that threads can share. */
export interface Scores {
  tables: ContingencyTables;
  /** Catalogue measures by id. Custom measures remain objects, which restricts the work to the calling thread. */
  measures: MeasureRef[];
  /** Replaces infinite and undefined values with zero, as `nonFinite: 'paper'` requires. */
  zeroFill: boolean;
  /** One column per measure, if they fit in memory. Otherwise each consumer computes the values that it needs. */
  cachedColumns?: CachedColumn[];
  /** Free buffers that `forEachScoreBatch` reuses between passes over these scores. */
  bufferPool: Float64Array[];
}

export interface CachedColumn {
  values: Float64Array;
  /** Set for a measure whose rank keys are more precise than its values. */
  keys?: Float64Array;
}

export const TABLES_PER_TASK = 4096;
/** Below this number of values, a job finishes before a worker thread has started. */
const MIN_PARALLEL_VALUES = 2 ** 19;

/** Resolves `measures`, applying `zeroFill`. */
export function getScoredMeasures({ measures, zeroFill }: Scores): Measure[] {
  return measures.map((ref) => (zeroFill ? toZeroFilledMeasure(findMeasure(ref)) : findMeasure(ref)));
}

/** Returns `values` if it is already in shared memory, and a shared copy otherwise. */
export function toSharedArray<Values extends Int32Array | Float64Array>(values: Values): Values {
  if (values.buffer.constructor === allocateSharedBuffer(0).constructor) return values;
  const buffer = allocateSharedBuffer(values.byteLength);
  const copy = values instanceof Int32Array ? new Int32Array(buffer) : new Float64Array(buffer);
  copy.set(values);
  return copy as Values;
}

export function toSharedTables({ n, size, na, nb, nab, weight }: ContingencyTables): ContingencyTables {
  return {
    n,
    size,
    na: toSharedArray(na),
    nb: toSharedArray(nb),
    nab: toSharedArray(nab),
    weight: toSharedArray(weight),
  };
}

/** Calls `runTasks`, on one thread if `input` is small or has a custom measure. */
export function runScoreTasks<Input extends Scores, Result>(
  job: Job<Input, Result>,
  input: Input,
  taskCount: number,
  runOptions: RunOptions,
): Promise<Result[]> {
  const isCloneable = input.measures.every((ref) => typeof ref === 'string');
  const isLarge = input.tables.size * input.measures.length >= MIN_PARALLEL_VALUES;
  return runTasks(
    job,
    { ...input, bufferPool: [] },
    taskCount,
    isCloneable && isLarge ? runOptions : { ...runOptions, threads: 1 },
  );
}

export const countBlocks = (tables: ContingencyTables): number => Math.ceil(tables.size / TABLES_PER_TASK);

export function getBlockRange(tables: ContingencyTables, block: number): [from: number, to: number] {
  return [block * TABLES_PER_TASK, Math.min((block + 1) * TABLES_PER_TASK, tables.size)];
}

/** Creates scores with no cached columns. */
export function createLazyScores(tables: ContingencyTables, measures: readonly Measure[], zeroFill = false): Scores {
  const refs = measures.map((measure) => (allMeasures.includes(measure) ? measure.id : measure));
  return { tables: toSharedTables(tables), measures: refs, zeroFill, bufferPool: [] };
}

/** These take the logarithm of the counter-examples, which the paper's program seems to have left undefined at 0. */
const LOGARITHMIC_MEASURE_IDS = new Set(['jMeasure', 'eii1', 'eii2', 'tic']);

/** Returns `measure` as the ARQAT paper's figures imply it was computed: zero where it is infinite or undefined. */
function toZeroFilledMeasure(measure: Measure): Measure {
  const isLogarithmic = LOGARITHMIC_MEASURE_IDS.has(measure.id);
  const compute = (cells: Cells): number => {
    const value = isLogarithmic && cells.x === 0 ? 0 : measure.compute(cells);
    return Number.isFinite(value) ? value : 0;
  };
  const { id, name, better, rankKey } = measure;
  return { id, name, better, compute, rankKey: isLogarithmic ? undefined : rankKey };
}
