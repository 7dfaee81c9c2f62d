import { expect, test } from 'vitest';
import { allMeasures } from '../../src/measures/catalogue.js';
import { runCli, runCliJson } from '../support/cli.js';

test('lists every measure, as text and as JSON', () => {
  const measureLines = runCli(['measures']).stdout.match(/^ {2}\w+/gm);
  expect(measureLines.map((line) => line.trim())).toEqual(allMeasures.map(({ id }) => id));
  expect(runCliJson(['measures', 'paper']).measures).toHaveLength(36);
});

test('describes a measure requested by alias', () => {
  expect(runCli(['measures', 'certainty']).stdout).toMatch(/^Loevinger \(loevinger\)\n.*Formula +d \/ \(na·mb\)/s);
});

test('scores four counts, with non-finite values as strings in JSON', () => {
  const values = runCliJson(['measures', '--counts', '100,20,100,20']);
  expect(values).toMatchObject({ confidence: 1, lift: 1, conviction: 'NaN', sebagSchoenauer: 'Infinity', leverage: 0 });
  expect(runCli(['measures', 'lift,support', '--counts', '100, 20, 40, 15']).stdout).toMatch(
    /lift +1.875\n +support +0.15\n$/,
  );
});

test.each([
  [['--counts', '100,20,40'], 'four integers'],
  [['--counts', '100,20,40,'], 'four integers'],
  [['--counts', '100,80,80,10'], 'is more than n (100)'],
  [['lfit'], 'Did you mean lift?'],
])('%j prints a one-line error and exits with status 2', (args, message) => {
  const { status, stdout, stderr } = runCli(['measures', ...args]);
  expect([status, stdout, stderr.trim().split('\n').length]).toEqual([2, '', 1]);
  expect(stderr).toContain(message);
});
