import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mine, readSource, sourceOf } from '../../../src/index.js';
import { createRunParameters } from '../../support/rules.js';

const PARTS = ['weekday', 'weekend', 'hour', 'month', 'quarter', 'year'];

const getCells = (column) =>
  column.kind === 'numeric' ? [...column.values] : Array.from(column.codes, (code) => column.categories[code]);

async function deriveParts(texts, parts, options = {}) {
  const text = `when,flag\n${texts.map((cell) => `"${cell}",x`).join('\n')}\n`;
  const derive = parts.map((part) => `${part}(when)`);
  const { columns } = await readSource(sourceOf('data.csv', text), {
    shape: 'table',
    header: 'yes',
    derive,
    ...options,
  });
  return derive.map((name) => getCells(columns.find((column) => column.name === name)));
}

describe('derive', () => {
  it('equals the calendar of Intl', async () => {
    const dates = fc.array(fc.date({ min: new Date('1900-01-01'), max: new Date('2100-01-01'), noInvalidDate: true }), {
      minLength: 1,
    });
    const formatters = [
      { weekday: 'long' },
      { hour: 'numeric', hourCycle: 'h23' },
      { month: 'long' },
      { month: 'numeric' },
      { year: 'numeric' },
    ].map((fields) => new Intl.DateTimeFormat('en', { timeZone: 'UTC', ...fields }));
    const listExpectedParts = (date) => {
      const [weekday, hour, month, monthNumber, year] = formatters.map((formatter) => formatter.format(date));
      return [
        weekday,
        weekday.startsWith('S') ? 'yes' : 'no',
        Number(hour),
        month,
        `Q${Math.ceil(monthNumber / 3)}`,
        Number(year),
      ];
    };
    await fc.assert(
      fc.asyncProperty(dates, async (values) => {
        const actual = await deriveParts(
          values.map((date) => date.toISOString()),
          PARTS,
        );
        expect(actual).toEqual(PARTS.map((_, part) => values.map((date) => listExpectedParts(date)[part])));
      }),
      createRunParameters(40),
    );
  });

  it.each([
    [['2024-07-05T23:30:00-05:00'], 'weekday', ['Friday']],
    [['2024-07-05T23:30:00-05:00'], 'hour', [23]],
    [['01/02/2024', '13/02/2024'], 'month', ['February', 'February']],
    [['20240706'], 'weekend', ['yes']],
    [['2:05 PM', '09:58:11'], 'hour', [14, 9]],
    [['5 Mar 2024', 'NA', ''], 'quarter', ['Q1', undefined, undefined]],
  ])('reads %j for its %s', async (texts, part, expected) => {
    expect(await deriveParts(texts, [part])).toEqual([expected]);
  });

  it('needs dateFormat where day and month are ambiguous over the whole column', async () => {
    const texts = ['01/02/2024', '03/04/2024'];
    await expect(deriveParts(texts, ['month'])).rejects.toThrow(/dateFormat/);
    expect(await deriveParts(texts, ['month'], { dateFormat: 'mdy' })).toEqual([['January', 'March']]);
  });

  it.each([
    [['2024-07-05'], 'hour', 'date-part-unavailable'],
    [['09:58'], 'weekday', 'date-part-unavailable'],
    [['2024-07-05', 'soon'], 'year', 'invalid-date'],
    [['2024-07-05'], 'century', 'invalid-date-part'],
  ])('rejects %j for its %s', async (texts, part, code) => {
    await expect(deriveParts(texts, [part])).rejects.toMatchObject({ code });
  });

  it('yields no rule that the calendar implies', async () => {
    const lines = [1, 2, 3].map((order) => ({ order, item: 'tea', day: '2024-07-06' }));
    const rules = await mine(lines, { id: 'order', item: 'item', derive: 'weekday(day),weekend(day)', minCount: 1 });
    expect([...rules].map(({ text }) => text).sort()).toEqual([
      'tea → weekday(day)=Saturday',
      'tea → weekend(day)=yes',
      'weekday(day)=Saturday → tea',
      'weekend(day)=yes → tea',
    ]);
  });
});

describe('rowLabels', () => {
  const text = 'order,item,day\n1,tea,2024-07-06\n1,jam,\n2,tea,2024-07-01\n2,ham,2024-07-01\n';
  const readLabels = (rowLabels) => readSource(sourceOf('data.csv', text), { id: 'order', item: 'item', rowLabels });

  it('labels each basket, with a date part in calendar order', async () => {
    const { rowLabels, conditions } = await readLabels(['weekday(day)']);
    expect([rowLabels[0].categories, getCells(rowLabels[0])]).toEqual([
      ['Monday', 'Saturday'],
      ['Saturday', 'Monday'],
    ]);
    expect(conditions).toHaveLength(3);
  });

  it('rejects a column that varies within a basket', async () => {
    await expect(readLabels(['item'])).rejects.toMatchObject({ code: 'basket-spans-values' });
  });
});
