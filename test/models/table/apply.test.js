import { readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, test } from 'vitest';
import { evaluate, fit, predict, select } from '../../../src/index.js';
import { read } from '../../../src/node/read.js';
import { writeRules } from '../../../src/node/write-rules.js';
import { createTempDirectory } from '../../support/cli.js';
import {
  createCustomers,
  encodeModel,
  expectSqlPredictions,
  formatTableSql,
  TARGET_KINDS,
} from '../../support/models.js';

const temp = createTempDirectory();
const target = 'outcome';
const computeMean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const models = {};
for (const kind of TARGET_KINDS) models[kind] = await fit(createCustomers(kind, 1500), { target });
models.noise = await fit(
  createCustomers('noise', 40).map((record) => ({ constant: 1, outcome: record.outcome })),
  { target },
);

describe.each([...TARGET_KINDS, 'noise'])('a %s model', (kind) => {
  const model = models[kind];
  const records = createCustomers(kind, 300, 2);
  records[0].plan = 'unseen';
  Object.assign(records[1], { age: null, plan: null, joined: null });

  test.for(['jsonl', 'csv', 'parquet'])('reads back from %s to identical predictions', async (extension) => {
    const path = temp.path(`${kind}.${extension}`);
    await writeRules(model, path);
    const copy = await read(path, { shape: 'rules' });
    expect(copy.info.model).toEqual(model.info.model);
    expect([...(await predict(copy, records))]).toEqual([...(await predict(model, records))]);
  });

  test('gives the predictions of predict in SQLite', async () => {
    using database = new DatabaseSync(':memory:');
    database.exec(formatTableSql(records));
    expectSqlPredictions(database.prepare(await encodeModel(model, 'sql')).all(), await predict(model, records));
  });

  test('keeps its weights when evaluate recounts it', async () => {
    const recounted = await evaluate(model, records);
    expect(recounted.n).toBe(records.length);
    const listScores = async (rules) =>
      Array.from(await predict(rules, records), (row) => [row.prediction, row.probabilities]);
    expect(await listScores(recounted)).toEqual(await listScores(model));
  });
});

test.for(['binary', 'multiclass'])('the figures of a %s model equal their definitions', async (kind) => {
  const records = createCustomers(kind, 300, 2);
  const rows = [...(await predict(models[kind], records))];
  const { metrics } = (await evaluate(models[kind], [...records, { ...records[0], outcome: null }])).info;
  const { classes, classCounts } = models[kind].info.model;
  const computeAuc = (name) => {
    const { true: positives, false: negatives } = Object.groupBy(rows, ({ actual }) => actual === name);
    const compare = (a, b) => (Math.sign(a.probabilities[name] - b.probabilities[name]) + 1) / 2;
    return computeMean(positives.flatMap((positive) => negatives.map((negative) => compare(positive, negative))));
  };
  const getConfidence = ({ probabilities, prediction }) => probabilities[prediction];
  const gaps = [...Map.groupBy(rows, (row) => Math.ceil(10 * getConfidence(row))).values()].flatMap((bin) =>
    bin.map(() => Math.abs(computeMean(bin.map((row) => getConfidence(row) - Number(row.prediction === row.actual))))),
  );
  const majorityClass = classes[classCounts.indexOf(Math.max(...classCounts))];
  const approximate = (values) => expect.closeTo(computeMean(values), 9);
  expect(rows.map(({ actual }) => actual)).toEqual(records.map(({ outcome }) => outcome));
  expect(metrics).toMatchObject({
    rows: 300,
    accuracy: {
      value: approximate(rows.map(({ prediction, actual }) => Number(prediction === actual))),
      baseline: approximate(rows.map(({ actual }) => Number(actual === majorityClass))),
    },
    auc: { value: approximate(classes.map(computeAuc)), baseline: 0.5 },
    logLoss: {
      value: approximate(rows.map(({ probabilities, actual }) => -Math.log(probabilities[actual]))),
      baseline: approximate(rows.map(({ actual }) => -Math.log(classCounts[classes.indexOf(actual)] / 1500))),
    },
    calibrationError: { value: approximate(gaps) },
    confusion: classes.map((a) =>
      classes.map((b) => rows.filter((row) => row.actual === a && row.prediction === b).length),
    ),
  });
});

