import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.js';
import { createWorkbook } from '../../support/workbook.js';
import {
  BASKETS,
  CODED_BASKETS,
  createRandomBaskets,
  getBaskets,
  getColumnValues,
  getContent,
  getNoteText,
  ITEMS,
  joinLines,
  padBasket,
  readContent,
  sortBaskets,
  TABLE,
  toCsv,
  toLongRows,
  toOneHotRows,
  toRows,
} from '../inference/support.js';

const readFixture = (name) => readFileSync(new URL(`../../fixtures/containers/${name}`, import.meta.url));
const toRecords = ([header, ...rows]) =>
  rows.map((row) => Object.fromEntries(header.map((name, index) => [name, row[index]])));
const toJsonLines = (values) => joinLines(values.map((value) => JSON.stringify(value)));

function toParquet([header, ...rows]) {
  const columnData = header.map((name, index) => ({ name, data: rows.map((row) => row[index]) }));
  return new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 25 }));
}

describe.each([
  ['jsonl', (rows) => toJsonLines(toRecords(rows))],
  ['json', (rows) => JSON.stringify(toRecords(rows), null, 2)],
  ['parquet', toParquet],
])('%s', (format, encodeRows) => {
  test.each([
    ['table', toRows(TABLE), TABLE],
    ['long', [['order', 'product'], ...toLongRows(CODED_BASKETS)], sortBaskets(CODED_BASKETS)],
    ['onehot', [ITEMS, ...toOneHotRows(BASKETS, true, false)], sortBaskets(BASKETS)],
    [
      'basket',
      [['item1', 'item2', 'item3', 'item4', 'item5'], ...BASKETS.map((basket) => padBasket(basket, null))],
      sortBaskets(BASKETS),
    ],
  ])('holds the shape %s, with or without gzip', async (shape, rows, expected) => {
    for (const content of [encodeRows(rows), gzipSync(encodeRows(rows))]) {
      const data = await readContent(content);
      expect(data.load).toMatchObject({ format, shape });
      expect(getContent(data)).toEqual(expected);
    }
  });
});

test.each(['openpyxl.xlsx', 'xlsxwriter.xlsx', 'snappy.parquet', 'zstd-float32.parquet', 'gzip-decimal.parquet'])(
  '%s keeps the values that were written',
  async (name) => {
    expect(getColumnValues(await readContent(readFixture(name)))).toEqual({
      age: [31, 45, null, 31],
      dose: [5.1, 0.3, 1200.25, -2],
      city: ['Zürich', 'A & <B>', null, 'Zürich'],
      member: ['true', 'false', 'true', 'true'],
      seen: ['2024-03-01', '2024-03-01T09:30:00', '2024-03-01', null],
    });
  },
);

test('Parquet orders with nested lines are baskets', async () => {
  expect(getBaskets(await readContent(readFixture('order-lines.parquet')))).toEqual([['oat', 'rye'], [], ['fig']]);
});

describe('JSON', () => {
  test.each(
    Object.entries({
      'a list on each line': toJsonLines(BASKETS),
      'one array of lists': JSON.stringify(BASKETS),
      'records with a list': toJsonLines(BASKETS.map((items, id) => ({ id, items }))),
      'records with nested lines': toJsonLines(
        BASKETS.map((items, id) => ({ id, lines: items.map((sku) => ({ qty: 1, sku })) })),
      ),
    }),
  )('baskets may be %s', async (_, text) => {
    expect(getBaskets(await readContent(text))).toEqual(sortBaskets(BASKETS));
  });

  test("keys may come late or be nested, and Python's NaN is missing", async () => {
    const data = await readContent('{"a": 1.5}\n{"b": {"c": "NaN 1234567890123456789"}, "a": NaN}\n{"a": 2}\n');
    expect(getColumnValues(data)).toEqual({ a: [1.5, null, 2], 'b.c': [null, 'NaN 1234567890123456789', null] });
  });

  test('integers too long for a double stay distinct', async () => {
    expect((await readContent('[9007199254740992, 9007199254740993]\n', {}, 'a.jsonl')).load.items).toBe(2);
  });

  test.each([
    ['{"age":{"0":31,"1":45},"city":{"0":"a","1":"b"}}', "orient='records'"],
    ['{\n "baskets": [\n  ["oat"]\n ]\n}\n', 'one JSON object'],
    ['{"a": 1}\n\n{"a": ', 'Line 3 is not valid JSON'],
    ['[["oat"], ["rye"', 'truncated'],
  ])('%j is rejected', async (text, message) => {
    await expect(readContent(text)).rejects.toThrow(message);
  });
});

