// Random data of each shape, in each text format, with one distinguishing row at a random index. Reading returns the
// data that was written, or throws the error that names that row's cause.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  createRandomBaskets,
  createRandomColumn,
  getContent,
  ITEMS,
  joinLines,
  padBasket,
  readContent,
  sortBaskets,
  toCsv,
  toLongRows,
  toOneHotRows,
  toRows,
} from './support.js';

const RUN_COUNT = Number(process.env.RULESCOPE_ROUNDS ?? 12);

const toRecords = ([names, ...rows]) =>
  rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]])));
const toJsonLines = (values) => joinLines(values.map((value) => JSON.stringify(value)));

function toArff([names, ...rows]) {
  const getType = (index) => (rows.every((row) => typeof row[index] !== 'string') ? 'numeric' : 'string');
  const attributes = names.map((name, index) => `@attribute ${JSON.stringify(name)} ${getType(index)}`);
  const lines = rows.map((row) => row.map((cell) => (cell === null ? '?' : JSON.stringify(cell))));
  return joinLines(['@relation data', ...attributes, '@data', ...lines]);
}

const DELIMITERS = { csv: ',', tsv: '\t', semicolons: ';', pipes: '|' };
const DELIMITED = Object.fromEntries(
  Object.entries(DELIMITERS).map(([name, delimiter]) => [name, (rows) => toCsv(rows, delimiter)]),
);
const LIST_FORMATS = { ...DELIMITED, json: JSON.stringify, jsonl: toJsonLines };
const COLUMN_FORMATS = {
  ...DELIMITED,
  json: (rows) => JSON.stringify(toRecords(rows)),
  jsonl: (rows) => toJsonLines(toRecords(rows)),
  arff: toArff,
};
const joinWithSpaces = (rows) => joinLines(rows.map((row) => row.join(' ')));

const createBaskets = ({ size, seed }) => createRandomBaskets(ITEMS, size, seed);
const createCodedBaskets = ({ size, seed }) => createRandomBaskets([3, 8, 15, 22, 47, 51, 90, 104], size, seed);
const createTable = ({ size, seed }) => ({
  city: createRandomColumn(['Oslo', 'New York', 'Paris'], seed, size),
  age: createRandomColumn([118, 225, 331, 447, 552], seed + 1, size),
  plan: createRandomColumn(['gold', 'basic'], seed + 2, size),
});
const addIds = (rows) => rows.map((row, index) => [`T${index}`, ...row]);

/** Returns a scenario in which column `name` of a table has `written` at the index, and is read as `expected`. */
const replaceCell = (name, written, expected) => (input) => {
  const table = createTable(input);
  const withValue = (value) => ({ ...table, [name]: table[name].with(input.index, value) });
  return { rows: toRows(withValue(written)), expected: withValue(expected) };
};

/** Returns a scenario in which `edit` changes the lines of delimited text from the index on. */
const corruptLines = (createRows, edit, errors) => (input) => ({
  rows: createRows(input),
  corrupt: (lines, delimiter) => edit(lines, Math.min(input.index + 1, lines.length - 3), delimiter),
  errors,
});
const createTableRows = (input) => toRows(createTable(input));
const createLongRows = (input) => [['order', 'product'], ...toLongRows(createBaskets(input))];
const createOneHotRows = (input) => [ITEMS, ...toOneHotRows(createBaskets(input))];
const switchDelimiter = (lines, index, delimiter) =>
  lines.with(index, lines[index].replaceAll(delimiter, delimiter === ',' ? ';' : ','));
const addStrayQuotes = (lines, index) => lines.with(index, `"${lines[index]}`).with(index + 2, `${lines[index + 2]}"`);

