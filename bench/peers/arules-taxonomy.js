import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { cacheDirectory, getPeerScriptPath, installPeerProgram } from '../harness.js';

const runScript = (args) =>
  execFileSync(installPeerProgram('Rscript'), [getPeerScriptPath('arules-taxonomy.R'), ...args.map(String)], {
    encoding: 'utf8',
  });

/** Writes the Groceries of arules and the category of each item. Returns the two paths. */
export function exportGroceries(directory = cacheDirectory) {
  const paths = {
    baskets: join(directory, 'arules-groceries.csv'),
    taxonomy: join(directory, 'arules-groceries-taxonomy.csv'),
  };
  runScript(['groceries', paths.baskets, paths.taxonomy]);
  return paths;
}

/** Returns the number of rules that arules finds across levels, and its seconds from reading to filtering. */
export const mineWithArules = ({ baskets, taxonomy }, minCount, minConfidence, rulesPath) =>
  JSON.parse(runScript(['mine', baskets, taxonomy, minCount, minConfidence, ...(rulesPath ? [rulesPath] : [])]));
