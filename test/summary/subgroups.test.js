import { describe, expect, test } from 'vitest';
import { intervals, predict, read } from '../../src/node/index.js';
import { countTrue, filterRecords, generateRecords, listColumns, shuffleArray } from './support.js';

const target = 'y';
const options = { target, positive: 'yes' };
const toLabel = (isPositive) => (isPositive ? 'yes' : 'no');
const isPlanted = ({ x1, x4 }) => x1 > 40 && x4 <= 'b';
const generatePlanted = (seed, rowCount = 600, [inside, outside] = [0.85, 0.15]) =>
  generateRecords(seed, rowCount, 20, (record, random) => toLabel(random() < (isPlanted(record) ? inside : outside)));
const getFaultPath = (name) => new URL(`../fixtures/faults/${name}.csv`, import.meta.url).pathname;
const listTexts = (rules) => Array.from(rules, ({ text }) => text);

describe('on noise', () => {
  test.each([
    ['two classes in a wide table', 50, 100, (random) => toLabel(random() < 0.5)],
    ['a skewed number', 80, 30, (random) => Math.exp(4 * random() ** 3)],
  ])('%s: at most 10 of 200 runs report a subgroup', async (_name, rowCount, columnCount, drawTarget) => {
    const reportCount = await countTrue(200, async (seed) => {
      const records = generateRecords(seed, rowCount, columnCount, (_, random) => drawTarget(random));
      return (await intervals(records, { target })).size > 0;
    });
    expect(reportCount).toBeLessThanOrEqual(10);
  });

  test('repeated rows of one id are not evidence', async () => {
    const patients = generateRecords(3, 40, 10, (_, random) => toLabel(random() < 0.5));
    const visits = patients.flatMap((record, patient) =>
      Array.from({ length: 20 }, () => ({ ...record, patient: `p${patient}` })),
    );
    expect((await intervals(visits, { target, ignoreColumns: ['patient'] })).size).toBeGreaterThan(0);
    expect((await intervals(visits, { target, shape: 'table', id: ['patient'] })).size).toBe(0);
  });

  test.each([
    ['wide-noise', 'y'],
    ['continuous-target', 'yield'],
  ])('%s has no subgroup, and a note says so', async (name, column) => {
    const rules = await intervals(await read(getFaultPath(name)), { target: column });
    expect(rules.size).toBe(0);
    expect(rules.info.diagnostics.map(({ code }) => code)).toContain('no-significant-rule');
  });
});

describe('a planted subgroup', () => {
  test('is found with exactly its own columns, alone', async () => {
    const exactCount = await countTrue(40, async (seed) => {
      const rules = await intervals(generatePlanted(seed), options);
      return rules.size === 1 && String(listColumns(rules.rule(0))) === 'x1,x4';
    });
    expect(exactCount).toBeGreaterThanOrEqual(38);
  });

  test('has an unbiased expected confidence, whose interval holds the true one', async () => {
    const population = generatePlanted(0, 20_000, [0.65, 0.25]);
    const errors = [];
    const coverCount = await countTrue(60, async (seed) => {
      const rules = await intervals(generatePlanted(seed, 500, [0.65, 0.25]), options);
      const covered = filterRecords(population, rules.rule(0).antecedent);
      const confidence = covered.filter(({ y }) => y === 'yes').length / covered.length;
      errors.push(rules.extras.expectedConfidence[0] - confidence);
      return rules.extras.confidenceLow[0] <= confidence && confidence <= rules.extras.confidenceHigh[0];
    });
    expect(Math.abs(errors.reduce((sum, error) => sum + error) / errors.length)).toBeLessThan(0.03);
    expect(coverCount).toBeGreaterThanOrEqual(54);
  });

  test('depends on neither row order, column order nor thread count', async () => {
    const records = generatePlanted(1, 400, [0.6, 0.3]);
    const reordered = shuffleArray(records, 2).map((record) => Object.fromEntries(Object.entries(record).reverse()));
    const [expected, actual] = [
      await intervals(records, { target }),
      await intervals(reordered, { target, threads: 1 }),
    ];
    expect(expected.size).toBeGreaterThan(0);
    expect(listTexts(actual)).toEqual(listTexts(expected));
    expect(actual.extras).toEqual(expected.extras);
  });

  test('is chosen on a sample of a large table, and counted on all rows', async () => {
    const records = generateRecords(5, 60_000, 20, (record, random) =>
      toLabel(random() < (isPlanted(record) ? 0.03 : 0.002)),
    );
    const rules = await intervals(records, options);
    expect(rules.info.diagnostics.map(({ code }) => code)).toContain('summary-sampled');
    expect(listColumns(rules.rule(0))).toEqual(['x1', 'x4']);
    expect(rules.na(0)).toBe(filterRecords(records, rules.rule(0).antecedent).length);
  });
});

