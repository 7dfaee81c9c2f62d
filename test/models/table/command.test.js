import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createTempDirectory, runCli, runCliJson } from '../../support/cli.js';

const temp = createTempDirectory();
const parseJsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const COMPARISONS = { '<': (a, b) => a < b, '<=': (a, b) => a <= b, '>': (a, b) => a > b, '>=': (a, b) => a >= b };

/** Evaluates a printed rule on numeric columns, such as `1 <= a < 2 and b >= 3`. */
function meetsRule(text, record) {
  if (text === '(always)') return true;
  return text.split(' and ').every((condition) => {
    const tokens = condition.split(' ').map((token) => record[token] ?? token);
    const holds = (index) => COMPARISONS[tokens[index]](Number(tokens[index - 1]), Number(tokens[index + 1]));
    return holds(1) && (tokens.length === 3 || holds(3));
  });
}

test('scoring rows by hand from the printed model gives the probabilities of predict', () => {
  const modelPath = temp.path('iris.jsonl');
  const { stdout } = runCli(['fit', 'examples/iris.csv', '--target', 'class', '-o', modelPath]);
  const [heading, ...lines] = stdout
    .split('\n\n')[1]
    .replace(/\n +and /g, ' and ')
    .split('\n');
  const classes = heading.trim().split(/ +/).slice(0, 3);
  const rules = lines.map((line) => line.trim().split(/ {2,}/));
  const [names, ...rows] = readFileSync('examples/iris.csv', 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  const predictions = parseJsonLines(runCli(['predict', modelPath, 'examples/iris.csv', '--format', 'jsonl']).stdout);
  for (const [row, cells] of rows.entries()) {
    const record = Object.fromEntries(names.map((name, index) => [name, cells[index]]));
    const metRules = rules.filter((rule) => meetsRule(rule[4], record));
    const odds = classes.map((_, index) =>
      Math.exp(metRules.reduce((sum, rule) => sum + (Number(rule[index]) || 0), 0)),
    );
    const total = odds.reduce((sum, value) => sum + value);
    expect(classes.map((name) => predictions[row].probabilities[name])).toEqual(
      odds.map((value) => expect.closeTo(value / total, 12)),
    );
    expect(predictions[row].rules.length).toBe(metRules.length - 1);
  }
  expect(stdout).toMatch(
    /Validated on 150 held-out rows, in 5 folds:\n.*baseline \(majority class\)\n +accuracy .* 33\.3%/,
  );
  expect(runCli(['evaluate', modelPath, 'examples/iris.csv']).stdout).toMatch(/AUC.*Confusion matrix.*Calibration/s);
  expect(runCliJson(['evaluate', modelPath, 'examples/iris.csv']).metrics.accuracy.value).toBeGreaterThan(0.9);
});

test('fit says when the model does not beat the baseline, and the model still applies', () => {
  const rows = Array.from({ length: 40 }, (_, row) => `${row >> 1},${row % 2 ? '=yes' : 'no'}`);
  const [dataPath, modelPath] = [temp.write('noise.csv', `x,y\n${rows.join('\n')}\n`), temp.path('noise.jsonl')];
  const { stdout } = runCli(['fit', dataPath, '--target', 'y', '-o', modelPath]);
  expect(stdout).toMatch(/0 rules.*The model does not beat the baseline\./s);
  const csv = runCli(['predict', modelPath, dataPath, '--format', 'csv']).stdout;
  expect(csv.split('\n').slice(0, 2)).toEqual([
    '\ufeffrow,prediction,actual,probability_=yes,probability_no,rules',
    "1,'=yes,no,0.5,0.5,",
  ]);
});
