// The record of how data was read. Rules carry it, so that they mean the same on other data and in SQL.
import { type Condition, conditionText, getConditionColumn, stripNegation } from './condition.js';
import type { Column, ColumnReading, Dataset, RowTest, Spellings } from './dataset.js';
import { normalizeLabel } from './names.js';

export type { ColumnReading };

/** Plain JSON, which rule files store. It can contain cell values, so no report may include it. */
export interface Reading {
  foldsCase: boolean;
  /** The option `missing`, if it was set. */
  missing?: readonly string[];
  /** The columns that have more to record than their name. */
  columns?: ColumnReading[];
  itemSpellings?: Spellings;
  rowTests?: RowTest[];
}

const BOOLEAN_LABEL = /^(?:true|false)$/i;

export function describeColumn(column: Column, missing: readonly string[] = []): ColumnReading {
  const { name, sourceType } = column;
  if (column.kind === 'categorical') {
    const { categories, spellings } = column;
    const isBoolean =
      categories.length > 0 &&
      categories.every((label) => BOOLEAN_LABEL.test(label)) &&
      new Set(categories.map((label) => label.length)).size === categories.length;
    const hasMissing = column.codes.includes(-1) || undefined;
    return { name, sourceType: sourceType ?? (isBoolean ? 'boolean' : undefined), spellings, hasMissing };
  }
  const missingNumbers = missing.map((text) => (text.trim() ? Number(text) : Number.NaN)).filter(Number.isFinite);
  return {
    name,
    sourceType,
    unit: column.unit,
    hasMissing: (sourceType?.startsWith('float') && column.values.includes(Number.NaN)) || undefined,
    missingNumbers,
  };
}

/** Returns `record` without its members that are undefined or an empty array. */
const omitEmptyMembers = <Type extends object>(record: Type): Type =>
  Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined && value?.length !== 0)) as Type;

const omitEmptyColumns = (columns: ColumnReading[]): ColumnReading[] =>
  columns.map(omitEmptyMembers).filter((column) => Object.keys(column).length > 1);

/** Returns the tests of the filter, and those by which reading excluded rows of long form. */
function listRowTests({ load, filterTests = [] }: Dataset): RowTest[] {
  const tests = (load?.diagnostics ?? []).flatMap((note): RowTest[] => {
    if (typeof note === 'string') return [];
    const { code, params } = note;
    if (code === 'blank-ids-filled') return [{ text: 'fill blank ids', column: { name: 'id' } }];
    if (code === 'blank-ids-excluded') {
      const conditions = [{ kind: 'missing', column: 'id' } as const];
      return [{ text: 'exclude blank ids', column: { name: 'id', hasMissing: true }, conditions, isNegated: true }];
    }
    if (code !== 'returns-excluded') return [];
    const name = String(params?.column);
    const conditions = [{ kind: 'interval', column: name, lower: null, upper: 0 } as const];
    return [{ text: 'exclude returns', column: { name }, conditions, isNegated: true }];
  });
  return [...tests, ...filterTests];
}

export function describeReading(data: Dataset): Reading {
  const foldsCase = data.foldsCase === true;
  const rowTests = listRowTests(data);
  if (data.kind === 'transactions') return omitEmptyMembers({ foldsCase, rowTests, itemSpellings: data.spellings });
  const missing = data.readOptions?.missing === undefined ? undefined : data.missingMarkers;
  const columns = omitEmptyColumns(data.columns.map((column) => describeColumn(column, missing)));
  return { ...omitEmptyMembers({ foldsCase, columns, rowTests }), ...(missing && { missing }) };
}

/** Returns the labels that `conditions` test in each column. Items have the key undefined. */
export function groupTestedLabels(conditions: readonly Condition[]): Map<string | undefined, Set<string>> {
  const labelsByColumn = new Map<string | undefined, Set<string>>();
  for (const entry of conditions) {
    const condition = stripNegation(entry);
    const labels = labelsByColumn.getOrInsertComputed(getConditionColumn(condition), () => new Set());
    if (condition.kind === 'item') labels.add(conditionText(condition));
    if (condition.kind === 'equals') labels.add(condition.value);
    if (condition.kind === 'set') for (const value of condition.values) labels.add(value);
  }
  return labelsByColumn;
}

/** Returns the part of `reading` that concerns `conditions` and `target`, so that a file holds no other cell values. */
export function restrictReading(reading: Reading, conditions: readonly Condition[], target?: string): Reading {
  const labelsByColumn = groupTestedLabels(conditions);
  const selectSpellings = (spellings: Spellings | undefined, column?: string) =>
    spellings?.filter(([, label]) => label === '' || labelsByColumn.get(column)?.has(label));
  const columns = (reading.columns ?? [])
    .filter(({ name }) => name === target || labelsByColumn.has(name))
    .map((column) => ({ ...column, spellings: selectSpellings(column.spellings, column.name) }));
  const { foldsCase, missing, itemSpellings, rowTests } = reading;
  return {
    ...omitEmptyMembers({
      foldsCase,
      rowTests,
      columns: omitEmptyColumns(columns),
      itemSpellings: selectSpellings(itemSpellings),
    }),
    ...(missing && { missing }),
  };
}

/** Whether a spelling was merged into its label by letter case or spacing. */
export const isFoldedSpelling = ([spelling, label]: Spellings[number]): boolean =>
  label !== '' && normalizeLabel(spelling) !== label;

/** Whether a program that ignores `reading` could count the rules wrongly. */
export const affectsCounts = ({ missing, columns = [], itemSpellings = [] }: Reading): boolean =>
  missing !== undefined ||
  itemSpellings.some(isFoldedSpelling) ||
  columns.some(
    ({ unit, sourceType, spellings }) => unit || sourceType === 'percent' || spellings?.some(isFoldedSpelling),
  );