describe('FIMI and SPMF', () => {
  test('any numbers, whitespace and line terminators parse like a plain split', async () => {
    const number = fc.oneof(fc.nat(12), fc.nat(2 ** 23), fc.stringMatching(/^\d{1,20}$/)).map(String);
    const line = fc.tuple(
      fc.array(number, { maxLength: 6 }),
      fc.constantFrom(' ', '\t', '  '),
      fc.constantFrom('\n', ' \n', '\r\n', '\r'),
    );
    const property = fc.asyncProperty(fc.array(line, { maxLength: 12 }), fc.nat(60), async (parts, boundaryOffset) => {
      // The padding puts the first chunk boundary inside the generated lines.
      const text = `1 2${' '.repeat(65_530 - boundaryOffset)}\n${parts.map(([numbers, whitespace, end]) => numbers.join(whitespace) + end).join('')}7`;
      const expected = text.split(/\s*[\r\n]\s*/).map((entry) => [...new Set(entry.split(/\s+/))]);
      const data = await readContent(text, { shape: 'basket' });
      expect([data.load.format, getBaskets(data)]).toEqual(['fimi', sortBaskets(expected)]);
    });
    await fc.assert(property, { seed: 2, numRuns: 200 });
  });

  test.each([
    ['a byte-order mark', (text) => `\ufeff${text}`],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['gzip', gzipSync],
    ['comments', (text) => `# a\n% b\n${text}`],
  ])('many chunks with %s', async (_, encodeText) => {
    const baskets = createRandomBaskets(
      Array.from({ length: 3000 }, (_, index) => 13 * index),
      8000,
    );
    const data = await readContent(encodeText(toCsv(baskets, ' ')));
    expect([data.load.format, getBaskets(data).join(';')]).toEqual(['fimi', sortBaskets(baskets).join(';')]);
  });

  test('@ITEM lines name the numbers', async () => {
    const data = await readContent(
      '@CONVERTED_FROM_TEXT\n@ITEM=1=crème\n@ITEM=2=size=big\n@ITEM=4=crème\n1 2 3\n1 4\n',
    );
    expect(getBaskets(data)).toEqual([['3', 'crème', 'size=big'], ['crème']]);
  });

  test.each([
    ['1 2 -1 3 -1 -2\n', 'Sequences and utilities'],
    ['1 2:9:4 5\n', 'Sequences and utilities'],
    [`${'1 2 3\n4\n'.repeat(1000)}\n# note\n5 6x\n`, 'Line 2,003 has "6x"'],
  ])('other content is rejected (%#)', async (text, message) => {
    await expect(readContent(text)).rejects.toThrow(message);
  });
});

describe('ARFF', () => {
  const HEADER = "% note\n@RELATION r\n@ATTRIBUTE 'the size' REAL\n@attribute kind {NA, 'it\\'s, big', 2}\n@data\n";
  const expected = { 'the size': [0, 1.5, null], kind: ["it's, big", 'NA', '2'] };

  test.each(["0, 'it\\'s, big' % note\n1.5,NA\n\n?,2\n", "{1 'it\\'s, big'}\n{0 1.5}\n{0 ?, 1 2}\n"])(
    'dense and sparse rows agree: %j',
    async (rows) => {
      expect(getColumnValues(await readContent(HEADER + rows))).toEqual(expected);
    },
  );

  test('hundreds of sparse numeric attributes are items, unless shape is table', async () => {
    const attributes = Array.from({ length: 300 }, (_, index) => `@attribute w${index} numeric`);
    const text = joinLines(['@relation r', ...attributes, '@data', '{0 2, 299 0.5}', '{7 1, 8 0}']);
    const data = await readContent(text);
    expect([getBaskets(data), getNoteText(data)]).toEqual([
      [['w0', 'w299'], ['w7']],
      expect.stringContaining('above 0'),
    ]);
    expect(getColumnValues(await readContent(text, { shape: 'table' })).w299).toEqual([0.5, 0]);
  });

  test('sparse flags are baskets', async () => {
    const rows = BASKETS.map((basket) => `{${basket.map((item) => `${ITEMS.indexOf(item)} 1`)}}`);
    const text = joinLines([
      '@relation r',
      ...ITEMS.map((item) => `@attribute "${item}" {0,1}`),
      '@data',
      ...rows,
      '{}',
    ]);
    expect(getBaskets(await readContent(text))).toEqual([...sortBaskets(BASKETS), []]);
  });

  test.each([
    ['1,small', 'undeclared value "small"'],
    ['x,NA', 'the value "x"'],
    ['1', '1 value for 2 attributes'],
    ['{2 1}', 'no attribute'],
    ["1,'NA", 'never closed'],
    ['1,NA,{3}', 'has a weight'],
  ])('the row %j is rejected with its line', async (row, message) => {
    await expect(readContent(`${HEADER}1,NA\n${row}\n`)).rejects.toThrow(new RegExp(`Line 7: .*${message}`));
  });
});

