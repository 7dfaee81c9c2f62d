import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { LimitError } from '../../core/errors.js';
import { conditionText } from '../../data/condition.js';
import type { Transactions } from '../../data/dataset.js';
import { getTotalWeight } from '../../data/weights.js';
import { resolveItemAppearance } from './item-appearance.js';
import {
  describeMinCount,
  describeResultCount,
  getAutoMinCountFloor,
  getMaxRules,
  getProbeBudget,
  type MinCountChoice,
  type MinCountRange,
  type ResultKind,
  searchMinCount,
  suggestLengthLimit,
  type ThresholdProbe,
} from './min-count.js';
import { countItems } from './ranked-baskets.js';
import { getMaxItemsetLength } from './rule-generation.js';
import { type AssociationSettings, getItemsetBudget, type RuleSearch } from './rule-search.js';
import { getMinSearchableCount } from './work-limits.js';

export interface ThresholdChoice extends MinCountChoice {
  /** The search that `minCount` refers to. It has the chosen length limit. */
  search: RuleSearch;
  /** Set if a length limit was chosen too. */
  maxLength?: number;
  /** Whether the search under some length limit reached the lowest count. */
  hasReachedFloor?: boolean;
}

type ProbeFactory = (search: RuleSearch) => ThresholdProbe;

/** The target size of an automatic threshold: large enough for a study, and fast to mine. */
const AUTO_TARGET_SIZE = 10_000;
/** If long itemsets exhaust the budget before there are this many results, the length limits are tried in order. */
const MIN_SUFFICIENT_SIZE = 50;
const AUTO_MAX_LENGTHS = [4, 3, 2];
/** The searches for the parts of a result share this many times the work of one search. */
const MAX_TOTAL_WORK_FACTOR = 5;
/** A sample that predicts the probes has about this many baskets, and at most 1 / `MIN_SAMPLE_STRIDE` of all. */
const SAMPLE_SIZE = 25_000;
const MIN_SAMPLE_STRIDE = 8;
/** Below this count, the sampling error is too large for a prediction. */
const MIN_SAMPLE_COUNT = 20;

/** Finds a minimum count in `range`, and also a length limit if no count alone yields enough results within budget. */
export async function searchMinCountAndMaxLength(
  search: RuleSearch,
  createProbe: ProbeFactory,
  fullRange: MinCountRange,
): Promise<ThresholdChoice> {
  // No length limit makes the pairs cheaper to count.
  const low = Math.max(fullRange.low, getMinSearchableCount(search.index, fullRange.workFactor));
  const range = { ...fullRange, low };
  const { minLength = 1, minAntecedent = 0 } = search.settings;
  const sufficientSize = Math.min(MIN_SUFFICIENT_SIZE, range.targetSize / 20);
  let best: ThresholdChoice = { ...(await searchMinCount(createProbe(search), range)), search };
  let { exceedsBudget } = best;
  for (const maxLength of AUTO_MAX_LENGTHS) {
    if (!exceedsBudget || best.size >= sufficientSize || maxLength < Math.max(minLength, minAntecedent + 1)) break;
    if (maxLength >= getMaxItemsetLength(search.settings)) continue;
    const limitedSearch = search.limitLength(maxLength);
    const choice = await searchMinCount(createProbe(limitedSearch), range);
    if (choice.size > best.size) best = { ...choice, search: limitedSearch, maxLength };
    ({ exceedsBudget } = choice);
  }
  return low > fullRange.low ? { ...best, exceedsBudget: true } : { ...best, hasReachedFloor: !exceedsBudget };
}

/** Returns a message clause with the options of `choice`. */
export function describeThresholds({ minCount, maxLength, search }: ThresholdChoice): Diagnostic {
  const threshold = describeMinCount(minCount, search.index.n);
  if (maxLength === undefined) return threshold;
  return createDiagnostic('count-and-length', '{threshold} with {@maxLength=$maxLength}', { threshold, maxLength });
}

export function getAutoTargetSize(settings: AssociationSettings): number {
  return Math.min(AUTO_TARGET_SIZE, getMaxRules(settings));
}

function getAutoRange(search: RuleSearch, partCount: number): MinCountRange {
  return {
    low: getAutoMinCountFloor(search.index.n),
    high: search.maxCount,
    targetSize: Math.floor(getAutoTargetSize(search.settings) / partCount),
    maxSize: Math.floor(getMaxRules(search.settings) / partCount),
    workFactor: Math.min(1, MAX_TOTAL_WORK_FACTOR / partCount),
  };
}

