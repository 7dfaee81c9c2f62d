// Summaries of a file's columns and items, from which the page fills its pickers.
import { InputError } from '../../core/errors.js';
import { compareText } from '../../core/text.js';
import { conditionText } from '../../data/condition.js';
import type { CategoricalColumn, Column, NumericColumn, SourceRows, Transactions } from '../../data/dataset.js';
import type { DateFormat } from '../../data/dates.js';
import { type DatePartName, deriveDatePart } from '../../data/steps/date-parts.js';
import { toCategorical } from '../../data/steps/source-columns.js';
import { isTimeOfDay, parseTimes, startsWithTime, type Times } from '../../data/steps/times.js';

const MAX_LABEL_COUNT = 10_000;
const MAX_ITEM_COUNT = 100_000;
/** A numeric column with more distinct values than this lists none. */
const MAX_NUMBER_COUNT = 30;
const CALENDAR_PARTS: DatePartName[] = ['weekday', 'weekend', 'month', 'quarter', 'year'];

/** A label or an item, with its number of rows. */
export type ValueCount = readonly [value: string, count: number];

export interface ColumnSummary {
  /** The name of a column, or a date part such as `month(Date)`. */
  name: string;
  kind: 'label' | 'number' | 'date' | 'time' | 'datePart';
  /** Undefined for a column of many distinct numbers. */
  distinctCount?: number;
  /** The most frequent first, except that numbers and date parts are in their own order. */
  values: ValueCount[];
  /** The least and the greatest number, or date as `2024-07-31`. */
  range?: readonly [min: string, max: string];
}

function countValues(values: readonly string[], codes: Int32Array): ValueCount[] {
  const counts = new Int32Array(values.length);
  for (let index = 0; index < codes.length; index++) if (codes[index] >= 0) counts[codes[index]]++;
  return values.map((value, code): ValueCount => [value, counts[code]]).filter(([, count]) => count > 0);
}

const sortByCount = (values: ValueCount[]) => values.sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]));

/** Returns the formatted minimum and maximum of `values`, or undefined if all are NaN. */
function formatRange(values: Float64Array, format: (value: number) => string): ColumnSummary['range'] {
  let [min, max] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return min <= max ? [format(min), format(max)] : undefined;
}

/** Returns the result of `parse`, or undefined if it throws InputError. */
function tryParse<Result>(parse: () => Result): Result | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function describeNumbers(column: NumericColumn): ColumnSummary {
  const summary = { name: column.name, kind: 'number' as const, range: formatRange(column.values, String) };
  const distinctValues = new Set<number>();
  if (column.values.some((value) => distinctValues.add(value).size > MAX_NUMBER_COUNT))
    return { ...summary, values: [] };
  const { categories, codes } = toCategorical(column);
  const values = countValues(categories, codes).sort((a, b) => Number(a[0]) - Number(b[0]));
  return { ...summary, distinctCount: values.length, values };
}

/** Describes a column of dates or times, then each of its parts. Parts have no values while the format is ambiguous. */
function describeTimes(column: CategoricalColumn, times: Times | undefined): ColumnSummary[] {
  const { name, categories } = column;
  const hasDates = times?.hasDates ?? !isTimeOfDay(categories[0]);
  const hasHours = times?.hasTimesOfDay ?? categories[0].includes(':');
  const parts = [...(hasDates ? CALENDAR_PARTS : []), ...(hasHours ? ['hour' as const] : [])].map((part) => {
    const derived = times && deriveDatePart(part, column, times);
    const values = derived ? countValues(derived.categories, derived.codes) : [];
    return { name: `${part}(${name})`, kind: 'datePart' as const, distinctCount: derived && values.length, values };
  });
  const formatDate = (time: number) => new Date(time).toISOString().slice(0, 10);
  const range = times && hasDates ? formatRange(times.values, formatDate) : undefined;
  return [{ name, kind: hasDates ? 'date' : 'time', distinctCount: categories.length, values: [], range }, ...parts];
}

function describeColumn(column: Column, dateFormat: DateFormat | undefined): ColumnSummary[] {
  if (column.kind === 'numeric') return [describeNumbers(column)];
  if (startsWithTime(column)) {
    const times = tryParse(() => parseTimes({ ...column, dateFormat: dateFormat ?? column.dateFormat }));
    return describeTimes(column, times);
  }
  const values = sortByCount(countValues(column.categories, column.codes));
  return [{ name: column.name, kind: 'label', distinctCount: values.length, values: values.slice(0, MAX_LABEL_COUNT) }];
}

/** Describes each column of `source`. One that mixes numbers and text is described as labels. */
export function describeColumns(source: SourceRows, dateFormat?: DateFormat): ColumnSummary[] {
  return source.columnNames.flatMap((_, index) => {
    const column = tryParse(() => source.getColumn(index, 'inferred')) ?? source.getColumn(index, 'labels');
    return column ? describeColumn(column, dateFormat) : [];
  });
}

/** Returns the items of `data` with their numbers of baskets, the most frequent first. */
export const countItems = ({ conditions, items }: Transactions): ValueCount[] =>
  sortByCount(countValues(conditions.map(conditionText), items)).slice(0, MAX_ITEM_COUNT);
