import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareText } from '../../src/core/text.js';
import { findMeasure } from '../../src/measures/catalogue.js';
import { resolveMeasures } from '../../src/measures/options.js';
import { findTopRules, rankRules } from '../../src/rules/ranking.js';
import { selectRulesPerMeasure } from '../../src/study/ranking/best-rules.js';
import { computeBestUnion, takeTopRuleSample } from '../../src/study/ranking/best-union.js';
import { computeConsensus } from '../../src/study/ranking/consensus.js';
import { computeParetoFront } from '../../src/study/ranking/pareto.js';
import { createLazyScores } from '../../src/study/scoring/scores.js';
import {
  compareValues,
  computeValues,
  createRandomRows,
  createRuleSet,
  createSeededParameters,
  expectClose,
  smallRuleSets,
} from './support.js';

const measures = resolveMeasures(['support', 'confidence', 'conviction', 'phi', 'cosine', 'imbalanceRatio']);
const anyMeasure = fc.constantFrom(...measures);
const someMeasures = fc.shuffledSubarray(measures, { minLength: 1 });
const [confidence, lift, support] = resolveMeasures(['confidence', 'lift', 'support']);

const computeKeys = (n, rows, measure) =>
  computeValues(n, rows, measure).map((value) => (measure.better === 'lower' ? -value : value));
const countBySign = (keys, key, sign) => keys.filter((other) => compareValues(other, key) === sign).length;

function sortNaively(n, rows, measure) {
  const [keys, rules] = [computeKeys(n, rows, measure), createRuleSet(n, rows)];
  return [...rows.keys()].sort(
    (a, b) =>
      compareValues(keys[b], keys[a]) ||
      rows[b].nab - rows[a].nab ||
      rows[b].nab / rows[b].na - rows[a].nab / rows[a].na ||
      compareText(rules.text(a), rules.text(b)),
  );
}

describe('ranking', () => {
  test('of rules that tie, the one with fewer conditions comes first', () => {
    const rows = [['a', 'b', 'c'], ['z'], ['a', 'b'], ['y']].map((a) => ({ na: 5, nb: 6, nab: 4, a, b: ['q'] }));
    expect([...findTopRules(createRuleSet(10, rows), lift, 3)]).toEqual([3, 1, 2]);
  });

  test('the top k are a prefix of a full sort by value, nab, confidence and text', () =>
    fc.assert(
      fc.property(smallRuleSets, anyMeasure, fc.integer({ min: 1, max: 80 }), ({ n, rows }, measure, k) => {
        expect([...findTopRules(createRuleSet(n, rows), measure, k)]).toEqual(
          sortNaively(n, rows, measure).slice(0, k),
        );
      }),
      createSeededParameters(300),
    ));

  test.each(measures)('also among thousands of tables, by $id', (measure) => {
    const rows = createRandomRows(40, 4000, 1);
    expect([...findTopRules(createRuleSet(40, rows), measure, 50)]).toEqual(
      sortNaively(40, rows, measure).slice(0, 50),
    );
  });

  test('equal values share the lowest rank, and undefined ones come last', () =>
    fc.assert(
      fc.property(smallRuleSets, anyMeasure, ({ n, rows }, measure) => {
        const keys = computeKeys(n, rows, measure);
        expect([...rankRules(createRuleSet(n, rows), measure)]).toEqual(
          keys.map((key) => 1 + countBySign(keys, key, 1)),
        );
      }),
      createSeededParameters(200),
    ));

  test.each(['ii', 'ipee'])('%s distinguishes rules where it rounds to 1', (id) => {
    const rows = [900, 1000, 950].map((nab) => ({ na: 1000, nb: 2000, nab }));
    expect(computeValues(9000, rows, findMeasure(id))).toEqual([1, 1, 1]);
    expect([...rankRules(createRuleSet(9000, rows), findMeasure(id))]).toEqual([3, 1, 2]);
  });

  test('the sample and the union hold the best k of every measure', () =>
    fc.assert(
      fc.asyncProperty(smallRuleSets, someMeasures, async ({ n, rows }, selectedMeasures) => {
        const rules = createRuleSet(n, rows);
        const expected = [
          ...new Set(selectedMeasures.flatMap((measure) => sortNaively(n, rows, measure).slice(0, 3))),
        ].sort((a, b) => a - b);
        expect([...(await takeTopRuleSample(rules, selectedMeasures, 3))].map(({ text }) => text)).toEqual(
          expected.map((rule) => rules.text(rule)),
        );
        const union = computeBestUnion(rules, selectedMeasures, 3);
        expect([...union.rules.toSorted()]).toEqual(expected);
        const ranks = selectedMeasures.map((measure) => rankRules(rules, measure));
        expect(union.ranks).toEqual([...union.rules].map((rule) => ranks.map((column) => column[rule])));
        const totals = ranks.map((column) => expected.reduce((total, rule) => total + column[rule], 0));
        expect(union.leader).toBe(selectedMeasures[totals.indexOf(Math.min(...totals))].id);
      }),
      createSeededParameters(60),
    ));
});

