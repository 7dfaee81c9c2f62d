import { createDiagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import type { Records } from '../inference/records.js';
import { readDelimitedRecords } from '../tabular/delimited.js';
import type { TextFile } from '../text.js';
import type { ParsedRules } from './assemble.js';
import { detectRuleDelimiter, getColumnRole, hasRuleColumns, isFileHeader, MAX_HEADER_ROW } from './detect-rules.js';
import { parseHeader } from './header.js';
import { isHeaderColumn } from './header-column.js';
import type { Row } from './row-parser.js';
import { createRowParser, type RowParser } from './tagged-rows.js';

/** Returns the number of `cells` without trailing blank ones. */
function getTrimmedLength(cells: readonly string[]): number {
  let length = cells.length;
  while (length > 0 && cells[length - 1].trim() === '') length--;
  return length;
}

/** Rejoins the cells that an unquoted `{a,b}` was split into. */
function joinBraces(cells: string[], delimiter: string): string[] {
  const joined: string[] = [];
  let isOpen = false;
  for (const cell of cells) {
    joined.push(isOpen ? joined.pop() + delimiter + cell : cell);
    const [openIndex, closeIndex] = [cell.lastIndexOf('{'), cell.lastIndexOf('}')];
    if (openIndex !== closeIndex) isOpen = openIndex > closeIndex;
  }
  return joined;
}

interface RowReader {
  parser: RowParser;
  addRow(cells: string[], rowNumber: number): void;
}

/** Returns a reader for the rows below the header row `names`. */
function createRowReader(records: Records, names: string[]): RowReader {
  const { format, delimiter = ',' } = records;
  // Before format version 3, the header is the name of a column.
  const headerCell = names.find(isFileHeader);
  const header = headerCell === undefined ? undefined : parseHeader(headerCell);
  const isNative = header !== undefined || names.some(isHeaderColumn);
  const decimalMark = delimiter === ';' ? ',' : '.';
  const parser = createRowParser({ format, unit: 'Row', header, columns: [...names.entries()], decimalMark });
  // A spreadsheet cell cannot be split by a delimiter, so its unnamed columns are ignored.
  const width = records.delimiter === undefined ? Infinity : getTrimmedLength(names);
  const lastDataColumn = names.findLastIndex(
    (column) => ![headerCell, ''].includes(column.trim()) && !isHeaderColumn(column),
  );
  const firstSideColumn = names.findIndex((column) => ['rule', 'antecedent'].includes(getColumnRole(column) ?? ''));
  const addRow = (rawCells: string[], rowNumber: number): void => {
    let cells = rawCells;
    if (!isNative && getTrimmedLength(cells) > width) {
      cells = joinBraces(cells, delimiter);
      // R writes row names without a column name.
      const isSide = (index: number) => /^\s*\{/.test(cells[index]);
      if (firstSideColumn >= 0 && !isSide(firstSideColumn) && isSide(firstSideColumn + 1)) cells = cells.slice(1);
    }
    if (isNative ? cells.length <= lastDataColumn : getTrimmedLength(cells) > width) {
      throw new InputError(
        'rule-row-length',
        isNative
          ? 'Row {row} has {cellCount|cell}, and the header has {width}. The file may be truncated.'
          : 'Row {row} has {cellCount|cell}, and the header has {width}. Quote any cell that contains the delimiter.',
        { row: rowNumber, cellCount: rawCells.length, width: getTrimmedLength(names) },
      );
    }
    parser.addRow(cells as unknown as Row, rowNumber);
  };
  return { parser, addRow };
}

export function createMissingColumnsError(): InputError {
  return new InputError(
    'missing-rule-columns',
    'The file has no rule columns. It needs n, na, nb and nab, or the columns that arules or mlxtend write. If it contains data, mine it first.',
  );
}

/** Parses the rules in the rows of a CSV file or a sheet. */
export async function parseRecordRules(records: Records): Promise<ParsedRules> {
  let reader: RowReader | undefined;
  let [rowNumber, titleCount] = [0, 0];
  for await (const batch of records.batches) {
    for (const cells of batch) {
      rowNumber++;
      if (getTrimmedLength(cells) === 0) continue;
      if (reader) reader.addRow(cells, rowNumber);
      else if (hasRuleColumns(cells)) reader = createRowReader(records, cells);
      else if (++titleCount === MAX_HEADER_ROW) throw createMissingColumnsError();
    }
  }
  if (!reader) throw createMissingColumnsError();
  const parsed = reader.parser.finish();
  if (titleCount > 0)
    parsed.notes.push(
      createDiagnostic('rule-titles-skipped', 'Skipped {count|line} above the header.', { count: titleCount }),
    );
  return parsed;
}

/** Converts the `\"` that arules' `write` emits to CSV's `""`. */
async function* convertBackslashQuotes(chunks: AsyncIterable<string>): AsyncIterable<string> {
  for await (const chunk of chunks) yield chunk.replace(/\\"(?!")/g, '""');
}

export function parseCsvRules(text: TextFile, delimiter = detectRuleDelimiter(text.head)): Promise<ParsedRules> {
  if (/^\s*lhs +rhs .*\r?\n\[1\] /.test(text.head)) {
    throw new InputError(
      'arules-inspect-output',
      'The file is the output of inspect() in arules. Save the rules with write(rules, "rules.csv", sep = ",").',
    );
  }
  const isFromR = /^(""\W)?"(rules|lhs)"/im.test(text.head);
  return parseRecordRules(
    readDelimitedRecords(isFromR ? { ...text, chunks: convertBackslashQuotes(text.chunks) } : text, { delimiter }),
  );
}
