import { findFirstIndex } from '../../core/binary-search.js';
import { createDiagnostic } from '../../core/diagnostics.js';
import { ceilCount } from '../../core/fraction.js';
import { reportProgress } from '../../core/run.js';
import { type TopKThreshold, TopKTracker } from '../../core/top-k-tracker.js';
import type { Transactions } from '../../data/dataset.js';
import { countCells, getTotalWeight } from '../../data/weights.js';
import { findMeasure } from '../../measures/catalogue.js';
import { createCells, type Measure } from '../../measures/measure.js';
import { computeRankKey } from '../../measures/score.js';
import { concatRuleSets } from '../../rules/concat.js';
import { findTopRules } from '../../rules/ranking.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { DEFAULT_RANKING_MEASURE, type SelectionOptions } from '../../selection/options.js';
import { runSelection } from '../../selection/pipeline.js';
import { mineWithoutConstantItems } from './auto-thresholds.js';
import {
  CONVERGENCE_RATIO,
  describeMinCount,
  getAutoMinCountFloor,
  getMaxRules,
  resolveMinCount,
} from './min-count.js';
import { mineRules, mineRulesAtCount } from './mine-rules.js';
import { getMaxConsequentLength } from './rule-generation.js';
import { type AssociationSettings, RuleSearch } from './rule-search.js';
import { getWorkLimit } from './work-limits.js';

type TopRulesSettings = AssociationSettings &
  Pick<SelectionOptions, 'by' | 'where' | 'nonRedundant' | 'alpha' | 'correction'> & { top: number };

/** Returns an upper bound on the rank key of any rule with `nab <= maxNab`. It is non-decreasing. */
type KeyBound = (maxNab: number) => number;

/** The maximum number of rules mined at one support threshold. */
const STEP_BUDGET = 3_000_000;
/** Unless the user chose a support, a step has one work limit, and a step for a single consequent this fraction of it. */
const CONSEQUENT_STEP_WORK_FACTOR = 0.5;
/** Indexing the single consequents and counting their pairs may take this many work limits in total. */
const CONSEQUENTS_WORK_FACTOR = 3;
/** Every step counts the pairs again, so a consequent's pairs may take only this fraction of a work limit. */
const MAX_PAIR_WORK_FACTOR = 0.2;
const WORK_PER_INDEXED_OCCURRENCE = 10;
/** The default minimum support for a measure that a rule with `nab` = 1 can maximize. */
const DEFAULT_MIN_SUPPORT = '0.1%';

/** Returns the rank key of a rule with `min(maxNab, nb)` examples and no counter-example. */
function computeMaxKey(measure: Measure, n: number, nb: number, maxNab: number): number {
  const nab = Math.min(maxNab, nb);
  const key = computeRankKey(measure, createCells(n, nab, nb, nab));
  return Number.isNaN(key) ? (nb === n ? -Infinity : Infinity) : key;
}

/** Whether an exact rule on one row scores below an exact rule on many, as by leverage but not by lift. */
function isBoundedBySupport(measure: Measure, isConsequentFixed: boolean): boolean {
  const [n, largeCount] = [1000, 500];
  const rareKey = computeMaxKey(measure, n, isConsequentFixed ? largeCount : 1, 1);
  const frequentKey = computeMaxKey(measure, n, largeCount, largeCount);
  return measure.monotone === true && frequentKey - rareKey > 1e-9 * Math.abs(rareKey);
}

/** Creates the bound for rules whose `nb` is one of `consequentCounts`. */
function createKeyBound(measure: Measure, n: number, consequentCounts: readonly number[]): KeyBound {
  return (maxNab) => {
    if (!measure.monotone) return Infinity;
    let maxKey = -Infinity;
    for (const nb of consequentCounts) maxKey = Math.max(maxKey, computeMaxKey(measure, n, nb, maxNab));
    return maxKey;
  };
}

/** Lowers the support threshold in steps, until no rule with a lower count can enter the top k. */
class TopKSearch {
  /** The top rules so far, best first. */
  topRules: RuleSet;
  readonly measure: Measure;
  private readonly settings: TopRulesSettings;
  private threshold: TopKThreshold | undefined;

  constructor(settings: TopRulesSettings, emptyRules: RuleSet) {
    this.settings = settings;
    this.measure = findMeasure(settings.by ?? DEFAULT_RANKING_MEASURE);
    this.topRules = emptyRules;
  }

