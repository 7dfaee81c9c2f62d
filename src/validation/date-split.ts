import { createDiagnostic, type Note } from '../core/diagnostics.js';
import { InputError, UsageError } from '../core/errors.js';
import { listIndexes } from '../core/typed-arrays.js';
import { type CategoricalColumn, type Dataset, takeRows } from '../data/dataset.js';
import { createAmbiguousDatesError, DAY_MS, isDateColumn, parseDate, parseDateColumn } from '../data/dates.js';
import { findNameIndex } from '../data/names.js';
import { sumWeights } from '../data/weights.js';
import type { HoldoutSplit } from './holdout-split.js';

/** The parsed value of `testAfter`. */
export interface DateSplit {
  column?: string;
  date: string;
  /** The time of the last training row at the latest. For a date without a time, it is the end of that day. */
  maxTime: number;
}

/** Parses `DATE` or `COLUMN=DATE`, where the date starts with its year. Returns undefined if `text` is neither. */
export function parseDateSplit(text: string): DateSplit | undefined {
  const [, column, date = ''] = /^(?:(.+)=)?\s*(\d{4}[^=]+)$/s.exec(text.trim()) ?? [];
  const time = parseDate(date);
  if (Number.isNaN(time)) return undefined;
  return { column: column?.trim(), date, maxTime: date.includes(':') ? time : time + DAY_MS - 1 };
}

function findDateColumn(data: Dataset, name: string | undefined): CategoricalColumn {
  const allColumns = [...(data.kind === 'table' ? data.columns : []), ...(data.ids ?? []), ...(data.rowLabels ?? [])];
  const columns = [...new Map(allColumns.map((column) => [column.name, column])).values()];
  const names = columns.map((column) => column.name);
  const named = name === undefined ? undefined : columns[findNameIndex(names, name, 'testAfter')];
  const candidates = (named ? [named] : columns).filter(isDateColumn);
  if (candidates.length === 1) return candidates[0];
  if (named) {
    const template = '{@testAfter} needs a column of dates, and {column} holds other values.';
    throw new InputError('dates-expected', template, { column: named.name });
  }
  if (candidates.length === 0) {
    const template = '{@testAfter} needs a column of dates, and none was found. Name it before the date: COLUMN=DATE.';
    throw new UsageError('no-date-column', template);
  }
  const template = 'There are several columns of dates: {columns}. Name one in {@testAfter}, as COLUMN=DATE.';
  throw new UsageError('several-date-columns', template, { columns: candidates.map((column) => column.name) });
}

/** Holds out the rows after a date. A row with no date is in neither part. */
export function splitByDate(data: Dataset, { column: name, date, maxTime }: DateSplit): HoldoutSplit {
  const column = findDateColumn(data, name);
  const times = parseDateColumn(column);
  if (!times) throw createAmbiguousDatesError(column.name, column.categories[0]);
  const rows = listIndexes(column.codes.length);
  const trainingRows = rows.filter((row) => times[column.codes[row]] <= maxTime);
  const heldOutRows = rows.filter((row) => times[column.codes[row]] > maxTime);
  const [trainingCount, heldOutCount] = [trainingRows, heldOutRows].map((part) => sumWeights(data.weights, part));
  const params = { column: column.name, date, trainingCount, heldOutCount };
  if (trainingRows.length === 0 || heldOutRows.length === 0) {
    const template =
      '{@testAfter} must leave rows on both sides; {column} has {trainingCount} up to {date} and {heldOutCount} after it.';
    throw new UsageError('empty-date-split', template, params);
  }
  const template = 'Held out {heldOutCount|row} with {column} after {date}. The model was fitted on {trainingCount}.';
  const notes: Note[] = [createDiagnostic('date-split', template, params)];
  const count = data.size - trainingRows.length - heldOutRows.length;
  if (count > 0) {
    const params = { count, column: column.name };
    notes.push(createDiagnostic('undated-rows-excluded', 'Excluded {count|row} with no {column}.', params));
  }
  return { training: takeRows(data, trainingRows), heldOut: takeRows(data, heldOutRows), notes };
}
