/** A number, and how round it is: a larger `roundness` means fewer significant digits. */
export interface RoundNumber {
  value: number;
  roundness: number;
}

const MAX_SIGNIFICANT_DIGITS = 15;

/**
 * Returns the roundest number from `near` towards `far`, which is excluded. Among equally round numbers, it is the
 * closest to `near`. `near` itself is a candidate unless `excludesNear` is set, in which case `far` is one instead.
 */
export function findRoundestNumber(near: number, far: number, excludesNear = false): RoundNumber {
  if (far < near) {
    const { value, roundness } = findRoundestNumber(-near, -far, excludesNear);
    return { value: 0 - value, roundness };
  }
  const contains = (value: number) => (excludesNear ? value > near && value <= far : value >= near && value < far);
  if (contains(0)) return { value: 0, roundness: Infinity };
  const maxExponent = Math.floor(Math.log10(Math.max(Math.abs(near), Math.abs(far), Number.MIN_VALUE)));
  for (let exponent = maxExponent; exponent > maxExponent - MAX_SIGNIFICANT_DIGITS; exponent--) {
    const multiple = Math.floor(near / 10 ** exponent);
    // Parsing the decimal gives the double that prints as it, which multiplying would not.
    const value = [0, 1, 2].map((step) => Number(`${multiple + step}e${exponent}`)).find(contains);
    if (value !== undefined) return { value, roundness: exponent };
  }
  return { value: excludesNear ? far : near, roundness: -Infinity };
}
