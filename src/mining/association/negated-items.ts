import { LimitError } from '../../core/errors.js';
import { type Condition, getConditionColumn } from '../../data/condition.js';
import type { Transactions } from '../../data/dataset.js';
import { matchConditions } from '../../rules/match-conditions.js';

/** The limit on baskets × negated items. */
const MAX_CELL_COUNT = 200_000_000;

/** Adds `not item` to each basket for every item in `names` that it lacks. Values of `target` are never negated. */
export function addNegatedItems(transactions: Transactions, names: readonly string[], target?: string): Transactions {
  const { size, conditions, offsets, items } = transactions;
  const itemMask = names.length === 1 && names[0] === 'all' ? undefined : matchConditions(conditions, names);
  const negations: Condition[] = [];
  const negatedItems: number[] = [];
  for (const [item, condition] of conditions.entries()) {
    if (condition.kind === 'not' || itemMask?.[item] === 0) continue;
    if (target !== undefined && getConditionColumn(condition) === target) continue;
    negations.push({ kind: 'not', condition });
    negatedItems.push(item);
  }
  if (size * negatedItems.length > MAX_CELL_COUNT) {
    throw new LimitError(
      'too-many-negated-items',
      'Negating {itemCount|item} in {basketCount|basket} exceeds the limit of {maxCellCount|cell}. Name fewer items in {@negate}.',
      { itemCount: negatedItems.length, basketCount: size, maxCellCount: MAX_CELL_COUNT },
    );
  }

  const outputItems = new Int32Array(items.length + size * negatedItems.length);
  const itemValues = transactions.itemValues && new Float64Array(outputItems.length);
  const outputOffsets = new Int32Array(size + 1);
  const lastBasketByItem = new Int32Array(conditions.length).fill(-1);
  let end = 0;
  for (let basket = 0; basket < size; basket++) {
    itemValues?.set(transactions.itemValues?.subarray(offsets[basket], offsets[basket + 1]) ?? [], end);
    for (let index = offsets[basket]; index < offsets[basket + 1]; index++) {
      outputItems[end++] = items[index];
      lastBasketByItem[items[index]] = basket;
    }
    for (let index = 0; index < negatedItems.length; index++) {
      if (lastBasketByItem[negatedItems[index]] !== basket) outputItems[end++] = conditions.length + index;
    }
    outputOffsets[basket + 1] = end;
  }
  return {
    ...transactions,
    conditions: [...conditions, ...negations],
    offsets: outputOffsets,
    items: outputItems.subarray(0, end),
    itemValues,
  };
}
