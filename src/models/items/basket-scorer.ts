import { IntList } from '../../core/typed-arrays.js';
import type { Transactions } from '../../data/dataset.js';
import { type ItemWeights, SCORE_SCALE, scaleWeight } from './item-weights.js';

const UNSCORED = 0;
const SCORED = 1;
const IN_BASKET = 2;

/**
 * Ranks the items that one basket lacks, by score and then by popularity. If the basket matches no rule, popularity
 * alone decides. The time per basket is proportional to its matching rules, and not to the number of items.
 */
export class BasketScorer {
  /** The items of the current basket that the model has. */
  readonly basket = new IntList();
  matchedRuleCount = 0;
  private readonly model: ItemWeights;
  private readonly intercepts: Float64Array;
  private readonly weights: Float64Array;
  private readonly scores: Float64Array;
  private readonly states: Uint8Array;
  /** The consequents of the matching rules that the basket lacks. */
  private readonly scoredItems = new IntList();
  private readonly itemsByIntercept: Int32Array;
  /** The results of `listItems` for the current basket, which all its hidden items share. `top` must not vary. */
  private absentItems?: number[];
  private unscoredItems?: number[];

  constructor(model: ItemWeights) {
    this.model = model;
    this.intercepts = model.intercepts.map(scaleWeight);
    this.weights = model.weights.map(scaleWeight);
    this.scores = this.intercepts.slice();
    this.states = new Uint8Array(this.scores.length);
    this.itemsByIntercept = Int32Array.from(this.scores.keys()).sort((a, b) => this.compareItems(a, b));
  }

  /** Replaces the current basket with `row` of `baskets`. `modelItems` maps their item ids to the model's, or to -1. */
  loadBasket({ offsets, items }: Transactions, row: number, modelItems: Int32Array): void {
    const { basket, scoredItems, states, scores, weights } = this;
    const { starts, consequents } = this.model;
    this.clearItems(basket);
    this.clearItems(scoredItems);
    for (let index = offsets[row]; index < offsets[row + 1]; index++) {
      const item = modelItems[items[index]];
      if (item < 0) continue;
      basket.push(item);
      states[item] = IN_BASKET;
    }
    this.matchedRuleCount = 0;
    this.absentItems = this.unscoredItems = undefined;
    for (let index = 0; index < basket.length; index++) {
      const item = basket.values[index];
      this.matchedRuleCount += starts[item + 1] - starts[item];
      for (let rule = starts[item]; rule < starts[item + 1]; rule++) {
        const consequent = consequents[rule];
        scores[consequent] += weights[rule];
        if (states[consequent] !== UNSCORED) continue;
        states[consequent] = SCORED;
        scoredItems.push(consequent);
      }
    }
  }

  getScore(item: number): number {
    return this.scores[item] / SCORE_SCALE;
  }

  /** Returns the best `top` items that the basket lacks, best first. */
  findTopItems(top: number): number[] {
    const { scoredItems } = this;
    const hasMatches = this.matchedRuleCount > 0;
    const topItems = this.listItems(top, UNSCORED, hasMatches ? this.itemsByIntercept : undefined);
    if (!hasMatches) return topItems;
    for (let index = 0; index < scoredItems.length; index++) {
      const item = scoredItems.values[index];
      if (topItems.length >= top && this.compareItems(item, topItems[top - 1]) > 0) continue;
      // Sorting and truncating at twice the size keeps the threshold high, at a logarithmic cost for each item.
      if (topItems.push(item) === top || topItems.length === 2 * top) this.sortItems(topItems).length = top;
    }
    return this.sortItems(topItems).slice(0, top);
  }

  /** Whether `hiddenItem`, an item of the basket, is among the `top` most popular items that the other items lack. */
  isBaselineHit(hiddenItem: number, top: number): boolean {
    this.absentItems ??= this.listItems(top, SCORED);
    return this.absentItems.length < top || hiddenItem < this.absentItems[top - 1];
  }

  /** Whether `findTopItems` would return `hiddenItem`, an item of the basket, if it were removed from the basket. */
  isHit(hiddenItem: number, top: number): boolean {
    const { scores, weights, scoredItems } = this;
    const { starts, consequents } = this.model;
    const start = starts[hiddenItem];
    const end = starts[hiddenItem + 1];
    if (this.matchedRuleCount === end - start) return this.isBaselineHit(hiddenItem, top);
    for (let rule = start; rule < end; rule++) scores[consequents[rule]] -= weights[rule];
    let betterCount = 0;
    this.unscoredItems ??= this.listItems(top, UNSCORED, this.itemsByIntercept);
    for (const item of this.unscoredItems) if (this.compareItems(item, hiddenItem) < 0) betterCount++;
    for (let index = 0; index < scoredItems.length && betterCount < top; index++) {
      if (this.compareItems(scoredItems.values[index], hiddenItem) < 0) betterCount++;
    }
    for (let rule = start; rule < end; rule++) scores[consequents[rule]] += weights[rule];
    return betterCount < top;
  }

  /** Returns the first `count` items whose state is at most `maxState`, in `order` or else by popularity. */
  private listItems(count: number, maxState: number, order?: Int32Array): number[] {
    const items: number[] = [];
    for (let index = 0; index < this.states.length && items.length < count; index++) {
      const item = order ? order[index] : index;
      if (this.states[item] <= maxState) items.push(item);
    }
    return items;
  }

  private compareItems(a: number, b: number): number {
    return this.scores[b] - this.scores[a] || a - b;
  }

  private sortItems(items: number[]): number[] {
    return items.sort((a, b) => this.compareItems(a, b));
  }

  private clearItems(items: IntList): void {
    for (let index = 0; index < items.length; index++) {
      const item = items.values[index];
      this.states[item] = UNSCORED;
      this.scores[item] = this.intercepts[item];
    }
    items.length = 0;
  }
}
