// The writers work in batches and reuse text between rows. These files span several batches.
import { parquetReadObjects } from 'hyparquet';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { createRandom } from '../../../src/core/random.js';
import { createItem, createRuleSet, encodeRuleFile } from './support.js';

const N = 50_000;
const random = createRandom(7);
const drawInteger = (limit) => Math.floor(random() * limit);
const labels = Array.from({ length: 300 }, (_, index) => `é${'x'.repeat(index % 70)}${index}`);
const drawLabels = (limit) =>
  [...new Set(Array.from({ length: drawInteger(limit) }, () => drawInteger(300) >> drawInteger(8)))].map(
    (id) => labels[id],
  );
const expectedRows = Array.from({ length: 70_000 }, () => {
  const antecedent = drawLabels(6);
  const [na, nb] = [antecedent.length === 0 ? N : 500 + drawInteger(500), 20_000];
  const nab = 1 + drawInteger(400);
  return { antecedent, consequent: ['y'], na, nab, nb, confidence: nab / na, score: random() };
});
const rules = createRuleSet(
  N,
  expectedRows.map((row) => ({ ...row, antecedent: row.antecedent.map(createItem), consequent: [createItem('y')] })),
  {},
  { score: Float64Array.from(expectedRows, ({ score }) => score) },
);

const parseSide = (text) => (text === '{}' ? [] : text.slice(1, -1).split(', '));
const parsers = {
  csv: (bytes) =>
    Papa.parse(bytes.toString(), { header: true, dynamicTyping: true, skipEmptyLines: true }).data.map((row) => ({
      ...row,
      antecedent: parseSide(row.antecedent),
      consequent: parseSide(row.consequent),
    })),
  jsonl: (bytes) =>
    JSON.parse(`[${bytes.toString().trim().replaceAll('\n', ',')}]`).filter((row) => 'antecedent' in row),
  parquet: (bytes) => parquetReadObjects({ file: new Uint8Array(bytes).buffer }),
};

test.each(Object.keys(parsers))('70,000 rules in %s have their labels, counts, measures and extras', async (format) => {
  const rows = await parsers[format](await encodeRuleFile(rules, format));
  const formatRow = (row) => JSON.stringify(row, Object.keys(expectedRows[0]));
  expect(rows).toHaveLength(expectedRows.length);
  expect(rows.find((row, index) => formatRow(row) !== formatRow(expectedRows[index]))).toBeUndefined();
});
