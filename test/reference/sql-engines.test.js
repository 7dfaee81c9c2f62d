// Loads the values of an input into four databases, and compares the exported queries with Rulescope's own counts.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createRandom } from '../../src/core/random.js';
import { encodeRules, evaluate, fit, intervals, mine, predict, read } from '../../src/node/index.js';
import {
  createDates,
  createEquals,
  createInterval,
  createMissing,
  createNegation,
  createRuleSet,
  createSet,
} from '../io/rules/support.js';
import { createTempDirectory, root } from '../support/cli.js';
import { ENGINE_STARTERS } from '../support/databases.js';
import { queryDuckDb, runDuckDb } from '../support/duckdb.js';

const { path } = createTempDirectory();
const COLUMN_TYPES = {
  PostgreSQL: { DOUBLE: 'DOUBLE PRECISION', FLOAT: 'REAL' },
  MySQL: { TIMESTAMP: 'DATETIME(6)', TIMESTAMPTZ: 'DATETIME(6)' },
};

function formatLiteral(value, type, engineName) {
  if (Number.isNaN(value)) return ['DuckDB', 'PostgreSQL'].includes(engineName) ? "'NaN'" : 'NULL';
  if (typeof value === 'number') return (type === 'FLOAT' ? Math.fround(value) : value).toExponential();
  if (typeof value !== 'string') return String(value);
  return `'${value.replaceAll("'", "''")}${type === 'TIMESTAMPTZ' && engineName !== 'MySQL' ? '+00:00' : ''}'`;
}

/** Returns the statements that create the table `data`. `types` has DuckDB's type of each column of `rows`. */
function formatTable({ types, rows }, engineName) {
  const quote = engineName === 'MySQL' ? '`' : '"';
  const entries = Object.entries(types);
  const columns = entries.map(([name, type]) => `${quote}${name}${quote} ${COLUMN_TYPES[engineName]?.[type] ?? type}`);
  const values = rows.map((row) => `(${entries.map(([name, type]) => formatLiteral(row[name], type, engineName))})`);
  return ['DROP TABLE IF EXISTS data', `CREATE TABLE data (${columns})`, `INSERT INTO data VALUES ${values}`];
}

async function listQueries(rules, engineName) {
  const chunks = await Array.fromAsync(
    encodeRules(rules, 'sql', { sqlDialect: engineName === 'MySQL' ? 'mysql' : 'standard' }),
  );
  return chunks
    .join('')
    .replace(/^--.*\n/gm, '')
    .split(';\n')
    .filter((query) => query.trim());
}

/** Returns a table of random choices among the values of `columns`, which has a type and values for each name. */
function createTable(columns, rowCount = 300) {
  const random = createRandom(1);
  const mapColumns = (getValue) =>
    Object.fromEntries(Object.entries(columns).map(([name, entry]) => [name, getValue(entry)]));
  const createRow = () => mapColumns(([, values]) => values[Math.floor(random() * values.length)]);
  return { types: mapColumns(([type]) => type), rows: Array.from({ length: rowCount }, createRow) };
}

function readAsCsv({ types, rows }, options) {
  const lines = [Object.keys(types), ...rows.map((row) => Object.values(row).map((value) => value ?? ''))];
  writeFileSync(path('data.csv'), lines.join('\n'));
  return read(path('data.csv'), options);
}

function readAsParquet(table, options) {
  runDuckDb([...formatTable(table, 'DuckDB'), `COPY data TO '${path('data.parquet')}'`].join(';\n'), []);
  return read(path('data.parquet'), options);
}

/** Returns a rule for each of `conditions` and its negation, counted on `data`. */
function countConditions(conditions, data, info) {
  const rules = [...conditions, ...conditions.map(createNegation)].map((condition) => ({
    ...{ antecedent: [condition], consequent: [createEquals('y', 'a')] },
    ...{ na: 1, nb: 1, nab: 1 },
  }));
  return evaluate(createRuleSet(data.size, rules, { target: 'y', ...info }), data);
}

const listBoundConditions = (column, bounds) =>
  bounds.flatMap((bound) => [
    ...[false, true].map((lowerOpen) => createInterval(column, bound, null, { lowerOpen })),
    ...[false, true].map((upperOpen) => createInterval(column, null, bound, { upperOpen })),
  ]);

async function createFixtureCase(name, column, type) {
  const file = join(root, `test/fixtures/faults/sql-${name}.parquet`);
  const isNumber = type === 'DOUBLE' || type === 'FLOAT';
  const rows = queryDuckDb(`SELECT "${column}"::VARCHAR AS "${column}", y FROM '${file}'`).map((row) => ({
    ...row,
    ...(type === 'BOOLEAN' && { [column]: row[column] === 'true' }),
    ...(isNumber && { [column]: Number(row[column]) }),
  }));
  const search = isNumber ? intervals : mine;
  const rules = await search(await read(file, { target: 'y' }), { target: 'y', minCount: 1, minConfidence: 0.1 });
  return { table: { types: { [column]: type, y: 'TEXT' }, rows }, rules: rules.filter((rule) => rule < 300) };
}

