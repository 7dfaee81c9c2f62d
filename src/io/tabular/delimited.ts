import Papa from 'papaparse';
import { createDiagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { isNumeric } from '../../core/parse-number.js';
import { escapeCodeUnit } from '../../core/text.js';
import { checkLimit } from '../../data/limits.js';
import { LIST_LITERAL } from '../inference/item-lists.js';
import {
  CELL_DELIMITERS,
  createStrayQuoteError,
  isBlankRow,
  type LineConsumer,
  type Records,
} from '../inference/records.js';
import { computeFraction, computeMode, hasSpaceSeparatedItems } from '../inference/sample-statistics.js';
import type { TextFile } from '../text.js';

interface Dialect {
  delimiter: string;
  fastMode?: false;
}

/** Keeps a line such as `['oat', 'rye']` as one cell that contains a list. */
const NO_DELIMITER = Papa.RECORD_SEP;
const SAMPLE_ROWS = 100;
/** Papa Parse's fast mode is faster only for about this many rows, until the JIT optimizes its general loop. */
const FAST_MODE_ROWS = 20_000;
/** A line consumer needs JIT warm-up, so it is slower than Papa Parse for about this many characters. */
const WARM_UP_LENGTH = 2 ** 20;
/** A line consumer reserves memory for the longest text, which only a very long line takes past this. */
const MAX_CONSUMED_LENGTH = 2 ** 24;
/** Excel's `sep=;` directive on the first line. */
const DELIMITER_LINE = /^"?sep=([^\r\n"])"?(?=[\r\n])/i;

/** Outside quotes, converts line terminators to LF and removes spaces before an opening quote. */
function normalizeText(text: string, { delimiter }: Dialect): string {
  if (!text.includes('"')) return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  if (!text.includes('\r') && (delimiter === ' ' || !text.includes(' "'))) return text;
  const escapedDelimiter = escapeCodeUnit(delimiter);
  const quoted = '"[^"]*(?:""[^"]*)*(?:"|$)';
  const pattern = new RegExp(
    `(?<=^|[${escapedDelimiter}\\r\\n])${delimiter === ' ' ? '' : ' *'}(${quoted})|\\r\\n?`,
    'g',
  );
  return text.replace(pattern, (_, cell?: string) => cell ?? '\n');
}

function parseRows(text: string, dialect: Dialect, isPartial: boolean, preview = 0): Papa.ParseResult<string[]> {
  const result = new Papa.Parser({ ...dialect, newline: '\n', preview }).parse(text, 0, isPartial);
  if (dialect.delimiter === ' ') result.data = result.data.map((row: string[]) => row.filter((cell) => cell !== ''));
  return result;
}

/** Parses the first rows of `head` with `dialect`, and measures how well it fits. */
function sampleRows(head: string, dialect: Dialect) {
  const { data, errors } = parseRows(normalizeText(head, dialect), dialect, false, SAMPLE_ROWS);
  const rows = data.filter((row) => !isBlankRow(row) && !row[0].startsWith('# '));
  const modalLength = computeMode(rows.map((row) => row.length));
  return {
    delimiter: dialect.delimiter,
    rows,
    hasQuoteErrors: errors.some(({ code }) => code === 'InvalidQuotes'),
    splitFraction: computeFraction(rows, (row) => row.length > 1),
    modalFraction: modalLength > 1 ? computeFraction(rows, (row) => row.length === modalLength) : 0,
  };
}

/** Whether the space-separated `rows` are numbers, quoted strings, or words that vary in position as items do. */
function isSpaceDelimited(rows: readonly string[][], head: string): boolean {
  if (computeFraction(rows, (row) => row.length > 1) < 0.5) return false;
  if (head.includes('" "') || computeFraction(rows.flat(), isNumeric) >= 0.5) return true;
  return hasSpaceSeparatedItems(rows.map((row) => row.join(' ')));
}

/** Returns the delimiter of `head`. Papa Parse's own detection assumes rows of equal length, which baskets lack. */
function detectDelimiter(head: string): string {
  if (head.split(/[\r\n]+/, SAMPLE_ROWS).every((line) => line === '' || LIST_LITERAL.test(line.trim())))
    return NO_DELIMITER;
  const candidates = CELL_DELIMITERS.filter((delimiter) => head.includes(delimiter))
    .map((delimiter) => sampleRows(head, { delimiter }))
    .filter(({ splitFraction }) => splitFraction > 0);
  const validCandidates = candidates.filter(({ hasQuoteErrors }) => !hasQuoteErrors);
  const maxSplitFraction = Math.max(0, ...validCandidates.map(({ splitFraction }) => splitFraction));
  if (maxSplitFraction < 0.2 && head.includes(' ')) {
    const spaceSample = sampleRows(head, { delimiter: ' ' });
    if (!spaceSample.hasQuoteErrors && isSpaceDelimited(spaceSample.rows, head)) return ' ';
  }
  const plausible = validCandidates.filter(({ splitFraction }) => splitFraction >= maxSplitFraction / 2);
  if (plausible.length <= 1) return (plausible[0] ?? candidates[0])?.delimiter ?? ',';
  const [first] = plausible;
  const bestCandidate = plausible.reduce((best, next) => (next.modalFraction > best.modalFraction ? next : best));
  if (bestCandidate.modalFraction >= 0.75) return bestCandidate.delimiter;
  const hasBareComma = first.rows.some((row) => row.some((cell) => /(?<!\d),(?! )|,(?![ \d])/.test(cell)));
  if (first.delimiter === '\t' || (plausible[1].delimiter === ',' && !hasBareComma)) return first.delimiter;
  throw new InputError(
    'ambiguous-delimiter',
    'The delimiter could be {first} or {second}. Specify it with {@delimiter}.',
    { first: first.delimiter, second: plausible[1].delimiter },
  );
}