test('the figures of a numeric model equal their definitions', async () => {
  const records = createCustomers('numeric', 300, 2);
  const values = records.map(({ outcome }) => outcome);
  const errors = Array.from(await predict(models.numeric, records), ({ prediction }, row) => prediction - values[row]);
  const computeRms = (differences) => Math.sqrt(computeMean(differences.map((difference) => difference ** 2)));
  const trainingMean = computeMean(createCustomers('numeric', 1500).map(({ outcome }) => outcome));
  const { rmse, mae, r2 } = (await evaluate(models.numeric, records)).info.metrics;
  expect(rmse.value).toBeCloseTo(computeRms(errors), 8);
  expect(rmse.baseline).toBeCloseTo(computeRms(values.map((value) => value - trainingMean)), 8);
  expect(mae.value).toBeCloseTo(computeMean(errors.map(Math.abs)), 8);
  expect(r2.value).toBeCloseTo(
    1 - (rmse.value / computeRms(values.map((value) => value - computeMean(values)))) ** 2,
    8,
  );
});

test('predict needs only the columns that the model tests, which may be empty', async () => {
  const model = await fit(createCustomers('binary', 1500), { target, maxConditions: 2 });
  expect((await predict(model, [{ age: 60, plan: 'basic' }])).at(0).prediction).toBe('left');
  await expect(predict(model, [{ age: 60, score: 1 }])).rejects.toThrow(/"plan"/);
  const empty = { age: null, plan: 'unseen', usage: 1, joined: null, score: null };
  const { rules } = (await predict(models.numeric, [empty])).at(0);
  expect(rules.flatMap(({ rule }) => rule.antecedent).filter(({ column }) => column !== 'usage')).toEqual([]);
});

test('a prediction has the id of its row', async () => {
  const addIds = (records) => records.map((record, row) => ({ customer_id: `C${row}`, ...record }));
  for (const id of [undefined, ['customer_id']]) {
    const model = await fit(addIds(createCustomers('binary', 200)), { target, id });
    const predictions = await predict(model, addIds(createCustomers('binary', 3)), { keep: ['age'] });
    expect(predictions.keptColumns).toEqual(['customer_id', 'age']);
    expect(predictions.at(2).kept[0]).toBe('C2');
  }
});

test('a class that the model lacks counts as an error', async () => {
  const records = createCustomers('binary', 20).map((record) => ({ ...record, outcome: 'moved' }));
  const { metrics, notes } = (await evaluate(models.binary, records)).info;
  expect(metrics.accuracy.value).toBe(0);
  expect(notes.join()).toMatch(/lacks the classes "moved"/);
});

test('evaluate names the target that the data lacks', async () => {
  const records = createCustomers('binary', 20).map(({ outcome: _, ...record }) => record);
  await expect(evaluate(models.binary, records)).rejects.toMatchObject({ code: 'missing-labels' });
});

test('a model that lost rules says so', async () => {
  const { diagnostics } = await predict(await select(models.binary, { top: 1 }), createCustomers('binary', 5));
  expect(diagnostics.map(({ code }) => code)).toContain('model-edited');
});

test.for([
  ['corrupt-rule-header', /"intercepts\\":\[/, '$&1,'],
  ['corrupt-rule-header', /(?<="kind\\":\\")class/, 'forest'],
  ['missing-model-weight', /"weight2":[^,}]+/, '"weight2":"NaN"'],
])('a model file is rejected with %s if %s is edited', async ([code, pattern, replacement]) => {
  await writeRules(models.multiclass, temp.path('valid.jsonl'));
  const path = temp.write('edited.jsonl', readFileSync(temp.path('valid.jsonl'), 'utf8').replace(pattern, replacement));
  await expect(read(path)).rejects.toMatchObject({ code });
});

test('classes that differ only in letter case get distinct SQL columns', async () => {
  const records = Array.from({ length: 40 }, (_, level) => ({ level: level >> 2, outcome: level < 20 ? 'mW' : 'MW' }));
  const query = await encodeModel(await fit(records, { target, keepCase: true }), 'sql');
  using database = new DatabaseSync(':memory:');
  database.exec(`${formatTableSql(records)} CREATE TABLE predictions AS ${query}`);
  const row = database.prepare('SELECT * FROM predictions WHERE row_index = 0').get();
  expect(row.rulescope_prediction).toBe('mW');
  expect(row.rulescope_probability_2_mW).toBeGreaterThan(row.rulescope_probability_1_MW);
});
