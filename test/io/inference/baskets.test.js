import { describe, expect, test } from 'vitest';
import { toDataset } from '../../../src/io/inference/to-dataset.js';
import {
  BASKETS,
  CODED_BASKETS,
  createRandomBaskets,
  getBaskets,
  getNoteText,
  ITEMS,
  joinLines,
  padBasket,
  prependIds,
  quoteCell,
  readContent,
  sortBaskets,
  toCsv,
} from './support.js';

const NUMBERED_HEADER = ['Item 1', 'Item 2', 'Item 3', 'Item 4', 'Item 5'];
const PADDED_BASKETS = BASKETS.map((basket) => padBasket(basket));
const toPythonItems = (basket, separator = ', ') =>
  basket.map((item) => (item.includes("'") ? `"${item}"` : `'${item}'`)).join(separator);
const toSingleColumnCsv = (formatBasket, baskets = BASKETS) =>
  toCsv([['Receipt', 'Product'], ...prependIds(baskets.map((basket) => [formatBasket(basket)]))]);
const toSpaceDelimited = (rows) => joinLines(rows.map((row) => row.join(' ')));
const toFloatCodes = (basket) => padBasket(basket.map((code, index) => (index === 0 ? code : `${code}.0`)));

describe('inferred without options', () => {
  test.each(
    Object.entries({
      'row numbers': toCsv(prependIds(BASKETS)),
      'ids such as T1': toCsv(prependIds(BASKETS, (index) => `T${index}`)),
      'names as ids': toCsv(
        prependIds(BASKETS, (index) => `Shop ${String.fromCharCode(65 + (index % 26), 97 + index / 26)}`),
      ),
      'ids before a colon': joinLines(BASKETS.map((basket, index) => `T${index}: ${basket.join(', ')}`)),
      'ids before a tab': joinLines(BASKETS.map((basket, index) => `T${index}\t${basket}`)),
      'a numbered header': toCsv([NUMBERED_HEADER, ...PADDED_BASKETS]),
      'a count and a numbered header': toCsv([
        ['Item(s)', ...NUMBERED_HEADER],
        ...prependIds(PADDED_BASKETS, (index) => BASKETS[index].length),
      ]),
      "pandas' header and index": toCsv([['', 0, 1, 2, 3, 4], ...prependIds(PADDED_BASKETS, (index) => index)]),
      "R's matrix of items": toCsv([
        ['V1', 'V2', 'V3', 'V4', 'V5'],
        ...BASKETS.map((basket) => padBasket(basket, 'NA')),
      ]),
      "R's unquoted paste": joinLines(['V1', ...BASKETS]),
      'each line in quotes': joinLines(BASKETS.map(quoteCell)),
      'one column of lists': joinLines(['Products', ...BASKETS.map(quoteCell)]),
      'joined cells': toSingleColumnCsv((basket) => basket.join('; ')),
      "arules' sets": toSingleColumnCsv((basket) => `{${basket}}`),
      'Python lists': toSingleColumnCsv((basket) => `[${toPythonItems(basket)}]`),
      'Python tuples': toSingleColumnCsv((basket) => `(${toPythonItems(basket)}${basket.length === 1 ? ',' : ''})`),
      'Python frozensets': toSingleColumnCsv((basket) => `frozenset({${toPythonItems(basket)}})`),
      'NumPy arrays': toSingleColumnCsv((basket) => `[${toPythonItems(basket, ' ')}]`),
      'R vectors': toSingleColumnCsv((basket) =>
        basket.length === 1 ? basket[0] : `c(${basket.map(quoteCell).join(', ')})`,
      ),
      'printed lists': joinLines(BASKETS.map((basket) => `[${toPythonItems(basket)}]`)),
    }),
  )('baskets with %s', async (_, text) => {
    expect(getBaskets(await readContent(text))).toEqual(sortBaskets(BASKETS));
  });

  test.each(
    Object.entries({
      'row numbers': toSpaceDelimited(prependIds(CODED_BASKETS)),
      'ids that skip numbers': toCsv(prependIds(CODED_BASKETS, (index) => 20_000 + 3 * index)),
      'a length first': toSpaceDelimited(prependIds(CODED_BASKETS, (index) => CODED_BASKETS[index].length)),
      "Quest's customer, id and length": toSpaceDelimited(
        CODED_BASKETS.map((basket, index) => [index + 1, index + 1, basket.length, ...basket]),
      ),
      "pandas' header and index": toCsv([
        ['', 0, 1, 2, 3, 4],
        ...prependIds(
          CODED_BASKETS.map((basket) => padBasket(basket)),
          (index) => index,
        ),
      ]),
      "pandas' header and floats": toCsv([[0, 1, 2, 3, 4], ...CODED_BASKETS.map(toFloatCodes)]),
      "pandas' floats alone": toCsv(CODED_BASKETS.map(toFloatCodes)),
      'NumPy arrays': toSingleColumnCsv((basket) => `[${basket.join(' ')}]`, CODED_BASKETS),
    }),
  )('numeric codes with %s', async (_, text) => {
    expect(getBaskets(await readContent(text))).toEqual(sortBaskets(CODED_BASKETS));
  });

  test.each([
    ['words', ITEMS.map((item) => item.replace(' ', '_')), ' '],
    ['codes with decimals', ['250.0', '250', '401.9', '272.4', '414.01', '428.0', '584.9', '599.0'], ','],
    ['codes with leading zeros', ['007', '7', '07', '12', '0012', '5', '300'], ','],
    ['the missing-value markers of tables', ['NA', '?', 'oat', 'rye', 'fig', 'NaN', 'tea'], ','],
  ])('%s are items as written', async (_, items, delimiter) => {
    const baskets = createRandomBaskets(items);
    expect(getBaskets(await readContent(toCsv(baskets, delimiter)))).toEqual(sortBaskets(baskets));
  });

  test('rare first items are not ids if the other items are rare too', async () => {
    const baskets = createRandomBaskets(Array.from({ length: 5000 }, (_, index) => 7 * index));
    expect(getBaskets(await readContent(toCsv(baskets)))).toEqual(sortBaskets(baskets));
  });

  test('one column is baskets of one item, and an ambiguous first row is reported', async () => {
    const items = BASKETS.map(([item]) => item);
    expect((await readContent(joinLines(['product', ...items]))).size).toBe(60);
    const ambiguous = await readContent(joinLines(['colour', ...items]));
    expect([ambiguous.size, getNoteText(ambiguous)]).toEqual([61, expect.stringContaining('header: "yes"')]);
    expect((await readContent(joinLines(['colour', ...items]), { header: 'yes' })).size).toBe(60);
  });
});

