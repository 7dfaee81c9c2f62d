import { type Buckets, sortIntoBuckets } from '../core/counting-sort.js';
import { gatherValues, IntList } from '../core/typed-arrays.js';
import { SetTrie } from '../rules/prefix-tree.js';
import type { RuleSet } from '../rules/rule-set.js';
import { EMPTY_SIDE, readSideIds } from '../rules/sides.js';
import { popCount, type RowBlock } from './row-block.js';

/** One trie of the sides of a rule set and of each rule's union of sides. Node 0 is the empty set. */
export interface RuleTrie {
  nodeBySide: Int32Array;
  nodeByRule: Int32Array;
  conditionByNode: Int32Array;
  /** The root is omitted, so entry `k` of `order` is node `k + 1`. */
  children: Buckets;
}

/** Returns condition ids by ascending row count, so that intersections shrink early. */
function sortConditionsByCount({ bits, wordCount }: RowBlock): Int32Array {
  const rowCounts = new Int32Array(bits.length / wordCount);
  for (let id = 0; id < rowCounts.length; id++) {
    for (let word = 0; word < wordCount; word++) rowCounts[id] += popCount(bits[id * wordCount + word]);
  }
  return rowCounts.map((_, id) => id).sort((a, b) => rowCounts[a] - rowCounts[b]);
}

/** Builds the trie of a rule set. The conditions that are rarest in `block` are nearest the root. */
export function buildRuleTrie({ sides, antecedent, consequent, size }: RuleSet, block: RowBlock): RuleTrie {
  const conditionOrder = sortConditionsByCount(block);
  const rank = new Int32Array(conditionOrder.length);
  for (let index = 0; index < rank.length; index++) rank[conditionOrder[index]] = index;
  const trie = new SetTrie();
  const ids = new IntList();
  const rankedSides = { ...sides, condition: gatherValues(rank, sides.condition) };
  const nodeBySide = new Int32Array(sides.parent.length);
  const nodeByRule = new Int32Array(size);
  for (let rule = 0; rule < size; rule++) {
    nodeBySide[antecedent[rule]] ||= trie.addSet(readSideIds(rankedSides, antecedent[rule], ids));
    nodeBySide[consequent[rule]] ||= trie.addSet(readSideIds(rankedSides, consequent[rule], ids));
    let union = nodeBySide[antecedent[rule]];
    for (let side = consequent[rule]; side !== EMPTY_SIDE; side = rankedSides.parent[side]) {
      union = trie.addMember(union, rankedSides.condition[side]);
    }
    nodeByRule[rule] = union;
  }
  const conditionByNode = trie.id.view().map((id) => conditionOrder[id]);
  return {
    nodeBySide,
    nodeByRule,
    conditionByNode,
    children: sortIntoBuckets(trie.parent.view().subarray(1), trie.size),
  };
}
