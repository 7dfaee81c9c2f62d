import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDirectory, getDataPath } from '../harness.js';

export const suiteDirectory = import.meta.dirname;
export const splitsDirectory = join(cacheDirectory, 'quality-splits');
const environmentDirectory = join(cacheDirectory, 'quality-env');

/** Installs the peers if necessary, and returns the directory of their programs. */
export function installPeerEnvironment() {
  execFileSync('bash', [join(suiteDirectory, 'install.sh'), environmentDirectory], { stdio: 'inherit' });
  return join(environmentDirectory, 'bin');
}

/** Runs a script of this directory with the peers' `python` or `Rscript`, and returns its standard output. */
export function runPeerScript(program, script, ...args) {
  const binDirectory = installPeerEnvironment();
  return execFileSync(join(binDirectory, program), [join(suiteDirectory, script), ...args], {
    encoding: 'utf8',
    env: { ...process.env, PATH: `${binDirectory}:${process.env.PATH}` },
  });
}

/** Writes the training and test files of the tables in `tableList`, such as `tables.csv`. */
export function exportTableSplits(tableList) {
  runPeerScript('Rscript', 'export-splits.R', join(suiteDirectory, tableList), splitsDirectory);
}

/** Writes the training, test and query files of the basket sets `names`, unless they exist. */
export function exportBasketSplits(names) {
  if (names.every((name) => existsSync(join(splitsDirectory, `${name}-hidden.txt`)))) return;
  const basketDirectory = join(cacheDirectory, 'quality-baskets');
  runPeerScript('python', 'export-baskets.py', basketDirectory, getDataPath(''));
  const sets = names.map((name) => `${name}=${join(basketDirectory, name)}.dat`);
  runPeerScript('python', 'basket-peers.py', splitsDirectory, ...sets);
}
