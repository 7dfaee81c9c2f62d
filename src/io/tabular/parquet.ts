import { type FileMetaData, parquetMetadata, parquetScan, parquetSchema } from 'hyparquet';
import { InputError, RulescopeError } from '../../core/errors.js';
import { checkLimit } from '../../data/limits.js';
import { BATCH_ROW_COUNT } from '../inference/records.js';
import { readAllBytes, type Source } from '../source.js';
import { rejectDuplicateColumns } from './typed-records.js';

interface RowGroup {
  size: number;
  /** The values of each requested column. */
  columns: ArrayLike<unknown>[];
}

export interface ParquetFile {
  name: string;
  format: 'parquet';
  metadata: FileMetaData;
  /** The JSON file header of a rule file. */
  header?: string;
  /** The top-level columns. */
  columnNames: string[];
  /** Yields the row groups. Unless `utf8` is true, byte arrays that are not annotated as strings stay bytes. */
  readRowGroups(columns: string[], utf8: boolean): AsyncIterable<RowGroup>;
  /** Yields batches of rows, each with one value for each of `columns`. */
  readBatches(columns: string[]): AsyncIterable<unknown[][]>;
}

async function wrapParquetErrors<Result>(operation: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await operation();
  } catch (error) {
    if (error instanceof RulescopeError) throw error;
    throw new InputError(
      'corrupt-parquet',
      'The Parquet file is truncated, corrupt or encrypted. Copy or write it again.',
    );
  }
}

const createColumnError = (column: string) =>
  new InputError(
    'undecodable-parquet-column',
    'Column {column} is corrupt, or has an unsupported encoding or compression. Write the file again, or list the column in {@ignoreColumns}.',
    { column },
  );

/** Loads `source` into memory, parses its metadata and checks the size limits. */
export async function openParquet(source: Source): Promise<ParquetFile> {
  const file = await readAllBytes(source);
  const metadata = await wrapParquetErrors(() => parquetMetadata(file));
  const columnNames = await wrapParquetErrors(() =>
    parquetSchema(metadata).children.map(({ element }) => element.name ?? ''),
  );
  checkLimit('columns', columnNames.length);
  checkLimit('cells', Number(metadata.num_rows) * columnNames.length);
  rejectDuplicateColumns(columnNames);
  const chunks = await wrapParquetErrors(() =>
    metadata.row_groups.flatMap(({ columns }) => columns.map((column) => column.meta_data)),
  );
  checkLimit(
    'unpackedBytes',
    chunks.reduce((sum, chunk) => sum + Number(chunk?.total_uncompressed_size ?? 0), 0),
  );

  async function* readRowGroups(columns: string[], utf8: boolean): AsyncGenerator<RowGroup> {
    const needsCodecs = chunks.some((chunk) => chunk?.codec !== 'SNAPPY' && chunk?.codec !== 'UNCOMPRESSED');
    const compressors = needsCodecs ? (await import('hyparquet-compressors')).compressors : undefined;
    const scan = await wrapParquetErrors(() => parquetScan({ file, metadata, compressors, columns, utf8 }));
    for (const range of scan.ranges) {
      const size = range.rowEnd - range.rowStart;
      const readColumn = async (column: string) => {
        const values = await Promise.try(() => scan.readColumn({ column, ...range })).catch(() => undefined);
        if (values?.length !== size) throw createColumnError(column);
        return values;
      };
      yield { size, columns: await Promise.all(columns.map(readColumn)) };
    }
  }

  async function* readBatches(names: string[]): AsyncGenerator<unknown[][]> {
    for await (const { size, columns } of readRowGroups(names, true)) {
      for (let start = 0; start < size; start += BATCH_ROW_COUNT) {
        const rows: unknown[][] = [];
        for (let row = start; row < Math.min(size, start + BATCH_ROW_COUNT); row++)
          rows.push(columns.map((column) => column[row]));
        yield rows;
      }
    }
  }
  const header = metadata.key_value_metadata?.find(({ key }) => key === 'rulescope')?.value;
  return { name: source.name, format: 'parquet', metadata, header, columnNames, readRowGroups, readBatches };
}
