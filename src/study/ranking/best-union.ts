import { createDiagnostic } from '../../core/diagnostics.js';
import { type RunOptions, reportProgress } from '../../core/run.js';
import { sumValues } from '../../core/typed-arrays.js';
import type { Measure } from '../../measures/measure.js';
import { scoreCounts } from '../../measures/score.js';
import { findTopRuleGroups, findTopRules, listRulesByTieGroup, rankTables } from '../../rules/ranking.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { findMaxBy } from '../clustering/graph.js';
import type { CorrelationOptions } from '../options.js';
import { forEachRankKeys } from '../scoring/score-cache.js';
import { createLazyScores, getScoredMeasures } from '../scoring/scores.js';

/** The union of several measures' top rules, with their values and ranks. */
export interface BestUnion {
  measures: string[];
  /** Rule indexes, from the lowest sum of ranks to the highest. */
  rules: Int32Array;
  /** By rule, then by measure. */
  values: number[][];
  /** By rule, then by measure, over the whole rule set. */
  ranks: number[][];
  /** The measure with the lowest sum of ranks over these rules. */
  leader: string;
}

/** Computes the union of each measure's top `k` rules, with every measure's value and rank for each. */
export function computeBestUnion(rules: RuleSet, measures: readonly Measure[], k = 10): BestUnion {
  const tables = rules.getTables();
  const union = [...new Set(measures.flatMap((measure) => Array.from(findTopRules(rules, measure, k))))];
  const columns = measures.map((measure) => {
    const ranks = rankTables(tables, measure);
    return union.map((rule) => ranks[tables.tableByRule[rule]]);
  });
  const rows = union
    .map((rule, index) => ({ rule, ranks: columns.map((column) => column[index]) }))
    .sort((a, b) => sumValues(a.ranks) - sumValues(b.ranks));
  return {
    measures: measures.map(({ id }) => id),
    rules: Int32Array.from(rows, ({ rule }) => rule),
    values: rows.map(({ rule }) => measures.map((measure) => scoreCounts(measure, rules.counts(rule)))),
    ranks: rows.map(({ ranks }) => ranks),
    leader: findMaxBy(measures, (measure) => -sumValues(columns[measures.indexOf(measure)])).id,
  };
}

/** Returns the paper's sample R′: the union of each measure's top `k` rules, in the order of `rules`. */
export async function takeTopRuleSample(
  rules: RuleSet,
  measures: readonly Measure[],
  k: number,
  options: RunOptions & Pick<CorrelationOptions, 'nonFinite'> = {},
): Promise<RuleSet> {
  const scores = createLazyScores(await rules.computeTables(options), measures, options.nonFinite === 'paper');
  const topTables = new Set<number>();
  await forEachRankKeys(scores, 'Sampling the best rules', options, (keys) => {
    for (const tieGroup of findTopRuleGroups(scores.tables, keys, k))
      for (const table of tieGroup) topTables.add(table);
  });
  // One pass over all rules collects the candidates of every measure.
  const [candidateIndexes] = listRulesByTieGroup(rules, [[...topTables]]);
  const candidates = rules.take(candidateIndexes);
  const topRules = new Set<number>();
  for (const [index, measure] of getScoredMeasures(scores).entries()) {
    await reportProgress(options, 'Breaking ties', index, measures.length);
    for (const rule of findTopRules(candidates, measure, k)) topRules.add(candidateIndexes[rule]);
  }
  const union = Int32Array.from(topRules).sort();
  const note = createDiagnostic(
    'top-rule-sample',
    'Kept {sampleSize} of {ruleCount|rule}: the best {k} by each of {measureCount|measure}.',
    { sampleSize: union.length, ruleCount: rules.size, k, measureCount: measures.length },
  );
  return rules.take(union).mergeInfo({ notes: [note] });
}
