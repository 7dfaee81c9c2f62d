// node scripts/capture-screenshot.js   Retakes the manual's screenshot from the current build.
import { execFileSync } from 'node:child_process';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchBrowser, openPage, waitForIdle } from '../test/support/browser.js';

process.chdir(`${import.meta.dirname}/..`);
using directory = mkdtempDisposableSync(join(tmpdir(), 'rulescope-'));
const reportPath = join(directory.path, 'report.html');
execFileSync(process.execPath, ['dist/cli.cjs', 'analyze', 'examples/sales.csv', '-o', reportPath]);

await using browser = await launchBrowser();
const { page } = await openPage(browser, reportPath, { viewport: { width: 1280, height: 900 } });
await page.locator('.verdict').waitFor();
await waitForIdle(page);
await page.screenshot({ path: 'docs/images/workbench.png' });
