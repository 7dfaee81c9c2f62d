import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll } from 'vitest';

export const root = resolve(import.meta.dirname, '../..');
export const cliPath = join(root, 'dist/cli.cjs');

/** Runs the built command. */
export function runCli(args, options = {}) {
  const settings = { encoding: 'utf8', maxBuffer: 2 ** 29, cwd: root, ...options };
  const { status, stdout, stderr } = spawnSync(process.execPath, [cliPath, ...args.map(String)], settings);
  return { status, stdout, stderr };
}

/** Runs the built command with `--json`, which must succeed, and returns the summary. */
export function runCliJson(args, options) {
  const { status, stdout, stderr } = runCli([...args, '--json'], options);
  if (status !== 0) throw new Error(`rulescope ${args.join(' ')} exited with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Creates a directory that is removed after the test file. Call it at the top level. */
export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'rulescope-'));
  afterAll(() => rmSync(directory, { recursive: true, force: true }));
  const path = (name) => join(directory, name);
  const write = (name, contents) => {
    writeFileSync(path(name), contents);
    return path(name);
  };
  return { directory, path, write };
}

/** Returns the path of a public data set, which the repository does not hold. Only the reference and Spark suites use these. */
export function getDataPath(name) {
  const path = resolve(root, process.env.RULESCOPE_DATA ?? '../shared/data', name);
  if (!existsSync(path))
    throw new Error(`${path} is missing. Set RULESCOPE_DATA to the directory of public data sets.`);
  return path;
}
