// Fitting a model of the next item, beside EASE. Each side is one process that reads the file.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDirectory, printTable, timeProcess, timeRulescope } from '../harness.js';
import { exportBasketSplits, installPeerEnvironment, splitsDirectory, suiteDirectory } from '../quality/splits.js';

const BASKET_SETS = ['bakery', 'market', 'groceries', 'retail'];
const RIDGES = [20, 200, 2000];
const RUN_OPTIONS = { runs: 5, maxTotalSeconds: 20 };

export function runSuite() {
  exportBasketSplits(BASKET_SETS);
  const pythonPath = join(installPeerEnvironment(), 'python');
  const modelPath = join(cacheDirectory, `item-model-${process.pid}.jsonl`);
  const rows = BASKET_SETS.map((name) => {
    const path = join(splitsDirectory, `${name}-train.dat`);
    const timeEase = (ridges) =>
      timeProcess(pythonPath, [join(suiteDirectory, 'fit-ease.py'), path, ...ridges], RUN_OPTIONS);
    const rulescope = timeRulescope(['fit', path, '-o', modelPath], RUN_OPTIONS);
    const [validated, unvalidated] = [timeEase(RIDGES), timeEase([RIDGES[1]])];
    return {
      baskets: name,
      'Rulescope s': rulescope.seconds,
      'EASE s': validated.seconds,
      speedup: validated.seconds / rulescope.seconds,
      'EASE with one ridge s': unvalidated.seconds,
      'Rulescope MB': rulescope.megabytes,
      'EASE MB': validated.megabytes,
    };
  });
  rmSync(modelPath);
  printTable('Fitting with validation, beside EASE with a validated ridge', rows);
}
