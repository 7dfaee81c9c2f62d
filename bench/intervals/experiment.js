// node bench/intervals/experiment.js   Reproduces Guyet, Quiniou and Masson's experiment, and draws it into docs/images.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { getDataPath, printTable, projectRoot } from '../harness.js';
import { prepareComparison } from './baseline.js';

const DATA_SETS = [
  { name: 'Iris, versicolor', file: 'iris', positive: 'versicolor' },
  { name: 'Haberman, died within 5 years', file: 'haberman', positive: '2' },
  { name: 'Vertebral Column, abnormal', file: 'vertebral-2c', positive: 'Abnormal' },
];

const SWEEPS = [
  {
    image: 'interval-support.svg',
    title: 'Support varied, at 10 modalities',
    axis: 'Minimum support, % of the class',
    values: [10, 20, 30, 40, 50, 60, 70],
    getSetting: (minPercent) => ({ minPercent, modalities: 10 }),
  },
  {
    image: 'interval-modalities.svg',
    title: 'Modalities varied, at 20% support',
    axis: 'Modalities',
    values: [2, 4, 6, 8, 10, 12],
    getSetting: (modalities) => ({ minPercent: 20, modalities }),
  },
];

const RELEVANT_ONLY = 'Rulescope';
const COUNTING = 'Rulescope with --count-closed';
const BASELINE = 'the published method in C++';
const ROWS = [
  { title: 'Rules', series: ['closed', 'accurate', 'relevant'] },
  { title: 'Milliseconds', series: [BASELINE, COUNTING, RELEVANT_ONLY] },
];

async function measurePoint({ file, positive }, setting) {
  const { baseline, timeSearch } = await prepareComparison(getDataPath(`numeric/${file}.csv`), {
    positive,
    ...setting,
  });
  const { closed, accurate, relevant } = baseline;
  const counting = await timeSearch({ countClosed: true, threads: 1 }, 1);
  assert.deepEqual(counting.rules.info.ruleCounts, { closed, accurate, relevant });
  const { ms } = await timeSearch({ threads: 1 });
  return { closed, accurate, relevant, [BASELINE]: baseline.ms, [COUNTING]: counting.ms, [RELEVANT_ONLY]: ms };
}

const { output } = await build({ input: join(import.meta.dirname, 'plots.js'), write: false });
const { drawFigure } = await import(`data:text/javascript,${encodeURIComponent(output[0].code)}`);

for (const { image, title, axis, values, getSetting } of SWEEPS) {
  const measured = [];
  for (const dataSet of DATA_SETS) {
    const points = [];
    for (const x of values) points.push({ x, ...(await measurePoint(dataSet, getSetting(x))) });
    measured.push({ name: dataSet.name, points });
  }
  const rows = measured.flatMap(({ name, points }) => points.map(({ x, ...point }) => ({ name, [axis]: x, ...point })));
  printTable(`${title}. Times are in ms, on one thread`, rows);
  writeFileSync(join(projectRoot, 'docs/images', image), drawFigure(title, measured, axis, ROWS));
}
