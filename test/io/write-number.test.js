import { expect, test } from 'vitest';
import { createRandom } from '../../src/core/random.js';
import { MAX_NUMBER_BYTES, writeNumber } from '../../src/io/write-number.js';

const bytes = Buffer.alloc(MAX_NUMBER_BYTES);
const formatNumber = (value) => bytes.toString('latin1', 0, writeNumber(bytes, 0, value));

function* generateSamples() {
  const random = createRandom(3);
  const getNeighbours = (value) => Array.from({ length: 41 }, (_, step) => value * (1 + (step - 20) * 2 ** -53));
  yield* [0, Number.MIN_VALUE, Number.MAX_VALUE, 2 ** 31 - 1, -(2 ** 31), 3e9, 0.1 + 0.2];
  for (let power = -25; power <= 25; power++) yield* getNeighbours(Number(`1e${power}`));
  for (let power = -60; power <= 60; power++) yield* getNeighbours(2 ** power);
  for (let iteration = 0; iteration < 100_000; iteration++) {
    yield (random() - 0.5 + random() * 2 ** -32) * 10 ** Math.floor(26 * random() - 8);
    yield Math.floor(5000 * random()) / Math.ceil(1 + 5000 * random());
  }
}

test('every number round-trips through JSON.parse, and nearly always has the shortest form', () => {
  const values = [...generateSamples()];
  expect(values.filter((value) => JSON.parse(formatNumber(value)) !== value)).toEqual([]);
  expect(values.filter((value) => formatNumber(value).length > String(value).length).length).toBeLessThan(
    values.length / 1000,
  );
});

test.each([0.45, 1 / 3, -12.5, 100, 1e-7, 0.000012, 2.5e21])('%d is written as JavaScript writes it', (value) =>
  expect(formatNumber(value)).toBe(String(value)),
);
