// Formats numbers directly into bytes. With `String`, formatting dominates the time to write a large rule file.

/** An upper bound on the bytes that `writeNumber` writes. */
export const MAX_NUMBER_BYTES = 32;

const [MINUS, POINT, ZERO] = [0x2d, 0x2e, 0x30];
/** Each is exactly representable as a double. */
const POWERS_OF_TEN = Float64Array.from({ length: 22 }, (_, power) => Number(`1e${power}`));
const scratchDouble = new Float64Array(1);
const scratchWords = new Int32Array(scratchDouble.buffer);

/** Returns the upper 26 significand bits of `value` (Veltkamp splitting). Products of such halves are exact. */
function getUpperHalf(value: number): number {
  const scaled = value * (2 ** 27 + 1);
  return scaled - (scaled - value);
}

/** Returns the rounding error of `a * b` (Dekker's product). */
function computeProductError(a: number, b: number): number {
  const aHigh = getUpperHalf(a);
  const bHigh = getUpperHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** Returns half the distance from `value` to the next double. */
function getHalfUlp(value: number): number {
  scratchDouble[0] = value;
  scratchWords[0] = 0;
  scratchWords[1] &= 0x7ff00000;
  return scratchDouble[0] * 2 ** -53;
}

/** Writes `value`, padded with leading zeros, to the bytes in [`start`, `end`). */
function writeDigits(bytes: Uint8Array, start: number, end: number, value: number): void {
  for (let index = end - 1, remaining = value | 0; index >= start; index--) {
    const quotient = (remaining / 10) | 0;
    bytes[index] = ZERO + remaining - 10 * quotient;
    remaining = quotient;
  }
}

/** Writes `value`, an integer in [0, 2^31), at `start`. Returns the offset after its last digit. */
export function writeInteger(bytes: Uint8Array, start: number, value: number): number {
  let end = start + 1;
  for (let power = 10; power <= value; power *= 10) end++;
  writeDigits(bytes, start, end, value);
  return end;
}

/** Writes `value * scale`, which has 15 integer digits, as 17 digits with as many trailing zeros as possible. */
function writeSignificand(bytes: Uint8Array, offset: number, value: number, scale: number): void {
  const scaled = value * scale;
  let integerPart = Math.round(scaled);
  let hundredths = 0;
  if (integerPart / scale !== value) {
    let fraction = scaled - integerPart + computeProductError(value, scale);
    if (fraction < 0) {
      integerPart--;
      fraction++;
    }
    hundredths = 10 * Math.round(10 * fraction);
    if (Math.abs(hundredths / 100 - fraction) >= 0.999999 * getHalfUlp(value) * scale)
      hundredths = Math.round(100 * fraction);
  }
  const upper = Math.floor(integerPart / 1e7);
  writeDigits(bytes, offset, offset + 8, upper);
  writeDigits(bytes, offset + 8, offset + 17, 100 * (integerPart - 1e7 * upper) + hundredths);
}

/** Writes the finite `signedValue` at `start` as a short decimal that parses back exactly. Returns the end offset. */
export function writeNumber(bytes: Uint8Array, start: number, signedValue: number): number {
  let offset = start;
  if (signedValue < 0) bytes[offset++] = MINUS;
  const value = Math.abs(signedValue);
  if (value === (value | 0)) return writeInteger(bytes, offset, value);
  let shift = 14;
  while (shift < POWERS_OF_TEN.length - 2 && value * POWERS_OF_TEN[shift] < 1e14) shift++;
  while (shift > 0 && value * POWERS_OF_TEN[shift] >= 1e15) shift--;
  const scaled = value * POWERS_OF_TEN[shift];
  if (scaled < 1e14 + 1 || scaled > 1e15 - 1) {
    const text = String(value);
    for (let index = 0; index < text.length; index++) bytes[offset++] = text.charCodeAt(index);
    return offset;
  }
  const integerDigitCount = 15 - shift;
  if (integerDigitCount > 0) {
    writeSignificand(bytes, offset + 1, value, POWERS_OF_TEN[shift]);
    for (const point = offset + integerDigitCount; offset < point; offset++) bytes[offset] = bytes[offset + 1];
    bytes[offset] = POINT;
    offset += 18 - integerDigitCount;
  } else {
    bytes[offset++] = ZERO;
    bytes[offset++] = POINT;
    for (let zeros = -integerDigitCount; zeros > 0; zeros--) bytes[offset++] = ZERO;
    writeSignificand(bytes, offset, value, POWERS_OF_TEN[shift]);
    offset += 17;
  }
  while (bytes[offset - 1] === ZERO) offset--;
  return bytes[offset - 1] === POINT ? offset - 1 : offset;
}
