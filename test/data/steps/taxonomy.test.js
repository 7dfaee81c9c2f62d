import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { conditionText, mine, mineItemsets } from '../../../src/index.js';
import { enumerateItemsets, enumerateRules } from '../../support/brute-force.js';
import { describeRules, listAncestors, orderLinesArbitrary, PARENTS } from '../../support/order-lines.js';
import { createRunParameters } from '../../support/rules.js';

const ALL_RULES = { minCount: 1, minConfidence: 0 };
const NAMES = [...'abcdefgh'];

const toBaskets = (lines) =>
  [...Map.groupBy(lines, ({ order }) => order).values()].map((group) => group.map(({ product }) => product));

/** Acyclic edges in which an item may have several parents, and baskets of any of their names. */
const problemArbitrary = fc.record({
  edges: fc
    .array(fc.subarray(NAMES, { minLength: 2, maxLength: 2 }), { maxLength: 7 })
    .map((edges) => [['a', 'h'], ...edges]),
  baskets: fc
    .array(fc.subarray(NAMES, { minLength: 1, maxLength: 5 }), { minLength: 1, maxLength: 30 })
    .map((baskets) => [['a'], ...baskets]),
  minCount: fc.integer({ min: 1, max: 3 }),
});

function expandProblem({ edges, baskets }) {
  const findAncestors = (item) =>
    edges.filter(([child]) => child === item).flatMap(([, parent]) => [parent, ...findAncestors(parent)]);
  return {
    expanded: baskets.map((basket) => basket.flatMap((item) => [item, ...findAncestors(item)])),
    dropAncestors: (items) => items.filter((item) => !items.flatMap(findAncestors).includes(item)),
  };
}

