import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import type { SourceType } from '../../data/dataset.js';
import { parseDate } from '../../data/dates.js';
import type { Cell } from '../inference/records.js';
import { formatTimestamp } from './temporal.js';
import { applyNumberFormat, GENERAL_FORMAT } from './xlsx-formats.js';
import { MergeFiller, parseColumnIndex } from './xlsx-merges.js';
import { parseBoolean, type Sheet, type Workbook } from './xlsx-workbook.js';
import { type Attributes, createCorruptWorkbookError, parseInChunks, unescapeExcelText } from './xlsx-xml.js';

/** The size of Excel's grid. */
const [MAX_ROWS, MAX_COLUMNS] = [1_048_576, 16_384];

const CELL_TYPES = ['string', 'float64', 'percent', 'duration', 'boolean', 'date', 'timestamp', 'time'] as const;
type CellType = (typeof CELL_TYPES)[number];

/** Streams the cells of a sheet, and records their types. */
export class SheetReader {
  readonly #xml: Uint8Array;
  readonly #workbook: Workbook;
  readonly #merges: MergeFiller;
  /** For each type, the last row in which each column has a cell of that type. */
  readonly #lastRows = Object.fromEntries(CELL_TYPES.map((type) => [type, new Int32Array(MAX_COLUMNS)]));
  #rowNumber = 0;
  #column = -1;
  /** The first formula that has no stored value. */
  #uncalculatedCell?: string;
  /** The first formula, while all are 0. */
  #zeroFormulaCell?: string;
  #hasNonzeroFormula = false;
  #isComplete = false;

  constructor({ xml }: Sheet, workbook: Workbook) {
    if (!xml) throw createCorruptWorkbookError();
    this.#xml = xml;
    this.#workbook = workbook;
    this.#merges = new MergeFiller(xml);
  }

  /** Yields batches of rows, each up to its last value. Blank rows are included, which preserves row numbers. */
  *readBatches(): Generator<Cell[][]> {
    let rows: Cell[][] = [];
    let row: Cell[] = [];
    let cell: Attributes = {};
    let [emittedRowCount, hasFormula, hasValue] = [0, false, false];
    const chunks = parseInChunks(this.#xml, {
      onOpenTag: (name, attributes) => {
        if (name === 'c') {
          cell = attributes;
          hasFormula = hasValue = false;
          this.#column = cell.r ? parseColumnIndex(cell.r) : this.#column + 1;
        } else if (name === 'v' || name === 'is') hasValue = true;
        else if (name === 'f') hasFormula = true;
        else if (name === 'row') {
          this.#rowNumber = attributes.r ? Number(attributes.r) : this.#rowNumber + 1;
          row = [];
          this.#column = -1;
        }
      },
      onCloseTag: (name, text) => {
        if (name === 'c') {
          if (hasFormula) this.#recordFormula(cell, hasValue ? text : undefined);
          if (text === '') return;
          if (this.#column < row.length || this.#column >= MAX_COLUMNS) throw createCorruptWorkbookError();
          while (row.length < this.#column) row.push('');
          row.push(this.#parseCell(cell, text));
        } else if (name === 'row' && row.length > 0) {
          if (!(this.#rowNumber > emittedRowCount && this.#rowNumber <= MAX_ROWS)) throw createCorruptWorkbookError();
          while (++emittedRowCount < this.#rowNumber) rows.push([]);
          this.#merges.fillRow(row, this.#rowNumber);
          rows.push(row);
        }
      },
    });
    for (const _ of chunks) {
      yield rows;
      rows = [];
    }
    this.#isComplete = true;
  }

  #recordFormula({ r: reference, t: type = 'n' }: Attributes, text: string | undefined): void {
    const location = reference ?? `R${this.#rowNumber}C${this.#column + 1}`;
    // Only a string can be an empty result.
    if (text === undefined || (text === '' && type === 'n')) this.#uncalculatedCell ??= location;
    else if (text === '0') this.#zeroFormulaCell ??= location;
    else this.#hasNonzeroFormula = true;
  }

  /** Throws InputError if a formula that was read has no stored value. XlsxWriter stores 0 for every formula. */
  checkFormulas(): void {
    const hasPlaceholders = this.#isComplete && this.#workbook.needsCalculation && !this.#hasNonzeroFormula;
    const cell = this.#uncalculatedCell ?? (hasPlaceholders ? this.#zeroFormulaCell : undefined);
    if (cell === undefined) return;
    throw new InputError(
      'uncalculated-formula',
      'The formula in cell {cell} has no stored value. Recalculate the workbook in Excel or LibreOffice, and save it.',
      { cell },
    );
  }

  #recordType(type: CellType, cell: Cell): Cell {
    this.#lastRows[type][this.#column] = this.#rowNumber;
    return cell;
  }

  #parseCell({ t: type = 'n', s: style }: Attributes, text: string): Cell {
    const { sharedStrings, formats, epoch } = this.#workbook;
    if (type === 'n') {
      const value = Number(text);
      if (!Number.isFinite(value)) throw createCorruptWorkbookError();
      // Excel rounds a long id when it is typed, but other writers store all of its digits.
      if (!Number.isSafeInteger(value) && text.length > 15 && /^-?\d+$/.test(text))
        return this.#recordType('float64', text);
      const format = formats[Number(style ?? 0)] ?? GENERAL_FORMAT;
      const cell = applyNumberFormat(value, format, epoch);
      const isTemporal = format.type === 'date' || format.type === 'time';
      return this.#recordType(isTemporal ? getTemporalType(String(cell)) : format.type, cell);
    }
    if (type === 'b') return this.#recordType('boolean', String(parseBoolean(text)));
    if (type === 'e') return text === '#N/A' ? '' : text;
    if (type === 'd') {
      const time = parseDate(text);
      const seconds = Math.floor(time / 1000);
      const cell = Number.isNaN(time) ? text : formatTimestamp(seconds, 1e6 * (time - 1000 * seconds));
      return this.#recordType(getTemporalType(cell), cell);
    }
    const value = type === 's' ? sharedStrings[Number(text)] : unescapeExcelText(text);
    if (value === undefined) throw createCorruptWorkbookError();
    return value === '' ? '' : this.#recordType('string', value);
  }

  /** Returns the type of the cells of `column` from `firstRow` on, or undefined if they are mixed. Text may be among numbers. */
  getColumnType(column: number, firstRow: number): SourceType | undefined {
    const types = new Set(CELL_TYPES.filter((type) => this.#lastRows[type][column] >= firstRow));
    if (types.has('timestamp')) types.delete('date');
    if (types.has('percent')) types.delete('float64');
    if (types.has('float64') || types.has('percent') || types.has('duration')) types.delete('string');
    return types.size === 1 ? [...types][0] : undefined;
  }

  createNotes(): Diagnostic[] {
    const count = this.#merges.filledCount;
    const hasDurations = this.#lastRows.duration.some((row) => row > 0);
    return [
      ...(count > 0
        ? [createDiagnostic('merged-cells-filled', 'Filled {count|cell} with the value of a merged range.', { count })]
        : []),
      ...(hasDurations ? [createDiagnostic('duration-cells-in-hours', 'Read durations in hours.')] : []),
    ];
  }
}

const getTemporalType = (text: string): CellType =>
  text.includes('T') ? 'timestamp' : text.includes(':') ? 'time' : 'date';
