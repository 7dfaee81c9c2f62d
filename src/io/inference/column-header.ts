// Parses headers that are more than a row of names: those of survey exports and of Orange.
import { isNumeric } from '../../core/parse-number.js';
import type { RecordsInfo } from './records.js';
import { countNonEmpty, isMostlyNumeric, type Sample, sampleColumnValues } from './sample-statistics.js';

export interface ColumnHeader extends Pick<RecordsInfo, 'nominal' | 'metadata'> {
  names: readonly string[];
  /** The number of non-blank rows that it occupies. */
  rowCount: number;
}

const ORANGE_TYPE = /^(?:[cdst]|continuous|discrete|numeric|string|text|time|basket)$/;
const ORANGE_FLAG = /^(?:[cimw]|class|ignore|meta|weight)?$|^\w+=/;
/** A flag and a type before the name, as in `cD#species`. */
const ORANGE_PREFIX = /^(?=[^#])([cimw]?)([CDST]?)#(?=\S)/;

function describeOrangeColumns(
  names: readonly string[],
  types: readonly string[],
  flags: readonly string[],
  rowCount: number,
): ColumnHeader {
  return {
    names,
    rowCount,
    nominal: names.map((_, index) => /^(?:d|discrete|s|string|text)$| /i.test(types[index] ?? '')),
    metadata: names.map((_, index) => /(?:^| )(?:[imw]|ignore|meta|weight)(?: |$)/.test(flags[index] ?? '')),
  };
}

/**
 * Parses Orange's rows of names, types and flags. The row of flags is blank if `rowsBeforeGap` is 2. A minority of the
 * columns may have other text there, provided that the keywords of the rest are not values of their columns.
 */
function parseOrangeHeader([names, types = [], ...rest]: Sample, rowsBeforeGap: number): ColumnHeader | undefined {
  for (const rowCount of rowsBeforeGap === 2 ? [3, 2] : [3]) {
    const [flags, body] = [rowCount === 3 ? (rest[0] ?? []) : [], rest.slice(rowCount - 2)];
    const validColumns = [...types.keys()].filter(
      (column) =>
        (/^$| /.test(types[column]) || ORANGE_TYPE.test(types[column])) &&
        (flags[column] ?? '').split(/(?<!\\) /).every((flag) => ORANGE_FLAG.test(flag)),
    );
    const keywordColumns = validColumns.filter(
      (column) => ORANGE_TYPE.test(types[column]) || flags[column] === 'class',
    );
    const isValue = (column: number) => body.some((row) => types[column] !== '' && row[column] === types[column]);
    const isValid =
      validColumns.length === types.length ||
      (2 * validColumns.length >= types.length && keywordColumns.length > 1 && !keywordColumns.some(isValue)) ||
      keywordColumns.some((column) => flags[column] === 'class' && ORANGE_TYPE.test(types[column]));
    // Data that is coded in single letters can resemble types and flags.
    const hasFlags =
      rowCount === 2 || validColumns.some((column) => column < flags.length && flags[column].length !== 1);
    if (isValid && hasFlags && keywordColumns.length > 0) return describeOrangeColumns(names, types, flags, rowCount);
  }
  const prefixes = names.map((name) => ORANGE_PREFIX.exec(name) ?? ['', '', '']);
  if (prefixes.map(([, flag, type]) => flag + type).join('').length < 2) return undefined;
  const [prefixFlags, prefixTypes] = [1, 2].map((group) => prefixes.map((prefix) => prefix[group]));
  return describeOrangeColumns(
    names.map((name) => name.replace(ORANGE_PREFIX, '')),
    prefixTypes,
    prefixFlags,
    1,
  );
}

/** Returns whether the cells of `row` name the columns of `body`, rather than being values of them. */
function isNameRow(row: readonly string[], body: Sample): boolean {
  let hasEvidence = false;
  for (const [column, cell] of row.entries()) {
    const values = sampleColumnValues(body, column);
    if (isMostlyNumeric(values) ? isNumeric(cell) : values.includes(cell) && new Set(values).size > 1) return false;
    hasEvidence ||= cell === '' ? body.every((other) => other[column]) : values.length > 2 && !values.includes(cell);
  }
  return hasEvidence && body.length > 1;
}

/** Parses a row of questions, each spanning one or more columns, above a row that names those columns. */
function parseSpanningHeader([firstRow, options = [], ...body]: Sample): ColumnHeader | undefined {
  const questions = options.map((_, index) => firstRow[index]?.replace(/^Unnamed: \d+.*/, '') ?? '');
  const continuesSpan = (index: number) =>
    index > 0 && !!options[index] && (questions[index] === '' || questions[index] === questions[index - 1]);
  // SurveyMonkey writes "Response" under a question that has one column.
  const hasOptions = options.some((option, index) => continuesSpan(index) || /^(?:Open-Ended )?Response$/.test(option));
  const isRectangle = body.every((row) => row.length <= options.length) && firstRow.length === options.length;
  if (countNonEmpty(questions) < 2 || !hasOptions || !isRectangle || !isNameRow(options, body)) return undefined;
  if (firstRow.some((cell, column) => cell !== '' && body.some((row) => row[column] === cell))) return undefined;
  if (!options.includes('') && !options.includes('Response') && new Set(options).size === options.length)
    return { names: options, rowCount: 2 };
  let question = '';
  const names = options.map((option, index) => {
    question = questions[index] || (option && question);
    const isSpanned = continuesSpan(index) || continuesSpan(index + 1);
    return isSpanned && question && option ? `${question}: ${option}` : question || option;
  });
  return { names, rowCount: 2 };
}

/**
 * Returns the header of several rows, or with declared types, in `rows`, and the index at which it starts. That is 0 or
 * `titleRowCount`, or one less, since a sparse row of questions resembles a title.
 */
export function findStructuredHeader(
  rows: Sample,
  titleRowCount: number,
  rowsBeforeGap: number,
): (ColumnHeader & { start: number }) | undefined {
  for (const start of new Set([0, Math.max(0, titleRowCount - 1), titleRowCount])) {
    const header =
      parseOrangeHeader(rows.slice(start), rowsBeforeGap - start) ?? parseSpanningHeader(rows.slice(start));
    if (header) return { ...header, start };
  }
  return undefined;
}