describe('taxonomy', () => {
  it('gives every rule that joins no item to its ancestor', async () => {
    await fc.assert(
      fc.asyncProperty(problemArbitrary, async (problem) => {
        const { edges, baskets, minCount } = problem;
        const { expanded, dropAncestors } = expandProblem(problem);
        const expected = enumerateRules(expanded, minCount, 0).filter(
          ({ antecedent, consequent }) =>
            dropAncestors([...antecedent, ...consequent]).length === antecedent.length + consequent.length,
        );
        const rules = await mine(baskets, { taxonomy: edges, minCount, minConfidence: 0, maxConsequent: 'all' });
        expect(describeRules(rules)).toEqual(describeRules(expected));
      }),
      createRunParameters(150),
    );
  });

  it('prunes ancestors in sparse projections too', async () => {
    const baskets = Array.from({ length: 3000 }, (_, row) => [
      'common',
      `i${row % 601}`,
      `i${(7 * row) % 599}`,
      `i${(row * row) % 593}`,
    ]);
    const edges = Array.from({ length: 601 }, (_, item) => [`i${item}`, `p${item >> 1}`]);
    const parents = new Map([...edges, ['common', 'top']]);
    const expanded = baskets.map((basket) => basket.flatMap((item) => [item, parents.get(item)]));
    const expected = enumerateItemsets(expanded).filter(
      ({ items, count }) => count >= 2 && items.length > 0 && !items.some((item) => items.includes(parents.get(item))),
    );
    expect((await mineItemsets(baskets, { taxonomy: parents, minCount: 2 })).size).toBe(expected.length);
  });

  it('lists closed itemsets without the ancestors of their items', async () => {
    await fc.assert(
      fc.asyncProperty(problemArbitrary, async (problem) => {
        const { expanded, dropAncestors } = expandProblem(problem);
        const frequent = enumerateItemsets(expanded).filter(
          ({ items, count }) => items.length > 0 && count >= problem.minCount,
        );
        const isClosed = ({ items, count }) =>
          !frequent.some(
            (other) =>
              other.count === count &&
              other.items.length > items.length &&
              items.every((item) => other.items.includes(item)),
          );
        const expected = frequent
          .filter(isClosed)
          .map(({ items, count }) => [dropAncestors(items), count])
          .filter(([items]) => items.length <= 2);
        const itemsets = await mineItemsets(problem.baskets, {
          taxonomy: problem.edges,
          minCount: problem.minCount,
          itemsets: 'closed',
          maxLength: 2,
        });
        expect([...itemsets].map(({ items, count }) => [items.map(conditionText).sort(), count]).sort()).toEqual(
          expected.sort(),
        );
      }),
      createRunParameters(40),
    );
  });

  it('mines at one level, where an item with no parent that high stays at its top', async () => {
    const baskets = [
      ['milk', 'rye', 'soap'],
      ['butter', 'milk', 'bagel'],
    ];
    const listItems = async (level) =>
      [...(await mineItemsets(baskets, { taxonomy: PARENTS, level, minCount: 1, maxLength: 1 }))]
        .map(({ text, count }) => `${text} ${count}`)
        .sort();
    expect(await listItems(0)).toEqual(['bagel 1', 'butter 1', 'milk 2', 'rye 1', 'soap 1']);
    expect(await listItems(1)).toEqual(['bread 2', 'dairy 2', 'soap 1']);
    expect(await listItems(2)).toEqual(['food 2', 'soap 1']);
    await expect(listItems(3)).rejects.toMatchObject({ code: 'level-out-of-range' });
  });

  it('takes the same hierarchy from category columns', async () => {
    await fc.assert(
      fc.asyncProperty(orderLinesArbitrary, fc.constantFrom(undefined, 0, 1, 2), async (allLines, level) => {
        const lines = allLines
          .filter(({ product }) => product !== 'dairy')
          .map((line) => {
            const [aisle = '', department = ''] = listAncestors(line.product);
            return { ...line, aisle, department };
          });
        const rules = await mine(lines, {
          id: 'order',
          item: 'product',
          category: 'aisle,department',
          level,
          ...ALL_RULES,
        });
        const expected = await mine(toBaskets(lines), { taxonomy: PARENTS, level, ...ALL_RULES });
        const rename = ({ antecedent, consequent, ...counts }) => {
          const [left, right] = [antecedent, consequent].map((side) => side.map(({ name }) => name.replace(/.*=/, '')));
          return { ...counts, antecedent: left, consequent: right };
        };
        expect(describeRules([...rules].map(rename))).toEqual(describeRules(expected));
      }),
      createRunParameters(40),
    );
  });

  it('joins no negated category to a negated item of it', async () => {
    const rules = await mine([['milk'], ['soap'], ['soap']], {
      taxonomy: { milk: 'dairy' },
      negate: 'milk,dairy',
      ...ALL_RULES,
    });
    const texts = [...rules].map(({ text }) => text);
    expect(texts).toContain('not dairy → soap');
    expect(texts).not.toContain('not dairy → not milk');
  });

  it('adds a column for each level to a table, and joins no value to its parent', async () => {
    const rows = ['Paris', 'Lyon', 'Bonn', 'Bonn'].map((city, row) => ({ city, buys: row < 2 ? 'yes' : 'no' }));
    const taxonomy = { Paris: 'France', Lyon: 'France', 'city=Bonn': 'Germany' };
    const rules = await mine(rows, { taxonomy, target: 'buys', minCount: 2 });
    expect([...rules].map(({ text }) => text).sort()).toEqual([
      'city (level 1)=France → buys=yes',
      'city (level 1)=Germany → buys=no',
      'city=Bonn → buys=no',
    ]);
  });

  it('counts the items with no parent in the load report, and matches items in any letter case', async () => {
    const { info } = await mine([['MILK', 'soap', 'salt', 'food']], { taxonomy: PARENTS, ...ALL_RULES });
    const note = info.load.diagnostics.find(({ code }) => code === 'items-without-parent');
    expect(note.params).toEqual({ count: 2, items: ['soap', 'salt'] });
  });

  it.each([
    [
      { milk: 'dairy', dairy: 'food', food: 'dairy' },
      { code: 'taxonomy-cycle', params: { cycle: ['dairy', 'food', 'dairy'] } },
    ],
    [{ milk: 'milk' }, { code: 'taxonomy-cycle' }],
    [{ oak: 'tree' }, { code: 'taxonomy-unmatched' }],
    [Array.from({ length: 20_000 }, (_, index) => [index, index + 1]), { code: 'taxonomy-too-deep' }],
    [[['milk']], { code: 'invalid-option' }],
  ])('rejects an invalid taxonomy %#', async (taxonomy, expected) => {
    await expect(mine([['milk']], { taxonomy })).rejects.toMatchObject(expected);
  });
});
