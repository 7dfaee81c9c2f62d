import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { expectClose } from '../study/support.js';
import { createTempDirectory, getDataPath, runCliJson } from '../support/cli.js';

const tempDirectory = createTempDirectory();
const EVERY_SPLIT = ['--max-length', 4, '--min-confidence', 0, '--max-consequent', 'all'];
const R1 = [
  getDataPath('paper/mushroom-expanded.csv'),
  '--ignore-columns',
  'veil-type',
  '--missing',
  '',
  '--min-count',
  1000,
  ...EVERY_SPLIT,
];
const R2 = [getDataPath('paper/quest-t5i2d10k.dat'), '--min-count', 9, ...EVERY_SPLIT];

const PAPER_CLUSTERS = {
  C1: ['causalConfidence', 'causalConfirmedConfidence', 'confidence', 'descriptiveConfirmedConfidence', 'laplace'],
  C2: ['cosine', 'jaccard', 'kappa', 'lerman', 'phiCoefficient'],
  C3: ['dependency', 'pavillon', 'putativeCausalDependency'],
  C4: ['eii1', 'eii2'],
  C5: ['yulesQ', 'yulesY'],
};

/** Returns the counts of a row of the paper's Table 5. */
const getTable5Row = ({ correlated, uncorrelated }) =>
  [correlated.edges, uncorrelated.edges, correlated.clusters, uncorrelated.clusters].map(({ length }) => length);
const getNonSingletonClusters = ({ clusters }) => clusters.filter((members) => members.length > 1);

function readReferenceMatrix(name) {
  const text = readFileSync(new URL(`../fixtures/reference/r1-correlations-${name}.csv`, import.meta.url), 'utf8');
  const [header, ...rows] = text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(',').slice(1));
  return { measures: header, matrix: rows.map((row) => row.map(Number)) };
}

describe.each([
  { nonFinite: 'paper', reference: 'zero-fill', r1: [79, 2, 12, 34], r2: [64, 2, 13, 34] },
  { nonFinite: 'pairwise', reference: 'pairwise', r1: [97, 2, 10, 34], r2: [77, 2, 13, 34] },
])('with --non-finite $nonFinite', ({ nonFinite, reference, r1, r2 }) => {
  let study;
  beforeAll(() => {
    study = runCliJson(['analyze', ...R1, '--non-finite', nonFinite]);
  });

  test("R1 has the paper's rules and its Table 2", () => {
    expect(study).toMatchObject({ transactions: 8416, rules: 123_228, complete: true });
    expect(study.characteristics).toEqual({
      logical: 16_158,
      logicalNaBelowNb: 15_772,
      logicalNaBelowNbFull: 0,
      naAboveNb: 61_355,
      nbFull: 0,
    });
  });

  test("R1's matrix and graphs match the reference", () => {
    const { measures, matrix } = readReferenceMatrix(reference);
    expect(study.correlation.measures).toEqual(measures);
    expectClose(study.correlation.matrix, matrix, 1e-6);
    expect(getTable5Row(study)).toEqual(r1);
    expect(getNonSingletonClusters(study.uncorrelated)).toEqual([['ii', 'support', 'yulesY']]);
  });

  test('infinite values are counted, and measures with identical rankings are in one group', () => {
    const infinite = study.distributions.filter(({ positiveInfinite }) => positiveInfinite > 0);
    expect(Object.fromEntries(infinite.map(({ measure, positiveInfinite }) => [measure, positiveInfinite]))).toEqual({
      collectiveStrength: 386,
      conviction: 16_158,
      oddsRatio: 31_930,
      sebagSchoenauer: 16_158,
    });
    const findGroupIndex = (id) => study.shortlist.findIndex(({ members }) => members.includes(id));
    expect(['yulesQ', 'sebagSchoenauer', 'loevinger'].map(findGroupIndex)).toEqual(
      ['oddsRatio', 'confidence', 'conviction'].map(findGroupIndex),
    );
  });

  test('R2 has the reference graphs', () => {
    const synthetic = runCliJson(['analyze', ...R2, '--non-finite', nonFinite, '--theta', 0.003]);
    expect([synthetic.rules, ...getTable5Row(synthetic)]).toEqual([96_114, ...r2]);
  });
});

describe('R1, R′1, R2 and R′2', () => {
  const files = ['r1.jsonl', 'r2.jsonl'].map(tempDirectory.path);
  const page = readFileSync(new URL('../../docs/paper.md', import.meta.url), 'utf8').replaceAll(
    /(?<=\d),(?=\d)|(?<= ) +/g,
    '',
  );
  const { C1, C2, C3, C4, C5 } = PAPER_CLUSTERS;
  beforeAll(() => {
    for (const [index, args] of [R1, R2].entries()) runCliJson(['mine', ...args, '-o', files[index]]);
  });

  test.each([
    { nonFinite: 'paper', clusters: [C1, C2, C3, [...C4, 'tic'], C5] },
    { nonFinite: 'pairwise', clusters: [[...C1, ...C4, 'tic'].sort(), C2, C3, C5, ['giniIndex', 'jMeasure']] },
  ])('give the documented table and stable clusters with --non-finite $nonFinite', ({ nonFinite, clusters }) => {
    const { ruleSets, correlated, uncorrelated } = runCliJson([
      'compare',
      ...files,
      '--with-samples',
      1000,
      '--non-finite',
      nonFinite,
    ]);
    const comparisonLines = Object.entries(PAPER_CLUSTERS).flatMap(([name, members]) => [
      `${name} paper: ${members.join(', ')}`,
      `${name} ours:  ${correlated.clusters.find((cluster) => cluster.includes(members[0])).join(', ')}`,
    ]);
    console.log(comparisonLines.join('\n'));
    expect(getNonSingletonClusters(correlated).sort()).toEqual(clusters.toSorted());
    expect(correlated.cliques).toContainEqual(C1);
    expect(correlated.cliques.filter((clique) => C2.includes(clique[0]))).toHaveLength(2);
    expect(getNonSingletonClusters(uncorrelated)).toEqual([]);
    for (const set of ruleSets) expect(page).toContain(`| ${[set.rules, ...getTable5Row(set)].join(' | ')} |`);
  });
});
