import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { beforeAll, describe, expect, test } from 'vitest';
import { formatRatio } from '../../src/core/text.js';
import { packPayload, unpackPayload } from '../../src/io/report/payload.js';
import { splitReportPage } from '../../src/io/report/report.js';
import { createWeakPairBaskets } from '../support/baskets.js';
import { showView, waitForIdle } from '../support/browser.js';
import { createTempDirectory, root, runCli, runCliJson } from '../support/cli.js';
import {
  downloadCsv,
  downloadFile,
  dropFile,
  expectValidPage,
  getButton,
  getPanel,
  getRuleTexts,
  selectViewMode,
  setOptions,
  setUpBrowser,
  waitForStudy,
} from './support.js';

const VIEW_MODES = ['Best of a group', 'Consensus', 'Pareto front', 'All rules'];
const PHONE = { viewport: { width: 390, height: 844 }, colorScheme: 'dark' };
const MINING = ['--min-support', '0.5%', '--min-confidence', '0.3'];

const temp = createTempDirectory();
const emptyPage = join(root, 'dist/workbench.html');
const baskets = temp.path("my shop's baskets.csv");
const report = temp.path('report.html');

const { openTrackedPage, openUntrackedPage } = setUpBrowser();

beforeAll(() => {
  runCli(['generate', '--transactions', 2000, '--items', 40, '--seed', 3, '-o', baskets]);
  runCliJson(['analyze', baskets, ...MINING, '-o', report]);
});

async function saveReport(page, name) {
  await getButton(page, 'Save report').click();
  return temp.write(name, await downloadFile(page, 'Save'));
}

