import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { analyze, bestUnion, compare, jointDistribution, mine, rank, read } from '../../dist/node.js';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.js';
import { createRandomRows } from './support.js';

const tempDirectory = createTempDirectory();
const mushroom = ['examples/mushroom.csv', '--min-support', '40%'];

function writeCountsFile(name, n, size, seed) {
  const lines = createRandomRows(n, size, seed).map(({ a, b, na, nb, nab }) => [a, b, n, na, nb, nab].join());
  return tempDirectory.write(name, ['antecedent,consequent,n,na,nb,nab', ...lines].join('\n'));
}

const [first, second] = [writeCountsFile('first.csv', 100, 300, 1), writeCountsFile('second.csv', 900, 300, 2)];
const getMaxLineLength = (text) => Math.max(...text.split('\n').map((line) => line.length));

describe('analyze', () => {
  test('starts with the summary, with --best names every measure group and fits 80 columns', () => {
    const extraArgs = ['--best', 1, '--consensus', 3, '--pareto', 'support,lift', '--sensitivity', '--resamples', 2];
    const { status, stdout } = runCli(['analyze', ...mushroom, ...extraArgs]);
    const { shortlist, measures, rules } = runCliJson(['analyze', ...mushroom]);
    expect(status).toBe(0);
    expect(stdout.replaceAll(',', '')).toMatch(
      new RegExp(`^Rules to read first[^]*\\n36 measures rank the ${rules} listed rules in ${shortlist.length} groups`),
    );
    for (const [index, { measure }] of shortlist.entries()) {
      expect(stdout).toContain(`\n${index + 1}. ${measures.find(({ id }) => id === measure).name} rewards`);
    }
    for (const title of ['Consensus', 'Pareto front', 'Response curves', 'Threshold', 'Stability'])
      expect(stdout).toContain(`\n${title} `);
    expect(getMaxLineLength(stdout)).toBeLessThanOrEqual(80);
  });

  test('--json holds what the library returns', async () => {
    const json = runCliJson([
      'analyze',
      first,
      '--best',
      2,
      '--method',
      'kendall',
      '--tau',
      0.7,
      '--theta-alpha',
      0.01,
    ]);
    const study = await analyze(await read(first), { best: 2, method: 'kendall', tau: 0.7, thetaAlpha: 0.01 });
    expect(json).toMatchObject({ transactions: 100, rules: 300, complete: true });
    expect([json.correlated.threshold, json.uncorrelated.threshold]).toEqual([0.7, 2.576 / Math.sqrt(300)]);
    for (const key of ['characteristics', 'correlation', 'correlated', 'uncorrelated', 'shortlist', 'distributions']) {
      expect(json[key]).toEqual(study[key]);
    }
    expect(json.best.map(({ rules }) => rules[1].text)).toEqual(study.best.map(({ rules }) => rules[1].text));
  });

  test('gives the same result on one thread and on three', () => {
    const large = writeCountsFile('large.csv', 3000, 60_000, 3);
    for (const extraArgs of [[], ['--method', 'kendall', '--measures', 'support,confidence,lift,phi,conviction,ii']]) {
      const [one, three] = [1, 3].map((threads) => runCliJson(['analyze', large, ...extraArgs, '--threads', threads]));
      expect(three).toEqual(one);
    }
  });

  test('writes the rules of the sample, the matrix and the graphs', async () => {
    const [rules, matrix, graphs] = ['sample.jsonl', 'matrix.csv', 'graphs.graphml'].map(tempDirectory.path);
    const json = runCliJson([
      'analyze',
      first,
      '--sample-top',
      5,
      '-o',
      rules,
      '--matrix',
      matrix,
      '--graphml',
      graphs,
    ]);
    expect(json.rules).toBeLessThan(5 * 36);
    expect((await read(rules)).size).toBe(json.rules);
    expect(readFileSync(matrix, 'utf8').split(/\r?\n/)[1]).toBe(
      ['causalConfidence', ...json.correlation.matrix[0]].join(),
    );
    expect(readFileSync(graphs, 'utf8').match(/<edge /g)).toHaveLength(
      json.correlated.edges.length + json.uncorrelated.edges.length,
    );
  });

  test('shows fewer than 10 rules without clustering them, and explains an empty result', () => {
    const smallResult = runCli(['analyze', writeCountsFile('few.csv', 50, 4, 1), '--best', 3]);
    expect(smallResult.stdout).toMatch(/\n4 rules are too few[\s\S]*a\d → b\d/);
    const emptyArgs = ['analyze', tempDirectory.write('apart.dat', '1\n2\n3\n'), '--min-count', 2];
    expect(runCli([...emptyArgs, '--consensus', 3, '--sensitivity'])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/No rule beats chance[\s\S]*There are no rules to study/),
    });
    expect(runCliJson(emptyArgs)).toMatchObject({ rules: 0, shortlist: [], correlated: { edges: [] } });
  });

  test.each([
    [['--resamples', 5], /--resamples does not apply without --sensitivity/],
    [['--theta', 0.1, '--theta-alpha', 0.1], /--theta-alpha does not apply with --theta/],
    [['--sensitivity', '--curves', '10,5,5,7'], /--curves must be the four counts/],
    [['--tau', 85], /--tau must be a number from 0 to 1/],
    [['--report-rules', 500], /--report-rules does not apply to output other than an \.html report/],
    [['-o', tempDirectory.path('study.pdf')], /End the name with .html/],
  ])('rejects %j before reading anything', (args, message) => {
    const { status, stderr } = runCli(['analyze', 'no-such-file.csv', ...args]);
    expect([status, stderr.trimEnd().split('\n').length]).toEqual([2, 1]);
    expect(stderr).toMatch(message);
  });
});

