// `#inflate` on Node, whose zlib is several times as fast as JavaScript.
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';

const OUTPUT_CHUNK_BYTES = 2 ** 18;

/** Yields the contents of every gzip member in order. Throws if the input is truncated or corrupt. */
export async function* inflateMembers(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const gunzip = createGunzip({ chunkSize: OUTPUT_CHUNK_BYTES });
  let inputLength = 0;
  async function* copyChunks(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      inputLength += chunk.length;
      yield new Uint8Array(chunk);
    }
  }
  // The iteration rethrows any error of the pipeline.
  yield* pipeline(copyChunks(), gunzip, () => {});
  // zlib ignores what follows a member if it starts with a zero byte.
  if (gunzip.bytesWritten < inputLength) throw new Error('Data follows the last gzip member.');
}
