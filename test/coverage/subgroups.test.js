import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { getCoveredRanges } from '../../src/charts/covered-ranges.js';
import { drawRuleBounds } from '../../src/charts/interval-rule.js';
import { createRandom } from '../../src/core/random.js';
import { evaluate, intervals, mine, predict, select } from '../../src/index.js';
import { toDataset } from '../../src/io/inference/to-dataset.js';
import { decodeReport, encodeReport } from '../../src/io/report/report.js';
import { createStudiedSet } from '../../src/io/report/studied-set.js';
import { containsCondition, rankBounds } from '../../src/selection/redundancy/bound-ranks.js';
import { getSavedHistogram } from '../../src/study/distribution/attribute-bins.js';
import { getText } from '../charts/support.js';
import {
  createDates,
  createEquals,
  createInterval,
  createMissing,
  createRuleSet,
  createSet,
} from '../io/rules/support.js';

const PLANS = ['basic', 'trial', 'pro', 'team', 'max'];

/** Returns rows in which `spend` is high for two plans in the second half of the year, and where `age` is missing. */
function createCustomers(seed) {
  const random = createRandom(seed);
  return Array.from({ length: 600 }, (_, row) => {
    const joined = new Date(Date.UTC(2024, 0, 1, 0, Math.floor(525_600 * random()))).toISOString().slice(0, 19);
    const [plan, age] = [PLANS[Math.floor(5 * random())], random() < 0.12 ? null : Math.floor(18 + 60 * random())];
    const effect = 20 * Number(['basic', 'pro'].includes(plan) && joined >= '2024-07') + 15 * Number(age === null);
    return { joined, plan, age, spend: row === 7 ? null : 10 + 10 * random() + effect };
  });
}

function isSatisfied(condition, row) {
  const { kind, column, lower, upper, lowerOpen, upperOpen } = condition;
  const value = row[column];
  if (kind === 'missing' || value === null) return kind === 'missing' && value === null;
  if (kind === 'equals' || kind === 'set') return (condition.values ?? [condition.value]).includes(value);
  if (kind === 'dates')
    return value.replace('T', ' ') >= (condition.from ?? '') && value.replace('T', ' ') < (condition.before ?? '9');
  return (
    (lower === null || (lowerOpen ? value > lower : value >= lower)) &&
    (upper === null || (upperOpen ? value < upper : value <= upper))
  );
}

const listRows = (conditions, rows) =>
  rows.filter((row) => row.spend !== null && conditions.every((condition) => isSatisfied(condition, row)));
const computeMeanSpend = (rows) => rows.reduce((sum, { spend }) => sum + spend, 0) / rows.length;

function expectMeans(means, rules, rows) {
  expect([...means]).toEqual(
    [...rules].map(({ antecedent }) => expect.closeTo(computeMeanSpend(listRows(antecedent, rows)), 9)),
  );
}

const [training, unseen] = [createCustomers(1), createCustomers(2)];
const subgroups = await intervals(training, { target: 'spend' });

