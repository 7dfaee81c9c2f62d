import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { createRandom } from '../../src/core/random.js';
import { takeSample } from '../../src/data/dataset.js';
import {
  analyze,
  contrast,
  encodeRules,
  evaluate,
  fit,
  intervals,
  mine,
  mineItemsets,
  predict,
  readSource,
  sourceOf,
} from '../../src/index.js';
import { mineIntervalRules } from '../../src/mining/intervals/mine-rules.js';
import { WorkBudget } from '../../src/mining/intervals/work-budget.js';
import { computeAttributeBins } from '../../src/study/distribution/attribute-bins.js';
import { computeRowKeys, drawSample, keepOneRowPerId } from '../../src/validation/row-keys.js';
import { selectOccurrences } from '../../src/validation/select-occurrences.js';

const WEIGHTED = { weight: 'w' };
const repeatRows = (rows) => rows.flatMap(({ w, ...row }) => new Array(w).fill(row));
const repeatBaskets = (baskets) => baskets.flatMap((basket) => new Array(basket.at(-1)).fill(basket.slice(0, -1)));
const toJsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const readText = (text, options) => readSource(sourceOf('data.csv', new TextEncoder().encode(text)), options);

/** Rounds away the difference between a product and a repeated sum. */
const normalize = (result) =>
  JSON.parse(
    JSON.stringify(result, (_, value) =>
      typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(9)) : value,
    ),
  );

const describeRules = (rules) => ({
  n: rules.n,
  rules: Array.from({ length: rules.size }, (_, index) => [rules.text(index), rules.counts(index)]),
  extras: Object.entries(rules.extras).map(([name, values]) => [name, [...values]]),
  notes: rules.info.notes.filter((note) => !note.startsWith('Excluded')),
  model: rules.info.model,
});

/** Asserts that `run` gives the same result on `weighted` with `options` as on `repeated`, and returns that result. */
async function expectSameResult(run, [weighted, repeated], options = WEIGHTED) {
  const expected = normalize(await run(repeated, {}));
  expect(normalize(await run(weighted, options))).toEqual(expected);
  return expected;
}

const drawWeight = (random, maxWeight) => (random() < 0.1 ? 0 : Math.ceil(random() ** 3 * maxWeight));

/** Returns weighted rows and their repetition. `y` and `amount` depend on `x` and `color`. */
function createTables(seed, rowCount, maxWeight) {
  const random = createRandom(seed);
  const drawInteger = (count) => Math.floor(random() * count);
  const rows = Array.from({ length: rowCount }, () => {
    const [x, z, color] = [drawInteger(12), drawInteger(40) / 4, ['red', 'green', 'blue'][drawInteger(3)]];
    const isHigh = random() < (x > 5 && color !== 'red' ? 0.85 : 0.2);
    const y = random() < 0.03 ? null : isHigh ? 'high' : ['low', 'middle'][drawInteger(2)];
    const amount = drawInteger(30) / 2 + 10 * Number(isHigh);
    return { x, z: random() < 0.05 ? null : z, color, amount, y, w: drawWeight(random, maxWeight) };
  });
  return [rows, repeatRows(rows)];
}

function createBaskets(seed, basketCount, itemCount, density, maxWeight) {
  const random = createRandom(seed);
  const baskets = Array.from({ length: basketCount }, () => {
    const items = Array.from({ length: itemCount }, (_, item) => `item${item}`).filter(() => random() < density);
    if (items.includes('item0') && !items.includes('item1') && random() < 0.8) items.push('item1');
    return [...items, drawWeight(random, maxWeight)];
  });
  return [baskets, repeatBaskets(baskets)];
}

const forSeeds = (numRuns, check) => fc.assert(fc.asyncProperty(fc.nat(), check), { numRuns, seed: 14 });

