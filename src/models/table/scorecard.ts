import { compareText } from '../../core/text.js';
import { listIndexes } from '../../core/typed-arrays.js';
import { type Condition, conditionText, getConditionColumn } from '../../data/condition.js';
import type { BinnedTable } from '../../mining/subgroups/binned-table.js';
import { createConditions } from '../../mining/subgroups/conditions.js';
import { findCoveredRows } from '../../mining/subgroups/selector.js';
import { listWeightNames } from '../../rules/model.js';
import { RuleSetBuilder } from '../../rules/rule-set.js';
import type { Ensemble } from './ensemble.js';
import { findMaxIndex } from './probabilities.js';

interface ScorecardRule {
  conditions: Condition[];
  weights: number[];
  /** The variance that the rule adds to the scores. */
  importance: number;
}

/** The decimal places of a weight, when `unit` is 1. */
const WEIGHT_DECIMALS = 2;

/** Returns the bound by which the rules on one column are ordered. */
function getBound(condition: Condition): number {
  return condition.kind === 'interval' ? (condition.lower ?? condition.upper ?? 0) : 0;
}

/** Puts the rules that start with one column together, the most important column first. */
function sortRules(rules: readonly ScorecardRule[]): ScorecardRule[] {
  const sumImportance = (group: ScorecardRule[]) => group.reduce((sum, { importance }) => sum + importance, 0);
  const compareRules = ({ conditions: a }: ScorecardRule, { conditions: b }: ScorecardRule): number =>
    a.length - b.length || getBound(a[0]) - getBound(b[0]) || compareText(conditionText(a[0]), conditionText(b[0]));
  return [...Map.groupBy(rules, ({ conditions }) => getConditionColumn(conditions[0])).values()]
    .sort((a, b) => sumImportance(b) - sumImportance(a))
    .flatMap((group) => group.sort(compareRules));
}

/**
 * Converts `ensemble` to uncounted rules, their weight extras and the intercepts. Weights are rounded to at most a
 * hundredth of `unit`, so that the printed model is the model. Two classes share one score.
 */
export function createScorecard(ensemble: Ensemble, table: BinnedTable, consequents: Condition[], unit: number) {
  const exponent = Math.floor(Math.log10(unit)) - WEIGHT_DECIMALS;
  const roundScores = (scores: Float64Array): number[] =>
    (scores.length === 2 ? [scores[1] - scores[0]] : [...scores]).map(
      (score) => Number(`${Math.round(score / 10 ** exponent)}e${exponent}`) + 0,
    );
  const allRows = listIndexes(table.rowCount);
  const rules = ensemble.terms.map(({ selectors, weights }): ScorecardRule => {
    const coverage = findCoveredRows(table, allRows, selectors).length / table.rowCount;
    const importance = coverage * (1 - coverage) * weights.reduce((sum, weight) => sum + weight * weight, 0);
    return { conditions: createConditions(table, selectors), weights: roundScores(weights), importance };
  });
  const sortedRules = sortRules(rules.filter(({ weights }) => weights.some((weight) => weight !== 0)));

  const builder = new RuleSetBuilder();
  const addSide = (conditions: Condition[]): number => builder.sides.addConditions(conditions, 0);
  const intercepts = roundScores(ensemble.intercepts);
  for (const { conditions, weights } of sortedRules) {
    const consequent = consequents[weights.length === 1 ? consequents.length - 1 : findMaxIndex(weights)];
    builder.add(addSide(conditions), addSide([consequent]), 0);
  }
  const extras = { weight: Float64Array.from(sortedRules, ({ weights }) => Math.max(...weights)) };
  const scoreExtras = listWeightNames(intercepts.length).map((name, score) => [
    name,
    Float64Array.from(sortedRules, ({ weights }) => weights[score]),
  ]);
  return { builder, intercepts, extras: { ...extras, ...Object.fromEntries(scoreExtras) } };
}
