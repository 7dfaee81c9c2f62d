import { LimitError } from '../../core/errors.js';
import { DEFERRED, type Job, runTasks } from '../../core/executor.js';
import type { RunOptions } from '../../core/run.js';
import { gatherValues, IntList } from '../../core/typed-arrays.js';
import { wasm } from '../../kernels/compiled/itemsets.js';
import { wasm as weightedWasm } from '../../kernels/compiled/itemsets-weighted.js';
import { copyToKernel, instantiateKernel, isOutOfMemory, type Kernel } from '../../kernels/instantiate.js';
import type { Sides } from '../../rules/sides.js';
import type { ItemsetKind } from './options.js';
import type { ItemRanking, RankedBaskets, SearchIndex } from './ranked-baskets.js';
import { countAffordableRanks, getWorkLimit, hasOverflowWitness } from './work-limits.js';

/**
 * Every frequent itemset, as `Sides` whose condition ids are ranks. Node `rank + 1` is a single item. Ranks decrease
 * along a path, and the children of a node are contiguous and ascending. Every subset of an itemset is a node too.
 */
export type ItemsetTree = Sides;

interface TreeLimits {
  /** Default: frequent. Other kinds take no candidate row mask, and yield the nodes that `closed.ts` documents. */
  kind?: ItemsetKind;
  minCount: number;
  maxLength: number;
  /** The maximum number of itemsets of two or more items, over all tasks. */
  budget: number;
  /** The maximum work of all tasks, as a multiple of `getWorkLimit`. Default: no limit. */
  workFactor?: number;
}

export interface ItemsetJobInput extends Omit<TreeLimits, 'workFactor'>, Pick<SearchIndex, 'relatedRanks'> {
  maxWork?: number;
  baskets: RankedBaskets;
  /** The count of each rank in the whole data set. */
  counts: Int32Array;
  /** Task `t` searches the subtrees of the ranks in [`taskStarts[t]`, `taskStarts[t + 1]`). */
  taskStarts: Int32Array;
}

/** One task's itemsets. A parent is an index into these columns or, when negative, `~rank` of a single item. */
export interface Subtrees {
  parent: Int32Array;
  rank: Int32Array;
  count: Int32Array;
}

/** The exports of `kernels/assembly/itemsets`, which documents them. */
interface ItemsetKernel extends Kernel {
  workDone: WebAssembly.Global;
  allocateProblem(
    rowsLength: number,
    candidateRowsEnd: number,
    bytesPerRank: number,
    rankCount: number,
    minCount: number,
    maxLength: number,
  ): number;
  allocateRelatedItems(length: number): number;
  resetTree(capacity: number): number;
  allocateInts(length: number): number;
  searchFrequent(rowStartsAddress: number, rowCount: number, length: number, rank: number, count: number): number;
  searchClosed(
    rowStartsAddress: number,
    rowCount: number,
    length: number,
    rank: number,
    count: number,
    isMaximal: boolean,
  ): number;
}

export const MAX_ITEMSET_LENGTH = 2 ** 30;
const TARGET_TASK_COUNT = 96;
/** Untouched pages use no memory. A task that needs more nodes is searched again. */
const INITIAL_NODE_CAPACITY = 1 << 23;
/** Three columns of this many nodes leave enough of WebAssembly's 4 GB for the search. */
const MAX_NODE_CAPACITY = 200_000_000;
// Indexes of the shared integers: the number of itemsets that all tasks have found, a stop flag, and their work.
const ITEMSET_COUNT_INDEX = 0;
const IS_OVER_BUDGET_INDEX = 1;
const WORK_INDEX = 2;
/** The shared work is counted in these units, to fit in 32 bits. */
const WORK_UNIT = 1024;
/** Each thread copies the rows. With more than two threads, the total size of the copies is at most this. */
const MAX_ROW_COPY_BYTES = 1e9;

function loadBaskets(
  { baskets, relatedRanks, minCount, maxLength }: ItemsetJobInput,
  reportNodeCount: (count: number) => boolean,
): ItemsetKernel {
  const { rows, candidateRowsEnd, projectionLength } = baskets;
  const kernel = instantiateKernel<ItemsetKernel>(baskets.isWeighted ? weightedWasm : wasm, {
    problem: { reportNodeCount },
  });
  const address = kernel.allocateProblem(
    rows.length,
    candidateRowsEnd,
    rows.BYTES_PER_ELEMENT,
    projectionLength.length,
    minCount,
    maxLength,
  );
  copyToKernel(kernel, address, rows);
  if (relatedRanks) copyToKernel(kernel, kernel.allocateRelatedItems(relatedRanks.length), relatedRanks);
  return kernel;
}

