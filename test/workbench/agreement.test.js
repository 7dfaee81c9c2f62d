// The live page, a saved report and the command give equal results, or the report states that it cannot.
import { readFileSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { createRandom } from '../../src/core/random.js';
import { toFlag } from '../../src/core/shell.js';
import { waitForIdle } from '../support/browser.js';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.js';
import {
  downloadCsv,
  downloadFile,
  dropFile,
  getButton,
  getPanel,
  setOptions,
  setUpBrowser,
  waitForStudy,
} from './support.js';

const temp = createTempDirectory();
const { openTrackedPage } = setUpBrowser();
const SEED = Number(process.env.RULESCOPE_SEED ?? 16);
const FILTER_SET_COUNT = 4;

function writeOrders() {
  const random = createRandom(5);
  const lines = ['order,item,aisle,price,copies'];
  for (let order = 0; order < 240; order++) {
    for (let item = 0; item < 9; item++) {
      if (random() > (item % 3 === order % 3 ? 0.7 : 0.12)) continue;
      lines.push([order, `item ${item}`, `aisle ${item % 4}`, (1 + 9 * random()).toFixed(2), 1 + (order % 2)].join());
    }
  }
  writeFileSync(temp.path('orders.csv'), lines.join('\n'));
  return temp.path('orders.csv');
}

const ORDERS = {
  getPath: writeOrders,
  command: 'mine',
  names: ['item 1', 'item 3'],
  options: { shape: 'long', id: 'order', item: 'item', maxLength: 4, minConfidence: 0.3 },
};
const IRIS = { getPath: () => 'examples/iris.csv', command: 'intervals', names: ['petal_width', 'sepal_length'] };
const LIMITS = { minCount: 3, maxFpCount: 3 };
const WORKLOADS = [
  ['weighted baskets with values', ORDERS, { minCount: 3, weight: 'copies', value: 'price' }],
  ['baskets with categories and a holdout', ORDERS, { minCount: 6, category: 'aisle', holdout: 0.3 }],
  ['interval rules', IRIS, { target: 'class', ...LIMITS }],
  ['interval rules with a holdout', IRIS, { target: 'class', minCount: 5, maxFpCount: 3, holdout: 0.3 }],
];

const createOptional = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });

function createFilterArbitrary({ names }, { holdout, value }) {
  const itemFilter = fc.constantFrom({ antecedentHas: names[0] }, { antecedentLacks: names[1] }, { maxAntecedent: 2 });
  return fc
    .record({
      where: createOptional('lift>=1.3', 'confidence>0.6,nab>=8', ...(holdout ? ['holdoutLift>1.2'] : [])),
      nonRedundant: createOptional(true),
      top: createOptional(3, 25),
      by: fc.constantFrom('leverage', 'lift', 'confidence', ...(value ? ['value', 'value'] : [])),
      test: createOptional(
        ...['bonferroni', 'holm', 'bh', 'none', 'search-space'].map((correction) => ({ alpha: 0.05, correction })),
      ),
      // `select` has no rows, so no command combines its item filters with a cover or with held-out tests.
      scope: fc.oneof(fc.constant({}), fc.constant({ cover: true }), ...(holdout ? [] : [itemFilter])),
    })
    .map(({ test, scope, by, ...filters }) => {
      const entries = Object.entries({ ...filters, ...test, ...scope, by: filters.top && by });
      return Object.fromEntries(entries.filter(([, entry]) => entry !== undefined));
    });
}

const toArguments = (options) =>
  Object.entries(options).map(([name, value]) => (value === true ? toFlag(name) : `${toFlag(name)}=${value}`));

/** Returns each rule as text. Only a ranking and a cover define an order. */
function listRules(records, { top, cover }) {
  const rules = records.map(({ antecedent, consequent, na, nab, pAdjusted, newRows }) =>
    [`${antecedent} → ${consequent}`, na, nab, pAdjusted && Number(pAdjusted).toPrecision(9), newRows].join('|'),
  );
  return top || cover ? rules : rules.sort();
}

function runCommand(...args) {
  const { status, stdout, stderr } = runCli(args);
  expect(status, stderr).toBe(0);
  return Papa.parse(stdout.trim(), { header: true, comments: '#' }).data;
}

