#!/usr/bin/env node
// Usage: compare-baskets.mjs CLI SUITE_DIR SPLITS_DIR recommendation|summary [PEERS]
// Runs the command with default options on each training file and scores the result on the held-out baskets.
// The last line is a JSON array with one object per data set.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const [cliPath, suiteDirectory, splitsDirectory, task, peerResults = 'basket-peers.csv'] = process.argv.slice(2);
const tempDirectory = mkdtempSync(join(tmpdir(), 'quality-'));
process.on('exit', () => rmSync(tempDirectory, { recursive: true }));
const readLines = (path) => readFileSync(path, 'utf8').trim().split('\n');
const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;

function runCli(...args) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync('node', [cliPath, ...args], { encoding: 'utf8', maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(`exit ${status} from ${args.join(' ')}: ${stderr.slice(-200)}`);
  return { stdout, seconds: (performance.now() - start) / 1000 };
}

function scoreRecommendations(prefix) {
  const modelPath = join(tempDirectory, 'model.jsonl');
  const outputPath = join(tempDirectory, 'output.jsonl');
  const { seconds } = runCli('fit', `${prefix}-train.dat`, '-o', modelPath);
  runCli('predict', modelPath, `${prefix}-query.dat`, '--top', '5', '-o', outputPath);
  const predictions = readLines(outputPath)
    .map((line) => JSON.parse(line))
    .filter((record) => record.suggestions);
  const isHit = (hiddenItem, index) =>
    predictions[index].suggestions.slice(0, 5).some(({ item }) => item === hiddenItem);
  return { rulescope: mean(readLines(`${prefix}-hidden.txt`).map(isHit).map(Number)), seconds };
}

/** `confirmed` is the fraction of rules with a held-out lift above 1; `error` is the mean gap from the confidence stated. */
function scoreSummary(prefix) {
  const { stdout, seconds } = runCli('analyze', `${prefix}-train.dat`, '--json');
  const { summary } = JSON.parse(stdout);
  const baskets = readLines(`${prefix}-test.dat`).map((line) => new Set(line.split(' ')));
  const countBaskets = (items) => baskets.filter((basket) => items.every((item) => basket.has(item))).length;
  const recounted = summary.map(({ antecedent, consequent, expectedConfidence }) => {
    const confidence = countBaskets([...antecedent, ...consequent]) / Math.max(1, countBaskets(antecedent));
    return {
      lift: (confidence * baskets.length) / Math.max(1, countBaskets(consequent)),
      error: Math.abs(confidence - expectedConfidence),
    };
  });
  return {
    rules: summary.length,
    distinctItemsets: new Set(summary.map((rule) => String([...rule.antecedent, ...rule.consequent].sort()))).size,
    distinctConsequents: new Set(summary.map((rule) => String(rule.consequent))).size,
    confirmed: mean(recounted.map(({ lift }) => Number(lift > 1))),
    error: mean(recounted.map(({ error }) => error)),
    medianLift: recounted.map(({ lift }) => lift).sort((a, b) => a - b)[summary.length >> 1],
    seconds,
  };
}

const peerRows = readLines(join(suiteDirectory, peerResults))
  .slice(1)
  .map((line) => line.split(','));
const results = [...Map.groupBy(peerRows, ([name]) => name)].map(([name, rows]) => {
  const prefix = join(splitsDirectory, name);
  if (task === 'summary') return { name, ...scoreSummary(prefix) };
  return {
    name,
    ...scoreRecommendations(prefix),
    ...Object.fromEntries(rows.map(([, peer, hitRate]) => [peer, Number(hitRate)])),
  };
});
console.table(results);
console.log(JSON.stringify(results));
