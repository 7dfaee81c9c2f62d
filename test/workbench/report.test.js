import { execFileSync } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { read, writeReport } from '../../dist/node.js';
import { computeRuleRanks } from '../../src/api/views/top-rules.js';
import { createDiagnostic } from '../../src/core/diagnostics.js';
import { packPayload, unpackPayload } from '../../src/io/report/payload.js';
import { decodeReport } from '../../src/io/report/report.js';
import { getSetMeasures } from '../../src/io/report/studied-set.js';
import { findTopRules, rankRules } from '../../src/rules/ranking.js';
import { formatCommandLine, formatMessage } from '../../src/workbench/option-text.js';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.js';

const temp = createTempDirectory();
const path = temp.path('report.html');
const MUSHROOM = ['examples/mushroom.csv', '--min-support', '40%'];

const readPayload = () => /id="report">([^<]*)/.exec(readFileSync(path, 'utf8'))[1];
const readSavedSet = async () => (await decodeReport(readPayload())).sets[0];
const getTexts = (rules) => Array.from(rules, ({ text }) => text);

function mineRules(args) {
  runCliJson(['analyze', ...args, '-o', temp.path('rules.jsonl')]);
  return read(temp.path('rules.jsonl'));
}

test('a payload round-trips any plain data', async () => {
  const integers = fc.int32Array();
  const data = fc.array(
    fc.oneof(
      integers,
      fc.float64Array(),
      fc.uint8Array(),
      fc.string({ unit: 'binary' }),
      fc.constantFrom(Number.NaN, Infinity, -Infinity, 0.1, null, new Map([['__proto__', [1]]])),
    ),
  );
  await fc.assert(
    fc.asyncProperty(data, async (value) => {
      const text = await packPayload(value);
      expect(text).toMatch(/^[\w+/=]+$/);
      expect(await unpackPayload(text)).toEqual(value);
    }),
    { seed: 6, numRuns: 50 },
  );
});

describe('a report', () => {
  test('holds every association rule with its counts', async () => {
    const rules = await mineRules(MUSHROOM);
    runCliJson(['analyze', ...MUSHROOM, '-o', path]);
    const saved = await readSavedSet();
    const getCounts = (set) => Array.from(set, ({ text, n, na, nb, nab }) => [text, n, na, nb, nab]);
    expect(getCounts(saved.rules)).toEqual(getCounts(rules));
    expect(saved.omissions).toEqual([]);
  });

  test('of too many rules keeps exact statistics, the best rules and their exact ranks, with a note', async () => {
    const rules = await mineRules(MUSHROOM);
    const { stderr, stdout } = runCli(['analyze', ...MUSHROOM, '--report-rules', 200, '--json', '-o', path]);
    const saved = await readSavedSet();
    expect(saved.rules.size).toBeLessThanOrEqual(200);
    expect(stderr).toContain(`The report holds ${saved.rules.size} of ${rules.size.toLocaleString('en')} rules`);
    expect(saved.study.characteristics).toEqual(JSON.parse(stdout).characteristics);
    const originalIndexes = getTexts(saved.rules).map((text) => getTexts(rules).indexOf(text));
    for (const measure of getSetMeasures(saved, ['lift', 'support', 'ii'])) {
      expect(getTexts(saved.rules)).toContain(rules.text(findTopRules(rules, measure, 1)[0]));
      const ranks = rankRules(rules, measure);
      expect(await computeRuleRanks(saved, measure, [...originalIndexes.keys()])).toEqual(
        originalIndexes.map((rule) => ranks[rule]),
      );
    }
  });

  test('stores a custom measure as values', async () => {
    const rules = await mineRules(MUSHROOM);
    const margin = { id: 'margin', name: 'Margin', compute: ({ e, x }) => e - 3 * x };
    await writeReport(path, [{ name: 'mushroom', rules }], { measures: ['lift', margin] });
    const [, restored] = getSetMeasures(await readSavedSet());
    expect(restored.name).toBe('Margin');
    for (const rule of rules) expect(restored.compute(rule)).toBe(rule.nab - 3 * (rule.na - rule.nab));
  });

  test('from another version is rejected', async () => {
    await expect(decodeReport('rulescope-report-0:AAAA')).rejects.toThrow('another version');
  });
});

test('the displayed command line round-trips through a shell', () => {
  const inputs = ["it's", '$(echo no) `echo no` $HOME', '-x', '', '~', 'a b\n\u001b[0m\tc', '*', '!1', '\\', '=é'];
  for (const text of inputs) {
    const line = formatCommandLine('analyze', [`${text}.csv`], { target: text, nonRedundant: true, top: undefined });
    const words = execFileSync('bash', ['-c', `rulescope() { printf '%s\\0' "$@"; }; ${line}`], { encoding: 'utf8' });
    const expected = text === '-x' ? ['./-x.csv', '--target=-x'] : [`${text}.csv`, '--target', text];
    expect(words.split('\0')).toEqual(['analyze', ...expected, '--non-redundant', '']);
    expect(line).not.toMatch(/\p{Cc}/u);
  }
});

test('the workbench command prints the path of the empty page when piped, and copies it with -o', () => {
  const page = readFileSync(runCli(['workbench']).stdout.trim(), 'utf8');
  expect(page).toContain('id="report"></script>');
  expect(runCli(['workbench', '-o', path]).status).toBe(0);
  expect(readFileSync(path, 'utf8')).toBe(page);
  expect(runCli(['workbench', '-o', temp.path('data.csv')]).status).toBe(2);
});

test('a note names an option by its field label, or by its flag if the page has no field for it', () => {
  const note = createDiagnostic('test', '{@minSupport}, {@shape=table}, {@target=$name}, {@reportRules=500}, {@tau}', {
    name: 'my class',
  });
  expect(formatMessage(note)).toBe(
    "“Min support”, “Shape” = table, “Target column” = 'my class', --report-rules 500, --tau",
  );
  expect(formatMessage('A stored note with {@minSupport}.')).toBe('A stored note with {@minSupport}.');
});

test('the page imports values only from api/, charts/, core/ and itself', () => {
  const layers = new Set();
  for (const file of globSync('src/workbench/**/*.{ts,tsx}')) {
    for (const [, specifier] of readFileSync(file, 'utf8').matchAll(/^import (?!type )[^;]*'(\.[^']*)';/gm)) {
      layers.add(join(dirname(file), specifier).split(sep)[1]);
    }
  }
  expect([...layers].sort()).toEqual(['api', 'charts', 'core', 'workbench']);
});
