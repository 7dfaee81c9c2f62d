import type { ContrastConstraints } from '../contrast/contrast.js';
import type { GroupedData } from '../contrast/groups.js';
import type { Contrast } from '../contrast/result.js';
import { UsageError } from '../core/errors.js';
import {
  createArgumentError,
  defineIntegerOption,
  defineListOption,
  type OptionSpecs,
  pickOptions,
  validateOptions,
} from '../core/options.js';
import { type SeedOptions, seedSpecs } from '../core/random.js';
import { pickRunOptions, type RunOptions, runSpecs } from '../core/run.js';
import { toEntries } from '../data/steps/options.js';
import { type ShapeOptions, type ShapeRequest, shapeRequestSpecs, shapeSpecs } from '../io/inference/shape-options.js';
import { type DataInput, isArrowTable, isRawData } from '../io/inference/to-dataset.js';
import { associationSpecs } from '../mining/association/options.js';
import { classSpecs } from '../mining/class-options.js';
import { selectionSpecs } from '../selection/options.js';
import { type Lazy, loadDataset } from './input.js';

const DEFAULT_ALPHA = 0.05;
const DEFAULT_TOP = 10;

interface GroupOptions extends SeedOptions {
  /** What divides one input into groups: a column, a date part such as `month(Date)` or a comparison such as `Country=France`. */
  group?: string | readonly string[];
  /** The maximum number of rules. Default: 10. */
  top?: number;
  /** The greatest probability of reporting anything when the groups do not differ. Default: 0.05. */
  alpha?: number;
}

export interface ContrastOptions extends ShapeOptions, GroupOptions, ContrastConstraints, RunOptions {}

const groupSpecs: OptionSpecs<GroupOptions> = {
  group: defineListOption(
    'what divides one file into groups: a column, a date part such as "weekend(Date)" or a comparison such as "Country=France"; several are combined',
    'COLS',
  ),
  top: { ...defineIntegerOption(`the maximum number of rules (default: ${DEFAULT_TOP})`), placeholder: 'K' },
  alpha: {
    ...selectionSpecs.alpha,
    help: `the accepted probability of reporting a difference that is due to chance (default: ${DEFAULT_ALPHA})`,
    check: undefined,
  },
  ...seedSpecs,
};

const { minConfidence, bins, maxRules, maxConsequent, ...searchSpecs } = associationSpecs;
const constraintSpecs = {
  ...classSpecs,
  ...searchSpecs,
  maxLength: { ...searchSpecs.maxLength, help: 'the maximum number of conditions in a rule (default: 4)' },
};

export const contrastSpecGroups = { Groups: groupSpecs, Rules: constraintSpecs };
export const contrastSpecs = { ...shapeSpecs, ...groupSpecs, ...constraintSpecs, ...runSpecs };

type Input = Lazy<DataInput>;

async function loadGroups(input: Input, group: readonly string[], reading: ShapeRequest): Promise<GroupedData> {
  const { groupRows, listGroupLabels } = await import('../contrast/groups.js');
  return groupRows(
    await loadDataset(input, { ...reading, rowLabels: listGroupLabels(group) }),
    group,
    reading.dateFormat,
  );
}

async function loadInputs(
  inputs: readonly { name: string; input: Input }[],
  reading: ShapeRequest,
): Promise<GroupedData> {
  const loaded = [];
  for (const { name, input } of inputs) loaded.push({ name, data: await loadDataset(input, reading) });
  return (await import('../contrast/concat-datasets.js')).concatDatasets(loaded);
}

/** Contrasts the groups of one input, or several inputs, whose names must be distinct. */
export async function runContrast(
  inputs: readonly { name: string; input: Input }[],
  options: ContrastOptions,
): Promise<Contrast> {
  const validatedOptions = validateOptions(options, contrastSpecs);
  const { top: maxSize = DEFAULT_TOP, alpha = DEFAULT_ALPHA, seed = 1 } = validatedOptions;
  const group = [...new Set(toEntries(validatedOptions.group))];
  if (group.length === 0 && inputs.length < 2) {
    throw new UsageError(
      'missing-groups',
      'A contrast needs groups. Name their column in {@group}, or give two or more inputs.',
    );
  }
  if (group.length > 0 && inputs.length > 1) {
    const template = '{@group} divides one input, but there are {count}, each of which is a group. Remove it.';
    throw new UsageError('conflicting-groups', template, { count: inputs.length });
  }
  const reading = pickOptions(validatedOptions, shapeRequestSpecs);
  const grouped = await (group.length > 0 ? loadGroups(inputs[0].input, group, reading) : loadInputs(inputs, reading));
  const { findContrast } = await import('../contrast/contrast.js');
  const constraints = pickOptions(validatedOptions, constraintSpecs);
  return findContrast(grouped, { constraints, alpha, maxSize, seed }, pickRunOptions(validatedOptions));
}

const isDataset = (value: unknown): boolean => ['table', 'transactions', 'rules'].includes(Object(value).kind);

/** Whether `value` is a whole input: a data set, a function, or an array of baskets or records. */
const isInput = (value: unknown): boolean =>
  Array.isArray(value)
    ? value.every((row) => typeof row === 'object')
    : typeof value === 'function' || isDataset(value) || isArrowTable(value);

/**
 * Finds the rules, and apart from them the single items, that differ between groups. Pass one input with the option
 * `group`, or an input for each group: an object of them by name, or an array.
 */
export async function contrast(
  input: Input | readonly Input[] | Readonly<Record<string, Input>>,
  options: ContrastOptions = {},
): Promise<Contrast> {
  if (Object(input) !== input) throw createArgumentError('input', 'data, or an object of data by group name', input);
  const isList = Array.isArray(input);
  // An object of arrays is a table of columns if `group` names one, and otherwise an input for each group.
  const isColumns = options?.group !== undefined && isRawData(input);
  const hasSeveral = isList ? input.length > 0 && input.every(isInput) : !isInput(input) && !isColumns;
  const inputs = hasSeveral
    ? Object.entries(input).map(([key, entry], index) => ({
        name: isList ? `Set ${index + 1}` : key,
        input: entry as Input,
      }))
    : [{ name: '', input: input as Input }];
  return runContrast(inputs, options);
}
