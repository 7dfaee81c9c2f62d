import type { Transactions } from '../../data/dataset.js';
import { listAncestorIds } from '../../data/steps/ancestors.js';

/**
 * Lists, for each rank, the lower ranks that are its ancestors or descendants. Those of rank `r` are at the indexes from
 * entry `r` up to entry `r + 1` of the same array. Returns undefined if `transactions` have no hierarchy.
 */
export function listRelatedRanks(transactions: Transactions, itemByRank: Int32Array): Int32Array | undefined {
  const ancestorIds = listAncestorIds(transactions);
  if (!ancestorIds) return undefined;
  const rankByItem = new Map(Array.from(itemByRank, (item, rank) => [item, rank]));
  const lists = Array.from(itemByRank, (): number[] => []);
  for (const [rank, item] of itemByRank.entries()) {
    for (const other of ancestorIds[item].flatMap((ancestor) => rankByItem.get(ancestor) ?? [])) {
      lists[Math.max(rank, other)].push(Math.min(rank, other));
    }
  }
  const starts = [lists.length + 1];
  for (const [rank, { length }] of lists.entries()) starts.push(starts[rank] + length);
  return Int32Array.from([...starts, ...lists.flat()]);
}
