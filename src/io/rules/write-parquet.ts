import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { toJson } from '../../core/text.js';
import { flattenSides } from '../../rules/sides.js';
import { writeListColumn, writeNumberColumn } from '../tabular/parquet-pages.js';
import { formatListLabel } from './labels.js';
import { computeNumberColumns, encodeNumberColumns, iterateBatchRanges, type OutputTable } from './output-table.js';
import type { WriteRunOptions } from './write-options.js';

const ROW_GROUP_SIZE = 1 << 16;

function createSchema(table: OutputTable): SchemaElement[] {
  const lists = table.sideColumns.flatMap(({ name }): SchemaElement[] => [
    { name, repetition_type: 'REQUIRED', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { name: 'element', repetition_type: 'REQUIRED', type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  ]);
  const numbers = computeNumberColumns(table, 0, 0).map(
    ({ name, values }): SchemaElement => ({
      name,
      repetition_type: 'REQUIRED',
      type: values instanceof Int32Array ? 'INT32' : 'DOUBLE',
    }),
  );
  return [{ name: 'root', num_children: table.sideColumns.length + numbers.length }, ...lists, ...numbers];
}

/** A writer whose buffer can be drained, while `offset` keeps counting from the start of the file. */
class DrainingWriter extends ByteWriter {
  drain(): Uint8Array {
    const bytes = this.getBytes().slice();
    this.index = 0;
    return bytes;
  }
}

/** Yields `table` as Parquet. Sides are lists of strings, and the file header is in the key-value metadata. */
export async function* encodeParquet(table: OutputTable, runOptions: WriteRunOptions): AsyncIterable<Uint8Array> {
  const { header, sides, sideColumns } = table;
  const labels = sides.conditions.map((condition) => formatListLabel(condition, header.labels));
  const writer = new DrainingWriter();
  const kvMetadata = [{ key: 'rulescope', value: toJson(header) }];
  const parquet = new ParquetWriter({ writer, schema: createSchema(table), kvMetadata });
  for await (const [start, end] of iterateBatchRanges(header.size, ROW_GROUP_SIZE, runOptions)) {
    const startOffset = writer.offset;
    const { codes, dictionaries } = encodeNumberColumns(table, start, end);
    const rowIndexes = new Int32Array(table.extras.length > 0 ? end - start : 0).map((_, row) => row);
    const columns = [
      ...sideColumns.map(({ name, values }) =>
        writeListColumn(writer, name, labels, flattenSides(sides, values.subarray(start, end))),
      ),
      ...dictionaries.map((values, column) => writeNumberColumn(writer, table.numberNames[column], values, codes)),
      ...table.extras.map(({ name, values }) =>
        writeNumberColumn(writer, name, values.subarray(start, end), rowIndexes),
      ),
    ];
    const rowCount = BigInt(end - start);
    parquet.row_groups.push({ columns, num_rows: rowCount, total_byte_size: BigInt(writer.offset - startOffset) });
    parquet.num_rows += rowCount;
    yield writer.drain();
  }
  await parquet.finish();
  yield writer.drain();
}
