import { IntList } from '../../core/typed-arrays.js';
import { encodeTexts, LineJoiner, type Texts } from '../../kernels/lines.js';
import type { ContingencyTables } from '../../measures/measure.js';
import { ContingencyTablesBuilder } from '../../rules/contingency-tables.js';
import { MAX_NUMBER_BYTES, writeNumber } from '../write-number.js';
import { iterateBatchRanges, type NumberColumn, type OutputTable } from './output-table.js';
import type { WriteRunOptions } from './write-options.js';

/** The syntax of a format with one line per row: its sides, then its numbers. */
export interface LineLayout {
  /** The escaped label of each condition. */
  labels: string[];
  /** The side columns, each with the text that precedes it. */
  sides: { before: string; values: Int32Array }[];
  betweenLabels: string;
  afterSide: string;
  formatNumberPrefix(name: string): string;
  formatNonFinite(value: number): string;
  /** Returns the text that follows the numbers of `row`. */
  formatSuffix?: (row: number) => string;
  end: string;
}

const BATCH_ROWS = 8192;
/** The cache of formatted counts and measures is cleared when it exceeds this size. */
const MAX_CACHE_BYTES = 64 << 20;

const encoder = new TextEncoder();

function copyBytes(source: Uint8Array, bytes: Uint8Array, start: number): number {
  for (let index = 0; index < source.length; index++) bytes[start + index] = source[index];
  return start + source.length;
}

/** Formats rows of numbers into a buffer that the next call overwrites. */
class NumberFormatter {
  /** The text before each number, then the text after the last. */
  readonly #delimiters: Uint8Array[];
  readonly #nonFinite: Map<number, Uint8Array>;
  readonly #maxRowBytes: number;
  #bytes = new Uint8Array(0);

  constructor(names: string[], layout: LineLayout, before: string, after: string) {
    const delimiters = [...names.map(layout.formatNumberPrefix), after];
    this.#delimiters = delimiters.with(0, before + delimiters[0]).map((text) => encoder.encode(text));
    this.#nonFinite = new Map(
      [Number.NaN, Infinity, -Infinity].map((value) => [value, encoder.encode(layout.formatNonFinite(value))]),
    );
    this.#maxRowBytes = this.#delimiters.reduce((sum, { length }) => sum + length + MAX_NUMBER_BYTES, 0);
  }

  formatRows(columns: NumberColumn[], rowCount: number): Texts {
    if (this.#bytes.length < rowCount * this.#maxRowBytes) this.#bytes = new Uint8Array(rowCount * this.#maxRowBytes);
    const [bytes, delimiters] = [this.#bytes, this.#delimiters];
    const values = columns.map((column) => (column instanceof Float64Array ? column : new Float64Array(column)));
    const ends = new Uint32Array(rowCount);
    let length = 0;
    for (let row = 0; row < rowCount; row++) {
      for (let column = 0; column < values.length; column++) {
        const value = values[column][row];
        length = copyBytes(delimiters[column], bytes, length);
        length = Number.isFinite(value)
          ? writeNumber(bytes, length, value)
          : copyBytes(this.#nonFinite.get(value) as Uint8Array, bytes, length);
      }
      length = copyBytes(delimiters[values.length], bytes, length);
      ends[row] = length;
    }
    return { bytes: bytes.subarray(0, length), ends };
  }
}

/** Keeps the formatted counts and measures of each distinct contingency table in a `LineJoiner`. */
class TableTextCache {
  readonly #table: OutputTable;
  readonly #joiner: LineJoiner;
  readonly #formatter: NumberFormatter;
  readonly #cacheStart: number;
  #tables = new ContingencyTablesBuilder();
  /** The start and end address of each table's text. */
  readonly #spans = new IntList();

  constructor(table: OutputTable, joiner: LineJoiner, formatter: NumberFormatter) {
    this.#table = table;
    this.#joiner = joiner;
    this.#formatter = formatter;
    this.#cacheStart = joiner.top;
  }

  /** Returns the span of the text of each row in [`start`, `end`). Spans of earlier calls become invalid. */
  getSpans(start: number, end: number): Uint32Array {
    if (this.#joiner.top - this.#cacheStart > MAX_CACHE_BYTES) {
      this.#joiner.release(this.#cacheStart);
      this.#tables = new ContingencyTablesBuilder();
      this.#spans.length = 0;
    }
    const indexes = this.#table.groupRows(this.#tables, start, end);
    this.#cacheTables(this.#tables.build(this.#table.header.n, this.#spans.length / 2));
    const spans = this.#spans.values;
    const rowSpans = new Uint32Array(2 * indexes.length);
    for (let row = 0; row < indexes.length; row++) {
      rowSpans[2 * row] = spans[2 * indexes[row]];
      rowSpans[2 * row + 1] = spans[2 * indexes[row] + 1];
    }
    return rowSpans;
  }

  #cacheTables(tables: ContingencyTables): void {
    if (tables.size === 0) return;
    const texts = this.#formatter.formatRows(this.#table.computeTableColumns(tables), tables.size);
    const spans = this.#joiner.storeTexts(texts);
    this.#spans.reserve(spans.length).set(spans, this.#spans.length);
    this.#spans.length += spans.length;
  }
}

/** Yields the rows of `table` as UTF-8, one batch per chunk. */
export async function* encodeLines(
  table: OutputTable,
  layout: LineLayout,
  runOptions: WriteRunOptions,
): AsyncIterable<Uint8Array> {
  const { header, extras, numberNames } = table;
  const { sides, afterSide, formatSuffix, end } = layout;
  const openings = sides.map(({ before }, column) => (column === 0 ? before : afterSide + before));
  const joiner = new LineJoiner(table.sides, { labels: layout.labels, separator: layout.betweenLabels, openings });
  const afterExtras = formatSuffix ? '' : end;
  const tableFormatter = new NumberFormatter(numberNames, layout, afterSide, extras.length > 0 ? '' : afterExtras);
  const tableTexts = new TableTextCache(table, joiner, tableFormatter);
  const extraNames = extras.map(({ name }) => name);
  const extraFormatter = new NumberFormatter(extraNames, layout, '', afterExtras);

  for await (const [startRow, endRow] of iterateBatchRanges(header.size, BATCH_ROWS, runOptions)) {
    const rowCount = endRow - startRow;
    const spanColumns = [tableTexts.getSpans(startRow, endRow)];
    const batchStart = joiner.top;
    if (extras.length > 0) {
      const columns = extras.map(({ values }) => values.subarray(startRow, endRow));
      spanColumns.push(joiner.storeTexts(extraFormatter.formatRows(columns, rowCount)));
    }
    if (formatSuffix) {
      const suffixes = Array.from({ length: rowCount }, (_, index) => formatSuffix(startRow + index) + end);
      spanColumns.push(joiner.storeTexts(encodeTexts(suffixes)));
    }
    const sideColumns = sides.map(({ values }) => values.subarray(startRow, endRow));
    const lines = joiner.joinLines(sideColumns, spanColumns);
    joiner.release(batchStart);
    yield lines;
  }
}
