import { checkSupport, createArgumentError, validateOptions } from '../core/options.js';
import { type RunOptions, runSpecs } from '../core/run.js';
import type { Dataset } from '../data/dataset.js';
import { assertRuleSet, type RuleSet } from '../rules/rule-set.js';
import type { Explanation } from '../selection/explanation.js';
import {
  type ItemFilterOptions,
  itemFilterSpecs,
  type SelectionOptions,
  selectionSpecs,
} from '../selection/options.js';
import { runSelection, traceSelection } from '../selection/pipeline.js';
import type { Lazy } from './input.js';
import { addMinThresholds, type MinThresholdOptions, minThresholdSpecs, resolveStages } from './settings.js';

export interface SelectOptions extends MinThresholdOptions, ItemFilterOptions, SelectionOptions, RunOptions {}

/** Every filter on existing rules. */
export const filterSpecs = { ...minThresholdSpecs, ...itemFilterSpecs, ...selectionSpecs };
export const selectSpecs = { ...filterSpecs, ...runSpecs };
const { why: _, ...explainSpecs } = selectSpecs;

/** Reads `input` if it is lazy. Throws UsageError unless it holds rules, since `read` can also return data. */
export async function loadRules(input: Lazy<RuleSet | Dataset>): Promise<RuleSet> {
  const rules = typeof input === 'function' ? await input({ shape: 'rules' }) : input;
  assertRuleSet(rules);
  return rules;
}

/** Returns the rules that pass the filters in `options`. Its notes give the number that passed each. */
export async function select(input: Lazy<RuleSet | Dataset>, options: SelectOptions = {}): Promise<RuleSet> {
  const validatedOptions = validateOptions(options, selectSpecs);
  const { selection, run: runOptions } = await resolveStages(validatedOptions);
  const rules = await loadRules(input);
  return runSelection(rules, addMinThresholds(selection, validatedOptions, rules.n), runOptions);
}

/** Explains whether `select(rules, options)` keeps `rule`, which is an index or the text of a rule. */
export async function explain(
  rules: RuleSet | Dataset,
  rule: number | string,
  options: SelectOptions = {},
): Promise<Explanation> {
  assertRuleSet(rules);
  if (typeof rule !== 'number' && typeof rule !== 'string') {
    throw createArgumentError('rule', 'an index or the text of a rule', rule);
  }
  checkSupport(options, selectSpecs, explainSpecs, 'explanation');
  const validatedOptions = validateOptions(options, explainSpecs);
  const { selection, run: runOptions } = await resolveStages(validatedOptions);
  const settings = addMinThresholds(selection, validatedOptions, rules.n);
  return (await traceSelection(rules, rule, settings, runOptions)).explanation;
}
