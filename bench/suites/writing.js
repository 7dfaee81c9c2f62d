// Writes large results, beside the build at RULESCOPE_BASELINE and beside writing as many bytes with no formatting.
import { closeSync, mkdtempSync, openSync, rmSync, statSync, writeSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as current from '../../dist/node.js';
import { cacheDirectory, getDataPath, printTable, timeCall } from '../harness.js';

const ONE_RUN = { runs: 1, warmUps: 0 };
const WORKLOADS = [
  { file: 'mushroom', content: 'rules', options: { minCount: 407, minConfidence: 0.9 } },
  { file: 'T10I4D100K', content: 'rules', options: { minCount: 5, minConfidence: 0.5 } },
  { file: 'chess', content: 'itemsets', options: { minCount: 1300 } },
];

/** Mines with `build` and times only the writing. A new result has no cached contingency tables. */
async function timeWriting(build, { file, content, options }, path) {
  const [mine, write] =
    content === 'rules' ? [build.mine, build.writeRules] : [build.mineItemsets, build.writeItemsets];
  const result = await mine(await build.read(getDataPath(`fimi/${file}.dat`)), options);
  const { seconds } = await timeCall(() => write(result, path), ONE_RUN);
  const byteCount = statSync(path).size;
  rmSync(path);
  return { size: result.size, seconds, byteCount };
}

function writeBytes(path, byteCount) {
  const [descriptor, chunk] = [openSync(path, 'w'), Buffer.alloc(2 ** 20, 'x')];
  for (let offset = 0; offset < byteCount; offset += chunk.length) writeSync(descriptor, chunk);
  closeSync(descriptor);
}

export async function runSuite() {
  const baselineRoot = process.env.RULESCOPE_BASELINE;
  const baseline = baselineRoot && (await import(resolve(baselineRoot, 'dist/node.js')));
  const directory = mkdtempSync(join(cacheDirectory, 'writing-'));
  const rows = [];
  try {
    for (const workload of WORKLOADS) {
      for (const format of ['csv', 'jsonl', 'parquet']) {
        const path = join(directory, `output.${format}`);
        const peer = baseline && (await timeWriting(baseline, workload, path));
        const result = await timeWriting(current, workload, path);
        const raw = await timeCall(() => writeBytes(path, result.byteCount), ONE_RUN);
        rmSync(path);
        rows.push({
          Result: `${result.size.toLocaleString('en')} ${workload.content} of ${workload.file}`,
          Format: format,
          MB: Math.round(result.byteCount / 1e6),
          'Write s': result.seconds,
          'Same bytes s': raw.seconds,
          'Baseline s': peer?.seconds,
          Speedup: peer && peer.seconds / result.seconds,
        });
      }
    }
  } finally {
    rmSync(directory, { recursive: true });
  }
  printTable('Writing a result that is in memory, one run each', rows);
}
