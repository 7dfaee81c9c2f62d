import { createDiagnostic, type Note } from '../core/diagnostics.js';
import { UsageError } from '../core/errors.js';
import type { RunOptions } from '../core/run.js';
import { IntList } from '../core/typed-arrays.js';
import type { Dataset } from '../data/dataset.js';
import type { ContingencyTables } from '../measures/measure.js';
import { addExtras, computeScoreExtras } from '../rules/extras.js';
import type { RuleSet } from '../rules/rule-set.js';
import { explainAbsentRule } from './absent-rule.js';
import { selectCoveringRules } from './cover.js';
import { createExplanation, type Explanation, listFailures, type RuleFailure } from './explanation.js';
import { createItemFilters, type RuleFilter } from './item-filters.js';
import {
  DEFAULT_RANKING_MEASURE,
  getRankingMeasure,
  type ItemFilterOptions,
  type PruningOptions,
  type RankingOptions,
} from './options.js';
import { findRuleIndex, findUnknownLabels, parseRule } from './parse-rule.js';
import { createRanker } from './ranker.js';
import { createKnownRedundancyFilter, createRedundancyFilter } from './redundancy/filter.js';
import { createSignificanceFilter } from './significance.js';
import { createThresholdFilters } from './thresholds.js';

/** The settings of each stage of a selection, in the order in which they run. An absent stage is skipped. */
export interface SelectionSettings {
  itemFilters?: ItemFilterOptions;
  pruning?: PruningOptions;
  cover?: boolean;
  ranking?: RankingOptions;
  /** The tests on the held-out rows. */
  holdoutTests?: Pick<PruningOptions, 'where' | 'alpha' | 'correction'>;
  /** The text of a rule whose explanation is appended to the notes. */
  why?: string;
}

/** The data available to a selection. */
export interface SelectionContext {
  /** The rows on which the rules were counted. */
  data?: Dataset;
  /** Counts rules on the rows that the search did not see, and reports their predictive accuracy on them. */
  holdout?: {
    recountRules(rules: RuleSet): RuleSet | Promise<RuleSet>;
    describeAccuracy?(rules: RuleSet): Promise<readonly Note[]>;
  };
  /** If the rules are only part of those tested, the contingency tables of all of them. */
  allTables?: ContingencyTables;
  /** Replaces the test for redundancy, if the rules lack the more general ones or their closed boxes. */
  isRedundant?(rules: RuleSet, rule: number): boolean;
  /** Whether the rules come from a search of `data`, which has already applied `itemFilters`. */
  isSearchResult?: boolean;
}

/** The rules that remain after the stages so far, and the reasons for dropping the traced rule. */
class SelectionPipeline {
  rules: RuleSet;
  /** The traced rule's index in `rules`, or -1 if there is none or it has been dropped. */
  #tracedRuleIndex: number;
  failures: RuleFailure[] = [];
  readonly notes: Note[] = [];

  constructor(rules: RuleSet, tracedRuleIndex: number) {
    this.rules = rules;
    this.#tracedRuleIndex = tracedRuleIndex;
  }

