import type { DatesCondition, IntervalCondition } from './condition.js';
import { parseDate } from './dates.js';

/** A range of numbers, or of dates in milliseconds. An absent bound is infinite. */
export interface NumericRange {
  lower: number;
  upper: number;
  lowerOpen?: boolean;
  upperOpen?: boolean;
}

export function toNumericRange(condition: IntervalCondition | DatesCondition): NumericRange {
  if (condition.kind === 'interval') {
    const { lower, upper, lowerOpen, upperOpen } = condition;
    return { lower: lower ?? -Infinity, upper: upper ?? Infinity, lowerOpen, upperOpen };
  }
  const { from, before } = condition;
  return {
    lower: from === null ? -Infinity : parseDate(from),
    upper: before === null ? Infinity : parseDate(before),
    upperOpen: true,
  };
}

export function isInRange(value: number, { lower, upper, lowerOpen, upperOpen }: NumericRange): boolean {
  return (lowerOpen ? value > lower : value >= lower) && (upperOpen ? value < upper : value <= upper);
}
