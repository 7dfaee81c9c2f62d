// One-hot data and tables.
import { describe, expect, test } from 'vitest';
import { formatNote } from '../../../src/core/diagnostics.js';
import { toTransactions } from '../../../src/data/to-transactions.js';
import {
  BASKETS,
  CODED_BASKETS,
  CODES,
  createRandomColumn,
  getBaskets,
  getColumnValues,
  getNoteText,
  ITEMS,
  prependIds,
  readContent,
  sortBaskets,
  TABLE,
  toCsv,
  toOneHotRows,
  toRows,
} from './support.js';

describe('one-hot data', () => {
  test.each([
    ['TRUE', 'FALSE'],
    ['True', 'False'],
    ['1.0', '0.0'],
    ['t', '?'],
    ['x', ''],
    ['1', 'NA'],
    ['3', '0'],
    ['2.0', ''],
  ])('has %j where an item is present and %j where not', async (present, absent) => {
    const rows = prependIds(toOneHotRows(BASKETS, present, absent), (index) => `R${index}`);
    expect(getBaskets(await readContent(toCsv([['Receipt', ...ITEMS], ...rows])))).toEqual(sortBaskets(BASKETS));
  });

  test('may have codes for names', async () => {
    expect(getBaskets(await readContent(toCsv([CODES, ...toOneHotRows(CODED_BASKETS, 1, 0, CODES)])))).toEqual(
      sortBaskets(CODED_BASKETS),
    );
  });

  test.each(['All', 'Grand Total'])("excludes a pivot table's row and column %j", async (name) => {
    const rows = toOneHotRows(BASKETS).map((row, index) => [...row, BASKETS[index].length]);
    const totals = rows[0].map((_, column) => rows.reduce((sum, row) => sum + row[column], 0));
    const data = await readContent(toCsv([['Receipt', ...ITEMS, name], ...prependIds(rows), [name, ...totals]]));
    expect(getBaskets(data)).toEqual(sortBaskets(BASKETS));
  });

  test('counts a row of zeros as a basket', async () => {
    expect(getBaskets(await readContent('oat,rye\n1,0\n0,0\n1,1\n'))).toEqual([['oat'], [], ['oat', 'rye']]);
  });

  test('of yes and no is a table, with a note, unless shape is onehot', async () => {
    const text = toCsv([ITEMS, ...toOneHotRows(BASKETS, 'Yes', 'No')]);
    expect((await readContent(text)).load).toMatchObject({
      shape: 'table',
      notes: [expect.stringContaining('shape: "onehot"')],
    });
    expect(getBaskets(await readContent(text, { shape: 'onehot' }))).toEqual(sortBaskets(BASKETS));
  });
});

