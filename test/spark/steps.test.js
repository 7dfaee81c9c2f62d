// The workers' steps, joined by plain pipes that shuffle as Spark would.
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatNote } from '../../src/core/diagnostics.ts';
import { hashInt32 } from '../../src/core/random.ts';
import { analyze, mine, readSource, sourceOf, UsageError } from '../../src/index.ts';
import { analyzeJobOutput } from '../../src/spark/job-output.ts';
import { END_MARK } from '../../src/spark/job-sql.ts';
import { FAILURE_MARK, formatFailureLine } from '../../src/spark/lines.ts';
import { decodeMessage, encodeMessage, gatherTrees, sliceTree } from '../../src/spark/messages.ts';
import { addShippedFile } from '../../src/spark/shipped-files.ts';
import { runStep } from '../../src/spark/steps/index.ts';
import { splitGroups } from '../../src/spark/steps/plan.ts';
import { createNoiseBaskets, createWeakPairBaskets } from '../support/baskets.js';
import { isContradictory } from '../support/brute-force.js';
import { createTempDirectory } from '../support/cli.js';
import { expectSameCorrelations, expectSameRules, SPECIAL_LABELS } from './support.js';

async function* toAsyncIterable(entries) {
  yield* entries;
}

async function pipeThroughStep(step, lines, settings) {
  const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(''));
  const rows = [];
  // The chunk boundary may fall inside a character.
  const chunks = toAsyncIterable([bytes.subarray(0, bytes.length >> 1), bytes.subarray(bytes.length >> 1)]);
  for await (const row of runStep(step, chunks, settings)) rows.push(...row.split('\n').slice(0, -1));
  return rows;
}

const getMessage = (row) => row.split('\t')[1];

/** Returns the schema line of the JSON `record`, whose values are strings or arrays of strings. */
function formatSchema(record) {
  const entries = Object.entries(JSON.parse(record));
  const types = entries.map(([name, value]) => `${name}:${Array.isArray(value) ? 'array<string>' : 'string'}`);
  return JSON.stringify({ names: entries.map(([name]) => name), type: `struct<${types}>` });
}

/** Runs `step` on the two halves of `lines`, each after `header`. */
async function runOnPartitions(step, lines, settings, header = []) {
  const partitions = [lines.slice(0, lines.length >> 1), lines.slice(lines.length >> 1)].filter(({ length }) => length);
  return (await Promise.all(partitions.map((part) => pipeThroughStep(step, [...header, ...part], settings)))).flat();
}

async function readInput(lines, settings, schema) {
  if (settings.shape === 'basket' && !settings.item) return runOnPartitions('read', lines, settings);
  const header = [schema ?? formatSchema(lines[0])];
  if (settings.shape !== 'long') return runOnPartitions('read', lines, settings, header);
  const groups = Map.groupBy(await runOnPartitions('lines', lines, settings, header), (row) => row.split('\t')[0]);
  return runOnPartitions(
    'read',
    Array.from(groups, ([key, rows]) => `[${key !== '[]'},${rows.map(getMessage)}]`),
    settings,
  );
}

/** Runs the whole job on the rows of two partitions. */
async function runJob(lines, settings, schema) {
  const read = await readInput(lines, settings, schema);
  const shuffleAndRun = (name, rows, first = '') =>
    pipeThroughStep(
      name,
      rows.toSorted().map((row, index) => `${index === 0 ? first : ''}\t${row}`),
      settings,
    );
  const selectByKey = (key) => read.filter((row) => row.startsWith(key));
  const [plan] = (await shuffleAndRun('plan', selectByKey('1'))).map(getMessage);
  let itemsets = selectByKey('0');
  for (const name of ['project', 'mine', 'answer']) itemsets = await shuffleAndRun(name, itemsets, plan);
  const writtenRules = (await shuffleAndRun('rules', itemsets, plan)).flatMap((row) => JSON.parse(getMessage(row)));
  const outputLines = [
    plan,
    ...(await shuffleAndRun('merge', await shuffleAndRun('study', itemsets, plan), plan)).map(getMessage),
    END_MARK,
  ];
  return {
    rules: writtenRules.map(({ a, b, ...counts }) => ({ antecedent: a, consequent: b, ...counts })),
    outputLines,
  };
}

