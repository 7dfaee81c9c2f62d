// The queries that the worker serves. Arguments and results must be structured-cloneable.
import {
  binScatterMatrix,
  binScatterplot,
  correlateSets,
  getCorrelation,
  resampleSet,
} from '../../api/views/correlation.js';
import {
  deserializeResult,
  encodeReport,
  readReport,
  runFileTask,
  serializeResult,
  type Task,
} from '../../api/views/files.js';
import { getGroupedMatrix } from '../../api/views/grouped-matrix.js';
import { getModelTerms } from '../../api/views/model.js';
import {
  computeRuleCurves,
  getIntervalHistograms,
  getRocSpace,
  getRuleDetail,
  rankRuleByEachMeasure,
} from '../../api/views/rule-detail.js';
import { exportRuleTable, getRulePage } from '../../api/views/rule-table.js';
import { scoreRow } from '../../api/views/score-row.js';
import { explainFilters, type Filters, recordSelection } from '../../api/views/selection.js';
import { type SubsetParams, studySubset } from '../../api/views/subsets.js';
import { getSummary, getTargetHistograms } from '../../api/views/summary.js';
import {
  findConsensusRules,
  findParetoRules,
  findTopRulesPerMeasure,
  findTopRuleUnion,
} from '../../api/views/top-rules.js';
import { UsageError } from '../../core/errors.js';
import type { RunOptions } from '../../core/run.js';
import type { ReportOptions } from '../../io/report/options.js';
import type { ContrastResult, ModelResult, Result } from '../../io/report/result.js';
import type { StudiedSet } from '../../io/report/studied-set.js';
import type { Correlation } from '../../study/correlation/correlation.js';
import { fileQueries, loadOptions, type SelectedFile } from './file-queries.js';
import { prepareReportState } from './report-state.js';
import type { ResultStore, ResultVersion } from './result-store.js';

/** The state of a worker. */
export interface Session {
  results: ResultStore;
  /** The first clone of each selected file, by id. The API caches its input by file identity. */
  files: Map<number, File>;
}

/** The part of a studied set that the main thread holds. The rules stay in the worker. */
export interface SetSummary
  extends Pick<StudiedSet, 'name' | 'study' | 'settings' | 'sections' | 'omissions' | 'command'> {
  /** Whether the set has its rows, or a cover that was saved with it. */
  canCover: boolean;
  /** The number of available rules, which in a report may be less than the number studied. */
  ruleCount: number;
}

/** The part of a model that the main thread holds. */
export interface ModelSummary
  extends Pick<ModelResult, 'kind' | 'name' | 'command' | 'omissions' | 'inputs'>,
    Pick<ModelResult['model'], 'n' | 'info'> {}

export type ResultSummary =
  | ({ kind: 'study'; sets: SetSummary[] } & Pick<SetSummary, 'name' | 'command' | 'omissions'>)
  | ModelSummary
  | ContrastResult;

export interface TaskRequest extends SelectedFile {
  task: Task;
  /** The further groups of a contrast. */
  otherFiles?: File[];
  /** The equivalent command line. */
  command: string;
}

/** API functions of the form `(activeSet, args, runOptions)`. */
const activeSetQueries = {
  binScatterMatrix,
  computeRuleCurves,
  explainFilters,
  exportRuleTable,
  findConsensusRules,
  findParetoRules,
  findTopRulesPerMeasure,
  findTopRuleUnion,
  getCorrelation,
  getGroupedMatrix,
  getIntervalHistograms,
  getRocSpace,
  getRuleDetail,
  getRulePage,
  getSummary,
  getTargetHistograms,
  rankRuleByEachMeasure,
  resampleSet,
};

/** API functions of the form `(modelResult, args, runOptions)`. */
const modelQueries = { getModelTerms, scoreRow };

/** Returns the sets of `result`. Throws UsageError if it is not a study. */
function getSets(result: Result | undefined): StudiedSet[] {
  if (result?.kind === 'study') return result.sets;
  throw new UsageError('not-a-study', 'Only rule sets can be compared; a model or a contrast cannot.');
}

/** Opens `result` or, with `append`, adds its sets to the comparison. */
function storeResult({ results }: Session, result: Result, append: boolean): void {
  if (append) results.addVersion({ kind: 'study', sets: [...getSets(results.current), ...getSets(result)] });
  else results.openResult(result);
}

