// Writes the results that are plain tables: contrasts and predictions.
import { BYTE_ORDER_MARK, formatCsvLine } from './csv-line.js';
import type { RowTable } from './row-table.js';

const CHUNK_CHARACTERS = 2 ** 16;

/** Concatenates `lines` into chunks. */
export function* joinLines(lines: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const line of lines) {
    chunk += line;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

function* iterateCsvLines({ columns, rows }: RowTable): Generator<string> {
  yield BYTE_ORDER_MARK + formatCsvLine(columns.map(({ name }) => name));
  for (const row of rows)
    yield formatCsvLine(row.map((value) => (typeof value === 'boolean' ? String(value) : (value ?? ''))));
}

export async function* encodeRowTable(
  table: RowTable,
  format: 'csv' | 'arrow' | 'arrows',
): AsyncGenerator<string | Uint8Array> {
  if (format === 'csv') yield* joinLines(iterateCsvLines(table));
  else yield* (await import('./write-arrow.js')).encodeArrowRows(table, format);
}
