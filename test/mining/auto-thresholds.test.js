import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyze, mine, mineItemsets, read } from '../../dist/node.js';
import { root } from '../support/cli.js';

const readCase = (name, options) => read(join(root, 'test/fixtures/cases', name), options);
const listTexts = (rules) => Array.from(rules, ({ text }) => text);
const formatRules = (rules) =>
  Array.from(rules, ({ text, na, nab }) => `${text.split(/ and | → /).sort()} ${nab}/${na}`).sort();
const findDiagnostic = ({ info }, code) => info.diagnostics.find((diagnostic) => diagnostic.code === code);

test('each class has every rule at a support of its own', async () => {
  const table = await readCase('rare-class.csv', { target: 'y' });
  const rules = await mine(table, { target: 'y' });
  expect(listTexts(rules)).toContain('flag=rare → y=fraud');
  expect(listTexts((await analyze(table, { target: 'y' })).ruleSet)).toContain('flag=rare → y=fraud');
  expect(findDiagnostic(rules, 'auto-class-min-counts')).toBeDefined();
  for (const positive of ['fraud', 'ok']) {
    const classRules = rules.filter((rule) => rules.text(rule).endsWith(positive));
    const minCount = Math.min(...classRules.nab);
    expect(formatRules(classRules)).toEqual(formatRules(await mine(table, { target: 'y', positive, minCount })));
  }
});

test('a dense table gives rules for each class', async () => {
  const rules = await mine(await readCase('no-threshold.csv', { target: 'y' }), { target: 'y' });
  expect(new Set(Array.from(rules, ({ consequent }) => consequent[0].value))).toEqual(new Set(['a', 'b']));
});

test('a length limit is chosen or suggested where no support alone gives rules within the budget', async () => {
  const items = Array.from({ length: 30 }, (_, index) => `i${index}`);
  const baskets = [...Array(10).fill(items), ...Array(10).fill(['other'])];
  const rules = await mine(baskets);
  expect(rules.info.notes.join()).toContain('with maxLength: 3');
  expect(formatRules(rules)).toEqual(formatRules(await mine(baskets, { minCount: 10, maxLength: 3 })));
  expect((await mine(baskets, { minCount: 11 })).info.notes.join()).toContain('with maxLength: 3 gives 13,050 rules');
  expect((await mineItemsets(baskets)).info.notes.join()).toContain('with maxLength: 4');
});

test('items in every row are excluded and named, unless a support is given', async () => {
  const table = await readCase('constant-columns.csv');
  for (const options of [{}, { top: 10 }, { top: 10, by: 'lift' }]) {
    const rules = await mine(table, options);
    expect(listTexts(rules).sort()).toEqual(['a=p → b=P', 'a=q → b=Q', 'b=P → a=p', 'b=Q → a=q']);
    expect(findDiagnostic(rules, 'constant-items-excluded').params.items).toHaveLength(25);
  }
  expect((await mineItemsets(table)).size).toBe(6);
  expect((await mine(table, { minCount: 20, maxLength: 2 })).size).toBe(25 * 24);
  expect(listTexts(await mine(table, { consequentIn: ['k0'] }))).toContain('a=p → k0=same');
});

test('items in every row are mined when there is no other rule', async () => {
  expect(listTexts(await mine(Array(4).fill(['a', 'b']))).sort()).toEqual(['a → b', 'b → a']);
});
