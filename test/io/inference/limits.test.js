// Unbounded sources verify that reading throws at the limit, without consuming further input.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { afterEach, expect, test } from 'vitest';
import { LimitError } from '../../../src/core/errors.js';
import { formatCount } from '../../../src/core/text.js';
import { LIMITS } from '../../../src/data/limits.js';
import { readSource } from '../../../src/io/read.js';
import { sourceOf } from '../../../src/io/source.js';
import { createWorkbook } from '../../support/workbook.js';
import { joinLines, readContent } from './support.js';

const DEFAULT_LIMITS = { ...LIMITS };
afterEach(() => Object.assign(LIMITS, DEFAULT_LIMITS));

function createUnboundedSource(prefix, createChunk, size) {
  async function* generateChunks() {
    yield Buffer.from(prefix);
    for (let index = 0; index < 2000; index++) yield Buffer.from(createChunk(index));
    throw new Error('The reader consumed 2,000 chunks without throwing LimitError.');
  }
  return { name: 'data', size, chunks: generateChunks() };
}

async function expectLimitError(limit, source) {
  const error = await readSource(source).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(LimitError);
  expect(error.message).toContain(`limit of ${formatCount(LIMITS[limit])} `);
}

const createArray = (count, createEntry, batchIndex = 0) =>
  Array.from({ length: count }, (_, index) => createEntry(batchIndex * count + index));
const names = createArray(LIMITS.columns + 1, (index) => `c${index}x`);
const gzipped = gzipSync('oat,rye\noat\n'.repeat(20_000));

test.each([
  ['lineLength', 'text with no line end', () => createUnboundedSource('oat,', () => 'rye,'.repeat(16_384))],
  ['lineLength', 'numbers with no line end', () => createUnboundedSource('1 2\n', () => '123 '.repeat(16_384))],
  [
    'lineLength',
    'an unclosed quote',
    () => createUnboundedSource('oat,rye\n"', () => `${'x'.repeat(63)}\n`.repeat(1024)),
  ],
  ['columns', 'CSV', () => sourceOf('data', joinLines([names, names.map(() => 1.5)]))],
  [
    'columns',
    'ARFF',
    () =>
      createUnboundedSource('@relation r\n', (index) =>
        joinLines(createArray(2000, (entryIndex) => `@attribute a${entryIndex} real`, index)),
      ),
  ],
  [
    'columns',
    'JSON keys',
    () =>
      createUnboundedSource(
        '{"a":1}\n',
        (index) => `{${createArray(5000, (entryIndex) => `"k${entryIndex}":1`, index)}}\n`,
      ),
  ],
  [
    'wholeFileBytes',
    'Parquet',
    () => createUnboundedSource('PAR1\x15', () => Buffer.alloc(65_536), LIMITS.wholeFileBytes + 1),
  ],
])('%s: %s', (limit, _, source) => expectLimitError(limit, source()));

// Reaching these takes gigabytes, so the limits are lowered.
test.each([
  [
    'distinctLabels',
    'baskets',
    () =>
      createUnboundedSource('oat,rye\noat\n'.repeat(200), (index) =>
        joinLines(createArray(999, (entryIndex) => `oat,i${entryIndex}`, index)),
      ),
  ],
  [
    'distinctLabels',
    'long form',
    () =>
      createUnboundedSource('order,item\n', (index) =>
        joinLines(createArray(999, (entryIndex) => `${entryIndex},oat`, index)),
      ),
  ],
  [
    'distinctLabels',
    'small item numbers',
    () =>
      createUnboundedSource('1 2\n1\n', (index) =>
        joinLines(createArray(999, (entryIndex) => `1 ${entryIndex}`, index)),
      ),
  ],
  [
    'distinctLabels',
    'large item numbers',
    () =>
      createUnboundedSource('1 2\n1\n', (index) =>
        joinLines(createArray(999, (entryIndex) => `1 ${1e9 + entryIndex}`, index)),
      ),
  ],
  ['cells', 'baskets', () => createUnboundedSource('', () => 'oat,rye\noat\n'.repeat(999))],
  ['cells', 'item numbers', () => createUnboundedSource('', () => '1 2\n1\n'.repeat(999))],
  ['cells', 'a table', () => createUnboundedSource('a,b\n', () => '1.5,x\n'.repeat(999))],
  [
    'cells',
    'Parquet',
    () =>
      sourceOf(
        'data',
        new Uint8Array(parquetWriteBuffer({ columnData: [{ name: 'a', data: createArray(60_000, () => 1) }] })),
      ),
  ],
  ['unpackedBytes', 'gzip', () => createUnboundedSource(gzipped, () => gzipped)],
  ['documentBytes', 'a JSON array', () => createUnboundedSource('[["oat"]', () => ',["oat"]'.repeat(999))],
  [
    'documentBytes',
    'a workbook',
    () => sourceOf('data', createWorkbook({ name: 'A', rows: createArray(2000, () => ['oat', 'rye']) })),
  ],
])('a lowered %s: %s', (limit, _, source) => {
  LIMITS[limit] = 50_000;
  return expectLimitError(limit, source());
});

test('a gzip file with an excessive compression ratio', () => {
  LIMITS.documentBytes = 50_000;
  return expectLimitError('unpackedRatio', sourceOf('data', gzipSync(Buffer.alloc(5_000_000, '\n'))));
});

test('one JSON array may be longer than any line', async () => {
  LIMITS.lineLength = 50_000;
  expect((await readContent(JSON.stringify(createArray(20_000, () => ['oat', 'rye'])))).size).toBe(20_000);
});

test('the manual states every limit', () => {
  const manual = readFileSync(new URL('../../../docs/input.md', import.meta.url), 'utf8');
  for (const amount of Object.values(DEFAULT_LIMITS)) expect(manual).toContain(`| ${formatCount(amount)} `);
});
