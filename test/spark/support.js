import { expect } from 'vitest';
import { conditionText } from '../../src/data/condition.ts';

/** Returns one line per rule with its counts, in canonical order. */
function serializeRules(rules) {
  const listLabels = (conditions) =>
    conditions.map((condition) => (typeof condition === 'string' ? condition : conditionText(condition))).sort();
  return Array.from(rules, ({ antecedent, consequent, n, na, nb, nab }) =>
    JSON.stringify([listLabels(antecedent), listLabels(consequent), n, na, nb, nab]),
  ).sort();
}

/** Compares only the sizes and the first mismatch, since a diff of large sets would take minutes. */
export function expectSameRules(actual, expected) {
  const [actualValues, expectedValues] = [serializeRules(actual), serializeRules(expected)];
  const mismatchIndex = actualValues.findIndex((line, index) => line !== expectedValues[index]);
  expect([actualValues.length, actualValues[mismatchIndex]]).toEqual([
    expectedValues.length,
    expectedValues[mismatchIndex],
  ]);
}

export function expectSameCorrelations(actual, expected) {
  expect(actual.measures).toEqual(expected.measures);
  const [actualValues, expectedValues] = [actual.matrix.flat().map(Number), expected.matrix.flat().map(Number)];
  expect(actualValues.map(Number.isNaN)).toEqual(expectedValues.map(Number.isNaN));
  expect(actualValues.filter(Number.isFinite).length).toBeGreaterThan(100);
  expect(Math.max(...actualValues.map((rho, index) => Math.abs(rho - expectedValues[index]) || 0))).toBeLessThan(1e-9);
}

export const SPECIAL_LABELS = [
  'tab\there',
  'new\nline',
  'line\u2028separator',
  'say "hi"',
  "it's",
  'crème brûlée',
  '寿司 🍣',
  '\\N',
  'back\\slash',
  'a,b;c',
  'byte\u0001one',
  `$\{env:HOME}`,
  'null',
];
