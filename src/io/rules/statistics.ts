import type { Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { parseNumber } from '../../core/parse-number.js';
import { prefixDiagnostic } from '../source.js';

export const COUNT_STATISTICS = ['n', 'na', 'nb', 'nab', 'counterExamples', 'count'] as const;
export const RATIO_STATISTICS = ['support', 'antecedentSupport', 'consequentSupport', 'confidence', 'lift'] as const;

export type RatioStatistic = (typeof RATIO_STATISTICS)[number];
export type Statistic = (typeof COUNT_STATISTICS)[number] | RatioStatistic;

/** The counts and measures in a rule file, as columns. NaN is an empty cell. */
export interface RuleStatistics {
  size: number;
  columns: Partial<Record<Statistic, ArrayLike<number>>>;
  /** n, if the file declares it once for all rules. */
  n?: number;
  /** Returns the location of `rule` in the file, such as "Row 7". */
  getLocation(rule: number): Diagnostic;
}

/** Returns `diagnostic` as an InputError at the location of `rule`. */
export function createRuleError(statistics: RuleStatistics, rule: number, diagnostic: Diagnostic): InputError {
  return new InputError(prefixDiagnostic(diagnostic, 'location', statistics.getLocation(rule)));
}

/** For each statistic, the maximum absolute error of a written value. */
export type Tolerance = Record<RatioStatistic, (value: number) => number>;

/** Covers 15 significant digits, which R writes, and the last bits of a computed double. */
const getFloatTolerance = (value: number) => 6e-15 * value;

const createTolerance = (getErrorBound: (statistic: RatioStatistic) => Tolerance[RatioStatistic]) =>
  Object.fromEntries(RATIO_STATISTICS.map((statistic) => [statistic, getErrorBound(statistic)])) as Tolerance;

/** The tolerance for statistics written at full precision. */
export const EXACT_TOLERANCE: Tolerance = createTolerance(() => getFloatTolerance);

/** Returns the maximum number of decimals and of significant digits among `values`. */
export function getPrecision(values: ArrayLike<number> = []): { decimals: number; digits: number } {
  let [decimals, digits] = [0, 0];
  for (let index = 0; index < values.length && digits < 15; index++) {
    if (!(values[index] > 0 && Number.isFinite(values[index]))) continue;
    const [mantissa, exponent] = values[index].toExponential().split('e');
    const digitCount = mantissa.replace('.', '').length;
    digits = Math.max(digits, digitCount);
    decimals = Math.max(decimals, digitCount - 1 - Number(exponent));
  }
  return { decimals, digits };
}

/** Returns the tolerance for statistics rounded to some decimals or digits: half a unit in the last place. */
export function createRoundingTolerance({ columns }: RuleStatistics): Tolerance {
  return createTolerance((statistic) => {
    const precision = getPrecision(columns[statistic]);
    // A column of integers, such as confidences that are all 1, does not reveal its rounding.
    const { decimals, digits } = precision.decimals > 0 ? precision : getPrecision(columns.support);
    return (value) =>
      getFloatTolerance(value) + 0.5 * 10 ** Math.max(-decimals, Math.floor(Math.log10(value)) + 1 - digits);
  });
}

/** The interval that must contain a count or a support, given the statistics of one rule. */
export class FeasibleRange {
  low = 0;
  high = Infinity;
  private readonly statistics: RuleStatistics;
  private readonly tolerance: Tolerance;
  private rule = 0;

  constructor(statistics: RuleStatistics, tolerance: Tolerance) {
    this.statistics = statistics;
    this.tolerance = tolerance;
  }

  /** Selects `rule`, and resets the range to `declaredValue`, or to [0, Infinity] if that is NaN. */
  reset(rule: number, declaredValue = Number.NaN): this {
    this.rule = rule;
    this.low = Number.isNaN(declaredValue) ? 0 : declaredValue;
    this.high = Number.isNaN(declaredValue) ? Infinity : declaredValue;
    return this;
  }

  /** Intersects the range with `factor` times `statistic`. */
  intersectProduct(factor: number, statistic: RatioStatistic): this {
    const value = this.statistics.columns[statistic]?.[this.rule] ?? Number.NaN;
    const errorBound = this.tolerance[statistic](value);
    return this.intersect(factor * (value - errorBound), factor * (value + errorBound));
  }

  /** Intersects the range with [`low`, `high`] divided by `statistic`, unless `low` is 0. */
  intersectQuotient(low: number, high: number, statistic: RatioStatistic): this {
    const value = this.statistics.columns[statistic]?.[this.rule] ?? Number.NaN;
    const errorBound = this.tolerance[statistic](value);
    return low > 0 ? this.intersect(low / (value + errorBound), high / Math.max(value - errorBound, 0)) : this;
  }

  countIntegers(): number {
    return Math.max(Math.floor(this.high) - Math.ceil(this.low) + 1, 0) || 0;
  }

  private intersect(low: number, high: number): this {
    if (low > this.low) this.low = low;
    if (high < this.high) this.high = high;
    return this;
  }
}

/** The missing-value markers of R, pandas and spreadsheets. */
const MISSING = /^(|NA|NaN|N\/A|#N\/A|null|none|<NA>)$/i;
const INFINITE = /^([+-]?)(inf|infinity|∞)$/i;
const GROUPED_INTEGER = /^[1-9]\d{0,2}([,.'’ \u00a0\u202f])\d{3}(?:\1\d{3})*$/;

/** Returns the number in `cell`: NaN if it is missing, and undefined if it is not numeric. */
export function parseNumberCell(cell: unknown): number | undefined {
  if (typeof cell === 'number' || typeof cell === 'bigint') return Number(cell);
  if (typeof cell !== 'string') return cell === null || cell === undefined ? Number.NaN : undefined;
  const value = +cell;
  if (value > 0) return value;
  const text = cell.trim();
  if (MISSING.test(text)) return Number.NaN;
  if (INFINITE.test(text)) return Number(text.replace(INFINITE, '$1Infinity'));
  const decimalMark = text.lastIndexOf(',') > text.lastIndexOf('.') ? ',' : '.';
  if (!text.endsWith('%')) return parseNumber(text, decimalMark);
  const percent = parseNumber(text.slice(0, -1).trim(), decimalMark);
  return percent && Number((percent / 100).toPrecision(15));
}

/**
 * `parseNumberCell` for a count, where "8,124" and "8.124" have thousands separators. "8.000" is ambiguous: with
 * `decimalMark` ".", it is 8.
 */
export function parseCountCell(cell: unknown, decimalMark?: string): number | undefined {
  if (typeof cell !== 'string' || cell.length < '1,000'.length) return parseNumberCell(cell);
  const grouped = GROUPED_INTEGER.exec(cell.trim());
  return grouped && grouped[1] !== decimalMark ? Number(cell.replace(/\D/g, '')) : parseNumberCell(cell);
}

/** Whether a count could have been written with three decimals. */
export const endsInThreeZeros = (cell: unknown): boolean =>
  typeof cell === 'string' && cell.length > 4 && /[.,]000\s*$/.test(cell);
