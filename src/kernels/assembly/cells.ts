// Locates, hashes and parses the cells of unquoted lines. The text is at address 0, followed by 16 readable bytes.
// Cell `c` spans the bytes [`starts[c]`, `starts[c + 1] - 1`). A column is `count` cells that are `stride` apart.

type Ints = StaticArray<i32>;

const LINE_FEED = 10;
const MINUS = 45;
const ZERO = 48;
/** Up to this many digits, both the digits and the power of ten are exact doubles, so their quotient is correctly rounded. */
const MAX_DIGITS = 15;

/** Fills `starts`, and `firstCells` with the first cell of each line. Returns the number of lines. */
export function findCells(byteLength: i32, delimiterCode: i32, starts: Ints, firstCells: Ints): i32 {
  let cell = 0;
  let line = 0;
  starts[0] = 0;
  firstCells[0] = 0;
  memory.fill(byteLength, 0xff, 16);
  for (let offset = 0; offset < byteLength; offset += 16) {
    const bytes = v128.load(offset);
    const lineMask = i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(i8(LINE_FEED))));
    let mask = lineMask | i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(i8(delimiterCode))));
    for (; mask !== 0; mask &= mask - 1) {
      const bit = ctz(mask);
      starts[++cell] = offset + bit + 1;
      firstCells[line + 1] = cell;
      line += (lineMask >> bit) & 1;
    }
  }
  return line;
}

/* @inline */ function areBytesEqual(first: i32, second: i32, length: i32): bool {
  for (let offset = 0; offset < length; offset += 16) {
    const mask = i8x16.bitmask(i8x16.ne(v128.load(first + offset), v128.load(second + offset)));
    if (mask !== 0) return offset + ctz(mask) >= length;
  }
  return true;
}

/**
 * Writes two integers for each cell of a column: 1 if it equals the previous one, or else 0 and its hash. If the whole
 * 32-bit words of two cells of one length are equal, their hashes are equal only if their remaining bytes are.
 */
export function hashCells(starts: Ints, firstCell: i32, stride: i32, count: i32, results: Ints): void {
  let previousStart = 0;
  let previousLength = -1;
  for (let index = 0, cell = firstCell; index < count; index++, cell += stride) {
    const start = starts[cell];
    const length = starts[cell + 1] - 1 - start;
    const isRepeat = length === previousLength && areBytesEqual(start, previousStart, length);
    results[2 * index] = i32(isRepeat);
    if (isRepeat) continue;
    previousStart = start;
    previousLength = length;
    const tailStart = start + (length & ~3);
    let hash = load<i32>(tailStart) & ~(-1 << (8 * (length & 3)));
    for (let offset = start; offset < tailStart; offset += 4)
      hash = ((hash ^ (hash >>> 15)) * 0x27d4eb2f) ^ load<i32>(offset);
    results[2 * index + 1] = (hash ^ (hash >>> 15)) * 0x61c88647;
  }
}

/* @inline */ function parseNumber(cellStart: i32, end: i32, markCode: i32): f64 {
  const signLength = i32(load<u8>(cellStart) === MINUS) & i32(cellStart < end);
  const start = cellStart + signLength;
  let digits: i64 = 0;
  let divisor: i64 = 1;
  let offset = start;
  for (; offset < end && u32(i32(load<u8>(offset)) - ZERO) < 10; offset++)
    digits = digits * 10 + i64(i32(load<u8>(offset)) - ZERO);
  const integerLength = offset - start;
  const markLength = i32(offset < end && i32(load<u8>(offset)) === markCode);
  for (offset += markLength; offset < end && u32(i32(load<u8>(offset)) - ZERO) < 10; offset++) {
    digits = digits * 10 + i64(i32(load<u8>(offset)) - ZERO);
    divisor *= 10;
  }
  const isPlain = offset === end && integerLength > 0 && end - start - markLength <= MAX_DIGITS;
  if (!isPlain || i32(integerLength > 1) & i32(load<u8>(start) === ZERO)) return NaN;
  return f64(digits * i64(1 - 2 * signLength)) / f64(divisor);
}

/** Writes the value of each cell such as `-12.5` of a column, and NaN for any other. Returns the number of those. */
export function parseNumbers(
  starts: Ints,
  firstCell: i32,
  stride: i32,
  count: i32,
  markCode: i32,
  values: StaticArray<f64>,
): i32 {
  let otherCount = 0;
  for (let index = 0, cell = firstCell; index < count; index++, cell += stride) {
    const value = parseNumber(starts[cell], starts[cell + 1] - 1, markCode);
    values[index] = value;
    otherCount += i32(Number.isNaN(value));
  }
  return otherCount;
}
