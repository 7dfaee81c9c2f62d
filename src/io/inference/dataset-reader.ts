import { createDiagnostic, type Note } from '../../core/diagnostics.js';
import { UsageError } from '../../core/errors.js';
import { checkApplicability } from '../../core/options.js';
import { isNumeric } from '../../core/parse-number.js';
import type { Dataset } from '../../data/dataset.js';
import { checkLimit } from '../../data/limits.js';
import { inferKeyLayout } from './basket-keys.js';
import { BasketSink } from './baskets.js';
import { type ColumnHeader, findStructuredHeader } from './column-header.js';
import { getDefaultColumnName } from './column-names.js';
import { createNoRowsError, createNoteIfNonzero, finalizeDataset, type ParsedDataset } from './finalize-dataset.js';
import { findNumberedSeries } from './header.js';
import { findItemSeparator } from './item-lists.js';
import { hasNumberedItemColumns, inferLayout, type Layout } from './layout.js';
import { countSubheaders, countTitleRows, EMPTY_PREAMBLE, isSeparatorLine, type Preamble } from './preamble.js';
import { type Cell, isBlankRow, type RecordsInfo, type RowSink } from './records.js';
import { getTrimmedLength, isPlaceholder, type Sample } from './sample-statistics.js';
import { type ShapeRequest, shapeRequestSpecs } from './shape-options.js';
import { createBasketWeights } from './weight-cells.js';

type Sink = RowSink<ParsedDataset>;

const SAMPLE_ROWS = 300;
const SAMPLE_CELLS = 200_000;

/** Trims the cells of `rows`. If placeholders such as `NA` only end rows, they become empty, and a code `7.0` is `7`. */
function createSample(rows: readonly Cell[][]): Sample {
  const trimmedRows = rows.map((cells) => cells.map((cell) => String(cell).trim()));
  const padsWithZeros =
    trimmedRows.some((row) => row.at(-1) === '0' && row.at(-2) === '0') &&
    trimmedRows.every((row) => row.every((cell) => cell === '0' || !isNumeric(cell)));
  const isFiller = (cell = '') => cell === '' || isPlaceholder(cell) || (padsWithZeros && cell === '0');
  const isPadded = trimmedRows.every((row) =>
    row.every((cell, index) => cell === '' || !isFiller(cell) || (index > 0 && isFiller(row[index + 1]))),
  );
  const sample = isPadded ? trimmedRows.map((row) => row.map((cell) => (isFiller(cell) ? '' : cell))) : trimmedRows;
  const areCodes = sample.slice(1).every((row) => row.every((cell) => /^(?:\d+(?:\.0)?)?$/.test(cell)));
  return areCodes ? sample.map((row) => row.map((cell) => cell.replace(/(?<=^\d+)\.0$/, ''))) : sample;
}

function createPreambleNotes(rows: Sample, location: 'above the data' | 'between the header and the data'): Note[] {
  const params = { location: { literal: location }, example: rows[0]?.find((cell) => cell !== '') ?? '' };
  const template = 'Skipped {count|line} {location}, starting with {example}.';
  return createNoteIfNonzero(rows.length, 'preamble-skipped', template, params);
}

/** Reads rows of any format. It buffers the first rows to infer the layout, then streams the rest. */
export class DatasetReader {
  readonly #info: RecordsInfo;
  readonly #options: ShapeRequest;
  readonly #notes: Note[] = [];
  #sink?: Sink;
  /** The non-blank rows read before the layout is known, with their row numbers. */
  readonly #bufferedRows: [cells: Cell[], row: number][] = [];
  #bufferedCellCount = 0;
  #rowCount = 0;

  constructor(info: RecordsInfo, options: ShapeRequest) {
    if (options.shape === 'rules') {
      throw new UsageError('rules-shape-unsupported', '{@shape=rules} does not apply to {format} data.', {
        format: { literal: info.format },
      });
    }
    this.#info = info;
    this.#options = options;
    if (info.names) checkApplicability(options, shapeRequestSpecs, 'namedColumns');
    if (info.declaredLayout === 'baskets') checkApplicability(options, shapeRequestSpecs, 'itemLists');
  }

