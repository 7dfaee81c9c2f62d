import { existsSync, readFileSync } from 'node:fs';
import { readXlsx } from 'hucre/xlsx';
import { expect, test } from 'vitest';
import {
  analyze,
  contrast,
  fit,
  mine,
  mineItemsets,
  predict,
  read,
  writeContrast,
  writeItemsets,
  writePredictions,
  writeRules,
} from '../../src/node/index.js';
import { createTempDirectory, runCli } from '../support/cli.js';
import { createItem, createRuleSet } from './rules/support.js';

const temp = createTempDirectory();
const ROWS = Array.from({ length: 400 }, (_, row) => ({ x: row % 20, y: row % 20 < 8 ? '=low' : 'high' }));

async function loadSheets(path) {
  const { sheets } = await readXlsx(readFileSync(path), { readStyles: true });
  return Object.fromEntries(sheets.map((sheet) => [sheet.name, sheet]));
}

async function writeSheets(write, result, options) {
  await write(result, temp.path('result.xlsx'), options);
  return loadSheets(temp.path('result.xlsx'));
}

test('rules have typed numbers, percent formats, a frozen header and filters, and labels stay text', async () => {
  const labels = ['=1+1', '007', 'crème, brûlée', '@x', '<b>&"', '_x0041_', 'a\x1bb', '#N/A'];
  const rules = createRuleSet(
    20,
    labels.map((label) => ({ antecedent: [createItem(label)], consequent: [createItem('b')], na: 5, nb: 10, nab: 5 })),
    { complete: false, thresholds: { minCount: 5 } },
  );
  const sheets = await writeSheets(writeRules, rules, { measures: ['support', 'lift', 'conviction'] });
  expect(Object.keys(sheets)).toEqual(['Summary', 'Rules', 'Settings']);
  const { rows, cells, freezePane, autoFilter } = sheets.Rules;
  expect(rows).toEqual([
    ['antecedent', 'consequent', 'n', 'na', 'nb', 'nab', 'support', 'lift', 'conviction'],
    ...labels.with(-1, '#N/A ').map((label) => [label, 'b', 20, 5, 10, 5, 0.25, 2, 'Infinity']),
  ]);
  expect([freezePane.rows, autoFilter.range, cells.get('1,6').style.numFmt]).toEqual([1, 'A1:I9', '0.0%']);
  for (const sheet of Object.values(sheets))
    expect([...sheet.cells.values()].filter(({ type, formula }) => formula || type === 'error')).toEqual([]);
  expect(sheets.Summary.rows.join()).toContain('partial result');
  expect(sheets.Settings.rows).toContainEqual(['minCount', 5]);
});

test('more rules than a sheet holds are rejected, and no file is left', async () => {
  const rules = (await mine([['a', 'b']], { minCount: 1 })).take(new Int32Array(2 ** 20));
  await expect(writeRules(rules, temp.path('large.xlsx'))).rejects.toThrow(/1,048,575 rows.* top: 10000/);
  expect(existsSync(temp.path('large.xlsx'))).toBe(false);
});

test('an analysis has its summary, from the command and from the library', async () => {
  const analysis = await analyze(await read('examples/mushroom.csv'), { maxLength: 2 });
  const sheets = await writeSheets(writeRules, analysis);
  expect(sheets.Rules.rows).toHaveLength(analysis.rules + 1);
  const start = sheets.Summary.rows.findIndex(([cell]) => cell === 'If') + 1;
  const listedRows = sheets.Summary.rows.slice(start, start + analysis.summary.length);
  expect(listedRows.map(([antecedent, consequent, na]) => [`${antecedent} → ${consequent}`, na])).toEqual(
    analysis.summary.map(({ text, na }) => [text, na]),
  );
  runCli(['analyze', 'examples/mushroom.csv', '--max-length', 2, '-o', temp.path('command.xlsx')]);
  const { Summary, Settings } = await loadSheets(temp.path('command.xlsx'));
  expect(Summary.rows).toEqual(sheets.Summary.rows);
  expect(Settings.rows.join()).toContain('rulescope analyze examples/mushroom.csv --max-length 2');
});

test('a model has its intercept, and is not read back without it', async () => {
  const model = await fit(ROWS, { target: 'y' });
  const { Summary } = await writeSheets(writeRules, model);
  expect(Summary.rows).toContainEqual(['(always)', model.info.model.intercepts[0], 400]);
  await expect(read(temp.path('result.xlsx'), { sheet: 'Rules' })).rejects.toMatchObject({
    code: 'model-header-missing',
  });

  const { Predictions } = await writeSheets(writePredictions, await predict(model, ROWS));
  expect(Predictions.rows.slice(1).map((row) => row.slice(0, 2))).toEqual(ROWS.map(({ y }, row) => [row + 1, y]));
});

test('contrasts, itemsets and empty results have their sheets', async () => {
  const { Summary, Differences } = await writeSheets(writeContrast, await contrast(ROWS, { group: 'y' }));
  expect(Summary.rows.map((row) => row.slice(0, 2))).toContainEqual(['=low', 160]);
  expect(Differences.rows.length).toBeGreaterThan(2);
  const { Itemsets } = await writeSheets(writeItemsets, await mineItemsets([['a'], ['a'], ['b']], { minCount: 2 }));
  expect(Itemsets.rows.at(-1)).toEqual(['a', 3, 2, 2 / 3]);
  expect((await writeSheets(writeRules, await mine([['a'], ['b']], { minCount: 1 }))).Rules.rows).toHaveLength(1);
});
