import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { encodeItemsets } from '../../../src/io/rules/write.js';
import { measureValues } from '../../../src/measures/score.js';
import {
  associationRules,
  basketSample,
  collectBytes,
  createItem,
  createMissing,
  createRuleSet,
  decodeRuleFile,
  encodeRuleFile,
  extendedRules,
  getRuleSetContent,
  intervalRules,
  intervalSample,
  subgroupSample,
} from './support.js';

const propertySettings = { seed: 4, numRuns: 150 };
const parseCsv = (bytes) => Papa.parse(bytes.toString(), { delimiter: ',', skipEmptyLines: true }).data;
const splitLines = (bytes) => bytes.toString().trim().split('\n');

const expectRoundTrip = (arbitrary, format, resave = (bytes) => bytes) =>
  fc.assert(
    fc.asyncProperty(arbitrary, async (rules) => {
      const bytes = resave(await encodeRuleFile(rules, format));
      const decoded = await decodeRuleFile(`rules.${format}`, bytes, rules.size === 0 ? { shape: 'rules' } : {});
      if (rules.size > 0 || !['csv', 'jsonl'].includes(format))
        expect(getRuleSetContent(decoded)).toEqual(getRuleSetContent(rules));
      else expect([decoded.size, decoded.info.load.diagnostics[0].code]).toEqual([0, 'empty-rule-file']);
    }),
    propertySettings,
  );

describe('any rule set round-trips', () => {
  test.each(['csv', 'jsonl', 'parquet', 'arrow', 'pmml'])('association rules in %s', (format) =>
    expectRoundTrip(associationRules, format),
  );
  test.each(['csv', 'jsonl', 'parquet', 'arrows'])('interval rules in %s', (format) =>
    expectRoundTrip(intervalRules, format),
  );
  test.each(['csv', 'jsonl', 'parquet', 'pmml'])('sets, missing values, dates and strict bounds in %s', (format) =>
    expectRoundTrip(extendedRules, format),
  );

  test.each([';', '\t', ','])('after a spreadsheet saved the CSV with %j', (delimiter) =>
    expectRoundTrip(fc.oneof(associationRules, intervalRules, extendedRules), 'csv', (bytes) => {
      const localizeCell = (cell) =>
        delimiter === ';' && /^-?[\d.e+-]+$/.test(cell) ? cell.replace('.', ',').toUpperCase() : cell;
      const rows = parseCsv(bytes).map((row, index) => (index === 0 ? row : row.map(localizeCell)));
      return Buffer.from(
        `\ufeff${Papa.unparse(rows, { delimiter, newline: '\r\n' })}`,
        delimiter === '\t' ? 'utf16le' : 'utf8',
      );
    }),
  );

  test.each(['csv', 'jsonl', 'parquet', 'arrow', 'pmml'])('over many batches of %s', async (format) => {
    const createRule = (_, index) => ({
      antecedent: [createItem(`a${index}`)],
      consequent: [createItem('b')],
      na: 1 + (index % 5000),
      nb: 6000,
      nab: 1,
    });
    const size = ['parquet', 'arrow'].includes(format) ? 70_000 : 7000;
    const extras = { p: Float64Array.from({ length: size }, (_, index) => 1 / (index + 1)) };
    const rules = createRuleSet(20_000, Array.from({ length: size }, createRule), {}, extras);
    const decoded = await decodeRuleFile(`rules.${format}`, await encodeRuleFile(rules, format));
    expect(JSON.stringify(getRuleSetContent(decoded))).toBe(JSON.stringify(getRuleSetContent(rules)));
  });
});

const readFixture = (name) => readFileSync(new URL(`../../fixtures/rule-files/${name}`, import.meta.url));

