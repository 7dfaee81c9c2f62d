// User actions and assertions for the page tests.
import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import Papa from 'papaparse';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launchBrowser, openPage, waitForIdle } from '../support/browser.js';

/** Registers the hooks that run a browser for a test file. A console error or request in a tracked page fails its test. */
export function setUpBrowser() {
  let browser;
  const trackedPages = [];
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());
  afterEach(async () => {
    const faults = trackedPages.flatMap((opened) => opened.faults);
    await Promise.all(trackedPages.splice(0).map(({ page }) => page.close()));
    expect(faults, 'console errors and requests').toEqual([]);
  });
  return {
    openUntrackedPage: (path) => openPage(browser, path),
    async openTrackedPage(path, pageOptions) {
      const opened = await openPage(browser, path, pageOptions);
      trackedPages.push(opened);
      await waitForIdle(opened.page);
      return opened.page;
    },
  };
}

export const getButton = (page, name) => page.getByRole('button', { name, exact: true });
export const getPanel = (page, title) =>
  page.locator('.panel', { has: page.getByRole('heading', { name: title, exact: true }) });
export const getRuleTexts = (page, title) => getPanel(page, title).locator('tbody .rule').allTextContents();

export async function dropFile(page, name, content) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.fromBase64(file.base64)], file.name));
      return transfer;
    },
    { name, base64: Buffer.from(content).toString('base64') },
  );
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  await page.getByRole('heading', { name: 'How it was read' }).waitFor();
  await waitForIdle(page);
}

/** Sets fields of the opening form by option name, and expands the sections that contain them. */
export async function setOptions(page, options) {
  await waitForIdle(page);
  for (const [name, value] of Object.entries(options)) {
    if (name === 'target' && (await page.locator('[name="target"]').count()) === 0)
      await page.getByRole('radio', { name: /^What explains/ }).check();
    const field = page.locator(`.import-form [name="${name}"]`);
    const type = await field.evaluate((element) => {
      element.closest('details')?.setAttribute('open', '');
      return element.type;
    });
    if (type === 'checkbox') await field.setChecked(value);
    else if (type === 'select-one') await field.selectOption(String(value));
    else await field.fill(String(value));
    await field.blur();
  }
  await waitForIdle(page);
}

export async function waitForStudy(page) {
  await page.getByRole('tablist').waitFor({ timeout: 100_000 });
  await waitForIdle(page);
}

export async function downloadFile(page, name) {
  const [file] = await Promise.all([page.waitForEvent('download'), getButton(page, name).click()]);
  return readFileSync(await file.path());
}

export const downloadCsv = async (page, title) =>
  Papa.parse(String(await downloadFile(page, `Save ${title} as CSV`)).trim(), { header: true, comments: '#' }).data;

export async function selectViewMode(page, name) {
  await page.getByRole('radio', { name }).check();
  await waitForIdle(page);
}

/** Asserts that there is no alert, no horizontal overflow and no serious axe violation. */
export async function expectValidPage(page, label) {
  expect(await page.getByRole('alert').allTextContents(), label).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), label).toBeLessThanOrEqual(0);
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source);
  // A chart is one image to a screen reader, and its thousands of nodes would slow axe.
  const { violations } = await page.evaluate(() =>
    globalThis.axe.run({ exclude: '.chart svg > *' }, { preload: false, resultTypes: ['violations'] }),
  );
  const seriousViolations = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(
    seriousViolations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    label,
  ).toEqual([]);
}
