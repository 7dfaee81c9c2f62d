import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { explain, select } from '../../src/index.js';
import { compactRules } from '../../src/rules/compact.js';
import { isContradictory } from '../support/brute-force.js';
import {
  addCounts,
  basketsArbitrary,
  createEquals,
  createInterval,
  createRuleSet,
  createRunParameters,
  itemRulesArbitrary,
  listRuleTexts,
} from '../support/rules.js';

const groceryRules = createRuleSet(100, [
  { antecedent: ['bread'], consequent: ['milk'], na: 50, nb: 40, nab: 30 },
  { antecedent: ['bread', 'salt and pepper'], consequent: ['milk'], na: 10, nb: 40, nab: 5 },
  { antecedent: ['eggs'], consequent: ['milk'], na: 35, nb: 40, nab: 28 },
  { antecedent: ['a -> b', 'x,y'], consequent: ['eggs', 'milk'], na: 7, nb: 28, nab: 7 },
]);
const selectIndexes = async (options, rules = groceryRules) =>
  listRuleTexts(await select(rules, options)).map((text) => listRuleTexts(rules).indexOf(text));

test('item and length filters keep what their definitions say', async () => {
  const names = fc.option(fc.subarray([...'abcd'], { minLength: 1, maxLength: 2 }), { nil: undefined, freq: 2 });
  const createLengthArbitrary = (min, max) => fc.option(fc.integer({ min, max }), { nil: undefined, freq: 2 });
  const optionsArbitrary = fc.record({
    antecedentHas: names,
    antecedentLacks: names,
    consequentIn: names,
    consequentLacks: names,
    minLength: createLengthArbitrary(1, 3),
    maxLength: createLengthArbitrary(3, 6),
    minAntecedent: createLengthArbitrary(0, 2),
    maxAntecedent: createLengthArbitrary(2, 4),
    maxConsequent: createLengthArbitrary(1, 2),
  });
  const assertProperty = async (ruleSpecs, options) => {
    const ruleList = [{ antecedent: [...'abc'], consequent: ['d'] }, ...ruleSpecs].map((rule) =>
      addCounts([['a']], rule),
    );
    const rules = createRuleSet(1, ruleList);
    if (isContradictory(options)) return void (await expect(select(rules, options)).rejects.toThrow(/Lacks/));
    const passes = ({ antecedent: left, consequent: right }) =>
      (options.antecedentHas ?? []).every((name) => left.includes(name)) &&
      !left.some((name) => options.antecedentLacks?.includes(name)) &&
      right.every(
        (name) => (options.consequentIn?.includes(name) ?? true) && !options.consequentLacks?.includes(name),
      ) &&
      !(left.length + right.length < options.minLength || left.length + right.length > options.maxLength) &&
      !(
        left.length < options.minAntecedent ||
        left.length > options.maxAntecedent ||
        right.length > options.maxConsequent
      );
    expect(listRuleTexts(await select(rules, options))).toEqual(
      listRuleTexts(rules).filter((_, index) => passes(ruleList[index])),
    );
  };
  await fc.assert(fc.asyncProperty(itemRulesArbitrary, optionsArbitrary, assertProperty), createRunParameters(300));
});

test('a column name matches all its conditions, and an unknown name is an error', async () => {
  const createRule = (antecedent) => ({ antecedent, consequent: [createEquals('label', 'yes')], na: 5, nb: 5, nab: 4 });
  const rules = createRuleSet(
    10,
    [createRule([createInterval('x', 1, 2)]), createRule([createEquals('hue', 'red')]), createRule(['hue=blue'])],
    {
      attributes: ['x', 'y'],
    },
  );
  expect(await selectIndexes({ antecedentHas: ['hue'] }, rules)).toEqual([1, 2]);
  expect(await selectIndexes({ antecedentLacks: ['x', 'y', 'hue=blue'] }, rules)).toEqual([1]);
  await expect(select(rules, { antecedentLacks: ['Hue=green'] })).rejects.toThrow(
    /"Hue=green". Did you mean "hue", "hue=red"/,
  );
});

