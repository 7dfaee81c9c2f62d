// Load, interaction and mining latency of the page, in headless Chromium without a GPU.
import assert from 'node:assert/strict';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { launchBrowser, openPage, showView, waitForIdle } from '../../test/support/browser.js';
import { cacheDirectory, computeMedian, getDataPath, printTable, projectRoot, timeRulescope } from '../harness.js';

const PAPER_WORKLOAD = {
  name: "The paper's mushroom rules",
  file: 'paper/mushroom-expanded.csv',
  flags:
    '--ignore-columns=veil-type --missing= --min-count=1000 --max-length=4 --min-confidence=0 --max-consequent=all',
};
const ADULT = { name: 'adult', file: 'fimi/adult.dat', flags: '--min-count=98 --min-confidence=0.8' };
/** A million rules with the most distinct count tables, which is the hard case for the page. */
const CHESS = { name: 'chess', file: 'fimi/chess.dat', flags: '--min-count=1918 --min-confidence=0.9' };
const REPORTS = [
  { ...PAPER_WORKLOAD, rules: 123_228 },
  { ...ADULT, rules: 1_181_889 },
  { ...CHESS, rules: 1_592_866 },
];
const MINING_WORKLOADS = [
  { name: 'Groceries, no options', file: 'basket/groceries.csv', flags: '' },
  { name: 'wine, interval rules', file: 'numeric/wine.csv', flags: '--target=class' },
  PAPER_WORKLOAD,
  ADULT,
];
const OPEN_COUNT = 3;
const TAUS = Array.from({ length: 21 }, (_, step) => (95 - step) / 100);
const PAIRS = ['lift,support', 'confidence,conviction', 'kappa,cosine', 'ii,lift', 'tic,ipee'];
const ORDERS = ['lift', 'confidence', 'support', 'conviction', 'ii', 'lift&order=worst', 'lift&page=5000'];
const FILTERS = [
  'where=lift>=1.05',
  'where=confidence>0.95',
  'maxLength=3',
  'search=1',
  'nonRedundant=on',
  'alpha=0.05',
];

/** Runs in the page before its own script. */
function instrumentPage() {
  globalThis.longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: 'longtask' });
  /** Resolves to the time of the first painted frame with no pending work. */
  globalThis.waitForPaint = async () => {
    const waitForFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    do await waitForFrame();
    while (
      document.querySelector('.busy, [aria-busy="true"], .chart:empty, #app:empty') ||
      !document.querySelector('main')
    );
    return performance.now();
  };
  globalThis.openTime = waitForPaint();
}

const openInstrumentedPage = (browser, path) =>
  openPage(browser, path, { prepare: (page) => page.addInitScript(instrumentPage) });

/** Sets the URL fragment to `prefix` plus each suffix. Returns the milliseconds until each result is painted. */
async function timeStates(page, prefix, suffixes) {
  const times = new Map();
  for (const suffix of suffixes) {
    const time = await page.evaluate(async (text) => {
      const startTime = performance.now();
      history.replaceState(null, '', `#${text}`);
      dispatchEvent(new PopStateEvent('popstate'));
      return (await waitForPaint()) - startTime;
    }, prefix + suffix);
    times.set(suffix, time);
    assert.deepEqual(await page.getByRole('alert').allTextContents(), []);
  }
  return times;
}

async function timeTau(page) {
  const times = new Map();
  for (const tau of TAUS) {
    const time = await page.getByRole('slider', { name: /^τ/ }).evaluate(async (input, value) => {
      const startTime = performance.now();
      input.value = value;
      input.dispatchEvent(new Event('input', { bubbles: true }));
      return (await waitForPaint()) - startTime;
    }, tau);
    times.set(tau, time);
    assert.equal(await page.getByText(`Joined where |ρ| ≥ ${tau}:`).count(), 1);
  }
  return times;
}

function formatTimes(times, includesWorstState = false) {
  const [worst, longest] = [...times].reduce((a, b) => (b[1] > a[1] ? b : a));
  return `${Math.round(computeMedian([...times.values()]))} (${Math.round(longest)}${includesWorstState ? `: ${worst}` : ''})`;
}

async function getLongestTask({ page, faults }) {
  const tasks = await page.evaluate(() => longTasks.map(({ duration }) => duration));
  assert.deepEqual(faults, []);
  await page.close();
  return tasks.length > 0 ? Math.max(...tasks) : 'under 50';
}

function runAnalyze({ file, flags }, path) {
  const args = ['analyze', getDataPath(file), ...flags.split(' ').filter(Boolean), '--json', '-o', path];
  const { seconds, stdout } = timeRulescope(args, { runs: 1 });
  return { seconds, ...JSON.parse(stdout) };
}

