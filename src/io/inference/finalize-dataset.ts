import {
  type ConstantText,
  createDiagnostic,
  type Diagnostic,
  type Note,
  publishNotes,
} from '../../core/diagnostics.js';
import { InputError, UsageError } from '../../core/errors.js';
import { conditionText } from '../../data/condition.js';
import type { Column, Dataset, LoadReport, SourceRows, Transactions } from '../../data/dataset.js';
import { findNameIndex } from '../../data/names.js';
import { createNullLikeItemNotes } from './item-lists.js';
import type { RecordsInfo } from './records.js';
import {
  createVariantNotes,
  findVariants,
  mergeCategories,
  mergeItems,
  relabelCategories,
  relabelItems,
  type Variants,
} from './relabel.js';
import { type ShapeOptions, shapeSpecs } from './shape-options.js';

/** The result of a shape's reader, before `finalizeDataset`. */
export interface ParsedDataset {
  data: Dataset;
  shape: LoadReport['shape'];
  notes: Note[];
  source?: SourceRows;
  /** If true, the search for case variants is skipped. */
  hasNumericLabels?: boolean;
}

/** Returns one note with `count` added to `params`, or none if `count` is 0. */
export function createNoteIfNonzero<const Template extends string>(
  count: number,
  code: string,
  template: ConstantText<Template>,
  params?: Diagnostic['params'],
): Diagnostic[] {
  return count > 0 ? [{ code, template, params: { count, ...params } }] : [];
}

/** Returns one note whose parameter `columns` is the names of `columns`, or none if there are none. */
export function createColumnNotes<const Template extends string>(
  columns: readonly { name: string }[],
  code: string,
  template: ConstantText<Template>,
): Diagnostic[] {
  return createNoteIfNonzero(columns.length, code, template, { columns: columns.map(({ name }) => name) });
}

export const createSkippedLineNotes = ({ blank = 0, comment = 0, header = 0 }): Diagnostic[] => [
  ...createNoteIfNonzero(blank, 'blank-lines-skipped', 'Skipped {count|blank line}.'),
  ...createNoteIfNonzero(comment, 'comment-lines-skipped', 'Skipped {count|comment line}.'),
  ...createNoteIfNonzero(header, 'duplicate-headers-skipped', 'Skipped {count|duplicate header row}.'),
];

export const createDuplicateItemNotes = (count: number): Diagnostic[] =>
  createNoteIfNonzero(count, 'duplicate-items-merged', 'Merged {count|duplicate item} within a basket.');

/** Returns `data` without the items `ignoredNames`. In a table, an item is named `column=value`. */
function removeItems(data: Dataset, ignoredNames: readonly string[]): Dataset {
  const getItemNames = (column: Column) =>
    column.kind === 'numeric' ? [] : column.categories.map((value) => `${column.name}=${value}`);
  const names = data.kind === 'table' ? data.columns.flatMap(getItemNames) : data.conditions.map(conditionText);
  const ignoredIds = new Set(ignoredNames.map((name) => findNameIndex(names, name, 'ignoreItems', 'item')));
  let item = 0;
  const filterLabels = (labels: readonly string[]) =>
    labels.map((label) => (ignoredIds.has(item++) ? undefined : label));
  if (data.kind === 'transactions') return relabelItems(data, filterLabels(names));
  const columns = data.columns.map((column) =>
    column.kind === 'numeric' ? column : relabelCategories(column, filterLabels(column.categories)),
  );
  return { ...data, columns };
}

/** Finds the labels of `data` that differ only in letter case or spacing, and merges them if `foldsCase` is true. */
function foldLabels(data: Dataset, foldsCase: boolean): { data: Dataset; variants: Variants } {
  if (data.kind === 'transactions') {
    const variants = findVariants(data.conditions.map(conditionText), data.items);
    return { data: foldsCase ? mergeItems(data, variants) : data, variants };
  }
  const variants = data.columns.map((column) =>
    column.kind === 'numeric' ? [] : findVariants(column.categories, column.codes),
  );
  const columns = data.columns.map((column, index) =>
    foldsCase && column.kind === 'categorical' ? mergeCategories(column, variants[index]) : column,
  );
  return { data: { ...data, columns }, variants: variants.flat() };
}

