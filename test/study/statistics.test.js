import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { resolveMeasures } from '../../src/measures/options.js';
import { correlateMeasures } from '../../src/study/correlation/correlation.js';
import { createJointBinner } from '../../src/study/distribution/joint.js';
import { sampleTables } from '../../src/study/scoring/table-sampling.js';
import { studyRules } from '../../src/study/study.js';
import scipy from '../fixtures/study/scipy-statistics.json' with { type: 'json' };
import {
  compareValues,
  computeValues,
  createRandomRows,
  createRuleSet,
  createSeededParameters,
  expectClose,
  smallRuleSets,
} from './support.js';

const sumValues = (values) => values.reduce((total, value) => total + value, 0);

function computeNaivePearson(x, y) {
  const centreValues = (values) => values.map((value) => value - sumValues(values) / values.length);
  if ([x, y].some((values) => values.every((value) => Math.abs(value - values[0]) < 1e-13))) return Number.NaN;
  const [dx, dy] = [centreValues(x), centreValues(y)];
  const computeDotProduct = (a, b) => sumValues(a.map((value, index) => value * b[index]));
  return computeDotProduct(dx, dy) / Math.sqrt(computeDotProduct(dx, dx) * computeDotProduct(dy, dy));
}

const computeSignSums = (values) => values.map((a) => sumValues(values.map((b) => compareValues(a, b))));

function computeNaiveKendall(x, y) {
  const computeScore = (a, b) =>
    sumValues(a.flatMap((_, i) => a.map((_, j) => compareValues(a[i], a[j]) * compareValues(b[i], b[j]))));
  return computeScore(x, y) / Math.sqrt(computeScore(x, x) * computeScore(y, y));
}

const isDefined = (value) => !Number.isNaN(value);
const NAIVE_METHODS = {
  pearson: { usable: Number.isFinite, rho: computeNaivePearson },
  spearman: { usable: isDefined, rho: (x, y) => computeNaivePearson(computeSignSums(x), computeSignSums(y)) },
  kendall: { usable: isDefined, rho: computeNaiveKendall },
};

function computeNaiveCorrelation(method, columns) {
  const { usable: isUsable, rho: computeRho } = NAIVE_METHODS[method];
  const pairs = columns.map((x) =>
    columns.map((y) => [x, y].map((column) => column.filter((_, index) => isUsable(x[index]) && isUsable(y[index])))),
  );
  return {
    matrix: pairs.map((row) => row.map(([x, y]) => computeRho(x, y))),
    counts: pairs.map((row) => row.map(([x]) => x.length)),
  };
}

const scipyRules = createRuleSet(
  scipy.n,
  scipy.tables.flatMap(([na, nb, nab, weight]) => Array(weight).fill({ na, nb, nab })),
);
const nonFiniteMeasures = resolveMeasures([
  'lift',
  'conviction',
  'phi',
  'oddsRatio',
  'exampleContraExample',
  'imbalanceRatio',
]);

describe.each(['pearson', 'spearman', 'kendall'])('%s', (method) => {
  test('matches SciPy, with ties, infinities and undefined values', async () => {
    const { matrix } = await correlateMeasures(scipyRules.getTables(), resolveMeasures(scipy.measures), { method });
    expectClose(matrix, scipy[method], 1e-11);
  });

  test('equals a naive per-rule computation', () =>
    fc.assert(
      fc.asyncProperty(smallRuleSets, async ({ n, rows }) => {
        const { matrix, counts } = await correlateMeasures(createRuleSet(n, rows).getTables(), nonFiniteMeasures, {
          method,
        });
        const expected = computeNaiveCorrelation(
          method,
          nonFiniteMeasures.map((measure) => computeValues(n, rows, measure)),
        );
        expectClose(matrix, expected.matrix);
        expect(counts).toEqual(expected.counts);
      }),
      createSeededParameters(25),
    ));
});

describe('correlation', () => {
  test('merges many blocks of tables accurately when the mean is large', async () => {
    const rows = createRandomRows(300, 10_000, 1);
    const shifted = { id: 'shifted', name: 'Shifted', compute: ({ nab }) => 1e12 + 8 * nab };
    const measures = resolveMeasures(['support', 'conviction', shifted]);
    const { matrix } = await correlateMeasures(createRuleSet(300, rows).getTables(), measures);
    const [support, conviction] = measures.map((measure) => computeValues(300, rows, measure));
    const filterFinite = (values) => values.filter((_, index) => Number.isFinite(conviction[index]));
    const computeMean = (values) => sumValues(values) / values.length;
    const computeCovariance = (x, y) =>
      computeMean(x.map((value, index) => value * y[index])) - computeMean(x) * computeMean(y);
    const [x, y] = [filterFinite(support), filterFinite(conviction)];
    const expectedRho = computeCovariance(x, y) / Math.sqrt(computeCovariance(x, x) * computeCovariance(y, y));
    expectClose([matrix[0][1], matrix[1][2], matrix[0][2]], [expectedRho, expectedRho, 1], 1e-7);
  });

  test.each(['pearson', 'spearman', 'kendall'])(
    '%s treats a measure that varies only by rounding error as constant',
    async (method) => {
      const noisy = { id: 'noisy', name: 'Noisy', compute: ({ na }) => (0.1 * na + 0.2 * na) / na };
      const rows = createRandomRows(90, 200, 2);
      expect(new Set(computeValues(90, rows, noisy)).size).toBeGreaterThan(1);
      const study = await studyRules(createRuleSet(90, rows), {
        measures: ['lift', 'support', noisy],
        method,
        tau: 0,
        theta: 1,
      });
      expect(study.correlation.constant).toEqual(['noisy']);
      for (const { clusters } of [study.correlated, study.uncorrelated])
        expect(clusters).toEqual([['lift', 'support'], ['noisy']]);
      expect(study.shortlist.flatMap(({ members }) => members)).toEqual(['lift', 'support']);
    },
  );

  test('does not cluster fewer than 10 rules, and adds a coded note', async () => {
    const study = await studyRules(createRuleSet(50, createRandomRows(50, 6, 3)));
    expect([study.correlated.edges, study.uncorrelated.edges, study.shortlist]).toEqual([[], [], []]);
    expect(study.notes.join()).toMatch(/too few/);
    expect(study.diagnostics).toMatchObject([{ code: 'too-few-rules' }]);
    expect(study.best[0].rules).toHaveLength(3);
  });
});

