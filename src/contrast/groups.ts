import { createDiagnostic, type Note } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { compareText } from '../core/text.js';
import { listIndexes } from '../core/typed-arrays.js';
import { type CategoricalColumn, type Dataset, takeRows } from '../data/dataset.js';
import type { DateFormat } from '../data/dates.js';
import { mapCodes, parseColumnRef } from '../data/steps/date-parts.js';
import { filterRows, parseComparison } from '../data/steps/filter.js';
import { SourceColumns } from '../data/steps/source-columns.js';
import type { Weights } from '../data/weights.js';
import { compareKeys, sortPeriods } from './periods.js';

const MAX_GROUP_COUNT = 100;
const REST_NAME = 'rest';

/** A partition of the rows of a data set. */
export interface Groups {
  names: readonly string[];
  /** The group of each row, as an index into `names`, or -1. */
  codes: Int32Array;
  /** Whether `names` are periods or numbers, in ascending order. */
  isOrdered: boolean;
  /** The columns that define the groups. No rule tests them. */
  columns: readonly string[];
}

export interface GroupedData {
  data: Dataset;
  groups: Groups;
  notes: Note[];
}

const isComparison = (entry: string): boolean => /[<>=≤≥]/.test(entry) && !parseColumnRef(entry).part;

/** Returns the year that orders a lone month or quarter, such as `year(Date)` for `month(Date)`. */
function getYearLabel(entries: readonly string[]): string | undefined {
  const { column, part } = parseColumnRef(entries[0]);
  return entries.length === 1 && (part === 'month' || part === 'quarter') ? `year(${column})` : undefined;
}

/** Returns the `rowLabels` to read for the entries of the `group` option. */
export function listGroupLabels(entries: readonly string[]): string[] {
  const labels = entries.map((entry) => {
    if (!isComparison(entry)) return entry;
    const { column, part } = parseComparison(entry, 'group').ref;
    return part ? `${part}(${column})` : column;
  });
  return [...new Set([...labels, getYearLabel(entries) ?? []].flat())];
}

export function countGroupSizes({ names, codes }: Pick<Groups, 'names' | 'codes'>, weights?: Weights): number[] {
  const sizes = names.map(() => 0);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) sizes[codes[row]] += weights?.[row] ?? 1;
  return sizes;
}

/** Returns the groups whose old indexes are `order`. The rows of any other group get none. */
function reorderGroups(groups: Groups, order: readonly number[]): Groups {
  const newCodes = new Int32Array(groups.names.length).fill(-1);
  for (const [newCode, code] of order.entries()) newCodes[code] = newCode;
  return { ...groups, names: order.map((code) => groups.names[code]), codes: mapCodes(groups.codes, newCodes) };
}

function groupByColumn(
  { name, categories, codes, isOrdered, dateFormat }: CategoricalColumn,
  weights: Weights,
): Groups {
  const groups = { names: categories, codes, isOrdered: true, columns: [name, parseColumnRef(name).column] };
  if (isOrdered) return groups;
  const order = sortPeriods(categories, dateFormat);
  if (order) return reorderGroups(groups, order);
  const sizes = countGroupSizes(groups, weights);
  const bySize = [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a] || compareText(categories[a], categories[b]));
  return reorderGroups({ ...groups, isOrdered: false }, bySize);
}

/** Returns two groups: the rows that fail the comparison `text` on `column`, and those that pass. */
function groupByComparison(text: string, column: CategoricalColumn): Groups {
  const table = { kind: 'table' as const, size: column.codes.length, columns: [column] };
  const { rowMask } = filterRows([parseComparison(text, 'group')], new SourceColumns(table, column.dateFormat, []));
  const codes = column.codes.map((code, row) => rowMask[row] || Math.min(0, code));
  return {
    names: [REST_NAME, text],
    codes,
    isOrdered: false,
    columns: [column.name, parseColumnRef(column.name).column],
  };
}