describe('files of format version 2', () => {
  const encodeLines = async (rules) => splitLines(await encodeRuleFile(rules, 'jsonl')).map((line) => JSON.parse(line));
  const createRules = (antecedent, info) =>
    createRuleSet(9, [{ antecedent, consequent: [createItem('b')], na: 3, nb: 4, nab: 2 }], info);

  test.each(['csv', 'jsonl', 'parquet'])('subgroups in %s are readable', async (format) => {
    const name = `v2-subgroups.${format}`;
    expect(getRuleSetContent(await decodeRuleFile(name, readFixture(name)))).toEqual(getRuleSetContent(subgroupSample));
  });

  test('only new conditions and numeric targets need the version in Parquet', async () => {
    const getVersion = async (rules) => Number(/"rulescope":(\d+)/.exec(await encodeRuleFile(rules, 'parquet'))[1]);
    expect(await getVersion(basketSample)).toBe(1);
    expect(await getVersion(intervalSample)).toBe(1);
    expect(await getVersion(createRules([createMissing('x')]))).toBe(2);
    expect(
      await getVersion(createRules([createItem('a')], { target: 'b', numericTarget: { direction: 'low', mean: 1 } })),
    ).toBe(2);
  });

  test('an item of version 1 that reads as a new condition stays an item', async () => {
    const names = ['x is missing', 'x < 3', 'x in {a}', 'x >= 2024-07-01'];
    const rules = createRules([...names.map(createItem), { kind: 'equals', column: 'a', value: 'b' }]);
    const [line] = await encodeLines(rules);
    expect([JSON.parse(line.rulescope).labels, line.antecedent]).toEqual(['conditions', [...names, 'a=b']]);
    expect([...(await decodeRuleFile('rules.jsonl', await encodeRuleFile(rules, 'jsonl')))]).toEqual([...rules]);
  });

  test('a line has the mean as a key, and closed bounds in its short form', async () => {
    const plan = { condition: 'plan in {"basic", "trial, extended"}' };
    expect((await encodeLines(subgroupSample))[0]).toMatchObject({
      n: 200,
      na: 40,
      mean: 52.5,
      box: [plan, [21, 39.5], null],
      short: [plan, [20, 39.5], null],
    });
  });

  test('PMML rejects a numeric target', () =>
    expect(encodeRuleFile(subgroupSample, 'pmml')).rejects.toThrow('PMML holds association rules only'));
});

