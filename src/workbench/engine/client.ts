import { type Remote, wrap } from 'comlink';
import { RulescopeError } from '../../core/errors.js';
import type { Progress, RunOptions } from '../../core/run.js';
import type { QueryArgs, QueryName, QueryOutput } from './queries.js';
import type { Engine } from './worker.js';

const workerSource = document.getElementById('engine')?.textContent ?? '';
const workerUrl = URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' }));

interface PendingRequest extends Pick<RunOptions, 'onProgress'> {
  reject(reason: unknown): void;
}

/** Starts a worker and runs queries on it. */
export class EngineClient {
  private readonly worker = new Worker(workerUrl);
  private readonly engine: Remote<Engine> = wrap(this.worker);
  private readonly pendingRequests = new Map<number, PendingRequest>();
  private nextRequestId = 0;
  private terminationReason?: Error;

  constructor() {
    this.worker.addEventListener('message', ({ data }: MessageEvent<{ requestId: number; progress: Progress }>) => {
      this.pendingRequests.get(data.requestId)?.onProgress?.(data.progress);
    });
    this.worker.addEventListener('error', ({ message }) => {
      const reason = { literal: message ?? 'it could not start' };
      this.terminate(new RulescopeError('worker-failed', 'The worker failed ({reason}). Reload the page.', { reason }));
    });
  }

  runQuery<Name extends QueryName>(
    name: Name,
    args: QueryArgs<Name>,
    { signal, onProgress }: RunOptions = {},
  ): Promise<QueryOutput<Name>> {
    if (this.terminationReason) return Promise.reject(this.terminationReason);
    const requestId = this.nextRequestId++;
    const { promise, resolve, reject } = Promise.withResolvers<QueryOutput<Name>>();
    const cancelQuery = () => void this.engine.cancelQuery(requestId);
    signal?.addEventListener('abort', cancelQuery);
    this.pendingRequests.set(requestId, { onProgress, reject });
    (this.engine.runQuery(requestId, name, args) as Promise<QueryOutput<Name>>)
      .then(resolve, (reason) => reject(reason?.template === undefined ? reason : new RulescopeError(reason)))
      .finally(() => {
        signal?.removeEventListener('abort', cancelQuery);
        this.pendingRequests.delete(requestId);
      });
    return promise;
  }

  /** Terminates the worker immediately and frees its memory. Pending queries reject with `reason`. */
  terminate(reason: Error = new RulescopeError('cancelled', 'Cancelled.')): void {
    this.worker.terminate();
    this.terminationReason = reason;
    for (const { reject } of this.pendingRequests.values()) reject(reason);
  }
}

/** The worker that holds the studied sets. */
export const engine = new EngineClient();
