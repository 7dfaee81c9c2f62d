import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { LimitError } from '../../core/errors.js';
import { ceilCount } from '../../core/fraction.js';
import { formatPercent } from '../../core/text.js';
import { type AssociationOptions, DEFAULT_MAX_RULES } from './options.js';
import { getItemsetBudget, type RuleSearch } from './rule-search.js';
import { countSubsets, getMinSearchableCount } from './work-limits.js';

/** Mines at `minCount`. Returns the count of each rule or itemset, or undefined past `budget` or `workFactor`. */
export type ThresholdProbe = (minCount: number, budget: number, workFactor: number) => Promise<Int32Array | undefined>;

export type ResultKind = 'rule' | 'itemset';

export interface MinCountChoice {
  minCount: number;
  /** The number of results at `minCount`. */
  size: number;
  /** Whether a lower count is known to give too many results or itemsets, or too much work. */
  exceedsBudget?: boolean;
}

export interface MinCountRange {
  low: number;
  high: number;
  targetSize: number;
  maxSize: number;
  /** The work of each probe, as a multiple of `getWorkLimit`. Default: 1. */
  workFactor?: number;
}

/** The target size of the threshold that a limit error suggests. */
const SUGGESTED_SIZE = 500_000;
/** The search for it delays the error, so its probes get less work. */
const SUGGESTION_WORK_FACTOR = 0.15;
/** A probe may exceed its target size by this factor, since its result can be truncated without mining again. */
const PROBE_BUDGET_FACTOR = 10;
const SUGGESTED_MAX_LENGTHS = [3, 2];
const MAX_STEP_FACTOR = 3;
/** A search for a threshold ends when its upper and lower bounds are within this ratio. */
export const CONVERGENCE_RATIO = 1.05;

/** Returns the `minCount` that the support settings specify for `n` transactions, or undefined if they specify none. */
export function resolveMinCount(
  { minSupport, minCount }: Pick<AssociationOptions, 'minSupport' | 'minCount'>,
  n: number,
): number | undefined {
  return minSupport === undefined ? minCount : Math.max(1, ceilCount(minSupport, n));
}

export function getMaxRules({ maxRules = DEFAULT_MAX_RULES }: Pick<AssociationOptions, 'maxRules'>): number {
  return maxRules;
}

/** Returns the lowest `minCount` that is chosen automatically for `n` transactions. */
export function getAutoMinCountFloor(n: number): number {
  return n >= 500 ? 5 : n >= 50 ? 3 : Math.min(2, Math.max(n, 1));
}

/** Returns a message clause with `minCount` as an option and as a support. */
export function describeMinCount(minCount: number, n: number): Diagnostic {
  const support = { literal: formatPercent(minCount / n) };
  return createDiagnostic('min-count', '{@minCount=$minCount} ({support} support)', { minCount, support });
}

export const getProbeBudget = (targetSize: number): number => Math.max(PROBE_BUDGET_FACTOR * targetSize, 100_000);

/** Returns the lowest threshold that keeps at most `targetSize` of `counts`, or one less if ties leave too few. */
function findCutoff(counts: Int32Array, targetSize: number, maxSize: number): MinCountChoice {
  const sortedCounts = counts.toSorted().reverse();
  const cutoffCount = sortedCounts[targetSize];
  const sizeWithoutTies = sortedCounts.indexOf(cutoffCount);
  const sizeWithTies = sortedCounts.lastIndexOf(cutoffCount) + 1;
  return sizeWithoutTies < targetSize / 20 && sizeWithTies <= maxSize
    ? { minCount: cutoffCount, size: sizeWithTies }
    : { minCount: cutoffCount + 1, size: sizeWithoutTies, exceedsBudget: true };
}

/** Extrapolates from `counts` the divisor of `minCount` that yields slightly more than `targetSize` results. */
function estimateStepFactor(counts: Int32Array, minCount: number, targetSize: number): number {
  if (counts.length < 20) return MAX_STEP_FACTOR;
  const quadruplingFactor = (counts.toSorted()[Math.floor(0.75 * counts.length)] + 1) / minCount;
  return Math.min(MAX_STEP_FACTOR, quadruplingFactor ** (Math.log((1.1 * targetSize) / counts.length) / Math.log(4)));
}

/**
 * Finds a threshold in [`low`, `high`] that yields about `targetSize` results and at most `maxSize`. The result
 * depends only on counts, so it is deterministic. If no threshold fits, `minCount` exceeds `high` and `size` is 0.
 */
