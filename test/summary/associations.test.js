import { describe, expect, test } from 'vitest';
import { analyze, conditionText } from '../../src/node/index.js';
import { countTrue, generateBaskets, generateRecords, shuffleArray } from './support.js';

const formatRule = ({ antecedent, consequent }) =>
  `${antecedent.map(conditionText).sort().join(' and ')} → ${consequent.map(conditionText)}`;
/** A small listing and two measures keep the study, which these tests ignore, cheap. */
const summarize = async (data, options) => (await analyze(data, { measures: ['lift', 'support'], ...options })).summary;
const plantRule = (antecedent, item, confidence) => (basket, random) => {
  if (antecedent.every((member) => basket.has(member)) && random() < confidence) basket.add(item);
};

test.each([
  ['baskets', (seed) => generateBaskets(seed, 1000, 30)],
  ['a wide table', (seed) => generateRecords(seed, 100, 24, (_, random) => random())],
])('on independent %s, at most 10 of 200 runs recommend a rule', async (_name, generateData) => {
  const reportCount = await countTrue(
    200,
    async (seed) => (await summarize(generateData(seed), { maxRules: 200 })).length > 0,
  );
  expect(reportCount).toBeLessThanOrEqual(10);
});

describe('a planted rule', () => {
  test.each([[['i3']], [['i1', 'i2']], [['i0', 'i1', 'i2']]])(
    'with the antecedent %o is the whole summary',
    async (antecedent) => {
      const exactCount = await countTrue(10, async (seed) => {
        const summary = await summarize(generateBaskets(seed, 5000, 30, plantRule(antecedent, 'i20', 0.9)));
        return String(summary.map(formatRule)) === `${antecedent.join(' and ')} → i20`;
      });
      expect(exactCount).toBeGreaterThanOrEqual(9);
    },
  );

  test('is found below the confidence floor of the listing, but not below the user’s', async () => {
    const baskets = generateBaskets(1, 5000, 30, (basket, random) => {
      if (random() < 0.05) basket.add('gin');
      if (random() < (basket.has('gin') ? 0.3 : 0.05)) basket.add('tonic');
    });
    const [rule] = await summarize(baskets);
    expect(formatRule(rule)).toBe('gin → tonic');
    const withGin = baskets.filter((basket) => basket.includes('gin'));
    expect(rule).toMatchObject({
      n: 5000,
      na: withGin.length,
      nab: withGin.filter((basket) => basket.includes('tonic')).length,
    });
    expect(rule.confidenceInterval[0]).toBeLessThan(0.3);
    expect(rule.confidenceInterval[1]).toBeGreaterThan(0.3);
    for (const constraint of [{ minConfidence: 0.5 }, { minCount: 200 }, { where: 'lift>8' }]) {
      expect(await summarize(baskets, constraint)).toEqual([]);
    }
    expect((await summarize(baskets, { consequentIn: ['gin'] })).map(formatRule)).toEqual(['tonic → gin']);
  });
});

test('a bundle of items that go together does not fill the summary', async () => {
  const baskets = generateBaskets(2, 4000, 20, (basket, random) => {
    if (random() < 0.1) for (const item of 'abcde') if (random() < 0.97) basket.add(item);
    plantRule(['i4'], 'i15', 0.3)(basket, random);
  });
  const rules = (await summarize(baskets)).map(formatRule);
  expect(rules).toHaveLength(2);
  expect(rules[1]).toMatch(/^(i4 → i15|i15 → i4)$/);
});

test('the summary depends on neither row order, item order nor thread count', async () => {
  const baskets = generateBaskets(3, 2000, 25, (basket, random) => {
    for (let item = 0; item < 12; item++) plantRule([`i${item}`], `i${item + 12}`, 0.2)(basket, random);
  });
  const project = (summary) =>
    summary.map((rule) => [formatRule(rule), rule.expectedConfidence, rule.confidenceInterval]);
  const expected = project(await summarize(baskets));
  expect(expected).toHaveLength(10);
  expect(
    project(
      await summarize(
        shuffleArray(baskets, 4).map((basket) => basket.toReversed()),
        { threads: 1 },
      ),
    ),
  ).toEqual(expected);
});

test('a column that restates another is a note, and no rule', async () => {
  const records = generateRecords(5, 1000, 6, ({ x4 }, random) =>
    random() < (x4 === 'a' ? 0.8 : 0.2) ? 'yes' : 'no',
  ).map((record) => ({ ...record, region: record.x0 <= 'b' ? 'north' : 'south' }));
  const study = await analyze(records, { measures: ['lift', 'support'] });
  expect(study.summary.length).toBeGreaterThan(0);
  expect(study.summary.map(formatRule).filter((text) => text.includes('region'))).toEqual([]);
  expect(JSON.stringify(study)).toContain('\\"x0\\" determines \\"region\\"');
});
