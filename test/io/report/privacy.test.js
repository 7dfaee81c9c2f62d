// Checks what a report discloses by searching the bytes of its payload.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { read } from '../../../dist/node.js';
import { createRandom } from '../../../src/core/random.js';
import { decodeReport, splitReportPage } from '../../../src/io/report/report.js';
import { createStudiedSet } from '../../../src/io/report/studied-set.js';
import { prepareReportState } from '../../../src/workbench/engine/report-state.js';
import { createTempDirectory, runCli, runCliJson } from '../../support/cli.js';

const tempDirectory = createTempDirectory();
const getRuleTexts = (rules) => Array.from(rules, ({ text }) => text);

/** Writes a report, and returns the command's stderr, the decompressed payload and the decoded set. */
async function writeTestReport(...args) {
  const path = tempDirectory.path('report.html');
  const { status, stderr } = runCli(['analyze', ...args, '-o', path]);
  expect(status, stderr).toBe(0);
  const [before, text, after] = splitReportPage(readFileSync(path, 'utf8'));
  expect(before + after, 'all but the payload').toBe(readFileSync('dist/workbench.html', 'utf8'));
  return {
    stderr,
    bytes: gunzipSync(Buffer.from(text.split(':')[1], 'base64')),
    set: (await decodeReport(text)).sets[0],
  };
}

describe('a report of interval rules', () => {
  // Every value is unique and has many digits, so that it can be searched for.
  const random = createRandom(6);
  const rows = Array.from({ length: 90 }, (_, row) => {
    const isIll = row % 3 === 0;
    const values = [1, 2, 3].map((scale) => Number((scale * (random() + 0.4 * isIll) + 1).toFixed(9)));
    return { name: `Patient-${row}`, values, state: isIll ? 'ill' : 'well' };
  });
  const csv = ['name,a,b,c,state', ...rows.map(({ name, values, state }) => [name, ...values, state].join())];
  const args = [
    tempDirectory.write('patients.csv', csv.join('\n')),
    '--target',
    'state',
    '--ignore-columns',
    'name',
    '--min-count',
    1,
  ];
  const collectBounds = (rules, part) =>
    new Set(
      Array.from(rules, (rule) => rule[part].flatMap(({ lower, upper }) => [lower ?? [], upper ?? []].flat())).flat(),
    );

  let allRules;
  let largeRules;
  let saved;
  beforeAll(async () => {
    runCliJson(['analyze', ...args, '-o', tempDirectory.path('rules.jsonl')]);
    allRules = await read(tempDirectory.path('rules.jsonl'));
    largeRules = allRules.filter((rule) => allRules.na(rule) >= 5);
    saved = await writeTestReport(...args, '--consensus', 3, '--pareto', 'lift,support', '--sensitivity');
  });

  test('excludes the rules on fewer than 5 rows and reports it, unless --keep-small-rules is set', async () => {
    expect(largeRules.size).toBeLessThan(allRules.size);
    expect(getRuleTexts(saved.set.rules)).toEqual(getRuleTexts(largeRules));
    expect(saved.stderr).toContain(`excludes ${allRules.size - largeRules.size} rule`);
    expect(saved.set.study.rules).toBe(allRules.size);
    expect(getRuleTexts((await writeTestReport(...args, '--keep-small-rules')).set.rules)).toEqual(
      getRuleTexts(allRules),
    );
  });

  test("contains no cell value except the bounds of its rules' short forms", () => {
    const isInPayload = (value) =>
      saved.bytes.includes(String(value)) || saved.bytes.includes(Buffer.from(Float64Array.of(value).buffer));
    const publicBounds = collectBounds(largeRules, 'antecedent');
    expect(collectBounds(largeRules, 'box').size).toBeGreaterThan(publicBounds.size);
    expect(new Set(rows.flatMap(({ values }) => values).filter(isInPayload))).toEqual(publicBounds);
    expect(saved.bytes.includes('Patient')).toBe(false);
    expect(saved.set.rules.box).toBeUndefined();
  });

  test('counts rows only in cells of 5 or more', () => {
    const counts = saved.set.bins.cells.flat(2).map(([, count]) => count);
    expect(counts.length).toBeGreaterThan(20);
    expect(Math.min(...counts)).toBeGreaterThanOrEqual(5);
  });

  test('opens on the selected rule, or on none if that rule is excluded', async () => {
    const set = await createStudiedSet({ name: 'patients', rules: allRules });
    for (const [rule, text] of getRuleTexts(allRules).entries()) {
      const reportIndex = getRuleTexts(saved.set.rules).indexOf(text);
      const expected = reportIndex < 0 ? {} : { detail: `rule,${reportIndex}`, curve: `${reportIndex}` };
      const state = await prepareReportState(`detail=rule,${rule}&curve=${rule}&cover=on`, set, {});
      expect(Object.fromEntries(new URLSearchParams(state))).toEqual({ ...expected, cover: 'on' });
    }
  });
});

