// Rules across the levels of a taxonomy against arules; then all the preparation steps on ten million order lines.
import assert from 'node:assert/strict';
import { printTable, timeRulescope } from '../harness.js';
import { getOrderLinesPath, getProductTaxonomyPath } from '../order-lines.js';
import { exportGroceries, mineWithArules } from '../peers/arules-taxonomy.js';

const LINE_COUNT = 10_000_000;
const MIN_CONFIDENCE = 0.5;

function benchmarkTaxonomy() {
  const paths = exportGroceries();
  const rows = [50, 20, 10].map((minCount) => {
    const peer = mineWithArules(paths, minCount, MIN_CONFIDENCE);
    const thresholds = ['--min-count', minCount, '--min-confidence', MIN_CONFIDENCE];
    const { seconds, stdout } = timeRulescope([
      'mine',
      paths.baskets,
      '--taxonomy',
      paths.taxonomy,
      ...thresholds,
      '--json',
    ]);
    assert.equal(JSON.parse(stdout).rules, peer.rules);
    return {
      'minimum count': minCount,
      rules: peer.rules,
      'Rulescope s': seconds,
      'arules s': peer.seconds,
      speedup: peer.seconds / seconds,
    };
  });
  printTable(
    'Groceries with its 55 categories: the whole command, beside addAggregate and filterAggregate in a running R',
    rows,
  );
}

async function benchmarkOrderLines() {
  const input = [await getOrderLinesPath(LINE_COUNT), '--id', 'InvoiceNo', '--item', 'Description'];
  const steps = [
    ...['--filter', 'Country!=Norway,Quantity>0', '--derive', 'weekday(InvoiceDate)'],
    ...['--value', 'Quantity*UnitPrice', '--taxonomy', await getProductTaxonomyPath()],
  ];
  const jobs = {
    'mine, with no step': ['mine', ...input],
    'mine --by value --top 20': ['mine', ...input, ...steps, '--by', 'value', '--top', 20],
    analyze: ['analyze', ...input, ...steps],
  };
  const rows = Object.entries(jobs).map(([job, args]) => {
    const { seconds, megabytes, stdout } = timeRulescope([...args, '--json'], { runs: 3 });
    return { job, baskets: JSON.parse(stdout).transactions, seconds, 'peak MB': megabytes };
  });
  printTable('Ten million order lines, with a filter, a date part, a value and a taxonomy of two levels', rows);
}

export async function runSuite() {
  benchmarkTaxonomy();
  await benchmarkOrderLines();
}
