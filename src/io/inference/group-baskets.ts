import type { Note } from '../../core/diagnostics.js';
import { gatherValues, IntList } from '../../core/typed-arrays.js';
import type { BasketLines, CategoricalColumn, Transactions } from '../../data/dataset.js';
import { checkLimit } from '../../data/limits.js';
import { createItemConditions, TransactionsBuilder } from '../../data/transactions-builder.js';
import { createDuplicateItemNotes, createNoteIfNonzero } from './finalize-dataset.js';
import { splitItems } from './item-lists.js';
import { BLANK_ID, createLabelNotes, LabelDictionary } from './label-dictionary.js';

/** The typed columns of long form, with a row for each line. */
export interface LongFormTable {
  ids: readonly CategoricalColumn[];
  item: CategoricalColumn;
  itemSeparator?: string;
  /** 1 for each row that belongs to no basket. Every row with a missing id is marked. */
  isExcluded: Uint8Array;
}

interface Grouping {
  basketByRow: Int32Array;
  basketCount: number;
}

/** Assigns a basket to each distinct combination of `ids`, or to each row if there are no ids. */
function groupRows({ ids, isExcluded }: LongFormTable): Grouping {
  const size = isExcluded.length;
  if (ids.length === 0) return { basketByRow: new Int32Array(size).map((_, row) => row), basketCount: size };
  const basketByRow = ids.length === 1 ? ids[0].codes : ids[0].codes.slice();
  let basketCount = ids[0].categories.length;
  for (const { codes, categories } of ids.slice(1)) {
    const basketByPair = new Map<number, number>();
    for (let row = 0; row < size; row++) {
      if (isExcluded[row]) continue;
      const pair = basketByRow[row] * categories.length + codes[row];
      basketByRow[row] = basketByPair.get(pair) ?? basketByPair.size;
      if (basketByRow[row] === basketByPair.size)
        checkLimit('distinctLabels', basketByPair.set(pair, basketByRow[row]).size);
    }
    basketCount = basketByPair.size;
  }
  return { basketByRow, basketCount };
}

/** Counting-sorts the rows by basket: basket `b` has `rows.subarray(ends[b - 1], ends[b])`. */
function sortRowsByBasket(
  { basketByRow, basketCount }: Grouping,
  isExcluded: Uint8Array,
): { rows: Int32Array; ends: Int32Array } {
  const ends = new Int32Array(basketCount + 1);
  for (let row = 0; row < basketByRow.length; row++) if (!isExcluded[row]) ends[basketByRow[row] + 1]++;
  for (let basket = 0; basket < basketCount; basket++) ends[basket + 1] += ends[basket];
  const rows = new Int32Array(ends[basketCount]);
  for (let row = 0; row < basketByRow.length; row++) if (!isExcluded[row]) rows[ends[basketByRow[row]]++] = row;
  return { rows, ends };
}

/** Creates a basket for each id of `table`. The result has the `lines` of each basket only if `keepsLines` is true. */
export function groupBaskets(
  table: LongFormTable,
  keepsLines: boolean,
): { data: Transactions; lines?: BasketLines; notes: Note[] } {
  const {
    item: { name, codes, categories },
    itemSeparator,
  } = table;
  const grouping = groupRows(table);
  const { rows, ends } = sortRowsByBasket(grouping, table.isExcluded);

  // Item ids are assigned on first use, so that an item that occurs only in excluded rows gets none.
  const labels = new LabelDictionary();
  const itemIdByCode = new Int32Array(categories.length).fill(BLANK_ID);
  const builder = new TransactionsBuilder(grouping.basketCount, rows.length);
  const firstRows = new IntList();
  const [lineOffsets, lineItems] = [grouping.basketCount + 1, rows.length].map(
    (capacity) => new IntList(keepsLines ? capacity : 1),
  );
  // Without item lists, each of `rows` is one line.
  const lineRows = keepsLines && itemSeparator ? new IntList(rows.length) : undefined;
  let blankCount = 0;
  const addLine = (row: number, itemId: number): void => {
    if (itemId === BLANK_ID) blankCount++;
    else builder.add(itemId);
    if (!keepsLines) return;
    lineRows?.push(row);
    lineItems.push(itemId);
  };
  lineOffsets.push(0);
  for (let basket = 0, index = 0; basket < grouping.basketCount; basket++) {
    if (index === ends[basket]) continue;
    firstRows.push(rows[index]);
    for (; index < ends[basket]; index++) {
      const code = codes[rows[index]];
      if (code === BLANK_ID) addLine(rows[index], BLANK_ID);
      else if (itemSeparator) {
        for (const text of splitItems(categories[code], itemSeparator))
          if (text.trim()) addLine(rows[index], labels.internText(text.trim()));
      } else {
        if (itemIdByCode[code] === BLANK_ID) itemIdByCode[code] = labels.internText(categories[code]);
        addLine(rows[index], itemIdByCode[code]);
      }
    }
    builder.endBasket();
    if (keepsLines) lineOffsets.push(lineItems.length);
  }

  const notes = [
    ...createNoteIfNonzero(blankCount, 'blank-items', 'Found no item in {count|row}.'),
    ...createDuplicateItemNotes(builder.duplicateCount),
    ...createLabelNotes([labels]),
  ];
  const data = builder.build(createItemConditions(labels.texts));
  const ids = table.ids.map((column) => ({ ...column, codes: gatherValues(column.codes, firstRows.view()) }));
  const lines = {
    itemColumn: name,
    hasItemLists: itemSeparator !== undefined,
    offsets: lineOffsets.view(),
    rows: lineRows?.view() ?? rows,
    items: lineItems.view(),
    itemNames: labels.texts,
  };
  return { data: ids.length > 0 ? { ...data, ids } : data, lines: keepsLines ? lines : undefined, notes };
}
