// Without options, random data of each shape is never misread, and is rarely rejected as ambiguous.
import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.js';
import { createRandom } from '../../../src/core/random.js';
import { getContent, readContent, sortBaskets, toCsv, toLongRows, toOneHotRows, toRows } from './support.js';

const ROUNDS = Number(process.env.RULESCOPE_ROUNDS ?? 150);

function createGenerators(seed) {
  const random = createRandom(seed);
  const randomInt = (limit) => Math.floor(random() * limit);
  const pickRandom = (values) => values[randomInt(values.length)];
  const createArray = (length, createValue) => Array.from({ length }, (_, index) => createValue(index));
  const createWord = () => createArray(4 + randomInt(5), () => pickRandom('abcdefghiklmnoprstuvw')).join('');
  const size = pickRandom([30, 100, 400]);

  function createBaskets(labels, counts = [8, 40, 300, 5000]) {
    const items = [...new Set(createArray(pickRandom(counts), pickRandom(labels)))];
    const [skew, maxLength] = [pickRandom([1, 2, 4]), pickRandom([3, 6, 15])];
    const order = pickRandom([() => 0, (a, b) => a - b, (a, b) => b - a]);
    const createBasket = () => [
      ...new Set(createArray(1 + randomInt(maxLength), () => Math.floor(random() ** skew * items.length))),
    ];
    return {
      items,
      rows: createArray(size, () =>
        createBasket()
          .sort(order)
          .map((index) => items[index]),
      ),
    };
  }
  const texts = [createWord, () => `${createWord()} ${createWord()}`, (index) => `P${index}`];
  const labels = [...texts, (index) => index + 1, () => 10_000 + randomInt(90_000)];

  function createColumn() {
    const values = createArray(2 + randomInt(6), createWord);
    const createValue = pickRandom([
      () => pickRandom(values),
      () => pickRandom(values),
      () => randomInt(9000) / 8,
      () => 18 + randomInt(60),
    ]);
    const missingRate = pickRandom([0, 0, 0.1]);
    return createArray(size, () => (random() < missingRate ? null : createValue()));
  }

  return {
    baskets() {
      const { rows } = createBaskets(labels);
      return [rows, sortBaskets(rows)];
    },
    long() {
      const { rows } = createBaskets(labels);
      return [
        [
          pickRandom([
            ['order_id', 'product'],
            ['Transaction', 'Item'],
          ]),
          ...toLongRows(rows),
        ],
        sortBaskets(rows),
      ];
    },
    onehot() {
      const { items, rows } = createBaskets(texts, [8, 40]);
      return [[items, ...toOneHotRows(rows, 1, 0, items)], sortBaskets(rows)];
    },
    table() {
      const table = Object.fromEntries(createArray(2 + randomInt(7), () => [createWord(), createColumn()]));
      // A row of only missing values would be a blank line.
      Object.assign(table, { class: createArray(size, () => pickRandom(['good', 'bad'])) });
      return [toRows(table), table];
    },
    delimiter: pickRandom([',', ',', ';', '\t']),
  };
}

test.each(['baskets', 'long', 'onehot', 'table'])('%s', async (shape) => {
  const [misread, rejected] = [[], []];
  for (let seed = 1; seed <= ROUNDS; seed++) {
    const generators = createGenerators(seed);
    const [rows, expected] = generators[shape]();
    const text = toCsv(rows, generators.delimiter);
    const result = await readContent(text).catch((error) => error);
    if (result instanceof InputError) rejected.push(`${seed}: ${result.message}`);
    else if (result instanceof Error) throw result;
    else if (JSON.stringify(getContent(result)) !== JSON.stringify(expected))
      misread.push(`${seed}: ${JSON.stringify(result.load)} ${text.slice(0, 150)}`);
  }
  expect(misread).toEqual([]);
  expect(rejected.length, rejected.join('\n')).toBeLessThanOrEqual(ROUNDS / 50);
});
