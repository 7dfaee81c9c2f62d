import type { Note } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import type { SourceType } from '../../data/dataset.js';
import { checkLimit } from '../../data/limits.js';

export type Cell = string | number;

/** The batch size for rows that are already in memory. */
export const BATCH_ROW_COUNT = 4096;

/** Joins the entries of a list, such as a JSON array, into one cell. */
export const LIST_SEPARATOR = '\x1f';

/** In order of precedence. The comma is last, since it also occurs inside labels and numbers. */
export const CELL_DELIMITERS = ['\t', ';', '|', ','];

export const createStrayQuoteError = (row: number): InputError =>
  new InputError(
    'stray-quote',
    'A quote that opens in row {row} closes on a later line, so several rows would become one cell. Remove that quote, or enclose its cell in quotes and double each quote inside it.',
    { row },
  );

const MAX_RECORD_DEPTH = 20;

/** Consumes `text`, which has no quotes and ends with LF, in place of its rows. Returns the number of lines. */
export type LineConsumer = (text: string) => number;

/** The metadata that a file format provides about its rows. */
export interface RecordsInfo {
  /** The file format, such as "csv". */
  format: string;
  delimiter?: string;
  /** The column names, if the format declares them. The array can grow as rows are read. */
  names?: string[];
  /** For each column, whether the format declares it categorical. */
  nominal?: readonly boolean[];
  /** For each column, whether the format declares it an index or an annotation, which is excluded by default. */
  metadata?: readonly boolean[];
  /** For each column, the unit that the format declares for its numbers. */
  units?: readonly (string | undefined)[];
  /** Returns the type of a column of a typed format. It is called after the last row. `firstDataRow` counts from 1. */
  getColumnType?(index: number, firstDataRow: number): SourceType | undefined;
  /** Labels that differ only in letter case or spacing are merged by default. */
  foldsCase?: boolean;
  /** A cell such as `oat=2` is an item and its quantity. */
  hasItemQuantities?: boolean;
  /** The format has a marker for missing values, so a string such as `NA` is a label. */
  hasMissingMarker?: boolean;
  /** The format declares that each row is a basket, or that rows omit absent values. */
  declaredLayout?: 'baskets' | 'sparse';
  /** Passed to a reader of delimited text by a consumer that takes its lines unparsed. */
  setLineConsumer?(consumer: LineConsumer): void;
  /** Notes from the format's reader. */
  notes?: Note[];
}

/** Rows of untrimmed cells from any format. Blank rows are included, so that the k-th record is row k. */
export interface Records<Value extends Cell = string> extends RecordsInfo {
  name: string;
  batches: AsyncIterable<Value[][]>;
}

/** Consumes the rows of one shape and builds a result. */
export interface RowSink<Result> {
  /** `firstRow` is the row number of `rows[0]` in messages. */
  add(rows: readonly Cell[][], firstRow: number): void;
  /** A `LineConsumer` that is equivalent to `add`, but faster. */
  addLines?(text: string, firstRow: number): number;
  finish(): Result;
}

export function isBlankRow(row: readonly Cell[]): boolean {
  for (let index = 0; index < row.length; index++) {
    const cell = row[index];
    if (typeof cell === 'number' || cell.trim() !== '') return false;
  }
  return true;
}

export function isList(value: unknown): value is Iterable<unknown> {
  return Array.isArray(value) || value instanceof Set || ArrayBuffer.isView(value);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !(Symbol.iterator in value) && !(value instanceof Date);
}

/** Converts a typed value from JavaScript, JSON, Parquet or a workbook to a cell. */
export function toCell(value: unknown): Cell {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return Number.isFinite(value) ? value : Number.isNaN(value) ? '' : String(value);
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value === null || value === undefined) return '';
  if (value instanceof Date) return value.toJSON()?.replace(/T00:00:00\.000Z|\.000Z/, '') ?? '';
  if (isList(value)) return Array.from(value, toItemCell).join(LIST_SEPARATOR) + LIST_SEPARATOR;
  if (typeof value === 'boolean') return String(value);
  throw new InputError('invalid-item-type', 'An item must be a string or a number; got a value of type {type}.', {
    type: { literal: typeof value },
  });
}

export function toItemCell(value: unknown): Cell {
  if (isList(value)) throw new InputError('nested-list', 'A basket must be a flat list of items; got a nested list.');
  return toCell(value);
}

/** Converts records to rows, with a column for each key seen so far. A nested key is named `outer.inner`. */
export class RecordFlattener {
  readonly names: string[] = [];
  readonly #indexByName = new Map<string, number>();

  toRow(record: Record<string, unknown>): Cell[] {
    const row = new Array<Cell>(this.names.length).fill('');
    this.#writeRecord(row, record, '', 0);
    return row;
  }

  #writeRecord(row: Cell[], record: Record<string, unknown>, prefix: string, depth: number): void {
    if (depth > MAX_RECORD_DEPTH) {
      throw new InputError('record-too-deep', 'A record is nested more than {max} levels deep. Flatten it.', {
        max: MAX_RECORD_DEPTH,
      });
    }
    for (const key of Object.keys(record)) {
      const value = record[key];
      if (isRecord(value)) {
        this.#writeRecord(row, value, `${prefix}${key}.`, depth + 1);
        continue;
      }
      if (Array.isArray(value) && value.length > 0 && value.every(isRecord))
        this.#writeRecordList(row, value, `${prefix}${key}.`);
      else row[this.#getOrAddColumn(prefix + key)] = toCell(value);
    }
  }

  /** Flattens a list of records: `items: [{ sku, price }]` becomes the list columns `items.sku` and `items.price`. */
  #writeRecordList(row: Cell[], entries: readonly Record<string, unknown>[], prefix: string): void {
    for (const entry of entries) {
      for (const [key, value] of Object.entries(entry)) {
        if (isRecord(value) || isList(value)) continue;
        const column = this.#getOrAddColumn(prefix + key);
        row[column] = `${row[column] ?? ''}${toCell(value)}${LIST_SEPARATOR}`;
      }
    }
  }

  #getOrAddColumn(name: string): number {
    const column = this.#indexByName.get(name) ?? this.names.push(name) - 1;
    if (column === this.#indexByName.size) checkLimit('columns', this.#indexByName.set(name, column).size);
    return column;
  }
}
