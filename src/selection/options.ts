import { UsageError } from '../core/errors.js';
import {
  defineBooleanOption,
  defineChoiceOption,
  defineIntegerOption,
  defineIntegerOrAllOption,
  defineListOption,
  defineNumberOption,
  defineStringOption,
  type OptionSpecs,
} from '../core/options.js';
import { createMeasureOption, type MeasureRef } from '../measures/options.js';

/** A name is the text of a condition (`milk`, `odor=none`), or a column, which matches all of its conditions. */
export interface ItemFilterOptions {
  /** The antecedent contains all of these. */
  antecedentHas?: readonly string[];
  /** The antecedent contains none of these. */
  antecedentLacks?: readonly string[];
  /** The consequent contains only these. */
  consequentIn?: readonly string[];
  /** The consequent contains none of these. */
  consequentLacks?: readonly string[];
  /** The minimum number of conditions in a rule, counting both sides. */
  minLength?: number;
  /** The maximum number of conditions in a rule, counting both sides. Default: no limit. */
  maxLength?: number;
  /** The minimum number of conditions in the antecedent. */
  minAntecedent?: number;
  /** The maximum number of conditions in the antecedent. Default: no limit. */
  maxAntecedent?: number;
  /** The maximum number of conditions in the consequent. Default: 1 when mining, and no limit on existing rules. */
  maxConsequent?: number | 'all';
}

function checkRange(options: ItemFilterOptions, subject: 'Length' | 'Antecedent'): void {
  const { [`min${subject}` as const]: min = 0, [`max${subject}` as const]: max = Infinity } = options;
  if (min <= max) return;
  const params = { minOption: { option: `min${subject}` }, min, maxOption: { option: `max${subject}` }, max };
  throw new UsageError('empty-range', '{minOption} {min} is more than {maxOption} {max}.', params);
}

export const itemFilterSpecs: OptionSpecs<ItemFilterOptions> = {
  antecedentHas: {
    ...defineListOption('the antecedent contains all of these items or columns', 'ITEMS'),
    check({ antecedentHas, antecedentLacks }) {
      const name = antecedentHas?.find((required) => antecedentLacks?.includes(required));
      if (name === undefined) return;
      const template = '{name} is in both {@antecedentHas} and {@antecedentLacks}. Remove it from one.';
      throw new UsageError('conflicting-antecedent-items', template, { name });
    },
  },
  antecedentLacks: defineListOption('the antecedent contains none of these', 'ITEMS'),
  consequentIn: {
    ...defineListOption('the consequent contains only these', 'ITEMS'),
    check({ consequentIn: names = [], consequentLacks }) {
      if (names.length === 0 || !names.every((name) => consequentLacks?.includes(name))) return;
      const template = '{@consequentLacks} excludes all that {@consequentIn} allows: {names}.';
      throw new UsageError('conflicting-consequent-items', template, { names });
    },
  },
  consequentLacks: defineListOption('the consequent contains none of these', 'ITEMS'),
  minLength: {
    ...defineIntegerOption('the minimum number of conditions in a rule, counting both sides'),
    check: (options) => checkRange(options, 'Length'),
  },
  maxLength: defineIntegerOption('the maximum number of conditions in a rule (default: no limit)'),
  minAntecedent: {
    ...defineIntegerOption('the minimum number of conditions in the antecedent', 0),
    check: (options) => checkRange(options, 'Antecedent'),
  },
  maxAntecedent: defineIntegerOption('the maximum number of conditions in the antecedent'),
  maxConsequent: defineIntegerOrAllOption(
    'the maximum number of conditions in the consequent (default when mining: 1)',
  ),
};

const CORRECTIONS = ['search-space', 'bonferroni', 'holm', 'bh', 'none'] as const;
export type Correction = (typeof CORRECTIONS)[number];

/** The extra that the option `value` adds. Besides a measure, `by` can name it. */
export const VALUE_EXTRA = 'value';

/** Returns `by`, unless it names no measure but the value. */
export const getRankingMeasure = (by: MeasureRef | undefined): MeasureRef | undefined =>
  by === VALUE_EXTRA ? undefined : by;

/** The default of `by`. */
export const DEFAULT_RANKING_MEASURE = 'leverage';

/** Inclusive bounds on a built-in or custom measure. */
export interface MeasureRange {
  measure: MeasureRef;
  min?: number;
  max?: number;
}

/** The tests that a rule must pass. */
export interface PruningOptions {
  /** Thresholds that must all hold, such as `'lift>=2'`, on measures, counts or the rule set's extras. */
  where?: string | readonly (string | MeasureRange)[];
  /** Drops a rule if a more general one with the same consequent has at least its confidence. */
  nonRedundant?: boolean;
  /** Keeps the rules that pass Fisher's one-sided exact test at this level, after `correction`. */
  alpha?: number;
  /** The multiple-testing correction. Default: `search-space`, or `holm` on the rows of `holdout`. */
  correction?: Correction;
  /** The number of distinct items in the mined data, for rules that do not record their search space. */
  searchItems?: number;
}

export interface RankingOptions {
  /** Keeps this many rules, the best by `by`, after every other filter. */
  top?: number;
  /** Orders the rules by this measure, or by their `value`, best first. Default with `top`: leverage. */
  by?: MeasureRef;
}

export interface SelectionOptions extends PruningOptions, RankingOptions {
  /** Keeps a small set of rules that together cover each class. It needs the data. */
  cover?: boolean;
  /** The text of a rule. Adds a note, with the code `rule-explanation`, on why the rule was kept or dropped. */
  why?: string;
}

const bySpec = createMeasureOption(`the measure that orders the rules, or value (default: ${DEFAULT_RANKING_MEASURE})`);
const whereSpec = defineListOption('thresholds on any measure, such as "lift>=2,conviction>1.5"', 'TESTS');
const alphaSpec = defineNumberOption("keep the rules that pass Fisher's exact test at this level", 0, 1, 'A');

export const selectionSpecs: OptionSpecs<SelectionOptions> = {
  top: { ...defineIntegerOption('keep the K best rules'), placeholder: 'K' },
  by: { ...bySpec, parse: (value) => (value === VALUE_EXTRA ? value : bySpec.parse(value)) },
  where: { ...whereSpec, parse: (value) => (Array.isArray(value) ? value : whereSpec.parse(value)) },
  nonRedundant: defineBooleanOption('drop a rule if a more general one has at least its confidence'),
  alpha: {
    ...alphaSpec,
    expects: 'a number above 0 and at most 1',
    parse: (value) => alphaSpec.parse(value) || undefined,
  },
  correction: {
    ...defineChoiceOption('the multiple-testing correction (default: search-space; holm on a holdout)', CORRECTIONS),
    requires: 'alpha',
  },
  searchItems: {
    ...defineIntegerOption("the number of items in the mined data, to test another tool's rules", 2, 1e8),
    requires: 'alpha',
    check({ correction = 'search-space' }) {
      if (correction === 'search-space') return;
      const template = '{@searchItems} does not apply with {@correction=$correction}. Remove it.';
      throw new UsageError('conflicting-options', template, { correction: { literal: correction } });
    },
  },
  cover: defineBooleanOption('keep a small set of rules that together cover each class'),
  why: defineStringOption('explain why a rule, such as "a and b -> c", was kept or dropped', 'RULE'),
};
