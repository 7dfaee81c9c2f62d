import type { Measure } from '../measure.js';

export const PAPER_SOURCE = 'Huynh et al. (2007)';
export const ARULES_SOURCE = 'arules 1.7.14';
export const ZERO_MARGIN = 'na = 0 or na = n or nb = 0 or nb = n';

/** Returns `records` with `defaults` applied to the fields that they do not set. */
export function defineMeasures(
  defaults: Pick<Measure, 'subject' | 'nature' | 'source'>,
  records: Measure[],
): Measure[] {
  return records.map((record) => ({ ...defaults, ...record }));
}

/** Returns √`square` with the sign of `signed`. Taking the root last keeps equal values bit-identical. */
export function computeSignedRoot(signed: number, square: number): number {
  return signed < 0 ? 0 - Math.sqrt(square) : Math.sqrt(square);
}
