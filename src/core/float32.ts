/** Returns the shortest decimal that rounds to the same 32-bit float: 5.1 for 5.099999904632568. */
export function toShortestFloat32(value: number): number {
  for (let digits = 6; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return Number(value.toPrecision(9));
}

/** Returns the 32-bit float next to the 32-bit float `value`, above it if `direction` is 1 and below it if -1. */
export function getAdjacentFloat32(value: number, direction: 1 | -1): number {
  if (value === 0) return direction * 2 ** -149;
  const floats = Float32Array.of(value);
  new Int32Array(floats.buffer)[0] += direction * Math.sign(value);
  return floats[0];
}
