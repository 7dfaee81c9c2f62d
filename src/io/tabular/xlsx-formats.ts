// Interprets the number formats of a workbook (ECMA-376 Part 1, 18.8.30 and 18.8.31), which give its numbers their types.
import type { Cell } from '../inference/records.js';
import { DAY_SECONDS, formatTime, formatTimestamp } from './temporal.js';

export interface NumberFormat {
  type: 'float64' | 'percent' | 'duration' | 'date' | 'time' | 'string';
  /** For a zero-padded code, the literal text before, between and after its digits. */
  literals?: string[];
}

export const GENERAL_FORMAT: NumberFormat = { type: 'float64' };

/** The ranges of built-in format ids that are not plain numbers, including the East Asian dates and times. */
const BUILT_IN_TYPES: [first: number, last: number, type: NumberFormat['type']][] = [
  [9, 10, 'percent'],
  [14, 17, 'date'],
  [18, 21, 'time'],
  [22, 22, 'date'],
  [32, 33, 'time'],
  [27, 36, 'date'],
  [45, 47, 'duration'],
  [50, 58, 'date'],
];

export function getBuiltInFormat(id: number): NumberFormat {
  const range = BUILT_IN_TYPES.find(([first, last]) => id >= first && id <= last);
  return range ? { type: range[2] } : GENERAL_FORMAT;
}

/** A quoted literal, a bracketed directive, an escaped or a padding character, or any other character. */
const TOKEN = /"[^"]*"?|\[[^\]]*\]?|[\\_*].|./gs;

export function parseFormatCode(code: string): NumberFormat {
  const allTokens: string[] = code.match(TOKEN) ?? [];
  const tokens = allTokens.includes(';') ? allTokens.slice(0, allTokens.indexOf(';')) : allTokens;
  const symbols = tokens.filter((token) => token.length === 1).join('');
  if (tokens.some((token) => /^\[(?:h+|m+|s+)\]$/i.test(token))) return { type: 'duration' };
  if (/[dy]/i.test(symbols)) return { type: 'date' };
  if (/h/i.test(symbols)) return { type: 'time' };
  if (/s/i.test(symbols)) return { type: 'duration' };
  if (/m/i.test(symbols)) return { type: 'date' };
  if (symbols.includes('%')) return { type: 'percent' };
  if (!/^[ (]*0[ ()/-]*0[0 ()/-]*$/.test(symbols)) return GENERAL_FORMAT;
  const literals = [''];
  for (const token of tokens) {
    if (token === '0') literals.push('');
    else if (!/^[[_*]/.test(token)) literals[literals.length - 1] += token.replace(/^\\|"/g, '');
  }
  return { type: 'string', literals };
}

/** Returns the non-negative integer `value` with one digit between each pair of `literals`. Surplus digits go first. */
function formatPaddedCode(value: number, literals: string[]): string {
  const digits = String(value).padStart(literals.length - 1, '0');
  const surplus = digits.length - literals.length + 1;
  const suffixes = literals.slice(1).map((literal, index) => digits[surplus + index] + literal);
  return literals[0] + digits.slice(0, surplus) + suffixes.join('');
}

/** The serial number of 1970-01-01 in each date system. */
export const EPOCHS = { 1900: 25_569, 1904: 24_107 };
/** The 1900 system has a 29 February 1900, with this serial number, so that earlier dates are a day off. */
const FICTITIOUS_LEAP_DAY = 60;
/** Under a time format, a smaller value is a time past 24:00, and a larger one is a date whose day is hidden. */
const MAX_TIME_DAYS = 366;

/** Returns the cell for the number `value` under `format`. Times are rounded to milliseconds, as in Excel. */
export function applyNumberFormat(value: number, { type, literals }: NumberFormat, epoch: number): Cell {
  if (literals) return Number.isSafeInteger(value) && value >= 0 ? formatPaddedCode(value, literals) : value;
  if (type === 'float64' || type === 'percent') return value;
  const milliseconds = Math.round(value * DAY_SECONDS * 1000);
  if (type === 'duration') return milliseconds / 3_600_000;
  const seconds = Math.floor(milliseconds / 1000);
  const nanoseconds = 1e6 * (milliseconds - 1000 * seconds);
  if (value >= 0 && value < (type === 'time' ? MAX_TIME_DAYS : 1)) return formatTime(seconds, nanoseconds);
  const isBeforeLeapDay = epoch === EPOCHS[1900] && value >= 1 && value < FICTITIOUS_LEAP_DAY;
  return formatTimestamp(seconds - (epoch - Number(isBeforeLeapDay)) * DAY_SECONDS, nanoseconds);
}
