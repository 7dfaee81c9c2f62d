import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createRandom } from '../../src/core/random.js';
import { toDataset } from '../../src/io/inference/to-dataset.js';
import {
  computeAttributeBins,
  computeExactHistogram,
  getSavedHistogram,
} from '../../src/study/distribution/attribute-bins.js';
import { computeRocSpace, groupRulesByConsequent } from '../../src/study/distribution/roc.js';
import { createRuleSet, createSeededParameters } from '../study/support.js';

const ATTRIBUTES = ['height', 'visits', 'town'];

function createPeople(size, seed) {
  const random = createRandom(seed);
  return Array.from({ length: size }, (_, row) => ({
    height: row > 0 && random() < 0.05 ? null : 150.01 + 40 * random() * random(),
    visits: Math.floor(8 * random()),
    town: ['north', 'south', 'east'][Math.floor(3 * random() ** 2)],
    group: random() < 0.3 ? 'ill' : 'well',
  }));
}

/** Tests whether `value` is in bins [`from`, `to`) of an axis. The outermost bins are unbounded. */
function isInBins(value, { edges, categories }, from, to) {
  if (categories) return (categories.includes(value) ? categories.indexOf(value) : categories.length - 1) === from;
  return value !== null && (from === 0 || value >= edges[from]) && (to === edges.length - 1 || value < edges[to]);
}

const isInCell = (person, { classes, x, y }, [classIndex, , left, right, bottom, top]) =>
  isInBins(person.group, { categories: classes }, classIndex) &&
  isInBins(person[x.name], x, left, right) &&
  (!y || isInBins(person[y.name], y, bottom, top));

describe("a report's histograms", () => {
  test('have exact counts, with no cell below five rows', async () => {
    const property = fc.asyncProperty(fc.integer({ min: 3, max: 400 }), fc.nat(), async (size, seed) => {
      const people = createPeople(size, seed);
      const bins = JSON.parse(
        JSON.stringify(computeAttributeBins(await toDataset(people, {}), 'group', ATTRIBUTES, 5)),
      );
      for (const [xName, yName] of ATTRIBUTES.flatMap((a) => ATTRIBUTES.map((b) => [a, b]))) {
        const histogram = getSavedHistogram(bins, xName, yName);
        // Cells are in ascending size, and each counts the rows that are in no earlier cell.
        let remaining = people;
        for (const cell of histogram.cells) {
          const rest = remaining.filter((person) => !isInCell(person, histogram, cell));
          expect(remaining.length - rest.length).toBe(cell[1]);
          expect(cell[1]).toBeGreaterThanOrEqual(5);
          remaining = rest;
        }
        expect(histogram.omittedRowCount).toBe(remaining.length);
      }
    });
    return fc.assert(property, createSeededParameters(40));
  });

  test('are the same whatever the values and names of an outlier', async () => {
    const binWithOutlier = async (outlier) =>
      computeAttributeBins(await toDataset([...createPeople(200, 1), outlier], {}), 'group', ATTRIBUTES, 5);
    expect(await binWithOutlier({ height: 987_654.3, visits: 41, town: 'Nowhere', group: 'rare' })).toEqual(
      await binWithOutlier({ height: 251.5, visits: 9000, town: 'Elsewhere', group: 'unique' }),
    );
  });
});

test('an exact histogram counts every row in its cell', async () => {
  const people = createPeople(300, 2);
  const histogram = computeExactHistogram(await toDataset(people, {}), 'group', 'height', 'visits');
  expect(histogram.omittedRowCount).toBe(people.filter(({ height }) => height === null).length);
  for (const cell of histogram.cells)
    expect(people.filter((person) => isInCell(person, histogram, cell))).toHaveLength(cell[1]);
});

describe('ROC space', () => {
  const createRocSpace = (points, positives, negatives) => {
    const rows = points.map(([fp, tp]) => ({ na: fp + tp, nb: positives, nab: tp, b: ['yes'] }));
    const rules = createRuleSet(positives + negatives, [...rows, { na: 1, nb: negatives, nab: 1, b: ['no'] }]);
    return computeRocSpace(rules, 'yes', groupRulesByConsequent(rules).get('yes'));
  };

  test('has on its hull exactly the rules that are optimal at some cost ratio', () => {
    const point = fc.tuple(fc.integer({ min: 0, max: 19 }), fc.integer({ min: 1, max: 12 }));
    const slopes = Array.from({ length: 2000 }, (_, step) => Math.tan(((step + 0.5) * Math.PI) / 4000));
    const property = fc.property(fc.array(point, { minLength: 1, maxLength: 30 }), (points) => {
      const findOptimalPoint = (slope) =>
        [[0, 0], [20, 12], ...points].reduce((a, b) => (b[1] - slope * b[0] > a[1] - slope * a[0] ? b : a));
      const best = new Set(
        slopes.map((slope) => String(findOptimalPoint(slope))).filter((key) => key !== '0,0' && key !== '20,12'),
      );
      const { hull } = createRocSpace(points, 12, 20);
      expect(hull.map((vertex) => `${vertex.falsePositives},${vertex.truePositives}`)).toEqual([...best].reverse());
    });
    return fc.assert(property, createSeededParameters(60));
  });

  test('counts every rule when there are too many to draw', () => {
    const points = Array.from({ length: 10_000 }, (_, index) => [index % 97, 1 + (index % 211)]);
    const space = createRocSpace(points, 300, 200);
    expect(space.points.length).toBeLessThanOrEqual(1200);
    expect(space.points.reduce((sum, { rules }) => sum + rules, 0)).toBe(10_000);
  });
});
