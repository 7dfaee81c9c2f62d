// Short lists of a studied set's rules, and the ranks of single rules.
import type { RunOptions } from '../../core/run.js';
import { getSetMeasures, type StudiedSet } from '../../io/report/studied-set.js';
import type { Measure } from '../../measures/measure.js';
import { measureValues } from '../../measures/score.js';
import { rankTables } from '../../rules/ranking.js';
import { selectRulesPerMeasure } from '../../study/ranking/best-rules.js';
import { computeBestUnion } from '../../study/ranking/best-union.js';
import { computeConsensus } from '../../study/ranking/consensus.js';
import { type DisplayedRule, toDisplayedRule } from '../../study/ranking/displayed-rule.js';
import { computeParetoFront } from '../../study/ranking/pareto.js';
import { createLazyScores } from '../../study/scoring/scores.js';
import { dropPlaceholders, indexFullTables, restoreRules } from './excluded-rules.js';
import { BASIC_MEASURES } from './formatting.js';
import { memoizeAsync } from './memoize.js';

/** A Pareto front on many measures can contain most of the rules. */
const MAX_FRONT_POINTS = 500;

export type ListedRule<Rule = unknown> = DisplayedRule & Rule & Record<(typeof BASIC_MEASURES)[number], number>;

interface TopRulesParams {
  /** Measure ids. */
  measures: readonly string[];
  k: number;
}

/** Returns a copy of `rule` with its support, confidence and lift. */
export function addBasicMeasures<Rule extends DisplayedRule>(rule: Rule): ListedRule<Rule> {
  return { ...rule, ...measureValues(rule, BASIC_MEASURES) } as ListedRule<Rule>;
}

/** Returns the ranks of `ruleIndexes` by `measure` among all studied rules, including any that a report excluded. */
export async function computeRuleRanks(
  set: StudiedSet,
  measure: Measure,
  ruleIndexes: readonly number[],
): Promise<number[]> {
  const { tables, tableByRule } = await indexFullTables(set);
  const rankByTable = await memoizeAsync(
    set,
    `ranks ${measure.id}`,
    () => new Uint32Array(rankTables(tables, measure)),
  );
  return ruleIndexes.map((ruleIndex) => rankByTable[tableByRule[ruleIndex]]);
}

/** Returns the top `k` of the rules that `set` holds, by measure id. */
export function findTopRulesPerMeasure(set: StudiedSet, { measures, k }: TopRulesParams, runOptions: RunOptions) {
  return memoizeAsync(set, `top ${k} ${measures}`, async () => {
    const scores = createLazyScores(set.rules.getTables(), getSetMeasures(set, measures));
    const selections = await selectRulesPerMeasure(set.rules, scores, k, runOptions);
    return new Map(selections.map(({ measure, rules }) => [measure, rules.map(addBasicMeasures)]));
  });
}

/** Returns the `k` rules with the lowest mean rank over `measures`. */
export function findConsensusRules(set: StudiedSet, { measures, k }: TopRulesParams, runOptions: RunOptions) {
  return memoizeAsync(set, `consensus ${k} ${measures}`, async () => {
    const { rules } = await computeConsensus(await restoreRules(set), getSetMeasures(set, measures), k, runOptions);
    return { measures, ...dropPlaceholders(set, rules.map(addBasicMeasures)) };
  });
}

/** Returns the union of each measure's top `k` rules, with every rule's value and rank by each measure. */
export async function findTopRuleUnion(set: StudiedSet, { measures: measureIds, k }: TopRulesParams) {
  const allRules = await restoreRules(set);
  const { rules, values, ranks, leader } = computeBestUnion(allRules, getSetMeasures(set, measureIds), k);
  const rows = Array.from(rules, (ruleIndex, rowIndex) => ({
    ...addBasicMeasures(toDisplayedRule(allRules, ruleIndex)),
    value: values[rowIndex],
    rank: ranks[rowIndex],
  }));
  return { measures: measureIds, leader, ...dropPlaceholders(set, rows) };
}

/** Returns the Pareto front on `measures`: one rule for each of its first `MAX_FRONT_POINTS` points. */
export async function findParetoRules(set: StudiedSet, { measures }: { measures: string[] }, runOptions: RunOptions) {
  const { size, rules } = await computeParetoFront(await restoreRules(set), getSetMeasures(set, measures), runOptions);
  return {
    measures,
    ruleCount: size,
    pointCount: rules.length,
    ...dropPlaceholders(set, rules.slice(0, MAX_FRONT_POINTS).map(addBasicMeasures)),
  };
}