describe('weighted baskets equal the repeated baskets', () => {
  const LAST = { weight: 'last' };

  // Dense projections use bitsets, and sparse ones use rows.
  test.each([
    ['dense', 150, 9, 0.5],
    ['sparse', 700, 90, 0.04],
    ['sparse with long projections', 1200, 150, 0.05],
  ])('in rules and itemsets: %s', (_, basketCount, itemCount, density) =>
    forSeeds(2, async (seed) => {
      const inputs = createBaskets(seed, basketCount, itemCount, density, 12);
      const minCount = 14;
      for (const options of [
        { minCount, minConfidence: 0.3 },
        { minCount: 8, minConfidence: 0, consequentIn: ['item1'], maxLength: 4 },
        { top: 8, by: 'leverage' },
        { minCount, alpha: 0.05, nonRedundant: true },
        { minCount, holdout: 0.3, seed },
      ]) {
        const run = async (data, weight) => describeRules(await mine(data, { ...options, ...weight }));
        expect((await expectSameResult(run, inputs, LAST)).rules).not.toEqual([]);
      }
      for (const itemsets of ['frequent', 'closed', 'maximal']) {
        const run = async (data, weight) => [...(await mineItemsets(data, { itemsets, minCount, ...weight }))];
        expect(await expectSameResult(run, inputs, LAST)).not.toEqual([]);
      }
    }),
  );

  test.each([
    ['every row', 12],
    ['a sample', 500],
  ])('in a summary that reads %s', async (_, maxWeight) => {
    const run = async (data, weight) => {
      const { summary, validation, recommendedMeasure } = await analyze(data, { maxLength: 3, ...weight });
      return { summary, validation, recommendedMeasure };
    };
    const { summary } = await expectSameResult(run, createBaskets(1, 300, 8, 0.35, maxWeight), LAST);
    expect(summary).not.toEqual([]);
  });

  test('in the values and categories of long form', () => {
    const toLines = (baskets, isWeighted) =>
      baskets.flatMap((basket, order) =>
        basket
          .filter((item) => typeof item === 'string')
          .map((item) => ({
            order,
            item,
            price: basket.indexOf(item) + 0.5,
            ...(isWeighted && { w: basket.at(-1) }),
          })),
      );
    const [baskets, repeated] = createBaskets(3, 80, 6, 0.4, 12);
    const options = {
      id: 'order',
      item: 'item',
      value: 'price',
      filter: 'price<3',
      taxonomy: { item2: 'x', item3: 'x' },
    };
    const run = async (lines, weight) => describeRules(await mine(lines, { ...options, minCount: 10, ...weight }));
    return expectSameResult(run, [toLines(baskets, true), toLines(repeated, false)]);
  });

  test('in an item model', () =>
    expectSameResult(
      async (data, weight) => {
        const model = await fit(data, weight);
        return [model, await evaluate(model, data)].map(describeRules);
      },
      createBaskets(2, 120, 10, 0.3, 12),
      LAST,
    ));
});

describe('weighted rows equal the repeated rows', () => {
  test.each([
    ['binned association rules', mine, { minSupport: 0.03, bins: 3 }],
    ['class rules with a holdout', mine, { target: 'y', minSupport: 0.02, holdout: 0.25 }],
    ['negated items with values', mine, { minSupport: 0.2, negate: ['all'], maxLength: 2, value: 'x*2' }],
    ['an exact listing', intervals, { target: 'y', minSupport: 0.3, maxFpRate: 0.1, countClosed: true, modalities: 4 }],
    ['a listing on all values', intervals, { target: 'y', minSupport: 0.5, maxFpRate: 0.15 }],
    ['a listing with a length limit', intervals, { target: 'y', minCount: 60, maxLength: 3, modalities: 4 }],
    ['the top interval rules', intervals, { target: 'y', top: 5, by: 'leverage' }],
    ['a cover', intervals, { target: 'y', minSupport: 0.1, maxFpRate: 0.1, modalities: 4, cover: true }],
    ['subgroups', intervals, { target: 'y' }],
    ['subgroups with a holdout', intervals, { target: 'y', holdout: 0.3 }],
    ['subgroups of a number', intervals, { target: 'amount' }],
    ['a listing for a number', intervals, { target: 'amount', minSupport: 0.4, maxFpRate: 0.2, modalities: 5 }],
    ['a model of classes', fit, { target: 'y' }],
    ['a model of a number', fit, { target: 'amount' }],
  ])('in %s, and in their evaluation', (_, search, options) =>
    forSeeds(search === fit ? 1 : 2, async (seed) => {
      const inputs = createTables(seed, 200, 12);
      const testInputs = createTables(seed + 1, 100, 12);
      const run = async (data, weight) => {
        const rules = await search(data, { ...options, ...weight });
        const evaluated = await evaluate(rules, testInputs[inputs.indexOf(data)]);
        return [rules, evaluated].map(describeRules);
      };
      expect((await expectSameResult(run, inputs))[0].rules).not.toEqual([]);
    }),
  );

  test('in a contrast of groups, and of inputs', async () => {
    const [rows, repeated] = createTables(6, 150, 20);
    const runContrast = async (data, options) => ({
      ...(await contrast(data, { target: 'y', maxLength: 2, ...options })),
      notes: [],
      diagnostics: [],
      load: null,
    });
    const splitByColor = (data) => Object.groupBy(data, ({ color }) => color);
    const { differences } = await expectSameResult(
      (data, weight) => runContrast(data, { group: 'color', ...weight }),
      [rows, repeated],
    );
    expect(differences).not.toEqual([]);
    await expectSameResult(runContrast, [rows, repeated].map(splitByColor));
  });

  test('in subgroups with ids', async () => {
    const rows = createTables(3, 400, 12)[0].map((row, index) => ({ ...row, person: `p${index >> 1}` }));
    const run = async (data, weight) =>
      describeRules(await intervals(data, { target: 'y', positive: 'high', id: ['person'], ...weight }));
    expect((await expectSameResult(run, [rows, repeatRows(rows)])).rules).not.toEqual([]);
  });

  test('in the histograms of a report', async () => {
    const run = async (rows, weight) => {
      const table = await readText(toJsonLines(rows), weight);
      return computeAttributeBins(table, 'y', ['x', 'z', 'color'], 5);
    };
    await expectSameResult(run, createTables(4, 60, 12));
  });

  test('in the accuracy of predictions, which every row gets', async () => {
    const [rows, repeated] = createTables(5, 200, 12);
    const rules = await intervals(rows, { target: 'y', ...WEIGHTED });
    const predictions = await predict(rules, rows);
    expect(predictions.size).toBe(rows.length);
    expect(predictions.accuracy).toEqual((await predict(rules, repeated)).accuracy);
  });
});

