// Excludes the columns from which no rule generalises: ids, free text, lists and empty columns.
import { createDiagnostic, type Note } from '../../core/diagnostics.js';
import { isInfinite, isNumeric, isWholeNumber } from '../../core/parse-number.js';
import { isDateText } from '../../data/dates.js';
import { foldLabel } from '../../data/names.js';
import { isCodeColumnName, isIdColumnName, isRowNumberColumnName } from './column-names.js';
import type { ColumnParser } from './column-parser.js';
import type { Grid } from './grid.js';
import type { RawColumn } from './raw-column.js';
import { LIST_SEPARATOR } from './records.js';
import { computeFraction } from './sample-statistics.js';
import type { ShapeRequest } from './shape-options.js';

/** With fewer rows, all values can be distinct by coincidence. */
const MIN_SAMPLE_ROWS = 20;

type ExclusionReason = 'ids' | 'free text' | 'lists' | 'metadata' | 'dates' | 'empty';

function computeMeanWeight({ weight, size }: Grid): number {
  const total = weight?.estimateNumbers().reduce((sum, value) => sum + (value || 0), 0) ?? size;
  return Math.max(1, total / size);
}

/** Dates as integers: `yyyymmdd`, and Unix time in seconds or milliseconds. */
const INTEGER_DATE = /^(?:(?:19|20)\d\d[01]\d[0-3]\d|1\d{9}|1\d{12})$/;

/** Returns whether `column`, whose values are nearly distinct integers, holds ids rather than quantities. */
function areIntegersIds(column: RawColumn, grid: Grid, isLarge: boolean): boolean {
  const { name } = column;
  const isFirst = column === grid.columns[0];
  if ((isFirst && grid.unnamedColumns.has(column)) || isRowNumberColumnName(name) || isCodeColumnName(name))
    return true;
  // A name such as `RESPONDENTID` has no word boundary, and `paid` ends alike.
  const mayNameId = /id$/i.test(name);
  if (!isFirst && !mayNameId && !isIdColumnName(name)) return false;
  const values = column.estimateNumbers().filter((value) => !Number.isNaN(value));
  const isCounter = values.every((value, row) => value === values[0] + row);
  if (isIdColumnName(name) && (isCounter || (isLarge && !name.endsWith('s')))) return true;
  if (!isLarge) return false;
  const [min, max] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const direction = Math.sign(values[1] - values[0]);
  const isSorted = values.every((value, row) => row === 0 || Math.sign(value - values[row - 1]) === direction);
  // Serial numbers are issued from a range that is narrow for their size, which quantities rarely are.
  const isNarrow = max - min < min / 10;
  if (mayNameId) return isCounter || isNarrow || max - min < 2 * values.length || (min >= 1e8 && max < 10 * min);
  if (isCounter && min <= 1) return values.length >= 50 && grid.columns.length > 3;
  return isNarrow && min >= (isSorted ? 1e5 : 1e8) && !INTEGER_DATE.test(String(min));
}

function findExclusionReason(column: RawColumn, grid: Grid, parser: ColumnParser): ExclusionReason | undefined {
  const { name, labels, numbers } = column;
  const texts = labels.texts.filter((text) => !parser.isMissing(text, column));
  if (column.isMetadata) return 'metadata';
  if (texts.length === 0) return 'empty';
  if (texts[0].includes(LIST_SEPARATOR)) return 'lists';
  const valueCount = column.size - numbers.length - parser.countMissing(column);
  const distinctFraction = texts.length / valueCount;
  const sample = texts.slice(0, 1000);
  const isLarge = valueCount >= MIN_SAMPLE_ROWS;

  const numericFraction = computeFraction(sample, (text) => isNumeric(text) || isInfinite(text));
  if (numericFraction === 1 || (numericFraction > 0.9 && !parser.hasMixedCodes(column))) {
    const areDistinctIntegers =
      distinctFraction >= 0.95 && sample.every((text) => isWholeNumber(text.replace(/\.0$/, '')));
    return areDistinctIntegers && areIntegersIds(column, grid, isLarge) ? 'ids' : undefined;
  }
  const isFreeText = computeFraction(sample, (text) => text.split(' ', 4).length > 3) > 0.5;
  // A frequency table lists each value once, however often it occurs.
  const isMostlyDistinct = isLarge && distinctFraction / computeMeanWeight(grid) > (isFreeText ? 0.5 : 0.9);
  const isNamedId =
    distinctFraction === 1 && valueCount > 2 && (isIdColumnName(name) || grid.unnamedColumns.has(column));
  if (!(isMostlyDistinct || isNamedId)) return undefined;
  if (sample.every(isDateText)) return 'dates';
  return isMostlyDistinct && isFreeText ? 'free text' : 'ids';
}

/**
 * Returns the columns of `grid` without ids, free text, lists and empty columns, and a note for each excluded kind.
 * `dateColumns` are those of `columns` that hold nearly unique dates.
 */
export function selectInformativeColumns(
  grid: Grid,
  parser: ColumnParser,
  { retainedColumns = [] }: ShapeRequest,
): { columns: RawColumn[]; dateColumns: RawColumn[]; notes: Note[] } {
  const dateColumns: RawColumn[] = [];
  const retainedNames = new Set(retainedColumns.map(foldLabel));
  const namesByReason = new Map<ExclusionReason, string[]>();
  const columns = grid.columns.filter((column) => {
    if (grid.retainedColumns.has(column) || retainedNames.has(foldLabel(column.name))) return true;
    const reason = grid.id?.includes(column) ? 'ids' : findExclusionReason(column, grid, parser);
    if (reason === 'dates') dateColumns.push(column);
    else if (reason) namesByReason.getOrInsert(reason, []).push(column.name);
    return !reason || reason === 'dates';
  });
  const notes = Array.from(namesByReason, ([reason, names]) =>
    reason === 'empty'
      ? createDiagnostic('empty-columns-excluded', 'Excluded as empty: {columns}.', { columns: names })
      : createDiagnostic('columns-excluded', 'Excluded as {reason}: {columns} ({@keepColumns}).', {
          reason: { literal: reason },
          columns: names,
        }),
  );
  return { columns, dateColumns, notes };
}
