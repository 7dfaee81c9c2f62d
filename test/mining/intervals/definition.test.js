import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { intervals } from '../../../dist/node.js';
import { createRandom } from '../../../src/core/random.ts';
import { oracle } from '../../fixtures/reference/interval-oracle.mjs';
import {
  createTable,
  generateNoisyRows,
  matchesEntry,
  smallTables,
  toIntervalOptions,
  toPlainRules,
} from '../../support/intervals.js';

const settings = fc.record({
  minsup: fc.integer({ min: 1, max: 4 }),
  maxfp: fc.constantFrom(0, 1, 3, 100),
  eqmod: fc.constantFrom(0, 0, 1, 2, 3),
});

/** Lists the bounds of `box`, each with its column, the test of a row, and its margin. */
function listBounds(box, rows) {
  return box.flatMap((entry, index) => {
    if (entry === null) return [];
    const createBound = (part, margin) => ({ index, part, margin, admits: (row) => matchesEntry(part, row[index]) });
    if (!Array.isArray(entry)) return [createBound(entry, 1)];
    const values = rows.map((row) => row[index]).filter((value) => value !== null);
    const range = Math.max(...values) - Math.min(...values);
    return [entry.with(1, null), entry.with(0, null)].map((part, side) => {
      const gaps = values.filter((value) => !matchesEntry(part, value)).map((value) => Math.abs(value - entry[side]));
      return createBound(part, gaps.length > 0 ? Math.fround(Math.min(...gaps) / range) : 0);
    });
  });
}

/** Computes the short form by definition: a greedy set cover of the excluded rows, without its redundant bounds. */
function computeShortForm(box, rows) {
  const countCovered = (bounds) => bounds.reduce((covered, { admits }) => covered.filter(admits), rows).length;
  const bounds = listBounds(box, rows).sort((a, b) => b.margin - a.margin || `${a.index}`.localeCompare(`${b.index}`));
  const coveredCount = countCovered(bounds);
  let selected = [];
  while (countCovered(selected) > coveredCount) {
    const counts = bounds.map((bound) => countCovered([...selected, bound]));
    selected.push(bounds[counts.indexOf(Math.min(...counts))]);
  }
  for (let position = selected.length - 1; position >= 0; position--) {
    const { index, part } = selected[position];
    const presenceTest = { index, part: [null, null], admits: (row) => row[index] !== null };
    const relaxations = [selected.toSpliced(position, 1), Array.isArray(part) && selected.with(position, presenceTest)];
    selected = relaxations.find((relaxed) => relaxed && countCovered(relaxed) === coveredCount) ?? selected;
  }
  return box.map((entry, column) => {
    const parts = selected.filter(({ index }) => index === column).map(({ part }) => part);
    if (parts.length === 0) return null;
    return Array.isArray(entry)
      ? entry.map((limit, side) => (parts.some((part) => part[side] === limit) ? limit : null))
      : entry;
  });
}

async function expectDefinition({ rows, categorical }, setting) {
  const labelled = rows.filter((row) => row.at(-1) !== null);
  const [pos, neg] = [true, false].map((isPositive) => labelled.filter((row) => (row.at(-1) === 'p') === isPositive));
  const { rules: expected, ...counts } = oracle({ pos, neg, categorical }, setting);
  const options = { ...toIntervalOptions({ positive: 'p', ...setting }), countClosed: true };
  const rules = await intervals(createTable(rows, categorical), options);
  expect(toPlainRules(rules)).toEqual(
    expected.map((rule) => ({ ...rule, short: computeShortForm(rule.box, labelled) })),
  );
  expect(rules.info.ruleCounts).toEqual(counts);
  return rules.size;
}

test('the rules are the closed boxes that no rule dominates, with their short forms', () =>
  fc.assert(
    fc.asyncProperty(smallTables, settings, async (table, setting) => void (await expectDefinition(table, setting))),
    { seed: 3, numRuns: 500 },
  ));

test('the rules match the definition with more bounds than a SIMD register has lanes', async () => {
  const random = createRandom(4);
  for (let iteration = 0; iteration < 10; iteration++) {
    const rows = generateNoisyRows(18, 10, random, 3).map((row) => [random() < 0.5 ? 'a' : 'b', ...row]);
    const table = { rows, categorical: [true, ...Array(10).fill(false)] };
    expect(await expectDefinition(table, { minsup: 2, maxfp: 2, eqmod: 0 })).toBeGreaterThan(0);
  }
});

test('the rules match the definition with more than 255 levels', async () => {
  const rows = generateNoisyRows(560, 2, createRandom(5), 100_000).map(([x, y, label]) => [
    x,
    y % 7 ? y % 2 : null,
    label,
  ]);
  const minsup = rows.filter((row) => row[2] === 'p').length - 17;
  expect(minsup).toBeGreaterThan(255);
  const size = await expectDefinition({ rows, categorical: [false, false] }, { minsup, maxfp: 700, eqmod: 0 });
  expect(size).toBeGreaterThan(10);
});

test('exact mode works where a row set for every level would take gigabytes', async () => {
  const size = 300_000;
  const isPositive = (x) => (x >= 50_000 && x < 250_000 && x !== 50_010) || x === 49_990;
  const rows = Array.from({ length: size }, (_, x) => [x, isPositive(x) ? 'p' : 'n']);
  const rules = await intervals(createTable(rows, [false]), { target: 'class', positive: 'p', minSupport: '50%' });
  expect(toPlainRules(rules).map(({ box, fp }) => [...box[0], fp])).toEqual([
    [49_990, 249_999, 10],
    [50_000, 249_999, 1],
    [50_011, 249_999, 0],
  ]);
});

test('a listing of many batches is in order, and its boxes and short forms cover what they count', async () => {
  const rows = generateNoisyRows(300, 5, createRandom(11), 9);
  const options = { target: 'class', positive: 'p', minCount: 5, maxFpCount: 15 };
  const rules = toPlainRules(await intervals(createTable(rows, Array(5).fill(false)), options));
  expect(rules.length).toBeGreaterThan(20_000);
  const keys = rules.map(({ tp, fp, box }) => [-tp, fp, ...box.flat()]);
  const isAfter = (key, before) => key.map((value, index) => value - before[index]).find(Boolean) > 0;
  expect(keys.slice(1).every((key, index) => isAfter(key, keys[index]))).toBe(true);
  for (const { tp, fp, box, short } of rules.filter((_, index) => index % 97 === 0)) {
    const covered = rows.filter((row) => box.every((entry, index) => matchesEntry(entry, row[index])));
    expect([covered.filter((row) => row[5] === 'p').length, covered.length]).toEqual([tp, tp + fp]);
    expect(short).toEqual(computeShortForm(box, rows));
  }
});

test('-0 equals 0', async () => {
  const rows = [
    [-0, 'p'],
    [0, 'p'],
    [1, 'n'],
    [-1, 'n'],
  ];
  const rules = await intervals(createTable(rows, [false]), { target: 'class', positive: 'p', minCount: 1 });
  expect(toPlainRules(rules)).toEqual([{ tp: 2, fp: 0, box: [[0, 0]], short: [[0, 0]] }]);
});

test('minSupport and maxFpRate are exact decimal fractions of the positives and the negatives', async () => {
  const rows = Array.from({ length: 200 }, (_, x) => [x, x % 2 ? 'n' : 'p']);
  const options = { target: 'class', positive: 'p', minSupport: 0.07, maxFpRate: '29%' };
  const rules = toPlainRules(await intervals(createTable(rows, [false]), options));
  expect([rules[0].fp, rules.at(-1).tp]).toEqual([29, 7]);
});
