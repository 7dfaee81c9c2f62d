// Order lines for the preparation steps, and an independent count of rules on them.
import * as fc from 'fast-check';

/** Returns a rule as text that does not depend on the order of its conditions. */
function describeRule({ antecedent, consequent, na, nb, nab }) {
  const formatSide = (side) =>
    side
      .map((item) => item.name ?? item)
      .sort()
      .join(' & ');
  return `${formatSide(antecedent)} -> ${formatSide(consequent)} (${na}, ${nb}, ${nab})`;
}

export const describeRules = (rules) => [...rules].map(describeRule).sort();

/** Groups `lines` into a Map for each basket, from each item to its value. `getItems` returns [item, value] pairs. */
export function groupLines(lines, getId, getItems) {
  const baskets = new Map();
  for (const line of lines) {
    const basket = baskets.getOrInsert(getId(line), new Map());
    for (const [item, value = 0] of getItems(line)) basket.set(item, (basket.get(item) ?? 0) + value);
  }
  return [...baskets.values()];
}

/** Returns the counts and the value of `rule` in `baskets`, a result of `groupLines`. */
export function recountRule(baskets, { antecedent, consequent }) {
  const [left, right] = [antecedent, consequent].map((side) => side.map((item) => item.name ?? item));
  const findBaskets = (items) => baskets.filter((basket) => items.every((item) => basket.has(item)));
  const examples = findBaskets([...left, ...right]);
  const value = examples
    .flatMap((basket) => [...left, ...right].map((item) => basket.get(item)))
    .reduce((a, b) => a + b, 0);
  return {
    n: baskets.length,
    na: findBaskets(left).length,
    nb: findBaskets(right).length,
    nab: examples.length,
    value,
  };
}

export const PARENTS = { milk: 'dairy', butter: 'dairy', rye: 'bread', bagel: 'bread', dairy: 'food', bread: 'food' };
export const listAncestors = (item) => (item in PARENTS ? [PARENTS[item], ...listAncestors(PARENTS[item])] : []);

/** Lines whose first has an item of `PARENTS` and a positive price. */
export const orderLinesArbitrary = fc
  .array(
    fc.record({
      order: fc.integer({ min: 1, max: 9 }),
      product: fc.constantFrom('milk', 'butter', 'rye', 'bagel', 'soap', 'dairy'),
      pieces: fc.integer({ min: 1, max: 5 }),
      price: fc.integer({ min: -2, max: 9 }),
    }),
    { minLength: 5, maxLength: 50, size: 'max' },
  )
  .map((lines) => [{ order: 1, product: 'milk', pieces: 1, price: 1 }, ...lines]);