describe('conditions', () => {
  const findFirstText = async (getTarget, modify = (record) => record, more = {}) => {
    const records = generateRecords(7, 800, 8, () => '')
      .map(modify)
      .map((record) => ({ ...record, y: toLabel(getTarget(record)) }));
    const rules = await intervals(records, { ...options, ...more });
    for (const { antecedent, na, nab } of rules) {
      const covered = filterRecords(records, antecedent);
      expect([na, nab]).toEqual([covered.length, covered.filter(({ y }) => y === 'yes').length]);
    }
    return rules.text(0).split(' → ')[0];
  };
  const roundX1 = (record) => ({ ...record, x1: Math.round(record.x1) });

  test('a category set', async () => {
    expect(await findFirstText(({ x0 }) => x0 === 'b' || x0 === 'd')).toBe('x0 in {b, d}');
  });

  test('a missing value', async () => {
    const removeSome = (record) => ({ ...record, x1: record.x1 < 20 ? null : record.x2 });
    expect(await findFirstText(({ x1 }) => x1 === null, removeSome)).toBe('x1 is missing');
  });

  test('an interval, unless oneSided is set', async () => {
    const isInside = ({ x1 }) => x1 >= 30 && x1 <= 50;
    expect(await findFirstText(isInside, roundX1)).toBe('30 <= x1 <= 50');
    expect(await findFirstText(isInside, roundX1, { oneSided: true })).toBe('x1 <= 50');
  });

  test('the roundest bound in a gap', async () => {
    const spread = (record) => ({ ...record, x1: record.x1 < 50 ? 1234.5 + record.x1 : 2468.1 + record.x1 });
    expect(await findFirstText(({ x1 }) => x1 < 2000, spread)).toBe('x1 <= 2000');
  });

  test('a bound among the few values of a column that is mostly zero', async () => {
    const records = Array.from({ length: 100_000 }, (_, row) => ({
      amount: Math.max(0, row - 99_699),
      y: toLabel(row >= 99_799),
    }));
    const rules = await intervals(records.slice(70_000), options);
    expect(rules.rule(0).antecedent).toMatchObject([{ column: 'amount', upper: null }]);
    expect(rules.nab[0]).toBeGreaterThan(195);
    expect((await intervals(records.slice(99_000), { ...options, modalities: 2 })).nab[0]).toBeGreaterThan(100);
  });

  test('a required category is not replaced by a missing value', async () => {
    const records = generatePlanted(2).map((record) => ({
      ...record,
      x0: record.y === 'yes' && record.x0 === 'a' ? null : record.x0,
    }));
    const rules = await intervals(records, { ...options, antecedentHas: ['x0=c'] });
    expect(rules.text(0)).toContain('x0=c');
  });

  test('a date', async () => {
    const rules = await intervals(await read(getFaultPath('date-signal')), { target });
    expect(listTexts(rules)).toEqual(['signup >= 2024-07-01 → y=churn', 'signup < 2024-07-01 → y=stay']);
  });

  test('the constraints act inside the search', async () => {
    const search = async (constraints) => (await intervals(generatePlanted(1), { ...options, ...constraints })).rule(0);
    expect((await search({ maxAntecedent: 1 })).antecedent).toHaveLength(1);
    expect(listColumns(await search({ antecedentLacks: ['x4'] }))).toEqual(['x1']);
    expect((await search({})).text).toContain('x4 in {a, b}');
    expect((await search({ antecedentLacks: ['x4=a'] })).text).not.toMatch(/x4(=| in \{)a/);
    expect((await search({ antecedentHas: ['x0=c'] })).text).toContain('x0=c');
  });
});

test('minConfidence finds a small, pure segment beside a broad effect', async () => {
  const records = generateRecords(2, 5000, 10, ({ x1, x2, x3 }, random) =>
    toLabel((x1 > 88 && x2 < 12) || random() < (x3 > 50 ? 0.45 : 0.1)),
  );
  expect(listColumns((await intervals(records, options)).rule(0))).toEqual(['x3']);
  const pure = (await intervals(records, { ...options, minConfidence: 0.9 })).rule(0);
  expect(listColumns(pure)).toEqual(['x1', 'x2']);
  expect(pure.nab / pure.na).toBeGreaterThanOrEqual(0.9);
});

test('copies of a row under one id change neither the estimates nor the side of a holdout', async () => {
  const repeat = (count) =>
    generatePlanted(3).flatMap((record, index) => Array(count).fill({ ...record, patient: `p${index}` }));
  const byPatient = { ...options, shape: 'table', id: ['patient'] };
  const [single, repeated] = [await intervals(repeat(1), byPatient), await intervals(repeat(10), byPatient)];
  expect(repeated.na(0)).toBe(10 * single.na(0));
  expect(repeated.extras.confidenceLow[0]).toBeCloseTo(single.extras.confidenceLow[0], 9);
  const { extras } = await intervals(repeat(10), { ...byPatient, holdout: 0.3 });
  expect([extras.holdoutN[0] % 10, extras.holdoutNa[0] % 10, extras.holdoutNab[0] % 10]).toEqual([0, 0, 0]);
});

test('a target with too many classes is refused', async () => {
  const records = generateRecords(1, 2002, 2, () => '').map((record, index) => ({ ...record, y: `c${index >> 1}` }));
  await expect(intervals(records, { target })).rejects.toMatchObject({ code: 'too-many-classes' });
});

describe('a perfect marker among noise', () => {
  test('is the one condition, even on four rows', async () => {
    expect((await intervals(await read(getFaultPath('marker-minimal')), { target })).text(0)).toBe('marker <= 2 → y=a');
  });

  test.each([{}, { maxAntecedent: 1 }])('predicts new rows, with %o', async (constraints) => {
    const rules = await intervals(await read(getFaultPath('marker100-first')), { target, ...constraints });
    expect(Array.from(rules, listColumns)).toEqual([['marker'], ['marker']]);
    const { accuracy } = await predict(rules, await read(getFaultPath('marker100-new')));
    expect(accuracy.accuracy).toBeGreaterThanOrEqual(0.99);
  });
});

describe('a numeric target', () => {
  const records = generateRecords(
    4,
    800,
    12,
    (record, random) => 10 * random() + (isPlanted(record) ? 20 : 0) - (record.x2 > 80 ? 40 : 0),
  );

  test.each([
    ['high', ['x1', 'x2', 'x4']],
    ['low', ['x2']],
  ])('gives the subgroup with a %s mean', async (direction, columns) => {
    const rules = await intervals(records, { target, direction });
    const covered = filterRecords(records, rules.rule(0).antecedent);
    expect(listColumns(rules.rule(0))).toEqual(expect.arrayContaining(direction === 'low' ? columns : ['x2']));
    expect(columns).toEqual(expect.arrayContaining(listColumns(rules.rule(0))));
    expect(rules.extras.mean[0]).toBeCloseTo(covered.reduce((sum, { y }) => sum + y, 0) / covered.length, 9);
    expect(rules.extras.mean[0] > rules.info.numericTarget.mean).toBe(direction === 'high');
    expect(rules.nab[0]).toBe(filterRecords(covered, rules.rule(0).consequent).length);
  });

  test('is a class up to ten distinct values, or on request', async () => {
    const createGrades = (count) =>
      records.map((record) => ({ ...record, y: Math.floor((record.x1 * count) / 100.1) }));
    const isNumeric = async (count, more) =>
      'mean' in (await intervals(createGrades(count), { target, ...more })).extras;
    expect([await isNumeric(10), await isNumeric(11)]).toEqual([false, true]);
    expect([await isNumeric(10, { targetType: 'numeric' }), await isNumeric(11, { targetType: 'class' })]).toEqual([
      true,
      false,
    ]);
    expect(await isNumeric(11, { positive: 3 })).toBe(false);
  });

  test('is refused where its squares would overflow', async () => {
    const scaled = records.map((record) => ({ ...record, y: record.y * 1e200 }));
    await expect(intervals(scaled, { target })).rejects.toMatchObject({ code: 'target-too-large' });
  });

  test('gives subgroups by mean of noise only without validation', async () => {
    const rules = await intervals(await read(getFaultPath('continuous-target')), { target: 'yield', noValidate: true });
    expect(rules.extras.mean[0]).toBeGreaterThan(rules.info.numericTarget.mean);
  });

  test.each([
    [{ target: 'x0', direction: 'low' }, 'numeric-target-expected'],
    [{ target, minConfidence: 0.9 }, 'inapplicable-option'],
    [{ target, top: 3, oneSided: true }, 'inapplicable-option'],
  ])('%o is rejected', async (invalid, code) => {
    await expect(intervals(records, invalid)).rejects.toMatchObject({ code });
  });
});
