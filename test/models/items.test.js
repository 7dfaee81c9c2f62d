import { expect, test } from 'vitest';
import { loadDataset } from '../../src/api/input.js';
import { formatItemModel } from '../../src/cli/format/item-model.js';
import { createRandom } from '../../src/core/random.js';
import { fit, mine, predict } from '../../src/index.js';
import { ItemSoftmax } from '../../src/kernels/item-softmax.js';
import { evaluateItemModel } from '../../src/models/items/evaluate-items.js';
import { read, writeRules } from '../../src/node/index.js';
import { createTempDirectory } from '../support/cli.js';
import { generateBaskets, rankByBruteForce } from '../support/item-models.js';

const scratch = createTempDirectory();
const trainingBaskets = generateBaskets(3000, 1);
const testBaskets = [...generateBaskets(40, 2), ['unseen'], ['unseen', 'tea'], ['unseen', 'item 0']];
const model = await fit(trainingBaskets);

const listPairRules = (rules) => [...rules].filter(({ antecedent }) => antecedent.length > 0);
const listWeights = (rules) => [...rules].map(({ text }, index) => [text, rules.extras.weight[index]]);
const listScores = (predictions) =>
  [...predictions].map(({ suggestions }) => suggestions.map(({ item, score }) => ({ item, score })));
const evaluateOn = async (rules, baskets) => evaluateItemModel(rules, await loadDataset(baskets, {}), {});

test('the loss equals its definition, and the gradient equals finite differences', () => {
  const random = createRandom(1);
  const pairs = [
    [0, 1],
    [0, 3],
    [1, 0],
    [1, 3],
    [1, 4],
    [3, 2],
    [4, 1],
  ];
  const parameters = {
    intercepts: Float64Array.from({ length: 6 }, random),
    starts: Int32Array.of(0, 2, 5, 5, 6, 7, 7),
    consequents: Int32Array.from(pairs, ([, consequent]) => consequent),
    weights: Float64Array.from(pairs, () => 4 * random() - 2),
  };
  const baskets = [
    [0, 1],
    [0, 1, 4],
    [2, 3],
    [1, 3, 4, 5],
  ];
  const queryWeights = Float64Array.of(0, 0, 0.5, 0.4, 0.3);
  const computeScore = (query, item) =>
    pairs.reduce(
      (sum, [antecedent, consequent], rule) =>
        sum + (consequent === item && query.includes(antecedent) ? parameters.weights[rule] : 0),
      parameters.intercepts[item],
    );
  const computeExpectedLoss = () => {
    let total = 0;
    for (const basket of baskets) {
      for (const hiddenItem of basket) {
        const query = basket.filter((item) => item !== hiddenItem);
        const candidates = [0, 1, 2, 3, 4, 5].filter((item) => !query.includes(item));
        const denominator = candidates.reduce((sum, item) => sum + Math.exp(computeScore(query, item)), 0);
        total += queryWeights[basket.length] * (Math.log(denominator) - computeScore(query, hiddenItem));
      }
    }
    return total;
  };
  const encoded = { offsets: Int32Array.of(0, 2, 5, 7, 11), items: Int32Array.from(baskets.flat()), queryWeights };
  const softmax = new ItemSoftmax(parameters, encoded);
  const expectedLoss = computeExpectedLoss();
  expect(softmax.computeLoss(0, baskets.length)).toBeCloseTo(expectedLoss, 10);
  for (const [values, gradients] of [
    [parameters.weights, softmax.readGradients().weights],
    [parameters.intercepts, softmax.readGradients().intercepts],
  ]) {
    values.forEach((value, index) => {
      values[index] = value + 1e-7;
      expect(gradients[index]).toBeCloseTo((computeExpectedLoss() - expectedLoss) / 1e-7, 5);
      values[index] = value;
    });
  }
});

