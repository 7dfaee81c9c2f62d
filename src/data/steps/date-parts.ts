import { InputError, UsageError } from '../../core/errors.js';
import type { CategoricalColumn } from '../dataset.js';
import type { Times } from './times.js';

interface DatePart {
  /** Returns the number of the part. It starts at 1 where `labels` exist. */
  getNumber(date: Date): number;
  labels?: readonly string[];
  /** A part that this one determines. */
  implies?: string;
}

const DATE_PARTS = {
  weekday: {
    getNumber: (date) => date.getUTCDay() || 7,
    labels: 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' '),
    implies: 'weekend',
  },
  weekend: { getNumber: (date) => (date.getUTCDay() % 6 === 0 ? 2 : 1), labels: ['no', 'yes'] },
  hour: { getNumber: (date) => date.getUTCHours() },
  month: {
    getNumber: (date) => date.getUTCMonth() + 1,
    labels: 'January February March April May June July August September October November December'.split(' '),
    implies: 'quarter',
  },
  quarter: { getNumber: (date) => Math.floor(date.getUTCMonth() / 3) + 1, labels: ['Q1', 'Q2', 'Q3', 'Q4'] },
  year: { getNumber: (date) => date.getUTCFullYear() },
} satisfies Record<string, DatePart>;

const HOUR = 3_600_000;

export type DatePartName = keyof typeof DATE_PARTS;

/** A column, or a part of the dates in it. */
export interface ColumnRef {
  column: string;
  part?: DatePartName;
}

export const getDatePart = (name: DatePartName): DatePart => DATE_PARTS[name];

/** Parses `weekday(Date)` as a date part, and any other text as the name of a column. */
export function parseColumnRef(text: string): ColumnRef {
  const [, name = '', column = ''] = /^(\w+)\s*\((.+)\)$/s.exec(text.trim()) ?? [];
  const part = name.toLowerCase();
  return Object.hasOwn(DATE_PARTS, part) ? { column: column.trim(), part: part as DatePartName } : { column: text };
}

/** Like `parseColumnRef`, but throws UsageError unless `text` is a date part. */
export function parseDatePart(text: string): ColumnRef {
  const ref = parseColumnRef(text);
  if (ref.part) return ref;
  throw new UsageError(
    'invalid-date-part',
    '{@derive} must be date parts such as "weekday(Date)", quoted in a shell; got {text}. The parts are {parts}.',
    { text, parts: { literal: Object.keys(DATE_PARTS).join(', ') } },
  );
}

/** Returns the part `name` of `column`, whose categories have the `times`. Its categories are in calendar order. */
export function deriveDatePart(name: DatePartName, column: CategoricalColumn, times: Times): CategoricalColumn {
  if (!(name === 'hour' ? times.hasTimesOfDay : times.hasDates)) {
    throw new InputError('date-part-unavailable', 'Column {column} has no {content}, so it has no {part}.', {
      column: column.name,
      content: { literal: name === 'hour' ? 'times of day' : 'dates' },
      part: { literal: name },
    });
  }
  const { getNumber, labels, implies } = getDatePart(name);
  const date = new Date();
  const numbers = new Int32Array(times.values.length);
  const numberSet = new Set<number>();
  // No part changes within an hour, and neighbouring categories are usually in the same one.
  for (let code = 0, previousHour = Number.NaN, number = -1; code < numbers.length; code++) {
    const hour = Math.floor(times.values[code] / HOUR);
    if (hour !== previousHour) {
      number = Number.isNaN(date.setTime(times.values[code])) ? -1 : getNumber(date);
      numberSet.add(number);
    }
    numbers[code] = number;
    previousHour = hour;
  }
  const distinctNumbers = [...numberSet].filter((number) => number >= 0).sort((a, b) => a - b);
  const codeByCategory = numbers.map((number) => distinctNumbers.indexOf(number));
  return {
    kind: 'categorical',
    name: `${name}(${column.name})`,
    categories: distinctNumbers.map((number) => labels?.[number - 1] ?? String(number)),
    codes: mapCodes(column.codes, codeByCategory),
    isOrdered: true,
    ...(implies && { hierarchy: `${implies}(${column.name})` }),
  };
}

/** Returns `newCodes[code]` for each of `codes`. A missing value stays -1. */
export function mapCodes(codes: Int32Array, newCodes: ArrayLike<number>): Int32Array {
  const mapped = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) mapped[row] = codes[row] < 0 ? -1 : newCodes[codes[row]];
  return mapped;
}