/** Returns a group for each combination of `outer` and `inner` that occurs, in lexicographic order. */
function crossGroups(outer: Groups, inner: Groups): Groups {
  const width = inner.names.length;
  const codeByKey = new Map<number, number>();
  const codes = outer.codes.map((code, row) =>
    code < 0 || inner.codes[row] < 0 ? -1 : codeByKey.getOrInsert(code * width + inner.codes[row], codeByKey.size),
  );
  const keys = [...codeByKey.keys()];
  const pairs = keys.map((key) => [outer.names[Math.floor(key / width)], inner.names[key % width]]);
  const plainNames = pairs.map((pair) => pair.join(' '));
  // Names are the keys of a result, so `a b` with `c` must differ from `a` with `b c`.
  const isAmbiguous = new Set(plainNames).size < pairs.length;
  const names = isAmbiguous ? pairs.map((pair) => pair.map((name) => JSON.stringify(name)).join(' ')) : plainNames;
  const isOrdered = outer.isOrdered && inner.isOrdered;
  const order = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
  return reorderGroups({ names, codes, isOrdered, columns: [...outer.columns, ...inner.columns] }, order);
}

/** Orders months or quarters by their `years`, so that December 2023 precedes January 2024, unless one recurs. */
function sortByYear(groups: Groups, years: CategoricalColumn): { groups: Groups; notes: Note[] } {
  const yearCodes = groups.names.map(() => -1);
  for (const [row, code] of groups.codes.entries()) {
    if (code < 0) continue;
    if (yearCodes[code] >= 0 && yearCodes[code] !== years.codes[row]) {
      const template = 'Each group joins the same period of several years. {@group=$entries} keeps the years apart.';
      const entries = `${years.name},${groups.columns[0]}`;
      return { groups, notes: [createDiagnostic('periods-span-years', template, { entries })] };
    }
    yearCodes[code] = years.codes[row];
  }
  const order = [...yearCodes.keys()].sort((a, b) => compareKeys([yearCodes[a], a], [yearCodes[b], b]));
  return { groups: reorderGroups(groups, order), notes: [] };
}

/** Divides `data`, which was read with the `listGroupLabels` of `entries`, into groups. */
export function groupRows(data: Dataset, entries: readonly string[], dateFormat?: DateFormat): GroupedData {
  const labels = (data.rowLabels ?? []).map((column) => ({ ...column, dateFormat: dateFormat ?? column.dateFormat }));
  const names = listGroupLabels(entries);
  if (labels.length < names.length) {
    throw new InputError('repeated-group-column', '{@group} names a column twice; got {entries}.', { entries });
  }
  const groups = entries
    .map((entry) => {
      const column = labels[names.indexOf(listGroupLabels([entry])[0])];
      return isComparison(entry) ? groupByComparison(entry, column) : groupByColumn(column, data.weights);
    })
    .reduce(crossGroups);
  return { data, ...(getYearLabel(entries) ? sortByYear(groups, labels[1]) : { groups, notes: [] }) };
}

/** Removes the rows that have no group or are not in `usableRows`, and the groups left empty. Throws unless 2 to 100 remain. */
export function dropUngroupedRows({ data, groups, notes }: GroupedData, usableRows?: Int32Array): GroupedData {
  const allRows = usableRows ?? listIndexes(groups.codes.length);
  const rows = allRows.filter((row) => groups.codes[row] >= 0);
  const remaining = { ...groups, codes: rows.map((row) => groups.codes[row]) };
  const usedCodes = countGroupSizes(remaining).flatMap((size, code) => (size > 0 ? code : []));
  const names = usedCodes.map((code) => groups.names[code]);
  if (names.length < 2) {
    const template = 'A contrast needs at least 2 groups with rows; got {count}{list}.';
    const list =
      names.length > 0 ? createDiagnostic('only-group', ': every row is in {names}', { names }) : { literal: '' };
    throw new InputError('too-few-groups', template, { count: names.length, list });
  }
  if (names.length > MAX_GROUP_COUNT) {
    throw new InputError(
      'too-many-groups',
      'A contrast takes at most {max} groups; got {count}: {names:3}. Give {@group} a date part such as "month(Date)" or a comparison such as "Country=France", or select groups with {@filter}.',
      { max: MAX_GROUP_COUNT, count: names.length, names },
    );
  }
  const count = allRows.length - rows.length;
  const note = createDiagnostic('ungrouped-rows-excluded', 'Excluded {count|row} with no value for {@group}.', {
    count,
  });
  return {
    data: rows.length < data.size ? takeRows(data, rows) : data,
    groups: reorderGroups(remaining, usedCodes),
    notes: count > 0 ? [...notes, note] : notes,
  };
}
