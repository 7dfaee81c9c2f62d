import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as library from '../../src/node/index.js';
import { createTempDirectory } from '../support/cli.js';
import { collectBytes } from './rules/support.js';

const tempDirectory = createTempDirectory();
const baskets = [['oat', 'rye'], ['oat', 'rye'], ['oat']];
const rules = await library.mine(baskets);
const itemsets = await library.mineItemsets(baskets);
const study = await library.analyze(rules);
const csvPath = tempDirectory.path('output.csv');

const functions = { ...library, encodeRules: (...args) => collectBytes(library.encodeRules(...args)) };
const VALID_ARGUMENTS = {
  read: ['examples/iris.csv', {}],
  readSource: [library.sourceOf('baskets.csv', 'oat,rye\n'), {}],
  encodeRules: [rules, 'csv', {}],
  writeRules: [rules, csvPath, {}],
  writeItemsets: [itemsets, csvPath, {}],
  writeReport: [tempDirectory.path('report.html'), [{ name: 'shop', rules }], {}],
  writeCharts: [tempDirectory.path('charts'), { rules, study }, {}],
};

test.each(Object.entries(VALID_ARGUMENTS))('%s rejects invalid arguments before it writes', async (name, args) => {
  const invalidOptions = [null, 5, 'csv', { unknownOption: 1 }, { signal: 1 }, { onProgress: 1 }];
  for (const index of args.keys()) {
    for (const value of index === args.length - 1 ? invalidOptions : [undefined, null, 5, '', {}, [], [{}]]) {
      const description = `argument ${index}: ${JSON.stringify(value)}`;
      await expect(functions[name](...args.with(index, value)), description).rejects.toThrow(library.UsageError);
    }
  }
  expect(readdirSync(tempDirectory.directory)).toEqual([]);
});

test('rules, itemsets and studies are not interchangeable', async () => {
  await expect(library.writeRules(itemsets, csvPath)).rejects.toThrow(library.UsageError);
  await expect(library.writeItemsets(rules, csvPath)).rejects.toThrow(library.UsageError);
  await expect(library.writeCharts(csvPath, study)).rejects.toThrow(library.UsageError);
  await expect(library.writeCharts(csvPath, { study })).rejects.toThrow(library.UsageError);
  await expect(library.writeReport(csvPath, [{ name: 'shop', rules, study: rules }])).rejects.toThrow(
    library.UsageError,
  );
});

test.each([undefined, null, 5, {}])('the synchronous functions reject %j', (value) => {
  expect(() => library.sourceOf('baskets.csv', value)).toThrow(library.UsageError);
  expect(() => library.sourceOf(value, 'oat')).toThrow(library.UsageError);
  expect(() => library.graphml(value)).toThrow(library.UsageError);
  expect(() => library.correlationCsv(value)).toThrow(library.UsageError);
});

test('an error from read() names the file, and keeps its code and parameters', async () => {
  const path = 'test/fixtures/release-0.1.0/interval.csv';
  const error = await library.read(path, { shape: 'rules', delimiter: '|' }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(library.InputError);
  expect(error.message.startsWith(`${path}: `)).toBe(true);
  expect(error).toMatchObject({ code: error.cause.code, params: error.cause.params });
});
