import { describe, expect, it } from 'vitest';
import { contrast } from '../../src/index.js';
import { countTrue, shuffleArray } from '../summary/support.js';
import { generateBaskets, listRules, plantRule, recountBaskets, reportsAnything, toOrderLines } from './support.js';

const LONG_FORM = { id: ['order'], item: 'item' };
const generatePlanted = (seed, count, rate) => generateBaskets(seed, count, { modify: plantRule(['i9'], 'i5', rate) });
const hasDifferences = async (inputs) => (await contrast(inputs)).differences.length > 0;

describe('a planted difference', () => {
  it('is the only rule, ahead of a stronger one that both groups share, with exact counts', async () => {
    const createModifier = (rate) => (basket, random) => {
      plantRule(['i1'], 'i2', 0.9)(basket, random);
      plantRule(['i9'], 'i5', rate)(basket, random);
    };
    for (let seed = 1; seed <= 10; seed++) {
      const a = generateBaskets(seed, 3000, { modify: createModifier(0) });
      const b = generateBaskets(100 + seed, 2000, { modify: createModifier(0.5) });
      const result = await contrast({ a, b });
      expect(listRules(result)).toEqual(['i9 > i5']);
      expect(result.differences[0]).toMatchObject({ higherIn: ['b'], lowerIn: ['a'] });
      for (const difference of [...result.differences, ...result.itemChanges]) {
        expect(difference.groups).toEqual({ a: recountBaskets(a, difference), b: recountBaskets(b, difference) });
      }
    }
  });

  it('keeps both conditions where both are needed', async () => {
    const b = generateBaskets(2, 5000, { modify: plantRule(['i0', 'i1'], 'i8', 0.8) });
    expect(listRules(await contrast([generateBaskets(1, 5000), b]))[0]).toBe('i0,i1 > i8');
  });

  it('is found beside a difference in basket size', async () => {
    const getScale = (random) => (random() < 0.3 ? 6 : 0.4);
    const b = generateBaskets(2, 8000, { getScale, modify: plantRule(['i9'], 'i5', 0.6) });
    expect(listRules(await contrast([generateBaskets(1, 8000), b]))).toEqual(['i9 > i5']);
  });

  it('is found where every basket has the same number of other items', async () => {
    const generate = (seed, rate) =>
      generateBaskets(seed, 500, {
        itemCount: 0,
        modify(basket, random) {
          basket.add(`i${Math.floor(10 * random())}`);
          if (random() < 0.3) basket.add('tea');
          if (random() < (basket.has('tea') ? rate : 0.2)) basket.add('cake');
        },
      });
    expect(listRules(await contrast([generate(1, 0.2), generate(2, 0.8)]))).toEqual(['tea > cake']);
  });

  it('is attributed to one small group among many', async () => {
    const stores = 'north south east west port hill'.split(' ');
    const inputs = Object.fromEntries(stores.map((name, seed) => [name, generateBaskets(seed, 2000)]));
    const { differences, isOrdered } = await contrast({ ...inputs, kiosk: generatePlanted(9, 300, 0.9) });
    expect(differences).toMatchObject([{ antecedent: ['i9'], higherIn: ['kiosk'] }]);
    expect([isOrdered, differences[0].trend]).toEqual([false, undefined]);
  });

  it.each([
    ['rising', [0, 0.15, 0.3, 0.45, 0.6]],
    ['falling', [0.6, 0.6, 0, 0, 0]],
    ['peak', [0, 0, 0.7, 0, 0]],
    ['peak', [0, 0.7, 0.7, 0.7, 0]],
    ['dip', [0.7, 0, 0.7, 0.7, 0.7]],
  ])('has the trend %s over months that span a new year', async (trend, rates) => {
    const dates = ['2023-11-05', '2023-12-05', '2024-01-05', '2024-02-05', '2024-03-05'];
    const baskets = Object.fromEntries(dates.map((date, index) => [date, generatePlanted(index, 1500, rates[index])]));
    const result = await contrast(toOrderLines(baskets, 'day'), { ...LONG_FORM, group: 'month(day)' });
    expect(result.groups.map(({ name }) => name)).toEqual(['November', 'December', 'January', 'February', 'March']);
    expect(result.differences).toMatchObject([{ antecedent: ['i9'], consequent: ['i5'], trend }]);
  });

  it('is counted on all rows when the tests read a sample', async () => {
    const options = { itemCount: 10, modify: plantRule(['i9'], 'i5', 0.5) };
    const [a, b] = [generateBaskets(1, 210_000, { itemCount: 10 }), generateBaskets(2, 1000, options)];
    const { differences, diagnostics } = await contrast({ a, b });
    expect(diagnostics.map(({ code }) => code)).toEqual(['contrast-sampled']);
    expect(differences[0].groups).toEqual({
      a: recountBaskets(a, differences[0]),
      b: recountBaskets(b, differences[0]),
    });
  });
});

