import { expect, test } from 'vitest';
import { createRandom } from '../../../src/core/random.js';
import { evaluate, fit, predict } from '../../../src/index.js';
import { computeTrueProbability, createCustomers, encodeModel, TARGET_KINDS } from '../../support/models.js';

const target = 'outcome';
const computeMean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const countConditions = (model) =>
  [...model]
    .flatMap(({ antecedent }) => antecedent)
    .reduce((count, { kind, lower, upper, from, before }) => {
      const bounds = kind === 'dates' ? [from, before] : [lower, upper];
      return count + Math.max(1, new Set(bounds.filter((bound) => bound != null)).size);
    }, 0);

test('the probabilities are close to the planted ones, and use every kind of condition', async () => {
  const model = await fit(createCustomers('binary', 6000), { target });
  const records = createCustomers('binary', 2000, 2);
  const errors = Array.from(await predict(model, records), ({ probabilities }, row) =>
    Math.abs(probabilities.left - computeTrueProbability(records[row])),
  );
  expect(computeMean(errors)).toBeLessThan(0.03);
  const kinds = new Set([...model].flatMap(({ antecedent }) => antecedent.map(({ kind }) => kind)));
  expect([...kinds]).toEqual(expect.arrayContaining(['interval', 'set', 'dates']));
  expect(countConditions(model)).toBeLessThan(20);
});

test('a number is predicted down to its noise', async () => {
  const model = await fit(createCustomers('numeric', 2000), { target });
  const { rmse } = (await evaluate(model, createCustomers('numeric', 2000, 2))).info.metrics;
  const noise = 100 / Math.sqrt(12);
  expect(rmse.value).toBeLessThan(1.15 * noise);
  expect(model.info.model.validation.metrics.rmse.value / rmse.value).toBeCloseTo(1, 0.7);
});

test('the validated figures are not optimistic on noise', async () => {
  const metrics = [];
  for (let seed = 1; seed <= 30; seed++)
    metrics.push((await fit(createCustomers('noise', 100, seed), { target })).info.model.validation.metrics);
  expect(computeMean(metrics.map(({ auc }) => auc.value))).toBeLessThan(0.53);
  expect(computeMean(metrics.map(({ logLoss }) => logLoss.value - logLoss.baseline))).toBeGreaterThan(0);
});

test('the rows of one id stay in one fold', async () => {
  const records = createCustomers('noise', 80).flatMap((record, customer) =>
    Array.from({ length: 6 }, () => ({ customer: `c${customer}`, ...record })),
  );
  const validate = async (options) => (await fit(records, { target, ...options })).info.model.validation.metrics;
  expect((await validate({ ignoreColumns: ['customer'] })).auc.value).toBeGreaterThan(0.85);
  expect((await validate({ id: ['customer'] })).auc.value).toBeLessThan(0.7);
});

test.for(TARGET_KINDS)('a %s model depends on neither row order nor column order', async (kind) => {
  const records = createCustomers(kind, 400);
  const reversed = records.toReversed().map((record) => Object.fromEntries(Object.entries(record).reverse()));
  const [expected, actual] = await Promise.all([records, reversed].map((rows) => fit(rows, { target })));
  expect(await encodeModel(actual, 'sql')).toBe(await encodeModel(expected, 'sql'));
  expect(actual.info.model).toEqual(expected.info.model);
});

test.for(TARGET_KINDS)('maxConditions limits a %s model', async (kind) => {
  for (const maxConditions of [1, 2, 3]) {
    for (const noValidate of [false, true]) {
      const model = await fit(createCustomers(kind, 400), { target, maxConditions, noValidate });
      expect(countConditions(model)).toBeGreaterThan(0);
      expect(countConditions(model)).toBeLessThanOrEqual(maxConditions);
      expect(model.info.model.validation === undefined).toBe(noValidate);
    }
  }
});

