import { createDiagnostic, publishNotes } from '../../core/diagnostics.js';
import { InputError, LimitError } from '../../core/errors.js';
import { isNumeric } from '../../core/parse-number.js';
import { type Condition, conditionText, getConditionColumn, getConditionKey } from '../../data/condition.js';
import { findNameIndex } from '../../data/names.js';
import { createNoRowsError } from '../../io/inference/finalize-dataset.js';
import { createVariantNotes } from '../../io/inference/relabel.js';
import {
  type ItemAppearance,
  resolveItemAppearance,
  validateClassAppearance,
} from '../../mining/association/item-appearance.js';
import { resolveMinCount } from '../../mining/association/min-count.js';
import { rankItems } from '../../mining/association/ranked-baskets.js';
import { computeRuleSearchSpace, createSearchInfo } from '../../mining/association/rule-generation.js';
import type { KeyedMessage, Message, Plan, Task } from '../messages.js';
import type { WorkerSettings } from '../options.js';
import { createMergedIdError } from './long-form.js';
import { findPaddingItems } from './padding.js';
import { ItemCounts } from './read.js';
import { mergeSpellings, shouldFoldCase } from './spellings.js';

const MAX_BASKET_COUNT = 2 ** 31 - 1;
const MIN_GROUP_COUNT = 8;
/** The default number of integers in one group's projections. */
const DEFAULT_GROUP_LOAD = 64_000_000;

/**
 * Splits the ranks into contiguous groups of similar load, and returns their start ranks. An item's load is the size of
 * its projection under independence: its count times the mean number of more frequent items in a basket.
 */
export function splitGroups(
  counts: Int32Array,
  n: number,
  partitionCount: number,
  requestedCount?: number,
): Int32Array {
  let cumulativeSupport = 0;
  const loads = Array.from(counts, (count, rank) => {
    cumulativeSupport += count / n;
    return rank === 0 ? 0 : count * (1 + cumulativeSupport - count / n);
  });
  let remainingLoad = loads.reduce((sum, load) => sum + load, 0);
  const groupCount =
    requestedCount ?? Math.max(MIN_GROUP_COUNT, partitionCount, Math.ceil(remainingLoad / DEFAULT_GROUP_LOAD));
  const starts = [1];
  for (let rank = 1, load = 0; rank < counts.length; rank++) {
    load += loads[rank];
    const isFull = starts.length < groupCount && load >= remainingLoad / (groupCount - starts.length + 1);
    if (!isFull && rank + 1 < counts.length) continue;
    starts.push(rank + 1);
    remainingLoad -= load;
    load = 0;
  }
  return Int32Array.from(starts);
}

/** Returns the group of each rank, and -1 for rank 0, whose projection is empty. */
export function mapRanksToGroups({ counts, groupStarts }: Plan): Int32Array {
  const groupByRank = new Int32Array(counts.length).fill(-1);
  for (let group = 0; group + 1 < groupStarts.length; group++) {
    groupByRank.fill(group, groupStarts[group], groupStarts[group + 1]);
  }
  return groupByRank;
}

/** Returns the plan's item appearance, indexed by rank. */
export function unpackItemAppearance({ appearance }: Plan): ItemAppearance {
  return {
    inAntecedent: Uint8Array.from(appearance.inAntecedent),
    inConsequent: Uint8Array.from(appearance.inConsequent),
    required: appearance.required.map((group) => Uint8Array.from(group)),
  };
}

/** Throws InputError for a label with U+FFFD. Spark decodes invalid UTF-8 to it, which would merge distinct labels. */
function rejectInvalidUtf8(conditions: readonly Condition[]): void {
  const label = conditions.map(conditionText).find((text) => text.includes('\ufffd'));
  if (label)
    throw new InputError('spark-invalid-utf8', 'The input is not UTF-8, as in {label}. Convert it first.', { label });
}

/** Throws InputError for numeric columns. The local miner bins them, so mining them as labels would give other rules. */
function rejectNumericColumns(
  conditions: readonly Condition[],
  columns: string[],
  { categorical = [], target }: WorkerSettings,
) {
  const categoricalColumns = new Set([
    target,
    ...categorical.map((name) => columns[findNameIndex(columns, name, 'categorical')]),
  ]);
  const numericMargins = new Map<string, number>();
  for (const condition of conditions) {
    if (condition.kind !== 'equals' || categoricalColumns.has(condition.column)) continue;
    numericMargins.set(
      condition.column,
      (numericMargins.get(condition.column) ?? 0) + (isNumeric(condition.value) ? 1 : -1),
    );
  }
  const numericColumns = [...numericMargins].flatMap(([name, margin]) => (margin > 0 ? [name] : []));
  if (numericColumns.length === 0) return;
  throw new InputError(
    'spark-numeric-columns',
    'Spark does not bin numeric columns, and there are numbers in {names}. List such columns in {@categorical} or {@ignoreColumns}, or bin them in a view.',
    { names: numericColumns },
  );
}

