import * as fc from 'fast-check';
import { expect } from 'vitest';
import { publishNotes } from '../../src/core/diagnostics.js';
import { createRandom } from '../../src/core/random.js';
import { createCells } from '../../src/measures/measure.js';
import { RuleSetBuilder } from '../../src/rules/rule-set.js';

export const createSeededParameters = (numRuns) => ({ seed: 2007, numRuns });

/** Creates a rule set from `{ na, nb, nab, a?, b? }` rows, where `a` and `b` list item names. */
export function createRuleSet(n, rows, info = {}) {
  const builder = new RuleSetBuilder();
  const addSide = (names, count) =>
    builder.sides.addSide(
      names.map((name) => builder.sides.internCondition({ kind: 'item', name })),
      count,
    );
  for (const [index, { na, nb, nab, a = [`a${index}`], b = [`b${index}`] }] of rows.entries()) {
    builder.add(addSide(a, na), addSide(b, nb), nab);
  }
  return builder.build(n, { kind: 'association', complete: true, ...info, ...publishNotes(info?.notes ?? []) });
}

/** Creates `size` rows of valid counts, each with unique items. */
export function createRandomRows(n, size, seed) {
  const random = createRandom(seed);
  const drawInteger = (min, max) => min + Math.floor(random() * (max - min + 1));
  return Array.from({ length: size }, (_, index) => {
    const [na, nb] = [drawInteger(1, n), drawInteger(1, n)];
    return { na, nb, nab: drawInteger(Math.max(0, na + nb - n), Math.min(na, nb)), a: [`a${index}`], b: [`b${index}`] };
  });
}

/** Small n makes ties, repeated tables, infinities and undefined values all common. */
export const smallRuleSets = fc
  .tuple(fc.integer({ min: 3, max: 14 }), fc.integer({ min: 1, max: 70 }), fc.nat())
  .map(([n, size, seed]) => ({ n, rows: createRandomRows(n, size, seed) }));

export function computeValues(n, rows, measure) {
  return rows.map(({ na, nb, nab }) => measure.compute(createCells(n, na, nb, nab)));
}

/** Compares two values. NaN is lowest, and values that differ only by rounding are equal. */
export function compareValues(a, b) {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(b) - Number.isNaN(a);
  return a === b || Math.abs(a - b) < 1e-13 * Math.min(Math.abs(a), Math.abs(b)) ? 0 : Math.sign(a - b);
}

/** Compares numbers, or nested arrays of them, with NaN equal to NaN. */
export function expectClose(actual, expected, tolerance = 1e-9) {
  const [actualValues, expectedValues] = [[actual].flat(3), [expected].flat(3)];
  const isClose = (value, index) =>
    Object.is(value, expectedValues[index]) ||
    Math.abs(value - expectedValues[index]) <= tolerance * Math.max(1, Math.abs(expectedValues[index]));
  expect(actualValues.map((value, index) => (isClose(value, index) ? expectedValues[index] : value))).toEqual(
    expectedValues,
  );
}

/** Creates a correlation of measures named by `letters`, from the ρ of `pairs` such as `ab`. Other pairs get `rest`. */
export function createCorrelation(letters, pairs, { rest = 0.5, rules = 10_000 } = {}) {
  const measures = [...letters];
  return {
    method: 'pearson',
    measures,
    matrix: measures.map((a) => measures.map((b) => (a === b ? 1 : (pairs[a + b] ?? pairs[b + a] ?? rest)))),
    counts: measures.map(() => measures.map(() => rules)),
    rules,
    constant: [],
    tooFew: false,
  };
}
