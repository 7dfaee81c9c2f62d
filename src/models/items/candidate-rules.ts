import { sortIntoBuckets } from '../../core/counting-sort.js';
import { type RunOptions, reportProgress } from '../../core/run.js';
import { gatherValues, IntList } from '../../core/typed-arrays.js';
import type { ItemWeights } from './item-weights.js';
import type { TrainingBaskets } from './training-baskets.js';

/** The limit for an item as antecedent, and as consequent. With its intercept, an item has at most 50 rules. */
const MAX_RULES_PER_ITEM = 49;
/** This many best sellers are candidate consequents even if they never occur with the antecedent. */
const POPULAR_ITEM_COUNT = 30;
/** A rule about a less probable consequent hardly ever changes the first suggestions. */
const MIN_PROBABILITY = 0.003;
/** The minimum gain in log-likelihood of a rule on its own. */
const MIN_GAIN = 0.1;
/** Pseudo-counts: of an item, of a pair of items, and of the queries with an antecedent. */
const ITEM_PRIOR = 0.05;
const PAIR_PRIOR = 0.2;
const QUERY_PRIOR = 5;
const ITEMS_PER_YIELD = 8;

/** A model in training. Counts are sums of the weights of leave-one-out queries. */
export interface CandidateModel extends ItemWeights {
  /** By item: the count of queries that hide it. */
  itemCounts: Float64Array;
  /** By item: the probability that it is the hidden item, given that the query lacks it. */
  baseRates: Float64Array;
  /** By rule: the count of queries that contain its antecedent and hide its consequent. */
  observedCounts: Float64Array;
  /** By rule: the same count if the items were independent. */
  expectedCounts: Float64Array;
}

interface Candidate {
  consequent: number;
  observed: number;
  expected: number;
  gain: number;
}

/** Counts the pairs of one antecedent at a time, so that memory is linear in the number of items. */
class PairCounter {
  readonly itemCounts: Float64Array;
  readonly baseRates: Float64Array;
  private readonly baskets: TrainingBaskets;
  /** By item: the count of queries that contain it. */
  private readonly queryCounts: Float64Array;
  /** An inverted index: the rows that contain `item` are in `rows`, from `rowStarts[item]`. */
  private readonly rows: Int32Array;
  private readonly rowStarts: Int32Array;
  /** By consequent: the baskets with both items, the queries that hide it, and the queries with both items. */
  private readonly pairBasketCounts: Int32Array;
  private readonly observedCounts: Float64Array;
  private readonly pairQueryCounts: Float64Array;
  private readonly consequents: Int32Array;

  constructor(baskets: TrainingBaskets) {
    const { size, itemCount, offsets, items, queryWeights } = baskets;
    const [itemCounts, queryCounts] = [new Float64Array(itemCount), new Float64Array(itemCount)];
    const rowByIndex = new Int32Array(items.length);
    let totalCount = 0;
    for (let row = 0; row < size; row++) {
      const basketSize = offsets[row + 1] - offsets[row];
      const weight = queryWeights[basketSize];
      totalCount += weight * basketSize;
      for (let index = offsets[row]; index < offsets[row + 1]; index++) {
        rowByIndex[index] = row;
        itemCounts[items[index]] += weight;
        queryCounts[items[index]] += weight * (basketSize - 1);
      }
    }
    const { order, starts } = sortIntoBuckets(items, itemCount);
    this.baskets = baskets;
    this.rows = gatherValues(rowByIndex, order);
    this.rowStarts = starts;
    this.itemCounts = itemCounts;
    this.queryCounts = queryCounts;
    this.baseRates = itemCounts.map((count, item) => (count + ITEM_PRIOR) / (totalCount - queryCounts[item] + 1));
    this.consequents = new Int32Array(itemCount + 1);
    this.pairBasketCounts = new Int32Array(itemCount);
    this.observedCounts = new Float64Array(itemCount);
    this.pairQueryCounts = new Float64Array(itemCount);
  }

