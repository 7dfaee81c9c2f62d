import { describe, expect, test } from 'vitest';
import { drawParallelChart, findBrushedRules, getBrushRange } from '../../src/charts/parallel-coordinates.js';
import { findByAttribute } from './support.js';

const axes = [...'abcde'].map((id) => ({ id, name: id, better: id === 'b' ? 'lower' : 'higher' }));
const firstAxisValues = [1, 2, 3, 4, Infinity, Number.NaN];
const lines = firstAxisValues.map((first, rule) => ({ rule, label: `rule ${rule}`, values: [first, rule, 1, 1, 1] }));
const data = { axes, lines, scale: 'value' };

/** Returns the point at which each rule's line crosses `axis`. */
function getCrossings(size, axis) {
  const paths = findByAttribute(drawParallelChart(data, size), 'data-rule').map(({ attributes }) => attributes.d);
  return paths.map((d) => d.slice(1).split('L')[axis].split(',').map(Number));
}

describe.each([
  ['side by side', { width: 900 }, 1, -1],
  ['stacked on a phone', { width: 340 }, 0, 1],
])('parallel coordinates %s', (_, size, dimension, bestDirection) => {
  const selectByDrag = (from, to) => {
    const points = getCrossings(size, 0);
    const offsetPoint = (point, pixels) => point.with(dimension, point[dimension] + bestDirection * pixels);
    const range = getBrushRange(data, size, 'a', offsetPoint(points[from], -2), offsetPoint(points[to], 2));
    return findBrushedRules(data, new Map([['a', range]]));
  };

  test('a drag selects exactly the lines within its range', () => {
    expect(selectByDrag(1, 2)).toEqual([1, 2]);
    expect(selectByDrag(2, 3)).toEqual([2, 3]);
    expect(selectByDrag(3, 4)).toEqual([3, 4]);
    expect(selectByDrag(4, 4)).toEqual([4]);
  });

  test('the best values are at the same end, whichever way a measure is better', () => {
    const getScores = (axis) => getCrossings(size, axis).map((point) => bestDirection * point[dimension]);
    const sortAscending = (scores) => [...scores.keys()].sort((a, b) => scores[a] - scores[b]);
    expect(sortAscending(getScores(0))).toEqual([5, 0, 1, 2, 3, 4]);
    expect(sortAscending(getScores(1))).toEqual([5, 4, 3, 2, 1, 0]);
  });
});

test('a rule must lie within every brush', () => {
  expect(
    findBrushedRules(
      data,
      new Map([
        ['a', [1, 3]],
        ['b', [1, 5]],
      ]),
    ),
  ).toEqual([1, 2]);
  expect(findBrushedRules(data, new Map())).toHaveLength(6);
});
