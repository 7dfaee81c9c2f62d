import { createRandom } from '../../../src/core/random.js';
import { conditionText } from '../../../src/data/condition.js';
import { readSource } from '../../../src/io/read.js';
import { sourceOf } from '../../../src/io/source.js';

export const readContent = (content, options, name = 'data') => readSource(sourceOf(name, content), options);

export const sortBaskets = (baskets) => baskets.map((basket) => basket.map(String).sort());

export function getBaskets({ size, offsets, items, conditions }) {
  const getBasket = (index) =>
    Array.from(items.subarray(offsets[index], offsets[index + 1]), (id) => conditionText(conditions[id]));
  return sortBaskets(Array.from({ length: size }, (_, index) => getBasket(index)));
}

/** Returns a table's values by column name, with null for a missing value. */
export function getColumnValues({ columns }) {
  const getValues = ({ values, codes, categories }) =>
    values
      ? Array.from(values, (value) => (Number.isNaN(value) ? null : value))
      : Array.from(codes, (code) => categories[code] ?? null);
  return Object.fromEntries(columns.map((column) => [column.name, getValues(column)]));
}

export const getContent = (data) => (data.kind === 'table' ? getColumnValues(data) : getBaskets(data));
export const getNoteText = ({ load }) => load.notes.join('\n');

export const joinLines = (rows) => rows.map((row) => `${row}\n`).join('');
export const quoteCell = (cell) => `"${String(cell).replaceAll('"', '""')}"`;

export function toCsv(rows, delimiter = ',') {
  const formatCell = (cell) => (/["\r\n]/.test(cell) || String(cell).includes(delimiter) ? quoteCell(cell) : cell);
  return joinLines(rows.map((row) => row.map((cell) => formatCell(cell ?? '')).join(delimiter)));
}

/** Returns the header and the rows of `{ name: values }`. */
export function toRows(columns) {
  const values = Object.values(columns);
  return [Object.keys(columns), ...values[0].map((_, row) => values.map((column) => column[row]))];
}

export function createRandomBaskets(items, count = 60, seed = 1) {
  const random = createRandom(seed);
  const pickItem = () => items[Math.floor(random() * items.length)];
  return Array.from({ length: count }, () => [
    ...new Set(Array.from({ length: 1 + Math.floor(random() * 5) }, pickItem)),
  ]);
}

export function createRandomColumn(values, seed, count = 60) {
  const random = createRandom(seed);
  return Array.from({ length: count }, () => values[Math.floor(random() * values.length)]);
}

export const ITEMS = [
  'whole milk',
  'rye',
  'crème',
  "cook's salt",
  'oat',
  'fig',
  'jam',
  'tea',
  'nut',
  'ham',
  'egg',
  'rice',
];
export const CODES = ITEMS.map((_, index) => 10_007 + 4111 * index);
export const BASKETS = createRandomBaskets(ITEMS);
export const CODED_BASKETS = createRandomBaskets(CODES);
export const TABLE = {
  age: createRandomColumn([18, 25, 31, 47, 52, 68], 1),
  income: createRandomColumn([950.5, 1200.25, 3000, 48_000.75, -20.1], 2),
  city: createRandomColumn(['Zürich', 'New York', 'Paris'], 3),
  result: createRandomColumn(['pass', 'fail'], 4),
};

export const padBasket = (basket, filler = '') => [...basket, ...new Array(5 - basket.length).fill(filler)];
export const toLongRows = (baskets, createRow = (id, item) => [id, item]) =>
  baskets.flatMap((basket, index) => basket.map((item) => createRow(1001 + index, item)));
export const toOneHotRows = (baskets, present = 1, absent = 0, items = ITEMS) =>
  baskets.map((basket) => items.map((item) => (basket.includes(item) ? present : absent)));
export const prependIds = (rows, createId = (index) => index + 1) =>
  rows.map((row, index) => [createId(index), ...row]);
