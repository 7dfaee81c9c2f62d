import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findRoundestNumber } from '../../src/core/round-number.js';
import { crossValidate } from '../../src/validation/cross-validation.js';
import { computeRowKeys, drawSample } from '../../src/validation/row-keys.js';
import { estimateConfidence, fitPriorWeight } from '../../src/validation/shrinkage.js';

const createColumn = (name, values) => ({ kind: 'numeric', name, values: Float64Array.from(values) });
const createTable = (rows, more) => ({
  kind: 'table',
  size: rows.length,
  columns: [0, 1].map((column) =>
    createColumn(
      `x${column}`,
      rows.map((row) => row[column]),
    ),
  ),
  ...more,
});

/** Returns the held-out rows of each fold, as indexes into `table`. */
function listFolds(table, getStratum, seed = 1) {
  const sample = drawSample(computeRowKeys(table, seed), () => 1);
  const plan = { sample, strata: getStratum && sample.rows.map(getStratum), affordableFoldCount: Infinity };
  return crossValidate(plan, { validate: true, seed }, {}, ({ trainingRows, heldOutRows }) => {
    expect([...trainingRows, ...heldOutRows].sort((a, b) => a - b)).toEqual([...sample.rows.keys()]);
    return Array.from(heldOutRows, (index) => sample.rows[index]);
  });
}

test('folds partition the rows, are stratified, and depend on content alone', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(5), fc.nat(2)), { minLength: 25, maxLength: 200 }), async (rows) => {
      const folds = await listFolds(createTable(rows), (row) => rows[row][1]);
      expect(folds.flat().sort((a, b) => a - b)).toEqual([...rows.keys()]);
      for (const stratum of [0, 1, 2]) {
        const counts = folds.map((fold) => fold.filter((row) => rows[row][1] === stratum).length);
        expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
      }
      const reversed = rows.toReversed();
      const table = createTable(reversed);
      const reversedFolds = await listFolds(
        { ...table, columns: table.columns.toReversed() },
        (row) => reversed[row][1],
      );
      expect(reversedFolds.map((fold) => fold.map((row) => reversed[row]))).toEqual(
        folds.map((fold) => fold.map((row) => rows[row])),
      );
    }),
    { seed: 1, numRuns: 50 },
  ));

test('identical rows are split at random, not evenly', async () => {
  const rows = Array.from({ length: 5000 }, (_, row) => [row % 50, 0]);
  const [fold] = await listFolds(createTable(rows));
  const counts = Array.from({ length: 50 }, (_, value) => fold.filter((row) => rows[row][0] === value).length);
  // A binomial count of 100 rows at 20% has a variance of 16.
  expect(counts.reduce((sum, count) => sum + (count - 20) ** 2, 0) / 50).toBeGreaterThan(8);
});

test('the rows of one id stay in one fold', async () => {
  const rows = Array.from({ length: 300 }, (_, row) => [row, row % 37]);
  const folds = await listFolds(
    createTable(rows, {
      ids: [
        createColumn(
          'id',
          rows.map(([, id]) => id),
        ),
      ],
    }),
  );
  expect(folds.flatMap((fold) => [...new Set(fold.map((row) => rows[row][1]))])).toHaveLength(37);
});

test('the prior weight makes the training confidence predict the held-out one', () => {
  const createRule = (heldOutSum) => ({
    training: { rowCount: 100, sum: 80, baseMean: 0.2 },
    heldOut: { rowCount: 50, sum: heldOutSum, baseMean: 0.2 },
  });
  const rule = createRule(25);
  expect(estimateConfidence(rule.training, fitPriorWeight([rule])).expected).toBeCloseTo(0.5, 2);
  expect(fitPriorWeight([createRule(9)])).toBe(Infinity);
});

test('without shrinkage, the interval is Wilson’s', () => {
  // The closed form: (p + z²/2n ± z·sqrt(p(1 - p)/n + z²/4n²)) / (1 + z²/n), at p = 81/263.
  const { low, high } = estimateConfidence({ rowCount: 263, sum: 81, baseMean: 0.1 }, 0);
  expect([low.toFixed(4), high.toFixed(4)]).toEqual(['0.2553', '0.3662']);
});

test('the roundest number has no rival with fewer digits', () =>
  fc.assert(
    fc.property(fc.integer({ min: -3000, max: 3000 }), fc.integer({ min: 1, max: 500 }), (near, width) => {
      const countZeros = (value) => (value === 0 ? Infinity : /0*$/.exec(value)[0].length);
      const expected = Array.from({ length: width }, (_, step) => near + step).toSorted(
        (a, b) => countZeros(b) - countZeros(a),
      )[0];
      expect(findRoundestNumber(near / 100, (near + width) / 100).value).toBe(expected / 100);
    }),
    { seed: 2, numRuns: 500 },
  ));
