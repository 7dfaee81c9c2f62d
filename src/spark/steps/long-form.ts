// The step `lines`, which converts the rows of long form to basket keys and items for Spark to group.
import { InputError } from '../../core/errors.js';
import { findColumnIndex, normalizeLabel } from '../../data/names.js';
import { isQuantityColumnName } from '../../io/inference/column-names.js';
import { RawColumn } from '../../io/inference/raw-column.js';
import { toAsciiJson } from '../lines.js';
import type { SourceOptions } from '../options.js';
import {
  createLabelConverter,
  createTextConverter,
  getElementType,
  type RecordBatch,
  readRecordBatches,
  type SparkColumn,
} from './records.js';

/** Consecutive rows with one id. The cells of returns are omitted, and so are all cells if the id is blank. */
export type LineRun = [rowCount: number, returnCount: number, ...cells: string[]];

/** Returns a function from a record to the cells of the item column `column`, which may hold arrays. */
export function createItemReader(column: SparkColumn, options: SourceOptions) {
  const elementType = getElementType(column);
  const convert = createLabelConverter({ ...column, type: elementType ?? column.type }, options);
  return (record: Record<string, unknown>): string[] => {
    const value = record[column.key];
    return Array.isArray(value) ? value.map(convert) : [convert(value)];
  };
}

function parseQuantities(column: SparkColumn, records: RecordBatch['records']): Float64Array {
  const rawColumn = new RawColumn(column.name);
  const convert = createTextConverter(column);
  for (const [row, record] of records.entries()) rawColumn.add(convert(record[column.key]), row + 1);
  return rawColumn.estimateNumbers();
}

function* listRuns({ columns, records }: RecordBatch, options: SourceOptions): Generator<[key: string, run: LineRun]> {
  const { from, id = [], item = '', ignoreColumns = [] } = options;
  const names = columns.map(({ name }) => name);
  const findColumn = (name: string, option: string) => columns[findColumnIndex(names, name, option)];
  const [idColumns, itemColumn] = [id.map((name) => findColumn(name, 'id')), findColumn(item, 'item')];
  const excludedColumns = [...idColumns, itemColumn, ...ignoreColumns.map((name) => findColumn(name, 'ignoreColumns'))];
  const quantities = columns
    .filter((column) => isQuantityColumnName(column.name) && !excludedColumns.includes(column))
    .map((column) => parseQuantities(column, records))
    .find((values) => !values.every(Number.isNaN));
  const idConverters = idColumns.map(createTextConverter);
  const readItems = createItemReader(itemColumn, options);
  let last: [key: string, run: LineRun] | undefined;
  for (const [row, record] of records.entries()) {
    const isSkipped =
      from === 'csv' &&
      (columns.every(({ key }) => !String(record[key] ?? '').trim()) ||
        columns.every(({ key }) => record[key] === key));
    if (isSkipped) continue;
    const ids = idColumns.map(({ key }, index) => normalizeLabel(idConverters[index](record[key])));
    const key = ids.includes('') ? '[]' : toAsciiJson(ids);
    if (last?.[0] !== key) {
      if (last) yield last;
      last = [key, [0, 0]];
    }
    const run = last[1];
    run[0]++;
    if (key === '[]') continue;
    if (quantities && quantities[row] <= 0) run[1]++;
    else for (const cell of readItems(record)) run.push(cell);
  }
  if (last) yield last;
}

/** Yields a row of a key and a `LineRun` for each run of the partition `input`. */
export async function* convertLines(input: AsyncIterable<Buffer>, options: SourceOptions): AsyncGenerator<string> {
  for await (const batch of readRecordBatches(input))
    yield Array.from(listRuns(batch, options), ([key, run]) => `${key}\t${toAsciiJson(run)}\n`).join('');
}

export const createMergedIdError = (): InputError =>
  new InputError(
    'spark-ids-written-once',
    'Each id occurs once and other rows have none, as with merged cells. Spark does not keep the order of rows, so write the id in every row.',
  );
