import { createDiagnostic, type Diagnostic } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import type { CategoricalColumn, Column } from './dataset.js';

export const DAY_MS = 86_400_000;

export type DateFormat = NonNullable<CategoricalColumn['dateFormat']>;
export const DATE_FORMATS: readonly DateFormat[] = ['dmy', 'mdy', 'ymd'];

const MONTH_NAMES = 'january february march april may june july august september october november december'.split(' ');
const MONTH_BY_NAME = new Map(
  MONTH_NAMES.flatMap((name, index) =>
    [3, 4, name.length].map((length) => [name.slice(0, length), index + 1] as const),
  ),
);
const TIME = String.raw`(?:(?:T|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s?([AP]M)?\s?(?:Z|UTC|GMT)?(?:([+-]\d\d):?(\d\d)?)?)?`;
/** Three numbers with one separator. Like `NAMED_DATE`, it captures the three fields and then those of `TIME`. */
const NUMERIC_DATE = new RegExp(
  String.raw`^(?=\d+(?:-\d+-|/\d+/|\.\d+\.))(\d{4}|\d\d?).(\d\d?).(\d{4}|\d\d?)${TIME}$`,
  'i',
);
const NAMED_DATE = new RegExp(
  String.raw`^(\d{4}|\d\d?|[a-z]{3,9})\.?[ /-](\d\d?|[a-z]{3,9})[.,]?[ /-](\d{4}|\d\d?)${TIME}$`,
  'i',
);
/** The usual form in a column of millions of timestamps, with a day that every month has. It needs no capture groups. */
const ISO_SECOND = /^[12]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d$/;
/** As in POSIX, a two-digit year from this one on is in the 20th century. */
const PIVOT_YEAR = 69;
const MINUTE = 60_000;
/** The Gregorian calendar repeats every 400 years. */
const CALENDAR_CYCLE = 146_097 * 24 * 60 * MINUTE;

/** Returns the time at which a day starts in UTC, or NaN if the calendar lacks it. */
function computeDayStart(yearText: string, month: number, dayText: string): number {
  if (yearText.length === 1 || !(month >= 1 && month <= 12) || dayText.length > 2) return Number.NaN;
  const [digits, day] = [Number(yearText), Number(dayText)];
  // Date.UTC maps years below 100 to the 20th century, so it is given the same day one cycle later.
  const year = 400 + digits + (yearText.length === 4 ? 0 : digits < PIVOT_YEAR ? 2000 : 1900);
  const start = Date.UTC(year, month - 1, day);
  return day >= 1 && (day <= 28 || start < Date.UTC(year, month, 1)) ? start - CALENDAR_CYCLE : Number.NaN;
}

