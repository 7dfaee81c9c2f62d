import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileExpression, parseExpression } from '../../../src/data/steps/expression.js';
import { evaluate, intervals, mine, select } from '../../../src/index.js';
import { groupLines, listAncestors, orderLinesArbitrary, PARENTS, recountRule } from '../../support/order-lines.js';
import { createRunParameters, matchesAll } from '../../support/rules.js';

const LONG_FORM = { id: 'order', item: 'product', value: 'pieces*price', minCount: 1, minConfidence: 0 };

describe('expressions', () => {
  const columns = { a: 6, b: 3, 'Unit Price': 2, 'Price (EUR)': 5, '2nd': 7 };

  it.each([
    ['a*b', 18],
    ['a - b - 1', 2],
    ['a / b * 2', 4],
    ['a + b * Unit Price', 12],
    ['a * (1 - b / 1e1)', 6 * 0.7],
    ['-a * -(0)', -6 * 0],
    ['[Price (EUR)] * "a" + `b`', 33],
    ['2nd * .5', 3.5],
  ])('evaluates %s', (text, expected) => {
    expect(compileExpression(parseExpression(text), (name) => () => columns[name])(0)).toBeCloseTo(expected, 12);
  });

  it.each(['a *', '(a', 'a)', 'a ** b', '"a', 'process.exit(1)', '('.repeat(100_000)])(
    'rejects malformed text %#',
    (text) => {
      expect(parseExpression(text)).toBeUndefined();
    },
  );
});

describe('value', () => {
  it('equals a recount, with a filter and a taxonomy', async () => {
    await fc.assert(
      fc.asyncProperty(orderLinesArbitrary, async (lines) => {
        const rules = await mine(lines, { ...LONG_FORM, filter: 'price!=0', taxonomy: PARENTS, maxConsequent: 2 });
        const baskets = groupLines(
          lines.filter(({ price }) => price !== 0),
          ({ order }) => order,
          ({ product, pieces, price }) => [product, ...listAncestors(product)].map((item) => [item, pieces * price]),
        );
        const actual = [...rules].map((_, index) => ({ ...rules.counts(index), value: rules.extras.value[index] }));
        expect(actual).toEqual([...rules].map((rule) => recountRule(baskets, rule)));
      }),
      createRunParameters(60),
    );
  });

  it('ranks and tests rules as a full listing does', async () => {
    await fc.assert(
      fc.asyncProperty(orderLinesArbitrary, async (lines) => {
        const all = await mine(lines, LONG_FORM);
        const expected = [...all.extras.value]
          .filter((value) => value <= 60)
          .sort((a, b) => b - a)
          .slice(0, 4);
        const selection = { where: 'value<=60', by: 'value', top: 4 };
        expect([...(await mine(lines, { ...LONG_FORM, ...selection })).extras.value]).toEqual(expected);
        expect([...(await select(all, selection)).extras.value]).toEqual(expected);
      }),
      createRunParameters(30),
    );
  });

  it('sums over several blocks of baskets, and gives a negated item no value', async () => {
    const products = ['tea', 'jam', 'ham'];
    const lines = Array.from({ length: 270_000 }, (_, index) => ({
      order: index >> 1,
      product: products[index % 3],
      pieces: index % 7,
      price: 2,
    }));
    const rules = await mine(lines, { ...LONG_FORM, negate: 'ham', consequentIn: 'jam', minLength: 3 });
    const baskets = groupLines(
      lines,
      ({ order }) => order,
      ({ product, pieces }) => [[product, 2 * pieces]],
    );
    expect([...rules.extras.value]).toEqual([recountRule(baskets, { antecedent: ['tea'], consequent: ['jam'] }).value]);
  });

  it('sums the values of the rows of a table', async () => {
    const rows = Array.from({ length: 40 }, (_, row) => ({
      age: row,
      spend: 1 + (row % 5),
      buys: row % 9 < 5 ? 'yes' : 'no',
    }));
    const rules = await intervals(rows, {
      target: 'buys',
      value: 'spend*2',
      ignoreColumns: 'spend',
      minCount: 3,
      maxFpCount: 4,
    });
    const sumValues = ({ antecedent, consequent }) =>
      rows
        .filter((row) => matchesAll(row, [...antecedent, ...consequent]))
        .reduce((sum, { spend }) => sum + 2 * spend, 0);
    expect(rules.size).toBeGreaterThan(3);
    expect([...rules.extras.value]).toEqual([...rules].map(sumValues));
  });

  it('counts a line with a missing operand as 0, and says so', async () => {
    const lines = [
      { order: 1, product: 'tea', pieces: 2, price: 3 },
      { order: 1, product: 'jam', pieces: 2, price: null },
    ];
    const rules = await mine(lines, LONG_FORM);
    expect([...rules.extras.value]).toEqual([6, 6]);
    expect(rules.info.load.diagnostics).toContainEqual(expect.objectContaining({ code: 'values-missing' }));
  });

  it('is needed to rank or test by value', async () => {
    const baskets = [['tea', 'jam']];
    const rules = await mine(baskets, { minCount: 1 });
    for (const options of [{ by: 'value' }, { where: 'value>1' }]) {
      await expect(mine(baskets, options)).rejects.toMatchObject({ code: 'no-rule-values' });
      await expect(evaluate(rules, baskets, options)).rejects.toMatchObject({ code: 'no-rule-values' });
    }
  });
});
