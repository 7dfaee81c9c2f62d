import { describe, expect, test } from 'vitest';
import { allMeasures, findMeasure, paperMeasures } from '../../src/measures/catalogue.js';
import { computeLogFisherP } from '../../src/measures/exact-tests.js';
import { createCells } from '../../src/measures/measure.js';
import { computeError, readFixtureRows } from './support.js';

const [arules, mlxtend, scipy] = ['arules', 'mlxtend', 'scipy'].map((peer) =>
  readFixtureRows(`peer-measures/${peer}.csv`).map(({ counts: { n, na, nb, nab }, values }) => ({
    cells: createCells(n, na, nb, nab),
    values,
  })),
);
const getColumnNames = (rows) => Object.keys(rows[0].values);

/** Returns the tables on which `compute` differs from the peer's column `name`. */
const findMismatches = (rows, name, compute = findMeasure(name).compute) =>
  rows.filter(({ cells, values }) => computeError(compute(cells), values[name]) > 1e-9).map(({ cells }) => cells);

/** The nonstandard formulas that arules uses for four names. */
const arulesFormulas = {
  casualConfidence: ({ n, na, nb, x }) => 1 - (x / n) * (1 / na + 1 / nb),
  casualSupport: ({ n, na, nb, x }) => (na + nb - 2 * x) / n,
  collectiveStrength: ({ na, nb, ma, mb, e, x, y, z }) =>
    (e * z * (na * mb + ma * nb)) / ((x + y) * (na * nb + ma + mb)),
  leastContradiction: findMeasure('recall').compute,
};

describe('arules', () => {
  const hasEmptyCell = ({ e, x, y, z }) => e * x * y * z === 0;
  /** By measure, the tables on which arules evaluates 0·log 0 or 0/0 although the limit exists. */
  const isUndefinedInArules = {
    gini: ({ ma }) => ma === 0,
    jMeasure: ({ x }) => x === 0,
    mutualInformation: hasEmptyCell,
    stdLift: ({ na, nb }) => Math.min(na, nb) === 1,
    yuleQ: hasEmptyCell,
    yuleY: hasEmptyCell,
  };

  test.each(getColumnNames(arules).filter((name) => !(name in arulesFormulas)))('%s gives the same values', (name) => {
    const rows = arules.filter(
      ({ cells, values }) => Number.isFinite(values[name]) || !isUndefinedInArules[name]?.(cells),
    );
    const unit = name === 'jMeasure' ? Math.LN2 : 1;
    expect(rows.length).toBeGreaterThan(arules.length / 2);
    expect(findMismatches(rows, name, (cells) => unit * findMeasure(name).compute(cells))).toEqual([]);
  });

  test.each(Object.keys(arulesFormulas))('%s follows the formula in its remark, not the published one', (name) => {
    const published = findMeasure(name.replace('casual', 'causal'));
    expect(findMismatches(arules, name, arulesFormulas[name])).toEqual([]);
    expect(findMismatches(arules, name, published.compute).length).toBeGreaterThan(arules.length / 2);
    expect(published.remark).toContain('arules');
  });
});

test.each(getColumnNames(mlxtend))("mlxtend's %s gives the same values", (name) => {
  // Where every row has the consequent these are 0/0, which mlxtend turns into ∞ and 0.
  const rows = mlxtend.filter(({ cells }) => cells.mb > 0 || !['conviction', 'certainty'].includes(name));
  expect(findMismatches(rows, name)).toEqual([]);
});

test.each(getColumnNames(scipy))("SciPy's %s gives the same values", (name) => {
  expect(findMismatches(scipy, name, name === 'logFisherP' ? computeLogFisherP : undefined)).toEqual([]);
});

test("SciPy's log p is checked far below the smallest double", () => {
  expect(scipy.filter(({ values }) => values.logFisherP < -1000).length).toBeGreaterThan(10);
});

test('every added measure is checked against a peer', () => {
  const names = [arules, mlxtend, scipy]
    .flatMap(getColumnNames)
    .filter((name) => !(name in arulesFormulas) && name !== 'logFisherP');
  const verifiedFormulas = new Set([
    ...names.map((name) => findMeasure(name).compute),
    ...Object.values(arulesFormulas),
  ]);
  const unverifiedMeasures = allMeasures.filter(
    (measure) => !paperMeasures.includes(measure) && !verifiedFormulas.has(measure.compute),
  );
  expect(unverifiedMeasures).toEqual([]);
});
