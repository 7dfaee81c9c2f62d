// Lays out sheets, and encodes them as xlsx.
import {
  type CellStyle,
  colToLetter,
  type StreamStyledCell,
  writeXlsxStreamSheets,
  type XlsxStreamSheet,
} from 'hucre/xlsx';
import { createDiagnostic } from '../../core/diagnostics.js';
import { LimitError } from '../../core/errors.js';
import type { RowColumn, RowTable, RowValue } from '../tabular/row-table.js';

/** A sheet has 2^20 rows, of which one is the header. */
const MAX_ROWS = 2 ** 20 - 1;
const MAX_CELL_CHARACTERS = 32_767;
/** The number of rows from which widths and number formats are chosen. */
const SAMPLE_ROWS = 2000;
/** Widths are in characters, and heights in points. */
const [MIN_WIDTH, MAX_WIDTH, LINE_HEIGHT, TITLE_HEIGHT] = [9, 80, 15, 26];

const ACCENT = { rgb: '1F3864' };
const STYLES = {
  title: { font: { bold: true, size: 16, color: ACCENT } },
  heading: { font: { bold: true, size: 12, color: ACCENT } },
  warning: { font: { bold: true, color: { rgb: 'C00000' } }, alignment: { wrapText: true, vertical: 'top' } },
  text: { alignment: { wrapText: true, vertical: 'top' } },
  header: {
    font: { bold: true, color: { rgb: 'FFFFFF' } },
    fill: { type: 'pattern', pattern: 'solid', fgColor: ACCENT },
  },
} satisfies Record<string, CellStyle>;

/** A part of a sheet that is read from top to bottom. */
export type Block =
  | { style: 'title' | 'heading' | 'warning' | 'text'; text: string }
  | { columns: RowColumn[]; rows: RowValue[][]; omitsHeader?: boolean };

/** Throws LimitError if a sheet cannot hold `rowCount` rows. Of an iterator, one more than `MAX_ROWS` suffices. */
export function checkRowCount(rowCount: number, content: 'rules' | 'itemsets' | 'differences' | 'predictions'): void {
  if (rowCount <= MAX_ROWS) return;
  const remedy =
    content === 'itemsets'
      ? createDiagnostic('raise-support', 'Raise {@minSupport}')
      : content === 'predictions'
        ? createDiagnostic('fewer-predictions', 'Predict for fewer rows or, for baskets, lower {@top}')
        : createDiagnostic('keep-top', 'Keep the best with {@top=10000}');
  throw new LimitError(
    'too-many-sheet-rows',
    'The {content} need more than the {max} rows that a sheet holds. {remedy}, or write a .csv or .arrow file.',
    { content: { literal: content }, max: MAX_ROWS, remedy },
  );
}

/** Returns the rows of `table`, or one more than a sheet holds. */
export const collectRows = ({ rows }: RowTable): RowValue[][] =>
  Iterator.from(rows)
    .take(MAX_ROWS + 1)
    .toArray();

