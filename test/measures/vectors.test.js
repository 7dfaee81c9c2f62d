import { expect, test } from 'vitest';
import { paperMeasures } from '../../src/measures/catalogue.js';
import { measureValues } from '../../src/measures/score.js';
import { computeError, readFixtureRows } from './support.js';

const rows = readFixtureRows('reference/measure-vectors.csv');

test("the paper's measures are the oracle's, in its order", () => {
  expect(rows).toHaveLength(400);
  expect(paperMeasures.map(({ id }) => id)).toEqual(Object.keys(rows[0].values));
});

test.each(paperMeasures)('$id matches the 80-digit oracle, with every NaN and infinity exact', ({ id }) => {
  const errors = rows.map(({ counts, values }) => computeError(measureValues(counts, id)[id], values[id]));
  expect(Math.max(...errors)).toBeLessThan(1e-10);
});
