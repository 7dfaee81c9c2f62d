import { expect, test } from 'vitest';
import { createRandom } from '../../../src/core/random.ts';
import { intervals } from '../../../src/index.ts';
import { splitOneVsRest } from '../../../src/mining/intervals/axes.ts';
import { BoxSearch } from '../../../src/mining/intervals/box-search.ts';
import { computeMinTpByFp } from '../../../src/mining/intervals/count-limits.ts';
import { createBoxSpace } from '../../../src/mining/intervals/problem.ts';
import { WorkBudget } from '../../../src/mining/intervals/work-budget.ts';
import { matchesAll } from '../../support/rules.js';

function generateRecords(seed, maxWeight) {
  const random = createRandom(seed);
  const drawValue = () => Math.floor(7 * random()) / 2;
  return Array.from({ length: 300 }, () => {
    const [a, b, c] = [drawValue(), drawValue(), drawValue()];
    return { a, b, c, class: a + b + 3 * random() > 5 ? 'yes' : 'no', weight: Math.ceil(maxWeight * random() ** 3) };
  });
}

const repeatRecords = (records) => records.flatMap(({ weight, ...record }) => new Array(weight).fill(record));

test.each([1, 2, 3])(
  'merged rows give the counts of a recount and the rules of the distinct rows (seed %i)',
  async (seed) => {
    const records = generateRecords(seed, 60);
    const rows = repeatRecords(records);
    const options = { target: 'class', positive: 'yes', minCount: 1, modalities: 'all' };
    const rules = [...(await intervals(rows, options))];
    const distinctRules = await intervals(
      records.map(({ weight: _, ...record }) => record),
      options,
    );
    const listBoxes = (list) => list.map(({ box }) => JSON.stringify(box)).sort();
    expect(listBoxes(rules)).toEqual(listBoxes([...distinctRules]));
    for (const { antecedent, na, nab } of rules.filter((_, index) => index % 20 === 0)) {
      const covered = rows.filter((row) => matchesAll(row, antecedent));
      expect([na, nab]).toEqual([covered.length, covered.filter((row) => row.class === 'yes').length]);
    }
  },
);

async function measureSearchWork(records, weights) {
  const attributes = ['a', 'b', 'c'].map((name) => ({
    kind: 'numeric',
    name,
    values: Float64Array.from(records, (record) => record[name]),
  }));
  const codes = Int32Array.from(records, (record) => Number(record.class === 'yes'));
  const split = splitOneVsRest(attributes, { name: 'class', categories: ['no', 'yes'], codes }, 1, Infinity, weights);
  const { problem } = createBoxSpace(split, 5, 1);
  const budget = new WorkBudget(Infinity);
  const minTpByFp = computeMinTpByFp(split, { minTp: 1, maxFp: split.negativeCount });
  await new BoxSearch({ problem, minTpByFp }, {}).listBoxes(budget);
  return { work: budget.spentWork, isMerged: problem.weights !== undefined };
}

test.each([
  [2, false],
  [60, true],
])('weights up to %i cost the work of the repeated rows', async (maxWeight, isMerged) => {
  const records = generateRecords(4, maxWeight);
  const weighted = await measureSearchWork(
    records,
    Int32Array.from(records, ({ weight }) => weight),
  );
  expect(weighted).toEqual({ ...(await measureSearchWork(repeatRecords(records))), isMerged });
  expect(weighted.work).toBeGreaterThan(0);
});
