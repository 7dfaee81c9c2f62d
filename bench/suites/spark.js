// `rulescope spark` against MLlib's FPGrowth, on one standalone cluster of two workers with a core each.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { startCluster } from '../../test/spark/cluster.js';
import {
  cliPath,
  computeGeometricMean,
  getDataPath,
  getPeerScriptPath,
  installPeerProgram,
  printTable,
  timeRulescope,
} from '../harness.js';
import { generateBaskets } from '../workloads.js';

const MIN_CONFIDENCE = 0.5;
/** MLlib's timeout. If it expires, the time is a lower bound and the rules are not verified. */
const PEER_TIMEOUT_SECONDS = Number(process.env.RULESCOPE_PEER_SECONDS ?? 1800);

async function generateWorkload(transactions) {
  const settings = { transactions, items: 1000, patterns: 2000, 'basket-size': 5, 'pattern-size': 3, seed: 13 };
  const name = `${transactions.toLocaleString('en')} generated`;
  return { name, path: await generateBaskets(settings), minCount: transactions / 5000 };
}

/** Times one process asynchronously, because the cluster writes its logs to this process. */
async function timeProcessAsync(program, args, env, timeout = 0) {
  const startTime = performance.now();
  const { stdout } = await promisify(execFile)(program, args.map(String), { env, timeout, maxBuffer: 2 ** 29 });
  return { seconds: (performance.now() - startTime) / 1000, stdout };
}

/**
 * Returns the rule count of the Parquet files in `directory`, and an order-independent hash of their sides and counts.
 */
async function computeDigest(directory, getCounts) {
  const lines = [];
  for (const name of readdirSync(directory).filter((entry) => entry.endsWith('.parquet'))) {
    for (const rule of await parquetReadObjects({ file: await asyncBufferFromFile(join(directory, name)) })) {
      lines.push(`${rule.antecedent.sort()} ${rule.consequent} ${getCounts(rule).map(Math.round)}`);
    }
  }
  return { rules: lines.length, hash: createHash('sha256').update(lines.sort().join('\n')).digest('hex') };
}

/** Returns the arguments that enable Spark's event log in `directory`, and a reader of its task metrics. */
function createEventLog(directory) {
  mkdirSync(directory, { recursive: true });
  const settings = ['enabled=true', `dir=${directory}`, 'compress=false', 'rolling.enabled=false'];
  const readMetrics = () => {
    const log = readdirSync(directory).find((name) => name.startsWith('app-'));
    const tasks = readFileSync(join(directory, log), 'utf8')
      .split('\n')
      .filter((line) => line.startsWith('{"Event":"SparkListenerTaskEnd"'))
      .map((line) => JSON.parse(line)['Task Metrics']);
    const bytesWritten = tasks.map((task) => task['Shuffle Write Metrics']['Shuffle Bytes Written']);
    const bytesRead = tasks.map(
      ({ 'Shuffle Read Metrics': task }) => task['Remote Bytes Read'] + task['Local Bytes Read'],
    );
    return {
      'Shuffle MB': bytesWritten.reduce((sum, bytes) => sum + bytes, 0) / 1e6,
      'Largest task: MB read': Math.max(...bytesRead) / 1e6,
      'Longest task s': Math.max(...tasks.map((task) => task['Executor Run Time'])) / 1000,
      'All tasks s': tasks.reduce((sum, task) => sum + task['Executor Run Time'], 0) / 1000,
    };
  };
  return { args: settings.flatMap((setting) => ['--conf', `spark.eventLog.${setting}`]), readMetrics };
}

