import { execFile } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { analyze, mine, read } from '../../dist/node.js';
import { cliPath, createTempDirectory, getDataPath, root, runCli, runCliJson } from '../support/cli.js';
import { runDuckDb } from '../support/duckdb.js';
import { startCluster } from './cluster.js';
import { expectSameCorrelations, expectSameRules, SPECIAL_LABELS } from './support.js';

const scratch = createTempDirectory();
let cluster;
beforeAll(async () => {
  // These jobs are too short to benefit from the optimising compiler.
  cluster = await startCluster({ JAVA_TOOL_OPTIONS: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' });
});
afterAll(() => cluster?.stop());

/** The daemons log to this process, so it must not block while a job runs. */
function runProgram(program, args) {
  return new Promise((resolve) => {
    const settings = { env: cluster.env, cwd: scratch.directory, maxBuffer: 2 ** 28 };
    execFile(program, args.map(String), settings, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

const runSpark = (...args) => runProgram(process.execPath, [cliPath, 'spark', '--json', ...args]);
const runOnCluster = (...args) => runSpark('--master', cluster.master, ...args);

/** Checks a job's rules and study against those of the local miner. */
async function expectAsLocal({ status, stdout, stderr }, directory, data, options) {
  expect(status, stderr).toBe(0);
  const [summary, rules] = [JSON.parse(stdout), await mine(data, options)];
  expect(summary).toMatchObject({ transactions: rules.n, rules: rules.size, complete: true });
  expectSameRules(await read(scratch.path(directory)), rules);
  expectSameCorrelations(summary.correlation, (await analyze(rules)).correlation);
}

async function expectFailure(job, message) {
  const { status, stdout, stderr } = await job;
  expect([status, stdout, stderr]).toEqual([1, '', expect.stringMatching(message)]);
  rmSync(dirname(/log is in (.*)\.$/m.exec(stderr)[1]), { recursive: true });
}

const specialBaskets = await fc.sample(fc.shuffledSubarray(SPECIAL_LABELS, { minLength: 1, maxLength: 7 }), {
  seed: 3,
  numRuns: 300,
});
const SPECIAL_NAME = `it's "é"; -- $\{env:HOME} \`x\` [a]{b}*\\ %20 $(y)`;
const mushroom = getDataPath('fimi/mushroom.dat');

/** Writes a wrapper that runs `script` before Node. A worker's arguments are its file and its step. */
function createNodeWrapper(name, script) {
  const path = scratch.write(name, `#!/bin/sh\n${script}\nexec '${process.execPath}' "$@"`);
  chmodSync(path, 0o755);
  return path;
}

it('reads and mines retail once, for both the rules and the report', async () => {
  const retail = getDataPath('fimi/retail.dat');
  const node = createNodeWrapper('node-that-logs', `echo $2 >> '${scratch.path('steps')}'`);
  const job = await runOnCluster(retail, '--min-count', 9, '--rules', 'retail', '-o', 'retail.html', '--node', node);
  await expectAsLocal(job, 'retail', await read(retail), { minCount: 9 });
  expect(readFileSync(scratch.path('retail.html'), 'utf8')).toContain('id="report">rulescope-report');
  const steps = readFileSync(scratch.path('steps'), 'utf8').trim().split('\n');
  const expectedSteps = ['read', 'plan', 'project', 'mine', 'answer', 'rules', 'study', 'merge'];
  expect(steps.filter((step, index) => step !== steps[index - 1])).toEqual(expectedSteps);
});

it('mines mushroom although an executor is killed in mid-job', async () => {
  // The first task of the step "answer" kills the executor that started it, with its cache and its shuffle files.
  const node = createNodeWrapper(
    'node that kills',
    `if [ "$2" = answer ] && mkdir '${scratch.path('killed')}' 2>/dev/null; then
  ps -ww -o args= -p $PPID > '${scratch.path('killed/who')}'
  kill -9 $PPID
fi`,
  );
  const job = await runOnCluster(mushroom, '--min-support', '20%', '--rules', 'mushroom', '--node', node);
  expect(readFileSync(scratch.path('killed/who'), 'utf8')).toContain('CoarseGrainedExecutorBackend');
  await expectAsLocal(job, 'mushroom', await read(mushroom), { minSupport: '20%' });
});

it('mines class rules from a CSV table, which the local commands apply', async () => {
  const table = join(root, 'examples/mushroom.csv');
  const job = await runOnCluster(
    table,
    '--target',
    'Class',
    '--min-count',
    200,
    '--max-length',
    4,
    '--rules',
    'classes',
  );
  await expectAsLocal(job, 'classes', await read(table), { target: 'Class', minCount: 200, maxLength: 4 });
  runCliJson(['evaluate', scratch.path('classes'), table, '-o', scratch.path('recounted.jsonl')]);
  expectSameRules(await read(scratch.path('recounted.jsonl')), await read(scratch.path('classes')));
});

it('keeps special characters in labels, paths and column names as data, in Parquet on local Spark', async () => {
  const schema = [
    { name: 'root', num_children: 1 },
    { name: SPECIAL_NAME, repetition_type: 'REQUIRED', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { name: 'element', repetition_type: 'REQUIRED', type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  ];
  const baskets = [...specialBaskets, [], ['return\r\nhere', 'null']];
  const bytes = parquetWriteBuffer({ schema, columnData: [{ name: SPECIAL_NAME, data: baskets }] });
  const path = `${SPECIAL_NAME}.parquet`;
  mkdirSync(scratch.path(path));
  scratch.write(`${path}/part.parquet`, Buffer.from(bytes));
  const limits = ['--min-count', 1, '--max-length', 4, '--max-consequent', 'all'];
  const job = await runSpark(path, '--item', SPECIAL_NAME, ...limits, '--rules', SPECIAL_NAME);
  await expectAsLocal(job, SPECIAL_NAME, baskets, { minCount: 1, maxLength: 4, maxConsequent: 'all' });
});

it('reads typed ids, typed items and returns in Parquet as the local reader does', async () => {
  const path = scratch.path('typed.parquet');
  runDuckDb(
    `COPY (SELECT
      ['é', 'e' || chr(769), ' é', 'b', ''][i % 5 + 1] AS shop,
      ['\\xFF'::BLOB, '\\xFE'::BLOB, 'a'::BLOB][i % 3 + 1] AS card,
      TIMESTAMPTZ '2024-07-01 00:00:00+00' + to_microseconds(i % 2) AS paid,
      ['0'::DOUBLE, '-0.0'::DOUBLE, 'NaN'::DOUBLE, 2.5][i // 100 + 1] AS till,
      ['1', '1.5', '12345678901234567890.25', '12345678901234567890.5', '0.0000001', '0', NULL][i % 7 + 1]::DECIMAL(38, 18) AS item,
      i % 11 - 2 AS Quantity
    FROM range(400) t(i)) TO '${path}'`,
    [],
  );
  const job = await runOnCluster(
    path,
    '--id',
    'shop,card,paid,till',
    '--item',
    'item',
    '--min-count',
    1,
    '--rules',
    'typed',
  );
  const data = await read(path, { id: ['shop', 'card', 'paid', 'till'], item: 'item' });
  await expectAsLocal(job, 'typed', data, { minCount: 1 });
});

const quoteCell = (text) => `"${text.replaceAll('"', '""')}"`;

it('prints a job for special characters in labels in long CSV, and studies its output', async () => {
  const rows = specialBaskets.flatMap((items, index) =>
    items.map((item) => `${index % 7},${Math.floor(index / 7)},${quoteCell(item)}\n`),
  );
  const path = scratch.write('long.csv', `shop,receipt,${quoteCell(SPECIAL_NAME)}\n,1,null\n${rows.sort().join('')}`);
  const args = [
    path,
    '--id',
    'shop,receipt',
    '--item',
    SPECIAL_NAME,
    '--min-count',
    3,
    '--antecedent-lacks',
    'say "hi"',
  ];
  const printed = runCli(['spark', ...args, '--rules', scratch.path('long'), '--print-sql']);
  const worker = /--files (\S+)/.exec(printed.stderr)[1];
  const sparkArgs = ['--master', cluster.master, '--files', worker, '-f', scratch.write('job.sql', printed.stdout)];
  const submitted = await runProgram(join(cluster.home, 'bin/spark-sql'), sparkArgs);
  expect(submitted.status, submitted.stderr).toBe(0);
  const job = await runSpark(...args, '--job-output', scratch.write('job.out', submitted.stdout));
  await expectAsLocal(job, 'long', specialBaskets, { minCount: 3, antecedentLacks: ['say "hi"'] });
  expect(job.stderr).toContain('Excluded 1 row with no id.');
});

it('reads a Spark table, with Node shipped in an archive', async () => {
  const columns = 'id % 2 = 0 AS even, 9007199254740993 + id % 3 AS big, nullif(id % 4, 1) AS small';
  const setup = scratch.write('setup.sql', `CREATE TEMPORARY VIEW \`my rows\` AS SELECT ${columns} FROM range(50);`);
  const rows = Array.from({ length: 50 }, (_, id) => [
    `even=${id % 2 === 0}`,
    `big=${9007199254740993n + BigInt(id % 3)}`,
    ...(id % 4 === 1 ? [] : [`small=${id % 4}`]),
  ]);
  mkdirSync(scratch.path('runtime'));
  createNodeWrapper('runtime/node', '');
  await runProgram('tar', ['-czf', 'node.tar.gz', '-C', 'runtime', 'node']);
  const table = ['`my rows`', '--from', 'table', '--shape', 'table', '--categorical', 'big,small'];
  const limits = ['--min-count', 1, '--min-confidence', 0, '--rules', 'table', '--node', './runtime/node'];
  const job = await runOnCluster(...table, ...limits, '--', '-i', setup, '--archives', 'node.tar.gz#runtime');
  await expectAsLocal(job, 'table', rows, { minCount: 1, minConfidence: 0 });
});

it("fails with the worker's message while it writes, and leaves nothing that looks complete", async () => {
  const limits = ['--min-support', '20%', '--max-rules', 20_000];
  const job = runOnCluster(mushroom, ...limits, '--rules', 'failed', '-o', 'failed.html');
  await expectFailure(job, /^rulescope: At a count of 1,625, one of \d groups has too many rules/);
  expect(['failed/_SUCCESS', 'failed.html'].filter((name) => existsSync(scratch.path(name)))).toEqual([]);
  expect(runCli(['analyze', scratch.path('failed')]).status).toBe(1);
});

it('does not overwrite a non-empty directory given as a URI', async () => {
  mkdirSync(scratch.path('taken'));
  scratch.write('taken/existing.txt', 'mine');
  const job = runOnCluster(mushroom, '--min-support', '50%', '--rules', `file://${scratch.path('taken')}`);
  await expectFailure(job, /is not empty/);
  expect(readdirSync(scratch.path('taken'))).toEqual(['existing.txt']);
});
