// Inputs whose first rows, labels or headers suggest a wrong reading.
import { describe, expect, test } from 'vitest';
import { createRandom } from '../../../src/core/random.js';
import { intervals, mine } from '../../../src/index.js';
import { toDataset } from '../../../src/io/inference/to-dataset.js';
import { createWorkbook } from '../../support/workbook.js';
import {
  BASKETS,
  getBaskets,
  getColumnValues,
  getContent,
  ITEMS,
  joinLines,
  padBasket,
  prependIds,
  readContent,
  sortBaskets,
  TABLE,
  toCsv,
  toRows,
} from './support.js';

const repeatLines = (count, createLine) => joinLines(Array.from({ length: count }, (_, index) => createLine(index)));
const expectError = (text, code, options) => expect(readContent(text, options)).rejects.toMatchObject({ code });
const readColumns = async (text, options) => getColumnValues(await readContent(text, options));

describe('a later row contradicts the first rows', () => {
  test('first cells that stop being ids are items', async () => {
    const text = repeatLines(300, (index) => `A${index},${BASKETS[index % 60]}`) + 'milk,bread\n'.repeat(300);
    expect(getBaskets(await readContent(text)).slice(300)).toEqual(new Array(300).fill(['bread', 'milk']));
  });

  test('the error for a second delimiter names its row', async () => {
    const text = `color,size,y\n${'red,S,a\nblue,L,b\n'.repeat(200)}${'red;S;b\n'.repeat(400)}`;
    await expect(readContent(text)).rejects.toMatchObject({ code: 'inconsistent-delimiter', params: { row: 402 } });
  });

  test.each([
    ['inconsistent-delimiter', `${'oat\nrye\nfig\n'.repeat(30_000)}oat;rye\n`],
    [
      'inconsistent-item-count',
      `${repeatLines(400, (index) => `${BASKETS[index % 60].length},${BASKETS[index % 60]}`)}4,oat\n`,
    ],
    ['skipped-row-recurs', `whole wheat\n\n${toCsv(BASKETS).repeat(6)}oat,whole wheat\n`],
    ['skipped-row-recurs', `green,XL,c\n${'red,S,a\nblue,L,b\n'.repeat(200)}green,XL,a\n`],
    ['misaligned-row', `color,size,y\n${'red,S,a\nblue,L,b\n'.repeat(200)}red,a\nred,S,a\n`],
    ['misaligned-row', `color,size,y\n${'red,S,a\nblue,L,b\n'.repeat(200)}red S a\n`],
    ['reordered-header', `color,y\n${'red,a\nblue,b\n'.repeat(200)}y,color\na,red\n`],
    ['baskets-or-columns', 'low,high,mid\nhigh,mid,low\n'.repeat(200) + 'low,low,mid\n'.repeat(400)],
  ])('%s (%#)', (code, text) => expectError(text, code));

  test('a quoted paragraph is not a stray quote', async () => {
    const text = 'y,note\na,"first\nsecond, third"\nb,"ends here\n"\na,none\n';
    expect((await readContent(text, { shape: 'table' })).size).toBe(3);
    expect((await readContent('x,note\n1,"try\nround(x,0)"\n2,none\n', { shape: 'table' })).size).toBe(2);
  });

  test('a footer is skipped, and a short last row is not', async () => {
    const text = toCsv(toRows(TABLE));
    expect(await readColumns(`${text}\nSource: census, 2024\n(60 rows)\n`)).toEqual(TABLE);
    expect((await readContent(`${text}31\n`)).size).toBe(61);
  });
});

