import { compareText } from '../core/text.js';
import { computeLogFisherP } from '../measures/exact-tests.js';
import { computeTableInformation } from '../measures/log-math.js';
import { type Counts, createCells } from '../measures/measure.js';
import type { RuleSet } from '../rules/rule-set.js';
import { computeSideLengths, getConditionIds } from '../rules/sides.js';
import { type CountedRule, getLogProductivityLevel, selectShortList } from '../selection/short-list.js';
import { MAX_SUMMARY_SIZE } from './settings.js';

const ALPHA = 0.04;
/** Checking every generalisation of a longer antecedent would take exponential time. */
const MAX_ANTECEDENT_LENGTH = 8;

/** A rule under consideration. Its sides are condition ids, which all candidate sets share. */
export interface Candidate extends CountedRule {
  rules: RuleSet;
  index: number;
}

/** What is known of the data behind the candidates. */
export interface CandidateContext {
  /** The number of conditions that the search could combine. */
  conditionCount: number;
  /** Multiplies the level of the test against independence. */
  levelFactor: number;
  /** Ranks the candidates by their extra `value`, and not by evidence and effect. */
  ranksByValue?: boolean;
  /** Returns the logarithm of the number of hypotheses with `antecedentLength` conditions in the antecedent. */
  getLogHypothesisCount(antecedentLength: number): number;
  /** Returns the counts of `antecedent` → `consequent`, or undefined where they are not known. */
  getCounts(antecedent: number[], consequent: number[]): Pick<Counts, 'na' | 'nab'> | undefined;
  /** Whether `candidate` mostly repeats one of `selected`. */
  isRepetition(candidate: Candidate, selected: readonly Candidate[]): boolean;
  /** The user's thresholds, and whatever else rules a candidate out. */
  isEligible(candidate: Candidate): boolean;
}

/** Below this log-likelihood ratio no rule is significant, so it need not be ranked. */
const MIN_INFORMATION = 1;
// These two give the lowest error in confidence on the baskets of bench/quality at a median lift above 2.
/** At this support, a rule keeps a quarter of its score. */
const REFERENCE_SUPPORT = 0.01;
/** Each further condition multiplies the score by this. */
const LENGTH_DISCOUNT = 0.8;

/**
 * Scores evidence and effect together. The log-likelihood ratio against independence prefers frequent rules with a lift
 * near 1, so it is weighted by the fraction of the examples that chance does not explain. That prefers rare rules,
 * whose confidence is imprecise, so it is also weighted by a function of the support that saturates.
 */
function computeScore(n: number, na: number, nb: number, nab: number): number {
  const excessFraction = 1 - (na * nb) / (n * nab);
  if (!(excessFraction > 0)) return 0;
  const information = computeTableInformation(nab, na - nab, nb - nab, n - na - nb + nab);
  if (information < MIN_INFORMATION) return 0;
  return information * ((excessFraction * nab) / (nab + REFERENCE_SUPPORT * n)) ** 2;
}

/** A sort key holds a score's logarithm, in steps of 2^-19, above a candidate's index. */
const INDEX_RANGE = 2 ** 26;
const SCORE_STEPS = 2 ** 19;
/** Makes every logarithm positive. */
const LOG_SCORE_OFFSET = 128;
/** Keeps the signed logarithm of any finite value within that offset. */
const VALUE_SCALE = 8;

/** Returns a mask of the sides with a condition that those before it imply. No rule with such an antecedent is productive. */
function markSidesWithImpliedCondition({ n, sides: { parent, count } }: RuleSet): Uint8Array {
  const mask = new Uint8Array(parent.length);
  for (let side = 1; side < parent.length; side++) {
    // A side that no rule references may hold a placeholder of -1, 0 or n.
    const isCounted = count[side] > 0 && count[side] < n;
    mask[side] = mask[parent[side]] | Number(isCounted && count[side] === count[parent[side]]);
  }
  return mask;
}

/**
 * Yields the rules of `ruleSets` that `isViable` accepts, best first. Ties go to the higher confidence, the shorter
 * rule, then the text.
 */
