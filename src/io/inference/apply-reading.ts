// Makes other data agree with the way in which the data behind some rules was read.
import { InputError } from '../../core/errors.js';
import { conditionText } from '../../data/condition.js';
import type { CategoricalColumn, Column, Dataset, NumericColumn, Spellings, Table } from '../../data/dataset.js';
import { findMatchingNames, foldLabel } from '../../data/names.js';
import { type ColumnReading, isFoldedSpelling, type Reading } from '../../data/reading.js';
import { findVariants, mergeCategories, mergeItems, relabelCategories, type Variants } from './relabel.js';
import { DEFAULT_MISSING } from './sample-statistics.js';
import type { ShapeOptions } from './shape-options.js';

/** What rules require of the data that they are applied to. */
export interface RuleRequirements {
  /** Absent for rules from another tool or an older file. */
  reading?: Reading;
  /** The tested labels of each tested column. Items have the key undefined. */
  labelsByColumn: ReadonlyMap<string | undefined, ReadonlySet<string>>;
}

/** Returns the reader options that `requirements` imply and `options` does not override. */
export function getImpliedOptions(
  { reading, labelsByColumn }: RuleRequirements,
  options: ShapeOptions,
): Pick<ShapeOptions, 'foldCase' | 'keepCase' | 'missing'> {
  const labelSets = [...labelsByColumn.values()];
  const hasVariants = (labels: ReadonlySet<string>) => new Set(labels.values().map(foldLabel)).size < labels.size;
  const foldsCase = reading?.foldsCase ?? (labelSets.some(hasVariants) ? false : undefined);
  const setsCase = foldsCase !== undefined && options.foldCase === undefined && options.keepCase === undefined;
  const untestedMarkers = DEFAULT_MISSING.filter((marker) => !labelSets.some((labels) => labels.has(marker)));
  const missing = reading?.missing ?? (untestedMarkers.length < DEFAULT_MISSING.length ? untestedMarkers : undefined);
  return {
    ...(setsCase && (foldsCase ? { foldCase: true } : { keepCase: true })),
    ...(missing && options.shape === 'table' && { missing: options.missing ?? (missing.length > 0 ? missing : ['']) }),
  };
}

/** Returns the `texts` that are another spelling of one of `labels`, each with that label. */
function matchVariants(texts: readonly string[], labels: ReadonlySet<string>): Variants {
  const labelCodes = Array.from(labels, (_, code) => code);
  const variants = findVariants([...labels.union(new Set(texts))], labelCodes);
  return variants.filter(([spelling, label]) => labels.has(label) && !labels.has(spelling));
}

/** Throws InputError if reading merged one of `labels` with another text, or read it as a missing value. */
function rejectLostLabels(spellings: Spellings = [], labels: ReadonlySet<string>, keepsCase: boolean): void {
  for (const pair of spellings) {
    const [spelling, label] = pair;
    if (label === '' && labels.has(spelling)) {
      const template = 'The rules test the label {spelling}, which was read as missing. Omit it from {@missing}.';
      throw new InputError('rule-label-missing', template, { spelling });
    }
    if (keepsCase && isFoldedSpelling(pair) && (labels.has(spelling) || labels.has(label))) {
      const template = 'The rules keep {spelling} and {label} apart, but reading merged them. Read with {@keepCase}.';
      throw new InputError('rule-labels-merged', template, { spelling, label });
    }
  }
}

/** Returns `column` in the unit of `recorded`. Numbers without a unit are taken to be in it already. */
function convertUnit(column: NumericColumn, recorded: ColumnReading | undefined): NumericColumn {
  const [isFraction, expectsFraction] = [column.sourceType === 'percent', recorded?.sourceType === 'percent'];
  const [unit, expectedUnit] = [isFraction ? '%' : column.unit, expectsFraction ? '%' : recorded?.unit];
  const params = { column: column.name, unit: unit ?? '' };
  if (expectedUnit === undefined) {
    if (unit !== '%' || isFraction) return column;
    throw new InputError(
      'rule-unit-unknown',
      'Column {column} has percentages, but the rules were mined on plain numbers, so 1% could be 1 or 0.01. Write the column as it was mined.',
      params,
    );
  }
  if (unit !== undefined && unit !== expectedUnit) {
    throw new InputError(
      'rule-unit-mismatch',
      'Column {column} is in {unit}, but the rules were mined in {expectedUnit}. Convert the column.',
      { ...params, expectedUnit },
    );
  }
  const needsScaling = unit === '%' && isFraction !== expectsFraction;
  // Rounding removes the error of the product, which would move a value across a bound that it equals.
  const scaleValue = (value: number) => Number((value * (isFraction ? 100 : 0.01)).toPrecision(15));
  return {
    ...column,
    values: needsScaling ? column.values.map(scaleValue) : column.values,
    unit: recorded?.unit,
    sourceType: expectsFraction ? 'percent' : isFraction ? 'float64' : column.sourceType,
  };
}

function removeMissingLabels(column: CategoricalColumn, missing: readonly string[]): CategoricalColumn {
  const markers = column.categories.filter((label) => missing.includes(label));
  if (markers.length === 0) return column;
  const labels = column.categories.map((label) => (markers.includes(label) ? undefined : label));
  const spellings = [...(column.spellings ?? []), ...markers.map((marker): Spellings[number] => [marker, ''])];
  return { ...relabelCategories(column, labels), spellings };
}

/** Returns `table` with the markers in `missing` as missing values, unless it was read with markers of its own. */
function applyMissing(table: Table, missing: readonly string[] | undefined): Table {
  if (!missing || table.readOptions?.missing !== undefined) return table;
  const numbers = missing.filter((text) => text !== '').map(Number);
  const columns = table.columns.map((column) =>
    column.kind === 'numeric'
      ? { ...column, values: column.values.map((value) => (numbers.includes(value) ? Number.NaN : value)) }
      : removeMissingLabels(column, missing),
  );
  return { ...table, columns, missingMarkers: missing, readOptions: { ...table.readOptions, missing } };
}

/**
 * Returns `data` with the missing values, units and label spellings of `requirements`. Throws InputError where it cannot
 * be converted. `options` are the user's, which take precedence.
 */
export function applyReading(data: Dataset, requirements: RuleRequirements, options: ShapeOptions): Dataset {
  const { reading, labelsByColumn } = requirements;
  const foldsCase = options.foldCase ?? (!options.keepCase && (reading ?? data).foldsCase === true);
  const keepsCase = reading !== undefined && !foldsCase;
  if (data.kind === 'transactions') {
    const labels = labelsByColumn.get(undefined) ?? new Set();
    rejectLostLabels(data.spellings, labels, keepsCase);
    if (!foldsCase) return data;
    return { ...mergeItems(data, matchVariants(data.conditions.map(conditionText), labels)), foldsCase };
  }
  const table = applyMissing(data, reading?.missing);
  const columns: Column[] = [...table.columns];
  const names = columns.map(({ name }) => name);
  for (const [name, labels] of labelsByColumn) {
    const indexes = name === undefined ? [] : findMatchingNames(names, name);
    if (indexes.length !== 1) continue;
    const column = columns[indexes[0]];
    if (column.kind === 'categorical') {
      if (options.missing === undefined) rejectLostLabels(column.spellings, labels, keepsCase);
      if (foldsCase) columns[indexes[0]] = mergeCategories(column, matchVariants(column.categories, labels));
    } else if (reading) {
      const recorded = reading.columns?.find((entry) => entry.name === name);
      columns[indexes[0]] = convertUnit(column, recorded);
    }
  }
  return { ...table, columns, foldsCase };
}
