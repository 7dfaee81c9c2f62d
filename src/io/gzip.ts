import { inflateMembers } from '#inflate';
import { InputError, LimitError } from '../core/errors.js';
import { checkLimit, LIMITS } from '../data/limits.js';
import { CHUNK_BYTES, type Source } from './source.js';

async function* inflateWithinLimits(
  chunks: AsyncIterable<Uint8Array>,
  inflate: typeof inflateMembers,
): AsyncGenerator<Uint8Array> {
  let [inputLength, outputLength] = [0, 0];
  let sourceError: unknown;
  async function* countChunks(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of chunks) {
        inputLength += chunk.length;
        yield chunk;
      }
    } catch (error) {
      sourceError = error;
      throw error;
    }
  }
  try {
    for await (const output of inflate(countChunks())) {
      outputLength += output.length;
      checkLimit('unpackedBytes', outputLength);
      if (outputLength > LIMITS.documentBytes) checkLimit('unpackedRatio', outputLength / inputLength);
      for (let start = 0; start < output.length; start += CHUNK_BYTES)
        yield output.subarray(start, start + CHUNK_BYTES);
    }
  } catch (cause) {
    if (cause === sourceError || cause instanceof LimitError) throw cause;
    const template = 'The gzip file is truncated or corrupt. Copy or download it again.';
    throw new InputError('corrupt-gzip', template, {}, { cause });
  }
}

/** Returns the decompressed contents of a gzip file, named without `.gz`. */
export function decompressGzip({ name, chunks }: Source, inflate = inflateMembers): Source {
  return { name: name.replace(/\.gz$/i, ''), chunks: inflateWithinLimits(chunks, inflate) };
}
