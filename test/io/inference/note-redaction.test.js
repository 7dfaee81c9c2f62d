// Reports redact string parameters, so a note must not contain a cell in its template, a literal or a number.
import { expect, test } from 'vitest';
import { formatNote, redactDiagnostic } from '../../../src/core/diagnostics.js';
import { toTransactions } from '../../../src/data/to-transactions.js';
import { BASKETS, createRandomColumn, readContent, TABLE, toCsv, toRows } from './support.js';

const PRIVATE_TEXT = /secret|sécret|777/i;
const BASKET_CSV = toCsv(BASKETS);
const TABLE_CSV = toCsv(toRows(TABLE));
const createTableCsv = (values) => toCsv(toRows({ ...TABLE, secret: createRandomColumn(values, 5) }));

test.each([
  ['labels-trimmed', `${BASKET_CSV}oat, secret\n`],
  ['labels-normalised', `${BASKET_CSV}oat,se\u0301cret\n`],
  ['labels-folded', `${BASKET_CSV}secret,SECRET\n`],
  ['label-case-variants', `${BASKET_CSV}secret,SECRET\n`, { foldCase: false }],
  ['items-ignored', `${BASKET_CSV}oat,777\n`, { ignoreItems: ['777'] }],
  ['preamble-skipped', `777 secret sales\n\n${TABLE_CSV}`],
  ['basket-header', `secret,777\n${BASKET_CSV}`, { shape: 'basket', header: 'yes' }],
  ['possible-header', toCsv([['secret'], ...BASKETS.map(([item]) => [item])])],
  ['cells-split', 'oat777rye\noat\n', { shape: 'basket', itemSeparator: '777' }],
  ['footer-skipped', `${TABLE_CSV}Source: 777\n`],
  ['baskets-by-id', 'secret,777\n1,oat\n1,rye\n', { header: 'yes', id: ['secret'], item: '777' }],
  ['unused-items-excluded', 'oat,rye,secret\n1,0,0\n1,1,0\n'],
  ['ordinal-column', createTableCsv(['1', '2', '3', '777+'])],
  ['code-column', createTableCsv(['0777', '0123'])],
  ['unit-removed', createTableCsv(['777 kg', '5 kg'])],
  ['missing-values', createTableCsv(['777', '1', '']), { missing: ['777'] }],
  ['multi-value-cells', createTableCsv(['secret', 'x', 'secret;x', 'x;secret'])],
  ['multi-value-columns-split', createTableCsv(['secret', 'x', 'secret;x']), { itemSeparator: ';' }],
  ['columns-discretised', createTableCsv([1, 2, 3, 4, 5, 777])],
  ['unlabelled-rows-excluded', createTableCsv(['a', 'b', '']), { target: 'secret' }],
])('the note %s has user data only in string parameters', async (code, text, options = {}) => {
  const data = await readContent(text, options);
  const notes = [...data.load.diagnostics, ...toTransactions(data, { target: options.target }).notes];
  const note = notes.find((candidate) => candidate.code === code);
  expect(formatNote(note).normalize()).toMatch(PRIVATE_TEXT);
  const redacted = notes.map((diagnostic) => redactDiagnostic(diagnostic, () => false));
  expect(JSON.stringify(redacted).normalize()).not.toMatch(PRIVATE_TEXT);
});
