import { UsageError } from '../core/errors.js';
import { findMeasure } from '../measures/catalogue.js';
import type { MeasureRef } from '../measures/options.js';
import { findTopRules, findTopRulesByValues, rankRules } from '../rules/ranking.js';
import type { RuleSet } from '../rules/rule-set.js';
import { VALUE_EXTRA } from './options.js';

/** The order of a rule set by a measure or by value. */
interface Ranker {
  id: string;
  findTop(count: number): Int32Array;
  getRank(rule: number): number;
}

export const createMissingValuesError = (): UsageError =>
  new UsageError('no-rule-values', 'Rules have a value only if they are mined or evaluated with {@value}.');

export function createRanker(rules: RuleSet, by: MeasureRef): Ranker {
  if (by !== VALUE_EXTRA) {
    const measure = findMeasure(by);
    return {
      id: measure.id,
      findTop: (count) => findTopRules(rules, measure, count),
      getRank: (rule) => rankRules(rules, measure)[rule],
    };
  }
  const values = rules.extras[VALUE_EXTRA];
  if (!values) throw createMissingValuesError();
  return {
    id: VALUE_EXTRA,
    findTop: (count) => findTopRulesByValues(rules, values, count),
    getRank: (rule) => values.reduce((rank, value) => rank + Number(value > values[rule]), 1),
  };
}
