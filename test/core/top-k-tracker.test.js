import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { TopKTracker } from '../../src/core/top-k-tracker.js';

const entryArbitrary = fc.record({
  key: fc.constantFrom(-Infinity, -1, 0.5, 2, 3, 7, Infinity, Number.NaN),
  count: fc.nat(4),
});

test('after each entry, the threshold is the k-th best by key and then count, without NaN keys', () =>
  fc.assert(
    fc.property(
      fc.array(entryArbitrary, { maxLength: 60, size: 'max' }),
      fc.integer({ min: 1, max: 12 }),
      (entries, k) => {
        const tracker = new TopKTracker(k);
        for (const [index, { key, count }] of entries.entries()) {
          tracker.add(key, count);
          const ranking = entries
            .slice(0, index + 1)
            .filter((entry) => !Number.isNaN(entry.key))
            .sort((a, b) => b.key - a.key || b.count - a.count);
          expect(tracker.threshold).toEqual(ranking[k - 1]);
        }
      },
    ),
    { seed: 1, numRuns: 300 },
  ));