describe('a report of association rules', () => {
  const lines = [...Array.from({ length: 30 }, (_, row) => `tea,milk${row % 3 ? ',jam' : ''}`), 'tea,  Ada Secret '];
  const path = tempDirectory.write('shop.csv', lines.join('\n'));

  test('contains no path, and no label that occurs only in the rows or the load report', async () => {
    const { stderr, bytes } = await writeTestReport(path, '--min-count', 5);
    expect(stderr).toContain('Ada Secret');
    expect(stderr).not.toContain('fewer than 5');
    expect(['Trimmed', 'Secret', tempDirectory.directory].map((text) => bytes.includes(text))).toEqual([
      true,
      false,
      false,
    ]);
  });

  test.each([
    ['antecedent', ['--min-count', 1]],
    ['consequent', ['--min-count', 1, '--min-confidence', 0, '--antecedent-lacks', 'Ada Secret']],
  ])('excludes a rule with a rare %s, unless --keep-small-rules is set', async (_, args) => {
    const { stderr, bytes, set } = await writeTestReport(path, ...args);
    expect(stderr).toContain('excludes 1 rule on fewer than 5 rows');
    expect([bytes.includes('Secret'), set.study.rules - set.rules.size]).toEqual([false, 1]);
    expect((await writeTestReport(path, ...args, '--keep-small-rules')).bytes.includes('Secret')).toBe(true);
  });
});

test('a report does not name a member of a category set that has fewer than 5 rows', async () => {
  const towns = [
    ...['North', 'South', 'East', 'West'].flatMap((town) => new Array(20).fill(town)),
    ...new Array(4).fill('Hamlet'),
  ];
  const rows = towns.map((town) => `${town},${['East', 'West'].includes(town) ? 'well' : 'ill'}`);
  const args = [
    tempDirectory.write('towns.csv', ['town,state', ...rows].join('\n')),
    '--target',
    'state',
    '--min-count',
    5,
  ];
  expect((await writeTestReport(...args, '--keep-small-rules')).bytes.includes('Hamlet')).toBe(true);
  const { bytes, set } = await writeTestReport(...args);
  expect(bytes.includes('Hamlet')).toBe(false);
  expect(getRuleTexts(set.study.summary).join()).toContain('North, South, (1 rare value)');
});

test('a report excludes the rules that negate an item of fewer than 5 rows', async () => {
  const baskets = [...new Array(20).fill('tea,milk'), ...new Array(20).fill('beer,nuts'), 'tea,insulin'];
  const args = [tempDirectory.write('negated.csv', baskets.join('\n')), '--negate', 'insulin,beer', '--min-count', 5];
  const rulePath = tempDirectory.path('negated.jsonl');
  runCliJson(['mine', ...args, '-o', rulePath]);
  expect(readFileSync(rulePath, 'utf8')).toContain('insulin');
  for (const input of [args, [rulePath]]) {
    const { bytes, set } = await writeTestReport(...input);
    expect(bytes.includes('insulin')).toBe(false);
    expect(getRuleTexts(set.rules)).toContain('tea → not beer');
  }
});