  /** Returns the best rules with `antecedent`. */
  findCandidates(antecedent: number): Candidate[] {
    const { consequents, pairBasketCounts, observedCounts, pairQueryCounts, baseRates } = this;
    const queryCount = this.queryCounts[antecedent];
    const minCount = MIN_PROBABILITY * (queryCount + QUERY_PRIOR);
    const consequentCount = this.countPairs(antecedent);
    const candidates: Candidate[] = [];
    for (let index = 0; index < consequentCount; index++) {
      const consequent = consequents[index];
      const observed = observedCounts[consequent];
      const expected = (queryCount - pairQueryCounts[consequent]) * baseRates[consequent];
      // Discounting one basket removes the pairs of rare items that occur together once, by chance.
      const count =
        observed > expected ? Math.max(expected, observed - observed / pairBasketCounts[consequent]) : observed;
      pairBasketCounts[consequent] = observedCounts[consequent] = pairQueryCounts[consequent] = 0;
      if (consequent === antecedent || count === expected || Math.max(count, expected) < minCount) continue;
      const gain = (count > 0 ? count * Math.log(count / expected) : 0) - (count - expected);
      if (gain > MIN_GAIN) candidates.push({ consequent, observed, expected, gain });
    }
    if (candidates.length <= MAX_RULES_PER_ITEM) return candidates;
    return candidates.sort((a, b) => b.gain - a.gain).slice(0, MAX_RULES_PER_ITEM);
  }

  /** Fills the counts by consequent, and returns the number of entries in `consequents`. */
  private countPairs(antecedent: number): number {
    const { consequents, pairBasketCounts, observedCounts, pairQueryCounts, rows, rowStarts } = this;
    const { itemCount, offsets, items, queryWeights } = this.baskets;
    let count = 0;
    for (; count < Math.min(itemCount, POPULAR_ITEM_COUNT); count++) consequents[count] = count;
    for (let position = rowStarts[antecedent]; position < rowStarts[antecedent + 1]; position++) {
      const start = offsets[rows[position]];
      const end = offsets[rows[position] + 1];
      const weight = queryWeights[end - start];
      for (let index = start; index < end; index++) {
        const item = items[index];
        // Branch-free, since the test is unpredictable.
        consequents[count] = item;
        count += Number(pairBasketCounts[item]++ === 0) & Number(item >= POPULAR_ITEM_COUNT);
        observedCounts[item] += weight;
        pairQueryCounts[item] += weight * (end - start - 2);
      }
    }
    return count;
  }
}

/** Returns `model` with only the rules for which `isKept` is true. */
export function filterRules(model: CandidateModel, isKept: (rule: number) => boolean): CandidateModel {
  const keptRules = new IntList();
  const starts = new Int32Array(model.starts.length);
  for (let item = 0; item < model.intercepts.length; item++) {
    for (let rule = model.starts[item]; rule < model.starts[item + 1]; rule++) if (isKept(rule)) keptRules.push(rule);
    starts[item + 1] = keptRules.length;
  }
  const rules = keptRules.view();
  return {
    ...model,
    starts,
    consequents: gatherValues(model.consequents, rules),
    weights: gatherValues(model.weights, rules),
    observedCounts: gatherValues(model.observedCounts, rules),
    expectedCounts: gatherValues(model.expectedCounts, rules),
  };
}

/** Selects rules by their gain in Poisson log-likelihood. Each weight is the rule's smoothed log-lift on its own. */
export async function findCandidateRules(baskets: TrainingBaskets, runOptions: RunOptions): Promise<CandidateModel> {
  const { itemCount } = baskets;
  const counter = new PairCounter(baskets);
  const starts = new Int32Array(itemCount + 1);
  const consequents = new IntList();
  const [observedCounts, expectedCounts, gains]: number[][] = [[], [], []];
  for (let item = 0; item < itemCount; item++) {
    if (item % ITEMS_PER_YIELD === 0) await reportProgress(runOptions, 'Counting item pairs', item, itemCount);
    for (const { consequent, observed, expected, gain } of counter.findCandidates(item)) {
      consequents.push(consequent);
      observedCounts.push(observed);
      expectedCounts.push(expected);
      gains.push(gain);
    }
    starts[item + 1] = consequents.length;
  }
  const byConsequent = sortIntoBuckets(consequents.view(), itemCount);
  const isExcess = new Uint8Array(consequents.length);
  for (let item = 0; item < itemCount; item++) {
    if (byConsequent.starts[item + 1] - byConsequent.starts[item] <= MAX_RULES_PER_ITEM) continue;
    const rules = byConsequent.order.subarray(byConsequent.starts[item], byConsequent.starts[item + 1]);
    for (const rule of rules.sort((a, b) => gains[b] - gains[a]).subarray(MAX_RULES_PER_ITEM)) isExcess[rule] = 1;
  }
  const observed = new Float64Array(observedCounts);
  const model = {
    intercepts: counter.baseRates.map(Math.log),
    starts,
    consequents: consequents.view(),
    weights: observed.map((count, rule) => Math.log((count + PAIR_PRIOR) / (expectedCounts[rule] + PAIR_PRIOR))),
    itemCounts: counter.itemCounts,
    baseRates: counter.baseRates,
    observedCounts: observed,
    expectedCounts: new Float64Array(expectedCounts),
  };
  return filterRules(model, (rule) => !isExcess[rule]);
}
