import { UsageError } from '../../core/errors.js';
import {
  defineIntegerOption,
  defineListOption,
  defineStringOption,
  type OptionSpec,
  type OptionSpecs,
} from '../../core/options.js';

/** The value of `weight` for baskets whose last cell is their weight. */
export const LAST_CELL = 'last';

/** The entry of `rowLabels` that stands for every column of dates. */
export const ALL_DATE_COLUMNS = '*';

/** An item and one of its parents. */
export type TaxonomyEdge = readonly [item: string, parent: string];

/** The steps that prepare loaded data for a search. */
export interface StepOptions {
  /** Comparisons that a row must all pass, such as `Country=France` or `Quantity>0`. */
  filter?: string | readonly string[];
  /** Date parts to add as columns or items, such as `weekday(Date)`. */
  derive?: string | readonly string[];
  /** The column with the number of times that each row or basket counts, or `last` for a count that ends each basket. */
  weight?: string;
  /** An arithmetic expression for the value of a row, such as `Quantity*UnitPrice`. Rules gain the extra `value`. */
  value?: string;
  /** The parent of each item: pairs, a Map, an object or, on Node, the path of a file of `item,parent` rows. */
  taxonomy?: string | Iterable<TaxonomyEdge> | Readonly<Record<string, string>>;
  /** In long form, the columns that hold the categories of each item, the narrowest first. */
  category?: string | readonly string[];
  /** Mines at this level alone: 0 for the items, 1 for their parents, and so on. Default: all levels. */
  level?: number;
}

/** The steps that were applied to a data set. It is plain JSON, and rule files store it. */
export interface AppliedSteps {
  /** In long form, the columns that identify a basket. */
  id?: readonly string[];
  /** In long form, the columns of items. */
  item?: readonly string[];
  filter?: readonly string[];
  derive?: readonly string[];
  weight?: string;
  value?: string;
  /** Includes the pairs that were read from the `category` columns. */
  taxonomy?: readonly TaxonomyEdge[];
  /** In a table, the columns to which the taxonomy applies. */
  taxonomyColumns?: readonly string[];
  category?: readonly string[];
  level?: number;
  dateFormat?: 'dmy' | 'mdy' | 'ymd';
}

const isLabel = (value: unknown): boolean => typeof value === 'string' || Number.isFinite(value);

const taxonomySpec: OptionSpec<NonNullable<StepOptions['taxonomy']>> = {
  help: 'a CSV file of item,parent rows: mine across its levels',
  placeholder: 'FILE',
  expects: 'a path, [item, parent] pairs, or a Map or object from each item to its parent',
  conflictsWith: ['category'],
  parse(value) {
    if (typeof value === 'string') return value === '' ? undefined : value;
    if (typeof value !== 'object' || value === null) return undefined;
    const edges = Symbol.iterator in value ? [...(value as Iterable<unknown>)] : Object.entries(value);
    const isEdge = (edge: unknown): edge is unknown[] =>
      Array.isArray(edge) && edge.length === 2 && edge.every(isLabel);
    return edges.every(isEdge) ? edges.map(([item, parent]) => [String(item), String(parent)] as const) : undefined;
  },
};

const filterSpec = defineListOption('the rows to use, such as "Country=France,Quantity>0,Date>=2024-07-01"', 'TESTS');

export const stepSpecs: OptionSpecs<StepOptions> = {
  filter: { ...filterSpec, notFor: ['ruleFile'] },
  derive: {
    ...defineListOption(
      'date parts to add, as in "weekday(Date)": weekday, weekend, hour, month, quarter, year',
      'PARTS',
    ),
    notFor: ['ruleFile'],
  },
  weight: {
    ...defineStringOption('the column that says how many times a row or basket counts (for baskets also: last)', 'COL'),
    notFor: ['ruleFile'],
  },
  value: {
    ...defineStringOption('the value of a row, such as "Quantity*UnitPrice", which gives each rule a value', 'EXPR'),
    notFor: ['ruleFile', 'itemsets'],
  },
  taxonomy: { ...taxonomySpec, notFor: ['ruleFile'] },
  category: {
    ...defineListOption("in long form, the columns of each item's categories, the narrowest first", 'COLS'),
    notFor: ['ruleFile', 'baskets', 'oneHot', 'table'],
  },
  level: {
    ...defineIntegerOption('mine at one level of the taxonomy: 0 for the items, 1 for their parents, and so on', 0),
    notFor: ['ruleFile'],
    check({ taxonomy, category }) {
      if (taxonomy !== undefined || category !== undefined) return;
      throw new UsageError('missing-required-option', '{@level} does not apply without {@taxonomy} or {@category}.');
    },
  },
};

/** Returns the non-empty entries of a list option. */
export const toEntries = (list: string | readonly string[] = []): string[] =>
  [list].flat().filter((entry) => entry !== '');
