// The kernel counts work in entries of a projection and in words of a bitset, so a limit on it stops a search at the
// same point on every machine. Only a search whose support the user did not choose has one.
import { findFirstIndex } from '../../core/binary-search.js';
import type { SearchIndex } from './ranked-baskets.js';

/** The work of one search: a few seconds, and more for data that take that long to read. */
const MIN_WORK_LIMIT = 1e9;
const WORK_PER_OCCURRENCE = 100;
const PAIR_WORK_FRACTION = 0.5;

export function getWorkLimit({ baskets }: SearchIndex): number {
  return Math.max(MIN_WORK_LIMIT, WORK_PER_OCCURRENCE * baskets.rows.length);
}

/** Returns the number of leading ranks whose pairs can be counted within `maxWork`. */
export function countAffordableRanks({ baskets: { projectionLength } }: SearchIndex, maxWork: number): number {
  let rankCount = 0;
  for (let work = 0; rankCount < projectionLength.length; rankCount++) {
    work += projectionLength[rankCount];
    if (work > maxWork) break;
  }
  return rankCount;
}

/** Returns the number of leading ranks whose pairs leave enough of `workFactor` work limits for longer itemsets. */
export function countSearchableRanks(index: SearchIndex, workFactor = 1): number {
  return countAffordableRanks(index, PAIR_WORK_FRACTION * workFactor * getWorkLimit(index));
}

/** Returns the lowest minimum count at which only those ranks are frequent. */
export function getMinSearchableCount(index: SearchIndex, workFactor?: number): number {
  return (index.ranking.candidateCounts[countSearchableRanks(index, workFactor)] ?? 0) + 1;
}

/** Returns the number of subsets of 2 to `maxLength` items of `itemCount` items, or Infinity past `budget`. */
export function countSubsets(itemCount: number, maxLength: number, budget: number): number {
  let total = 0;
  for (let length = 2, count = itemCount; length <= Math.min(itemCount, maxLength); length++) {
    count = (count * (itemCount - length + 1)) / length;
    total += count;
    if (total > budget) return Infinity;
  }
  return total;
}

/** Whether the most frequent items together form a frequent itemset with more than `budget` subsets. */
export function hasOverflowWitness(
  { baskets, relatedRanks }: SearchIndex,
  { minCount, maxLength, budget }: { minCount: number; maxLength: number; budget: number },
): boolean {
  const { rows, occurrences, firstOccurrence, projectionLength, candidateRowsEnd } = baskets;
  const maxItemCount = relatedRanks ? 0 : projectionLength.length;
  const lastRank = findFirstIndex(0, maxItemCount, (rank) => countSubsets(rank + 1, maxLength, budget) > budget);
  if (lastRank === maxItemCount) return false;
  let count = 0;
  for (let index = firstOccurrence[lastRank]; index < firstOccurrence[lastRank + 1] && count < minCount; index++) {
    const start = occurrences[index];
    let offset = 0;
    while (offset < lastRank && rows[start + offset] === lastRank - 1 - offset) offset++;
    // The terminator of a row is its negated weight.
    if (offset === lastRank && start < candidateRowsEnd) count -= rows[start + offset];
  }
  return count >= minCount;
}
