import type { Diagnostic } from '../core/diagnostics.js';
import { type RunOptions, reportProgress } from '../core/run.js';
import { compareText } from '../core/text.js';
import { createRowFinder, type RowFinder } from '../coverage/item-bitsets.js';
import { conditionText, getConditionColumn } from '../data/condition.js';
import { SegmentCounter } from '../kernels/segment-counts.js';
import type { Counts } from '../measures/measure.js';
import { mineCandidates } from '../mining/association/candidates.js';
import type { AssociationSettings } from '../mining/association/rule-search.js';
import {
  createRepetitionTest,
  getLogProductivityLevel,
  LOG_RESIDUAL_ALPHA,
  selectShortList,
} from '../selection/short-list.js';
import { type DirectedComparison, pairTables, sumCounts } from './comparisons.js';
import { differsInBasketSize, isExplainedByPopularity, poolWithinGroups } from './confounders.js';
import { computeLogInteractionP, type TablePair, testStratifiedInteraction } from './interaction-test.js';
import type { ContrastProblem } from './problem.js';
import { MIN_ODDS_RATIO, type ScreenedRule, screenRules } from './screening.js';

/** The default minimum count is the lower of these two fractions, and at least `MIN_COUNT`. */
const MIN_SUPPORT = 0.0005;
const MIN_SUPPORT_OF_SMALLEST_GROUP = 0.01;
const MIN_COUNT = 8;
/** With one column as consequent, few itemsets give a rule, so the search can afford this many. */
const TARGET_ITEMSET_BUDGET = 1_000_000;
/** A smaller ratio of odds ratios may be what the strata leave of the basket size. */
const MIN_LOG_RATIO = Math.log(MIN_ODDS_RATIO);

export interface RuleDifference extends ScreenedRule {
  logAdjustedP: number;
}

export interface DifferenceSettings {
  /** The user's constraints on the rules. `minCount` refers to the rows of the problem. */
  constraints: AssociationSettings;
  hasTarget: boolean;
  alpha: number;
  maxSize: number;
}

/** Returns the fraction of the significance level for antecedents of `length` conditions. They sum to 3/4. */
const getAlphaFraction = (length: number): number => (length === 1 ? 1 / 2 : 2 ** -(length + 1));

/** The tests of one rule, on the rows of a problem. */
class DifferenceTester {
  readonly #problem: ContrastProblem;
  readonly #items: Int32Array;
  readonly #findRows: RowFinder;
  readonly #allRows: Int32Array;
  readonly #counter: SegmentCounter;

  constructor(problem: ContrastProblem, items: Int32Array, findRows: RowFinder) {
    this.#problem = problem;
    this.#items = items;
    this.#findRows = findRows;
    this.#allRows = new Int32Array(Math.ceil(problem.transactions.size / 32)).fill(-1);
    this.#counter = new SegmentCounter(problem.starts, (id) => findRows([id]));
  }

