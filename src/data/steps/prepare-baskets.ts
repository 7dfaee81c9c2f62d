import type { Diagnostic } from '../../core/diagnostics.js';
import { allocateSharedBuffer } from '../../core/executor.js';
import { releaseArrays } from '../../core/typed-arrays.js';
import { type Condition, conditionText } from '../condition.js';
import { type Transactions, takeColumn } from '../dataset.js';
import { checkLimit } from '../limits.js';
import { findNameIndex } from '../names.js';
import { gatherWeights } from '../weights.js';
import { type Lines, reduceToBaskets, selectLines, sumByBasket } from './basket-lines.js';
import { type Ancestors, addCalendarAncestors } from './implications.js';
import { createColumnSource, type ItemSource, resolveHierarchy } from './item-sources.js';
import type { StepPlan } from './plan.js';
import type { RowInputs } from './row-inputs.js';

/** An `ItemSource` with ids for names: code `c` adds `ids.subarray(starts[c], starts[c + 1])`. */
interface IndexedSource extends Pick<ItemSource, 'codes' | 'isByLine'> {
  starts: Int32Array;
  ids: Int32Array;
}

function indexSource({ codes, isByLine, names }: ItemSource, idByName: Map<string, number>): IndexedSource {
  const starts = new Int32Array(names.length + 1);
  for (const [code, { length }] of names.entries()) starts[code + 1] = starts[code] + length;
  const ids = Int32Array.from(names.flat(), (name) => idByName.getOrInsert(name, idByName.size));
  return { codes, isByLine, starts, ids };
}

/** Removes `ignoredItems` from `sources`. Throws UsageError if one of them is no item. */
function dropItems(sources: ItemSource[], ignoredItems: readonly string[]): ItemSource[] {
  if (ignoredItems.length === 0) return sources;
  const itemNames = [...new Set(sources.flatMap(({ names }) => names.flat()))];
  const ignoredNames = new Set(
    ignoredItems.map((name) => itemNames[findNameIndex(itemNames, name, 'ignoreItems', 'item')]),
  );
  return sources.map((source) => ({
    ...source,
    names: source.names.map((list) => list.filter((name) => !ignoredNames.has(name))),
  }));
}

/** Groups the items of `lines` into baskets. An item on several lines of a basket gets the sum of their `values`. */
function groupLines(lines: Lines, sources: readonly IndexedSource[], itemCount: number, values?: Float64Array) {
  const { rows } = lines;
  // Untouched pages use no physical memory, so the arrays are allocated once at their maximum size.
  let capacity = 0;
  for (const { codes, isByLine, starts } of sources) {
    if (!isByLine) capacity += rows.length;
    else {
      for (let line = 0; line < codes.length; line++)
        if (codes[line] >= 0) capacity += starts[codes[line] + 1] - starts[codes[line]];
    }
  }
  checkLimit('cells', capacity);
  const offsets = new Int32Array(lines.offsets.length);
  const items = new Int32Array(allocateSharedBuffer(4 * capacity));
  const itemValues = values && new Float64Array(allocateSharedBuffer(8 * capacity));
  const lastIndexByItem = new Int32Array(itemCount).fill(-1);
  /** Appends the items of the lines [`startLine`, `endLine`) to the basket in [`start`, `oldEnd`). Returns its new end. */
  const addItems = (source: IndexedSource, startLine: number, endLine: number, start: number, oldEnd: number) => {
    const { codes, isByLine, starts, ids } = source;
    let newEnd = oldEnd;
    for (let line = startLine; line < endLine; line++) {
      const code = codes[isByLine ? line : rows[line]];
      if (code < 0) continue;
      const value = values && isByLine ? values[rows[line]] : 0;
      for (let index = starts[code]; index < starts[code + 1]; index++) {
        const item = ids[index];
        const lastIndex = lastIndexByItem[item];
        if (lastIndex < start) {
          // Reading an untouched page before writing it would cause two page faults.
          if (itemValues) itemValues[newEnd] = value + 0;
          lastIndexByItem[item] = newEnd;
          items[newEnd++] = item;
        } else if (itemValues) itemValues[lastIndex] += value;
      }
    }
    return newEnd;
  };
  let end = 0;
  for (let basket = 0; basket + 1 < offsets.length; basket++) {
    const start = end;
    for (const source of sources) end = addItems(source, lines.offsets[basket], lines.offsets[basket + 1], start, end);
    offsets[basket + 1] = end;
  }
  return { offsets, items: items.subarray(0, end), itemValues: itemValues?.subarray(0, end), lastIndexByItem };
}

/** Applies the steps to baskets. Every item that they add is an `ItemCondition`, such as `Country=France`. */
export function prepareBaskets(
  data: Transactions,
  plan: StepPlan,
  { rowMask, derived, itemColumns, categoryColumns, weights, values, rowLabels }: RowInputs,
): { data: Transactions; notes: Diagnostic[] } {
  const lines = selectLines(data, rowMask);
  const ancestors: Ancestors = new Map();
  const { source, edges, notes } = resolveHierarchy(data, lines, plan, categoryColumns, ancestors);
  const columns = [...itemColumns, ...derived];
  addCalendarAncestors(ancestors, columns);

  const idByName = new Map<string, number>();
  const sources = dropItems([source, ...columns.map(createColumnSource)], plan.ignoredItems).map((entry) =>
    indexSource(entry, idByName),
  );
  const hasItemValues = data.source?.lines?.hasItemLists === false;
  const { offsets, items, itemValues, lastIndexByItem } = groupLines(
    lines,
    sources,
    idByName.size,
    hasItemValues ? values : undefined,
  );

  const conditionByName = new Map(data.conditions.map((condition) => [conditionText(condition), condition]));
  const conditions: Condition[] = [];
  const newIds = Int32Array.from(idByName, ([name, id]) =>
    lastIndexByItem[id] < 0 ? -1 : conditions.push(conditionByName.get(name) ?? { kind: 'item', name }) - 1,
  );
  if (conditions.length < newIds.length)
    for (let index = 0; index < items.length; index++) items[index] = newIds[items[index]];
  const basketWeights = weights
    ? lines.offsets.subarray(0, -1).map((line) => weights.values[lines.rows[line]])
    : gatherWeights(data.weights, lines.baskets);
  const prepared: Transactions = {
    ...data,
    size: lines.baskets.length,
    conditions,
    offsets,
    items,
    ancestors,
    steps: { taxonomy: edges },
    ...(basketWeights && { weights: basketWeights }),
    ...(data.ids && { ids: data.ids.map((column) => takeColumn(column, lines.baskets)) }),
    ...(itemValues ? { itemValues } : values && { rowValues: sumByBasket(values, lines) }),
    ...(rowLabels.length > 0 && { rowLabels: rowLabels.map((column) => reduceToBaskets(column, lines)) }),
  };
  // Without `rowMask`, the lines may be those of `data`.
  releaseArrays(values, ...(rowMask ? [lines.rows, lines.items] : []));
  return { data: prepared, notes };
}
