// Times the default subgroups, validation included, beside pysubgroup's beam search on the quality benchmark's tables.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { intervals, read } from '../../dist/node.js';
import { computeGeometricMean, printTable, timeCall, timeRulescope } from '../harness.js';
import { exportTableSplits, runPeerScript, splitsDirectory, suiteDirectory } from '../quality/splits.js';
import { generateTable } from '../workloads.js';

const parseRows = (text) =>
  text
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));

async function benchmarkTables(tableList) {
  exportTableSplits(tableList);
  const listPath = join(suiteDirectory, tableList);
  const peerRows = parseRows(runPeerScript('python', 'subgroup-peers.py', listPath, splitsDirectory, '1'));
  const rows = [];
  for (const [, name, , positive] of parseRows(readFileSync(listPath, 'utf8'))) {
    const path = join(splitsDirectory, `${name}-1-train.csv`);
    const options = { target: 'target', ...(positive && { positive }) };
    const table = await read(path, { target: 'target' });
    const { seconds } = await timeCall(() => intervals(table, options), { runs: 3 });
    const flags = Object.entries(options).flatMap(([option, value]) => [`--${option}`, value]);
    const peerSeconds = Number(peerRows.find(([table, , peer]) => table === name && peer === 'pysubgroup').at(-1));
    rows.push({
      table: name,
      'search s': seconds,
      'pysubgroup s': peerSeconds,
      speedup: peerSeconds / seconds,
      'process s': timeRulescope(['intervals', path, ...flags, '--json'], { runs: 3 }).seconds,
    });
  }
  const speedups = rows.map(({ speedup }) => speedup);
  printTable(`Default subgroups: ${tableList}`, rows);
  printTable('Speedup', [{ 'geometric mean': computeGeometricMean(speedups), min: Math.min(...speedups) }]);
}

export async function runSuite() {
  for (const tableList of ['tables.csv', 'further-tables.csv']) await benchmarkTables(tableList);
  const path = await generateTable(1_000_000, 20);
  const rows = ['class', 'x0'].map((target) => {
    const { seconds, megabytes, stdout } = timeRulescope(['intervals', path, '--target', target, '--json'], {
      runs: 3,
    });
    assert.ok(JSON.parse(stdout).rules > 0);
    return { target, 'process s': seconds, 'process MB': Math.round(megabytes) };
  });
  printTable('A million rows of 20 columns', rows);
}
