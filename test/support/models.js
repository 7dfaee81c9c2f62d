import { expect } from 'vitest';
import { createRandom } from '../../src/core/random.js';
import { encodeRules } from '../../src/index.js';

const PLANS = ['basic', 'trial', "o'pro", 'team "x"', 'enterprise'];
const DAY = 86_400_000;

/** The true score of a customer. It needs a bound, a category set, a missing value, a date and a conjunction. */
function computeTrueScore({ age, plan, usage, joined }) {
  return (
    -1.5 +
    2 * Number(age >= 50) +
    2 * Number(plan === 'basic' || plan === 'trial') -
    2 * Number(usage === null) -
    2 * Number(joined >= '2023-01-01' && age < 30)
  );
}

export const computeTrueProbability = (record) => 1 / (1 + Math.exp(-computeTrueScore(record)));

const TARGET_GENERATORS = {
  binary: (record, random) => (random() < computeTrueProbability(record) ? 'left' : 'stayed'),
  multiclass: (record, random) => {
    const score = computeTrueScore(record) + 2 * random() - 1;
    return score < -2 ? 'low' : score < 1 ? "mid's" : 'high';
  },
  numeric: (record, random) => Math.round(1000 * computeTrueScore(record) + 1000 * (random() - 0.5)) / 10,
  noise: (_, random) => (random() < 0.5 ? 'heads' : 'tails'),
};

export const TARGET_KINDS = ['binary', 'multiclass', 'numeric'];

/** Returns records whose column `outcome` is of the given kind. */
export function createCustomers(kind, rowCount, seed = 1) {
  const random = createRandom(seed);
  return Array.from({ length: rowCount }, () => {
    const record = {
      age: 18 + Math.floor(60 * random()),
      plan: PLANS[Math.floor(PLANS.length * random())],
      usage: random() < 0.2 ? null : Math.round(1000 * random()) / 10,
      joined: new Date(Date.UTC(2022, 0, 1) + DAY * Math.floor(730 * random())).toISOString().slice(0, 10),
      score: Math.round(100 * random()) / 100,
    };
    return { ...record, outcome: TARGET_GENERATORS[kind](record, random) };
  });
}

export const encodeModel = async (model, format) => (await Array.fromAsync(encodeRules(model, format))).join('');

/** Returns the statements that load `records` into the table `data`, with their index in `row_index`. */
export function formatTableSql(records) {
  const names = Object.keys(records[0]);
  const formatValue = (value) => (typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value));
  const getType = (name) => (records.some((record) => typeof record[name] === 'string') ? 'TEXT' : 'DOUBLE');
  const rows = records.map((record, index) => `(${index}, ${names.map((name) => formatValue(record[name]))})`);
  return `CREATE TABLE data (row_index INTEGER, ${names.map((name) => `"${name}" ${getType(name)}`)});
    INSERT INTO data VALUES ${rows};`;
}

/** Expects the result `rows` of a model's query to equal its `predictions`. */
export function expectSqlPredictions(rows, predictions) {
  expect(rows.length).toBe(predictions.size);
  for (const row of rows) {
    const { prediction, probabilities } = predictions.at(row.row_index);
    if (!probabilities) expect(row.rulescope_prediction).toBeCloseTo(prediction, 8);
    else expect(row.rulescope_prediction).toBe(prediction);
    for (const [name, probability] of Object.entries(probabilities ?? {}))
      expect(row[`rulescope_probability_${name}`]).toBeCloseTo(probability, 12);
  }
}
