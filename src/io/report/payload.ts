// Serializes plain data, including typed arrays, Maps and non-finite numbers, as gzipped base64, which is safe in HTML.
import { packIntegers, unpackIntegers } from '../../core/varints.js';

type TaggedValue = ['number', string] | ['map', [unknown, unknown][]] | [array: string, length: number];

/** The key of a JSON object that encodes a value which JSON lacks. */
const TAG = '\0';
const RAW_ARRAYS = { Float64Array, Float32Array, Uint32Array, Uint16Array, Int16Array, Uint8Array, Int8Array };

async function transformBytes(
  parts: Uint8Array[],
  stream: CompressionStream | DecompressionStream,
): Promise<Uint8Array> {
  const output = new Blob(parts as BlobPart[]).stream().pipeThrough(stream);
  return new Uint8Array(await new Response(output).arrayBuffer());
}

/** Encodes `data` as one line of JSON followed by the bytes of its typed arrays. */
export async function packPayload(data: unknown): Promise<string> {
  const arrays: Uint8Array[] = [];
  const tagValue = (value: unknown): TaggedValue | undefined => {
    if (typeof value === 'number' && !Number.isFinite(value)) return ['number', String(value)];
    if (value instanceof Map) return ['map', [...value]];
    if (!ArrayBuffer.isView(value)) return undefined;
    // Copied, since a Blob rejects views of a SharedArrayBuffer.
    const copyBytes = () => new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice();
    arrays.push(value instanceof Int32Array ? packIntegers(value, 'steps') : copyBytes());
    return [value.constructor.name, (value as Uint8Array).length];
  };
  const json = JSON.stringify(data, (_key, value) => {
    const tagged = tagValue(value);
    return tagged ? { [TAG]: tagged } : value;
  });
  return (
    await transformBytes([new TextEncoder().encode(`${json}\n`), ...arrays], new CompressionStream('gzip'))
  ).toBase64();
}

/** The inverse of `packPayload`. */
export async function unpackPayload(text: string): Promise<unknown> {
  const bytes = await transformBytes([Uint8Array.fromBase64(text)], new DecompressionStream('gzip'));
  let offset = bytes.indexOf('\n'.charCodeAt(0)) + 1;
  const untagValue = ([kind, detail]: TaggedValue): unknown => {
    if (kind === 'number') return Number(detail);
    if (typeof detail !== 'number') return new Map(detail as [unknown, unknown][]);
    if (kind === 'Int32Array') {
      const values = new Int32Array(detail);
      offset = unpackIntegers(bytes, offset, values, 'steps');
      return values;
    }
    const values = new RAW_ARRAYS[kind as keyof typeof RAW_ARRAYS](detail);
    new Uint8Array(values.buffer).set(bytes.subarray(offset, offset + values.byteLength));
    offset += values.byteLength;
    return values;
  };
  const json = new TextDecoder().decode(bytes.subarray(0, offset));
  return JSON.parse(json, (_key, value) =>
    Array.isArray(value?.[TAG]) ? untagValue(value[TAG] as TaggedValue) : value,
  );
}