describe('totals', () => {
  test.each([
    ['city,sales,units\nParis,10.5,1\nLyon,20,2\nNice,50,5\nGesamt,80.5,8\n', [10.5, 20, 50]],
    ['city,sales\nWorld,97\nParis,12\nLyon,34\nNice,51\n', [12, 34, 51]],
    ['year,sales\n2021,12\n2022,34\n2023,51\nSumme,97\n', [12, 34, 51]],
    ['city,kind,sales\nA,x,10\nA,y,20\nA Total,,30\nB,x,5\nB,y,7\nB Total,,12\nGrand Total,,42\n', [10, 20, 5, 7]],
    ['city,kind,sales\nA,x,11\nA,y,23\nA,Somme,34\nB,x,5\nB,y,12\nB,Somme,17\n', [11, 23, 5, 12]],
    ['brand,kind,sales\nShell,x,12\nBP,y,34\nShell,x,51\nTotal,x,40\n', [12, 34, 51, 40]],
    ['city,kind,sales\nA,x,10\nA,y,20\nA Total,,30\nB,x,5\nB,y,7\nB Total,,12\nTotal,,84\n', [10, 20, 5, 7]],
    ['city,sales\nParis,12\nLyon,34\nNice,51\nTotal,97\nMetz,8\n', [12, 34, 51, 8]],
    ['name,sales\nAda,20\nBen,25\nCy,45\nDi,31\n', [20, 25, 45, 31]],
    ['kind,sales\na,100\nb,200\nc,300\n', [100, 200, 300]],
  ])('%j has the sales %j', async (text, sales) => {
    expect((await readColumns(text, { shape: 'table' })).sales).toEqual(sales);
  });

  test('are removed from a column of thousands of distinct numbers', async () => {
    const text = `kind,sales\n${repeatLines(5000, (index) => `${'ab'[index % 2]},${index + 0.5}`)}All,12500000\n`;
    expect((await readColumns(text)).sales).toEqual(Array.from({ length: 5000 }, (_, index) => index + 0.5));
  });

  describe.each([12, 600])('among %i groups of 10 rows', (groupCount) => {
    const random = createRandom(groupCount);
    const groups = Array.from({ length: groupCount }, (_, group) =>
      Array.from({ length: 10 }, (_, index) => [`G${group}`, 'xyz'[index % 3], Math.floor(random() * 900) - 50]),
    );
    const rows = groups.flat();
    const createTotal = (addends) => [addends[0][0], 'Somme', addends.reduce((sum, row) => sum + row[2], 0)];
    const addSubtotals = (hasSubtotal) =>
      groups.flatMap((group, index) => (hasSubtotal(index) ? [...group, createTotal(group)] : group));

    test.each([
      ['no total', rows],
      ['a subtotal below each group', addSubtotals(() => true)],
      ['a subtotal above each group', groups.flatMap((group) => [createTotal(group), ...group])],
      ['no subtotal for the last group', addSubtotals((index) => index < groupCount - 1)],
      ['subtotals for some groups', addSubtotals((index) => index % 3 === 1)],
      ['a total above appended rows', rows.toSpliced(70, 0, createTotal(rows.slice(0, 70)))],
      ['a total with ordinary labels', [...rows, createTotal(rows).with(1, 'x')]],
    ])('%s', async (_, written) => {
      const { sales } = await readColumns(toCsv([['shop', 'kind', 'sales'], ...written]), { shape: 'table' });
      expect(sales).toEqual(rows.map((row) => row[2]));
    });
  });

  test('of two small numbers each are found in a long table', async () => {
    const createLines = (index) => `K${index},x,${1 + (index % 3)}\nK${index},y,2\nK${index},,${3 + (index % 3)}`;
    const { units } = await readColumns(`shop,kind,units\n${repeatLines(4000, createLines)}`, { shape: 'table' });
    expect(units).toEqual(Array.from({ length: 4000 }, (_, index) => [1 + (index % 3), 2]).flat());
  });

  test('that are not sums are an error', () =>
    expectError('city,kind,sales\nA,x,12\nB,y,34\nA,y,5\nTotal,,99\n', 'unverified-totals'));
});

describe('a row of units in a sheet of strings', () => {
  const body = [
    ['12', 'oat'],
    ['7', 'rye'],
    ['30', 'oat'],
  ];
  const readSheet = (units, options) =>
    readContent(createWorkbook({ name: 'data', rows: [['mass', 'crop'], units, ...body] }), options);

  test.each(['', '-'])('is skipped if its other cell is %j', async (cell) => {
    expect(getContent(await readSheet(['kg', cell]))).toEqual({ mass: ['12', '7', '30'], crop: ['oat', 'rye', 'oat'] });
  });

  test('is an error if it could be data', async () => {
    await expect(readSheet(['kg', 'name'])).rejects.toMatchObject({ code: 'possible-units-row', params: { row: 2 } });
    expect((await readSheet(['kg', 'name'], { categorical: ['mass'] })).size).toBe(4);
  });
});

test('a first basket with an irregular id is not a header', async () => {
  const baskets = [ITEMS.slice(0, 5), ...BASKETS];
  const rows = baskets.map((basket, index) => [index || 'none', ...basket, ...new Array(5 - basket.length).fill('')]);
  expect(getContent(await readContent(toCsv(rows)))).toEqual(sortBaskets(baskets));
});

describe('labels', () => {
  test.each([
    [
      ['Yes', 'yes', 'YES', 'No', 'no'],
      ['Yes', 'Yes', 'Yes', 'No', 'No'],
    ],
    [
      ['hid', 'hId', 'hed', 'hEd'],
      ['hid', 'hId', 'hed', 'hEd'],
    ],
    [
      ['AA', 'Aa', 'aa'],
      ['AA', 'Aa', 'aa'],
    ],
    [
      ['24895', 'LT 234885', '43584', '100647'],
      ['24895', 'LT 234885', '43584', '100647'],
    ],
  ])('%j are read as %j', async (cells, expected) => {
    const text = toCsv([
      ['x', 'label'],
      ...prependIds(
        cells.map((cell) => [cell]),
        (index) => index / 2,
      ),
    ]);
    expect((await readColumns(text)).label).toEqual(expected);
  });

  test('NA among upper-case classes requires the missing option', async () => {
    const text = 'x,zone\n1,NA\n2,EU\n3,APAC\n';
    await expectError(text, 'ambiguous-missing-class', { target: 'zone' });
    expect((await readColumns(text, { target: 'zone', missing: [''] })).zone).toEqual(['NA', 'EU', 'APAC']);
  });

  test.each(['NA', 'nan', 'None', '0'])('%s at the ends of rows is padding', async (filler) => {
    const rows = BASKETS.map((basket) => [...basket, ...new Array(5 - basket.length).fill(filler)]);
    expect(getBaskets(await readContent(toCsv(rows)))).toEqual(sortBaskets(BASKETS));
  });

  test('a header above one column of lists is not a basket', async () => {
    const text = toCsv([['Warenkorb'], ...BASKETS.map((basket) => [basket.join()])]);
    expect(getBaskets(await readContent(text))).toEqual(sortBaskets(BASKETS));
  });
});

