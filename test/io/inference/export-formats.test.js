// Each shape round-trips through each way of exporting it.
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createWorkbook } from '../../support/workbook.js';
import {
  BASKETS,
  CODED_BASKETS,
  getBaskets,
  getContent,
  getNoteText,
  ITEMS,
  joinLines,
  padBasket,
  prependIds,
  quoteCell,
  readContent,
  sortBaskets,
  TABLE,
  toCsv,
  toLongRows,
  toOneHotRows,
  toRows,
} from './support.js';

const SHAPES = [
  { name: 'baskets', shape: 'basket', rows: BASKETS, expected: sortBaskets(BASKETS) },
  { name: 'baskets of codes', shape: 'basket', rows: CODED_BASKETS, expected: sortBaskets(CODED_BASKETS) },
  {
    name: 'padded baskets',
    shape: 'basket',
    rows: BASKETS.map((basket) => padBasket(basket)),
    expected: sortBaskets(BASKETS),
  },
  {
    name: 'long form',
    shape: 'long',
    rows: [['order', 'product'], ...toLongRows(BASKETS)],
    expected: sortBaskets(BASKETS),
  },
  { name: 'one-hot', shape: 'onehot', rows: [ITEMS, ...toOneHotRows(BASKETS)], expected: sortBaskets(BASKETS) },
  { name: 'a table', shape: 'table', rows: toRows(TABLE), expected: TABLE },
];

const mapCells = (rows, transform) => rows.map((row) => row.map(transform));
const encodeUtf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const toDecimalComma = (cell) => (typeof cell === 'number' ? String(cell).replace('.', ',') : cell);

const EXPORTERS = {
  'plain CSV': toCsv,
  tabs: (rows) => toCsv(rows, '\t'),
  pipes: (rows) => toCsv(rows, '|'),
  'semicolons and decimal commas': (rows) => toCsv(mapCells(rows, toDecimalComma), ';'),
  "Excel's sep= line": (rows) => `sep=;\r\n${toCsv(rows, ';')}`,
  'a byte-order mark': (rows) => `\ufeff${toCsv(rows)}`,
  "Excel's Unicode text": (rows) => encodeUtf16(toCsv(rows, '\t').replaceAll('\n', '\r\n')),
  'big-endian UTF-16': (rows) => encodeUtf16(toCsv(rows)).swap16(),
  'a Markdown fence': (rows) => `\`\`\`csv\n${toCsv(rows)}\`\`\`\n`,
  'CR LF': (rows) => toCsv(rows).replaceAll('\n', '\r\n'),
  CR: (rows) => toCsv(rows).replaceAll('\n', '\r'),
  'mixed line ends': (rows) => toCsv(rows).replace(/\n(.*)\n/g, '\r\n$1\n'),
  'no last line end': (rows) => toCsv(rows).trimEnd(),
  'spaces around cells': (rows) => toCsv(mapCells(rows, (cell) => ` ${cell} `)),
  'quotes around cells': (rows) => joinLines(mapCells(rows, quoteCell)),
  'a space before each quote': (rows) => joinLines(mapCells(rows, (cell) => ` ${quoteCell(cell)}`)),
  'decomposed accents': (rows) => toCsv(rows).normalize('NFD'),
  'no-break spaces': (rows) => toCsv(rows).replaceAll(' ', '\u00a0'),
  'padding cells': (rows) => toCsv(rows).replaceAll('\n', ',,\n'),
  'blank lines': (rows) => `\n${toCsv(rows.slice(0, 30))}\n,,\n  \n${toCsv(rows.slice(30))}\n\n`,
  'a title': (rows) => `Sales in March\n\n${toCsv(rows)}`,
  'comments on top': (rows) => `# exported on Monday\n# by the till\n${toCsv(rows)}`,
  gzip: (rows) => gzipSync(toCsv(rows)),
  'gzip in two members': (rows) => Buffer.concat([gzipSync(toCsv(rows.slice(0, 9))), gzipSync(toCsv(rows.slice(9)))]),
  'a workbook': (rows) => createWorkbook({ name: 'Data', rows }),
  'a workbook with margins': (rows) =>
    createWorkbook({ name: 'Data', rows: [[], ...rows.map((row) => [null, ...row])] }),
};

