// The table of all rules: filtered as `select` does, searched, and sorted only as far as one page requires.
import type { RunOptions } from '../../core/run.js';
import { gatherValues } from '../../core/typed-arrays.js';
import { getSetMeasures, INDEX_EXTRA, indexRules, isPartial, type StudiedSet } from '../../io/report/studied-set.js';
import { createRuleTable } from '../../io/rules/output-table.js';
import { encodeCsv } from '../../io/rules/write-lines.js';
import { computeDenseRanks } from '../../kernels/dense-ranks.js';
import { computeRankKeys, measureValues } from '../../measures/score.js';
import { getVisibleExtras } from '../../rules/extras.js';
import { computeLevelRanks, findTopRulesByKeys, findTopRulesByValues } from '../../rules/ranking.js';
import { RuleSet } from '../../rules/rule-set.js';
import { VALUE_EXTRA } from '../../selection/options.js';
import { sortByLevel } from '../../study/correlation/rank-correlation.js';
import { EXTRA_PREFIX } from './formatting.js';
import { memoizeAsync } from './memoize.js';
import { searchRules } from './search.js';
import { type Filters, selectSetRules } from './selection.js';
import { addBasicMeasures } from './top-rules.js';

export interface RuleSelection {
  filters: Filters;
  /** Lists the rules that fail the filters instead of those that pass. */
  listPruned: boolean;
  search: string;
}

interface TableParams extends RuleSelection {
  /** A measure id, or `EXTRA_PREFIX` and the name of an extra. Undefined preserves the order of the selection. */
  sortKey?: string;
  isReversed: boolean;
  /** The ids of the measure columns. */
  measures: string[];
}

/** Returns the table's rules, unsorted, and the notes of the selection. Paging and sorting reuse the latest result. */
export async function filterRules(
  set: StudiedSet,
  { filters, listPruned, search }: RuleSelection,
  runOptions: RunOptions,
) {
  const selected = await selectSetRules(set, filters, runOptions);
  const findMatches = () => {
    if (!listPruned) return searchRules(selected, search);
    const selectedMask = new Uint8Array(set.rules.size);
    for (const ruleIndex of selected.extras[INDEX_EXTRA]) selectedMask[ruleIndex] = 1;
    const pruned = indexRules(set.rules).filter((ruleIndex) => !selectedMask[ruleIndex]);
    return searchRules(pruned, search);
  };
  const rules = await memoizeAsync(selected, 'matches', findMatches, JSON.stringify([listPruned, search]));
  return { rules, diagnostics: selected.info.diagnostics };
}

/** Returns the indexes in `rules` of the rules at positions [`start`, `end`) of the requested order. */
function sortRuleRange(
  set: StudiedSet,
  rules: RuleSet,
  { sortKey, isReversed }: TableParams,
  start: number,
  end: number,
) {
  const extraName = sortKey?.startsWith(EXTRA_PREFIX) ? sortKey.slice(EXTRA_PREFIX.length) : undefined;
  if (sortKey === undefined || (extraName !== undefined && !Object.hasOwn(rules.extras, extraName))) {
    return Int32Array.from({ length: end - start }, (_, offset) => start + offset);
  }
  const applyDirection = (keys: Float64Array) => (isReversed ? keys.map((key) => -key) : keys);
  if (extraName === VALUE_EXTRA)
    return findTopRulesByValues(rules, applyDirection(rules.extras[extraName]), end).subarray(start);
  if (extraName !== undefined) {
    const { order } = sortByLevel(computeDenseRanks(applyDirection(rules.extras[extraName])));
    return order.reverse().subarray(start, end);
  }
  const tables = rules.getTables();
  const keys = applyDirection(computeRankKeys(getSetMeasures(set, [sortKey])[0], tables));
  if (start === 0) return findTopRulesByKeys(rules, keys, end);
  // Rules that rank before the range are masked with NaN, so that the last page costs no more than the first.
  const levels = computeDenseRanks(keys);
  const ranks = gatherValues(computeLevelRanks(levels, tables.weight, 'lowest'), levels.ranks);
  const firstRank = ranks.reduce((max, rank) => (rank <= start + 1 && rank > max ? rank : max), 1);
  const maskedKeys = ranks.map((rank) => (rank < firstRank ? Number.NaN : -rank));
  return findTopRulesByKeys(rules, maskedKeys, end - firstRank + 1).subarray(start - firstRank + 1);
}

/** Returns one page of the table. `page` counts from 1 and is clamped to the last page. */
export async function getRulePage(
  set: StudiedSet,
  params: TableParams & { page: number; pageSize: number },
  runOptions: RunOptions,
) {
  const { rules, diagnostics } = await filterRules(set, params, runOptions);
  const pageCount = Math.max(1, Math.ceil(rules.size / params.pageSize));
  const page = Math.min(params.page, pageCount);
  const offset = (page - 1) * params.pageSize;
  const indexes = sortRuleRange(set, rules, params, offset, Math.min(offset + params.pageSize, rules.size));
  const measures = getSetMeasures(set, params.measures);
  const extras = getVisibleExtras(rules).filter(({ name }) => name !== INDEX_EXTRA);
  const rows = Array.from(indexes, (index) => ({
    ...addBasicMeasures({ ...rules.rule(index), index: rules.extras[INDEX_EXTRA][index], alike: 0 }),
    values: measureValues(rules.counts(index), measures),
    extras: extras.map(({ values, format }) => ({ value: values[index], text: format(values[index]) })),
  }));
  return {
    rows,
    measures: params.measures,
    extras: extras.map(({ name, heading }) => ({ name, heading })),
    diagnostics,
    ruleCount: rules.size,
    offset,
    page,
    pageCount,
  };
}

/** Returns every page of the table, in order, as a CSV rule file. */
export async function exportRuleTable(set: StudiedSet, params: TableParams, runOptions: RunOptions): Promise<Blob> {
  const { rules } = await filterRules(set, params, runOptions);
  const sorted = rules.take(sortRuleRange(set, rules, params, 0, rules.size));
  const { [INDEX_EXTRA]: _, ...extras } = sorted.extras;
  const info = { ...sorted.info, complete: sorted.info.complete && !isPartial(set) };
  // `encodeRules` would bring the writers of all formats into the page.
  const table = createRuleTable(new RuleSet({ ...sorted, extras, info }), getSetMeasures(set, params.measures));
  const chunks = encodeCsv(table, runOptions);
  return new Blob(await Array.fromAsync(chunks, (chunk) => new Blob([chunk as BlobPart])), { type: 'text/csv' });
}
