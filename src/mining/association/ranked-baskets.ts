import { allocateSharedBuffer } from '../../core/executor.js';
import { compareText } from '../../core/text.js';
import { type Condition, getConditionKey } from '../../data/condition.js';
import type { Transactions } from '../../data/dataset.js';

const END_OF_ROW = -1;

/** Baskets indexed for fast projection on any item. Items are identified by rank. */
export interface RankedBaskets {
  /** Each basket's ranks in descending order, then END_OF_ROW, or its negated weight if `isWeighted`. */
  rows: Int16Array | Int32Array;
  isWeighted: boolean;
  /** Rows before this position are candidate rows. Only they determine whether an itemset is frequent. */
  candidateRowsEnd: number;
  /** The positions in `rows` just after each occurrence of a rank, grouped by rank. */
  occurrences: Int32Array;
  /** The start of each rank's group in `occurrences`. */
  firstOccurrence: Int32Array;
  /** The number of integers in each rank's projection. */
  projectionLength: Float64Array;
}

/** The items that can be frequent, most frequent first. */
export interface ItemRanking {
  conditions: Condition[];
  /** The item id at each rank. */
  items: Int32Array;
  counts: Int32Array;
  /** The count of each rank among the candidate rows. */
  candidateCounts: Int32Array;
}

/** Transactions indexed for searches at or above the count for which their items were ranked. */
export interface SearchIndex {
  n: number;
  ranking: ItemRanking;
  baskets: RankedBaskets;
  /** The result of `listRelatedRanks`. No frequent itemset joins related ranks. */
  relatedRanks?: Int32Array;
}

function accumulateCounts(counts: Int32Array, items: Int32Array, start: number, end: number, weight: number): void {
  for (let index = start; index < end; index++) counts[items[index]] += weight;
}

/** Returns the count of each item over all baskets, or over those marked in `candidateRowMask`. */
export function countItems(
  { conditions, size, offsets, items, weights }: Baskets,
  candidateRowMask?: Uint8Array,
): Int32Array {
  const counts = new Int32Array(conditions.length);
  if (!candidateRowMask && !weights) {
    accumulateCounts(counts, items, 0, offsets[size], 1);
    return counts;
  }
  for (let basket = 0; basket < size; basket++) {
    if (candidateRowMask && candidateRowMask[basket] !== 1) continue;
    accumulateCounts(counts, items, offsets[basket], offsets[basket + 1], weights ? weights[basket] : 1);
  }
  return counts;
}

/** Ranks the items that pass `isIncluded` by `candidateCounts`. Labels break ties, so basket order has no effect. */
export function rankItems(
  conditions: readonly Condition[],
  counts: Int32Array,
  candidateCounts: Int32Array,
  isIncluded: (item: number) => boolean,
): ItemRanking {
  const keys = new Array<string>(conditions.length);
  const includedItems: number[] = [];
  for (let item = 0; item < conditions.length; item++) {
    if (!isIncluded(item)) continue;
    includedItems.push(item);
    keys[item] = getConditionKey(conditions[item]);
  }
  const items = Int32Array.from(
    includedItems.sort((a, b) => candidateCounts[b] - candidateCounts[a] || compareText(keys[a], keys[b])),
  );
  return {
    conditions: includedItems.map((item) => conditions[item]),
    items,
    counts: items.map((item) => counts[item]),
    candidateCounts: items.map((item) => candidateCounts[item]),
  };
}

/** Baskets are sorted in blocks of about this many items, whose rows stay in the CPU cache. */
const ITEMS_PER_BLOCK = 100_000;

type Baskets = Pick<Transactions, 'conditions' | 'size' | 'offsets' | 'items' | 'weights'>;

/** Sorts the items of each basket by rank with two transpositions: baskets to per-rank lists, and back. */
class BasketSorter {
  readonly rows: RankedBaskets['rows'];
  readonly occurrences: Int32Array;
  readonly firstOccurrence: Int32Array;
  readonly projectionLength: Float64Array;
  /** The number of entries written to `rows`. */
  length = 0;
  private readonly baskets: Baskets;
  private readonly itemByRank: Int32Array;
  /** By item, the next free index in `occurrences`, or -1 for an unranked item. */
  private readonly writeIndexByItem: Int32Array;
  /** By rank, the index of the first occurrence that is not yet written to `rows`. */
  private readonly readIndexByRank: Int32Array;
  /** By basket of the block: the end of its row, and the position of the last rank written to it. */
  private readonly rowEnds: Int32Array;
  private readonly cursors: Int32Array;

