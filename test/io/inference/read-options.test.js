import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { analyze, intervals, mine, writeReport, writeRules } from '../../../dist/node.js';
import { toDataset } from '../../../src/io/inference/to-dataset.js';
import { decodeReport, splitReportPage } from '../../../src/io/report/report.js';
import { createTempDirectory } from '../../support/cli.js';
import { readContent, TABLE, toCsv, toRows } from './support.js';

const tempDirectory = createTempDirectory();
const TABLE_CSV = toCsv(toRows(TABLE));
const READ_OPTIONS = { missing: ['private marker'] };

test('a dataset stores only its shape options, so it can be cloned with them', async () => {
  const data = await readContent(TABLE_CSV, { ...READ_OPTIONS, encoding: 'utf-8', onProgress() {} });
  expect(data.readOptions).toEqual(READ_OPTIONS);
  const clone = structuredClone(data);
  expect(await toDataset(clone, READ_OPTIONS)).toBe(clone);
  for (const options of [{ missing: ['other'] }, { foldCase: true }]) {
    await expect(toDataset(clone, options)).rejects.toThrow(expect.objectContaining({ code: 'read-option-changed' }));
  }
});

test.each([
  ['mine', mine],
  ['intervals', intervals],
])(
  'read options reach no report of %s, and its rules only as the record of missing markers',
  async (name, findRules) => {
    const data = await readContent(TABLE_CSV, READ_OPTIONS);
    const options = { ...READ_OPTIONS, target: 'result', minCount: 5 };
    const rules = await findRules(data, options);
    expect(rules.size).toBeGreaterThan(0);
    const outputs = [JSON.stringify([data.load, rules.info, await analyze(rules)])];
    for (const extension of ['jsonl', 'csv', 'parquet']) {
      const path = tempDirectory.path(`${name}.${extension}`);
      await writeRules(rules, path);
      outputs.push(readFileSync(path, 'latin1'));
    }
    const reportPath = tempDirectory.path(`${name}.html`);
    await writeReport(reportPath, [{ name, rules, data }]);
    const [, payload] = splitReportPage(readFileSync(reportPath, 'utf8'));
    expect(JSON.stringify(await decodeReport(payload))).not.toMatch(/private marker|readOptions/);
    // CSV doubles the quotes of the header, and JSON Lines escapes them.
    const recordedMarkers = /(""|\\"|")missing\1:\[\1private marker\1\]/g;
    for (const output of outputs) {
      expect(output).toMatch(recordedMarkers);
      expect(output.replace(recordedMarkers, '')).not.toMatch(/private marker|readOptions/);
    }
  },
);
