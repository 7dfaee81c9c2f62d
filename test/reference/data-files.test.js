// Reads unmodified public data files, and compares their sizes with independent counts.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { read } from '../../dist/node.js';
import { getDataPath, runCliJson } from '../support/cli.js';

const describeBaskets = (rows, items, shape = 'basket') => ({ shape, rows, items });
const describeTable = (rows, columns) => ({ shape: 'table', rows, columns });

const FILES = {
  'paper/mushroom-expanded.csv': describeTable(8416, 23),
  'paper/quest-t5i2d10k.dat': describeBaskets(9650, 80),
  'fimi/T10I4D100K.dat': describeBaskets(100_000, 870),
  'fimi/mushroom.dat': describeBaskets(8124, 119),
  'fimi/chess.dat': describeBaskets(3196, 75),
  'fimi/retail.dat': describeBaskets(88_162, 16_470),
  'fimi/adult.dat': describeBaskets(48_842, 115),
  'fimi/groceries.dat': describeBaskets(9835, 169),
  'fimi/contextPasquierWithNames.txt': describeBaskets(5, 5),
  'fimi/converted_from_arff.txt': describeBaskets(9, 24),
  'basket/groceries.csv': describeBaskets(9835, 169),
  'basket/Market_Basket_Optimisation.csv': describeBaskets(7502, 121),
  'basket/Market_Basket_Optimisation.padded.csv': describeBaskets(7501, 119),
  'long/BreadBasket_DMS.csv': describeBaskets(9531, 95, 'long'),
  'long/Groceries_dataset.csv': describeBaskets(14_963, 166, 'long'),
  'long/online-retail-2010-12-01.csv': describeBaskets(136, 1340, 'long'),
  'onehot/Cosmetics.csv': describeBaskets(1000, 14, 'onehot'),
  'onehot/basket_analysis.csv': describeBaskets(999, 16, 'onehot'),
  'table/mushrooms.csv': describeTable(8124, 23),
  'table/AdultUCI.csv': describeTable(48_842, 15),
  'arff/supermarket.arff': describeBaskets(4627, 124, 'onehot'),
  'arff/weather.nominal.arff': describeTable(14, 5),
  'arff/weather.numeric.arff': describeTable(14, 5),
  'numeric/iris.csv': describeTable(150, 5),
  'numeric/iris-uci.csv': describeTable(150, 5),
  'numeric/wine.csv': describeTable(178, 14),
  'numeric/wdbc.csv': describeTable(569, 31),
  'numeric/haberman.csv': describeTable(306, 4),
  'numeric/banknote.csv': describeTable(1372, 5),
  'numeric/breast-w.csv': describeTable(699, 10),
  'numeric/pima.csv': describeTable(768, 9),
  'numeric/vertebral-2c.csv': describeTable(310, 7),
  'numeric/vertebral-3c.csv': describeTable(310, 7),
  'rules/baskets.csv': describeBaskets(23, 6),
};

/** For each ambiguous file, a part of its error message and the options that resolve it. */
const AMBIGUOUS_FILES = {
  'long/Groceries_dataset.csv': ['id: "Member_number,Date"', { id: ['Member_number', 'Date'] }],
  'long/online-retail-2010-12-01.csv': ['Name one with item', { item: 'Description' }],
};

test('every file of data is listed', () => {
  const names = readdirSync(getDataPath('.'), { recursive: true }).filter((name) => /^(?!rules\/)\w+\/./.test(name));
  expect(Object.keys(FILES)).toEqual(expect.arrayContaining(names));
});

test.each(Object.keys(FILES))('%s', async (name) => {
  const [message, options] = AMBIGUOUS_FILES[name] ?? [];
  if (message) await expect(read(getDataPath(name))).rejects.toThrow(message);
  const { load, columns } = await read(getDataPath(name), options);
  expect(load).toMatchObject(FILES[name]);
  if (name.startsWith('numeric/')) {
    expect(columns.at(-1).name).toBe('class');
    expect(columns.slice(0, -1).filter(({ kind }) => kind !== 'numeric')).toEqual([]);
  }
});

function countItems({ items, conditions }) {
  const counts = conditions.map(() => 0);
  for (const item of items) counts[item]++;
  return counts.sort((a, b) => a - b);
}

test('Groceries has the same items as names and as numbers', async () => {
  const [named, numbered] = await Promise.all(
    ['basket/groceries.csv', 'fimi/groceries.dat'].map((name) => read(getDataPath(name))),
  );
  expect(countItems(named)).toEqual(countItems(numbered));
});

test("SPMF's items have their names", async () => {
  const { conditions } = await read(getDataPath('fimi/contextPasquierWithNames.txt'));
  expect(conditions.map(({ name }) => name).sort()).toEqual(['apple', 'bread', 'milk', 'orange', 'tomato']);
});

test("Bread Basket's NONE is reported, and its baskets still count once it is ignored", async () => {
  const path = getDataPath('long/BreadBasket_DMS.csv');
  expect((await read(path)).load.notes.join()).toContain('"NONE"');
  expect((await read(path, { ignoreItems: ['NONE'] })).load).toMatchObject({ rows: 9531, items: 94 });
});

test("breast-w's question marks are missing numbers", async () => {
  const { columns } = await read(getDataPath('numeric/breast-w.csv'));
  expect(columns.flatMap(({ values = [] }) => [...values]).filter(Number.isNaN)).toHaveLength(16);
});

test("Adult's unlabelled rows are not counter-examples", () => {
  const args = ['mine', getDataPath('table/AdultUCI.csv'), '--target', 'income', '--min-support', '0.3'];
  expect(runCliJson(args).transactions).toBe(48_842 - 16_281);
});
