import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { StringIntMap } from '../../../src/io/inference/string-int-map.js';
import { getBaskets, readContent } from './support.js';

test('StringIntMap behaves like Map', async () => {
  // A small alphabet gives keys that differ in one bit, in length, or only beyond the inline length.
  const texts = await fc.sample(
    fc.string({ unit: fc.constantFrom(...'\0\x01\x7f\x80€'), maxLength: 16, size: 'max' }),
    {
      seed: 3,
      numRuns: 40_000,
    },
  );
  const [actual, expected] = [new StringIntMap(), new Map()];
  texts.slice(0, 20_000).forEach((text, index) => {
    actual.set(text, index - 1);
    expected.set(text, index - 1);
  });
  expect(texts.filter((text) => actual.get(text) !== expected.get(text))).toEqual([]);
  expect(actual.size).toBe(expected.size);
});

test('very many ids, short and long, group their rows', async () => {
  const ids = Array.from({ length: 30_000 }, (_, index) => (index % 2 ? `T${index}` : `a long receipt ${index}`));
  const formatRows = (idSuffix, createItem) =>
    ids.map((id, index) => `${id}${idSuffix},${createItem(index)}\n`).join('');
  const data = await readContent(
    `order,item\n${formatRows('', (index) => `a${index}`)}${formatRows(' ', (index) => `b${index}`)}`,
  );
  expect(getBaskets(data).join(';')).toBe(ids.map((_, index) => `a${index},b${index}`).join(';'));
});
