// The filters of a studied set. A report gives the selection of the command, or throws: it never gives another one.
import { createDiagnostic, publishNotes } from '../../core/diagnostics.js';
import { UsageError } from '../../core/errors.js';
import { validateOptions } from '../../core/options.js';
import type { RunOptions } from '../../core/run.js';
import { MIN_REPORT_ROWS } from '../../io/report/options.js';
import {
  createUnavailableError,
  getFullTables,
  INDEX_EXTRA,
  indexRules,
  isPartial,
  type SavedSelection,
  type StudiedSet,
} from '../../io/report/studied-set.js';
import { findMeasure } from '../../measures/catalogue.js';
import { addExtras } from '../../rules/extras.js';
import { rankTables } from '../../rules/ranking.js';
import { RuleSet } from '../../rules/rule-set.js';
import type { Explanation } from '../../selection/explanation.js';
import { DEFAULT_RANKING_MEASURE, VALUE_EXTRA } from '../../selection/options.js';
import {
  runSelection,
  type SelectionContext,
  type SelectionSettings,
  traceSelection,
} from '../../selection/pipeline.js';
import { createCountsTest } from '../../selection/thresholds.js';
import { dropUnlabelledRows } from '../../validation/holdout-split.js';
import { selectSpecs } from '../select.js';
import { addMinThresholds, resolveSelection } from '../settings.js';
import { indexFullTables } from './excluded-rules.js';
import { memoizeAsync } from './memoize.js';

/** Unvalidated options of `select`. */
export type Filters = Readonly<Record<string, unknown>>;

/** A larger selection would inflate a report, which then recomputes it if it can. */
const MAX_SAVED_SELECTION_SIZE = 100_000;

const getFilterKey = (filters: Filters): string =>
  JSON.stringify(
    Object.entries(filters)
      .filter(([, value]) => value !== undefined)
      .sort(),
  );

/** Whether the rules were mined with a holdout. The command tests the rules of a file on their training counts. */
const hasHoldout = ({ info, extras }: RuleSet): boolean =>
  'holdoutNab' in extras && info.diagnostics.some((note) => typeof note !== 'string' && note.code === 'holdout-split');

/** Returns `rules` with the counts that their extras record for the held-out rows. */
function restoreHeldOutCounts(rules: RuleSet): RuleSet {
  const { holdoutN, holdoutNa, holdoutNb, holdoutNab, holdoutMean } = rules.extras;
  const count = rules.sides.count.slice();
  for (let rule = 0; rule < rules.size; rule++) {
    count[rules.antecedent[rule]] = holdoutNa[rule];
    count[rules.consequent[rule]] = holdoutNb[rule];
  }
  const [n = rules.n] = holdoutN;
  const extras = holdoutMean && { mean: holdoutMean };
  return new RuleSet({ ...rules, n, sides: { ...rules.sides, count }, nab: Int32Array.from(holdoutNab), extras });
}

async function resolveFilters({ rules }: StudiedSet, filters: Filters): Promise<SelectionSettings> {
  const options = validateOptions(filters as object, selectSpecs);
  const selection = addMinThresholds(await resolveSelection(options, hasHoldout(rules)), options, rules.n);
  // Without `top`, `by` only sorts, which the table does faster.
  return selection.ranking?.top === undefined ? { ...selection, ranking: undefined } : selection;
}

const dependsOnOtherRules = (correction: string): boolean => correction !== 'none' && correction !== 'search-space';

