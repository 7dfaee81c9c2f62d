import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { hasAmbiguousDates, parseDateColumn } from '../../src/data/dates.js';

const createColumn = (categories, dateFormat) => ({
  kind: 'categorical',
  name: 'day',
  categories,
  codes: new Int32Array(),
  dateFormat,
});

function parseToIso(categories, dateFormat) {
  const times = parseDateColumn(createColumn(categories, dateFormat));
  return times && Array.from(times, (time) => new Date(time).toISOString().replace(/T00:00:00.000Z|:00.000Z|Z/, ''));
}

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['2024-07-01', '2024-07-01'],
  ['0001-01-01', '0001-01-01'],
  ['2024/07/01', '2024-07-01'],
  ['2024-07-01T08:26:05.1234Z', '2024-07-01T08:26:05.123'],
  ['2024-07-01 08:26+02:00', '2024-07-01T06:26'],
  ['2024-07-01T23:00:00-0330', '2024-07-02T02:30'],
  ['2024-07-01 08:26:00 UTC', '2024-07-01T08:26'],
  ['7/13/24 8:26', '2024-07-13T08:26'],
  ['13.07.1999', '1999-07-13'],
  ['1-Jul-2024', '2024-07-01'],
  ['1-JUL-99', '1999-07-01'],
  ['Sept. 1, 2024, 12:05 AM', '2024-09-01T00:05'],
  ['29 February 2024 12:05 pm', '2024-02-29T12:05'],
])('%s is %s in any time zone', (text, expected) => {
  vi.stubEnv('TZ', 'Pacific/Auckland');
  expect(parseToIso([text])).toEqual([expected]);
});

test.each([
  '2023-02-29',
  '2024-13-01',
  '13/13/2024',
  '2024-07-01 24:30',
  '7/13/24 13:00 PM',
  '1.2.10',
  '2024-07/01',
  'May 2024',
  'Bay 1, 2024',
  '20240701',
  '08:26',
])('%s is not a date', (text) => expect(parseToIso(['2024-07-01', text])).toBeUndefined());

test.each([
  ['en-GB', { dateStyle: 'short', timeStyle: 'medium' }, 'dmy'],
  ['en-US', { dateStyle: 'short', timeStyle: 'medium' }, 'mdy'],
  ['de-DE', { dateStyle: 'medium', timeStyle: 'medium' }, 'dmy'],
  ['ja-JP', { dateStyle: 'short', timeStyle: 'medium' }, undefined],
  ['en-US', { dateStyle: 'medium', timeStyle: 'medium' }, undefined],
])('reads what Intl writes for %s, %j', (locale, style, dateFormat) => {
  const { format } = new Intl.DateTimeFormat(locale, { ...style, timeZone: 'UTC' });
  const time = fc.integer({ min: 0, max: 2e9 }).map((seconds) => 1000 * seconds);
  fc.assert(
    fc.property(fc.array(time, { minLength: 1 }), (times) => {
      expect([...parseDateColumn(createColumn(times.map(format), dateFormat))]).toEqual(times);
    }),
    { seed: 1 },
  );
});

test('one value decides the order of the whole column', () => {
  expect(parseToIso(['1/7/2024', '13/7/2024'])).toEqual(['2024-07-01', '2024-07-13']);
  expect(parseToIso(['1/7/2024', '7/13/2024'])).toEqual(['2024-01-07', '2024-07-13']);
  expect(parseToIso(['13/7/2024', '7/13/2024'])).toBeUndefined();
});

test.each([
  [['1/7/2024', '2/7/2024'], 'mdy', ['2024-01-07', '2024-02-07']],
  [['24/07/01', '24/07/30'], 'ymd', ['2024-07-01', '2024-07-30']],
])('%j is ambiguous without dateFormat', (texts, dateFormat, expected) => {
  expect([hasAmbiguousDates(createColumn(texts)), parseToIso(texts)]).toEqual([true, undefined]);
  expect(parseToIso(texts, dateFormat)).toEqual(expected);
});

test('a column of other text is rejected at its first value', () => {
  const categories = Object.defineProperty(['north'], 1, { get: () => expect.unreachable() });
  expect(parseToIso(categories)).toBeUndefined();
});

test('ISO timestamps with seconds have the time that Date gives them', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: -4e10, max: 4e10 }), fc.constantFrom('T', ' '), (seconds, separator) => {
      const text = new Date(1000 * seconds).toISOString().slice(0, 19).replace('T', separator);
      expect(parseDateColumn(createColumn([text]))[0]).toBe(1000 * seconds);
    }),
    { seed: 1, numRuns: 500 },
  );
});
