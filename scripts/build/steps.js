import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { bundleBrowser, bundleNode } from './bundle.js';
import { compileKernels } from './kernels.js';
import { writeNotices } from './notices.js';
import { buildWorkbench } from './workbench.js';

const steps = {
  clean: () => rmSync('dist', { recursive: true, force: true }),
  kernels: compileKernels,
  node: bundleNode,
  browser: bundleBrowser,
  workbench: buildWorkbench,
  types: () =>
    execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.types.json'], {
      stdio: 'inherit',
    }),
  notices: writeNotices,
};

export async function build(names = []) {
  for (const name of names.length > 0 ? names : Object.keys(steps)) await steps[name]();
}