const LISTS = { from: 'parquet', shape: 'basket', item: 'items' };
const TEXT = { from: 'text', shape: 'basket' };
const TABLE = { from: 'csv', shape: 'table' };
const toJsonLines = (rows) => rows.map((row) => JSON.stringify(row));
const LONG = { from: 'csv', shape: 'long', id: ['id'], item: 'item' };
const toLongLines = (rows) => toJsonLines(rows.map(([id, item]) => ({ id, item })));
const createOptional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const createIntegerArbitrary = (max, min = 1) => fc.integer({ min, max });

const labels = SPECIAL_LABELS.slice(0, 9);
const labelsArbitrary = createOptional(fc.subarray(labels, { minLength: 1, maxLength: 2 }));
const thresholds = {
  minCount: createIntegerArbitrary(4),
  minConfidence: fc.constantFrom(0, 0.5, '80%'),
  minLength: createOptional(createIntegerArbitrary(3)),
  maxLength: createOptional(createIntegerArbitrary(5, 2)),
  maxAntecedent: createOptional(createIntegerArbitrary(3)),
};

const createRowsArbitrary = (minLength) => {
  const cell = fc.constantFrom('x', 'y', 'z\tz', '?');
  const row = fc.record({ a: cell, b: cell, 'c "d"': cell, e: cell, Kind: cell }, { noNullPrototype: true });
  const completeRow = { a: 'x', b: 'x', 'c "d"': 'x', e: 'x', Kind: 'x' };
  return fc.array(row, { minLength, maxLength: minLength + 40 }).map((rows) => [completeRow, ...rows]);
};

const scratch = createTempDirectory();

describe('labels and ids are read as they are locally', () => {
  const limits = { minCount: 1, minConfidence: 0 };

  it.for([{}, { keepCase: true }])('in baskets whose spellings span partitions, with %j', async (options) => {
    const spellings = ['milk', 'Milk', 'MILK', 'green tea', 'Green  tea', 'mw', 'MW', 'mW'];
    const baskets = fc.array(fc.shuffledSubarray(spellings, { minLength: 1, maxLength: 4 }), { maxLength: 8 });
    const property = fc.asyncProperty(baskets, async (randomBaskets) => {
      // These make one spelling of each label the most frequent.
      const all = [...randomBaskets, ...Array(9).fill(['Milk', 'green tea', 'MW'])];
      const lines = all.map((basket) => basket.join(';'));
      const { rules } = await runJob(lines, { ...TEXT, delimiter: ';', ...limits, ...options, measures: ['lift'] });
      expectSameRules(rules, await mine(all, { ...limits, ...(options.keepCase ? options : { foldCase: true }) }));
    });
    await fc.assert(property, { seed: 9, numRuns: 25 });
  });

  it.for([
    ['csv', { foldCase: true }],
    ['parquet', { missing: [''] }],
  ])('in a table from %s', async ([from, localOptions]) => {
    const rows = ['red,Yes', 'RED,yes', 'RED,yes', 'NA,no', 'NA,yes', 'blue,no', 'RED,NO'].map((line) => {
      const [colour, Kind] = line.split(',');
      return { colour, Kind };
    });
    const options = { ...limits, target: 'Kind' };
    const { rules } = await runJob(toJsonLines(rows), { ...TABLE, from, ...options, measures: ['lift'] });
    expectSameRules(rules, await mine(rows, { ...options, ...localOptions }));
  });

  it.for([
    ['padding', 'oat,rye,NA oat,NA,NA rye,fig,oat fig,oat,NA'],
    ['a placeholder that is an item in one partition', 'oat,rye,NA oat,fig,NA NA,fig,oat fig,oat,rye'],
    ['rows of different lengths', 'oat,NA oat,NA rye,fig,oat fig,oat,NA'],
  ])('in baskets with %s', async ([, text]) => {
    const lines = text.split(' ');
    const { rules } = await runJob(lines, { ...TEXT, delimiter: ',', ...limits });
    const data = await readSource(sourceOf('data.csv', lines.join('\n')), { shape: 'basket', header: 'no' });
    expectSameRules(rules, await mine(data, limits));
  });

  it.for([{}, { ignoreColumns: ['Qty'] }])('in long form with returns and Unicode ids, with %j', async (options) => {
    const text = 'é,oat,1|e\u0301,rye,2|\u00a0é ,fig,-1|b,oat,-2|,oat,1|c,oat,1|id,item,Qty|c,fig,|,,|d,rye,0|d,fig,3';
    const rows = text.split('|');
    const lines = toJsonLines(rows.map((row) => row.split(',')).map(([id, item, Qty]) => ({ id, item, Qty })));
    const { rules } = await runJob(lines, { ...LONG, ...limits, ...options });
    const source = sourceOf('data.csv', ['id,item,Qty', ...rows].join('\n'));
    expectSameRules(rules, await mine(await readSource(source, { id: ['id'], item: 'item', ...options }), limits));
  });
});

