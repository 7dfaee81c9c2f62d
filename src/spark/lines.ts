import type { Diagnostic } from '../core/diagnostics.js';
import { escapeCodeUnit, quoteList } from '../core/text.js';

const LINE_FEED = 10;
const NON_ASCII = /[^\0-~]/g;

/** The prefix of a worker's error line, which the driver searches for in Spark's log. */
export const FAILURE_MARK = 'rulescope worker: ';

/** Serializes `value` as ASCII JSON without tabs or line breaks, which is safe in any JVM default encoding. */
export const toAsciiJson = (value: unknown): string => JSON.stringify(value).replace(NON_ASCII, escapeCodeUnit);

const MAX_ERROR_TEXT_LENGTH = 500;

/** Serializes a worker's error as one log line. Spark logs only the tail of standard error, so parameters are truncated. */
export function formatFailureLine(error: Diagnostic): string {
  const json = JSON.stringify(error, (_key, value) => {
    if (Array.isArray(value)) return { literal: quoteList(value) };
    return typeof value === 'string' ? value.slice(0, MAX_ERROR_TEXT_LENGTH) : value;
  });
  return FAILURE_MARK + json.replace(NON_ASCII, escapeCodeUnit);
}

/** Yields `chunks` in blocks of complete lines. Every block but the last has at least `minBytes`. */
export async function* readLineBlocks(chunks: AsyncIterable<Buffer>, minBytes = 0): AsyncGenerator<Buffer> {
  let pendingChunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    const end = length + chunk.length < minBytes ? 0 : chunk.lastIndexOf(LINE_FEED) + 1;
    if (end > 0) {
      yield Buffer.concat([...pendingChunks, chunk.subarray(0, end)]);
      [pendingChunks, length] = [[], 0];
    }
    pendingChunks.push(chunk.subarray(end));
    length += chunk.length - end;
  }
  if (length > 0) yield Buffer.concat(pendingChunks);
}

/** Splits `block` at line feeds only. Spark treats any other line terminator as data. */
export const splitLines = (block: Buffer): string[] => block.toString().replace(/\n$/, '').split('\n');

export async function* readLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  for await (const block of readLineBlocks(chunks)) yield* splitLines(block);
}
