import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createTempDirectory, runCli, runCliJson } from '../../support/cli.js';
import { createWorkbook } from '../../support/workbook.js';
import { BASKETS, CODED_BASKETS, toCsv, toLongRows } from './support.js';

const tempDirectory = createTempDirectory();
const THRESHOLDS = ['--min-support', '5%', '--min-confidence', '0.3'];

test.each([
  ['baskets', toCsv(BASKETS).repeat(200)],
  ['item numbers', toCsv(CODED_BASKETS, ' ').repeat(200)],
  ['gzipped long form', gzipSync(toCsv([['order', 'product'], ...toLongRows(BASKETS)]))],
  ['a workbook', createWorkbook({ name: 'Data', rows: BASKETS })],
])('%s on standard input gives the rules of the file', (name, input) => {
  const piped = runCli(['mine', '-', ...THRESHOLDS], { input });
  expect(piped).toEqual(runCli(['mine', tempDirectory.write(name, input), ...THRESHOLDS]));
  expect(piped.status).toBe(0);
  expect(piped.stderr).toMatch(/^Read [\d,]+ baskets with 12 items/);
});

test('the load report is on standard error and in --json', () => {
  const args = ['mine', tempDirectory.write('report.csv', 'oat,rye,oat\n\noat\n'), '--min-count', 1];
  const notes = ['Skipped 1 blank line.', 'Merged 1 duplicate item within a basket.'];
  expect(runCli(args).stderr).toContain(['Read 2 baskets with 2 items (csv).', ...notes].join('\n  '));
  expect(runCliJson(args).load).toEqual({ format: 'csv', shape: 'basket', rows: 2, items: 2, notes });
});

test.each([
  ['-', '', 'standard input: There are no rows'],
  ['-', gzipSync(toCsv(BASKETS)).subarray(0, 99), 'standard input: The gzip file is truncated'],
  ['absent.csv', '', 'Cannot read absent.csv: there is no such file'],
])('unreadable input fails with one line (%#)', (path, input, message) => {
  const { status, stdout, stderr } = runCli(['mine', path], { input });
  expect([status, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringContaining(message)]]);
});
