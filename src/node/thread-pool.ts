import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { deserializeError } from '../core/errors.js';
import type { Executor, JobAssignment, TaskResult } from '../core/run.js';

const IDLE_TIMEOUT_MS = 5000;

/** Starts worker threads on demand and reuses them. Idle workers do not keep the process alive. */
export class ThreadPool implements Executor {
  readonly threadCount = availableParallelism();
  /** Each idle worker, with the timer that terminates it. */
  readonly #idleWorkers = new Map<Worker, NodeJS.Timeout>();
  #busyCount = 0;

  hasIdleWorker(): boolean {
    return this.#idleWorkers.size > 0;
  }

  hasBusyWorker(): boolean {
    return this.#busyCount > 0;
  }

  // There is no start-up handshake, so a worker claims tasks while the calling thread is still busy.
  async runAssignment(assignment: JobAssignment, signal: AbortSignal | undefined): Promise<TaskResult<unknown>[]> {
    const worker = this.#acquireWorker();
    const { promise, resolve, reject } = Promise.withResolvers<TaskResult<unknown>[]>();
    const onError = (error: Error): void => reject(deserializeError(error));
    const onAbort = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', onAbort);
    this.#busyCount++;
    try {
      worker.on('message', resolve).on('error', onError).postMessage(assignment);
      const results = await promise;
      this.#idleWorkers.set(worker, setTimeout(() => this.#terminateWorker(worker), IDLE_TIMEOUT_MS).unref());
      return results;
    } catch (error) {
      this.#terminateWorker(worker);
      throw error;
    } finally {
      this.#busyCount--;
      signal?.removeEventListener('abort', onAbort);
      worker.off('message', resolve).off('error', onError).unref();
    }
  }

  #acquireWorker(): Worker {
    for (const [worker, timer] of this.#idleWorkers) {
      clearTimeout(timer);
      this.#idleWorkers.delete(worker);
      worker.ref();
      return worker;
    }
    return new Worker(new URL('./worker.cjs', import.meta.url), { execArgv: [] });
  }

  #terminateWorker(worker: Worker): void {
    this.#idleWorkers.delete(worker);
    void worker.terminate();
  }
}
