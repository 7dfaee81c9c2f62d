// The summary, models, contrasts and the grouped matrix, in saved reports.
import { describe, expect, test } from 'vitest';
import { fit, predict, read } from '../../dist/node.js';
import { createRandom } from '../../src/core/random.js';
import { formatAmount, formatCount, formatPercent, formatRatio } from '../../src/core/text.js';
import { createCustomers, createMonthlyBaskets, formatRecords, RARE_TOWN } from '../charts/results-data.js';
import { MARKUP_LABEL } from '../charts/support.js';
import { waitForIdle } from '../support/browser.js';
import { createTempDirectory, runCliJson } from '../support/cli.js';
import { downloadCsv, downloadFile, expectValidPage, getButton, getPanel, setUpBrowser } from './support.js';

const { openTrackedPage } = setUpBrowser();
const tempDirectory = createTempDirectory();
const customerFile = tempDirectory.write('customers.csv', formatRecords(createCustomers()));
const basketLines = createMonthlyBaskets().map((line) => ({ ...line, price: line.item.length }));
const basketFile = tempDirectory.write('baskets.csv', formatRecords(basketLines));
const BASKETS = [basketFile, '--id', 'order', '--item', 'item'];
const LEFT = [customerFile, '--target', 'left', '--ignore-columns', 'spend'];
const SPEND = [customerFile, '--target', 'spend', '--ignore-columns', 'left'];

/** Writes the report of a command, and returns its page and the command's JSON. */
async function openReport(args, fragment) {
  const path = tempDirectory.path('report.html');
  const json = runCliJson([...args, '-o', path]);
  const page = await openTrackedPage(path, { fragment, colorScheme: 'light' });
  await page.locator('h1').waitFor({ state: 'attached' });
  await waitForIdle(page);
  return { page, json };
}

