// Sheets are streamed through an XML parser. The xlsx libraries load a whole sheet, which is too slow at full size.
import { createDiagnostic, type Note } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { checkLimit } from '../../data/limits.js';
import { findColumnIndex } from '../../data/names.js';
import type { Cell, Records } from '../inference/records.js';
import { readAllBytes, type Source } from '../source.js';
import { SheetReader } from './xlsx-rows.js';
import { openWorkbook, type Sheet, type Workbook } from './xlsx-workbook.js';

/** The number of non-blank rows from which the extent of the data is inferred. */
const HEAD_ROWS = 300;

/** A sheet whose first rows have been read. */
interface OpenSheet extends Sheet {
  reader: SheetReader;
  head: Cell[][];
  /** The rows of `head` that are not blank. */
  nonBlankRows: Cell[][];
  remainingBatches: Generator<Cell[][]>;
}

function readSheetHead(sheet: Sheet, workbook: Workbook): OpenSheet {
  const reader = new SheetReader(sheet, workbook);
  const result: OpenSheet = { ...sheet, reader, head: [], nonBlankRows: [], remainingBatches: reader.readBatches() };
  while (result.nonBlankRows.length < HEAD_ROWS) {
    const { done, value: rows } = result.remainingBatches.next();
    if (done) break;
    result.head = result.head.concat(rows);
    result.nonBlankRows = result.nonBlankRows.concat(rows.filter((row) => row.length > 0));
  }
  return result;
}

/** Returns the only visible sheet with more than a few lines. Throws InputError if there is none or several. */
function findDataSheet(workbook: Workbook): OpenSheet {
  const visibleSheets = workbook.sheets
    .filter(({ isHidden, xml }) => !isHidden && xml)
    .map((sheet) => readSheetHead(sheet, workbook));
  const nonEmptySheets = visibleSheets.filter(({ nonBlankRows }) => nonBlankRows.length > 0);
  const tables = nonEmptySheets.filter(
    ({ nonBlankRows }) => nonBlankRows.length > (nonBlankRows.some((row) => row.length > 1) ? 1 : 20),
  );
  const candidates = tables.length > 0 ? tables : nonEmptySheets;
  if (candidates.length === 1) return candidates[0];
  throw new InputError(
    'ambiguous-sheet',
    candidates.length > 0
      ? 'Several sheets contain data: {names}. Select one with {@sheet}.'
      : 'No visible sheet of {names} contains data. Select one with {@sheet}.',
    { names: (candidates.length > 0 ? candidates : workbook.sheets).map(({ name }) => name) },
  );
}

/** Returns the number of empty columns on the left of `rows`. */
function computeMargin(rows: Cell[][]): number {
  const firstColumns = rows.map((row) => row.findIndex((cell) => cell !== '')).filter((column) => column >= 0);
  return firstColumns.reduce((min, column) => Math.min(min, column), firstColumns[0] ?? 0);
}

/** Yields the rows without the `margin` columns on the left, and padded on the right, as in a CSV export. */
async function* alignRows(sheet: OpenSheet, margin: number, notes: Note[]): AsyncGenerator<Cell[][]> {
  const { reader, head, nonBlankRows, remainingBatches } = sheet;
  const width = nonBlankRows.reduce((max, row) => Math.max(max, row.length), 0);
  let [rowNumber, cellCount] = [0, 0];
  const alignRow = (row: Cell[]): Cell[] => {
    rowNumber++;
    if (row.length === 0) return row;
    while (row.length < width) row.push('');
    cellCount += row.length;
    checkLimit('cells', cellCount);
    if (margin === 0 || row.splice(0, margin).every((cell) => cell === '')) return row;
    throw new InputError('cell-outside-data', 'Row {row} has a value to the left of the data. Move or delete it.', {
      row: rowNumber,
    });
  };
  const alignBatch = (rows: Cell[][]) => {
    reader.checkFormulas();
    return rows.map(alignRow);
  };
  yield alignBatch(head);
  for (const rows of remainingBatches) yield alignBatch(rows);
  reader.checkFormulas();
  notes.push(...reader.createNotes());
}

/** Returns the rows of the sheet `sheetName`, or of the only sheet with data, and its first rows as `head`. */
export async function openSheet(
  source: Source,
  sheetName: string | undefined,
): Promise<{ head: Cell[][]; records: Records<Cell> }> {
  const workbook = openWorkbook(await readAllBytes(source));
  const names = workbook.sheets.map(({ name }) => name);
  const sheet =
    sheetName === undefined
      ? findDataSheet(workbook)
      : readSheetHead(workbook.sheets[findColumnIndex(names, sheetName, 'sheet', 'sheet')], workbook);
  const notes: Note[] =
    names.length > 1 && sheetName === undefined
      ? [createDiagnostic('sheet-selected', 'Read the sheet {name} ({@sheet}).', { name: sheet.name })]
      : [];
  const margin = computeMargin(sheet.nonBlankRows);
  const getColumnType = (index: number, firstRow: number) => sheet.reader.getColumnType(margin + index, firstRow);
  const batches = alignRows(sheet, margin, notes);
  return { head: sheet.head, records: { name: source.name, format: 'xlsx', notes, getColumnType, batches } };
}
