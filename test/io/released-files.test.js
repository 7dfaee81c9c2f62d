// Rule files and reports that release 0.1.0 wrote. The fixtures' README lists the commands.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { analyze, intervals, mine } from '../../src/index.js';
import { decodeReport, encodeReport, splitReportPage } from '../../src/io/report/report.js';
import { read } from '../../src/node/read.js';
import { createRuleSet, decodeRuleFile, encodeRuleFile, getRuleSetContent } from './rules/support.js';

const getFixturePath = (name) => fileURLToPath(new URL(`../fixtures/release-0.1.0/${name}`, import.meta.url));
const EXTRAS = [
  'holdoutN',
  'holdoutNa',
  'holdoutNb',
  'holdoutNab',
  'holdoutConfidence',
  'holdoutLift',
  'p',
  'pAdjusted',
];

/** Returns the interval rules that release 0.1.0 mined for a `file` or a `report`. Its short forms differ from today's. */
function loadExpectedIntervalRules(output) {
  const { rules, extras } = JSON.parse(readFileSync(getFixturePath('interval-expected.json'), 'utf8'))[output];
  const columns = Object.entries(extras).map(([name, values]) => [name, Float64Array.from(values)]);
  const info = { kind: 'interval', target: 'class' };
  return createRuleSet(rules[0].n, rules, info, Object.fromEntries(columns));
}

describe.each([
  {
    kind: 'association',
    formats: ['csv', 'jsonl', 'parquet', 'pmml'],
    mineRules: async (options) =>
      mine(await read('examples/mushroom.csv'), { target: 'Class', maxLength: 2, minSupport: '20%', ...options }),
  },
  {
    kind: 'interval',
    formats: ['csv', 'jsonl', 'parquet'],
    loadExpectedRules: loadExpectedIntervalRules,
    mineRules: async (options) =>
      intervals(await read('examples/iris.csv'), { target: 'class', minSupport: '80%', maxFpRate: '5%', ...options }),
  },
])('$kind rules of release 0.1.0', ({ kind, formats, mineRules, loadExpectedRules }) => {
  test.each(formats)('in %s have every rule, extra value and header field', async (format) => {
    const [headerLine] = readFileSync(getFixturePath(`${kind}.jsonl`), 'utf8').split('\n');
    const { info, size } = JSON.parse(headerLine);
    const actual = getRuleSetContent(await read(getFixturePath(`${kind}.${format}`)));
    const expected = getRuleSetContent(loadExpectedRules?.('file') ?? (await mineRules({ holdout: 0.3, alpha: 0.05 })));
    expect(actual.rules).toHaveLength(size);
    expect(actual.extras.map(([name]) => name)).toEqual(EXTRAS);
    expect(actual).toEqual({ ...expected, info: { ...info, diagnostics: info.notes } });
  });

  test.each(['csv', 'jsonl'])('in %s are written back whole, with the same text before the header', async (format) => {
    const path = getFixturePath(`${kind}.${format}`);
    const [rules, originalText] = [await read(path), readFileSync(path, 'utf8')];
    const bytes = await encodeRuleFile(rules, format);
    expect(getRuleSetContent(await decodeRuleFile(path, bytes))).toEqual(getRuleSetContent(rules));
    const lines = String(bytes).trim().split('\n').slice(-rules.size);
    const stripHeader = (line) => line.replace(/,"rulescope":.*/, '}').replace(/,(?:"\{""rulescope.*|v3\w*)$/, ',');
    expect(lines.map(stripHeader)).toEqual(originalText.trim().split('\n').slice(1));
  });

  test('are written with notes as strings, and no diagnostics', async () => {
    const rules = await mineRules({ holdout: 0.3 });
    const { info } = JSON.parse(JSON.parse(String(await encodeRuleFile(rules, 'jsonl')).split('\n')[0]).rulescope);
    expect(info.notes).toEqual(rules.info.notes);
    expect(info.notes[0]).toBeTypeOf('string');
    expect(info).not.toHaveProperty('diagnostics');
  });

  test('in a report have every rule, statistic and note, and can be saved again', async () => {
    const [, payload] = splitReportPage(readFileSync(getFixturePath(`${kind}-report.html`), 'utf8'));
    const report = await decodeReport(payload);
    const [{ rules, study, bins }] = report.sets;
    const expectedRules = loadExpectedRules?.('report') ?? (await mineRules());
    const expectedStudy = await analyze(expectedRules);
    expect([...rules]).toEqual([...expectedRules].map(({ box: _box, ...rule }) => rule));
    for (const key of ['characteristics', 'distributions', 'correlation', 'correlated', 'uncorrelated', 'shortlist']) {
      expect(study[key], key).toEqual(expectedStudy[key]);
    }
    expect(bins !== undefined).toBe(kind === 'interval');
    expect(rules.info.notes.length + rules.info.load.notes.length).toBeGreaterThan(0);
    for (const { notes, diagnostics } of [rules.info, rules.info.load, study, study.info, study.info.load]) {
      expect(diagnostics).toEqual(notes);
    }

    const [resaved] = (await decodeReport((await encodeReport(report, {})).text)).sets;
    expect([[...resaved.rules], resaved.bins]).toEqual([[...rules], bins]);
  });
});

describe('files of format version 2', () => {
  const readFixture = (name) => read(fileURLToPath(new URL(`../fixtures/format-2/${name}`, import.meta.url)));

  test.each(['model', 'steps'].flatMap((name) => ['csv', 'jsonl'].map((format) => [name, format])))(
    '%s.%s has what its Parquet file has',
    async (name, format) => {
      const actual = getRuleSetContent(await readFixture(`${name}.${format}`));
      expect(actual).toEqual(getRuleSetContent(await readFixture(`${name}.parquet`)));
      expect(actual.info[name]).toBeDefined();
    },
  );
});
