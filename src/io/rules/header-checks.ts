// Tests the members of a file header, which is untrusted JSON.
import type { Condition } from '../../data/condition.js';
import type { RowTest } from '../../data/dataset.js';
import { DATE_FORMATS } from '../../data/dates.js';
import type { ColumnReading, Reading } from '../../data/reading.js';
import type { AppliedSteps } from '../../data/steps/options.js';

export const isString = (value: unknown): boolean => typeof value === 'string';

export const isValidArray = <Entry>(list: readonly Entry[] | undefined, isValid: (entry: Entry) => boolean): boolean =>
  Array.isArray(list) && list.every(isValid);

const isOptionalArray: typeof isValidArray = (list, isValid) => list === undefined || isValidArray(list, isValid);
const isStringPair = (pair: readonly string[]) => isValidArray(pair, isString) && pair.length === 2;

/** The JSON reader returns integers of 16 or more digits as strings. */
const isJsonNumber = (value: unknown) => Number.isFinite(value) || (isString(value) && /^-?\d+$/.test(String(value)));

export const isBound = (value: unknown): boolean => value === null || isJsonNumber(value);

const isValidColumn = (column: ColumnReading): boolean =>
  [column?.name, column?.sourceType ?? '', column?.unit ?? ''].every(isString) &&
  isOptionalArray(column.spellings, isStringPair) &&
  isOptionalArray(column.missingNumbers, isJsonNumber);

function isValidCondition(condition: Condition): boolean {
  if (!isString((condition as { column?: unknown })?.column)) return false;
  if (condition.kind === 'set') return isValidArray(condition.values, isString);
  if (condition.kind === 'interval') return isBound(condition.lower) && isBound(condition.upper);
  if (condition.kind === 'dates')
    return [condition.from, condition.before].every((date) => date === null || isString(date));
  return condition.kind === 'missing';
}

const isValidRowTest = (test: RowTest): boolean =>
  isString(test?.text) && isValidColumn(test.column) && isOptionalArray(test.conditions, isValidCondition);

/** Whether `reading`, which comes from a file, is absent or has the members of `Reading`. */
export const isValidReading = (reading: Reading | undefined): boolean =>
  reading === undefined ||
  (typeof reading?.foldsCase === 'boolean' &&
    isOptionalArray(reading.missing, isString) &&
    isOptionalArray(reading.rowTests, isValidRowTest) &&
    isOptionalArray(reading.columns, isValidColumn) &&
    isOptionalArray(reading.itemSpellings, isStringPair));

/** Whether `steps` are absent or have the members of `AppliedSteps`. */
export function areValidSteps(steps: AppliedSteps | undefined): boolean {
  if (typeof steps !== 'object' || steps === null) return steps === undefined;
  const { id, item, filter, derive, category, taxonomyColumns, weight = '', value = '', level = 0, dateFormat } = steps;
  return (
    [id, item, filter, derive, category, taxonomyColumns].every((list) => isOptionalArray(list, isString)) &&
    isOptionalArray(steps.taxonomy, isStringPair) &&
    [weight, value].every(isString) &&
    Number.isSafeInteger(level) &&
    level >= 0 &&
    (dateFormat === undefined || DATE_FORMATS.includes(dateFormat))
  );
}