test.each([
  ['confidence>=0.8', [2, 3]],
  ['confidence > 80%', [3]],
  ['lift>=1.5,lift<=2', [0, 2]],
  ['support=0.07', [3]],
  ['leverage>=0.1', [0, 2]],
  ['conviction>1e9', [3]],
  ['nab<7', [1]],
  ['phi>-0.5', [0, 1, 2, 3]],
])('where %s', async (where, expected) => {
  expect(await selectIndexes({ where })).toEqual(expected);
});

test('a threshold may be on a custom measure, and NaN fails it', async () => {
  const measure = { id: 'odd', name: 'Odd', compute: ({ nab }) => (nab === 5 ? NaN : nab) };
  expect(await selectIndexes({ where: [{ measure, max: 28 }] })).toEqual([2, 3]);
});

test('top comes after the other filters, and by alone sorts', async () => {
  expect(await selectIndexes({ top: 1 })).toEqual([2]);
  expect(await selectIndexes({ top: 2, by: 'support', where: 'confidence>=0.8' })).toEqual([2, 3]);
  expect(await selectIndexes({ by: 'confidence' })).toEqual([3, 2, 0, 1]);
});

test.each([
  [{ where: 'lift' }, /tests such as "lift>=2"/],
  [{ where: 'lift>=high' }, /tests such as/],
  [{ where: 'lfit>=2' }, /lfit/],
  [{ where: [{ measure: 'lift' }] }, /min, its max or both/],
  [{ correction: 'holm' }, /^correction does not apply without alpha/],
  [{ alpha: 0 }, /^alpha must be a number above 0/],
  [{ minLength: 3, maxLength: 2 }, /^minLength 3 is more than maxLength 2/],
  [{ cover: true }, /^cover needs the data/],
  [{ why: 'bread' }, /why must be a rule/],
  [{ nonredundant: true }, /Unknown option/],
])('rejects %j', async (options, message) => {
  await expect(select(groceryRules, options)).rejects.toThrow(message);
});

test('an explanation names every filter that a rule fails, and the more general rule', async () => {
  const { verdict, reasons } = await explain(groceryRules, 1, { nonRedundant: true, where: 'lift>=1.5' });
  expect(verdict).toBe('dropped');
  expect(reasons).toMatchObject([
    { option: 'where', text: 'its lift, 1.25, is not >= 1.5' },
    { option: 'nonRedundant', coveredBy: { text: 'bread → milk', na: 50, nab: 30 } },
  ]);
  expect((await explain(groceryRules, 0, { top: 1 })).reasons).toEqual([
    { option: 'top', text: 'it has rank 2 by leverage' },
  ]);
  expect((await explain(groceryRules, 0, { antecedentLacks: ['bread'] })).reasons[0].option).toBe('antecedentLacks');
  expect((await explain(groceryRules, 2, { top: 1, nonRedundant: true })).text).toBe('[eggs → milk] was kept.');
});

test.each([
  ['salt and pepper and bread -> milk', 1],
  ['{Bread,salt and pepper} => {milk}', 1],
  ['x,y and a -> b -> milk & eggs', 3],
  ['eggs→milk', 2],
])('parses the rule text %s', async (text, rule) => {
  expect((await explain(groceryRules, text)).text).toBe(`[${groceryRules.text(rule)}] was kept.`);
});

test('a rule that is not in the set is absent', async () => {
  expect((await explain(groceryRules, 'milk -> bread')).verdict).toBe('absent');
  expect((await explain(groceryRules, 'jam -> bread')).verdict).toBe('absent');
});

test('compacting keeps the rules and removes unused sides and conditions', async () => {
  const assertProperty = (baskets, ruleSpecs) => {
    const rules = createRuleSet(
      baskets.length,
      ruleSpecs.map((rule) => addCounts(baskets, rule)),
    ).filter((rule) => rule % 9 === 0);
    const compact = compactRules(rules);
    expect([...compact]).toEqual([...rules]);
    const sides = [...rules].flatMap(({ antecedent, consequent }) =>
      [antecedent, consequent].map((side) => side.map(({ name }) => name)),
    );
    const prefixes = new Set(['', ...sides.flatMap((side) => side.map((_, index) => side.slice(0, index + 1).join()))]);
    expect([compact.sides.parent.length, compact.sides.conditions.length]).toEqual([
      prefixes.size,
      new Set(sides.flat()).size,
    ]);
  };
  await fc.assert(fc.property(basketsArbitrary, itemRulesArbitrary, assertProperty), createRunParameters(50));
});
