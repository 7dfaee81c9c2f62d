// Brute-force association mining on baskets of item names: every subset of every basket is counted.

const listSubsets = (items) => items.reduce((sets, item) => sets.flatMap((set) => [set, [...set, item]]), [[]]);

export function enumerateItemsets(baskets) {
  const itemsets = new Map();
  for (const items of baskets.flatMap((basket) => listSubsets([...new Set(basket)].sort()))) {
    itemsets.set(items.join(), { items, count: (itemsets.get(items.join())?.count ?? 0) + 1 });
  }
  return [...itemsets.values()];
}

/** Every rule with `nab >= minCount` and a confidence of at least `percent`%. */
export function enumerateRules(baskets, minCount, percent) {
  const itemsets = enumerateItemsets(baskets);
  const counts = new Map(itemsets.map(({ items, count }) => [items.join(), count]));
  return itemsets
    .filter(({ count }) => count >= minCount)
    .flatMap(({ items, count }) =>
      listSubsets(items).map((antecedent) => {
        const consequent = items.filter((item) => !antecedent.includes(item));
        return {
          antecedent,
          consequent,
          na: counts.get(antecedent.join()),
          nb: counts.get(consequent.join()),
          nab: count,
        };
      }),
    )
    .filter(
      ({ antecedent, consequent, na, nab }) => antecedent.length && consequent.length && 100 * nab >= percent * na,
    );
}

/** Whether the constraints are mutually exclusive, which `mine` rejects. */
export function isContradictory({ antecedentHas, antecedentLacks, consequentIn, consequentLacks, ...lengths }) {
  return Boolean(
    lengths.minLength > lengths.maxLength ||
      antecedentHas?.some((item) => antecedentLacks?.includes(item)) ||
      consequentIn?.every((item) => consequentLacks?.includes(item)),
  );
}
