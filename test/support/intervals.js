import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { intervals, read } from '../../dist/node.js';
import { root } from './cli.js';

const getFixturePath = (name) => join(root, 'test/fixtures', name);

/** Settings with the counts on which two independent programs agree. */
export const referenceCounts = readFileSync(getFixturePath('reference/interval-counts.csv'), 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => {
    const [dataset, positive, ...cells] = line.split(',');
    const [minsup, maxfp, eqmod, closed, accurate, relevant, digest] = cells.map(Number);
    return { dataset, positive, minsup, maxfp, eqmod, closed, accurate, relevant, digest };
  });

export const referenceLists = JSON.parse(readFileSync(getFixturePath('reference/interval-rules.json'), 'utf8'));

export const toIntervalOptions = ({ positive, minsup, maxfp, eqmod }) => ({
  target: 'class',
  positive,
  minCount: minsup,
  maxFpCount: maxfp,
  modalities: eqmod || 'all',
});

/** Converts rules to the reference format: one entry per attribute, which is null, a category or two bounds. */
export function toPlainRules(rules) {
  const toEntries = (conditions) =>
    rules.info.attributes.map((name) => {
      const condition = conditions.find(({ column }) => column === name);
      return condition ? (condition.value ?? [condition.lower, condition.upper]) : null;
    });
  return Array.from(rules, ({ na, nab, box, antecedent }) => ({
    tp: nab,
    fp: na - nab,
    box: toEntries(box),
    short: toEntries(antecedent),
  }));
}

/** Whether `cell` satisfies an entry of the reference format. */
export function matchesEntry(entry, cell) {
  if (entry === null) return true;
  if (cell === null) return false;
  return Array.isArray(entry) ? (entry[0] ?? -Infinity) <= cell && cell <= (entry[1] ?? Infinity) : entry === cell;
}

/** Returns one digit per row: 1 if it satisfies all `entries`. */
export const formatCoverage = (entries, rows) =>
  rows.map((row) => Number(entries.every((entry, index) => matchesEntry(entry, row[index])))).join('');

export async function expectCounts(path, row) {
  const rules = await intervals(await read(path, { target: 'class' }), {
    ...toIntervalOptions(row),
    countClosed: true,
  });
  let digest = 0;
  for (let rule = 0; rule < rules.size; rule++) {
    const hash = Math.imul(rules.nab[rule], 1_000_002) + rules.na(rule);
    digest = (digest + Math.imul(hash, hash)) >>> 0;
  }
  expect({ ...row, ...rules.info.ruleCounts, relevant: rules.size, digest }).toEqual(row);
}

export async function expectList(path, list) {
  const table = await read(path, { target: 'class' });
  const rules = await intervals(table, toIntervalOptions(list));
  expect(rules.info.attributes).toEqual(list.attributes);
  // The reference fixes the rows that a short form covers, not its text.
  const rows = Array.from({ length: table.size }, (_, row) =>
    list.attributes.map((attribute) => {
      const { values, categories, codes } = table.columns.find(({ name }) => name === attribute);
      if (values) return Number.isNaN(values[row]) ? null : values[row];
      return categories[codes[row]] ?? null;
    }),
  );
  const toComparable = (rule) => ({ ...rule, short: formatCoverage(rule.short, rows) });
  expect(toPlainRules(rules).map(toComparable)).toEqual(list.rules.map(toComparable));
}

/** Creates a table from rows of numbers, strings and nulls. The last cell of a row is its class. */
export function createTable(rows, categorical) {
  const createColumn = (isCategorical, index) => {
    const name = index < categorical.length ? `x${index}` : 'class';
    if (!isCategorical) return { kind: 'numeric', name, values: Float64Array.from(rows, (row) => row[index] ?? NaN) };
    const categories = [...new Set(rows.map((row) => row[index]).filter((cell) => cell !== null))];
    return {
      kind: 'categorical',
      name,
      categories,
      codes: Int32Array.from(rows, (row) => categories.indexOf(row[index])),
    };
  };
  return { kind: 'table', size: rows.length, columns: [...categorical, true].map(createColumn) };
}

/** Small tables with ties, repeated rows, rows in several classes, missing values and categories. */
export const smallTables = fc
  .array(fc.oneof({ arbitrary: fc.constant(false), weight: 3 }, fc.constant(true)), { minLength: 1, maxLength: 4 })
  .chain((categorical) => {
    const createCellArbitrary = (isCategorical) =>
      fc.option(isCategorical ? fc.constantFrom('b', 'a', 'B') : fc.constantFrom(-2.5, 0, 0.1, 1, 2, 7), { freq: 9 });
    const createRowArbitrary = (...labels) =>
      fc.tuple(...categorical.map(createCellArbitrary), fc.constantFrom(...labels));
    const rest = fc.array(createRowArbitrary('p', 'p', 'n', 'n', 'm', null), { maxLength: 22, size: 'max' });
    return fc
      .tuple(createRowArbitrary('p'), createRowArbitrary('n'), rest)
      .map(([p, n, others]) => ({ categorical, rows: [p, n, ...others] }));
  });

/** Generates rows of random integers below `valueCount`. The class is a noisy function of the first two. */
export function generateNoisyRows(rowCount, attributeCount, random, valueCount = 1000) {
  return Array.from({ length: rowCount }, () => {
    const cells = Array.from({ length: attributeCount }, () => Math.floor(random() * valueCount));
    return [...cells, cells[0] + cells[1] + random() * valueCount > 1.5 * valueCount ? 'p' : 'n'];
  });
}
