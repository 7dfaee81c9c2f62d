import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../support/cli.js';
import { expectCounts, expectList, referenceCounts, referenceLists } from '../../support/intervals.js';

const exampleCounts = referenceCounts.filter(({ dataset }) => ['iris', 'wine'].includes(dataset));
const lists = referenceLists.filter(({ file }) => /^reference|iris/.test(file));

test('the examples have reference values', () => {
  expect([exampleCounts.length, lists.length]).toEqual([32, 7]);
});

test.each(exampleCounts)('counts on $dataset $positive, $minsup, $maxfp, $eqmod', (row) =>
  expectCounts(join(root, `examples/${row.dataset}.csv`), row),
);

test.each(lists)('boxes, short forms and order on $file $positive', (list) =>
  expectList(join(root, list.file.includes('iris') ? 'examples/iris.csv' : `test/fixtures/${list.file}`), list),
);
