// Tests the inferred basket layout against all baskets, and corrects the labels that only the whole file explains.
import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { isNumeric } from '../../core/parse-number.js';
import type { Transactions } from '../../data/dataset.js';
import type { LabelDictionary } from './label-dictionary.js';
import { type Preamble, verifyPreamble } from './preamble.js';
import { CELL_DELIMITERS, createStrayQuoteError, type RecordsInfo } from './records.js';
import { isFlag, isPlaceholder } from './sample-statistics.js';
import type { ShapeRequest } from './shape-options.js';

/** The baskets as they were read. The items of each are in the order of its cells. */
export interface RawBaskets {
  data: Transactions;
  labels: LabelDictionary;
  /** For each item, the row number of its first occurrence. */
  firstRows: readonly number[];
  /** The number of cells in each row, if all rows have the same. */
  width?: number;
  duplicateCount: number;
}

/** With fewer rows, the only basket of unique items is too often the first by chance. */
const MIN_TITLE_TEST_ROWS = 20;

const findItems = (texts: readonly string[], predicate: (text: string) => boolean) =>
  texts.flatMap((text, item) => (predicate(text) ? [item] : []));

/** Returns the `candidates` that never share a basket with another item. */
function selectLoneItems({ offsets, items, size }: Transactions, candidates: number[]): number[] {
  if (candidates.length === 0) return [];
  const loneItems = new Set(candidates);
  for (let basket = 0; basket < size && loneItems.size > 0; basket++) {
    if (offsets[basket + 1] - offsets[basket] === 1) continue;
    for (let index = offsets[basket]; index < offsets[basket + 1]; index++) loneItems.delete(items[index]);
  }
  return [...loneItems];
}

/** Throws if an item is a whole row that a different delimiter would split into items. */
function rejectUnsplitRows({ data, labels, firstRows }: RawBaskets, ownDelimiter: string): void {
  const { texts } = labels;
  const suspects = findItems(texts, (text) => /[\t;|, ]/.test(text));
  const loneItems = selectLoneItems(data, suspects);
  for (const delimiter of [...CELL_DELIMITERS, ' ']) {
    const partsByItem = new Map(
      loneItems.map((item) => [item, texts[item].split(delimiter).map((part) => part.trim())]),
    );
    const partCounts = new Map<string, number>();
    for (const parts of partsByItem.values())
      for (const part of new Set(parts)) partCounts.set(part, (partCounts.get(part) ?? 0) + 1);
    const occursInLabels = delimiter === ' ' || delimiter === ownDelimiter;
    const unsplitItems = [...partsByItem].filter(([, parts]) => {
      const knownCount = parts.filter((part) => labels.has(part)).length;
      if (parts.length === 1 || occursInLabels) return parts.length > 1 && knownCount === parts.length;
      return knownCount >= 2 || parts.every((part) => labels.has(part) || partCounts.get(part) !== 1);
    });
    if (unsplitItems.length < (delimiter === ' ' ? 3 : 1)) continue;
    const [[item]] = unsplitItems;
    throw new InputError(
      'inconsistent-delimiter',
      'Row {row} has {example}, whose items are separated by {separator}, unlike those of the first rows. Add {@itemSeparator=$separator} to split such cells, or {@delimiter=$delimiter} if each is one item.',
      { row: firstRows[item], example: texts[item], separator: delimiter, delimiter: ownDelimiter },
    );
  }
}

/** Throws if an item spans several lines that contain other items, because a stray quote has joined them. */
function rejectJoinedRows({ labels, firstRows }: RawBaskets, delimiter: string): void {
  const splitCells = (text: string) => text.split(/[\r\n]+/).flatMap((line) => line.split(delimiter));
  const item = labels.texts.findIndex(
    (text) => /[\r\n]/.test(text) && splitCells(text).some((cell) => labels.has(cell.trim())),
  );
  if (item >= 0) throw createStrayQuoteError(firstRows[item]);
}

/** Throws if nearly every basket ends with a number, and its other items are not numbers. */
function rejectTrailingCounts({ data: { offsets, items, size }, labels: { texts }, firstRows }: RawBaskets): void {
  let [exceptionCount, example] = [0, -1];
  for (let basket = 0; basket < size; basket++) {
    const [start, last] = [offsets[basket], offsets[basket + 1] - 1];
    if (
      last > start &&
      texts[items[last]] !== '0' &&
      isNumeric(texts[items[last]]) &&
      !isNumeric(texts[items[last - 1]])
    )
      example = example < 0 ? items[last] : example;
    else if (++exceptionCount > Math.min(100, 1 + size / 10)) return;
  }
  if (size - exceptionCount < 3) return;
  throw new InputError(
    'trailing-count',
    'Each row ends with a number, such as {example} in row {row}. Add {@weight=last} if it counts the basket, or {@shape=basket} if it is an item.',
    { example: texts[example], row: firstRows[example] },
  );
}

/** Throws if rows of equal length have so many duplicates that they are the columns of a matrix or a table. */
function rejectColumns(baskets: RawBaskets, isText: boolean): void {
  const { data, labels, firstRows, width, duplicateCount } = baskets;
  const { texts } = labels;
  if (width === undefined || duplicateCount === 0 || data.size < 2) return;
  const values = texts.filter((_, item) => firstRows[item] > firstRows[0] || isFlag(texts[item]));
  const isMatrix = values.length > 1 && values.every(isFlag);
  const isTable =
    data.size >= 8 &&
    duplicateCount >= 0.3 * data.size &&
    !texts.some(isPlaceholder) &&
    findPadding(baskets).size === 0 &&
    (isText || values.every(isNumeric));
  if (!isMatrix && !isTable) return;
  throw new InputError(
    'baskets-or-columns',
    'Every row has {width|value}, with duplicates, so they could be columns rather than items. Add {@shape=onehot}, {@shape=table} or {@shape=basket}.',
    { width },
  );
}

