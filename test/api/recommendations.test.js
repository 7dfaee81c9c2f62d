// The summary and the recommended measure of `analyze`, for data, imported rules and reports.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { analyze, generate, mine, read, writeReport } from '../../dist/node.js';
import { decodeReport, splitReportPage } from '../../src/io/report/report.js';
import { recommendMeasure } from '../../src/summary/measure-validation.js';
import { createNoiseBaskets, createWeakPairBaskets } from '../support/baskets.js';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.js';

const temp = createTempDirectory();
const basketsPath = temp.path('baskets.csv');
runCli(['generate', '--transactions', 3000, '--items', 60, '--seed', 5, '-o', basketsPath]);
const baskets = readFileSync(basketsPath, 'utf8')
  .trim()
  .split(/\r?\n/)
  .map((line) => line.split(','));
const countBaskets = (items) => baskets.filter((basket) => items.every((item) => basket.includes(item))).length;
const listTexts = ({ summary }) => summary.map(({ text }) => text);

describe('the summary', () => {
  it('has true counts in --json, and the same rules in the library and the terminal', async () => {
    const json = runCliJson(['analyze', basketsPath]);
    expect(json.summary).toHaveLength(10);
    for (const { antecedent, consequent, na, nb, nab, expectedConfidence, confidenceInterval } of json.summary) {
      expect([na, nb, nab]).toEqual([antecedent, consequent, [...antecedent, ...consequent]].map(countBaskets));
      expect(expectedConfidence).toBeLessThan(nab / na);
      expect(confidenceInterval.map((bound) => Math.sign(bound - expectedConfidence))).toEqual([-1, 1]);
    }
    const analysis = await analyze(await read(basketsPath));
    expect(listTexts(analysis)).toEqual(listTexts(json));
    expect([...analysis.summaryRuleSet].map(({ text }) => text)).toEqual(listTexts(json));
    const lines = runCli(['analyze', basketsPath]).stdout.trimEnd().split('\n');
    expect(lines.slice(2, 12).map((line) => line.split('  ').at(-1))).toEqual(listTexts(json));
    expect(lines.length).toBeLessThanOrEqual(40);
  });

  it('is there when the listing is empty', async () => {
    const analysis = await analyze(createWeakPairBaskets());
    expect([analysis.rules, listTexts(analysis)]).toEqual([0, ['gin → tonic']]);
  });

  it('is there when the listing is refused for its size', async () => {
    const blocks = Array.from({ length: 200 }, (_, row) => (row < 120 ? [...'abcdef'] : [`other${row}`]));
    const analysis = await analyze(blocks, { maxRules: 5 });
    expect([analysis.rules, analysis.complete, listTexts(analysis)]).toEqual([0, false, ['a → b']]);
    expect(analysis.info.diagnostics[0].code).toBe('listing-refused');
  });

  it('does not blame chance when the data is too dense to search', async () => {
    const items = Array.from({ length: 500 }, (_, item) => `item${item}`);
    const { summaryInfo } = await analyze(Array.from({ length: 100 }, (_, row) => (row < 60 ? items : ['other'])));
    expect(summaryInfo.diagnostics.map(({ code }) => code)).toEqual(['summary-too-dense']);
  });

  it('gives means for a numeric target', () => {
    const { summary, numericTarget } = runCliJson(['analyze', 'examples/wine.csv', '--target', 'proline']);
    const [{ mean, expectedMean, meanInterval, expectedConfidence }] = summary;
    expect(numericTarget.mean).toBeCloseTo(746.89, 2);
    const ascending = [numericTarget.mean, meanInterval[0], expectedMean, mean, meanInterval[1]];
    expect(ascending).toEqual(ascending.toSorted((a, b) => a - b));
    expect(expectedConfidence).toBeUndefined();
    expect(runCli(['analyze', 'examples/wine.csv', '--target', 'proline']).stdout).toMatch(/^Where proline is high/);
  });

  it('is stored in a report', async () => {
    const analysis = await analyze(baskets);
    await writeReport(temp.path('report.html'), [{ name: 'baskets', rules: analysis.ruleSet, study: analysis }]);
    const [{ study }] = (await decodeReport(splitReportPage(readFileSync(temp.path('report.html'), 'utf8'))[1])).sets;
    for (const key of ['summary', 'validation', 'recommendedMeasure']) expect(study[key]).toEqual(analysis[key]);
  });
});

