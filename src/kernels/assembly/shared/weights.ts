// Row weights, bit-sliced: for each 64-bit word of a row set, a word with the number of binary digits of its largest
// weight, then one word for each digit of its rows' weights.

/** The number of binary digits of the largest weight, or 0 if the rows have no weights. */
export let digitCount: usize = 0;
let digitsPtr: usize = 0;

/** Sets every weight of a row set of `setBytes` bytes to 0. `address` must hold `digits + 1` such sets. */
export function resetWeights(address: usize, setBytes: usize, digits: usize): void {
  digitsPtr = address;
  digitCount = digits;
  memory.fill(address, 0, setBytes * (digits + 1));
}

export function setRowWeight(row: usize, weight: i32): void {
  const header = digitsPtr + 8 * (row >> 6) * (digitCount + 1);
  store<i32>(header, max(load<i32>(header), 32 - clz(weight)));
  for (; weight !== 0; weight &= weight - 1) {
    const address = header + 8 + 8 * usize(ctz(weight));
    store<u64>(address, load<u64>(address) | (u64(1) << u64(row)));
  }
}

/** Returns the total weight of the rows in `bits`, the word at byte `offset` of a row set. */
/* @inline */ export function sumWeights(bits: u64, offset: usize): i32 {
  if (bits === 0) return 0;
  const header = digitsPtr + offset * (digitCount + 1);
  let sum = 0;
  for (let digits = header + 8 * load<usize>(header); digits > header; digits -= 8)
    sum = 2 * sum + i32(popcnt(bits & load<u64>(digits)));
  return sum;
}