  /** Keeps the rules at `indexes`, in that order. Calls `getFailures` only if that drops the traced rule. */
  keepRules(indexes: Int32Array | number[], getFailures: (rule: number) => RuleFailure[]): void {
    if (this.#tracedRuleIndex >= 0) {
      const nextIndex = indexes.indexOf(this.#tracedRuleIndex);
      if (nextIndex < 0) this.failures = getFailures(this.#tracedRuleIndex);
      this.#tracedRuleIndex = nextIndex;
    }
    this.rules = this.rules.take(indexes);
  }

  /** Keeps the rules that pass all `filters`. Each filter tests every rule, so their order does not matter. */
  applyFilters(filters: readonly RuleFilter[]): void {
    if (filters.length === 0) return;
    const { rules } = this;
    const hasFailed = new Uint8Array(rules.size);
    for (const [option, group] of Map.groupBy(filters, (filter) => filter.option)) {
      let passCount = 0;
      for (let rule = 0; rule < rules.size; rule++) {
        let index = 0;
        while (index < group.length && group[index].passes(rule)) index++;
        if (index === group.length) passCount++;
        else hasFailed[rule] = 1;
      }
      this.notes.push(createPassNote(option, group, passCount, rules.size));
    }
    const passing = new IntList(rules.size);
    for (let rule = 0; rule < rules.size; rule++) if (!hasFailed[rule]) passing.push(rule);
    this.keepRules(passing.view(), (rule) => listFailures(rules, rule, filters));
  }
}

/** Creates the note that `passCount` of `ruleCount` rules pass the `filters` of one option. */
function createPassNote(option: string, filters: readonly RuleFilter[], passCount: number, ruleCount: number): Note {
  const [first = { option }, ...rest] = filters.flatMap(({ description }) => description ?? []);
  const test = rest.reduce(
    (left, right) => createDiagnostic('conjunction', '{left} and {right}', { left, right }),
    first,
  );
  const params = { passCount, ruleCount, test };
  if (passCount === 1) return createDiagnostic('filter-passed', '1 of {ruleCount|rule} passes {test}.', params);
  return passCount === ruleCount && passCount > 1
    ? createDiagnostic('filter-passed', 'All {ruleCount|rule} pass {test}.', params)
    : createDiagnostic('filter-passed', '{passCount} of {ruleCount|rule} pass {test}.', params);
}

async function pruneRules(
  pipeline: SelectionPipeline,
  pruning: PruningOptions,
  runOptions: RunOptions,
  { allTables, isRedundant }: SelectionContext,
): Promise<void> {
  const { rules } = pipeline;
  const filters: RuleFilter[] = [];
  if (pruning.nonRedundant) {
    filters.push(
      isRedundant
        ? createKnownRedundancyFilter((rule) => isRedundant(rules, rule))
        : await createRedundancyFilter(rules, runOptions),
    );
  }
  if (pruning.alpha !== undefined) {
    const filter = createSignificanceFilter(rules, pruning.alpha, pruning, allTables);
    pipeline.rules = addExtras(rules, filter.extras);
    filters.push(filter);
  }
  pipeline.applyFilters([...createThresholdFilters(pipeline.rules, pruning.where), ...filters]);
}

async function applyCover(pipeline: SelectionPipeline, data: Dataset, runOptions: RunOptions): Promise<void> {
  const { ruleIndexes, newRows, notes } = await selectCoveringRules(pipeline.rules, data, runOptions);
  const template = 'it adds too few rows of its class to those that the chosen rules cover';
  pipeline.keepRules(ruleIndexes, () => [
    { option: 'cover', diagnostic: createDiagnostic('too-few-new-rows', template) },
  ]);
  pipeline.rules = addExtras(pipeline.rules, { newRows: Float64Array.from(newRows) });
  pipeline.notes.push(...notes);
}

function applyRanking(pipeline: SelectionPipeline, { top, by = DEFAULT_RANKING_MEASURE }: RankingOptions): void {
  const { rules } = pipeline;
  const { id, findTop, getRank } = createRanker(rules, by);
  const indexes = findTop(top ?? rules.size);
  const params = { count: indexes.length, measure: { literal: id } };
  if (indexes.length < rules.size) {
    pipeline.notes.push(createDiagnostic('kept-top-rules', 'Kept the best {count|rule} by {measure}.', params));
  }
  pipeline.keepRules(indexes, (rule) => {
    const rank = getRank(rule);
    const template =
      rank <= indexes.length ? 'it loses a tie for rank {rank} by {measure}' : 'it has rank {rank} by {measure}';
    return [{ option: 'top', diagnostic: createDiagnostic('rank-too-low', template, { ...params, rank }) }];
  });
}

async function validateOnHoldout(
  pipeline: SelectionPipeline,
  holdout: NonNullable<SelectionContext['holdout']>,
  { holdoutTests: { where, alpha, correction = 'holm' } = {}, ranking }: SelectionSettings,
): Promise<void> {
  const rules = await holdout.recountRules(pipeline.rules);
  pipeline.rules = addExtras(pipeline.rules, computeScoreExtras('holdout', rules, getRankingMeasure(ranking?.by)));
  const filters = createThresholdFilters(pipeline.rules, where);
  if (alpha !== undefined) {
    const filter = createSignificanceFilter(rules, alpha, { correction });
    pipeline.rules = addExtras(pipeline.rules, filter.extras);
    const description = createDiagnostic('holdout-test', '{test}, on the held-out rows', { test: filter.description });
    filters.push({ ...filter, description });
  }
  pipeline.applyFilters(filters);
  // If the held-out rows have selected among the rules, their accuracy on those rows is biased.
  if (holdout.describeAccuracy && pipeline.rules.size === rules.size)
    pipeline.notes.push(...(await holdout.describeAccuracy(pipeline.rules)));
}

async function runStages(
  pipeline: SelectionPipeline,
  settings: SelectionSettings,
  runOptions: RunOptions,
  context: SelectionContext,
): Promise<RuleSet> {
  const { data, holdout, isSearchResult } = context;
  const { itemFilters, pruning, cover, ranking } = settings;
  if (cover && !data) {
    throw new UsageError('cover-needs-data', '{@cover} needs the data. Use it while mining, or with evaluate.');
  }
  if (itemFilters && !isSearchResult) pipeline.applyFilters(createItemFilters(pipeline.rules, itemFilters));
  if (pruning) await pruneRules(pipeline, pruning, runOptions, context);
  if (cover && data) await applyCover(pipeline, data, runOptions);
  if (ranking) applyRanking(pipeline, ranking);
  if (holdout) await validateOnHoldout(pipeline, holdout, settings);
  return pipeline.rules.mergeInfo({ notes: pipeline.notes });
}

/** Runs a selection, and explains its verdict on `rule`, which is an index or the text of a rule. */
export async function traceSelection(
  rules: RuleSet,
  rule: number | string,
  settings: SelectionSettings,
  runOptions: RunOptions,
  context: SelectionContext = {},
): Promise<{ selected: RuleSet; explanation: Explanation }> {
  const { data, isSearchResult } = context;
  const parsedRule = typeof rule === 'string' ? parseRule(rule, rules, data) : undefined;
  const ruleIndex = typeof rule === 'number' ? rule : parsedRule ? findRuleIndex(rules, parsedRule) : -1;
  const isPresent = typeof rule === 'number' || ruleIndex >= 0;
  const ruleText = isPresent ? rules.rule(ruleIndex).text : String(rule).trim();
  const pipeline = new SelectionPipeline(rules, ruleIndex);
  const selected = await runStages(pipeline, settings, runOptions, context);
  if (isPresent) return { selected, explanation: createExplanation(ruleText, pipeline.failures) };
  if (parsedRule && data && isSearchResult) {
    const searchOptions = { ...settings.itemFilters, ...settings.pruning, ...settings.ranking, ...runOptions };
    return { selected, explanation: await explainAbsentRule(rules, parsedRule, data, searchOptions) };
  }
  if (parsedRule) return { selected, explanation: createExplanation(ruleText, [], []) };
  const template = data ? 'The data lacks {labels}.' : 'Every rule lacks {labels}.';
  const detail = createDiagnostic('unknown-labels', template, { labels: findUnknownLabels(ruleText, rules, data) });
  return { selected, explanation: createExplanation(ruleText, [], [detail]) };
}

/** Returns the rules that pass every stage of `settings`, with a note on each stage. */
export async function runSelection(
  rules: RuleSet,
  settings: SelectionSettings,
  runOptions: RunOptions,
  context: SelectionContext = {},
): Promise<RuleSet> {
  if (settings.why === undefined) return runStages(new SelectionPipeline(rules, -1), settings, runOptions, context);
  const { selected, explanation } = await traceSelection(rules, settings.why, settings, runOptions, context);
  return selected.mergeInfo({ notes: [explanation.diagnostic] });
}
