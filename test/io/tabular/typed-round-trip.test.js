// Writes random data in every shape as Parquet and xlsx, with the distinguishing row anywhere, and reads it back.
import * as fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { createWorkbook } from '../../support/workbook.js';
import {
  createRandomBaskets,
  createRandomColumn,
  getBaskets,
  getColumnValues,
  ITEMS,
  readContent,
  sortBaskets,
  toRows,
} from '../inference/support.js';

const FORMATS = ['00000', 'yyyy-mm-dd hh:mm:ss', '[h]:mm', '0%'];
const applyFormat = (code, value) => ({ value, style: FORMATS.indexOf(code) + 1 });
const NOON = Date.UTC(2024, 0, 1, 12);
const formatMilliseconds = (offset) => new Date(NOON + offset).toISOString().replace(/\.?0*Z$/, '');
const STRINGS = ['1', '2', '10', '1.10', '1.1', '007', 'NA', '1e3', '1,5', 'null'];

/**
 * Each type maps a small integer key to a stored value and to its expected reading. `element` is the Parquet schema.
 * An id type maps distinct keys to distinct values that rounding or decoding would merge.
 */
const TYPES = {
  parquet: {
    string: {
      element: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
      store: (key) => STRINGS[key],
      read: (key) => STRINGS[key],
    },
    float32: { element: { type: 'FLOAT' }, store: (key) => key / 10, read: (key) => key / 10 },
    price: {
      element: { type: 'INT64', converted_type: 'DECIMAL', precision: 12, scale: 2 },
      store: (key) => BigInt(key * 111 - 500),
      read: (key) => (key * 111 - 500) / 100,
    },
    time: {
      element: { type: 'INT32', converted_type: 'TIME_MILLIS' },
      store: (key) => key * 3_600_000,
      read: (key) => `0${key}:00:00`,
    },
    int64: {
      isId: true,
      element: { type: 'INT64' },
      store: (key) => 2n ** 62n + BigInt(key),
      read: (key) => `${2n ** 62n + BigInt(key)}`,
    },
    decimal: {
      isId: true,
      element: { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16, converted_type: 'DECIMAL', precision: 38, scale: 0 },
      store: (key) => -(10n ** 30n) - BigInt(key),
      read: (key) => `${-(10n ** 30n) - BigInt(key)}`,
    },
    binary: {
      isId: true,
      element: { type: 'BYTE_ARRAY' },
      store: (key) => Uint8Array.of(255, key >> 8, key),
      read: (key) => `0xff${key.toString(16).padStart(4, '0')}`,
    },
    timestamp: {
      isId: true,
      element: { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'NANOS' } },
      store: (key) => BigInt(NOON) * 1_000_000n + BigInt(10 * key + 1),
      read: (key) => `2024-01-01T12:00:00.${String(10 * key + 1).padStart(9, '0')}Z`,
    },
  },
  xlsx: {
    string: { store: (key) => STRINGS[key], read: (key) => STRINGS[key] },
    percent: { store: (key) => applyFormat('0%', key / 100), read: (key) => key / 100 },
    duration: { store: (key) => applyFormat('[h]:mm', (7 * key) / 24), read: (key) => 7 * key },
    padded: { isId: true, store: (key) => applyFormat('00000', key), read: (key) => String(key).padStart(5, '0') },
    timestamp: {
      isId: true,
      store: (key) => applyFormat('yyyy-mm-dd hh:mm:ss', 45_292.5 + (key + 1) / 86_400_000),
      read: (key) => formatMilliseconds(key + 1),
    },
  },
};

/** Writes `columns`, each `{ name, values, element? }`. */
function writeFile(format, columns, merges) {
  if (format === 'xlsx') {
    const rows = toRows(Object.fromEntries(columns.map(({ name, values }) => [name, values])));
    return createWorkbook({ name: 'Data', formats: FORMATS, rows, merges });
  }
  const elements = columns.map(({ name, element = TYPES.parquet.string.element }) => ({
    name,
    repetition_type: 'OPTIONAL',
    ...element,
  }));
  const schema = [{ name: 'root', num_children: columns.length }, ...elements];
  const columnData = columns.map(({ name, values }) => ({ name, data: values }));
  return new Uint8Array(parquetWriteBuffer({ schema, columnData, rowGroupSize: 250, statistics: false }));
}

