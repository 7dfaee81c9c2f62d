import { createRandom } from '../../src/core/random.js';

/** Returns `count` baskets of independent items `i0`, `i1`, ..., after `modify` has changed each set. */
export function generateBaskets(seed, count, { itemCount = 20, getScale = () => 1, modify = () => {} } = {}) {
  const random = createRandom(seed);
  return Array.from({ length: count }, () => {
    const scale = getScale(random);
    const basket = new Set(['bag']);
    for (let item = 0; item < itemCount; item++) {
      const odds = (scale * 0.4) / (1 + item / 4);
      if (random() < odds / (1 + odds)) basket.add(`i${item}`);
    }
    modify(basket, random);
    return [...basket];
  });
}

/** Returns a modifier that adds `consequent` to a basket with all of `antecedent`, with probability `rate`. */
export const plantRule = (antecedent, consequent, rate) => (basket, random) => {
  if (antecedent.every((item) => basket.has(item)) && random() < rate) basket.add(consequent);
};

/** Returns the counts of `difference` in `baskets`, independently of the library. */
export function recountBaskets(baskets, { antecedent, consequent }) {
  const count = (items) => baskets.filter((basket) => items.every((item) => basket.includes(item))).length;
  return {
    n: baskets.length,
    na: count(antecedent),
    nb: count(consequent),
    nab: count([...antecedent, ...consequent]),
  };
}

export const listRules = ({ differences }) =>
  differences.map(({ antecedent, consequent }) => `${antecedent.toSorted()} > ${consequent}`);

export const reportsAnything = ({ differences, itemChanges }) => differences.length + itemChanges.length > 0;

/** Converts baskets by group to the records of long form, with the group in `column`. */
export function toOrderLines(basketsByGroup, column) {
  return Object.entries(basketsByGroup).flatMap(([group, baskets]) =>
    baskets.flatMap((basket, index) => basket.map((item) => ({ order: `${group}#${index}`, item, [column]: group }))),
  );
}
