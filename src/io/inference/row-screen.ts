// Separates the data rows of a text file or a sheet from repeated headers, comments and a footer.
import type { Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import type { CellIndex } from './cell-index.js';
import { isTotalLabel } from './column-names.js';
import { createNoteIfNonzero, createSkippedLineNotes } from './finalize-dataset.js';
import { isSameRow, type Preamble, verifyPreamble } from './preamble.js';
import type { RawColumn } from './raw-column.js';
import { CELL_DELIMITERS, type Cell, isBlankRow } from './records.js';

const MAX_FOOTER_ROWS = 20;
const FOOTER_TEXT = /^[^,]*\w: |^[*©†]|^\(?\d+ (?:rows?|records?)\b/;

const countWords = (text: string) => text.split(' ').length;

/** Passes data rows to `addRow`. A row that is neither data nor a recognised annotation is an error. */
export class RowScreen {
  readonly #columns: readonly RawColumn[];
  readonly #preamble: Preamble;
  /** The first cell of each header row, in UTF-8. */
  readonly #headerStarts: Uint8Array[];
  readonly #delimiter?: string;
  readonly #addRow: (cells: readonly Cell[], row: number) => void;
  /** Incomplete rows, which are a footer if no other row follows. */
  #pendingRows: { cells: readonly Cell[]; row: number; followsBlank: boolean }[] = [];
  /** For each column, the labels that end a short row there. */
  readonly #shortRowEnds = new Map<RawColumn, Map<string, { count: number; row: number }>>();
  readonly #shortRows = { count: 0, firstRow: 0 };
  #headerIndex = 0;
  #lastBlankRow = -1;
  readonly #skipped = { blank: 0, comment: 0, header: 0 };

  constructor(
    columns: readonly RawColumn[],
    preamble: Preamble,
    delimiter: string | undefined,
    addRow: (cells: readonly Cell[], row: number) => void,
  ) {
    this.#columns = columns;
    this.#preamble = preamble;
    this.#headerStarts = preamble.headerRows.map((cells) => new TextEncoder().encode(String(cells[0])));
    this.#delimiter = delimiter;
    this.#addRow = addRow;
  }

  add(cells: readonly Cell[], row: number): void {
    const width = this.#columns.length;
    const headerRow = this.#preamble.headerRows[this.#headerIndex];
    if (isBlankRow(cells)) {
      this.#skipped.blank++;
      this.#lastBlankRow = row;
    } else if (headerRow && isSameRow(cells, headerRow)) {
      this.#skipped.header++;
      this.#headerIndex = (this.#headerIndex + 1) % this.#preamble.headerRows.length;
    } else if (cells.length < width || (cells[1] === '' && isBlankRow(cells.slice(2)))) {
      this.#addIncompleteRow(cells, row);
    } else if (cells.length > width && !isBlankRow(cells.slice(width))) {
      this.#rejectOtherDelimiter(cells, row);
      throw new InputError(
        'too-many-cells',
        'Row {row} has {cellCount|cell}, but there are {width|column}. Quote the cells that contain the delimiter, or add {@shape=basket} if each row is a basket.',
        { row, cellCount: cells.length, width },
      );
    } else {
      this.#resumeData();
      this.#addRow(cells, row);
    }
  }

  /** Returns the number of lines from `startLine` on that `add` would certainly pass on at once. The caller adds them. */
  acceptDataLines(cells: CellIndex, startLine: number): number {
    let line = startLine;
    while (line < cells.lineCount && this.#isDataLine(cells, line)) line++;
    if (line > startLine) this.#resumeData();
    return line - startLine;
  }

  #isDataLine(cells: CellIndex, line: number): boolean {
    const width = this.#columns.length;
    const start = cells.firstCells[line];
    if (cells.firstCells[line + 1] !== start + width) return false;
    for (const headerStart of this.#headerStarts) if (cells.equalsBytes(start, headerStart)) return false;
    return cells.hasVisibleText(width > 1 ? start + 1 : start, start + width);
  }

  #resumeData(): void {
    if (this.#pendingRows.length > 0) this.#flushPendingRows(this.#pendingRows.length);
    this.#headerIndex = 0;
  }

  #rejectOtherDelimiter(cells: readonly Cell[], row: number): void {
    const [delimiter, width] = [this.#delimiter, this.#columns.length];
    if (delimiter === undefined) return;
    const line = cells.join(delimiter);
    const other = CELL_DELIMITERS.find(
      (candidate) => candidate !== delimiter && line.split(candidate).length === width,
    );
    if (other === undefined || width === 1) return;
    throw new InputError(
      'inconsistent-delimiter',
      'The cells of row {row} are separated by {other}, and those of the first rows by {delimiter}. Use one delimiter in the whole file.',
      { row, other, delimiter },
    );
  }

  #addIncompleteRow(cells: readonly Cell[], row: number): void {
    const isShort = cells.length < this.#columns.length;
    if (
      /^(?:#+ |```)/.test(String(cells[0])) ||
      (cells.length === 1 && /^#[^\d;|,\t][^;|,\t]*$|^#$/.test(String(cells[0])))
    ) {
      this.#skipped.comment++;
      return;
    }
    if (isShort || this.#columns.length > 2) this.#rejectOtherDelimiter(isShort ? cells : cells.slice(0, 1), row);
    if (this.#pendingRows.length === MAX_FOOTER_ROWS) this.#flushPendingRows(1);
    this.#pendingRows.push({ cells, row, followsBlank: this.#lastBlankRow === row - 1 });
  }

  #flushPendingRows(count: number): void {
    for (const { cells, row } of this.#pendingRows.splice(0, count)) {
      this.#addRow(cells, row);
      if (cells.length >= this.#columns.length || this.#delimiter === undefined) continue;
      if (this.#shortRows.count++ === 0) this.#shortRows.firstRow = row;
      const ends = this.#shortRowEnds.getOrInsertComputed(this.#columns[cells.length - 1], () => new Map());
      if (ends.size < 1000) ends.getOrInsert(String(cells.at(-1)).trim(), { count: 0, row }).count++;
    }
  }

  /** Returns whether `text` is a value of the first column, or a row of values that are separated by spaces. */
  #isDataText(text: string): boolean {
    const [columns, words] = [this.#columns, text.split(/ +/)];
    const isRow = words.length === columns.length && words.some((word, index) => columns[index].labels.has(word));
    return columns[0].labels.has(text) || (isRow && !FOOTER_TEXT.test(text));
  }

  /** Returns the index in `#pendingRows` where the footer starts: text that is unlike the values of the first column. */
  #findFooter(): number {
    const { labels } = this.#columns[0];
    const hasShortLabels = labels.texts.slice(0, 100).every((text) => countWords(text) < 4 && !FOOTER_TEXT.test(text));
    const lastDataIndex = this.#pendingRows.findLastIndex(({ cells }) => this.#isDataText(String(cells[0]).trim()));
    const start = this.#pendingRows.findIndex(({ cells, followsBlank }, index) => {
      const text = String(cells[0]).trim();
      if (index <= lastDataIndex) return false;
      if (hasShortLabels && (FOOTER_TEXT.test(text) || countWords(text) >= 4)) return true;
      const isIsolated =
        followsBlank || (cells.length === 1 && this.#delimiter !== undefined && this.#shortRows.count === 0);
      return isBlankRow(cells.slice(1)) && (isTotalLabel(text) || (isIsolated && /[a-z] [a-z]/i.test(text)));
    });
    return start < 0 ? this.#pendingRows.length : start;
  }

  /** Throws if a short row ends with a label that no full row has in that column, and that is out of place there. */
  #verifyShortRows(): void {
    const columns = this.#columns;
    for (const [column, ends] of this.#shortRowEnds) {
      for (const [text, { count, row }] of ends) {
        if (column.counts[column.labels.findId(text)] !== count) continue;
        const isLoneCell = column === columns[0] && (columns.length > 2 || text.includes(' '));
        const isShifted =
          !/^[\d.,-]+$/.test(text) && columns.some((other) => other !== column && other.labels.has(text));
        if (!isLoneCell && !isShifted) continue;
        throw new InputError(
          'misaligned-row',
          'Row {row} has {cellCount|cell} for {width|column}, and {example} is not a value of {column}. Complete the row, start it with "# " if it is a comment, or add {@shape=basket} if each row is a basket.',
          { row, cellCount: columns.indexOf(column) + 1, width: columns.length, example: text, column: column.name },
        );
      }
    }
  }

  /** Throws if a row above the data recurs in it, or if most of its cells are values of their columns. */
  #verifyHeader(): void {
    const isFrequent = this.#skipped.header > 2 + this.#columns[0].size / 4;
    verifyPreamble(this.#preamble, (cells) => {
      const recurringCount = cells.filter((cell, index) => this.#columns[index]?.labels.has(cell)).length;
      return isFrequent || 2 * recurringCount >= cells.filter((cell) => cell !== '').length;
    });
  }

  /** Throws if a data row has the column names in another order, as the header of a concatenated file can. */
  #rejectReorderedHeader(): void {
    const [first, ...others] = this.#columns;
    const names = new Set(this.#preamble.headerRows[0]?.map((cell) => String(cell).trim()));
    for (const name of others.length > 0 ? names : []) {
      const row = first.firstRows[first.labels.findId(name)];
      if (row === undefined) continue;
      const cells = new Set([name, ...others.map(({ labels, firstRows }) => labels.texts[firstRows.indexOf(row)])]);
      if (
        cells.size !== names.size ||
        !cells.isSubsetOf(names) ||
        first.counts[first.labels.findId(name)] > 1 + first.size / 50
      )
        continue;
      const template = 'Row {row} repeats the header with its columns in another order. Write all rows in one order.';
      throw new InputError('reordered-header', template, { row });
    }
  }

  /** Adds the last data rows, verifies the layout, and returns notes on the rows that were skipped or padded. */
  finish(): Diagnostic[] {
    this.#flushPendingRows(this.#findFooter());
    this.#verifyShortRows();
    this.#verifyHeader();
    this.#rejectReorderedHeader();
    const [footer, shortRows] = [this.#pendingRows, this.#shortRows];
    return [
      ...createSkippedLineNotes(this.#skipped),
      ...createNoteIfNonzero(
        footer.length,
        'footer-skipped',
        'Skipped {count|line} below the data, starting with {example}.',
        { example: String(footer[0]?.cells[0]) },
      ),
      ...createNoteIfNonzero(
        shortRows.count,
        'short-rows',
        'Padded {count|short row} with missing values (the first is row {row}).',
        { row: shortRows.firstRow },
      ),
    ];
  }
}
