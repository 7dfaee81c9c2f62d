import { LimitError } from '../../core/errors.js';
import { runTasks } from '../../core/executor.js';
import { IntList } from '../../core/typed-arrays.js';
import type { Transactions } from '../../data/dataset.js';
import { itemsetJob, joinSubtrees, MAX_ITEMSET_LENGTH, type Subtrees } from '../../mining/association/itemset-tree.js';
import { getMaxRules } from '../../mining/association/min-count.js';
import { countItems, rankBaskets } from '../../mining/association/ranked-baskets.js';
import { createChildLookup, getMaxItemsetLength } from '../../mining/association/rule-generation.js';
import { getItemsetBudget } from '../../mining/association/rule-search.js';
import { SidesBuilder } from '../../rules/sides.js';
import { gatherTrees, type KeyedMessage, type Message, type Plan, sliceTree, type Task } from '../messages.js';
import { mapRanksToGroups } from './plan.js';

/** The maximum total of items and rows in one group's expanded projections. */
const MAX_GROUP_CELLS = 500_000_000;

export function createGroupLimitError({ plan, settings }: Task, noun: 'itemsets' | 'rules'): LimitError {
  return new LimitError(
    'spark-group-over-budget',
    'At a count of {minCount}, one of {groupCount} groups has too many {noun} for the memory budget ({@maxRules=$maxRules}). Increase the support or {@groups}, or try {@maxLength=3}.',
    {
      minCount: plan.minCount,
      groupCount: plan.groupStarts.length - 1,
      noun: { literal: noun },
      maxRules: getMaxRules(settings),
    },
  );
}

/** Returns a group's projections as baskets of ranks, each repeated by its weight. */
async function expandProjections({
  key,
  messages,
  plan,
}: Task): Promise<{ baskets: Transactions; candidateRowMask?: Uint8Array }> {
  const [items, offsets, nonCandidateRows] = [new IntList(), new IntList(), new IntList()];
  offsets.push(0);
  for await (const { rows } of messages as AsyncIterable<Message<'projections'>>) {
    for (let offset = 0; offset < rows.length; offset += 2 + rows[offset + 1]) {
      const weight = Math.abs(rows[offset]);
      const length = rows[offset + 1];
      if (items.length + offsets.length + weight * (length + 1) > MAX_GROUP_CELLS) {
        throw new LimitError(
          'spark-group-too-large',
          'One of {groupCount} groups has more than {limit} items in its baskets. Increase {@groups}, or exclude the most frequent items with {@ignoreItems}.',
          { groupCount: plan.groupStarts.length - 1, limit: MAX_GROUP_CELLS },
        );
      }
      const ranks = items.reserve(weight * length);
      for (let copy = 0; copy < weight; copy++) {
        let end = items.length;
        for (let step = 0, rank = 0; step < length; step++) {
          rank += rows[offset + 2 + step];
          ranks[end++] = rank;
        }
        items.length = end;
        if (rows[offset] < 0) nonCandidateRows.push(offsets.length - 1);
        offsets.push(end);
      }
    }
  }
  const size = offsets.length - 1;
  const conditions = plan.conditions.slice(0, plan.groupStarts[key + 1]);
  const baskets = { kind: 'transactions' as const, size, conditions, offsets: offsets.view(), items: items.view() };
  if (nonCandidateRows.length === 0) return { baskets };
  const candidateRowMask = new Uint8Array(size).fill(1);
  for (const basket of nonCandidateRows.view()) candidateRowMask[basket] = 0;
  return { baskets, candidateRowMask };
}

async function mineGroupItemsets(task: Task): Promise<Subtrees> {
  const { key, plan, settings } = task;
  const { baskets, candidateRowMask } = await expandProjections(task);
  const counts = countItems(baskets);
  const input = {
    baskets: rankBaskets(baskets, { items: counts.map((_, rank) => rank), counts }, candidateRowMask),
    counts: plan.counts.subarray(0, counts.length),
    minCount: plan.minCount,
    maxLength: Math.min(getMaxItemsetLength(settings), MAX_ITEMSET_LENGTH),
    budget: getItemsetBudget(getMaxRules(settings)),
    taskStarts: plan.groupStarts.subarray(key, key + 2),
  };
  const [subtrees] = await runTasks(itemsetJob, input, 1, {});
  if (!subtrees) throw createGroupLimitError(task, 'itemsets');
  return subtrees;
}

