// Seeded inputs that are extreme in one dimension each: columns, basket length, density, classes, groups or categories.
import { writeFileSync } from 'node:fs';
import { randomLcg } from 'd3-random';
import { getCachedFile } from './harness.js';

const mapRange = (length, callback) => Array.from({ length }, (_, index) => callback(index));
const drawInteger = (random, end) => Math.floor(end * random());
const drawNumber = (random) => drawInteger(random, 1000) / 10;
const drawLabel = (random, labelCount) => `v${drawInteger(random, labelCount)}`;
const listItems = (itemCount, isIncluded = () => true) =>
  mapRange(itemCount, (item) => `item${item}`).filter((_, item) => isIncluded(item));

/** Returns a header and `rowCount` rows of `drawCell(column)`, each followed by `drawTarget(cells)`. */
function createTable(rowCount, columnCount, drawCell, drawTarget) {
  const rows = mapRange(rowCount, () => mapRange(columnCount, drawCell));
  return [
    [...mapRange(columnCount, (column) => `x${column}`), 'target'],
    ...rows.map((row) => [...row, drawTarget(row)]),
  ];
}

/** Returns a table of 10 numeric and 10 categorical columns, whose target has `classCount` classes. */
function createClassTable(random, rowCount, classCount) {
  return createTable(
    rowCount,
    20,
    (column) => (column < 10 ? drawNumber(random) : drawLabel(random, 6)),
    ([first]) => `c${Math.floor((classCount * (random() < 0.7 ? first : drawNumber(random))) / 100)}`,
  );
}

/** Returns the class of a row that `isPositive`, with 20% noise. */
const drawClass = (random, isPositive) => (isPositive === random() < 0.8 ? 'yes' : 'no');

/** Each returns the rows of a CSV file. */
const GENERATORS = {
  'numeric-5000': (random) =>
    createTable(
      2000,
      5000,
      () => drawNumber(random),
      ([a, b]) => drawClass(random, a + b > 100),
    ),
  'binary-3000': (random) =>
    createTable(
      2000,
      3000,
      () => (random() < 0.5 ? 'a' : 'b'),
      ([a, b]) => drawClass(random, a === 'a' && b === 'a'),
    ),
  'categorical-3000': (random) =>
    createTable(
      2000,
      3000,
      () => drawLabel(random, 10),
      ([a]) => drawClass(random, a < 'v4'),
    ),
  'columns-50000': (random) =>
    createTable(
      100,
      50_000,
      () => drawNumber(random),
      ([a]) => drawClass(random, a > 50),
    ),
  'classes-100': (random) => createClassTable(random, 50_000, 100),
  'classes-500': (random) => createClassTable(random, 50_000, 500),
  'classes-1000': (random) => createClassTable(random, 50_000, 1000),
  'categories-100000': (random) =>
    createTable(
      500_000,
      5,
      (column) => (column === 0 ? drawNumber(random) : drawLabel(random, column < 3 ? 100_000 : 5)),
      ([a]) => drawClass(random, a > 50),
    ),
  'baskets-5000': (random) => mapRange(1000, () => listItems(20_000, () => random() < 0.25)),
  'basket-100000': (random) => [
    ...mapRange(10_000, () => listItems(200, (item) => random() < 1 / (item + 2))),
    listItems(100_000),
  ],
  dense: (random) => mapRange(20_000, () => listItems(200, () => random() < 0.9)),
  identical: () => mapRange(1000, () => listItems(2000)),
  nested: () => mapRange(2000, (row) => listItems(row + 1)),
};

/** Returns the path of the input `name`, which is generated on first use. */
export function getExtremeInput(name) {
  return getCachedFile(`extreme-${name}.csv`, (path) =>
    writeFileSync(path, `${GENERATORS[name](randomLcg(0.5)).join('\n')}\n`),
  );
}
