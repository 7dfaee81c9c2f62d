// Tests whether the first row is a header.

import { isNumeric, isWholeNumber } from '../../core/parse-number.js';
import { findMatchingNames } from '../../data/names.js';
import { isBasketColumnName, isIdColumnName, isItemColumnName } from './column-names.js';
import { findItemSeparator, splitItems } from './item-lists.js';
import { isConsecutiveSequence } from './row-numbers.js';
import {
  computeSampleStatistics,
  findCommonDigitPattern,
  getDigitPattern,
  getTrimmedLength,
  isMostlyNumeric,
  isValue,
  type Sample,
  sampleColumnValues,
} from './sample-statistics.js';
import type { ShapeRequest } from './shape-options.js';

const isYear = (cell: string) => /^(?:19|20)\d\d$/.test(cell);

/** Returns whether the numeric `cell` names the column `values`: a code above flags, or a year above other numbers. */
function isNumericName(cell: string, values: readonly string[]): boolean {
  if (values.every((value) => /^[01](?:\.0)?$/.test(value))) return isWholeNumber(cell) && Number(cell) > 1;
  return isYear(cell) && !values.some((value) => /^\d{4}$/.test(value));
}

/** Returns whether `firstRow` is the pandas default header `0, 1, 2`: it is above text, or above rows padded to its length. */
function isPositionHeader(firstRow: readonly string[], otherRows: Sample): boolean {
  const names = firstRow.filter((cell) => cell !== '');
  if (names.length < 3 || names[0] !== '0' || !isConsecutiveSequence(names)) return false;
  const isPadded = (row: readonly string[]) => row.length === firstRow.length && row.at(-1) === '';
  const hasText = (row: readonly string[]) => row.some((cell) => cell !== '' && !isWholeNumber(cell));
  return firstRow[0] === '' || otherRows.some((row) => isPadded(row) || hasText(row));
}

/**
 * Compares the first row with the rest. Returns `typed` if it has names above numbers or ids, `novel` if its values
 * do not recur, and `data` if it resembles the other rows.
 */
export function classifyFirstRow([firstRow, ...rest]: Sample): 'typed' | 'novel' | 'data' {
  // Concatenated files repeat their header.
  const otherRows = rest.filter(
    (row) => row.length !== firstRow.length || row.some((cell, index) => cell !== firstRow[index]),
  );
  const names = firstRow.filter((cell) => cell !== '');
  const columnOffset = otherRows.length > 0 && otherRows.every((row) => row.length === firstRow.length + 1) ? 1 : 0;
  const unseenNames = new Set(names);
  for (const row of otherRows) for (const cell of row) unseenNames.delete(cell);

  let [headerVotes, dataVotes, recurringCount] = [0, 0, 0];
  firstRow.forEach((cell, column) => {
    if (cell === '') return;
    const values = sampleColumnValues(otherRows, column + columnOffset);
    const isNumericColumn = isMostlyNumeric(values);
    const pattern = isNumericColumn || new Set(values).size < 8 ? undefined : findCommonDigitPattern(values);
    if (!isValue(cell)) recurringCount++;
    else if (!isNumericColumn && !pattern) recurringCount += Number(!unseenNames.has(cell));
    else if (pattern ? getDigitPattern(cell) !== pattern : !isNumeric(cell) || isNumericName(cell, values))
      headerVotes++;
    else dataVotes++;
  });
  // One irregular id does not make a header of a basket, whose items occur in other columns.
  const occursElsewhere = (cell: string, column: number) =>
    isValue(cell) &&
    !isNumeric(cell) &&
    !unseenNames.has(cell) &&
    otherRows.some((row) => row.includes(cell) && row[column + columnOffset] !== cell);
  const hasIrregularId = headerVotes === 1 && !isIdColumnName(firstRow[0]);
  if (hasIrregularId && firstRow.filter(occursElsewhere).length > Math.max(1, names.length / 2)) return 'data';
  if (headerVotes > dataVotes || isPositionHeader(firstRow, otherRows)) return 'typed';
  const isFrequentRow = rest.length - otherRows.length > rest.length / 4;
  return dataVotes > 0 || isFrequentRow || 2 * recurringCount >= names.length ? 'data' : 'novel';
}

/** For a `header` such as `id, Item 1, Item 2`, returns the prefix of the numbered names and the index of the first. */
export function findNumberedSeries(header: readonly string[]): { prefix: string; start: number } | undefined {
  const names = header.slice(0, getTrimmedLength(header));
  const getPrefix = (name: string) => /^(\D*)\d+$/.exec(name)?.[1];
  const prefix = getPrefix(names.at(-1) ?? '');
  if (prefix === undefined) return undefined;
  const start = names.findLastIndex((name) => getPrefix(name) !== prefix) + 1;
  const numbers = names.slice(start).map((name) => name.slice(prefix.length));
  return numbers.length >= 2 && isConsecutiveSequence(numbers) ? { prefix, start } : undefined;
}

/** Returns whether the rows below the first are one column of lists, whose items recur and never equal the first cell. */
function namesListColumn([[name], ...body]: Sample): boolean {
  const separator = body.every((row) => row.length === 1) && findItemSeparator(body.flat());
  if (!separator || splitItems(name, separator)[0] !== name) return false;
  const lists = body.map(([cell]) => splitItems(cell, separator).map((item) => item.trim()));
  return computeSampleStatistics(lists).recurrenceRate > 0.95 && !lists.flat().includes(name);
}

/** Returns whether the first row is a header of baskets: `Item 1, Item 2, ...`, `id, items`, `products` or R's `V1`. */
export function isBasketHeader(rows: Sample): boolean {
  const names = rows[0].filter((cell) => cell !== '');
  const isListHeader =
    names.length <= 2 && isItemColumnName(names[names.length - 1]) && names.slice(0, -1).every(isIdColumnName);
  const isDefaultName =
    names.length === 1 &&
    (/^(?:V1|x|column ?1)$/.test(names[0]) || isBasketColumnName(names[0]) || namesListColumn(rows));
  return (
    (isListHeader || isDefaultName || findNumberedSeries(rows[0]) !== undefined) && classifyFirstRow(rows) !== 'data'
  );
}

/** Returns whether the options name at least one column, and `row` contains all of those names. */
export function containsRequestedColumns(row: readonly string[], { target, item, id = [] }: ShapeRequest): boolean {
  const names = [target, item, ...id]
    .flat()
    .filter((name): name is string => name !== undefined && !isWholeNumber(name));
  return names.length > 0 && names.every((name) => findMatchingNames(row, name).length > 0);
}
