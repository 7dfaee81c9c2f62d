import { expect, test } from 'vitest';
import { fit } from '../../src/index.js';
import { splitRows } from '../../src/validation/holdout-split.js';
import { computeRowKeys, drawSample } from '../../src/validation/row-keys.js';
import { chooseSamplingRates } from '../../src/validation/sampling-rates.js';

const createColumn = (name, values) => ({ kind: 'numeric', name, values: Float64Array.from(values) });
const listIntegers = (count) => Array.from({ length: count }, (_, index) => index);

/** Returns a table with a row for each of `rows`, whose one column, id and weight are functions of it. */
const createTable = (rows, { getValue = (row) => row, getId, weight }) => ({
  kind: 'table',
  size: rows.length,
  columns: [createColumn('x', rows.map(getValue))],
  ...(getId && { ids: [createColumn('id', rows.map(getId))] }),
  ...(weight && { weights: new Int32Array(rows.length).fill(weight) }),
});

test('small strata keep all their rows, and the others equal numbers', () => {
  expect(chooseSamplingRates([1000, 10, 0, 500], 210)).toEqual([0.1, 1, 1, 0.2]);
  expect(chooseSamplingRates([200, 10], 210)).toEqual([1, 1]);
});

test('the occurrences of heavy rows get distinct keys, so row order cannot break a tie', () => {
  const { keys } = drawSample(computeRowKeys(createTable(listIntegers(300), { weight: 1e6 }), 1), () => 0.001);
  expect(Math.abs(keys.length - 300_000)).toBeLessThan(2500);
  expect(keys.filter((key, index) => key <= keys[index - 1])).toHaveLength(0);
});

test.each([1, 100_000])('every id is sampled at the rate, when rows have the weight %i', (weight) => {
  const table = createTable(listIntegers(6000), { getId: (row) => row % 3, weight });
  const { rows, groups } = drawSample(computeRowKeys(table, 1), () => 0.2 / weight);
  // 400 are expected, with a standard deviation of at most 20.
  for (const id of [0, 1, 2]) expect(Math.abs(rows.filter((row) => row % 3 === id).length - 400)).toBeLessThan(80);
  expect(groups.filter((group, index) => group !== groups[index - 1])).toHaveLength(3);
});

test('a sample does not depend on row order when several ids have identical rows', () => {
  const getters = { getValue: (row) => row % 5, getId: (row) => row % 7 };
  const [forward, backward] = [listIntegers(700), listIntegers(700).reverse()].map((rows) =>
    Array.from(drawSample(computeRowKeys(createTable(rows, getters), 1), () => 0.3).rows, (index) => rows[index] % 35),
  );
  expect(backward).toEqual(forward);
});

test('a model is fitted to a large table with few ids', async () => {
  const table = createTable(listIntegers(300), { getId: (row) => row % 3, weight: 100_000 });
  const target = { kind: 'categorical', name: 'y', categories: ['low', 'high'] };
  table.columns.push({ ...target, codes: Int32Array.from(listIntegers(300), (row) => Number(row >= 200)) });
  const model = await fit(table, { target: 'y', maxConditions: 1 });
  expect(model.info.model.validation.metrics.accuracy.value).toBeGreaterThan(0.98);
});

test('a holdout of whole ids leaves an id on each side', () => {
  const table = createTable(listIntegers(100), { getId: (row) => row % 2 });
  for (const seed of listIntegers(20)) {
    const { training, heldOut } = splitRows(table, 0.3, undefined, seed);
    expect([training.size, heldOut.size]).toEqual([50, 50]);
  }
  expect(() => splitRows(createTable(listIntegers(100), { getId: () => 1 }), 0.3)).toThrow(
    expect.objectContaining({ code: 'single-id' }),
  );
});
