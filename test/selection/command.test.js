import { beforeAll, expect, test } from 'vitest';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.js';

const scratch = createTempDirectory();
const [flowerRules, basketRules] = [scratch.path('flowers.csv'), scratch.path('baskets.csv')];
const MUSHROOM = ['mine', 'examples/mushroom.csv', '--target', 'Class'];

beforeAll(() => {
  runCliJson(['intervals', 'examples/iris.csv', '--target', 'class', '-o', flowerRules]);
  scratch.write('baskets.csv', 'lhs,rhs,n,na,nb,nab\noat,rye,10,4,5,3\nrye,fig,10,5,4,4\n');
});

test('p-values too small for a double are shown as a bound, and still ranked', () => {
  const args = [...MUSHROOM, '--max-length', 2, '--top', 3, '--by', 'fisherP'];
  const lines = runCli(args).stdout.trim().split('\n').slice(1);
  // SciPy's hypergeom.logsf puts these at 1e-1294, 1e-873 and 1e-697.
  expect(lines.map((line) => line.replace(/ .* {2}/, ' '))).toEqual([
    '<1e-300 Odor=none → Class=edible',
    '<1e-300 Odor=foul → Class=poisonous',
    '<1e-300 SurfaceAboveRing=silky → Class=poisonous',
  ]);
});

test('--why takes a rule as the listing shows it, and names unknown conditions', () => {
  const [, line] = runCli(['select', flowerRules]).stdout.split('\n');
  const explainRule = (rule) => runCliJson(['select', flowerRules, '--why', rule]).why;
  expect(explainRule(line.slice(line.indexOf(')') + 1))).toMatch(/was kept\.$/);
  expect(explainRule('petal_width < 1 -> setossa')).toMatch(/lacks "setossa"/);
});

test('select takes the thresholds of mining', () => {
  const countSelected = (...thresholdArgs) => runCliJson(['select', basketRules, ...thresholdArgs]).rules;
  expect([
    countSelected('--min-confidence', '75%'),
    countSelected('--min-confidence', 0.76),
    countSelected('--min-support', 0.31),
  ]).toEqual([2, 1, 1]);
});

test('predict copies an id, and treats an empty tested column as missing values', () => {
  const rows = scratch.write('new.csv', 'id,petal_length,petal_width\nA1,,0.2\nA2,,0.3\nA3,,0.1\n');
  const lines = runCli(['predict', flowerRules, rows, '--keep', 'id', '--format', 'csv']).stdout.split(/\r?\n/);
  expect(lines[2]).toMatch(/^2,A2,setosa,/);
});

test('predict takes one row from --basket, and says when it is given the training rows', () => {
  expect(runCli(['predict', flowerRules, '--basket', 'petal_length=4,petal_width=1.2']).stdout).toMatch(
    /1 +versicolor/,
  );
  expect(runCli(['predict', flowerRules, 'examples/iris.csv']).stderr).toMatch(/same rows, expect lower accuracy/);
});

test('suggestions for baskets in long form carry their ids, and unknown items are named', () => {
  const rows = scratch.write('long.csv', 'shop,till,item\nN,7,oat\nS,7,rye\nN,8,pea\nN,7,nut\n');
  const args = ['predict', basketRules, rows, '--id', 'shop,till', '--item', 'item', '--format', 'jsonl'];
  const { stdout, stderr } = runCli(args);
  const lines = stdout.trim().split('\n').map(JSON.parse);
  expect(lines.map(({ kept, suggestions }) => [kept, suggestions.find(({ fallback }) => !fallback)?.item])).toEqual([
    [{ shop: 'N', till: '7' }, 'rye'],
    [{ shop: 'S', till: '7' }, 'fig'],
    [{ shop: 'N', till: '8' }, undefined],
  ]);
  expect(stderr).toContain('No rule uses "nut", "pea".');
});
