import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { contrast, fit, mine, writeCharts } from '../../dist/node.js';
import { drawDifferenceChart, drawTrendChart } from '../../src/charts/contrast.js';
import { drawEstimate } from '../../src/charts/estimates.js';
import { drawRuleBounds } from '../../src/charts/interval-rule.js';
import { drawWeightChart } from '../../src/charts/model.js';
import { ContrastDescriber } from '../../src/contrast/describer.js';
import { escapeXml, formatPercent } from '../../src/core/text.js';
import { toDataset } from '../../src/io/inference/to-dataset.js';
import { computeExactHistogram } from '../../src/study/distribution/attribute-bins.js';
import { computeTargetHistograms } from '../../src/study/distribution/target-histograms.js';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.js';
import { createCustomers, createMonthlyBaskets, formatRecords, RARE_TOWN } from './results-data.js';
import { getText, listElements, MARKUP_LABEL } from './support.js';

const tempDirectory = createTempDirectory();
const customers = createCustomers().map((row) => ({ ...row, income: row.income || null }));
const customerFile = tempDirectory.write('customers.csv', formatRecords(createCustomers()));
const basketFile = tempDirectory.write('baskets.csv', formatRecords(createMonthlyBaskets()));
const BASKETS = [basketFile, '--id', 'order', '--item', 'item'];
const INCOME_IS_MISSING = { kind: 'missing', column: 'income' };

const listAttributes = (chart, tag) =>
  listElements(chart).flatMap((element) => (element.tag === tag ? element.attributes : []));

/** Runs a command with `--charts`, and checks what all chart files must satisfy. */
function writeChartFiles(name, args) {
  const directory = tempDirectory.path(name);
  const summary = runCliJson([...args, '--charts', directory]);
  const files = Object.fromEntries(
    readdirSync(directory).map((file) => [basename(file, '.svg'), readFileSync(join(directory, file), 'utf8')]),
  );
  expect(Object.values(files).join()).not.toMatch(new RegExp(`NaN|Infinity|<img|${RARE_TOWN}`));
  return { summary, files };
}

describe('--charts', () => {
  test('intervals draws each subgroup, and masks a rare member of a set', () => {
    const args = ['intervals', customerFile, '--target', 'spend', '--ignore-columns', 'left'];
    expect(runCli(args).stdout).toContain(RARE_TOWN);
    const { summary, files } = writeChartFiles('subgroups', args);
    expect(Object.keys(files).filter((name) => name.endsWith('-bounds'))).toHaveLength(summary.rules);
    for (const text of ['income is missing', 'joined &#62;= 2024-07', '(1 rare value)']) {
      expect(files.summary).toContain(text);
      expect(files['target-distribution']).toContain(text);
    }
  });

  test('analyze draws the summary and the grouped matrix', () => {
    const { summary, files } = writeChartFiles('analysis', [
      'analyze',
      customerFile,
      '--target',
      'left',
      '--ignore-columns',
      'spend',
      '--measures',
      'lift,support',
    ]);
    expect(files['grouped-matrix']).toContain(`Grouped matrix of ${summary.rules.toLocaleString('en')} rules`);
    expect(files.summary).toContain(`${summary.summary[0].na.toLocaleString('en')} rows`);
  });

  test.for([
    ['class', [customerFile, '--target', 'left'], ['calibration', 'validation', 'weights'], 'accuracy'],
    ['number', [customerFile, '--target', 'spend'], ['validation', 'weights']],
    ['items', BASKETS, ['validation', 'weights'], 'hitRate'],
  ])('fit draws a model of %s', ([kind, args, names, metric]) => {
    const { summary, files } = writeChartFiles(kind, ['fit', ...args]);
    expect(Object.keys(files)).toEqual(names.map((name) => `model-${name}`));
    if (metric)
      expect(files['model-validation']).toContain(`>${formatPercent(summary.model.validation.metrics[metric].value)}<`);
  });

  test('contrast draws rules and single items apart, with trends only over periods', () => {
    const { files } = writeChartFiles('months', ['contrast', ...BASKETS, '--group', 'month(date)']);
    expect(Object.keys(files)).toEqual(['item-differences', 'item-trends', 'rule-differences', 'rule-trends']);
    expect(files['rule-trends']).toContain(escapeXml(MARKUP_LABEL));
    expect([files['item-trends'].includes('soup'), files['rule-trends'].includes('soup')]).toEqual([true, false]);
    const twoGroups = writeChartFiles('groups', ['contrast', customerFile, '--group', 'left']).files;
    expect(Object.keys(twoGroups).join()).not.toContain('trends');
    expect(twoGroups['item-differences']).toContain('left=yes');
  });
});

