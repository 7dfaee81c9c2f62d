import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createRandom } from '../../src/core/random.js';
import { conditionText, generate, mine, mineItemsets } from '../../src/index.js';
import { enumerateItemsets, enumerateRules, isContradictory } from '../support/brute-force.js';

const ITEMS = [...'abcdefgh'];
const runParameters = { seed: 2007, numRuns: 150 };

/** From sparse to dense, from a few rows to several machine words, with items that imply others. */
const baskets = fc
  .record({ seed: fc.nat(), size: fc.constantFrom(3, 12, 40, 150, 400), density: fc.constantFrom(0.15, 0.4, 0.8) })
  .map(({ seed, size, density }) => {
    const random = createRandom(seed);
    const implied = ITEMS.map((item) => (random() < 0.3 ? ITEMS[Math.floor(random() * ITEMS.length)] : item));
    const drawBasket = () => ITEMS.flatMap((item, index) => (random() < density ? [item, implied[index]] : []));
    return [
      ITEMS.filter((_, index) => index % 2),
      ITEMS.filter((_, index) => !(index % 2)),
      ...Array.from({ length: size }, drawBasket),
    ];
  });
const minCount = fc.integer({ min: 1, max: 12 });
const percent = fc.constantFrom(0, 30, 50, 75, 80, 100);

const formatRule = ({ antecedent, consequent, na, nb, nab }) =>
  `${antecedent.sort()} => ${consequent.sort()} ${na} ${nb} ${nab}`;
const labelRule = (rule) => ({
  ...rule,
  antecedent: rule.antecedent.map(conditionText),
  consequent: rule.consequent.map(conditionText),
});
const formatRules = (rules) => [...rules].map((rule) => formatRule(labelRule(rule)));