/** Returns the texts of the rules that `select` keeps with `flags`, in order. */
function selectRuleTexts(...flags) {
  const path = temp.path('selected.jsonl');
  runCliJson(['analyze', baskets, ...MINING, '-o', path]);
  runCliJson(['select', path, ...flags, '-o', temp.path('kept.jsonl')]);
  const lines = readFileSync(temp.path('kept.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return lines.flatMap(({ antecedent, consequent }) =>
    antecedent ? `${antecedent.join(' and ')} → ${consequent.join(' and ')}` : [],
  );
}

/** Asserts that the Overview shows the summary and the validation of `analyze --json` on baskets. */
async function expectSummary(page, { summary, validation, recommendedMeasure, measures }) {
  expect(summary.length).toBeGreaterThan(1);
  expect(await page.locator('h1').textContent()).toBe(`${summary.length} rules to read first`);
  expect(await page.locator('.sentence').allTextContents()).toEqual(
    summary.map(
      ({ antecedent, consequent, expectedConfidence, n, nb }) =>
        `Of baskets with ${antecedent.join(' and ')}, expect ${formatRatio(expectedConfidence)} to have ${consequent}, against ${formatRatio(nb, n)} overall.`,
    ),
  );
  const { name } = measures.find(({ id }) => id === recommendedMeasure);
  expect(await page.locator('.verdict').textContent()).toBe(`Rank the listed rules by ${name}.`);
  const rows = await downloadCsv(page, 'Which measure holds up');
  expect(rows.map((row) => Number(row['Held-out lift']))).toEqual(validation.map(({ heldOutLift }) => heldOutLift));
}

describe('mining in the page', () => {
  test('a dropped file gives the numbers of the command line that the page shows', async () => {
    const page = await openTrackedPage(emptyPage);
    await expectValidPage(page, 'welcome');
    await dropFile(page, "my shop's baskets.csv", readFileSync(baskets, 'utf8'));
    expect(await page.locator('.preview').textContent()).toContain('Baskets2,000');
    await setOptions(page, { minSupport: '0.5%', minConfidence: 0.3 });
    await expectValidPage(page, 'options');
    expect(await page.locator('.command code').textContent()).toBe(
      `rulescope analyze 'my shop'\\''s baskets.csv' ${MINING.join(' ')}`,
    );
    await getButton(page, 'Find rules').click();
    await waitForStudy(page);

    const expected = runCliJson(['analyze', baskets, ...MINING, '--best', 3, '--matrix', temp.path('matrix.csv')]);
    const names = new Map(expected.measures.map(({ id, name }) => [id, name]));
    await expectSummary(page, expected);
    await expectSummary(await openTrackedPage(report), expected);
    expect(await page.locator('.heading h2').textContent()).toBe(
      `${expected.shortlist.length} measures rank the ${expected.rules.toLocaleString('en')} listed rules differently`,
    );
    expect(await page.locator('.group h3').allTextContents()).toEqual(
      expected.shortlist.map(({ measure }) => names.get(measure)),
    );
    expect(await page.locator('.best .rule').allTextContents()).toEqual(
      expected.best.flatMap(({ rules }) => rules.map(({ text }) => text)),
    );

    await showView(page, 'Rule set');
    const counts = (await downloadCsv(page, 'Characteristics')).map((row) => Number(row.Rules));
    expect(counts).toEqual(Object.values(expected.characteristics));
    await showView(page, 'Correlation');
    const matrix = await downloadCsv(page, 'Pearson correlation matrix');
    const { measures } = expected.correlation;
    for (const [i, row] of expected.correlation.matrix.entries()) {
      for (const [j, rho] of row.entries()) expect(Number(matrix[i][measures[j]])).toBeCloseTo(rho, 9);
    }
  });

  test('an invalid option, an empty result and a cancelled run each leave the form usable', async () => {
    const page = await openTrackedPage(emptyPage);
    await dropFile(page, 'mushroom.csv', readFileSync(join(root, 'examples/mushroom.csv'), 'utf8'));
    const submitAndGetError = async (support) => {
      await setOptions(page, { minSupport: support });
      await getButton(page, 'Find rules').click();
      await waitForIdle(page);
      return page.getByRole('alert').textContent();
    };
    expect(await submitAndGetError('lots')).toContain('“Min support” must be a fraction');
    expect(await submitAndGetError('100%')).toContain('No rule was found.');

    await setOptions(page, { minSupport: '5%' });
    await getButton(page, 'Find rules').click();
    await getButton(page, 'Cancel').click();
    await page.getByText('Cancelled.').waitFor();
    await setOptions(page, { minSupport: '60%' });
    await getButton(page, 'Find rules').click();
    await waitForStudy(page);
    const { rules } = runCliJson(['mine', 'examples/mushroom.csv', '--min-support', '60%']);
    expect(await page.locator('.about').textContent()).toContain(`${rules} rules from 8,124 rows`);
  });

  test('the Overview shows the summary when the listing is empty', async () => {
    const page = await openTrackedPage(emptyPage);
    await dropFile(page, 'pair.csv', createWeakPairBaskets().join('\n'));
    await getButton(page, 'Find rules').click();
    await waitForStudy(page);
    expect(await page.locator('.about').textContent()).toContain('0 rules');
    expect(await page.locator('.sentence').first().textContent()).toMatch(/with gin, expect .* to have tonic/);
    await expectValidPage(page, 'an empty listing');
  });

  test('an example gives interval rules with their charts, also in a saved report', async () => {
    const page = await openTrackedPage(emptyPage);
    await page.getByRole('button', { name: /^Iris/ }).click();
    await waitForStudy(page);
    const { rules } = runCliJson(['analyze', 'examples/iris.csv', '--target', 'class']);
    expect(await page.locator('.about').textContent()).toContain(`${rules.toLocaleString('en')} interval rules`);
    await showView(page, 'Rules');
    await page.locator('tbody .rule').first().click();
    await waitForIdle(page);
    expect(await page.getByText('Closed box', { exact: true }).count()).toBe(1);
    await expectValidPage(page, 'an interval rule');

    const saved = await openTrackedPage(await saveReport(page, 'iris.html'));
    expect(await saved.locator('.subject').textContent()).toBe(await page.locator('.subject').textContent());
    expect(await saved.getByText('Closed box', { exact: true }).count()).toBe(0);
    for (const title of ['Bounds on each attribute', 'Box over the data', 'ROC space']) {
      expect(await getPanel(saved, title).locator('.chart > svg').count(), title).toBe(1);
    }
  });

  test.each([
    ['table.xlsx', readFileSync(join(root, 'test/fixtures/containers/xlsxwriter.xlsx'))],
    ['table.parquet', readFileSync(join(root, 'test/fixtures/containers/zstd-float32.parquet'))],
    ['table.tsv.gz', gzipSync(Buffer.from('\ufeffdose\tcity\r\n0.3\tA & <B>\r\n2\tOslo\r\n', 'utf16le'))],
  ])('%s is read in the page', async (name, bytes) => {
    const page = await openTrackedPage(emptyPage);
    await dropFile(page, name, bytes);
    expect(await page.locator('.preview').textContent()).toContain('0.3A & <B>');
  });

  test('an unreadable file displays its error and expands the reading options', async () => {
    const page = await openTrackedPage(emptyPage);
    await dropFile(page, 'empty.csv', '');
    expect(await page.getByRole('alert').textContent()).toContain('no rows');
    expect(await page.getByLabel('Delimiter').isVisible()).toBe(true);
  });

  test('errors name options by their field labels, in the import form and in the filters', async () => {
    const page = await openTrackedPage(emptyPage);
    await dropFile(page, 'baskets.csv', readFileSync(baskets));
    await setOptions(page, { maxLength: 0 });
    await getButton(page, 'Find rules').click();
    expect(await page.getByRole('alert').textContent()).toMatch(/^“Max length” must be .*0/);
    const filtered = await openTrackedPage(report, { fragment: 'view=rules&alpha=2' });
    expect(await filtered.getByRole('alert').textContent()).toMatch(/^“Alpha” must be .*2/);
  });

  test('a second file is added to the comparison', async () => {
    const otherPath = temp.path('other.csv');
    runCli(['generate', '--transactions', 1000, '--items', 30, '--seed', 4, '-o', otherPath]);
    const page = await openTrackedPage(report, { fragment: 'view=compare' });
    await page.getByRole('button', { name: /Add a rule set/ }).click();
    await page.locator('input[type="file"]').setInputFiles(otherPath);
    await setOptions(page, { minSupport: '0.5%', minConfidence: 0.3 });
    await getButton(page, 'Find rules').click();
    await waitForStudy(page);

    runCliJson(['compare', baskets, otherPath, ...MINING, '-o', temp.path('both.html')]);
    const commandPage = await openTrackedPage(temp.path('both.html'));
    expect(await commandPage.getByRole('tab', { selected: true }).textContent()).toBe('Compare');
    const getStableClusters = (targetPage) => downloadCsv(targetPage, 'Stable clusters');
    expect(await getStableClusters(page)).not.toEqual([]);
    expect(await getStableClusters(page)).toEqual(await getStableClusters(commandPage));
  });
});

describe('a report', () => {
  test.each(['association', 'interval'])('of %s rules from release 0.1.0 opens with its URL state', async (kind) => {
    const fixture = join(root, `test/fixtures/release-0.1.0/${kind}-report.html`);
    const state = 'view=rules&tau=0.9&sort=lift&order=worst&detail=rule,1';
    const payload = await unpackPayload(splitReportPage(readFileSync(fixture, 'utf8'))[1].split(':')[1]);
    const text = `rulescope-report-1:${await packPayload({ ...payload, state })}`;
    const path = temp.write(`${kind}.html`, `<script type="text/plain" id="report">${text}</script>`);
    const page = await openTrackedPage(emptyPage);
    await page.locator('input[type="file"]').setInputFiles(path);
    await waitForStudy(page);
    await page.waitForURL((url) => url.hash === `#${state}`);
    expect(await page.locator('th[aria-sort="ascending"]').textContent()).toBe('Lift');
    expect(await page.locator('.subject .rule').count()).toBe(1);
    await showView(page, 'Overview');
    await expectValidPage(page, kind);
  });

  test('shows held-out counts beside the first rules', async () => {
    const path = temp.path('held-out.html');
    const { best, summary } = runCliJson(['analyze', baskets, ...MINING, '--holdout', '30%', '--best', 3, '-o', path]);
    const { na, nab } = best[0].rules[0].heldOut;
    const page = await openTrackedPage(path);
    expect(await page.locator('.best .caption').first().textContent()).toContain(`held out: ${nab} of ${na}`);
    expect(await page.locator('.summary-rules .caption').first().textContent()).toContain(
      `held out: ${summary[0].heldOut.nab} of ${summary[0].heldOut.na}`,
    );
  });

  test('opens from a file, or is added to the comparison', async () => {
    const page = await openTrackedPage(emptyPage);
    const selectFile = (path) => page.locator('input[type="file"]').setInputFiles(path);
    await selectFile(emptyPage);
    expect(await page.getByRole('alert').textContent()).toContain('holds no Rulescope report');
    await selectFile(report);
    await waitForStudy(page);
    await showView(page, 'Compare');
    await getButton(page, 'Add a rule set…').click();
    await selectFile(report);
    await waitForStudy(page);
    const { rules, correlated } = runCliJson(['analyze', baskets, ...MINING]);
    const rows = (await downloadCsv(page, 'Rule sets')).map((row) => [row.Rules, Number(row['CG+ edges'])]);
    expect(rows).toEqual([`${rules}`, `${rules}`, ''].map((size) => [size, correlated.edges.length]));
  });

  test('navigates from a shortlisted measure to its rules, and back through the history', async () => {
    const page = await openTrackedPage(report);
    const name = await page.locator('.group h3').nth(1).textContent();
    await getButton(page, `List all rules by ${name}`).click();
    await waitForIdle(page);
    expect(await page.locator('th[aria-sort]').textContent()).toBe(name);
    await page.goBack();
    await page.getByRole('tab', { name: 'Overview', selected: true }).waitFor();
  });

  test.each([
    ['a laptop in light colours', {}],
    ['a phone in dark colours', PHONE],
  ])('renders every view without errors on %s', async (_, pageOptions) => {
    const page = await openTrackedPage(report, pageOptions);
    const views = await page.getByRole('tab').allTextContents();
    expect(views.length).toBeGreaterThanOrEqual(6);
    for (const view of views) {
      await showView(page, view);
      expect(await page.locator('.panel').count(), view).toBeGreaterThan(0);
      await expectValidPage(page, view);
    }
    await showView(page, 'Rules');
    for (const mode of VIEW_MODES) {
      await selectViewMode(page, mode);
      expect(await page.locator('tbody .rule').count(), mode).toBeGreaterThan(1);
      await expectValidPage(page, mode);
    }
  });

  test('follows τ and the method as the command does, and stores them in its URL and in a saved copy', async () => {
    const page = await openTrackedPage(report, { fragment: 'view=correlation' });
    await page.getByRole('slider', { name: /^τ/ }).fill('0.95');
    await page.getByRole('radio', { name: 'Kendall' }).check();
    await waitForIdle(page);
    const { edges, clusters } = runCliJson([
      'analyze',
      baskets,
      ...MINING,
      '--tau',
      0.95,
      '--method',
      'kendall',
    ]).correlated;
    const caption = `|ρ| ≥ 0.95: ${edges.length} edges and ${clusters.length} clusters`;
    const getGraphPanel = (targetPage) => getPanel(targetPage, 'Measures that agree (CG+)');
    expect(await getGraphPanel(page).textContent()).toContain(caption);
    expect(await getGraphPanel(page).locator('[data-x]').count()).toBe(edges.length);
    await page.waitForURL(/#view=correlation&tau=0.95&method=kendall$/);
    expect(await getGraphPanel(await openTrackedPage(await saveReport(page, 'copy.html'))).textContent()).toContain(
      caption,
    );
  });

  test('navigates from a cell to its scatterplot, and from a name to its formula', async () => {
    const page = await openTrackedPage(report, { fragment: 'view=correlation' });
    const cell = '[data-x="lift"][data-y="support"], [data-x="support"][data-y="lift"]';
    await getPanel(page, 'Pearson correlation matrix').locator(cell).click();
    await waitForIdle(page);
    const drawer = page.getByRole('complementary');
    expect(await drawer.locator('.panel h2').textContent()).toMatch(/^(Lift against Support|Support against Lift)$/);
    await drawer.locator('[data-measure="lift"]').click();
    await drawer.getByText('Formula', { exact: true }).waitFor();
    expect(await drawer.textContent()).toMatch(/Range.*Subjectindependence/);
    await expectValidPage(page, 'a measure');
  });

  test('sorts, pages, searches and prunes as the command does', async () => {
    const page = await openTrackedPage(report, { fragment: 'view=rules' });
    const getListedRules = async () => waitForIdle(page).then(() => getRuleTexts(page, 'All rules'));
    await page.locator('th').getByRole('button', { name: 'Confidence' }).click();
    const byConfidence = selectRuleTexts('--by', 'confidence');
    expect(await getListedRules()).toEqual(byConfidence.slice(0, 20));
    await getButton(page, 'Next').click();
    expect(await getListedRules()).toEqual(byConfidence.slice(20, 40));
    await getButton(page, 'Last').click();
    expect(await getListedRules()).toEqual(byConfidence.slice(20 * Math.ceil(byConfidence.length / 20 - 1)));

    const item = byConfidence[0].split(' → ')[1];
    await page.getByRole('searchbox').fill(`-> ${item.toUpperCase()}`);
    expect(await getListedRules()).toEqual(
      byConfidence.filter((text) => text.split(' → ')[1].includes(item)).slice(0, 20),
    );
    await page.getByRole('searchbox').fill('');

    await page.getByText('Filter and prune').click();
    await page.getByLabel('Where', { exact: true }).fill('lift>=2');
    await page.getByLabel('Hide redundant rules').check();
    const selectedTexts = selectRuleTexts('--where', 'lift>=2', '--non-redundant', '--by', 'confidence');
    expect(await getListedRules()).toEqual(selectedTexts.slice(0, 20));
    const saved = temp.write('saved.csv', await downloadFile(page, 'Save All rules as CSV'));
    expect(runCliJson(['analyze', saved]).rules).toBe(selectedTexts.length);

    await page.getByRole('radio', { name: 'Pruned' }).check();
    expect(await getListedRules()).toEqual(byConfidence.filter((text) => !selectedTexts.includes(text)).slice(0, 20));
    await page.locator('tbody .rule').first().click();
    await page.getByText('It was pruned because').first().waitFor();
  });

  test('keeps the rules within a brush, in the table as in the chart', async () => {
    const page = await openTrackedPage(report, { fragment: 'view=rules&rules=best' });
    const title = 'Ranks of the best rules';
    const allRows = await downloadCsv(page, title);
    const axis = page.locator('[data-axis]').first();
    await axis.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await axis.boundingBox();
    await page.mouse.move(x + width / 2, y + 1);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + height / 2, { steps: 3 });
    await page.mouse.up();
    await page.waitForURL(/brush=/);
    await page.getByText(`of ${allRows.length} rules.`).waitFor();

    const brushed = await getRuleTexts(page, title);
    const getRank = (row) => Number(Object.values(row)[1]);
    const maxRank = Math.max(...allRows.filter(({ Rule }) => brushed.includes(Rule)).map(getRank));
    expect(brushed.length).toBeGreaterThanOrEqual(10);
    expect(brushed).toEqual(allRows.filter((row) => getRank(row) <= maxRank).map(({ Rule }) => Rule));
    await getButton(page, 'Clear brushes').click();
    expect(await getRuleTexts(page, title)).toHaveLength(allRows.length);
  });

  test("adds the paper's sample to the comparison as the command does", async () => {
    const page = await openTrackedPage(report, { fragment: 'view=compare' });
    await page.getByLabel('How many').selectOption('30');
    await getButton(page, 'Add the sample').click();
    await waitForIdle(page);
    const expected = runCliJson(['compare', baskets, ...MINING, '--with-samples', 30]);
    const edges = (await downloadCsv(page, 'Rule sets')).map((row) => [row['CG+ edges'], row['CG0 edges']].map(Number));
    expect(edges.at(-1)).toEqual([expected.correlated.edges.length, expected.uncorrelated.edges.length]);
    await expectValidPage(page, 'a comparison');
  });

  test('adds the rules that the filters keep to the comparison', async () => {
    const page = await openTrackedPage(report, { fragment: 'view=compare&nonRedundant=on' });
    await page.getByLabel('Or a sample of this one').selectOption('filtered');
    await getButton(page, 'Add the sample').click();
    await waitForIdle(page);
    const { rules, correlated } = runCliJson(['analyze', baskets, ...MINING, '--non-redundant']);
    const [, added] = await downloadCsv(page, 'Rule sets');
    expect(added).toMatchObject({ Rules: `${rules}`, 'CG+ edges': `${correlated.edges.length}` });
  });

  test('works by keyboard', async () => {
    const page = await openTrackedPage(report);
    await page.keyboard.press('Tab');
    for (const key of ['End', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
    await waitForIdle(page);
    expect(await page.locator(':focus[aria-selected="true"]').textContent()).toBe('Rules');
    const rule = page.locator('tbody button').first();
    await rule.press('Enter');
    await page.locator('aside:focus').waitFor();
    await waitForIdle(page);
    expect(await getPanel(page, 'Rank under each measure').locator('tbody tr').count()).toBe(36);
    await page.keyboard.press('Escape');
    await page.locator('tbody button:focus').waitFor();
    expect(await page.getByRole('complementary').count()).toBe(0);
  });

  test('ignores invalid URL parameters, and reports a corrupt payload', async () => {
    const fragment = 'view=rules&tau=x&sort=__proto__&columns=nope&page=1e9&detail=rule,99999999&method=1';
    expect(await getRuleTexts(await openTrackedPage(report, { fragment }), 'All rules')).not.toEqual([]);
    const html = readFileSync(report, 'utf8');
    writeFileSync(temp.path('cut.html'), html.replace(/(id="report">[^<]{2000})[^<]+/, '$1'));
    expect(await (await openTrackedPage(temp.path('cut.html'))).getByRole('alert').textContent()).toContain('corrupt');
  });
});

describe("users' labels", () => {
  const MARKUP = '</script><img src=x onerror=alert(1)>';
  const labels = [MARKUP, '=1+1', '__proto__', '<!--'];
  const lines = Array.from({ length: 60 }, (_, row) =>
    labels.filter((_, index) => row % (index + 2) > 0).concat('tea'),
  );

  test('stay text in the page, in a saved chart and in a saved table', async () => {
    const path = temp.path('labels.html');
    runCliJson(['analyze', temp.write('<b>.csv', Papa.unparse(lines)), '--shape', 'basket', '-o', path]);
    const page = await openTrackedPage(path, { fragment: 'view=rules&rules=best' });
    expect(await page.locator('tbody bdi').allTextContents()).toEqual(expect.arrayContaining(labels));
    expect(await page.locator('img').count()).toBe(0);
    expect(await page.title()).toBe('<b>.csv · Rulescope');

    const svg = String(await downloadFile(page, 'Save Items of the rules in view as SVG'));
    const parsed = await page.evaluate((text) => {
      const file = new DOMParser().parseFromString(text, 'image/svg+xml');
      return {
        text: file.documentElement.textContent,
        errors: file.querySelectorAll('img, script, parsererror').length,
      };
    }, svg);
    expect(parsed).toEqual({ text: expect.stringContaining(MARKUP), errors: 0 });
    const png = await downloadFile(page, 'Save Items of the rules in view as PNG');
    expect(png.subarray(1, 4).toString()).toBe('PNG');
    expect(png.readUInt32BE(16)).toBe(3 * Number(/ width="(\d+)"/.exec(svg)[1]));

    const texts = (await downloadCsv(page, 'Ranks of the best rules')).map(({ Rule }) => Rule);
    expect(texts.filter((text) => text.startsWith("'=1+1"))).not.toEqual([]);
    expect(texts.filter((text) => text.startsWith('='))).toEqual([]);
  });

  test('would not run or load anything even as markup, under the security policy', async () => {
    const { page } = await openUntrackedPage(report);
    // The image is on a server, since Firefox exempts local image files from the policy.
    const requestedUrls = [];
    await using server = createServer((request, response) => response.end(void requestedUrls.push(request.url)));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const directives = await page.evaluate(async (port) => {
      const waitForViolation = () =>
        new Promise((resolve) =>
          addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective), { once: true }),
        );
      document.body.append(Object.assign(document.createElement('script'), { textContent: 'globalThis.ran = true' }));
      const script = await waitForViolation();
      document.body.insertAdjacentHTML('beforeend', `<img src="http://127.0.0.1:${port}/image.png">`);
      return [script, await waitForViolation(), 'ran' in globalThis];
    }, server.address().port);
    await page.close();
    expect(directives).toEqual(['script-src-elem', 'img-src', false]);
    expect(requestedUrls).toEqual([]);
  });
});