test('--non-finite paper applies to --sample-top and --with-samples', () => {
  const args = [...mushroom, '--measures', 'conviction,support'];
  const counts = ['pairwise', 'paper'].map((mode) => [
    runCliJson(['analyze', ...args, '--non-finite', mode, '--sample-top', 100]).rules,
    runCliJson(['compare', ...args, '--non-finite', mode, '--with-samples', 100]).ruleSets[1].rules,
  ]);
  expect(counts).toEqual([
    [188, 188],
    [190, 190],
  ]);
});

describe('compare', () => {
  test('keeps the edges that analyze finds in every file', async () => {
    const listEdgePairs = ({ correlated }) => correlated.edges.map(([a, b]) => `${a} ${b}`);
    const [a, b] = [first, second].map((file) => listEdgePairs(runCliJson(['analyze', file])));
    const json = runCliJson(['compare', first, second]);
    expect(listEdgePairs(json)).toEqual(a.filter((pair) => b.includes(pair)));
    expect(json.correlated.partial).toHaveLength(a.length + b.length - 2 * listEdgePairs(json).length);
    const library = await compare({ one: await read(first), two: await read(second) });
    expect([library.correlated, library.ruleSets[1].name]).toEqual([json.correlated, 'two']);
  });

  test('prints the stable clusters within 80 columns and writes a report', () => {
    const { stdout } = runCli([
      'compare',
      first,
      second,
      '--with-samples',
      10,
      '-o',
      tempDirectory.path('report.html'),
    ]);
    expect(stdout).toMatch(/^\d+ clusters of measures hold on all 4 rule sets/);
    expect(stdout).toContain('4. second.csv, best 10');
    expect(getMaxLineLength(stdout)).toBeLessThanOrEqual(80);
    expect(existsSync(tempDirectory.path('report.html'))).toBe(true);
  });

  test('needs two sets, and names the one to which an option does not apply', () => {
    expect(runCli(['compare', first]).stderr).toMatch(/needs two or more rule sets/);
    expect(runCli(['compare', first, second, '--bins', 3]).stderr).toMatch(/first.csv: --bins does not apply/);
  });
});

describe('the library', () => {
  test('accepts a custom measure in every function', async () => {
    const failures = { id: 'failures', name: 'Failures', better: 'lower', compute: ({ x, na }) => x / na };
    const rules = await read(first);
    const study = await analyze(rules, {
      measures: ['confidence', 'support', failures],
      pareto: [failures, 'support'],
    });
    expect(study.correlated.edges).toEqual([['confidence', 'failures', -1]]);
    expect(study.shortlist[0].members).toEqual(['confidence', 'failures']);
    expect(study.pareto.rules[0].values[0]).toBe(0);
    expect(structuredClone(study)).toEqual(study);
    expect(await rank(rules, { by: failures })).toEqual(await rank(rules, { by: 'confidence' }));
    expect((await bestUnion(rules, { measures: [failures, 'confidence'], top: 4 })).rules).toHaveLength(4);
    const { counts } = await jointDistribution(rules, { x: failures, y: 'lift', bins: 3 });
    expect([counts.length, counts.reduce((a, b) => a + b)]).toEqual([9, 300]);
  });

  test('mines arrays of baskets, and rejects when aborted', async () => {
    const baskets = Array.from({ length: 64 }, (_, bits) =>
      [...'abcdef'].filter((_, index) => (bits * 37) % (index + 2) > 0),
    );
    expect((await analyze(baskets, { minCount: 3 })).rules).toBe((await mine(baskets, { minCount: 3 })).size);
    await expect(
      analyze(await read(first), { signal: AbortSignal.abort(new Error('aborted by the test')) }),
    ).rejects.toThrow('aborted by the test');
  });
});
