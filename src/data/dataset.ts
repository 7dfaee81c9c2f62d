import type { Annotated } from '../core/diagnostics.js';
import { gatherValues } from '../core/typed-arrays.js';
import type { Condition } from './condition.js';
import type { AppliedSteps } from './steps/options.js';

/** The format and size of an input, and every change that reading made to it. */
export interface LoadReport extends Annotated {
  /** The file format, such as "csv" or "parquet". */
  format: string;
  shape: 'basket' | 'long' | 'onehot' | 'table' | 'rules';
  /** The number of transactions, table rows or rules. */
  rows: number;
  /** The number of distinct items, for transactions and rules. */
  items?: number;
  /** The number of retained columns, for a table. */
  columns?: number;
}

/** The lines of long form: those of basket `b` are at the indexes from `offsets[b]` up to `offsets[b + 1]`. */
export interface BasketLines {
  itemColumn: string;
  /** Whether a cell holds a list of items. Its row then has a line for each. */
  hasItemLists: boolean;
  offsets: Int32Array;
  /** The source row of each line. */
  rows: Int32Array;
  /** The item of each line, as an index into `itemNames`, or -1. */
  items: Int32Array;
  itemNames: readonly string[];
}

/** The numbers of a column, by label. */
export interface CodedNumbers {
  /** By row: an index into `values`, or -1 for a blank cell. */
  codes: Int8Array | Int32Array;
  values: Float64Array;
}

/** The rows of the input, before they were grouped into baskets or lost any column. */
export interface SourceRows {
  size: number;
  columnNames: readonly string[];
  /**
   * Parses the column at `index`, or returns undefined if reading discarded it. A column of thousands of distinct numbers
   * is numeric even with the type `labels`.
   */
  getColumn(index: number, type: 'labels' | 'inferred'): Column | undefined;
  /** Returns the numbers of a numeric column that is stored as labels, without an array of a number for each row. */
  getCodedNumbers?(index: number): CodedNumbers | undefined;
  /** In long form. Otherwise each source row is the row or basket with the same index. */
  lines?: BasketLines;
}

export interface ColumnReading {
  name: string;
  /** The declared type. A column of `true` and `false` is `boolean` in any format. */
  sourceType?: SourceType;
  unit?: string;
  spellings?: Spellings;
  /** Marks missing values that a database may hold as other than NULL: blank text, or NaN in a declared float. */
  hasMissing?: true;
  /** The numbers that were read as missing values. */
  missingNumbers?: number[];
}

/** A test that a row of the input must pass to be counted. */
export interface RowTest {
  text: string;
  column: ColumnReading;
  /** A row passes if it meets one, or with `isNegated` none. Absent if conditions cannot express the test. */
  conditions?: Condition[];
  isNegated?: boolean;
}

/** The members that reading and the preparation steps add to a dataset. */
interface ReadMetadata {
  /** Not enumerable. Only the preparation steps read it. */
  readonly source?: SourceRows;
  steps?: AppliedSteps;
  /** The tests of `filter`, resolved on the input. */
  filterTests?: RowTest[];
  /** By the text of a condition, the texts of those that it implies by definition, such as an item's categories. */
  ancestors?: ReadonlyMap<string, readonly string[]>;
  /** How many times each row or basket counts: at least 1, except in data for prediction. See `weights.ts`. */
  weights?: Int32Array;
  /** The value of each row, where its items have none of their own. */
  rowValues?: Float64Array;
  /** The columns that were requested as `rowLabels`, with an entry for each row or basket. No rule tests them. */
  rowLabels?: readonly CategoricalColumn[];
  load?: LoadReport;
  /** The shape options used for reading. They can contain cell values, so rule files record only `missing`, and reports none. */
  readOptions?: Readonly<Record<string, unknown>>;
  /** Whether reading merged the labels that differ only in letter case or spacing. */
  foldsCase?: boolean;
}

/** Pairs of a text of the input and the label that it was read as, where they differ. A missing value's label is empty. */
export type Spellings = readonly (readonly [spelling: string, label: string])[];

/** Baskets in compressed sparse rows: basket `t` is `items.subarray(offsets[t], offsets[t + 1])`. */
export interface Transactions extends ReadMetadata {
  kind: 'transactions';
  size: number;
  /** The condition of each item id. */
  conditions: readonly Condition[];
  offsets: Int32Array;
  /** Item ids. Within a basket they are distinct and in no particular order. */
  items: Int32Array;
  /** The value of each entry of `items`. */
  itemValues?: Float64Array;
  spellings?: Spellings;
  /** In long form, the columns that identify a basket, with one entry for each basket. */
  ids?: readonly CategoricalColumn[];
}

/** A `percent` is a fraction (0.01) that a workbook displays as 1%. A `duration` is in hours. */
const NUMERIC_TYPES = ['integer', 'float32', 'float64', 'decimal', 'percent', 'duration'] as const;

