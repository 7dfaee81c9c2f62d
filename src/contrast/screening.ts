import { sortIntoBuckets } from '../core/counting-sort.js';
import { type RunOptions, reportProgress } from '../core/run.js';
import type { RowFinder } from '../coverage/item-bitsets.js';
import { SegmentCounter } from '../kernels/segment-counts.js';
import type { Counts } from '../measures/measure.js';
import type { RuleSet } from '../rules/rule-set.js';
import { getConditionIds } from '../rules/sides.js';
import type { Comparison, DirectedComparison } from './comparisons.js';
import { fitCommonOddsRatio } from './interaction-test.js';
import type { ContrastProblem } from './problem.js';

/** The confidence itself must differ by this many standard errors. */
const MIN_CONFIDENCE_Z = 2.5;
/** A side whose frequency differs by fewer standard errors than this is stable. */
const MAX_STABLE_Z = 1.5;
/** A difference is of no practical use unless the odds of the confidence, and the lift, differ by these factors. */
export const MIN_ODDS_RATIO = 1.25;
const MIN_LIFT_RATIO = 1.05;
/** Below this log-likelihood ratio no difference is significant after the correction. */
const MIN_INFORMATION = 2;
/** The work budget: of each length, this many rules go on to the exact tests, divided by the antecedent's length squared. */
const MAX_SCREENED_RULES = 20_000;

/** A rule with the comparison in which it differs the most. Its sides are condition ids, and its counts are pooled. */
export interface ScreenedRule extends Counts {
  antecedent: number[];
  consequent: number[];
  comparison: DirectedComparison;
  information: number;
  /** Whether the antecedent has about one frequency in all groups, or changes less than the consequent. */
  hasStableAntecedent: boolean;
}

/** Returns the sums of the first 0, 1, ... entries of `counts`. */
function accumulate(counts: ArrayLike<number>): number[] {
  const sums = [0];
  for (let index = 0; index < counts.length; index++) sums.push(sums[index] + counts[index]);
  return sums;
}

/** Returns the chi-squared statistic of `count` in `size` rows, which are part of `totalCount` in `totalSize` rows. */
function computeChiSquared(count: number, size: number, totalCount: number, totalSize: number): number {
  const proportion = totalCount / totalSize;
  const variance = size * (1 - size / totalSize) * proportion * (1 - proportion);
  return variance > 0 ? (count - size * proportion) ** 2 / variance : 0;
}

function isSubstantial(higher: Counts, lower: Counts): boolean {
  return (
    higher.nab * (lower.na - lower.nab) >= MIN_ODDS_RATIO * lower.nab * (higher.na - higher.nab) &&
    higher.nab * higher.n * lower.na * lower.nb >= MIN_LIFT_RATIO * lower.nab * lower.n * higher.na * higher.nb
  );
}

/** Returns the comparison with the most evidence among those in which confidence, lift and odds ratio move the same way. */
function findBestComparison(sums: Record<keyof Counts, number[]>, total: Counts, comparisons: readonly Comparison[]) {
  let best: Pick<ScreenedRule, 'comparison' | 'information' | 'hasStableAntecedent'> | undefined;
  for (const { start, end } of comparisons) {
    const na = sums.na[end] - sums.na[start];
    const nab = sums.nab[end] - sums.nab[start];
    if (computeChiSquared(nab, na, total.nab, total.na) < MIN_CONFIDENCE_Z ** 2) continue;
    const isHigher = nab * total.na > total.nab * na;
    const inside = { n: sums.n[end] - sums.n[start], na, nb: sums.nb[end] - sums.nb[start], nab };
    const outside = { n: total.n - inside.n, na: total.na - na, nb: total.nb - inside.nb, nab: total.nab - nab };
    if (!(isHigher ? isSubstantial(inside, outside) : isSubstantial(outside, inside))) continue;
    const { excess, information } = fitCommonOddsRatio({ higher: inside, lower: outside });
    if (excess > 0 !== isHigher || information <= (best?.information ?? MIN_INFORMATION)) continue;
    const hasStableAntecedent =
      computeChiSquared(na, inside.n, total.na, total.n) <
      Math.max(MAX_STABLE_Z ** 2, computeChiSquared(inside.nb, inside.n, total.nb, total.n));
    best = { comparison: { start, end, isHigher }, information, hasStableAntecedent };
  }
  return best;
}

/**
 * Counts `rules`, which have one length, in each group. Returns those that may differ, and the number of hypotheses:
 * the two directions of a pair are one. `items` maps condition ids to item ids.
 */
export async function screenRules(
  rules: RuleSet,
  items: Int32Array,
  problem: ContrastProblem,
  findRows: RowFinder,
  runOptions: RunOptions,
): Promise<{ screened: ScreenedRule[]; hypothesisCount: number }> {
  const { starts, stratumCount, comparisons, itemCounts, excludedItems, areRelated } = problem;
  const groupStarts = starts.filter((_, index) => index % stratumCount === 0);
  const counter = new SegmentCounter(groupStarts, (id) => findRows([id]));
  const n = accumulate(problem.groupSizes);
  const consequents = new Map<number, { id: number; nb: number[] }>();
  const indexConsequent = (side: number) => {
    const [id] = getConditionIds(rules.sides, side);
    return { id, nb: accumulate(itemCounts[items[id]]) };
  };
  const byAntecedent = sortIntoBuckets(rules.antecedent, rules.sides.parent.length);
  const pairKeys = new Set<number>();
  const screened: ScreenedRule[] = [];
  let [longRuleCount, antecedentCount] = [0, 0];
  for (let side = 0; side < rules.sides.parent.length; side++) {
    const indexes = byAntecedent.order.subarray(byAntecedent.starts[side], byAntecedent.starts[side + 1]);
    if (indexes.length === 0) continue;
    const antecedent = getConditionIds(rules.sides, side);
    if (antecedent.length === 0 || antecedent.some((id) => excludedItems.has(items[id]))) continue;
    const na = accumulate(counter.loadRows(antecedent));
    for (const index of indexes) {
      const { id, nb } = consequents.getOrInsertComputed(rules.consequent[index], indexConsequent);
      if (excludedItems.has(items[id]) || antecedent.some((other) => areRelated(items[id], items[other]))) continue;
      if (antecedent.length > 1) longRuleCount++;
      else pairKeys.add(Math.min(id, antecedent[0]) * items.length + Math.max(id, antecedent[0]));
      const total = rules.counts(index);
      const nab = accumulate(counter.countCommonRows(id));
      const best = findBestComparison({ n, na, nb, nab }, total, comparisons);
      if (best) screened.push({ antecedent, consequent: [id], ...total, ...best });
    }
    if (++antecedentCount % 256 === 0)
      await reportProgress(runOptions, 'Comparing groups', byAntecedent.starts[side], rules.size);
  }
  screened.sort((a, b) => b.information - a.information);
  return {
    screened: screened.slice(0, MAX_SCREENED_RULES / (screened[0]?.antecedent.length ?? 1) ** 2),
    hypothesisCount: pairKeys.size + longRuleCount,
  };
}
