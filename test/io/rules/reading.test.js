// Rule files record how their data was read, and predict and evaluate apply that record or refuse.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, it } from 'vitest';
import { decodeReport, splitReportPage } from '../../../src/io/report/report.js';
import { evaluate, fit, intervals, mine, predict, read, writeRules } from '../../../src/node/index.js';
import { createTempDirectory, root, runCli } from '../../support/cli.js';

const { path, write } = createTempDirectory();
const getFixturePath = (name) => join(root, 'test/fixtures/faults', name);
const listCounts = (rules) => Array.from(rules, ({ n, na, nb, nab }) => [n, na, nb, nab]);
const listPredictions = (predictions) => Array.from(predictions, ({ prediction }) => prediction);
const EXACT_RULES = { target: 'y', minCount: 2, minConfidence: 1 };

async function saveAndRead(rules, name = 'rules.csv') {
  await writeRules(rules, path('rules.parquet'));
  await writeRules(rules, path(name));
  return read(path(name), { shape: 'rules' });
}

/** Parquet has the lowest version that its content needs. */
const getFormatVersion = () => Number(/"rulescope":(\d)/.exec(readFileSync(path('rules.parquet'), 'latin1'))[1]);
const mineFixture = async (name, options) =>
  saveAndRead(await intervals(await read(getFixturePath(name), { target: 'y', ...options }), EXACT_RULES));

describe('units', () => {
  it.for([
    ['percent.xlsx', 'percent.csv'],
    ['percent.csv', 'percent.xlsx'],
  ])('converts the percentages between %s and %s', async ([trainingName, name]) => {
    const rules = await mineFixture(trainingName);
    const data = await read(getFixturePath(name), { target: 'y' });
    expect(listPredictions(await predict(rules, data))).toEqual(['low', 'low', 'high', 'high']);
    expect(listCounts(await evaluate(rules, data))).toEqual(listCounts(rules));
    expect(getFormatVersion()).toBe(2);
  });

  it('rejects another unit, and accepts the same unit or none', async () => {
    const rules = await mineFixture('unit-train.csv');
    const { status, stderr } = runCli(['predict', path('rules.csv'), getFixturePath('unit-new.csv')]);
    expect([status > 0, stderr]).toEqual([true, expect.stringMatching(/is in "?g"?, but .* in "?mg/)]);
    for (const doses of [
      ['100 mg', '900 mg'],
      [100, 900],
    ]) {
      const records = doses.map((dose) => ({ dose }));
      expect(listPredictions(await predict(rules, records))).toEqual(['low', 'high']);
    }
  });

  it('rejects percentages for rules that were mined on plain numbers', async () => {
    const records = [0.01, 0.02, 0.8, 0.9].map((rate) => ({ rate, y: rate < 0.5 ? 'low' : 'high' }));
    const rules = await saveAndRead(await intervals(records, EXACT_RULES));
    expect(getFormatVersion()).toBe(1);
    await expect(predict(rules, [{ rate: '1%' }])).rejects.toMatchObject({ code: 'rule-unit-unknown' });
  });

  it('records the unit of a model', async () => {
    const records = Array.from({ length: 200 }, (_, dose) => ({ dose: `${dose} mg`, y: dose < 100 ? 'low' : 'high' }));
    const model = await saveAndRead(await fit(records, { target: 'y' }), 'model.jsonl');
    await expect(predict(model, [{ dose: '1 g' }])).rejects.toMatchObject({ code: 'rule-unit-mismatch' });
  });
});

describe('missing values', () => {
  it('applies the recorded markers to a file and to data that is already read', async () => {
    const rules = await mineFixture('missing-code.csv', { missing: ['-999'] });
    expect(getFormatVersion()).toBe(2);
    const data = await read(getFixturePath('missing-code.csv'), { target: 'y' });
    expect(listCounts(await evaluate(rules, data))).toEqual(listCounts(rules));
    runCli(['evaluate', path('rules.csv'), getFixturePath('missing-code.csv'), '-o', path('evaluated.csv')]);
    const evaluated = await read(path('evaluated.csv'), { shape: 'rules' });
    expect([listCounts(evaluated), evaluated.info.reading.missing]).toEqual([listCounts(rules), ['-999']]);
  });

  it('keeps a tested label that is a default marker, or rejects data that lost it', async () => {
    const file = write('regions.csv', `region,y\n${'NA,a\nEU,b\n'.repeat(3)}`);
    const rules = await saveAndRead(await mine(await read(file, { target: 'y', missing: [''] }), EXACT_RULES));
    expect(listPredictions(await predict(rules, [{ region: 'NA' }, { region: 'EU' }]))).toEqual(['a', 'b']);
    await expect(evaluate(rules, await read(file, { target: 'y' }))).rejects.toMatchObject({
      code: 'rule-label-missing',
    });
  });
});

describe('letter case', () => {
  const file = write('colours.csv', `colour,y\n${'Red,a\nRed,a\nRED,a\nblue,b\nblue,b\n'.repeat(2)}grey,c\nGREY,c\n`);

  it('matches any spelling of a folded label, whichever is most frequent in the new data', async () => {
    const rules = await saveAndRead(await mine(await read(file, { target: 'y' }), { ...EXACT_RULES, minCount: 3 }));
    expect(getFormatVersion()).toBe(2);
    expect(readFileSync(path('rules.csv'), 'utf8')).not.toMatch(/grey/i);
    const records = ['red', 'red', 'BLUE'].map((colour) => ({ colour, y: colour === 'red' ? 'A' : 'B' }));
    expect(Array.from(await evaluate(rules, records), ({ nab }) => nab).sort()).toEqual([1, 2]);
  });

  it('matches folded items', async () => {
    const rules = await mine(await read(write('baskets.csv', 'Milk,tea\nMilk,tea\nmilk,tea,jam\n')), { minCount: 3 });
    expect(Array.from(await evaluate(await saveAndRead(rules), [['MILK', 'Tea']]), ({ nab }) => nab)).toEqual([1, 1]);
  });

  it('keeps labels apart that were mined apart, or rejects data that merged them', async () => {
    const rules = await saveAndRead(await mine(await read(file, { target: 'y', keepCase: true }), EXACT_RULES));
    runCli(['evaluate', path('rules.csv'), file, '-o', path('evaluated.csv')]);
    expect(listCounts(await read(path('evaluated.csv'), { shape: 'rules' }))).toEqual(listCounts(rules));
    await expect(evaluate(rules, await read(file, { target: 'y' }))).rejects.toMatchObject({
      code: 'rule-labels-merged',
    });
  });

  it('omits the record from a report', async () => {
    const rows = `${'Red,a\nblue,b\n'.repeat(50)}grey,a\nGREY,b\n`;
    const args = ['analyze', write('report.csv', `colour,y\n${rows}`), '--target', 'y', '--missing', 'withheld'];
    expect(runCli([...args, '-o', path('report.html')]).status).toBe(0);
    const [, payload] = splitReportPage(readFileSync(path('report.html'), 'utf8'));
    const text = inspect(await decodeReport(payload), { depth: null, maxArrayLength: null });
    expect(text).toContain("'Red'");
    expect(text).not.toMatch(/GREY|'withheld'/);
  });
});
