import { createDiagnostic, type Note } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { getConditionKey } from '../data/condition.js';
import type { CategoricalColumn, Column, Dataset, NumericColumn, Table, Transactions } from '../data/dataset.js';
import { checkLimit } from '../data/limits.js';
import { findMatchingNames, foldLabel } from '../data/names.js';
import { mapCodes } from '../data/steps/date-parts.js';
import { toCategorical } from '../data/steps/source-columns.js';
import { getTotalWeight } from '../data/weights.js';
import type { GroupedData } from './groups.js';
import { sortPeriods } from './periods.js';

/** Maps a label to the key under which it is the same in all inputs. */
type LabelFolder = (label: string) => string;

function concatArrays<Values extends Int32Array | Float64Array>(parts: readonly Values[]): Values {
  const joined = new (parts[0].constructor as new (length: number) => Values)(
    parts.reduce((sum, { length }) => sum + length, 0),
  );
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** Joins dictionaries, and returns the entries with each part's `codes` renumbered. The first spelling of a key wins. */
function concatCodes<Entry>(
  parts: readonly (readonly [readonly Entry[], Int32Array])[],
  getKey: (entry: Entry) => string,
) {
  const entries: Entry[] = [];
  const codeByKey = new Map<string, number>();
  const intern = (entry: Entry) => codeByKey.getOrInsertComputed(getKey(entry), () => entries.push(entry) - 1);
  return { entries, codes: concatArrays(parts.map(([dictionary, codes]) => mapCodes(codes, dictionary.map(intern)))) };
}

function concatBaskets(parts: readonly Transactions[], foldKey: LabelFolder): Transactions {
  const { entries: conditions, codes: items } = concatCodes(
    parts.map(({ conditions, items }) => [conditions, items] as const),
    (condition) => foldKey(getConditionKey(condition)),
  );
  let itemCount = 0;
  const ends = parts.map((part) => {
    const start = itemCount;
    itemCount += part.items.length;
    return part.offsets.subarray(1).map((offset) => start + offset);
  });
  const offsets = concatArrays<Int32Array>([Int32Array.of(0), ...ends]);
  const values = parts.flatMap(({ itemValues }) => itemValues ?? []);
  const itemValues = values.length === parts.length ? concatArrays(values) : undefined;
  return { kind: 'transactions', size: offsets.length - 1, conditions, offsets, items, itemValues };
}

function concatColumns(parts: readonly Column[], foldKey: LabelFolder): Column {
  if (parts.every((part): part is NumericColumn => part.kind === 'numeric')) {
    return { ...parts[0], values: concatArrays(parts.map(({ values }) => values)) };
  }
  const labelled: CategoricalColumn[] = parts.map(toCategorical);
  const { entries, codes } = concatCodes(
    labelled.map(({ categories, codes }) => [categories, codes] as const),
    foldKey,
  );
  return { ...labelled[0], categories: entries, codes };
}

/** Joins the columns that every one of `lists` has, and names the others. */
function concatCommonColumns(lists: readonly (readonly Column[])[], foldKey: LabelFolder) {
  const getNames = (list: readonly Column[]) => list.map(({ name }) => name);
  const matches = lists[0]
    .map(({ name }) => lists.map((list) => list[findMatchingNames(getNames(list), name)[0]]))
    .filter((parts) => parts.every(Boolean));
  const matched = new Set(matches.flat());
  const unmatchedNames = [...new Set(getNames(lists.flat().filter((column) => !matched.has(column))))];
  const mixedNames = matches
    .filter((parts) => parts.some(({ kind }) => kind !== parts[0].kind))
    .map(([{ name }]) => name);
  return { columns: matches.map((parts) => concatColumns(parts, foldKey)), unmatchedNames, mixedNames };
}

function concatTables(parts: readonly Table[], foldKey: LabelFolder, notes: Note[]): Table {
  const { columns, unmatchedNames, mixedNames } = concatCommonColumns(
    parts.map((part) => part.columns),
    foldKey,
  );
  if (columns.length === 0) {
    const template = 'The tables have no column in common. Their columns are {names:12}.';
    throw new InputError('no-common-columns', template, { names: unmatchedNames });
  }
  if (unmatchedNames.length > 0) {
    const template = 'Excluded the columns that an input lacks: {names}.';
    notes.push(createDiagnostic('unmatched-columns-excluded', template, { names: unmatchedNames }));
  }
  if (mixedNames.length > 0) {
    const template = 'Compared as labels, because only some inputs have numbers there: {names}.';
    notes.push(createDiagnostic('mixed-column-types', template, { names: mixedNames }));
  }
  const ids = concatCommonColumns(
    parts.map((part) => part.ids ?? []),
    foldKey,
  ).columns;
  const size = parts.reduce((sum, part) => sum + part.size, 0);
  return { kind: 'table', size, columns, inputNames: parts[0].inputNames, ...(ids.length > 0 && { ids }) };
}

/** Joins `inputs` into one data set with a group for each. Inputs that are named as periods are put in their order. */
export function concatDatasets(inputs: readonly { name: string; data: Dataset }[]): GroupedData {
  const order = inputs.length > 2 ? sortPeriods(inputs.map(({ name }) => name)) : undefined;
  const sortedInputs = order?.map((index) => inputs[index]) ?? inputs;
  const parts = sortedInputs.map(({ data }) => data);
  const [table, baskets] = ['table', 'transactions'].map((kind) => inputs.find(({ data }) => data.kind === kind)?.name);
  if (table !== undefined && baskets !== undefined) {
    const template =
      'The inputs must have the same shape, but {table} is a table and {baskets} is baskets. Set {@shape}.';
    throw new InputError('mixed-shapes', template, { table, baskets });
  }
  const foldKey: LabelFolder = parts.every(({ foldsCase }) => foldsCase) ? foldLabel : (label) => label;
  const notes: Note[] = [];
  const values = parts.flatMap(({ rowValues }) => rowValues ?? []);
  const data: Dataset = {
    ...(table === undefined
      ? concatBaskets(parts as Transactions[], foldKey)
      : concatTables(parts as Table[], foldKey, notes)),
    steps: parts[0].steps,
    ancestors: new Map(parts.flatMap(({ ancestors }) => [...(ancestors ?? [])])),
    ...(values.length === parts.length && { rowValues: concatArrays(values) }),
  };
  if (parts.some(({ weights }) => weights)) {
    data.weights = concatArrays(parts.map(({ size, weights }) => weights ?? new Int32Array(size).fill(1)));
    checkLimit('totalWeight', getTotalWeight(data));
  }
  const codes = concatArrays(parts.map(({ size }, index) => new Int32Array(size).fill(index)));
  const names = sortedInputs.map(({ name }) => name);
  return { data, groups: { names, codes, isOrdered: order !== undefined, columns: [] }, notes };
}
