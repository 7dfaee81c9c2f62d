import type { RunOptions } from '../../core/run.js';
import { type Transactions, takeRows } from '../../data/dataset.js';
import { getTotalWeight } from '../../data/weights.js';
import type { RuleSet, RuleSetInfo } from '../../rules/rule-set.js';
import type { ClassOptions } from '../class-options.js';
import {
  createCandidateRowMask,
  type ItemAppearance,
  resolveItemAppearance,
  validateClassAppearance,
} from './item-appearance.js';
import { buildItemsetTree, countJoinedItemsets, filterItemsetTree, type ItemsetTree } from './itemset-tree.js';
import type { AssociationOptions } from './options.js';
import { countItems, rankBaskets, rankItems, type SearchIndex } from './ranked-baskets.js';
import { listRelatedRanks } from './related-ranks.js';
import { computeRuleSearchSpace, createSearchInfo, generateRules, getMaxItemsetLength } from './rule-generation.js';

/** The settings that the association miner reads. */
export type AssociationSettings = Omit<AssociationOptions, 'negate' | 'bins'> & ClassOptions & RunOptions;

/** Restrictions of a search beyond its settings, by item id. They do not reduce the recorded search space. */
interface SearchScope {
  /** The only consequent. */
  consequentItem?: number;
  excludedItems?: readonly number[];
}

const MIN_ITEMSET_BUDGET = 200_000;

/** Returns the maximum number of itemsets in the memory of `maxRules` rules. An itemset is about twice as large. */
export function getItemsetBudget(maxRules: number): number {
  return Math.min(2 ** 30, Math.max(Math.floor(maxRules / 2), MIN_ITEMSET_BUDGET));
}

/** Transactions and constraints, indexed once and then mined at any number of support thresholds. */
export class RuleSearch {
  readonly transactions: Transactions;
  readonly settings: AssociationSettings;
  readonly scope: SearchScope;
  readonly appearance: ItemAppearance;
  readonly index: SearchIndex;
  /** An upper bound on the count of any itemset. */
  readonly maxCount: number;
  /** Whether every row is a candidate, so that counts alone decide which itemsets are frequent. */
  readonly canCacheItemsets: boolean;
  private cache?: { minCount: number; tree: ItemsetTree };
  private readonly minItemCount: number;
  private readonly logSearchSpace: number[];

  /** Indexes the items with a count of at least `minItemCount`. */
  constructor(
    transactions: Transactions,
    settings: AssociationSettings,
    minItemCount: number,
    scope: SearchScope = {},
  ) {
    const { consequentItem, excludedItems = [] } = scope;
    const appearance = resolveItemAppearance(transactions.conditions, settings);
    const { inAntecedent, inConsequent } = appearance;
    if (settings.target !== undefined) validateClassAppearance(appearance, settings.target);
    this.logSearchSpace = computeRuleSearchSpace(appearance, settings);
    if (consequentItem !== undefined) inConsequent.fill(0)[consequentItem] = 1;
    for (const item of excludedItems) {
      inAntecedent[item] = 0;
      inConsequent[item] = 0;
    }
    const candidateRowMask = createCandidateRowMask(transactions, appearance);
    const counts = countItems(transactions);
    const candidateCounts = candidateRowMask ? countItems(transactions, candidateRowMask) : counts;
    const ranking = rankItems(
      transactions.conditions,
      counts,
      candidateCounts,
      (item) => candidateCounts[item] >= minItemCount && (inAntecedent[item] | inConsequent[item]) === 1,
    );
    this.transactions = transactions;
    this.settings = settings;
    this.scope = scope;
    this.canCacheItemsets = candidateRowMask === undefined;
    this.minItemCount = minItemCount;
    this.appearance = appearance;
    this.index = {
      n: getTotalWeight(transactions),
      ranking,
      baskets: rankBaskets(transactions, ranking, candidateRowMask),
      relatedRanks: listRelatedRanks(transactions, ranking.items),
    };
    this.maxCount = ranking.candidateCounts[0] ?? 0;
  }

  /** Returns a search for itemsets of at most `maxLength` items. */
  limitLength(maxLength: number): RuleSearch {
    return new RuleSearch(this.transactions, { ...this.settings, maxLength }, this.minItemCount, this.scope);
  }

  /** Returns a search for the rules with one consequent. */
  selectConsequent(consequentItem: number): RuleSearch {
    return new RuleSearch(this.transactions, this.settings, this.minItemCount, { ...this.scope, consequentItem });
  }

  /** Returns the same search on every `stride`-th basket. */
  sampleBaskets(stride: number): RuleSearch {
    const rows = new Int32Array(Math.floor(this.transactions.size / stride)).map((_, index) => index * stride);
    return new RuleSearch(takeRows(this.transactions, rows), this.settings, this.minItemCount, this.scope);
  }

  /** Mines at `minCount` once, so that later searches filter the result. It changes their speed, never their rules. */
  async cacheItemsets(minCount: number, budget: number): Promise<void> {
    const tree = this.canCacheItemsets ? await this.findItemsets(minCount, budget, 1) : undefined;
    if (tree) this.cache = { minCount, tree };
  }

  /** Returns the itemsets with a count of at least `minCount`, or undefined past `budget` or `workFactor`. */
  async findItemsets(minCount: number, budget: number, workFactor?: number): Promise<ItemsetTree | undefined> {
    const { cache, index, settings } = this;
    if (cache) {
      const tree = filterItemsetTree(cache.tree, minCount);
      if (countJoinedItemsets(tree) > budget) return undefined;
      if (minCount >= cache.minCount) return tree;
    }
    return buildItemsetTree(
      index,
      { minCount, maxLength: getMaxItemsetLength(settings), budget, workFactor },
      settings,
    );
  }

  /** Returns the indexed items that may be in a consequent, in rank order. */
  listConsequentItems(): { item: number; count: number }[] {
    const { items, counts } = this.index.ranking;
    return Array.from(items, (item, rank) => ({ item, count: counts[rank] })).filter(
      ({ item }) => this.appearance.inConsequent[item],
    );
  }

  createInfo(minCount: number): RuleSetInfo {
    return createSearchInfo(this.settings, minCount, this.logSearchSpace);
  }

  /** A `ThresholdProbe` that returns the `nab` of each rule. */
  readonly probeRuleCounts = async (minCount: number, budget: number, workFactor: number) =>
    (await this.findRules(minCount, budget, workFactor))?.nab;

  /** Returns every rule with `nab >= minCount`, or undefined past `budget` rules or `workFactor` work limits. */
  async findRules(minCount: number, budget: number, workFactor?: number): Promise<RuleSet | undefined> {
    const { settings, appearance, index } = this;
    const tree = await this.findItemsets(minCount, getItemsetBudget(budget), workFactor);
    const info = this.createInfo(minCount);
    const request = { items: index.ranking.items, appearance, minCount, budget, info };
    return tree && generateRules(tree, request, settings);
  }
}
