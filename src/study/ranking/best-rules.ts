import type { RunOptions } from '../../core/run.js';
import { scoreCounts } from '../../measures/score.js';
import { findTopRulesByKeys } from '../../rules/ranking.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { forEachRankKeys } from '../scoring/score-cache.js';
import type { Scores } from '../scoring/scores.js';
import { type DisplayedRule, toDisplayedRule } from './displayed-rule.js';

export interface ScoredRule extends DisplayedRule {
  value: number;
}

/** Returns the top `k` rules of each measure of `scores`. */
export async function selectRulesPerMeasure(rules: RuleSet, scores: Scores, k: number, runOptions: RunOptions) {
  const best: { measure: string; rules: ScoredRule[] }[] = [];
  await forEachRankKeys(scores, 'Selecting the top rules', runOptions, (keys, measure) => {
    const scoredRules = Array.from(findTopRulesByKeys(rules, keys, k), (index) => {
      const rule = toDisplayedRule(rules, index);
      return { ...rule, value: scoreCounts(measure, rule) };
    });
    best.push({ measure: measure.id, rules: scoredRules });
  });
  return best;
}