/** By name: the formats, and a function that returns the rows with the expected content or the permitted errors. */
const SCENARIOS = {
  'baskets with one long row': [
    LIST_FORMATS,
    (input) => {
      const rows = createBaskets(input).with(input.index, [...ITEMS, 'NA', 'kale']);
      return { rows, expected: sortBaskets(rows) };
    },
  ],
  'item numbers with one long row': [
    { ...LIST_FORMATS, fimi: joinWithSpaces },
    (input) => {
      const rows = createCodedBaskets(input).with(input.index, [1, 2, 3, 8, 15, 22, 47, 9_000_000]);
      return { rows, expected: sortBaskets(rows) };
    },
  ],
  'item numbers with one word': [
    { fimi: joinWithSpaces },
    (input) => {
      const rows = createCodedBaskets(input).with(input.index, [3, 'oat']);
      return { rows, expected: sortBaskets(rows), errors: ['invalid-item-number'] };
    },
  ],
  'padded baskets with one NA as an item': [
    DELIMITED,
    (input) => {
      const rows = createBaskets(input)
        .map((basket) => padBasket(basket, 'NA'))
        .with(input.index, ['oat', 'NA', 'rye', 'fig', 'tea']);
      return { rows, expected: sortBaskets(rows.map((row) => [...new Set(row)])), errors: ['headerless-columns'] };
    },
  ],
  'baskets with ids, and one without': [
    DELIMITED,
    (input) => {
      const rows = addIds(createBaskets(input)).with(input.index, ['oat', 'rye']);
      return { rows, expected: sortBaskets(rows) };
    },
  ],
  'baskets with one repeated id': [
    DELIMITED,
    (input) => ({
      rows: addIds(createBaskets(input)).toSpliced(input.index, 0, ['T5', 'oat']),
      errors: ['repeated-leading-keys'],
    }),
  ],
  'baskets with one row in another delimiter': [
    DELIMITED,
    corruptLines(
      createBaskets,
      (lines, index, delimiter) => switchDelimiter(lines.with(index, ['oat', 'rye'].join(delimiter)), index, delimiter),
      ['inconsistent-delimiter'],
    ),
  ],
  'baskets with stray quotes': [DELIMITED, corruptLines(createBaskets, addStrayQuotes, ['stray-quote'])],
  'long form with one return': [
    COLUMN_FORMATS,
    (input) => {
      const baskets = createBaskets(input);
      const lines = toLongRows(baskets, (id, item) => [id, item, 2]).toSpliced(input.index, 0, [7, 'oat', -2]);
      return { rows: [['order', 'product', 'quantity'], ...lines], expected: sortBaskets(baskets) };
    },
  ],
  'long form with one row in another delimiter': [
    DELIMITED,
    corruptLines(createLongRows, switchDelimiter, ['inconsistent-delimiter']),
  ],
  'long form with stray quotes': [DELIMITED, corruptLines(createLongRows, addStrayQuotes, ['stray-quote'])],
  'one-hot data with one quantity': [
    COLUMN_FORMATS,
    (input) => {
      const baskets = createBaskets(input);
      const rows = toOneHotRows(baskets);
      return {
        rows: [
          ITEMS,
          ...rows.with(
            input.index,
            rows[input.index].map((flag) => 2 * flag),
          ),
        ],
        expected: sortBaskets(baskets),
      };
    },
  ],
  'one-hot data with stray quotes': [DELIMITED, corruptLines(createOneHotRows, addStrayQuotes, ['stray-quote'])],
  'a table with one missing number': [COLUMN_FORMATS, replaceCell('age', null, null)],
  'a table with one decimal': [COLUMN_FORMATS, replaceCell('age', 12.5, 12.5)],
  'a table with one leading zero': [DELIMITED, replaceCell('age', '050', 50)],
  'a table with one label in upper case': [DELIMITED, replaceCell('city', 'PARIS', 'Paris')],
  'a table with one label "Total"': [COLUMN_FORMATS, replaceCell('city', 'Total', 'Total')],
  'a table with one point that could group thousands': [
    DELIMITED,
    (input) => ({ rows: replaceCell('age', '1.200')(input).rows, errors: ['ambiguous-decimal-mark'] }),
  ],
  'a table with one subtotal and a total': [
    DELIMITED,
    (input) => {
      const [header, ...rows] = createTableRows(input);
      const groups = [rows.slice(0, input.index + 1), rows.slice(input.index + 1)].filter((group) => group.length > 0);
      const createTotal = (group) => ['Ergebnis', group.reduce((sum, [, age]) => sum + age, 0), ''];
      return {
        rows: [header, ...groups.flatMap((group) => [...group, createTotal(group)]), createTotal(rows)],
        expected: createTable(input),
      };
    },
  ],
  'a table with one row in another delimiter': [
    DELIMITED,
    corruptLines(createTableRows, switchDelimiter, ['inconsistent-delimiter']),
  ],
  'a table with stray quotes': [DELIMITED, corruptLines(createTableRows, addStrayQuotes, ['stray-quote'])],
  'a table with one remark': [
    DELIMITED,
    corruptLines(createTableRows, (lines, index) => lines.toSpliced(index + 1, 0, 'checked'), ['misaligned-row']),
  ],
};

// The larger sizes put most indexes beyond the 300 rows and the 4 KiB that inference samples.
const inputs = fc
  .record({ size: fc.constantFrom(40, 700), seed: fc.nat(10_000), percentile: fc.noBias(fc.nat(100)) })
  .map(({ size, seed, percentile }) => ({ size, seed, index: Math.round(((size - 1) * percentile) / 100) }));

test.each(Object.keys(SCENARIOS))('%s', async (name) => {
  const [formats, createScenario] = SCENARIOS[name];
  const property = fc.asyncProperty(
    inputs,
    fc.noBias(fc.constantFrom(...Object.keys(formats))),
    async (input, format) => {
      const { rows, corrupt, expected, errors = [] } = createScenario(input);
      const text = formats[format](rows);
      const result = await readContent(
        corrupt ? joinLines(corrupt(text.trimEnd().split('\n'), DELIMITERS[format])) : text,
      ).catch((error) => error);
      if (result instanceof Error) expect(errors, result.message).toContain(result.code);
      else expect(getContent(result)).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: RUN_COUNT, endOnFailure: true });
});
