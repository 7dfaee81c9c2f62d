// Runs the SQL export in SQLite, through Python's standard library.
import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  createDates,
  createEquals,
  createInterval,
  createItem,
  createMissing,
  createNegation,
  createRuleSet,
  createSet,
  encodeRuleFile,
  printableLabel,
} from '../io/rules/support.js';

const RUNNER = `
import json, sqlite3, sys
results = []
for case in json.load(sys.stdin):
    db = sqlite3.connect(':memory:')
    db.execute('CREATE TABLE "my ""data" (%s)' % ','.join('"%s"' % c.replace('"', '""') for c in case['columns']))
    db.executemany('INSERT INTO "my ""data" VALUES (%s)' % ','.join('?' * len(case['columns'])), case['rows'])
    statement, counts = '', []
    for line in case['sql'].split('\\n'):
        statement += line + '\\n'
        if sqlite3.complete_statement(statement):
            rows = db.execute(statement).fetchall()
            counts.append([len(rows), sum(row[-1] for row in rows)])
            statement = ''
    results.append(counts)
print(json.dumps(results))`;

function isSatisfied(condition, record) {
  if (condition.kind === 'not') return !isSatisfied(condition.condition, record);
  if (condition.kind === 'item') return record.includes(condition.name);
  const value = record.get(condition.column);
  if (condition.kind === 'missing') return value === null;
  if (condition.kind === 'equals' || value === null) return value === condition.value;
  if (condition.kind === 'set') return condition.values.includes(value);
  if (condition.kind === 'dates') {
    const [time, from, before] = [value, condition.from, condition.before].map(
      (text) => text && Date.parse(text.length > 10 ? `${text.replace(' ', 'T')}Z` : text),
    );
    return (from === null || time >= from) && (before === null || time < before);
  }
  const { lower, upper, lowerOpen, upperOpen } = condition;
  return (
    (lower === null || (lowerOpen ? value > lower : value >= lower)) &&
    (upper === null || (upperOpen ? value < upper : value <= upper))
  );
}

const labels = fc.uniqueArray(printableLabel, { minLength: 3, maxLength: 3 });
const createArrayArbitrary = (entry, minLength, maxLength) => fc.array(entry, { minLength, maxLength });
const createRulesArbitrary = (positive) => {
  const condition = fc.oneof(positive, positive.map(createNegation));
  return createArrayArbitrary(
    fc.record({ antecedent: createArrayArbitrary(condition, 0, 3), consequent: createArrayArbitrary(condition, 1, 2) }),
    1,
    6,
  );
};

const basketCases = labels.chain((names) =>
  fc
    .record({
      records: createArrayArbitrary(createArrayArbitrary(fc.constantFrom(...names), 1, 4), 5, 12),
      rules: createRulesArbitrary(fc.constantFrom(...names).map(createItem)),
    })
    .map((testCase) => ({
      ...testCase,
      columns: ['id', 'item'],
      rows: testCase.records.flatMap((basket, id) => basket.map((name) => [id, name])),
    })),
);

const tableCases = labels.chain((names) => {
  const columns = [`c${names[0]}`, `x${names[1]}`, `d${names[2]}`];
  const dateBound = fc.option(fc.constantFrom('2024-07-01', '2024-07-01 10:00', '2024-07-02'));
  const date = fc.option(
    fc.constantFrom(
      '2024-06-30T23:00:00',
      '2024-07-01',
      '2024-07-01T08:00:00',
      '2024-07-01 08:00',
      '2024-07-01T10:00:00',
      '2024-07-01 10:00:00',
      '2024-07-02 01:00',
    ),
  );
  const [value, number] = [fc.constantFrom(...names), fc.option(fc.constantFrom(-1.5, 0, 1e-7, 2))];
  const positive = fc.oneof(
    value.map((name) => createEquals(columns[0], name)),
    fc.subarray(names, { minLength: 1 }).map((values) => createSet(columns[0], values)),
    fc.constantFrom(...columns).map(createMissing),
    fc.tuple(dateBound, dateBound).map((dates) => createDates(columns[2], ...dates)),
    fc
      .tuple(number, number, fc.boolean(), fc.boolean())
      .map(([lower, upper, lowerOpen, upperOpen]) =>
        createInterval(columns[1], lower, upper, { lowerOpen, upperOpen }),
      ),
  );
  return fc
    .record({
      rows: createArrayArbitrary(fc.tuple(fc.option(value), number, date), 5, 12),
      rules: createRulesArbitrary(positive),
    })
    .map((testCase) => ({
      ...testCase,
      columns,
      records: testCase.rows.map((row) => new Map(row.map((cell, index) => [columns[index], cell]))),
    }));
});

test.each([
  ['baskets', basketCases],
  ['a table with missing values', tableCases],
])('each query selects the rows that satisfy its rule, in %s', async (_, arbitrary) => {
  const [cases, expected] = [[], []];
  for (const { records, rules, columns, rows } of await fc.sample(arbitrary, { seed: 6, numRuns: 300 })) {
    const countRecords = (side) =>
      records.filter((record) => side.every((condition) => isSatisfied(condition, record))).length;
    const countedRules = rules.map(({ antecedent, consequent }) => ({
      ...{ antecedent, consequent },
      ...{
        na: countRecords(antecedent),
        nb: countRecords(consequent),
        nab: countRecords([...antecedent, ...consequent]),
      },
    }));
    const ruleSet = createRuleSet(records.length, countedRules, { notes: ['two\nlines;'] });
    cases.push({ columns, rows, sql: String(await encodeRuleFile(ruleSet, 'sql', { sqlTable: 'main.my "data' })) });
    expected.push(countedRules.map(({ na, nab }) => [na, nab]));
  }
  expect(JSON.parse(execFileSync('python3', ['-X', 'utf8', '-c', RUNNER], { input: JSON.stringify(cases) }))).toEqual(
    expected,
  );
});
