import { countBelow } from '../core/binary-search.js';
import { createDiagnostic, type Note } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { parseNumber } from '../core/parse-number.js';
import { type Condition, conditionText, getConditionColumn } from '../data/condition.js';
import type { CategoricalColumn, Column, Table, Transactions } from '../data/dataset.js';
import { createAmbiguousDatesError, hasAmbiguousDates, parseDateColumn } from '../data/dates.js';
import { findMatchingNames } from '../data/names.js';
import { type NumericRange, toNumericRange } from '../data/numeric-range.js';
import { getTestedColumn } from '../rules/match-conditions.js';
import type { RowBlock } from './row-block.js';

/** Unnegated conditions, resolved against a data set. */
interface Binding {
  /** Sets the bits of a zeroed block. */
  fillBlock(block: RowBlock): void;
  /** The conditions whose item or category is not in the data. */
  unseenIds: number[];
  notes: Note[];
}

/** The values that match condition `id`. */
interface Range extends NumericRange {
  id: number;
}

/** A range label of arules, such as `[20,30)`. */
const RANGE_LABEL = /^([[(])([^,]+),([^,]+)([\])])$/;

function parseRangeLabel(id: number, label: string): Range | undefined {
  const value = parseNumber(label, '.');
  if (value !== undefined) return { id, lower: value, upper: value };
  const [, openBracket, lowerText = 'none', upperText = 'none', closeBracket] = RANGE_LABEL.exec(label) ?? [];
  const [lower, upper] = [lowerText, upperText].map(
    (text) => parseNumber(text.trim(), '.') ?? Number(text.replace('Inf', 'Infinity')),
  );
  if (!(lower <= upper)) return undefined;
  return { id, lower, upper, lowerOpen: openBracket === '(', upperOpen: closeBracket === ')' };
}

/** Returns the column called `name`, or else the only one whose name differs from it in case. */
export function findTableColumn({ columns }: Table, name: string): Column | undefined {
  const matches = findMatchingNames(
    columns.map((column) => column.name),
    name,
  );
  return matches.length === 1 ? columns[matches[0]] : undefined;
}

function createMissingColumnError(table: Table, column: string): InputError {
  return new InputError(
    'missing-rule-column',
    'The rules test the column {column}, which the data lacks. Its columns are {columns}.',
    { column, columns: table.columns.map(({ name }) => name) },
  );
}

/** Returns the column that `condition` tests, and the tested value, which is empty for an interval. */
function resolveColumn(condition: Condition, table: Table): { column: Column; value: string } {
  if (condition.kind === 'not') return resolveColumn(condition.condition, table);
  if (condition.kind !== 'item') {
    const column = findTableColumn(table, condition.column);
    if (!column) throw createMissingColumnError(table, condition.column);
    return { column, value: condition.kind === 'equals' ? condition.value : '' };
  }
  const { name } = condition;
  for (let index = name.indexOf('='); index > 0; index = name.indexOf('=', index + 1)) {
    const column = findTableColumn(table, name.slice(0, index));
    if (column) return { column, value: name.slice(index + 1) };
  }
  if (name.indexOf('=') > 0) throw createMissingColumnError(table, name.slice(0, name.indexOf('=')));
  throw new InputError(
    'item-rules-on-table',
    'The rules use the item {name}, but the data was read as a table. Pass baskets, or set {@shape} to basket, long or onehot.',
    { name },
  );
}

/** Returns 2i + 1 if `value` equals `sortedBounds[i]`, and 2i if it lies between bounds i - 1 and i. */
function findLevel(sortedBounds: Float64Array, value: number): number {
  const index = countBelow(sortedBounds, value);
  return 2 * index + (index < sortedBounds.length && sortedBounds[index] === value ? 1 : 0);
}

/** Returns a function that evaluates all `ranges` in one pass. Each is the difference of two cumulative bitsets. */
function createRangeFiller(values: ArrayLike<number>, ranges: readonly Range[]): Binding['fillBlock'] {
  const bounds = Float64Array.from(new Set(ranges.flatMap(({ lower, upper }) => [lower, upper]))).sort();
  return ({ start, size, wordCount, bits }) => {
    const rowsBelow = new Int32Array((2 * bounds.length + 2) * wordCount);
    for (let row = 0; row < size; row++) {
      const value = values[start + row];
      if (!Number.isNaN(value)) rowsBelow[(findLevel(bounds, value) + 1) * wordCount + (row >> 5)] |= 1 << row;
    }
    for (let index = wordCount; index < rowsBelow.length; index++) rowsBelow[index] |= rowsBelow[index - wordCount];
    for (const { id, lower, upper, lowerOpen, upperOpen } of ranges) {
      const lowerOffset = (findLevel(bounds, lower) + (lowerOpen ? 1 : 0)) * wordCount;
      const upperOffset = (findLevel(bounds, upper) + (upperOpen ? 0 : 1)) * wordCount;
      for (let word = 0; word < wordCount; word++) {
        bits[id * wordCount + word] |= rowsBelow[upperOffset + word] & ~rowsBelow[lowerOffset + word];
      }
    }
  };
}

function createMissingFiller(column: Column, id: number): Binding['fillBlock'] {
  const flags = column.kind === 'numeric' ? column.values.map((value) => (Number.isNaN(value) ? -1 : 0)) : column.codes;
  return createRangeFiller(flags, [{ id, lower: -1, upper: -1 }]);
}

