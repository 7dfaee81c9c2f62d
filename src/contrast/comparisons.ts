import { sumValues } from '../core/typed-arrays.js';
import type { Counts } from '../measures/measure.js';
import type { Groups } from './groups.js';
import type { TablePair } from './interaction-test.js';

/** A smaller group is not compared with the others. It still counts among the others of every other group. */
export const MIN_GROUP_SIZE = 5;

/** The groups from `start` up to, but excluding, `end`, against all others. */
export interface Comparison {
  start: number;
  end: number;
}

/** A comparison with the direction of its result: whether the value is higher in its groups than in the others. */
export interface DirectedComparison extends Comparison {
  isHigher: boolean;
}

/** Lists each group against the others and, for periods, the later ones against the earlier ones at each boundary. */
export function listComparisons(sizes: readonly number[], { isOrdered }: Pick<Groups, 'isOrdered'>): Comparison[] {
  const groupCount = sizes.length;
  const singles = sizes.map((_, start) => ({ start, end: start + 1 })).slice(groupCount === 2 ? 1 : 0);
  const suffixes = isOrdered ? sizes.map((_, start) => ({ start, end: groupCount })).slice(2, -1) : [];
  return [...singles, ...suffixes].filter(({ start, end }) => {
    const size = sumValues(sizes, start, end);
    return Math.min(size, sumValues(sizes) - size) >= MIN_GROUP_SIZE;
  });
}

/** Returns the entries of `valuesByGroup` on the higher side of `comparison`, and those on the lower side. */
export function splitGroups<Value>(valuesByGroup: readonly Value[], { start, end, isHigher }: DirectedComparison) {
  const [inside, outside] = [valuesByGroup.slice(start, end), valuesByGroup.toSpliced(start, end - start)];
  return isHigher ? { higher: inside, lower: outside } : { higher: outside, lower: inside };
}

export function sumCounts(tables: readonly Counts[]): Counts {
  const sum = { n: 0, na: 0, nb: 0, nab: 0 };
  for (const { n, na, nb, nab } of tables) {
    sum.n += n;
    sum.na += na;
    sum.nb += nb;
    sum.nab += nab;
  }
  return sum;
}

/** Returns the two sides of `comparison`, each reduced to one table by `pool`. */
export function pairTables(tables: readonly Counts[], comparison: DirectedComparison, pool = sumCounts): TablePair {
  const { higher, lower } = splitGroups(tables, comparison);
  return { higher: pool(higher), lower: pool(lower) };
}
