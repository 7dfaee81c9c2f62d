import {
  type Batch,
  batchType,
  Column,
  columnFromArray,
  type DataType,
  dictionary,
  field,
  float64,
  int32,
  list,
  utf8,
} from '@uwdata/flechette';
import { computeSideLengths, flattenSides } from '../../rules/sides.js';
import { ARROW_BATCH_ROWS, type ArrowFormat, encodeArrow } from '../tabular/write-arrow.js';
import { formatListLabel } from './labels.js';
import { computeNumberColumns, iterateBatchRanges, type NumberColumn, type OutputTable } from './output-table.js';
import type { WriteRunOptions } from './write-options.js';

type BatchBuffers = { values?: NumberColumn; offsets?: Int32Array; children?: Batch<unknown>[] };

/** Wraps `buffers`, which have no nulls, without a copy. */
function wrapBuffers(type: DataType, length: number, buffers: BatchBuffers): Batch<unknown> {
  const BatchClass = batchType(type) as typeof Batch;
  return new BatchClass({ type, length, nullCount: 0, validity: new Uint8Array(0), ...buffers });
}

/**
 * Returns the columns of `table` with their types and lengths, but with every buffer a view of `placeholder`. Sides are
 * lists of codes, whose dictionary is the labels of all conditions.
 */
function layOutColumns(
  table: OutputTable,
  itemCounts: number[][],
  placeholder: ArrayBuffer,
): [string, Column<unknown>][] {
  const { header, sides, sideColumns } = table;
  const labels = sides.conditions.map((condition) => formatListLabel(condition, header.labels));
  const rowCounts = itemCounts[0].map((_, batch) => Math.min(ARROW_BATCH_ROWS, header.size - batch * ARROW_BATCH_ROWS));
  const viewIntegers = (length: number) => new Int32Array(placeholder, 0, length);
  const lists = sideColumns.map(({ name }, column): [string, Column<unknown>] => {
    // Flechette identifies a dictionary by its value type, so each column has an instance of its own.
    const labelColumn = columnFromArray(labels.length > 0 ? labels : [''], utf8());
    const itemType = dictionary(labelColumn.type, int32());
    const type = list(field('item', itemType));
    const batches = itemCounts[column].map((itemCount, batch) => {
      const codes = wrapBuffers(itemType, itemCount, { values: viewIntegers(itemCount) });
      const children = [Object.assign(codes, { dictionary: labelColumn })];
      return wrapBuffers(type, rowCounts[batch], { offsets: viewIntegers(rowCounts[batch] + 1), children });
    });
    return [name, new Column(batches)];
  });
  const numbers = computeNumberColumns(table, 0, 0).map(({ name, values }): [string, Column<unknown>] => {
    const [type, View] = values instanceof Int32Array ? [int32(), Int32Array] : [float64(), Float64Array];
    const batches = rowCounts.map((length) => wrapBuffers(type, length, { values: new View(placeholder, 0, length) }));
    return [name, new Column(batches)];
  });
  return [...lists, ...numbers];
}

/** Returns the number of conditions of `members` in each batch. An empty table has one, which brings its dictionaries. */
function countItems(sideLengths: Int32Array, members: Int32Array): number[] {
  return Array.from({ length: Math.ceil(members.length / ARROW_BATCH_ROWS) || 1 }, (_, batch) => {
    const end = Math.min(members.length, (batch + 1) * ARROW_BATCH_ROWS);
    let count = 0;
    for (let row = batch * ARROW_BATCH_ROWS; row < end; row++) count += sideLengths[members[row]];
    return count;
  });
}

/** Yields the buffers of `table` that are not empty, in the order of the file. Each is newly allocated. */
async function* createBuffers(table: OutputTable, runOptions: WriteRunOptions): AsyncGenerator<NumberColumn> {
  const { header, sides, sideColumns, numberNames } = table;
  if (header.size === 0) yield* sideColumns.map(() => new Int32Array(1));
  for await (const [start, end] of iterateBatchRanges(header.size, ARROW_BATCH_ROWS, runOptions)) {
    for (const { values } of sideColumns) {
      const { offsets, ids } = flattenSides(sides, values.subarray(start, end));
      yield offsets;
      if (ids.length > 0) yield ids;
    }
    for (const [column, { values }] of computeNumberColumns(table, start, end).entries())
      yield column < numberNames.length ? values : values.slice();
  }
}

/**
 * Returns an encoder of rules or itemsets as Arrow IPC, with the file header in the schema's metadata. Flechette encodes
 * only whole tables, so it gets placeholders, and each is replaced by its buffer as the file is written.
 */
export function createArrowEncoder(format: ArrowFormat) {
  return async function* (table: OutputTable, runOptions: WriteRunOptions): AsyncIterable<Uint8Array> {
    const sideLengths = computeSideLengths(table.sides);
    const itemCounts = table.sideColumns.map(({ values }) => countItems(sideLengths, values));
    const placeholder = new ArrayBuffer(8 * Math.max(ARROW_BATCH_ROWS, ...itemCounts.flat()));
    const buffers = createBuffers(table, runOptions);
    for (const chunk of encodeArrow(layOutColumns(table, itemCounts, placeholder), table.header, format)) {
      yield chunk.buffer === placeholder ? new Uint8Array((await buffers.next()).value.buffer) : chunk.slice();
    }
  };
}