/** Runs `rulescope spark`, which includes the study. GNU time wraps Node to record its peak memory. */
async function runRulescope({ path, minCount }, { master, env }, directory) {
  const log = createEventLog(directory);
  const [nodeWrapperPath, usagePath, rules] = ['node', 'usage', 'rules'].map((name) => join(directory, name));
  writeFileSync(nodeWrapperPath, `#!/bin/sh\nexec time -a -o '${usagePath}' -f %M '${process.execPath}' "$@"`, {
    mode: 0o755,
  });
  const thresholdArgs = ['--min-count', minCount, '--min-confidence', MIN_CONFIDENCE];
  const args = [
    'spark',
    path,
    ...thresholdArgs,
    '--rules',
    rules,
    '--json',
    '--master',
    master,
    '--node',
    nodeWrapperPath,
  ];
  const { seconds, stdout } = await timeProcessAsync(process.execPath, [cliPath, ...args, '--', ...log.args], env);
  const kilobytes = Math.max(...readFileSync(usagePath, 'utf8').trim().split('\n').map(Number));
  return {
    seconds,
    n: JSON.parse(stdout).transactions,
    digest: await computeDigest(rules, ({ na, nb, nab }) => [na, nb, nab]),
    sizes: { ...log.readMetrics(), 'Largest Node MB': Math.round(kilobytes / 1024) },
  };
}

async function runMllib({ path, minCount, peerGroups }, { master, env, home }, directory, n) {
  const log = createEventLog(directory);
  const rules = join(directory, 'rules');
  const job = [getPeerScriptPath('mllib.py'), path, minCount, MIN_CONFIDENCE, peerGroups, rules];
  const pythonEnv = { ...env, PYSPARK_PYTHON: installPeerProgram('python') };
  const args = ['--master', master, ...log.args, ...job];
  const timing = await timeProcessAsync(
    join(home, 'bin/spark-submit'),
    args,
    pythonEnv,
    1000 * PEER_TIMEOUT_SECONDS,
  ).catch((error) => {
    if (!error.killed) throw error;
  });
  if (!timing) return { seconds: PEER_TIMEOUT_SECONDS, isTimedOut: true };
  const getCounts = ({ support, confidence, lift }) => [
    (support * n) / confidence,
    (confidence * n) / lift,
    support * n,
  ];
  return { seconds: timing.seconds, digest: await computeDigest(rules, getCounts), sizes: log.readMetrics() };
}

export async function runSuite() {
  // Fewer groups copy less of each basket for MLlib, but each group's tree must fit an executor's memory.
  const workloads = [
    { name: 'retail', path: getDataPath('fimi/retail.dat'), minCount: 9, peerGroups: 2 },
    await generateWorkload(500_000),
    { ...(await generateWorkload(5_000_000)), peerGroups: 4 },
  ];
  const [times, sizes, ratios] = [[], [], []];
  const cluster = await startCluster();
  const directory = mkdtempSync(join(tmpdir(), 'rulescope-bench-'));
  try {
    for (const [index, workload] of workloads.entries()) {
      const { name, path, minCount } = workload;
      const rulescope = await runRulescope(workload, cluster, join(directory, `rulescope-${index}`));
      const thresholdArgs = ['--min-count', minCount, '--min-confidence', MIN_CONFIDENCE];
      const local = timeRulescope(['analyze', path, ...thresholdArgs, '--json'], { runs: 1 });
      assert.equal(rulescope.digest.rules, JSON.parse(local.stdout).rules);
      sizes.push({ Workload: name, Miner: 'Rulescope', ...rulescope.sizes });
      let peer;
      if (workload.peerGroups) {
        peer = await runMllib(workload, cluster, join(directory, `peer-${index}`), rulescope.n);
        if (!peer.isTimedOut) {
          assert.deepEqual(rulescope.digest, peer.digest);
          sizes.push({ Workload: name, Miner: 'MLlib', ...peer.sizes });
        }
        ratios.push(peer.seconds / rulescope.seconds);
      }
      times.push({
        Workload: name,
        Rules: rulescope.digest.rules,
        '`spark` s': rulescope.seconds,
        'MLlib s': peer?.seconds,
        Speedup: peer && ratios.at(-1),
        "MLlib's rules":
          peer && (peer.isTimedOut ? 'none: timed out, so the ratio and the mean are lower bounds' : 'equal'),
        '`analyze` s': local.seconds,
        '`analyze` MB': Math.round(local.megabytes),
      });
    }
  } finally {
    await cluster.stop();
    rmSync(directory, { recursive: true, force: true });
  }
  times.push({ Workload: 'Geometric mean', Speedup: computeGeometricMean(ratios) });
  printTable('Rules written as Parquet, whole process; `analyze` is the same study without Spark', times);
  printTable('Sizes', sizes);
}