describe('subgroups of a numeric target', () => {
  test('have a closed box that covers exactly their rows', () => {
    expect([...subgroups].map(({ antecedent }) => antecedent.map(({ kind }) => kind).sort())).toEqual([
      ['dates', 'set'],
      ['missing'],
    ]);
    for (const { antecedent, box, na } of subgroups) {
      expect(listRows(antecedent, training)).toHaveLength(na);
      expect(listRows(box, training)).toEqual(listRows(antecedent, training));
    }
  });

  test('are recounted with their means, and keep their expected means', async () => {
    const evaluated = await evaluate(subgroups, unseen);
    expectMeans(evaluated.extras.mean, subgroups, unseen);
    expectMeans(evaluated.extras.trainingMean, subgroups, training);
    expect(evaluated.extras.expectedMean).toEqual(subgroups.extras.expectedMean);
    expect(evaluated.info.numericTarget).toEqual({
      direction: 'high',
      mean: expect.closeTo(computeMeanSpend(listRows([], unseen)), 9),
    });
    await expect(
      evaluate(
        subgroups,
        unseen.map(({ spend: _, ...row }) => row),
      ),
    ).rejects.toMatchObject({ code: 'numeric-target-missing' });
  });

  test('have a holdout mean that adds up with the training mean', async () => {
    const rules = await intervals(training, { target: 'spend', holdout: 0.3 });
    const { mean, holdoutMean, holdoutNa } = rules.extras;
    expect(rules.size).toBeGreaterThan(0);
    expectMeans(
      mean.map(
        (value, rule) =>
          (value * rules.na(rule) + holdoutMean[rule] * holdoutNa[rule]) / (rules.na(rule) + holdoutNa[rule]),
      ),
      rules,
      training,
    );
  });

  test('are listed exactly with their means, which where can test', async () => {
    const options = { target: 'spend', minSupport: 0.2, maxFpRate: 0.5, modalities: 4 };
    const [all, selected] = [
      await intervals(training, options),
      await intervals(training, { ...options, where: 'mean>24' }),
    ];
    expectMeans(all.extras.mean, all, training);
    expect(all.info.attributes).toEqual(['plan', 'age']);
    expect([...selected]).toEqual([...all.filter((rule) => all.extras.mean[rule] > 24)]);
    expect([selected.size > 0, selected.size < all.size]).toEqual([true, true]);
  });

  test('predict the highest expected mean that applies, or else the mean of the uncovered rows', async () => {
    const uncoveredRows = training.filter(
      (row) =>
        row.spend !== null &&
        ![...subgroups].some(({ antecedent }) => antecedent.every((condition) => isSatisfied(condition, row))),
    );
    const uncoveredMean = uncoveredRows.reduce((sum, { spend }) => sum + spend, 0) / uncoveredRows.length;
    const expected = unseen.map((row) => {
      const means = subgroups.extras.expectedMean.filter((_, rule) =>
        subgroups.rule(rule).antecedent.every((condition) => isSatisfied(condition, row)),
      );
      return means.length > 0 ? Math.max(...means) : expect.closeTo(uncoveredMean, 9);
    });
    expect(Array.from(await predict(subgroups, unseen), ({ prediction }) => prediction)).toEqual(expected);
  });

  test('are filtered by a member of a set', async () => {
    expect([...(await select(subgroups, { antecedentLacks: ['plan=pro'] }))]).toEqual([subgroups.rule(1)]);
  });

  test('why counts a rule that the search did not produce', async () => {
    const why = 'plan in {team, basic} and 2024-03-01 <= joined < 2024-09-01 and age < 50 -> spend > 20';
    const rows = listRows(
      [
        createSet('plan', ['basic', 'team']),
        createDates('joined', '2024-03-01', '2024-09-01'),
        createInterval('age', null, 49),
      ],
      training,
    );
    const { info } = await intervals(training, { target: 'spend', why });
    expect(info.notes.at(-1)).toContain(`Its antecedent holds in ${rows.length} rows`);
  });

  test('are saved in a report of version 2, with dates by period and no box', async () => {
    const set = await createStudiedSet({ name: 'spend', rules: subgroups, data: await toDataset(training, {}) });
    const { text } = await encodeReport({ sets: [set], state: '' }, {});
    const [{ rules, bins }] = (await decodeReport(text)).sets;
    expect(text).toMatch(/^rulescope-report-2:/);
    expect([rules.text(0), rules.box]).toEqual([subgroups.text(0), undefined]);
    expect(bins.classes[0]).toBe(subgroups.text(0).split('→ ')[1]);
    expect(bins.axes[0].categories.slice(0, 2)).toEqual(['2024-01-01', '2024-02-01']);
    expect(getCoveredRanges([createDates('joined', '2024-07-01', null)], bins.axes[0])).toEqual([[6, Infinity]]);
    expect(getText(drawRuleBounds(rules.rule(0), [getSavedHistogram(bins, 'joined')], { width: 400 }))).toContain(
      '2024-01-01',
    );
  });
});

