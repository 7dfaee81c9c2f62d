// The opening form, as a user operates it. Each result is compared with that of the command that the form displays.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { randomLcg } from 'd3-random';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { decodeReport, splitReportPage } from '../../src/io/report/report.js';
import { waitForIdle } from '../support/browser.js';
import { createTempDirectory, root } from '../support/cli.js';
import { downloadFile, expectValidPage, getButton, setOptions, setUpBrowser } from './support.js';

const PHONE = { viewport: { width: 390, height: 844 }, colorScheme: 'dark' };
const MARKUP = '<img src=x onerror=alert(1)>';
const COUNTRIES = ['Korea, Republic of', "Côte d'Ivoire", MARKUP, '$HOME'];
const PRODUCTS = ['gin', 'tonic', 'lime', 'bread', 'jam', 'tea'];

const temp = createTempDirectory();
const { openTrackedPage } = setUpBrowser();

/** Returns order lines in which tonic follows gin, except in the last country. */
function createOrderLines(seed, orderCount = 900) {
  const random = randomLcg(seed);
  return Array.from({ length: orderCount }, (_, order) => {
    const country = COUNTRIES[order % COUNTRIES.length];
    const products = new Set(PRODUCTS.filter(() => random() < 0.35));
    if (products.has('gin') && country !== '$HOME' && random() < 0.9 / seed) products.add('tonic');
    return [...products].map((product) => ({
      Order: order + 1,
      Product: product,
      Aisle: PRODUCTS.indexOf(product) < 3 ? 'drinks' : 'food',
      Quantity: 1 + (order % 3),
      'Price (EUR)': 1.5 + PRODUCTS.indexOf(product),
      Date: new Date(Date.UTC(2024, 0, 1 + Math.floor(order / 5))).toISOString().slice(0, 10),
      Country: country,
    }));
  }).flat();
}

const orders = temp.write("my shop's orders.csv", Papa.unparse(createOrderLines(1)));
const iris = temp.write('iris.csv', readFileSync(join(root, 'examples/iris.csv')));

async function openForm(paths, pageOptions) {
  const page = await openTrackedPage(join(root, 'dist/workbench.html'), pageOptions);
  await page.locator('input[type="file"]').setInputFiles(paths);
  await page.getByRole('heading', { name: 'How it was read' }).waitFor();
  await waitForIdle(page);
  return page;
}

const getPicker = (page, name) => page.getByRole('combobox', { name, exact: true });
const getCommand = (page) => page.locator('.command code').textContent();
const selectQuestion = (page, name) => page.getByRole('radio', { name }).check();
const listSuggestions = (page) => page.locator('[role="option"] bdi').allTextContents();
const listRemedies = (page) => page.locator('.refusal button').allTextContents();

/** Opens the picker `name`, and clicks each of `values` in its list. */
async function pickValues(page, name, ...values) {
  for (const value of values) {
    await getPicker(page, name).click();
    await page.getByRole('listbox').getByText(value, { exact: true }).click();
    await waitForIdle(page);
  }
}

async function clickButton(page, name) {
  await getButton(page, name).click();
  await waitForIdle(page);
}

/** Returns the rules with their counts and extra values, the model or the differences in the report `html`. */
async function readReportResult(html) {
  const { sets, model, contrast } = await decodeReport(splitReportPage(String(html))[1]);
  return Array.from(contrast?.differences ?? model ?? sets[0].rules, (rule) => JSON.stringify(rule));
}

/** Submits the form, and asserts that its report has the result of its command, run by a shell. */
async function expectCommandResult(page, expectedCommand) {
  const command = await getCommand(page);
  expect(command).toBe(expectedCommand);
  await page.locator('[type="submit"]').click();
  await getButton(page, 'Save report').or(page.getByRole('alert')).waitFor({ timeout: 100_000 });
  expect(await page.getByRole('alert').allTextContents()).toEqual([]);
  await getButton(page, 'Save report').click();
  const pageResult = await readReportResult(await downloadFile(page, 'Save'));
  execFileSync('bash', ['-c', `rulescope() { "$NODE" "$CLI" "$@"; }; ${command} -o command.html`], {
    cwd: dirname(orders),
    env: { ...process.env, NODE: process.execPath, CLI: join(root, 'dist/cli.cjs') },
    stdio: 'pipe',
  });
  expect(pageResult[0]).toMatch(/antecedent.*"na":\d/);
  expect(pageResult).toEqual(await readReportResult(readFileSync(temp.path('command.html'))));
}

