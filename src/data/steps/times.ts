import { InputError } from '../../core/errors.js';
import type { CategoricalColumn } from '../dataset.js';
import {
  createAmbiguousDatesError,
  DAY_MS,
  hasAmbiguousDates,
  isDateText,
  parseDate,
  parseDateColumn,
} from '../dates.js';

const TIME_OF_DAY = /^\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\s?(?:[AP]M)?$/i;
const ZONE_OFFSET = /(?<=\d:\d\d(?:[.,]\d+)?\s?(?:[AP]M)?)\s?(?:Z|UTC|GMT)?[+-]\d\d(?::?\d\d)?$/i;
const COMPACT_DATE = /^((?:19|20)\d\d)(\d\d)(\d\d)$/;
const MISSING_MARKER = /^(?:\?|#?n\/?a|nan|nat|null|none)$/i;

/** The times in a column, as a local clock showed them. */
export interface Times {
  /** By category: the milliseconds since 1970, or NaN for a missing-value marker. A time of day is on 1 January 1970. */
  values: Float64Array;
  hasDates: boolean;
  hasTimesOfDay: boolean;
}

/** Rewrites `text` so that `parseDate` returns its local time: 23:00 on a Friday is a Friday in any zone. */
function toLocalDateText(text: string): string {
  if (text.length === 8 && COMPACT_DATE.test(text)) return text.replace(COMPACT_DATE, '$1-$2-$3');
  const localText = /[+-]\d\d(?::?\d\d)?$/.test(text) ? text.replace(ZONE_OFFSET, '') : text;
  return TIME_OF_DAY.test(localText) ? `1970-01-01 ${localText}` : localText;
}

export const isTimeOfDay = (text: string): boolean => TIME_OF_DAY.test(text.replace(ZONE_OFFSET, ''));

/** Whether the first value of `column` is a date or a time of day. */
export function startsWithTime({ categories }: CategoricalColumn): boolean {
  const text = categories.find((category) => !MISSING_MARKER.test(category));
  return text !== undefined && isDateText(toLocalDateText(text));
}

/** Parses the dates or times of `column`. Throws InputError if a value is neither, or if their format is ambiguous. */
export function parseTimes(column: CategoricalColumn): Times {
  const { name, categories } = column;
  const texts = categories.filter((text) => !MISSING_MARKER.test(text));
  const localColumn = { ...column, categories: texts.map(toLocalDateText) };
  const times = parseDateColumn(localColumn);
  if (times) {
    let index = 0;
    return {
      values:
        texts.length === categories.length
          ? times
          : Float64Array.from(categories, (text) => (text === texts[index] ? times[index++] : Number.NaN)),
      hasDates: texts.length === 0 || !isTimeOfDay(texts[0]),
      hasTimesOfDay: texts.length === 0 || texts.some((text) => text.includes(':')),
    };
  }
  if (hasAmbiguousDates(localColumn)) throw createAmbiguousDatesError(name, texts[0]);
  const value = texts.find((text) => !isDateText(toLocalDateText(text)));
  if (value === undefined) {
    const template = 'Column {column} mixes dates with different orders of day, month and year. Use one format.';
    throw new InputError('mixed-date-formats', template, { column: name });
  }
  throw new InputError(
    'invalid-date',
    'Column {column} must hold dates or times; got {value}. Correct it, or list it in {@missing}.',
    { column: name, value },
  );
}

/** Returns the period [start, end) that `text` names: a year, a month, a day, a minute or a second. */
export function parsePeriod(text: string, dateFormat: CategoricalColumn['dateFormat']): [number, number] | undefined {
  const [, year, month] = /^(\d{4})(?:-(\d\d))?$/.exec(text) ?? [];
  if (year !== undefined) {
    const start = parseDate(`${year}-${month ?? '01'}-01`);
    const end = new Date(start).setUTCMonth(month === undefined ? 12 : Number(month));
    return Number.isNaN(start) ? undefined : [start, end];
  }
  const categories = [toLocalDateText(text)];
  const start = parseDateColumn({
    kind: 'categorical',
    name: '',
    categories,
    codes: new Int32Array(),
    dateFormat,
  })?.[0];
  const duration = /:\d\d[.,]\d/.test(text) ? 1 : /:\d\d:/.test(text) ? 1000 : text.includes(':') ? 60_000 : DAY_MS;
  return start === undefined ? undefined : [start, start + duration];
}