describe("the worker joins the user's files", () => {
  scratch.write(
    'spark-defaults.conf',
    '# spark.files old\nspark.files  a.txt,\\\n  b.txt\nspark.files.overwrite true\n',
  );
  const [withFiles, withoutFiles] = [
    scratch.write('job.conf', 'spark.files=hdfs\\:///c.txt'),
    scratch.write('empty.conf', ''),
  ];

  it.for([
    ['spark-defaults.conf', [], 'a.txt,b.txt,worker'],
    ['--properties-file', ['--properties-file', withFiles], 'hdfs:///c.txt,worker'],
    ['a properties file that replaces the defaults', [`--properties-file=${withoutFiles}`], 'worker'],
    ['--load-spark-defaults', ['--properties-file', withoutFiles, '--load-spark-defaults'], 'a.txt,b.txt,worker'],
    ['the command line', ['--files', 'd.txt', '--conf=spark.files=e.txt'], 'd.txt,e.txt,worker'],
  ])('of %s', ([, args, expected]) => {
    expect(addShippedFile(args, 'worker', { SPARK_CONF_DIR: scratch.directory })).toEqual([
      ...args,
      '--files',
      expected,
    ]);
  });
});

describe('the steps give the rules of the local miner', () => {
  it('on baskets, for any groups, thresholds and constraints', async () => {
    const baskets = fc.array(fc.shuffledSubarray(labels), { maxLength: 40, size: 'max' });
    const options = fc.record({
      ...thresholds,
      maxConsequent: fc.constantFrom(1, 2, 'all'),
      antecedentHas: labelsArbitrary,
      antecedentLacks: labelsArbitrary,
      consequentIn: labelsArbitrary,
      ignoreItems: createOptional(fc.constant(['extra'])),
    });
    const property = fc.asyncProperty(
      baskets,
      options,
      createIntegerArbitrary(9),
      async (randomBaskets, mineOptions, groups) => {
        fc.pre(!isContradictory(mineOptions));
        const all = [[...labels, 'extra'], ...randomBaskets, ...randomBaskets.slice(0, 5)];
        const { rules } = await runJob(toJsonLines(all.map((items) => ({ items }))), {
          ...LISTS,
          ...mineOptions,
          groups,
          measures: ['lift'],
        });
        expectSameRules(rules, await mine(all, mineOptions));
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 120 });
  });

  it('on tables with missing values, with and without a target', async () => {
    const classes = fc.constantFrom(
      {},
      { target: 'kind' },
      { target: 'Kind', positive: 'x' },
      { ignoreColumns: ['b'] },
    );
    const property = fc.asyncProperty(
      createRowsArbitrary(5),
      fc.record(thresholds),
      classes,
      async (rows, limits, extraOptions) => {
        fc.pre(!isContradictory(limits));
        const { rules } = await runJob(toJsonLines(rows), { ...TABLE, ...limits, ...extraOptions, measures: ['lift'] });
        expectSameRules(rules, await mine(rows, { ...limits, ...extraOptions, shape: 'table' }));
      },
    );
    await fc.assert(property, { seed: 8, numRuns: 60 });
  });

  it.for([
    [{}, ['1 2 3', '', '# note', '2 1 1 ', '3  2']],
    [{ delimiter: ';' }, ['1;"2";3', ';;', '# note', '2; 1;1;', '3;2']],
    [{ item: 'items', itemSeparator: '|' }, toJsonLines(['1|2|3', '2| 1|1', '3|2'].map((items) => ({ items })))],
    [LONG, toLongLines(['a1', 'a2', 'a3', ' 1', 'b2', 'b1', ['b', null], 'b1', 'c3', 'c2'])],
  ])('on the rows of %j', async ([source, lines]) => {
    const { rules } = await runJob(lines, { ...TEXT, ...source, minSupport: '60%' });
    expect(rules).toHaveLength(4);
    expectSameRules(
      rules,
      await mine(
        [
          [1, 2, 3],
          [1, 2],
          [2, 3],
        ],
        { minCount: 2 },
      ),
    );
  });
});

