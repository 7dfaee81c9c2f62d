import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluate, generate } from '../../src/index.js';
import {
  addCounts,
  basketsArbitrary,
  createEquals,
  createInterval,
  createItem,
  createRuleSet,
  createRunParameters,
  createTable,
  intervalRulesArbitrary,
  itemRulesArbitrary,
  listRuleTexts,
  recordsArbitrary,
} from '../support/rules.js';

const listCounts = (rules) => [...rules].map(({ na, nb, nab }) => ({ na, nb, nab }));
const createClassRule = (...antecedent) => ({
  antecedent,
  consequent: [createEquals('label', 'yes')],
  na: 4,
  nb: 5,
  nab: 3,
});
const createClassRules = (...rules) => createRuleSet(10, rules, { kind: 'interval', target: 'label' });

async function checkCounts(rows, input, ruleSpecs) {
  const rules = createRuleSet(
    9,
    ruleSpecs.map((rule) => ({ ...rule, na: 3, nb: 4, nab: 2 })),
  );
  const evaluated = await evaluate(rules, input);
  expect(evaluated.n).toBe(rows.length);
  expect(listRuleTexts(evaluated)).toEqual(listRuleTexts(rules));
  expect(listCounts(evaluated)).toEqual(listCounts(ruleSpecs.map((rule) => addCounts(rows, rule))));
}

test('counts on baskets are those of a linear scan, negated items included', async () => {
  const negate = (name) =>
    name === 'd' || name === 'e' ? { kind: 'not', condition: createItem(name === 'd' ? 'd' : 'f') } : name;
  const assertProperty = (baskets, ruleSpecs) =>
    checkCounts(
      baskets,
      baskets,
      ruleSpecs.map((rule) => ({ ...rule, antecedent: rule.antecedent.map(negate) })),
    );
  await fc.assert(fc.asyncProperty(basketsArbitrary, itemRulesArbitrary, assertProperty), createRunParameters(80));
});

test('counts on a table are those of a linear scan, missing values included', async () => {
  const assertProperty = (records, ruleSpecs) => checkCounts(records, createTable(records), ruleSpecs);
  await fc.assert(fc.asyncProperty(recordsArbitrary, intervalRulesArbitrary, assertProperty), createRunParameters(80));
});

test('counts add up over several blocks of rows', async () => {
  const baskets = generate({ transactions: 140_001, items: 20, seed: 3 });
  const names = baskets.conditions.map(({ name }) => name);
  const rows = Array.from({ length: baskets.size }, (_, row) =>
    [...baskets.items.subarray(baskets.offsets[row], baskets.offsets[row + 1])].map((id) => names[id]),
  );
  const absent = { kind: 'not', condition: createItem(names[3]) };
  await checkCounts(rows, baskets, [{ antecedent: [names[0], absent], consequent: [names[1]] }]);
});

test('the training scores are kept as extras, and unseen items count zero', async () => {
  const rules = createRuleSet(100, [
    { antecedent: ['bread'], consequent: ['milk'], na: 50, nb: 40, nab: 30 },
    { antecedent: ['caviar'], consequent: ['milk'], na: 2, nb: 40, nab: 2 },
  ]);
  const evaluated = await evaluate(rules, [['bread', 'milk'], ['bread'], ['tea']], { by: 'support' });
  expect(listCounts(evaluated)).toEqual([
    { na: 2, nb: 1, nab: 1 },
    { na: 0, nb: 1, nab: 0 },
  ]);
  expect(Object.fromEntries(Object.entries(evaluated.extras).map(([name, values]) => [name, values[0]]))).toEqual({
    trainingN: 100,
    trainingNa: 50,
    trainingNb: 40,
    trainingNab: 30,
    trainingConfidence: 0.6,
    trainingLift: 1.5,
    trainingSupport: 0.3,
  });
  expect(evaluated.info.notes).toContain('The data lacks 1 item that the rules use: "caviar".');
});

test('unlabelled rows are excluded, and the short form applies', async () => {
  const rules = createClassRules({
    ...createClassRule(createInterval('x', 2, null)),
    box: [createInterval('x', 2, 3)],
  });
  const records = [
    { x: 50, label: 'yes' },
    { x: 3, label: null },
    { x: 1, label: 'no' },
  ];
  const evaluated = await evaluate(rules, records);
  expect([...evaluated]).toMatchObject([{ n: 2, na: 1, nb: 1, nab: 1 }]);
  expect(evaluated.info.notes[0]).toMatch(/Excluded 1 row with no "label"/);
});

test('a column matches whether it reads as numbers or as categories', async () => {
  const records = [
    { x: 1, hue: '2.50', label: 'yes' },
    { x: 2.5, hue: 'pending', label: 'yes' },
    { x: 7, hue: '7', label: 'no' },
  ];
  const tests = [
    createEquals('x', '2.50'),
    createInterval('hue', 2, 8),
    createEquals('hue', '2.5'),
    'x=[1,7)',
    'X=7',
    createEquals('x', 'high'),
  ];
  const evaluated = await evaluate(
    createClassRules(...tests.map((condition) => createClassRule(condition))),
    createTable(records),
  );
  expect([...evaluated].map(({ na }) => na)).toEqual([1, 2, 1, 2, 1, 0]);
  expect(evaluated.info.notes).toContain('Column "hue" contains text, which matches no interval: "pending".');
});

test('data of the wrong kind is an error that says what is missing', async () => {
  const rules = createClassRules(createClassRule(createInterval('x', 2, null)));
  await expect(evaluate(rules, [{ y: 1, label: 'yes' }])).rejects.toThrow(/column "x", which the data lacks/);
  await expect(evaluate(rules, [{ x: 1, y: 2 }])).rejects.toThrow(/column "label", which the data lacks/);
  await expect(evaluate(rules, [['milk']])).rejects.toThrow(/read as baskets/);
  await expect(evaluate(createClassRules(createClassRule('milk')), createTable([{ label: 'yes' }]))).rejects.toThrow(
    /item "milk".*read as a table/,
  );
  await expect(evaluate([['milk']], rules)).rejects.toThrow(/first argument must be rules/);
});

test('the test corrects for the whole search, unless a correction for new rows is requested', async () => {
  const baskets = Array.from({ length: 20 }, (_, row) => (row < 10 ? ['a', 'b'] : ['c']));
  const rules = createRuleSet(20, [addCounts(baskets, { antecedent: ['a'], consequent: ['b'] })], {
    logSearchSpace: [0, 20],
  });
  expect((await evaluate(rules, baskets, { alpha: 0.05 })).size).toBe(0);
  expect((await evaluate(rules, baskets.slice(1), { alpha: 0.05 })).size).toBe(0);
  const onNewRows = await evaluate(rules, baskets.slice(1), { alpha: 0.05, correction: 'holm' });
  expect(onNewRows.extras.pAdjusted[0]).toBeCloseTo(1 / 92378, 12);
});
