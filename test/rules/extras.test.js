import { expect, test } from 'vitest';
import { encodeRules, readSource, select, sourceOf } from '../../src/index.js';
import { addExtras, computeScoreExtras, getExtraSpec, getVisibleExtras } from '../../src/rules/extras.js';
import { createRuleSet } from '../support/rules.js';

const rules = createRuleSet(10_000, [{ antecedent: ['a'], consequent: ['b'], na: 4000, nb: 5000, nab: 3000 }]);
const formatFirstRule = (ruleSet) =>
  getVisibleExtras(ruleSet).map(({ heading, values, format }) => [heading, format(values[0])]);

test('catalogued extras have their heading, format and visibility', () => {
  const extras = {
    pAdjusted: Float64Array.of(0),
    newRows: Float64Array.of(1234),
    ...computeScoreExtras('holdout', rules, 'causalSupport'),
  };
  expect(formatFirstRule(addExtras(rules, extras))).toEqual([
    ['adjusted p', '<1e-300'],
    ['new rows', '1,234'],
    ['holdout count', '3,000'],
    ['holdout confidence', '75%'],
    ['holdout lift', '1.5'],
    ['holdout causal support', '0.7'],
  ]);
});

test.each([
  ['trainingNa', { source: 'training', isVisible: false }],
  ['holdoutFisherP', { source: 'holdout', valueType: 'pValue' }],
  ['holdouts', { source: undefined, valueType: 'real' }],
  ['constructor', { heading: 'constructor', valueType: 'real' }],
])('the spec of %s', (name, expected) => {
  expect(getExtraSpec(name)).toMatchObject(expected);
});

test('an uncatalogued extra from a rule file is a visible real number, whatever its suffix', async () => {
  const chunks = await Array.fromAsync(encodeRules(addExtras(rules, { meanRows: Float64Array.of(2.3456) }), 'jsonl'));
  const loaded = await readSource(sourceOf('rules.jsonl', new Blob(chunks)));
  expect(formatFirstRule(loaded)).toEqual([['mean rows', '2.35']]);
  expect((await select(loaded, { where: 'meanRows>2' })).size).toBe(1);
});
