import { InputError } from '../../core/errors.js';
import { toShortestFloat32 } from '../../core/float32.js';
import { parseOptions } from '../../core/options.js';
import type { Dataset } from '../../data/dataset.js';
import { DatasetReader } from './dataset-reader.js';
import { rejectChangedReadOptions } from './finalize-dataset.js';
import { BATCH_ROW_COUNT, type Cell, isList, isRecord, RecordFlattener, toItemCell } from './records.js';
import { type ShapeRequest, shapeSpecs } from './shape-options.js';

type Basket = readonly (string | number)[] | ReadonlySet<string | number>;

/** Arrays or typed arrays of equal length, by column name. */
type Columns = Readonly<Record<string, readonly unknown[] | (ArrayLike<number | bigint> & ArrayBufferView)>>;

/**
 * The result of `read`, an array of baskets, an array of records such as `{ age: 39, class: 'yes' }`, an object of
 * columns or an Arrow table. The type of `read` includes rule sets, so those are rejected at run time.
 */
export type DataInput =
  Dataset | { readonly kind: 'rules' } | readonly Basket[] | readonly object[] | Columns | ArrowTable;

/** A table of `@uwdata/flechette` or `apache-arrow`. */
export interface ArrowTable {
  schema: { fields: readonly { name: string; type: unknown }[]; metadata?: Map<string, string> | null };
  numRows: number;
  getChildAt(index: number): unknown;
}

export const isArrowTable = (input: unknown): input is ArrowTable =>
  typeof Object(input).getChildAt === 'function' && Array.isArray(Object(input).schema?.fields);

const isColumn = (value: unknown) => Array.isArray(value) || ArrayBuffer.isView(value);

/** A data set or a rule set has a string as its `kind`. */
const isColumns = (input: unknown): input is Columns =>
  isRecord(input) && typeof input.kind !== 'string' && Object.values(input).some(isColumn);

/** Whether `input` is data in memory that no reader has processed. */
export const isRawData = (input: unknown): boolean => Array.isArray(input) || isArrowTable(input) || isColumns(input);

/** Whether the raw data `input` names its columns. */
export const hasNamedColumns = (input: unknown): boolean =>
  !Array.isArray(input) || !(Symbol.iterator in Object(input[0]));

/** Returns the rows of `columns` as records, which are created on demand. */
function viewAsRecords(columns: Columns): Pick<unknown[], 'length' | 'slice'> {
  const entries = Object.entries(columns);
  const [firstName, { length }] = entries.find(([, values]) => isColumn(values)) as (typeof entries)[number];
  for (const [name, values] of entries) {
    if (isColumn(values) && values.length === length) continue;
    const template = 'Column {name} must be an array or a typed array of {length|value}, as {firstName} is.';
    throw new InputError('invalid-column', template, { name, length, firstName });
  }
  const createRecord = (row: number) => {
    const record = Object.create(null);
    for (const [name, values] of entries)
      record[name] =
        values instanceof Float32Array && Number.isFinite(values[row]) ? toShortestFloat32(values[row]) : values[row];
    return record;
  };
  const slice = (start = 0, end = length) =>
    Array.from({ length: Math.min(end, length) - start }, (_, index) => createRecord(start + index));
  return { length, slice };
}

/** Returns whether `list` is already an array of cells, which avoids a copy. */
function isPlainList(list: Iterable<unknown>): list is Cell[] {
  if (!Array.isArray(list)) return false;
  for (let index = 0; index < list.length; index++)
    if (typeof list[index] !== 'string' && !Number.isFinite(list[index])) return false;
  return true;
}

/** Returns a converter from JavaScript values to rows. `firstValue` determines whether they are baskets or records. */
export function createRowConverter(firstValue: unknown, options: ShapeRequest) {
  const flattener = isRecord(firstValue) ? new RecordFlattener() : undefined;
  const isBasketList = !flattener && options.header === undefined && (options.shape ?? 'basket') === 'basket';
  return {
    info: { names: flattener?.names, declaredLayout: isBasketList ? ('baskets' as const) : undefined },
    toRow(value: unknown, row: number): Cell[] {
      if (flattener && isRecord(value)) return flattener.toRow(value);
      if (!flattener && isList(value)) return isPlainList(value) ? value : Array.from(value, toItemCell);
      throw new InputError(
        'inconsistent-row-type',
        'Row {row} is not {expected}. Every row must be a list, such as ["oat", "rye"], or every row a record, such as {record}.',
        {
          row,
          expected: { literal: flattener ? 'a record' : 'a list of items' },
          record: { literal: '{"age": 39, "class": "yes"}' },
        },
      );
    },
  };
}

/** Converts the data argument of a public function to a dataset. Arrays go through the same inference as files. */
export async function toDataset(input: DataInput, request: ShapeRequest = {}): Promise<Dataset> {
  const options = parseOptions(request, shapeSpecs);
  const values = isColumns(input) ? viewAsRecords(input) : Array.isArray(input) ? input : undefined;
  if (!values) {
    const data = input as Dataset | { kind: 'rules' } | undefined;
    if (data?.kind === 'rules')
      throw new InputError('rules-as-data', 'The input must be data; got rules. Pass them to analyze() or select().');
    if (data?.kind !== 'table' && data?.kind !== 'transactions') {
      throw new InputError(
        'invalid-data',
        'The data must be an array of baskets, an array of records, an object of columns, an Arrow table, or a dataset from read(); got {type}.',
        {
          type: { literal: input === null ? 'null' : typeof input },
        },
      );
    }
    rejectChangedReadOptions(data, options);
    return data;
  }
  const { info, toRow } = createRowConverter(values.slice(0, 1)[0], options);
  const reader = new DatasetReader({ format: 'array', ...info }, options);
  for (let start = 0; start < values.length; start += BATCH_ROW_COUNT) {
    const rows = values.slice(start, start + BATCH_ROW_COUNT);
    for (let index = 0; index < rows.length; index++) rows[index] = toRow(rows[index], start + index + 1);
    await reader.add(rows as Cell[][]);
  }
  return reader.finish();
}