test('a sample of weighted rows equals that of the repeated rows', () =>
  forSeeds(3, async (seed) => {
    const rows = createTables(seed, 60, 200)[0].map((row, index) => ({ ...row, person: `p${index >> 1}` }));
    // Identical rows continue the occurrence numbers of the earlier ones.
    rows.push(...rows.slice(0, 20));
    for (const id of [undefined, ['person']]) {
      const run = async (data, weight) => {
        const table = await readText(toJsonLines(data), {
          shape: 'table',
          keepColumns: id ? undefined : ['person'],
          id,
          ...weight,
        });
        const rowKeys = computeRowKeys(table, seed);
        return [rowKeys, keepOneRowPerId(rowKeys)].flatMap((keys) =>
          [0.3, 0.01].map((rate) => {
            const sample = drawSample(keys, () => rate);
            return [[...sample.keys], [...takeSample(table, sample.rows).columns[0].values]];
          }),
        );
      };
      await expectSameResult(run, [rows, repeatRows(rows)]);
    }
  }));

/** Asserts that `count` is within five standard deviations of a binomial count. */
const expectBinomial = (count, size, rate) =>
  expect(Math.abs(count - size * rate)).toBeLessThan(5 * Math.sqrt(size * rate * (1 - rate)));

test('a sample from a total weight of two billion has each row at its rate', async () => {
  const table = await readText('a,b,w\nx,y,1500000000\nx,z,400000000\nx,y,100000000\n', {
    shape: 'table',
    ...WEIGHTED,
  });
  const rates = [1e-5, 2e-5, 1e-4];
  const { rows } = drawSample(computeRowKeys(table, 1), (row) => rates[row]);
  for (const [row, rate] of rates.entries())
    expectBinomial(rows.filter((drawnRow) => drawnRow === row).length, table.weights[row], rate);
});

test('a holdout divides large weights as it divides their copies', () => {
  const listRows = (length) => new Int32Array(length).map((_, row) => row);
  const weights = Int32Array.of(700_000, 3, 299_997, 200_000);
  const copies = selectOccurrences(listRows(1_200_000), undefined, 360_000, createRandom(1));
  const ends = [0, 700_000, 700_003, 1_000_000, 1_200_000];
  const expected = weights.map((_, row) => copies.subarray(ends[row], ends[row + 1]).reduce((a, b) => a + b));
  expect(selectOccurrences(listRows(4), weights, 360_000, createRandom(1))).toEqual(expected);
  expect(copies.every((count) => count === 0 || count === 1)).toBe(true);

  const deviations = Array.from({ length: 200 }, (_, seed) => {
    const [first, second] = selectOccurrences(listRows(2), Int32Array.of(1.5e9, 5e8), 1e9, createRandom(seed));
    expect(first + second).toBe(1e9);
    return (first - 7.5e8) / Math.sqrt(1e9 * 0.75 * 0.25 * 0.5);
  });
  expect(deviations.reduce((sum, value) => sum + value ** 2, 0) / 200).toBeCloseTo(1, 0);
});

