#!/usr/bin/env node
// Usage: compare.mjs CLI SUITE_DIR SPLITS_DIR subgroup|numeric|classifier|regression [TABLES]
// Runs the command with default options on every split, and prints its held-out scores beside the peers' stored ones.
// The last line is a JSON object with the means over tables.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const [cliPath, suiteDirectory, splitsDirectory, task, tableList = 'tables.csv'] = process.argv.slice(2);
const tempDirectory = mkdtempSync(join(tmpdir(), 'quality-'));
process.on('exit', () => rmSync(tempDirectory, { recursive: true }));
const modelPath = join(tempDirectory, 'model.jsonl');
const outputPath = join(tempDirectory, 'output.jsonl');

const readLines = (path) => readFileSync(path, 'utf8').trim().split('\n');
const readJsonLines = (path) => readLines(path).map((line) => JSON.parse(line));
const readRules = (path) => readJsonLines(path).filter((record) => record.antecedent);
const readTargets = (path) =>
  readLines(path)
    .slice(1)
    .map((line) => line.slice(line.lastIndexOf(',') + 1).replaceAll('"', ''));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;

function readCsv(path) {
  const [header, ...rows] = readLines(path).map((line) => line.split(','));
  return rows.map((row) => Object.fromEntries(header.map((column, index) => [column, row[index]])));
}

function runCli(...args) {
  const start = performance.now();
  const { status, stderr } = spawnSync('node', [cliPath, ...args], { encoding: 'utf8', maxBuffer: 1 << 28 });
  if (status !== 0 && status !== 3) throw new Error(`exit ${status} from ${args.join(' ')}: ${stderr.slice(-200)}`);
  return (performance.now() - start) / 1000;
}

/** A two-sided interval counts as two conditions, as it does for the peers. */
const countConditions = (rule) =>
  sum(rule.antecedent.map((text) => Math.max(1, text.match(/ (<=|<|>=|>) /g)?.length ?? 0)));

function computeQuality(rule, dataPath) {
  if (task === 'subgroup') return rule.nab / rule.nb - (rule.na - rule.nab) / (rule.n - rule.nb);
  const targets = readTargets(dataPath).map(Number);
  const targetMean = mean(targets);
  return rule.na === 0
    ? 0
    : (rule.na * (rule.mean - targetMean)) / sum(targets.map((value) => Math.max(0, value - targetMean)));
}

function computeAuc(scores, isPositive) {
  const negativeScores = scores.filter((_, index) => !isPositive[index]);
  const positiveScores = scores.filter((_, index) => isPositive[index]);
  return mean(positiveScores.map((score) => mean(negativeScores.map((other) => (Math.sign(score - other) + 1) / 2))));
}

function scoreSubgroup(table, trainPath, testPath) {
  const seconds = runCli(
    'intervals',
    trainPath,
    '--target',
    'target',
    ...(table.positive ? ['--positive', table.positive] : []),
    '-o',
    modelPath,
  );
  const [rule] = readRules(modelPath);
  if (!rule) return { train: 0, test: 0, conditions: 0, optimism: 0, seconds };
  runCli('evaluate', modelPath, testPath, '-o', outputPath);
  const recounted = readRules(outputPath).find((other) => String(other.antecedent) === String(rule.antecedent));
  const optimism =
    task === 'subgroup'
      ? (rule.expectedConfidence ?? rule.nab / rule.na) - recounted.nab / Math.max(1, recounted.na)
      : 0;
  return {
    train: computeQuality(rule, trainPath),
    test: computeQuality(recounted, testPath),
    conditions: countConditions(rule),
    optimism,
    seconds,
  };
}

/** The expected calibration error: ten bins of equal width, by the probability of the predicted class. */
function computeCalibrationError(predictions, targets) {
  const rows = predictions.map(({ prediction, probabilities }, index) => ({
    probability: probabilities[prediction],
    isCorrect: String(prediction) === targets[index],
  }));
  const bins = Map.groupBy(rows, ({ probability }) => Math.ceil(10 * probability));
  const gaps = [...bins.values()].map((bin) => sum(bin.map(({ probability, isCorrect }) => probability - isCorrect)));
  return sum(gaps.map(Math.abs)) / rows.length;
}

