import { InputError } from '../../core/errors.js';
import { hasFractionalPart, isNumeric } from '../../core/parse-number.js';
import {
  isBasketColumnName,
  isCodeColumnName,
  isCustomerColumnName,
  isDateColumnName,
  isItemColumnName,
  isItemListColumnName,
} from './column-names.js';
import type { Grid } from './grid.js';
import { findItemSeparator } from './item-lists.js';
import { BLANK_ID } from './label-dictionary.js';
import type { RawColumn } from './raw-column.js';
import { LIST_SEPARATOR } from './records.js';
import type { ShapeRequest } from './shape-options.js';

/** The id and item columns of long form. With no id, each row is a basket and its item cell is a list. */
export interface LongFormColumns {
  id: RawColumn[];
  item: RawColumn;
  itemSeparator?: string;
}

/** Every `RawColumn` stores labels, not numbers, for at least this many rows. */
const SAMPLE_ROWS = 4000;

const getNames = (columns: readonly RawColumn[]) => columns.map(({ name }) => name);
const containsText = ({ labels }: RawColumn) => !labels.texts.slice(0, 50).every(isNumeric);
const hasDuplicates = (column: RawColumn) => column.labels.texts.length < column.size;
const hasSmallGroups = (column: RawColumn) => column.size <= 200 * column.labels.texts.length;
const containsLists = ({ labels }: RawColumn) => labels.texts[0]?.includes(LIST_SEPARATOR) ?? false;

/** Returns the number of values of `key` that co-occur with several values of `other`, compared after `normalize`. */
function countDependencyViolations(
  key: RawColumn,
  other: RawColumn,
  normalize: (text: string) => string = String,
): number {
  const codeByText = new Map<string, number>();
  const normalizedCodes = other.labels.texts.map((text, code) => codeByText.getOrInsert(normalize(text), code));
  const CONFLICT = -2;
  const otherCodeByKey = new Int32Array(key.labels.texts.length).fill(BLANK_ID);
  const [keys, others] = [key.codes, other.codes];
  for (let row = 0; row < keys.length; row++) {
    if (keys[row] < 0 || others[row] < 0) continue;
    const [previousCode, otherCode] = [otherCodeByKey[keys[row]], normalizedCodes[others[row]]];
    otherCodeByKey[keys[row]] = previousCode === BLANK_ID || previousCode === otherCode ? otherCode : CONFLICT;
  }
  return otherCodeByKey.filter((code) => code === CONFLICT).length;
}

const areEquivalent = (a: RawColumn, b: RawColumn) =>
  countDependencyViolations(a, b) + countDependencyViolations(b, a) === 0 && a.blankCount === b.blankCount;

/** Returns the preferred candidate for `option`. Throws unless all are equivalent, as a product code and name can be. */
function chooseColumn(candidates: RawColumn[], option: 'id' | 'item'): RawColumn {
  const textColumns = candidates.filter(containsText);
  const best = textColumns.find(({ name }) => !isCodeColumnName(name)) ?? textColumns[0] ?? candidates[0];
  if (candidates.every((other) => other === best || areEquivalent(best, other))) return best;
  throw new InputError(
    'ambiguous-long-form-column',
    'This looks like long form, and the {role} column could be any of {columns}, with different results. Name one with {option}, or add {@shape=table}.',
    { role: { literal: option }, columns: getNames(candidates), option: { option } },
  );
}

/** Returns the date part of a date or a timestamp. */
const stripTime = (text: string): string => text.replace(/[T ]\d\d?:\d\d.*/, '');

function chooseIdColumn(candidates: RawColumn[], columns: readonly RawColumn[]): RawColumn {
  const id = chooseColumn(candidates, 'id');
  const maxViolations = isBasketColumnName(id.name) ? 0.1 * id.labels.texts.length : 0;
  const date = columns.find(
    (column) => isDateColumnName(column.name) && countDependencyViolations(id, column, stripTime) > maxViolations,
  );
  if (!date) return id;
  throw new InputError(
    'id-spans-dates',
    'This looks like long form, but one {id} can have several dates. Add {@id=$idAndDate} for a basket per date, {@id=$id} for one over all dates, or {@shape=table}.',
    { id: id.name, idAndDate: [id.name, date.name] },
  );
}

/** Returns whether `key` forms small groups of rows, within which the values of `item` are rarely duplicated. */
function isGroupingKey(key: RawColumn, item: RawColumn, requiresContiguousGroups: boolean): boolean {
  const [keys, items] = [key.codes.subarray(0, SAMPLE_ROWS), item.codes];
  const [groups, values, pairs] = [new Set<number>(), new Set<number>(), new Set<number>()];
  let runCount = 0;
  keys.forEach((code, row) => {
    groups.add(code);
    values.add(items[row]);
    pairs.add(code * SAMPLE_ROWS + items[row]);
    if (code !== keys[row - 1]) runCount++;
  });
  const isGrouped =
    groups.size >= 3 && groups.size <= 0.8 * keys.length && (!requiresContiguousGroups || runCount === groups.size);
  return isGrouped && values.size >= 3 && values.size <= 0.8 * keys.length && pairs.size >= 0.9 * keys.length;
}

function createLongOrTableError(id: RawColumn[], item: RawColumn): InputError {
  return new InputError(
    'long-form-or-table',
    'This could be long form, with a row for each item of a basket, or a table. Add {@id=$id} and {@item=$item}, or {@shape=table}.',
    { id: getNames(id), item: item.name },
  );
}

