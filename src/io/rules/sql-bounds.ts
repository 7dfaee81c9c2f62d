// Formats comparisons with numbers and times, so that every database agrees with Rulescope at the bound.
import { getAdjacentFloat32, toShortestFloat32 } from '../../core/float32.js';
import type { SourceType } from '../../data/dataset.js';
import type { Dialect } from './sql-dialects.js';

/** A decimal of at most this many digits converts to the nearest double in every database. */
const MAX_EXACT_DIGITS = 15;

/** With an exponent, a literal is a double in every dialect. Without one, DuckDB and MySQL read a decimal. */
export const formatDouble = (value: number): string => (String(value).includes('e') ? String(value) : `${value}e0`);

export function formatNumber(value: number): string {
  const isExact = Number.isSafeInteger(value) || String(value).replace(/\D/g, '').length <= MAX_EXACT_DIGITS;
  return isExact ? String(value) : formatDouble(value);
}

/**
 * Returns a comparison of `column` with `bound`. A 32-bit float is read as its shortest decimal, and databases compare
 * its exact value, so its bound moves to a number between the last float that passes and the first that fails.
 */
export function formatBoundSql(
  column: string,
  operator: '<' | '<=' | '>' | '>=',
  bound: number,
  sourceType?: SourceType,
): string {
  const nearest = Math.fround(bound);
  const shortest = sourceType === 'float32' && Number.isFinite(nearest) ? toShortestFloat32(nearest) : undefined;
  if (shortest === undefined || (nearest === bound && shortest === bound))
    return `${column} ${operator} ${formatNumber(bound)}`;
  const isNearestBelow = operator === '<=' || operator === '>' ? shortest <= bound : shortest < bound;
  const adjacent = getAdjacentFloat32(nearest, isNearestBelow ? 1 : -1);
  const midpoint = Number.isFinite(adjacent) ? (nearest + adjacent) / 2 : 2 * nearest;
  return `${column} ${operator} ${formatDouble(Number(midpoint.toPrecision(12)))}`;
}

/** Returns a test that is correct for a date or timestamp type, and for ISO 8601 text with `T` or a space. */
export function formatDateBoundSql(
  column: string,
  operator: '>=' | '<',
  date: string,
  { quoteString, hasOffsets }: Dialect,
  sourceType?: SourceType,
): string {
  // Without an offset, a literal would be in the time zone of the session.
  const offset = hasOffsets && sourceType === 'timestamptz' ? '+00' : '';
  const compare = (relation: string, bound: string) => `${column} ${relation} ${quoteString(bound)}`;
  const [day, time] = date.split(/[ T]/);
  if (time === undefined && !offset) return compare(operator, day);
  const formatTime = (text = '00:00') => (offset && text.length === 5 ? `${text}:00` : text) + offset;
  const [withSpace, withT] = [`${day} ${formatTime(time)}`, `${day}T${formatTime(time)}`];
  const midnight = `${day}T${formatTime()}`;
  return operator === '>='
    ? `(${compare('>=', withT)} OR ${compare('>=', withSpace)} AND ${compare('<', midnight)})`
    : `(${compare('<', withSpace)} OR ${compare('<', withT)} AND ${compare('>=', midnight)})`;
}

const TIMESTAMP_LABEL = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d)?)?$/;

/** Returns the texts that SQLite may hold for the timestamp `label`. A timestamp type converts all to one value. */
export function listTimestampTexts(label: string, { hasOffsets }: Dialect): string[] {
  const [match, day, time = '00:00:00', digits = '', offset] = TIMESTAMP_LABEL.exec(label) ?? [];
  if (!match) return [label];
  const utc = new Date(`${day}T${time}${offset ?? 'Z'}`).toISOString().slice(0, 19);
  const fractions = [digits, digits.padEnd(6, '0')].map((text) => text && `.${text}`);
  if (!hasOffsets) return [utc.replace('T', ' ') + fractions[0]];
  const texts = [utc.replace('T', ' '), utc].flatMap((start) =>
    fractions.flatMap((fraction) => (offset ? ['+00', '+00:00', 'Z'] : ['']).map((end) => start + fraction + end)),
  );
  return [...new Set([...texts, label])];
}
