import { publishNotes } from '../../core/diagnostics.js';
import { InputError, UsageError } from '../../core/errors.js';
import { pickRunOptions, type RunOptions } from '../../core/run.js';
import { compareText } from '../../core/text.js';
import type { Condition } from '../../data/condition.js';
import type { CategoricalColumn, Column, Table } from '../../data/dataset.js';
import { findMatchingNames, resolveName } from '../../data/names.js';
import { splitByTarget } from '../../data/target.js';
import { getTotalWeight, type Weights } from '../../data/weights.js';
import { logAddExp } from '../../measures/log-math.js';
import { matchConditions } from '../../rules/match-conditions.js';
import type { RuleSetInfo } from '../../rules/rule-set.js';
import type { ItemFilterOptions, SelectionOptions } from '../../selection/options.js';
import type { ClassOptions } from '../class-options.js';
import { type OneVsRestSplit, splitOneVsRest } from './axes.js';
import type { IntervalThresholds } from './count-limits.js';
import type { IntervalOptions } from './options.js';
import { WorkBudget } from './work-budget.js';

/** The settings that the interval miner reads. */
export interface IntervalSettings
  extends IntervalOptions,
    Pick<ClassOptions, 'positive'>,
    Omit<ItemFilterOptions, 'maxConsequent'>,
    Omit<SelectionOptions, 'why'>,
    RunOptions {}

export type PruningSettings = Pick<SelectionOptions, 'where' | 'nonRedundant' | 'alpha' | 'correction' | 'searchItems'>;

/** `IntervalSettings`, validated against a table and grouped by the stage that reads them. */
export interface SearchRequest {
  attributes: readonly Column[];
  target: CategoricalColumn;
  weights: Weights;
  /** The total weight of the labelled rows. */
  n: number;
  /** The codes of the classes to search, ordered by name. */
  classCodes: number[];
  thresholds: IntervalThresholds;
  /** Infinity for all values. When undefined, the driver chooses. */
  modalities: number | undefined;
  maxRules: number;
  /** In seconds. */
  timeLimit: number | undefined;
  /** The root of all work budgets, whose deadline is the time limit. */
  budget: WorkBudget;
  /** The item and length filters that the choice of `attributes` and `classCodes` does not already satisfy. */
  itemFilters: Omit<ItemFilterOptions, 'consequentIn' | 'consequentLacks' | 'maxConsequent'>;
  pruning: PruningSettings;
  /** The conditions that `itemFilters` name. The dictionary of a result must have them, even if no rule does. */
  namedConditions: Condition[];
  /** The `info` that every result of the request starts with. */
  info: RuleSetInfo;
  runOptions: RunOptions;
}

/** Past this many distinct values in a column, the row count is used as their number. */
const MAX_COUNTED_VALUES = 4096;
/** A longer antecedent has no recorded search space, and so is never significant. */
const MAX_TESTED_LENGTH = 300;
/** The peak memory of a rule while it is built: a fixed part, and a part for each attribute. */
const BYTES_PER_RULE = 80;
const BYTES_PER_ATTRIBUTE = 40;
const DEFAULT_MEMORY_BYTES = 1e9;

function listCategoryConditions({ name, categories }: CategoricalColumn): Condition[] {
  return categories.map((value) => ({ kind: 'equals', column: name, value }));
}

/** Returns the codes of the classes that have rows, ordered by name. Throws InputError for fewer than two. */
function listPresentClasses({ name, categories, codes }: CategoricalColumn): number[] {
  const isPresent = new Uint8Array(categories.length);
  for (let row = 0; row < codes.length; row++) isPresent[codes[row]] = 1;
  const presentCodes = Array.from(categories.keys()).filter((code) => isPresent[code]);
  if (presentCodes.length < 2) {
    throw new InputError(
      'too-few-classes',
      presentCodes.length === 0
        ? 'The target {target} has no rows. Interval rules need at least two classes.'
        : 'The target {target} has the one class {classes} in {rowCount|labelled row}. Interval rules need at least two classes.',
      { target: name, classes: presentCodes.map((code) => categories[code]), rowCount: codes.length },
    );
  }
  return presentCodes.sort((a, b) => compareText(categories[a], categories[b]));
}

/** Returns the `presentCodes` that `positive` and the consequent filters allow. Throws UsageError for none. */
function selectClasses(target: CategoricalColumn, presentCodes: number[], settings: IntervalSettings): number[] {
  const { positive, consequentIn = [target.name], consequentLacks = [] } = settings;
  const conditions = listCategoryConditions(target);
  const isIncluded = matchConditions(conditions, consequentIn);
  const isExcluded = matchConditions(conditions, consequentLacks);
  const classes = presentCodes.map((code) => target.categories[code]);
  let requestedCodes = presentCodes;
  if (positive !== undefined) {
    const matches = findMatchingNames(classes, String(positive));
    if (matches.length !== 1) {
      throw new UsageError(
        'unknown-positive-class',
        '{@positive} is {positive}, which does not identify a value of the target {target}. The values are {classes:40}.',
        { positive: String(positive), target: target.name, classes },
      );
    }
    requestedCodes = [presentCodes[matches[0]]];
  }
  const classCodes = requestedCodes.filter((code) => isIncluded[code] && !isExcluded[code]);
  if (classCodes.length > 0) return classCodes;
  throw new UsageError(
    'no-class-allowed',
    '{@positive}, {@consequentIn} and {@consequentLacks} leave none of the classes {classes}. Allow at least one.',
    { classes },
  );
}

