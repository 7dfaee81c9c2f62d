// Whether a placeholder such as `NA` only pads rows depends on all batches, so each sends a summary to the plan.
import { InputError } from '../../core/errors.js';
import { type Condition, conditionText } from '../../data/condition.js';
import type { Transactions } from '../../data/dataset.js';
import { TransactionsBuilder } from '../../data/transactions-builder.js';
import { correctLabels } from '../../io/inference/basket-checks.js';
import { LabelDictionary } from '../../io/inference/label-dictionary.js';
import { isPlaceholder } from '../../io/inference/sample-statistics.js';

export interface RowSummary {
  /** The distinct orders of placeholders within a basket, joined by tabs. An empty entry stands for other items. */
  patterns: string[];
  /** The distinct numbers of cells in a row. */
  widths: number[];
  duplicateCount: number;
}

const mayBePadding = (text: string) => isPlaceholder(text) || text === '0';

export function listPaddingPatterns({ conditions, size, offsets, items }: Transactions): string[] {
  const texts = conditions.map(conditionText).map((text) => (mayBePadding(text) ? text : ''));
  if (!texts.some(Boolean)) return [];
  const patterns = new Set<string>();
  for (let basket = 0; basket < size; basket++) {
    const entries = Array.from(items.subarray(offsets[basket], offsets[basket + 1]), (item) => texts[item]);
    patterns.add(entries.filter((text, index) => text || entries[index - 1]).join('\t'));
  }
  return [...patterns];
}

/** Returns the items that are padding. Throws InputError for labels that the local reader rewrites. */
export function findPaddingItems(conditions: readonly Condition[], summaries: readonly RowSummary[]) {
  const labels = new LabelDictionary();
  for (const condition of conditions) labels.internText(conditionText(condition));
  const otherItem = labels.texts.findIndex((text) => !mayBePadding(text));
  const builder = new TransactionsBuilder();
  for (const pattern of new Set(summaries.flatMap(({ patterns }) => patterns))) {
    if (!pattern) continue;
    for (const text of pattern.split('\t')) builder.add(text ? labels.internText(text) : otherItem);
    builder.endBasket();
  }
  const widths = new Set(summaries.flatMap((summary) => summary.widths));
  const width = widths.size === 1 ? [...widths][0] : undefined;
  const duplicateCount = summaries.reduce((sum, summary) => sum + summary.duplicateCount, 0);
  const baskets = { data: builder.build([...conditions]), labels, firstRows: [], width, duplicateCount };
  const { labels: corrected, notes } = correctLabels(baskets, { format: 'csv' });
  const label = labels.texts.find((text, item) => corrected[item] !== text && !mayBePadding(text));
  if (label !== undefined) {
    const template =
      'The item {label} ends with a quantity or with ".0", which Spark does not remove. Write the item alone.';
    throw new InputError('spark-item-suffix', template, { label });
  }
  return { items: corrected.flatMap((text, item) => (text === undefined ? [item] : [])), notes };
}
