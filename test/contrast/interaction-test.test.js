import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { poolWithinGroups } from '../../src/contrast/confounders.js';
import { computeLogInteractionP, testStratifiedInteraction } from '../../src/contrast/interaction-test.js';

const toCounts = ([e, x, y, z]) => ({ n: e + x + y + z, na: e + x, nb: e + y, nab: e });
const createTables = (max) => fc.array(fc.nat(max), { minLength: 4, maxLength: 4 }).map(toCounts);
const createPairs = (max) => fc.record({ higher: createTables(max), lower: createTables(max) });

function computeBinomial(n, k) {
  let value = k < 0 || k > n ? 0 : 1;
  for (let factor = 1; factor <= k; factor++) value *= (n - k + factor) / factor;
  return value;
}

/** Returns, as a product of hypergeometric distributions, the probability of each `higher.nab` given the sum of both. */
function listProbabilities({ higher, lower }) {
  const countWays = ({ n, na, nb }, nab) => computeBinomial(na, nab) * computeBinomial(n - na, nb - nab);
  const total = higher.nab + lower.nab;
  const ways = Array.from({ length: total + 1 }, (_, nab) => countWays(higher, nab) * countWays(lower, total - nab));
  return ways.map((count) => count / ways.reduce((a, b) => a + b));
}

function computeExactP(strata) {
  const distribution = strata.map(listProbabilities).reduce((a, b) => {
    const sums = new Array(a.length + b.length - 1).fill(0);
    for (const [i, p] of a.entries()) for (const [j, q] of b.entries()) sums[i + j] += p * q;
    return sums;
  });
  return distribution.slice(strata.reduce((sum, { higher }) => sum + higher.nab, 0)).reduce((a, b) => a + b);
}

it('gives the p-value of full enumeration, empty cells included', async () => {
  const property = fc.property(createPairs(40), (pair) => {
    expect(computeLogInteractionP(pair)).toBeCloseTo(Math.log(computeExactP([pair])), 7);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

it('bounds a small exact p-value over several strata from above, within a factor of 2', async () => {
  const property = fc.property(fc.array(createPairs(15), { minLength: 1, maxLength: 5 }), (strata) => {
    const exactP = computeExactP(strata);
    fc.pre(exactP < 0.01);
    const ratio = Math.exp(testStratifiedInteraction(strata).logP) / exactP;
    expect(ratio).toBeGreaterThan(0.97);
    expect(ratio).toBeLessThan(2);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

it('pools groups without the association that their base rates induce', () => {
  const independentTables = [toCounts([640, 160, 160, 40]), toCounts([40, 160, 160, 640])];
  expect(poolWithinGroups(independentTables)).toEqual(toCounts([205, 205, 205, 205]));
});

it('pools to an empty table if the consequent is constant within each group', () => {
  expect(poolWithinGroups([toCounts([0, 40, 0, 10]), toCounts([3, 0, 47, 0])]).n).toBe(0);
});

it('pools equal tables to their sum', async () => {
  const property = fc.property(createTables(30), (table) => {
    expect(poolWithinGroups([table, table]).nab).toBe(2 * table.nab);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