describe('distributions', () => {
  test('match SciPy and NumPy', async () => {
    const { distributions } = await studyRules(scipyRules, { measures: scipy.measures });
    for (const [index, expected] of scipy.distributions.entries()) {
      expectClose(
        Object.keys(expected).map((key) => distributions[index][key]),
        Object.values(expected),
        1e-12,
      );
    }
  });

  test('give the quartiles of the sorted rules, and bins that hold every finite value', () =>
    fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 2, max: 5000 }),
        fc.integer({ min: 1, max: 3000 }),
        fc.nat(),
        async (n, size, seed) => {
          const rows = createRandomRows(n, size, seed);
          const { distributions } = await studyRules(createRuleSet(n, rows), { measures: nonFiniteMeasures, best: 0 });
          for (const [index, { quartiles, histogram }] of distributions.entries()) {
            const sorted = Float64Array.from(
              computeValues(n, rows, nonFiniteMeasures[index]).filter(Number.isFinite),
            ).sort();
            const positions = [0.25, 0.5, 0.75].map((fraction) => fraction * (sorted.length - 1));
            expectClose(
              quartiles,
              positions.map((p) => (1 - (p % 1)) * sorted[Math.floor(p)] + (p % 1) * sorted[Math.ceil(p)]),
            );
            expect(sumValues(histogram.counts)).toBe(sorted.length);
            for (let bin = 1; bin < histogram.counts.length; bin++) {
              const below = sumValues(histogram.counts.slice(0, bin));
              expect(
                sorted[below - 1] - 1e-9 <= histogram.edges[bin] && histogram.edges[bin] <= sorted[below] + 1e-9,
              ).toBe(true);
            }
          }
        },
      ),
      createSeededParameters(25),
    ));

  test('of two measures put each rule in its cell and count the omitted rules', () => {
    const rows = [
      { na: 4, nb: 5, nab: 1 },
      { na: 4, nb: 5, nab: 1 },
      { na: 8, nb: 7, nab: 5 },
      { na: 3, nb: 5, nab: 2 },
      { na: 2, nb: 5, nab: 2 },
    ];
    const joint = createJointBinner(
      createRuleSet(10, rows).getTables(),
      resolveMeasures(['support', 'sebag']),
      2,
    )(0, 1);
    expectClose([joint.xEdges, joint.yEdges], [0.1, 0.3, 0.5, 1 / 3, 7 / 6, 2]);
    expect([...joint.counts, joint.omitted]).toEqual([2, 0, 1, 1, 1]);
  });
});

describe('a study', () => {
  test('counts the characteristics rule by rule', () =>
    fc.assert(
      fc.asyncProperty(smallRuleSets, async ({ n, rows }) => {
        const logical = rows.filter(({ na, nab }) => na === nab);
        expect((await studyRules(createRuleSet(n, rows), { measures: ['lift'] })).characteristics).toEqual({
          logical: logical.length,
          logicalNaBelowNb: logical.filter(({ na, nb }) => na < nb).length,
          logicalNaBelowNbFull: logical.filter(({ na, nb }) => na < nb && nb === n).length,
          naAboveNb: rows.filter(({ na, nb }) => na > nb).length,
          nbFull: rows.filter(({ nb }) => nb === n).length,
        });
      }),
      createSeededParameters(30),
    ));

  test('does not depend on the order of the rules', async () => {
    const rows = createRandomRows(25, 600, 4);
    const options = { consensus: 5, pareto: ['support', 'lift'], sensitivity: true, resamples: 3 };
    const studies = [rows, rows.toReversed()].map((order) => studyRules(createRuleSet(25, order), options));
    const [forward, backward] = (await Promise.all(studies)).map((study) =>
      JSON.stringify(
        study,
        (key, value) => (key === 'index' ? 0 : typeof value === 'number' ? value.toFixed(7) : value),
        1,
      ),
    );
    expect(backward).toBe(forward);
  });

  test('builds the shortlist of many tables from an accurate, order-independent sample', async () => {
    const rows = createRandomRows(2000, 70_000, 5);
    const measures = ['support', 'confidence', 'lift', 'ii'];
    const [forward, backward] = [rows, rows.toReversed()].map((order) => createRuleSet(2000, order));
    const { agreement, notes } = await studyRules(forward, { measures, best: 0 });
    expect(notes.join()).toMatch(/sample of about 50,000 rules/);
    expectClose(agreement.matrix, (await studyRules(backward, { measures, best: 0 })).agreement.matrix);
    expectClose(
      agreement.matrix,
      (await correlateMeasures(forward.getTables(), resolveMeasures(measures), { method: 'spearman' })).matrix,
      0.01,
    );
    expectClose(sumValues(sampleTables(forward.getTables(), 50_000, 9).weight), 50_000, 0.01);
  });
});
