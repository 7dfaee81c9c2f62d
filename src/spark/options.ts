import { associationSearchSpecs } from '../api/mine.js';
import { inputSpecs } from '../api/output.js';
import { defineChoiceOption, defineIntegerOption, defineStringOption, type OptionSpecs } from '../core/options.js';
import type { InputOptions } from '../io/options.js';
import type { AssociationOptions } from '../mining/association/options.js';
import type { ClassOptions } from '../mining/class-options.js';
import type { StudyOptions } from '../study/options.js';

export const DEFAULT_BEST_TABLES = 200;
/** Rules with the same four counts score the same. Only this many of them reach the driver. */
export const MAX_RULES_PER_TABLE = 5;

export interface SourceOptions
  extends Pick<
    InputOptions,
    | 'id'
    | 'itemSeparator'
    | 'delimiter'
    | 'ignoreColumns'
    | 'categorical'
    | 'ignoreItems'
    | 'missing'
    | 'foldCase'
    | 'keepCase'
  > {
  from?: 'parquet' | 'csv' | 'text' | 'table';
  shape?: 'basket' | 'long' | 'table';
  item?: string;
}

const { id, itemSeparator, ignoreColumns, categorical, ignoreItems, missing, delimiter, foldCase, keepCase } =
  inputSpecs;

const tableOnly = { notFor: ['baskets', 'longForm'] } as const;

export const sourceSpecs: OptionSpecs<SourceOptions> = {
  from: defineChoiceOption('what the input names (default: by its extension)', ['parquet', 'csv', 'text', 'table']),
  shape: defineChoiceOption('the layout of the data (default: implied by the id, item or target column)', [
    'basket',
    'long',
    'table',
  ]),
  id: { ...id, help: 'in long form, the columns that identify a basket', notFor: ['table', 'baskets'] },
  item: {
    ...defineStringOption('the column of items, or of whole baskets if there is no id column', 'COL'),
    notFor: ['table'],
  },
  delimiter: {
    ...delimiter,
    help: 'the delimiter of cells or items (default: comma in CSV, spaces between numbers)',
    notFor: ['parquet', 'sparkTable'],
  },
  itemSeparator: { ...itemSeparator, requires: 'item', notFor: ['table'] },
  ignoreColumns: { ...ignoreColumns, notFor: ['baskets'] },
  categorical: { ...categorical, ...tableOnly },
  ignoreItems,
  foldCase,
  keepCase,
  missing: { ...missing, ...tableOnly },
};

export interface MiningOptions extends Omit<AssociationOptions, 'negate' | 'bins'>, ClassOptions {
  /** The number of groups that the items are partitioned into. Each is mined by one task. */
  groups?: number;
}

const { negate, bins, ...ruleSpecs } = associationSearchSpecs;

export const miningSpecs: OptionSpecs<MiningOptions> = {
  ...ruleSpecs,
  minSupport: {
    ...ruleSpecs.minSupport,
    help: 'the minimum support, as 0.12 or 12% (this or a minimum count is required)',
  },
  maxRules: {
    ...ruleSpecs.maxRules,
    help: 'the memory budget: the maximum number of rules in one group (default: 60 million)',
  },
  target: { ...ruleSpecs.target, ...tableOnly },
  groups: defineIntegerOption(
    'the number of item groups to mine independently (default: by the size of the data, at least 8)',
  ),
};

export interface JobOptions {
  /** The directory that Spark writes the rules to. */
  rules?: string;
  /** The Node program on the executors. */
  node?: string;
}

/** The settings of every worker. `from` and `shape` are resolved. */
export interface WorkerSettings extends SourceOptions, MiningOptions, Pick<StudyOptions, 'measures'> {
  /** How many of each measure's best count tables send rules to the driver. */
  bestTables?: number;
}

/** Whether Spark hands the workers lines of text, each a basket, and not JSON. */
export const isLineInput = ({ shape, item }: SourceOptions): boolean => shape === 'basket' && item === undefined;