function toCellValue(value: RowValue): RowValue {
  if (typeof value === 'number') return Number.isFinite(value) ? value : Number.isNaN(value) ? null : String(value);
  if (typeof value !== 'string') return value;
  // hucre would write a label such as #N/A as an error value, and does not escape one that reads as an escape.
  if (/^#[A-Z_/0]+[!?]$|^#(?:N\/A|GETTING_DATA)$/.test(value)) return `${value} `;
  const text = value.length > MAX_CELL_CHARACTERS ? `${value.slice(0, MAX_CELL_CHARACTERS - 1)}…` : value;
  return text.replace(/_(?=x[\da-fA-F]{4}_)/g, '_x005F_');
}

function chooseNumberFormat({ type }: RowColumn, values: RowValue[]): string | undefined {
  // With the text format, a label such as =1+1 or 007 also stays text when its cell is edited.
  if (type === 'text') return '@';
  if (type === 'count') return '#,##0';
  if (type === 'ratio') return '0.000';
  if (type === 'amount') return '#,##0.00';
  if (type === 'pValue') return '[=0]"<1E-300";[<0.001]0.0E+00;0.000';
  if (type !== 'fraction' && type !== 'real') return undefined;
  const sizes = values.flatMap((value) => (value && Number.isFinite(value) ? Math.abs(value as number) : []));
  const median = sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 1;
  if (type === 'fraction') return median >= 0.01 ? '0.0%' : median >= 0.001 ? '0.00%' : '0.0000%';
  return median >= 1 ? '#,##0.00' : median >= 0.001 ? '0.0000' : '0.00E+00';
}

function estimateWidth(value: RowValue): number {
  if (typeof value === 'number') return Math.ceil(1.35 * Math.log10(1 + Math.min(Math.abs(value), 1e15))) + 5;
  const text = String(value ?? '');
  // Most characters from U+2E80 on are twice as wide.
  return text.length + (text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0);
}

function layOutColumns(columns: RowColumn[], sample: RowValue[][], wrapText: boolean) {
  return columns.map((column, index) => {
    const values = sample.map((row) => row[index] ?? null);
    const isText =
      column.type === 'text' || (column.type === 'any' && values.some((value) => typeof value === 'string'));
    const alignment = {
      horizontal: isText ? 'left' : 'right',
      vertical: 'top',
      wrapText,
      indent: isText && index > 0 ? 1 : 0,
    } as const;
    const width = values.reduce((max: number, value) => Math.max(max, estimateWidth(value)), column.name.length + 3);
    return {
      width: Math.min(MAX_WIDTH, Math.max(MIN_WIDTH, width + 2)),
      style: { numFmt: chooseNumberFormat(column, values), alignment },
      // A filter button covers the right end of its cell.
      header: {
        value: toCellValue(column.name),
        style: {
          ...STYLES.header,
          alignment: wrapText || isText ? alignment : { horizontal: 'right' as const, indent: 2 },
        },
      },
    };
  });
}

/** Returns a sheet of `rowCount` rows under a frozen header with filters. */
export function createTableSheet(name: string, { columns, rows }: RowTable, rowCount: number): XlsxStreamSheet {
  const iterator = Iterator.from(rows);
  const sample = Array.from({ length: Math.min(rowCount, SAMPLE_ROWS) }, () => iterator.next().value as RowValue[]);
  const layouts = layOutColumns(columns, sample, false);
  function* iterateRows() {
    yield layouts.map(({ header }) => header);
    for (const part of [sample, iterator]) for (const row of part) yield row.map(toCellValue);
  }
  return {
    name,
    rows: iterateRows(),
    columns: layouts.map(({ width, style }) => ({ width, style })),
    freezePane: { rows: 1 },
    autoFilter: { range: `A1:${colToLetter(columns.length - 1)}${rowCount + 1}` },
  };
}

/** Returns a sheet of `blocks`. Text spans all the columns, and rows are as high as their wrapped cells. */
export function createReportSheet(name: string, blocks: Block[]): XlsxStreamSheet {
  const layoutsByBlock = blocks.map((block) => ('rows' in block ? layOutColumns(block.columns, block.rows, true) : []));
  const widths = [30, MIN_WIDTH];
  for (const layouts of layoutsByBlock)
    for (const [index, { width }] of layouts.entries()) widths[index] = Math.max(widths[index] ?? 0, width);
  const totalWidth = widths.reduce((sum, width) => sum + width);
  const [rows, merges]: [StreamStyledCell[][], string[]] = [[], []];
  const rowDefs = new Map<number, { height: number }>();
  const addRow = (cells: StreamStyledCell[], cellWidths: number[]) => {
    const lineCounts = cells.map(({ value }, index) =>
      typeof value === 'string' ? Math.ceil(estimateWidth(value) / cellWidths[index]) : 1,
    );
    if (Math.max(...lineCounts) > 1)
      rowDefs.set(rows.length, { height: Math.min(400, LINE_HEIGHT * Math.max(...lineCounts)) });
    rows.push(cells);
  };
  for (const [index, block] of blocks.entries()) {
    if ('rows' in block) {
      const layouts = layoutsByBlock[index];
      if (!block.omitsHeader) rows.push(layouts.map(({ header }) => header));
      for (const row of block.rows)
        addRow(
          row.map((value, column) => ({ value: toCellValue(value), style: layouts[column].style })),
          widths,
        );
      continue;
    }
    if (block.style === 'heading' && rows.length > 0) rows.push([]);
    if (block.style === 'title') rowDefs.set(rows.length, { height: TITLE_HEIGHT });
    merges.push(`A${rows.length + 1}:${colToLetter(widths.length - 1)}${rows.length + 1}`);
    addRow([{ value: toCellValue(block.text), style: STYLES[block.style] }], [totalWidth]);
  }
  return { name, rows, merges, rowDefs, columns: widths.map((width) => ({ width })) };
}

export async function* encodeSheets(sheets: XlsxStreamSheet[]): AsyncGenerator<Uint8Array> {
  // A consumer may free a chunk, so it gets a copy.
  for await (const chunk of writeXlsxStreamSheets(sheets)) yield chunk.slice();
}