  async add(rows: readonly Cell[][]): Promise<void> {
    if (this.#info.declaredLayout === 'baskets' && rows.length > 0) this.#sink ??= this.#createItemListSink(rows[0]);
    if (this.#info.names) this.#sink ??= await this.#createDeclaredSink(this.#info.names, rows);
    let index = 0;
    while (!this.#sink && index < rows.length) {
      const cells = rows[index++];
      if (isBlankRow(cells)) continue;
      this.#bufferedRows.push([cells, this.#rowCount + index]);
      this.#bufferedCellCount += cells.length;
      const isSampleComplete = this.#bufferedRows.length >= (this.#bufferedCellCount > SAMPLE_CELLS ? 5 : SAMPLE_ROWS);
      if (isSampleComplete) await this.#flushSample(this.#rowCount + index);
    }
    this.#sink?.add(index === 0 ? rows : rows.slice(index), this.#rowCount + index + 1);
    this.#rowCount += rows.length;
  }

  async finish(): Promise<Dataset> {
    const parsed = (this.#sink ?? (await this.#flushSample(this.#rowCount))).finish();
    const notes = [...(this.#info.notes ?? []), ...this.#notes, ...parsed.notes];
    return finalizeDataset({ ...parsed, notes }, this.#info, this.#options);
  }

  /** Loads the readers of columns, which a file of baskets does not need. */
  async #createGridSink(
    { names, nominal, metadata }: Omit<ColumnHeader, 'rowCount'>,
    preamble = EMPTY_PREAMBLE,
  ): Promise<Sink> {
    const info = nominal ? { ...this.#info, nominal, metadata } : this.#info;
    return (await import('./parse-grid.js')).createGridParser(names, preamble, info, this.#options);
  }

  #createItemListSink(firstRow: readonly Cell[]): Sink {
    const [info, options] = [this.#info, this.#options];
    const weights = createBasketWeights([], firstRow, options);
    return new BasketSink({ names: [], keyCellCount: 0, itemSeparator: options.itemSeparator, info, weights }, options);
  }

  /** Creates the sink for a format that declares its column `names`. */
  async #createDeclaredSink(names: readonly string[], rows: readonly Cell[][]): Promise<Sink> {
    const { shape, target, id, item } = this.#options;
    const allowsBaskets = !this.#info.nominal && (shape ?? 'basket') === 'basket' && !(target ?? id ?? item);
    if (allowsBaskets && findNumberedSeries(names)) {
      const body = createSample(rows.slice(0, Math.min(SAMPLE_ROWS, Math.ceil(SAMPLE_CELLS / names.length))));
      if (shape || hasNumberedItemColumns([names, ...body])) return this.#createBasketSink(names, body);
    }
    return this.#createGridSink({ names });
  }

  /** Infers the layout of the buffered rows. Returns its sink and the index of the first data row. */
  async #createInferredSink(): Promise<{ sink: Sink; start: number }> {
    const [bufferedRows, options] = [this.#bufferedRows, this.#options];
    const rawRows = bufferedRows.map(([cells]) => cells);
    const sample = createSample(rawRows);
    const rowsBeforeGap = bufferedRows.findIndex(([, row], index) => index > 0 && row > bufferedRows[index - 1][1] + 1);
    const mayHaveColumnHeader = options.header !== 'no' && options.shape !== 'basket';
    const inferredTitleRowCount = countTitleRows(sample, Math.max(rowsBeforeGap, 0), options);
    const structuredHeader = mayHaveColumnHeader
      ? findStructuredHeader(sample, inferredTitleRowCount, rowsBeforeGap)
      : undefined;
    const titleRowCount = structuredHeader?.start ?? inferredTitleRowCount;
    const layout: Layout = structuredHeader
      ? { kind: 'columns', hasHeader: true }
      : inferLayout(sample.slice(titleRowCount), options);
    const headerEnd = titleRowCount + (structuredHeader?.rowCount ?? Number(layout.hasHeader));
    const start =
      headerEnd + (layout.kind === 'columns' && layout.hasHeader ? countSubheaders(sample.slice(headerEnd)) : 0);
    const header = layout.hasHeader ? rawRows[titleRowCount].map((cell) => String(cell).trim()) : undefined;
    const body = sample.slice(start);
    const isBaskets = layout.kind === 'baskets';
    const firstTentativeRow = isBaskets ? 0 : layout.isHeaderTentative ? titleRowCount : headerEnd;
    const tentativeRows = sample
      .slice(0, options.header ? 0 : start)
      .map((cells, index) => ({ cells, row: bufferedRows[index][1] }))
      .filter(({ cells }, index) => index >= firstTentativeRow && !isSeparatorLine(cells));
    const preamble = { headerRows: rawRows.slice(titleRowCount, start), tentativeRows };

    const headerRowCount = headerEnd - titleRowCount;
    const cells = isBaskets && header?.slice(0, getTrimmedLength(header));
    this.#notes.push(
      ...createPreambleNotes(sample.slice(0, titleRowCount), 'above the data'),
      ...(layout.ambiguityWarning ? [layout.ambiguityWarning] : []),
      ...createNoteIfNonzero(
        headerRowCount > 1 ? headerRowCount : 0,
        'multi-row-header',
        'Read {count|row} as the header.',
      ),
      ...createPreambleNotes(sample.slice(headerEnd, start), 'between the header and the data'),
      ...(cells ? [createDiagnostic('basket-header', 'Read the first row ({cells:3}) as a header.', { cells })] : []),
    );
    const sink = isBaskets
      ? this.#createBasketSink(header, body, preamble)
      : await this.#createGridSink(structuredHeader ?? { names: this.#resolveColumnNames(header, body) }, preamble);
    return { sink, start };
  }

  /** Creates the sink and passes it the buffered rows up to `lastRow`. */
  async #flushSample(lastRow: number): Promise<Sink> {
    const bufferedRows = this.#bufferedRows;
    if (bufferedRows.length === 0) throw createNoRowsError();
    const { sink, start } = await this.#createInferredSink();
    let previousRow = start > 0 ? bufferedRows[start - 1][1] : 0;
    const addBlankRowsBefore = (row: number) => {
      for (let blankRow = previousRow + 1; blankRow < row; blankRow += 4096) {
        sink.add(new Array(Math.min(4096, row - blankRow)).fill([]), blankRow);
      }
      previousRow = row;
    };
    for (const [cells, row] of bufferedRows.slice(start)) {
      addBlankRowsBefore(row);
      sink.add([cells], row);
    }
    addBlankRowsBefore(lastRow + 1);
    this.#sink = sink;
    const addLines = sink.addLines?.bind(sink);
    if (addLines) {
      this.#info.setLineConsumer?.((text) => {
        const lineCount = addLines(text, this.#rowCount + 1);
        this.#rowCount += lineCount;
        return lineCount;
      });
    }
    return sink;
  }

  #createBasketSink(header: readonly string[] | undefined, rows: Sample, preamble?: Preamble): Sink {
    const weights = createBasketWeights(header ?? [], rows[0] ?? [], this.#options);
    const body = weights ? rows.map((row) => weights.removeCell(row)) : rows;
    const keyLayout = inferKeyLayout(header, body, this.#options);
    const { keyCellCount } = keyLayout;
    const width = body.reduce((max, row) => Math.max(max, row.length), header?.length ?? 0);
    const names = Array.from({ length: width }, (_, index) => header?.[index] || getDefaultColumnName(index));
    const hasOneCell = body.every((row) => getTrimmedLength(row) <= keyCellCount + 1);
    const itemSeparator =
      this.#options.itemSeparator ??
      (hasOneCell ? findItemSeparator(body.map((row) => row[keyCellCount] ?? '')) : undefined);
    const info = this.#info;
    const layout = { ...keyLayout, preamble, names, itemSeparator, weights, info, skipsNonDataLines: !info.names };
    return new BasketSink(layout, this.#options);
  }

  #resolveColumnNames(header: readonly string[] | undefined, body: Sample): readonly string[] {
    checkLimit('columns', (header ?? body[0]).length);
    if (!header) {
      this.#notes.push(
        createDiagnostic('no-header', 'Found no header, so the columns are named column1, column2 and so on.'),
      );
      return body[0].map((_, index) => getDefaultColumnName(index));
    }
    // R omits the header cell of its row names.
    const hasRowNames =
      body.length > 1 &&
      body.every((row) => row.length === header.length + 1) &&
      body.some((row) => row[header.length] !== '') &&
      new Set(body.map((row) => row[0])).size === body.length;
    return hasRowNames ? ['', ...header] : header;
  }
}