describe('a workbook', () => {
  const data = { name: 'Data', rows: toRows(TABLE) };

  test('is read from its only data sheet, skipping notes and hidden sheets', async () => {
    const dataset = await readContent(
      createWorkbook({ name: 'Notes', rows: [['From the till']] }, { name: 'Old', rows: BASKETS, hidden: true }, data),
    );
    expect([getColumnValues(dataset), getNoteText(dataset)]).toEqual([TABLE, 'Read the sheet "Data" (sheet).']);
  });

  test('may have prefixes, cells with no reference, rich text, formulas and errors', async () => {
    const text = (xml) => `<x:c t="inlineStr"><x:is>${xml}</x:is></x:c>`;
    const rows = `<x:worksheet xmlns:x="x"><x:sheetData>
      <x:row>${text('<x:r><x:t>whole </x:t></x:r> <x:r><x:t>milk</x:t></x:r><x:rPh><x:t>sound</x:t></x:rPh>')}
        <x:c><x:f>1+1</x:f><x:v>2</x:v></x:c><x:c t="e"><x:v>#REF!</x:v></x:c></x:row>
      <x:row r="9">${text('<x:t>a_x000D_b_x005F_x0041_</x:t>')}<x:c t="str"><x:f>A1</x:f><x:v>&lt;b&gt;</x:v></x:c></x:row>
      <x:row r="1048576"><x:c r="XFD1048576"><x:v>7</x:v></x:c></x:row>
    </x:sheetData></x:worksheet>`;
    const dataset = await readContent(createWorkbook({ name: 'A', rows }), { shape: 'basket' });
    expect(getBaskets(dataset)).toEqual([['#REF!', '2', 'whole milk'], ['<b>', 'a\rb_x0041_'], ['7']]);
  });

  test('keeps rows whose last cells are empty, also past the head, and rejects a value left of its data', async () => {
    const a = Array.from({ length: 5000 }, (_, index) => index / 4);
    const table = { a, b: a.map((value) => (value % 1 ? null : 'x')), c: a.map((value) => (value % 2 ? null : 1.5)) };
    const rows = toRows(table).map((row) => [null, ...row]);
    expect(getColumnValues(await readContent(createWorkbook({ name: 'A', rows })))).toEqual(table);
    await expect(readContent(createWorkbook({ name: 'A', rows: [...rows, ['note', 1]] }))).rejects.toThrow(
      'Row 5,002 has a value to the left',
    );
  });

  test('converts dates and times by their format, also with the 1904 epoch', async () => {
    expect(getColumnValues(await readContent(readFixture('dates-1904.xlsx')))).toEqual({
      day: ['2024-02-28', '2024-02-29'],
      time: ['09:30:00', '10:30:00'],
      days: [1.5, 2.5],
    });
  });

  test('may mix integers and strings with decimal commas', async () => {
    const dataset = await readContent(createWorkbook({ name: 'A', rows: [['dose'], ['1,5'], [2], ['0,25']] }));
    expect(getColumnValues(dataset)).toEqual({ dose: [1.5, 2, 0.25] });
  });

  test('with two sheets of data needs the sheet option', async () => {
    const bytes = createWorkbook({ name: 'Baskets', rows: BASKETS }, data);
    await expect(readContent(bytes)).rejects.toThrow('"Baskets", "Data". Select one with sheet');
    expect(getColumnValues(await readContent(bytes, { sheet: 'data' }))).toEqual(TABLE);
    expect(getBaskets(await readContent(bytes, { sheet: '1' }))).toEqual(sortBaskets(BASKETS));
  });
});

test.each([
  ['a.csv.gz', gzipSync(toCsv(BASKETS)), 1],
  [
    'a.dat.gz',
    gzipSync(
      toCsv(
        createRandomBaskets(
          Array.from({ length: 999 }, (_, index) => index),
          30_000,
        ),
        ' ',
      ),
    ),
    9973,
  ],
  ['a.parquet', toParquet(toRows(TABLE)), 7],
  ['a.xlsx', readFixture('openpyxl.xlsx'), 23],
])('%s truncated anywhere is an error', async (name, bytes, step) => {
  for (let length = bytes.length - 1; length >= 0; length -= length > bytes.length - 12 ? 1 : step) {
    const error = await readContent(bytes.subarray(0, length), {}, name).catch((thrown) => thrown);
    expect(error, `${length} of ${bytes.length} bytes`).toBeInstanceOf(InputError);
    expect(error.message).toContain('truncated');
  }
});

test.each([
  [zipSync({ 'a.csv': Buffer.from('oat') }), 'zip archive'],
  [Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'old .xls'],
  [Buffer.from('8004950a00', 'hex'), 'pickle'],
  ['<!DOCTYPE html><p>Not found', 'web page'],
  ['', 'no rows'],
  ['\n ,\n', 'no rows'],
])('a file that is not data is identified (%#)', async (content, message) => {
  await expect(readContent(content)).rejects.toThrow(message);
});