/** Returns the rules that `page` lists, with its notes, or else its error. */
async function readTable(page, filters) {
  const panel = getPanel(page, 'All rules');
  const text = await panel.innerText();
  const [error] = await page.getByRole('alert').allTextContents();
  const records = error || text.includes('No rule matches') ? [] : await downloadCsv(page, 'All rules');
  return { error, text, rules: listRules(records, filters) };
}

async function applyFilters(page, filters) {
  const entries = Object.entries(filters).map(([name, value]) => [name, value === true ? 'on' : value]);
  const params = new URLSearchParams([['view', 'rules'], ...entries]);
  await page.evaluate((fragment) => location.assign(`#${fragment}`), String(params));
  await waitForIdle(page);
  return readTable(page, filters);
}

const getRuleText = (rule) => rule.split('|')[0];

function expectReportResult({ error, text, rules }, expected, heldRules, label) {
  if (error) return expect(error, label).toMatch(/^This report cannot /);
  const heldTexts = new Set(heldRules.map(getRuleText));
  expect(rules, label).toEqual(expected.filter((rule) => heldTexts.has(getRuleText(rule))));
  if (rules.length < expected.length) expect(text, label).toMatch(/cannot list or count|which the report excludes/);
}

test.each(WORKLOADS.map((workload, index) => [...workload, SEED + index]))(
  'random filters on %s',
  async (_title, dataset, settings, seed) => {
    const path = dataset.getPath();
    const options = { ...dataset.options, ...settings };
    const [rulePath, truncatedPath, savedPath] = ['rules.jsonl', 'truncated.html', 'saved.html'].map((name) =>
      temp.path(name),
    );
    runCommand(dataset.command, path, ...toArguments(options), '-o', rulePath);
    runCommand(
      'analyze',
      path,
      ...toArguments({ ...options, measures: 'lift,leverage,support', reportRules: 100 }),
      '-o',
      truncatedPath,
    );
    const live = await openTrackedPage('dist/workbench.html');
    await dropFile(live, 'data.csv', readFileSync(path));
    await setOptions(live, options);
    await getButton(live, 'Find rules').click();
    await waitForStudy(live);

    const cases = [];
    const filterSets = await fc.sample(createFilterArbitrary(dataset, options), { seed, numRuns: FILTER_SET_COUNT });
    for (const filters of [{ nonRedundant: true }, ...filterSets, { cover: true }]) {
      const usesRows = filters.cover || options.holdout;
      const input = usesRows ? [dataset.command, path, ...toArguments(options)] : ['select', rulePath];
      const expected = listRules(runCommand(...input, ...toArguments(filters), '--format=csv'), filters);
      const { error, rules } = await applyFilters(live, filters);
      expect({ error, rules }, JSON.stringify(filters)).toEqual({ error: undefined, rules: expected });
      cases.push({ filters, expected });
    }

    await getButton(live, 'Save report').click();
    writeFileSync(savedPath, await downloadFile(live, 'Save'));
    for (const reportPath of [savedPath, truncatedPath]) {
      const page = await openTrackedPage(reportPath);
      const { rules: heldRules } = await applyFilters(page, {});
      for (const [index, { filters, expected }] of cases.entries()) {
        const label = `${reportPath} ${JSON.stringify(filters)}`;
        const result = await applyFilters(page, filters);
        // Redundancy alone, and the filters that the report was saved with, are always available.
        if (index === 0 || (reportPath === savedPath && index === cases.length - 1))
          expect(result.error, label).toBeUndefined();
        if (Object.keys(filters).length > 0) expectReportResult(result, expected, heldRules, label);
      }
    }
  },
  300_000,
);

test("an edge in a compared set's graph opens that set's scatterplot", async () => {
  const path = temp.path('compared.html');
  const flags = [
    '--min-support=50%',
    '--with-samples=20',
    '--measures=lift,leverage,support,cosine,jaccard',
    '-o',
    path,
  ];
  const { ruleSets } = runCliJson(['compare', 'examples/mushroom.csv', ...flags]);
  const page = await openTrackedPage(path);
  for (const [setIndex, { rules }] of ruleSets.entries()) {
    await page.locator(`[data-x][data-set="${setIndex}"]`).first().dispatchEvent('click');
    await waitForIdle(page);
    expect(await page.locator('.drawer').innerText()).toContain(`over ${rules.toLocaleString('en')} rules`);
  }
});
