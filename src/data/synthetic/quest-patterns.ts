import { IntList } from '../../core/typed-arrays.js';

/** Itemsets that tend to co-occur. Pattern `p` is `items.subarray(offsets[p], offsets[p + 1])`. */
export interface Patterns {
  offsets: Int32Array;
  items: Int32Array;
  popularity: WeightedSampler;
  /** For each pattern, the probability of dropping one more of its items when it is drawn. */
  corruption: Float64Array;
}

/** The mean fraction of a pattern that is copied from the previous pattern. */
const CORRELATION = 0.5;
const CORRUPTION = { mean: 0.5, deviation: Math.sqrt(0.1), max: 0.95 };

/** Returns `count` random patterns of `meanSize` items on average, with item ids in [0, `itemCount`). */
export function drawPatterns(count: number, meanSize: number, itemCount: number, random: () => number): Patterns {
  const drawExponential = (): number => -Math.log(1 - random());
  const drawNormal = (): number => Math.sqrt(2 * drawExponential()) * Math.cos(2 * Math.PI * random());
  const drawArray = (length: number, draw: () => number): Float64Array => new Float64Array(length).map(draw);

  const itemPopularity = new WeightedSampler(drawArray(itemCount, drawExponential));
  const sizeSampler = createSizeSampler(meanSize, itemCount);
  const offsets = new Int32Array(count + 1);
  const items = new IntList();
  const lastPatternByItem = new Int32Array(itemCount).fill(-1);
  for (let pattern = 0; pattern < count; pattern++) {
    const addItem = (item: number): void => {
      lastPatternByItem[item] = pattern;
      items.push(item);
    };
    const size = sizeSampler.sampleIndex(random());
    const start = items.length;
    let candidateCount = pattern > 0 ? start - offsets[pattern - 1] : 0;
    let copyCount = Math.min(size, candidateCount, Math.round(size * CORRELATION * drawExponential()));
    for (; copyCount > 0; candidateCount--) {
      if (random() * candidateCount >= copyCount) continue;
      addItem(items.values[start - candidateCount]);
      copyCount--;
    }
    while (items.length < start + size) {
      let item = itemPopularity.sampleIndex(random());
      while (lastPatternByItem[item] === pattern) item = (item + 1) % itemCount;
      addItem(item);
    }
    offsets[pattern + 1] = items.length;
  }

  const { mean, deviation, max } = CORRUPTION;
  return {
    offsets,
    items: items.view(),
    popularity: new WeightedSampler(drawArray(count, drawExponential)),
    corruption: drawArray(count, () => Math.min(max, mean + deviation * drawNormal())),
  };
}

/** Samples an index in proportion to its weight, in expected constant time. */
export class WeightedSampler {
  /** The cumulative distribution: the fraction of the total weight up to and including each index. */
  private readonly cumulativeProbabilities: Float64Array;
  /** For each equal slice of [0, 1), the index at which the linear search starts. */
  private readonly guideTable: Int32Array;

  constructor(weights: Float64Array) {
    let total = 0;
    this.cumulativeProbabilities = weights.map((weight) => (total += weight)).map((sum) => sum / total);
    this.guideTable = new Int32Array(4 * weights.length);
    for (let slice = 0, index = 0; slice < this.guideTable.length; slice++) {
      while (this.cumulativeProbabilities[index] <= slice / this.guideTable.length) index++;
      this.guideTable[slice] = index;
    }
  }

  /** Returns the index for the random number `uniform` in [0, 1), by inverse transform sampling. */
  sampleIndex(uniform: number): number {
    let index = this.guideTable[(uniform * this.guideTable.length) | 0];
    while (this.cumulativeProbabilities[index] <= uniform) index++;
    return index;
  }
}

/** Returns a sampler of sizes in [1, `maxSize`]: 1 plus a Poisson variate, with this `mean` before truncation. */
export function createSizeSampler(mean: number, maxSize: number): WeightedSampler {
  const weights = new Float64Array(1 + Math.min(maxSize, Math.ceil(2 * mean + 30)));
  for (let size = 1, logWeight = 1 - mean; size < weights.length; size++) {
    weights[size] = Math.exp(logWeight);
    logWeight += Math.log((mean - 1) / size);
  }
  return new WeightedSampler(weights);
}
