// State, history, focus and pointer input across the views.
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { showView, waitForIdle } from '../support/browser.js';
import { createTempDirectory, root, runCli, runCliJson } from '../support/cli.js';
import {
  downloadCsv,
  downloadFile,
  dropFile,
  getButton,
  getPanel,
  getRuleTexts,
  selectViewMode,
  setOptions,
  setUpBrowser,
  waitForStudy,
} from './support.js';

const temp = createTempDirectory();
const emptyPage = join(root, 'dist/workbench.html');
const report = temp.path('report.html');
const { openTrackedPage } = setUpBrowser();

/** `grade` is "high" exactly where `rooms` is at least 3 and `town` is one of the two rarest of 15. */
const HOUSES = [
  'rooms,town,age,grade',
  ...Array.from({ length: 900 }, (_, row) => {
    const [rooms, town] = [1 + (row % 5), Math.floor(row / 5) % 28];
    const name = town < 26 ? `t${town % 13}` : `rare${town}`;
    return [rooms, name, (row * 37) % 91, rooms >= 3 && town >= 26 ? 'high' : 'low'];
  }),
].join('\n');

beforeAll(() => {
  const baskets = temp.path('baskets.csv');
  runCli(['generate', '--transactions', 1000, '--items', 30, '--seed', 3, '-o', baskets]);
  runCliJson(['analyze', baskets, '--min-support', '2%', '--min-confidence', 0.3, '--no-validate', '-o', report]);
});

const openReport = (fragment, pageOptions) => openTrackedPage(report, { fragment, ...pageOptions });

/** Goes `delta` entries through the history. */
async function traverseHistory(page, delta) {
  await page.evaluate((steps) => {
    history.go(steps);
    return new Promise((resolve) => addEventListener('popstate', () => resolve(), { once: true }));
  }, delta);
  await waitForIdle(page);
}

/** Returns the text of the screen and the values of its controls. */
async function readScreen(page) {
  await waitForIdle(page);
  return page.evaluate(() => [
    document.querySelector('main').textContent,
    Array.from(document.querySelectorAll('input, select'), ({ value, checked }) => `${value} ${checked}`),
  ]);
}

/** Asserts that each of `actions` changes the screen, that one Back undoes it, and that one Forward repeats it. */
async function expectUndoable(page, actions) {
  const screens = [await readScreen(page)];
  for (const action of actions) {
    await action();
    screens.push(await readScreen(page));
    expect(screens.at(-1), `${action}`).not.toEqual(screens.at(-2));
  }
  for (const [index, action] of [...actions.entries()].reverse()) {
    await traverseHistory(page, -1);
    expect(await readScreen(page), `undo ${action}`).toEqual(screens[index]);
  }
  await traverseHistory(page, actions.length);
  expect(await readScreen(page)).toEqual(screens.at(-1));
}

async function mineHouses(options) {
  const page = await openTrackedPage(emptyPage);
  await dropFile(page, 'houses.csv', HOUSES);
  await setOptions(page, options);
  await getButton(page, 'Find rules').click();
  await waitForStudy(page);
  return page;
}

async function mineAgain(page, options) {
  await getButton(page, 'Options').click();
  await setOptions(page, options);
  await getButton(page, 'Find rules').click();
  await waitForStudy(page);
}

const getPagerText = (page) => waitForIdle(page).then(() => page.locator('.pager span').textContent());

describe('Back and Forward', () => {
  test('undo each action in the views, with typing and sliding as one action each', async () => {
    const page = await openReport('view=rules');
    await expectUndoable(page, [
      () => getButton(page, 'Next').click(),
      () => page.locator('th').getByRole('button', { name: 'Confidence' }).click(),
      () => page.getByRole('searchbox').pressSequentially('-> 1'),
      () => page.locator('tbody .rule').first().click(),
      () => page.keyboard.press('Escape'),
      () => selectViewMode(page, 'Best of a group'),
      async () => {
        for (const key of ['ArrowLeft', 'ArrowLeft']) await page.getByRole('slider').press(key);
      },
    ]);
  });

  test('restore the last position of a slider that was left at once', async () => {
    const page = await openReport('view=rules');
    await selectViewMode(page, 'Best of a group');
    await page.getByRole('slider').evaluate(async (slider) => {
      for (const value of [7, 6]) {
        slider.value = value;
        slider.dispatchEvent(new Event('input', { bubbles: true }));
        await Promise.resolve();
      }
      history.back();
      await new Promise((resolve) => addEventListener('popstate', resolve, { once: true }));
    });
    await traverseHistory(page, 1);
    expect(await page.getByRole('slider').inputValue()).toBe('6');
  });

  test('undo changes to the compared sets', async () => {
    const page = await openReport('view=compare');
    await expectUndoable(page, [
      () => getButton(page, 'Add the sample').click(),
      () => page.getByRole('button', { name: /^Remove Best/ }).click(),
    ]);
  });

  test('restore the form and the previous result, or the form of a discarded result', async () => {
    const page = await mineHouses({ minCount: 5 });
    await showView(page, 'Rules');
    const first = await readScreen(page);
    await mineAgain(page, { minCount: 10 });
    const second = await readScreen(page);
    expect(second).not.toEqual(first);
    await traverseHistory(page, -1);
    expect(await page.locator('[name="minCount"]').inputValue()).toBe('10');
    await traverseHistory(page, -2);
    expect(await readScreen(page)).toEqual(first);
    await traverseHistory(page, 3);
    expect(await readScreen(page)).toEqual(second);

    for (const minCount of [11, 12]) await mineAgain(page, { minCount });
    await traverseHistory(page, -9);
    expect(await page.locator('[name="minCount"]').inputValue()).toBe('5');
  });

  test('leave an example without mining it again', async () => {
    const page = await openTrackedPage(emptyPage);
    await expectUndoable(page, [
      () =>
        page
          .getByRole('button', { name: /^Iris/ })
          .click()
          .then(() => waitForStudy(page)),
    ]);
  });
});

