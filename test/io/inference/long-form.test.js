import { expect, test } from 'vitest';
import {
  BASKETS,
  CODED_BASKETS,
  getBaskets,
  getNoteText,
  ITEMS,
  readContent,
  sortBaskets,
  toCsv,
  toLongRows,
} from './support.js';

const createDate = (id) => `${1 + (id % 28)}/3/2024`;
const createCsv = (header, createRow, baskets = BASKETS) =>
  toCsv([header.split(','), ...toLongRows(baskets, createRow)]);

test.each(
  Object.entries({
    'a point-of-sale export': createCsv('Receipt,Date,Store,Product,Qty,Price', (id, item) => [
      `R${id}`,
      `${createDate(id)} 9:30`,
      id % 3,
      item,
      1,
      `€${item.length},99`,
    ]),
    'codes beside names': createCsv('Order ID,Product ID,Product Name', (id, item) => [
      id,
      `P${ITEMS.indexOf(item)}`,
      item,
    ]),
    'the item first': createCsv('Itemname,BillNo', (id, item) => [item, id]),
    'one other column': createCsv('session_id,page'),
    'ids too long for a double': createCsv('order,product', (id, item) => [`9007199254740000${id}`, item]),
    'an id beside first items only': toCsv([
      ['order', 'product'],
      ...BASKETS.flatMap((basket, id) => basket.map((item, index) => [index === 0 ? id : '', item])),
    ]),
  }),
)('%s needs no option', async (_, text) => {
  expect(getBaskets(await readContent(text))).toEqual(sortBaskets(BASKETS));
});

test('rows may come in any order', async () => {
  const rows = toLongRows(CODED_BASKETS).sort((a, b) => a[1] - b[1]);
  expect(getBaskets(await readContent(toCsv([['order_id', 'product_id'], ...rows]))).sort()).toEqual(
    sortBaskets(CODED_BASKETS).sort(),
  );
});

test('a large file in no order needs no option, though nothing recurs in its first rows', async () => {
  const rows = Array.from({ length: 2000 }, (_, index) => [`T${index % 1000}`, `item ${index}`]);
  expect((await readContent(toCsv([['order_id', 'product'], ...rows]))).load).toMatchObject({
    rows: 1000,
    items: 2000,
  });
});

test('thousands of numeric codes in a column of any name require the item option, and then keep their labels', async () => {
  const baskets = Array.from({ length: 6000 }, (_, index) => [`${index % 7}.50`, `${index + 7}.50`]);
  const text = createCsv('session_id,page', undefined, baskets);
  await expect(readContent(text)).rejects.toThrow('item: "page"');
  expect(getBaskets(await readContent(text, { item: ' Page' })).join(';')).toBe(sortBaskets(baskets).join(';'));
});

test('an id may have several columns, whose values are not concatenated', async () => {
  const data = await readContent('a,b,item\n1,23,oat\n12,3,rye\n1,23,fig\n1,3,oat\n', { id: ['a', 'b'], item: 'item' });
  expect(getBaskets(data)).toEqual([['fig', 'oat'], ['rye'], ['oat']]);
});

test('rows with no id are excluded, and an id with no item is an empty basket', async () => {
  const data = await readContent('order,product\n1,oat\n1,rye\n,fig\n2,\n3,oat\n');
  expect(getBaskets(data)).toEqual([['oat', 'rye'], [], ['oat']]);
  expect(getNoteText(data)).toMatch(/Excluded 1 row with no id.*Found no item in 1 row/s);
});

test('returns are excluded, unless the quantity column is ignored', async () => {
  const text = 'order,product,qty\n1,oat,2\n1,rye,1\nC2,oat,-1\n3,fig,0\n3,oat,1\n';
  for (const options of [{}, { quantity: 'qty' }]) {
    const data = await readContent(text, options);
    expect([getBaskets(data), data.load.items]).toEqual([[['oat', 'rye'], ['oat']], 2]);
    expect(getNoteText(data)).toContain('Excluded 2 rows with a quantity of 0 or less');
  }
  expect((await readContent(text, { ignoreColumns: ['qty'] })).size).toBe(3);
});

test('the quantity is the column with numbers, not one of units', async () => {
  expect((await readContent('order,product,unit,qty\n1,oat,kg,2\n1,rye,kg,1\n2,oat,kg,-1\n')).size).toBe(1);
});

test('ids that a spreadsheet has rounded are rejected', async () => {
  await expect(readContent('order,product\n4.00638E+12,oat\n4.00638E+12,rye\n17,oat\n')).rejects.toThrow(
    'rounded these codes',
  );
});

test('the error for an unknown column lists the existing columns', async () => {
  await expect(readContent(createCsv('order,product'), { item: 'article' })).rejects.toThrow(
    'The columns are "order", "product"',
  );
});

test('the exact ids that R writes with an exponent are not rejected as rounded', async () => {
  expect((await readContent('order,product\n1e+05,oat\n1e+05,rye\n100001,oat\n')).size).toBe(2);
});
