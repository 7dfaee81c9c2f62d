// A corrupted file gives a valid dataset or a one-line error.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { RulescopeError } from '../../../src/core/errors.js';
import { createRandom } from '../../../src/core/random.js';
import {
  BASKETS,
  CODED_BASKETS,
  ITEMS,
  joinLines,
  prependIds,
  readContent,
  TABLE,
  toCsv,
  toLongRows,
  toOneHotRows,
  toRows,
} from './support.js';

const readFixture = (name) => readFileSync(new URL(`../../fixtures/${name}`, import.meta.url));
const sampleBaskets = BASKETS.slice(0, 9);

const SAMPLES = {
  'baskets.csv': toCsv(prependIds(sampleBaskets)),
  'lists.csv': toCsv([['id', 'items'], ...prependIds(sampleBaskets.map((basket) => [JSON.stringify(basket)]))]),
  'long.csv': toCsv([
    ['order', 'date', 'product', 'qty'],
    ...toLongRows(sampleBaskets, (id, item) => [id, `2024-01-${id % 9}`, item, 1]),
  ]),
  'onehot.tsv': toCsv([['id', ...ITEMS], ...prependIds(toOneHotRows(sampleBaskets))], '\t'),
  'table.csv': toCsv(toRows(TABLE).slice(0, 8), ';'),
  'fimi.dat': toCsv(CODED_BASKETS.slice(0, 9), ' '),
  'spmf.txt': '@CONVERTED_FROM_TEXT\n@ITEM=1=oat\n@ITEM=2=rye\n1 2 3\n2 99999999\n1\n',
  'dense.arff':
    "@relation r\n@attribute a real\n@attribute 'b c' {x,'y z'}\n@attribute d string\n@data\n1.5,x,p\n?,'y z',q\n",
  'sparse.arff': readFixture('cases/sparse-first-value.arff'),
  'records.jsonl': joinLines(
    sampleBaskets.map((items, id) => JSON.stringify({ id, shop: { size: 1.5 }, lines: items.map((sku) => ({ sku })) })),
  ),
  'baskets.json': JSON.stringify(sampleBaskets),
  'baskets.csv.gz': gzipSync(toCsv(sampleBaskets)),
  'table.parquet': readFixture('containers/snappy.parquet'),
  'parts.xlsx': unzipSync(readFixture('containers/xlsxwriter.xlsx'), {
    filter: ({ name }) => /^xl.(?!theme)/.test(name),
  }),
  'table.xlsx': readFixture('containers/openpyxl.xlsx'),
};
const TOKENS = [
  ...'"\'\\,;\t|{}[]()@%#:? \n\r-.e09\0\x1f',
  '\n\n',
  '""',
  'NA',
  'null',
  '1e999',
  '@data',
  '__proto__',
  '\ufeff',
];
const OPTIONS = [
  {},
  {},
  {},
  { header: 'no' },
  { header: 'yes' },
  { target: '2' },
  { id: ['1'] },
  { itemSeparator: ',' },
  { ignoreColumns: ['1'] },
  ...['basket', 'long', 'onehot', 'table'].map((shape) => ({ shape })),
];
const ROUNDS = Number(process.env.RULESCOPE_ROUNDS ?? 400);

function mutateBytes(bytes, randomInt) {
  const offset = randomInt(bytes.length);
  const splice = (inserted, removed) =>
    Buffer.concat([bytes.subarray(0, offset), Buffer.from(inserted), bytes.subarray(offset + removed)]);
  const mutations = [
    () => bytes.subarray(0, offset),
    () => splice([randomInt(256)], 1),
    () => splice('', 1 + randomInt(20)),
    () => splice(bytes.subarray(randomInt(bytes.length)).subarray(0, 30), 0),
    () => splice(TOKENS[randomInt(TOKENS.length)], 0),
    () => splice(TOKENS[randomInt(TOKENS.length)], 1),
  ];
  return mutations[randomInt(mutations.length)]();
}

function mutateRepeatedly(sample, randomInt) {
  let bytes = Buffer.from(sample);
  for (let remaining = 1 + randomInt(3); remaining > 0; remaining--) bytes = mutateBytes(bytes, randomInt);
  return bytes;
}

/** Changes one value in a workbook's XML, which stays well-formed inside a valid archive. */
function mutatePart(parts, randomInt) {
  const name = Object.keys(parts)[randomInt(Object.keys(parts).length)];
  const pieces = String(Buffer.from(parts[name])).split(/((?<==")[^"]*|(?<=<v>)[^<]*)/);
  const values = ['', '0', '-1', '1.5', '1e999', '99999999999', 'x', 's', 'b', 'A1', 'ZZZZ1', '__proto__'];
  pieces[1 + 2 * randomInt(pieces.length >> 1)] = values[randomInt(values.length)];
  return Buffer.from(zipSync({ ...parts, [name]: Buffer.from(pieces.join('')) }, { level: 0 }));
}

function isValidDataset({ kind, size, columns, offsets, items, conditions }) {
  const isValidColumn = ({ values, codes, categories }) =>
    (values ?? codes).length === size &&
    (values?.every((value) => Math.abs(value) !== Infinity) ??
      codes.every((code) => code >= -1 && code < categories.length));
  if (kind === 'table')
    return columns.every(isValidColumn) && new Set(columns.map(({ name }) => name)).size === columns.length;
  const isValidBasket = (end, index) => new Set(items.subarray(offsets[index], end)).size === end - offsets[index];
  return (
    offsets[size] === items.length &&
    offsets.subarray(1).every(isValidBasket) &&
    items.every((item) => item in conditions)
  );
}

test.each(Object.keys(SAMPLES))('%s', async (name) => {
  const random = createRandom(4);
  const randomInt = (limit) => Math.floor(random() * limit);
  let errorCount = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const bytes =
      name === 'parts.xlsx' ? mutatePart(SAMPLES[name], randomInt) : mutateRepeatedly(SAMPLES[name], randomInt);
    const options = OPTIONS[randomInt(OPTIONS.length)];
    const result = await readContent(bytes, options, name).catch((error) => error);
    const input = JSON.stringify([round, options, bytes.toString('latin1', 0, 600)]);
    if (result instanceof Error) {
      expect(result, `${result.stack}\n${input}`).toBeInstanceOf(RulescopeError);
      expect(result.message, input).toMatch(/^(?:(?!undefined).)+$/);
      errorCount++;
    } else {
      expect(result.size > 0 && isValidDataset(result), input).toBe(true);
    }
  }
  expect(errorCount).toBeGreaterThan(0);
});
