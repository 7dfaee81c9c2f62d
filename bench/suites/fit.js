// Times `fit`, validation included, beside Weka's RIPPER on the quality benchmark's tables, and on a million rows.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomLcg } from 'd3-random';
import { computeGeometricMean, getCachedFile, printTable, timeRulescope } from '../harness.js';
import { exportTableSplits, runPeerScript, splitsDirectory, suiteDirectory } from '../quality/splits.js';

const ROW_COUNT = 1_000_000;
const ROWS_PER_WRITE = 10_000;
const NUMERIC_COLUMN_COUNT = 15;
const CATEGORICAL_COLUMN_COUNT = 4;

/** Each converts a smooth, noisy score with interactions, which no short model exhausts, to a target. */
const TARGETS = {
  'two classes': (score) => (score > 1 ? 'yes' : 'no'),
  'five classes': (score) => 'abcde'[Math.max(0, Math.min(4, Math.floor(score + 2)))],
  number: (score) => score.toFixed(2),
};

function writeLargeTable(path, formatTarget) {
  const random = randomLcg(0.5);
  const names = Array.from({ length: NUMERIC_COLUMN_COUNT + CATEGORICAL_COLUMN_COUNT }, (_, index) => `x${index + 1}`);
  writeFileSync(path, `${names},target\n`);
  const formatRow = () => {
    const numbers = Array.from({ length: NUMERIC_COLUMN_COUNT }, () => Math.round(2000 * random() - 1000) / 1000);
    const codes = Array.from({ length: CATEGORICAL_COLUMN_COUNT }, () => Math.floor(8 * random()));
    const [a, b, c, d, e] = numbers;
    const score = 1.5 * a + 2 * b * c + Math.abs(d) + (codes[0] < 3 ? e : 0) + 2 * random() - 1;
    return `${numbers},${codes.map((code) => `level ${code}`)},${formatTarget(score)}\n`;
  };
  for (let start = 0; start < ROW_COUNT; start += ROWS_PER_WRITE)
    appendFileSync(path, Array.from({ length: ROWS_PER_WRITE }, formatRow).join(''));
}

const timeFit = (path, runs) => timeRulescope(['fit', path, '--target', 'target', '--json'], { runs });

function compareWithRipper() {
  exportTableSplits('tables.csv');
  const lines = readFileSync(join(suiteDirectory, 'tables.csv'), 'utf8').trim().split('\n').slice(1);
  const classTables = lines.map((line) => line.split(',')).filter(([, , , positive]) => positive !== '');
  const rows = classTables.map(([, name]) => {
    const path = join(splitsDirectory, `${name}-1-train.csv`);
    const startTime = performance.now();
    const fittingSeconds = Number(runPeerScript('Rscript', '../peers/ripper.R', path));
    const ripperSeconds = (performance.now() - startTime) / 1000;
    const { seconds } = timeFit(path, 3);
    return {
      table: name,
      'fit, whole process (s)': seconds,
      'RIPPER, whole process (s)': ripperSeconds,
      'RIPPER, fitting alone (s)': fittingSeconds,
    };
  });
  const means = Object.keys(rows[0])
    .slice(1)
    .map((name) => [name, computeGeometricMean(rows.map((row) => row[name]))]);
  printTable('fit with validation, and RIPPER without', [
    ...rows,
    { table: 'geometric mean', ...Object.fromEntries(means) },
  ]);
}

export async function timeLargeTables() {
  const rows = [];
  for (const [target, formatTarget] of Object.entries(TARGETS)) {
    const path = await getCachedFile(`fit-${target.replace(' ', '-')}.csv`, (tempPath) =>
      writeLargeTable(tempPath, formatTarget),
    );
    const { seconds, megabytes, stdout } = timeFit(path, 1);
    rows.push({ target, rules: JSON.parse(stdout).rules, seconds, megabytes });
  }
  printTable('fit on a million rows of 20 columns, reading included', rows);
}

export async function runSuite() {
  compareWithRipper();
  await timeLargeTables();
}
