import { expect, test } from 'vitest';
import { findMeasure } from '../../src/measures/catalogue.js';
import { computeHypergeometricQuantile99, computeLogFisherP } from '../../src/measures/exact-tests.js';
import { logAddExp } from '../../src/measures/log-math.js';
import { createCells } from '../../src/measures/measure.js';
import { computeRankKey } from '../../src/measures/score.js';
import { computeError, enumerateTables } from './support.js';

function countCombinations(n, k) {
  let combinations = k > n ? 0n : 1n;
  for (let step = 1; step <= Math.min(k, n); step++)
    combinations = (combinations * BigInt(n - step + 1)) / BigInt(step);
  return combinations;
}

function sumRange(first, last, term) {
  let sum = 0n;
  for (let k = first; k <= last; k++) sum += term(k);
  return sum;
}

const countUpperTail = ({ n, na, nb }, examples) =>
  sumRange(examples, na, (k) => countCombinations(nb, k) * countCombinations(n - nb, na - k));
const tables = [...enumerateTables(14), { n: 100, na: 1, nb: 1, nab: 1 }, { n: 25, na: 2, nb: 3, nab: 1 }].map(
  ({ n, na, nb, nab }) => createCells(n, na, nb, nab),
);

test('both exact tests equal exact integer sums on every small table', () => {
  const errors = tables.flatMap((cells) => [
    computeError(
      computeLogFisherP(cells),
      Math.log(Number(countUpperTail(cells, cells.e)) / Number(countCombinations(cells.n, cells.na))),
    ),
    computeError(
      findMeasure('ipee').compute(cells),
      Number(sumRange(cells.x + 1, cells.na, (k) => countCombinations(cells.na, k))) / 2 ** cells.na,
    ),
  ]);
  expect(Math.max(...errors)).toBeLessThan(1e-12);
});

test('the 99% quantile is exact, including where a tail probability is exactly 1%', () => {
  const computeExactQuantile = (cells) => {
    let count = 0;
    while (100n * countUpperTail(cells, count + 1) > countCombinations(cells.n, cells.na)) count++;
    return count;
  };
  expect(tables.map(computeHypergeometricQuantile99)).toEqual(tables.map(computeExactQuantile));
});

test.each(['ii', 'ipee', 'fisherP'])('%s distinguishes rules where its value rounds to a constant', (id) => {
  const measure = findMeasure(id);
  for (const examples of [
    [0, 1, 2, 3],
    [9997, 9998, 9999, 10_000],
  ]) {
    const series = examples.map((nab) => createCells(20_000, 10_000, 10_000, nab));
    expect(new Set(series.map(measure.compute)).size).toBe(1);
    const keys = series.map((cells) => computeRankKey(measure, cells));
    for (let index = 1; index < keys.length; index++) expect(keys[index]).toBeGreaterThan(keys[index - 1]);
  }
});

test.each(['chiSquared', 'cosine', 'fisherP', 'ii', 'lerman', 'lift', 'mutualInformation', 'phiCoefficient', 'yulesY'])(
  '%s gives a rule and its converse bit-identical rank keys',
  (id) => {
    for (const n of [8124, 1_000_003, 2_000_000_011]) {
      for (let support = 0.05; support < 0.3; support += 0.013) {
        const [na, nb, nab] = [0.31, 0.57, support].map((fraction) => Math.round(n * fraction));
        expect(computeRankKey(findMeasure(id), createCells(n, na, nb, nab))).toBe(
          computeRankKey(findMeasure(id), createCells(n, nb, na, nab)),
        );
      }
    }
  },
);

test.each([
  ['confidence', 'descriptiveConfirmedConfidence', 'exampleContraExample', 'sebagSchoenauer'],
  ['oddsRatio', 'yulesQ', 'yulesY'],
  ['lift', 'varyingLiaison'],
  ['conviction', 'loevinger'],
])('%s has the same ties as the measures that are functions of it', (...ids) => {
  const tablesOfEqualN = enumerateTables(24).filter(({ n }) => n === 24);
  const tiePatterns = ids.map((id) => {
    const values = tablesOfEqualN.map(({ n, na, nb, nab }) => findMeasure(id).compute(createCells(n, na, nb, nab)));
    return values.map((value) => values.indexOf(value));
  });
  for (const ties of tiePatterns.slice(1)) expect(ties).toEqual(tiePatterns[0]);
});

test.each(['ii', 'ipee', 'fisherP', 'eii1', 'tic'])('%s does not depend on the previously scored table', (id) => {
  const { compute } = findMeasure(id);
  const counts = [100, 20, 40, 15];
  const expected = compute(createCells(...counts));
  for (const index of counts.keys()) {
    compute(createCells(...counts.with(index, counts[index] + 1)));
    expect(compute(createCells(...counts))).toBe(expected);
  }
});

test('logAddExp avoids overflow and treats -Infinity as the logarithm of 0', () => {
  expect(logAddExp(Math.log(2), Math.log(3))).toBeCloseTo(Math.log(5), 14);
  expect(logAddExp(1000, 1000)).toBe(1000 + Math.LN2);
  expect([logAddExp(-Infinity, 7), logAddExp(-Infinity, -Infinity)]).toEqual([7, -Infinity]);
});
