// Runs the command on small inputs that other tools misread.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import cases from '../../fixtures/cases/cases.json' with { type: 'json' };
import { createTempDirectory, runCliJson } from '../../support/cli.js';

const tempDirectory = createTempDirectory();

const serializeRules = (rules) =>
  rules
    .map(({ antecedent, consequent, na, nb, nab }) =>
      JSON.stringify([antecedent.toSorted(), consequent.toSorted(), na, nb, nab]),
    )
    .sort();

test.each(cases)('$file', ({ file, args, transactions, rules }) => {
  const output = tempDirectory.path(`${file}.jsonl`);
  const summary = runCliJson(['mine', `test/fixtures/cases/${file}`, ...args, '-o', output]);
  expect(summary).toMatchObject({ transactions, rules: rules.length, complete: true });
  const outputLines = readFileSync(output, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  expect(serializeRules(outputLines)).toEqual(serializeRules(rules));
});
