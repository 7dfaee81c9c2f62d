import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { emulateDarkScheme, ensureFirefox, launchFirefox } from './firefox.js';

const require = createRequire(import.meta.url);

const findOnPath = (...names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((directory) => join(directory, name))).find(existsSync);

const runProgram = (program, ...args) =>
  execFileSync(program, args, { stdio: ['ignore', 2, 2], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });

const findInstalledChromium = () =>
  process.env.RULESCOPE_CHROMIUM ??
  findOnPath('chromium', 'chromium-browser', 'google-chrome') ??
  [chromium.executablePath()].find(existsSync);

/** Returns the path of Chromium. If there is none, installs it: with apt as root on Debian, else with Playwright. */
function ensureChromium() {
  if (findInstalledChromium()) return findInstalledChromium();
  const isDebian = existsSync('/etc/debian_version') && !existsSync('/etc/lsb-release');
  const isRoot = process.getuid?.() === 0;
  if (isDebian && isRoot) {
    runProgram('apt-get', 'update', '-qq');
    runProgram('apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-liberation');
  } else {
    const cli = join(dirname(require.resolve('playwright-core/package.json')), 'cli.js');
    runProgram(process.execPath, cli, 'install', '--no-shell', ...(isRoot ? ['--with-deps'] : []), 'chromium');
  }
  if (!findInstalledChromium())
    throw new Error('No Chromium could be installed. Set RULESCOPE_CHROMIUM to the path of one.');
  return findInstalledChromium();
}

const launchChromium = () =>
  chromium.launch({
    executablePath: ensureChromium(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });

/** Launches the browser of the Vitest project, or Chromium outside one. */
export const launchBrowser = () => (process.env.RULESCOPE_BROWSER === 'firefox' ? launchFirefox() : launchChromium());

/** Vitest's global set-up: installs the browser of `project` once, before its test files run in parallel. */
export const setup = (project) => void (project.name === 'firefox' ? ensureFirefox() : ensureChromium());

/** Opens a local file. `faults` collects every console error, uncaught error and request. */
export async function openPage(browser, path, { fragment = '', prepare, ...pageOptions } = {}) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 800 }, ...pageOptions });
  const url = pathToFileURL(path).href;
  const faults = [];
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('request', (request) => {
    if (!/^(blob|data):/.test(request.url()) && request.url().split('#')[0] !== url) faults.push(request.url());
  });
  if (browser.browserType().name() === 'firefox' && pageOptions.colorScheme === 'dark') await emulateDarkScheme(page);
  await prepare?.(page);
  await page.goto(`${url}#${fragment}`);
  return { page, faults };
}

/** Waits until no query is pending and every chart is rendered. */
export function waitForIdle(page) {
  return page.evaluate(async () => {
    for (let idleFrameCount = 0; idleFrameCount < 3;) {
      await new Promise(requestAnimationFrame);
      idleFrameCount = document.querySelector('.busy, [aria-busy="true"], .chart:empty') ? 0 : idleFrameCount + 1;
    }
  });
}

export async function showView(page, name) {
  await page.getByRole('tab', { name, exact: true }).click();
  await waitForIdle(page);
}