describe('mine', () => {
  it('equals brute force', async () => {
    const property = fc.asyncProperty(baskets, minCount, percent, async (data, minCount, percent) => {
      const rules = await mine(data, { minCount, minConfidence: `${percent}%`, maxConsequent: 'all' });
      expect(rules.n).toBe(data.length);
      expect(formatRules(rules).sort()).toEqual(enumerateRules(data, minCount, percent).map(formatRule).sort());
    });
    await fc.assert(property, runParameters);
  });

  it('equals brute force on sparse baskets of many items, which are searched row by row', async () => {
    const property = fc.asyncProperty(
      fc.nat(),
      fc.integer({ min: 1, max: 4 }),
      fc.boolean(),
      async (seed, minCount, isConstrained) => {
        const random = createRandom(seed);
        const drawItem = () => `i${Math.floor(120 * random() ** 1.5)}`;
        const data = Array.from({ length: 3000 }, () => [
          'all',
          ...(random() < 0.6 ? ['most'] : []),
          drawItem(),
          drawItem(),
          drawItem(),
        ]);
        const rules = await mine(data, {
          minCount,
          minConfidence: 0.2,
          consequentIn: isConstrained ? ['i0', 'i1', 'i2'] : undefined,
        });
        const isExpected = ({ consequent: b }) => b.length === 1 && (!isConstrained || /^i[012]$/.test(b[0]));
        expect(formatRules(rules).sort().join('\n')).toBe(
          enumerateRules(data, minCount, 20).filter(isExpected).map(formatRule).sort().join('\n'),
        );
      },
    );
    await fc.assert(property, { ...runParameters, numRuns: 6 });
  });

  it('with constraints equals mining and then filtering', async () => {
    const createItemsArbitrary = (maxLength) => fc.subarray(ITEMS, { minLength: 1, maxLength });
    const createLengthArbitrary = (min, max) => fc.integer({ min, max });
    const constraints = fc.record(
      {
        antecedentHas: createItemsArbitrary(2),
        antecedentLacks: createItemsArbitrary(2),
        consequentIn: createItemsArbitrary(4),
        consequentLacks: createItemsArbitrary(2),
        minLength: createLengthArbitrary(2, 3),
        maxLength: createLengthArbitrary(3, 5),
        minAntecedent: createLengthArbitrary(1, 2),
        maxAntecedent: createLengthArbitrary(2, 3),
        maxConsequent: createLengthArbitrary(1, 3),
      },
      { requiredKeys: [] },
    );
    const isEnabled = fc.array(fc.boolean(), { minLength: 9, maxLength: 9 });
    const property = fc.asyncProperty(
      baskets,
      minCount,
      constraints,
      isEnabled,
      async (data, minCount, all, isEnabled) => {
        const options = Object.fromEntries(Object.entries(all).filter((_, index) => isEnabled[index]));
        if (isContradictory(options))
          return void (await expect(mine(data, options)).rejects.toThrow(/(antecedent|consequent)Lacks/));
        const { antecedentHas = [], antecedentLacks = [], consequentIn = ITEMS, consequentLacks = [] } = options;
        const { minLength = 0, maxLength = 9, minAntecedent = 0, maxAntecedent = 9, maxConsequent = 1 } = options;
        const isExpected = ({ antecedent: a, consequent: b }) =>
          antecedentHas.every((item) => a.includes(item)) &&
          a.every((item) => !antecedentLacks.includes(item)) &&
          b.every((item) => consequentIn.includes(item) && !consequentLacks.includes(item)) &&
          a.length + b.length >= minLength &&
          a.length + b.length <= maxLength &&
          a.length >= minAntecedent &&
          a.length <= maxAntecedent &&
          b.length <= maxConsequent;
        const rules = await mine(data, { minCount, minConfidence: 0.3, ...options });
        expect(formatRules(rules).sort()).toEqual(
          enumerateRules(data, minCount, 30).filter(isExpected).map(formatRule).sort(),
        );
      },
    );
    await fc.assert(property, { ...runParameters, numRuns: 300 });
  });

  it('gives the same rules in the same order whatever the order of the baskets', async () => {
    const property = fc.asyncProperty(baskets, async (data) => {
      const reversed = data.map((basket) => basket.toReversed()).reverse();
      expect([...(await mine(reversed))]).toEqual([...(await mine(data))]);
    });
    await fc.assert(property, { ...runParameters, numRuns: 20 });
  });

  it('counts the absence of negated items', async () => {
    const property = fc.asyncProperty(baskets, minCount, async (data, minCount) => {
      const expandedData = data.map((basket) => [
        ...basket,
        ...['a', 'b'].filter((x) => !basket.includes(x)).map((x) => `not ${x}`),
      ]);
      const rules = await mine(data, { minCount, negate: ['a', 'b'] });
      const expected = enumerateRules(expandedData, minCount, 50).filter((rule) => rule.consequent.length === 1);
      expect(formatRules(rules).sort()).toEqual(expected.map(formatRule).sort());
    });
    await fc.assert(property, { ...runParameters, numRuns: 15 });
  });

  it('compares support with the exact decimal', async () => {
    for (const count of [7, 14, 28, 55, 56]) {
      const data = Array.from({ length: 100 }, (_, row) => (row < count ? ['a', 'b'] : ['c']));
      expect((await mine(data, { minSupport: count / 100 })).size).toBe(2);
      expect((await mine(data, { minSupport: `${count}.00000000000000000001%` })).size).toBe(0);
    }
  });

  it('compares confidence with the exact decimal, at any precision', async () => {
    const nearRatio = fc.tuple(
      fc.integer({ min: 1, max: 12 }),
      fc.integer({ min: 2, max: 12 }),
      fc.integer({ min: -1, max: 1 }),
    );
    const scale = 10n ** 30n;
    const property = fc.asyncProperty(baskets, nearRatio, async (data, [nab, counterExampleCount, offset]) => {
      const numerator = (BigInt(nab) * scale) / BigInt(nab + counterExampleCount) + BigInt(offset);
      const rules = await mine(data, { minCount: 1, minConfidence: `${numerator}e-30`, maxConsequent: 'all' });
      const expected = enumerateRules(data, 1, 0).filter(
        ({ na, nab }) => BigInt(nab) * scale >= numerator * BigInt(na),
      );
      expect(rules.size).toBe(expected.length);
    });
    await fc.assert(property, { ...runParameters, numRuns: 80 });
  });

  it('has no hidden limit on length', async () => {
    const basket = [...'abcdefghijklmnop'];
    expect((await mine([basket, basket], { minCount: 2 })).size).toBe(16 * 2 ** 15 - 16);
  });

  it('suggests thresholds when the result is empty', async () => {
    const data = [['a', 'b'], ['a', 'b'], ['a'], ['b'], ['c']];
    const { size, info } = await mine(data, { minCount: 3 });
    expect(size).toBe(0);
    expect(info.notes.join()).toMatch(/minCount: [12] .* gives 2 rules/);
    expect((await mine(data, { minCount: 2, minConfidence: 0.9 })).info.notes.join()).toMatch(/minConfidence: 0.66/);
    expect((await mine([['a'], ['b']], { minCount: 1 })).info.notes.join()).toMatch(/no two items occur together/);
  });

  it('rejects a request over maxRules and suggests a threshold that fits', async () => {
    const random = createRandom(5);
    const data = Array.from({ length: 300 }, () => [...'abcdefghijkl'].filter(() => random() < 0.7));
    const error = await mine(data, { minCount: 1, maxRules: 2000 }).catch((thrown) => thrown);
    expect(error.name).toBe('LimitError');
    const [, count, size] = /minCount: (\d+) .* gives ([\d,]+) rules/.exec(error.message);
    expect((await mine(data, { minCount: Number(count), maxRules: 2000 })).size).toBe(Number(size.replace(',', '')));
  });

  it.each([60, 3000])('chooses the lowest support that gives at most 10,000 rules, among %i items', async (items) => {
    const data = generate({ transactions: 20_000, items, basketSize: 10, seed: 4 });
    const rules = await mine(data);
    const { minCount } = rules.info.thresholds;
    expect(formatRules(rules)).toEqual(formatRules(await mine(data, { minCount })));
    expect(rules.size).toBeLessThanOrEqual(10_000);
    expect((await mine(data, { minCount: minCount - 1 })).size).toBeGreaterThan(10_000);
  });

  it('rejects when the signal is aborted', async () => {
    await expect(mine([[...'abc'], [...'abc']], { signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
  });
});

describe('mine with top', () => {
  it('equals a prefix of the full ranking', async () => {
    const options = fc.record({
      top: fc.integer({ min: 1, max: 25 }),
      by: fc.constantFrom('leverage', 'fisherP', 'support', 'laplace', 'wracc'),
      nonRedundant: fc.boolean(),
      maxConsequent: fc.constantFrom(1, 'all'),
    });
    const property = fc.asyncProperty(baskets, options, async (data, { top, ...options }) => {
      const best = await mine(data, { ...options, top });
      const all = await mine(data, { ...options, minCount: 1 });
      expect(best.info.complete).toBe(true);
      expect(formatRules(best)).toEqual(formatRules(all).slice(0, top));
    });
    await fc.assert(property, runParameters);
  });

  it('stays exact above a requested support, for any measure and when the budget splits the search', async () => {
    const by = fc.constantFrom('lift', 'confidence', 'leverage', 'chiSquared', 'phiCoefficient');
    const property = fc.asyncProperty(baskets, minCount, by, async (data, minCount, by) => {
      const all = await mine(data, { minCount, by });
      const maxRules = by === 'leverage' ? 128 : undefined;
      expect(formatRules(await mine(data, { minCount, by, top: 7, maxRules }))).toEqual(formatRules(all).slice(0, 7));
    });
    await fc.assert(property, runParameters);
  });

  it('breaks ties as the full ranking does when it searches one consequent at a time', async () => {
    const property = fc.asyncProperty(
      baskets,
      fc.constantFrom('confidence', 'laplace', 'support'),
      async (data, by) => {
        const all = await mine(data, { minCount: 1, by });
        const best = await mine(data, { minCount: 1, by, top: 40, maxRules: 128 });
        expect(formatRules(best)).toEqual(formatRules(all).slice(0, 40));
      },
    );
    await fc.assert(property, { ...runParameters, numRuns: 40 });
  });

  it('reports the support floor for a measure that favours rare rules', async () => {
    const data = [...Array.from({ length: 600 }, (_, row) => (row % 3 ? ['a', 'b'] : ['c'])), ['x', 'y']];
    const best = await mine(data, { top: 1, by: 'lift' });
    expect(best.nab[0]).toBe(400);
    expect(best.info.notes.join()).toMatch(/stopped at minCount: 5 /);
  });
});

describe('mineItemsets', () => {
  it.each(['closed', 'maximal'])(
    'finds the %s itemsets of sparse baskets, which are searched row by row',
    async (kind) => {
      const random = createRandom(3);
      const drawItem = () => `i${Math.floor(150 * random() ** 2)}`;
      const data = Array.from({ length: 4000 }, () => [
        'all',
        ...(random() < 0.6 ? ['most'] : []),
        drawItem(),
        drawItem(),
        drawItem(),
      ]);
      for (const minCount of [1, 3]) {
        const frequent = enumerateItemsets(data).filter(({ items, count }) => items.length > 0 && count >= minCount);
        const expected = new Map(frequent.map(({ items, count }) => [items.join(), count]));
        const counts = new Map(expected);
        for (const { items, count } of frequent) {
          const subsets = items.map((_, index) => items.toSpliced(index, 1).join());
          for (const key of subsets) if (kind === 'maximal' || counts.get(key) === count) expected.delete(key);
        }
        const itemsets = [...(await mineItemsets(data, { itemsets: kind, minCount }))];
        expect(
          itemsets
            .map(({ items, count }) => `${items.map(conditionText).sort()},${count}`)
            .sort()
            .join('\n'),
        ).toBe([...expected].map(String).sort().join('\n'));
      }
    },
  );

  it('finds closed itemsets when the frequent ones are too many to enumerate', async () => {
    const items = Array.from({ length: 200 }, (_, index) => `i${index}`);
    const itemsets = await mineItemsets([items.slice(0, 150), items.slice(50)], { itemsets: 'closed', minCount: 1 });
    expect([...itemsets].map((set) => [set.items.length, set.count]).sort()).toEqual([
      [100, 2],
      [150, 1],
      [150, 1],
    ]);
  });

  it('counts more items than a 16-bit rank can index', async () => {
    const data = Array.from({ length: 40_000 }, (_, index) => [index, index + 1, 'all']);
    expect((await mineItemsets(data, { minCount: 1 })).size).toBe(1 + 2 * 40_001 + 2 * 40_000);
    expect((await mineItemsets(data, { minCount: 1, itemsets: 'closed' })).size).toBe(1 + 39_999 + 40_000);
  });

  it.each(['frequent', 'closed', 'maximal'])('finds the %s itemsets of the definition', async (kind) => {
    const property = fc.asyncProperty(
      baskets,
      minCount,
      fc.constantFrom(1, 3, 9),
      async (data, minCount, maxLength) => {
        const frequent = enumerateItemsets(data).filter(({ items, count }) => items.length > 0 && count >= minCount);
        const subsumes = (large, small) =>
          large !== small &&
          small.items.every((item) => large.items.includes(item)) &&
          (kind === 'maximal' || large.count === small.count);
        const expected = frequent.filter(
          (set) =>
            set.items.length <= maxLength && (kind === 'frequent' || !frequent.some((other) => subsumes(other, set))),
        );
        const itemsets = await mineItemsets(data, { itemsets: kind, minCount, maxLength });
        expect([...itemsets].map(({ items, count }) => `${items.map(conditionText).sort()} ${count}`).sort()).toEqual(
          expected.map(({ items, count }) => `${items} ${count}`).sort(),
        );
      },
    );
    await fc.assert(property, { ...runParameters, numRuns: 60 });
  });
});
