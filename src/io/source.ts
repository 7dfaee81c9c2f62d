import type { Diagnostic, Param } from '../core/diagnostics.js';
import { createDiagnostic } from '../core/diagnostics.js';
import { createArgumentError } from '../core/options.js';
import { checkLimit } from '../data/limits.js';

/** A named byte stream that can be read once. */
export interface Source {
  /** The file name. Its extension is only a hint; the content determines the format. */
  name: string;
  /** The length in bytes, if known. */
  size?: number;
  /** Readers copy what they retain, so a producer may reuse a chunk's buffer for the next chunk. */
  chunks: AsyncIterable<Uint8Array>;
}

export const CHUNK_BYTES = 65_536;

/** Returns a source for bytes or text in memory, or for a browser `File`. */
export function sourceOf(name: string, content: Uint8Array | string | Blob): Source {
  if (typeof name !== 'string') throw createArgumentError('name', 'a file name', name);
  if (typeof content !== 'string' && !ArrayBuffer.isView(content) && !(content instanceof Blob)) {
    throw createArgumentError('content', 'a Uint8Array, a string or a Blob', content);
  }
  const data = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  const size = 'size' in data ? data.size : data.length;
  async function* readChunks(): AsyncGenerator<Uint8Array> {
    const sliceBytes = 64 * CHUNK_BYTES;
    for (let start = 0; start < size; start += sliceBytes) {
      const part =
        'size' in data
          ? new Uint8Array(await data.slice(start, start + sliceBytes).arrayBuffer())
          : data.subarray(start, start + sliceBytes);
      for (let offset = 0; offset < part.length; offset += CHUNK_BYTES)
        yield part.subarray(offset, offset + CHUNK_BYTES);
    }
  }
  return { name, size, chunks: readChunks() };
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const result = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    result.set(part, offset);
    offset += part.length;
  }
  return result;
}

/** Buffers a `head` of at least `CHUNK_BYTES` elements, if there are as many. The returned `chunks` start with it. */
export async function peekChunks<Chunk extends { length: number }>(
  chunks: AsyncIterable<Chunk>,
  concat: (parts: Chunk[]) => Chunk,
): Promise<{ head: Chunk; chunks: AsyncIterable<Chunk> }> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head = concat([]);
  while (head.length < CHUNK_BYTES) {
    const next = await iterator.next();
    if (next.done) break;
    head = concat([head, next.value]);
  }
  async function* replayChunks(): AsyncGenerator<Chunk> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, chunks: replayChunks() };
}

/** Runs `values` to its first yield, for its side effects, and returns an iterable of all its values. */
export async function primeGenerator<Value>(values: AsyncGenerator<Value>): Promise<AsyncIterable<Value>> {
  const first = await values.next();
  return (async function* () {
    if (!first.done) yield first.value;
    yield* values;
  })();
}

/** Returns the whole content of a source, for formats that cannot be streamed. */
export async function readAllBytes({ chunks, size = 0 }: Source): Promise<ArrayBuffer> {
  checkLimit('wholeFileBytes', size);
  let bytes = new Uint8Array(size);
  let length = 0;
  for await (const chunk of chunks) {
    checkLimit('wholeFileBytes', length + chunk.length);
    if (length + chunk.length > bytes.length) bytes = concatBytes([bytes, new Uint8Array(length + chunk.length)]);
    bytes.set(chunk, length);
    length += chunk.length;
  }
  return length === bytes.length ? bytes.buffer : bytes.buffer.slice(0, length);
}

/** Returns `diagnostic` with the same code, prefixed by where in the input it applies, as the parameter `name`. */
export function prefixDiagnostic({ code, template, params }: Diagnostic, name: string, location: Param): Diagnostic {
  return { code, template: `{${name}}: ${template}`, params: { ...params, [name]: location } };
}

/** Returns a location such as "Row 7". `number` starts at 1. */
export function createLocation(unit: 'Row' | 'Line' | 'Rule', number: number): Diagnostic {
  return createDiagnostic('location', '{unit} {number}', { unit: { literal: unit }, number });
}
