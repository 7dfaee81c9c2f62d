import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeFile } from '../../src/api/views/describe-file.js';
import { formatFilterTest, formatList, parseFilterTest, parseList } from '../../src/api/views/option-syntax.js';
import { createDiagnostic } from '../../src/core/diagnostics.js';
import { inputSpecs } from '../../src/io/options.js';
import { listRemedies } from '../../src/workbench/import/remedies.js';

test('a filter round-trips any column and labels', async () => {
  const createText = (characters) => fc.string({ unit: fc.constantFrom(...characters), minLength: 1, maxLength: 5 });
  const column = createText(`a<=!,'\\|`);
  const operands = fc.oneof(
    fc.array(createText(`a<>=!,"'\\`), { minLength: 1, maxLength: 3 }),
    fc.tuple(createText(`a|"'`)),
  );
  const tests = fc.array(fc.record({ column, operator: fc.constantFrom('=', '!='), operands }), { maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(tests, async (expected) => {
      expect(parseList(formatList(expected.map(formatFilterTest))).map(parseFilterTest)).toEqual(expected);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a file is described with all its columns and rows, whatever the options exclude', async () => {
  const lines = ['1,tea,2,2024-03-30', '1,jam,1,2024-03-30', '2,tea,7,2024-04-01', '3,tea,2,2024-04-02'];
  const createFile = () => new File([['Order,Product,Price,Date', ...lines].join('\n')], 'orders.csv');
  for (const options of [{}, { id: 'Order', item: 'Product', filter: 'Price>1' }, { item: 'Unknown' }]) {
    const { columns, error } = await describeFile(createFile(), options, {});
    const columnByName = Object.fromEntries(columns.map((column) => [column.name, column]));
    expect(error?.code).toBe(options.item === 'Unknown' ? 'unknown-name' : undefined);
    expect(Object.fromEntries(columnByName.Product.values)).toEqual({ tea: 3, jam: 1 });
    expect(columnByName.Price.range).toEqual(['1', '7']);
    expect(columnByName.Date.range).toEqual(['2024-03-30', '2024-04-02']);
    expect(Object.fromEntries(columnByName['weekend(Date)'].values)).toEqual({ no: 2, yes: 2 });
  }
});

test('options that a template joins form one remedy, which keeps the entries of a list', () => {
  const advice = createDiagnostic('advice', '{@keepCase}, or {@output=rules.csv}');
  const error = createDiagnostic('example', '{name}: add {@shape=basket} and {@ignoreColumns=$others}, or {advice}.', {
    name: '{@header=no}',
    others: ['a,b'],
    advice,
  });
  expect(listRemedies(error, inputSpecs, { ignoreColumns: 'c' }).map(({ changes }) => changes)).toEqual([
    { shape: 'basket', ignoreColumns: 'a\\,b,c' },
    { keepCase: true },
  ]);
});
