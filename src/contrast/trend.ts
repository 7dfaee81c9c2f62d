import type { Counts } from '../measures/measure.js';
import { type DirectedComparison, sumCounts } from './comparisons.js';
import type { Trend } from './result.js';

/** A trend turns back only if the confidence returns by this many standard errors. */
const MIN_TURN_Z = 3;

const getConfidence = (tables: readonly Counts[]): number => sumCounts(tables).nab / sumCounts(tables).na;

/** Whether the confidence at the end of `side` has returned more than halfway to that of `otherSide`, which adjoins its start. */
function turnsBack(side: readonly Counts[], otherSide: readonly Counts[]): boolean {
  const [origin, confidence] = [getConfidence(otherSide), getConfidence(side)];
  return side.some((_, index) => {
    const [near, far] = [sumCounts(side.slice(0, index)), sumCounts(side.slice(index))];
    const decline = near.nab / near.na - far.nab / far.na;
    const standardError = Math.sqrt(confidence * (1 - confidence) * (1 / near.na + 1 / far.na));
    return decline / (near.nab / near.na - origin) > 0.5 && Math.abs(decline) > MIN_TURN_Z * standardError;
  });
}

/** Classifies the course of a rule over the periods of `tables`, given the `comparison` in which it differs the most. */
export function classifyTrend(tables: readonly Counts[], { start, end, isHigher }: DirectedComparison): Trend {
  if (start > 0 && end < tables.length) return isHigher ? 'peak' : 'dip';
  const boundary = start > 0 ? start : end;
  const isRising = isHigher === start > 0;
  const [earlier, later] = [tables.slice(0, boundary), tables.slice(boundary)];
  const [higher, lower] = isRising ? [later, earlier.toReversed()] : [earlier.toReversed(), later];
  if (turnsBack(higher, lower)) return 'peak';
  if (turnsBack(lower, higher)) return 'dip';
  return isRising ? 'rising' : 'falling';
}
