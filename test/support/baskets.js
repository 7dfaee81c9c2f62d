// Baskets with known structure.
import { createRandom } from '../../src/core/random.js';

/** Returns 3,000 baskets in which no rule has a confidence of 0.5, and gin → tonic has 0.4 against a base rate of 0.1. */
export function createWeakPairBaskets() {
  const counts = [
    [['gin', 'tonic'], 80],
    [['gin'], 120],
    [['tonic'], 220],
    [['tea'], 1290],
    [['milk'], 1290],
  ];
  return counts.flatMap(([basket, count]) => Array.from({ length: count }, () => basket));
}

/** Returns baskets of 30 independent items. */
export function createNoiseBaskets(seed, basketCount = 1500) {
  const random = createRandom(seed);
  const items = Array.from({ length: 30 }, (_, item) => `item${item}`);
  return Array.from({ length: basketCount }, () => items.filter((_, item) => random() < 0.08 + 0.008 * item));
}
