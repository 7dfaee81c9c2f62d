// Exercises, on small inputs, the code paths of large rule sets.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRandom } from '../../src/core/random.js';
import { WeightedValues } from '../../src/kernels/weighted-values.js';
import { resolveMeasures } from '../../src/measures/options.js';
import { scoreTables } from '../../src/measures/score.js';
import { findTopKCandidates } from '../../src/rules/top-k-candidates.js';
import { correlateScores } from '../../src/study/correlation/correlation.js';
import { Bins } from '../../src/study/distribution/bins.js';
import { cacheScores, forEachRankKeys, forEachScoreBatch } from '../../src/study/scoring/score-cache.js';
import { createLazyScores } from '../../src/study/scoring/scores.js';
import { compareValues, createRandomRows, createRuleSet, createSeededParameters } from './support.js';

test.each([
  ['a long tail', (u) => 1 / u ** 8],
  ['a concentration near zero', (u) => (u < 0.5 ? -1 : 1) * 10 ** (-320 * Math.abs(2 * u - 1) ** 0.1)],
  ['a concentration near one', (u) => 1 - u ** 40],
  ['ties and non-finite values', (u) => [0, -0, 1e-310, 1, Infinity, Number.NaN][Math.floor(6 * u)]],
])('order statistics equal those of a sort, with %s', (_, transform) => {
  const random = createRandom(3);
  const values = Float64Array.from({ length: 600_001 }, () => transform(random()));
  const weights = values.map(() => 1 + Math.floor(3 * random()));
  const repeated = new Float64Array(3 * values.length).fill(Number.NaN);
  for (let index = 0; index < values.length; index++)
    repeated.fill(values[index], 3 * index, 3 * index + weights[index]);
  const sorted = repeated.filter(Number.isFinite).sort();
  const ranks = [0, 0.1, 0.25, 0.25, 0.5, 0.75, 1].map((fraction) => Math.floor(fraction * (sorted.length - 1)));
  const weighted = new WeightedValues(values, weights);
  weighted.computeBinsAndMoments(new Bins(weighted.min, weighted.max, 40));
  expect(weighted.findOrderStatistics(ranks).map((value) => value + 0)).toEqual(ranks.map((rank) => sorted[rank] + 0));
});

test('the candidates include the top k, and are O(k) in number however many tables tie', () =>
  fc.assert(
    fc.property(
      fc.nat(),
      fc.integer({ min: 1, max: 40 }),
      fc.constantFrom(0, 0.005, 0.5),
      (seed, k, definedFraction) => {
        const random = createRandom(seed);
        const keys = Float64Array.from({ length: 2000 }, () =>
          random() < definedFraction ? [0, 1, 1 + 2e-16, Infinity][Math.floor(3.01 * random())] : Number.NaN,
        );
        const nab = Int32Array.from(keys, () => 1e9 * random());
        const expected = [...keys.keys()]
          .sort((a, b) => compareValues(keys[b], keys[a]) || nab[b] - nab[a])
          .slice(0, k);
        const candidates = [...findTopKCandidates(keys, nab, k)];
        expect(candidates).toEqual(expect.arrayContaining(expected));
        expect(candidates.length).toBeLessThan(6 * k + 20);
      },
    ),
    createSeededParameters(100),
  ));

test('batches hold the values of every measure, within the memory limit', async () => {
  const tables = createRuleSet(500, createRandomRows(500, 300, 1)).getTables();
  const measures = resolveMeasures();
  const columns = [];
  const collectBatch = async ({ cachedColumns }) => {
    expect(cachedColumns.length).toBeLessThanOrEqual(5);
    columns.push(...cachedColumns.map(({ values }) => values.slice()));
  };
  await forEachScoreBatch(createLazyScores(tables, measures), 'Testing', {}, collectBatch, 1700);
  expect(columns).toEqual(measures.map((measure) => scoreTables(measure, tables)));
});

test('modifying rank keys leaves the cached scores unchanged', async () => {
  const tables = createRuleSet(500, createRandomRows(500, 300, 1)).getTables();
  const measures = resolveMeasures(['lift', 'imbalanceRatio', 'ii']);
  const scores = await cacheScores(createLazyScores(tables, measures), {});
  const copyColumns = () => scores.cachedColumns.map(({ values, keys }) => [values.slice(), keys?.slice()]);
  const expected = copyColumns();
  await forEachRankKeys(scores, 'Testing', {}, (rankKeys) => rankKeys.fill(Number.NaN));
  expect(copyColumns()).toEqual(expected);
});

test("Pearson's ρ over several blocks is identical with and without cached scores", async () => {
  const scores = createLazyScores(createRuleSet(900, createRandomRows(900, 10_000, 1)).getTables(), resolveMeasures());
  expect(await correlateScores(scores, {})).toEqual(await correlateScores(await cacheScores(scores, {}), {}));
});
