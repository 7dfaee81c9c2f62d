// The selection of a few rules that cover different rows, which the summary and the contrasts share.
import { countCommonRows, type RowFinder } from '../coverage/item-bitsets.js';
import type { Counts } from '../measures/measure.js';

const MAX_RULES_PER_CONSEQUENT = 2;
/** The work budget: the number of candidates that may be compared with the rules already selected. */
const MAX_COMPARED_CANDIDATES = 2000;
const PRODUCTIVITY_ALPHA = 0.04;
/** A rule must hold at this level on the rows that another explanation leaves. */
export const LOG_RESIDUAL_ALPHA = Math.log(0.001);

/** A rule whose sides are condition ids. */
export interface CountedRule extends Counts {
  antecedent: number[];
  consequent: number[];
}

export interface ShortListCriteria<Rule> {
  maxSize: number;
  /** Lifts the limit on the rules with the same consequent. */
  hasOneConsequent: boolean;
  isAccepted(candidate: Rule): boolean;
  /** Whether `candidate` mostly repeats one of `selected`. */
  isRepetition(candidate: Rule, selected: readonly Rule[]): boolean;
}

/** Returns the logarithm of the level at which a rule must improve on a generalisation. */
export const getLogProductivityLevel = (conditionCount: number): number =>
  Math.log(PRODUCTIVITY_ALPHA / conditionCount);

/**
 * Returns a test of whether a candidate repeats a selected rule, judged by rows: outside that rule's examples it has
 * under half as many examples per row as overall, or `holdsGiven` finds that the rule explains it.
 */
export function createRepetitionTest<Rule extends CountedRule>(
  findRows: RowFinder,
  holdsGiven: (candidate: Rule, rule: Rule, ruleExamples: Int32Array) => boolean,
): ShortListCriteria<Rule>['isRepetition'] {
  const findExamples = ({ antecedent, consequent }: Rule) => findRows([...antecedent, ...consequent]);
  const examplesByRule = new Map<Rule, Int32Array>();
  const getExamples = (rule: Rule) => examplesByRule.getOrInsertComputed(rule, findExamples);

  return (candidate, selected) => {
    const examples = findExamples(candidate);
    const takesMostExamples = (rule: Rule): boolean => {
      const remainingCount = candidate.nab - countCommonRows(examples, getExamples(rule));
      return 2 * remainingCount * candidate.n <= candidate.nab * (rule.n - rule.nab);
    };
    return selected.some(takesMostExamples) || selected.some((rule) => !holdsGiven(candidate, rule, getExamples(rule)));
  };
}

/**
 * Selects, in order, the accepted candidates that do not repeat one another. `rankCandidates` yields them best first,
 * and may omit the longer ones for which `isConsequentFull` is true.
 */
export function selectShortList<Rule extends CountedRule>(
  rankCandidates: (isConsequentFull: (candidate: Rule) => boolean) => Iterable<Rule>,
  criteria: ShortListCriteria<Rule>,
): Rule[] {
  const selected: Rule[] = [];
  const consequentCounts = new Map<string, number>();
  const skippedPairs = new Set<string>();
  let comparedCount = 0;
  const isConsequentFull = ({ consequent }: Rule): boolean =>
    !criteria.hasOneConsequent && consequentCounts.get(String(consequent)) === MAX_RULES_PER_CONSEQUENT;
  for (const candidate of rankCandidates(isConsequentFull)) {
    const consequentKey = String(candidate.consequent);
    if (isConsequentFull(candidate)) {
      if (candidate.antecedent.length === 1) skippedPairs.add(`${consequentKey}>${candidate.antecedent}`);
      continue;
    }
    // Reversing a skipped pair would give its less confident direction.
    if (skippedPairs.size > 0 && skippedPairs.has(`${candidate.antecedent}>${consequentKey}`)) continue;
    if (!criteria.isAccepted(candidate)) continue;
    if (!criteria.isRepetition(candidate, selected)) {
      selected.push(candidate);
      consequentCounts.set(consequentKey, (consequentCounts.get(consequentKey) ?? 0) + 1);
    }
    if (selected.length === criteria.maxSize || ++comparedCount === MAX_COMPARED_CANDIDATES) break;
  }
  return selected;
}
