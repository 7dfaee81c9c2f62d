import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyze, conditionText, intervals, read } from '../../../dist/node.js';
import { createRandom } from '../../../src/core/random.ts';
import { oracle } from '../../fixtures/reference/interval-oracle.mjs';
import { root } from '../../support/cli.js';
import {
  createTable,
  formatCoverage,
  generateNoisyRows,
  smallTables,
  toIntervalOptions,
  toPlainRules,
} from '../../support/intervals.js';

const target = 'class';
const reverseColumns = (table) => ({ ...table, columns: table.columns.toReversed() });
const formatRules = (rules) =>
  Array.from(
    rules,
    ({ antecedent, consequent }) => `${antecedent.map(conditionText).sort().join(' and ')} → ${consequent[0].value}`,
  ).sort();

function listSubsets(size, maxSize) {
  const subsets = [[]];
  for (let index = 0; index < size; index++) {
    subsets.push(...subsets.filter(({ length }) => length < maxSize).map((subset) => [...subset, index]));
  }
  return subsets.slice(1);
}

/** Runs the oracle on every subset of columns, and compares the row sets of all pairs of its rules. */
async function expectDefinition({ rows, categorical }, setting, maxAntecedent) {
  const labelled = rows.filter((row) => row.at(-1) !== null);
  const isPositive = labelled.map((row) => row.at(-1) === 'p');
  const lengthByCoverage = new Map();
  for (const subset of listSubsets(categorical.length, maxAntecedent)) {
    const project = (row) => subset.map((index) => row[index]);
    const projected = labelled.map(project);
    const [pos, neg] = [true, false].map((label) => projected.filter((_, row) => isPositive[row] === label));
    for (const { box } of oracle({ pos, neg, categorical: project(categorical) }, setting).rules) {
      const coverage = formatCoverage(box, projected);
      const length = coverage.includes('0') ? subset.length : 0;
      lengthByCoverage.set(coverage, Math.min(length, lengthByCoverage.get(coverage) ?? Infinity));
    }
  }
  const dominates = (a, b) =>
    a !== b && isPositive.every((label, row) => (label ? a[row] >= b[row] : a[row] <= b[row]));
  const expected = [...lengthByCoverage].filter(
    ([coverage]) => !lengthByCoverage.keys().some((other) => dominates(other, coverage)),
  );

  const options = { ...toIntervalOptions({ positive: 'p', ...setting }), maxAntecedent };
  const rules = toPlainRules(await intervals(createTable(rows, categorical), options));
  expect(rules.map(({ short }) => formatCoverage(short, labelled)).sort()).toEqual(
    expected.map(([coverage]) => coverage).sort(),
  );
  for (const { short, box, tp, fp } of rules) {
    const coverage = formatCoverage(short, labelled);
    expect([formatCoverage(box, labelled), tp + fp]).toEqual([coverage, coverage.replaceAll('0', '').length]);
    expect(short.filter((entry) => entry !== null).length).toBeLessThanOrEqual(maxAntecedent);
  }
  return rules.length;
}

test('under a length limit, the rules are those that no rule within the limit dominates, once per row set', () =>
  fc.assert(
    fc.asyncProperty(
      smallTables,
      fc.record({
        minsup: fc.integer({ min: 1, max: 3 }),
        maxfp: fc.constantFrom(0, 2, 100),
        eqmod: fc.constantFrom(0, 0, 2),
      }),
      fc.integer({ min: 1, max: 3 }),
      async (table, setting, maxAntecedent) => void (await expectDefinition(table, setting, maxAntecedent)),
    ),
    { seed: 12, numRuns: 400 },
  ));

test.each([1, 2, 3, 5])(
  'a limit of %i holds with more bounds than a SIMD register has lanes',
  async (maxAntecedent) => {
    const random = createRandom(maxAntecedent);
    for (let iteration = 0; iteration < 4; iteration++) {
      const table = { rows: generateNoisyRows(20, 9, random, 3), categorical: Array(9).fill(false) };
      expect(await expectDefinition(table, { minsup: 1, maxfp: 6, eqmod: 0 }, maxAntecedent)).toBeGreaterThan(0);
    }
  },
);

test('a length limit holds with more than 255 levels', async () => {
  const rows = generateNoisyRows(560, 2, createRandom(5), 100_000);
  const minsup = rows.filter((row) => row[2] === 'p').length - 6;
  expect(minsup).toBeGreaterThan(255);
  expect(
    await expectDefinition({ rows, categorical: [false, false] }, { minsup, maxfp: 700, eqmod: 0 }, 1),
  ).toBeGreaterThan(3);
});

test('the conditions of the rules do not depend on column order', () =>
  fc.assert(
    fc.asyncProperty(
      smallTables,
      fc.constantFrom(undefined, 1, 2),
      fc.constantFrom({ minCount: 1 }, { where: 'confidence>=0.6' }),
      async ({ rows, categorical }, maxAntecedent, thresholds) => {
        const table = createTable(rows, categorical);
        const options = { target, maxAntecedent, ...thresholds };
        expect(formatRules(await intervals(reverseColumns(table), options))).toEqual(
          formatRules(await intervals(table, options)),
        );
      },
    ),
    { seed: 13, numRuns: 150 },
  ));

test.each(['marker-minimal.csv', 'marker100-first.csv'])('%s gives one condition, on marker', async (file) => {
  const table = await read(join(root, 'test/fixtures/cases', file), { target: 'y' });
  for (const data of [table, reverseColumns(table)]) {
    for (const maxAntecedent of [undefined, 1]) {
      const options = { target: 'y', maxAntecedent };
      for (const rules of [
        await intervals(data, { ...options, minSupport: '50%', maxFpRate: '10%' }),
        await intervals(data, { ...options, top: 2 }),
        (await analyze(data, options)).ruleSet,
      ]) {
        expect(Array.from(rules, ({ antecedent }) => antecedent.map(({ column }) => column))).toEqual([
          ['marker'],
          ['marker'],
        ]);
      }
    }
  }
});