  /** Returns the lowest `nab` below `searchedCount` with which a rule can enter the top k, or else `searchedCount`. */
  findMinEntryCount(getMaxKey: KeyBound, searchedCount: number): number {
    const { threshold } = this;
    if (!threshold || threshold.key === -Infinity || !this.measure.monotone) return 1;
    return findFirstIndex(1, searchedCount, (nab) => {
      const key = getMaxKey(nab);
      return key > threshold.key || (key === threshold.key && nab >= threshold.count);
    });
  }

  /** Whether a rule with `nab` in [`minCount`, `searchedCount`) can still enter the top k. */
  canImprove(getMaxKey: KeyBound, minCount: number, searchedCount: number): boolean {
    return Math.max(minCount, this.findMinEntryCount(getMaxKey, searchedCount)) < searchedCount;
  }

  /** Searches the rules with `nab` in [`minCount`, `endCount`), highest first. Returns the lowest count searched. */
  async searchCounts(search: RuleSearch, getMaxKey: KeyBound, minCount: number, endCount: number): Promise<number> {
    const { top, where, nonRedundant, alpha, correction, signal } = this.settings;
    const budget = Math.min(getMaxRules(this.settings), Math.max(STEP_BUDGET, 10 * top));
    const defaultWorkFactor = search.scope.consequentItem === undefined ? 1 : CONSEQUENT_STEP_WORK_FACTOR;
    const workFactor = resolveMinCount(this.settings, search.index.n) === undefined ? defaultWorkFactor : Infinity;
    let searchedCount = Math.min(endCount, search.maxCount + 1);
    let overflowCount = 0;
    while (
      this.canImprove(getMaxKey, minCount, searchedCount) &&
      searchedCount > Math.max(overflowCount + 1, overflowCount * CONVERGENCE_RATIO)
    ) {
      const estimate = Math.floor(overflowCount > 0 ? Math.sqrt(overflowCount * searchedCount) : searchedCount / 1.5);
      const count = Math.max(minCount, overflowCount + 1, this.findMinEntryCount(getMaxKey, searchedCount), estimate);
      const rules = await search.findRules(count, budget, workFactor);
      if (!rules) {
        overflowCount = count;
        continue;
      }
      const selected = await runSelection(rules, { pruning: { where, nonRedundant, alpha, correction } }, { signal });
      this.mergeRules(selected.filter((rule) => selected.nab[rule] < searchedCount));
      searchedCount = count;
    }
    return searchedCount;
  }

  private mergeRules(newRules: RuleSet): void {
    const { measure } = this;
    const { top } = this.settings;
    const merged = concatRuleSets([this.topRules, newRules.take(findTopRules(newRules, measure, top))]);
    const rules = merged.take(findTopRules(merged, measure, top));
    // The ranking has a tie tolerance and the tracker has none, so it must see only the rules that the ranking kept.
    const tracker = new TopKTracker(top);
    for (let rule = 0; rule < rules.size; rule++) {
      const nab = rules.nab[rule];
      tracker.add(computeRankKey(measure, createCells(rules.n, rules.na(rule), rules.nb(rule), nab)), nab);
    }
    this.topRules = rules;
    this.threshold = tracker.threshold;
  }
}

/** Returns every value that `nb` can have in the rules of `search`. */
function listConsequentCounts(search: RuleSearch): number[] {
  const counts = search.listConsequentItems().map(({ count }) => count);
  if (getMaxConsequentLength(search.settings) === 1) return [...new Set(counts)];
  return Array.from({ length: counts.reduce((a, b) => Math.max(a, b), 0) }, (_, index) => index + 1);
}

/**
 * Continues `topKSearch` for one consequent at a time. Each has its own candidate rows and key bound, which prunes
 * far more. Returns whether every consequent was searched completely.
 */