/** Returns the itemsets of one task, or undefined when they need more than `maxNodeCount` nodes. */
function searchSubtrees(
  kernel: ItemsetKernel,
  { baskets, counts, taskStarts, kind = 'frequent' }: ItemsetJobInput,
  task: number,
  maxNodeCount: number,
): Subtrees | undefined {
  const searchProjection = kind === 'frequent' ? kernel.searchFrequent : kernel.searchClosed;
  const { occurrences, firstOccurrence, projectionLength } = baskets;
  // The kernel reserves a whole block of siblings before it knows how many are frequent.
  const capacity = maxNodeCount + counts.length;
  const treeAddress = kernel.resetTree(capacity) >>> 0;
  const rowStarts = occurrences.subarray(firstOccurrence[taskStarts[task]], firstOccurrence[taskStarts[task + 1]]);
  let rowStartsAddress = kernel.allocateInts(rowStarts.length);
  copyToKernel(kernel, rowStartsAddress, rowStarts);
  let size = 0;
  for (let rank = taskStarts[task]; rank < taskStarts[task + 1]; rank++) {
    const rowCount = firstOccurrence[rank + 1] - firstOccurrence[rank];
    size = searchProjection(rowStartsAddress, rowCount, projectionLength[rank], rank, counts[rank], kind === 'maximal');
    if (size > maxNodeCount) return undefined;
    rowStartsAddress += 4 * rowCount;
  }
  const [parent, rank, count] = [0, 1, 2].map((column) =>
    new Int32Array(kernel.memory.buffer, treeAddress + 4 * column * capacity, size).slice(),
  );
  return { parent, rank, count };
}

/**
 * Finds the itemsets whose least frequent item is in a range of ranks. A task returns undefined past the budget. The
 * last range runs first, because the first ranges have the smallest subtrees.
 */
export const itemsetJob: Job<ItemsetJobInput, Subtrees | undefined> = {
  name: 'itemsets',
  stage: 'Mining',
  getMaxThreads: ({ baskets }) => Math.max(2, Math.floor(MAX_ROW_COPY_BYTES / baskets.rows.byteLength)),
  createTaskRunner(input, sharedCounters, shouldDefer) {
    const { budget, maxWork = Infinity } = input;
    let kernel: ItemsetKernel | undefined;
    let capacity = INITIAL_NODE_CAPACITY;
    let isDeferred = false;
    /** The current task's part of each shared total. */
    const taskAmounts = new Int32Array(sharedCounters.length);
    const updateTotal = (index: number, amount: number): number => {
      const increase = amount - taskAmounts[index];
      taskAmounts[index] = amount;
      return Atomics.add(sharedCounters, index, increase) + increase;
    };
    /** Records the current task's nodes and work. Returns whether the totals of all threads are within the limits. */
    const updateTotals = (nodeCount: number, work = kernel?.workDone.value): boolean => {
      const totalWork = WORK_UNIT * updateTotal(WORK_INDEX, Math.floor(work / WORK_UNIT));
      if (updateTotal(ITEMSET_COUNT_INDEX, nodeCount) > budget || totalWork > maxWork) {
        Atomics.store(sharedCounters, IS_OVER_BUDGET_INDEX, 1);
      }
      return Atomics.load(sharedCounters, IS_OVER_BUDGET_INDEX) === 0;
    };
    const reportNodeCount = (count: number): boolean => {
      isDeferred = shouldDefer();
      return updateTotals(count) && !isDeferred;
    };
    return (taskIndex) => {
      const task = input.taskStarts.length - 2 - taskIndex;
      const maxNodeCount = Math.min(budget, MAX_NODE_CAPACITY);
      try {
        kernel ??= loadBaskets(input, reportNodeCount);
        for (taskAmounts.fill(0); Atomics.load(sharedCounters, IS_OVER_BUDGET_INDEX) === 0; capacity *= 5) {
          const subtrees = searchSubtrees(kernel, input, task, Math.min(capacity, maxNodeCount));
          if (subtrees) return updateTotals(subtrees.count.length) ? subtrees : undefined;
          if (isDeferred) return updateTotals(0, 0) ? DEFERRED : undefined;
          if (capacity >= maxNodeCount) Atomics.store(sharedCounters, IS_OVER_BUDGET_INDEX, 1);
        }
        return undefined;
      } catch (error) {
        if (!isOutOfMemory(error)) throw error;
        throw new LimitError(
          'search-out-of-memory',
          'The search does not fit in 4 GB. Raise {@minSupport}, or use "rulescope spark".',
        );
      }
    };
  },
};

