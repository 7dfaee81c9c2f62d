import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { read } from '../../../src/node/read.js';
import { createTempDirectory } from '../../support/cli.js';
import { createWorkbook } from '../../support/workbook.js';
import { getBaskets, getColumnValues, readContent } from '../inference/support.js';

const temp = createTempDirectory();
const readFixture = (path, options) =>
  readContent(readFileSync(new URL(`../../fixtures/${path}`, import.meta.url)), options);
const TABLE = { shape: 'table' };

/** Returns `[sourceType, ...values]` by column name. */
function getTypedValues(table) {
  const values = getColumnValues(table);
  return Object.fromEntries(table.columns.map(({ name, sourceType }) => [name, [sourceType, ...values[name]]]));
}

const toParquet = (columns) =>
  new Uint8Array(parquetWriteBuffer({ columnData: Object.entries(columns).map(([name, data]) => ({ name, data })) }));

describe('Parquet', () => {
  const local = ['timestamp', '1969-12-31T23:59:59.999999999', '2024-01-01T09:00:00.000000001', null];
  const zoned = ['timestamptz', '2024-03-31T01:59:59+01:00', '2024-03-31T03:00:00+02:00', null];

  test('the types of pyarrow keep their values', async () => {
    const table = await readFixture('containers/pyarrow-types.parquet', { ...TABLE, categorical: ['decimal'] });
    expect(getTypedValues(table)).toEqual({
      decimal: ['decimal', '-1.1', '123456789012345678901.25', null],
      bytes: ['binary', '0x00c8', 'oat', null],
      time: ['time', '09:30:00', '00:00:00.000000001', null],
      local,
      zoned,
      fixed: ['timestamptz', '1969-12-31T20:30:00-03:30', '1969-12-31T20:30:00.001-03:30', null],
      wait: ['duration', 26, -0.5, null],
      lag: ['duration', 1, 0, null],
      region: ['string', 'NA', '1.10', null],
      'shop.fee': ['decimal', 0.1, null, 2],
      'shop.opens': ['time', '09:30:00', '00:00:00', null],
    });
    expect(getTypedValues(await readFixture('containers/int96.parquet', TABLE))).toEqual({ local, zoned });
  });

  test.each(['decimal-id', 'binary-id'])('%s has 40 baskets', async (name) => {
    expect((await readFixture(`faults/${name}.parquet`)).size).toBe(40);
  });

  test('decimals in lists are exact', async () => {
    expect(getBaskets(await readFixture('containers/decimal-lists.parquet'))).toEqual([
      ['12345678901234567891', '12345678901234567892'],
      ['1'],
    ]);
  });

  test('the unnamed index of pandas is excluded, unless an option names it', async () => {
    const readNames = async (options) =>
      (await readFixture('faults/index-concat.parquet', { target: 'y', ...options })).columns.map(({ name }) => name);
    expect(await readNames()).toEqual(['x', 'colour', 'y']);
    expect(await readNames({ keepColumns: ['__index_level_0__'] })).toContain('__index_level_0__');
  });

  test('an unsupported column is named, and can be ignored', async () => {
    const path = 'containers/duckdb-intervals.parquet';
    await expect(readFixture(path, TABLE)).rejects.toThrow(/Column "term" is not supported.*months/);
    const table = await readFixture(path, { ...TABLE, ignoreColumns: ['term'] });
    expect(getColumnValues(table)).toEqual({ wait: [26, 48], y: ['a', 'b'] });
    await expect(readContent(toParquet({ y: ['a'], grid: [[[1]]] }))).rejects.toThrow('Column "grid" is not supported');
  });
});

describe('a directory of Parquet files', () => {
  let directoryCount = 0;
  function readParts(files) {
    const directory = `parts${directoryCount++}`;
    for (const [path, columns] of Object.entries(files)) {
      mkdirSync(dirname(temp.path(`${directory}/${path}`)), { recursive: true });
      temp.write(`${directory}/${path}`, columns ? toParquet(columns) : 'PAR1\0');
    }
    return read(temp.path(directory), TABLE);
  }

  test('has a column for each level of partitions', async () => {
    const table = await readParts({
      'year=9/shop=a%2Fb/0.parquet': { x: [1.5, 2.5], y: ['a', 'b'] },
      'year=9/shop=NA/0.parquet': { y: ['a'], x: [3] },
      'year=10/shop=__HIVE_DEFAULT_PARTITION__/0.parquet': { x: [4.5], y: ['b'] },
      'year=10/.0.parquet.crc': undefined,
    });
    expect(getColumnValues(table)).toEqual({
      x: [1.5, 2.5, 3, 4.5],
      y: ['a', 'b', 'a', 'b'],
      year: [9, 9, 9, 10],
      shop: ['a/b', 'a/b', 'NA', null],
    });
  });

  test.each([
    ['b.parquet', { z: [1] }, 'Column "x" is missing or has another type'],
    ['b.parquet', { x: ['one'] }, 'Column "x" is missing or has another type'],
    ['b.parquet', undefined, 'b.parquet: The Parquet file is truncated'],
    ['k=1/b.parquet', { x: [1] }, 'partitioned by different columns'],
    ['_temporary/b.parquet', { x: [1] }, 'has not finished'],
    ['_delta_log/0.json', undefined, 'deleted rows'],
  ])('is rejected with %s of %j', async (path, columns, message) => {
    await expect(readParts({ 'a.parquet': { x: [1] }, [path]: columns })).rejects.toThrow(message);
  });
});