const TIMESTAMPS = ['2024-07-01 00:00:00', '2024-07-01 08:00:00.250000', '2024-07-01 10:00:00', '2024-06-30 20:00:00'];

async function createTypedCase() {
  const random = createRandom(2);
  const doubles = Array.from({ length: 20 }, () => random() * 10 ** Math.floor(6 * random() - 3));
  const floats = [0.1, 0.3, 4.9, -6.7, 0, 3, 1e-7];
  const table = createTable({
    x: ['DOUBLE', [...doubles, Number.NaN, null]],
    f: ['FLOAT', [...floats, Number.NaN]],
    flag: ['BOOLEAN', [true, false, null]],
    label: ['TEXT', ['Red', 'red', ' red', 'rèd', 'NA', '', ' ', null]],
    local: ['TIMESTAMP', [...TIMESTAMPS, null]],
    instant: ['TIMESTAMPTZ', [...TIMESTAMPS, null]],
    y: ['TEXT', ['a', 'A', 'b', '', null]],
  });
  const data = await readAsParquet(table, { target: 'y' });
  const conditions = [
    ...listBoundConditions('x', doubles),
    ...listBoundConditions('f', [...floats, 0.2, 0.1000000001, 0.0999999999]),
    createEquals('f', '4.9'),
    createSet('label', ['red', 'NA']),
    ...data.columns.flatMap(({ name, categories = [] }) =>
      name === 'y' ? [] : [createMissing(name), ...categories.map((label) => createEquals(name, label))],
    ),
    ...['local', 'instant'].flatMap((name) =>
      ['2024-07-01', '2024-07-01 10:00'].flatMap((date) => [
        createDates(name, date, null),
        createDates(name, null, date),
      ]),
    ),
  ];
  return { table, rules: await countConditions(conditions, data) };
}

const TEXT_TABLE = createTable({
  x: ['DOUBLE', [1, 2, 3.5, 8, -999, null]],
  colour: ['TEXT', ['red', 'red', 'red', 'RED', ' Red ', 'Écru', 'écru', 'ecru', 'blue', 'none', ' none', '']],
  flag: ['BOOLEAN', [true, false]],
  day: ['TEXT', ['2024-06-30', '2024-07-01', '2024-07-02', 'none']],
  y: ['TEXT', ['a', 'a', 'A', 'b', 'none', '']],
});
const TEXT_OPTIONS = { target: 'y', missing: ['-999', 'none'] };

async function createTextCase() {
  const conditions = [
    ...listBoundConditions('x', [2]),
    ...['x', 'colour', 'day'].map(createMissing),
    createSet('colour', ['red', 'écru']),
    createEquals('flag', 'true'),
    createDates('day', '2024-07-01', null),
  ];
  return { table: TEXT_TABLE, rules: await countConditions(conditions, await readAsCsv(TEXT_TABLE, TEXT_OPTIONS)) };
}

async function createMinedCase(search) {
  const data = await readAsCsv(TEXT_TABLE, TEXT_OPTIONS);
  return { table: TEXT_TABLE, rules: await search(data, { target: 'y', minCount: 10, minConfidence: 0.1 }) };
}

async function createBasketCase() {
  const table = createTable({
    id: ['INTEGER', Array.from({ length: 100 }, (_, id) => id)],
    item: ['TEXT', ['milk', 'milk', 'Milk', ' MILK', 'tea', 'téa', 'jam ']],
  });
  const data = await readAsCsv(table, { id: ['id'], item: 'item' });
  return { table, data, rules: await mine(data, { minCount: 1, minConfidence: 0 }) };
}

async function createFilteredCase() {
  const rows = TEXT_TABLE.rows.map((row, index) => ({ ...row, w: index % 4 }));
  const table = { types: { ...TEXT_TABLE.types, w: 'INTEGER' }, rows };
  const filter = ['colour=red|blue|', 'x!=2', 'x<8', 'day<=2024-07-01'];
  const data = await readAsCsv(table, { target: 'y', missing: ['none'], filter, weight: 'w' });
  return { table, weight: 'w', rules: await mine(data, { target: 'y', minCount: 5, minConfidence: 0.1 }) };
}

async function createReturnsCase() {
  const { types, rows } = createTable({
    id: ['INTEGER', [null, ...Array.from({ length: 40 }, (_, id) => id)]],
    item: ['TEXT', ['milk', 'Milk', 'tea', 'jam']],
    qty: ['INTEGER', [1, 2, 0, -1, null]],
    shop: ['TEXT', ['north', 'North', 'south', 'east']],
  });
  const table = { types: { ...types, w: 'INTEGER' }, rows: rows.map((row) => ({ ...row, w: row.id % 3 })) };
  const data = await readAsCsv(table, { id: ['id'], item: 'item', filter: 'shop!=north', weight: 'w' });
  return { table, weight: 'w', rules: await mine(data, { minCount: 1, minConfidence: 0 }) };
}

