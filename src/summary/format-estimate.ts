import { formatRatio, formatValue } from '../core/text.js';
import { getConditionColumn } from '../data/condition.js';
import type { Summary, SummaryRule } from './recommendations.js';

const MIN_MEAN_DIGITS = 3;
const MAX_MEAN_DIGITS = 12;

/** A summary rule's expected value, the bounds of its interval, and the base rate or the overall mean. */
export type SummaryEstimate<Value> = Record<'expected' | 'low' | 'high' | 'overall', Value>;

export function getEstimate(rule: SummaryRule, { numericTarget }: Summary['summaryInfo']): SummaryEstimate<number> {
  const { n, nb, expectedConfidence, confidenceInterval, expectedMean, meanInterval } = rule;
  const [low, high] = meanInterval ?? confidenceInterval ?? [Number.NaN, Number.NaN];
  const expected = expectedMean ?? expectedConfidence ?? Number.NaN;
  return { expected, low, high, overall: meanInterval ? (numericTarget?.mean ?? Number.NaN) : nb / n };
}

/** Formats the estimate of `rule`: confidences as percentages, and means as numbers. */
export function formatEstimate(rule: SummaryRule, info: Summary['summaryInfo']): SummaryEstimate<string> {
  const { meanInterval } = rule;
  const estimate = getEstimate(rule, info);
  const values = [estimate.expected, estimate.low, estimate.high, estimate.overall];
  const [expected, low, high, overall] = values.map((value) => {
    if (!meanInterval) return formatRatio(value);
    // Means far from zero need enough digits to tell the bounds apart.
    const digits = Math.ceil(Math.log10(Math.abs(meanInterval[1]) / (meanInterval[1] - meanInterval[0]))) + 1;
    return formatValue(
      value,
      Number.isFinite(digits) ? Math.min(MAX_MEAN_DIGITS, Math.max(MIN_MEAN_DIGITS, digits)) : MIN_MEAN_DIGITS,
    );
  });
  return { expected, low, high, overall };
}

/** Returns the noun for what `rule` counts. */
export const getRowNoun = ({ antecedent, consequent }: SummaryRule): string =>
  [...antecedent, ...consequent].some((condition) => getConditionColumn(condition) === undefined) ? 'basket' : 'row';
