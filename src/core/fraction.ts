/** A fraction: `0.12`, `'0.12'` or `'12%'`. It denotes the decimal as written, with no rounding. */
export type Fraction = number | string;

export interface Rational {
  numerator: bigint;
  denominator: bigint;
}

const DECIMAL = /^(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d{1,3}))?\s*(%?)$/i;

/** Returns the exact value of `fraction`, or undefined if it is not a decimal. */
export function parseFraction(fraction: Fraction): Rational | undefined {
  const match = DECIMAL.exec(String(fraction).trim());
  if (!match) return undefined;
  const [, integerDigits, decimals, exponent = '0', percent] = match;
  const power = Number(exponent) - decimals.length - (percent ? 2 : 0);
  return {
    numerator: BigInt(integerDigits + decimals) * 10n ** BigInt(Math.max(power, 0)),
    denominator: 10n ** BigInt(Math.max(-power, 0)),
  };
}

/** Like `parseFraction`, for a validated `fraction`. */
function toRational(fraction: Fraction): Rational {
  const rational = parseFraction(fraction);
  if (!rational) throw new TypeError(`fraction must be a decimal; got ${fraction}`);
  return rational;
}

/** Returns the smallest count that is at least `fraction` of `total`. */
export function ceilCount(fraction: Fraction, total: number): number {
  const { numerator, denominator } = toRational(fraction);
  return Number((numerator * BigInt(total) + denominator - 1n) / denominator);
}

/** Returns the largest count that is at most `fraction` of `total`. */
export function floorCount(fraction: Fraction, total: number): number {
  const { numerator, denominator } = toRational(fraction);
  return Number((numerator * BigInt(total)) / denominator);
}

/** Returns the double nearest to `fraction`, for display and for inexact uses. */
export function fractionToNumber(fraction: Fraction): number {
  const { numerator, denominator } = toRational(fraction);
  return Number(`${numerator}e-${String(denominator).length - 1}`);
}

/** Returns the smallest ratio that is at least `fraction` and whose denominator is at most `maxDenominator`. */
export function ceilToRatio(fraction: Fraction, maxDenominator: number): [numerator: number, denominator: number] {
  const { numerator, denominator } = toRational(fraction);
  // The last two convergents of the continued fraction.
  let [previousNumerator, previousDenominator, currentNumerator, currentDenominator] = [0n, 1n, 1n, 0n];
  for (let [a, b] = [numerator, denominator]; b > 0n; [a, b] = [b, a % b]) {
    if (previousDenominator + (a / b) * currentDenominator > BigInt(maxDenominator)) {
      if (currentNumerator * denominator >= numerator * currentDenominator) break;
      const steps = (BigInt(maxDenominator) - previousDenominator) / currentDenominator;
      return [
        Number(previousNumerator + steps * currentNumerator),
        Number(previousDenominator + steps * currentDenominator),
      ];
    }
    [previousNumerator, previousDenominator, currentNumerator, currentDenominator] = [
      currentNumerator,
      currentDenominator,
      previousNumerator + (a / b) * currentNumerator,
      previousDenominator + (a / b) * currentDenominator,
    ];
  }
  return [Number(currentNumerator), Number(currentDenominator)];
}