async function searchEachConsequent(
  search: RuleSearch,
  topKSearch: TopKSearch,
  minCount: number,
  endCount: number,
): Promise<boolean> {
  const { transactions, settings, scope } = search;
  const consequents = search
    .listConsequentItems()
    .map(({ item, count }) => ({
      item,
      count,
      getMaxKey: createKeyBound(topKSearch.measure, getTotalWeight(transactions), [count]),
    }))
    .sort((a, b) => b.getMaxKey(endCount) - a.getMaxKey(endCount) || 0);
  const hasBudget = resolveMinCount(settings, search.index.n) === undefined;
  const workLimit = hasBudget ? getWorkLimit(search.index) : Infinity;
  let remainingWork = CONSEQUENTS_WORK_FACTOR * workLimit;
  for (const [index, { item, count, getMaxKey }] of consequents.entries()) {
    const progress = { stage: 'Searching for the best rules', done: index, total: consequents.length };
    await reportProgress(settings, progress.stage, progress.done, progress.total);
    if (!topKSearch.canImprove(getMaxKey, minCount, Math.min(endCount, count + 1))) continue;
    if (remainingWork <= 0) return false;
    const itemSettings = { ...settings, onProgress: () => settings.onProgress?.(progress) };
    const itemSearch = new RuleSearch(transactions, itemSettings, minCount, { ...scope, consequentItem: item });
    const pairWork = itemSearch.index.baskets.projectionLength.reduce((sum, length) => sum + length, 0);
    if (pairWork > MAX_PAIR_WORK_FACTOR * workLimit) return false;
    remainingWork -= pairWork + WORK_PER_INDEXED_OCCURRENCE * countCells(transactions);
    const searchedCount = await topKSearch.searchCounts(itemSearch, getMaxKey, minCount, endCount);
    if (topKSearch.canImprove(getMaxKey, minCount, searchedCount)) return false;
  }
  return true;
}

/** Returns a superset of the `top` best rules that pass the selection. A support-bounded measure needs no support. */
export async function mineTopRules(
  transactions: Transactions,
  settings: TopRulesSettings,
  excludedItems?: readonly number[],
): Promise<RuleSet> {
  // These corrections depend on the number of rules found, so the search cannot be pruned.
  if (['bonferroni', 'holm', 'bh'].includes(settings.correction ?? '')) return mineRules(transactions, settings);

  const n = getTotalWeight(transactions);
  const requestedCount = resolveMinCount(settings, n);
  const search = new RuleSearch(transactions, settings, requestedCount ?? 1, { excludedItems });
  const topKSearch = new TopKSearch(settings, (await search.findRules(n + 1, 0)) as RuleSet);
  const { measure } = topKSearch;
  const getMaxKey = createKeyBound(measure, n, listConsequentCounts(search));
  const isBounded = isBoundedBySupport(measure, settings.target !== undefined);
  const floorCount =
    requestedCount ?? (isBounded ? 1 : Math.max(getAutoMinCountFloor(n), ceilCount(DEFAULT_MIN_SUPPORT, n)));

  const searchedCount = await topKSearch.searchCounts(search, getMaxKey, floorCount, Infinity);
  const mustReachFloor = requestedCount !== undefined || isBounded;
  let isComplete = !topKSearch.canImprove(getMaxKey, floorCount, searchedCount);
  if (!isComplete && mustReachFloor && getMaxConsequentLength(settings) === 1 && measure.monotone) {
    isComplete = await searchEachConsequent(search, topKSearch, floorCount, searchedCount);
  }
  if (requestedCount !== undefined && !isComplete) return mineRulesAtCount(search, requestedCount);
  if (!isComplete && !excludedItems) {
    const reduced = await mineWithoutConstantItems(transactions, settings, (items) =>
      mineTopRules(transactions, settings, items),
    );
    if (reduced) return reduced.result.mergeInfo({ notes: [reduced.note] });
  }
  const { topRules } = topKSearch;
  if (topRules.size === 0 && (isComplete || !isBounded)) return mineRules(transactions, settings);

  const minCount = mustReachFloor ? floorCount : Math.max(floorCount, searchedCount);
  const rules = topRules.mergeInfo({ thresholds: { ...topRules.info.thresholds, minCount } });
  if (!isComplete && isBounded) {
    const note = createDiagnostic(
      'top-search-incomplete',
      'Partial result: rules with a count below {searchedCount} are too many to search, and some could rank higher. Set {@maxLength} or {@minSupport} for an exact result.',
      { searchedCount },
    );
    return rules.mergeInfo({ complete: false, notes: [note] });
  }
  if (mustReachFloor || !topKSearch.canImprove(getMaxKey, 1, searchedCount)) return rules;
  const note = createDiagnostic(
    'top-search-floor',
    'The best rules by {measure} can have very low support, so the search stopped at {threshold}.',
    { measure: { literal: measure.id }, threshold: describeMinCount(minCount, n) },
  );
  return rules.mergeInfo({ notes: [note] });
}
