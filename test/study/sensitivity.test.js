import { describe, expect, test } from 'vitest';
import { resolveMeasures } from '../../src/measures/options.js';
import { computeResponseCurves } from '../../src/study/sensitivity/response-curves.js';
import { studyRules } from '../../src/study/study.js';
import { createRandomRows, createRuleSet, expectClose } from './support.js';

describe('response curves', () => {
  const measures = resolveMeasures(['lift', 'confidence', 'ruleInterest']);
  const { counterExamples, consequent, scale } = computeResponseCurves(
    { n: 1000, na: 400, nb: 300, nab: 250 },
    measures,
  );
  const getValuesAt = ({ x, values }, point) => values.map((line) => line[x.indexOf(point)]);

  test('cover every possible number of counter-examples, through independence and equilibrium', () => {
    expect(counterExamples).toMatchObject({ current: 150, independence: 280, equilibrium: 200 });
    expect([counterExamples.x[0], counterExamples.x.at(-1)]).toEqual([100, 400]);
    expectClose([getValuesAt(counterExamples, 280), getValuesAt(counterExamples, 200)], [1, 0.3, 0, 5 / 3, 0.5, 80]);
  });

  test('vary nb and the scale', () => {
    expect([consequent.x[0], consequent.x.at(-1), consequent.independence]).toEqual([250, 850, 625]);
    expectClose([getValuesAt(consequent, 625), getValuesAt(scale, 10)], [1, 0.625, 0, 25 / 12, 0.625, 1300]);
  });

  test('omit a reference point that is infeasible for these margins', () => {
    expect(
      computeResponseCurves({ n: 100, na: 50, nb: 10, nab: 10 }, measures).counterExamples.equilibrium,
    ).toBeUndefined();
  });
});

describe('resampling', () => {
  const runResampling = async (rules, options) =>
    (await studyRules(rules, { sensitivity: true, resamples: 200, ...options })).sensitivity.resampling;

  test('always keeps an edge with ρ = 1, and an edge at the threshold about half the time', async () => {
    const rules = createRuleSet(200, createRandomRows(200, 400, 1));
    const measures = ['confidence', 'descriptiveConfirmedConfidence', 'support'];
    const tau = (await studyRules(rules, { measures })).correlation.matrix[0][2];
    const { edges } = await runResampling(rules, { measures, tau });
    expect(edges[0].share).toBe(1);
    expectClose(edges[1].share, 0.5, 0.12);
  });

  test('can drop a rule that has no counter-example, unless it covers many rows', async () => {
    const backgroundRows = Array.from({ length: 40 }, (_, index) => ({ na: 2000 + index, nb: 5000, nab: 1800 }));
    const rules = createRuleSet(10_000, [
      ...backgroundRows,
      { na: 1000, nb: 5000, nab: 1000 },
      { na: 4, nb: 5000, nab: 4 },
    ]);
    const [largeRule, smallRule] = (await runResampling(rules, { measures: ['confidence'] })).best[0].rules;
    expect([largeRule.na, largeRule.share, smallRule.na]).toEqual([1000, 1, 4]);
    // Counter-examples are Poisson with mean 4.5 × 0.1, so there is none with probability 0.64.
    expectClose(smallRule.share, 0.64, 0.12);
  });

  test('always keeps a high-support top rule, often drops a low-support one, and is seeded', async () => {
    const backgroundRows = Array.from({ length: 40 }, (_, index) => ({ na: 2000 + index, nb: 5000, nab: 1400 }));
    const rules = createRuleSet(10_000, [
      ...backgroundRows,
      { na: 2000, nb: 5000, nab: 1900 },
      { na: 12, nb: 5000, nab: 9 },
    ]);
    const computeFractions = async (seed) =>
      (await runResampling(rules, { measures: ['confidence'], seed })).best[0].rules.map(
        ({ share: fraction }) => fraction,
      );
    const first = await computeFractions(1);
    expect(first[0]).toBe(1);
    expectClose(first[1], 0.63, 0.12);
    expect(await computeFractions(1)).toEqual(first);
    expect(await computeFractions(2)).not.toEqual(first);
  });
});
