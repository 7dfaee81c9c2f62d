import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluate } from '../../src/index.js';
import {
  addCounts,
  createEquals,
  createInterval,
  createRuleSet,
  createRunParameters,
  createTable,
  intervalRulesArbitrary,
  listRuleTexts,
  matchesAll,
  recordsArbitrary,
} from '../support/rules.js';

test('each rule of a list has the maximum gain when selected, and the list ends when no gain reaches the minimum', async () => {
  const assertProperty = async (records, ruleSpecs) => {
    const rules = createRuleSet(
      records.length,
      ruleSpecs.map((rule) => addCounts(records, rule)),
    );
    const cover = await evaluate(rules, createTable(records), { cover: true });
    for (const label of ['yes', 'no']) {
      const isOfClass = (rule) => rule.consequent[0].value === label;
      let uncovered = records.filter((record) => record.label === label);
      const [positives, negatives] = [uncovered.length, Math.max(1, records.length - uncovered.length)];
      const countNewRows = (rule) => uncovered.filter((record) => matchesAll(record, rule.antecedent)).length;
      const computeGain = (rule) => countNewRows(rule) / positives - (rule.na - rule.nab) / negatives;
      const computeMaxGain = () => {
        const minNewRows = uncovered.length === positives ? 1 : 2;
        return Math.max(
          ...[...rules].filter((rule) => isOfClass(rule) && countNewRows(rule) >= minNewRows).map(computeGain),
        );
      };
      for (const [index, rule] of [...cover].entries()) {
        if (!isOfClass(rule)) continue;
        expect(computeGain(rule)).toBeCloseTo(computeMaxGain(), 12);
        expect(computeGain(rule)).toBeGreaterThan(0.00999);
        expect(cover.extras.newRows[index]).toBe(countNewRows(rule));
        uncovered = uncovered.filter((record) => !matchesAll(record, rule.antecedent));
      }
      expect(computeMaxGain()).toBeLessThan(0.01);
    }
  };
  await fc.assert(fc.asyncProperty(recordsArbitrary, intervalRulesArbitrary, assertProperty), createRunParameters(60));
});

test('a class in two disjoint ranges needs two rules, and a dropped rule is explained', async () => {
  const records = Array.from({ length: 30 }, (_, x) => ({ x, label: x < 8 || x >= 25 ? 'yes' : 'no' }));
  const ruleSpecs = [
    [25, null],
    [null, 5],
    [null, 7],
    [null, 27],
  ].map(([lower, upper]) => ({
    antecedent: [createInterval('x', lower, upper)],
    consequent: [createEquals('label', 'yes')],
  }));
  const rules = createRuleSet(
    30,
    ruleSpecs.map((rule) => addCounts(records, rule)),
  );
  const cover = await evaluate(rules, createTable(records), { cover: true, why: 'x<=5 -> label=yes' });
  expect(listRuleTexts(cover)).toEqual(['x <= 7 → label=yes', 'x >= 25 → label=yes']);
  expect(cover.info.notes).toContain('The list for "label=yes" has 2 rules and covers 13 of its 13 rows (100%).');
  expect(cover.info.notes.at(-1)).toMatch(/dropped. It fails cover/);
});
