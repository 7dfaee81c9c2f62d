import type { Note } from '../core/diagnostics.js';
import { createDiagnostic } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { checkLimit } from '../data/limits.js';
import { peekChunks, type Source } from './source.js';

/** Decoded text without its byte-order mark. */
export interface TextFile {
  name: string;
  /** The first chunk: all of a small file, otherwise complete lines. */
  head: string;
  /** Every chunk but the last ends with a line terminator, except in a JSON array. Terminators are not normalized. */
  chunks: AsyncIterable<string>;
  /** Notes for the load report. Readers append to it. */
  notes: Note[];
}

/** Returns the encoding that a byte-order mark declares, if there is one. */
export function detectBomEncoding([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xef && second === 0xbb && third === 0xbf) return 'utf-8';
  return first === 0xff && second === 0xfe ? 'utf-16le' : first === 0xfe && second === 0xff ? 'utf-16be' : undefined;
}

/** Returns the encoding that an XML declaration at the start of `prefix` names. One that is legible as ASCII is not UTF-16. */
export function getXmlEncoding(prefix: string): string | undefined {
  const label = /^<\?xml\s[^>]*\bencoding\s*=\s*["'](?!utf-?16)([\w.-]+)/i.exec(prefix)?.[1];
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    throw new InputError('unknown-encoding', 'The file declares the unknown encoding {label}. Set {@encoding}.', {
      label: label ?? '',
    });
  }
}

export function createEncodingError(encoding: string): InputError {
  return new InputError(
    'invalid-encoding',
    'The file is not {encoding} text. Save it as UTF-8, or specify its encoding. For Excel on Windows in Western Europe and the Americas, use {@encoding=windows-1252}.',
    { encoding: { literal: encoding.toUpperCase() } },
  );
}

const NUL_BYTES_NOTE = createDiagnostic('nul-bytes-removed', 'Removed NUL bytes.');

/** Removes isolated NUL characters, which some exports contain. Throws InputError if there are many. */
function removeNulCharacters(text: string, notes: Note[]): string {
  if (!text.includes('\0')) return text;
  const cleanedText = text.replaceAll('\0', '');
  if (text.length - cleanedText.length > Math.min(20, text.length / 10)) {
    throw new InputError(
      'binary-file',
      'The file contains NUL bytes, so it is not text. If it is UTF-16, use {@encoding=utf-16le}.',
    );
  }
  if (!notes.includes(NUL_BYTES_NOTE)) notes.push(NUL_BYTES_NOTE);
  return cleanedText;
}

/** Whether `head` starts a JSON array of baskets or records, which may be one line of any length. */
export const isJsonArray = (head: string): boolean => /^\s*\[\s*[[{]/.test(head);

async function* decodeChunks(
  chunks: AsyncIterable<Uint8Array>,
  encoding: string,
  notes: Note[],
): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decodeBytes = (bytes?: Uint8Array): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw createEncodingError(encoding);
    }
  };
  let remainder = '';
  let isArray: boolean | undefined;
  for await (const bytes of chunks) {
    const text = removeNulCharacters(decodeBytes(bytes), notes);
    isArray ??= isJsonArray(text);
    // A trailing CR is deferred, since an LF may follow it.
    const end = isArray ? text.length : text.lastIndexOf('\n') + 1 || text.slice(0, -1).lastIndexOf('\r') + 1;
    if (end > 0) yield remainder + text.slice(0, end);
    remainder = end > 0 ? text.slice(end) : remainder + text;
    checkLimit('lineLength', remainder.length);
  }
  remainder += decodeBytes();
  if (remainder !== '') yield remainder;
}

/** Starts decoding `source` as `encoding`, and buffers its head. */
export async function openText(source: Source, encoding: string): Promise<TextFile> {
  const notes: Note[] = [];
  const { head, chunks } = await peekChunks(decodeChunks(source.chunks, encoding, notes), (parts) => parts.join(''));
  return { name: source.name, head, chunks, notes };
}

/** Yields batches of lines, without their terminators. */
export async function* readLines({ chunks }: TextFile): AsyncGenerator<string[]> {
  for await (const chunk of chunks) {
    const lines = chunk.split(chunk.includes('\r') ? /\r\n?|\n/ : '\n');
    if (lines.at(-1) === '') lines.pop();
    yield lines;
  }
}
