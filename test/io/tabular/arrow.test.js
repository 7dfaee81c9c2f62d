import { readFileSync } from 'node:fs';
import {
  CompressionType,
  getCompressionCodec,
  int32,
  list,
  runEndEncoded,
  tableFromArrays,
  tableFromIPC,
  tableToIPC,
  utf8,
} from '@uwdata/flechette';
import { expect, test } from 'vitest';
import {
  contrast,
  fit,
  mine,
  mineItemsets,
  predict,
  read,
  writeContrast,
  writeItemsets,
  writePredictions,
  writeRules,
} from '../../../src/node/index.js';
import { createTempDirectory } from '../../support/cli.js';
import { getBaskets, getColumnValues, readContent } from '../inference/support.js';

const temp = createTempDirectory();
const loadFixture = (name) => readFileSync(new URL(`../../fixtures/containers/${name}`, import.meta.url));
const loadTable = (path) => tableFromIPC(new Uint8Array(readFileSync(path)));
const toArrow = (columns, types) => tableToIPC(tableFromArrays(columns, { types }), { format: 'stream' });
const BASKETS = [['=1+1', '007', 'é, ü'], ['=1+1', '007'], ['007', 'é, ü'], ['=1+1']];

const describeData = (data) =>
  data.kind === 'table' ? [getColumnValues(data), data.columns.map(({ sourceType }) => sourceType)] : getBaskets(data);

test.each([
  ['pyarrow-types.feather', { shape: 'table', categorical: ['decimal'] }],
  ['decimal-lists.feather', {}],
  ['order-lines.feather', { item: 'lines.sku' }],
  ['zstd-float32.arrows', { shape: 'table' }],
  ['snappy.arrow', { shape: 'table' }],
])('%s reads as its Parquet file does', async (name, options) => {
  const expected = await readContent(loadFixture(name.replace(/\w+$/, 'parquet')), options);
  expect(describeData(await readContent(loadFixture(name), options))).toEqual(describeData(expected));
  expect(getCompressionCodec(CompressionType.LZ4_FRAME)).toBeNull();
});

test('LZ4 blocks may refer to earlier blocks', async () => {
  const expected = Array.from({ length: 8000 }, (_, row) => [`crème brûlée ${row % 5}`, `item ${row % 7}`]);
  const baskets = getBaskets(await readContent(loadFixture('linked-blocks.feather')));
  expect(baskets.map((items) => items.toSorted())).toEqual(expected);
});

test('an empty or null list is an empty basket, and a row of nulls is a row', async () => {
  const baskets = await readContent(toArrow({ items: [['a', 'b'], [], null, ['b']] }, { items: list(utf8()) }));
  expect(getBaskets(baskets)).toEqual([['a', 'b'], [], [], ['b']]);
  const columns = { x: [1, null, 3], y: ['a', null, 'a'] };
  const table = await readContent(toArrow(columns, { y: runEndEncoded(int32(), utf8()) }), { shape: 'table' });
  expect(getColumnValues(table)).toEqual(columns);
});

test('a truncated file or stream is an error', async () => {
  for (const bytes of [loadFixture('snappy.arrow'), toArrow({ x: [1, 2] })]) {
    for (const length of [bytes.length - 8, bytes.length >> 1])
      await expect(readContent(bytes.subarray(0, length))).rejects.toMatchObject({ code: 'corrupt-arrow' });
  }
});

test.each(['arrow', 'arrows', 'feather'])('rules and itemsets are written to .%s', async (extension) => {
  const path = temp.path(`rules.${extension}`);
  const rules = await mine(BASKETS, { minCount: 1 });
  await writeRules(rules, path);
  expect(loadTable(path).toArray()).toMatchObject(
    [...rules].map(({ antecedent, n, na, nb, nab }) => ({
      antecedent: antecedent.map(({ name }) => name),
      nab,
      lift: expect.closeTo((n * nab) / (na * nb), 12),
    })),
  );
  const copy = await read(path);
  expect([[...copy], copy.info.thresholds]).toEqual([[...rules], rules.info.thresholds]);

  await writeRules(rules.take([]), temp.path(`empty.${extension}`));
  expect(await read(temp.path(`empty.${extension}`))).toMatchObject({ size: 0, n: 4 });

  await writeItemsets(await mineItemsets(BASKETS, { minCount: 3 }), temp.path(`itemsets.${extension}`));
  const itemsets = loadTable(temp.path(`itemsets.${extension}`)).toArray();
  expect(itemsets.map(({ itemset, count }) => `${itemset} ${count}`).sort()).toEqual(['007 3', '=1+1 3']);
});

test('models, predictions and contrasts keep their types', async () => {
  const rows = Array.from({ length: 400 }, (_, row) => ({ x: row % 20, y: row % 20 < 8 ? '=low' : 'high' }));
  const model = await fit(rows, { target: 'y' });
  await writeRules(model, temp.path('model.arrow'));
  const predictions = await predict(await read(temp.path('model.arrow')), rows, { keep: ['x'] });
  await writePredictions(predictions, temp.path('predictions.arrow'));
  expect(loadTable(temp.path('predictions.arrow')).toArray()).toMatchObject(
    rows.map(({ x, y }, index) => ({
      row: index + 1,
      x,
      prediction: y,
      probability_high: predictions.at(index).probabilities.high,
    })),
  );
  await writeContrast(await contrast(rows, { group: 'y' }), temp.path('contrast.arrow'));
  await expect(read(temp.path('contrast.arrow'))).rejects.toMatchObject({ code: 'result-file' });
  const { group, n } = loadTable(temp.path('contrast.arrow')).toColumns();
  expect(new Set(group.map((name, row) => `${name} ${n[row]}`))).toEqual(new Set(['=low 160', 'high 240']));
});

test('a large double is an exact id', async () => {
  const table = tableFromArrays({ order: Float64Array.of(1e21, 1e21, 2), product: ['oat', 'rye', 'oat'] });
  expect(getBaskets(await readContent(tableToIPC(table, { format: 'file' })))).toEqual([['oat', 'rye'], ['oat']]);
});