/** Throws if padded rows start with single texts that never recur, and no later basket has only such items. */
function rejectPaddedTitle({
  data: { offsets, items, size },
  labels: { texts },
  firstRows,
  width = 1,
}: RawBaskets): void {
  if (width === 1 || size < MIN_TITLE_TEST_ROWS || offsets[1] !== 1 || isNumeric(texts[items[0]])) return;
  const counts = new Int32Array(texts.length);
  for (let index = 0; index < items.length; index++) counts[items[index]]++;
  const hasOnlyUniqueItems = (basket: number) =>
    offsets[basket] < offsets[basket + 1] &&
    items.subarray(offsets[basket], offsets[basket + 1]).every((item) => counts[item] === 1);
  let titleCount = 0;
  while (titleCount < size && offsets[titleCount + 1] === titleCount + 1 && hasOnlyUniqueItems(titleCount))
    titleCount++;
  if (titleCount === 0 || titleCount > size / 2) return;
  for (let basket = titleCount; basket < size; basket++) if (hasOnlyUniqueItems(basket)) return;
  throw new InputError(
    'title-or-basket',
    'Row {row} has only {example}, which occurs nowhere else, so it could be a title. Remove that row, or add {@shape=basket} if it is a basket.',
    { row: firstRows[items[0]], example: texts[items[0]] },
  );
}

/** Throws InputError if `baskets` contradict what was inferred from their first rows. */
export function verifyBaskets(
  baskets: RawBaskets,
  preamble: Preamble,
  { delimiter, format }: RecordsInfo,
  options: ShapeRequest & { delimiter?: string },
): void {
  verifyPreamble(preamble, (cells) => cells.some((cell) => !isNumeric(cell) && baskets.labels.has(cell)));
  if (delimiter) rejectJoinedRows(baskets, delimiter);
  if (delimiter && (options.delimiter ?? options.itemSeparator) === undefined) rejectUnsplitRows(baskets, delimiter);
  if (options.shape) return;
  if (delimiter) rejectTrailingCounts(baskets);
  rejectColumns(baskets, delimiter !== undefined);
  const mayHaveTitle = (delimiter || format === 'xlsx') && !options.header && preamble.headerRows.length === 0;
  if (mayHaveTitle) rejectPaddedTitle(baskets);
}

/** Returns the placeholders, such as `NA`, that only fill the ends of rows to a common length. */
function findPadding({
  data: { offsets, items, size },
  labels: { texts },
  width,
  duplicateCount,
}: RawBaskets): Set<number> {
  // A zero is as likely to be an item code, so it must repeat within a row.
  const padding = new Set(findItems(texts, (text) => isPlaceholder(text) || (text === '0' && duplicateCount > 0)));
  if ((width ?? 1) === 1 && duplicateCount === 0) padding.clear();
  for (let basket = 0; basket < size && padding.size > 0; basket++) {
    let index = offsets[basket + 1] - 1;
    while (index >= offsets[basket] && padding.has(items[index])) index--;
    for (; index >= offsets[basket]; index--) padding.delete(items[index]);
  }
  return padding.size < texts.length ? padding : new Set();
}

/** `oat=2`, an item and its quantity in Orange's basket format. */
const ITEM_QUANTITY = /^(.*?\S) *= *(\d+(?:\.\d*)?)$/s;

/** Returns the label of each item, or undefined for padding and for a quantity of 0, with a note on each change. */
export function correctLabels(
  baskets: RawBaskets,
  info: RecordsInfo,
): { labels: (string | undefined)[]; notes: Diagnostic[] } {
  const { texts } = baskets.labels;
  const notes: Diagnostic[] = [];
  const padding = findPadding(baskets);
  let labels = texts.map((text, item) => (padding.has(item) ? undefined : text));
  if (padding.size > 0) {
    const template = 'Ignored {items}, which only pads the ends of rows.';
    notes.push(createDiagnostic('padding-ignored', template, { items: [...padding].map((item) => texts[item]) }));
  }
  // pandas writes 7.0 for 7 in a column with missing values.
  if (labels.every((text) => !text || /^\d+(?:\.0)?$/.test(text)) && labels.some((text) => text?.endsWith('.0'))) {
    labels = labels.map((text) => text?.replace(/\.0$/, ''));
    notes.push(createDiagnostic('float-codes', 'Read codes such as 7.0 as 7.'));
  }
  const quantities = labels.map((text) => (text?.includes('=') ? ITEM_QUANTITY.exec(text) : null));
  if (quantities.some((match) => match && (info.hasItemQuantities || baskets.labels.has(match[1])))) {
    labels = quantities.map((match, item) => (!match ? labels[item] : Number(match[2]) > 0 ? match[1] : undefined));
    notes.push(
      createDiagnostic(
        'item-quantities',
        'Read cells such as oat=2 as an item, which is present if its quantity is above 0.',
      ),
    );
  }
  return { labels, notes };
}