describe('counts', () => {
  const text = 'oat,rye,250\nrye,40\nfig,oat,rye,7\nfig,3\n';

  test.each([
    text,
    'basket,count\n"oat,rye",5\n"rye,fig",2\n"oat,fig",9\n',
    'class,sex,Freq\n1st,m,5\n1st,f,9\n2nd,m,0\n2nd,f,4\n',
  ])('in %j name the weight option', (content) => expect(readContent(content)).rejects.toThrow('weight: '));

  test('at the ends of baskets are their weights', async () => {
    const data = await readContent(text, { weight: 'last' });
    expect(getBaskets(data)).toEqual([['oat', 'rye'], ['rye'], ['fig', 'oat', 'rye'], ['fig']]);
    expect([...data.weights]).toEqual([250, 40, 7, 3]);
  });
});

describe("other tools' files", () => {
  const table = { soil: ['clay', 'sand', 'clay'], plot: ['1', '2', '1'], size: [1.5, null, 3] };
  const body = 'clay\t1\t1.5\tp\nsand\t2\t~\tq\nclay\t1\t3\tp\n';

  test.each([
    ['soil\tplot\tsize\tnote\nd\t1 2\tcontinuous\ts\nclass\t\t\tmeta\n'],
    ['cD#soil\tD#plot\tC#size\tmS#note\n'],
  ])("Orange's header %j", async (header) => {
    expect(await readColumns(header + body)).toEqual(table);
  });

  test("Orange's header with a column that declares no type", async () => {
    const text = 'soil\tplot\tremark\nd\td\tok\n\t\tok\nclay\t1\tok\nsand\t2\tlate\n';
    expect(await readColumns(text)).toEqual({ soil: ['clay', 'sand'], plot: ['1', '2'], remark: ['ok', 'late'] });
  });

  test("Orange's baskets with quantities", async () => {
    const data = await readContent('oat=2, rye=1\nfig=1, oat=0.5, rye=0\nrye=3\n', {}, 'shop.basket');
    expect(getBaskets(data)).toEqual([['oat', 'rye'], ['fig', 'oat'], ['rye']]);
  });

  test.each(['', 'Garden survey\n\n'])(
    'a survey export with questions above options, below the title %j',
    async (title) => {
      const text = 'RespondentID,soil,Tools?,\n,Response,Hose,Rake\n71,clay,Hose,\n74,sand,,Rake\n79,clay,Hose,Rake\n';
      expect(getContent(await readContent(title + text, { target: 'soil' }))).toEqual({
        soil: ['clay', 'sand', 'clay'],
        'Tools?: Hose': ['Hose', null, 'Hose'],
        'Tools?: Rake': [null, 'Rake', 'Rake'],
      });
    },
  );
});

test.each([
  ['id,x,y\n', 'y'],
  ['', 'column3'],
])('a target position counts the columns of the file, with the header %j', async (header, name) => {
  const text = header + repeatLines(40, (index) => `K${index},${index % 2},${'ab'[index % 2]}`);
  const data = await readContent(text, { target: '3' });
  for (const findRules of [mine, intervals]) expect((await findRules(data, { target: '3' })).info.target).toBe(name);
});

test('a matrix of flags in memory requires the shape option', async () => {
  const matrix = [
    [1, 0, 1],
    [0, 1, 1],
    [1, 1, 0],
  ];
  await expect(toDataset(matrix)).rejects.toThrow('shape: "onehot"');
  expect(getBaskets(await toDataset(matrix, { shape: 'onehot' }))).toEqual([
    ['column1', 'column3'],
    ['column2', 'column3'],
    ['column1', 'column2'],
  ]);
});

describe('a padded title directly above baskets', () => {
  const paddedBaskets = toCsv(BASKETS.map((basket) => padBasket(basket)));

  test.each(['Values,,,\n', 'Sales,,\nMarch 2024,,\n'])(
    '%j is skipped if the baskets are not padded',
    async (title) => {
      expect(getBaskets(await readContent(title + toCsv(BASKETS)))).toEqual(sortBaskets(BASKETS));
    },
  );

  test('is rejected if the baskets are padded too, unless an option or a later row shows that it is a basket', async () => {
    const text = `Values,,,,\n${paddedBaskets}`;
    await expectError(text, 'title-or-basket');
    expect((await readContent(text, { shape: 'basket' })).size).toBe(61);
    expect((await readContent(`${text}Values,oat,,,\n`)).size).toBe(62);
    expect((await readContent(`${text}caviar,,,,\n`)).size).toBe(62);
  });
});
