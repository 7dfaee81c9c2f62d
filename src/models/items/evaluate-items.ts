import { InputError } from '../../core/errors.js';
import { type RunOptions, reportProgress } from '../../core/run.js';
import { listIndexes } from '../../core/typed-arrays.js';
import { conditionText } from '../../data/condition.js';
import type { Transactions } from '../../data/dataset.js';
import type { Model } from '../../rules/model.js';
import type { ItemMetrics, ItemModelInfo } from '../../rules/model-info.js';
import { BasketScorer } from './basket-scorer.js';
import { dropAddedItems } from './drop-added-items.js';
import { type ItemWeights, indexItemModel, matchItems } from './item-weights.js';

/** The number of suggestions among which the hidden item counts as a hit. */
const HIT_RATE_TOP = 5;
/** Progress is reported after baskets with this many items in total. */
const ITEMS_PER_YIELD = 4096;

/** Accumulates leave-one-out hits: each item of a basket is hidden in turn, and every basket has the same weight. */
export class HitCounter {
  private basketCount = 0;
  /** Integer counts by basket size, so that the order of the baskets has no effect on rounding. */
  private readonly countsBySize = new Map<number, { value: number; baseline: number }>();

  /** Adds the `rows` of `baskets` that have two or more items. `modelItems` is as in `BasketScorer.loadBasket`. */
  async addBaskets(
    model: ItemWeights,
    modelItems: Int32Array,
    baskets: Transactions,
    rows: Int32Array,
    runOptions: RunOptions,
  ): Promise<void> {
    const scorer = new BasketScorer(model);
    for (let index = 0, itemCount = ITEMS_PER_YIELD; index < rows.length; index++) {
      if (itemCount >= ITEMS_PER_YIELD) {
        await reportProgress(runOptions, 'Scoring suggestions', index, rows.length);
        itemCount = 0;
      }
      const row = rows[index];
      const size = baskets.offsets[row + 1] - baskets.offsets[row];
      if (size < 2) continue;
      itemCount += size;
      scorer.loadBasket(baskets, row, modelItems);
      this.addBasket(scorer, size, baskets.weights?.[row] ?? 1);
    }
  }

  getMetrics(): ItemMetrics {
    const hitRate = { value: 0, baseline: 0 };
    for (const [size, counts] of [...this.countsBySize].sort(([a], [b]) => a - b)) {
      hitRate.value += counts.value / (size * this.basketCount);
      hitRate.baseline += counts.baseline / (size * this.basketCount);
    }
    return { kind: 'items', rows: this.basketCount, top: HIT_RATE_TOP, hitRate };
  }

  private addBasket(scorer: BasketScorer, size: number, weight: number): void {
    const counts = this.countsBySize.getOrInsert(size, { value: 0, baseline: 0 });
    this.basketCount += weight;
    for (let index = 0; index < scorer.basket.length; index++) {
      if (scorer.isHit(scorer.basket.values[index], HIT_RATE_TOP)) counts.value += weight;
      if (scorer.isBaselineHit(scorer.basket.values[index], HIT_RATE_TOP)) counts.baseline += weight;
    }
  }
}

/** Returns the hit rate of `model` on `baskets`, beside that of the best sellers. */
export async function evaluateItemModel(
  model: Model<ItemModelInfo>,
  input: Transactions,
  runOptions: RunOptions,
): Promise<ItemMetrics> {
  const { baskets } = dropAddedItems(input);
  const indexedModel = indexItemModel(model);
  const modelItems = matchItems(indexedModel, baskets);
  const counter = new HitCounter();
  const rows = listIndexes(baskets.size);
  await counter.addBaskets(indexedModel, modelItems, baskets, rows, runOptions);
  const metrics = counter.getMetrics();
  if (metrics.rows === 0) {
    const template = 'The hit rate needs a basket with two or more items; got {basketCount|smaller basket}.';
    throw new InputError('no-baskets-to-score', template, { basketCount: baskets.size });
  }
  if (modelItems.every((item) => item < 0)) {
    throw new InputError('no-model-items', 'The baskets contain none of the items of the model, such as {items:3}.', {
      items: indexedModel.items.map(conditionText),
    });
  }
  return metrics;
}
