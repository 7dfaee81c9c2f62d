import { describe, expect, test } from 'vitest';
import { UsageError } from '../../src/core/errors.js';
import { allMeasures, findMeasure, paperMeasures } from '../../src/measures/catalogue.js';
import { createMeasureListOption, createMeasureOption, resolveMeasures } from '../../src/measures/options.js';
import { computeRankKeys, measureValues, scoreColumns, scoreTables } from '../../src/measures/score.js';
import { enumerateTables } from './support.js';

const cost = { id: 'cost', name: 'Cost', better: 'lower', compute: ({ x, y }) => 5 * x + y };

describe('finding measures', () => {
  test('every id, name and alias resolves to its measure, in any case', () => {
    for (const measure of allMeasures) {
      for (const name of [measure.id, measure.name, ...(measure.aliases ?? [])]) {
        expect(findMeasure(name.toUpperCase())).toBe(measure);
      }
    }
    expect(findMeasure('odds_ratio').id).toBe('oddsRatio');
  });

  test.each([
    ['convicton', 'Did you mean conviction?'],
    ['mutual', 'Did you mean mutualInformation?'],
    ['__proto__', 'Unknown measure "__proto__". "rulescope measures"'],
    ['casualSupport', 'Use causalSupport, whose values differ'],
    ['casualConfidence', 'Use causalConfidence, whose values differ'],
    ['improvement', 'Use nonRedundant'],
    [null, 'an id and a compute function'],
    [{ id: 'custom' }, 'an id and a compute function'],
    [{ ...cost, id: 'lift' }, 'the id of a built-in measure'],
    [{ ...cost, better: 'less' }, '"higher" or "lower"'],
  ])('%j throws a UsageError that names the fix', (ref, message) => {
    expect(() => findMeasure(ref)).toThrow(UsageError);
    expect(() => findMeasure(ref)).toThrow(message);
  });

  test('lists expand named sets, preserve order and remove duplicates', () => {
    expect(resolveMeasures()).toEqual(paperMeasures);
    expect(resolveMeasures(['paper', 'ALL'])).toEqual(allMeasures);
    expect(resolveMeasures([cost, 'certainty', 'loevinger', cost]).map(({ id }) => id)).toEqual(['cost', 'loevinger']);
    expect(() => resolveMeasures([cost, { ...cost, compute: () => 0 }])).toThrow('Two measures have the id "cost"');
  });

  test('options normalise names to ids, idempotently', () => {
    const { parse } = createMeasureListOption('');
    expect(parse('paper, Zhangs_Metric,')).toEqual(['paper', 'zhang']);
    expect(parse(parse(['phi', cost]))).toEqual(['phiCoefficient', cost]);
    expect(parse('')).toBeUndefined();
    expect(createMeasureOption('').parse('DOC')).toBe('differenceOfConfidence');
  });
});

describe('scoring', () => {
  const counts = enumerateTables(7).filter(({ n }) => n === 7);
  const extractColumn = (name) => Int32Array.from(counts, (table) => table[name]);
  const tables = {
    n: 7,
    size: counts.length,
    na: extractColumn('na'),
    nb: extractColumn('nb'),
    nab: extractColumn('nab'),
  };

  test('scoreColumns on a range equals scoring each measure separately', () => {
    const columns = [...allMeasures, cost].flatMap((measure) =>
      [false, true].map((asRankKeys) => ({ measure, asRankKeys, out: new Float64Array(60) })),
    );
    scoreColumns(columns, tables, 30, 90);
    for (const { measure, asRankKeys, out } of columns) {
      expect(out).toEqual((asRankKeys ? computeRankKeys : scoreTables)(measure, tables).slice(30, 90));
    }
  });

  test('a higher rank key is better for both directions of `better`', () => {
    expect([...scoreTables(cost, tables)]).toEqual(counts.map(({ na, nb, nab }) => 5 * (na - nab) + nb - nab));
    expect(computeRankKeys(cost, tables)).toEqual(scoreTables(cost, tables).map((value) => 0 - value));
    const lowerIsBetter = allMeasures.filter(({ better }) => better === 'lower').map(({ id }) => id);
    expect(lowerIsBetter).toEqual(['fisherP', 'imbalance', 'implicationIndex', 'ralambondrainy']);
  });

  test('measureValues accepts custom measures and rejects invalid counts', () => {
    const table = { n: 100, na: 20, nb: 40, nab: 15 };
    expect(measureValues(table, ['lift', { id: 'misses', compute: ({ x }) => x }])).toEqual({ lift: 1.875, misses: 5 });
    expect(() => measureValues({ ...table, nab: 21 })).toThrow('nab (21) is more than na (20)');
    expect(() => measureValues({ ...table, n: 1e13 })).toThrow(
      'n must be at most 1,000,000,000,000; got 10,000,000,000,000',
    );
  });

  test.each([undefined, null, 5, 'lift'])('measureValues rejects %j as counts with a coded UsageError', (counts) => {
    expect(() => measureValues(counts)).toThrow(
      expect.objectContaining({ name: 'UsageError', code: 'invalid-argument' }),
    );
  });
});
