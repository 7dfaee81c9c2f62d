import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { isWholeNumber } from '../../core/parse-number.js';
import { IntList } from '../../core/typed-arrays.js';
import { type CategoricalColumn, type Column, type Table, takeRows } from '../dataset.js';
import { findMatchingNames } from '../names.js';
import { findTargetName } from '../target.js';
import { type ColumnRef, getDatePart, mapCodes, parseColumnRef } from './date-parts.js';
import { type Ancestors, addCalendarAncestors, addColumnAncestors, formatCell } from './implications.js';
import type { StepPlan } from './plan.js';
import type { RowInputs } from './row-inputs.js';
import { toNumbers } from './source-columns.js';
import { checkLevel, createOrphanNotes, createUnmatchedTaxonomyError, type Taxonomy } from './taxonomy.js';

const isCategorical = (column: Column): column is CategoricalColumn => column.kind === 'categorical';

/** Removes the categories that no row has. */
export function dropUnusedCategories(column: CategoricalColumn): CategoricalColumn {
  const isUsed = new Uint8Array(column.categories.length);
  for (let row = 0; row < column.codes.length; row++) if (column.codes[row] >= 0) isUsed[column.codes[row]] = 1;
  if (!isUsed.includes(0)) return column;
  const categories: string[] = [];
  const newCodes = column.categories.map((text, code) => (isUsed[code] ? categories.push(text) - 1 : -1));
  return { ...column, categories, codes: mapCodes(column.codes, newCodes) };
}

/** Numbers the categories that some row has by first occurrence, as reading only these rows would. */
function renumberCategories(column: CategoricalColumn): CategoricalColumn {
  const categories: string[] = [];
  const newCodes = new Int32Array(column.categories.length).fill(-1);
  const codes = column.codes.map((code) => {
    if (code < 0) return code;
    if (newCodes[code] < 0) newCodes[code] = categories.push(column.categories[code]) - 1;
    return newCodes[code];
  });
  return { ...column, categories, codes };
}

/** Returns the name of each category of `column` in `taxonomy`: `column=value` if it has a parent, or else the value. */
function listTaxonomyNames(column: CategoricalColumn, taxonomy: Taxonomy): string[] {
  return column.categories.map((value, code) =>
    taxonomy.getHeight(formatCell(column, code)) > 0 ? formatCell(column, code) : value,
  );
}

function generalizeColumn(column: CategoricalColumn, taxonomy: Taxonomy, level: number): CategoricalColumn {
  const codeByName = new Map<string, number>();
  const newCodes = listTaxonomyNames(column, taxonomy).map((item, code) => {
    const names = taxonomy.getHeight(item) > 0 ? taxonomy.listAtLevel(item, level) : [column.categories[code]];
    if (names.length === 1) return codeByName.getOrInsert(names[0], codeByName.size);
    const template = 'In a table, a value can have only one parent, but the taxonomy puts {item} under {names}.';
    throw new InputError('multiple-parents', template, { item, names });
  });
  const name = `${column.name} (level ${level})`;
  return {
    kind: 'categorical',
    name,
    hierarchy: column.name,
    categories: [...codeByName.keys()],
    codes: mapCodes(column.codes, newCodes),
  };
}

