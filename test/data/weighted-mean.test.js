import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeWeightedMean } from '../../src/data/weights.js';

test('a weighted mean equals that of the repeated values to the last bit', () => {
  const row = fc.tuple(fc.integer({ min: -999, max: 999 }), fc.integer({ min: 1, max: 9 }));
  return fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 60 }), (rows) => {
      const values = Float64Array.from(rows, ([tenths]) => tenths / 10);
      const weights = Int32Array.from(rows, ([, weight]) => weight);
      const repeated = Float64Array.from(rows.flatMap(([tenths, weight]) => Array(weight).fill(tenths / 10)));
      expect(computeWeightedMean(values, weights)).toBe(computeWeightedMean(repeated, undefined));
    }),
    { seed: 1, numRuns: 300 },
  );
});