export async function searchMinCount(
  probe: ThresholdProbe,
  { low, high, targetSize, maxSize, workFactor = 1 }: MinCountRange,
): Promise<MinCountChoice> {
  let choice: MinCountChoice = { minCount: Math.max(high + 1, low), size: 0 };
  let overflowCount = 0;
  let stepFactor = MAX_STEP_FACTOR;
  while (choice.minCount > Math.max(low, overflowCount + 1)) {
    if (choice.size > 0 && choice.minCount < overflowCount * CONVERGENCE_RATIO) break;
    const estimate = overflowCount > 0 ? Math.sqrt(overflowCount * choice.minCount) : choice.minCount / stepFactor;
    const minCount = Math.max(low, overflowCount + 1, Math.floor(estimate));
    const counts = await probe(minCount, getProbeBudget(targetSize), workFactor);
    if (!counts) {
      overflowCount = minCount;
      continue;
    }
    if (counts.length > targetSize) return findCutoff(counts, targetSize, maxSize);
    choice = { minCount, size: counts.length };
    stepFactor = estimateStepFactor(counts, minCount, targetSize);
  }
  return { ...choice, exceedsBudget: overflowCount > 0 };
}

export function describeResultCount(size: number, kind: ResultKind): Diagnostic {
  return createDiagnostic('result-count', kind === 'rule' ? '{size|rule}' : '{size|itemset}', { size });
}

/** Returns an upper bound on the number of itemsets of `minCount` and at most `maxLength` items, or Infinity past `budget`. */
function boundItemsetCount({ index, transactions }: RuleSearch, minCount: number, maxLength: number, budget: number) {
  const itemCount = index.ranking.candidateCounts.findLastIndex((count) => count >= minCount) + 1;
  const { size, offsets, weights } = transactions;
  let occurrenceCount = 0;
  for (let row = 0; row < size; row++) {
    const length = Math.min(itemCount, offsets[row + 1] - offsets[row]);
    occurrenceCount += (weights?.[row] ?? 1) * countSubsets(length, maxLength, budget);
  }
  return Math.min(countSubsets(itemCount, maxLength, budget), occurrenceCount / minCount);
}

/** Returns a message clause with a length limit under which the results at `minCount` fit, or else with other input. */
export function suggestLengthLimit(search: RuleSearch, minCount: number, kind: ResultKind): Diagnostic {
  const maxRules = getMaxRules(search.settings);
  const budget = getItemsetBudget(maxRules);
  const maxLength = SUGGESTED_MAX_LENGTHS.find((length) => {
    const maxCount = kind === 'rule' ? Math.min(budget, maxRules / length) : budget;
    return boundItemsetCount(search, minCount, length, maxCount) <= maxCount;
  });
  return maxLength === undefined
    ? createDiagnostic('fewer-items-advice', 'fewer items, through {@ignoreColumns} or {@ignoreItems}')
    : createDiagnostic('length-advice', '{@minCount=$minCount} with {@maxLength=$maxLength}', { minCount, maxLength });
}

/** Creates the error for a `minCount` whose results exceed `maxRules`. It suggests a threshold that fits. */
export async function createRuleLimitError(
  search: RuleSearch,
  probe: ThresholdProbe,
  minCount: number,
  kind: ResultKind,
): Promise<LimitError> {
  const { maxCount, settings, index } = search;
  const maxRules = getMaxRules(settings);
  const targetSize = Math.min(maxRules, SUGGESTED_SIZE);
  const low = Math.max(minCount + 1, getMinSearchableCount(index, SUGGESTION_WORK_FACTOR));
  const range = { low, high: maxCount, targetSize, maxSize: maxRules };
  const choice = await searchMinCount(probe, { ...range, workFactor: SUGGESTION_WORK_FACTOR });
  let advice = suggestLengthLimit(search, minCount, kind);
  if (choice.size > 0 && kind === 'rule')
    advice = createDiagnostic('limit-advice', '{@top=100}, or {advice}', { advice });
  if (choice.size > 0) {
    advice = createDiagnostic('higher-count-advice', '{threshold}, which gives {results}, or {advice}', {
      threshold: describeMinCount(choice.minCount, index.n),
      results: describeResultCount(choice.size, kind),
      advice,
    });
  }
  return new LimitError(
    'max-rules-exceeded',
    'At a count of {minCount} there are too many {kind}s for the memory budget ({@maxRules=$maxRules}). Try {advice}.',
    { minCount, kind: { literal: kind }, maxRules, advice },
  );
}
