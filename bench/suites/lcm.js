// Frequent, closed and maximal itemsets against LCM 5.3, whose program RULESCOPE_LCM names. Both sides write a file.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  cacheDirectory,
  computeGeometricMean,
  computeMedian,
  getDataPath,
  printTable,
  timeProcess,
  timeRulescope,
} from '../harness.js';
import { generateBaskets } from '../workloads.js';

const ROUND_COUNT = 3;
const LCM_MODES = { frequent: 'Ff_', closed: 'Cf_', maximal: 'Mf_' };

/** Settings of `rulescope generate` for data that no other suite uses. */
const GENERATED_DATA = {
  T20I6D200K: { transactions: 200_000, items: 1000, patterns: 2000, 'basket-size': 20, 'pattern-size': 6, seed: 21 },
  T30I10D20K: { transactions: 20_000, items: 100, patterns: 100, 'basket-size': 30, 'pattern-size': 10, seed: 22 },
  T5I3D1M: { transactions: 1_000_000, items: 20_000, patterns: 10_000, 'basket-size': 5, 'pattern-size': 3, seed: 23 },
};

const WORKLOADS = [
  ['mushroom', 'frequent', 300],
  ['chess', 'frequent', 1300],
  ['adult', 'frequent', 20],
  ['retail', 'frequent', 9],
  ['T10I4D100K', 'frequent', 10],
  ['chess', 'closed', 1300],
  ['mushroom', 'closed', 10],
  ['retail', 'closed', 3],
  ['adult', 'maximal', 20],
  ['T20I6D200K', 'frequent', 300],
  ['T20I6D200K', 'closed', 300],
  ['T20I6D200K', 'maximal', 500],
  ['T30I10D20K', 'frequent', 1600],
  ['T30I10D20K', 'closed', 1600],
  ['T30I10D20K', 'maximal', 2000],
  ['T5I3D1M', 'frequent', 10],
  ['T5I3D1M', 'closed', 10],
  ['T5I3D1M', 'maximal', 10],
];

/** Counts the lines of LCM's output, less that of the empty itemset, which starts with its count in parentheses. */
function countLcmItemsets(path) {
  const bytes = readFileSync(path);
  let count = 0;
  for (let start = 0; start < bytes.length; start = bytes.indexOf('\n', start) + 1) {
    if (!/^ ?\(/.test(bytes.latin1Slice(start, Math.min(start + 2, bytes.length)))) count++;
  }
  return count;
}

async function compareWorkload([name, kind, minCount], lcmPath, directory) {
  const path = name in GENERATED_DATA ? await generateBaskets(GENERATED_DATA[name]) : getDataPath(`fimi/${name}.dat`);
  const [outputPath, peerOutputPath] = [join(directory, 'itemsets.csv'), join(directory, 'itemsets.txt')];
  const args = ['mine', path, '--itemsets', kind, '--min-count', minCount, '-o', outputPath, '--json'];
  const rounds = Array.from({ length: ROUND_COUNT }, () => {
    const peer = timeProcess(lcmPath, [LCM_MODES[kind], path, minCount, peerOutputPath], { runs: 1 });
    const [count, peerByteCount] = [countLcmItemsets(peerOutputPath), statSync(peerOutputPath).size];
    rmSync(peerOutputPath);
    const result = timeRulescope(args, { runs: 1 });
    const byteCount = statSync(outputPath).size;
    rmSync(outputPath);
    assert.equal(JSON.parse(result.stdout).itemsets, count, `${name}, ${kind}`);
    return { count, byteCount, peerByteCount, seconds: result.seconds, peerSeconds: peer.seconds };
  });
  const [seconds, peerSeconds] = ['seconds', 'peerSeconds'].map((key) =>
    computeMedian(rounds.map((round) => round[key])),
  );
  return {
    Data: name,
    Kind: kind,
    Count: minCount,
    Itemsets: rounds[0].count,
    'Rulescope MB': rounds[0].byteCount / 1e6,
    'LCM MB': rounds[0].peerByteCount / 1e6,
    'Rulescope s': seconds,
    'LCM s': peerSeconds,
    Speedup: peerSeconds / seconds,
  };
}

export async function runSuite() {
  const lcmPath = process.env.RULESCOPE_LCM;
  if (!lcmPath) return console.log('\nSkipped: set RULESCOPE_LCM to the path of the LCM 5.3 program.');
  const directory = mkdtempSync(join(cacheDirectory, 'lcm-'));
  const rows = [];
  try {
    for (const workload of WORKLOADS) rows.push(await compareWorkload(workload, lcmPath, directory));
  } finally {
    rmSync(directory, { recursive: true });
  }
  const speedup = computeGeometricMean(rows.map((row) => row.Speedup));
  printTable(`Whole process, with the output file. Geometric mean: ${speedup.toFixed(2)}`, rows);
}
