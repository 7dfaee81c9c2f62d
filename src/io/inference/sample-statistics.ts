import { isNumeric, isWholeNumber } from '../../core/parse-number.js';

/** The first non-blank rows of a file, with trimmed cells. */
export type Sample = readonly (readonly string[])[];

export const DEFAULT_MISSING = ['?', 'NA', 'N/A', 'NaN'];

/** `kg`, `[m2]`, `US$`, but neither a range such as `3+` nor a code such as `LT 234885`. */
export const UNIT_TEXT = /^\D+(?:[23]\D*)?$/;

export const isValue = (cell: string | undefined): cell is string => !!cell && !DEFAULT_MISSING.includes(cell);

/** Returns whether `text` is what R, pandas, SQL or a spreadsheet writes for an absent value. */
export const isPlaceholder = (text: string): boolean =>
  text.length <= 4 && /^(?:none|null|nan|#?n\/?a|<na>|\\n|\?|-)$/i.test(text);

export const isFlag = (text: string): boolean => /^(?:[01](?:\.0)?|true|false)$/i.test(text);

/** Returns the length of `row` without its trailing empty cells. */
export const getTrimmedLength = (row: readonly string[]): number => row.findLastIndex((cell) => cell !== '') + 1;

export const countNonEmpty = (row: readonly string[]): number => row.filter((cell) => cell !== '').length;

/** Returns the fraction of `entries` that satisfy `predicate`, or 0 if there are none. */
export function computeFraction<Entry>(
  entries: readonly Entry[],
  predicate: (entry: Entry, index: number) => boolean,
): number {
  return entries.length === 0 ? 0 : entries.filter(predicate).length / entries.length;
}

/** Returns the most frequent of `values`, the largest on a tie, or 0 if there are none. */
export function computeMode(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((best, next) => ((next[1] - best[1] || next[0] - best[0]) > 0 ? next : best), [0, 0])[0];
}

/** The number of values sampled to infer whether a column is numeric. */
export const TYPE_SAMPLE_SIZE = 40;

export function sampleColumnValues(rows: Sample, column: number): string[] {
  const values: string[] = [];
  for (let index = 0; index < rows.length && values.length < TYPE_SAMPLE_SIZE; index++) {
    if (isValue(rows[index][column])) values.push(rows[index][column]);
  }
  return values;
}

export const isMostlyNumeric = (values: readonly string[]) => computeFraction(values, isNumeric) > 0.7;

/** `T100` → `T0`, `2024-03-01` → `0-0-0`. */
export const getDigitPattern = (cell: string): string => cell.replace(/\d+/g, '0');

/** Returns the digit pattern of `values` if they differ only in their digits, as ids and dates do. */
export function findCommonDigitPattern(values: readonly string[]): string | undefined {
  const pattern = getDigitPattern(values[0] ?? '');
  return pattern.includes('0') && values.every((value) => getDigitPattern(value) === pattern) ? pattern : undefined;
}

/** Statistics that distinguish baskets from the rows of a table. */
export interface SampleStatistics {
  /** Of the cells whose value recurs, the fraction whose value also occurs in another column. */
  crossColumnRate: number;
  /** The fraction of cells whose value recurs. */
  recurrenceRate: number;
  /** The fraction of rows that contain a duplicate value. */
  duplicateRowRate: number;
  /** The fraction of rows with an empty cell before a non-empty one. */
  gapRate: number;
  /** The fraction of rows whose trimmed length is the mode. */
  modalWidthRate: number;
  /** `measurement` means decimals, or a mix of numeric and text columns. */
  numberKind: 'none' | 'integer' | 'measurement';
}

/** Classifies the numbers in the first `width` columns. Integers in the first column are ignored, as they may be ids. */
function classifyNumbers(rows: Sample, width: number): SampleStatistics['numberKind'] {
  const columns = Array.from({ length: Math.min(width, 200) }, (_, column) => sampleColumnValues(rows, column));
  const numericColumns = columns.filter((values, column) => column > 0 && isMostlyNumeric(values));
  const areIntegers = (values: string[]) => values.every(isWholeNumber);
  if (isMostlyNumeric(columns[0] ?? []) && !areIntegers(columns[0])) return 'measurement';
  if (numericColumns.length === 0) return 'none';
  return numericColumns.every(areIntegers) &&
    columns.slice(1).every((values) => values.length === 0 || isMostlyNumeric(values))
    ? 'integer'
    : 'measurement';
}

export function computeSampleStatistics(rows: Sample): SampleStatistics {
  const occurrences = new Map<string, { column: number; lastRow: number; count: number; isCrossColumn: boolean }>();
  let [duplicateRowCount, gapRowCount, cellCount] = [0, 0, 0];
  const widths = rows.map(getTrimmedLength);
  rows.forEach((row, index) => {
    let [hasDuplicate, hasGap] = [false, false];
    for (let column = 0; column < widths[index]; column++) {
      const entry = occurrences.get(row[column]);
      if (row[column] === '') hasGap = true;
      else if (!entry) occurrences.set(row[column], { column, lastRow: index, count: 1, isCrossColumn: false });
      else {
        hasDuplicate ||= entry.lastRow === index && isValue(row[column]);
        entry.isCrossColumn ||= entry.column !== column && isValue(row[column]);
        entry.lastRow = index;
        entry.count++;
      }
    }
    duplicateRowCount += Number(hasDuplicate);
    gapRowCount += Number(hasGap);
  });
  let [recurringCount, crossColumnCount] = [0, 0];
  for (const { count, isCrossColumn } of occurrences.values()) {
    cellCount += count;
    if (count > 1) recurringCount += count;
    if (isCrossColumn) crossColumnCount += count;
  }
  const modalWidth = computeMode(widths);
  return {
    crossColumnRate: crossColumnCount / (recurringCount || 1),
    recurrenceRate: recurringCount / (cellCount || 1),
    duplicateRowRate: duplicateRowCount / (rows.length || 1),
    gapRate: gapRowCount / (rows.length || 1),
    modalWidthRate: rows.length === 0 ? 1 : computeFraction(widths, (width) => width === modalWidth),
    numberKind: classifyNumbers(rows, modalWidth),
  };
}

/** Returns whether the words of `texts` are items: they recur, and at different positions. */
export function hasSpaceSeparatedItems(texts: readonly string[]): boolean {
  const { recurrenceRate, crossColumnRate } = computeSampleStatistics(
    [...new Set(texts)].map((text) => text.trim().split(/ +/)),
  );
  return recurrenceRate >= 0.5 && crossColumnRate >= 0.3;
}

/** Returns whether the values behave like items: they occur in different columns, once per row and without gaps. */
export function isBasketLike({ crossColumnRate, duplicateRowRate, gapRate, numberKind }: SampleStatistics): boolean {
  const variesByColumn =
    crossColumnRate >= 0.5 ? duplicateRowRate < 0.3 : crossColumnRate >= 0.25 && duplicateRowRate === 0;
  return variesByColumn && gapRate < 0.1 && numberKind !== 'measurement';
}
