// Runs the SQL export of an item model in SQLite and DuckDB.
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { encodeRules, fit, predict } from '../../src/index.js';
import { queryDuckDb } from '../support/duckdb.js';
import { generateBaskets } from '../support/item-models.js';

const renameItems = (baskets) => baskets.map((basket) => basket.map((item) => item.replace('item 2', `it's "2"; --`)));
const testBaskets = renameItems([...generateBaskets(300, 2), ['unseen'], ['unseen', 'tea']]);
const rows = testBaskets.flatMap((basket, id) =>
  [...basket, basket[0]].map((item) => `(${id}, '${item.replaceAll("'", "''")}')`),
);
const SETUP_SQL = `CREATE TABLE data (id INTEGER, item TEXT); INSERT INTO data VALUES ${rows.join(', ')};\n`;

function querySqlite(sql) {
  using database = new DatabaseSync(':memory:');
  database.exec(SETUP_SQL);
  return database.prepare(sql).all();
}

const ENGINES = { SQLite: querySqlite, DuckDB: (sql) => queryDuckDb(SETUP_SQL + sql) };
const CASES = Object.keys(ENGINES).flatMap((engine) => [
  [engine, 'many rules', renameItems(generateBaskets(3000, 1)), {}],
  [engine, 'few rules', renameItems(generateBaskets(3000, 1)), { maxConditions: 4 }],
  [engine, 'no rules', Array.from({ length: 20 }, () => ['tea', 'lemon']), {}],
]);

test.each(CASES)('in %s, the query of a model with %s equals predict', async (engine, _, baskets, options) => {
  const model = await fit(baskets, options);
  const expected = [...(await predict(model, testBaskets, { top: 10 }))].flatMap(({ suggestions }, id) =>
    suggestions.map(({ item, score, fallback }, index) => ({
      id,
      rank: index + 1,
      item,
      score,
      fallback: Number(fallback),
    })),
  );
  expect(ENGINES[engine]((await Array.fromAsync(encodeRules(model, 'sql'))).join(''))).toEqual(expected);
});
