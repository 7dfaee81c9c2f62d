import { type JobAssignment, type RunOptions, reportProgress, type TaskResult, yieldToEventLoop } from './run.js';

/** The result of a task that gave up after `shouldDefer`. A worker runs that task again. */
export const DEFERRED = Symbol('deferred');

/** Work that splits into independent, numbered tasks. Every thread runs the same code. */
export interface Job<Input, Result> {
  /** The job's key in `node/worker.ts`. */
  name: string;
  /** The progress label. */
  stage: string;
  /** Limits the thread count of a job whose threads each need much memory. */
  getMaxThreads?(input: Input): number;
  /**
   * Initialises one thread and returns its task function. `input` and the results must be structured-cloneable.
   * `shared` holds 8 integers, initially zero, that all threads access through `Atomics`: a budget or a stop flag.
   * A task that can be long calls `shouldDefer` often. If that is true, it undoes its changes and returns `DEFERRED`.
   * An asynchronous task instead passes `runOptions` to `reportProgress` often. It must not start a job of its own.
   */
  createTaskRunner(
    input: Input,
    shared: Int32Array,
    shouldDefer: () => boolean,
    runOptions: RunOptions,
  ): (taskIndex: number) => Result | Promise<Result> | typeof DEFERRED;
}

// Indexes into `JobAssignment.counters`.
const NEXT_TASK = 0;
const FINISHED_COUNT = 1;
/** Holds the index of the deferred task plus 1, or 0. */
const DEFERRED_TASK = 2;
const SHARED_START = 3;
const SHARED_LENGTH = 8;
/** The start-up time of a worker. A shorter job runs on the calling thread only. */
const THREAD_START_MS = 25;
/** After a task this long, the calling thread stops claiming tasks, to keep its event loop responsive. */
const LONG_TASK_MS = 400;
/** A task that blocks the calling thread this long moves to a worker, so that the job can be aborted. */
const MAX_BLOCKING_MS = 1500;
const PROGRESS_INTERVAL_MS = 100;

/** Allocates zeroed memory that threads can read without a copy, if the runtime has SharedArrayBuffer. */
export function allocateSharedBuffer(byteLength: number): ArrayBufferLike {
  return new (globalThis.SharedArrayBuffer ?? ArrayBuffer)(byteLength);
}

/** Claims and runs the tasks of an assignment until none is left, and yields each result, which must be awaited. */
export function* claimTasks<Input, Result>(
  job: Job<Input, Result>,
  { input, taskCount, counters }: JobAssignment,
  shouldDefer = (): boolean => false,
  runOptions: RunOptions = {},
): Generator<TaskResult<Result | Promise<Result>>> {
  const claimTask = () => (Atomics.exchange(counters, DEFERRED_TASK, 0) || Atomics.add(counters, NEXT_TASK, 1) + 1) - 1;
  let runTask: ReturnType<typeof job.createTaskRunner> | undefined;
  for (let index = claimTask(); index < taskCount; index = claimTask()) {
    runTask ??= job.createTaskRunner(input as Input, counters.subarray(SHARED_START), shouldDefer, runOptions);
    const result = runTask(index);
    if (result === DEFERRED) {
      Atomics.store(counters, DEFERRED_TASK, index + 1);
      return;
    }
    const countFinished = () => Atomics.add(counters, FINISHED_COUNT, 1);
    if (!(result instanceof Promise)) countFinished();
    yield [index, result instanceof Promise ? result.finally(countFinished) : result];
  }
}

/** Runs tasks 0 to `taskCount - 1` and returns their results in that order, whatever the number of threads. */
export async function runTasks<Input, Result>(
  job: Job<Input, Result>,
  input: Input,
  taskCount: number,
  runOptions: RunOptions,
): Promise<Result[]> {
  const { executor, signal, onProgress, threads } = runOptions;
  // A worker that started too late for the previous job becomes idle only once its reply is received.
  if (executor?.hasBusyWorker()) await yieldToEventLoop();
  signal?.throwIfAborted();
  const counters = new Int32Array(allocateSharedBuffer(4 * (SHARED_START + SHARED_LENGTH)));
  const assignment = { jobName: job.name, input, taskCount, counters };
  const threadCount = executor
    ? Math.min(threads ?? executor.threadCount, job.getMaxThreads?.(input) ?? taskCount, taskCount)
    : 1;
  const results = new Array<Result>(taskCount);
  let pendingCount = taskCount;
  const storeResult = ([index, result]: TaskResult<unknown>): void => {
    results[index] = result as Result;
    pendingCount--;
  };

  // Resolves to a worker's error or to undefined. It never rejects, since it is not awaited if no task is pending.
  const completion = Promise.withResolvers<unknown>();
  let workerCount = 0;
  const startWorkers = (requestedCount: number): void => {
    for (; workerCount < requestedCount; workerCount++) {
      executor?.runAssignment(assignment, signal).then((workerResults) => {
        workerResults.forEach(storeResult);
        if (pendingCount === 0) completion.resolve(undefined);
      }, completion.resolve);
    }
  };

  const startTime = Date.now();
  let taskStartTime = startTime;
  let progressTime = startTime;
  let isBlocked = false;
  const sendProgress = () =>
    onProgress?.({ stage: job.stage, done: Atomics.load(counters, FINISHED_COUNT), total: taskCount });
  const shouldDefer = (): boolean => {
    const now = Date.now();
    if (now - Math.max(progressTime, taskStartTime) < PROGRESS_INTERVAL_MS) return isBlocked;
    progressTime = now;
    sendProgress();
    startWorkers(threadCount - 1);
    isBlocked = executor !== undefined && now - taskStartTime >= MAX_BLOCKING_MS;
    return isBlocked;
  };
  const taskRunOptions: RunOptions = {
    signal,
    onProgress(progress) {
      if (Date.now() - startTime >= THREAD_START_MS) startWorkers(threadCount - 1);
      onProgress?.(progress);
    },
  };
  let progressTimer: ReturnType<typeof setInterval> | undefined;
  try {
    for (const [index, result] of claimTasks(job, assignment, shouldDefer, taskRunOptions)) {
      const isAsync = result instanceof Promise;
      storeResult([index, isAsync ? await result : result]);
      isBlocked = false;
      const now = Date.now();
      if (threadCount > 1 && pendingCount > 0) {
        if (now - startTime >= (executor?.hasIdleWorker() ? 1 : THREAD_START_MS)) startWorkers(threadCount - 1);
        if (!isAsync && now - taskStartTime >= LONG_TASK_MS) {
          startWorkers(threadCount);
          break;
        }
      }
      await reportProgress(runOptions, job.stage, Atomics.load(counters, FINISHED_COUNT), taskCount);
      taskStartTime = Date.now();
    }
    if (pendingCount > 0) {
      if (isBlocked) startWorkers(threadCount);
      progressTimer = setInterval(sendProgress, PROGRESS_INTERVAL_MS);
      const error = await completion.promise;
      signal?.throwIfAborted();
      if (error) throw error;
    }
    return results;
  } finally {
    clearInterval(progressTimer);
    Atomics.store(counters, NEXT_TASK, taskCount);
  }
}
