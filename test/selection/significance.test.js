import { expect, test } from 'vitest';
import { explain, select } from '../../src/index.js';
import { createRuleSet, listRuleTexts } from '../support/rules.js';

const na = [10, 10, 12, 20, 8, 15, 6, 30];
const nb = [20, 20, 15, 25, 30, 15, 10, 30];
const nab = [8, 8, 7, 12, 7, 9, 1, 19];
const ruleSpecs = na.map((_, index) => ({
  antecedent: index % 2 === 0 ? [`a${index}`] : [`a${index}`, 'extra'],
  consequent: [`b${index}`],
  na: na[index],
  nb: nb[index],
  nab: nab[index],
}));
const rules = createRuleSet(60, ruleSpecs);

// From R: p.adjust(phyper(nab - 1, nb, 60 - nb, na, lower.tail = FALSE), method).
const adjusted = {
  none: [
    0.00139480220642, 0.00139480220642, 0.00635638086824, 0.0395466493808, 0.0261574219294, 0.000839283226869,
    0.682591394271, 0.0349243549948,
  ],
  bonferroni: [
    0.0111584176514, 0.0111584176514, 0.0508510469459, 0.316373195046, 0.209259375435, 0.00671426581495, 1,
    0.279394839958,
  ],
  holm: [
    0.00976361544494, 0.00976361544494, 0.0317819043412, 0.104773064984, 0.104629687718, 0.00671426581495,
    0.682591394271, 0.104773064984,
  ],
  bh: [
    0.00371947255046, 0.00371947255046, 0.0127127617365, 0.0451961707209, 0.041851875087, 0.00371947255046,
    0.682591394271, 0.0451961707209,
  ],
};
const createCloseMatchers = (values) => values.map((value) => expect.closeTo(value, 9));

test.each(Object.keys(adjusted))('the correction %s agrees with R', async (correction) => {
  const { extras } = await select(rules, { alpha: 1, correction });
  expect([...extras.p]).toEqual(createCloseMatchers(adjusted.none));
  expect([...extras.pAdjusted]).toEqual(createCloseMatchers(adjusted[correction]));
  const kept = listRuleTexts(await select(rules, { alpha: 0.05, correction }));
  expect(kept).toEqual(listRuleTexts(rules).filter((_, index) => adjusted[correction][index] <= 0.05));
});

test('the default allocates α/2^L to the whole layer of length L', async () => {
  const searched = rules.mergeInfo({ logSearchSpace: [0, Math.log(12), Math.log(30)] });
  const { extras } = await select(searched, { alpha: 1 });
  expect([...extras.pAdjusted]).toEqual(
    createCloseMatchers(adjusted.none.map((p, index) => Math.min(1, p * (index % 2 === 0 ? 2 * 12 : 4 * 30)))),
  );
  expect(listRuleTexts(await select(searched, { alpha: 0.05 }))).toEqual(['a0 → b0']);
  expect((await explain(searched, 1, { alpha: 0.05 })).text).toMatch(
    /p-value of 0.00139 is 0.167 corrected for every rule/,
  );
});

test('rules that do not record their search space need the number of items', async () => {
  await expect(select(rules, { alpha: 0.05 })).rejects.toThrow(/Set searchItems to.*rulescope evaluate/);
  await expect(select(rules, { alpha: 0.05, searchItems: 5 })).rejects.toThrow(
    /searchItems must be at least 17, the number of items in the rules; got 5/,
  );
  const { extras } = await select(rules.take([0]), { alpha: 1, searchItems: 10 });
  expect(extras.pAdjusted[0]).toBeCloseTo(adjusted.none[0] * 2 * 10 * 9, 9);
});

test('the note names the test, its level and its correction', async () => {
  const { info } = await select(rules, { alpha: 0.05, correction: 'holm' });
  expect(info.notes).toEqual(["4 of 8 rules pass Fisher's exact test at 0.05, with Holm's correction for 8 tests."]);
});

test('other thresholds do not shrink the number of tests', async () => {
  const { extras } = await select(rules, { alpha: 1, correction: 'bonferroni', where: 'nab=9' });
  expect([...extras.pAdjusted]).toEqual(createCloseMatchers([adjusted.bonferroni[5]]));
});

test('a p-value equal to the level passes', async () => {
  const oneInTwenty = createRuleSet(6, [{ antecedent: ['a'], consequent: ['b'], na: 3, nb: 3, nab: 3 }]);
  expect((await select(oneInTwenty, { alpha: 0.05, correction: 'none' })).size).toBe(1);
  expect((await select(oneInTwenty, { alpha: 0.049999, correction: 'none' })).size).toBe(0);
});

test('a p-value too small for a double still outweighs a search space too large for one', async () => {
  const strong = [{ antecedent: ['a'], consequent: ['b'], na: 1000, nb: 1000, nab: 1000 }];
  // ln C(2000, 1000) is 1382.3.
  const countSignificant = async (logSpace) =>
    (await select(createRuleSet(2000, strong, { logSearchSpace: [0, logSpace] }), { alpha: 0.05 })).size;
  expect([await countSignificant(1378), await countSignificant(1379)]).toEqual([1, 0]);
});