describe('a table', () => {
  const createCsvWithColumn = (cells, delimiter) =>
    toCsv(toRows({ kind: cells.map((_, index) => 'ab'[index % 2]), value: cells }), delimiter);

  test.each([
    [
      ['1e-3', '+2', '.5', '−4'],
      [0.001, 2, 0.5, -4],
    ],
    [
      ['1,234.5', '12', '(3)', '1,000,000'],
      [1234.5, 12, -3, 1e6],
    ],
    [
      ['1.234,5', '0,25', '1 000', '7'],
      [1234.5, 0.25, 1000, 7],
    ],
    [
      ['$1,200.50', '-$5.00', '$3'],
      [1200.5, -5, 3],
    ],
    [
      ['5%', '12.5%', '80%'],
      [5, 12.5, 80],
    ],
    [
      ['1', '', '?', 'NA', 'N/A', 'NaN', '#N/A', 'NULL', '2'],
      [1, null, null, null, null, null, null, null, 2],
    ],
    [
      ['02134', '90210', '10001'],
      ['02134', '90210', '10001'],
    ],
    [
      ['0', '1', '2', '3+', '1'],
      ['0', '1', '2', '3+', '1'],
    ],
  ])('reads %j as %j', async (cells, values) => {
    expect(getColumnValues(await readContent(createCsvWithColumn(cells), { shape: 'table' })).value).toEqual(values);
  });

  test.each([
    ['#DIV/0!', 'row 4 has "#DIV/0!"'],
    ['inf', 'row 4 has the infinite value'],
    ['1e999', 'row 4 has the infinite value'],
    ['4 kg', 'has a different unit or number format'],
  ])('throws on %j in a numeric column, unless it is listed in missing', async (cell, message) => {
    const text = createCsvWithColumn([1.5, 2, cell, 4, 5]);
    await expect(readContent(text)).rejects.toThrow(message);
    expect(getColumnValues(await readContent(text, { missing: [cell] })).value).toEqual([1.5, 2, null, 4, 5]);
  });

  test.each([
    ['.', ','],
    [',', ';'],
  ])('keeps each of thousands of distinct numbers exactly, with the decimal mark %j', async (mark, delimiter) => {
    const values = Array.from(
      { length: 9000 },
      (_, index) => [index / 8, -index / 1000 + 0, Math.sqrt(index), index * 1e21, null][index % 5],
    );
    const cells = values.map((value) => String(value ?? 'NA').replace('.', mark));
    expect(getColumnValues(await readContent(createCsvWithColumn(cells, delimiter))).value).toEqual(values);
  });

  test.each([
    ['.', ','],
    [',', ';'],
  ])('parses the later chunks of a numeric table exactly, with the decimal mark %j', async (mark, delimiter) => {
    const texts = ['-0.25', '7', '007', '1e3', '', 'NA', '.5', ' 3 ', '0.12345678901234567', '123456789012.345', '-0'];
    const cells = Array.from({ length: 30_000 }, (_, index) =>
      index < 9000 || index % 2 ? `${index}.5` : texts[index % 11],
    );
    const text = toCsv(
      [['x', 'y', 'kind'], ...cells.map((cell) => [cell.replace('.', mark), cell.replace('.', mark), 'a'])],
      delimiter,
    );
    const { x, y } = getColumnValues(await readContent(text));
    const expected = cells.map((cell) => (cell === '' || cell === 'NA' ? null : Number(cell) + 0));
    expect([x.join(), y.join()]).toEqual([expected.join(), expected.join()]);
  });

  test("keeps NA as a value with missing: ['']", async () => {
    const text = createCsvWithColumn(['NA', 'US', '', 'NA']);
    expect(getColumnValues(await readContent(text, { shape: 'table', missing: [''] })).value).toEqual([
      'NA',
      'US',
      null,
      'NA',
    ]);
  });

  test('reports a NULL that it reads as a value', async () => {
    expect(
      getNoteText(await readContent(toCsv(toRows({ ...TABLE, plan: createRandomColumn(['NULL', 'gold'], 5) })))),
    ).toContain('"NULL" as an ordinary value');
  });

  test.each([
    ['baskets', 'oat,NONE,rye\noat,fig\nrye\n'],
    ['long form', 'order_id,product\n1,oat\n1,NONE\n2,oat\n2,rye\n'],
  ])('reports a NONE that it reads as an item of %s, unless it is ignored', async (_, text) => {
    expect(getNoteText(await readContent(text))).toContain('"NONE" as an ordinary item');
    expect(getNoteText(await readContent(text, { ignoreItems: ['NONE'] }))).not.toContain('ordinary item');
  });

  test('excludes and reports ids, free text and empty columns', async () => {
    const id = TABLE.age.map((_, index) => `${index}-AB`);
    const text = toCsv(
      toRows({ id, ...TABLE, comment: id.map((key) => `It was "fine",\nsaid ${key}`), none: id.map(() => '') }),
    );
    const data = await readContent(text);
    expect(getColumnValues(data)).toEqual(TABLE);
    expect(getNoteText(data)).toMatch(/ids: "id".*free text: "comment".*empty: "none"/s);
    const withOptions = await readContent(text, {
      keepColumns: ['id'],
      ignoreColumns: ['city', '3'],
      categorical: ['age'],
    });
    expect(getColumnValues(withOptions)).toEqual({ id, age: TABLE.age.map(String), result: TABLE.result });
  });

  test("skips a survey's questions under its header, but not a first row with some rare values", async () => {
    const [header, ...rows] = toRows(TABLE);
    const data = await readContent(
      toCsv([header, ['How old?', 'Income?', 'Where?', 'Passed?'], ['{q1}', '{q2}', '{q3}', '{q4}'], ...rows]),
    );
    expect(getColumnValues(data)).toEqual(TABLE);
    expect(getNoteText(data)).toContain('Skipped 2 lines between the header and the data');
    expect((await readContent(toCsv([header, [99, 1, 'Oslo', 'absent'], ...rows]))).size).toBe(61);
  });

  test('reports multi-value cells, which itemSeparator splits', async () => {
    const text = 'age,uses\n31,Mail;Chat\n45,Chat\n18,\n52,Mail\n20,Chat; Mail\n';
    expect(getNoteText(await readContent(text))).toContain('itemSeparator: ";"');
    expect(getColumnValues(await readContent(text, { itemSeparator: ';' }))).toEqual({
      age: [31, 45, 18, 52, 20],
      'uses: Mail': ['yes', null, null, 'yes', 'yes'],
      'uses: Chat': ['yes', 'yes', null, null, 'yes'],
    });
  });

  test('renames duplicate columns', async () => {
    expect(getColumnValues(await readContent('a,a,b\n1.5,2,x\n3,4,y\n'))).toEqual({
      a: [1.5, 3],
      'a.2': [2, 4],
      b: ['x', 'y'],
    });
  });

  test('throws on a row with too many cells', async () => {
    await expect(readContent(`${toCsv(toRows(TABLE))}31,5,Paris, France,pass\n`)).rejects.toThrow('Row 62 has 5 cells');
  });

  test('is discretised into equal-frequency intervals, with ties in one bin', async () => {
    const { transactions, notes } = toTransactions(await readContent('x\n1\n2\n2\n2\n5\n6\n7\n8.5\nNA\n'), { bins: 2 });
    expect(getBaskets(transactions).map(String)).toEqual([
      ...new Array(4).fill('x <= 2'),
      ...new Array(4).fill('x > 2'),
      '',
    ]);
    expect(formatNote(notes[0])).toContain('rulescope intervals');
  });
});