/** Returns the stored redundancy of a report's rules, or undefined if the rules themselves determine it. */
async function findRedundancy(set: StudiedSet, { itemFilters = {} }: SelectionSettings) {
  const isInterval = set.rules.info.kind === 'interval';
  if (!isInterval && isPartial(set) && set.tables) {
    // A more general association rule has at least as many rows, so no rule on few rows makes a larger one redundant.
    const { tables, excludedCounts } = await indexFullTables(set);
    const hasSmallRules = set.rules.nab.some((nab) => nab < MIN_REPORT_ROWS);
    if (!hasSmallRules && excludedCounts.every((count, table) => count === 0 || tables.nab[table] < MIN_REPORT_ROWS))
      return undefined;
  } else if (!isPartial(set) && !(isInterval && set.isReport)) return undefined;
  // The stored flags hold if every more general rule of a passing rule passes too.
  const { antecedentHas, antecedentLacks, minLength, minAntecedent, maxLength, maxAntecedent } = itemFilters;
  const upperLimits = isInterval ? [antecedentLacks, maxLength, maxAntecedent] : [];
  const keepsGeneralRules = [antecedentHas, minLength, minAntecedent, ...upperLimits].every(
    (limit) => limit === undefined,
  );
  if (set.redundancy && keepsGeneralRules) return set.redundancy;
  throw createUnavailableError(set, `test redundancy${set.redundancy ? ' under these item filters' : ''}`);
}

/** Returns the context of `selection`. Throws UsageError if a stage before the ranking needs what `set` lacks. */
async function createContext(set: StudiedSet, selection: SelectionSettings): Promise<SelectionContext> {
  const { itemFilters, pruning: { nonRedundant, correction = 'search-space', searchItems } = {}, cover } = selection;
  const { target, numericTarget } = set.rules.info;
  if (cover && set.isReport) throw createUnavailableError(set, 'compute a cover');
  const needsAllTables = isPartial(set) && dependsOnOtherRules(correction);
  if ((needsAllTables && itemFilters) || (isPartial(set) && searchItems !== undefined))
    throw createUnavailableError(set, 'count the tests of this correction');
  if (isPartial(set) && selection.why !== undefined) throw createUnavailableError(set, 'explain a rule by its text');
  const redundancy = nonRedundant ? await findRedundancy(set, selection) : undefined;
  const { alpha, where } = selection.holdoutTests ?? {};
  return {
    data: cover && set.data ? dropUnlabelledRows(set.data, numericTarget ? undefined : target).data : set.data,
    allTables: needsAllTables ? getFullTables(set) : undefined,
    isRedundant: redundancy && ((rules, rule) => redundancy[rules.extras[INDEX_EXTRA][rule]] === 1),
    holdout: (alpha ?? where) === undefined ? undefined : { recountRules: restoreHeldOutCounts },
  };
}

/** Throws UsageError if a rule that `set` excludes could rank before the last of `topRules`. */
async function assertTopRulesKnown(set: StudiedSet, { pruning, ranking }: SelectionSettings, topRules: RuleSet) {
  if (topRules.size === 0) return;
  const { by = DEFAULT_RANKING_MEASURE } = ranking ?? {};
  if (by === VALUE_EXTRA) throw createUnavailableError(set, 'find the top rules by value');
  const { tables, tableByRule, excludedCounts } = await indexFullTables(set);
  const { n, na, nb, nab } = tables;
  const ranks = rankTables(tables, findMeasure(by));
  const last = tableByRule[topRules.extras[INDEX_EXTRA][topRules.size - 1]];
  const meetsThresholds = createCountsTest(pruning?.where) ?? (() => true);
  const couldPrecede = (count: number, table: number) =>
    count > 0 &&
    (ranks[table] - ranks[last] || nab[last] - nab[table]) <= 0 &&
    meetsThresholds({ n, na: na[table], nb: nb[table], nab: nab[table] });
  if (excludedCounts.some(couldPrecede))
    throw createUnavailableError(set, 'tell the top rules, which may include some of those that it excludes');
}

const getIndexedRules = (set: StudiedSet): Promise<RuleSet> =>
  memoizeAsync(set, 'indexed', () => {
    const indexed = indexRules(set.rules);
    return new RuleSet({ ...indexed, info: { ...indexed.info, ...publishNotes([]) } });
  });