async function timeReport(browser, report, path) {
  const { rules, tables } = runAnalyze(report, path);
  assert.equal(rules, report.rules);
  const openTimes = new Map();
  for (let run = 0; run < OPEN_COUNT; run++) {
    const { page } = await openInstrumentedPage(browser, path);
    openTimes.set(run, await page.evaluate(() => openTime));
    await page.close();
  }

  const session = await openInstrumentedPage(browser, path);
  const { page } = session;
  await waitForIdle(page);
  await showView(page, 'Correlation');
  const tau = await timeTau(page);
  const scatter = await timeStates(page, 'view=correlation&detail=pair,', PAIRS);
  await showView(page, 'Rules');
  assert.equal(await page.getByText(`1 to 20 of ${rules.toLocaleString('en')} rules`).count(), 1);
  const sort = await timeStates(page, 'view=rules&sort=', ORDERS);
  const filter = await timeStates(page, 'view=rules&', FILTERS);
  const others = await timeStates(page, 'view=', [
    ...['rules=best', 'rules=consensus', 'rules=pareto', 'detail=rule,0'].map((viewState) => `rules&${viewState}`),
    ...['', '&groups=-0', '&groups=-0,0-'].map((groups) => `rules&rules=matrix${groups}`),
    ...['set', 'sensitivity', 'compare', 'overview'],
  ]);
  return {
    Report: report.name,
    Rules: rules,
    'Distinct tables': tables,
    MB: statSync(path).size / 1e6,
    'Overview complete': formatTimes(openTimes),
    'Move τ': formatTimes(tau),
    Sort: formatTimes(sort, true),
    Filter: formatTimes(filter, true),
    Scatterplot: formatTimes(scatter),
    'Other views': formatTimes(others, true),
    'Longest task': await getLongestTask(session),
  };
}

async function setOption(page, flag) {
  const [, name, value] = /--(.*?)=(.*)/.exec(flag);
  const field = page.locator(`[name="${name.replace(/-(.)/g, (_, letter) => letter.toUpperCase())}"]`);
  if (await field.evaluate(({ tagName }) => tagName === 'SELECT')) await field.selectOption(value);
  else await field.fill(value || "''");
  await field.blur();
}

/** Times the selection of `dataPath` to its preview, and the submission of `question` to the complete result. */
export async function timeTask(browser, dataPath, question, flags) {
  const session = await openInstrumentedPage(browser, join(projectRoot, 'dist/workbench.html'));
  const { page } = session;
  await page.evaluate(() => {
    const startTiming = (event) => (globalThis.timing = waitForPaint().then((now) => now - event.timeStamp));
    addEventListener('change', (event) => event.target.type === 'file' && startTiming(event), true);
    addEventListener('submit', startTiming);
  });
  await page.locator('input[type="file"]').setInputFiles(dataPath);
  const readMilliseconds = await page.evaluate(() => timing);
  await page.getByRole('radio', { name: question }).check();
  await page.locator('details').evaluateAll((sections) => sections.map((section) => section.setAttribute('open', '')));
  for (const flag of flags) await setOption(page, flag);
  await page.locator('button[type="submit"]').click();
  const taskMilliseconds = await page.evaluate(() => timing);
  assert.equal(await page.locator('.import-form').count(), 0);
  return { ...session, readMilliseconds, taskMilliseconds };
}

async function timeMining(browser, workload, path) {
  const { rules, seconds } = runAnalyze(workload, path);
  const question = workload.flags.includes('--target') ? /^What explains/ : /^What goes together/;
  const session = await timeTask(
    browser,
    getDataPath(workload.file),
    question,
    workload.flags.split(' ').filter(Boolean),
  );
  const { page, readMilliseconds, taskMilliseconds } = session;
  assert.match(await page.locator('.about').textContent(), new RegExp(` ${rules.toLocaleString('en')} `));
  return {
    Data: workload.name,
    Rules: rules,
    'Read and preview': Math.round(readMilliseconds),
    'Mine, study and show': Math.round(taskMilliseconds),
    'The command, to a report': Math.round(1000 * seconds),
    'Longest task': await getLongestTask(session),
  };
}

export async function runSuite() {
  const path = join(cacheDirectory, `report-${process.pid}.html`);
  const browser = await launchBrowser();
  const printBenchmark = async (title, workloads, measure) => {
    const rows = [];
    for (const workload of workloads) rows.push(await measure(browser, workload, path));
    printTable(title, rows);
  };
  try {
    const title = `A report in Chromium ${browser.version()}: milliseconds, as the median (and the maximum)`;
    await printBenchmark(title, REPORTS, timeReport);
    await printBenchmark('Mining in the page, on one thread: milliseconds', MINING_WORKLOADS, timeMining);
  } finally {
    await browser.close();
    rmSync(path, { force: true });
  }
}
