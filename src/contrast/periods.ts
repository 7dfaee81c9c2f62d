import { type DateFormat, parseDateColumn } from '../data/dates.js';
import { getDatePart } from '../data/steps/date-parts.js';

const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)/;
const NUMBERED_PERIOD = /(?<![a-z])(?:[qhwmp]|quarter|month|week|day|period)[ _-]?(\d+)/;
const NUMBER = /^-?\d+(\.\d+)?$/;

/** Returns the index of the label of `part` that `text` has as a word, in full or as three letters, or -1. */
function findNamedPeriod(text: string, part: 'month' | 'weekday'): number {
  const words: string[] = text.match(/[a-z]+/g) ?? [];
  const labels = (getDatePart(part).labels ?? []).map((label) => label.toLowerCase());
  return labels.findIndex((label) => words.includes(label) || words.includes(label.slice(0, 3)));
}

/** Returns the sort key of a number or of a period such as `2024-03`, `Q1 2024`, `week 7` or `sales-may.csv`. */
function parsePeriodKey(label: string): number[] | undefined {
  if (NUMBER.test(label)) return [Number(label)];
  const year = YEAR.exec(label)?.[0];
  const text = label.toLowerCase().replace(YEAR, ' ');
  const namedPeriods = [findNamedPeriod(text, 'month'), findNamedPeriod(text, 'weekday')].filter((index) => index >= 0);
  const numbers = year ? [year, ...(text.match(/\d+/g) ?? [])] : (NUMBERED_PERIOD.exec(text)?.slice(1) ?? []);
  const key = numbers.map(Number).toSpliced(year ? 1 : 0, 0, ...namedPeriods);
  return key.length > 0 ? key : undefined;
}

export function compareKeys(a: readonly number[], b: readonly number[]): number {
  const index = a.findIndex((value, position) => value !== b[position]);
  return index < 0 ? 0 : a[index] - b[index];
}

/** Returns the indexes of `labels` in chronological order, or undefined unless each is a distinct date, period or number. */
export function sortPeriods(labels: readonly string[], dateFormat?: DateFormat): number[] | undefined {
  const times = parseDateColumn({
    kind: 'categorical',
    name: '',
    categories: labels,
    codes: new Int32Array(),
    dateFormat,
  });
  const keys = times ? Array.from(times, (time) => [time]) : labels.map((label) => parsePeriodKey(label) ?? []);
  if (keys.some(({ length }) => length === 0 || length !== keys[0].length)) return undefined;
  if (new Set(keys.map(String)).size < labels.length) return undefined;
  return [...labels.keys()].sort((a, b) => compareKeys(keys[a], keys[b]));
}
