import { expect, test } from 'vitest';
import { readContent } from './support.js';

const getNames = (columns) => columns.map(({ name }) => name);

test('the id option of a table sets ids and excludes those columns from the attributes', async () => {
  const text = 'patient,dose,y\n07,1.5,a\n07,2.5,b\n7,3.5,a\n';
  const table = await readContent(text, { id: ['patient'], target: 'y' });
  expect(getNames(table.columns)).toEqual(['dose', 'y']);
  expect(table.ids).toEqual([
    { kind: 'categorical', name: 'patient', categories: ['07', '7'], codes: Int32Array.of(0, 0, 1) },
  ]);
});

test('a column of distinct timestamps is not excluded as ids', async () => {
  const rows = Array.from({ length: 30 }, (_, row) => `2024-03-01 10:${10 + row},K${row},${'ab'[row % 2]}`);
  const table = await readContent(`seen,token,y\n${rows.join('\n')}`, { target: 'y' });
  expect(getNames(table.columns)).toEqual(['seen', 'y']);
});

const scatter = (row) => (row * 37) % 101;

test.each([
  ['RESPONDENTID', true, (row) => row + 1],
  ['RESPONDENTID', true, (row) => 3_292_879_998 - 40_961 * scatter(row)],
  ['Teilnehmer', true, (row) => 3_292_879_998 - 40_961 * scatter(row)],
  ['Vorgang', true, (row) => 700_100 + 3 * row],
  ['AMOUNTPAID', false, (row) => 120 + 53 * scatter(row)],
  ['year', false, (row) => 1980 + row],
  ['created', false, (row) => 1_700_000_000 + 3600 * row],
  ['pressure', false, (row) => 101_300 + scatter(row)],
])('distinct integers named %s are ids: %s', async (name, areIds, createValue) => {
  const rows = Array.from({ length: 30 }, (_, row) => `${createValue(row)},${(row % 7) + 0.5},${'ab'[row % 2]}`);
  const table = await readContent(`${name},dose,y\n${rows.join('\n')}`, { target: 'y' });
  expect(getNames(table.columns)).toEqual([...(areIds ? [] : [name]), 'dose', 'y']);
});