/**
 * Returns, by group, the subsets that other groups mine: each itemset without its rarest item. Every other immediate
 * subset contains that item, so it is in the same tree.
 */
function findRemoteSubsets({ parent, rank }: Subtrees, group: number, plan: Plan): Map<number, SidesBuilder> {
  const groupByRank = mapRanksToGroups(plan);
  const requestsByGroup = new Map<number, SidesBuilder>();
  const [groupByNode, subsets] = [new Int32Array(rank.length), new Int32Array(rank.length)];
  for (let node = 0; node < rank.length; node++) {
    const parentNode = parent[node];
    const sourceGroup = parentNode < 0 ? groupByRank[rank[node]] : groupByNode[parentNode];
    groupByNode[node] = sourceGroup;
    // The plan has the counts of single items.
    if (sourceGroup === group || parentNode < 0) continue;
    const requestBuilder =
      requestsByGroup.get(sourceGroup) ?? requestsByGroup.getOrInsert(sourceGroup, new SidesBuilder());
    subsets[parentNode] ||= requestBuilder.extend(0, rank[parentNode]);
    subsets[node] = requestBuilder.extend(subsets[parentNode], rank[node]);
  }
  return requestsByGroup;
}

/** Mines a group with the local miner's task function, and requests the counts of remote subsets from other groups. */
export async function* mineGroup(task: Task): AsyncGenerator<KeyedMessage> {
  const { key: targetGroup, plan, settings } = task;
  const subtrees = await mineGroupItemsets(task);
  if (getMaxItemsetLength(settings) < 2) return;
  for (const slice of sliceTree({ kind: 'itemsets', sourceGroup: targetGroup, targetGroup }, subtrees))
    yield [targetGroup, slice];
  for (const [sourceGroup, requestBuilder] of findRemoteSubsets(subtrees, targetGroup, plan)) {
    const { parent, condition } = requestBuilder.build();
    const request = { parent, rank: condition, count: new Int32Array(0) };
    for (const slice of sliceTree({ kind: 'request', sourceGroup, targetGroup }, request)) yield [sourceGroup, slice];
  }
}

/** Sends each group the itemsets that it requested, with their counts, and this group its whole tree. */
export async function* serveItemsetRequests({ key: sourceGroup, messages, plan }: Task): AsyncGenerator<KeyedMessage> {
  const trees = await gatherTrees(messages);
  const [localTree] = trees.filter(({ kind }) => kind === 'itemsets');
  const findChild = createChildLookup(joinSubtrees(plan.n, plan, [localTree]));
  // In the joined tree, the empty set and the single items come first.
  const firstLocalNode = 1 + plan.counts.length;
  const newIndexes = new Int32Array(localTree.rank.length);

  /** Returns the requested nodes in their original order, so that siblings remain contiguous and ascending. */
  const extractNodes = ({ parent, rank }: Subtrees): Subtrees => {
    const nodes = new Int32Array(rank.length);
    for (let side = 1; side < nodes.length; side++) nodes[side] = findChild(nodes[parent[side]], rank[side]);
    const selectedNodes = nodes
      .map((node) => node - firstLocalNode)
      .filter((node) => node >= 0)
      .sort();
    for (let index = 0; index < selectedNodes.length; index++) newIndexes[selectedNodes[index]] = index;
    return {
      parent: selectedNodes.map((node) =>
        localTree.parent[node] < 0 ? localTree.parent[node] : newIndexes[localTree.parent[node]],
      ),
      rank: selectedNodes.map((node) => localTree.rank[node]),
      count: selectedNodes.map((node) => localTree.count[node]),
    };
  };

  for (const tree of trees) {
    const { targetGroup } = tree;
    const reply = tree === localTree ? localTree : extractNodes(tree);
    for (const slice of sliceTree({ kind: 'itemsets', sourceGroup, targetGroup }, reply)) yield [targetGroup, slice];
  }
}
