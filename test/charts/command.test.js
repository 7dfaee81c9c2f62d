import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyze, intervals, read as readData, writeCharts } from '../../dist/node.js';
import { escapeXml } from '../../src/core/text.js';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.js';

const tempDirectory = createTempDirectory();
const MUSHROOM = ['examples/mushroom.csv', '--min-support', '40%'];
const readChart = (outputDirectory, name) => readFileSync(join(outputDirectory, name), 'utf8');
const parseEdges = (file) => [...file.matchAll(/data-x="(\w+)" data-y="(\w+)"/g)].map(([, x, y]) => [x, y]);
const listEdgePairs = ({ edges }) => edges.map(([x, y]) => [x, y]);

test('analyze draws the graphs that it reports, in a directory that it creates', () => {
  const outputDirectory = tempDirectory.path('paper/figures');
  const study = runCliJson(['analyze', ...MUSHROOM, '--tau', 0.9, '--charts', outputDirectory]);
  expect(study.correlated.edges.length).toBeGreaterThan(10);
  expect(parseEdges(readChart(outputDirectory, 'correlated-graph.svg'))).toEqual(listEdgePairs(study.correlated));
  expect(parseEdges(readChart(outputDirectory, 'uncorrelated-graph.svg'))).toEqual(listEdgePairs(study.uncorrelated));
  expect(readdirSync(outputDirectory).filter((name) => name.startsWith('histogram-'))).toHaveLength(36);
});

test('compare draws the stable graph that it reports', () => {
  const outputDirectory = tempDirectory.path('compared');
  const comparison = runCliJson(['compare', ...MUSHROOM, '--with-samples', 20, '--charts', outputDirectory]);
  expect(comparison.correlated.edges.length).toBeGreaterThan(10);
  expect(parseEdges(readChart(outputDirectory, 'stable-correlated-graph.svg'))).toEqual(
    listEdgePairs(comparison.correlated),
  );
  expect(readChart(outputDirectory, 'correlated-graphs.svg')).toContain('mushroom.csv, best 20');
});

test('each class gets a separate file inside the directory, whatever its name', () => {
  const classes = ['../../up', '<=50K', '>50K'];
  const rows = Array.from({ length: 90 }, (_, row) => `${row + (row % 7) * 4.5},${classes[Math.floor(row / 30)]}\n`);
  const outputDirectory = tempDirectory.path('classes');
  runCliJson([
    'analyze',
    tempDirectory.write('pay.csv', `age,pay\n${rows.join('')}`),
    '--target',
    'pay',
    '--charts',
    outputDirectory,
  ]);
  const names = readdirSync(outputDirectory);
  expect(names.filter((name) => name.startsWith('roc-')).sort()).toEqual([
    'roc-pay-50k-2.svg',
    'roc-pay-50k.svg',
    'roc-pay-up.svg',
  ]);
  expect(names).toContain('rule-bounds.svg');
});

test('a file as the output directory is rejected with a one-line error', () => {
  const { status, stderr } = runCli(['analyze', ...MUSHROOM, '--charts', tempDirectory.write('taken', 'kept')]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/Cannot write charts in .*taken: it is a file\. Specify a directory\.\n$/);
  expect(readChart(tempDirectory.directory, 'taken')).toBe('kept');
});

test('no chart names an interval rule on fewer than five rows', async () => {
  const data = await readData('examples/iris.csv');
  const rules = await intervals(data, { target: 'class', minCount: 1 });
  const study = await analyze(rules, { pareto: ['support', 'lift'], sensitivity: true, resamples: 2 });
  const paths = await writeCharts(tempDirectory.path('small'), { rules, study, data });
  const files = paths.map((path) => readFileSync(path, 'utf8')).join();
  const displayedRules = [...rules].filter(({ text }) => files.includes(`>${escapeXml(text)}`));
  expect(Math.min(...[...rules].map(({ na }) => na))).toBeLessThan(5);
  expect(displayedRules.length).toBeGreaterThan(20);
  expect(displayedRules.filter(({ na }) => na < 5)).toEqual([]);
});