test('a sample that favours a rare class still gives it its true probability', async () => {
  const [size, random] = [300_000, createRandom(3)];
  const values = new Float64Array(size).map(() => Math.floor(10 * random()));
  const codes = new Int32Array(size).map((_, row) => Number(random() < (values[row] >= 8 ? 0.05 : 0.005)));
  const columns = [
    { kind: 'numeric', name: 'level', values },
    { kind: 'categorical', name: target, categories: ['ok', 'fraud'], codes },
  ];
  const model = await fit({ kind: 'table', size, columns }, { target });
  expect(model.info.diagnostics.map(({ code }) => code)).toContain('model-sampled');
  const [low, high] = await predict(model, [{ level: 1 }, { level: 9 }]);
  expect(low.probabilities.fraud / 0.005).toBeCloseTo(1, 0.7);
  expect(high.probabilities.fraud / 0.05).toBeCloseTo(1, 0.7);
  expect(model.info.model.validation.metrics.accuracy.baseline).toBeCloseTo(1 - 0.014, 2);
});

test('a class with one row keeps a small probability', async () => {
  const records = createCustomers('binary', 300);
  const model = await fit([...records, { ...records[0], outcome: 'moved' }], { target });
  const probabilities = Array.from(await predict(model, records), (row) => row.probabilities.moved);
  expect(computeMean(probabilities)).toBeGreaterThan(0);
  expect(computeMean(probabilities)).toBeLessThan(0.01);
});

test('testAfter fits on the earlier rows and reports the figures of the later ones', async () => {
  const records = createCustomers('binary', 800);
  const { true: later, false: earlier } = Object.groupBy(records, ({ joined }) => joined > '2023-06-30');
  const expected = await fit(earlier, { target });
  for (const testAfter of ['2023-06-30', 'joined=2023-06-30']) {
    const model = await fit(records, { target, testAfter });
    expect([...model]).toEqual([...expected]);
    const { metrics } = (await evaluate(expected, later)).info;
    expect(model.info.model.validation).toEqual({ testAfter: '2023-06-30', metrics });
  }
});

test.each(['day=2024-04-30', '2024-04-30'])(
  'testAfter %s takes the date of a basket in long form',
  async (testAfter) => {
    const lines = Array.from({ length: 200 }, (_, order) =>
      (order % 2 ? ['tea', 'milk'] : ['beer', 'nuts']).map((item) => ({
        order,
        item,
        day: `2024-0${1 + (order % 5)}-15`,
      })),
    );
    const model = await fit(lines.flat(), { shape: 'long', id: ['order'], item: 'item', testAfter });
    expect(model.n).toBe(160);
    expect(model.info.model.validation.metrics).toMatchObject({ rows: 40, hitRate: { value: 1 } });
  },
);

const customers = createCustomers('binary', 60);
const withOutcome = (getOutcome) => customers.map((record, row) => ({ ...record, outcome: getOutcome(row) }));

test.for([
  ['missing-target', /"age"/, customers, {}],
  ['unknown-name', /"outcom"/, customers, { target: 'outcom' }],
  ['single-class', /"outcome".*"left"/, withOutcome(() => 'left'), { target }],
  ['constant-target', /"outcome"/, withOutcome(() => 3), { target, targetType: 'numeric' }],
  ['too-many-classes', /"outcome" has 60 classes/, withOutcome((row) => `c${row}`), { target }],
  ['too-few-rows', /"outcome"; got 9/, customers.slice(0, 9), { target }],
  ['no-attributes', /"outcome"/, customers.map(({ outcome }) => ({ outcome })), { target }],
  ['positive-needs-two-classes', /has 3/, withOutcome((row) => 'abc'[row % 3]), { target, positive: 'a' }],
  ['invalid-option', /testAfter/, customers, { target, testAfter: 'June' }],
  ['unknown-name', /testAfter.*"day"/, customers, { target, testAfter: 'day=2023-01-01' }],
  ['dates-expected', /"plan"/, customers, { target, testAfter: 'plan=2023-01-01' }],
  ['no-date-column', /testAfter/, customers, { target, testAfter: '2023-01-01', ignoreColumns: ['joined'] }],
  ['empty-date-split', /60 up to/, customers, { target, testAfter: '2030-01-01' }],
])('fit throws %s, matching %s', async ([code, message, records, options]) => {
  await expect(fit(records, options)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test('fit reports progress and stops when it is aborted', async () => {
  const controller = new AbortController();
  const options = { target, folds: 50, signal: controller.signal, onProgress: () => controller.abort() };
  await expect(fit(createCustomers('multiclass', 5000), options)).rejects.toMatchObject({ name: 'AbortError' });
});