describe('view state', () => {
  test('survives new options, except what refers to the old rules, and is reset for another file', async () => {
    const page = await mineHouses({ minCount: 5 });
    await page.evaluate(() => location.assign('#view=rules&tau=0.9&search=low&page=2&curve=3&groups=1-&detail=rule,4'));
    await mineAgain(page, { minCount: 10 });
    await page.waitForURL(/#view=rules&tau=0.9&search=low$/);
    await dropFile(page, 'other.csv', HOUSES);
    await getButton(page, 'Find rules').click();
    await waitForStudy(page);
    await page.waitForURL((url) => url.hash === '');
  });

  test('returns to the first page when a filter changes in another view', async () => {
    const page = await openReport('view=rules&page=2');
    expect(await getPagerText(page)).toMatch(/^21 to/);
    await selectViewMode(page, 'Grouped matrix');
    await page.getByLabel('Hide redundant rules').check();
    await selectViewMode(page, 'All rules');
    expect(await getPagerText(page)).toMatch(/^1 to/);
  });

  test('gives the grouped matrix the rules of the table', async () => {
    const page = await openReport('view=rules&where=lift>2&search=1');
    const [, ruleCount] = (await getPagerText(page)).split(' of ');
    await page.locator('th').getByRole('button', { name: 'Lift' }).click();
    await waitForIdle(page);
    const expected = await getRuleTexts(page, 'All rules');
    await selectViewMode(page, 'Grouped matrix');
    expect(await getPanel(page, 'Grouped matrix').locator('.caption').first().textContent()).toMatch(
      new RegExp(`^${ruleCount}\\.`),
    );
    expect(await getRuleTexts(page, 'Rules of this group')).toEqual(expected);
  });

  test('keeps a row that is being scored while another screen is open', async () => {
    const path = temp.path('model.html');
    runCliJson(['fit', temp.write('houses.csv', HOUSES), '--target', 'grade', '--no-validate', '-o', path]);
    const page = await openTrackedPage(path);
    await page.getByLabel('rooms', { exact: true }).fill('4');
    for (const name of ['Open', 'Back to the model']) await getButton(page, name).click();
    expect(await page.getByLabel('rooms', { exact: true }).inputValue()).toBe('4');
  });
});

test('an ambiguous item column is chosen with one click', async () => {
  const lines = Array.from({ length: 600 }, (_, line) => {
    const product = (line * 7) % 23;
    return `${1000 + Math.floor(line / 4)},C${product},product ${product % 21}`;
  });
  const page = await openTrackedPage(emptyPage);
  await dropFile(page, 'orders.csv', ['InvoiceNo,StockCode,Description', ...lines].join('\n'));
  await getButton(page, 'Set Item columns to Description').click();
  await waitForIdle(page);
  expect(await page.locator('.preview').textContent()).toContain('Items21');
});

test('the drawer does not move the view, and stays open when Escape closes a dialog', async () => {
  const page = await openReport('view=rules', { viewport: { width: 1600, height: 900 } });
  const getBoxes = () =>
    page
      .locator('.view .panel:not(aside *) td, .tabs')
      .evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().toJSON()));
  const before = await getBoxes();
  await page.locator('tbody .rule').first().click();
  await waitForIdle(page);
  expect(await getBoxes()).toEqual(before);
  await getButton(page, 'Save report').click();
  await page.getByRole('dialog').press('Escape');
  await waitForIdle(page);
  expect(await page.getByRole('complementary').count()).toBe(1);
});

