// Scores the default answers on held-out rows, beside the peers' stored results on the same splits.
// RULESCOPE_TASKS limits the tasks to a comma-separated list.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliPath } from '../harness.js';
import { exportBasketSplits, exportTableSplits, splitsDirectory, suiteDirectory } from '../quality/splits.js';

/** No method is tuned to the lists whose names start with "further". */
const TABLE_LISTS = ['tables.csv', 'further-tables.csv'];
const BASKET_LISTS = ['basket-peers.csv', 'further-basket-peers.csv'];
const TABLE_TASKS = ['subgroup', 'numeric', 'classifier', 'regression'];
const BASKET_TASKS = ['summary', 'recommendation'];

const isRequested = (task) => process.env.RULESCOPE_TASKS?.split(',').includes(task) ?? true;

function runComparison(script, task, list) {
  console.log(`\n${task}: ${list}\n`);
  const args = [join(suiteDirectory, script), cliPath, suiteDirectory, splitsDirectory, task, list];
  execFileSync(process.execPath, args, { stdio: 'inherit' });
}

export function runSuite() {
  for (const list of TABLE_LISTS) {
    if (TABLE_TASKS.some(isRequested)) exportTableSplits(list);
    for (const task of TABLE_TASKS.filter(isRequested)) runComparison('compare.mjs', task, list);
  }
  for (const list of BASKET_LISTS) {
    const lines = readFileSync(join(suiteDirectory, list), 'utf8').trim().split('\n').slice(1);
    if (BASKET_TASKS.some(isRequested)) exportBasketSplits([...new Set(lines.map((line) => line.split(',')[0]))]);
    for (const task of BASKET_TASKS.filter(isRequested)) runComparison('compare-baskets.mjs', task, list);
  }
}