/** Returns `source` with folded labels. `itemVariants` are the spellings that were merged among the items. */
function foldSource(source: SourceRows, itemVariants: Variants): SourceRows {
  const getColumn: SourceRows['getColumn'] = (index, type) => {
    const column = source.getColumn(index, type);
    return column?.kind === 'categorical'
      ? mergeCategories(column, findVariants(column.categories, column.codes))
      : column;
  };
  const { lines } = source;
  if (!lines) return { ...source, getColumn };
  const { categories, codes } = mergeCategories(
    { kind: 'categorical', name: '', categories: lines.itemNames, codes: lines.items },
    itemVariants,
  );
  return { ...source, getColumn, lines: { ...lines, itemNames: categories, items: codes } };
}

function createEmptyBasketNotes({ offsets, size }: Transactions): Diagnostic[] {
  let emptyCount = 0;
  for (let basket = 0; basket < size; basket++) if (offsets[basket] === offsets[basket + 1]) emptyCount++;
  return createNoteIfNonzero(emptyCount, 'empty-baskets', 'Counted {count|basket} with no items.');
}

/** Sets `data.source`. It is not enumerable, so that copies of `data`, which may have other rows, lack it. */
const attachSource = (data: Dataset, source: SourceRows | undefined): Dataset =>
  source ? Object.defineProperty(data, 'source', { value: source }) : data;

export const createNoRowsError = (): InputError =>
  new InputError('no-rows', 'There are no rows of data. Check that this is the correct input.');

/** The last step of every reader: folds labels, removes `options.ignoreItems`, and adds the load report. */
export function finalizeDataset(
  { data, shape, notes, source, hasNumericLabels }: ParsedDataset,
  info: RecordsInfo,
  options: ShapeOptions,
): Dataset {
  if (data.size === 0) throw createNoRowsError();
  const ignoredNames = options.ignoreItems?.filter((name) => name !== '') ?? [];
  const foldsCase = options.foldCase ?? (!options.keepCase && info.foldsCase === true);
  let { data: result, variants } = hasNumericLabels ? { data, variants: [] } : foldLabels(data, foldsCase);
  if (!options.keepCase) notes.push(...createVariantNotes(variants, foldsCase));
  if (ignoredNames.length > 0) {
    result = removeItems(result, ignoredNames);
    notes.push(createDiagnostic('items-ignored', 'Ignored {items}.', { items: ignoredNames }));
  }
  if (result.kind === 'transactions') {
    if (shape !== 'onehot') notes.push(...createNullLikeItemNotes(result.conditions.map(conditionText)));
    notes.push(...createEmptyBasketNotes(result));
  }
  const width = result.kind === 'table' ? { columns: result.columns.length } : { items: result.conditions.length };
  // Callers pass run options too, whose signal and callbacks could not be cloned to a worker.
  const readOptions = Object.fromEntries(
    Object.entries(options).filter(([name, value]) => Object.hasOwn(shapeSpecs, name) && value !== undefined),
  );
  const load = { format: info.format, shape, rows: result.size, ...width, ...publishNotes(notes) };
  return attachSource(
    { ...result, load, readOptions, foldsCase },
    source && foldsCase ? foldSource(source, variants) : source,
  );
}

/** Throws UsageError if a shape option in `options` differs from the one that `data` was read with. */
export function rejectChangedReadOptions(data: Dataset, options: ShapeOptions): void {
  for (const name of Object.keys(shapeSpecs) as (keyof ShapeOptions)[]) {
    if (options[name] !== undefined && String(options[name]) !== String(data.readOptions?.[name])) {
      throw new UsageError(
        'read-option-changed',
        '{option} does not apply to data that is already read; got {value}. Pass it when reading.',
        {
          option: { option: name },
          value: String(options[name]),
        },
      );
    }
  }
}
