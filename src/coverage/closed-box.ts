import { type Condition, getConditionColumn } from '../data/condition.js';
import type { CategoricalColumn, Column, NumericColumn } from '../data/dataset.js';

function computeNumericHull({ name, values }: NumericColumn, rows: Int32Array): Condition | undefined {
  let [lower, upper] = [Infinity, -Infinity];
  for (let index = 0; index < rows.length; index++) {
    const value = values[rows[index]];
    if (Number.isNaN(value)) return undefined;
    if (value < lower) lower = value;
    if (value > upper) upper = value;
  }
  return { kind: 'interval', column: name, lower: lower + 0, upper: upper + 0 };
}

function findSharedCategory({ name, categories, codes }: CategoricalColumn, rows: Int32Array): Condition | undefined {
  const code = codes[rows[0]];
  if (code < 0 || rows.some((row) => codes[row] !== code)) return undefined;
  return { kind: 'equals', column: name, value: categories[code] };
}

/**
 * Returns the closed box of a subgroup, which covers exactly its `rows`. For each of `attributes` in order, it has the
 * range of the rows or their one category, and no condition if they have a missing value or several categories. Those
 * of `conditions` that are not numeric intervals are kept as they are.
 */
export function computeClosedBox(
  conditions: readonly Condition[],
  attributes: readonly Column[],
  rows: Int32Array,
): Condition[] {
  return attributes.flatMap((column) => {
    const tests = conditions.filter((condition) => getConditionColumn(condition) === column.name);
    if (rows.length === 0 || tests.some(({ kind }) => kind !== 'interval' || column.kind !== 'numeric')) return tests;
    return (column.kind === 'numeric' ? computeNumericHull(column, rows) : findSharedCategory(column, rows)) ?? [];
  });
}
