import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { cliPath, createTempDirectory, runCli, runCliJson } from '../support/cli.js';

const temp = createTempDirectory();
const baskets = temp.write('baskets.csv', 'oat,rye\noat,rye,fig\noat\nrye,fig\n');

describe('rulescope', () => {
  it('prints its version and its help', () => {
    expect(runCli(['--version']).stdout).toBe(`${manifest.version}\n`);
    expect(runCli([]).stdout).toMatch(/Commands:.*\bmine\b/s);
    expect(runCli(['help', 'mine']).stdout).toMatch(/--min-support <FRACTION>/);
  });

  it.each([
    [['mien'], 2, /Did you mean mine/],
    [['mine'], 2, /missing required argument/],
    [['mine', baskets, '--min-suport', '1'], 2, /Did you mean --min-support/],
    [['mine', baskets, '--min-support', '12'], 2, /--min-support must be a fraction .* 12%/],
    [['mine', baskets, '--min-support', '1', '--min-count', '1'], 2, /Give one/],
    [['mine', baskets, '--itemsets', 'closed', '--top', '3'], 2, /--top does not apply to itemsets/],
    [['mine', baskets, '--consequent-in', 'oats'], 2, /"oats"/],
    [['mine', baskets, '-o', temp.path('rules.doc')], 2, /End the name with/],
    [['mine', temp.path('absent.csv')], 1, /no such file/],
    [['mine', baskets, '-o', temp.path('absent/rules.csv')], 1, /Cannot write/],
  ])('fails on %j with one line that names the cause', (args, expectedStatus, cause) => {
    const { status, stdout, stderr } = runCli(args);
    expect({ status, stdout }).toEqual({ status: expectedStatus, stdout: '' });
    expect(stderr.trim().split('\n').at(-1)).toMatch(new RegExp(`^rulescope: .*${cause.source}`));
    expect(stderr).not.toMatch(/\n\s+at /);
  });
});

describe('rulescope mine', () => {
  it('lists rules as a table, and notes the support that it chose', () => {
    const { stdout, stderr } = runCli(['mine', baskets]);
    expect(stdout).toMatch(/100% +1\.33 +2 +fig → rye/);
    expect(stderr).toMatch(/Chose --min-count 2 \(50% support\)/);
  });

  it('treats an empty result as no error', () => {
    const summary = runCliJson(['mine', baskets, '--min-count', 4]);
    expect(summary).toMatchObject({ transactions: 4, rules: 0, complete: true });
    expect(summary.notes.join()).toMatch(/--min-count \d .*gives/);
  });

  it('shows control characters in labels instead of sending them to the terminal', () => {
    const { stdout } = runCli(['mine', temp.write('escape.csv', 'a\x1b[2J,b\na\x1b[2J,b\nb\n')]);
    expect(stdout).toContain('a\\u001b[2J → b');
  });

  it('writes the same file on one thread and on two', () => {
    const data = temp.path('large.dat');
    runCli(['generate', '--transactions', 150_000, '--items', 500, '--basket-size', 12, '-o', data]);
    const [singleThreaded, multiThreaded] = [1, 2].map((threads) => {
      const output = temp.path(`rules-${threads}.csv`);
      runCli(['mine', data, '--min-count', 60, '--threads', threads, '-o', output]);
      return readFileSync(output);
    });
    expect(singleThreaded.length).toBeGreaterThan(100_000);
    expect(singleThreaded.equals(multiThreaded)).toBe(true);
  });

  it.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ])('aborts on %s and leaves an existing output file unchanged', async (signal, exitCode) => {
    const output = temp.write('kept.csv', 'earlier');
    const args = ['mine', 'examples/mushroom.csv', '--min-count', '400', '--measures', 'paper', '-o', output];
    const child = spawn(process.execPath, [cliPath, ...args]);
    const listTempFiles = () => readdirSync(temp.directory).filter((name) => name.endsWith('.part'));
    await expect.poll(listTempFiles, { interval: 10, timeout: 60_000 }).toHaveLength(1);
    child.kill(signal);
    expect(await once(child, 'close')).toEqual([exitCode, null]);
    expect(listTempFiles()).toEqual([]);
    expect(readFileSync(output, 'utf8')).toBe('earlier');
  });
});
