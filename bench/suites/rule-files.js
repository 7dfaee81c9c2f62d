// Writes and reads a million rules in every format, against arules' write().
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { conditionText, mine, mineItemsets, read, writeItemsets, writeRules } from '../../dist/node.js';
import {
  cacheDirectory,
  getDataPath,
  getPeerScriptPath,
  installPeerProgram,
  printTable,
  timeCall,
} from '../harness.js';

const WORKLOAD = { file: 'fimi/adult.dat', minCount: 98, minConfidence: 0.8 };
const ONE_RUN = { runs: 1, warmUps: 0 };

/** Returns a checksum of the rules' items and counts that is independent of rule and item order. */
function computeChecksum(rules) {
  const { parent, condition, conditions } = rules.sides;
  const conditionHashes = conditions.map(
    (item) => Math.imul(Number(conditionText(item)) + 1, 0x9e3779b1) ** 2 % 2 ** 31,
  );
  const sideHashes = new Int32Array(parent.length);
  for (let side = 1; side < parent.length; side++)
    sideHashes[side] = sideHashes[parent[side]] + conditionHashes[condition[side]];
  let sum = 0;
  for (let rule = 0; rule < rules.size; rule++) {
    const parts = [
      sideHashes[rules.antecedent[rule]],
      sideHashes[rules.consequent[rule]],
      ...Object.values(rules.counts(rule)),
    ];
    sum = (sum + parts.reduce((hash, part) => Math.imul(hash ^ (hash >>> 15) ^ part, 0x85ebca77), 1)) | 0;
  }
  return `${rules.size}:${sum}`;
}

/** Writes `rules` in mlxtend's layout, which has no n and no counts. */
async function writeAsMlxtend(rules, path) {
  const formatFrozenset = (side) => `"frozenset({${side.map((item) => `'${conditionText(item)}'`).join(', ')}})"`;
  function* generateChunks() {
    let chunk = 'antecedents,consequents,antecedent support,consequent support,support,confidence,lift\n';
    for (const { antecedent, consequent, n, na, nb, nab } of rules) {
      chunk += `${[formatFrozenset(antecedent), formatFrozenset(consequent), na / n, nb / n, nab / n, nab / na, nab / na / (nb / n)]}\n`;
      if (chunk.length < 1e6) continue;
      yield chunk;
      chunk = '';
    }
    yield chunk;
  }
  await writeFile(path, generateChunks());
}

export async function runSuite() {
  const { file, minCount, minConfidence } = WORKLOAD;
  const directory = mkdtempSync(join(cacheDirectory, 'rule-files-'));
  const baskets = await read(getDataPath(file));
  const rules = await mine(baskets, { minCount, minConfidence });
  const expected = computeChecksum(rules);
  const rows = [];

  /** Times reading `path`, verifies its checksum, records a table row and deletes the file. */
  async function recordFile(label, path, writeSeconds, { peerSeconds, readsBack = true } = {}) {
    const reading = readsBack ? await timeCall(() => read(path), ONE_RUN) : undefined;
    if (reading) assert.equal(computeChecksum(reading.result), expected, label);
    const megabytes = Math.round(statSync(path).size / 1e6);
    rows.push({
      file: label,
      MB: megabytes,
      'write s': writeSeconds,
      'ratio to arules': peerSeconds && writeSeconds / peerSeconds,
      'read s': reading?.seconds,
    });
    rmSync(path);
  }

  try {
    const peerPath = join(directory, 'arules.csv');
    const peerArguments = [getPeerScriptPath('arules-write.R'), getDataPath(file), minCount, minConfidence, peerPath];
    const peer = JSON.parse(execFileSync(installPeerProgram('Rscript'), peerArguments.map(String)));
    await recordFile("arules' write(), its 5 measures", peerPath, peer.seconds);

    for (const [measures, formats] of [
      [36, ['csv', 'jsonl', 'parquet']],
      [3, ['csv', 'jsonl', 'parquet', 'arrow', 'pmml', 'sql']],
    ]) {
      for (const format of formats) {
        const path = join(directory, `rules.${format}`);
        // A copy has no cached contingency tables, so building them is timed too.
        const uncachedRules = rules.take(Int32Array.from(rules.nab.keys()));
        const { seconds } = await timeCall(
          () => writeRules(uncachedRules, path, measures === 36 ? { measures: ['paper'] } : {}),
          ONE_RUN,
        );
        await recordFile(`${format}, ${measures} measures`, path, seconds, {
          peerSeconds: peer.seconds,
          readsBack: format !== 'sql',
        });
      }
    }

    const mlxtendPath = join(directory, 'mlxtend.csv');
    await writeAsMlxtend(rules, mlxtendPath);
    await recordFile("mlxtend's layout, 5 measures", mlxtendPath);

    const itemsets = await mineItemsets(baskets, { minCount });
    for (const format of ['csv', 'jsonl', 'parquet']) {
      const path = join(directory, `itemsets.${format}`);
      const { seconds } = await timeCall(() => writeItemsets(itemsets, path), ONE_RUN);
      await recordFile(`${format}, ${itemsets.size.toLocaleString('en')} itemsets`, path, seconds, {
        readsBack: false,
      });
    }
  } finally {
    rmSync(directory, { recursive: true });
  }
  printTable(`${rules.size.toLocaleString('en')} rules of ${file}, one run each`, rows);
}
