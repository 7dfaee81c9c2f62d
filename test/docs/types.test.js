import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, it } from 'vitest';
import { createTempDirectory, root } from '../support/cli.js';

const temp = createTempDirectory();
const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)];

it("compiles the manual's programs as strict TypeScript", () => {
  mkdirSync(temp.path('node_modules'));
  symlinkSync(root, temp.path('node_modules/rulescope'));
  const programs = pages
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) =>
      [...readFileSync(join(root, page), 'utf8').matchAll(/^```js\n(.*?)^```/gms)].map(([, code], index) =>
        temp.write(`${basename(page, '.md')}-${index + 1}.mts`, code),
      ),
    );
  expect(programs.length).toBeGreaterThan(5);
  const flags = ['--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2022'];
  const { status, stdout } = spawnSync(join(root, 'node_modules/.bin/tsc'), [...flags, ...programs], {
    cwd: temp.directory,
    encoding: 'utf8',
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});
