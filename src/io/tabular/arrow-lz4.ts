// Decodes the LZ4 frame format, the default compression of Feather. Its blocks may refer to earlier blocks, which the
// block decoder of hyparquet-compressors does not allow.
const MAGIC_NUMBER = 0x184d2204;
const FLAGS = { dictionaryId: 1, contentSize: 8, blockChecksum: 16 };
const MIN_MATCH_LENGTH = 4;

/** Returns the length that starts as `nibble` and, if that is 15, continues in the bytes from `offset`. */
function readLength(block: Uint8Array, offset: number, nibble: number): number {
  if (nibble < 15) return nibble;
  let end = offset;
  while (block[end] === 255) end++;
  return 15 + 255 * (end - offset) + block[end];
}

/** Returns the number of bytes in which `length` continues after its nibble. */
const countLengthBytes = (length: number): number => (length < 15 ? 0 : Math.floor((length - 15) / 255) + 1);

/** Decodes `block` into `output` from `start`, and returns the index after the last byte written. */
function decodeBlock(block: Uint8Array, output: Uint8Array, start: number): number {
  // No closure may capture these cursors: with one, Node 26 intermittently optimised this loop into a wrong result.
  let [source, target] = [0, start];
  while (source < block.length) {
    const token = block[source++];
    const literalLength = readLength(block, source, token >> 4);
    source += countLengthBytes(literalLength);
    const literalEnd = target + literalLength;
    if (!(literalEnd <= output.length)) throw new RangeError('LZ4 literals exceed the output.');
    while (target < literalEnd) output[target++] = block[source++];
    if (source >= block.length) break;
    const distance = block[source++] | (block[source++] << 8);
    const matchLength = readLength(block, source, token & 15);
    source += countLengthBytes(matchLength);
    const matchEnd = target + matchLength + MIN_MATCH_LENGTH;
    if (distance === 0 || distance > target || !(matchEnd <= output.length))
      throw new RangeError('An LZ4 match is out of range.');
    for (; target < matchEnd; target++) output[target] = output[target - distance];
  }
  return target;
}

/** Returns the `byteLength` bytes that `frame` encodes. Throws RangeError if it is corrupt. */
export function decodeLz4Frame(frame: Uint8Array, byteLength: number): Uint8Array {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  if (view.getUint32(0, true) !== MAGIC_NUMBER) throw new RangeError('The LZ4 frame has no magic number.');
  const flags = frame[4];
  const output = new Uint8Array(byteLength);
  let offset = 7 + (flags & FLAGS.contentSize ? 8 : 0) + (flags & FLAGS.dictionaryId ? 4 : 0);
  let length = 0;
  for (let size = view.getInt32(offset, true); size !== 0; size = view.getInt32(offset, true)) {
    // The sign bit marks a block that is stored uncompressed.
    const block = frame.subarray(offset + 4, offset + 4 + (size & 0x7fffffff));
    if (size < 0) output.set(block, length);
    length = size < 0 ? length + block.length : decodeBlock(block, output, length);
    offset += 4 + block.length + (flags & FLAGS.blockChecksum ? 4 : 0);
  }
  if (length !== byteLength) throw new RangeError(`The LZ4 frame must have ${byteLength} bytes; got ${length}.`);
  return output;
}
