import { controlSpecs, defineIntegerOption, type OptionSpecs, pickOptions } from './options.js';

export interface Progress {
  /** The current stage, such as "Mining". */
  stage: string;
  done: number;
  total: number;
}

/** The part of a job that is sent to a worker thread. */
export interface JobAssignment {
  jobName: string;
  input: unknown;
  taskCount: number;
  /** The index of the next unclaimed task, the number of finished tasks, a deferred task, then the job's integers. */
  counters: Int32Array;
}

export type TaskResult<Result> = [taskIndex: number, result: Result];

/** Runs the tasks of a job on other threads. */
export interface Executor {
  /** The default of `RunOptions.threads`. */
  readonly threadCount: number;
  /** Claims and runs tasks of `assignment` on one worker, and resolves to their results. */
  runAssignment(assignment: JobAssignment, signal: AbortSignal | undefined): Promise<TaskResult<unknown>[]>;
  /** Whether a worker is already running, so that an assignment has no start-up cost. */
  hasIdleWorker(): boolean;
  /** Whether any worker's reply has not been received yet. */
  hasBusyWorker(): boolean;
}

/** How a job runs. None of these options changes its result. */
export interface RunOptions {
  /** Aborts the job, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** The maximum number of threads. Default: one per core. Small jobs use one. */
  threads?: number;
  /** Set by the Node entry points. Without it, every task runs on the calling thread. */
  executor?: Executor;
}

export const runSpecs: OptionSpecs<Pick<RunOptions, 'threads'>> = {
  threads: defineIntegerOption('the maximum number of threads (default: one per core)'),
};

/** Returns the run options among `options`. */
export function pickRunOptions(options: RunOptions): RunOptions {
  return pickOptions(options, { ...runSpecs, ...controlSpecs });
}

const YIELD_INTERVAL_MS = 50;
let lastYieldTime = Date.now();
/** Separate from `lastYieldTime`, so that a caller without `onProgress` cannot suppress the reports of another. */
let lastProgressTime = 0;

export async function yieldToEventLoop(): Promise<void> {
  await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
  lastYieldTime = Date.now();
}

/** Throws if `signal` is aborted. At most every 50 ms, it also calls `onProgress` and yields to the event loop. */
export async function reportProgress(runOptions: RunOptions, stage: string, done: number, total: number) {
  const now = Date.now();
  const isProgressDue = runOptions.onProgress !== undefined && now - lastProgressTime >= YIELD_INTERVAL_MS;
  if (isProgressDue) {
    lastProgressTime = now;
    runOptions.onProgress?.({ stage, done, total });
  }
  if (isProgressDue || now - lastYieldTime >= YIELD_INTERVAL_MS) await yieldToEventLoop();
  runOptions.signal?.throwIfAborted();
}