const HEADER_EXPORTERS = {
  'a title right above the header': (rows) => `Sales in March\n${toCsv(rows)}`,
  "pandas' index": ([header, ...rows]) => toCsv([['', ...header], ...prependIds(rows, (index) => index)]),
  "R's write.table": ([header, ...rows]) =>
    joinLines(
      [header, ...prependIds(rows, (index) => `${index + 1}`)].map((row) =>
        row.map((cell) => (typeof cell === 'string' ? quoteCell(cell) : cell)).join(' '),
      ),
    ),
  'two concatenated files': ([header, ...rows]) => toCsv([header, ...rows.slice(0, 30), header, ...rows.slice(30)]),
  'a row of totals': ([header, ...rows]) => {
    const sumColumn = (index) => rows.reduce((sum, row) => sum + Number(row[index]), 0) || '';
    return toCsv([header, ...rows, header.map((_, index) => (index === 0 ? 'Total' : sumColumn(index)))]);
  },
  Markdown: ([header, ...rows]) =>
    joinLines([header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`)),
};

describe.each(SHAPES)('$name', ({ shape, rows, expected }) => {
  const exporters = shape === 'basket' ? EXPORTERS : { ...EXPORTERS, ...HEADER_EXPORTERS };

  test.each(Object.keys(exporters))('saved with %s', async (exporterName) => {
    for (const options of [{}, { shape }]) {
      const data = await readContent(exporters[exporterName](rows), options);
      expect(data.load.shape).toBe(shape);
      expect(getContent(data)).toEqual(expected);
    }
  });
});

describe('encodings', () => {
  const windows1252 = Buffer.from('cr\xe8me,\x80 coin\ncook\x92s salt\n', 'latin1');

  test('Windows-1252 requires the encoding option, which the error suggests', async () => {
    await expect(readContent(windows1252)).rejects.toThrow('encoding: "windows-1252"');
    expect(getBaskets(await readContent(windows1252, { encoding: 'windows-1252' }))).toEqual([
      ['crème', '€ coin'],
      ['cook’s salt'],
    ]);
  });

  test('UTF-16 without a byte-order mark requires the encoding option', async () => {
    const bytes = Buffer.from('oat,rye\noat\n', 'utf16le');
    await expect(readContent(bytes)).rejects.toThrow('encoding: "utf-16le"');
    expect(getBaskets(await readContent(bytes, { encoding: 'utf-16le' }))).toEqual([['oat', 'rye'], ['oat']]);
  });

  test('invalid UTF-8 is rejected after the first chunk too', async () => {
    await expect(
      readContent(Buffer.concat([Buffer.from('oat,rye\noat\n'.repeat(20_000)), windows1252])),
    ).rejects.toThrow('not UTF-8');
  });
});

describe('labels', () => {
  test('any quoted label round-trips across any chunk boundary', async () => {
    const label = fc
      .string({ unit: fc.constantFrom(...'ab ,;"\'\t\r\n\\é€😀'), maxLength: 8 })
      .map((text) => `<${text}>`);
    const baskets = fc.array(fc.uniqueArray(label, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 6 });
    const lineEnd = fc.constantFrom('\n', '\r\n', '\r');
    const property = fc.asyncProperty(baskets, lineEnd, fc.nat(40), async (rows, end, boundaryOffset) => {
      // The long first label puts the end of the first chunk inside the other rows.
      const allRows = [['x'.repeat(65_530 - boundaryOffset)], ...rows];
      const text = allRows.map((row) => row.map(quoteCell).join(',') + end).join('');
      expect(
        getBaskets(
          await readContent(text, {
            shape: 'basket',
            header: 'no',
            delimiter: ',',
            itemSeparator: '|',
            keepCase: true,
          }),
        ),
      ).toEqual(sortBaskets(allRows));
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test('labels that differ in case are merged into the most frequent spelling, unless keepCase is set', async () => {
    const text = 'Oat,rye\noat\nOAT,fig,oat\n';
    const folded = await readContent(text);
    expect(getBaskets(folded)).toEqual([['oat', 'rye'], ['oat'], ['fig', 'oat']]);
    expect(getNoteText(folded)).toContain('keepCase');
    expect((await readContent(text, { keepCase: true })).load.items).toBe(5);
  });

  test.each([
    ['oat,rye\n"fig,oat\nrye\n', 'row 2 is never closed'],
    ['oat,rye\nrye\n"big" fig,"oat"\n', 'row 3 closes before its cell ends'],
  ])('an unbalanced quote in %j throws', async (text, message) => {
    await expect(readContent(text)).rejects.toThrow(message);
  });
});
