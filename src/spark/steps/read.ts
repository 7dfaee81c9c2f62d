import type { Note } from '../../core/diagnostics.js';
import { type Condition, getConditionKey } from '../../data/condition.js';
import { checkLimit } from '../../data/limits.js';
import { countItems } from '../../mining/association/ranked-baskets.js';
import type { KeyedMessage, Message } from '../messages.js';
import type { WorkerSettings } from '../options.js';
import { readBatches } from './batches.js';
import type { RowSummary } from './padding.js';
import { countRepeatedSpellings, shouldFoldCase } from './spellings.js';

export const BASKETS_KEY = 0;
export const COUNTS_KEY = 1;

/** Packs the baskets of a partition, so that the input is read only once, and counts its items. */
export async function* readPartition(
  input: AsyncIterable<Buffer>,
  settings: WorkerSettings,
): AsyncGenerator<KeyedMessage> {
  const totals = new ItemCounts();
  for await (const batch of readBatches(input, settings)) {
    const { size, offsets, items } = batch.data;
    const conditions = [...batch.data.conditions];
    const repeatCounts = shouldFoldCase(settings) ? countRepeatedSpellings(batch.data) : new Int32Array();
    totals.add({
      n: size,
      batchCount: 1,
      notes: batch.notes,
      conditions,
      counts: countItems(batch.data),
      repeatCounts,
      rowSummaries: batch.rowSummary ? [batch.rowSummary] : [],
      hasRepeatedId: batch.hasRepeatedId ?? false,
    });
    const lengths = offsets.subarray(1).map((end, basket) => end - offsets[basket]);
    yield [BASKETS_KEY, { kind: 'baskets', conditions, lengths, items }];
  }
  const { n, batchCount, notes, conditions, rowSummaries, hasRepeatedId } = totals;
  const [counts, repeatCounts] = [totals.counts, totals.repeatCounts].map((values) => Int32Array.from(values));
  if (batchCount > 0)
    yield [
      COUNTS_KEY,
      { kind: 'counts', n, batchCount, notes, conditions, counts, repeatCounts, rowSummaries, hasRepeatedId },
    ];
}

/** Sums the item counts of batches that each have their own item ids. */
export class ItemCounts {
  readonly conditions: Condition[] = [];
  readonly counts: number[] = [];
  readonly repeatCounts: number[] = [];
  readonly rowSummaries: RowSummary[] = [];
  hasRepeatedId = false;
  n = 0;
  batchCount = 0;
  readonly #ids = new Map<string, number>();
  readonly #notes = new Map<string, Note>();

  /** The last note with each code. */
  get notes(): Note[] {
    return [...this.#notes.values()];
  }

  add({
    n,
    batchCount,
    notes,
    conditions,
    counts,
    repeatCounts,
    rowSummaries,
    hasRepeatedId,
  }: Omit<Message<'counts'>, 'kind'>): void {
    this.n += n;
    this.rowSummaries.push(...rowSummaries);
    this.hasRepeatedId ||= hasRepeatedId;
    this.batchCount += batchCount;
    for (const note of notes) this.#notes.set(typeof note === 'string' ? note : note.code, note);
    conditions.forEach((condition, index) => {
      const key = getConditionKey(condition);
      const id = this.#ids.get(key) ?? this.conditions.push(condition) - 1;
      if (id === this.counts.length) checkLimit('distinctLabels', this.#ids.set(key, id).size);
      this.counts[id] = (this.counts[id] ?? 0) + counts[index];
      this.repeatCounts[id] = (this.repeatCounts[id] ?? 0) + (repeatCounts[index] ?? 0);
    });
  }
}