test.each([2, 30])('an interval search does the same work with weights up to %i as on repeated rows', (maxWeight) =>
  forSeeds(2, async (seed) => {
    const run = async (rows, weight) => {
      const table = await readText(toJsonLines(rows), weight);
      const chargeWork = vi.spyOn(WorkBudget.prototype, 'chargeWork');
      const listing = await mineIntervalRules(table, 'y', { modalities: 3 });
      const top = await mineIntervalRules(table, 'y', { top: 3, by: 'leverage' });
      const work = chargeWork.mock.calls.flat();
      chargeWork.mockRestore();
      return { work, rules: [listing, top].map(describeRules) };
    };
    expect((await expectSameResult(run, createTables(seed, 80, maxWeight))).work).not.toEqual([]);
  }),
);

test.each([
  ['mine', async (data, weight) => describeRules(await mine(data, { maxLength: 3, ...weight }))],
  ['analyze', async (data, weight) => (await analyze(data, { target: 'y', modalities: 3, ...weight })).summary],
  ['intervals', async (data, weight) => describeRules(await intervals(data, { target: 'y', top: 4, ...weight }))],
  ['fit', async (data, weight) => describeRules(await fit(data, { target: 'y', ...weight }))],
  [
    'contrast',
    async (data, weight) => ({
      ...(await contrast(data, { group: 'y', maxLength: 2, ...weight })),
      notes: [],
      diagnostics: [],
      load: null,
    }),
  ],
])('%s gives the results of the repeated rows, for any seed and range of weights', (_, run) =>
  fc.assert(
    fc.asyncProperty(fc.nat(), fc.integer({ min: 2, max: 40 }), async (seed, maxWeight) => {
      await expectSameResult(run, createTables(seed, 120, maxWeight));
    }),
    { numRuns: 3, seed: 14 },
  ),
);

describe("R's Titanic table", () => {
  const counts = [0, 0, 35, 0, 0, 0, 17, 0, 118, 154, 387, 670, 4, 13, 89, 3];
  counts.push(5, 11, 13, 0, 1, 13, 14, 0, 57, 14, 75, 192, 140, 80, 76, 20);
  const createRows = (factor) =>
    counts.map((count, index) => ({
      Class: ['1st', '2nd', '3rd', 'Crew'][index % 4],
      Sex: index & 4 ? 'Female' : 'Male',
      Age: index & 8 ? 'Adult' : 'Child',
      Survived: index & 16 ? 'Yes' : 'No',
      Freq: count * factor,
    }));
  const findCounts = (rules, text) => describeRules(rules).rules.find((rule) => rule[0] === text)?.[1];
  const RULE = 'Sex=Female → Survived=Yes';
  const scaleCounts = (factor) => ({ n: 2201 * factor, na: 470 * factor, nb: 711 * factor, nab: 344 * factor });

  test('has 344 survivors among 470 women', async () => {
    expect(findCounts(await mine(createRows(1), { weight: 'freq' }), RULE)).toEqual(scaleCounts(1));
  });

  test('is counted exactly at a total of almost two billion', async () => {
    const [rows, factor] = [createRows(900_000), 900_000];
    const options = { weight: 'Freq', target: 'Survived', alpha: 0.01 };
    expect(findCounts(await mine(rows, { ...options, minSupport: 0.1 }), RULE)).toEqual(scaleCounts(factor));
    expect(findCounts(await intervals(rows, { ...options, top: 3, by: 'leverage' }), RULE)).toEqual(
      scaleCounts(factor),
    );
  });

  test('is validated on a bounded sample with weights in the millions', async () => {
    const rules = await intervals(createRows(5000), { weight: 'Freq', target: 'Survived', positive: 'Yes' });
    expect(rules.n).toBe(2201 * 5000);
    expect(rules.size).toBeGreaterThan(0);
    const { params } = rules.info.diagnostics.find(({ params }) => params.sampleSize);
    expect(params.sampleSize).toBeLessThan(300_000);
  });

  test('has its weight column recorded in a rule file', async () => {
    const rows = createRows(1);
    const chunks = await Array.fromAsync(encodeRules(await mine(rows, { weight: 'Freq' }), 'jsonl'));
    const rules = await readSource(sourceOf('rules.jsonl', new Blob(chunks)));
    expect(findCounts(await evaluate(rules, rows), RULE)).toEqual(scaleCounts(1));
    expect((await evaluate(rules, rows, { weight: '', ignoreColumns: ['Freq'] })).n).toBe(32);
    const repeated = await evaluate(rules, repeatRows(rows.map(({ Freq, ...row }) => ({ ...row, w: Freq }))));
    expect(findCounts(repeated, RULE)).toEqual(scaleCounts(1));
    expect(repeated.info.load.diagnostics.map(({ code }) => code)).toContain('recorded-weight-missing');
  });
});