test('a touch draws a brush as one action, and a tap clears it', async () => {
  const page = await openReport('view=rules&rules=best', { viewport: { width: 390, height: 844 } });
  const countRules = () => waitForIdle(page).then(() => page.locator('tbody .rule').count());
  const totalCount = await countRules();
  /** Returns whether the page kept the browser from scrolling. The first axis is followed for `fraction` of its length. */
  const dragByTouch = (fraction) =>
    page
      .locator('[data-axis]')
      .first()
      .evaluate(async (axis, share) => {
        const { x, y, width, height } = axis.getBoundingClientRect();
        const dispatchPointer = (type, offset) => {
          const [clientX, clientY] = width > height ? [x + width * (1 - offset), y + 9] : [x + 9, y + height * offset];
          const init = { bubbles: true, pointerType: 'touch', pointerId: 7, isPrimary: true, clientX, clientY };
          (axis.isConnected ? axis : document.body).dispatchEvent(new PointerEvent(type, init));
          return new Promise(requestAnimationFrame);
        };
        const isPrevented = !axis.dispatchEvent(new Event('touchstart', { bubbles: true, cancelable: true }));
        await dispatchPointer('pointerdown', 0);
        for (const offset of [share / 2, share]) await dispatchPointer('pointermove', offset);
        await dispatchPointer('pointerup', share);
        return isPrevented;
      }, fraction);
  expect(await dragByTouch(0.5)).toBe(true);
  const brushedCount = await countRules();
  expect(brushedCount).toBeGreaterThanOrEqual(10);
  expect(brushedCount).toBeLessThan(totalCount);
  await dragByTouch(0.005);
  expect(await countRules()).toBe(totalCount);
  await traverseHistory(page, -1);
  expect(await countRules()).toBe(brushedCount);
  await traverseHistory(page, -1);
  expect(await countRules()).toBe(totalCount);
});

test('the focus stays near a control that disappears or is disabled', async () => {
  const page = await openReport('view=rules&nonRedundant=on');
  const expectFocusIn = async (name, selector) => {
    await page.getByRole('button', { name }).first().press('Enter');
    await waitForIdle(page);
    const isInside = (container) => document.activeElement.matches(`:is(${container}, ${container} *):not(:disabled)`);
    expect(await page.evaluate(isInside, selector), name).toBe(true);
  };
  await expectFocusIn('Clear 1 filter', '.controls');
  await expectFocusIn('Last', '.pager');
  await expectFocusIn('Remove Lift', '.chips');
  await showView(page, 'Overview');
  await expectFocusIn('List all rules by', '.view');
  await showView(page, 'Compare');
  await expectFocusIn('Add the sample', '.panel');
  await expectFocusIn('Remove Best', '.panel');
  await expectFocusIn('Open', 'main');
  await expectFocusIn('Back to the rules', '#app');
});

test('the θ slider reaches and shows small values', async () => {
  const page = await openReport('view=correlation&theta=0.0004');
  const slider = page.getByRole('slider', { name: /^θ/ });
  for (const [key, expected] of [
    ['ArrowLeft', '0.00035'],
    ['ArrowLeft', '0.00032'],
    ['Home', '0'],
    ['End', '1'],
  ]) {
    await slider.press(key);
    expect(await slider.getAttribute('aria-valuetext')).toBe(expected);
    expect(await getPanel(page, 'Uncorrelated measures (CG0)').textContent()).toContain(`|ρ| ≤ ${expected}:`);
  }
});

test("the box picture opens on each rule's attributes, names its categories, and is saved as shown", async () => {
  const page = await mineHouses({ target: 'grade', positive: 'high' });
  await page.evaluate(() => location.assign('#view=rules&search=rooms,rare26'));
  await waitForIdle(page);
  const openRule = () =>
    page
      .locator('tbody .rule')
      .first()
      .click()
      .then(() => waitForIdle(page));
  const panel = getPanel(page, 'Box over the data');
  const getDescription = () => panel.getByRole('img').getAttribute('aria-label');
  await openRule();
  const description = await getDescription();
  await page.getByLabel('X axis').selectOption('age');
  await waitForIdle(page);
  expect(await getDescription()).not.toBe(description);
  expect(String(await downloadFile(page, 'Save Box over the data as SVG'))).toMatch(
    /aria-label="The box of .* on age and/,
  );
  await page.keyboard.press('Escape');
  await openRule();
  expect(await getDescription()).toBe(description);
  expect(await panel.locator('text').allTextContents()).toContain('rare26');
});

test('a saved table has the sorted column, and every number of its cells', async () => {
  const page = await openReport('view=rules&columns=support&sort=conviction');
  expect(await page.locator('th[aria-sort]').textContent()).toBe('Conviction');
  expect((await downloadCsv(page, 'All rules'))[0]).toHaveProperty('conviction');

  const path = temp.path('contrast.html');
  runCliJson(['contrast', temp.write('houses.csv', HOUSES), '--group', 'grade', '-o', path]);
  const [row] = await downloadCsv(await openTrackedPage(path), 'Single items that differ');
  const highCount = HOUSES.split('high').length - 1;
  expect(Object.values(row)).toEqual(expect.arrayContaining([`${highCount}`, `${900 - highCount}`]));
});