async function computeSelection(set: StudiedSet, filters: Filters, runOptions: RunOptions): Promise<RuleSet> {
  const rules = await getIndexedRules(set);
  const saved = set.savedSelections?.find(({ key }) => key === getFilterKey(filters));
  if (saved) {
    const template = 'The filters keep {count|more rule}, which the report excludes.';
    const count = saved.size - saved.indexes.length;
    const notes = count > 0 ? [createDiagnostic('selected-rules-excluded', template, { count })] : [];
    return addExtras(rules.take(saved.indexes), saved.extras).mergeInfo({ notes: [...saved.diagnostics, ...notes] });
  }
  const selection = await resolveFilters(set, filters);
  const context = await createContext(set, selection);
  const selected = await runSelection(rules, selection, runOptions, context);
  if (!isPartial(set) || (selected.info.diagnostics.length === 0 && !selection.ranking)) return selected;

  let isComplete = false;
  if (selection.ranking) {
    const topRules = context.holdout
      ? await runSelection(rules, selection, runOptions, { ...context, holdout: undefined })
      : selected;
    await assertTopRulesKnown(set, selection, topRules);
    isComplete = topRules.size === selection.ranking.top;
  }
  const { alpha, correction = 'holm' } = selection.holdoutTests ?? {};
  if (!isComplete && alpha !== undefined && dependsOnOtherRules(correction))
    throw createUnavailableError(set, 'correct the tests on the held-out rows');
  const params = { size: set.rules.size, total: set.study.rules };
  const note = isComplete
    ? createDiagnostic(
        'selection-counts-partial',
        'The report holds {size} of {total|rule}, and counts only those.',
        params,
      )
    : createDiagnostic(
        'selection-partial',
        'The report holds {size} of {total|rule}, so it cannot list or count the others that pass.',
        params,
      );
  return selected.mergeInfo({ notes: [note] });
}

/** Returns the rules of `set` that pass `filters`, with their indexes in the extra `INDEX_EXTRA`. */
export function selectSetRules(set: StudiedSet, filters: Filters, runOptions: RunOptions): Promise<RuleSet> {
  return memoizeAsync(set, 'selection', () => computeSelection(set, filters, runOptions), getFilterKey(filters));
}

/** Returns `set` with the result of `filters` recorded, so that its report can show it without the rows. */
export async function recordSelection(set: StudiedSet, filters: Filters, runOptions: RunOptions): Promise<StudiedSet> {
  // The answer to `why` cannot be redacted, and a report has no new result to record.
  const recordedFilters = { ...filters, why: undefined };
  const key = getFilterKey(recordedFilters);
  if (set.isReport || key === getFilterKey({})) return set;
  const selected = await selectSetRules(set, recordedFilters, runOptions).catch((error) => {
    // The report opens on invalid filters with the same error.
    if (!(error instanceof UsageError)) throw error;
  });
  if (!selected || selected.size > MAX_SAVED_SELECTION_SIZE) return set;
  const { [INDEX_EXTRA]: indexes, ...extras } = selected.extras;
  const { size, info } = selected;
  const saved: SavedSelection = {
    key,
    size,
    indexes: Int32Array.from(indexes),
    extras,
    ...publishNotes(info.diagnostics),
  };
  return { ...set, savedSelections: [saved] };
}

/** Returns whether the rule at `ruleIndex` passes `filters` and, if it fails, the reasons that `set` can give. */
export async function explainFilters(
  set: StudiedSet,
  { ruleIndex, filters }: { ruleIndex: number; filters: Filters },
  runOptions: RunOptions,
): Promise<Pick<Explanation, 'verdict' | 'reasons'>> {
  const selected = await selectSetRules(set, filters, runOptions);
  if (selected.extras[INDEX_EXTRA].includes(ruleIndex)) return { verdict: 'kept', reasons: [] };
  const selection = await resolveFilters(set, filters);
  const context = await createContext(set, selection).catch(() => undefined);
  // A saved selection has no reasons, and ranks and held-out tests would count only the rules of a partial set.
  if (!context || (isPartial(set) && (selection.ranking || context.holdout)))
    return { verdict: 'dropped', reasons: [] };
  return (await traceSelection(await getIndexedRules(set), ruleIndex, selection, runOptions, context)).explanation;
}
