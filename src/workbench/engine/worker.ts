import { expose } from 'comlink';
import { RulescopeError } from '../../core/errors.js';
import type { Progress } from '../../core/run.js';
import { dispatchQuery, type QueryName, type Session } from './queries.js';
import { ResultStore } from './result-store.js';

const session: Session = { results: new ResultStore(), files: new Map() };
const abortControllers = new Map<number, AbortController>();

const engine = {
  async runQuery(requestId: number, name: QueryName, args: unknown): Promise<unknown> {
    const controller = new AbortController();
    abortControllers.set(requestId, controller);
    const onProgress = (progress: Progress) => postMessage({ requestId, progress });
    try {
      return await dispatchQuery(session, name, args, { signal: controller.signal, onProgress });
    } catch (cause) {
      // Comlink transfers only the message of an Error, so a diagnostic is thrown as plain data.
      throw cause instanceof RulescopeError
        ? { code: cause.code, template: cause.template, params: cause.params }
        : cause;
    } finally {
      abortControllers.delete(requestId);
    }
  },
  cancelQuery(requestId: number): void {
    abortControllers.get(requestId)?.abort();
  },
};

export type Engine = typeof engine;

expose(engine);