/** Returns the milliseconds from midnight UTC of the `TIME` groups in `match`, or NaN if they are out of range. */
function computeTimeOfDay(match: RegExpExecArray): number {
  if (match[4] === undefined) return 0;
  const [, , , , hours, minutes, seconds = '0', fraction, period, zoneHours, zoneMinutes = '0'] = match;
  if (Number(hours) > (period ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 60) return Number.NaN;
  const hour = period ? (Number(hours) % 12) + (period.toUpperCase() === 'PM' ? 12 : 0) : Number(hours);
  const offset = zoneHours ? 60 * Number(zoneHours) + Number(zoneHours[0] + zoneMinutes) : 0;
  const milliseconds = fraction ? Number(fraction.slice(0, 3).padEnd(3, '0')) : 0;
  return (60 * hour + Number(minutes) - offset) * MINUTE + 1000 * Number(seconds) + milliseconds;
}

const readDigitPair = (text: string, index: number): number =>
  10 * (text.charCodeAt(index) - 48) + text.charCodeAt(index + 1) - 48;

function parseIsoSecond(text: string): number {
  const year = 100 * readDigitPair(text, 0) + readDigitPair(text, 2);
  const seconds = 3600 * readDigitPair(text, 11) + 60 * readDigitPair(text, 14) + readDigitPair(text, 17);
  return Date.UTC(year, readDigitPair(text, 5) - 1, readDigitPair(text, 8)) + 1000 * seconds;
}

function parseNamedDate(text: string, format: DateFormat): number {
  const match = NAMED_DATE.exec(text);
  if (!match) return Number.NaN;
  const [, first, second, third] = match;
  const isMonthFirst = MONTH_BY_NAME.has(first.toLowerCase());
  const month = MONTH_BY_NAME.get((isMonthFirst ? first : second).toLowerCase()) ?? Number.NaN;
  const isYearFirst = !isMonthFirst && (first.length === 4 || (format === 'ymd' && third.length < 4));
  const start = isYearFirst
    ? computeDayStart(first, month, third)
    : computeDayStart(third, month, isMonthFirst ? second : first);
  return start + computeTimeOfDay(match);
}

/**
 * Returns the milliseconds since 1970 of a date with an optional time, or NaN. A time without a zone is read as UTC.
 * `format` orders the fields, unless a leading four-digit year or a month name does.
 */
export function parseDate(text: string, format: DateFormat = 'ymd'): number {
  if (ISO_SECOND.test(text)) return parseIsoSecond(text);
  const match = NUMERIC_DATE.exec(text);
  if (!match) return parseNamedDate(text, format);
  const [, first, second, third] = match;
  const isYearFirst = first.length === 4 || format === 'ymd';
  // A version number, such as 1.2.10, is not a date.
  if (text[first.length] === '.' && first.length + second.length + third.length < 6) return Number.NaN;
  if (isYearFirst) return computeDayStart(first, Number(second), third) + computeTimeOfDay(match);
  const [day, month] = format === 'dmy' ? [first, second] : [second, first];
  return computeDayStart(third, Number(month), day) + computeTimeOfDay(match);
}

/** Whether `text` is a date in any format. */
export const isDateText = (text: string): boolean =>
  DATE_FORMATS.some((format) => !Number.isNaN(parseDate(text, format)));

/** Returns the time of each of `texts`, or undefined at the first that is not a date in `format`. */
function parseDates(texts: readonly string[], format: DateFormat): Float64Array | undefined {
  const times = new Float64Array(texts.length);
  for (let index = 0; index < texts.length; index++) {
    times[index] = parseDate(texts[index], format);
    if (Number.isNaN(times[index])) return undefined;
  }
  return times;
}

function computeSpan(times: Float64Array): number {
  return times.reduce((a, b) => Math.max(a, b)) - times.reduce((a, b) => Math.min(a, b));
}

type InferredDates = Float64Array | 'ambiguous' | undefined;

function inferDates({ categories, dateFormat }: CategoricalColumn): InferredDates {
  if (categories.length === 0) return new Float64Array();
  if (!isDateText(categories[0])) return undefined;
  if (categories.every((text) => /^\d{4}/.test(text))) return parseDates(categories, 'ymd');
  const requested = dateFormat && parseDates(categories, dateFormat);
  if (requested) return requested;
  const [dayFirst, monthFirst, yearFirst] = DATE_FORMATS.map((format) => parseDates(categories, format));
  const yearLast = dayFirst ?? monthFirst;
  if (!yearLast) return yearFirst;
  if (monthFirst?.some((time, index) => time !== yearLast[index])) return 'ambiguous';
  // A leading two-digit year is rare, so it is a candidate only if it puts the dates closer together.
  return yearFirst && computeSpan(yearFirst) < computeSpan(yearLast) ? 'ambiguous' : yearLast;
}

/** Subsets of a column's rows share its `categories`, so that each column is parsed once. */
const dateCache = new WeakMap<readonly string[], Map<DateFormat | undefined, InferredDates>>();

function getDates(column: CategoricalColumn): InferredDates {
  return dateCache
    .getOrInsert(column.categories, new Map())
    .getOrInsertComputed(column.dateFormat, () => inferDates(column));
}

/**
 * Returns the time of each category, with one order of day, month and year for the whole column. Returns undefined if a
 * category is not a date, or if the order is ambiguous. The result is cached, and must not be modified.
 */
export function parseDateColumn(column: CategoricalColumn): Float64Array | undefined {
  const dates = getDates(column);
  return dates === 'ambiguous' ? undefined : dates;
}

/** Whether `column` holds dates that can be read in more than one order. */
export const hasAmbiguousDates = (column: Column): boolean =>
  column.kind === 'categorical' && getDates(column) === 'ambiguous';

export const createAmbiguousDatesError = (column: string, example: string): InputError =>
  new InputError(
    'ambiguous-dates',
    'In column {column}, the order of day, month and year is ambiguous, as in {example}. Set {@dateFormat} to dmy, mdy or ymd.',
    { column, example },
  );

export const isDateColumn = (column: Column): column is CategoricalColumn =>
  column.kind === 'categorical' && (Boolean(parseDateColumn(column)?.length) || hasAmbiguousDates(column));

/** Returns `columns` without those of ambiguous dates, and a note if there are any. */
export function excludeAmbiguousDates(columns: readonly Column[]): { columns: Column[]; notes: Diagnostic[] } {
  const names = columns.filter(hasAmbiguousDates).map(({ name }) => name);
  const template =
    'Excluded {columns}, where the order of day, month and year is ambiguous. Set {@dateFormat} to dmy, mdy or ymd.';
  return {
    columns: columns.filter((column) => !hasAmbiguousDates(column)),
    notes: names.length > 0 ? [createDiagnostic('ambiguous-dates-excluded', template, { columns: names })] : [],
  };
}

/** Returns `columns` without the dates that are nearly all distinct, and a note if there are any. */
export function excludeUniqueDates(columns: readonly Column[]): { columns: Column[]; notes: Diagnostic[] } {
  const isUnique = (column: Column) => column.kind === 'categorical' && column.isNearlyUnique;
  const names = columns.filter(isUnique).map(({ name }) => name);
  const template = 'Excluded as distinct dates, which only subgroups test: {columns} ({@keepColumns}).';
  return {
    columns: columns.filter((column) => !isUnique(column)),
    notes: names.length > 0 ? [createDiagnostic('unique-dates-excluded', template, { columns: names })] : [],
  };
}

/** How much of an ISO 8601 time the start of a year, month, day, hour, minute and second keeps. */
const PERIOD_PREFIX_LENGTHS = [4, 7, 10, 13, 16, 19, 23];
const START_OF_YEAR = '0000-01-01T00:00:00.000';

/** Returns, in ISO 8601, the start of the longest period that begins after `after` and no later than `until`. */
export function formatRoundestDate(after: number, until: number): string {
  const text = new Date(until).toISOString();
  const starts = PERIOD_PREFIX_LENGTHS.map((length) => text.slice(0, length) + START_OF_YEAR.slice(length));
  const start = starts.find((candidate) => parseDate(candidate) > after) ?? starts[starts.length - 1];
  return start.replace(/(T00:00:00\.000|:00\.000|\.000)$/, '').replace('T', ' ');
}