  /** Returns, for each stratum of basket size, the two sides of `comparison` among the counts of all segments. */
  #pairStrata(segments: readonly Counts[], comparison: DirectedComparison, pool = sumCounts): TablePair[] {
    const { stratumCount, groupSizes } = this.#problem;
    return Array.from({ length: stratumCount }, (_, stratum) =>
      pairTables(
        groupSizes.map((_, group) => segments[group * stratumCount + stratum]),
        comparison,
        pool,
      ),
    );
  }

  #sumStrata(segments: readonly Counts[]): Counts[] {
    const { stratumCount, groupSizes } = this.#problem;
    return groupSizes.map((_, group) => sumCounts(segments.slice(group * stratumCount, (group + 1) * stratumCount)));
  }

  /** Returns the tables in which to test `rule`: one pair for each basket size, but only if the sizes differ. */
  #listStrata({ antecedent, comparison }: ScreenedRule, segments: readonly Counts[]): TablePair[] {
    const { meanSizes } = this.#problem;
    // Where the other items are nearly constant in number, the size reveals the rule's own, and strata lose all power.
    return meanSizes.length > 1 &&
      differsInBasketSize(this.#pairStrata(segments, comparison), meanSizes, antecedent.length)
      ? this.#pairStrata(segments, comparison, poolWithinGroups)
      : [pairTables(this.#sumStrata(segments), comparison, poolWithinGroups)];
  }

  /** Returns the counts of a rule in each segment of the bitset `rows`. */
  #countWithin(
    { antecedent, consequent }: Pick<ScreenedRule, 'antecedent' | 'consequent'>,
    rows: Int32Array,
  ): Counts[] {
    const [[n, nb], [na, nab]] = [[], antecedent].map((ids) => [
      [...this.#counter.loadRows(ids, rows)],
      [...this.#counter.countCommonRows(consequent[0])],
    ]);
    return n.map((size, segment) => ({ n: size, na: na[segment], nb: nb[segment], nab: nab[segment] }));
  }

  /**
   * Returns the logarithm of the greater of two p-values: of the exact test, and of the test within groups and basket
   * sizes. Returns 0 if the first exceeds `maxLogP`, or if the difference is too small or has another explanation.
   */
  computeLogP(rule: ScreenedRule, maxLogP: number): number {
    const segments = this.#countWithin(rule, this.#allRows);
    const tables = this.#sumStrata(segments);
    const exactLogP = computeLogInteractionP(pairTables(tables, rule.comparison));
    if (exactLogP > maxLogP || isExplainedByPopularity(pairTables(tables, rule.comparison, poolWithinGroups))) return 0;
    const { logP, logRatio } = testStratifiedInteraction(this.#listStrata(rule, segments));
    return logRatio < MIN_LOG_RATIO ? 0 : Math.max(exactLogP, logP);
  }

  /** Whether each condition matters: among the rows that meet the others, its own effect differs between the groups. */
  isProductive({ antecedent, consequent, comparison }: ScreenedRule): boolean {
    const logLevel = getLogProductivityLevel(this.#items.length);
    return (
      antecedent.length === 1 ||
      antecedent.every((id, index) => {
        const segments = this.#countWithin(
          { antecedent: [id], consequent },
          this.#findRows(antecedent.toSpliced(index, 1)),
        );
        const pair = pairTables(this.#sumStrata(segments), comparison, poolWithinGroups);
        return computeLogInteractionP(pair) <= logLevel && !isExplainedByPopularity(pair);
      })
    );
  }

  /** Whether `candidate` still differs when the rows are stratified by the sides of `rule` that it does not share. */
  differsGiven(candidate: ScreenedRule, rule: ScreenedRule): boolean {
    const { conditions } = this.#problem.transactions;
    const getColumn = (id: number) => getConditionColumn(conditions[this.#items[id]]) ?? id;
    // All bounds of a number count as one condition, so that a gradual dependence gives one rule.
    const getVariable = (id: number) => (conditions[this.#items[id]].kind === 'equals' ? id : getColumn(id));
    const variables = new Set([...candidate.antecedent, ...candidate.consequent].map(getVariable));
    const isShared = (id: number) =>
      variables.has(getVariable(id)) || getColumn(id) === getColumn(candidate.consequent[0]);
    const sides = [rule.antecedent, rule.consequent].filter((ids) => !ids.every(isShared));
    // A longer rule that contains `rule` has passed `isProductive`.
    if (sides.length === 0)
      return variables.size > new Set([...rule.antecedent, ...rule.consequent].map(getVariable)).size;
    const partition = sides
      .map(this.#findRows)
      .reduce(
        (parts, sideRows) =>
          parts.flatMap((rows) => [0, -1].map((flip) => rows.map((bits, word) => bits & (sideRows[word] ^ flip)))),
        [this.#allRows],
      );
    const strata = partition.flatMap((rows) => this.#listStrata(candidate, this.#countWithin(candidate, rows)));
    const { logP, logRatio } = testStratifiedInteraction(strata);
    return logP <= LOG_RESIDUAL_ALPHA && logRatio >= MIN_LOG_RATIO;
  }
}

/**
 * Returns, the strongest first, the rules that differ significantly, need each condition and do not repeat one another.
 * Their sides are item ids. The candidates come from the pooled rows, so only they count in the correction.
 */
export async function findRuleDifferences(
  problem: ContrastProblem,
  { constraints, hasTarget, alpha, maxSize }: DifferenceSettings,
  runOptions: RunOptions,
): Promise<{ differences: RuleDifference[]; testedCount: number; notes: Diagnostic[] }> {
  const { transactions, groupSizes, comparisons } = problem;
  const minSupportCount = Math.min(
    MIN_SUPPORT * transactions.size,
    MIN_SUPPORT_OF_SMALLEST_GROUP * Math.min(...groupSizes),
  );
  const minCount = constraints.minCount ?? Math.max(MIN_COUNT, Math.ceil(minSupportCount));
  const itemsetBudget = hasTarget ? TARGET_ITEMSET_BUDGET : undefined;
  const { ruleSets, items, notes } = await mineCandidates(
    transactions,
    constraints,
    minCount,
    runOptions,
    itemsetBudget,
  );
  const findRows = createRowFinder(transactions, items);
  const tester = new DifferenceTester(problem, items, findRows);

  const significant: RuleDifference[] = [];
  let testedCount = 0;
  for (const rules of ruleSets) {
    const { screened, hypothesisCount } = await screenRules(rules, items, problem, findRows, runOptions);
    testedCount += hypothesisCount;
    for (const [index, rule] of screened.entries()) {
      const logCorrection = Math.log(
        (2 * hypothesisCount * comparisons.length) / getAlphaFraction(rule.antecedent.length),
      );
      const maxLogP = Math.log(alpha) - logCorrection;
      const logP = tester.computeLogP(rule, maxLogP);
      if (logP <= maxLogP) significant.push({ ...rule, logAdjustedP: logP + logCorrection });
      if (index % 256 === 0) await reportProgress(runOptions, 'Testing differences', index, screened.length);
    }
  }

  const toItems = (ids: number[]) => ids.map((id) => items[id]);
  const getText = ({ antecedent, consequent }: ScreenedRule) =>
    String(toItems([...antecedent, ...consequent]).map((item) => conditionText(transactions.conditions[item])));
  // A pair ties with its reverse and its negations. The side that changed is the better consequent, and the rarer
  // sides give the greater change in confidence.
  significant.sort(
    (a, b) =>
      Math.round(100 * a.logAdjustedP) - Math.round(100 * b.logAdjustedP) ||
      Number(b.hasStableAntecedent) - Number(a.hasStableAntecedent) ||
      a.na - b.na ||
      a.nb - b.nb ||
      compareText(getText(a), getText(b)),
  );
  const selected = selectShortList(() => significant, {
    maxSize,
    hasOneConsequent:
      hasTarget || significant.every(({ consequent }) => consequent[0] === significant[0].consequent[0]),
    isAccepted: (rule) => tester.isProductive(rule),
    isRepetition: createRepetitionTest(findRows, (candidate: RuleDifference, rule) =>
      tester.differsGiven(candidate, rule),
    ),
  });
  const differences = selected.map((rule) => ({
    ...rule,
    antecedent: toItems(rule.antecedent),
    consequent: toItems(rule.consequent),
  }));
  return { differences, testedCount, notes };
}
