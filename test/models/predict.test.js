import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRandom } from '../../src/core/random.js';
import { mine, predict, select } from '../../src/index.js';
import { encodePredictions } from '../../src/io/tabular/write-predictions.js';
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
  matchesAll,
  recordsArbitrary,
} from '../support/rules.js';

const encodeToText = async (predictions, format) =>
  (await Array.fromAsync(encodePredictions(predictions, format))).join('');
const sortRules = async (rules, by) => [...(await select(rules, { by }))];

test('a basket gets the first new items of the best matching rules', async () => {
  const assertProperty = async (training, baskets, ruleSpecs, top) => {
    fc.pre(ruleSpecs.length > 0);
    const rules = createRuleSet(
      training.length,
      ruleSpecs.map((rule) => addCounts(training, rule)),
    );
    const ordered = await sortRules(rules, 'lift');
    const expected = baskets.map((basket) =>
      ordered
        .filter((rule) => matchesAll(basket, rule.antecedent))
        .flatMap((rule) => rule.consequent.map(({ name }) => [name, rule.text]))
        .filter(([name], index, all) => !basket.includes(name) && all.findIndex(([first]) => first === name) === index)
        .slice(0, top),
    );
    const predictions = await predict(rules, baskets, { top, by: 'lift' });
    expect(
      [...predictions].map(({ suggestions }) =>
        suggestions.filter(({ fallback }) => !fallback).map((suggestion) => [suggestion.item, suggestion.rule.text]),
      ),
    ).toEqual(expected);
    expect(predictions.undecided).toBe(expected.filter((items) => items.length === 0).length);
  };
  await fc.assert(
    fc.asyncProperty(
      basketsArbitrary,
      basketsArbitrary,
      itemRulesArbitrary,
      fc.integer({ min: 1, max: 4 }),
      assertProperty,
    ),
    createRunParameters(60),
  );
});

test('a row gets the class of the best matching rule, and accuracy counts the matches', async () => {
  const assertProperty = async (training, records, ruleSpecs) => {
    fc.pre(ruleSpecs.length > 0);
    const rules = createRuleSet(
      training.length,
      ruleSpecs.map((rule) => addCounts(training, rule)),
    );
    const ordered = await sortRules(rules, 'laplace');
    const matchedRules = records.map((record) => ordered.find((rule) => matchesAll(record, rule.antecedent)));
    const classes = matchedRules.map((rule) => rule?.consequent[0].value ?? 'no');
    const predictions = await predict(rules, createTable(records), { otherwise: 'no' });
    expect([...predictions].map(({ prediction, rule }) => [prediction, rule?.text])).toEqual(
      classes.map((name, row) => [name, matchedRules[row]?.text]),
    );
    expect(predictions.accuracy.correct).toBe(records.filter(({ label }, row) => label === classes[row]).length);
  };
  await fc.assert(
    fc.asyncProperty(recordsArbitrary, recordsArbitrary, intervalRulesArbitrary, assertProperty),
    createRunParameters(60),
  );
});

const high = {
  antecedent: [createInterval('x', 5, null)],
  consequent: [createEquals('label', 'yes')],
  na: 4,
  nb: 4,
  nab: 3,
};
const low = {
  antecedent: [createInterval('x', null, 1)],
  consequent: [createEquals('label', 'no')],
  na: 2,
  nb: 6,
  nab: 2,
};
const createClassRules = (...rules) => createRuleSet(10, rules, { kind: 'interval', target: 'label' });

test('if no rule matches, the majority class is predicted, and rows need no label', async () => {
  const predictions = await predict(createClassRules(high, low), [{ x: 9 }, { x: 3 }, { x: null }]);
  expect([...predictions].map(({ prediction }) => prediction)).toEqual(['yes', 'no', 'no']);
  expect(predictions).toMatchObject({ undecided: 2, accuracy: undefined });
  expect(predictions.notes[0]).toMatch(/No rule matches 2 of 3 rows. The prediction there is "no", the majority class/);
});

test('rules for one class predict "not that class" elsewhere, and unlabelled rows are excluded from the accuracy', async () => {
  const records = [
    [9, 'yes'],
    [3, 'no'],
    [3, 'maybe'],
    [3, 'yes'],
    [9, null],
  ].map(([x, label]) => ({ x, label }));
  const predictions = await predict(createClassRules(high), records);
  expect([...predictions].map(({ prediction }) => prediction)).toEqual(['yes', 'not yes', 'not yes', 'not yes', 'yes']);
  expect(predictions.accuracy).toMatchObject({ labelled: 4, correct: 3, accuracy: 0.75, baseline: 0.5 });
});

