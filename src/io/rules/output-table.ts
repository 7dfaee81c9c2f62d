import { UsageError } from '../../core/errors.js';
import { reportProgress } from '../../core/run.js';
import { gatherValues } from '../../core/typed-arrays.js';
import { restrictReading } from '../../data/reading.js';
import type { ContingencyTables, Measure } from '../../measures/measure.js';
import { scoreColumns } from '../../measures/score.js';
import { ContingencyTablesBuilder } from '../../rules/contingency-tables.js';
import type { Itemsets } from '../../rules/itemsets.js';
import type { RuleSet } from '../../rules/rule-set.js';
import type { Sides } from '../../rules/sides.js';
import { chooseFormatVersion, type FileHeader, getExtraColumnName } from './header.js';
import { chooseLabelStyle } from './labels.js';
import type { WriteRunOptions } from './write-options.js';

export type NumberColumn = Int32Array | Float64Array;

/** Rules or itemsets as the rows and columns of a file. */
export interface OutputTable {
  header: FileHeader;
  sides: Sides;
  /** The columns that contain a set of conditions, as one side index per row. */
  sideColumns: { name: string; values: Int32Array }[];
  /** Returns the number of transactions that satisfy all the conditions of `row`. */
  getSupportCount(row: number): number;
  /** Adds the counts of the rows in [`start`, `end`) to `tables`, and returns the table index of each row. */
  groupRows(tables: ContingencyTablesBuilder, start: number, end: number): Int32Array;
  numberNames: string[];
  /** Returns the columns named in `numberNames`, with one value for each of `tables`. */
  computeTableColumns(tables: ContingencyTables): NumberColumn[];
  /** Extra columns, with one value per row. */
  extras: { name: string; values: Float64Array }[];
}

function createHeader(content: FileHeader['content'], result: RuleSet | Itemsets, extras: string[]): FileHeader {
  const { load: _load, diagnostics: _diagnostics, ...info } = result.info;
  if (info.reading) info.reading = restrictReading(info.reading, result.sides.conditions, info.target);
  const labels = chooseLabelStyle(result.sides.conditions);
  const rulescope = chooseFormatVersion(result.sides.conditions, info);
  return { rulescope, content, size: result.size, n: result.n, labels, extras, info };
}

const FIXED_COLUMNS = ['antecedent', 'consequent', 'box', 'short', 'n', 'na', 'nb', 'nab', 'rulescope'];

export function createRuleTable(rules: RuleSet, measures: readonly Measure[]): OutputTable {
  const ids = measures.map(({ id }) => id);
  const reservedId = ids.find((id) => FIXED_COLUMNS.includes(id));
  if (reservedId)
    throw new UsageError(
      'reserved-measure-id',
      'The measure id {id} is a reserved column name in rule files. Use another id.',
      { id: reservedId },
    );
  const isReserved = (name: string) => FIXED_COLUMNS.includes(name) || ids.includes(name);
  const { box } = rules;
  return {
    header: createHeader('rules', rules, Object.keys(rules.extras)),
    sides: rules.sides,
    sideColumns: [
      { name: 'antecedent', values: rules.antecedent },
      { name: 'consequent', values: rules.consequent },
      ...(box ? [{ name: 'box', values: box }] : []),
    ],
    getSupportCount: (row) => rules.nab[row],
    groupRows: (tables, start, end) => tables.addRules(rules, start, end),
    numberNames: ['n', 'na', 'nb', 'nab', ...ids],
    computeTableColumns(tables) {
      const { n, size, na, nb, nab } = tables;
      const scores = measures.map((measure) => ({ measure, out: new Float64Array(size) }));
      scoreColumns(scores, tables);
      return [new Int32Array(size).fill(n), na, nb, nab, ...scores.map(({ out }) => out)];
    },
    extras: Object.entries(rules.extras).map(([name, values]) => ({
      name: isReserved(name) ? getExtraColumnName(name) : name,
      values,
    })),
  };
}

export function createItemsetTable(itemsets: Itemsets): OutputTable {
  const { sides, side } = itemsets;
  const { count } = sides;
  return {
    header: createHeader('itemsets', itemsets, []),
    sides,
    sideColumns: [{ name: 'itemset', values: side }],
    getSupportCount: (row) => count[side[row]],
    groupRows(tables, start, end) {
      const indexes = new Int32Array(end - start);
      for (let row = start; row < end; row++) indexes[row - start] = tables.add(0, 0, count[side[row]], 1);
      return indexes;
    },
    numberNames: ['n', 'count', 'support'],
    computeTableColumns: ({ n, size, nab }) => [
      new Int32Array(size).fill(n),
      nab,
      new Float64Array(nab).map((supportCount) => supportCount / n),
    ],
    extras: [],
  };
}

/** Yields ranges of at most `batchSize` rows that cover [0, `size`), and reports progress before each. */
export async function* iterateBatchRanges(
  size: number,
  batchSize: number,
  runOptions: WriteRunOptions,
): AsyncIterable<[start: number, end: number]> {
  for (let start = 0; start < size; start += batchSize) {
    await reportProgress(runOptions, 'Writing', start, size);
    yield [start, Math.min(start + batchSize, size)];
  }
}

/**
 * Returns the columns named in `numberNames` for the rows in [`start`, `end`), dictionary-encoded: each has a value per
 * distinct contingency table, and `codes` has each row's table.
 */
export function encodeNumberColumns(
  table: OutputTable,
  start: number,
  end: number,
): { codes: Int32Array; dictionaries: NumberColumn[] } {
  const tables = new ContingencyTablesBuilder();
  const codes = table.groupRows(tables, start, end);
  return { codes, dictionaries: table.computeTableColumns(tables.build(table.header.n)) };
}

/** Returns every numeric column, extras last, for the rows in [`start`, `end`). */
export function computeNumberColumns(
  table: OutputTable,
  start: number,
  end: number,
): { name: string; values: NumberColumn }[] {
  const { codes, dictionaries } = encodeNumberColumns(table, start, end);
  const columns = dictionaries.map((dictionary, column) => ({
    name: table.numberNames[column],
    values: gatherValues(dictionary, codes),
  }));
  return [...columns, ...table.extras.map(({ name, values }) => ({ name, values: values.subarray(start, end) }))];
}