it.for([
  [{ filter: 'weekday(day)=Mon' }, 'sql-unsupported-rows'],
  [{ derive: 'weekday(day)' }, 'sql-added-item'],
])('rejects the export of rules mined with %j', async ([options, code]) => {
  const table = createTable({
    id: ['INTEGER', [1, 2, 3]],
    item: ['TEXT', ['tea', 'jam']],
    day: ['TEXT', ['2024-07-01']],
  });
  const rules = await mine(await readAsCsv(table, { id: ['id'], item: 'item', ...options }), { minCount: 1 });
  await expect(listQueries(rules, 'SQLite')).rejects.toMatchObject({ code });
});

async function createModelCase() {
  const rows = TEXT_TABLE.rows.map((row, index) => {
    const isPositive = /red/i.test(row.colour) || (row.x === -999 && row.flag);
    return { ...row, y: isPositive ? 'a' : 'b', row_index: index };
  });
  const table = { types: { ...TEXT_TABLE.types, row_index: 'INTEGER' }, rows };
  const data = await readAsCsv(table, { ...TEXT_OPTIONS, ignoreColumns: ['row_index'] });
  const model = await fit(data, { target: 'y' });
  return { table, model, predictions: await predict(model, data) };
}

const RULE_CASES = {
  'doubles at bounds': await createFixtureCase('float64', 'x', 'DOUBLE'),
  '32-bit floats at bounds': await createFixtureCase('float32', 'x', 'FLOAT'),
  booleans: await createFixtureCase('boolean', 'member', 'BOOLEAN'),
  'labels that differ in case': await createFixtureCase('case', 'colour', 'TEXT'),
  'padded labels': await createFixtureCase('padded', 'colour', 'TEXT'),
  timestamps: await createFixtureCase('timestamp', 'at', 'TIMESTAMP'),
  'every kind of condition on Parquet types': await createTypedCase(),
  'folded labels and missing codes': await createTextCase(),
  'association rules with unlabelled rows': await createMinedCase(mine),
  'interval rules with unlabelled rows': await createMinedCase((data, options) =>
    intervals(data, { ...options, minCount: 1 }),
  ),
  'a filtered and weighted table': await createFilteredCase(),
  'filtered and weighted baskets with returns': await createReturnsCase(),
  'folded items': await createBasketCase(),
};
const MODEL_CASE = await createModelCase();
const { table: basketTable, data: baskets } = RULE_CASES['folded items'];
const itemModel = await fit(baskets);

describe.for(Object.keys(ENGINE_STARTERS))('%s', (engineName) => {
  let engine;
  beforeAll(async () => {
    engine = await ENGINE_STARTERS[engineName]();
  });
  afterAll(() => engine?.stop());

  it.for(Object.keys(RULE_CASES))('selects na rows, of which nab hold, for %s', async (name) => {
    const { table, rules, weight = 1 } = RULE_CASES[name];
    const queries = await listQueries(rules, engineName);
    const countQueries = queries.map(
      (query) =>
        `SELECT COALESCE(SUM(${weight}), 0) AS na, COALESCE(SUM(${weight} * rule_holds), 0) AS nab FROM (${query}) t`,
    );
    const rows = engine.query([...formatTable(table, engineName), ...countQueries]);
    expect(rules.size).toBeGreaterThan(1);
    for (const [rule, { na, nab }] of [...rules].entries())
      expect(rows[rule].map(Number), queries[rule]).toEqual([na, nab]);
  });

  it('gives the suggestions of predict for a model of folded items', async () => {
    const [query] = await listQueries(itemModel, engineName);
    const rows = engine.query([...formatTable(basketTable, engineName), `SELECT item FROM (${query}) t`]);
    const suggestions = [...(await predict(itemModel, baskets, { top: 10 }))].flatMap((row) => row.suggestions);
    expect(suggestions.length).toBeGreaterThan(0);
    expect(rows.flat().sort()).toEqual(suggestions.map(({ item }) => item).sort());
  });

  it('gives the probabilities of predict for a model', async () => {
    const { table, model, predictions } = MODEL_CASE;
    const [query] = await listQueries(model, engineName);
    const selection = `SELECT rulescope_probability_a FROM (${query}) t ORDER BY row_index`;
    const rows = engine.query([...formatTable(table, engineName), selection]);
    expect(query).toMatch(/-999/);
    expect(rows.flat().map(Number)).toEqual(
      Array.from(predictions, ({ probabilities }) => expect.closeTo(probabilities.a, 9)),
    );
  });
});