test('the baseline may predict "not that class" too', async () => {
  const records = ['yes', 'no', 'maybe', 'never'].map((label) => ({ x: 3, label }));
  const { accuracy } = await predict(createClassRules(high), records);
  expect(accuracy).toMatchObject({ accuracy: 0.75, baseline: 0.75 });
});

test('a table needs a target when the rules predict several columns', async () => {
  const rules = createRuleSet(10, [high, { ...low, consequent: [createEquals('hue', 'red')] }]);
  const table = createTable([{ x: 0, hue: 'red', label: 'no' }]);
  await expect(predict(rules, table)).rejects.toThrow(/column to predict with target/);
  expect((await predict(rules, table, { target: 'hue' })).at(0)).toMatchObject({ prediction: 'red', actual: 'red' });
  await expect(predict(rules, table, { target: 'x' })).rejects.toThrow(/No rule predicts one value of "x"/);
  await expect(predict(rules, table, { target: 'hue', top: 2 })).rejects.toThrow(/^top does not apply/);
});

test('the absence of an item is never suggested', async () => {
  const createRule = (consequent) => ({ antecedent: ['tea'], consequent: [consequent], na: 4, nb: 5, nab: 4 });
  const predictions = await predict(
    createRuleSet(10, [createRule({ kind: 'not', condition: createItem('tea') }), createRule('jam')]),
    [['tea']],
  );
  expect(predictions.at(0).suggestions.map((suggestion) => suggestion.item)).toEqual(['jam']);
});

test('popular items fill the slots that the rules leave, and are marked as a fallback', async () => {
  const rules = createRuleSet(20, [
    { antecedent: ['tea'], consequent: ['jam'], na: 4, nb: 5, nab: 4 },
    { antecedent: ['egg', 'ham'], consequent: ['milk'], na: 2, nb: 9, nab: 2 },
  ]);
  const predictions = await predict(rules, [['tea'], ['salt'], ['milk', 'egg']]);
  expect(
    [...predictions].map(({ suggestions }) => suggestions.map(({ item, fallback }) => `${item} ${fallback}`)),
  ).toEqual([
    ['jam false', 'milk true', 'egg true'],
    ['milk true', 'jam true', 'tea true'],
    ['jam true', 'tea true', 'ham true'],
  ]);
  expect(predictions.undecided).toBe(2);
});

test('files have a line for every row, and formulas stay text', async () => {
  const rules = createRuleSet(10, [{ antecedent: ['=1+1'], consequent: ['@x'], na: 4, nb: 5, nab: 3 }]);
  const items = await predict(rules, [['=1+1', 'a'], ['b'], ['=1+1', '@x']]);
  expect(await encodeToText(items, 'csv')).toBe(
    `\ufeffrow,basket,rank,item,rule,confidence,nab,na,fallback\n1,"'=1+1, a",1,'@x,'=1+1 → @x,0.75,3,4,false\n` +
      `2,b,1,'@x,,,,,true\n2,b,2,'=1+1,,,,,true\n3,"'=1+1, @x",,,,,,,\n`,
  );
  expect(JSON.parse((await encodeToText(items, 'jsonl')).split('\n')[0]).suggestions).toEqual([
    { item: '@x', rule: '=1+1 → @x', confidence: 0.75, nab: 3, na: 4, fallback: false },
  ]);
  const classes = await predict(createClassRules(high), createTable([{ x: 9, who: '=A1', label: 'no' }]), {
    keep: ['who'],
  });
  expect(await encodeToText(classes, 'csv')).toBe(
    `\ufeffrow,who,prediction,actual,rule,confidence,nab,na\n1,'=A1,yes,no,x >= 5 → label=yes,0.75,3,4\n`,
  );
  expect(JSON.parse(await encodeToText(classes, 'jsonl'))).toMatchObject({
    row: 1,
    kept: { who: '=A1' },
    prediction: 'yes',
    actual: 'no',
  });
});

test('among thousands of baskets, each gets the suggestions that it gets alone', async () => {
  const random = createRandom(3);
  const baskets = Array.from({ length: 4000 }, () => [...'abcdefghij'].filter(() => random() < 0.2).concat('z'));
  const rules = await mine(baskets, { minCount: 3, minConfidence: 0.2 });
  const ordered = await sortRules(rules, 'laplace');
  const expected = baskets.map(
    (basket) =>
      ordered.find((rule) => matchesAll(basket, rule.antecedent) && !matchesAll(basket, rule.consequent))?.text,
  );
  const predictions = await predict(rules, baskets, { top: 1 });
  expect([...predictions].map(({ suggestions }) => suggestions[0]?.rule?.text)).toEqual(expected);
});