describe('the study', () => {
  const listTopRules = ({ best }) => best.map(({ rules: [{ text, value, alike }] }) => ({ text, value, alike }));

  it.for([{}, { target: 'Kind' }])('is exact from a few rules, with %j', async (extraOptions) => {
    const [rows] = await fc.sample(createRowsArbitrary(400), { seed: 9, numRuns: 1 });
    const options = { minCount: 2, minConfidence: 0.1, ...extraOptions };
    const settings = { ...TABLE, ...options, groups: 5, bestTables: 3 };
    const { study, rules } = await analyzeJobOutput(
      toAsyncIterable((await runJob(toJsonLines(rows), settings)).outputLines),
      settings,
    );
    const local = await analyze(rows, options);
    expect(rules.size).toBeLessThan(local.rules / 2);
    expect([study.rules, study.tables]).toEqual([local.rules, local.tables]);
    expectSameCorrelations(study.correlation, local.correlation);
    expect(listTopRules(study)).toEqual(listTopRules(local));
  });

  it('has the summary that the counts of all the rules give', async () => {
    const lines = [...createWeakPairBaskets(), ...createNoiseBaskets(1, 300)].map((basket) => basket.join(','));
    const settings = { ...TEXT, delimiter: ',', minCount: 5, minConfidence: 0.1, groups: 3, bestTables: 20 };
    const { study } = await analyzeJobOutput(toAsyncIterable((await runJob(lines, settings)).outputLines), settings);
    const local = await analyze(
      await mine(
        lines.map((line) => line.split(',')),
        { minCount: 5, minConfidence: 0.1 },
      ),
    );
    const listCounts = ({ summary }) =>
      summary.map(({ na, nb, nab, expectedConfidence }) => [na, nb, nab, expectedConfidence]);
    expect(study.summary.map(({ text }) => text)).toContain('gin → tonic');
    expect(listCounts(study)).toEqual(listCounts(local));
    expect(study.summaryInfo.notes).toEqual([expect.stringContaining('Not validated')]);
  });

  it('says why it is empty, and rejects truncated output', async () => {
    const { outputLines } = await runJob(['1 2', '3 4'], { ...TEXT, minCount: 2 });
    const { study } = await analyzeJobOutput(toAsyncIterable(outputLines), {});
    expect([study.rules, study.info.notes]).toEqual([0, [expect.stringContaining('No rule has a count of 2')]]);
    await expect(analyzeJobOutput(toAsyncIterable(outputLines.slice(0, -1)), {})).rejects.toThrow('is truncated');
    await expect(analyzeJobOutput(toAsyncIterable([outputLines[0].slice(0, 40)]), {})).rejects.toThrow('is truncated');
  });
});

it.for([
  ['words among item numbers', ['1 2', 'oat rye'], TEXT, 'delimiter'],
  ['named item numbers', ['@ITEM=1=oat', '1 2'], TEXT, '@ITEM'],
  ['bytes that were not UTF-8', ['caf\ufffd,tea', 'tea'], { ...TEXT, delimiter: ',' }, 'not UTF-8'],
  ['item quantities', ['oat=2,rye', 'oat'], { ...TEXT, delimiter: ',' }, 'ends with a quantity'],
  ['ids that are written once', toLongLines(['a1', ' 2', 'b1', ' 3']), LONG, 'write the id in every row'],
  ['only blank lines', ['', ''], { ...TEXT, delimiter: ',' }, 'no rows'],
  ['a numeric column', ['{"age":"39","b":"x"}', '{"age":"41","b":"x"}'], TABLE, 'numbers in "age"'],
  ['an unknown target', ['{"a":"x"}', '{"a":"y"}'], { ...TABLE, target: 'b' }, 'no such column'],
  ['an unknown item', ['1 2', '1 2'], { ...TEXT, consequentIn: ['3'] }, 'No item or column is called "3"'],
  ['too many rules', ['1 2 3 4 5', '1 2 3 4 5'], { ...TEXT, maxRules: 5 }, 'too many rules'],
])('rejects %s', async ([, lines, settings, message]) => {
  await expect(runJob(lines, { ...settings, minCount: 1 })).rejects.toThrow(message);
});

