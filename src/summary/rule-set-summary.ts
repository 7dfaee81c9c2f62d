// The summary of rules whose data is not available: imported rules, and those that Spark returns.

import { createDiagnostic, publishNotes } from '../core/diagnostics.js';
import { conditionText, getConditionColumn } from '../data/condition.js';
import { compactRules } from '../rules/compact.js';
import { RuleSet } from '../rules/rule-set.js';
import { computeSideLengths, getConditionIds } from '../rules/sides.js';
import { computeLogRuleCount } from '../selection/search-space.js';
import { DEFAULT_PRIOR_WEIGHT } from '../validation/shrinkage.js';
import { addConfidenceEstimates } from './estimates.js';
import { hasEstimates } from './recommendations.js';
import { type Candidate, type CandidateContext, selectSummaryRules } from './rule-selection.js';
import { getLevelFactor, MAX_SUMMARY_SIZE, type SummarySettings } from './settings.js';

/** Longer rules are candidates only while the shorter ones number at most this. */
const MAX_CANDIDATE_COUNT = 100_000;

type CountLookup = (conditionIds: readonly number[]) => number | undefined;

/** Returns the shortest rules with a non-empty antecedent, in whole lengths, so that each keeps its generalisations. */
function selectCandidates(rules: RuleSet): RuleSet {
  const sideLengths = computeSideLengths(rules.sides);
  const lengths = rules.antecedent.map((side, rule) =>
    sideLengths[side] > 0 ? sideLengths[side] + sideLengths[rules.consequent[rule]] : 0,
  );
  const countByLength: number[] = [];
  for (const length of lengths) countByLength[length] = (countByLength[length] ?? 0) + 1;
  let maxLength = 0;
  for (let count = 0; maxLength + 1 < countByLength.length; maxLength++) {
    const addedCount = countByLength[maxLength + 1] ?? 0;
    if (count > 0 && count + addedCount > MAX_CANDIDATE_COUNT) break;
    count += addedCount;
  }
  return compactRules(rules.filter((rule) => lengths[rule] > 0 && lengths[rule] <= maxLength));
}

/** Indexes the count of every set of conditions that is a side of a rule, or a whole rule. */
function createCountLookup(rules: RuleSet): CountLookup {
  const toKey = (ids: readonly number[]): string => ids.toSorted((a, b) => a - b).join();
  const counts = new Map<string, number>();
  for (let rule = 0; rule < rules.size; rule++) {
    const antecedent = getConditionIds(rules.sides, rules.antecedent[rule]);
    const consequent = getConditionIds(rules.sides, rules.consequent[rule]);
    counts.set(toKey(antecedent), rules.na(rule));
    counts.set(toKey(consequent), rules.nb(rule));
    counts.set(toKey([...antecedent, ...consequent]), rules.nab[rule]);
  }
  return (ids) => counts.get(toKey(ids));
}

/**
 * Returns a test of whether a candidate repeats a selected rule: half of its examples are known to be that rule's, or
 * they share two labels, or one label and their number of examples. The label of an interval is its column.
 */
function createLabelRepetitionTest({ sides, info }: RuleSet, getCount: CountLookup): CandidateContext['isRepetition'] {
  const labels = sides.conditions.map((condition) =>
    condition.kind === 'interval' ? getConditionColumn(condition) : conditionText(condition),
  );
  const listIds = ({ antecedent, consequent }: Candidate): number[] => [...antecedent, ...consequent];
  return (candidate, selected) =>
    selected.some((rule) => {
      if (info.target !== undefined && String(rule.consequent) !== String(candidate.consequent)) return false;
      const commonExampleCount = getCount([...new Set([...listIds(rule), ...listIds(candidate)])]);
      if (commonExampleCount !== undefined && 2 * commonExampleCount >= candidate.nab) return true;
      const ruleLabels = new Set(listIds(rule).map((id) => labels[id]));
      const commonLabelCount = listIds(candidate).filter((id) => ruleLabels.has(labels[id])).length;
      return commonLabelCount >= (rule.nab === candidate.nab ? 1 : 2);
    });
}

/** Returns the number of conditions that the search behind `rules` could combine, as far as they imply it. */
function estimateConditionCount({ sides, n }: RuleSet): number {
  const intervalColumns = new Set(sides.conditions.flatMap((c) => (c.kind === 'interval' ? c.column : [])));
  // Any row's value could have been a bound.
  return sides.conditions.length + intervalColumns.size * n;
}

function createContext(rules: RuleSet, conditionCount: number, levelFactor: number): CandidateContext {
  const getCount = createCountLookup(rules);
  return {
    conditionCount,
    levelFactor,
    getLogHypothesisCount: (length) =>
      rules.info.logSearchSpace?.[length] ?? computeLogRuleCount(conditionCount, length),
    getCounts(antecedent, consequent) {
      const [na, nab] = [getCount(antecedent), getCount([...antecedent, ...consequent])];
      return na === undefined || nab === undefined ? undefined : { na, nab };
    },
    isRepetition: createLabelRepetitionTest(rules, getCount),
    isEligible: () => true,
  };
}

/**
 * Returns at most ten of `rules` that are significant, productive and varied as far as their counts and labels show,
 * with estimates from the counts alone. Rules that already have estimates were validated, and are kept in their order.
 */
export function summarizeRuleSet(
  rules: RuleSet,
  settings: Pick<SummarySettings, 'alpha'> & { conditionCount?: number } = {},
): RuleSet {
  const info = { ...rules.info, ...publishNotes([]) };
  if (hasEstimates(rules) && rules.size > 0) {
    const indexes = Array.from({ length: Math.min(rules.size, MAX_SUMMARY_SIZE) }, (_, index) => index);
    const template = 'These are the first rules of the file, with the expected values that it records.';
    return new RuleSet({ ...rules.take(indexes), info }).mergeInfo({
      notes: [createDiagnostic('stored-estimates', template)],
    });
  }
  const candidates = selectCandidates(rules);
  const { conditionCount = estimateConditionCount(rules) } = settings;
  const selected = selectSummaryRules(
    [candidates],
    createContext(candidates, conditionCount, getLevelFactor(settings)),
  );
  // Counts give no mean, so the estimates for a numeric target are of its consequent, such as `price > 20`.
  const summary = new RuleSet({
    ...candidates.take(selected.map(({ index }) => index)),
    extras: {},
    info: { ...info, numericTarget: undefined },
  });
  const note =
    selected.length > 0
      ? createDiagnostic(
          'summary-from-counts',
          "Not validated on held-out rows: significance, overlap and expected values come from the rules' counts and labels alone.",
        )
      : createDiagnostic('no-significant-rule', 'None of these rules beats chance, so none is recommended.');
  return addConfidenceEstimates(compactRules(summary), () => DEFAULT_PRIOR_WEIGHT).mergeInfo({ notes: [note] });
}