describe('no difference', () => {
  it.each([
    ['two equal groups', [500, 500]],
    ['a small group', [970, 30]],
    ['many groups', [500, 200, 100, 100, 50, 30, 15, 5]],
  ])('is reported in at most 10 of 200 shuffles into %s', async (_, sizes) => {
    const baskets = generateBaskets(1, 1000, {
      itemCount: 60,
      getScale: (random) => random() ** 2,
      modify: plantRule(['i9'], 'i5', 0.8),
    });
    const reportCount = await countTrue(200, async (seed) => {
      const shuffled = shuffleArray(baskets, seed);
      return reportsAnything(await contrast(sizes.map((size) => shuffled.splice(0, size))));
    });
    expect(reportCount).toBeLessThanOrEqual(10);
  });

  it('is found where only the basket sizes differ', async () => {
    const getScale = (random) => (random() < 0.3 ? 6 : 0.3);
    const reportCount = await countTrue(2, (seed) =>
      hasDifferences([generateBaskets(seed, 10_000), generateBaskets(50 + seed, 10_000, { getScale })]),
    );
    expect(reportCount).toBe(0);
  });

  it.each([
    ['the consequent is removed', (basket, random) => random() < 0.5 && basket.delete('i5')],
    ['the consequent is added', (basket, random) => random() < 0.4 && basket.add('i5')],
    ['the antecedent is removed', (basket, random) => random() < 0.5 && basket.delete('i2')],
    ['the antecedent is added', (basket, random) => random() < 0.4 && basket.add('i2')],
    ['one input lacks the consequent', (basket) => basket.delete('i5')],
  ])('is found, but an item changes, where %s', async (_, change) => {
    const plant = plantRule(['i2'], 'i5', 0.9);
    const modify = (basket, random) => [plant, change].map((apply) => apply(basket, random));
    const result = await contrast([
      generateBaskets(1, 10_000, { modify: plant }),
      generateBaskets(2, 10_000, { modify }),
    ]);
    expect(listRules(result)).toEqual([]);
    expect(result.itemChanges).toHaveLength(1);
  });

  it('is found where two items are popular in the same groups', async () => {
    const inputs = [0, 0.05, 0.3, 0.6, 0.8].map((rate, seed) =>
      generateBaskets(seed, 4000, {
        modify: (basket, random) => ['sun', 'ice'].map((item) => random() < rate && basket.add(item)),
      }),
    );
    const result = await contrast(inputs);
    expect(listRules(result)).toEqual([]);
    expect(result.itemChanges.map(({ consequent }) => consequent[0]).sort()).toEqual(['ice', 'sun']);
  });
});

describe('the preparation steps', () => {
  // 6 January 2024 is a Saturday.
  const basketsByDay = { '2024-01-05': generatePlanted(1, 2000, 0), '2024-01-06': generatePlanted(2, 2000, 0.7) };
  const lines = toOrderLines(basketsByDay, 'day').map((line) => ({ ...line, price: line.item === 'i9' ? 3 : 2 }));
  const options = { ...LONG_FORM, group: 'weekend(day)' };

  it('give values, and exclude a date part that restates the groups', async () => {
    const result = await contrast(lines, { ...options, value: 'price', derive: 'weekday(day)', filter: 'item!=i0' });
    const { yes } = result.differences[0].groups;
    expect(yes).toEqual({ ...recountBaskets(basketsByDay['2024-01-06'], result.differences[0]), value: 5 * yes.nab });
    expect(result.itemChanges.map(({ consequent }) => consequent[0])).toEqual(['i5']);
    expect(result.diagnostics).toMatchObject([{ code: 'group-restated', params: { columns: ['weekday(day)'] } }]);
  });

  it('report a difference once, at the level of the taxonomy that has it', async () => {
    const taxonomy = { i9: 'fruit', i8: 'fruit', i5: 'dairy', i4: 'dairy' };
    expect(listRules(await contrast(lines, { ...options, taxonomy }))).toEqual(['i9 > i5']);
    expect(listRules(await contrast(lines, { ...options, taxonomy, level: 1 }))).toEqual(['fruit > dairy']);
  });

  it('divide the rows by a comparison, in the given date format', async () => {
    const dayFirstLines = lines.map((line) => ({ ...line, day: line.day.split('-').reverse().join('/') }));
    const { differences } = await contrast(dayFirstLines, {
      ...LONG_FORM,
      group: 'day>=2024-01-06',
      dateFormat: 'dmy',
    });
    expect(differences).toMatchObject([{ higherIn: ['day>=2024-01-06'], lowerIn: ['rest'] }]);
  });
});
