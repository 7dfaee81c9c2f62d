import { expect, test } from 'vitest';
import { getDataPath, runCliJson } from '../support/cli.js';

const thresholds = ['--min-support', '0.001', '--min-confidence', '0.5'];

// All but the last count are those of arules' is.redundant and is.significant.
const cases = [
  [[], 5668],
  [['--non-redundant'], 5096],
  [['--alpha', '0.01', '--correction', 'none'], 5594],
  [['--alpha', '0.01', '--correction', 'bonferroni'], 1815],
  [['--alpha', '0.01', '--correction', 'holm'], 1939],
  [['--alpha', '0.05'], 323],
];

test.each(cases)('Groceries mined with %j gives %i rules', (options, rules) => {
  expect(runCliJson(['mine', getDataPath('basket/groceries.csv'), ...thresholds, ...options]).rules).toBe(rules);
});