const ORDERS = `'my shop'\\''s orders.csv'`;

describe('the result equals that of the displayed command', () => {
  test('for what goes together, with filters on labels, numbers and dates, a date part, a value and a category', async () => {
    const page = await openForm(orders);
    await pickValues(page, 'Filter', 'Country');
    await pickValues(page, 'Value of Country', ...COUNTRIES.slice(0, 3));
    await pickValues(page, 'Column of filter 2', 'Price (EUR)');
    await page.getByLabel('Test of Price (EUR)').selectOption('is below');
    await page.getByLabel('Value of Price (EUR)').fill('6');
    await pickValues(page, 'Column of filter 3', 'Date');
    await page.getByLabel('Value of Date').fill('2024-02-01');
    await pickValues(page, 'Date parts', 'weekend(Date)');
    await page.getByText('Values, weights and categories').click();
    await pickValues(page, 'Value', 'Quantity*[Price (EUR)]');
    await pickValues(page, 'Category columns', 'Aisle');
    const lines = createOrderLines(1);
    const keptLines = lines.filter(
      (line) => line.Country !== '$HOME' && line['Price (EUR)'] < 6 && line.Date >= '2024-02-01',
    );
    expect(await page.locator('.preview').textContent()).toContain(`Kept ${keptLines.length.toLocaleString('en')} of`);
    expect(await page.locator('img').count()).toBe(0);
    await getPicker(page, 'Value of Country').click();
    expect(await listSuggestions(page)).toEqual(['$HOME']);
    await expectValidPage(page, 'an open picker');
    await expectCommandResult(
      page,
      `rulescope analyze ${ORDERS} --filter 'Country=Korea\\, Republic of|Côte d'\\''Ivoire|'\\''${MARKUP}'\\'',Price (EUR)<6,Date>=2024-02-01' --derive 'weekend(Date)' --value 'Quantity*[Price (EUR)]' --category Aisle`,
    );

    await clickButton(page, 'Options');
    expect(await page.locator('.filter-test .chip').allTextContents()).toEqual(COUNTRIES.slice(0, 3));
    expect(await page.getByLabel('Value of Date').inputValue()).toBe('2024-02-01');
  });

  test('for what explains an item, with a weight and a taxonomy file', async () => {
    const page = await openForm(orders, PHONE);
    await selectQuestion(page, /What explains an item/);
    await pickValues(page, 'Outcome items', 'tonic');
    await page.getByText('Values, weights and categories').click();
    await pickValues(page, 'Weight column', 'Quantity');
    const taxonomy = temp.write('product tree.csv', 'item,parent\ngin,bar\nlime,bar\n');
    await page.locator('[name="taxonomy"] + input').setInputFiles(taxonomy);
    await waitForIdle(page);
    await expectValidPage(page, 'a phone');
    await expectCommandResult(
      page,
      `rulescope analyze ${ORDERS} --consequent-in tonic --weight Quantity --taxonomy 'product tree.csv'`,
    );
  });

  test('for what explains a class, chosen by keyboard', async () => {
    const page = await openForm(iris);
    expect(await page.locator(':focus').textContent()).toBe('iris.csv');
    await page.getByRole('radio', { checked: true }).focus();
    for (const key of ['ArrowDown', 'Tab', 'c', 'l', 'Tab', 'ArrowDown', 'ArrowDown', 'Enter'])
      await page.keyboard.press(key);
    await waitForIdle(page);
    await expectCommandResult(page, 'rulescope analyze iris.csv --target class --positive versicolor');
  });

  test('for what differs between groups', async () => {
    const page = await openForm(orders);
    await selectQuestion(page, /What differs/);
    await getPicker(page, 'Groups').fill('home');
    await pickValues(page, 'Groups', 'Country=$HOME');
    await expectValidPage(page, 'groups');
    await expectCommandResult(page, `rulescope contrast ${ORDERS} --group 'Country=$HOME'`);
  });

  test('for what differs between two files that are opened together', async () => {
    const page = await openForm([orders, temp.write('-later.csv', Papa.unparse(createOrderLines(9)))]);
    await expectCommandResult(page, `rulescope contrast ${ORDERS} ./-later.csv`);
  });

  test('for a model of a column, which keeps the target of the previous question but not its class', async () => {
    const page = await openForm(iris);
    await setOptions(page, { target: 'class', positive: 'setosa', minSupport: '10%' });
    await selectQuestion(page, /Predict a column/);
    await expectCommandResult(page, 'rulescope fit iris.csv --target class');
  });

  test('for a model of the next item, tested after a date', async () => {
    const page = await openForm(orders);
    await selectQuestion(page, /Predict the next item/);
    await page.getByLabel('Test after').fill('2024-05-31');
    await expectValidPage(page, 'a date');
    await expectCommandResult(page, `rulescope fit ${ORDERS} --test-after Date=2024-05-31`);
  });
});

