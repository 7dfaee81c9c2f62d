// Runs the query of a fitted model in DuckDB. The unit suite runs it in SQLite.
import { expect, test } from 'vitest';
import { fit, predict } from '../../src/index.js';
import { queryDuckDb } from '../support/duckdb.js';
import { createCustomers, encodeModel, expectSqlPredictions, formatTableSql, TARGET_KINDS } from '../support/models.js';

test.for(TARGET_KINDS)('the query of a %s model equals predict on every row', async (kind) => {
  const model = await fit(createCustomers(kind, 3000), { target: 'outcome' });
  const records = createCustomers(kind, 2000, 2);
  records[0].plan = 'unseen';
  Object.assign(records[1], { age: null, plan: null, joined: null });
  const [predictions, query] = [await predict(model, records), await encodeModel(model, 'sql')];
  expect(query).toContain('"joined"');
  for (const dateType of ['TEXT', 'DATE']) {
    const tableSql = formatTableSql(records).replace('"joined" TEXT', `"joined" ${dateType}`);
    expectSqlPredictions(queryDuckDb(`${tableSql}\n${query}`), predictions);
  }
});