test("each measure's best rules are the head of its ranking, with their values", () =>
  fc.assert(
    fc.asyncProperty(smallRuleSets, someMeasures, async ({ n, rows }, selectedMeasures) => {
      const rules = createRuleSet(n, rows);
      const best = await selectRulesPerMeasure(rules, createLazyScores(rules.getTables(), selectedMeasures), 4, {});
      expect(best.map((entry) => entry.rules.map(({ index, value }) => [index, value]))).toEqual(
        selectedMeasures.map((measure) =>
          sortNaively(n, rows, measure)
            .slice(0, 4)
            .map((index) => [index, computeValues(n, rows, measure)[index]]),
        ),
      );
    }),
    createSeededParameters(60),
  ));

describe('several measures at once', () => {
  test('the consensus is the top rules by mean rank', () =>
    fc.assert(
      fc.asyncProperty(smallRuleSets, someMeasures, async ({ n, rows }, rankingMeasures) => {
        const columns = rankingMeasures.map((measure) => computeKeys(n, rows, measure));
        const getRanks = (rule) =>
          columns.map((keys) => countBySign(keys, keys[rule], 1) + (countBySign(keys, keys[rule], 0) + 1) / 2);
        const means = rows.map((_, rule) => getRanks(rule).reduce((a, b) => a + b) / rankingMeasures.length);
        const { rules } = await computeConsensus(createRuleSet(n, rows), rankingMeasures, 5);
        expectClose(
          rules.map(({ meanRank }) => meanRank),
          means.sort((a, b) => a - b).slice(0, 5),
        );
        for (const { index, ranks } of rules) expect(ranks).toEqual(getRanks(index));
      }),
      createSeededParameters(60),
    ));

  test('the Pareto front is the non-dominated rules', () =>
    fc.assert(
      fc.asyncProperty(smallRuleSets, someMeasures, async ({ n, rows }, selectedMeasures) => {
        const columns = selectedMeasures.map((measure) => computeKeys(n, rows, measure));
        const dominates = (a, b) => {
          const signs = columns.map((keys) => compareValues(keys[a], keys[b]));
          return signs.includes(1) && !signs.includes(-1);
        };
        const expected = [...rows.keys()].filter((b) => !rows.some((_, a) => dominates(a, b)));
        const { size, rules } = await computeParetoFront(createRuleSet(n, rows), selectedMeasures);
        const isSamePoint = (a, b) => columns.every((keys) => compareValues(keys[a], keys[b]) === 0);
        const covered = rules.flatMap(({ index }) => [...rows.keys()].filter((rule) => isSamePoint(rule, index)));
        expect([size, covered.sort((a, b) => a - b)]).toEqual([expected.length, expected]);
      }),
      createSeededParameters(200),
    ));

  test('the front shows one rule for each point', async () => {
    const rows = [
      [10, 10],
      [10, 10],
      [40, 30],
      [40, 20],
    ].map(([na, nab]) => ({ na, nb: 50, nab }));
    const { size, rules } = await computeParetoFront(createRuleSet(100, rows), [support, confidence]);
    expect([size, ...rules.map(({ values }) => values)]).toEqual([3, [0.3, 0.75], [0.1, 1]]);
  });
});
