// Relevant interval rules against the published method in C++.
import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { computeGeometricMean, getDataPath, printTable, timeRulescope } from '../harness.js';
import { prepareComparison } from '../intervals/baseline.js';
import { generateTable } from '../workloads.js';

/** File, class, minimum count and modalities. A star marks the large searches, with over a million closed rules. */
const SEARCHES = [
  ['iris', 'versicolor', 1, 10],
  ['iris', 'versicolor', 1, 'all'],
  ['haberman', '2', 9, 10],
  ['haberman', '2', 1, 'all'],
  ['haberman', '1', 1, 'all'],
  ['vertebral-2c', 'Abnormal', 63, 10, '*'],
  ['vertebral-2c', 'Abnormal', 21, 10, '*'],
  ['vertebral-2c', 'Normal', 10, 10, '*'],
  ['vertebral-2c', 'Normal', 75, 'all', '*'],
  ['vertebral-3c', 'Hernia', 45, 'all', '*'],
  ['banknote', '1', 61, 10],
  ['banknote', '1', 61, 20, '*'],
  ['pima', '1', 108, 10],
  ['pima', '1', 27, 5],
];

async function benchmarkSearch(path, [positive, minCount, modalities, marker = '']) {
  const { options, baseline, timeSearch } = await prepareComparison(path, { positive, minCount, modalities });
  const [singleThread, allThreads] = [await timeSearch({ threads: 1 }), await timeSearch()];
  const thresholds = ['--min-count', minCount, '--max-fp-count', options.maxFpCount, '--modalities', modalities];
  const command = ['intervals', path, '--target', 'class', '--positive', positive, ...thresholds, '--json'];
  const processTiming = timeRulescope(command, { runs: 3 });
  assert.equal(JSON.parse(processTiming.stdout).rules, baseline.relevant);
  return {
    'data, class': `${basename(path, '.csv')}, ${positive} ${marker}`.trim(),
    'min count': minCount,
    modalities,
    closed: baseline.closed,
    relevant: baseline.relevant,
    'C++ ms': baseline.ms,
    'one thread ms': singleThread.ms,
    'all threads ms': allThreads.ms,
    'one thread, speedup': baseline.ms / singleThread.ms,
    speedup: baseline.ms / allThreads.ms,
    'C++ process s': baseline.seconds,
    'process s': processTiming.seconds,
  };
}

function summarizeSpeedups(searches, rows) {
  const [singleThread, allThreads] = ['one thread, speedup', 'speedup'].map((key) => rows.map((row) => row[key]));
  return {
    searches,
    'geometric mean': computeGeometricMean(allThreads),
    min: Math.min(...allThreads),
    'one thread, geometric mean': computeGeometricMean(singleThread),
    'one thread, min': Math.min(...singleThread),
  };
}

export async function runSuite() {
  const publicRows = [];
  for (const [name, ...setting] of SEARCHES)
    publicRows.push(await benchmarkSearch(getDataPath(`numeric/${name}.csv`), setting));
  const generated = await benchmarkSearch(await generateTable(100_000, 4), ['1', 7000, 10]);
  const title =
    'Every relevant rule with at most 10% false positives. Times in ms are the warm minimum, excluding reading';
  printTable(title, [...publicRows, generated]);
  const isLargeSearch = (row) => row['data, class'].endsWith('*');
  printTable('Speedup over C++', [
    summarizeSpeedups('starred', publicRows.filter(isLargeSearch)),
    summarizeSpeedups(
      'other real data',
      publicRows.filter((row) => !isLargeSearch(row)),
    ),
  ]);
}
