import { expect, test } from 'vitest';
import { getDataPath, runCli } from '../support/cli.js';
import { expectCounts, expectList, referenceCounts, referenceLists } from '../support/intervals.js';

test.each(referenceCounts)('counts on $dataset $positive, $minsup, $maxfp, $eqmod', (row) =>
  expectCounts(getDataPath(`numeric/${row.dataset}.csv`), row),
);

test.each(referenceLists.filter(({ file }) => file.startsWith('data/')))('the list on $file $positive', (list) =>
  expectList(getDataPath(list.file.replace('data/', '')), list),
);

test('a listing that cannot fit is rejected with a support that does', () => {
  const args = ['intervals', getDataPath('numeric/wdbc.csv'), '--target', 'class', '--json', '--min-support'];
  const result = runCli([...args, '1%']);
  expect(result.status).toBe(1);
  const [, support] = /--min-support (\d+%) would fit/.exec(result.stderr);
  expect(runCli([...args, support]).status).toBe(0);
});
