import { type RunOptions, reportProgress } from '../../core/run.js';
import type { Measure } from '../../measures/measure.js';
import { findTopRulesByKeys, rankTables } from '../../rules/ranking.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { type DisplayedRule, toDisplayedRule } from './displayed-rule.js';

/** The rules with the best mean rank over several measures. */
export interface Consensus {
  /** The ids of the ranking measures. */
  measures: string[];
  /** Best first. `ranks` has one entry per measure, and tied rules get their mean rank. */
  rules: (DisplayedRule & { meanRank: number; ranks: number[] })[];
}

/** Above 128 MB of ranks, they are computed twice instead of cached. */
const MAX_CACHED_RANKS = 2 ** 24;

/** Computes the Borda count: the `k` rules with the lowest mean rank over `measures`. */
export async function computeConsensus(
  rules: RuleSet,
  measures: readonly Measure[],
  k: number,
  runOptions: RunOptions = {},
): Promise<Consensus> {
  const tables = await rules.computeTables(runOptions);
  const cachedRanks: Float64Array[] = [];
  const forEachRanking = async (callback: (ranks: Float64Array) => void): Promise<void> => {
    for (const [measureIndex, measure] of measures.entries()) {
      const ranks = cachedRanks[measureIndex] ?? rankTables(tables, measure, 'mean');
      if (tables.size * measures.length <= MAX_CACHED_RANKS) cachedRanks[measureIndex] = ranks;
      callback(ranks);
      await reportProgress(runOptions, 'Aggregating ranks', measureIndex, measures.length);
    }
  };
  const keys = new Float64Array(tables.size);
  await forEachRanking((ranks) => {
    for (let table = 0; table < keys.length; table++) keys[table] -= ranks[table];
  });
  const topRules = Array.from(measures.length > 0 ? findTopRulesByKeys(rules, keys, k) : [], (index) => ({
    ...toDisplayedRule(rules, index),
    meanRank: -keys[tables.tableByRule[index]] / measures.length,
    ranks: [] as number[],
  }));
  await forEachRanking((ranks) => {
    for (const rule of topRules) rule.ranks.push(ranks[tables.tableByRule[rule.index]]);
  });
  return { measures: measures.map(({ id }) => id), rules: topRules };
}
