import { join } from 'node:path';
import { expect, test } from 'vitest';
import { evaluate, mine, RuleSet, read } from '../../dist/node.js';
import { createRandom } from '../../src/core/random.ts';
import { root } from '../support/cli.js';

const readCase = (name) => read(join(root, 'test/fixtures/cases', name));
const generateBaskets = (size, random) =>
  Array.from({ length: size }, () => Array.from({ length: 15 }, (_, item) => `i${item}`).filter(() => random() < 0.35));
const TOP_BY_FISHER = { top: 5, by: 'fisher' };

test('one new row does not make the mined rows count as new', async () => {
  const rules = await mine(await readCase('overlap-train.csv'), TOP_BY_FISHER);
  const data = await readCase('overlap-plus-one.csv');
  const foreignRules = new RuleSet({ ...rules, info: { ...rules.info, logSearchSpace: undefined } });
  expect((await evaluate(rules, data, { alpha: 0.05 })).size).toBe(0);
  expect((await evaluate(foreignRules, data, { alpha: 0.05 })).size).toBe(0);
  expect((await evaluate(rules, data, { alpha: 0.05, correction: 'holm' })).size).toBe(5);
});

test.each([30, 150])('with %i of 300 rows replaced, a planted rule passes and noise does not', async (newCount) => {
  const baskets = generateBaskets(300 + newCount, createRandom(newCount));
  const rules = await mine(baskets.slice(0, 300), TOP_BY_FISHER);
  expect((await evaluate(rules, baskets.slice(newCount), { alpha: 0.05 })).size).toBe(0);
  const planted = baskets.map((basket) => (basket.includes('i0') ? [...basket, 'z'] : basket));
  const plantedRules = await mine(planted.slice(0, 300), { ...TOP_BY_FISHER, top: 1 });
  expect((await evaluate(plantedRules, planted.slice(newCount), { alpha: 0.05 })).size).toBe(1);
});