describe('reading weights', () => {
  const listBaskets = ({ conditions, offsets, items, weights }) =>
    Array.from(weights, (weight, row) => {
      const names = Array.from(items.subarray(offsets[row], offsets[row + 1]), (item) => conditions[item].name);
      return `${names.sort().join('+')}:${weight}`;
    });

  test.each([
    ['long form', 'order,item,n\n1,oat,5\n1,rye,5\n2,oat,2\n3,fig,0\n3,oat,0\n', { weight: 'n' }],
    ['long form with a quantity name', 'order,item,count\n1,oat,5\n1,rye,5\n2,oat,2\n', { weight: 'count' }],
    ['one-hot rows', 'oat,rye,fig,n\n1,1,0,5\n1,0,0,2\n0,0,1,0\n', { weight: 'n' }],
    ['one-hot rows by position', 'n,oat,rye\n5,1,1\n2,1,0\n', { weight: '1' }],
    ['a last cell', 'oat,rye,5\noat,2\nfig,0\n', { weight: 'last' }],
    ['a last cell before padding', 'oat,rye,5\noat,2,\n\n', { weight: 'last' }],
    ['a first cell', '5,oat,rye\n2,oat\n', { weight: '1', shape: 'basket' }],
    ['numbered item columns', 'Item 1,Item 2,Count\noat,rye,5\noat,,2\n', { weight: 'Count' }],
    ['lists of items', 'items,n\n"oat,rye",5\noat,2\n', { weight: 'n', item: 'items', itemSeparator: ',' }],
    ['JSON lists', '["oat","rye",5]\n["oat",2]\n', { weight: 'last' }],
  ])('from %s', async (_, text, options) => {
    expect(listBaskets(await readText(text, options))).toEqual(['oat+rye:5', 'oat:2']);
  });

  test('excludes a return whose quantity is one digit with a trailing minus', async () => {
    const text = 'order,item,quantity,w\n1,oat,2,5\n1,rye,1,5\n2,oat,3,2\n2,fig,1-,2\n2,rye,12-,2\n';
    expect(listBaskets(await readText(text, { id: ['order'], item: 'item', ...WEIGHTED }))).toEqual([
      'oat+rye:5',
      'oat:2',
    ]);
  });

  test('takes the last item of a new basket as an item, although the rules record a last cell', async () => {
    const rules = await mine(
      [
        [1, 2, 250],
        [2, 3, 40],
      ],
      { weight: 'last', minCount: 1, minConfidence: 0.1 },
    );
    const [{ suggestions }] = await predict(rules, [[1, 2]], { top: 1 });
    expect(suggestions.map(({ item }) => item)).toEqual(['3']);
  });

  test('keeps a column whose values are distinct only because the rows are aggregated', async () => {
    const lines = Array.from({ length: 30 }, (_, index) => `town${index},${'ab'[index % 2]},${index + 5}`);
    const table = await readText(['place,party,n', ...lines].join('\n'), { weight: 'n', shape: 'table' });
    expect(table.columns.map(({ name }) => name)).toEqual(['place', 'party']);
  });

  test.each([
    ['a fraction', ['1', '2.5'], 'invalid-weight', /"2.5" in data row 2/],
    ['a negative number', ['-1', '2'], 'invalid-weight', /"-1" in data row 1/],
    ['an empty cell', ['1', ''], 'invalid-weight', /missing value in data row 2/],
    ['a text', ['many', 'few'], 'non-numeric-column', /"many"/],
    ['only zeros', ['0', '0'], 'zero-total-weight', /"w"/],
    ['a total above the limit', ['1500000000', '1500000000'], 'input-limit-exceeded', /2,000,000,000/],
    ['one weight above 2^32', ['4294967297', '1'], 'input-limit-exceeded', /2,000,000,000/],
  ])('rejects %s', async (_, [first, second], code, message) => {
    const result = readText(`a,b,w\nx,y,${first}\nx,z,${second}\n`, { shape: 'table', ...WEIGHTED });
    await expect(result).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });

  test('rejects weights that disagree within a basket', async () => {
    const result = readText('order,item,w\n1,oat,5\n2,oat,1\n1,rye,0\n', { id: ['order'], item: 'item', ...WEIGHTED });
    await expect(result).rejects.toMatchObject({ code: 'basket-spans-weights', params: { firstRow: 1, row: 3 } });
  });

  test('rejects an unknown column, and the target as the weight', async () => {
    const [rows] = createTables(1, 20, 3);
    await expect(mine(rows, { weight: 'missing' })).rejects.toMatchObject({ code: 'unknown-name' });
    await expect(intervals(rows, { target: 'w', ...WEIGHTED })).rejects.toMatchObject({
      code: 'conflicting-column-roles',
    });
  });
});
