import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareCorrelations } from '../../src/study/clustering/comparison.js';
import { buildCorrelatedGraph, buildUncorrelatedGraph, sweepThreshold } from '../../src/study/clustering/graph.js';
import { buildShortlist } from '../../src/study/clustering/shortlist.js';
import { computeTheta } from '../../src/study/clustering/theta.js';
import { studyRules } from '../../src/study/study.js';
import { createCorrelation, createRandomRows, createRuleSet, createSeededParameters } from './support.js';

const LETTERS = [...'abcdefg'];
const PAIRS = LETTERS.flatMap((a, index) => LETTERS.slice(index + 1).map((b) => a + b));
const correlations = fc
  .array(fc.integer({ min: -20, max: 20 }), { minLength: PAIRS.length, maxLength: PAIRS.length })
  .map((twentieths) =>
    createCorrelation(LETTERS, Object.fromEntries(PAIRS.map((pair, index) => [pair, twentieths[index] / 20]))),
  );
const getStrength = ({ measures, matrix }, a, b) => Math.abs(matrix[measures.indexOf(a)][measures.indexOf(b)]);
const isClique = (correlation, members, tau) =>
  members.every((a) => members.every((b) => getStrength(correlation, a, b) >= tau));

describe('graphs', () => {
  const chain = createCorrelation('abcde', { ab: 0.85, bc: -0.9, cd: 0.95, ac: 0.6, ad: 0.1, ae: -0.01, be: 0.0196 });

  test('CG+ joins by |ρ|, keeps its sign, and shows the weakest pair of a chain', () => {
    expect(buildCorrelatedGraph(chain)).toEqual({
      threshold: 0.85,
      edges: [
        ['a', 'b', 0.85],
        ['b', 'c', -0.9],
        ['c', 'd', 0.95],
      ],
      clusters: [['a', 'b', 'c', 'd'], ['e']],
      representatives: ['c', 'e'],
      weakest: [['a', 'd', 0.1], null],
    });
  });

  test('ties between representatives are broken by catalogue order', () => {
    expect(buildCorrelatedGraph(createCorrelation('abc', { bc: 0.9 })).representatives).toEqual(['b', 'a']);
  });

  test('CG0 joins up to θ, which follows from the level and the number of rules', () => {
    expect(buildUncorrelatedGraph(chain).clusters).toEqual([['a', 'b', 'e'], ['c'], ['d']]);
    expect([0.05, 0.01, 0.001, 1e-6].map((alpha) => computeTheta(64, alpha) * 8)).toEqual([1.96, 2.576, 3.291, 4.892]);
  });

  test('a pair that shares only a few rules has no edge', () => {
    expect(
      buildCorrelatedGraph({
        ...createCorrelation('ab', { ab: 1 }),
        counts: [
          [900, 3],
          [3, 3],
        ],
      }).edges,
    ).toEqual([]);
  });

  test('the sweep gives the clusters of every τ, and the range over which they hold', () =>
    fc.assert(
      fc.property(correlations, fc.integer({ min: 1, max: 40 }), (correlation, fortieths) => {
        const tau = fortieths / 40;
        const { steps, holds } = sweepThreshold(correlation, tau);
        const countClusters = (threshold) => buildCorrelatedGraph(correlation, threshold).clusters.length;
        expect(steps.find((step) => step.tau >= tau).clusters).toBe(countClusters(tau));
        expect([countClusters(holds[0] + 1e-6), countClusters(holds[1])]).toEqual([
          countClusters(tau),
          countClusters(tau),
        ]);
        if (holds[0] > 0) expect(countClusters(holds[0])).toBeLessThan(countClusters(tau));
        if (holds[1] < 1) expect(countClusters(holds[1] + 1e-6)).toBeGreaterThan(countClusters(tau));
      }),
      createSeededParameters(200),
    ));
});

describe('the shortlist', () => {
  test('splits the measures so that every pair in a group reaches τ and no two groups can merge', () =>
    fc.assert(
      fc.property(correlations, (correlation) => {
        const groups = buildShortlist(correlation, 0.5).map(({ members }) => members);
        expect(groups.flat().sort()).toEqual(LETTERS);
        for (const a of groups) for (const b of groups) expect(isClique(correlation, [...a, ...b], 0.5)).toBe(a === b);
      }),
      createSeededParameters(200),
    ));

  test('starts with the largest group, followed by the one least correlated with it', () => {
    const correlation = createCorrelation('abcde', { bc: 0.9, cd: 0.95, bd: 0.86, ac: 0.8, ce: 0.1 });
    expect(buildShortlist(correlation).map(({ measure }) => measure)).toEqual(['c', 'e', 'a']);
  });

  test('prefers a common measure only if its mean |ρ| is within the margin', () => {
    const getRepresentative = (rho) =>
      buildShortlist(createCorrelation(['x', 'y', 'lift'], { xy: 0.99, xlift: rho, ylift: rho }))[0].measure;
    expect([getRepresentative(0.97), getRepresentative(0.86)]).toEqual(['lift', 'x']);
  });

  test('puts measures with identical rankings in one group', async () => {
    const { shortlist, correlated } = await studyRules(createRuleSet(500, createRandomRows(500, 2000, 1)));
    const areGrouped = (groups, pair) => groups.some((members) => pair.every((id) => members.includes(id)));
    for (const pair of [
      ['oddsRatio', 'yulesQ'],
      ['confidence', 'sebagSchoenauer'],
      ['conviction', 'loevinger'],
    ]) {
      expect(
        areGrouped(
          shortlist.map(({ members }) => members),
          pair,
        ),
      ).toBe(true);
      expect(areGrouped(correlated.clusters, pair)).toBe(false);
    }
  });
});

describe('a comparison', () => {
  const compareAll = (list, options) =>
    compareCorrelations(
      list.map((correlation, index) => ({ name: `${index}`, correlation })),
      options,
    );

  test('keeps the edges of all sets at their mean, with a θ for each set', () => {
    const { correlated, uncorrelated } = compareAll([
      createCorrelation('abcd', { ab: 0.875, bc: 0.9, ad: 0.1, bd: 0.1 }, { rules: 100 }),
      createCorrelation('abcd', { ab: 1, ad: 0.01, bd: 0.1 }),
    ]);
    expect(correlated.edges).toEqual([['a', 'b', 0.9375]]);
    expect(correlated.partial).toEqual([{ measures: ['b', 'c'], holdsIn: [0] }]);
    expect(uncorrelated.clusters).toEqual([['a', 'd'], ['b'], ['c']]);
  });

  test('finds exactly the maximal cliques', () =>
    fc.assert(
      fc.property(correlations, correlations, (first, second) => {
        const isComplete = (members) => isClique(first, members, 0.25) && isClique(second, members, 0.25);
        const expected = Array.from({ length: 2 ** LETTERS.length }, (_, bits) =>
          LETTERS.filter((_, index) => bits & (1 << index)),
        )
          .filter((members) => members.length > 1 && isComplete(members))
          .filter((members) => LETTERS.every((other) => members.includes(other) || !isComplete([...members, other])));
        expect(compareAll([first, second], { tau: 0.25 }).correlated.cliques.toSorted()).toEqual(expected.sort());
      }),
      createSeededParameters(100),
    ));
});
