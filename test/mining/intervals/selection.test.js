import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { allMeasures, findMeasure, intervals, select } from '../../../dist/node.js';
import { createRandom } from '../../../src/core/random.ts';
import { createTable, generateNoisyRows, smallTables, toPlainRules } from '../../support/intervals.js';

const target = 'class';
const createNumericTable = (rows) => createTable(rows, rows[0].slice(1).fill(false));
const formatRules = (rules) => Array.from(rules, ({ text, na, nab }) => `${text} ${nab}/${na}`);
const noisyTable = createNumericTable(generateNoisyRows(90, 3, createRandom(6), 12));

const FILTERS = [
  {},
  { where: 'confidence>=0.8' },
  { where: 'lift<1.5,nab>=2' },
  { maxAntecedent: 1 },
  { antecedentHas: ['x0'], minLength: 3 },
  { nonRedundant: true },
  { nonRedundant: true, where: 'support<0.3', maxAntecedent: 2 },
  { alpha: 0.2, correction: 'none' },
  { alpha: 0.9, correction: 'bh' },
  { alpha: 0.5 },
];

async function expectRankingPrefix(table, thresholds, selection) {
  const all = await intervals(table, { target, minCount: 1, ...thresholds, maxAntecedent: selection.maxAntecedent });
  const best = await intervals(table, { target, minCount: 1, ...thresholds, ...selection });
  expect(formatRules(best)).toEqual(formatRules(await select(all, selection)));
  return best.size;
}

test('the top rules are a prefix of the full ranking, whatever the measure and the filters', () =>
  fc.assert(
    fc.asyncProperty(
      smallTables,
      fc.constantFrom(...allMeasures.map(({ id }) => id)),
      fc.constantFrom(...FILTERS),
      fc.constantFrom(1, 2, 5, 40),
      fc.constantFrom({}, { maxFpCount: 1 }, { minCount: 3, modalities: 3 }),
      async ({ rows, categorical }, by, filter, top, thresholds) =>
        void (await expectRankingPrefix(createTable(rows, categorical), thresholds, { ...filter, top, by })),
    ),
    { seed: 7, numRuns: 600 },
  ));

test.each(['wracc', 'leverage', 'confidence', 'fisherP'])(
  'the top rules by %s are a prefix of a ranking of thousands',
  async (by) => {
    for (const filter of FILTERS.slice(0, -1))
      expect(await expectRankingPrefix(noisyTable, {}, { ...filter, top: 7, by })).toBe(7);
  },
);

test('a threshold that prunes the search keeps what filtering keeps', async () => {
  expect(await expectRankingPrefix(noisyTable, {}, { where: 'confidence>=0.9,fisherP<0.001,nab>=12' })).toBeGreaterThan(
    10,
  );
});

test('a measure that favours single rows gets a default minimum support and a note', async () => {
  const byLift = await intervals(noisyTable, { target, top: 3, by: 'lift' });
  expect(byLift.info.thresholds.minSupport).toBe('5%');
  expect(byLift.info.notes.join()).toContain('at least 5% of their class');
  expect((await intervals(noisyTable, { target, top: 3, by: 'wracc' })).info.thresholds.minSupport).toBeUndefined();
});

test('the default search has one rule for each separate region, and no near-duplicates', async () => {
  const random = createRandom(9);
  const rows = generateNoisyRows(600, 3, random).map(([x, y, z]) => {
    const isInside = (x < 400 && y < 500) || (x > 700 && y > 600);
    return [x, y, z, isInside !== random() < 0.02 ? 'p' : 'n'];
  });
  const [first, second, ...rest] = toPlainRules(await intervals(createNumericTable(rows), { target, positive: 'p' }));
  expect(first.box[0][1]).toBeLessThan(420);
  expect(second.box[0][0]).toBeGreaterThan(680);
  expect(rest).toEqual([]);
});

test('an excluded column is not searched, and classes can be chosen by the consequent', async () => {
  const reducedTable = { ...noisyTable, columns: noisyTable.columns.filter(({ name }) => name !== 'x1') };
  const rules = await intervals(noisyTable, {
    target,
    minCount: 5,
    antecedentLacks: ['x1'],
    consequentLacks: ['class=n'],
  });
  expect(formatRules(rules)).toEqual(
    formatRules(await intervals(reducedTable, { target, minCount: 5, positive: 'p' })),
  );
  expect(rules.size).toBeGreaterThan(0);
  const upperCaseRules = await intervals(noisyTable, { target, minCount: 5, antecedentLacks: ['X1'], positive: 'p' });
  expect(formatRules(upperCaseRules)).toEqual(formatRules(rules));
});

test('the search space counts every row set that a rule of each length can select', async () => {
  const rows = [
    [1, 'a', 'p'],
    [2, 'b', 'n'],
    [3, 'a', 'm'],
    [3, 'c', 'p'],
  ];
  const { info } = await intervals(createTable(rows, [false, true]), { target, modalities: 1 });
  expect(info.logSearchSpace.map((log) => Math.round(Math.exp(log)))).toEqual([3, 3 * (6 + 3), 3 * 6 * 3]);
});

test('held-out rows score the rules', async () => {
  const rules = await intervals(noisyTable, { target, holdout: '30%', top: 2, by: findMeasure('wracc') });
  expect(rules.n + rules.extras.holdoutN[0]).toBe(noisyTable.size);
  expect(rules.extras.holdoutConfidence).toHaveLength(2);
});

test.each([
  ['a listing', { minSupport: '20%', maxFpRate: '10%', modalities: 8 }],
  ['the top rules', { top: 20, modalities: 12 }],
  ['the default search', {}],
  ['a set to select from', { where: 'confidence>0.7' }],
])('%s depends on neither row order nor threads', async (_, options) => {
  const rows = generateNoisyRows(400, 6, createRandom(10), 40);
  const singleThreaded = await intervals(createNumericTable(rows), { target, ...options, threads: 1 });
  const multiThreaded = await intervals(createNumericTable(rows.toReversed()), { target, ...options, threads: 3 });
  expect(singleThreaded.size).toBeGreaterThan(1);
  const getColumns = ({ nab, antecedent, box, sides }) => [nab, antecedent, box, sides];
  expect(isDeepStrictEqual(getColumns(multiThreaded), getColumns(singleThreaded))).toBe(true);
  expect(multiThreaded.info).toEqual(singleThreaded.info);
});

test('concurrent searches that share a kernel return the same rules as sequential ones', async () => {
  const requests = [{}, { top: 5 }, { minCount: 8 }].flatMap((options, seed) =>
    [3, 4].map((attributeCount) => [
      createNumericTable(generateNoisyRows(80, attributeCount, createRandom(seed + 1), 10)),
      { target, threads: 1, ...options },
    ]),
  );
  const expected = [];
  for (const request of requests) expected.push(formatRules(await intervals(...request)));
  expect((await Promise.all(requests.map((request) => intervals(...request)))).map(formatRules)).toEqual(expected);
});