  constructor(baskets: Baskets, { items, counts }: Pick<ItemRanking, 'items' | 'counts'>) {
    this.baskets = baskets;
    this.itemByRank = items;
    const rowCounts = baskets.weights && countItems({ ...baskets, weights: undefined });
    this.firstOccurrence = new Int32Array(items.length + 1);
    this.writeIndexByItem = new Int32Array(baskets.conditions.length).fill(-1);
    for (let rank = 0; rank < items.length; rank++) {
      this.writeIndexByItem[items[rank]] = this.firstOccurrence[rank];
      this.firstOccurrence[rank + 1] = this.firstOccurrence[rank] + (rowCounts ? rowCounts[items[rank]] : counts[rank]);
    }
    this.readIndexByRank = this.firstOccurrence.slice();
    this.occurrences = new Int32Array(allocateSharedBuffer(4 * this.firstOccurrence[items.length]));
    const length = this.occurrences.length + baskets.size;
    this.rows =
      items.length <= 2 ** 15 && !baskets.weights
        ? new Int16Array(allocateSharedBuffer(2 * length))
        : new Int32Array(allocateSharedBuffer(4 * length));
    this.projectionLength = new Float64Array(items.length);
    const basketsPerItem = baskets.size / (baskets.offsets[baskets.size] + 1);
    const blockSize = Math.ceil(Math.max(ITEMS_PER_BLOCK, 16 * items.length) * basketsPerItem);
    this.rowEnds = new Int32Array(Math.min(blockSize, baskets.size));
    this.cursors = new Int32Array(this.rowEnds.length);
  }

  /** Appends the rows of all baskets, or of those whose entry in `candidateRowMask` is `maskValue`. */
  addRows(candidateRowMask: Uint8Array | undefined, maskValue: number): void {
    const { size } = this.baskets;
    for (let first = 0; first < size; first += this.rowEnds.length) {
      this.collectOccurrences(first, Math.min(size, first + this.rowEnds.length), candidateRowMask, maskValue);
      this.cursors.set(this.rowEnds);
      for (let rank = 0; rank < this.itemByRank.length; rank++) this.writeRank(rank);
    }
  }

  /** Allocates a row for each basket in [`startBasket`, `endBasket`), and appends the basket to the occurrences of its items. */
  private collectOccurrences(
    startBasket: number,
    endBasket: number,
    candidateRowMask: Uint8Array | undefined,
    maskValue: number,
  ): void {
    const { writeIndexByItem, occurrences, rows, rowEnds } = this;
    const { offsets, items, weights } = this.baskets;
    let position = this.length;
    for (let basket = startBasket; basket < endBasket; basket++) {
      if (candidateRowMask !== undefined && candidateRowMask[basket] !== maskValue) continue;
      for (let index = offsets[basket], end = offsets[basket + 1]; index < end; index++) {
        const slot = writeIndexByItem[items[index]];
        if (slot < 0) continue;
        occurrences[slot] = basket - startBasket;
        writeIndexByItem[items[index]] = slot + 1;
        position++;
      }
      rowEnds[basket - startBasket] = position;
      rows[position++] = weights ? -weights[basket] : END_OF_ROW;
    }
    this.length = position;
  }

  /** Writes `rank` into its rows, which fill backwards, and converts its occurrences from baskets to positions. */
  private writeRank(rank: number): void {
    const { occurrences, rows, cursors, rowEnds } = this;
    const end = this.writeIndexByItem[this.itemByRank[rank]];
    let projectionLength = 0;
    for (let index = this.readIndexByRank[rank]; index < end; index++) {
      const basket = occurrences[index];
      const nextPosition = cursors[basket]--;
      rows[nextPosition - 1] = rank;
      occurrences[index] = nextPosition;
      projectionLength += rowEnds[basket] - nextPosition + 1;
    }
    this.readIndexByRank[rank] = end;
    this.projectionLength[rank] += projectionLength;
  }
}

/** Converts `baskets` to sorted rows of ranks. The baskets marked in `candidateRowMask` come first. */
export function rankBaskets(
  baskets: Baskets,
  ranking: Pick<ItemRanking, 'items' | 'counts'>,
  candidateRowMask?: Uint8Array,
): RankedBaskets {
  const sorter = new BasketSorter(baskets, ranking);
  sorter.addRows(candidateRowMask, 1);
  const candidateRowsEnd = sorter.length;
  if (candidateRowMask) sorter.addRows(candidateRowMask, 0);
  const { rows, occurrences, firstOccurrence, projectionLength } = sorter;
  return {
    rows,
    isWeighted: baskets.weights !== undefined,
    candidateRowsEnd,
    occurrences,
    firstOccurrence,
    projectionLength,
  };
}