function scoreModel(table, trainPath, testPath) {
  const seconds = runCli('fit', trainPath, '--target', 'target', '-o', modelPath);
  const targets = readTargets(testPath);
  const unlabelledPath = join(tempDirectory, 'unlabelled.csv');
  // A constant column replaces the target, so that a row of missing values is not a blank line.
  writeFileSync(
    unlabelledPath,
    readLines(testPath)
      .map((line, index) => `${line.slice(0, line.lastIndexOf(','))},${index === 0 ? 'source' : 'test'}`)
      .join('\n'),
  );
  runCli('predict', modelPath, unlabelledPath, '-o', outputPath);
  const predictions = readJsonLines(outputPath).filter((record) => 'prediction' in record);
  if (predictions.length !== targets.length)
    throw new Error(`${predictions.length} predictions for ${targets.length} rows`);
  const conditions = sum(readRules(modelPath).map(countConditions));
  if (task === 'regression') {
    const rmse = Math.sqrt(
      mean(predictions.map(({ prediction }, index) => (prediction - Number(targets[index])) ** 2)),
    );
    return { rmse, conditions, seconds };
  }
  return {
    accuracy: mean(predictions.map(({ prediction }, index) => Number(String(prediction) === targets[index]))),
    auc: computeAuc(
      predictions.map(({ probabilities }) => probabilities[table.positive]),
      targets.map((target) => target === table.positive),
    ),
    conditions,
    calibrationError: computeCalibrationError(predictions, targets),
    seconds,
  };
}

const subgroupTask = {
  score: scoreSubgroup,
  metrics: ['train', 'test', 'conditions', 'optimism', 'seconds'],
  peerFile: 'subgroup-peers.csv',
};
const {
  score,
  metrics,
  peerFile,
  isNumeric = false,
} = {
  subgroup: subgroupTask,
  numeric: { ...subgroupTask, isNumeric: true },
  classifier: {
    score: scoreModel,
    metrics: ['accuracy', 'auc', 'conditions', 'calibrationError', 'seconds'],
    peerFile: 'classifier-peers.csv',
  },
  regression: {
    score: scoreModel,
    metrics: ['rmse', 'relativeRmse', 'conditions', 'seconds'],
    peerFile: 'regression-peers.csv',
    isNumeric: true,
  },
}[task];
const averageRows = (rows) =>
  Object.fromEntries(metrics.map((metric) => [metric, mean(rows.map((row) => Number(row[metric])))]));
const peerRows = readCsv(join(suiteDirectory, peerFile));
const tableScores = [];
console.log(`table; for each program: ${metrics.join(' ')}`);
for (const table of readCsv(join(suiteDirectory, tableList)).filter(
  ({ positive }) => (positive === '') === isNumeric,
)) {
  const splitScores = [1, 2, 3].map((splitIndex) => {
    const prefix = join(splitsDirectory, `${table.name}-${splitIndex}`);
    return score(table, `${prefix}-train.csv`, `${prefix}-test.csv`);
  });
  const scores = { rulescope: averageRows(splitScores) };
  for (const [peer, rows] of Map.groupBy(
    peerRows.filter(({ name }) => name === table.name),
    (row) => row.peer,
  ))
    scores[peer] = averageRows(rows);
  // The targets have different units, so only an RMSE relative to rpart's can be averaged over tables.
  if (scores.rpart) for (const row of Object.values(scores)) row.relativeRmse = row.rmse / scores.rpart.rmse;
  tableScores.push(scores);
  console.log(
    table.name.padEnd(21),
    Object.entries(scores)
      .map(
        ([program, row]) =>
          `${program} ${Object.values(row)
            .filter(Number.isFinite)
            .map((value) => value.toPrecision(3))
            .join(' ')}`,
      )
      .join(' | '),
  );
}
console.log(
  JSON.stringify(
    Object.fromEntries(
      Object.keys(tableScores[0]).map((program) => [
        program,
        averageRows(tableScores.map((scores) => scores[program])),
      ]),
    ),
  ),
);
