// Merges the labels that differ only in letter case or spacing, as the local reader does. Which spellings merge, and
// into which, depends on all batches, so batches keep their spellings until the plan is known.
import { type Condition, conditionText, getConditionColumn, getConditionKey } from '../../data/condition.js';
import type { Transactions } from '../../data/dataset.js';
import { foldLabel } from '../../data/names.js';
import { findVariantsByCount, type Variants } from '../../io/inference/relabel.js';
import type { WorkerSettings } from '../options.js';

export const shouldFoldCase = ({ foldCase, keepCase, from }: WorkerSettings): boolean =>
  foldCase ?? (!keepCase && (from === 'csv' || from === 'text'));

const getLabel = (condition: Condition) => (condition.kind === 'equals' ? condition.value : conditionText(condition));

/**
 * Returns, for each item, the number of baskets in which it follows another spelling of itself. The count of merged
 * spellings is the sum of their counts less the sum of these.
 */
export function countRepeatedSpellings({ conditions, size, offsets, items }: Transactions): Int32Array {
  const repeatCounts = new Int32Array(conditions.length);
  const groupByKey = new Map<string, number>();
  // A table row has one value in each column, so only items can repeat.
  const groups = conditions.map((condition, item) =>
    condition.kind === 'item' ? groupByKey.getOrInsert(foldLabel(condition.name), item) : item,
  );
  if (groups.every((group, item) => group === item)) return repeatCounts;
  const lastBaskets = new Int32Array(conditions.length).fill(-1);
  for (let basket = 0; basket < size; basket++) {
    for (let index = offsets[basket]; index < offsets[basket + 1]; index++) {
      if (lastBaskets[groups[items[index]]] === basket) repeatCounts[items[index]]++;
      lastBaskets[groups[items[index]]] = basket;
    }
  }
  return repeatCounts;
}

interface ItemTotals {
  conditions: readonly Condition[];
  counts: readonly number[];
  repeatCounts: readonly number[];
}

/** Returns the items of `totals` after merging. `aliases` pairs the condition key of each merged spelling with its label's. */
export function mergeSpellings({ conditions, counts, repeatCounts }: ItemTotals) {
  const labelItems = Int32Array.from(conditions.keys());
  const variants: Variants = [];
  for (const items of Map.groupBy(conditions.keys(), (item) => getConditionColumn(conditions[item])).values()) {
    const texts = items.map((item) => getLabel(conditions[item]));
    const itemByText = new Map(texts.map((text, index) => [text, items[index]]));
    for (const [spelling, label] of findVariantsByCount(texts, () => items.map((item) => counts[item]))) {
      labelItems[itemByText.get(spelling) as number] = itemByText.get(label) as number;
      variants.push([spelling, label]);
    }
  }
  const isLabel = (_: unknown, item: number) => labelItems[item] === item;
  const mergedLabels = new Set(labelItems.filter((label, item) => label !== item));
  const mergedCounts = counts.map(() => 0);
  const aliases: [spellingKey: string, labelKey: string][] = [];
  for (const [item, label] of labelItems.entries()) {
    mergedCounts[label] += counts[item] - (mergedLabels.has(label) ? repeatCounts[item] : 0);
    if (label !== item) aliases.push([getConditionKey(conditions[item]), getConditionKey(conditions[label])]);
  }
  return { conditions: conditions.filter(isLabel), counts: mergedCounts.filter(isLabel), variants, aliases };
}
