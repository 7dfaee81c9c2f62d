// The study: each method and extra, its growth with the rules, and 50 million rules in 4 GB.
import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomLcg } from 'd3-random';
import { cacheDirectory, getCachedFile, getDataPath, printTable, timeRulescope } from '../harness.js';

const MAX_MEGABYTES = 4096;
const reportPath = join(cacheDirectory, `study-${process.pid}.html`);

const formatThresholds = (count, confidence) => ['--min-count', count, '--min-confidence', confidence];
const getMushroomArgs = (count) => [getDataPath('fimi/mushroom.dat'), ...formatThresholds(count, 0.9)];
const adultArgs = [getDataPath('fimi/adult.dat'), ...formatThresholds(98, 0.8)];
const retailArgs = [getDataPath('fimi/retail.dat'), ...formatThresholds(9, 0.5)];

/**
 * Writes baskets of frequent items driven by three latent factors. Nearly every rule has a distinct contingency table.
 */
function writeDenseBaskets(path) {
  const random = randomLcg(0.21);
  const items = Array.from({ length: 35 }, (_, item) => ({
    item,
    probability: 0.45 + 0.4 * random(),
    loading: 0.5 * random(),
  }));
  const generateBasket = () => {
    const factors = [random(), random(), random()];
    const basketItems = items.filter(
      ({ item, probability, loading }) => random() < probability + loading * (factors[item % 3] - 0.5),
    );
    return `${basketItems.map(({ item }) => item).join(' ')}\n`;
  };
  writeFileSync(path, Array.from({ length: 50_000 }, generateBasket).join(''));
}

const timeJson = (args, runs = 3) => {
  const { seconds, megabytes, stdout } = timeRulescope([...args, '--json'], { runs });
  return { seconds, megabytes: Math.round(megabytes), result: JSON.parse(stdout) };
};

const FEATURES = [
  ['Pearson (the default)', [], ({ correlation }) => correlation.method === 'pearson'],
  ['Best rules', ['--best', 3], ({ best, shortlist }) => best.length === shortlist.length],
  ['Spearman', ['--method', 'spearman'], ({ correlation }) => correlation.method === 'spearman'],
  ['Kendall', ['--method', 'kendall'], ({ correlation }) => correlation.method === 'kendall'],
  ['All measures', ['--measures', 'all'], ({ measures }) => measures.length > 36],
  ['Consensus', ['--consensus', 10], ({ consensus }) => consensus.rules.length === 10],
  ['Pareto front of 3', ['--pareto', 'support,confidence,lift'], ({ pareto }) => pareto.size > 0],
  ['Sensitivity', ['--sensitivity'], ({ sensitivity }) => sensitivity.resampling.resamples === 50],
];

function benchmarkFeatures() {
  const sets = { mushroom: getMushroomArgs(813), adult: adultArgs, retail: retailArgs };
  const timeFeature = (name, getArgs, isValid) => {
    const cells = Object.entries(sets).map(([set, input]) => {
      const { seconds, result } = timeJson(getArgs(input));
      assert.ok(isValid(result), `${name} on ${set}`);
      return [`${set} s`, seconds];
    });
    return { Job: name, ...Object.fromEntries(cells) };
  };
  printTable('`analyze --json`, whole process', [
    timeFeature(
      'Mining alone',
      (input) => ['mine', ...input],
      ({ rules }) => rules > 0,
    ),
    ...FEATURES.map(([name, options, isValid]) =>
      timeFeature(name, (input) => ['analyze', ...input, ...options], isValid),
    ),
    timeFeature(
      '`compare` with its sample',
      (input) => ['compare', ...input, '--with-samples', 1000],
      ({ ruleSets }) => ruleSets.length === 2,
    ),
  ]);
}

/** Times the full study: the summary with its top rules, and the report. */
function timeFullStudy(name, input) {
  const mined = timeJson(['mine', ...input], 1);
  const { seconds, megabytes, result } = timeJson(['analyze', ...input, '--best', 3, '-o', reportPath], 1);
  rmSync(reportPath);
  assert.equal(result.rules, mined.result.rules);
  for (const { histogram, finite } of result.distributions) {
    assert.equal(
      histogram.counts.reduce((sum, count) => sum + count, 0),
      finite,
    );
  }
  assert.ok(megabytes < MAX_MEGABYTES, `${name} took ${megabytes} MB`);
  return {
    Data: name,
    Rules: result.rules,
    'Distinct tables': result.tables,
    'Mining s': mined.seconds,
    'Total s': seconds,
    'µs per rule': (1e6 * seconds) / result.rules,
    MB: megabytes,
  };
}

async function benchmarkScaling() {
  const path = await getCachedFile('dense-baskets.dat', writeDenseBaskets);
  const getDenseArgs = (count) => [path, ...formatThresholds(count, 0.56), '--max-length', 7];
  const rows = [
    ...[813, 280].map((count) => timeFullStudy('mushroom', [...getMushroomArgs(count), '--max-length', 11])),
    ...[8000, 4900, 100].map((count) => timeFullStudy('dense', getDenseArgs(count))),
  ];
  printTable('Growth to 50 million rules: mining, study, best rules and report', rows);
  assert.equal(rows.filter(({ Rules }) => Rules >= 50_000_000).length, 2);
}

export async function runSuite() {
  benchmarkFeatures();
  await benchmarkScaling();
}