describe('files of format version 1', () => {
  test.each(['csv', 'jsonl', 'parquet', 'pmml'])('association rules in %s are readable', async (format) => {
    const name = `v1-association.${format}`;
    expect(getRuleSetContent(await decodeRuleFile(name, readFixture(name)))).toEqual(getRuleSetContent(basketSample));
  });

  test.each(['csv', 'jsonl', 'parquet'])('interval rules in %s are readable', async (format) => {
    const name = `v1-interval.${format}`;
    expect(getRuleSetContent(await decodeRuleFile(name, readFixture(name)))).toEqual(getRuleSetContent(intervalSample));
  });

  test.each(['csv', 'jsonl', 'parquet', 'pmml'])('a newer %s file is rejected', async (format) => {
    const newer = readFixture(`v1-association.${format}`)
      .toString('latin1')
      .replace(/(rulescope("+|&#34;):)1/, '$14');
    await expect(decodeRuleFile(`new.${format}`, Buffer.from(newer, 'latin1'))).rejects.toThrow(
      /format version 4.*Update Rulescope/,
    );
  });
});

describe('CSV', () => {
  test('no side can be parsed by a spreadsheet as a formula, a number or a date', () =>
    fc.assert(
      fc.asyncProperty(associationRules, async (rules) => {
        const bytes = await encodeRuleFile(rules, 'csv');
        expect(splitLines(bytes)).toHaveLength(rules.size + 1);
        for (const [antecedent, consequent] of parseCsv(bytes).slice(1))
          expect(antecedent[0] + consequent[0]).toBe('{{');
        expect(bytes.toString()).not.toMatch(/;\s*[=+\-@]/);
      }),
      propertySettings,
    ));

  test('rows may be sorted and deleted, and the result stays partial', async () => {
    const [header, ...rows] = splitLines(await encodeRuleFile(basketSample, 'csv'));
    const decoded = await decodeRuleFile('edited.csv', [header, rows[3], rows[0]].join('\n'));
    expect(getRuleSetContent(decoded)).toEqual(getRuleSetContent(basketSample.take([3, 0])));
    expect(decoded.info.complete).toBe(false);
    expect(decoded.info.load.notes).toEqual([
      'The file was written with 4 rules and now has 2.',
      'These rules are a partial result: a limit stopped their search.',
    ]);
  });

  test('without its last column it still gives the rules', async () => {
    const rows = parseCsv(await encodeRuleFile(intervalSample, 'csv')).map((row) => row.slice(0, -1));
    const decoded = await decodeRuleFile('edited.csv', Papa.unparse(rows));
    expect([...decoded]).toEqual([...intervalSample].map(({ box: _box, ...rule }) => rule));
    expect(decoded.info.load.diagnostics.map(({ code }) => code)).toContain('rule-header-missing');
  });

  test('a truncated row is an error', async () => {
    const text = (await encodeRuleFile(intervalSample, 'csv')).toString();
    await expect(decodeRuleFile('cut.csv', text.slice(0, text.lastIndexOf(',45,') + 2))).rejects.toThrow(
      /Row 3 .*truncated/,
    );
  });
});

describe('JSON Lines', () => {
  test('has the documented line', async () => {
    expect(
      JSON.parse(
        splitLines(await encodeRuleFile(intervalSample, 'jsonl', { measures: ['confidence', 'conviction'] }))[0],
      ),
    ).toEqual({
      antecedent: ['3 <= length <= 4.9', 'width <= 1.6'],
      consequent: ['class=b'],
      ...{ n: 150, na: 47, nb: 50, nab: 47, confidence: 1, conviction: 'Infinity' },
      box: [[3, 4.9], [1, 1.6], 'north'],
      short: [[3, 4.9], [null, 1.6], null],
      rulescope: expect.stringMatching(/^\{"rulescope":3,/),
    });
  });

  test('writes the labels of plain items verbatim', async () => {
    const names = ['a=b', 'not x', '7" pie', ' a,\nb'];
    const rules = createRuleSet(9, [
      { antecedent: names.map(createItem), consequent: [createItem('')], na: 2, nb: 2, nab: 1 },
    ]);
    expect(JSON.parse(splitLines(await encodeRuleFile(rules, 'jsonl'))[0]).antecedent).toEqual(names);
  });

  test('two concatenated files are rejected', async () => {
    const bytes = await encodeRuleFile(basketSample, 'jsonl');
    await expect(decodeRuleFile('both.jsonl', Buffer.concat([bytes, bytes]))).rejects.toThrow(
      /Line 5 .*second rule file/,
    );
  });
});

test('every measure is written at full precision', async () => {
  const [names, ...rows] = parseCsv(await encodeRuleFile(basketSample, 'csv', { measures: ['paper'] }));
  for (const [rule, row] of rows.entries()) {
    const expected = Object.entries(measureValues(basketSample.counts(rule))).map(([id, value]) => [id, value + 0]);
    expect(names.slice(6, 42).map((id, index) => [id, Number(row[6 + index])])).toEqual(expected);
  }
});

test('content or options that a format does not support are rejected', async () => {
  await expect(encodeRuleFile(intervalSample, 'pmml')).rejects.toThrow('PMML holds association rules only');
  await expect(encodeRuleFile(basketSample, 'csv', { sqlTable: 't' })).rejects.toThrow('sqlTable does not apply');
  await expect(encodeRuleFile(basketSample, 'doc')).rejects.toThrow('must be one of csv');
});

describe('itemset files', () => {
  const { n, sides, antecedent, info } = basketSample;
  const itemsets = { n, size: 2, sides, side: antecedent.slice(1, 3), info };

  test('hold each itemset with its count', async () => {
    expect(parseCsv(await collectBytes(encodeItemsets(itemsets, 'csv'))).map((row) => row.slice(0, 4))).toEqual([
      ['itemset', 'n', 'count', 'support'],
      ['{"jam, apricot", =1+1}', '20', '5', '0.25'],
      ['{"7\\" pie", not crème}', '20', '8', '0.4'],
    ]);
    const [{ rulescope, ...first }] = splitLines(await collectBytes(encodeItemsets(itemsets, 'jsonl'))).map((line) =>
      JSON.parse(line),
    );
    expect(JSON.parse(rulescope)).toMatchObject({ rulescope: 3, content: 'itemsets', info: { complete: false } });
    expect(first).toEqual({ itemset: ['jam, apricot', '=1+1'], n: 20, count: 5, support: 0.25 });
  });

  test.each(['csv', 'jsonl', 'parquet'])('in %s are not read as data', async (format) => {
    await expect(
      decodeRuleFile(`sets.${format}`, await collectBytes(encodeItemsets(itemsets, format))),
    ).rejects.toThrow('holds itemsets');
  });
});