describe('a refusal offers its remedies', () => {
  test('as buttons that set the suggested values', async () => {
    const lines = createOrderLines(1, 60).map(({ Order, Product }, index) => ({
      Customer: 1 + (Order % 10),
      Date: `0${1 + (Order % 7)}/0${1 + (index % 2)}/2024`,
      Product,
    }));
    const page = await openForm(temp.write('visits.csv', Papa.unparse(lines)));
    expect(await listRemedies(page)).toEqual([
      'Set Id columns to Customer,Date',
      'Set Id columns to Customer',
      'Set Shape to table',
    ]);
    await clickButton(page, 'Set Id columns to Customer,Date');
    await pickValues(page, 'Date parts', 'weekday(Date)');
    await clickButton(page, 'Set Date format to dmy');
    expect(await page.getByRole('alert').count()).toBe(0);
    expect(await page.locator(':focus').textContent()).toBe('Find rules');
    expect(await getCommand(page)).toBe(
      "rulescope analyze visits.csv --id Customer,Date --derive 'weekday(Date)' --date-format dmy",
    );
  });

  test('as a button that opens the picker of a missing option', async () => {
    const page = await openForm(iris);
    await selectQuestion(page, /Predict a column/);
    await clickButton(page, 'Fit a model');
    await clickButton(page, 'Choose Target column');
    expect(await page.locator(':focus').getAttribute('name')).toBe('target');
    expect(await listSuggestions(page)).toEqual(readFileSync(iris, 'utf8').split(/\r?\n/)[0].split(','));
  });

  test('as a button that clears an inapplicable option, and runs the task again', async () => {
    const page = await openForm(orders);
    await setOptions(page, { bins: 3 });
    await clickButton(page, 'Find rules');
    expect(await listRemedies(page)).toEqual(['Clear Bins']);
    await clickButton(page, 'Clear Bins');
    await page.getByRole('tablist').waitFor();
  });
});

test('a picker lists the first of thousands of columns, and finds any other', async () => {
  const names = Array.from({ length: 3000 }, (_, index) => `gene ${index}`);
  const rows = Array.from({ length: 12 }, (_, row) => names.map((_, index) => ((row * 7 + index) % 11) + 0.5));
  const page = await openForm(temp.write('wide.csv', Papa.unparse([names, ...rows])));
  await selectQuestion(page, /What explains/);
  await getPicker(page, 'Target column').click();
  expect(await listSuggestions(page)).toEqual(names.slice(0, 50));
  await page.keyboard.type('E 2999');
  expect(await listSuggestions(page)).toEqual(['gene 2999']);
  await page.keyboard.press('Escape');
  expect(await getCommand(page)).toBe('rulescope analyze wide.csv');
});
