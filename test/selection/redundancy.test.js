import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { conditionText, explain, select } from '../../src/index.js';
import {
  addCounts,
  basketsArbitrary,
  createEquals,
  createInterval,
  createRuleSet,
  createRunParameters,
  intervalRulesArbitrary,
  itemRulesArbitrary,
  listRuleTexts,
  matchesCondition,
  recordsArbitrary,
} from '../support/rules.js';

const nonRedundant = { nonRedundant: true };
const getSideKey = (side) =>
  side
    .map((condition) => (condition.kind ? conditionText(condition) : condition))
    .sort()
    .join();
const computeConfidence = ({ na, nab }) => (na > 0 ? nab / na : 0);

/** Reference implementation over all pairs of rules. `contains(a, b)` means that `a` is at least as general as `b`. */
function markNonRedundant(rules, n, contains) {
  const isMoreGeneral = (a, b) => contains(a.antecedent, b.antecedent) && !contains(b.antecedent, a.antecedent);
  const subsumes = (a, b) =>
    getSideKey(a.consequent) === getSideKey(b.consequent) &&
    isMoreGeneral(a, b) &&
    computeConfidence(a) >= computeConfidence(b);
  const createEmptyRule = (rule) => ({ antecedent: [], consequent: rule.consequent, na: n, nab: rule.nb });
  return rules.map((rule) => ![createEmptyRule(rule), ...rules].some((other) => subsumes(other, rule)));
}

async function checkAgainstDefinition(rows, ruleSpecs, contains, info) {
  const ruleList = ruleSpecs.map((rule) => addCounts(rows, rule));
  const rules = createRuleSet(rows.length, ruleList, info);
  const isKept = markNonRedundant(ruleList, rows.length, contains);
  const kept = listRuleTexts(await select(rules, nonRedundant));
  expect(kept).toEqual(listRuleTexts(rules).filter((_, rule) => isKept[rule]));
  for (let rule = 0; rule < rules.size; rule += 17) {
    const { verdict, reasons } = await explain(rules, rule, nonRedundant);
    expect(verdict).toBe(isKept[rule] ? 'kept' : 'dropped');
    const general = reasons[0]?.coveredBy;
    if (!general) continue;
    expect(kept).toContain(general.text);
    expect(getSideKey(general.consequent)).toBe(getSideKey(ruleList[rule].consequent));
    expect(computeConfidence(general)).toBeGreaterThanOrEqual(computeConfidence(ruleList[rule]));
    expect(contains(general.antecedent, rules.rule(rule).antecedent)).toBe(true);
  }
}

test('item rules in any order, with sub-rules missing, are pruned as the definition says', async () => {
  const contains = (general, specific) =>
    general.every((condition) => specific.some((other) => getSideKey([condition]) === getSideKey([other])));
  await fc.assert(
    fc.asyncProperty(basketsArbitrary, itemRulesArbitrary, (baskets, ruleSpecs) =>
      checkAgainstDefinition(baskets, ruleSpecs, contains),
    ),
    createRunParameters(100),
  );
});

test('an interval rule is more general when its intervals contain those of the other', async () => {
  const probeValues = [null, 'red', 'blue', ...Array.from({ length: 15 }, (_, index) => index / 2 - 0.5)];
  const includes = (wide, narrow) =>
    wide.column === narrow.column &&
    probeValues.every(
      (value) =>
        !matchesCondition({ [wide.column]: value }, narrow) || matchesCondition({ [wide.column]: value }, wide),
    );
  const contains = (general, specific) => general.every((wide) => specific.some((narrow) => includes(wide, narrow)));
  await fc.assert(
    fc.asyncProperty(recordsArbitrary, intervalRulesArbitrary, (records, ruleSpecs) =>
      checkAgainstDefinition(records, ruleSpecs, contains, { kind: 'interval' }),
    ),
    createRunParameters(60),
  );
});

test('closed boxes are compared if the rules have them', async () => {
  const consequent = [createEquals('label', 'yes')];
  const wide = {
    antecedent: [createInterval('x', 1, null)],
    box: [createInterval('x', 1, 9), createInterval('y', 1, 9)],
    na: 10,
    nab: 9,
  };
  const narrow = {
    antecedent: [createInterval('y', 4, null)],
    box: [createInterval('x', 2, 8), createInterval('y', 4, 9)],
    na: 5,
    nab: 4,
  };
  const rules = createRuleSet(
    40,
    [narrow, wide].map((rule) => ({ ...rule, consequent, nb: 12 })),
    { kind: 'interval' },
  );
  expect(listRuleTexts(await select(rules, nonRedundant))).toEqual(['x >= 1 → label=yes']);
});

test('confidences that round to the same double are compared exactly', async () => {
  const largeCount = 2_000_000_000;
  expect((largeCount - 1) / largeCount).toBe((largeCount - 2) / (largeCount - 1));
  const createRule = (antecedent, na) => ({ antecedent, consequent: ['z'], na, nb: largeCount, nab: na - 1 });
  const countNonRedundant = async (general, specific) =>
    (
      await select(
        createRuleSet(2 ** 31 - 1, [createRule(['a'], general), createRule(['b', 'a'], specific)]),
        nonRedundant,
      )
    ).size;
  expect([
    await countNonRedundant(largeCount - 1, largeCount),
    await countNonRedundant(largeCount, largeCount),
    await countNonRedundant(largeCount, largeCount - 1),
  ]).toEqual([2, 1, 1]);
});

test('a rule no better than the base rate is dropped, and the reason says so', async () => {
  const rules = createRuleSet(10, [{ antecedent: ['a'], consequent: ['b'], na: 5, nb: 6, nab: 3 }]);
  expect((await explain(rules, 'a -> b', nonRedundant)).text).toBe(
    '[a → b] was dropped. It fails nonRedundant: its confidence, 60% (3 of 5), does not exceed the base rate, 60% (6 of 10).',
  );
});

test('a long rule without its sub-rules is tested without enumerating its subsets', async () => {
  const antecedent = Array.from({ length: 200 }, (_, index) => `item ${index}`);
  const createRule = (side, nab) => ({ antecedent: side, consequent: ['z'], na: 10, nb: 20, nab });
  const rules = createRuleSet(100, [
    createRule(antecedent, 9),
    createRule(antecedent.slice(50, 150).reverse(), 9),
    createRule(['item 7'], 8),
  ]);
  expect([...(await select(rules, nonRedundant))].map((kept) => kept.antecedent.length)).toEqual([100, 1]);
});
