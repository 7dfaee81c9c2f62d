import { hashInt32 } from '../../core/random.js';
import { gatherValues, IntList, sumValues } from '../../core/typed-arrays.js';
import type { ContingencyTables } from '../../measures/measure.js';

export function takeTables(
  { n, na, nb, nab, weight }: ContingencyTables,
  indexes: ArrayLike<number>,
): ContingencyTables {
  return {
    n,
    size: indexes.length,
    na: gatherValues(na, indexes),
    nb: gatherValues(nb, indexes),
    nab: gatherValues(nab, indexes),
    weight: gatherValues(weight, indexes),
  };
}

/** Sorts table `indexes` by their counts, so that seeded draws do not depend on the order of the rules. */
export function sortByCounts({ na, nb, nab }: ContingencyTables, indexes: Iterable<number>): number[] {
  return Array.from(indexes).sort((a, b) => na[a] - na[b] || nb[a] - nb[b] || nab[a] - nab[b]);
}

/** Hashes the counts of `table` with `salt`. The result does not depend on the order of the rules. */
export function hashTable({ na, nb, nab }: ContingencyTables, table: number, salt: number): number {
  return hashInt32(hashInt32(hashInt32(salt + na[table]) + nb[table]) + nab[table]);
}

/**
 * Samples about `size` rules and returns their tables, with their `indexes` in `tables`. A hash of its counts rounds
 * each table's expected weight up or down, so the sample is unbiased and independent of the order of the rules.
 */
export function sampleTables(
  tables: ContingencyTables,
  size: number,
  seed = 1,
): ContingencyTables & { indexes: Int32Array } {
  const { weight } = tables;
  const rate = size / sumValues(weight);
  const salt = hashInt32(seed);
  const indexes = new IntList(size);
  const sampleWeights = new IntList(size);
  for (let table = 0; table < tables.size; table++) {
    const uniform = hashTable(tables, table, salt) / 2 ** 32;
    const sampleWeight = Math.floor(weight[table] * rate + uniform);
    if (sampleWeight === 0) continue;
    indexes.push(table);
    sampleWeights.push(sampleWeight);
  }
  return {
    ...takeTables(tables, indexes.view()),
    weight: new Float64Array(sampleWeights.view()),
    indexes: indexes.view(),
  };
}
