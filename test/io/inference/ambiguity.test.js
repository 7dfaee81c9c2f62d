// An ambiguous file throws an error that names the disambiguating option, and is read correctly with that option.
import { expect, test } from 'vitest';
import { formatNote } from '../../../src/core/diagnostics.js';
import { InputError, UsageError } from '../../../src/core/errors.js';
import { toFlag } from '../../../src/core/shell.js';
import {
  BASKETS,
  CODED_BASKETS,
  getContent,
  ITEMS,
  prependIds,
  readContent,
  sortBaskets,
  TABLE,
  toCsv,
  toLongRows,
  toOneHotRows,
  toRows,
} from './support.js';

const [baskets, codedBaskets] = [sortBaskets(BASKETS), sortBaskets(CODED_BASKETS)];
const headerless = Object.fromEntries(Object.values(TABLE).map((values, index) => [`column${index + 1}`, values]));

const FILES = {
  'long form with no header': [toCsv(toLongRows(BASKETS)), { shape: 'long' }, baskets],
  'pairs of numbers': [toCsv(toLongRows(CODED_BASKETS), ' '), { shape: 'long' }, codedBaskets],
  'long form with unknown names': [
    toCsv([['post', 'tag'], ...toLongRows(BASKETS)]),
    { id: ['post'], item: 'tag' },
    baskets,
  ],
  'members with several dates': [
    toCsv([
      ['Member_number', 'Date', 'item'],
      ...toLongRows(BASKETS, (id, item) => [id % 7, `2024-01-${10 + (id % 11)}`, item]),
    ]),
    { id: ['Member_number', 'Date'] },
    baskets,
  ],
  'two columns of items': [
    toCsv([['order', 'sku', 'description'], ...toLongRows(BASKETS, (id, item) => [id, item.length, item])]),
    { item: 'description' },
    baskets,
  ],
  'baskets after dates that repeat': [
    toCsv(prependIds(BASKETS, (index) => `1/${1 + (index % 9)}/2024`)),
    { shape: 'basket', ignoreColumns: ['1'] },
    baskets,
  ],
  'a table with no header': [toCsv(toRows(TABLE).slice(1)), { shape: 'table', header: 'no' }, headerless],
  'amounts that are mostly zero': [toCsv([ITEMS, ...toOneHotRows(BASKETS, 2.49)]), { shape: 'onehot' }, baskets],
  'flags with no header': [
    toCsv(toOneHotRows(BASKETS), ' '),
    { shape: 'onehot', header: 'no' },
    sortBaskets(BASKETS.map((basket) => basket.map((item) => `column${ITEMS.indexOf(item) + 1}`))),
  ],
  'thousands or decimals': [
    'size;kind\n1.234;a\n2.500;b\n',
    { decimal: 'comma' },
    { size: [1234, 2500], kind: ['a', 'b'] },
  ],
  'two delimiters': [
    'a;b,c\nb,c\na;d;e\nd\nc,a;b,e\n',
    { delimiter: ';' },
    [['a', 'b,c'], ['b,c'], ['a', 'd', 'e'], ['d'], ['b,e', 'c,a']],
  ],
};

test.each(Object.keys(FILES))('%s', async (name) => {
  const [text, options, expected] = FILES[name];
  const error = await readContent(text).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  for (const option of Object.keys(options)) expect(formatNote(error, toFlag)).toContain(toFlag(option));
  expect(getContent(await readContent(text, options))).toEqual(expected);
});

test.each([
  [toCsv(BASKETS), { missing: ['x'] }, '--missing does not apply'],
  [toCsv(BASKETS), { sheet: '1' }, '--sheet does not apply'],
  [toCsv(BASKETS), { ignoreItems: ['oats'] }, 'no such item'],
  [toCsv(BASKETS), { target: 'oat' }, '--target requires a table'],
  [toCsv(toRows(TABLE)), { rows: 5 }, '--rows does not apply'],
  [toCsv(toRows(TABLE)), { itemSeparator: ';' }, '--item-separator must occur in a column of the table'],
  [toCsv(toRows(TABLE)), { target: 'city', ignoreColumns: ['city'] }, 'conflicting roles'],
])('an option that cannot apply is rejected (%#)', async (text, options, message) => {
  const error = await readContent(text, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(formatNote(error, toFlag)).toContain(message);
});
