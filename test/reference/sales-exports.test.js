import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { exportGroceries, mineWithArules } from '../../bench/peers/arules-taxonomy.js';
import { createTempDirectory, getDataPath, runCliJson } from '../support/cli.js';
import { groupLines, recountRule } from '../support/order-lines.js';

const temp = createTempDirectory();

function readLines(name) {
  const text = readFileSync(getDataPath(`long/${name}`), 'utf8').replaceAll('\0', '');
  return Papa.parse(text, { header: true, skipEmptyLines: 'greedy', transform: (cell) => cell.trim() }).data;
}

function mineRules(path, args) {
  runCliJson(['mine', path, ...args, '-o', temp.path('rules.jsonl')]);
  const lines = readFileSync(temp.path('rules.jsonl'), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line)).filter(({ antecedent }) => antecedent);
}

/** Mines the rules of at most three items, recounts each, and checks that no frequent pair of unrelated items is missing. */
function expectRecount(name, args, baskets, minCount, getParent = () => undefined) {
  const thresholds = ['--min-count', minCount, '--min-confidence', 0, '--max-length', 3];
  const rules = mineRules(getDataPath(`long/${name}`), [...args, ...thresholds]);
  for (const rule of rules) {
    const { value, ...counts } = recountRule(baskets, rule);
    expect(rule).toMatchObject(counts);
    expect(rule.value ?? 0).toBeCloseTo(value, 6);
  }
  const listPairs = (items) =>
    items.flatMap((a) =>
      items.filter((b) => a !== b && getParent(a) !== b && getParent(b) !== a).map((b) => `${a} -> ${b}`),
    );
  const pairs = Map.groupBy(
    baskets.flatMap((basket) => listPairs([...basket.keys()])),
    String,
  );
  const expectedPairs = [...pairs].filter(([, { length }]) => length >= minCount).map(([pair]) => pair);
  const actualPairs = rules
    .filter(({ antecedent }) => antecedent.length === 1)
    .map((rule) => `${rule.antecedent} -> ${rule.consequent}`);
  expect(expectedPairs.length).toBeGreaterThan(20);
  expect(actualPairs.sort()).toEqual(expectedPairs.sort());
}

const formatDate = (day, fields) => new Date(day).toLocaleDateString('en', { timeZone: 'UTC', ...fields });

test('the bakery since January, by weekday and hour', () => {
  const lines = readLines('BreadBasket_DMS.csv').filter((line) => line.Date >= '2017-01-01' && line.Item !== 'NONE');
  const weekdays = new Map();
  const baskets = groupLines(
    lines,
    (line) => line.Transaction,
    (line) => [
      [line.Item],
      [`weekday(Date)=${weekdays.getOrInsertComputed(line.Date, (day) => formatDate(day, { weekday: 'long' }))}`],
      [`hour(Time)=${Number(line.Time.slice(0, 2))}`],
    ],
  );
  expectRecount(
    'BreadBasket_DMS.csv',
    ['--filter', 'Date>=2017-01-01,Item!=NONE', '--derive', 'weekday(Date),hour(Time)'],
    baskets,
    25,
  );
});

test('the grocery at weekends, by quarter and across categories', () => {
  const lines = readLines('Groceries_dataset.csv').filter((line) => [0, 6].includes(new Date(line.Date).getUTCDay()));
  const parents = new Map(lines.map(({ itemDescription: item }) => [item, `aisle ${item[0].toLowerCase()}`]));
  const taxonomy = temp.write('aisles.csv', Papa.unparse([['item', 'parent'], ...parents]));
  const baskets = groupLines(
    lines,
    (line) => `${line.Member_number} ${line.Date}`,
    (line) => [
      [line.itemDescription],
      [parents.get(line.itemDescription)],
      [`quarter(Date)=Q${Math.ceil(line.Date.slice(5, 7) / 3)}`],
    ],
  );
  const args = [
    '--id',
    'Member_number,Date',
    '--filter',
    'weekend(Date)=yes',
    '--derive',
    'quarter(Date)',
    '--taxonomy',
    taxonomy,
  ];
  expectRecount('Groceries_dataset.csv', args, baskets, 30, (item) => parents.get(item));
});

test('the retailer, with countries and values', () => {
  const lines = readLines('online-retail-2010-12-01.csv').filter((line) => line.Quantity > 0 && line.UnitPrice > 0);
  const baskets = groupLines(
    lines,
    (line) => line.InvoiceNo,
    (line) => [[line.StockCode, line.Quantity * line.UnitPrice], [`Country=${line.Country}`]],
  );
  const args = [
    '--item',
    'StockCode,Country',
    '--filter',
    'UnitPrice>0',
    '--value',
    'Quantity*UnitPrice',
    '--keep-case',
  ];
  expectRecount('online-retail-2010-12-01.csv', args, baskets, 5);
});

test('rules across levels equal those of addAggregate and filterAggregate', () => {
  const paths = exportGroceries(temp.directory);
  mineWithArules(paths, 20, 0.5, temp.path('arules.txt'));
  const expected = readFileSync(temp.path('arules.txt'), 'utf8').trim().split('\n');
  const rules = mineRules(paths.baskets, ['--taxonomy', paths.taxonomy, '--min-count', 20, '--min-confidence', 0.5]);
  expect(expected.length).toBeGreaterThan(10_000);
  expect(
    rules.map(({ antecedent, consequent, nab }) => `${antecedent.toSorted()}|${consequent}|${nab}`).sort(),
  ).toEqual(expected.sort());
});