function* rankCandidates(
  ruleSets: readonly RuleSet[],
  isViable: (candidate: Candidate) => boolean,
  ranksByValue = false,
): Generator<Candidate> {
  const starts = [0];
  for (const [set, { size }] of ruleSets.entries()) starts.push(starts[set] + size);
  const keys = new Float64Array(starts[ruleSets.length]);
  let keyCount = 0;
  for (const [set, rules] of ruleSets.entries()) {
    const lengths = computeSideLengths(rules.sides);
    const isUnproductive = markSidesWithImpliedCondition(rules);
    for (let index = 0; index < rules.size; index++) {
      if (isUnproductive[rules.antecedent[index]]) continue;
      const score = computeScore(rules.n, rules.na(index), rules.nb(index), rules.nab[index]);
      if (score === 0) continue;
      const logScore = ranksByValue
        ? Math.asinh(rules.extras.value[index]) / VALUE_SCALE
        : Math.log(score) + lengths[rules.antecedent[index]] * Math.log(LENGTH_DISCOUNT);
      keys[keyCount++] = Math.round(SCORE_STEPS * (LOG_SCORE_OFFSET + logScore)) * INDEX_RANGE + starts[set] + index;
    }
  }
  keys.subarray(0, keyCount).sort();
  const createCandidate = (key: number): Candidate => {
    const position = key % INDEX_RANGE;
    const set = starts.findLastIndex((start) => start <= position);
    const rules = ruleSets[set];
    const index = position - starts[set];
    const antecedent = getConditionIds(rules.sides, rules.antecedent[index]);
    const consequent = getConditionIds(rules.sides, rules.consequent[index]);
    return {
      rules,
      index,
      antecedent,
      consequent,
      n: rules.n,
      na: rules.na(index),
      nb: rules.nb(index),
      nab: rules.nab[index],
    };
  };
  while (keyCount > 0) {
    const minKey = keys[keyCount - 1] - (keys[keyCount - 1] % INDEX_RANGE);
    const tied: Candidate[] = [];
    while (keyCount > 0 && keys[keyCount - 1] >= minKey) {
      const candidate = createCandidate(keys[--keyCount]);
      if (isViable(candidate)) tied.push(candidate);
    }
    yield* tied.sort(
      (a, b) =>
        b.nab / b.na - a.nab / a.na ||
        a.antecedent.length - b.antecedent.length ||
        compareText(a.rules.text(a.index), b.rules.text(b.index)),
    );
  }
}

/** Fisher's test, with the level divided among all hypotheses: those with k conditions share 1 / 2^k of it. */
function isSignificant({ n, na, nb, nab, antecedent: { length } }: Candidate, context: CandidateContext): boolean {
  const logLevel = Math.log((context.levelFactor * ALPHA) / 2 ** length) - context.getLogHypothesisCount(length);
  return computeLogFisherP(createCells(n, na, nb, nab)) <= logLevel;
}

/** Whether the rule has a significantly higher confidence than each of its known generalisations (Webb 2007). */
function isProductive({ antecedent, consequent, na, nab }: Candidate, context: CandidateContext): boolean {
  const logLevel = getLogProductivityLevel(context.conditionCount);
  for (let mask = 2 ** antecedent.length - 2; mask > 0; mask--) {
    const general = context.getCounts(
      antecedent.filter((_, position) => (mask >> position) & 1),
      consequent,
    );
    if (!general) continue;
    if (nab * general.na <= general.nab * na) return false;
    if (computeLogFisherP(createCells(general.na, na, general.nab, nab)) > logLevel) return false;
  }
  return true;
}

/** Selects, best first, the significant and productive rules of `ruleSets` that do not repeat one another. */
export function selectSummaryRules(ruleSets: readonly RuleSet[], context: CandidateContext): Candidate[] {
  const firstConsequent = ruleSets.find(({ size }) => size > 0)?.consequent[0];
  const hasOneConsequent = ruleSets.every(({ consequent }) => consequent.every((side) => side === firstConsequent));
  // Dense data has large groups of tied rules, nearly all unproductive, so these tests precede the sorting of ties.
  const rankViableCandidates = (isConsequentFull: (candidate: Candidate) => boolean) => {
    const isViable = (candidate: Candidate): boolean =>
      candidate.antecedent.length === 1 ||
      (candidate.antecedent.length <= MAX_ANTECEDENT_LENGTH &&
        !isConsequentFull(candidate) &&
        isProductive(candidate, context));
    return rankCandidates(ruleSets, isViable, context.ranksByValue);
  };
  return selectShortList(rankViableCandidates, {
    maxSize: MAX_SUMMARY_SIZE,
    hasOneConsequent,
    isAccepted: (candidate) => isSignificant(candidate, context) && context.isEligible(candidate),
    isRepetition: context.isRepetition,
  });
}
