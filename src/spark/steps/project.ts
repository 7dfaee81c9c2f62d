import { IntList } from '../../core/typed-arrays.js';
import { getConditionKey } from '../../data/condition.js';
import type { Transactions } from '../../data/dataset.js';
import { createCandidateRowMask } from '../../mining/association/item-appearance.js';
import type { KeyedMessage, Message, Plan, Task } from '../messages.js';
import { mapRanksToGroups, unpackItemAppearance } from './plan.js';

const MAX_INSERTION_SORT_LENGTH = 32;
const DEDUPLICATION_SAMPLE_SIZE = 15_000;

function sortRange(values: Int32Array, first: number, limit: number): void {
  if (limit - first > MAX_INSERTION_SORT_LENGTH) {
    values.subarray(first, limit).sort();
    return;
  }
  for (let next = first + 1; next < limit; next++) {
    const value = values[next];
    let index = next;
    for (; index > first && values[index - 1] > value; index--) values[index] = values[index - 1];
    values[index] = value;
  }
}

/** Removes the duplicates from the sorted `values[first..limit)`, and returns the new limit. */
function removeDuplicates(values: Int32Array, first: number, limit: number): number {
  let end = Math.min(first + 1, limit);
  for (let index = end; index < limit; index++) if (values[index] !== values[end - 1]) values[end++] = values[index];
  return end;
}

/** Returns the baskets of a batch as ascending ranks of frequent items. Overwrites the batch's `items`. */
function rankBatch({ lengths, items }: Message<'baskets'>, rankByItem: Int32Array, plan: Plan): Transactions {
  const offsets = new Int32Array(lengths.length + 1);
  for (let basket = 0, index = 0, end = 0; basket < lengths.length; basket++) {
    for (const last = index + lengths[basket]; index < last; index++) {
      const rank = rankByItem[items[index]];
      if (rank >= 0) items[end++] = rank;
    }
    sortRange(items, offsets[basket], end);
    if (plan.aliases.length > 0) end = removeDuplicates(items, offsets[basket], end);
    offsets[basket + 1] = end;
  }
  return { kind: 'transactions', size: lengths.length, conditions: plan.conditions, offsets, items };
}

/** The deduplicated, weighted projections of one group, in the layout of the `projections` message. */
class Projections {
  readonly rows = new IntList();
  /** An open-addressing hash table. A slot is a hash, then the offset that follows a projection's weight. */
  #slots = new Int32Array(256);
  #size = 0;
  #duplicateCount = 0;

  /** Adds the projection `ranks[first..limit)`. `sign` is -1 for a non-candidate row. */
  add(ranks: Int32Array, first: number, limit: number, hash: number, sign: number): void {
    const rows = this.rows.reserve(limit - first + 2);
    const start = this.rows.length + 1;
    rows[start - 1] = sign;
    rows[start] = limit - first;
    let end = start + 1;
    for (let index = first, last = 0; index < limit; last = ranks[index++]) rows[end++] = ranks[index] - last;

    // On sparse data few projections repeat, and deduplication costs more than it saves.
    if (this.#size > DEDUPLICATION_SAMPLE_SIZE && this.#duplicateCount < this.#size / 4) {
      this.rows.length = end;
      return;
    }
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = (hash >>> 4) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      const other = slots[slot + 1];
      if (slots[slot] !== hash || rows[other - 1] * sign < 0) continue;
      let matchLength = 0;
      while (start + matchLength < end && rows[other + matchLength] === rows[start + matchLength]) matchLength++;
      if (start + matchLength < end) continue;
      rows[other - 1] += sign;
      this.#duplicateCount++;
      return;
    }
    slots[slot] = hash;
    slots[slot + 1] = start;
    this.rows.length = end;
    if (4 * ++this.#size > slots.length) this.#growIndex();
  }

  #growIndex(): void {
    const oldSlots = this.#slots;
    const slots = new Int32Array(4 * oldSlots.length);
    const mask = slots.length - 2;
    for (let oldSlot = 0; oldSlot < oldSlots.length; oldSlot += 2) {
      if (oldSlots[oldSlot + 1] === 0) continue;
      let slot = (oldSlots[oldSlot] >>> 4) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = oldSlots[oldSlot];
      slots[slot + 1] = oldSlots[oldSlot + 1];
    }
    this.#slots = slots;
  }
}

/** Projects each basket to every group that has one of its items, up to the last such item. Single items are skipped. */
function buildProjections(
  { size, offsets, items }: Transactions,
  groupByRank: Int32Array,
  candidateRowMask?: Uint8Array,
): Projections[] {
  const groups: Projections[] = [];
  for (let basket = 0; basket < size; basket++) {
    const first = offsets[basket];
    const limit = offsets[basket + 1];
    const sign = candidateRowMask?.[basket] === 0 ? -1 : 1;
    for (let index = first, hash = 1; index < limit; index++) {
      hash = Math.imul(hash + items[index], 0x9e3779b1);
      hash ^= hash >>> 15;
      const group = groupByRank[items[index]];
      if (index === first || (index + 1 < limit && groupByRank[items[index + 1]] === group)) continue;
      groups[group] ??= new Projections();
      groups[group].add(items, first, index + 1, hash, sign);
    }
  }
  return groups;
}

/** Sends each group its projections of the baskets. Equal projections within a batch are merged. */
export async function* projectBaskets({ messages, plan }: Task): AsyncGenerator<KeyedMessage> {
  const rankByKey = new Map(plan.conditions.map((condition, rank) => [getConditionKey(condition), rank]));
  for (const [key, rank] of plan.aliases) rankByKey.set(key, rank);
  const [groupByRank, appearance] = [mapRanksToGroups(plan), unpackItemAppearance(plan)];
  for await (const batch of messages as AsyncIterable<Message<'baskets'>>) {
    const rankByItem = Int32Array.from(
      batch.conditions,
      (condition) => rankByKey.get(getConditionKey(condition)) ?? -1,
    );
    const baskets = rankBatch(batch, rankByItem, plan);
    const projectionsByGroup = buildProjections(baskets, groupByRank, createCandidateRowMask(baskets, appearance));
    for (const [group, projections] of projectionsByGroup.entries()) {
      if (projections) yield [group, { kind: 'projections', rows: projections.rows.view() }];
    }
  }
}
