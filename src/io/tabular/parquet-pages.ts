// Writes column chunks from dictionary codes. `ParquetWriter.write` takes values, and would hash each to find its code.
import { ByteWriter, type ParquetWriter } from 'hyparquet-writer';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import { writePlain } from 'hyparquet-writer/src/plain.js';
import { encodeDictionary } from '../../core/dictionary-encoding.js';
import { gatherValues, viewBytes } from '../../core/typed-arrays.js';

type Numbers = Int32Array | Float64Array;
type ColumnChunk = ParquetWriter['row_groups'][number]['columns'][number];
type ParquetType = 'INT32' | 'DOUBLE' | 'BYTE_ARRAY';

/** A column chunk of one data page. */
interface Chunk {
  path: string[];
  type: ParquetType;
  /** The number of levels, or of values if there are no levels. */
  count: number;
  dictionary?: { size: number; bytes: Uint8Array };
  data: Uint8Array[];
}

const getType = (values: Numbers): ParquetType => (values instanceof Int32Array ? 'INT32' : 'DOUBLE');

const getBitWidth = (dictionarySize: number): number => 32 - Math.clz32(Math.max(dictionarySize - 1, 1));

/** Encodes the `codes` at `indexes`, which are less than `dictionarySize`, as their bit width and one bit-packed run. */
function packCodes(codes: Int32Array, indexes: Int32Array, dictionarySize: number): Uint8Array {
  const bitWidth = getBitWidth(dictionarySize);
  const groupCount = Math.ceil(indexes.length / 8);
  const words = new Int32Array(Math.ceil((groupCount * bitWidth) / 4) + 1);
  let word = 0;
  let wordCount = 0;
  for (let row = 0, bitCount = 0; row < indexes.length && dictionarySize > 1; row++) {
    const code = codes[indexes[row]];
    word |= code << bitCount;
    bitCount += bitWidth;
    if (bitCount < 32) continue;
    words[wordCount++] = word;
    bitCount -= 32;
    word = code >> (bitWidth - bitCount);
  }
  words[wordCount] = word;
  const writer = new ByteWriter(words.byteLength + 8);
  writer.appendUint8(bitWidth);
  writer.appendVarInt(2 * groupCount + 1);
  writer.appendBytes(viewBytes(words).subarray(0, groupCount * bitWidth));
  return writer.getBytes();
}

/** Encodes one-bit levels as their byte length and one bit-packed run. */
function packLevels(bits: Uint8Array): Uint8Array {
  const writer = new ByteWriter(bits.length + 16);
  writer.appendUint32(0);
  writer.appendVarInt(2 * bits.length + 1);
  writer.appendBytes(bits);
  writer.view.setUint32(0, writer.offset - 4, true);
  return writer.getBytes();
}

function writeChunk(writer: ByteWriter, { path, type, count, dictionary, data }: Chunk): ColumnChunk {
  const writePage = (
    header: Omit<Parameters<typeof writePageHeader>[1], `${string}_page_size`>,
    parts: Uint8Array[],
  ) => {
    const offset = BigInt(writer.offset);
    const size = parts.reduce((sum, part) => sum + part.length, 0);
    writePageHeader(writer, { ...header, uncompressed_page_size: size, compressed_page_size: size });
    for (const part of parts) writer.appendBytes(part);
    return offset;
  };
  const start = BigInt(writer.offset);
  const encoding = dictionary ? 'RLE_DICTIONARY' : 'PLAIN';
  const levelEncodings = { definition_level_encoding: 'RLE', repetition_level_encoding: 'RLE' } as const;
  const dictionaryOffset =
    dictionary &&
    writePage({ type: 'DICTIONARY_PAGE', dictionary_page_header: { num_values: dictionary.size, encoding: 'PLAIN' } }, [
      dictionary.bytes,
    ]);
  const dataOffset = writePage(
    { type: 'DATA_PAGE', data_page_header: { num_values: count, encoding, ...levelEncodings } },
    data,
  );
  const size = BigInt(writer.offset) - start;
  return {
    file_offset: start,
    meta_data: {
      type,
      encodings: [...new Set(['PLAIN', 'RLE', encoding] as const)],
      path_in_schema: path,
      codec: 'UNCOMPRESSED',
      num_values: BigInt(count),
      total_compressed_size: size,
      total_uncompressed_size: size,
      data_page_offset: dataOffset,
      dictionary_page_offset: dictionaryOffset,
    },
  };
}

/** Writes the `values` at `indexes`. They get a dictionary if that makes the column smaller. */
export function writeNumberColumn(writer: ByteWriter, name: string, values: Numbers, indexes: Int32Array): ColumnChunk {
  const { codes, dictionary } = encodeDictionary(values);
  const count = indexes.length;
  const column = { path: [name], type: getType(values), count };
  if (dictionary.byteLength + (count * getBitWidth(dictionary.length)) / 8 >= count * values.BYTES_PER_ELEMENT) {
    return writeChunk(writer, { ...column, data: [viewBytes(gatherValues(values, indexes))] });
  }
  return writeChunk(writer, {
    ...column,
    dictionary: { size: dictionary.length, bytes: viewBytes(dictionary) },
    data: [packCodes(codes, indexes, dictionary.length)],
  });
}

/** Returns the `labels` that `ids` refer to, and by id the index among those. */
function selectLabels(labels: readonly string[], ids: Int32Array): { usedLabels: string[]; codeById: Int32Array } {
  const usedLabels: string[] = [];
  const codeById = new Int32Array(labels.length);
  for (let index = 0; index < ids.length; index++) codeById[ids[index]] = 1;
  for (let id = 0; id < labels.length; id++) if (codeById[id] === 1) codeById[id] = usedLabels.push(labels[id]) - 1;
  return { usedLabels, codeById };
}

/** Returns the levels of lists. An empty list has one level and no value. */
function computeLevels(offsets: Int32Array): { count: number; repetitions: Uint8Array; definitions: Uint8Array } {
  const rowCount = offsets.length - 1;
  const repetitions = new Uint8Array(Math.ceil((offsets[rowCount] + rowCount) / 8)).fill(255);
  const definitions = repetitions.slice();
  let count = 0;
  for (let row = 0; row < rowCount; row++) {
    const length = offsets[row + 1] - offsets[row];
    repetitions[count >> 3] ^= 1 << (count & 7);
    if (length === 0) definitions[count >> 3] ^= 1 << (count & 7);
    count += Math.max(length, 1);
  }
  const byteLength = Math.ceil(count / 8);
  return { count, repetitions: repetitions.subarray(0, byteLength), definitions: definitions.subarray(0, byteLength) };
}

/** Writes a required list of strings: row `i` has the `labels` of `ids[offsets[i]..offsets[i + 1])`. */
export function writeListColumn(
  writer: ByteWriter,
  name: string,
  labels: readonly string[],
  { offsets, ids }: { offsets: Int32Array; ids: Int32Array },
): ColumnChunk {
  const { usedLabels, codeById } = selectLabels(labels, ids);
  const dictionaryWriter = new ByteWriter();
  writePlain(dictionaryWriter, usedLabels, 'BYTE_ARRAY', undefined);
  const { count, repetitions, definitions } = computeLevels(offsets);
  return writeChunk(writer, {
    path: [name, 'list', 'element'],
    type: 'BYTE_ARRAY',
    count,
    dictionary: { size: usedLabels.length, bytes: dictionaryWriter.getBytes() },
    data: [packLevels(repetitions), packLevels(definitions), packCodes(codeById, ids, usedLabels.length)],
  });
}
