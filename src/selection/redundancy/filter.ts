import { createDiagnostic } from '../../core/diagnostics.js';
import type { RunOptions } from '../../core/run.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { EMPTY_SIDE, getConditionIds, getSideLength, groupSides, markSidesContaining } from '../../rules/sides.js';
import type { RuleFilter } from '../item-filters.js';
import { containsCondition, rankBounds } from './bound-ranks.js';
import { markRedundantBoxes } from './boxes.js';
import { computeConfidenceKeys } from './confidence.js';
import { type Criterion, createCriterion } from './criterion.js';
import { markRedundantSupersets } from './subsets.js';

/** Returns the best rule that is more general than `rule` and has the same consequent, or -1. */
function findBestGeneralRule(rules: RuleSet, rule: number, { compare }: Criterion): number {
  const { sides } = rules;
  const boxes = rules.box ?? rules.antecedent;
  const boundRanks = rankBounds(sides.conditions);
  const contains = (a: number, b: number) =>
    rules.info.kind === 'interval' ? containsCondition(boundRanks, a, b) : a === b;
  const ruleIds = getConditionIds(sides, boxes[rule]);
  const isNarrower = markSidesContaining(
    sides,
    Uint8Array.from(sides.conditions, (_, id) => (ruleIds.some((ruleId) => contains(id, ruleId)) ? 0 : 1)),
  );
  const { groupByMember } = groupSides(sides, rules.consequent);
  let best = -1;
  for (let other = 0; other < rules.size; other++) {
    if (groupByMember[other] !== groupByMember[rule] || isNarrower[boxes[other]]) continue;
    const otherIds = getConditionIds(sides, boxes[other]);
    if (ruleIds.every((ruleId) => otherIds.some((id) => contains(ruleId, id)))) continue;
    const comparison =
      best < 0
        ? 1
        : compare(other, best) ||
          rules.na(other) - rules.na(best) ||
          getSideLength(sides, boxes[best]) - otherIds.length;
    if (comparison > 0) best = other;
  }
  return best;
}

/** Returns the filter for rules whose redundancy was determined elsewhere. It cannot name the more general rule. */
export function createKnownRedundancyFilter(isRedundant: (rule: number) => boolean): RuleFilter {
  return {
    option: 'nonRedundant',
    description: createDiagnostic('redundancy-test', 'the test for redundancy'),
    passes: (rule) => !isRedundant(rule),
    describeFailure: () => createDiagnostic('redundant', 'a more general rule scores at least as well'),
  };
}

/** Returns a filter that rejects a rule if a more general one, or the empty antecedent, scores at least as well. */
export async function createRedundancyFilter(rules: RuleSet, runOptions: RunOptions): Promise<RuleFilter> {
  const criterion = createCriterion(rules);
  const isNoBetterThanAllRows = (rule: number) =>
    rules.antecedent[rule] !== EMPTY_SIDE && criterion.compare(-1, rule) >= 0;
  const isRedundant = new Uint8Array(rules.size);
  for (let rule = 0; rule < rules.size; rule++) if (isNoBetterThanAllRows(rule)) isRedundant[rule] = 1;
  if (rules.info.kind === 'interval')
    await markRedundantBoxes(rules, criterion.computeRanks(), isRedundant, runOptions);
  else await markRedundantSupersets(rules, computeConfidenceKeys(rules), isRedundant, runOptions);

  const findGeneralRule = (rule: number) =>
    isNoBetterThanAllRows(rule) ? undefined : findBestGeneralRule(rules, rule, criterion);
  return {
    ...createKnownRedundancyFilter((rule) => isRedundant[rule] === 1),
    findGeneralRule,
    describeFailure: (rule) => criterion.describeFailure(rule, findGeneralRule(rule)),
  };
}