describe('the summary of imported rules', () => {
  const analyzeRules = (lines) => {
    const text = ['antecedent,consequent,n,na,nb,nab', ...lines].join('\n');
    return read(temp.write('rules.csv', text)).then(analyze);
  };

  it('drops flukes, needless conditions and reversed rules, and says that it was not validated', async () => {
    const analysis = await analyzeRules([
      '{gin},{tonic},10000,500,1000,300',
      '{tonic},{gin},10000,1000,500,300',
      '"{gin,ice}",{tonic},10000,480,1000,295',
      '{fig},{tea},10000,3,2000,3',
      '{ham},{egg},10000,200,1500,90',
    ]);
    expect(listTexts(analysis)).toEqual(['gin → tonic', 'ham → egg']);
    expect(analysis.summary[0].expectedConfidence).toBeCloseTo((300 + 10 * 0.1) / (500 + 10));
    expect(analysis.summaryInfo.diagnostics.map(({ code }) => code)).toEqual(['summary-from-counts']);
    expect([analysis.validation, analysis.recommendedMeasure]).toEqual([[], null]);
  });

  it('is empty for the rules of noise', async () => {
    const rules = await mine(createNoiseBaskets(1));
    expect(rules.size).toBeGreaterThan(100);
    expect((await analyze(rules)).summary).toEqual([]);
  });

  it('keeps the estimates of saved subgroups', () => {
    const path = temp.path('subgroups.jsonl');
    runCliJson(['intervals', 'examples/iris.csv', '--target', 'class', '-o', path]);
    const saved = readFileSync(path, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const listEstimates = (rules) => rules.flatMap(({ expectedConfidence }) => expectedConfidence ?? []);
    expect(listEstimates(runCliJson(['analyze', path]).summary)).toEqual(listEstimates(saved));
  });

  it('rejects folds', async () => {
    await expect(analyze(await mine(baskets), { folds: 3 })).rejects.toMatchObject({ code: 'inapplicable-option' });
  });
});

describe('the recommended measure', () => {
  it('is the one with the highest held-out gain, however precise a tiny rule is', () => {
    const createFold = (training, heldOut) => ({ training: [training], heldOut: [heldOut] });
    const tiny = createFold({ n: 4000, na: 20, nb: 40, nab: 20 }, { n: 1000, na: 5, nb: 10, nab: 5 });
    const large = createFold({ n: 4000, na: 800, nb: 1000, nab: 480 }, { n: 1000, na: 200, nb: 250, nab: 100 });
    const { validation, recommendedMeasure } = recommendMeasure([{ id: 'tiny' }, { id: 'large' }], [[tiny, large]]);
    expect(recommendedMeasure).toBe('large');
    expect(validation[0]).toEqual({
      measure: 'large',
      trainingConfidence: 0.6,
      heldOutConfidence: 0.5,
      trainingLift: 2.4,
      heldOutLift: 2,
      heldOutCoverage: 0.2,
      heldOutLeverage: 0.05,
    });
  });

  it('is none on noise, where the best rules fall to a lift near 1', async () => {
    for (const seed of [1, 2, 3]) {
      const { summary, validation, recommendedMeasure } = await analyze(createNoiseBaskets(seed), { folds: 5 });
      expect([summary, recommendedMeasure]).toEqual([[], null]);
      const { trainingLift, heldOutLift } = validation.find(({ measure }) => measure === 'confidence');
      expect(trainingLift).toBeGreaterThan(3);
      expect(heldOutLift).toBeLessThan(1.7);
    }
  });

  it('covers the shortlist, and depends on neither row order nor item order', async () => {
    const { validation, shortlist, recommendedMeasure } = await analyze(baskets);
    const listMeasures = (entries) => entries.map(({ measure }) => measure);
    expect(listMeasures(validation).sort()).toEqual(listMeasures(shortlist).sort());
    expect(recommendedMeasure).toBe(validation[0].measure);
    expect((await analyze(baskets.map((basket) => basket.toReversed()).reverse())).validation).toEqual(validation);
  });

  it('is not sought with noValidate', async () => {
    const { summary, validation } = await analyze(generate({ transactions: 2000, items: 40 }), { noValidate: true });
    expect([summary.length > 0, validation]).toEqual([true, []]);
  });
});
