import { useEffect, useRef, useState } from 'preact/hooks';
import type { Diagnostic } from '../../core/diagnostics.js';
import { RulescopeError } from '../../core/errors.js';
import type { Progress, RunOptions } from '../../core/run.js';
import { formatError } from '../option-text.js';
import { result } from '../store.js';
import { engine } from './client.js';
import type { QueryArgs, QueryName, QueryOutput } from './queries.js';

export interface QueryState<Result> {
  /** The latest result. It is retained while the next is pending, so that views do not flicker. */
  result?: Result;
  error?: string;
  /** The data behind `error`, unless that was unexpected. */
  diagnostic?: Diagnostic;
  isBusy: boolean;
  progress?: Progress;
}

const describeError = (error: unknown) => ({
  error: formatError(error),
  diagnostic: error instanceof RulescopeError ? error : undefined,
});

/** Runs a query on `client`, and reruns it whenever `args` or the result change. Undefined `args` disable it. */
export function useQuery<Name extends QueryName>(
  name: Name,
  args: QueryArgs<Name> | undefined,
  client = engine,
): QueryState<QueryOutput<Name>> {
  const { resultId, version } = (client === engine && result.value) || {};
  const key = args === undefined ? undefined : JSON.stringify([resultId, version, name, args]);
  const [state, setState] = useState<Omit<QueryState<QueryOutput<Name>>, 'isBusy'> & { key?: string }>({});
  const queue = useRef<Promise<void>>(Promise.resolve());

  useEffect(() => {
    if (args === undefined) return;
    const controller = new AbortController();
    const { signal } = controller;
    const onProgress = (progress: Progress) => setState((previous) => ({ ...previous, progress }));
    // Requests are serialized, so that one that is superseded in the queue is never sent.
    queue.current = queue.current.then(async () => {
      if (signal.aborted) return;
      const outcome = await client
        .runQuery(name, args, { signal, onProgress })
        .then((result) => ({ result }), describeError);
      if (!signal.aborted) setState({ ...outcome, key });
    });
    return () => controller.abort();
  }, [key, client]);

  return key === undefined ? { isBusy: false } : { ...state, isBusy: state.key !== key };
}

/** Returns the state of an asynchronous `action`, and a function that starts it. */
export function useAction<Result>(
  action: (runOptions: RunOptions) => Promise<Result>,
): [state: QueryState<Result>, startAction: () => void] {
  const [state, setState] = useState<QueryState<Result>>({ isBusy: false });
  const startAction = () => {
    setState({ isBusy: true });
    action({ onProgress: (progress) => setState({ isBusy: true, progress }) }).then(
      (result) => setState({ isBusy: false, result }),
      (error) => setState({ isBusy: false, ...describeError(error) }),
    );
  };
  return [state, startAction];
}
