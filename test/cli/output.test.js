import { existsSync, openSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { alignColumns } from '../../src/cli/format/layout.js';
import { formatRuleCounts } from '../../src/cli/format/rule-table.js';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.js';

const temp = createTempDirectory();
const baskets = temp.write('baskets.csv', 'oat,rye\noat,rye,fig\noat\nrye,fig\n');

it
  .runIf(existsSync('/dev/full'))
  .each([[['--version']], [['mine', baskets, '--json']], [['mine', baskets, '--format', 'csv']], [['generate']]])(
  'a full disk on standard output is a one-line error (%#)',
  (args) => {
    const { status, stderr } = runCli(args, { stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'] });
    expect(stderr.match(/^rulescope: .*|^\s+at .*/gm)).toEqual([
      expect.stringContaining('standard output: the disk is full'),
    ]);
    expect(status).toBe(1);
  },
);

describe('terminal output', () => {
  it('gives the rows, confidence and base rate of a rule', () => {
    expect(formatRuleCounts({ n: 1000, na: 218, nb: 300, nab: 126 })).toBe('218 rows, 58% (30% overall)');
    expect(formatRuleCounts({ n: 9000, na: 2000, nb: 8999, nab: 1999 })).toBe('2,000 rows, 99.9% (99.9% overall)');
  });

  it('aligns wide and combining characters by their width', () => {
    const rows = [
      ['牛乳', '1'],
      ['e\u0301', '2'],
      ['ρ → x', '3'],
    ];
    expect(alignColumns(rows, 1)).toEqual(['牛乳   1', 'e\u0301      2', 'ρ → x  3']);
  });

  it('loads the width tables in the built command', () => {
    const rules = temp.write('rules.csv', 'antecedent,consequent,n,na,nb,nab\noat,牛乳,4,3,3,2\noat,fig,4,3,2,1\n');
    expect(runCli(['predict', rules, '--basket', 'oat']).stdout).toMatch(/^ {2}牛乳 {2}oat.*\n {2}fig {3}oat/m);
  });

  it('prints the explanation of --why as the result, and the other notes on standard error', () => {
    const args = ['mine', baskets, '--min-count', 1, '--non-redundant', '--why', 'fig and oat -> rye'];
    const { stdout, stderr } = runCli(args);
    expect(stdout).toMatch(/^\[.*\] was dropped.*--non-redundant.*\n$/);
    expect(stderr).not.toContain('was dropped');
    expect(runCliJson(args).why).toBe(stdout.trim());
  });

  it('does not repeat an explanation that is stored in a rule file', () => {
    const path = temp.path('explained.jsonl');
    runCli(['mine', baskets, '--why', 'oat -> rye', '-o', path]);
    const { stdout, stderr } = runCli(['select', path]);
    expect(stdout).toMatch(/oat → rye/);
    expect(stdout + stderr).not.toContain('was kept');
  });
});