/**
 * On large data, where each probe is expensive, caches the itemsets that the probes for rules will probably need. A
 * sample predicts their lowest count.
 */
export async function cacheProbedItemsets(search: RuleSearch, partCount: number): Promise<void> {
  const stride = Math.floor(search.transactions.size / SAMPLE_SIZE);
  if (stride < MIN_SAMPLE_STRIDE || !search.canCacheItemsets) return;
  const sample = search.sampleBaskets(stride);
  const range = { ...getAutoRange(sample, partCount), low: MIN_SAMPLE_COUNT };
  const { minCount } = await searchMinCount(sample.probeRuleCounts, range);
  const budget = getItemsetBudget(getProbeBudget(range.targetSize));
  // Sampling error adds rules, so the sample overestimates the threshold.
  const lowCount = Math.ceil(minCount / 2);
  const tree = await sample.findItemsets(lowCount, 8 * budget, 1);
  if (!tree) return;
  // A cache that exceeds the budget also answers every lower probe, so more itemsets are of no use.
  const count = tree.count.toSorted().at(-Math.ceil(1.2 * budget)) ?? lowCount;
  await search.cacheItemsets(Math.floor((count * search.index.n) / sample.index.n), 3 * budget);
}

/** Chooses thresholds when the settings specify no support. `search` gets one of `partCount` equal parts of the budget. */
export function chooseAutoThresholds(
  search: RuleSearch,
  createProbe: ProbeFactory,
  partCount = 1,
): Promise<ThresholdChoice> {
  return searchMinCountAndMaxLength(search, createProbe, getAutoRange(search, partCount));
}

/** Returns the note that reports `choice`. Throws LimitError if every threshold that yields a result exceeds the budget. */
export function reportAutoThresholds(choice: ThresholdChoice, kind: ResultKind): Diagnostic {
  const { search, minCount, size, exceedsBudget } = choice;
  if (size === 0 && exceedsBudget && choice.hasReachedFloor && kind === 'rule') {
    const template =
      'No short rule reaches the confidence, and long ones exceed the work budget. Lower {@minConfidence}.';
    throw new LimitError('no-support-fits', template);
  }
  if (size === 0 && exceedsBudget) {
    throw new LimitError(
      'no-support-fits',
      'The data is so dense or so wide that every support gives no {kind}s or exceeds the work budget. Try {advice}.',
      { kind: { literal: kind }, advice: suggestLengthLimit(search, getAutoMinCountFloor(search.index.n), kind) },
    );
  }
  return createDiagnostic(
    'auto-min-count',
    minCount === getAutoMinCountFloor(search.index.n)
      ? 'No support was given. Chose {threshold}, the floor of the automatic choice.'
      : minCount === getMinSearchableCount(search.index)
        ? 'No support was given. Chose {threshold}, the lowest within the work budget.'
        : 'No support was given. Chose {threshold}, aiming at {results}.',
    { threshold: describeThresholds(choice), results: describeResultCount(getAutoTargetSize(search.settings), kind) },
  );
}

/**
 * Runs `mine` without the items that are in every row, since each doubles the number of itemsets and adds no
 * information. Classes, and items that `settings` require, are retained. Returns undefined if no item is excluded.
 */
export async function mineWithoutConstantItems<Result>(
  transactions: Transactions,
  settings: AssociationSettings,
  mine: (excludedItems: readonly number[]) => Promise<Result>,
): Promise<{ result: Result; note: Diagnostic } | undefined> {
  const { conditions } = transactions;
  const n = getTotalWeight(transactions);
  const counts = countItems(transactions);
  if (!counts.includes(n)) return undefined;
  const { required, inConsequent } = resolveItemAppearance(conditions, settings);
  const retainedMasks =
    (settings.target ?? settings.consequentIn) === undefined ? required : [...required, inConsequent];
  const excludedItems = Array.from(counts.keys()).filter(
    (item) => counts[item] === n && !retainedMasks.some((mask) => mask[item]),
  );
  if (excludedItems.length === 0) return undefined;
  const note = createDiagnostic(
    'constant-items-excluded',
    'Excluded {count|item} that every row has: {items:40}. With {@minSupport}, every item is mined.',
    { count: excludedItems.length, items: excludedItems.map((item) => conditionText(conditions[item])) },
  );
  return { result: await mine(excludedItems), note };
}
