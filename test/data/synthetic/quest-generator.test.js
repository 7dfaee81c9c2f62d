import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { generate, QuestGenerator } from '../../../src/data/synthetic/quest-generator.js';
import { createSizeSampler, WeightedSampler } from '../../../src/data/synthetic/quest-patterns.js';
import { createTempDirectory, runCli, runCliJson } from '../../support/cli.js';

const { path } = createTempDirectory();

const getBaskets = ({ size, offsets, items, conditions }) =>
  Array.from({ length: size }, (_, basketIndex) =>
    [...items.subarray(offsets[basketIndex], offsets[basketIndex + 1])].map((id) => conditions[id].name),
  );
const formatBaskets = (data, separator) =>
  getBaskets(data)
    .map((basket) => `${basket.join(separator)}\n`)
    .join('');
const createUniformGrid = (count) => Array.from({ length: count }, (_, index) => (index + 0.5) / count);

describe('the generator', () => {
  test('samples follow their weights, and sizes have the requested mean', () => {
    const sampler = new WeightedSampler(Float64Array.of(0, 1, 0, 6, 3, 0));
    expect(createUniformGrid(10).map((uniform) => sampler.sampleIndex(uniform))).toEqual([
      1, 3, 3, 3, 3, 3, 3, 4, 4, 4,
    ]);
    for (const mean of [1, 2.5, 1000]) {
      const sizes = createSizeSampler(mean, 5000);
      expect(
        createUniformGrid(10_000).reduce((sum, uniform) => sum + sizes.sampleIndex(uniform), 0) / 10_000,
      ).toBeCloseTo(mean, 1);
    }
  });

  test('the output is determined by the seed', () => {
    const generateText = (seed) => formatBaskets(generate({ transactions: 200, seed }), ' ');
    expect(generateText(4)).toBe(generateText(4));
    expect(generateText(4)).not.toBe(generateText(5));
  });

  test.each([
    { items: 100, basketSize: 5, patternSize: 2 },
    { items: 1000, basketSize: 10, patternSize: 4 },
    { items: 1, basketSize: 1, patternSize: 1 },
  ])('%j gives non-empty sets of the mean size', (options) => {
    const data = generate({ transactions: 4000, ...options });
    const baskets = getBaskets(data);
    expect(baskets).toHaveLength(4000);
    expect(baskets.filter((basket) => basket.length === 0 || new Set(basket).size < basket.length)).toEqual([]);
    expect(new Set(baskets.flat()).size).toBe(data.conditions.length);
    expect(Math.abs(data.items.length / data.size / options.basketSize - 1)).toBeLessThan(0.05);
  });

  test('writes each basket to the buffer of the caller, and to no earlier one', () => {
    const generator = new QuestGenerator({ transactions: 50 });
    const baskets = Array.from({ length: 50 }, () => {
      const buffer = new Int32Array(generator.maxBasketSize);
      return buffer.subarray(0, generator.writeNextBasket(buffer));
    });
    expect(baskets.map((basket) => Array.from(basket, String))).toEqual(getBaskets(generate({ transactions: 50 })));
  });

  test('baskets that would need nearly every item terminate', () => {
    expect(generate({ transactions: 500, items: 6, basketSize: 6, patternSize: 6, patterns: 20 }).size).toBe(500);
  });

  test('items of a pattern occur together, and patterns of one item give no such pairs', () => {
    const computeMaxExcess = (patternSize) => {
      const baskets = getBaskets(generate({ transactions: 5000, items: 200, patterns: 100, patternSize }));
      const counts = new Map();
      for (const basket of baskets) {
        for (const a of basket) for (const b of basket) counts.set(`${a} ${b}`, (counts.get(`${a} ${b}`) ?? 0) + 1);
      }
      const computeExcess = ([a, b], pairCount) => {
        const expected = (counts.get(`${a} ${a}`) * counts.get(`${b} ${b}`)) / baskets.length;
        return a === b ? 0 : (pairCount - expected) / Math.sqrt(expected + 1);
      };
      return Math.max(...[...counts].map(([pair, pairCount]) => computeExcess(pair.split(' '), pairCount)));
    };
    expect(computeMaxExcess(3)).toBeGreaterThan(15);
    expect(computeMaxExcess(1)).toBeLessThan(5);
  });

  test.each([
    [{ items: 3 }, 'basketSize must be at most items (3); got 5'],
    [{ patterns: 1, patternSize: 1 }, 'Increase patterns'],
    [{ items: 1e9 }, 'items must be at most 5,000,000; got 1,000,000,000'],
    [{ patterns: 1e9 }, 'patterns times patternSize'],
    [{ transactions: 1e10 }, 'at most 500,000,000 to fit in memory'],
    [5, 'must be an object'],
    [{ transaction: 5 }, 'Unknown option'],
  ])('%j is rejected with an error that names the option', (options, message) => {
    expect(() => generate(options)).toThrow(message);
  });
});

describe('the command', () => {
  test("writes the library's baskets, across several chunks", () => {
    const data = generate({ transactions: 30_000, items: 1200, seed: 9 });
    const args = ['generate', '--transactions', 30_000, '--items', 1200, '--seed', 9];
    expect(runCli(args).stdout).toBe(formatBaskets(data, ' '));
    expect(runCliJson([...args, '-o', path('b.csv')])).toEqual({
      transactions: 30_000,
      items: data.conditions.length,
    });
    expect(readFileSync(path('b.csv'), 'utf8')).toBe(formatBaskets(data, ','));
  });

  test('rejects a format that it cannot write', () => {
    const { status, stderr } = runCli(['generate', '-o', path('b.parquet')]);
    expect([status, existsSync(path('b.parquet'))]).toEqual([2, false]);
    expect(stderr).toContain('.dat or .csv');
  });
});
