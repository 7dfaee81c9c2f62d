import { batch, computed, type Signal, signal } from '@preact/signals';
import { transfer } from 'comlink';
import { createDiagnostic, type Diagnostic } from '../core/diagnostics.js';
import { UsageError } from '../core/errors.js';
import type { RunOptions } from '../core/run.js';
import { type EngineClient, engine } from './engine/client.js';
import type { ResultSummary, TaskRequest } from './engine/queries.js';
import type { ResultVersion } from './engine/result-store.js';
import { createHistorySignal, fragment } from './history.js';
import { NEW_RESULT, replaceState, updateParams } from './url-state.js';

/** The summary of the result that the engine holds: a study, a model or a contrast. */
export const result = createHistorySignal<ResultSummary & ResultVersion>();

/** The engine has discarded the results with a lower id. */
let minResultId = 0;

/** The sets of a study. `sets.value[0]` is the active set. Empty for a result of another kind. */
export const sets = computed(() => (result.value?.kind === 'study' ? result.value.sets : []));

/** The purpose of the import in progress: to open the file, or to add it to the comparison. Otherwise undefined. */
export const importMode = createHistorySignal<'study' | 'compare'>();

/** Reloads `result` after a query has changed it. `updateState` runs in the same batch. */
export async function refreshResult(updateState?: () => void): Promise<void> {
  const latest = await engine.runQuery('summarizeResult', null);
  minResultId = latest.minResultId;
  batch(() => {
    result.value = latest.summary;
    updateState?.();
  });
}

/** Makes the engine follow `result` after Back or Forward. Returns false, and clears `result`, if it was discarded. */
export function restoreResult(): boolean {
  if (!result.value) return true;
  const { resultId, version } = result.value;
  if (resultId < minResultId) result.value = undefined;
  else void engine.runQuery('selectResult', { resultId, version });
  return resultId >= minResultId;
}

const retainedSignals = new Map<string, Signal>();

/** Returns the signal `name` of the current result, for state that outlives a view but stays out of the URL. */
export const getResultSignal = <Value>(name: string, initialValue: Value): Signal<Value> =>
  retainedSignals.getOrInsertComputed(`${result.value?.resultId} ${name}`, () => signal(initialValue));

/** Clears the URL state, except the theme. */
function resetViewState(): void {
  const theme = new URLSearchParams(fragment.value).get('theme');
  replaceState(theme ? `theme=${theme}` : '');
}

/**
 * Runs a task in `miner`, and opens its result or adds it to the comparison. `keepsView` retains the view, thresholds
 * and filters. `updateState` runs in the same batch.
 */
export async function runTask(
  miner: EngineClient,
  request: TaskRequest,
  runOptions: RunOptions,
  { keepsView, updateState }: { keepsView: boolean; updateState(): void },
): Promise<void> {
  const append = importMode.value === 'compare';
  const { port1, port2 } = new MessageChannel();
  const emptyResultNotes = await miner.runQuery('runTask', transfer({ ...request, port: port1 }, [port1]), runOptions);
  if (emptyResultNotes) {
    const diagnostic = emptyResultNotes.reduce<Diagnostic>(
      (previous, note) =>
        createDiagnostic('no-rules', '{previous} {note}', {
          previous,
          note: typeof note === 'string' ? { literal: note } : note,
        }),
      createDiagnostic('no-rules', 'No rule was found.'),
    );
    throw new UsageError(diagnostic);
  }
  await engine.runQuery('receiveResult', transfer({ port: port2, append }, [port2]));
  await refreshResult(() => {
    if (!append && keepsView) updateParams({ [NEW_RESULT]: undefined });
    else if (!append) resetViewState();
    updateState();
  });
}
