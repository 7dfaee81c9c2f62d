import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createDiagnostic, publishNotes } from '../../../src/core/diagnostics.js';
import { decodeReport, encodeReport } from '../../../src/io/report/report.js';
import { createStudiedSet } from '../../../src/io/report/studied-set.js';
import { RuleSet } from '../../../src/rules/rule-set.js';
import { basketSample } from '../rules/support.js';

const SECRET = 'Ada Secret';

/** Encodes a report whose rules, load report and study all have `notes`. */
async function encodeWithNotes(notes) {
  const load = { format: 'csv', shape: 'basket', rows: 20, ...publishNotes(notes) };
  const rules = new RuleSet({ ...basketSample, info: { ...basketSample.info, ...publishNotes(notes), load } });
  const set = await createStudiedSet({ name: 'shop', rules });
  const study = { ...set.study, ...publishNotes(notes) };
  const { text, diagnostics } = await encodeReport({ sets: [{ ...set, study }], state: '' }, {});
  const [decoded] = (await decodeReport(text)).sets;
  return {
    payload: gunzipSync(Uint8Array.fromBase64(text.split(':')[1])).toString('latin1'),
    results: [decoded.rules.info, decoded.rules.info.load, decoded.study, decoded.study.info],
    warningCodes: diagnostics.map(({ code }) => code),
  };
}

test.each([
  ['is reworded', 'Saw {value}, for one.', { value: SECRET }],
  ['has unbalanced quotes', 'A 7" pie and {value}.', { value: SECRET }],
  ['renders the value as an option', 'Use {@positive=$value}.', { value: SECRET }],
  ['does not render the value', 'Trimmed labels.', { value: SECRET }],
  ['lists more values than it renders', 'Saw {values:1}.', { values: ['bread', SECRET] }],
  ['nests another', 'Part 2: {note}', { note: createDiagnostic('inner', 'Saw {value}.', { value: SECRET }) }],
])('a note that %s is included without the private value', async (_, template, params) => {
  const { payload, results } = await encodeWithNotes([createDiagnostic('sample', template, params)]);
  expect(payload).not.toContain('Secret');
  for (const { diagnostics } of results) expect(diagnostics).toMatchObject([{ code: 'sample', template }]);
});

test('labels of the rules, delimiters and counts are not redacted', async () => {
  const params = { count: 2, labels: ['bread', ';', SECRET] };
  const { results } = await encodeWithNotes([createDiagnostic('sample', '{count|row}: {labels}.', params)]);
  for (const { notes } of results) expect(notes).toEqual(['2 rows: "bread", ";", "…".']);
});

test('stored notes are withheld, and both the report and its author are told', async () => {
  const { payload, results, warningCodes } = await encodeWithNotes([`Trimmed ${SECRET}.`, `Saw "${SECRET}".`]);
  expect(payload).not.toContain('Secret');
  for (const { diagnostics } of results) {
    expect(diagnostics).toMatchObject([{ code: 'stored-notes-withheld', params: { count: 2 } }]);
  }
  expect(warningCodes).toContain('stored-notes-withheld');
});

test('the answer to `why` is excluded by its code, whatever its text', async () => {
  const { results } = await encodeWithNotes([
    createDiagnostic('rule-explanation', 'The rule covers {count|row}.', { count: 1 }),
    createDiagnostic('sample', '[1] is not an explanation.'),
  ]);
  for (const { notes } of results) expect(notes).toEqual(['[1] is not an explanation.']);
});

test('the summary of association rules excludes those on fewer than 5 rows, with their labels', async () => {
  const set = await createStudiedSet({ name: 'shop', rules: basketSample });
  const createRule = (name, nab) => ({ ...basketSample.rule(0), consequent: [{ kind: 'item', name }], na: 9, nab });
  const summary = [createRule(SECRET, 4), createRule('fig', 5)];
  const study = { ...set.study, summary, summaryInfo: { kind: 'association', ...publishNotes([]) } };
  const readSummary = async (options) =>
    (await decodeReport((await encodeReport({ sets: [{ ...set, study }], state: '' }, options)).text)).sets[0].study
      .summary;
  expect(await readSummary({})).toEqual([summary[1]]);
  expect(await readSummary({ keepSmallRules: true })).toEqual(summary);
});
