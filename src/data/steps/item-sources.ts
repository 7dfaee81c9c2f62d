// The items that a line adds to its basket: its own, their categories, and the values of further columns.
import type { Diagnostic } from '../../core/diagnostics.js';
import { conditionText } from '../condition.js';
import type { CategoricalColumn, Transactions } from '../dataset.js';
import type { Lines } from './basket-lines.js';
import { type Ancestors, addAncestor, formatCell } from './implications.js';
import type { TaxonomyEdge } from './options.js';
import type { StepPlan } from './plan.js';
import { checkLevel, createOrphanNotes, createUnmatchedTaxonomyError, type Taxonomy } from './taxonomy.js';

/** A line with the code `c` adds the items `names[c]`. */
export interface ItemSource {
  /** By line for the items and their categories, which take the value of the line. By source row for a column. */
  codes: Int32Array;
  isByLine: boolean;
  names: readonly (readonly string[])[];
}

export interface Hierarchy {
  source: ItemSource;
  edges?: readonly TaxonomyEdge[];
  notes: Diagnostic[];
}

export function createColumnSource(column: CategoricalColumn): ItemSource {
  const names = column.categories.map((_, code) => [formatCell(column, code)]);
  return { codes: column.codes, isByLine: false, names };
}

const createLineSource = (codes: Int32Array, names: ItemSource['names']): ItemSource => ({
  codes,
  isByLine: true,
  names,
});

function listUsedItems({ items }: Lines, itemNames: readonly string[]): string[] {
  const isUsed = new Uint8Array(itemNames.length);
  for (let line = 0; line < items.length; line++) if (items[line] >= 0) isUsed[items[line]] = 1;
  return itemNames.filter((_, item) => isUsed[item]);
}

function applyTaxonomy(
  taxonomy: Taxonomy,
  itemNames: string[],
  lines: Lines,
  plan: StepPlan,
  ancestors: Ancestors,
): Hierarchy {
  const { level, edges } = plan;
  const depth = itemNames.reduce((max, item) => Math.max(max, taxonomy.getHeight(item)), 0);
  if (!plan.recordedOptions.includes('taxonomy')) {
    if (depth === 0) throw createUnmatchedTaxonomyError(itemNames);
    checkLevel(level, depth);
  }
  const names = itemNames.map((item) =>
    level === undefined ? [item, ...taxonomy.listAncestors(item)] : taxonomy.listAtLevel(item, level),
  );
  // Even one level can hold an item and its ancestor, where branches differ in depth.
  for (const name of new Set(names.flat())) {
    if (taxonomy.getHeight(name) > 0) ancestors.set(name, taxonomy.listAncestors(name));
  }
  const orphans = listUsedItems(lines, itemNames).filter((item) => !taxonomy.hasName(item));
  return { source: createLineSource(lines.items, names), edges, notes: createOrphanNotes(orphans) };
}

/** Gives each line the categories in its own cells, so an item that changed category counts where it was sold. */
function applyCategories(
  columns: readonly CategoricalColumn[],
  itemNames: string[],
  { rows, items }: Lines,
  { level }: StepPlan,
  ancestors: Ancestors,
): Hierarchy {
  checkLevel(level, columns.length);
  // A path is an item and its categories. Nearly every item has one, so the last is cached.
  const paths: { item: number; row: number }[] = [];
  const pathByKey = new Map<string, number>();
  const lastPathByItem = new Int32Array(itemNames.length).fill(-1);
  const haveSameCells = (rowA: number, rowB: number): boolean => {
    for (const { codes } of columns) if (codes[rowA] !== codes[rowB]) return false;
    return true;
  };
  const pathByLine = items.map((item, line) => {
    if (item < 0) return -1;
    const row = rows[line];
    if (lastPathByItem[item] < 0 || !haveSameCells(row, paths[lastPathByItem[item]].row)) {
      const key = `${item},${columns.map(({ codes }) => codes[row])}`;
      lastPathByItem[item] = pathByKey.getOrInsertComputed(key, () => paths.push({ item, row }) - 1);
    }
    return lastPathByItem[item];
  });

  const parents: Ancestors = new Map();
  const names = paths.map(({ item, row }) => {
    const cells = columns.map((column) => (column.codes[row] < 0 ? [] : [formatCell(column, column.codes[row])]));
    const chain = [itemNames[item], ...cells.flat()];
    for (const [index, name] of chain.slice(0, -1).entries()) {
      addAncestor(parents, name, chain[index + 1]);
      for (const ancestor of chain.slice(index + 1)) addAncestor(ancestors, name, ancestor);
    }
    return level === undefined ? chain : [chain[cells.slice(0, level).flat().length]];
  });
  const edges = [...parents].flatMap(([item, list]) => list.map((parent) => [item, parent] as const));
  const orphans = [...new Set(paths.map(({ item }) => itemNames[item]))].filter((item) => !parents.has(item));
  return { source: createLineSource(pathByLine, names), edges, notes: createOrphanNotes(orphans) };
}

/** Returns the source of the items of `lines` and of their categories, and adds their relations to `ancestors`. */
export function resolveHierarchy(
  data: Transactions,
  lines: Lines,
  plan: StepPlan,
  categoryColumns: readonly CategoricalColumn[],
  ancestors: Ancestors,
): Hierarchy {
  const itemNames = data.conditions.map(conditionText);
  if (categoryColumns.length > 0) return applyCategories(categoryColumns, itemNames, lines, plan, ancestors);
  if (plan.taxonomy) return applyTaxonomy(plan.taxonomy, itemNames, lines, plan, ancestors);
  return {
    source: createLineSource(
      lines.items,
      itemNames.map((name) => [name]),
    ),
    notes: [],
  };
}
