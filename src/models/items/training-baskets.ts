import { hashInt32 } from '../../core/random.js';
import { compareText } from '../../core/text.js';
import { IntList, insertionSort, listIndexes } from '../../core/typed-arrays.js';
import { conditionText } from '../../data/condition.js';
import type { Transactions } from '../../data/dataset.js';
import { countItems } from '../../mining/association/ranked-baskets.js';

/** Training uses a random subset of a larger basket, since the number of its item pairs is quadratic. */
export const MAX_BASKET_SIZE = 200;

/** The items that occur in some baskets, by descending count and then by text. */
export interface ItemRanking {
  /** By rank: the item id. */
  items: Int32Array;
  /** By item id: the rank, or -1. */
  ranks: Int32Array;
  /** By item id: the number of baskets that contain it. */
  counts: Int32Array;
}

/** Baskets of two or more items in compressed sparse rows. Each holds ascending popularity ranks. */
export interface TrainingBaskets {
  size: number;
  itemCount: number;
  offsets: Int32Array;
  items: Int32Array;
  queryWeights: Float64Array;
}

/**
 * By basket size: the weight of each of its leave-one-out queries. The hit rate weights them by 1 / size; the smaller
 * exponent reflects that a large basket is more evidence.
 */
const QUERY_WEIGHTS = Float64Array.from({ length: MAX_BASKET_SIZE + 1 }, (_, size) => (size / 2) ** -0.75 / 2);

/** Ranks the items by their number of occurrences in `baskets`. */
export function rankItems(baskets: Transactions): ItemRanking {
  const { conditions } = baskets;
  const counts = countItems(baskets);
  const names = conditions.map(conditionText);
  const items = listIndexes(counts.length)
    .filter((item) => counts[item] > 0)
    .sort((a, b) => counts[b] - counts[a] || compareText(names[a], names[b]));
  const ranks = new Int32Array(conditions.length).fill(-1);
  for (let rank = 0; rank < items.length; rank++) ranks[items[rank]] = rank;
  return { items, ranks, counts };
}

/** Converts the `rows` of `baskets` to ranks. Omits unranked items, and baskets that then have fewer than two. */
export function encodeBaskets(baskets: Transactions, rows: Int32Array, ranking: ItemRanking): TrainingBaskets {
  const [offsets, items] = [new IntList(rows.length + 1), new IntList()];
  offsets.push(0);
  for (let position = 0; position < rows.length; position++) {
    const start = items.length;
    for (let index = baskets.offsets[rows[position]]; index < baskets.offsets[rows[position] + 1]; index++) {
      const rank = ranking.ranks[baskets.items[index]];
      if (rank >= 0) items.push(rank);
    }
    if (items.length - start < 2) {
      items.length = start;
      continue;
    }
    if (items.length - start > MAX_BASKET_SIZE) {
      const salt = hashInt32(position);
      const basket = items.values.subarray(start, items.length);
      const maxHash = new Uint32Array(basket).map((item) => hashInt32(item ^ salt)).sort()[MAX_BASKET_SIZE - 1];
      basket.set(basket.filter((item) => hashInt32(item ^ salt) <= maxHash));
      items.length = start + MAX_BASKET_SIZE;
    }
    insertionSort(items.values, start, items.length);
    offsets.push(items.length);
  }
  return {
    size: offsets.length - 1,
    itemCount: ranking.items.length,
    offsets: offsets.view(),
    items: items.view(),
    // A worker transfers the arrays of its results.
    queryWeights: QUERY_WEIGHTS.slice(),
  };
}
