// Class rules, pruning and significance tests against arules; then selection, evaluation and prediction on large
// inputs.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { evaluate, explain, intervals, mine, predict, read, select, writeRules } from '../../dist/node.js';
import {
  cacheDirectory,
  getDataPath,
  getPeerScriptPath,
  installPeerProgram,
  printTable,
  timeCall,
  timeRulescope,
} from '../harness.js';

const THREE_RUNS = { runs: 3, warmUps: 0 };
const ADULT = { path: getDataPath('table/AdultUCI.csv'), target: 'income', ignored: 'fnlwgt' };
const ADULT_NUMERIC_COLUMNS = ['age', 'education-num', 'capital-gain', 'capital-loss', 'hours-per-week'];
const QUEST_PATH = getDataPath('fimi/T10I4D100K.dat');

const formatCount = (size) => size.toLocaleString('en');
const runArules = (script, args) =>
  JSON.parse(execFileSync(installPeerProgram('Rscript'), [getPeerScriptPath(script), ...args.map(String)]));
const createComparisonRow = (job, rulescopeSeconds, arulesSeconds) => ({
  job,
  'Rulescope s': rulescopeSeconds,
  'arules s': arulesSeconds,
  speedup: arulesSeconds / rulescopeSeconds,
});

/** Returns a copy of `rules` without cached contingency tables, so that building them is timed too. */
const copyUncached = (rules) => rules.take(rules.nab.map((_, rule) => rule));

const readAdult = () => read(ADULT.path, { ignoreColumns: [ADULT.ignored], categorical: ADULT_NUMERIC_COLUMNS });

async function benchmarkClassRules() {
  const { path, target, ignored } = ADULT;
  const reading = await timeCall(readAdult, THREE_RUNS);
  const rows = [];
  for (const minCount of [326, 33, 10]) {
    const peer = runArules('arules-class.R', [path, target, ignored, minCount, 0.6]);
    const { seconds, result } = await timeCall(
      () => mine(reading.result, { target, minCount, minConfidence: 0.6 }),
      THREE_RUNS,
    );
    assert.deepEqual([result.size, result.nab.reduce((sum, nab) => sum + nab, 0)], [peer.rules, peer.examples]);
    rows.push(
      createComparisonRow(`${formatCount(result.size)} rules index a count of ${minCount}`, seconds, peer.mining),
      createComparisonRow('with reading the file', reading.seconds + seconds, peer.reading + peer.mining),
    );
  }
  printTable('Class rules on AdultUCI, beside apriori() with an appearance constraint', rows);
}

async function benchmarkPruning() {
  const [path, minCount, minConfidence] = [getDataPath('fimi/adult.dat'), 98, 0.8];
  const rules = await mine(await read(path), { minCount, minConfidence });
  const peer = runArules('arules-select.R', [path, minCount, minConfidence]);
  const pruned = await timeCall(() => select(copyUncached(rules), { nonRedundant: true }), THREE_RUNS);
  const tested = await timeCall(() => select(copyUncached(rules), { alpha: 0.01, correction: 'holm' }), THREE_RUNS);
  assert.deepEqual(
    [rules.size, pruned.result.size, tested.result.size],
    [peer.rules, peer.nonRedundant, peer.significant],
  );
  printTable(`Selecting from ${formatCount(rules.size)} rules of adult.dat`, [
    createComparisonRow('--non-redundant, is.redundant()', pruned.seconds, peer.pruning),
    createComparisonRow("--alpha with Holm's correction, is.significant()", tested.seconds, peer.testing),
  ]);
}

async function benchmarkEvaluation() {
  const directory = mkdtempSync(join(cacheDirectory, 'selection-'));
  const baskets = await read(QUEST_PATH);
  const rows = [];
  try {
    const allRules = await mine(baskets, { minCount: 10 });
    const step = allRules.size / 100_000;
    const rules = allRules.take(Int32Array.from({ length: 100_000 }, (_, index) => index * step));
    const { seconds, result } = await timeCall(() => evaluate(rules, baskets), THREE_RUNS);
    assert.deepEqual(result.nab, rules.nab);
    rows.push({ interface: 'evaluate()', seconds });
    const path = join(directory, 'rules.csv');
    await writeRules(rules, path);
    const command = timeRulescope(['evaluate', path, QUEST_PATH, '--json'], THREE_RUNS);
    assert.equal(JSON.parse(command.stdout).rules, rules.size);
    rows.push({ interface: 'the command, reading both files', seconds: command.seconds });
  } finally {
    rmSync(directory, { recursive: true });
  }
  printTable(`Counting 100,000 rules on ${formatCount(baskets.size)} baskets`, rows);
}

/** Returns the operations, by name, that apply to every kind of rule. */
const createSteps = (rules, data) => ({
  '--non-redundant': () => select(copyUncached(rules), { nonRedundant: true }),
  '--alpha': () => select(copyUncached(rules), { alpha: 0.05 }),
  '--top 20': () => select(copyUncached(rules), { top: 20 }),
  '--why': () => explain(copyUncached(rules), rules.text(rules.size - 1), { nonRedundant: true }),
  evaluate: () => evaluate(copyUncached(rules), data),
  'evaluate --cover': () => evaluate(copyUncached(rules), data, { cover: true }),
  predict: () => predict(copyUncached(rules), data),
});

async function benchmarkSteps() {
  const [baskets, adult, pima] = [
    await read(QUEST_PATH),
    await readAdult(),
    await read(getDataPath('numeric/pima.csv')),
  ];
  const sets = [
    ['T10I4D100K', baskets, () => mine(baskets, { minCount: 10 })],
    ['AdultUCI, class rules', adult, () => mine(adult, { target: ADULT.target, minCount: 10, minConfidence: 0.6 })],
    [
      'Pima, interval rules',
      pima,
      () => intervals(pima, { target: pima.columns.at(-1).name, minSupport: '10%', maxFpRate: '10%', modalities: 5 }),
    ],
  ];
  const rows = [];
  for (const [name, data, mineRules] of sets) {
    const rules = await mineRules();
    const row = { data: name, rows: data.size, rules: rules.size };
    for (const [step, runStep] of Object.entries(createSteps(rules, data))) {
      row[step] = (await timeCall(runStep, { runs: 1, warmUps: 0 })).seconds;
    }
    rows.push(row);
  }
  printTable('Seconds for each step, one run each', rows);
}

export async function runSuite() {
  for (const benchmark of [benchmarkClassRules, benchmarkPruning, benchmarkEvaluation, benchmarkSteps])
    await benchmark();
}
