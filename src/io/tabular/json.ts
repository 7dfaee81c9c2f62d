import { InputError } from '../../core/errors.js';
import { checkLimit } from '../../data/limits.js';
import { BATCH_ROW_COUNT, type Cell, type Records } from '../inference/records.js';
import { createRowConverter } from '../inference/to-dataset.js';
import type { ReadOptions } from '../options.js';
import { primeGenerator } from '../source.js';
import { isJsonArray, readLines, type TextFile } from '../text.js';

interface JsonLine {
  line: number;
  value: unknown;
}

/** `JSON.parse`, except that integers of 16 or more digits (ids) and Python's NaN and Infinity become strings. */
function parseJson(text: string): unknown {
  if (!/[:,[]\s*-?(?:\d{16}|NaN|Infinity)/.test(text)) return JSON.parse(text);
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*|NaN|-?Infinity/g;
  return JSON.parse(text.replace(tokens, (token) => (/^-?(?:\d{16,}$|[NI])/.test(token) ? `"${token}"` : token)));
}

/** Yields the value of each non-blank line, in batches. */
async function* parseJsonLines(text: TextFile): AsyncGenerator<JsonLine[]> {
  let line = 0;
  for await (const lines of readLines(text)) {
    const values: JsonLine[] = [];
    for (const entry of lines) {
      line++;
      try {
        if (entry.trim() !== '') values.push({ line, value: parseJson(entry.trim()) });
      } catch {
        throw new InputError(
          'invalid-json-line',
          'Line {line} is not valid JSON: {text}. Write one complete record per line.',
          { line, text: entry },
        );
      }
    }
    if (values.length > 0) yield values;
  }
}

/** Yields the elements of one JSON array, in batches. */
async function* parseJsonArray({ chunks }: TextFile): AsyncGenerator<JsonLine[]> {
  let text = '';
  for await (const chunk of chunks) {
    text += chunk;
    checkLimit('documentBytes', text.length);
  }
  let entries: unknown[];
  try {
    entries = parseJson(text) as unknown[];
  } catch {
    throw new InputError(
      'invalid-json',
      'The file is truncated or is not valid JSON. Write one array, or one record per line.',
    );
  }
  for (let start = 0; start < entries.length; start += BATCH_ROW_COUNT) {
    yield entries.slice(start, start + BATCH_ROW_COUNT).map((value, index) => ({ line: start + index + 1, value }));
  }
}

/** Yields the values of JSON Lines or of one JSON array, in batches. */
export const readJsonValues = (text: TextFile) =>
  isJsonArray(text.head) ? parseJsonArray(text) : parseJsonLines(text);

/** Whether `head` starts a multi-line object, or is a single object that wraps its rows or columns. */
function isSingleObject(head: string): boolean {
  const [firstLine, ...otherLines] = head.trim().split(/[\r\n]/, 2);
  return firstLine.trim() === '{' || (firstLine[0] === '{' && otherLines.length === 0 && /":\s?[[{]/.test(firstLine));
}

/** Reads baskets or records from JSON Lines or from one JSON array. */
export async function readJsonRecords(text: TextFile, options: ReadOptions): Promise<Records<Cell>> {
  if (isSingleObject(text.head)) {
    throw new InputError(
      'single-json-object',
      "The file is one JSON object, not a list of rows. Write one array, or one record per line. In pandas, use orient='records'.",
    );
  }
  let converter: ReturnType<typeof createRowConverter> | undefined;
  async function* convertBatches(): AsyncGenerator<Cell[][]> {
    for await (const batch of readJsonValues(text)) {
      converter ??= createRowConverter(batch[0].value, options);
      const { toRow } = converter;
      yield batch.map(({ line, value }) => toRow(value, line));
    }
  }
  const batches = await primeGenerator(convertBatches());
  return {
    name: text.name,
    format: isJsonArray(text.head) ? 'json' : 'jsonl',
    ...converter?.info,
    notes: text.notes,
    batches,
  };
}

/** Returns a row as JSON readers produce it: an object with `values` under the keys `names`. */
export function createRecord(names: readonly string[], values: readonly unknown[]): Record<string, unknown> {
  const record: Record<string, unknown> = {};
  for (let index = 0; index < names.length; index++) record[names[index]] = values[index];
  return record;
}