/** Returns the time of each row of `column`, and NaN where it is missing. Throws InputError unless it holds dates. */
function readRowTimes(column: Column): Float64Array {
  const params = { column: column.name };
  if (column.kind === 'categorical' && hasAmbiguousDates(column))
    throw createAmbiguousDatesError(column.name, column.categories[0]);
  if (column.kind === 'numeric' && column.values.every(Number.isNaN)) return column.values;
  const times = column.kind === 'categorical' ? parseDateColumn(column) : undefined;
  if (column.kind === 'numeric' || !times) {
    throw new InputError('dates-expected', 'The rules test {column} as dates, but it holds other values.', params);
  }
  const rowTimes = new Float64Array(column.codes.length);
  for (let row = 0; row < rowTimes.length; row++)
    rowTimes[row] = column.codes[row] < 0 ? Number.NaN : times[column.codes[row]];
  return rowTimes;
}

function parseNumericCategories({ categories, codes }: CategoricalColumn): { values: Float64Array; texts: string[] } {
  const numbers = categories.map((category) => parseNumber(category, '.') ?? Number.NaN);
  return {
    values: new Float64Array(codes.length).map((_, row) => numbers[codes[row]] ?? Number.NaN),
    texts: categories.filter((_, code) => Number.isNaN(numbers[code])),
  };
}

/** Resolves `conditions` against `table`. A condition may test a numeric column as categorical, or the reverse. */
export function bindToTable(conditions: readonly Condition[], table: Table): Binding {
  const testsByColumn = Map.groupBy(
    conditions.map((condition, id) => ({ id, ...resolveColumn(condition, table) })),
    ({ column }) => column,
  );
  const fillers: Binding['fillBlock'][] = [];
  const unseenIds: number[] = [];
  const notes: Note[] = [];
  for (const [column, tests] of testsByColumn) {
    // A column of timestamps has a category per row, so they are indexed only if a condition names one.
    const isCategoryTested = tests.some(
      ({ id }) => conditions[id].kind !== 'dates' && conditions[id].kind !== 'missing',
    );
    const categories = column.kind === 'categorical' && isCategoryTested ? column.categories : [];
    const codeByCategory = new Map(categories.map((category, code) => [category, code]));
    const hasNumbers = column.kind === 'numeric' || categories.some((text) => parseNumber(text, '.') !== undefined);
    const [codeRanges, numericRanges, dateRanges]: Range[][] = [[], [], []];
    const addValue = (id: number, value: string): boolean => {
      const code = codeByCategory.get(value);
      if (code !== undefined) return codeRanges.push({ id, lower: code, upper: code }) > 0;
      const range = hasNumbers ? parseRangeLabel(id, value) : undefined;
      return range !== undefined && numericRanges.push(range) > 0;
    };
    for (const { id, value } of tests) {
      const condition = conditions[id];
      if (condition.kind === 'interval') {
        numericRanges.push({ id, ...toNumericRange(condition) });
      } else if (condition.kind === 'missing') {
        fillers.push(createMissingFiller(column, id));
      } else if (condition.kind === 'dates') {
        dateRanges.push({ id, ...toNumericRange(condition) });
      } else {
        const values = condition.kind === 'set' ? condition.values : [value];
        if (values.filter((member) => addValue(id, member)).length === 0) unseenIds.push(id);
      }
    }
    if (dateRanges.length > 0) fillers.push(createRangeFiller(readRowTimes(column), dateRanges));
    if (column.kind === 'numeric') {
      fillers.push(createRangeFiller(column.values, numericRanges));
      continue;
    }
    if (codeRanges.length > 0) fillers.push(createRangeFiller(column.codes, codeRanges));
    if (numericRanges.length === 0) continue;
    const { values, texts } = parseNumericCategories(column);
    fillers.push(createRangeFiller(values, numericRanges));
    if (texts.length > 0 && numericRanges.some(({ id }) => conditions[id].kind === 'interval')) {
      const template = 'Column {column} contains text, which matches no interval: {texts}.';
      notes.push(createDiagnostic('text-in-interval-column', template, { column: column.name, texts }));
    }
  }
  return {
    unseenIds,
    notes,
    fillBlock(block) {
      for (const fillRanges of fillers) fillRanges(block);
    },
  };
}

/** Resolves `conditions` against the items of `baskets`, by text. */
export function bindToBaskets(conditions: readonly Condition[], baskets: Transactions): Binding {
  const itemByText = new Map(baskets.conditions.map((condition, item) => [conditionText(condition), item]));
  const columns = new Set(baskets.conditions.map(getTestedColumn));
  const itemByCondition = conditions.map((condition) => {
    const item = itemByText.get(conditionText(condition));
    if (item !== undefined || condition.kind === 'item') return item;
    if (condition.kind === 'equals' && columns.has(condition.column)) return item;
    throw new InputError(
      'column-rules-on-baskets',
      'The rules test the column {column}, but the data was read as baskets. Pass a table, or add {@shape=table}.',
      { column: getConditionColumn(condition) ?? '' },
    );
  });
  const conditionByItem = new Int32Array(baskets.conditions.length).fill(-1);
  itemByCondition.forEach((item, id) => {
    if (item !== undefined) conditionByItem[item] = id;
  });
  const { offsets, items } = baskets;
  return {
    unseenIds: itemByCondition.flatMap((item, id) => (item === undefined ? [id] : [])),
    notes: [],
    fillBlock({ start, size, wordCount, bits }) {
      for (let row = 0; row < size; row++) {
        for (let index = offsets[start + row]; index < offsets[start + row + 1]; index++) {
          const id = conditionByItem[items[index]];
          if (id >= 0) bits[id * wordCount + (row >> 5)] |= 1 << row;
        }
      }
      // An item and its negation resolve to the same item, and only one of them was filled above.
      itemByCondition.forEach((item, id) => {
        const filledId = item === undefined ? id : conditionByItem[item];
        if (filledId !== id) bits.copyWithin(id * wordCount, filledId * wordCount, (filledId + 1) * wordCount);
      });
    },
  };
}