function countLines(text: string, end: number): number {
  let count = 0;
  for (let index = 0; index < end; index = text.indexOf('\n', index) + 1 || end) count++;
  return count;
}

const isMultiline = (row: readonly string[]) => row.some((cell) => cell.includes('\n'));

/** Returns the usual length of the first `rows`, or 0 if they vary as baskets do. */
function findCommonWidth(rows: readonly string[][]): number {
  const widths = rows.slice(0, SAMPLE_ROWS).flatMap((row) => (isMultiline(row) || isBlankRow(row) ? [] : [row.length]));
  const width = computeMode(widths);
  return computeFraction(widths, (other) => other === width) >= 0.75 ? width : 0;
}

/**
 * Returns the index of the first of `rows` that spans several lines of `width` cells each, or -1. A delimiter before a
 * space does not count, since the lines of a quoted paragraph have such commas.
 */
function findJoinedRow(rows: readonly string[][], delimiter: string, width: number): number {
  const separator = new RegExp(`${RegExp.escape(delimiter)}(?! )`);
  return rows.findIndex((row) => {
    if (!isMultiline(row)) return false;
    const text = row.map((cell) => (cell.includes('\n') ? cell : 'x')).join(delimiter);
    const lines = text.split('\n').filter((line) => line !== '');
    const startsAlike = !isNumeric(row[0]) || lines.slice(1).every((line) => isNumeric(line.split(delimiter, 1)[0]));
    return lines.length > 1 && startsAlike && lines.every((line) => line.split(separator).length === width);
  });
}

async function* parseBatches(
  chunks: AsyncIterable<string>,
  dialect: Dialect,
  getLineConsumer: () => LineConsumer | undefined,
): AsyncGenerator<string[][]> {
  let rowCount = 0;
  let remainder = '';
  let width: number | undefined;
  const parseChunk = (text: string, isPartial: boolean): string[][] => {
    const { data, errors, meta } = parseRows(
      text,
      rowCount < FAST_MODE_ROWS ? dialect : { ...dialect, fastMode: false },
      isPartial,
    );
    if (errors.length > 0) {
      throw new InputError(
        'invalid-quote',
        'A quote that opens in row {row} {problem}. Enclose the whole cell in quotes and double each quote inside it.',
        {
          row: rowCount + (errors[0].row ?? 0) + 1,
          problem: { literal: errors[0].code === 'MissingQuotes' ? 'is never closed' : 'closes before its cell ends' },
        },
      );
    }
    width ??= data.length > 0 ? findCommonWidth(data) : undefined;
    const hasMultilineCells = (width ?? 0) > 1 && text.includes('"') && countLines(text, meta.cursor) > data.length;
    const joinedRow = hasMultilineCells ? findJoinedRow(data, dialect.delimiter, width ?? 0) : -1;
    if (joinedRow >= 0) throw createStrayQuoteError(rowCount + joinedRow + 1);
    remainder = text.slice(meta.cursor);
    checkLimit('lineLength', remainder.length);
    rowCount += data.length;
    return data;
  };
  // An open quote makes `remainder` grow. It is reparsed only when the input has doubled, which keeps the time linear.
  let pendingText = '';
  let isFirstChunk = true;
  let parsedLength = 0;
  for await (const chunk of chunks) {
    pendingText += isFirstChunk ? chunk.replace(DELIMITER_LINE, '') : chunk;
    isFirstChunk = false;
    if (pendingText.length < remainder.length || !/[\r\n]/.test(chunk.slice(-1))) continue;
    const text = normalizeText(remainder + pendingText, dialect);
    pendingText = '';
    const consumeLines = parsedLength > WARM_UP_LENGTH ? getLineConsumer() : undefined;
    parsedLength += text.length;
    if (!consumeLines || text.length > MAX_CONSUMED_LENGTH || text.includes('"')) yield parseChunk(text, true);
    else {
      [rowCount, remainder] = [rowCount + consumeLines(text), ''];
      yield [];
    }
  }
  const text = normalizeText(remainder + pendingText, dialect);
  if (text !== '') yield parseChunk(text.endsWith('\n') ? text.slice(0, -1) : text.replace(/" +$/, '"'), false);
}

/** Returns the rows of CSV, TSV or other delimited text. Without `delimiter`, it is detected. */
export function readDelimitedRecords(text: TextFile, { delimiter }: { delimiter?: string } = {}): Records {
  const resolvedDelimiter = delimiter ?? DELIMITER_LINE.exec(text.head)?.[1] ?? detectDelimiter(text.head);
  if (!delimiter && ![',', '\t', NO_DELIMITER].includes(resolvedDelimiter))
    text.notes.push(
      createDiagnostic('delimiter-detected', 'Detected the delimiter {delimiter}.', { delimiter: resolvedDelimiter }),
    );
  let lineConsumer: LineConsumer | undefined;
  // A run of spaces is one delimiter, which a line consumer does not handle.
  const isPlainDelimiter = resolvedDelimiter.length === 1 && resolvedDelimiter < '\x80' && resolvedDelimiter !== ' ';
  return {
    name: text.name,
    format: resolvedDelimiter === '\t' ? 'tsv' : resolvedDelimiter === ' ' ? 'text' : 'csv',
    delimiter: resolvedDelimiter,
    foldsCase: true,
    hasItemQuantities: /\.(?:basket|bsk)$/i.test(text.name),
    notes: text.notes,
    batches: parseBatches(text.chunks, { delimiter: resolvedDelimiter }, () => lineConsumer),
    setLineConsumer(consumer) {
      if (isPlainDelimiter) lineConsumer = consumer;
    },
  };
}