test('the model finds a planted pair, and its counts equal a recount', async () => {
  const [suggestion] = (await predict(model, [['tea', 'item 3']])).at(0).suggestions;
  expect(suggestion).toMatchObject({ item: 'lemon', fallback: false, rule: { text: 'tea → lemon' } });
  expect(suggestion.contributions.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(suggestion.score, 9);
  const countBaskets = (conditions) =>
    trainingBaskets.filter((basket) => conditions.every(({ name }) => basket.includes(name))).length;
  for (const { antecedent, consequent, na, nb, nab } of model)
    expect([na, nb, nab]).toEqual([antecedent, consequent, [...antecedent, ...consequent]].map(countBaskets));
});

test.each([1, 5, 100])('the first %i suggestions equal a brute-force ranking', async (top) => {
  const predictions = await predict(model, testBaskets, { top });
  const expected = testBaskets.map((basket) => rankByBruteForce(model, basket).slice(0, top));
  expect(listScores(predictions)).toEqual(expected);
  expect(predictions.undecided).toBe(expected.filter(([{ score }]) => score === null).length);
});

test('a basket that matches no rule gets the best sellers as a fallback', async () => {
  expect((await predict(model, [['unseen']])).at(0).suggestions).toMatchObject(
    [0, 1, 2].map((index) => ({ item: `item ${index}`, fallback: true, rule: null })),
  );
});

test('the hit rate equals that of hiding each item in turn', async () => {
  const baskets = testBaskets.filter((basket) => basket.length > 1);
  const computeHitRate = (isBaseline) =>
    baskets.reduce((sum, basket) => {
      const isHit = (hiddenItem) =>
        rankByBruteForce(
          model,
          basket.filter((item) => item !== hiddenItem),
          isBaseline,
        )
          .slice(0, 5)
          .some(({ item }) => item === hiddenItem);
      return sum + basket.filter(isHit).length / basket.length / baskets.length;
    }, 0);
  expect(await evaluateOn(model, testBaskets)).toMatchObject({
    rows: baskets.length,
    hitRate: { value: expect.closeTo(computeHitRate(false), 10), baseline: expect.closeTo(computeHitRate(true), 10) },
  });
});

test('the validated hit rate beats the baseline, and agrees with new baskets', async () => {
  const { hitRate } = model.info.model.validation.metrics;
  expect(hitRate.value).toBeGreaterThan(hitRate.baseline + 0.05);
  expect(Math.abs(hitRate.value - (await evaluateOn(model, generateBaskets(5000, 3))).hitRate.value)).toBeLessThan(
    0.025,
  );
});

test('on independent items, validation removes most rules', async () => {
  const baskets = generateBaskets(3000, 4, false);
  const [validated, unvalidated] = [await fit(baskets), await fit(baskets, { noValidate: true })];
  expect(listPairRules(validated).length).toBeLessThan(listPairRules(unvalidated).length / 3);
});

test('the order of baskets and of their items has no effect', async () => {
  const reordered = await fit(trainingBaskets.map((basket) => basket.toReversed()).toReversed());
  expect(listWeights(reordered)).toEqual(listWeights(model));
  expect(reordered.info.model).toEqual(model.info.model);
});

test('maxConditions keeps the strongest rules', async () => {
  const texts = listPairRules(await fit(trainingBaskets, { maxConditions: 2 })).map(({ text }) => text);
  expect(texts.sort()).toEqual(['lemon → tea', 'tea → lemon']);
});

test('with large, correlated baskets, weights are finite and an item has at most 50 rules', async () => {
  const random = createRandom(5);
  const baskets = Array.from({ length: 60 }, (_, row) =>
    Array.from({ length: 260 }, (_, index) => `${row % 2} ${index}`).filter(() => random() < 0.9),
  );
  const rules = await fit(baskets, { noValidate: true });
  expect(rules.extras.weight.every(Number.isFinite)).toBe(true);
  for (const side of ['antecedent', 'consequent']) {
    const groups = Map.groupBy(
      [...rules].flatMap((rule) => rule[side]),
      ({ name }) => name,
    );
    expect(Math.max(...groups.values().map(({ length }) => length))).toBeLessThanOrEqual(50);
  }
  expect((await predict(rules, [baskets[0].slice(0, 100)])).at(0).suggestions[0].item).toMatch(/^0 /);
});

test.each(['csv', 'jsonl', 'parquet', 'pmml'])('a model read from %s gives the same suggestions', async (format) => {
  const path = scratch.path(`model.${format}`);
  await writeRules(model, path);
  expect(listScores(await predict(await read(path), testBaskets))).toEqual(
    listScores(await predict(model, testBaskets)),
  );
});

test('the printed model lists a rule under its consequent, with both weights', () => {
  const weights = new Map(listWeights(model));
  const lines = formatItemModel(model, 2)[1].map((line) => line.trim().split(/ {2,}/).slice(0, 2));
  const index = lines.findIndex(([label]) => label === 'lemon');
  expect(lines.slice(index, index + 2).map(([label, weight]) => [label, Number(weight)])).toEqual([
    ['lemon', weights.get('(always) → lemon')],
    ['if tea', weights.get('tea → lemon')],
  ]);
});

const salesRecords = trainingBaskets
  .slice(0, 600)
  .flatMap((basket, order) => basket.map((product) => ({ order, product, date: `2024-0${1 + (order % 4)}-15` })));
const LONG_FORM = { id: 'order', item: 'product' };

test('testAfter fits on the earlier baskets and scores the later ones', async () => {
  const rules = await fit(salesRecords, { ...LONG_FORM, testAfter: 'date=2024-03-31' });
  const laterBaskets = trainingBaskets.slice(0, 600).filter((_, order) => order % 4 === 3);
  expect(rules.n).toBe(450);
  expect(rules.info.model.validation.metrics).toEqual(await evaluateOn(rules, laterBaskets));
});

test('context items change no weight, and are never a fallback', async () => {
  const options = { ...LONG_FORM, derive: 'month(date)' };
  const rules = await fit(salesRecords, options);
  expect(listWeights(rules)).toEqual(listWeights(await fit(salesRecords, LONG_FORM)));
  expect(rules.info.notes.join()).toMatch(/uses no context or category items/);
  const minedRules = await mine(salesRecords, { ...options, minCount: 20, minConfidence: 0.2 });
  const { suggestions } = (await predict(minedRules, salesRecords, { ...LONG_FORM, top: 100 })).at(0);
  expect(suggestions.at(-1).fallback).toBe(true);
  expect(suggestions.filter(({ item }) => item.startsWith('month'))).toEqual([]);
});

test('unusable baskets, an inapplicable option and an aborted signal are errors', async () => {
  await expect(fit([['a', 'b'], ['a'], ['b']])).rejects.toThrow(/at least 10 baskets with two or more items; got 1/);
  await expect(predict(model, [['tea']], { by: 'lift' })).rejects.toThrow(/^by does not apply/);
  await expect(evaluateOn(model, [['tea']])).rejects.toThrow(/needs a basket with two or more items/);
  await expect(evaluateOn(model, [['x', 'y']])).rejects.toThrow(/none of the items of the model/);
  await expect(fit(trainingBaskets, { signal: AbortSignal.abort(new Error('aborted')) })).rejects.toThrow('aborted');
});