describe('xlsx', () => {
  test.each(['openpyxl-types', 'openpyxl-iso-dates'])('the cells of %s keep their values', async (name) => {
    expect(getTypedValues(await readFixture(`containers/${name}.xlsx`, TABLE))).toEqual({
      ssn: ['string', '001-23-4567', '987-65-4321'],
      at: ['timestamp', '2024-01-01T09:00:00.25', '2024-01-02'],
      wait: ['duration', 26, 0.5],
      rate: ['percent', 0.01, 0.5],
      clock: ['time', '09:30:00', '00:00:00'],
      region: ['string', 'NA', 'EU'],
      old: ['date', '1900-01-15', '1900-03-01'],
    });
  });

  test.each([
    ['inline-with-value', 'size', ['S', 'M', 'S']],
    ['part-case', 'size', ['S', 'M', 'S']],
    ['duration', 'wait', [2, 20, 26]],
    ['zero-padded', 'area', ['02134', '00501', '90210']],
  ])('%s', async (name, column, expected) => {
    expect(getColumnValues(await readFixture(`faults/${name}.xlsx`))[column].slice(0, 3)).toEqual(expected);
  });

  test.each([
    ['0.0 "days"', 1.5, 1.5],
    ['[Red]#,##0;(#,##0)', 7, 7],
    ['0"%"', 7, 7],
    ['"A"000', 12_345, 'A12345'],
    ['(000) 000\\-0000', 5_551_234, '(000) 555-1234'],
    ['[m]', 0.5, 12],
    ['h:mm', 1, '24:00:00'],
    ['[$-409]mmm', 45_292, '2024-01-01'],
  ])('under the format %s, %d is %j', async (code, value, expected) => {
    const workbook = createWorkbook({ name: 'A', formats: [code], rows: [['x'], [{ value, style: 1 }]] });
    expect(getColumnValues(await readContent(workbook, { ...TABLE, header: 'yes' })).x).toEqual([expected]);
  });

  test('merged ids give the baskets of the same CSV file', async () => {
    const options = { id: ['card', 'day'], item: 'product' };
    const baskets = getBaskets(await readFixture('faults/merged-long.xlsx', options));
    expect(baskets).toEqual(getBaskets(await readFixture('faults/merged-long.csv', options)));
    expect(baskets).toHaveLength(12);
  });

  test('a merged value fills its range, and a merged title stays a title', async () => {
    const rows = [['Survey'], ['first', 'second', 'age'], ['tea', null, 30], [null, null, 41], ['jam', null, 52]];
    const table = await readContent(createWorkbook({ name: 'A', rows, merges: ['A1:C1', 'A3:B4'] }), TABLE);
    expect(getColumnValues(table)).toEqual({
      first: ['tea', 'tea', 'jam'],
      second: ['tea', 'tea', null],
      age: [30, 41, 52],
    });
  });

  test.each(['faults/formula-uncached.xlsx', 'containers/xlsxwriter-formulas.xlsx'])(
    '%s has no values',
    async (path) => {
      await expect(readFixture(path)).rejects.toThrow('The formula in cell "B2" has no stored value');
    },
  );

  test('NA is missing among numbers, and numbers stored as text are labels unless decimal is set', async () => {
    const workbook = createWorkbook({
      name: 'A',
      rows: [
        ['dose', 'version'],
        [1.5, '1.10'],
        ['NA', '1.1'],
        [2, '2'],
      ],
    });
    const options = { ...TABLE, header: 'yes' };
    expect(getColumnValues(await readContent(workbook, options))).toEqual({
      dose: [1.5, null, 2],
      version: ['1.10', '1.1', '2'],
    });
    expect(getColumnValues(await readContent(workbook, { ...options, decimal: 'point' })).version).toEqual([
      1.1, 1.1, 2,
    ]);
  });
});