/** Checks the page on a laptop in light colours, then on a phone in dark ones. No label may be markup or be clipped. */
async function expectValidLayouts(page) {
  for (const [width, colorScheme] of [
    [1366, 'light'],
    [375, 'dark'],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    await page.waitForFunction(() =>
      [...document.querySelectorAll('.chart')].every(
        (chart) => chart.firstChild?.getAttribute('width') <= chart.clientWidth,
      ),
    );
    await expectValidPage(page, `${width} pixels`);
    const clippedLabels = await page.locator('main svg text').evaluateAll((labels) =>
      labels.flatMap((label) => {
        const [box, chartBox] = [label, label.ownerSVGElement].map((element) => element.getBoundingClientRect());
        return box.left < chartBox.left - 2 || box.right > chartBox.right + 2 ? label.textContent : [];
      }),
    );
    expect(clippedLabels).toEqual([]);
  }
  expect(await page.locator('main img').count()).toBe(0);
  expect(await page.locator('main').textContent()).not.toContain(RARE_TOWN);
}

/** Moves the focus to `locator` with the Tab key alone. */
async function tabTo(page, locator) {
  const element = await locator.elementHandle();
  for (let count = 0; count < 60; count++) {
    if (await element.evaluate((target) => target === document.activeElement)) return;
    await page.keyboard.press('Tab');
  }
  throw new Error(`The Tab key does not reach ${locator}.`);
}

async function pressKeyOn(page, locator, key) {
  await tabTo(page, locator);
  await page.keyboard.press(key);
  await waitForIdle(page);
}

describe('the Overview', () => {
  test('states each rule in words, with the figures of the command', async () => {
    const { page, json } = await openReport(['analyze', ...LEFT]);
    const sentences = await page.locator('.summary-rules .sentence').allTextContents();
    expect(sentences.map((sentence) => sentence.match(/in (\S+) of rows, against (\S+) overall\.$/).slice(1))).toEqual(
      json.summary.map(({ expectedConfidence, n, nb }) => [formatRatio(expectedConfidence), formatRatio(nb, n)]),
    );
    for (const clause of [
      'When income is missing, expect that left is yes in',
      `When town is ${MARKUP_LABEL}, Leeds or (1 rare value),`,
      'When joined is on or after 2024-07-',
    ]) {
      expect(sentences.join()).toContain(clause);
    }
    const rows = await downloadCsv(page, 'Rules to read first');
    expect(rows.map((row) => [row['Lower 95%'], row['Upper 95%']].map(Number))).toEqual(
      json.summary.map(({ confidenceInterval }) => confidenceInterval),
    );
    expect(String(await downloadFile(page, 'Save Rules to read first as SVG'))).toContain('income is missing');
    await expectValidLayouts(page);
  });

  test("gives a basket rule's value, and prints in light colours without controls", async () => {
    const lines = basketLines.flatMap((line) =>
      line.item === 'soup' && line.date < '2024-06' ? [line, { ...line, item: 'roll' }] : line,
    );
    const args = [tempDirectory.write('sales.csv', formatRecords(lines)), ...BASKETS.slice(1), '--value', 'price'];
    const { page, json } = await openReport(['analyze', ...args], 'theme=dark');
    const [{ antecedent, value, na }] = json.summary;
    expect(await page.locator('.summary-rules li').first().textContent()).toMatch(
      new RegExp(`Of baskets with ${antecedent[0]}, .*From ${formatCount(na)} baskets .* worth ${formatAmount(value)}`),
    );
    await page.evaluate(() => {
      // Firefox's driver cannot emulate the print medium.
      for (const { media } of [...document.styleSheets].flatMap(({ cssRules }) => [...cssRules]))
        if (media?.mediaText === 'print') media.mediaText = 'all';
      dispatchEvent(new Event('beforeprint'));
    });
    expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe('light');
    expect(await page.getByRole('button', { name: /^Save/ }).count()).toBe(0);
  });

  test('answers that nothing beats chance', async () => {
    const random = createRandom(1);
    const baskets = Array.from({ length: 400 }, () => ['tea', 'jam', 'ham', 'egg', 'oil'].filter(() => random() < 0.5));
    const { page } = await openReport(['analyze', tempDirectory.write('noise.csv', baskets.join('\n'))]);
    expect(await page.locator('h1').textContent()).toBe('Nothing beats chance');
    await expectValidLayouts(page);
  });

  test("draws numeric subgroups against the target's distribution", async () => {
    const { page, json } = await openReport(['analyze', ...SPEND]);
    expect(await page.locator('h1').textContent()).toBe(`${json.summary.length} subgroups where spend is high`);
    const chartText = await getPanel(page, 'How spend is spread in each subgroup').locator('svg').textContent();
    for (const { na, expectedMean } of json.summary)
      expect(chartText).toContain(`${na} rows, expected mean ${Math.round(expectedMean)}`);
    await expectValidLayouts(page);
  });
});

test('the grouped matrix opens down to one rule, by keyboard and by pointer', async () => {
  const { page, json } = await openReport(
    ['analyze', 'examples/mushroom.csv', '--min-support', '35%'],
    'view=rules&rules=matrix',
  );
  const panel = getPanel(page, 'Grouped matrix');
  const countRules = async () => Number.parseInt((await panel.locator('.caption').textContent()).replace(',', ''), 10);
  expect(await countRules()).toBe(json.rules);

  const picker = panel.getByLabel('Conditions', { exact: true });
  await pressKeyOn(page, picker, 'ArrowDown');
  const [, groupSize] = (await picker.locator('option:checked').textContent()).match(/\((\d+) rules\)$/);
  await pressKeyOn(page, getButton(page, 'Open group'), 'Enter');
  expect(await countRules()).toBe(Number(groupSize));
  expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('Opened groups');
  await page.goBack();
  await panel.locator('[aria-current]', { hasText: 'All rules' }).waitFor();
  expect(await countRules()).toBe(json.rules);
  await expectValidLayouts(page);

  const singleRules = panel.locator('[data-rule]');
  do {
    await panel.locator('[data-y]:not([data-rule]):has(circle)').first().click();
    await waitForIdle(page);
  } while ((await singleRules.count()) === 0);
  const [, lift] = (await singleRules.first().textContent()).match(/1 rule: lift ([\d.]+)/);
  await singleRules.first().click();
  expect(await page.locator('.subject + p').textContent()).toContain(`lift ${lift}.`);
});

describe('a model', () => {
  /** Types `row` into the form, and returns the library's prediction for it. */
  async function scoreRow(page, row, options) {
    for (const [name, text] of Object.entries(row)) {
      await tabTo(page, page.getByLabel(name, { exact: true }).first());
      await page.keyboard.type(text);
      await page.keyboard.press('Enter');
    }
    await waitForIdle(page);
    const model = await fit(await read(customerFile, options), options);
    return (await predict(model, [{ ...row, income: Number(row.income) }])).at(0);
  }

  test('of a class shows its figures and calibration, and scores a row as predict does', async () => {
    const { page, json } = await openReport(['fit', ...LEFT]);
    const { accuracy, calibration, confusion } = json.model.validation.metrics;
    expect(await page.locator('.lead').textContent()).toContain(`right ${formatPercent(accuracy.value)} of the time`);
    expect((await downloadCsv(page, 'Calibration')).map((row) => Number(row['Predicted correctly']))).toEqual(
      calibration.map((bin) => bin.accuracy),
    );
    const counts = await getPanel(page, 'Right and wrong predictions').locator('td.number').allTextContents();
    expect(counts).toEqual(confusion.flat().map(formatCount));

    await page.locator('h1').click();
    await pressKeyOn(page, page.getByText('All the rules as a table'), 'Enter');
    expect(await getPanel(page, 'The rules and their weights').locator('tbody tr').count()).toBe(json.rules + 1);
    const row = { town: 'York', joined: '2024-02-03', income: '40' };
    const { prediction, probabilities, rules } = await scoreRow(page, row, {
      target: 'left',
      ignoreColumns: ['spend'],
    });
    expect(await page.locator('.probability').first().textContent()).toBe(
      prediction + formatRatio(probabilities[prediction]),
    );
    expect([prediction, await page.locator('.contributions li').count()]).toEqual(['no', rules.length]);
    expect(page.url()).not.toContain('York');
    await expectValidLayouts(page);

    await page.getByLabel('income').fill('plenty');
    expect(await page.getByRole('alert').textContent()).toContain('must be a number');
  });

  test('of a number predicts as predict does', async () => {
    const { page } = await openReport(['fit', ...SPEND]);
    const names = await page.locator('.score-fields label').allTextContents();
    const values = { town: 'York', joined: '2024-02-03', income: '40' };
    const row = Object.fromEntries(names.map((name) => [name, values[name]]));
    const { prediction } = await scoreRow(page, row, { target: 'spend', ignoreColumns: ['left'] });
    expect(Number(await page.locator('.prediction output').textContent())).toBeCloseTo(prediction, 2);
    await expectValidLayouts(page);
  });

  test('of the next item suggests as predict does', async () => {
    const { page } = await openReport(['fit', ...BASKETS]);
    await tabTo(page, page.getByRole('combobox', { name: 'Basket' }));
    await page.keyboard.type('tea');
    await page.keyboard.press('Enter');
    await waitForIdle(page);
    const model = await fit(await read(basketFile, { id: ['order'], item: 'item' }));
    const { suggestions } = (await predict(model, [['tea']])).at(0);
    expect(await page.locator('.suggestions li > bdi').allTextContents()).toEqual(suggestions.map(({ item }) => item));
    await expectValidLayouts(page);
  });
});

describe('a contrast', () => {
  test('shows rules and single items apart, with their trends', async () => {
    const { page, json } = await openReport(['contrast', ...BASKETS, '--group', 'month(date)']);
    for (const [title, differences] of [
      ['Rules that differ', json.differences],
      ['Single items that differ', json.itemChanges],
    ]) {
      expect((await downloadCsv(page, title)).map((row) => Number(row.March))).toEqual(
        differences.map(({ groups }) => groups.March.nab / groups.March.na),
      );
    }
    expect(await getPanel(page, 'Rules over the periods').locator('circle').count()).toBe(8 * json.differences.length);
    await pressKeyOn(page, page.getByText('The figures in each group').last(), 'Enter');
    expect(await page.getByRole('cell', { name: MARKUP_LABEL, exact: true }).count()).toBe(1);
    await expectValidLayouts(page);
  });

  test('answers that nothing differs', async () => {
    const { page } = await openReport(['contrast', basketFile, ...BASKETS]);
    expect(await page.locator('h1').textContent()).toBe('Nothing differs beyond chance');
    await expectValidLayouts(page);
  });
});