describe('dates', () => {
  const ambiguous = training.map((row) => ({
    ...row,
    joined: `${1 + (Number(row.joined.slice(8, 10)) % 12)}/${row.joined.slice(5, 7)}/2024`,
  }));

  test('in an ambiguous order need dateFormat', async () => {
    const { info } = await intervals(ambiguous, { target: 'spend' });
    expect(info.notes).toContainEqual(expect.stringMatching(/Excluded "joined".*dateFormat/));
    await expect(evaluate(subgroups, ambiguous)).rejects.toThrow('dateFormat');
    expect((await intervals(ambiguous, { target: 'spend', dateFormat: 'dmy' })).text(0)).toContain(
      'joined >= 2024-07-01',
    );
  });

  test('that are all distinct are not items', async () => {
    const { sides } = await mine(training, { minCount: 1, maxLength: 2 });
    expect(new Set(sides.conditions.map(({ column }) => column))).toEqual(new Set(['plan', 'age', 'spend']));
  });
});

describe('redundancy', () => {
  test('a condition contains another if it holds on all its values', () => {
    const dates = ['2024-02-01', '2024-04-01', '2024-06-01'];
    const condition = fc.oneof(
      fc.subarray(PLANS, { minLength: 2, maxLength: 4 }).map((values) => createSet('plan', values)),
      fc.constantFrom(...PLANS).map((value) => createEquals('plan', value)),
      fc.constant(createMissing('age')),
      fc.subarray(dates, { minLength: 2, maxLength: 2 }).map((bounds) => createDates('joined', ...bounds.sort())),
      fc
        .tuple(fc.constantFrom(null, 1, 2), fc.constantFrom(3, 4), fc.boolean(), fc.boolean())
        .map(([lower, upper, isOpen, upperOpen]) =>
          createInterval('age', lower, upper, { lowerOpen: isOpen && lower !== null, upperOpen }),
        ),
    );
    const rows = PLANS.flatMap((plan) =>
      [null, 0, 1, 1.5, 2, 2.5, 3, 3.5, 4].flatMap((age) => dates.map((joined) => ({ plan, age, joined }))),
    );
    fc.assert(
      fc.property(fc.uniqueArray(condition, { maxLength: 6, selector: JSON.stringify }), (conditions) => {
        const ranks = rankBounds(conditions);
        for (const [a, outer] of conditions.entries())
          for (const [b, inner] of conditions.entries())
            expect(containsCondition(ranks, a, b)).toBe(
              listRows([inner], rows).every((row) => isSatisfied(outer, row)),
            );
      }),
      { seed: 1 },
    );
  });

  test.each([
    ['high', [0, 2]],
    ['low', [3]],
  ])('compares the means of a numeric target in direction %s', async (direction, expected) => {
    const consequent = [createInterval('spend', 20, null)];
    const antecedents = [
      createSet('plan', ['basic', 'pro']),
      createEquals('plan', 'pro'),
      createEquals('plan', 'basic'),
      createEquals('plan', 'max'),
    ];
    const rules = createRuleSet(
      100,
      antecedents.map((condition, rule) => ({
        antecedent: [condition],
        consequent,
        na: [40, 20, 20, 20][rule],
        nb: 50,
        nab: [30, 20, 10, 10][rule],
      })),
      { kind: 'interval', target: 'spend', numericTarget: { direction, mean: 20 } },
      { mean: Float64Array.of(30, 25, 35, 10) },
    );
    expect([...(await select(rules, { nonRedundant: true }))]).toEqual([...rules.take(expected)]);
  });
});

test('a set is drawn as one range for each run of adjacent categories', () => {
  const axis = { name: 'plan', categories: PLANS, edges: [0, 1, 2, 3, 4, 5] };
  expect(getCoveredRanges([createSet('plan', ['basic', 'pro', 'team'])], axis)).toEqual([
    [0, 1],
    [2, 4],
  ]);
});
