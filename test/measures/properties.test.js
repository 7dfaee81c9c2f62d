import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { allMeasures } from '../../src/measures/catalogue.js';
import { computeHypergeometricQuantile99 } from '../../src/measures/exact-tests.js';
import { createCells } from '../../src/measures/measure.js';
import { computeRankKey } from '../../src/measures/score.js';
import { computeError, enumerateTables } from './support.js';

const createTable = (e, x, y, z) => createCells(e + x + y + z, e + x, e + y, e);
const cellCount = fc.oneof(fc.nat(3), fc.nat(60), fc.nat(3000), fc.nat(200_000));
const sampledCells = await fc.sample(fc.tuple(cellCount, cellCount, cellCount, cellCount), {
  numRuns: 3000,
  seed: 2007,
});
const randomTables = sampledCells.filter((cells) => cells.some(Boolean)).map((cells) => createTable(...cells));
const tables = [...enumerateTables(16).map(({ n, na, nb, nab }) => createCells(n, na, nb, nab)), ...randomTables];
const tablesWithoutZeros = tables.filter(({ e, x, y, z }) => e * x * y * z > 0).slice(-200);

/** Returns the tables with the same n and nb that have one more example or one fewer counter-example. */
function listImprovedTables({ e, x, y, z }) {
  return [...(y > 0 ? [createTable(e + 1, x, y - 1, z)] : []), ...(x > 0 ? [createTable(e, x - 1, y, z + 1)] : [])];
}

/** Evaluates a condition string of a record, such as "na = nb = 0 or x·y = 0". */
function evaluateCondition(condition, cells) {
  const resolveSymbol = (name) =>
    name === 'Q' ? computeHypergeometricQuantile99(cells) : (cells[name] ?? Number(name));
  const evaluateProduct = (term) => term.split('·').reduce((result, name) => result * resolveSymbol(name), 1);
  const isEquation = (equation) => new Set(equation.split(' = ').map(evaluateProduct)).size === 1;
  return condition?.split(' or ').some((clause) => clause.split(' and ').every(isEquation)) ?? false;
}

/** Returns the two bounds of a range string such as "[−√n/2, √n)". */
function parseRange(range, n) {
  const parseMagnitude = (text) =>
    text.startsWith('√') ? Math.sqrt(parseMagnitude(text.slice(1))) : ({ n, '∞': Infinity }[text] ?? +text);
  const parseBound = (text) => {
    const [, minus, numerator, denominator = 1, subtrahend = 0] = /^(−)?([^/ ]+)(?:\/(\d+))?(?: − (\d+))?$/.exec(text);
    return ((minus ? -1 : 1) * parseMagnitude(numerator)) / denominator - subtrahend;
  };
  return /^.(.+), (.+)[\])]/.exec(range).slice(1).map(parseBound);
}

const isConstant = (measure, sample) =>
  sample.every((cells) => computeError(measure.compute(cells), measure.compute(sample[0])) < 1e-12);

describe.each(allMeasures)('$id', (measure) => {
  test('is flagged monotone exactly when no better table ranks lower', () => {
    const isWorse = (better, cells) => {
      const [after, before] = [computeRankKey(measure, better), computeRankKey(measure, cells)];
      return after < before && computeError(after, before) > 1e-13;
    };
    const violation = tables.find((cells) => listImprovedTables(cells).some((better) => isWorse(better, cells)));
    expect(violation === undefined, JSON.stringify(violation)).toBe(measure.monotone === true);
  });

  test('is undefined and infinite exactly where its record states, and never negative zero', () => {
    const violation = tables.find((cells) => {
      const value = measure.compute(cells);
      if (evaluateCondition(measure.undefinedWhen, cells)) return !Number.isNaN(value);
      if (evaluateCondition(measure.infiniteWhen, cells)) return Math.abs(value) !== Infinity;
      return !Number.isFinite(value) || Object.is(value, -0);
    });
    expect(violation).toBeUndefined();
  });

  test('stays in its range', () => {
    const violation = tables.find((cells) => {
      if (measure.range.endsWith('if e > 0') && cells.e === 0) return false;
      const [min, max] = parseRange(measure.range, cells.n);
      const value = measure.compute(cells);
      return !Number.isNaN(value) && !(value >= min - 1e-12 && value <= max + 1e-12);
    });
    expect(violation).toBeUndefined();
  });

  test('matches its declared subject and nature, or documents the exception', () => {
    const independent = tablesWithoutZeros.map(({ e, x, y, z }) => createTable(e * y, e * z, x * y, x * z));
    const balanced = tablesWithoutZeros.map(({ e, y, z }) => createTable(e, e, y, z));
    const taxonomyExceptions = ['eii1', 'eii2', 'fisherP', 'hyperLift', 'ii', 'importance', 'ipee'];
    if (taxonomyExceptions.includes(measure.id)) expect(measure.remark).toBeDefined();
    else if (isConstant(measure, independent)) expect(measure.subject).toBe('independence');
    else expect(measure.subject).toBe(isConstant(measure, balanced) ? 'equilibrium' : 'other');

    const isScaleInvariant = tables
      .slice(0, 2000)
      .every(({ e, x, y, z }) =>
        isConstant(measure, [createTable(e, x, y, z), createTable(3 * e, 3 * x, 3 * y, 3 * z)]),
      );
    expect(measure.nature).toBe(isScaleInvariant || measure.id === 'laplace' ? 'descriptive' : 'statistical');
  });
});
