import type { ComponentChildren } from 'preact';
import type { Progress } from '../../core/run.js';
import type { QueryState } from '../engine/use-query.js';

export function ProgressIndicator({ progress, label = 'Working' }: { progress?: Progress; label?: string }) {
  const stage = progress?.stage ?? label;
  return (
    <div class="busy" role="status">
      <span>{stage}…</span>
      {progress?.total ? (
        <progress aria-label={stage} value={progress.done} max={progress.total} />
      ) : (
        <progress aria-label={stage} />
      )}
    </div>
  );
}

export function ErrorAlert({ children }: { children: ComponentChildren }) {
  return (
    <p class="notice error" role="alert">
      {children}
    </p>
  );
}

/** A placeholder that explains why a view has no content. */
export function EmptyState({ children }: { children: ComponentChildren }) {
  return <div class="empty">{children}</div>;
}

interface QueryResultProps<Result> {
  query: QueryState<Result>;
  children: (result: Result) => ComponentChildren;
}

/** Renders a query's result with `children`, or its pending or error state. */
export function QueryResult<Result>({
  query: { result, error, isBusy, progress },
  children,
}: QueryResultProps<Result>) {
  if (error && !isBusy) return <ErrorAlert>{error}</ErrorAlert>;
  if (result === undefined) return isBusy ? <ProgressIndicator progress={progress} /> : null;
  return (
    <div class="query-result" aria-busy={isBusy}>
      {children(result)}
    </div>
  );
}
