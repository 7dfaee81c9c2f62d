// The checks that the command makes before it starts Spark.
import { expect, it } from 'vitest';
import { createTempDirectory, runCli } from '../support/cli.js';

const scratch = createTempDirectory();
const baskets = scratch.write('baskets.dat', '1 2\n');
const runSpark = (...args) => runCli(['spark', ...args], { env: { PATH: scratch.directory } });

it.for([
  [[baskets, '--top', 5], '--top does not apply to Spark jobs'],
  [[baskets, '--negate', 'all'], '--negate does not apply to Spark jobs'],
  [[baskets, '--consensus', 5], '--consensus does not apply to Spark jobs'],
  [[baskets, '--target', 'a'], '--target does not apply to baskets'],
  [[baskets, '--min-support', 0.1], '--min-support does not apply with --min-count'],
  [[baskets, '-o', 'rules.parquet'], 'use --rules DIR'],
  [[baskets, '--rules', scratch.directory], 'is not empty'],
  [[baskets, '--print-sql', '--master', 'yarn'], '--print-sql does not apply with --master'],
  [[baskets, '--min-length', 3, '--max-length', 2], 'is more than --max-length'],
  [[baskets, '--max-length', 1], 'must be at least 2'],
  [[baskets, baskets], 'Name one input'],
  [['sales'], 'Set --from to parquet, csv, text or table'],
  [['sales.csv'], 'Specify the shape of the data'],
  [['sales.csv', '--id', 'receipt'], 'requires both --id and --item'],
  [['sales.parquet', '--shape', 'basket'], 'Set --item to the column of baskets'],
])('rejects %j', ([args, message]) => {
  const { status, stderr } = runSpark(...args, '--min-count', 1);
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});

it('requires a minimum support', () => {
  expect(runSpark(baskets)).toMatchObject({ status: 2, stderr: expect.stringContaining('--min-support') });
});

it('explains how to install Spark', () => {
  expect(runSpark(baskets, '--min-count', 1)).toMatchObject({ status: 1, stderr: expect.stringContaining('pyspark') });
});

it('names a missing input before it looks for Spark', () => {
  expect(runSpark('absent.dat', '--min-count', 1).stderr).toContain('Cannot read absent.dat');
});