function toResultSummary(result: Result): ResultSummary {
  if (result.kind === 'contrast') return result;
  if (result.kind === 'model') {
    const { kind, name, command, omissions, inputs, model } = result;
    return { kind, name, command, omissions, inputs, n: model.n, info: model.info };
  }
  const sets = result.sets.map(
    ({ name, study, settings, sections, omissions, command, data, rules, savedSelections }) => {
      const canCover = data !== undefined || Boolean(savedSelections?.some(({ extras }) => 'newRows' in extras));
      return { name, study, settings, sections, omissions, command, canCover, ruleCount: rules.size };
    },
  );
  const [{ name, command, omissions }] = sets;
  return { kind: 'study', name, command, omissions, sets };
}

/** Queries of the form `(session, args, runOptions)`. */
const sessionQueries = {
  summarizeResult({ results: { current, selected, minResultId } }: Session, _args: null) {
    return { summary: { ...toResultSummary(current as Result), ...selected }, minResultId };
  },

  selectResult({ results }: Session, version: ResultVersion): void {
    results.selected = version;
  },

  ...fileQueries,

  /** Posts the result to `port`. For a study with no rules and no summary, returns the notes that explain why instead. */
  async runTask(
    { files }: Session,
    { task, otherFiles = [], command, port, ...selected }: TaskRequest & { port: MessagePort },
    runOptions: RunOptions,
  ) {
    const inputFiles = [files.getOrInsert(selected.id, selected.file), ...otherFiles];
    const result = await runFileTask(task, inputFiles, await loadOptions(selected), runOptions);
    const [set] = result.kind === 'study' ? result.sets : [];
    if (set?.rules.size === 0 && !set.study.summary?.length) return set.rules.info.diagnostics;
    Object.assign(set ?? result, { command });
    port.postMessage(serializeResult(result));
    return undefined;
  },

  /** Receives the result that `runTask` posted from the mining worker. */
  async receiveResult(session: Session, { port, append }: { port: MessagePort; append: boolean }): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<MessageEvent>();
    port.onmessage = resolve;
    const { data } = await promise;
    port.close();
    storeResult(session, deserializeResult(data), append);
  },

  /** Returns the URL state that the report was saved with. */
  async loadReport(session: Session, { source, append }: { source: string | File; append: boolean }): Promise<string> {
    const { state, ...result } = await readReport(source);
    storeResult(session, result, append);
    return state;
  },

  async encodeReport(
    { results: { current: result } }: Session,
    { state, filters, ...options }: ReportOptions & { state: string; filters: Filters },
    runOptions: RunOptions,
  ) {
    if (result?.kind !== 'study') return encodeReport({ ...(result as Result), state }, options);
    const [set] = result.sets;
    const sets = result.sets.with(0, await recordSelection(set, filters, runOptions));
    return encodeReport({ ...result, sets, state: await prepareReportState(state, set, options) }, options);
  },

  binScatterplot(
    { results }: Session,
    { setIndex = 0, ...params }: Parameters<typeof binScatterplot>[1] & { setIndex?: number },
  ) {
    return binScatterplot(getSets(results.current)[setIndex], params);
  },

  correlateSets({ results }: Session, params: Pick<Correlation, 'method'>, runOptions: RunOptions) {
    return correlateSets(getSets(results.current), params, runOptions);
  },

  async addSubset(session: Session, params: SubsetParams, runOptions: RunOptions): Promise<void> {
    const { selected, current } = session.results;
    const subset = await studySubset(getSets(current), params, runOptions);
    // Back or another file may have replaced the result meanwhile.
    if (session.results.selected === selected) storeResult(session, { kind: 'study', sets: [subset] }, true);
  },

  removeSet({ results }: Session, { setIndex }: { setIndex: number }): void {
    results.addVersion({ kind: 'study', sets: getSets(results.current).toSpliced(setIndex, 1) });
  },
};

const queries = { ...activeSetQueries, ...modelQueries, ...sessionQueries };

type Queries = typeof queries;

/** Calls the query `name` with the part of `session` that it takes. */
export function dispatchQuery(session: Session, name: QueryName, args: unknown, runOptions: RunOptions): unknown {
  const query = queries[name] as (target: unknown, args: unknown, runOptions: RunOptions) => unknown;
  if (name in sessionQueries) return query(session, args, runOptions);
  const { current } = session.results;
  return query(name in modelQueries ? current : getSets(current)[0], args, runOptions);
}

export type QueryName = keyof Queries;
export type QueryArgs<Name extends QueryName> = Parameters<Queries[Name]>[1];
export type QueryOutput<Name extends QueryName> = Awaited<ReturnType<Queries[Name]>>;
