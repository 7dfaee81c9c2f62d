import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { countAtMost, countBelow, findFirstIndex } from '../../src/core/binary-search.js';

test('countBelow and countAtMost equal a linear count', async () => {
  const property = fc.property(fc.array(fc.nat(9)), fc.integer({ min: -1, max: 10 }), (values, value) => {
    const sorted = Int32Array.from(values).sort();
    expect(countBelow(sorted, value)).toBe(values.filter((entry) => entry < value).length);
    expect(countAtMost(sorted, value)).toBe(values.filter((entry) => entry <= value).length);
  });
  await fc.assert(property, { seed: 1 });
});

test.each([
  [3, 9, 0, 3],
  [3, 9, 5, 5],
  [3, 9, 20, 9],
  [4, 4, 0, 4],
  [0, 2 ** 40, 2 ** 35 + 1, 2 ** 35 + 1],
])('findFirstIndex in [%d, %d) of index >= %d is %d', (low, high, threshold, expected) => {
  expect(findFirstIndex(low, high, (index) => index >= threshold)).toBe(expected);
});
