// Synthetic baskets, based on the IBM Quest generator of Agrawal and Srikant.
import { LimitError, UsageError } from '../../core/errors.js';
import { validateOptions } from '../../core/options.js';
import { createRandom } from '../../core/random.js';
import { IntList } from '../../core/typed-arrays.js';
import type { Condition } from '../condition.js';
import type { Transactions } from '../dataset.js';
import { type GenerateOptions, generateSpecs } from './generate-options.js';
import { createSizeSampler, drawPatterns, type Patterns, type WeightedSampler } from './quest-patterns.js';

const MAX_ITEMS = 5_000_000;
const MAX_PATTERN_ITEMS = 50_000_000;
const MAX_ITEMS_IN_MEMORY = 500_000_000;
/** A basket ends early after this many consecutive patterns that add no item. */
const MAX_REDUNDANT_DRAWS = 100;

/** Generates baskets one at a time, in constant memory. Items are numbered from 1. */
export class QuestGenerator {
  readonly settings: Required<GenerateOptions>;
  /** The number of distinct items in the patterns, which no basket can exceed. */
  readonly maxBasketSize: number;
  /** For each item number, the 1-based number of the last basket that contained it, or 0. */
  private readonly lastBasketByItem: Float64Array;
  private basketCount = 0;
  private readonly random: () => number;
  private readonly patterns: Patterns;
  private readonly sizeSampler: WeightedSampler;
  /** The range of `patterns.items` that is drawn but not yet added to a basket. */
  private pendingStart = 0;
  private pendingEnd = 0;

  constructor(options: GenerateOptions) {
    this.settings = resolveSettings(options);
    const { items, patterns, basketSize, patternSize, seed } = this.settings;
    this.random = createRandom(seed);
    this.patterns = drawPatterns(patterns, patternSize, items, this.random);
    const isInPattern = new Uint8Array(items);
    for (const item of this.patterns.items) isInPattern[item] = 1;
    const distinctItemCount = isInPattern.reduce((sum, flag) => sum + flag, 0);
    if (distinctItemCount < basketSize) {
      throw new UsageError(
        'too-few-pattern-items',
        'The patterns contain only {count|item}, fewer than {@basketSize=$basketSize}. Increase {@patterns} or decrease {@basketSize}.',
        { count: distinctItemCount, basketSize },
      );
    }
    this.sizeSampler = createSizeSampler(basketSize, distinctItemCount);
    this.maxBasketSize = distinctItemCount;
    this.lastBasketByItem = new Float64Array(items + 1);
  }

  /** Writes the next basket, sorted, to `basket`, whose length must be at least `maxBasketSize`. Returns its size, at least 1. */
  writeNextBasket(basket: Int32Array): number {
    const { lastBasketByItem } = this;
    const { items } = this.patterns;
    const basketNumber = ++this.basketCount;
    const targetSize = this.sizeSampler.sampleIndex(this.random());
    let size = 0;
    for (let redundantDraws = 0; size < targetSize && redundantDraws < MAX_REDUNDANT_DRAWS; redundantDraws++) {
      while (this.pendingStart === this.pendingEnd) this.drawCorruptedPattern();
      const { pendingStart: start, pendingEnd: end } = this;
      // A pattern that does not fit is added with probability 0.5, and otherwise deferred to the next basket.
      if (size > 0 && size + end - start > targetSize && this.random() < 0.5) break;
      for (let index = start; index < end; index++) {
        const item = items[index] + 1;
        if (lastBasketByItem[item] === basketNumber) continue;
        lastBasketByItem[item] = basketNumber;
        let insertIndex = size++;
        for (; insertIndex > 0 && basket[insertIndex - 1] > item; insertIndex--)
          basket[insertIndex] = basket[insertIndex - 1];
        basket[insertIndex] = item;
        redundantDraws = 0;
      }
      this.pendingStart = end;
    }
    return size;
  }

  /** Returns the numbers of the items generated so far, in ascending order. */
  getSeenItems(): number[] {
    const seenItems: number[] = [];
    for (let item = 1; item <= this.settings.items; item++) if (this.lastBasketByItem[item] > 0) seenItems.push(item);
    return seenItems;
  }

  /** Draws a pattern, moves its dropped items to its end, and makes the rest the pending range. */
  private drawCorruptedPattern(): void {
    const { offsets, items, popularity, corruption } = this.patterns;
    const pattern = popularity.sampleIndex(this.random());
    const dropProbability = corruption[pattern];
    const start = offsets[pattern];
    let end = offsets[pattern + 1];
    while (end > start) {
      const uniform = this.random();
      if (uniform >= dropProbability) break;
      const droppedIndex = start + (((uniform / dropProbability) * (end - start)) | 0);
      const item = items[droppedIndex];
      items[droppedIndex] = items[--end];
      items[end] = item;
    }
    this.pendingStart = start;
    this.pendingEnd = end;
  }
}

function resolveSettings(options: GenerateOptions): Required<GenerateOptions> {
  const validatedOptions = validateOptions(options, generateSpecs);
  const {
    transactions = 10_000,
    items = 100,
    patterns = 3 * items,
    basketSize = 5,
    patternSize = 2,
    seed = 1,
  } = validatedOptions;
  if (Math.max(basketSize, patternSize) > items) {
    throw new UsageError('size-exceeds-items', '{option} must be at most {@items} ({items}); got {size}.', {
      option: { option: basketSize > items ? 'basketSize' : 'patternSize' },
      items,
      size: basketSize > items ? basketSize : patternSize,
    });
  }
  if (items > MAX_ITEMS)
    throw new LimitError('too-many-items', '{@items} must be at most {max}; got {items}.', { max: MAX_ITEMS, items });
  if (patterns * patternSize > MAX_PATTERN_ITEMS) {
    throw new LimitError(
      'too-many-pattern-items',
      '{@patterns} times {@patternSize} must be at most {max}; got {product}.',
      {
        max: MAX_PATTERN_ITEMS,
        product: patterns * patternSize,
      },
    );
  }
  return { transactions, items, patterns, basketSize, patternSize, seed };
}

/** Returns seeded synthetic baskets, identical to the output of `rulescope generate`. */
export function generate(options: GenerateOptions = {}): Transactions {
  const generator = new QuestGenerator(options);
  const { transactions: size, basketSize, items: itemCount } = generator.settings;
  if (size * basketSize > MAX_ITEMS_IN_MEMORY) {
    throw new LimitError(
      'generated-data-too-large',
      '{@transactions} times {@basketSize} must be at most {max} to fit in memory; got {product}. Decrease one, or write to a file with "rulescope generate".',
      { max: MAX_ITEMS_IN_MEMORY, product: size * basketSize },
    );
  }
  const offsets = new Int32Array(size + 1);
  const buffer = new Int32Array(generator.maxBasketSize);
  const itemNumbers = new IntList(Math.ceil(1.1 * size * basketSize));
  for (let basket = 0; basket < size; basket++) {
    const length = generator.writeNextBasket(buffer);
    for (let index = 0; index < length; index++) itemNumbers.push(buffer[index]);
    offsets[basket + 1] = itemNumbers.length;
  }

  const idByItemNumber = new Int32Array(itemCount + 1);
  const conditions = generator.getSeenItems().map((item, id): Condition => {
    idByItemNumber[item] = id;
    return { kind: 'item', name: String(item) };
  });
  const items = itemNumbers.view();
  for (let index = 0; index < items.length; index++) items[index] = idByItemNumber[items[index]];
  return { kind: 'transactions', size, conditions, offsets, items };
}
