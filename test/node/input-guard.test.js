import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { evaluate, mine, mineItemsets, read, select, writeItemsets, writeReport, writeRules } from '../../dist/node.js';
import { createTempDirectory } from '../support/cli.js';

const temp = createTempDirectory();
const BASKETS = 'oat,rye\noat,rye,fig\noat\nrye,fig\n';
const OVERWRITE_ERROR = { name: 'UsageError', code: 'output-is-input' };

test('no writer replaces data that was read, under any name', async () => {
  const path = temp.write('data.csv', BASKETS);
  symlinkSync(path, temp.path('link.html'));
  const data = await read(path);
  const rules = await mine(data, { minCount: 1 });
  await expect(writeRules(rules, path)).rejects.toMatchObject(OVERWRITE_ERROR);
  await expect(writeItemsets(await mineItemsets(data, { minCount: 1 }), path)).rejects.toMatchObject(OVERWRITE_ERROR);
  await expect(writeReport(temp.path('link.html'), [{ name: 'shop', rules }])).rejects.toMatchObject(OVERWRITE_ERROR);
  expect(readFileSync(path, 'utf8')).toBe(BASKETS);
});

test('a rule file is replaced by new rules, but not by its own', async () => {
  const data = await read(temp.write('shop.csv', BASKETS));
  const [mined, path] = [await mine(data, { minCount: 1 }), temp.path('rules.csv')];
  await writeRules(mined, path);
  const rules = await read(path);
  for (const derived of [rules, await select(rules, { top: 1, by: 'lift' }), await evaluate(rules, data)])
    await expect(writeRules(derived, path)).rejects.toMatchObject(OVERWRITE_ERROR);
  await writeRules(
    mined.filter((rule) => rule === 0),
    path,
  );
  expect((await read(path)).size).toBe(1);
});

test('nothing is written into a directory that was read', async () => {
  mkdirSync(temp.path('parts'));
  const columnData = [{ name: 'items', data: [['oat', 'rye'], ['oat']] }];
  temp.write('parts/0.parquet', new Uint8Array(parquetWriteBuffer({ columnData })));
  const rules = await mine(await read(temp.path('parts')), { minCount: 1 });
  await expect(writeRules(rules, temp.path('parts/rules.parquet'))).rejects.toMatchObject({ code: 'output-in-input' });
});