/**
 * Returns an upper bound on the number of distinct row sets that a condition on `column` can select. The modalities
 * depend on the class labels, so every value counts as a possible bound.
 */
function countPossibleConditions(column: Column, n: number): number {
  if (column.kind === 'categorical') return column.categories.length;
  const { values } = column;
  const distinctValues = new Set<number>();
  for (let row = 0; row < values.length && distinctValues.size <= MAX_COUNTED_VALUES; row++) {
    distinctValues.add(values[row]);
  }
  const valueCount = distinctValues.size > MAX_COUNTED_VALUES ? n : distinctValues.size;
  return (valueCount * (valueCount + 1)) / 2;
}

/** Returns, by antecedent length, the natural logarithm of the number of possible rules over all classes. */
function computeIntervalSearchSpace(attributes: readonly Column[], classCount: number, n: number): number[] {
  const logCounts = [Math.log(classCount)];
  for (const column of attributes) {
    const logCount = Math.log(Math.max(1, countPossibleConditions(column, n)));
    const maxLength = logCounts.length - 1;
    if (maxLength < MAX_TESTED_LENGTH) logCounts.push(logCounts[maxLength] + logCount);
    for (let length = maxLength; length > 0; length--) {
      logCounts[length] = logAddExp(logCounts[length], logCounts[length - 1] + logCount);
    }
  }
  return logCounts;
}

/** Resolves `settings` against `data`. A column in `antecedentLacks` is removed from the attributes. */
export function createSearchRequest(data: Table, targetName: string, settings: IntervalSettings): SearchRequest {
  const { minSupport, minCount, maxFpRate, maxFpCount, modalities, maxRules, timeLimit } = settings;
  const { antecedentHas = [], antecedentLacks = [], minLength, maxLength, minAntecedent, maxAntecedent } = settings;
  const { where, nonRedundant, alpha, correction, searchItems } = settings;
  const budget = new WorkBudget(Infinity, Date.now() + 1000 * (timeLimit ?? Infinity));
  const { table, target, notes } = splitByTarget(data, targetName);
  const presentCodes = listPresentClasses(target);
  const columnNames = table.columns.map(({ name }) => name);
  const requiredNames = antecedentHas.map((name) => resolveName(columnNames, name));
  const excludedNames = antecedentLacks.map((name) => resolveName(columnNames, name));
  const filterNames = [...requiredNames, ...excludedNames];
  const items =
    filterNames.length === 0
      ? []
      : table.columns.flatMap((column) => (column.kind === 'numeric' ? [] : listCategoryConditions(column)));
  const isNamed = matchConditions(items, filterNames, columnNames);
  const attributes = table.columns.filter(({ name }) => !excludedNames.includes(name));
  if (attributes.length === 0) {
    throw new InputError('no-attributes', 'No column is left besides the target {target}. Rules need at least one.', {
      target: target.name,
    });
  }
  const name = requiredNames.find((requiredName) => excludedNames.includes(requiredName));
  if (name !== undefined) {
    throw new UsageError('conflicting-item-filters', '{@antecedentHas} and {@antecedentLacks} both name {name}.', {
      name,
    });
  }

  const rulesInMemory = DEFAULT_MEMORY_BYTES / (BYTES_PER_RULE + BYTES_PER_ATTRIBUTE * attributes.length);
  const n = getTotalWeight(table);
  return {
    attributes,
    target,
    weights: table.weights,
    n,
    classCodes: selectClasses(target, presentCodes, settings),
    thresholds: { minSupport, minCount, maxFpRate, maxFpCount },
    modalities: modalities === 'all' ? Infinity : modalities,
    maxRules: maxRules ?? Math.round(Number(rulesInMemory.toPrecision(1))),
    timeLimit,
    budget,
    itemFilters: {
      antecedentHas,
      antecedentLacks: excludedNames.filter((excludedName) => !columnNames.includes(excludedName)),
      minLength,
      maxLength,
      minAntecedent,
      maxAntecedent,
    },
    pruning: { where, nonRedundant, alpha, correction, searchItems },
    namedConditions: items.filter((_, item) => isNamed[item]),
    info: {
      kind: 'interval',
      complete: true,
      ...publishNotes(notes),
      load: data.load,
      target: target.name,
      attributes: attributes.map((column) => column.name),
      logSearchSpace: computeIntervalSearchSpace(attributes, presentCodes.length, n),
    },
    runOptions: pickRunOptions(settings),
  };
}

/** Yields each class of the request, with a child of `parentBudget` that has an equal fraction of the remaining time. */
export function* iterateClasses(
  { attributes, target, weights, classCodes, itemFilters }: SearchRequest,
  parentBudget: WorkBudget,
): Generator<{ split: OneVsRestSplit; budget: WorkBudget }> {
  const { maxLength = Infinity, maxAntecedent = Infinity } = itemFilters;
  for (const [index, code] of classCodes.entries()) {
    const split = splitOneVsRest(attributes, target, code, Math.min(maxAntecedent, maxLength - 1), weights);
    yield { split, budget: parentBudget.createChild(Infinity, 1 / (classCodes.length - index)) };
  }
}

/** Whether the request filters rules by their conditions, their length or `where`. */
export function hasRuleFilters({ itemFilters, pruning }: SearchRequest): boolean {
  const { antecedentHas, antecedentLacks, minLength, maxLength, minAntecedent, maxAntecedent } = itemFilters;
  if (antecedentHas?.length || antecedentLacks?.length) return true;
  return (minLength ?? maxLength ?? minAntecedent ?? maxAntecedent ?? pruning.where) !== undefined;
}
