import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { evaluate, fit, intervals, mine, predict } from '../../../src/index.js';
import { createItem, createRuleSet, decodeRuleFile, encodeRuleFile, getRuleSetContent } from './support.js';

const ROWS = Array.from({ length: 400 }, (_, row) => ({
  dose: row % 20,
  colour: ['Red', 'Blue', 'Green'][row % 3],
  shop: row % 7 === 0 ? 'online' : 'town',
  outcome: row % 20 < 8 || row % 3 === 0 ? 'yes' : 'no',
}));
const SCORED_ROWS = ROWS.map((row, index) => ({ ...row, score: row.dose + (index % 3) * 10.5 }));
const UPPER_CASE_ROWS = SCORED_ROWS.map((row) => ({ ...row, colour: row.colour.toUpperCase() }));
const CLASS_OPTIONS = { target: 'outcome', minSupport: 0.02 };

const RESULTS = {
  'folded labels': () => mine(ROWS, { ...CLASS_OPTIONS, foldCase: true }),
  'distinct labels': () => mine(ROWS, CLASS_OPTIONS),
  steps: () => mine(ROWS, { ...CLASS_OPTIONS, filter: 'shop=town' }),
  'missing codes': () => mine(ROWS, { ...CLASS_OPTIONS, missing: ['Green'] }),
  subgroups: () => intervals(ROWS, { target: 'outcome' }),
  'model weights': () => fit(SCORED_ROWS, { target: 'score' }),
};

describe.each(['csv', 'jsonl'])('%s', (format) => {
  /** Returns the file of `rules` after `editRows` has changed its lines of rules. */
  async function editFile(rules, editRows) {
    const lines = String(await encodeRuleFile(rules, format))
      .trim()
      .split('\n');
    const names = lines.splice(0, format === 'csv' ? 1 : 0);
    return decodeRuleFile('renamed', `${[...names, ...editRows(lines)].join('\n')}\n`);
  }

  test.each(Object.keys(RESULTS))(
    'rules with %s apply as before once rows are sorted and the first is deleted',
    async (name) => {
      const rules = await RESULTS[name]();
      const indexes = Array.from({ length: rules.size }, (_, index) => index).reverse();
      expect(indexes.length).toBeGreaterThan(1);
      const sorted = await editFile(rules, (lines) => lines.reverse());
      expect([...sorted]).toEqual([...rules.take(indexes)]);
      expect(sorted.info.notes).toEqual(rules.info.notes);

      const applyRules = async (set) => ({
        counts: [...(await evaluate(set, UPPER_CASE_ROWS))].map(({ box: _box, ...rule }) => rule),
        predictions: [...(await predict(set, UPPER_CASE_ROWS))].map((row) => [row.prediction, row.probabilities]),
      });
      const edited = await editFile(rules, (lines) => lines.reverse().slice(0, -1));
      expect(await applyRules(edited)).toEqual(await applyRules(rules.take(indexes.slice(0, -1))));
    },
  );

  const createRules = (size, info) =>
    createRuleSet(
      9,
      Array.from({ length: size }, (_, index) => ({
        antecedent: [createItem(`a${index}`)],
        consequent: [createItem('b')],
        na: 3,
        nb: 4,
        nab: 2,
      })),
      info,
    );

  test('a partial result stays partial without its first row', async () => {
    const edited = await editFile(createRules(3, { complete: false }), (lines) => lines.slice(1));
    expect([edited.n, edited.size, edited.info.complete]).toEqual([9, 2, false]);
  });

  test('rules that need the header are rejected without it, or with that of another file', async () => {
    const createWithMissing = (code) => createRules(1002, { reading: { foldsCase: false, missing: [code] } });
    await expect(editFile(createWithMissing('-1'), (lines) => lines.slice(1000))).rejects.toMatchObject({
      code: 'rule-header-deleted',
    });
    const otherLine = String(await encodeRuleFile(createWithMissing('99'), format))
      .trim()
      .split('\n')
      .at(-1);
    await expect(editFile(createWithMissing('-1'), (lines) => [lines[0], otherLine])).rejects.toMatchObject({
      code: 'concatenated-rule-files',
    });
  });

  test('a model without rules keeps its intercept', async () => {
    const model = await fit(
      ROWS.map(({ outcome }) => ({ x: 1, outcome })),
      { target: 'outcome', shape: 'table', keepColumns: ['x'] },
    );
    const decoded = await editFile(model, (lines) => lines);
    expect([model.size, decoded.size, decoded.info.load.notes]).toEqual([0, 0, []]);
    expect(getRuleSetContent(decoded).info.model).toEqual(model.info.model);
  });
});

test('CSV has plain column names, and every line of JSON Lines is a rule', async () => {
  const rules = await RESULTS.steps();
  const { data, meta } = Papa.parse(String(await encodeRuleFile(rules, 'csv')), { header: true, skipEmptyLines: true });
  expect(meta.fields.join()).toBe('antecedent,consequent,n,na,nb,nab,support,confidence,lift,rulescope');
  const lines = String(await encodeRuleFile(rules, 'jsonl'))
    .trim()
    .split('\n');
  for (const rows of [data, lines.map((line) => JSON.parse(line))])
    expect(rows.map(({ nab }) => Number(nab))).toEqual([...rules.nab]);
});

test('the weights of a model are rejected without the header column', async () => {
  const rows = Papa.parse(
    String(await encodeRuleFile(await RESULTS['model weights'](), 'csv', { measures: ['cosine'] })).trim(),
  ).data;
  await expect(decodeRuleFile('model.csv', Papa.unparse(rows.map((row) => row.slice(0, -1))))).rejects.toMatchObject({
    code: 'model-header-missing',
  });
});

test('a model keeps its header and weights once its column names are in upper case', async () => {
  const model = await RESULTS['model weights']();
  const text = String(await encodeRuleFile(model, 'csv')).replace(/.*/, (names) => names.toUpperCase());
  expect(getRuleSetContent(await decodeRuleFile('model.csv', text))).toEqual(getRuleSetContent(model));
});

test('a file with a header is rejected without its antecedents', async () => {
  const rows = Papa.parse(String(await encodeRuleFile(await RESULTS.steps(), 'csv')).trim()).data;
  await expect(decodeRuleFile('rules.csv', Papa.unparse(rows.map((row) => row.slice(1))))).rejects.toMatchObject({
    code: 'missing-side-column',
  });
});
