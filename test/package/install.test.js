// Installs the committed package as a user would, outside the checkout.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { rolldown } from 'rolldown';
import { beforeAll, describe, expect, it } from 'vitest';
import { createTempDirectory, root } from '../support/cli.js';

const tempDirectory = createTempDirectory();
const cloneDirectory = tempDirectory.path('clone');

/** The environment without the variables that the enclosing `npm run` sets. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle)|^npm_config_local/.test(name)),
);
const runProgram = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
const getBinPath = (name) => join(root, 'node_modules/.bin', name);

const PROGRAM = `
import { analyze, mine, type RuleSet } from 'rulescope';

const rules: RuleSet = await mine([['oat', 'rye'], ['oat', 'rye'], ['oat'], ['fig']], { minConfidence: 1 });
const { transactions } = await analyze(rules);
// @ts-expect-error The types must be real ones, not "any".
rules.size.toUpperCase;
console.log(rules.rule(0).text, transactions);
`;

function createProject(name, source) {
  const directory = tempDirectory.path(name);
  mkdirSync(directory);
  writeFileSync(join(directory, 'package.json'), '{ "type": "module", "private": true }');
  writeFileSync(join(directory, 'program.ts'), PROGRAM);
  runProgram(directory, 'npm', 'install', source);
  return directory;
}

let demoOutput;
let tarball;

beforeAll(() => {
  runProgram(root, 'git', 'clone', '--quiet', root, cloneDirectory);
  demoOutput = runProgram(cloneDirectory, 'npm', 'start');
  runProgram(cloneDirectory, 'npm', 'pack', '--pack-destination', tempDirectory.directory);
  tarball = tempDirectory.path(readdirSync(tempDirectory.directory).find((name) => name.endsWith('.tgz')));
});

it('runs the demo in a fresh clone with one command', () => {
  expect(demoOutput).toMatch(/Rules to read first[\s\S]*36 measures rank the /);
  expect(existsSync(join(cloneDirectory, 'rulescope-demo.html'))).toBe(true);
});

it('passes publint and attw', () => {
  expect(runProgram(root, getBinPath('publint'), 'run', tarball, '--strict')).toMatch(/All good/);
  expect(
    runProgram(root, getBinPath('attw'), tarball, '--profile', 'esm-only', '--format', 'ascii', '--no-emoji'),
  ).toMatch(/node16 \(from ESM\): OK/);
});

describe.each([
  ['the tarball', () => tarball],
  ['a git URL', () => `git+${pathToFileURL(cloneDirectory)}`],
])('installed from %s', (name, source) => {
  let directory;
  const runInstalledCli = (...args) => runProgram(directory, join(directory, 'node_modules/.bin/rulescope'), ...args);
  beforeAll(() => {
    directory = createProject(name.replaceAll(' ', '-'), source());
  });

  it('runs the command, with the formats that load on demand', () => {
    expect(runInstalledCli('demo')).toMatch(/Rules to read first[\s\S]*36 measures rank the /);
    expect(existsSync(join(directory, 'rulescope-demo.html'))).toBe(true);
    runInstalledCli('generate', '-o', 'baskets.dat');
    const { rules } = JSON.parse(runInstalledCli('mine', 'baskets.dat', '--json', '-o', 'rules.parquet'));
    expect(JSON.parse(runInstalledCli('analyze', 'rules.parquet', '--json')).rules).toBe(rules);
  });

  it('compiles and runs in a TypeScript project', () => {
    runProgram(directory, getBinPath('tsc'), '--strict', '--module', 'nodenext', '--target', 'es2022', 'program.ts');
    expect(runProgram(directory, process.execPath, 'program.js')).toBe('rye → oat 4\n');
  });

  it('bundles for a browser, with no unresolved imports', async () => {
    const unresolvedImports = [];
    const onLog = (_level, { code, message }) => code === 'UNRESOLVED_IMPORT' && unresolvedImports.push(message);
    const bundle = await rolldown({ input: join(directory, 'program.ts'), cwd: directory, platform: 'browser', onLog });
    await bundle.write({ dir: join(directory, 'bundle') });
    expect(unresolvedImports).toEqual([]);
    expect(runProgram(directory, process.execPath, 'bundle/program.js')).toBe('rye → oat 4\n');
  });
});
