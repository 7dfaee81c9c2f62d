import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { expect, it } from 'vitest';
import { generateBaskets, plantRule, recountBaskets } from '../contrast/support.js';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.js';

const temp = createTempDirectory();
const writeBaskets = (name, baskets) => temp.write(name, baskets.map((basket) => `${basket}\n`).join(''));
const before = generateBaskets(1, 2000);
const after = generateBaskets(2, 2000, { modify: plantRule(['i9'], '=new', 0.1) }).concat(
  generateBaskets(3, 2000, { modify: plantRule(['i7'], 'i5', 0.9) }),
);
const paths = [writeBaskets('before.csv', before), writeBaskets('after.csv', after)];
const rule = { antecedent: ['i7'], consequent: ['i5'] };
const groups = { 'before.csv': recountBaskets(before, rule), 'after.csv': recountBaskets(after, rule) };

it('prints the differences of two files on one screen', () => {
  const { status, stdout } = runCli(['contrast', ...paths]);
  const { na, nab } = groups['after.csv'];
  expect(status).toBe(0);
  expect(stdout).toContain(`1. i7 → i5\n   after.csv ${Math.round((100 * nab) / na)}% of ${na} vs before.csv`);
  expect(stdout).toMatch(/=new +after.csv [\d.]+% vs before.csv 0%/);
  expect(stdout.split('\n').length).toBeLessThanOrEqual(24);
  expect(Math.max(...stdout.split('\n').map(({ length }) => length))).toBeLessThanOrEqual(80);
});

it('writes the same differences as JSON, JSON Lines and CSV', () => {
  const { differences, itemChanges } = runCliJson(['contrast', ...paths, '-o', temp.path('out.jsonl')]);
  expect(differences).toMatchObject([{ ...rule, groups }]);
  const lines = readFileSync(temp.path('out.jsonl'), 'utf8').trim().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([...differences, ...itemChanges]);

  runCli(['contrast', ...paths, '-o', temp.path('out.csv')]);
  const csv = readFileSync(temp.path('out.csv'), 'utf8');
  const { data } = Papa.parse(csv, { header: true, dynamicTyping: true, skipEmptyLines: true });
  expect(data.slice(0, 2)).toMatchObject(
    Object.entries(groups).map(([group, counts]) => ({ kind: 'rule', group, ...counts })),
  );
  expect(data.map(({ consequent }) => consequent)).toContain("'=new");
});

it('says that nothing differs, whatever the letter case of a file', () => {
  const upperCasePath = temp.write('upper.csv', readFileSync(paths[0], 'utf8').toUpperCase());
  expect(runCli(['contrast', paths[0], upperCasePath]).stdout).toContain('Nothing differs');
});

it('does not claim that nothing differs when the groups are too small to test', () => {
  const { stdout } = runCli(['contrast', paths[0], writeBaskets('tiny.csv', after.slice(0, 3)), '--shape', 'basket']);
  expect(stdout).toContain('too few baskets to tell');
});

it.each([
  [[paths[0]], /Name their column in --group/],
  [[...paths, '-o', temp.path('out.pmml')], /one of \.csv, \.jsonl/],
  [['examples/iris.csv', '--group', 'petal_width>wide'], /In --group "petal_width>wide"/],
])('rejects wrong usage %#', (args, message) => {
  expect(runCli(['contrast', ...args])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
