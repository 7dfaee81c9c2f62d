// Unquoted lines after the first megabyte are read as bytes. A quote in every line forces the general parser instead.
import { expect, test } from 'vitest';
import { createRandom } from '../../../src/core/random.js';
import { createRandomBaskets, getContent, ITEMS, joinLines, quoteCell, readContent } from './support.js';

const ROW_COUNT = 12_000;
/** Fills the first megabyte, as part of one cell. */
const PADDING = ' '.repeat(2 ** 20);
const LABELS = [
  'a',
  'a ',
  ' ',
  '',
  'NA',
  'abcd',
  'abcde',
  'abcdf',
  'xbcde',
  'crème',
  '東京',
  '\u00a0',
  '\ufeffa',
  '😀',
];
const ODD_NUMBERS = ['', '-0', '007', '1e3', ' 5', 'NA', '0.12345678901234567', '123456789012345'];

function createRows(seed, decimalMark) {
  const random = createRandom(seed);
  const pickValue = (values) => values[Math.floor(random() * values.length)];
  const header = ['kind', 'amount', 'label', 'group'];
  const irregularRows = [
    header,
    [''],
    ['', ' ', '', ''],
    ['# comment'],
    ['x', '', '', ''],
    ['x', '3'],
    ['kind', '1', 'a', 'g1'],
  ];
  const createRow = (_, row) => {
    if (row === 500) return ['x', '1', `a${PADDING}`, 'g1'];
    if (row > 1000 && row < ROW_COUNT - 50 && random() < 0.01) return pickValue(irregularRows);
    const amount = random() < 0.05 ? pickValue(ODD_NUMBERS) : (2000 * random() - 1000).toFixed(2);
    return [
      pickValue(['x', 'y']),
      amount.replace('.', decimalMark),
      pickValue(LABELS),
      `g${Math.floor(random() ** 4 * 900)}`,
    ];
  };
  return [header, ...Array.from({ length: ROW_COUNT }, createRow)];
}

const readRows = (rows, delimiter, formatCell, lineEnd = '') =>
  readContent(joinLines(rows.map((row) => row.map(formatCell).join(delimiter) + lineEnd)), {
    delimiter,
    shape: 'table',
  });

test.each([
  [',', '.', ''],
  [';', ',', '\r'],
  ['\t', '.', ''],
])('unquoted and quoted lines give the same table, with the delimiter %j', async (delimiter, decimalMark, lineEnd) => {
  const rows = createRows(delimiter.charCodeAt(0), decimalMark);
  const actual = await readRows(rows, delimiter, String, lineEnd);
  const expected = await readRows(rows, delimiter, quoteCell);
  expect(Object.keys(getContent(actual))).toEqual(rows[0]);
  expect(getContent(actual)).toEqual(getContent(expected));
  expect(actual.load.notes).toEqual(expected.load.notes);
});

test.each([
  [['x', '1', 'a', 'g1', 'extra'], /Row 11,?001 has 5 cells/],
  [['x', '1.2.3', 'a', 'g1'], /row 11,?001 has "1.2.3"/],
])('an error in an unquoted line names its row', async (row, message) => {
  await expect(readRows(createRows(1, '.').with(11_000, row), ',', String)).rejects.toThrow(message);
});

test('ids keep their codes when there are more than the cache holds', async () => {
  const basketCount = 70_000;
  const lines = Array.from({ length: 2 * basketCount }, (_, line) => `order-${line % basketCount},i${line % 3}`);
  const { size, items } = await readContent(joinLines(['id,item', ...lines]), { id: 'id', item: 'item' });
  expect([size, items.length]).toEqual([basketCount, 2 * basketCount]);
});

test.each([false, true])('unquoted and quoted lines give the same baskets, with leading ids: %s', async (hasIds) => {
  const baskets = createRandomBaskets([...ITEMS, 'rye ', '#tag', '東京'], ROW_COUNT).map((basket, index) => {
    const items = index > 1000 && index % 7 === 0 ? [...basket, basket.at(-1), ''] : basket;
    if (index === 500) items[0] += PADDING;
    return hasIds ? [`T${index}`, ...items] : items;
  });
  const rows = baskets.toSpliced(9000, 0, [''], ['# comment'], [' ', '']);
  const [actual, expected] = await Promise.all(
    [String, quoteCell].map((formatCell) => readContent(joinLines(rows.map((row) => row.map(formatCell).join(','))))),
  );
  expect(actual.size).toBe(ROW_COUNT);
  expect(getContent(actual)).toEqual(getContent(expected));
  expect(actual.load.notes).toEqual(expected.load.notes);
});
