// Converts the JSON records that Spark serializes to the cells that the local Parquet reader gives.
import type { SchemaElement } from 'hyparquet';
import { InputError } from '../../core/errors.js';
import { normalizeLabel } from '../../data/names.js';
import { toCell } from '../../io/inference/records.js';
import { getLeafType } from '../../io/tabular/parquet-types.js';
import { formatTimestamp } from '../../io/tabular/temporal.js';
import { readLineBlocks, splitLines } from '../lines.js';
import type { SourceOptions } from '../options.js';

export const MIN_BATCH_BYTES = 8_000_000;

export interface SparkColumn {
  key: string;
  name: string;
  /** The type as Spark's `typeof` spells it. */
  type: string;
}

export interface RecordBatch {
  columns: SparkColumn[];
  records: Record<string, unknown>[];
}

/** Parses the first line of a partition. `type` is `struct<a:int,b:string>`, in which names are not quoted. */
function parseSchema(line: string): SparkColumn[] {
  const { names, type }: { names: string[]; type: string } = JSON.parse(line);
  let end = 'struct'.length;
  return names.map((key, index) => {
    const start = end + key.length + 2;
    let depth = 0;
    const isLast = index + 1 === names.length;
    for (end = start; end < type.length - 1; end++) {
      if (!isLast && depth === 0 && type.startsWith(`,${names[index + 1]}:`, end)) break;
      depth += Number(type[end] === '<') - Number(type[end] === '>');
    }
    return { key, name: normalizeLabel(key), type: type.slice(start, end) };
  });
}

/** Parses a record. Numbers that a double could round are kept as their text. */
const parseRecord = (line: string): Record<string, unknown> =>
  /[\d.]{16}/.test(line)
    ? JSON.parse(line, (_key, value, context?: { source?: string }) =>
        typeof value === 'number' ? context?.source : value,
      )
    : JSON.parse(line);

/** Yields the records of a partition, whose first line is its schema. */
export async function* readRecordBatches(input: AsyncIterable<Buffer>): AsyncGenerator<RecordBatch> {
  let columns: SparkColumn[] | undefined;
  for await (const block of readLineBlocks(input, MIN_BATCH_BYTES)) {
    const lines = splitLines(block);
    columns ??= parseSchema(lines.shift() as string);
    yield { columns, records: lines.map(parseRecord) };
  }
}

type Converter = (value: string | number) => unknown;

const getConverter = (element: Omit<SchemaElement, 'name'>) =>
  getLeafType({ name: '', ...element }).convert as (value: unknown) => unknown;

function convertDecimal(value: string | number): unknown {
  if (typeof value === 'number') return value;
  const [mantissa, exponent = 0] = value.split('E');
  const [whole, fraction = ''] = mantissa.split('.');
  return getConverter({ converted_type: 'DECIMAL', scale: fraction.length - Number(exponent) })(
    BigInt(whole + fraction),
  );
}

/** Converts a time in UTC with six fractional digits. */
function convertTimestamp(text: string, offset: string): string {
  const [time, microseconds] = text.split('.');
  return formatTimestamp(Date.parse(`${time}Z`) / 1000, 1000 * Number(microseconds), offset);
}

function getScalarConverter(type: string): Converter | undefined {
  if (/^(?:string|(?:var)?char|boolean|date|void|(?:tiny|small|big)?int)\b/.test(type)) return String;
  if (type.startsWith('decimal')) return convertDecimal;
  if (type.startsWith('timestamp')) return (value) => convertTimestamp(String(value), type === 'timestamp' ? 'Z' : '');
  if (type === 'double') return Number;
  if (type !== 'float' && type !== 'binary') return undefined;
  const convert = getConverter({ type: type === 'float' ? 'FLOAT' : 'BYTE_ARRAY' });
  return (value) => convert(type === 'float' ? Math.fround(Number(value)) : Uint8Array.fromBase64(String(value)));
}

/** Returns the type of the elements of an array column, or undefined for another column. */
export const getElementType = ({ type }: SparkColumn): string | undefined => /^array<(.*)>$/s.exec(type)?.[1];

/** Returns a function from a value of `column` to its text, which is empty for null. Throws InputError for a nested type. */
export function createTextConverter({ name, type }: SparkColumn): (value: unknown) => string {
  const convert = getScalarConverter(type);
  if (convert) return (value) => (value === null ? '' : String(toCell(convert(value as string))));
  const template = 'Column {column} has the type {type}, which Spark cannot read as labels. Convert it in a view.';
  throw new InputError('spark-unsupported-type', template, { column: name, type });
}

/** Like `createTextConverter`, but also throws if the text could differ from the local label, which ids allow. */
export function createLabelConverter(column: SparkColumn, { from }: SourceOptions): (value: unknown) => string {
  if (from !== 'parquet' || column.type !== 'timestamp') return createTextConverter(column);
  throw new InputError(
    'spark-timestamp-labels',
    'Column {column} has timestamps, whose labels depend on a time zone that Spark does not read from Parquet. Format it in a view, or in a table list it in {@ignoreColumns}.',
    { column: column.name },
  );
}