test('keepColumns keeps a first cell that looks like an id', async () => {
  expect(getBaskets(await readContent(toCsv(prependIds(BASKETS)), { keepColumns: ['1'] }))).toEqual(
    sortBaskets(prependIds(BASKETS)),
  );
});

test('the report counts what was skipped and merged, and a basket of ignored items still counts', async () => {
  const data = await readContent('oat,rye,oat\n\n,,\nbag\n rye,bag,\n', { ignoreItems: ['bag'] });
  expect(getBaskets(data)).toEqual([['oat', 'rye'], [], ['rye']]);
  expect(data.load).toEqual({
    format: 'csv',
    shape: 'basket',
    rows: 3,
    items: 2,
    diagnostics: [
      'blank-lines-skipped',
      'empty-cells-ignored',
      'duplicate-items-merged',
      'labels-trimmed',
      'items-ignored',
      'empty-baskets',
    ].map((code) => expect.objectContaining({ code })),
    notes: [
      'Skipped 2 blank lines.',
      'Ignored 1 empty cell.',
      'Merged 1 duplicate item within a basket.',
      'Trimmed the spaces around 1 label, such as " rye".',
      'Ignored "bag".',
      'Counted 1 basket with no items.',
    ],
  });
});

describe('arrays in memory', () => {
  test('may be arrays, sets or typed arrays, of strings or numbers', async () => {
    const data = await toDataset([
      ['7', 7, ' oat'],
      new Set(['oat', 2.5]),
      Int32Array.of(7, -1, 2 ** 30),
      [],
      [null, undefined, '', Number.NaN, true],
    ]);
    expect(getBaskets(data)).toEqual([['7', 'oat'], ['2.5', 'oat'], ['-1', '1073741824', '7'], [], ['true']]);
    expect(data.load.items).toBe(6);
  });

  test.each([
    [[['oat'], 'rye'], 'Row 2 is not a list of items'],
    [[['oat'], { item: 'rye' }], 'Row 2 is not a list of items'],
    [[['oat', ['rye']]], 'got a nested list'],
    [[['oat', { item: 'rye' }]], 'An item must be a string or a number; got a value of type object'],
    [[], 'no rows'],
    ['oat,rye', 'must be an array'],
  ])('%j is rejected', async (input, message) => {
    await expect(toDataset(input)).rejects.toThrow(message);
  });
});