test('the library draws models and contrasts, and rejects anything else', async () => {
  const listNames = async (source) =>
    (await writeCharts(tempDirectory.path('library'), source)).map((path) => basename(path));
  const model = await fit(customers, { target: 'left' });
  expect(await listNames({ model })).toContain('model-weights.svg');
  expect(await listNames({ contrast: await contrast(customers, { group: 'left' }) })).toContain('item-differences.svg');
  const rules = await mine([['a', 'b'], ['a']]);
  await expect(listNames({ model: rules })).rejects.toThrow(/source must be/);
});

test("a subgroup's histogram counts its rows, and a report's has no bin from fewer than five", async () => {
  const summary = {
    summary: [{ antecedent: [INCOME_IS_MISSING] }],
    summaryInfo: { target: 'spend', numericTarget: { direction: 'high', mean: 0 } },
  };
  const data = await toDataset(customers, {});
  const [{ edges, subgroup, all }] = computeTargetHistograms(data, summary, 1);
  const countRows = (rows) =>
    edges
      .slice(1)
      .map(
        (end, bin) => rows.filter(({ spend }) => spend >= edges[bin] && (spend < end || end === edges.at(-1))).length,
      );
  expect(all).toEqual(countRows(customers));
  expect(subgroup).toEqual(countRows(customers.filter(({ income }) => income === null)));

  const rareSubgroup = {
    ...summary,
    summary: [{ antecedent: [{ kind: 'equals', column: 'town', value: RARE_TOWN }] }],
  };
  expect(computeTargetHistograms(data, rareSubgroup, 5)[0].subgroup.filter(Boolean)).toEqual([]);
});

test('the rows with a missing value get a bin, which a rule on them covers', async () => {
  const histogram = computeExactHistogram(await toDataset(customers, {}), 'left', 'income');
  const drawBounds = (condition) =>
    drawRuleBounds(
      { antecedent: [condition], consequent: [{ kind: 'equals', column: 'left', value: 'yes' }], text: '' },
      [histogram],
      { width: 400 },
    );
  const rowCount = customers.filter(({ income, left }) => income === null && left === 'yes').length;
  expect(getText(drawBounds(INCOME_IS_MISSING))).toContain(`yes: ${rowCount} rows with no value`);
  const coversMissingBin = (chart) => {
    const { x: centre } = listElements(chart).find(({ children }) => children[0] === 'missing').attributes;
    return listAttributes(chart, 'rect').some((rect) => rect['fill-opacity'] === 0.07 && rect.x + rect.width > centre);
  };
  expect(coversMissingBin(drawBounds(INCOME_IS_MISSING))).toBe(true);
  expect(coversMissingBin(drawBounds({ kind: 'interval', column: 'income', lower: 50, upper: null }))).toBe(false);
});

describe('marks are proportional to their values', () => {
  test('an estimate', () => {
    const rule = { n: 100, nb: 25, expectedConfidence: 0.75, confidenceInterval: [0.5, 1] };
    const chart = drawEstimate({ summary: [rule], summaryInfo: {} }, 0, { width: 412 });
    expect(listAttributes(chart, 'circle')).toMatchObject([{ cx: 306 }]);
    expect(listAttributes(chart, 'rect')).toMatchObject([{ x: 206, width: 200 }]);
    expect(listAttributes(chart, 'line').at(-1)).toMatchObject({ x1: 106, x2: 106 });
  });

  test('weights', () => {
    const terms = [3, -1].map((weight) => ({
      antecedent: [INCOME_IS_MISSING],
      consequent: [],
      rowCount: 9,
      weights: [weight],
    }));
    const chart = drawWeightChart({ scoreNames: ['y'], intercepts: [0], terms, termCount: 2 }, { width: 700 });
    const [positive, negative] = listAttributes(chart, 'rect').slice(-2);
    expect(positive.width / negative.width).toBeCloseTo(3);
    expect(negative.x + negative.width).toBeCloseTo(positive.x, 1);
  });

  test('differences and trends', () => {
    const counts = { a: [100, 10], b: [100, 30], c: [2, 2], d: [98, 78] };
    const groups = Object.fromEntries(
      Object.entries(counts).map(([name, [na, nab]]) => [name, { n: 500, na, nb: 100, nab }]),
    );
    const difference = { antecedent: ['x'], consequent: ['y'], groups, higherIn: ['c', 'd'], lowerIn: ['a', 'b'] };
    const describer = new ContrastDescriber({ groups: Object.keys(counts).map((name) => ({ name, n: 500 })) });
    const options = { width: 700, totalCount: 1 };
    const bars = drawDifferenceChart(describer, [difference], options);
    expect(getText(bars)).toMatch(/80% of 100 \(from c\).*20% of 200 \(before c\)/);
    const [later, earlier] = listAttributes(bars, 'rect');
    expect(later.width / earlier.width).toBeCloseTo(4);
    // The period with two matching rows has no point.
    const heights = listAttributes(drawTrendChart(describer, [difference], options), 'circle').map(({ cy }) => cy);
    expect(heights).toHaveLength(3);
    expect((heights[2] - heights[0]) / (heights[1] - heights[0])).toBeCloseTo((78 / 98 - 0.1) / 0.2);
  });
});
