// `#inflate` in a browser. `DecompressionStream` rejects files of several members, which RFC 1952 allows. fflate reads them but ignores each
// member's trailer, so the CRC-32 and the length are verified here.
import { Gunzip } from 'fflate';

const TRAILER_BYTES = 8;
/** Deflate expands at most 1,032 times, so this bounds the memory allocated between two limit checks. */
const MAX_INPUT_BYTES = 16_384;
/** The size of a ring buffer of recent input. A trailer is read after the next header, which may exceed 64 KiB. */
const HISTORY_BYTES = 2 ** 17;

/** Entry `256 * k + byte` is the CRC of `byte` followed by k zero bytes (slicing-by-4). */
const CRC_TABLE = Int32Array.from({ length: 4 * 256 }, (_, index) => {
  let crc = index & 0xff;
  for (let bit = 0; bit < 8 * (1 + (index >> 8)); bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function updateCrc32(initialCrc: number, bytes: Uint8Array): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let crc = ~initialCrc;
  let index = 0;
  for (; index + 4 <= bytes.length; index += 4) {
    crc ^= view.getInt32(index, true);
    crc =
      CRC_TABLE[768 + (crc & 0xff)] ^
      CRC_TABLE[512 + ((crc >>> 8) & 0xff)] ^
      CRC_TABLE[256 + ((crc >>> 16) & 0xff)] ^
      CRC_TABLE[crc >>> 24];
  }
  for (; index < bytes.length; index++) crc = CRC_TABLE[(crc ^ bytes[index]) & 0xff] ^ (crc >>> 8);
  return ~crc;
}

/** Yields the contents of every member in order. Throws if the input is truncated or corrupt. */
export async function* inflateMembers(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const outputs: Uint8Array[] = [];
  const history = new Uint8Array(HISTORY_BYTES);
  let [inputLength, memberLength, memberCrc] = [0, 0, 0];

  const gunzip = new Gunzip((output) => {
    memberCrc = updateCrc32(memberCrc, output);
    memberLength += output.length;
    outputs.push(output);
  });
  const verifyTrailer = (memberEnd: number): void => {
    const trailerStart = memberEnd - TRAILER_BYTES;
    const bytes = new Uint8Array(TRAILER_BYTES).map((_, index) => history[(trailerStart + index) % HISTORY_BYTES]);
    const trailer = new DataView(bytes.buffer);
    if (
      trailerStart < 0 ||
      trailer.getInt32(0, true) !== memberCrc ||
      trailer.getUint32(4, true) !== memberLength >>> 0
    ) {
      throw new Error('The CRC-32 or the length of a gzip member does not match its trailer.');
    }
    [memberLength, memberCrc] = [0, 0];
  };
  gunzip.onmember = verifyTrailer;

  function* inflateChunk(input: Uint8Array, isFinal: boolean): Generator<Uint8Array> {
    const ringOffset = inputLength % HISTORY_BYTES;
    history.set(input.subarray(0, HISTORY_BYTES - ringOffset), ringOffset);
    history.set(input.subarray(HISTORY_BYTES - ringOffset));
    inputLength += input.length;
    // Copied, since fflate may retain the input and the source may reuse its buffer.
    gunzip.push(new Uint8Array(input), isFinal);
    if (isFinal) verifyTrailer(inputLength);
    yield* outputs.splice(0);
  }

  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; start += MAX_INPUT_BYTES) {
      yield* inflateChunk(chunk.subarray(start, start + MAX_INPUT_BYTES), false);
    }
  }
  yield* inflateChunk(new Uint8Array(0), true);
}
