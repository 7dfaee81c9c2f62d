import { expect, it } from 'vitest';
import { sortPeriods } from '../../src/contrast/periods.js';
import { contrast } from '../../src/index.js';
import { countTrue, filterRecords, generateRecords, shuffleArray } from '../summary/support.js';
import { reportsAnything } from './support.js';

/** Returns records in which `y` is "yes" in 15% of the rows, but in 70% of those of region "b" that pass `isPlanted`. */
function generateRegions(isPlanted, rowCount = 2000) {
  return ['a', 'b'].flatMap((region, seed) =>
    generateRecords(seed, rowCount, 5, (record, random) =>
      random() < (region === 'b' && isPlanted(record) ? 0.7 : 0.15) ? 'yes' : 'no',
    ).map((record) => ({ ...record, region })),
  );
}

function expectExactCounts(records, { differences, itemChanges }) {
  for (const { conditions, groups } of [...differences, ...itemChanges]) {
    for (const [region, counts] of Object.entries(groups)) {
      const rows = records.filter((record) => record.region === region);
      const [a, b] = [conditions.antecedent, conditions.consequent];
      const [na, nb, nab] = [a, b, [...a, ...b]].map((side) => filterRecords(rows, side).length);
      expect(counts).toEqual({ n: rows.length, na, nb, nab });
    }
  }
}

it.each([
  [['x1 >= 70'], ({ x1 }) => x1 >= 70],
  [['x0=c', 'x2 < 50'], ({ x0, x2 }) => x0 === 'c' && x2 < 50],
  [['30 <= x3 < 60'], ({ x3 }) => x3 >= 30 && x3 < 60],
])('finds the planted condition %s with round bounds', async (expected, isPlanted) => {
  const records = generateRegions(isPlanted);
  const result = await contrast(records, { group: 'region', target: 'y' });
  expect(result.differences.map(({ antecedent, consequent }) => [antecedent.toSorted(), consequent])).toEqual([
    [expected, ['y=yes']],
  ]);
  expectExactCounts(records, result);
});

it('finds the planted pair of columns without a target', async () => {
  const records = generateRegions(({ x1 }) => x1 >= 80);
  const result = await contrast(records, { group: 'region' });
  expect(result.differences).toMatchObject([{ antecedent: ['x1 >= 80'], consequent: ['y=yes'] }]);
  expectExactCounts(records, result);
});

it('predicts a bound of a numeric target', async () => {
  const records = generateRegions(() => false).map(({ y, ...record }) => ({
    ...record,
    x3: record.region === 'b' && record.x0 === 'a' ? 70 + record.x3 / 4 : record.x3,
  }));
  records[0].x3 = null;
  const result = await contrast(records, { group: 'region', target: 'x3' });
  expect(result.differences[0]).toMatchObject({ antecedent: ['x0=a'], conditions: { consequent: [{ column: 'x3' }] } });
  expectExactCounts(records.slice(1), result);
});

it('reports anything in at most 5% of 200 shuffles', async () => {
  const records = generateRecords(1, 400, 3, ({ x1 }, random) => (random() < x1 / 100 ? 'yes' : 'no'));
  const reportCount = await countTrue(200, async (seed) => {
    const shuffled = shuffleArray(records, seed);
    return reportsAnything(
      await contrast([shuffled.slice(0, 100), shuffled.slice(100)], { target: 'y', maxLength: 3 }),
    );
  });
  expect(reportCount).toBeLessThanOrEqual(10);
});

it('excludes the columns that restate the groups, and the rows without a group', async () => {
  const records = generateRegions(() => false, 300).map((record, row) => ({
    ...record,
    code: Number(record.region === 'a'),
    city: `${record.region}${row % 3}`,
  }));
  const result = await contrast([...records, { ...records[0], region: null }], { group: 'region' });
  expect(reportsAnything(result)).toBe(false);
  expect(result.diagnostics).toMatchObject([
    { code: 'ungrouped-rows-excluded', params: { count: 1 } },
    { code: 'group-restated', params: { columns: ['code', 'city'] } },
  ]);
});

