import {
  bool,
  type Column,
  columnFromArray,
  type DataType,
  field,
  float64,
  int32,
  Table,
  tableToIPC,
  utf8,
} from '@uwdata/flechette';
import { toJson } from '../../core/text.js';
import { FORMAT_VERSION } from '../rules/header.js';
import type { RowColumn, RowTable, RowValue } from './row-table.js';

/** `arrow` is the IPC file format, and `arrows` the stream format. */
export type ArrowFormat = 'arrow' | 'arrows';

/** Keeps the 32-bit offsets of a batch far from overflow. */
export const ARROW_BATCH_ROWS = 1 << 16;

/** Returns `columns` as Arrow IPC, with `header` in the schema. The chunks are shared: copy one before yielding it. */
export function encodeArrow(columns: [string, Column<unknown>][], header: object, format: ArrowFormat): Uint8Array[] {
  const schema = {
    fields: columns.map(([name, column]) => field(name, column.type)),
    metadata: new Map([['rulescope', toJson(header)]]),
  };
  const chunks: Uint8Array[] = [];
  const sink = {
    write: (bytes: Uint8Array) => void chunks.push(bytes),
    pad: (byteCount: number) => void chunks.push(new Uint8Array(byteCount)),
    finish: () => null,
  };
  const table = new Table(
    schema,
    columns.map(([, column]) => column),
  );
  tableToIPC(table, { sink, format: format === 'arrow' ? 'file' : 'stream' });
  return chunks;
}

function chooseType({ type }: RowColumn, values: readonly RowValue[]): DataType {
  if (type === 'text' || (type === 'any' && values.some((value) => typeof value === 'string'))) return utf8();
  if (type === 'boolean') return bool();
  return type === 'count' || type === 'id' ? int32() : float64();
}

export function encodeArrowRows({ columns, rows, metadata }: RowTable, format: ArrowFormat): Iterable<Uint8Array> {
  const values = columns.map((): RowValue[] => []);
  for (const row of rows) for (let index = 0; index < row.length; index++) values[index].push(row[index]);
  const arrowColumns = columns.map((column, index): [string, Column<unknown>] => [
    column.name,
    columnFromArray(values[index], chooseType(column, values[index]), { maxBatchRows: ARROW_BATCH_ROWS }),
  ]);
  return encodeArrow(arrowColumns, { rulescope: FORMAT_VERSION, ...metadata }, format)
    .values()
    .map((chunk) => chunk.slice());
}
