import { type Job, runTasks } from '../core/executor.js';
import { createRandom } from '../core/random.js';
import type { RunOptions } from '../core/run.js';

/** At a level that needs more permutations than this, the test fails without running. */
const MAX_PERMUTATION_COUNT = 1000;

/** The index of the shared flag that a permutation has reached the observed statistic. */
const HAS_FAILED = 0;
/** On noise, one of the first few permutations ends the test, so no thread is started for them. */
const SERIAL_PERMUTATION_COUNT = 5;
/** A shorter test ends before a new thread has optimised the code of the statistic. */
const MIN_THREADED_MS = 400;

export interface PermutationInput<Problem> {
  problem: Problem;
  observed: number;
  seed: number;
  /** The index of the permutation of task 0. */
  firstIndex: number;
}

/** Each task tests one permutation, and returns whether its statistic is below the observed one. */
export type PermutationJob<Problem> = Job<PermutationInput<Problem>, boolean> & {
  computeStatistic(problem: Problem): number;
};

function shuffleValues(values: Float64Array, random: () => number): void {
  for (let index = values.length - 1; index > 0; index--) {
    const other = Math.floor(random() * (index + 1));
    const value = values[index];
    values[index] = values[other];
    values[other] = value;
  }
}

/** Returns the job of `beatsPermutations` for a statistic. */
export function createPermutationJob<Problem extends { outcomes: Float64Array }>(
  name: string,
  computeStatistic: (problem: Problem) => number,
): PermutationJob<Problem> {
  return {
    name,
    stage: 'Testing against chance',
    computeStatistic,
    createTaskRunner({ problem, observed, seed, firstIndex }, shared) {
      const random = createRandom(seed);
      const outcomes = problem.outcomes.slice();
      let shuffleCount = 0;
      return (task) => {
        if (Atomics.load(shared, HAS_FAILED)) return false;
        // Each permutation shuffles the previous one, so a thread also repeats the shuffles of the other threads.
        for (; shuffleCount <= firstIndex + task; shuffleCount++) shuffleValues(outcomes, random);
        const isBelow = computeStatistic({ ...problem, outcomes }) < observed - 1e-9;
        if (!isBelow) Atomics.store(shared, HAS_FAILED, 1);
        return isBelow;
      };
    },
  };
}

/**
 * Tests at level `alpha` whether the statistic of `job` is higher on `problem.outcomes` than on their permutations. It
 * must beat all of 1 / `alpha` - 1, so the test ends at the first that it does not (Besag and Clifford 1991).
 */
export async function beatsPermutations<Problem>(
  job: PermutationJob<Problem>,
  problem: Problem,
  { alpha, seed }: { alpha: number; seed: number },
  runOptions: RunOptions,
): Promise<boolean> {
  const permutationCount = Math.ceil(1 / alpha) - 1;
  if (permutationCount > MAX_PERMUTATION_COUNT) return false;
  const startTime = Date.now();
  const input = { problem, observed: job.computeStatistic(problem), seed };
  const beatsRange = async (firstIndex: number, endIndex: number, threads: number | undefined) =>
    (await runTasks(job, { ...input, firstIndex }, endIndex - firstIndex, { ...runOptions, threads })).every(Boolean);
  const serialCount = Math.min(SERIAL_PERMUTATION_COUNT, permutationCount);
  if (!(await beatsRange(0, serialCount, 1))) return false;
  const expectedMs = ((Date.now() - startTime) * (permutationCount - serialCount)) / (serialCount + 1);
  return beatsRange(serialCount, permutationCount, expectedMs < MIN_THREADED_MS ? 1 : runOptions.threads);
}
