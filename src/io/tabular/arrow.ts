import { CompressionType, getCompressionCodec, setCompressionCodec, type Table, tableFromIPC } from '@uwdata/flechette';
import { decompressZstd } from 'hyparquet-compressors';
import { InputError, RulescopeError } from '../../core/errors.js';
import { checkLimit } from '../../data/limits.js';
import { concatBytes, readAllBytes, type Source } from '../source.js';
import { decodeLz4Frame } from './arrow-lz4.js';
import { openFlatBuffer } from './arrow-schema.js';
import { type ArrowPart, toArrowPart } from './arrow-table.js';

/** In hexadecimal: `ARROW1`, which ends a file, and the end-of-stream marker. */
const TRAILER = /(?:4152524f5731|ffffffff00000000)$/;

const DECODERS = [
  [CompressionType.LZ4_FRAME, decodeLz4Frame],
  [CompressionType.ZSTD, (bytes: Uint8Array, length: number) => decompressZstd(bytes, new Uint8Array(length))],
] as const;

/** The indexes of two vectors in the table `Footer` of File.fbs, and the size of their struct `Block`. */
const [DICTIONARIES_FIELD, RECORD_BATCHES_FIELD, BLOCK_BYTES] = [2, 3, 24];
const MAGIC_BYTES = 8;

/**
 * Returns `file` with its dictionaries before its record batches. The format allows any order, and Polars writes
 * dictionaries last, but Flechette applies only those at a lower offset.
 */
function moveDictionariesFirst(file: Uint8Array): Uint8Array {
  const { view, dereference, findField } = openFlatBuffer(file);
  const footer = dereference(file.length - 10 - view.getInt32(file.length - 10, true));
  const [dictionaries, batches] = [DICTIONARIES_FIELD, RECORD_BATCHES_FIELD].map((index) => {
    const field = findField(footer, index);
    const count = field && view.getUint32(dereference(field), true);
    if (count * BLOCK_BYTES > file.length) throw new RangeError('The footer is corrupt.');
    return Array.from({ length: count }, (_, block) => {
      const address = dereference(field) + 4 + block * BLOCK_BYTES;
      const start = Number(view.getBigInt64(address, true));
      const length = view.getInt32(address + 8, true) + Number(view.getBigInt64(address + 16, true));
      return { address, start, bytes: file.subarray(start, start + length) };
    });
  });
  if (!dictionaries.some(({ start }) => start > batches[0]?.start)) return file;
  let offset = MAGIC_BYTES;
  for (const { address, bytes } of dictionaries) {
    view.setBigInt64(address, BigInt(offset), true);
    offset += bytes.length;
  }
  checkLimit('wholeFileBytes', offset);
  for (const { address, start } of batches) view.setBigInt64(address, BigInt(offset + start), true);
  return concatBytes([file.subarray(0, MAGIC_BYTES), ...dictionaries.map(({ bytes }) => bytes), file]);
}

/** Flechette's codecs are global, so those of the calling program are restored afterwards. */
function decodeTable(bytes: Uint8Array): Table {
  const previousCodecs = DECODERS.map(([type]) => [type, getCompressionCodec(type)] as const);
  let unpackedBytes = 0;
  for (const [type, decoder] of DECODERS) {
    const decode = (input: Uint8Array, length = 0) => {
      unpackedBytes += length;
      checkLimit('unpackedBytes', unpackedBytes);
      return decoder(input, length);
    };
    setCompressionCodec(type, { decode, encode: (input) => input });
  }
  try {
    return tableFromIPC(bytes[0] === 0xff ? bytes : moveDictionariesFirst(bytes), {
      useBigInt: true,
      useDecimalInt: true,
      useBigIntTimestamp: true,
    });
  } finally {
    for (const [type, codec] of previousCodecs) setCompressionCodec(type, codec as NonNullable<typeof codec>);
  }
}

/** Loads `source`, in the file or the stream format of Arrow IPC, into memory. */
export async function openArrow(source: Source): Promise<ArrowPart> {
  const bytes = new Uint8Array(await readAllBytes(source));
  try {
    // A stream that is cut between two batches would otherwise decode.
    if (TRAILER.test(bytes.subarray(-8).toHex())) return toArrowPart(decodeTable(bytes), source.name);
  } catch (error) {
    if (error instanceof RulescopeError) throw error;
  }
  throw new InputError('corrupt-arrow', 'The Arrow file is truncated or corrupt. Copy or write it again.');
}
