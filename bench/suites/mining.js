// Association mining and the study, against PyFIM (Borgelt's C) and arules.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { mineItemsets } from '../../dist/node.js';
import {
  computeGeometricMean,
  computeMedian,
  getPeerScriptPath,
  installPeerProgram,
  printTable,
  timeCall,
  timeProcess,
  timeRulescope,
} from '../harness.js';
import { generateBaskets, listLargeWorkloads } from '../workloads.js';

/** Times the faster of PyFIM's two algorithms: whole process for rules, in process for itemsets. */
function timePyfim({ path, minCount, minConfidence }, job) {
  const results = ['fpgrowth', 'eclat'].map((algorithm) => {
    const args = [getPeerScriptPath('pyfim.py'), path, minCount, minConfidence, algorithm, job];
    const { seconds, megabytes, outputs } = timeProcess(installPeerProgram('python'), args, {
      runs: 3,
      maxTotalSeconds: 6,
    });
    const parsedOutputs = outputs.map((output) => JSON.parse(output));
    return {
      megabytes,
      count: parsedOutputs[0][job],
      seconds: job === 'rules' ? seconds : computeMedian(parsedOutputs.map((run) => run.seconds)),
    };
  });
  return results.toSorted((a, b) => a.seconds - b.seconds)[0];
}

function timeCommand(command, { path, minCount, minConfidence }) {
  const result = timeRulescope([command, path, '--min-count', minCount, '--min-confidence', minConfidence, '--json']);
  return { ...result, count: JSON.parse(result.stdout).rules };
}

function compareRules(workload) {
  const [rulescope, peer] = [timeCommand('mine', workload), timePyfim(workload, 'rules')];
  assert.equal(rulescope.count, peer.count);
  return {
    Rules: rulescope.count,
    'Rulescope s': rulescope.seconds,
    'PyFIM s': peer.seconds,
    Speedup: peer.seconds / rulescope.seconds,
    'Rulescope MB': Math.round(rulescope.megabytes),
    'PyFIM MB': Math.round(peer.megabytes),
    'Memory ratio': rulescope.megabytes / peer.megabytes,
  };
}

/** Both miners start from baskets of strings in memory. */
async function compareItemsets(workload) {
  const lines = readFileSync(workload.path, 'utf8').trim().split('\n');
  const baskets = lines.map((line) => line.trim().split(/\s+/));
  const timeItemsets = (threads) =>
    timeCall(() => mineItemsets(baskets, { minCount: workload.minCount, threads }), { warmUps: 2 });
  const [singleThread, allThreads, peer] = [
    await timeItemsets(1),
    await timeItemsets(undefined),
    timePyfim(workload, 'itemsets'),
  ];
  assert.deepEqual([singleThread.result.size, allThreads.result.size], [peer.count, peer.count]);
  return {
    Itemsets: peer.count,
    'All cores s': allThreads.seconds,
    'One thread s': singleThread.seconds,
    'PyFIM s': peer.seconds,
    Speedup: peer.seconds / allThreads.seconds,
    'Speedup on one thread': peer.seconds / singleThread.seconds,
  };
}

function compareStudies(workload) {
  const rulescope = timeCommand('analyze', workload);
  const args = [getPeerScriptPath('arules-study.R'), workload.path, workload.minCount, workload.minConfidence];
  const peer = timeProcess(installPeerProgram('Rscript'), args, { runs: 1 });
  assert.equal(rulescope.count, JSON.parse(peer.stdout).rules);
  return {
    'Rulescope s': rulescope.seconds,
    'arules s': peer.seconds,
    Speedup: peer.seconds / rulescope.seconds,
    'Rulescope MB': Math.round(rulescope.megabytes),
    'arules MB': Math.round(peer.megabytes),
  };
}

async function printComparison(title, workloads, compare) {
  const rows = [];
  for (const workload of workloads) rows.push({ Workload: workload.name, ...(await compare(workload)) });
  const ratioColumns = Object.keys(rows[0]).filter((name) => /^(Speedup|Memory ratio)/.test(name));
  const createMeanRow = (label, selectedRows) => ({
    Workload: label,
    ...Object.fromEntries(
      ratioColumns.map((name) => [name, computeGeometricMean(selectedRows.map((row) => row[name]))]),
    ),
  });
  const isPublic = (_, index) => !workloads[index].isGenerated;
  printTable(title, [
    ...rows,
    createMeanRow('Geometric mean, public data', rows.filter(isPublic)),
    createMeanRow('Geometric mean, all', rows),
  ]);
}

/** Times `analyze` on 1 and 10 million baskets at the same support. */
async function measureGrowth() {
  const rows = [];
  for (const transactions of [1_000_000, 10_000_000]) {
    const path = await generateBaskets({ transactions, items: 2000, 'basket-size': 10, 'pattern-size': 4, seed: 14 });
    const { seconds, megabytes, stdout } = timeRulescope(['analyze', path, '--min-support', '0.02%', '--json'], {
      runs: 3,
    });
    rows.push({ Baskets: transactions, Rules: JSON.parse(stdout).rules, s: seconds, MB: Math.round(megabytes) });
  }
  printTable('`analyze --min-support 0.02% --json` on generated baskets', rows);
}

export async function runSuite() {
  const workloads = await listLargeWorkloads();
  await printComparison('`mine --json`, whole process', workloads, compareRules);
  await printComparison('Frequent itemsets, in process', workloads, compareItemsets);
  await printComparison('`analyze --json`, whole process', workloads, compareStudies);
  await measureGrowth();
}
