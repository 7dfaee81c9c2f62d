import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { intervals, read } from '../../../dist/node.js';
import { createRandom } from '../../../src/core/random.ts';
import { createTempDirectory, runCli, runCliJson } from '../../support/cli.js';
import { generateNoisyRows } from '../../support/intervals.js';

const { path, write } = createTempDirectory();
const iris = ['intervals', 'examples/iris.csv', '--target', 'class'];
const irisLines = readFileSync('examples/iris.csv', 'utf8').trim().split('\n');
const writeCsv = (name, lines) => write(name, `${lines.join('\n')}\n`);
const noisyPath = writeCsv('noisy.csv', ['a,b,c,d,e,f,g,h,class', ...generateNoisyRows(600, 8, createRandom(2))]);

test('with no thresholds, each class gets a few readable rules', () => {
  const { status, stdout } = runCli(iris);
  expect(status).toBe(0);
  expect(stdout).toMatch(/50 +33% +97% \(85–99\.6\) +petal_width < 1 → class=setosa/);
  expect(stdout.match(/→ class=/g)).toHaveLength(3);
});

test('--count-closed gives the three counts', () => {
  const thresholds = ['--positive', 'virginica', '--min-count', 5, '--max-fp-rate', '10%', '--modalities', 10];
  expect(runCliJson([...iris, ...thresholds, '--count-closed'])).toMatchObject({
    transactions: 150,
    closed: 28_914,
    accurate: 27_879,
    rules: 171,
    complete: true,
  });
});

test('a rule file holds the short form and the closed box', () => {
  runCli([...iris, '--positive', 'setosa', '--min-count', 5, '-o', path('rules.jsonl')]);
  const lines = readFileSync(path('rules.jsonl'), 'utf8').trim().split('\n');
  expect(JSON.parse(lines.at(-1))).toMatchObject({
    antecedent: ['petal_length <= 1.9'],
    box: [
      [4.3, 5.8],
      [2.3, 4.4],
      [1, 1.9],
      [0.1, 0.6],
    ],
    short: [null, null, [null, 1.9], null],
  });
});

test('ids, free text and unlabelled rows are excluded with a note', () => {
  const lines = irisLines.map((line, row) =>
    row ? `${row},seen on walk number ${row} by the lake,${line}` : `id,remark,${line}`,
  );
  const file = writeCsv('extra.csv', [...lines, '151,found by the road one day,5,3,1,0.2,']);
  const { stdout, stderr } = runCli(['intervals', file, '--target', 'class']);
  expect(stdout).toBe(runCli(iris).stdout);
  for (const part of ['"id"', '"remark"', 'Excluded 1 row']) expect(stderr).toContain(part);
});

test.each([
  ['text', '5.1,3.5,oops,0.2,setosa'],
  ['an infinite value', '5.1,3.5,Infinity,0.2,setosa'],
  ['a value too large for a double', '5.1,3.5,1e999,0.2,setosa'],
])('%s in a numeric column is rejected by column and row', (_, line) => {
  const { status, stderr } = runCli(['intervals', writeCsv('bad.csv', irisLines.with(40, line)), '--target', 'class']);
  expect(status).toBe(1);
  expect(stderr).toContain('"petal_length"');
  expect(stderr).toMatch(/(row|line) 41\b/i);
});

test.each([
  [['intervals', 'examples/iris.csv'], 2, /--target.*"class"/],
  [['intervals', 'examples/iris.csv', '--target', 'kind'], 2, /"kind".*"class"/],
  [[...iris, '--positive', 'rose'], 2, /"rose".*"class".*"setosa"/],
  [['intervals', writeCsv('one.csv', irisLines.slice(0, 51)), '--target', 'class'], 1, /"class".*one class "setosa"/],
  [[...iris, '--antecedent-lacks', 'stem'], 2, /"stem"/],
  [[...iris, '--top', 3, '--seed', 3], 2, /--seed does not apply/],
])('%j is rejected', (args, expected, message) => {
  const { status, stderr } = runCli(args);
  expect(stderr).toMatch(message);
  expect(status).toBe(expected);
});

test('a request over --max-rules is rejected with a support that fits', () => {
  const args = [...iris, '--max-rules', 100, '--min-support'];
  const { status, stderr } = runCli([...args, '1%']);
  expect(status).toBe(1);
  const [, support] = /--min-support (\d+%) would fit/.exec(stderr);
  expect(runCliJson([...args, support]).rules).toBeGreaterThan(10);
});

test.each([[['--min-count', 1]], [['--top', 5]], [[]]])('a time limit gives a partial result with %j', (args) => {
  const { status, stdout } = runCli([
    'intervals',
    noisyPath,
    '--target',
    'class',
    ...args,
    '--time-limit',
    0,
    '--json',
  ]);
  expect(status).toBe(3);
  expect(JSON.parse(stdout)).toMatchObject({
    complete: false,
    notes: expect.arrayContaining([expect.stringContaining('time limit')]),
  });
});

test('a run with a time limit is truncated at --max-rules', () => {
  const { status, stdout } = runCli([
    'intervals',
    noisyPath,
    '--target',
    'class',
    '--min-count',
    1,
    '--time-limit',
    600,
    '--max-rules',
    500,
    '--json',
  ]);
  expect([status, JSON.parse(stdout).rules]).toEqual([3, 500]);
});

test('a large table gets fewer modalities, and a note', () => {
  const file = writeCsv('large.csv', ['a,b,c,d,e,f,class', ...generateNoisyRows(6000, 6, createRandom(3))]);
  const { notes, thresholds } = runCliJson(['intervals', file, '--target', 'class', '--top', 3]);
  expect(notes.join()).toContain(`to ${thresholds.modalities} modalities`);
});

test('an unbounded search can be aborted', async () => {
  const controller = new AbortController();
  const options = {
    target: 'class',
    minCount: 1,
    maxRules: 1e9,
    signal: controller.signal,
    onProgress: () => controller.abort(),
  };
  await expect(intervals(await read(noisyPath), options)).rejects.toMatchObject({ name: 'AbortError' });
});

test('--why takes a rule as it is listed, and names the false-positive limit that it misses', () => {
  const why = ['--why', 'petal_length >= 4.8 → virginica: 55 rows, 89% (33% overall)'];
  expect(runCli([...iris, ...why]).stdout).toContain('was kept');
  expect(runCli([...iris, ...why, '--max-fp-rate', '5%']).stdout).toMatch(/6 false positives.*maximum is 5/);
});

test('an empty result has a note with advice', () => {
  const { status, stderr } = runCli([...iris, '--min-count', 51]);
  expect([status, stderr]).toEqual([0, expect.stringContaining('No rule meets the thresholds')]);
});

test.each([
  [Infinity, /"x".*row 31\b.*infinite/],
  ['oops', /"x".*row 31\b.*"oops"/],
])('the library rejects %s among the numbers of a record', async (x, message) => {
  const records = Array.from({ length: 60 }, (_, row) => ({ x: row === 30 ? x : row / 7, kind: row % 2 ? 'a' : 'b' }));
  await expect(intervals(records, { target: 'kind' })).rejects.toThrow(message);
});