/** A size on either side of the rows that are sampled, and the index of the distinguishing row. */
const layout = fc
  .record({
    seed: fc.nat(),
    size: fc.oneof(fc.integer({ min: 40, max: 80 }), fc.integer({ min: 310, max: 500 })),
    position: fc.nat(),
  })
  .map(({ seed, size, position }) => ({ seed, size, rareRow: position % size }));
const RUNS = { seed: 1, numRuns: 12 };

test.each(Object.keys(TYPES))('a table in %s keeps its typed values', async (format) => {
  const types = fc.shuffledSubarray(Object.entries(TYPES[format]), { minLength: 2 });
  const property = fc.asyncProperty(
    layout,
    types,
    fc.integer({ min: 3, max: 9 }),
    async ({ seed, size, rareRow }, entries, rareKey) => {
      const keys = entries.map((_, index) =>
        createRandomColumn(index === 0 ? [0, 1, 2] : [0, 1, 2, null], seed + index, size).with(rareRow, rareKey),
      );
      const mapKeys = (index, convert) => keys[index].map((key) => (key === null ? null : convert(key)));
      const columns = entries.map(([name, { element, store }], index) => ({
        name,
        element,
        values: mapKeys(index, store),
      }));
      const categorical = entries.filter(([, { isId }]) => isId).map(([name]) => name);
      const options = { shape: 'table', ...(categorical.length > 0 && { categorical }) };
      expect(getColumnValues(await readContent(writeFile(format, columns), options))).toEqual(
        Object.fromEntries(entries.map(([name, { read }], index) => [name, mapKeys(index, read)])),
      );
    },
  );
  await fc.assert(property, RUNS);
});

const createBaskets = ({ seed, size, rareRow }, rareItem) =>
  createRandomBaskets(ITEMS, size, seed).with(rareRow, ['oat', rareItem]);
const rareItem = fc.constantFrom('NA', '007', '1.10', 'OAT');

const ID_TYPES = Object.entries(TYPES).flatMap(([format, types]) =>
  Object.entries(types).flatMap(([name, type]) => (type.isId ? [[format, name, type]] : [])),
);

test.each(ID_TYPES)('long form in %s keeps the baskets of %s ids apart', async (format, _, { element, store }) => {
  const property = fc.asyncProperty(layout, rareItem, fc.boolean(), async (shape, item, mergesIds) => {
    const baskets = createBaskets(shape, item);
    const isMerged = mergesIds && format === 'xlsx';
    const ids = baskets.flatMap((basket, key) => basket.map((_, index) => (isMerged && index > 0 ? null : store(key))));
    let lastRow = 1;
    const merges = baskets.map(({ length }) => {
      lastRow += length;
      return `A${lastRow - length + 1}:A${lastRow}`;
    });
    const columns = [
      { name: 'order_id', element, values: ids },
      { name: 'product', values: baskets.flat() },
    ];
    expect(getBaskets(await readContent(writeFile(format, columns, isMerged ? merges : [])))).toEqual(
      sortBaskets(baskets),
    );
  });
  await fc.assert(property, { ...RUNS, numRuns: 6 });
});

const SHAPE_COLUMNS = {
  'one-hot': (baskets) =>
    [...new Set(baskets.flat())].map((name) => ({
      name,
      element: { type: 'BOOLEAN' },
      values: baskets.map((basket) => basket.includes(name)),
    })),
  numbered: (baskets) =>
    [0, 1, 2, 3, 4].map((index) => ({
      name: `Item ${index + 1}`,
      values: baskets.map((basket) => basket[index] ?? null),
    })),
};

test.each(Object.keys(TYPES).flatMap((format) => Object.keys(SHAPE_COLUMNS).map((name) => [format, name])))(
  '%s with %s columns keeps its baskets',
  async (format, name) => {
    const property = fc.asyncProperty(layout, rareItem, async (shape, item) => {
      const baskets = createBaskets(shape, item);
      expect(getBaskets(await readContent(writeFile(format, SHAPE_COLUMNS[name](baskets))))).toEqual(
        sortBaskets(baskets),
      );
    });
    await fc.assert(property, RUNS);
  },
);
