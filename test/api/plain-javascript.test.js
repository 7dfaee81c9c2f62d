import { tableFromArrays, tableToIPC } from '@uwdata/flechette';
import { tableFromIPC as decodeApacheTable } from 'apache-arrow';
import { describe, expect, test } from 'vitest';
import { contrast, fit, measureValues, mine, predict, select } from '../../src/index.js';

const RECORDS = Array.from({ length: 5000 }, (_, row) => ({
  dose: (row % 20) / 10,
  visits: row % 3,
  kind: row % 11 === 0 ? null : ['crème', '=1+1'][row % 2],
  outcome: row % 20 < 8 ? 'low' : 'high',
}));
const getColumn = (name) => RECORDS.map((record) => record[name]);
const COLUMNS = {
  dose: Float32Array.from(getColumn('dose')),
  visits: BigInt64Array.from(getColumn('visits'), BigInt),
  kind: getColumn('kind'),
  outcome: getColumn('outcome'),
};

/** Returns a table of apache-arrow that is a slice, so that its buffers have offsets. */
function createApacheTable(columns) {
  const entries = Object.entries(columns).map(([name, values]) => [
    name,
    values.constructor.from([values[0], ...values]),
  ]);
  return decodeApacheTable(tableToIPC(tableFromArrays(Object.fromEntries(entries)), {})).slice(1);
}

describe.each([
  ['an object of columns', COLUMNS],
  ['a Flechette table', tableFromArrays(COLUMNS, { maxBatchRows: 999 })],
  ['an apache-arrow table', createApacheTable(COLUMNS)],
])('%s', (_, input) => {
  test('gives the rules and differences of its records', async () => {
    const options = { target: 'outcome', filter: 'visits>0' };
    const expected = (await mine(RECORDS, options)).toRecords();
    expect(expected.length).toBeGreaterThan(0);
    expect((await mine(input, options)).toRecords()).toEqual(expected);
    const { itemChanges } = await contrast(RECORDS, { group: 'outcome' });
    expect((await contrast(input, { group: 'outcome' })).itemChanges).toEqual(itemChanges);
  });

  test('is fitted and predicted', async () => {
    const predictions = await predict(await fit(input, { target: 'outcome' }), input);
    expect(Array.from(predictions, ({ prediction }) => prediction)).toEqual(COLUMNS.outcome);
  });
});

test('a column of lists holds baskets', async () => {
  const items = [['a', 'b'], ['a'], []];
  const expected = (await mine(items, { minCount: 1 })).toRecords();
  for (const input of [{ items }, tableFromArrays({ items }), createApacheTable({ items })])
    expect((await mine(input, { minCount: 1 })).toRecords()).toEqual(expected);
});

test('columns of unequal length are rejected', () =>
  expect(mine({ a: [1, 2], b: [1] })).rejects.toThrow('Column "b" must be an array or a typed array of 2 values'));

test('a rule and its record have the values of the measures', async () => {
  const rules = await select(await mine(RECORDS, { target: 'outcome' }), { alpha: 0.05 });
  const records = rules.toRecords();
  expect(records.length).toBeGreaterThan(0);
  for (const [index, rule] of [...rules].entries()) {
    const expected = measureValues(rules.counts(index), ['support', 'confidence', 'lift']);
    expect(rule).toMatchObject(expected);
    expect(records[index]).toMatchObject({
      ...expected,
      ...rules.counts(index),
      pAdjusted: rules.extras.pAdjusted[index],
    });
    expect(`${records[index].antecedent} → ${records[index].consequent}`).toBe(rule.text);
  }
});