it('tests one row of each id, so that repeated rows are no evidence', async () => {
  const records = generateRegions(() => false, 60).flatMap((record, customer) =>
    new Array(30).fill({ ...record, customer }),
  );
  expect(
    reportsAnything(await contrast(records, { group: 'region', shape: 'table', ignoreColumns: ['customer'] })),
  ).toBe(true);
  const result = await contrast(records, { group: 'region', shape: 'table', id: ['customer'] });
  expect([reportsAnything(result), result.groups[0].n]).toEqual([false, 1800]);
});

it('tests every id when the rows exceed the sample budget and the ids do not', async () => {
  const records = generateRegions(() => false, 60).map((record, customer) => ({ ...record, customer, copies: 10_000 }));
  const { diagnostics } = await contrast(records, {
    group: 'region',
    shape: 'table',
    id: ['customer'],
    weight: 'copies',
  });
  expect(diagnostics.find(({ code }) => code === 'contrast-sampled').params.sampleSize).toBe(records.length);
});

it('matches the columns of two tables by name', async () => {
  const { a, b } = Object.groupBy(
    generateRegions(({ x1 }) => x1 >= 70),
    ({ region }) => region,
  );
  const result = await contrast({ a, b: b.map(({ y, x1, x0 }) => ({ y, x1, x0 })) }, { target: 'y' });
  expect(result.differences[0].antecedent).toEqual(['x1 >= 70']);
  expect(result.diagnostics).toMatchObject([{ params: { names: ['x2', 'x3', 'x4', 'region'] } }]);
});

const records = generateRegions(() => false, 200);

it.each([
  ['missing-groups', records, {}],
  ['conflicting-groups', [records, records], { group: 'region' }],
  ['too-many-groups', records, { group: 'x1' }],
  ['too-few-groups', records, { group: 'region', filter: 'region=a' }],
  ['target-is-group', records, { group: 'region', target: 'region' }],
  ['unknown-name', records, { group: 'country' }],
  ['mixed-shapes', [records, [['oat', 'rye']]], {}],
  [
    'no-common-columns',
    [
      records,
      [
        { p: 'a', q: 'b' },
        { p: 'c', q: 'b' },
      ],
    ],
    { shape: 'table' },
  ],
  ['invalid-argument', 'orders.csv', { group: 'region' }],
])('throws %s', async (code, input, options) => {
  await expect(contrast(input, options)).rejects.toMatchObject({ code });
});

it.each([
  [['Q4 2023', 'Q1 2024', 'Q2 2024']],
  [['2023-12', '2024-01', '2024-10']],
  [['week 2', 'week 9', 'week 10']],
  [['sales-jan.csv', 'sales-feb.csv', 'sales-march.csv']],
  [['Dec 2023', 'Jan 2024', 'Feb 2024']],
  [['31/12/2023', '15/01/2024', '01/02/2024']],
  [['2', '10', '11']],
])('orders the periods %s', (labels) => {
  expect(sortPeriods(labels.toReversed())).toEqual([2, 1, 0]);
});

it('does not order other labels', () => {
  expect(
    [
      ['store 1', 'store 2'],
      ['May', 'Jones'],
    ].map((labels) => sortPeriods(labels)),
  ).toEqual([undefined, undefined]);
});

it('keeps crossed groups apart when their names join to the same text', async () => {
  const records = generateRegions(() => true, 600).map(({ region, ...record }) => ({
    ...record,
    town: region === 'a' ? 'Port' : 'Port North',
    shop: region === 'a' ? 'North Road' : 'Road',
  }));
  const { itemChanges } = await contrast(records, { group: ['town', 'shop'] });
  const sizes = Object.entries(itemChanges[0].groups).map(([name, { n }]) => [name, n]);
  expect(Object.fromEntries(sizes)).toEqual({ '"Port" "North Road"': 600, '"Port North" "Road"': 600 });
});