/**
 * The type that a Parquet file or a workbook declares for a column. Booleans are `true` and `false`, binary values are
 * text or `0x` and hexadecimal, and dates and times are in ISO 8601: a `timestamptz` has an offset, and a `timestamp` has none.
 */
export type SourceType =
  (typeof NUMERIC_TYPES)[number] | ('string' | 'binary' | 'boolean' | 'date' | 'time' | 'timestamp' | 'timestamptz');

export const isNumericType = (type: SourceType): boolean => (NUMERIC_TYPES as readonly string[]).includes(type);

export interface NumericColumn {
  kind: 'numeric';
  name: string;
  sourceType?: SourceType;
  /** Finite values, and NaN where one is missing. */
  values: Float64Array;
  /** The unit that reading removed from the numbers, such as `kg`, `$` or `%`. */
  unit?: string;
}

export interface CategoricalColumn {
  kind: 'categorical';
  name: string;
  sourceType?: SourceType;
  categories: readonly string[];
  /** Indexes into `categories`, and -1 where a value is missing. */
  codes: Int32Array;
  spellings?: Spellings;
  /** Whether the categories are in a meaningful order, as those of a date part are. */
  isOrdered?: true;
  /** Another column of which this one is a coarser or finer level. No subgroup tests two levels of one hierarchy. */
  hierarchy?: string;
  /** The order of day, month and year, if the categories are dates that do not determine it. */
  dateFormat?: 'dmy' | 'mdy' | 'ymd';
  /** Marks dates that are nearly all distinct. They are useful as ranges, and not as categories. */
  isNearlyUnique?: true;
}

export type Column = NumericColumn | CategoricalColumn;

export interface Table extends ReadMetadata {
  kind: 'table';
  size: number;
  columns: readonly Column[];
  /** The names of all columns of the input, excluded ones too. A column position refers to this list. */
  inputNames?: readonly string[];
  /** The texts that were read as missing values, beside an empty cell. */
  missingMarkers?: readonly string[];
  /** The columns that identify whose row each is. Validation keeps the rows of one id in one fold. */
  ids?: readonly Column[];
}

export type Dataset = Transactions | Table;

export function takeColumn<Kind extends Column>(column: Kind, rows: ArrayLike<number>): Kind {
  return column.kind === 'numeric'
    ? { ...column, values: gatherValues(column.values, rows) }
    : { ...column, codes: gatherValues(column.codes, rows) };
}

function takeBaskets(data: Transactions, rows: ArrayLike<number>): Transactions {
  const offsets = new Int32Array(rows.length + 1);
  for (let index = 0; index < rows.length; index++) {
    offsets[index + 1] = offsets[index] + data.offsets[rows[index] + 1] - data.offsets[rows[index]];
  }
  const entries = new Int32Array(offsets[rows.length]);
  for (let index = 0; index < rows.length; index++) {
    for (let targetIndex = offsets[index], sourceIndex = data.offsets[rows[index]]; targetIndex < offsets[index + 1];)
      entries[targetIndex++] = sourceIndex++;
  }
  const itemValues = data.itemValues && gatherValues(data.itemValues, entries);
  for (let index = 0; index < entries.length; index++) entries[index] = data.items[entries[index]];
  return { ...data, size: rows.length, offsets, items: entries, ...(itemValues && { itemValues }) };
}

/** Returns the rows or baskets at the indexes `rows`, in that order. Item ids and category codes are unchanged. */
export function takeRows(data: Table, rows: ArrayLike<number>): Table;
export function takeRows(data: Transactions, rows: ArrayLike<number>): Transactions;
export function takeRows(data: Dataset, rows: ArrayLike<number>): Dataset;
export function takeRows(data: Dataset, rows: ArrayLike<number>): Dataset {
  const takeColumns = <Kind extends Column>(columns: readonly Kind[]) =>
    columns.map((column) => takeColumn(column, rows));
  const { ids, rowLabels, rowValues, weights } = data;
  return {
    ...(data.kind === 'table'
      ? { ...data, size: rows.length, columns: takeColumns(data.columns) }
      : takeBaskets(data, rows)),
    ...(ids && { ids: takeColumns(ids) }),
    ...(rowLabels && { rowLabels: takeColumns(rowLabels) }),
    ...(rowValues && { rowValues: gatherValues(rowValues, rows) }),
    ...(weights && { weights: gatherValues(weights, rows) }),
  } as Dataset;
}

/** Like `takeRows`, but each entry of `rows` counts once. A sample lists a weighted row once per drawn occurrence. */
export function takeSample<Data extends Dataset>(data: Data, rows: ArrayLike<number>): Data {
  return takeRows({ ...data, weights: undefined }, rows) as Data;
}