/** Ranks the frequent items and splits them into groups. */
export async function* createPlan({ messages, settings }: Task): AsyncGenerator<KeyedMessage> {
  const totals = new ItemCounts();
  let partitionCount = 0;
  for await (const part of messages as AsyncIterable<Message<'counts'>>) {
    totals.add(part);
    partitionCount++;
  }
  const { n, batchCount } = totals;
  // The plan decides whether placeholders are items.
  const notes = totals.notes
    .filter((note) => typeof note === 'string' || note.code !== 'null-like-items')
    .map((note) =>
      batchCount > 1
        ? createDiagnostic('spark-part-note', 'In one of {batchCount} parts: {note}', { batchCount, note })
        : note,
    );
  if (n === 0) throw createNoRowsError();
  if (n > MAX_BASKET_COUNT) {
    const template = 'The input has {n} baskets, and the limit is {limit}. Mine a subset.';
    throw new LimitError('spark-too-many-baskets', template, { n, limit: MAX_BASKET_COUNT });
  }
  const { from = 'table', shape = 'basket', ignoreItems = [] } = settings;
  const hasBlankIds = totals.notes.some((note) => typeof note !== 'string' && note.code === 'spark-rows-without-id');
  if (hasBlankIds && !totals.hasRepeatedId) throw createMergedIdError();
  const padding = totals.rowSummaries.length > 0 ? findPaddingItems(totals.conditions, totals.rowSummaries) : undefined;
  const isKept = (_: unknown, item: number) => !padding?.items.includes(item);
  const kept = {
    conditions: totals.conditions.filter(isKept),
    counts: totals.counts.filter(isKept),
    repeatCounts: totals.repeatCounts.filter(isKept),
  };
  const merged = shouldFoldCase(settings) ? mergeSpellings(kept) : { ...kept, variants: [], aliases: [] };
  notes.push(...(padding?.notes ?? []));
  notes.push(...createVariantNotes(merged.variants, true));
  const texts = ignoreItems.length > 0 ? merged.conditions.map(conditionText) : [];
  const ignoredItems = new Set(ignoreItems.map((name) => findNameIndex(texts, name, 'ignoreItems', 'item')));
  const conditions = merged.conditions.filter((_, item) => !ignoredItems.has(item));
  const allCounts = Int32Array.from(merged.counts.filter((_, item) => !ignoredItems.has(item)));
  if (from === 'text' || from === 'csv') rejectInvalidUtf8(conditions);

  const options = { ...settings };
  if (shape === 'table') {
    const columns = [...new Set(conditions.flatMap((condition) => getConditionColumn(condition) ?? []))];
    if (settings.target !== undefined) options.target = columns[findNameIndex(columns, settings.target, 'target')];
    rejectNumericColumns(conditions, columns, options);
  }
  const minCount = resolveMinCount(options, n) as number;
  const appearance = resolveItemAppearance(conditions, options);
  if (options.target !== undefined) validateClassAppearance(appearance, options.target);
  const { inAntecedent, inConsequent, required } = appearance;
  const isCandidate = (item: number) => allCounts[item] >= minCount && (inAntecedent[item] | inConsequent[item]) === 1;
  const ranking = rankItems(conditions, allCounts, allCounts, isCandidate);
  const reorderByRank = (mask: Uint8Array) => Array.from(ranking.items, (item) => mask[item]);
  const rankByKey = new Map(ranking.conditions.map((condition, rank) => [getConditionKey(condition), rank]));
  const aliases = merged.aliases.flatMap(([spellingKey, labelKey]): Plan['aliases'] => {
    const rank = rankByKey.get(labelKey);
    return rank === undefined ? [] : [[spellingKey, rank]];
  });
  const load = { format: from, shape, rows: n, items: conditions.length, ...publishNotes(notes) };
  yield [
    0,
    {
      kind: 'plan',
      n,
      minCount,
      conditions: ranking.conditions,
      counts: ranking.counts,
      aliases,
      appearance: {
        inAntecedent: reorderByRank(inAntecedent),
        inConsequent: reorderByRank(inConsequent),
        required: required.map(reorderByRank),
      },
      groupStarts: splitGroups(ranking.counts, n, partitionCount, settings.groups),
      info: { ...createSearchInfo(options, minCount, computeRuleSearchSpace(appearance, options)), load },
    },
  ];
}
