// Installs the committed Python package as a user would, outside the checkout.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { getDataPath, root, runCli } from '../support/cli.js';
import { createWorkspace, readManualCode } from './support.js';

const { path, runProgram, runPython, write } = createWorkspace();
const groceriesPath = getDataPath('basket/groceries.csv');
const runPip = (command, ...args) =>
  runProgram('python', ['-m', 'pip', command, '--no-index', '--no-build-isolation', '--no-deps', ...args]);

function buildWheel() {
  runPip('wheel', '--wheel-dir', path('wheels'), `${root}/python`);
  return path(`wheels/${readdirSync(path('wheels'))[0]}`);
}

const toKey = ({ antecedent, consequent, n, na, nb, nab, lift }) =>
  JSON.stringify([antecedent.toSorted(), consequent, n, na, nb, nab, lift]);

describe.each([
  ['wheel', buildWheel],
  ['git', () => `git+${pathToFileURL(root)}#subdirectory=python`],
])('installed from %s', (name, getSource) => {
  it("gives the command's 5,668 rules of Groceries, from a list of baskets", () => {
    runPip('install', '--target', path(name), getSource());
    expect(existsSync(path(`${name}/rulescope/py.typed`))).toBe(true);
    const code = `
import csv, json, rulescope
with open(${JSON.stringify(groceriesPath)}) as file:
    rules = rulescope.mine(list(csv.reader(file)), min_support=0.001)
print(json.dumps(rules.to_dict("records")))`;
    const rules = JSON.parse(runPython(code, { PYTHONPATH: path(name) }));
    const { stdout } = runCli(['mine', groceriesPath, '--min-support', 0.001, '--format', 'jsonl']);
    const expected = stdout.match(/.+/g).map((line) => JSON.parse(line));
    expect(rules).toHaveLength(5668);
    expect(rules.map(toKey).sort()).toEqual(expected.map(toKey).sort());
  });
});

it("runs the manual's examples", () => {
  expect(runPython(readManualCode('python'), { PYTHONPATH: path('wheel') })).toMatch(/invalid-option min_support /);
  expect(readFileSync(path('report.html'), 'utf8')).toMatch(/^<!doctype html>/i);
});

it('gives a type checker the library of each result', () => {
  const program = `
from typing import assert_type
import pandas as pd, polars as pl, rulescope
assert_type(rulescope.mine([["oat"]], min_count=1), pd.DataFrame)
assert_type(rulescope.mine(pl.DataFrame()), pl.DataFrame)
assert_type(rulescope.fit("table.csv").predict(pl.DataFrame()), pl.DataFrame)
assert_type(rulescope.analyze(pd.DataFrame()).summary, pd.DataFrame)`;
  const args = ['--cache-dir', `${root}/python/.mypy_cache`, write('program.py', program)];
  expect(runProgram('mypy', args, { PYTHONPATH: path('wheel') })).toMatch(/^Success/);
});
