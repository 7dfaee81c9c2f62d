import { expect, test } from 'vitest';
import { generate, mine } from '../../dist/node.js';
import { RuleSearch } from '../../src/mining/association/rule-search.js';

test('cached itemsets give the tree and the overflow that mining gives', async () => {
  const data = await generate({ transactions: 2000, items: 60, basketSize: 8, seed: 1 });
  const [cachedSearch, search] = [0, 1].map(() => new RuleSearch(data, {}, 5));
  await cachedSearch.cacheItemsets(30, 1e6);
  for (const minCount of [20, 30, 31, 100, 600, 3000]) {
    const tree = await search.findItemsets(minCount, 1e6);
    const size = tree.count.length - 1 - tree.conditions.length;
    expect(await cachedSearch.findItemsets(minCount, size)).toEqual(tree);
    if (size > 0) expect(await cachedSearch.findItemsets(minCount, size - 1)).toBeUndefined();
  }
});

test('on data that is large enough to be sampled, the automatic threshold gives every rule at its count', async () => {
  const data = await generate({ transactions: 200_000, items: 200, basketSize: 6, seed: 2 });
  const rules = await mine(data);
  const expected = await mine(data, { minCount: rules.info.thresholds.minCount });
  expect(rules.size).toBeGreaterThan(1000);
  expect(Array.from(rules, ({ text, nab }) => [text, nab])).toEqual(
    Array.from(expected, ({ text, nab }) => [text, nab]),
  );
});
