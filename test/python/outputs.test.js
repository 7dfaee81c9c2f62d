// Opens every rule format in pandas, R, DuckDB or openpyxl, with default settings, and compares it with a recount.
import { beforeAll, describe, expect, it } from 'vitest';
import { runCliJson } from '../support/cli.js';
import { queryDuckDb } from '../support/duckdb.js';
import { createWorkspace } from './support.js';

const { path, runPython, runR, write } = createWorkspace();
const LABELS = ['=1+1', '007', 'jam, apricot', 'crème brûlée', 'the "best"', '@x', 'NA', '日本'];
const COLUMNS = ['antecedent', 'consequent', 'n', 'na', 'nb', 'nab', 'support', 'confidence', 'lift'];
const baskets = Array.from({ length: 40 }, (_, row) => LABELS.filter((_, item) => row % (item + 2) === 0));

const countBaskets = (...items) => baskets.filter((basket) => items.every((item) => basket.includes(item))).length;
const expectedRules = LABELS.flatMap((a) =>
  LABELS.filter((b) => b !== a).map((b) => {
    const [n, na, nb, nab] = [baskets.length, countBaskets(a), countBaskets(b), countBaskets(a, b)];
    return { antecedent: [a], consequent: [b], n, na, nb, nab, lift: expect.closeTo((n * nab) / na / nb, 9) };
  }),
);

/** In CSV, a side is enclosed in braces, and a label with a comma or a quote is a JSON string. */
function parseSide(side) {
  if (Array.isArray(side)) return side;
  const [, label] = /^\{(.*)\}$/.exec(side);
  return [label.startsWith('"') ? JSON.parse(label) : label];
}

function expectRules(rows) {
  expect(Object.keys(rows[0]).filter((name) => name !== 'rulescope')).toEqual(COLUMNS);
  const rules = rows.map((row) => ({
    ...row,
    antecedent: parseSide(row.antecedent),
    consequent: parseSide(row.consequent),
  }));
  const getRank = ({ antecedent, consequent }) => LABELS.indexOf(antecedent[0]) * 100 + LABELS.indexOf(consequent[0]);
  expect(rules.sort((a, b) => getRank(a) - getRank(b))).toMatchObject(expectedRules);
}

const PYTHON_READERS = {
  csv: 'pd.read_csv("rules.csv")',
  jsonl: 'pd.read_json("rules.jsonl", lines=True)',
  parquet: 'pd.read_parquet("rules.parquet")',
  arrow: 'pd.read_feather("rules.arrow")',
};

const R_READERS = {
  csv: 'read.csv("rules.csv")',
  // jsonlite would turn the label "NA" into a missing value.
  jsonl: 'arrow::read_json_arrow("rules.jsonl")',
  parquet: 'arrow::read_parquet("rules.parquet")',
  arrow: 'arrow::read_ipc_file("rules.arrow")',
};

beforeAll(() => {
  const input = write('baskets.jsonl', baskets.map((basket) => JSON.stringify(basket)).join('\n'));
  const thresholds = ['--min-count', 1, '--min-confidence', 0, '--max-length', 2];
  for (const format of [...Object.keys(PYTHON_READERS), 'xlsx'])
    runCliJson(['mine', input, ...thresholds, '-o', path(`rules.${format}`)]);
});

function readInPandas() {
  const frames = Object.entries(PYTHON_READERS).map(([format, reader]) => `"${format}": ${reader}`);
  return runPython(`
import json, pandas as pd
print(json.dumps({name: frame.to_dict("records") for name, frame in {${frames}}.items()}, default=list))`);
}

function readInR() {
  const frames = Object.entries(R_READERS).map(([format, reader]) => `${format} = as.data.frame(${reader})`);
  return runR(`cat(jsonlite::toJSON(list(${frames}), digits = NA))`);
}

describe.each([
  ['pandas', PYTHON_READERS, readInPandas],
  ['R', R_READERS, readInR],
])('%s', (_, readers, readFiles) => {
  let frames;
  beforeAll(() => {
    frames = JSON.parse(readFiles());
  });
  it.for(Object.keys(readers))('opens %s', (format) => expectRules(frames[format]));
});

describe('DuckDB', () => {
  it.for(['csv', 'jsonl', 'parquet'])('opens %s', (format) => {
    const rows = queryDuckDb(`SELECT to_json(rules)::VARCHAR AS line FROM '${path(`rules.${format}`)}' AS rules`);
    expectRules(rows.map(({ line }) => JSON.parse(line)));
  });
});

it('openpyxl opens the workbook, in which labels are text and counts are numbers', () => {
  const output = runPython(`
import json, openpyxl
names, *rows = openpyxl.load_workbook("rules.xlsx")["Rules"].iter_rows()
print(json.dumps({
    "types": list({"".join(cell.data_type for cell in row) for row in rows}),
    "rows": [{name.value: cell.value for name, cell in zip(names, row)} for row in rows],
}))`);
  const { types, rows } = JSON.parse(output);
  expect(types).toEqual(['ssnnnnnnn']);
  expectRules(rows.map((row) => ({ ...row, antecedent: [row.antecedent], consequent: [row.consequent] })));
});
