// From a one-hot pandas frame to a frame of rules, beside mlxtend. Rulescope's time includes its process and the exchange.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { installPythonAndR } from '../../test/support/conda.js';
import { cliPath, getCachedFile, getDataPath, getPeerScriptPath, printTable, projectRoot } from '../harness.js';
import publicWorkloads from '../workloads.json' with { type: 'json' };

/** For each of mlxtend's three algorithms on each workload, its rules included. */
const TIMEOUT_SECONDS = 30;
const SAMPLE_SIZE = 500;

async function listWorkloads() {
  const workloads = publicWorkloads.map((workload) => ({
    ...workload,
    name: basename(workload.file, '.dat'),
    path: getDataPath(workload.file),
  }));
  const groceries = workloads.find(({ name }) => name === 'groceries');
  const writeSample = (path) =>
    writeFile(path, readFileSync(groceries.path, 'utf8').split('\n', SAMPLE_SIZE).join('\n'));
  const samplePath = await getCachedFile(`groceries-${SAMPLE_SIZE}.dat`, writeSample);
  return [
    { name: `groceries, first ${SAMPLE_SIZE}`, path: samplePath, minCount: 5, minConfidence: 0.5 },
    { name: 'groceries at 1%', path: groceries.path, minCount: 99, minConfidence: 0.5 },
    ...workloads,
  ];
}

/** Runs a script of bench/peers with the client on its path, and returns its standard output. */
export function runPythonScript(name, args) {
  const env = { ...process.env, PYTHONPATH: join(projectRoot, 'python/src'), RULESCOPE_COMMAND: cliPath };
  return execFileSync(installPythonAndR('python'), [getPeerScriptPath(name), ...args.map(String)], {
    env,
    encoding: 'utf8',
  });
}

function timeWorkload({ name, path, minCount, minConfidence, itemsets, rules }) {
  const { rulescope, mlxtend } = JSON.parse(
    runPythonScript('python-frames.py', [path, minCount, minConfidence, TIMEOUT_SECONDS]),
  );
  assert.equal(rulescope.rules, rules ?? mlxtend.rules, name);
  if (mlxtend.rules !== undefined) assert.equal(mlxtend.rules, rulescope.rules, name);
  if (itemsets && mlxtend.itemsets) assert.equal(mlxtend.itemsets, itemsets, name);
  const markBound = (value, isExact) => (isExact ? value : `> ${Math.floor(10 * value) / 10}`);
  return {
    workload: name,
    rules: rulescope.rules,
    'Rulescope s': rulescope.seconds,
    'mlxtend s': markBound(mlxtend.seconds, mlxtend.rules !== undefined),
    'of which itemsets': markBound(mlxtend.itemsetSeconds, mlxtend.algorithm),
    algorithm: mlxtend.algorithm,
    speedup: markBound(mlxtend.seconds / rulescope.seconds, mlxtend.rules !== undefined),
  };
}

export async function runSuite() {
  const title =
    "From a frame to a frame of rules, beside mlxtend's best algorithm. After a timeout, > marks a lower bound";
  printTable(title, (await listWorkloads()).map(timeWorkload));
}
