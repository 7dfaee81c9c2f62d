import { InputError } from '../../core/errors.js';
import { type Condition, conditionText } from '../condition.js';
import { type BasketLines, type CategoricalColumn, type Transactions, takeColumn } from '../dataset.js';
import { DAY_MS, parseDateColumn } from '../dates.js';
import { mapCodes } from './date-parts.js';

/** The lines that pass a filter. `items` are item ids of the data, or -1. Each basket has at least one line. */
export interface Lines extends Pick<BasketLines, 'offsets' | 'rows' | 'items'> {
  /** The index in the data of each basket. */
  baskets: Int32Array;
}

/** Returns a line for each item of `data`, after one without an item, which keeps an empty basket. */
function createLinesFromBaskets({ size, offsets, items }: Transactions): Omit<Lines, 'baskets'> {
  const rows = new Int32Array(size + items.length);
  const lineItems = new Int32Array(rows.length).fill(-1);
  for (let basket = 0; basket < size; basket++) {
    rows.fill(basket, offsets[basket] + basket, offsets[basket + 1] + basket + 1);
    for (let index = offsets[basket]; index < offsets[basket + 1]; index++)
      lineItems[index + basket + 1] = items[index];
  }
  return { offsets: offsets.map((offset, basket) => offset + basket), rows, items: lineItems };
}

/** Converts the items of `lines` to ids in `conditions`, which lack the ignored items. */
function resolveItems({ offsets, rows, items, itemNames }: BasketLines, conditions: readonly Condition[]) {
  if (itemNames.length === conditions.length) return { offsets, rows, items };
  const idByName = new Map(conditions.map((condition, id) => [conditionText(condition), id]));
  return {
    offsets,
    rows,
    items: mapCodes(
      items,
      itemNames.map((name) => idByName.get(name) ?? -1),
    ),
  };
}

/** Returns the lines of `data` whose source row is in `rowMask`, without the baskets that have none. */
export function selectLines(data: Transactions, rowMask: Uint8Array | undefined): Lines {
  const sourceLines = data.source?.lines;
  const lines = sourceLines ? resolveItems(sourceLines, data.conditions) : createLinesFromBaskets(data);
  if (!rowMask) return { ...lines, baskets: new Int32Array(data.size).map((_, basket) => basket) };
  const { offsets: allOffsets, rows: allRows, items: allItems } = lines;
  const [offsets, baskets] = [new Int32Array(data.size + 1), new Int32Array(data.size)];
  const [rows, items] = [new Int32Array(allRows.length), new Int32Array(allRows.length)];
  let length = 0;
  let size = 0;
  for (let basket = 0; basket < data.size; basket++) {
    const start = length;
    for (let line = allOffsets[basket]; line < allOffsets[basket + 1]; line++) {
      rows[length] = allRows[line];
      items[length] = allItems[line];
      length += rowMask[allRows[line]];
    }
    if (length === start) continue;
    baskets[size++] = basket;
    offsets[size] = length;
  }
  return {
    offsets: offsets.subarray(0, size + 1),
    rows: rows.subarray(0, length),
    items: items.subarray(0, length),
    baskets: baskets.subarray(0, size),
  };
}

/**
 * Returns the value of `column` in each basket. Throws InputError if the lines of a basket have different ones, unless
 * they are times of one day, of which the earliest is taken.
 */
export function reduceToBaskets(column: CategoricalColumn, { offsets, rows }: Lines): CategoricalColumn {
  const { name, categories, codes } = column;
  const labelRows = offsets.subarray(0, -1).map((start, basket) => {
    let labelRow = rows[start];
    for (let line = start + 1; line < offsets[basket + 1]; line++) {
      const [code, firstCode] = [codes[rows[line]], codes[labelRow]];
      if (firstCode < 0) labelRow = rows[line];
      if (firstCode < 0 || code < 0 || code === firstCode) continue;
      const times = parseDateColumn(column);
      if (times && Math.floor(times[code] / DAY_MS) === Math.floor(times[firstCode] / DAY_MS)) {
        if (times[code] < times[firstCode]) labelRow = rows[line];
        continue;
      }
      throw new InputError(
        'basket-spans-values',
        'A basket must have one value of {column}, but the one with data row {row} has {values}. Add the column to {@id}.',
        { column: name, row: rows[line] + 1, values: [categories[firstCode], categories[code]] },
      );
    }
    return labelRow;
  });
  return takeColumn(column, labelRows);
}

/** Returns, for each basket, the sum of `values` over its source rows. */
export function sumByBasket(values: Float64Array, { offsets, rows }: Lines): Float64Array {
  const sums = new Float64Array(offsets.length - 1);
  for (let basket = 0; basket < sums.length; basket++) {
    for (let line = offsets[basket]; line < offsets[basket + 1]; line++) {
      if (line === 0 || rows[line] !== rows[line - 1]) sums[basket] += values[rows[line]];
    }
  }
  return sums;
}
