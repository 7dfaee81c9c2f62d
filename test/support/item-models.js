import { createRandom } from '../../src/core/random.js';

/** Returns seeded baskets of independent, skewed items. With `isPlanted`, `tea` and `lemon` mostly occur together. */
export function generateBaskets(basketCount, seed, isPlanted = true) {
  const random = createRandom(seed);
  const items = Array.from({ length: 40 }, (_, index) => `item ${index}`);
  return Array.from({ length: basketCount }, () => {
    const basket = items.filter((_, index) => random() < 0.6 / (index + 2) + 0.02);
    if (isPlanted && random() < 0.08) basket.push('tea', ...(random() < 0.9 ? ['lemon'] : []));
    if (isPlanted && random() < 0.3) basket.push(...items.slice(20, 30).filter(() => random() < 0.4));
    return [...new Set(basket)];
  }).filter((basket) => basket.length > 0);
}

/** Ranks every item that `basket` lacks by brute force over the model's rules. Returns `{ item, score }` objects. */
export function rankByBruteForce(model, basket, isBaseline = false) {
  const entries = new Map();
  let hasMatch = false;
  for (const [index, { antecedent, consequent, nb }] of [...model].entries()) {
    if (!antecedent.every(({ name }) => basket.includes(name))) continue;
    hasMatch ||= antecedent.length > 0 && !isBaseline;
    const item = consequent[0].name;
    entries.getOrInsert(item, { item, nb, thousandths: 0 }).thousandths += Math.round(
      1000 * model.extras.weight[index],
    );
  }
  return [...entries.values()]
    .filter(({ item }) => !basket.includes(item))
    .sort((a, b) => (hasMatch && b.thousandths - a.thousandths) || b.nb - a.nb || (a.item < b.item ? -1 : 1))
    .map(({ item, thousandths }) => ({ item, score: hasMatch ? thousandths / 1000 : null }));
}