it.for([{ consequentLacks: ['Kind'] }, { antecedentHas: ['Kind'] }])(
  'rejects class constraints that leave no rule, like the local miner: %j',
  async (constraints) => {
    const rows = [
      { a: 'x', Kind: 'x' },
      { a: 'y', Kind: 'y' },
    ];
    const options = { target: 'Kind', minCount: 1, ...constraints };
    const { name, code } = await mine(rows, options).catch((error) => error);
    expect(name).toBe('UsageError');
    await expect(runJob(toJsonLines(rows), { ...TABLE, ...options })).rejects.toMatchObject({ name, code });
  },
);

it('accepts a partition of blank lines, and keeps one note per code', async () => {
  const fimi = await runJob(['', '', '1 2', '1 2'], { ...TEXT, minCount: 1 });
  expect(fimi.rules).toHaveLength(2);

  const { outputLines } = await runJob(toLongLines(['a1', 'a2', ' 1', 'b1', 'b2']), { ...LONG, minCount: 1 });
  expect(decodeMessage(outputLines[0]).info.load.diagnostics).toMatchObject([
    { code: 'spark-part-note', params: { batchCount: 2, note: { code: 'spark-rows-without-id' } } },
  ]);
});

it('logs a worker error as one bounded ASCII line that keeps its code and message', () => {
  const names = Array.from({ length: 100_000 }, (_, index) => `crème ${index}`);
  const error = new UsageError('example', 'Set {@target} to one of {names}.', { names });
  const line = formatFailureLine(error);
  expect(line).toMatch(/^[ -~]{1,400}$/);
  const logged = JSON.parse(line.slice(FAILURE_MARK.length));
  expect([logged.code, formatNote(logged)]).toEqual([error.code, error.message]);
});

it('mines many sparse baskets, for which deduplication is disabled, and merges the load notes', async () => {
  const baskets = Array.from({ length: 40_000 }, (_, index) =>
    [1, 2, 3, 4, 5].map((position) => hashInt32(5 * index + position) % 120),
  );
  const options = { minCount: 60, minConfidence: 0 };
  const lines = baskets.map((items) => items.join(' '));
  const { rules, outputLines } = await runJob(lines, { ...TEXT, ...options, groups: 1, measures: ['lift'] });
  expect(rules.length).toBeGreaterThan(100);
  expectSameRules(rules, await mine(baskets, options));
  expect(decodeMessage(outputLines[0]).info.load.notes).toEqual([
    expect.stringMatching(/^In one of 2 parts: Merged .* duplicate items/),
  ]);
});

it('balances the groups by their projections, not by their numbers of items', () => {
  const counts = Int32Array.from({ length: 5000 }, (_, rank) => 1e6 / (rank + 2));
  const starts = [...splitGroups(counts, 1e6, 1, 10)];
  const sum = (from, to, value) =>
    counts.subarray(from, to).reduce((total, _, index) => total + value(from + index), 0);
  const load = (rank) => counts[rank] * (1 + sum(0, rank, (other) => counts[other]) / 1e6);
  const loads = starts.slice(1).map((end, group) => sum(starts[group], end, load));
  expect([starts[0], starts.at(-1), loads.length]).toEqual([1, 5000, 10]);
  expect(Math.max(...loads) / Math.min(...loads)).toBeLessThan(1.2);
});

it('round-trips any int32, and a tree that needs several rows', async () => {
  const column = (factor) => Int32Array.from({ length: 600_000 }, (_, index) => Math.imul(index, factor));
  const tree = { parent: column(0x9e3779b1), rank: column(1), count: column(-1).fill(-(2 ** 31), 0, 1) };
  const rows = Array.from(sliceTree({ kind: 'itemsets', sourceGroup: 1, targetGroup: 2 }, tree), encodeMessage);
  const [joined] = await gatherTrees(toAsyncIterable(rows.reverse().map(decodeMessage)));
  expect(rows.length).toBeGreaterThan(1);
  for (const name in tree) expect(Buffer.from(joined[name].buffer).equals(Buffer.from(tree[name].buffer))).toBe(true);
});
