/** `steps` stores the delta from the previous value, which is shorter in a column that changes slowly. */
type IntegerEncoding = 'values' | 'steps';

/** Encodes `values` as zigzag varints: seven bits per byte, with the sign in the lowest bit. */
export function packIntegers(values: Int32Array, encoding: IntegerEncoding): Uint8Array {
  const bytes = new Uint8Array(5 * values.length);
  let length = 0;
  for (let index = 0, previous = 0; index < values.length; index++) {
    const delta = (values[index] - previous) | 0;
    let bits = ((delta << 1) ^ (delta >> 31)) >>> 0;
    for (; bits > 127; bits >>>= 7) bytes[length++] = bits | 128;
    bytes[length++] = bits;
    if (encoding === 'steps') previous = values[index];
  }
  return bytes.subarray(0, length);
}

/** Decodes varints from offset `start` of `bytes` into `values`, and returns the end offset. */
export function unpackIntegers(
  bytes: Uint8Array,
  start: number,
  values: Int32Array,
  encoding: IntegerEncoding,
): number {
  let offset = start;
  for (let index = 0, previous = 0; index < values.length; index++) {
    let bits = 0;
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[offset++];
      bits |= (byte & 127) << shift;
    }
    values[index] = previous + ((bits >>> 1) ^ -(bits & 1));
    if (encoding === 'steps') previous = values[index];
  }
  return offset;
}
