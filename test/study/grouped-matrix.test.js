import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getGroupedMatrix } from '../../src/api/views/grouped-matrix.js';
import { groupRules, selectRules } from '../../src/study/clustering/grouped-matrix.js';
import { createRandomRows, createRuleSet, createSeededParameters, expectClose } from './support.js';

const ALL_RULES = { filters: {}, listPruned: false, search: '' };
const getLift = ({ n, na, nb, nab }) => (n * nab) / (na * nb);
const computeMean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Rule sets with repeated antecedents, in either order of their items, and up to 30 consequents. */
const ruleSets = fc
  .tuple(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 1, max: 30 }), fc.nat())
  .map(([size, consequentCount, seed]) => {
    const rows = createRandomRows(40, size, seed).map((row, index) => {
      const a = [`p${index % 7}`, `q${index % 11}`];
      return { ...row, a: index % 2 ? a : a.toReversed(), b: [`c${(row.na * row.nb) % consequentCount}`] };
    });
    return createRuleSet(40, rows);
  });

test('every rule is in one cell, whose figures are the means of its rules', async () => {
  const property = fc.property(ruleSets, (rules) => {
    const grouping = groupRules(rules);
    const { rows, columns, cells } = grouping.matrix;
    const members = cells.map((cell) => [...selectRules(grouping, cell)]);
    expect(members.flat().sort((a, b) => a - b)).toEqual([...rules.nab.keys()]);
    const rowByAntecedent = new Map();
    for (const [index, cell] of cells.entries()) {
      const cellRules = members[index].map((rule) => rules.rule(rule));
      expect([cell.ruleCount, cell.rule]).toEqual([
        cellRules.length,
        cellRules.length > 1 ? undefined : members[index][0],
      ]);
      expectClose(cell.meanLift, computeMean(cellRules.map(getLift)));
      expectClose(cell.meanSupport, computeMean(cellRules.map(({ n, nab }) => nab / n)));
      for (const { antecedent, consequent } of cellRules) {
        const key = String(antecedent.map(({ name }) => name).sort());
        expect(rowByAntecedent.getOrInsert(key, cell.row)).toBe(cell.row);
        if (columns[cell.column].sideCount === 1) expect(columns[cell.column].label).toBe(consequent[0].name);
      }
    }
    expect(rows).toHaveLength(Math.min(16, rowByAntecedent.size));
    expect(rows.map(({ ruleCount }) => ruleCount)).toEqual(rows.map((_, row) => selectRules(grouping, { row }).length));
    expect(columns.map(({ ruleCount }) => ruleCount)).toEqual(
      columns.map((_, column) => selectRules(grouping, { column }).length),
    );
  });
  await fc.assert(property, createSeededParameters(40));
});

test('antecedents with different consequents get different rows, named by what they share', () => {
  const rows = Array.from({ length: 6000 }, (_, index) => {
    const family = (index * 7) % 16;
    return { na: 100, nb: 100, nab: 60 + (index % 5), a: [`family${family}`, `own${index}`], b: [`c${family}`] };
  });
  const { matrix } = groupRules(createRuleSet(1000, rows));
  expect(matrix.cells).toHaveLength(16);
  for (const { row, column } of matrix.cells)
    expect(matrix.rows[row].label).toMatch(
      new RegExp(`^family${matrix.columns[column].label.slice(1)}, own\\d+, \\+374 more$`),
    );
});

test('rules with equal counts still open down to a single rule, and an invalid step is ignored', async () => {
  const rows = Array.from({ length: 5000 }, () => ({ na: 20, nb: 20, nab: 10, b: ['same'] }));
  const set = { rules: createRuleSet(100, rows), study: { rules: rows.length }, ownMeasures: [] };
  const path = Array.from({ length: 4 }, () => ({ row: 0, column: 0 }));
  const { matrix, topRules } = await getGroupedMatrix(set, { ...ALL_RULES, path }, {});
  expect(matrix.cells.map(({ rule }) => rule)).toEqual([topRules[0].index]);
  expect(await getGroupedMatrix(set, { ...ALL_RULES, path: [{ row: Number.NaN }, { row: 0 }] }, {})).toMatchObject({
    labels: [],
    matrix: { ruleCount: 5000 },
  });
});
