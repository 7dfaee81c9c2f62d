// Detects the title rows above a header or above baskets, and the subheader rows below a header.
import { InputError } from '../../core/errors.js';
import { isNumeric } from '../../core/parse-number.js';
import { classifyFirstRow, containsRequestedColumns, isBasketHeader } from './header.js';
import type { Cell } from './records.js';
import {
  computeFraction,
  computeMode,
  computeSampleStatistics,
  countNonEmpty,
  getTrimmedLength,
  isBasketLike,
  isMostlyNumeric,
  isPlaceholder,
  isValue,
  type Sample,
  sampleColumnValues,
  UNIT_TEXT,
} from './sample-statistics.js';
import type { ShapeRequest } from './shape-options.js';

/** The rows above the data. */
export interface Preamble {
  /** The header and its subheaders as written, which concatenated files repeat. */
  headerRows: readonly (readonly Cell[])[];
  /** The rows that were inferred not to be data only because their cells do not recur in the first rows. */
  tentativeRows: readonly { cells: readonly string[]; row: number }[];
}

export const EMPTY_PREAMBLE: Preamble = { headerRows: [], tentativeRows: [] };

/** Throws if the cells of a tentative row of `preamble` satisfy `isData`. */
export function verifyPreamble({ tentativeRows }: Preamble, isData: (cells: readonly string[]) => boolean): void {
  const dataRow = tentativeRows.find(({ cells }) => isData(cells));
  if (!dataRow) return;
  throw new InputError(
    'skipped-row-recurs',
    'Row {row} ({cells:3}) looks like a header or a title, but later rows have the same values. Add {@header=no} if it is data, or {@header=yes} if it is the header.',
    dataRow,
  );
}

export const isSameRow = (cells: readonly Cell[], header: readonly Cell[]): boolean =>
  cells[0] === header[0] && header.every((name, index) => name === cells[index]);

const MAX_TITLE_ROWS = 20;
const MAX_SUBHEADERS = 2;
/** With fewer rows, a data row can differ from all others by coincidence. */
const MIN_SAMPLE_ROWS = 20;

/** Counts the title rows above a header: they are much shorter than the header, and the rows below have its length. */
function countRowsAboveHeader(rows: Sample, options: ShapeRequest): number {
  const modalWidth = computeMode(rows.slice(-100).map((row) => row.length));
  const topRows = rows.slice(0, MAX_TITLE_ROWS + 1);
  const maxWidth = Math.max(...topRows.map(countNonEmpty));
  const start = topRows.findIndex(
    (row) => countNonEmpty(row) > Math.max(1, maxWidth / 2) && row.length >= modalWidth - 1,
  );
  if (start <= 0 || start === rows.length - 1 || options.header === 'no') return 0;
  const rest = rows.slice(start);
  if (containsRequestedColumns(rest[0], options)) return start;
  const below = new Set(rest.flat());
  if (topRows.slice(0, start).some((row) => below.has(row[0]) && row[0] !== '')) return 0;
  if (isBasketHeader(rest)) return start;
  const firstRowKind = classifyFirstRow(rest);
  const isTable =
    computeFraction(rest, (row) => row.length === modalWidth) >= 0.75 && getTrimmedLength(rest[0]) >= maxWidth - 1;
  return isTable &&
    (firstRowKind === 'typed' || (firstRowKind === 'novel' && !isBasketLike(computeSampleStatistics(rest.slice(1)))))
    ? start
    : 0;
}

/**
 * Counts the title rows above baskets: comments, or single cells that are not items elsewhere and that are padded
 * unlike the baskets or precede a blank line.
 */
function countRowsAboveBaskets(rows: Sample, rowsBeforeGap: number, options: ShapeRequest): number {
  const commentCount = rows.findIndex((row) => !/^#(?: |#|$)/.test(row[0]));
  const isPadded = (row: readonly string[]) => row.at(-1) === '';
  const paddedCount = options.header ? 0 : rows.findLastIndex(isPadded) + 1;
  const hasPaddedTitle =
    paddedCount > 0 && rows.length >= paddedCount + MIN_SAMPLE_ROWS && rows.slice(0, paddedCount).every(isPadded);
  const topRows = rows.slice(
    0,
    commentCount > 0 ? commentCount : Math.max(hasPaddedTitle ? paddedCount : 0, rowsBeforeGap),
  );
  if (topRows.length === 0 || topRows.length > MAX_TITLE_ROWS || topRows.length === rows.length) return 0;
  const below = new Set(rows.slice(topRows.length).flat());
  const isTitle = (row: readonly string[]) =>
    commentCount > 0 || (countNonEmpty(row) === 1 && (hasPaddedTitle || row[0].includes(' ')));
  return topRows.every((row) => isTitle(row) && !below.has(row[0])) ? topRows.length : 0;
}

/** Returns the number of title rows. `rowsBeforeGap` is the number of rows above the first blank line. */
export function countTitleRows(rows: Sample, rowsBeforeGap: number, options: ShapeRequest): number {
  return (
    countRowsAboveHeader(rows, options) ||
    countRowsAboveBaskets(rows, options.header === 'no' ? 0 : rowsBeforeGap, options)
  );
}

export const isSeparatorLine = (row: readonly string[]) => row.every((cell) => /^(?::?[-=+]{3,}:?)?$/.test(cell));

/** Returns whether `row` has no value in common with the rows `below`, and enough of its cells stand out from them. */
function isOutlierRow(row: readonly string[], below: Sample): boolean {
  const isUniqueValue = (cell: string, column: number) =>
    isValue(cell) && !isNumeric(cell) && below.every((other) => other[column] !== cell);
  if (!row.every((cell, column) => cell === '' || isUniqueValue(cell, column))) return false;
  const isQuestion = (cell: string) => /\?$|^\{|(?: \S+){3}/.test(cell);
  // Text above numbers, or a question above short answers, is stronger evidence than a new label in a column of few.
  const scores = row.map((cell, column) => {
    const values = cell === '' ? [] : sampleColumnValues(below, column);
    if (values.length > 2 && (isMostlyNumeric(values) || (isQuestion(cell) && !values.some(isQuestion)))) return 1.5;
    return Number(values.length >= MIN_SAMPLE_ROWS && new Set(values).size <= values.length / 4);
  });
  // A row of units can have one cell. It has no value that would be lost.
  const hasOnlyUnits =
    row.length > 1 &&
    row.every((cell, column) => cell === '' || isPlaceholder(cell) || (scores[column] > 1 && UNIT_TEXT.test(cell)));
  return scores.reduce((sum, score) => sum + score, 0) >= (hasOnlyUnits ? 1.5 : 3);
}

/** Returns the number of rows between the header and the data: a separator line, units or survey questions. */
export function countSubheaders(body: Sample): number {
  let count = 0;
  const isSubheader = (index: number) =>
    index < body.length && (isSeparatorLine(body[index]) || isOutlierRow(body[index], body.slice(index + 1)));
  while (count < MAX_SUBHEADERS && isSubheader(count)) count++;
  return count;
}
