import {
  defineBooleanOption,
  defineChoiceOption,
  defineListOption,
  defineStringOption,
  type OptionSpecs,
} from '../../core/options.js';
import { DATE_FORMATS, type DateFormat } from '../../data/dates.js';
import { type AppliedSteps, type StepOptions, stepSpecs } from '../../data/steps/options.js';

/** How rows become baskets or a table. Columns are named as in the header, or by position from 1. */
export interface ShapeOptions extends StepOptions {
  /** Default: inferred from the data. */
  shape?: 'basket' | 'long' | 'onehot' | 'table' | 'rules';
  /** Whether the first row names the columns. Default: inferred from the data. */
  header?: 'yes' | 'no';
  /** The columns that together identify a basket in long form, or a row in other shapes. */
  id?: readonly string[];
  /** The column that holds the items, in long form. Any further column adds items named `column=value`. */
  item?: string | readonly string[];
  /** What separates several items inside one cell. */
  itemSeparator?: string;
  /** In long form, rows where this column is zero or less are excluded. Default: a column named like a quantity. */
  quantity?: string;
  ignoreColumns?: readonly string[];
  /** Columns to keep although they look like ids or free text. */
  keepColumns?: readonly string[];
  /** Columns whose values are labels even where they look like numbers. */
  categorical?: readonly string[];
  /** Items to exclude. In a table, `column=value`. */
  ignoreItems?: readonly string[];
  /** The texts that mean "missing" in a table, beside an empty cell. Default: `?`, `NA`, `N/A` and `NaN`. */
  missing?: readonly string[];
  /** The decimal mark. Default: inferred from the numbers. */
  decimal?: 'point' | 'comma';
  /** Merges labels that differ only in letter case or spacing. Default: true for delimited text. */
  foldCase?: boolean;
  /** Keeps such labels apart. */
  keepCase?: boolean;
  /** The order of day, month and year, for dates that do not determine it. */
  dateFormat?: DateFormat;
}

/** Readers also see the target column, which they keep and which makes the data a table. */
export interface ShapeRequest extends ShapeOptions {
  target?: string;
  /** Columns to keep if they are there, even empty: those that the rules to be applied will look at. */
  retainedColumns?: readonly string[];
  /** Columns that the preparation steps read from `data.source`, even if they are ignored or unused. */
  sourceColumns?: readonly string[];
  /** Columns or date parts, such as `month(Date)`, for `data.rowLabels`. */
  rowLabels?: readonly string[];
  /** The steps that were applied to the data from which rules were mined. They are the defaults of the step options. */
  recordedSteps?: AppliedSteps;
  /** Keeps the rows whose weight is 0, since every row gets a prediction. */
  keepsZeroWeights?: boolean;
}

/** Returns the column of items that the readers use. The preparation steps add any further one. */
export const getItemColumn = ({ item }: Pick<ShapeOptions, 'item'>): string | undefined =>
  typeof item === 'string' ? item : item?.[0];

export const shapeSpecs: OptionSpecs<ShapeOptions> = {
  shape: defineChoiceOption('the layout of the data (default: inferred)', [
    'basket',
    'long',
    'onehot',
    'table',
    'rules',
  ]),
  header: {
    ...defineChoiceOption('whether the first row names the columns (default: inferred)', ['yes', 'no']),
    notFor: ['ruleFile', 'namedColumns'],
  },
  id: {
    ...defineListOption('the columns that identify a basket or a row', 'COLS'),
    notFor: ['ruleFile', 'basketRows'],
  },
  item: {
    ...defineListOption('in long form, the column of items, then any whose values become items too', 'COLS'),
    notFor: ['ruleFile', 'baskets', 'oneHot', 'table'],
  },
  itemSeparator: {
    ...defineStringOption('the separator of several items inside one cell', 'TEXT'),
    notFor: ['ruleFile', 'oneHot'],
  },
  quantity: {
    ...defineStringOption('in long form, exclude rows where this column is zero or less', 'COL'),
    notFor: ['ruleFile', 'baskets', 'oneHot', 'table'],
  },
  ignoreColumns: { ...defineListOption('columns to exclude', 'COLS'), notFor: ['ruleFile', 'itemLists'] },
  keepColumns: {
    ...defineListOption('columns to keep although they look like ids or free text', 'COLS'),
    notFor: ['ruleFile', 'itemLists', 'longForm'],
  },
  categorical: {
    ...defineListOption('columns whose values are labels, not numbers', 'COLS'),
    notFor: ['ruleFile', 'baskets', 'longForm'],
  },
  ignoreItems: { ...defineListOption('items to exclude', 'ITEMS'), notFor: ['ruleFile'] },
  missing: {
    ...defineListOption("texts that mean missing in a table (default: ?,NA,N/A,NaN; '': only empty cells)", 'TEXTS'),
    notFor: ['ruleFile', 'baskets', 'longFormWithoutQuantity'],
  },
  decimal: {
    ...defineChoiceOption('the decimal mark (default: inferred)', ['point', 'comma']),
    notFor: ['ruleFile', 'arff', 'baskets', 'longFormWithoutQuantity'],
  },
  foldCase: {
    ...defineBooleanOption('merge labels that differ only in letter case or spacing (default for delimited text)'),
    notFor: ['ruleFile'],
  },
  keepCase: {
    ...defineBooleanOption('keep labels apart that differ only in letter case or spacing'),
    conflictsWith: ['foldCase'],
    notFor: ['ruleFile'],
  },
  dateFormat: {
    ...defineChoiceOption('the order of day, month and year where the dates do not show it', DATE_FORMATS),
    notFor: ['ruleFile'],
  },
  ...stepSpecs,
};

export const shapeRequestSpecs: OptionSpecs<ShapeRequest> = {
  ...shapeSpecs,
  target: { ...defineStringOption('the column of classes', 'COL'), notFor: ['baskets', 'longForm'] },
  retainedColumns: defineListOption('columns to keep if they are present', 'COLS'),
  sourceColumns: defineListOption('columns that the preparation steps read', 'COLS'),
  rowLabels: { ...defineListOption('columns or date parts that label each row', 'COLS'), notFor: ['ruleFile'] },
  keepsZeroWeights: defineBooleanOption('keep the rows whose weight is 0'),
  recordedSteps: { help: '', expects: 'an object', parse: (value) => (value ? (value as AppliedSteps) : undefined) },
};
