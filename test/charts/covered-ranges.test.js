import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getCoveredRanges } from '../../src/charts/covered-ranges.js';
import { createSeededParameters } from '../study/support.js';

const bounds = fc.option(fc.integer({ min: -2, max: 20 }).map((halves) => halves / 2));
const intervals = fc.record({ lower: bounds, upper: bounds, lowerOpen: fc.boolean(), upperOpen: fc.boolean() });

const isSatisfied = (value, { lower, upper, lowerOpen, upperOpen }) =>
  (lower === null || value > lower || (value === lower && !lowerOpen)) &&
  (upper === null || value < upper || (value === upper && !upperOpen));

test("an integer's bin is wholly inside the drawn bounds if it satisfies every condition, and else wholly outside", async () => {
  const axis = { name: 'x', edges: Array.from({ length: 11 }, (_, edge) => edge - 0.5) };
  const property = fc.property(fc.array(intervals, { maxLength: 2 }), (drawn) => {
    const ranges = getCoveredRanges(
      drawn.map((interval) => ({ kind: 'interval', column: 'x', ...interval })),
      axis,
    );
    for (let value = 0; value < 10; value++) {
      for (const position of [value - 0.4, value + 0.4]) {
        expect(ranges.some(([low, high]) => low <= position && position <= high)).toBe(
          drawn.every((interval) => isSatisfied(value, interval)),
        );
      }
    }
  });
  await fc.assert(property, createSeededParameters(200));
});

test('a category without a bin is drawn on the pooled bin, or else nowhere', () => {
  const conditions = [{ kind: 'equals', column: 'x', value: 'c' }];
  const getRanges = (categories) => getCoveredRanges(conditions, { name: 'x', edges: [0, 1, 2], categories });
  expect(getRanges(['a', '(other)'])).toEqual([[1, 2]]);
  expect(getRanges(['a', 'b'])).toEqual([]);
});