/** Adds a column for each level above each column that `plan.taxonomy` covers, or with `plan.level` replaces it. */
function addLevelColumns(columns: readonly Column[], taxonomy: Taxonomy, plan: StepPlan, ancestors: Ancestors) {
  const { level, target, taxonomyColumns } = plan;
  const getDepth = (column: CategoricalColumn) =>
    listTaxonomyNames(column, taxonomy).reduce((depth, item) => Math.max(depth, taxonomy.getHeight(item)), 0);
  const isListed = ({ name }: Column, names: readonly string[]) => findMatchingNames(names, name).length > 0;
  const attributes = columns
    .filter(isCategorical)
    .filter((column) => !isListed(column, target === undefined ? [] : [target]));
  const covered = attributes.filter((column) =>
    taxonomyColumns ? isListed(column, taxonomyColumns) : getDepth(column) > 0,
  );
  if (!taxonomyColumns) {
    if (covered.length === 0)
      throw createUnmatchedTaxonomyError(attributes.flatMap(({ categories }) => categories.slice(0, 1)));
    checkLevel(level, Math.max(...covered.map(getDepth)));
  }
  const generalized = columns.flatMap((column): Column[] => {
    if (!isCategorical(column) || !covered.includes(column) || level === 0) return [column];
    if (level !== undefined) return [generalizeColumn(column, taxonomy, level)];
    const length = taxonomyColumns ? taxonomy.depth : getDepth(column);
    const chain = [column, ...Array.from({ length }, (_, index) => generalizeColumn(column, taxonomy, index + 1))];
    for (const [index, child] of chain.entries()) {
      for (const parent of chain.slice(index + 1)) addColumnAncestors(ancestors, child, parent);
    }
    return chain;
  });
  const orphans = covered.flatMap((column) =>
    listTaxonomyNames(column, taxonomy).flatMap((item, code) =>
      taxonomy.getHeight(item) > 0 ? [] : formatCell(column, code),
    ),
  );
  const names = covered.map(({ name }) => name);
  const note = createDiagnostic('columns-generalised', 'Applied the taxonomy to {columns}.', { columns: names });
  return { columns: generalized, names, notes: [note, ...createOrphanNotes(orphans)] };
}

/** Makes an hour or a year numeric, so that a rule can test a range of it. */
function toTableColumn(column: CategoricalColumn): Column {
  const { part } = parseColumnRef(column.name);
  if (!part || getDatePart(part).labels) return column;
  return { kind: 'numeric', name: column.name, values: toNumbers(column, 'derive') };
}

/** Whether `column` restates the date part `target`: it is the date itself, or a part in the same hierarchy. */
function restatesDatePart({ name }: Column, target: ColumnRef | undefined): boolean {
  const { column, part } = parseColumnRef(name);
  if (!target?.part || part === target.part || findMatchingNames([column], target.column).length === 0) return false;
  return !part || getDatePart(part).implies === target.part || getDatePart(target.part).implies === part;
}

/** Applies the steps to a table. */
export function prepareTable(
  table: Table,
  plan: StepPlan,
  { rowMask, derived, weights, values, rowLabels }: RowInputs,
): { data: Table; notes: Diagnostic[] } {
  const addedColumns = derived.filter(({ name }) => !table.columns.some((column) => column.name === name));
  const inputColumns = table.columns.filter(({ name }) => name !== weights?.column);
  let data: Table = {
    ...table,
    columns: [...inputColumns, ...addedColumns.map(toTableColumn)],
    ...(weights && { weights: weights.values }),
    ...(values && { rowValues: values }),
    ...(rowLabels.length > 0 && { rowLabels }),
  };
  if (rowMask) {
    const rows = new IntList(table.size);
    for (let row = 0; row < table.size; row++) if (rowMask[row]) rows.push(row);
    data = takeRows(data, rows.view());
    data.columns = data.columns.map((column, index) => {
      if (!isCategorical(column)) return column;
      return index < inputColumns.length ? renumberCategories(column) : dropUnusedCategories(column);
    });
  }
  const restating = data.columns.filter((column) => restatesDatePart(column, plan.derivedTarget));
  data.columns = data.columns.filter((column) => !restating.includes(column));
  const params = { columns: restating.map(({ name }) => name) };
  const targetNotes =
    restating.length > 0
      ? [createDiagnostic('target-restated', 'Excluded, since they restate the target: {columns}.', params)]
      : [];
  const ancestors: Ancestors = new Map();
  addCalendarAncestors(ancestors, data.columns.filter(isCategorical));
  if (!plan.taxonomy) return { data: { ...data, ancestors }, notes: targetNotes };
  const target = plan.target && isWholeNumber(plan.target) ? findTargetName(data, plan.target) : plan.target;
  const { columns, names, notes } = addLevelColumns(data.columns, plan.taxonomy, { ...plan, target }, ancestors);
  return {
    data: { ...data, columns, ancestors, steps: { taxonomy: plan.edges, taxonomyColumns: names } },
    notes: [...targetNotes, ...notes],
  };
}
