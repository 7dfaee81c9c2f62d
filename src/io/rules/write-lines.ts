import { escapeCodeUnit } from '../../core/text.js';
import { getConditions } from '../../rules/sides.js';
import { BYTE_ORDER_MARK, formatCsvLine } from '../tabular/csv-line.js';
import { toBoxEntries } from './box-entries.js';
import { encodeLines, type LineLayout } from './encode-lines.js';
import { createHeaderCells, HEADER_COLUMN } from './header-column.js';
import { formatListLabel, formatSetLabel } from './labels.js';
import type { OutputTable } from './output-table.js';
import type { WriteRunOptions } from './write-options.js';

const LINE_FEED = 10;

/** Yields the rows of `table`. `formatEnd` returns the end of a line from its cell of the header column. */
async function* encodeTaggedLines(
  table: OutputTable,
  layout: Omit<LineLayout, 'end'>,
  formatEnd: (cell: string) => string,
  runOptions: WriteRunOptions,
): AsyncIterable<string | Uint8Array> {
  const { json, copyCount, tag } = createHeaderCells(table.header);
  const [end, headerEnd] = [formatEnd(tag), formatEnd(json)];
  let remainingCopies = copyCount;
  for await (const chunk of encodeLines(table, { ...layout, end }, runOptions)) {
    let offset = 0;
    for (; remainingCopies > 0 && offset < chunk.length; remainingCopies--)
      offset = chunk.indexOf(LINE_FEED, offset) + 1;
    if (offset > 0) yield new TextDecoder().decode(chunk.subarray(0, offset)).replaceAll(end, () => headerEnd);
    yield chunk.subarray(offset);
  }
}

/** Yields `table` as CSV. Sides are in braces, so that spreadsheets parse no label as a formula, a number or a date. */
export async function* encodeCsv(table: OutputTable, runOptions: WriteRunOptions): AsyncIterable<string | Uint8Array> {
  const { header, sides, sideColumns, numberNames, extras } = table;
  const labels = sides.conditions.map((condition) => formatSetLabel(condition, header.labels).replaceAll('"', '""'));
  if (labels.some((label) => /[^ -~]/.test(label))) yield BYTE_ORDER_MARK;
  yield formatCsvLine([
    ...sideColumns.map(({ name }) => name),
    ...numberNames,
    ...extras.map(({ name }) => name),
    HEADER_COLUMN,
  ]);
  const layout = {
    labels,
    sides: sideColumns.map(({ values }, column) => ({ before: column === 0 ? '"{' : ',"{', values })),
    betweenLabels: ', ',
    afterSide: '}"',
    formatNumberPrefix: () => ',',
    formatNonFinite: String,
  };
  const formatEnd = (cell: string) => `,${formatCsvLine([cell.replace(/[^ -~]|[;|]/g, escapeCodeUnit)])}`;
  yield* encodeTaggedLines(table, layout, formatEnd, runOptions);
}

/** Yields `table` as JSON Lines, with one line per row. */
export async function* encodeJsonLines(
  table: OutputTable,
  runOptions: WriteRunOptions,
): AsyncIterable<string | Uint8Array> {
  const { header, sides, sideColumns } = table;
  const box = sideColumns.find(({ name }) => name === 'box');
  const formatBoxes = (boxSide: number, shortSide: number): string => {
    const { attributes = [] } = header.info;
    const closedBox = getConditions(sides, boxSide);
    const short = toBoxEntries(getConditions(sides, shortSide), attributes, closedBox);
    return `,"box":${JSON.stringify(toBoxEntries(closedBox, attributes))},"short":${JSON.stringify(short)}`;
  };
  const layout = {
    labels: sides.conditions.map((condition) => JSON.stringify(formatListLabel(condition, header.labels))),
    sides: sideColumns
      .filter((column) => column !== box)
      .map(({ name, values }, column) => ({ before: `${column === 0 ? '{' : ','}"${name}":[`, values })),
    betweenLabels: ',',
    afterSide: ']',
    formatNumberPrefix: (name: string) => `,${JSON.stringify(name)}:`,
    formatNonFinite: (value: number) => `"${value}"`,
    formatSuffix: box && ((row: number) => formatBoxes(box.values[row], sideColumns[0].values[row])),
  };
  yield* encodeTaggedLines(table, layout, (cell) => `,"${HEADER_COLUMN}":${JSON.stringify(cell)}}\n`, runOptions);
}