/** Partitions the ranks into ranges of about equal total projection length. Returns the range boundaries. */
function partitionRanks(projectionLength: Float64Array): Int32Array {
  const lengthPerTask = projectionLength.reduce((sum, length) => sum + length, 0) / TARGET_TASK_COUNT;
  const taskStarts = [0];
  for (let rank = 0, length = 0; rank < projectionLength.length; rank++) {
    length += projectionLength[rank];
    if (length < lengthPerTask && rank + 1 < projectionLength.length) continue;
    taskStarts.push(rank + 1);
    length = 0;
  }
  return Int32Array.from(taskStarts);
}

/** Joins the single items and the subtrees of all tasks into one tree over `n` transactions. */
export function joinSubtrees(
  n: number,
  { conditions, counts }: Pick<ItemRanking, 'conditions' | 'counts'>,
  parts: readonly Subtrees[],
): ItemsetTree {
  const size = parts.reduce((sum, part) => sum + part.count.length, 1 + counts.length);
  const [parent, condition, count] = [new Int32Array(size), new Int32Array(size), new Int32Array(size)];
  for (let node = 0; node <= counts.length; node++) condition[node] = node - 1;
  count[0] = n;
  count.set(counts, 1);
  let offset = 1 + counts.length;
  for (const part of parts) {
    const localParent = part.parent;
    for (let node = 0; node < localParent.length; node++) {
      parent[offset + node] = localParent[node] < 0 ? -localParent[node] : offset + localParent[node];
    }
    condition.set(part.rank, offset);
    count.set(part.count, offset);
    offset += localParent.length;
  }
  return { conditions, parent, condition, count };
}

/** Returns the tree of the itemsets of `kind`, or undefined past `budget` or the limit on work. */
export async function buildItemsetTree(
  index: SearchIndex,
  { kind = 'frequent', minCount, maxLength, budget, workFactor = Infinity }: TreeLimits,
  runOptions: RunOptions,
): Promise<Sides | undefined> {
  const { n, ranking, baskets, relatedRanks } = index;
  const frequentItemCount = ranking.candidateCounts.findLastIndex((count) => count >= minCount) + 1;
  const counts = ranking.counts.slice(0, frequentItemCount);
  const projectedCount = maxLength > 1 || kind !== 'frequent' ? frequentItemCount : 0;
  const maxWork = workFactor * getWorkLimit(index);
  if (countAffordableRanks(index, maxWork) < projectedCount) return undefined;
  if (kind === 'frequent' && hasOverflowWitness(index, { minCount, maxLength, budget })) return undefined;
  const taskStarts = partitionRanks(baskets.projectionLength.subarray(0, projectedCount));
  const input = {
    baskets,
    relatedRanks,
    counts,
    kind,
    minCount,
    maxLength: Math.min(maxLength, MAX_ITEMSET_LENGTH),
    budget,
    maxWork,
    taskStarts,
  };
  const parts = (await runTasks(itemsetJob, input, taskStarts.length - 1, runOptions)).reverse();
  if (!parts.every((part) => part !== undefined)) return undefined;
  return joinSubtrees(n, { conditions: ranking.conditions.slice(0, frequentItemCount), counts }, parts);
}

/** Returns the subtree of `tree` that mining at `minCount` yields if every row is a candidate. */
export function filterItemsetTree(
  { conditions, parent, condition, count }: ItemsetTree,
  minCount: number,
): ItemsetTree {
  const nodes = new IntList();
  const newNodes = new Int32Array(count.length);
  let itemCount = 0;
  nodes.push(0);
  for (let node = 1; node < count.length; node++) {
    if (count[node] < minCount) continue;
    newNodes[node] = nodes.length;
    nodes.push(node);
    if (parent[node] === 0) itemCount++;
  }
  return {
    conditions: conditions.slice(0, itemCount),
    parent: gatherValues(newNodes, gatherValues(parent, nodes.view())),
    condition: gatherValues(condition, nodes.view()),
    count: gatherValues(count, nodes.view()),
  };
}

/** Returns the number of itemsets of two or more items, to which a budget refers. */
export const countJoinedItemsets = ({ count, conditions }: ItemsetTree): number => count.length - 1 - conditions.length;
