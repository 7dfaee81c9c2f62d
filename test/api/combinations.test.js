// Features that are used together.
import { describe, expect, it } from 'vitest';
import { createRandom } from '../../src/core/random.js';
import { analyze, contrast, evaluate, fit, intervals, predict } from '../../src/index.js';
import { read } from '../../src/node/index.js';
import { createTempDirectory, runCli } from '../support/cli.js';

const temp = createTempDirectory();
const random = createRandom(3);
const visits = Array.from({ length: 280 }, (_, index) => {
  const date = new Date(Date.UTC(2024, 0, 1 + (index % 140)));
  const isWeekend = date.getUTCDay() % 6 === 0;
  const age = 20 + Math.floor(50 * random());
  return { day: date.toISOString().slice(0, 10), age, spend: age + (isWeekend ? 100 : 0) + random() };
});

describe('a derived target', () => {
  const options = { target: 'weekend(day)', derive: ['weekday(day)', 'weekend(day)'] };

  it('is explained by other columns than those that restate it', async () => {
    const rules = await intervals(visits, options);
    expect(rules.info.attributes).toEqual(['age', 'spend']);
    const rule = [...rules].find(({ text }) => text.endsWith('weekend(day)=yes'));
    expect([rule.na, rule.nb, rule.nab]).toEqual([80, 80, 80]);
  });

  it('is predicted for rows without the date', async () => {
    const predictions = await predict(await intervals(visits, options), [{ age: 30, spend: 130 }]);
    expect([...predictions].map(({ prediction }) => prediction)).toEqual(['yes']);
  });

  it('is derived again to evaluate a model', async () => {
    const { info } = await evaluate(await fit(visits, options), visits);
    expect(info.metrics.accuracy.value).toBe(1);
  });
});

it('tests one level of a hierarchy in each subgroup', async () => {
  const taxonomy = Array.from({ length: 8 }, (_, city) => [`city ${city}`, `country ${city % 2}`]);
  const records = Array.from({ length: 400 }, (_, row) => {
    const [city, country] = taxonomy[row % 8];
    return { city, country, outcome: row % 8 === 0 ? 'yes' : 'no' };
  });
  const findLengths = async (options) =>
    Array.from(
      await intervals(records, { target: 'outcome', positive: 'yes', ...options }),
      (rule) => rule.antecedent.length,
    );
  expect(await findLengths({ antecedentHas: ['country'] })).toEqual([2]);
  expect(await findLengths({ antecedentHas: ['city (level 1)'], taxonomy, ignoreColumns: ['country'] })).toEqual([1]);
});

it('dates a basket by its earliest line within one day', async () => {
  const lines = Array.from({ length: 200 }, (_, order) =>
    (order % 2 ? ['tea', 'milk'] : ['beer', 'nuts']).map((item, line) => ({
      order,
      item,
      time: `2024-01-15 1${order % 5}:0${1 - line}`,
    })),
  ).flat();
  expect((await fit(lines, { id: 'order', item: 'item', testAfter: '2024-01-15 13:00' })).n).toBe(160);
});

it('shows the best of a short interval listing that --show truncates', () => {
  const rows = Array.from({ length: 60 }, (_, row) => `${'abc'[row % 3]},${row % 3 === 0 ? 'yes' : 'no'}`);
  const path = temp.write('classes.csv', ['letter,outcome', ...rows].join('\n'));
  const { stdout } = runCli(['intervals', path, '--target', 'outcome', '--min-count', 5, '--show', 1]);
  expect(stdout).toContain('letter=a → yes');
});

it('summarises a numeric model by the confidence of its consequent, which is no mean', async () => {
  const { summary, summaryInfo } = await analyze(await fit(visits, { target: 'spend', derive: 'weekend(day)' }));
  expect(summary[0].expectedConfidence).toBeGreaterThan(0.9);
  expect(summaryInfo.numericTarget).toBeUndefined();
});

describe('a model of items', () => {
  const baskets = Array.from({ length: 200 }, (_, index) => (index % 2 ? ['tea', 'milk'] : ['beer', 'nuts']));

  it('adds no category to the baskets that it scores', async () => {
    const model = await fit(baskets, { taxonomy: { tea: 'drink', beer: 'drink' } });
    expect(JSON.stringify([...(await predict(model, [['tea']]))])).not.toContain('drink');
  });

  it('is not reported with its intercepts as rules', () => {
    const { stderr } = runCli(['fit', temp.write('baskets.csv', baskets.join('\n')), '-o', temp.path('model.csv')]);
    expect(stderr).toContain('Wrote the model to');
  });
});

it("reads arules' row names and escaped quotes below a title", async () => {
  const text =
    'Rules\n"rules","support","confidence","coverage","lift","count"\n"r1","{12\\" pan,lid} => {oil}",0.2,0.5,0.4,1.25,2\n';
  const rules = await read(temp.write('arules.csv', text));
  expect([...rules].map(({ antecedent, nab }) => [antecedent.map(({ name }) => name), nab])).toEqual([
    [['12" pan', 'lid'], 2],
  ]);
});

describe('a target given by its position', () => {
  const records = Array.from({ length: 80 }, (_, row) => ({ city: `city ${row % 4}`, branch: `city ${row % 3}` }));

  it('is fitted', async () => {
    expect((await fit(records, { target: '2' })).info.target).toBe('branch');
  });

  it('gives the analysis of its name, with a holdout too', async () => {
    const [byPosition, byName] = await Promise.all(
      ['3', 'spend'].map((target) => analyze(visits, { target, holdout: 0.3 })),
    );
    expect(byName.summary).not.toEqual([]);
    expect(byPosition.summary).toEqual(byName.summary);
  });

  it('gets no level column, which would restate it', async () => {
    const taxonomy = [0, 1, 2, 3].map((city) => [`city ${city}`, `country ${city % 2}`]);
    const { info } = await intervals(records, { target: '1', taxonomy });
    expect(info.attributes).toEqual(['branch', 'branch (level 1)']);
  });
});

it('counts the categories of one level as the items of a contrast', async () => {
  const baskets = new Array(20).fill(['tea', 'beer', 'nuts']);
  const taxonomy = { tea: 'drink', beer: 'drink', nuts: 'snack' };
  const { groups } = await contrast([baskets, baskets], { taxonomy, level: 1 });
  expect(groups.map(({ meanBasketSize }) => meanBasketSize)).toEqual([2, 2]);
});
