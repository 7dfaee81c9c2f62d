import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { InputError, UsageError } from '../../core/errors.js';
import { parseNumber } from '../../core/parse-number.js';
import type { Condition } from '../condition.js';
import type { CategoricalColumn, Column, RowTest } from '../dataset.js';
import { findMatchingNames, foldLabel } from '../names.js';
import { describeColumn } from '../reading.js';
import { type ColumnRef, getDatePart, parseColumnRef } from './date-parts.js';
import { createNumberCondition, createPeriodCondition } from './filter-conditions.js';
import type { SourceColumns } from './source-columns.js';
import { isTimeOfDay, parsePeriod, startsWithTime } from './times.js';

type Operator = '=' | '!=' | '<' | '<=' | '>' | '>=';

/** One test of `filter`, such as `Quantity>0`. */
export interface Comparison {
  text: string;
  ref: ColumnRef;
  operator: Operator;
  operand: string;
  /** The option that errors name. */
  option: string;
}

const COMPARISON = /^("[^"]+"\s*|[^<>=]+?)(!=|<>|<=|>=|==?|<|>)(?![<>=])(.*)$/s;
const OPERATOR_ALIASES: Record<string, Operator> = { '==': '=', '<>': '!=' };

const unquote = (text: string): string => text.trim().replace(/^(["'])(.*)\1$/s, '$2');
const isEquality = (operator: Operator): boolean => operator === '=' || operator === '!=';

/** Parses one test of `option`. Throws UsageError if it is malformed. */
export function parseComparison(text: string, option = 'filter'): Comparison {
  const [, column = '', symbol, operand] = COMPARISON.exec(text.replace('≥', '>=').replace('≤', '<=')) ?? [];
  const operator = OPERATOR_ALIASES[symbol] ?? symbol;
  if (column.trim() === '' || (operand.trim() === '' && !isEquality(operator))) {
    throw new UsageError(
      'invalid-filter',
      '{option} must be comparisons such as "Country=France,Quantity>0", quoted in a shell; got {text}. Write a comma in a value as \\,.',
      { text, option: { option } },
    );
  }
  return { text, ref: parseColumnRef(unquote(column)), operator, operand: operand.trim(), option };
}

/** Returns the unquoted alternatives of `operand`. Only `=` and `!=` take several. */
export const splitOperand = ({ operator, operand }: Comparison): string[] =>
  (isEquality(operator) && operand === unquote(operand) ? operand.split('|') : [operand]).map(unquote);

/** Tests a value against an operand that spans [`first`, `last`], such as the milliseconds of a day. NaN fails. */
function createRangeTest(operator: Operator, first: number, last = first): (value: number) => boolean {
  if (operator === '<') return (value) => value < first;
  if (operator === '<=') return (value) => value <= last;
  if (operator === '>') return (value) => value > last;
  if (operator === '>=') return (value) => value >= first;
  return (value) => value >= first && value <= last;
}

function createOperandError({ text, ref, option }: Comparison, expects: string): UsageError {
  return new UsageError('invalid-filter-operand', 'In {option} {text}, {column} must be compared with {expects}.', {
    option: { option },
    text,
    column: ref.part ? `${ref.part}(${ref.column})` : ref.column,
    expects: { literal: expects },
  });
}

/** Returns the number of a label of a date part, which may be abbreviated or already a number. */
function parsePartOperand(operand: string, labels: readonly string[] = []): number | undefined {
  const key = foldLabel(operand)
    .replace(/^true$/, 'yes')
    .replace(/^false$/, 'no');
  const index = labels.findIndex((label) => key === label.toLowerCase() || key === label.toLowerCase().slice(0, 3));
  if (index >= 0) return index + 1;
  const number = /^\d+$/.test(key) ? Number(key) : undefined;
  if (number === undefined || labels.length === 0) return number;
  const position = labels[0] === 'no' ? number + 1 : number;
  return position >= 1 && position <= labels.length ? position : undefined;
}

/** Returns, for each category of `column`, whether it matches `operand`, with `!=` read as `=`. See `markMatches`. */
function matchCategories(
  comparison: Comparison,
  operand: string,
  column: CategoricalColumn,
  source: SourceColumns,
): { matches: boolean[]; conditions?: Condition[] } | undefined {
  const { ref, operator } = comparison;
  const { categories } = column;
  if (ref.part) {
    const { labels } = getDatePart(ref.part);
    const number = parsePartOperand(operand, labels);
    if (number === undefined)
      throw createOperandError(comparison, labels ? `one of ${labels.join(', ')}` : 'an integer');
    const numbers = categories.map((label) => parsePartOperand(label, labels) ?? Number.NaN);
    return { matches: numbers.map(createRangeTest(operator, number)) };
  }
  const number = parseNumber(operand, '.');
  // Eight digits may be a date or an id, and compare the same either way.
  if (startsWithTime(column) && !(number !== undefined && /^\d+$/.test(categories[0]))) {
    const { values, hasDates } = source.getTimes(column);
    const period = hasDates === isTimeOfDay(operand) ? undefined : parsePeriod(operand, source.dateFormat);
    if (!period) throw createOperandError(comparison, hasDates ? 'a date such as 2024-07-31' : 'a time such as 14:30');
    const matches = Array.from(values, createRangeTest(operator, period[0], period[1] - 1));
    // A database compares a time with an offset in UTC, and a compact date as a number.
    const isPortable = hasDates && !categories.some((text) => /^\d{8}$|:\d\d.*[+-]\d\d/.test(text));
    return { matches, conditions: isPortable ? [createPeriodCondition(column.name, operator, period)] : undefined };
  }
  if (!isEquality(operator)) return undefined;
  const codes = new Set(findMatchingNames(categories, operand));
  // A code such as 007 differs from 7, but 7.0 does not.
  const equalsNumber = (text: string) =>
    number !== undefined && text.includes('.') && parseNumber(text, '.') === number;
  const matches = categories.map(
    (text, code) => codes.has(code) || equalsNumber(text) || text === String(operand.includes('.') && number),
  );
  const values = categories.filter((_, code) => matches[code]);
  return { matches, conditions: values.length > 0 ? [{ kind: 'set', column: column.name, values }] : [] };
}

/**
 * Sets `isMatch` to 1 in the rows that match `operand`. An empty operand matches a missing value. Returns the
 * conditions of which those rows meet one, or undefined if none can express the comparison.
 */
function markMatches(
  comparison: Comparison,
  operand: string,
  column: Column,
  source: SourceColumns,
  isMatch: Uint8Array,
): Condition[] | undefined {
  const missingConditions: Condition[] = [{ kind: 'missing', column: column.name }];
  if (column.kind === 'categorical') {
    const result =
      operand === ''
        ? { matches: [], conditions: missingConditions }
        : matchCategories(comparison, operand, column, source);
    if (result) {
      const { matches, conditions } = result;
      const flags = Uint8Array.from([operand === '', ...matches], Number);
      const { codes } = column;
      for (let row = 0; row < codes.length; row++) isMatch[row] |= flags[codes[row] + 1] ?? 0;
      return conditions;
    }
  }
  const number = parseNumber(operand, '.');
  if (number === undefined && operand !== '') throw createOperandError(comparison, 'a number, or else with = or !=');
  const test = number === undefined ? Number.isNaN : createRangeTest(comparison.operator, number);
  const getNumber =
    column.kind === 'numeric'
      ? (row: number) => column.values[row]
      : source.createNumberGetter(comparison.ref, comparison.option);
  for (let row = 0; row < isMatch.length; row++) if (test(getNumber(row))) isMatch[row] = 1;
  return number === undefined ? missingConditions : [createNumberCondition(column.name, comparison.operator, number)];
}

function createRowTest(
  { text, ref, operator }: Comparison,
  column: Column,
  matches: (Condition[] | undefined)[],
): RowTest {
  const conditions = matches.flatMap((list) => list ?? []);
  const labels = new Set(conditions.flatMap((condition) => (condition.kind === 'set' ? condition.values : [])));
  const reading = describeColumn(column);
  return {
    text,
    column: { ...reading, spellings: reading.spellings?.filter(([, label]) => label === '' || labels.has(label)) },
    ...(!ref.part && !matches.includes(undefined) && { conditions, isNegated: operator === '!=' }),
  };
}

function createNoRowsError(
  { text, ref, operator, option }: Comparison,
  matchesAlone: boolean,
  source: SourceColumns,
): InputError {
  if (matchesAlone) {
    const template =
      'No row passes {text} and the tests of {@filter} before it. For alternatives, write "Country=France|Spain".';
    return new InputError('filter-excludes-all', template, { text });
  }
  const column = source.getColumn(ref, option);
  if (column.kind === 'numeric' || operator !== '=') {
    return new InputError('filter-excludes-all', 'No row passes {text}, in {option}.', { text, option: { option } });
  }
  const params = { text, option: { option }, values: column.categories };
  return new InputError(
    'filter-excludes-all',
    'No row passes {text}, in {option}. The values are {values:12}.',
    params,
  );
}

/** Returns a mask of the source rows that pass all `comparisons`. Throws InputError if there is none. */
export function filterRows(
  comparisons: readonly Comparison[],
  source: SourceColumns,
): { rowMask: Uint8Array; tests: RowTest[]; notes: Diagnostic[] } {
  const tests: RowTest[] = [];
  const rowCount = source.rows.size;
  const rowMask = new Uint8Array(rowCount).fill(1);
  const notes: Diagnostic[] = [];
  let passCount = rowCount;
  for (const comparison of comparisons) {
    const { operator, operand, text } = comparison;
    const isMatch = new Uint8Array(rowCount);
    const column = source.getColumn(comparison.ref, comparison.option);
    const matches = splitOperand(comparison).map((entry) => markMatches(comparison, entry, column, source, isMatch));
    tests.push(createRowTest(comparison, column, matches));
    const negation = Number(operator === '!=');
    if (negation && operand !== '' && !isMatch.includes(1)) {
      notes.push(createDiagnostic('filter-excludes-none', 'Every row passes {text}.', { text }));
    }
    passCount = 0;
    for (let row = 0; row < rowCount; row++) {
      rowMask[row] &= isMatch[row] ^ negation;
      passCount += rowMask[row];
    }
    if (passCount === 0) throw createNoRowsError(comparison, isMatch.includes(1 - negation), source);
  }
  const params = { passCount, rowCount, tests: comparisons.map(({ text }) => text) };
  notes.push(createDiagnostic('rows-filtered', 'Kept {passCount} of {rowCount|row}, with {tests}.', params));
  return { rowMask, tests, notes };
}