/** Throws if the values of `columns` look like long form. With no column named like an item, that is ambiguous. */
function rejectAmbiguousGrouping(columns: readonly RawColumn[]): void {
  const isPair = columns.length === 2;
  const matchesAll = ({ labels }: RawColumn, pattern: RegExp) =>
    labels.texts.slice(0, 50).every((text) => pattern.test(text));
  const mayContainItems = (column: RawColumn) => containsText(column) || (isPair && matchesAll(column, /^\d+$/));
  for (const key of columns.slice(0, isPair ? 1 : 3)) {
    const isKey = matchesAll(key, /^\d+$/) || (containsText(key) && (isPair || matchesAll(key, /\d/)));
    const isBasket =
      isBasketColumnName(key.name) && key.labels.texts.length >= 5 && hasDuplicates(key) && hasSmallGroups(key);
    const others = isKey ? columns.filter((column) => column !== key && mayContainItems(column)) : [];
    const item = others.find((column) => isGroupingKey(key, column, !isPair)) ?? (isBasket ? others[0] : undefined);
    if (item) throw createLongOrTableError([key], item);
  }
}

/** Prefers list columns, and among those the ones named like an item: `items.sku` before `items.price`. */
function findItemCandidates(columns: readonly RawColumn[], lists: RawColumn[]): RawColumn[] {
  const holdsBaskets = ({ name, labels }: RawColumn) =>
    isItemListColumnName(name) && (findItemSeparator(labels.texts) ?? ' ') !== ' ';
  const namedColumns = columns.filter(({ name }) => isItemColumnName(name));
  if (lists.length === 0) return namedColumns.length > 0 ? namedColumns : columns.filter(holdsBaskets);
  const namedLists = lists.filter(({ name }) => isItemColumnName(name.slice(name.lastIndexOf('.') + 1)));
  return namedLists.length > 0 ? namedLists : lists;
}

function findIdCandidates(columns: readonly RawColumn[]): RawColumn[] {
  const baskets = columns.filter(
    ({ name, labels }) => isBasketColumnName(name) && !labels.texts.slice(0, 50).some(hasFractionalPart),
  );
  return baskets.length > 0 ? baskets : columns.filter(({ name }) => isCustomerColumnName(name));
}

/** Returns the id and item columns if `grid` is in long form or has a list column, and otherwise undefined. */
export function findLongFormColumns(grid: Grid, options: ShapeRequest): LongFormColumns | undefined {
  const { shape, itemSeparator } = options;
  const isRequested = shape !== undefined || grid.item !== undefined || grid.quantity !== undefined;
  const unassignedColumns = grid.columns.filter((column) => column !== grid.quantity && !grid.id?.includes(column));
  const lists = unassignedColumns.filter(containsLists);
  let items = grid.item ? [grid.item] : findItemCandidates(unassignedColumns, lists);
  let ids = grid.id ?? findIdCandidates(unassignedColumns.filter((column) => !items.includes(column)));
  if (shape === 'long' && ids.length === 0 && unassignedColumns.length === 2)
    ids = unassignedColumns.filter((column) => column !== items[0]).slice(0, 1);
  const isGrouped = ids.length > 0 && (grid.id ? ids.every(hasDuplicates) : ids.some(hasDuplicates));
  const nonIdColumns = unassignedColumns.filter((column) => !ids.includes(column));
  if (items.length === 0 && nonIdColumns.length === 1 && (isRequested || ids.length > 0)) items = nonIdColumns;

  const mayContainLists = (item: RawColumn) =>
    containsLists(item) ||
    (!isGrouped && (isRequested || nonIdColumns.length === 1 || isItemListColumnName(item.name)));
  if (items.length === 1 && (itemSeparator || mayContainLists(items[0]))) {
    const separator = itemSeparator ?? findItemSeparator(items[0].labels.texts);
    if (separator) return { id: grid.id ?? [], item: items[0], itemSeparator: separator };
  }
  if (items.length > 0 && !items.some(containsLists) && ids.length > 0 && (isGrouped || isRequested)) {
    const id = grid.id ?? [
      chooseIdColumn(ids.some(hasDuplicates) ? ids.filter(hasDuplicates) : ids, unassignedColumns),
    ];
    const isNamed =
      isBasketColumnName(id[0].name) || (unassignedColumns.length <= 4 && isItemColumnName(items[0].name));
    const isUnambiguous = isRequested || grid.id || (isNamed && hasSmallGroups(id[0]));
    // A column of thousands of distinct numbers has discarded their labels, unless an option names it.
    if (!isUnambiguous || items[0].numbers.length > 0) throw createLongOrTableError(id, items[0]);
    return { id, item: chooseColumn(items, 'item') };
  }
  if (isRequested || lists.length > 0 || (grid.id && isGrouped)) {
    const option = items.length === 1 ? 'id' : 'item';
    const params = { role: { literal: option }, option: { option }, columns: getNames(unassignedColumns) };
    throw isRequested
      ? new InputError(
          'long-form-column-required',
          'Cannot infer the {role} column. Set {option} to one of {columns:12}.',
          params,
        )
      : new InputError(
          'long-form-column-required',
          'Cannot infer the {role} column. Set {option} to one of {columns:12}, or add {@shape=table}.',
          params,
        );
  }
  rejectAmbiguousGrouping(unassignedColumns);
  return undefined;
}
