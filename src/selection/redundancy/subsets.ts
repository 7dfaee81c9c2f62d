import { sortIntoBuckets } from '../../core/counting-sort.js';
import { type RunOptions, reportProgress } from '../../core/run.js';
import { gatherValues, IntList } from '../../core/typed-arrays.js';
import { SetTrie, sortIds } from '../../rules/prefix-tree.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { computeSideLengths, EMPTY_SIDE, groupSides, readSideIds, type Sides } from '../../rules/sides.js';

const LRU_SIZE = 4;
const RULES_PER_YIELD = 4096;

/** A trie of the antecedents of non-redundant rules. Consequents are processed in turn, each under its own root. */
class NonRedundantIndex {
  private readonly trie = new SetTrie();
  /** For each node: its rule's score, the maximum score of its descendants, and a 32-bit filter of its children's ids. */
  private readonly nodeScores = [-Infinity];
  private readonly maxDescendantScores = [-Infinity];
  private readonly childBits = [0];
  /** Nodes before the root belong to earlier consequents. */
  private root = 0;
  private readonly sides: Sides;
  /** For each side, the node that stores or subsumes its rule. A rule is often subsumed by the same node as its prefix. */
  private readonly nodeBySide: Int32Array;
  /** An LRU cache of subsuming nodes, since one node often subsumes consecutive rules. */
  private readonly recentNodes = new Int32Array(LRU_SIZE);
  private readonly ids = new IntList();
  /** For each condition, the last side that contained it. */
  private readonly lastSideByCondition: Int32Array;

  constructor(sides: Sides) {
    this.sides = sides;
    this.nodeBySide = new Int32Array(sides.parent.length);
    this.lastSideByCondition = new Int32Array(sides.conditions.length);
  }

  startConsequent(): void {
    this.root = this.trie.extend(0, this.trie.size);
    this.growNodeArrays();
  }

  /** Inserts a rule and returns true, unless a proper subset of `side` has at least `score`. */
  tryInsert(side: number, score: number): boolean {
    const subsumer = side === EMPTY_SIDE ? 0 : this.findPrefixSubsumer(side, score) || this.findSubsumer(side, score);
    this.nodeBySide[side] = subsumer || this.insert(side, score);
    return subsumer === 0;
  }

  private findPrefixSubsumer(side: number, score: number): number {
    const node = this.nodeBySide[this.sides.parent[side]];
    return node >= this.root && this.nodeScores[node] >= score ? node : 0;
  }

  private findSubsumer(side: number, score: number): number {
    const { recentNodes, lastSideByCondition } = this;
    const ids = readSideIds(this.sides, side, this.ids);
    for (let position = 0; position < ids.length; position++) lastSideByCondition[ids.values[position]] = side;
    let position = 0;
    while (position < LRU_SIZE && !this.subsumes(recentNodes[position], side, score)) position++;
    const node =
      position < LRU_SIZE
        ? recentNodes[position]
        : this.searchSubtree(this.root, sortIds(ids), 0, ids.length - 1, score);
    if (node === 0) return 0;
    for (position = Math.min(position, LRU_SIZE - 1); position > 0; position--)
      recentNodes[position] = recentNodes[position - 1];
    recentNodes[0] = node;
    return node;
  }

  private subsumes(node: number, side: number, score: number): boolean {
    if (node < this.root || this.nodeScores[node] < score) return false;
    const { parent, id } = this.trie;
    let sharedCount = 0;
    for (let ancestor = node; ancestor !== this.root; ancestor = parent.values[ancestor], sharedCount++) {
      if (this.lastSideByCondition[id.values[ancestor]] !== side) return false;
    }
    return sharedCount < this.ids.length;
  }

  /** Returns a node with at least `score` that extends `node` by up to `maxDepth` of the sorted `ids` from `start`, or 0. */
  private searchSubtree(node: number, ids: IntList, start: number, maxDepth: number, score: number): number {
    if (this.nodeScores[node] >= score) return node;
    if (maxDepth === 0 || this.maxDescendantScores[node] < score) return 0;
    const childBits = this.childBits[node];
    const { values, length } = ids;
    for (let position = start; position < length; position++) {
      if ((childBits & (1 << values[position])) === 0) continue;
      const child = this.trie.findChild(node, values[position]);
      const match = child === 0 ? 0 : this.searchSubtree(child, ids, position + 1, maxDepth - 1, score);
      if (match !== 0) return match;
    }
    return 0;
  }

  private insert(side: number, score: number): number {
    const { trie, nodeScores, maxDescendantScores, childBits } = this;
    const newNode = trie.addSet(readSideIds(this.sides, side, this.ids), this.root);
    this.growNodeArrays();
    nodeScores[newNode] = Math.max(nodeScores[newNode], score);
    for (let node = newNode; node !== this.root; node = trie.parent.values[node]) {
      const parent = trie.parent.values[node];
      childBits[parent] |= 1 << trie.id.values[node];
      maxDescendantScores[parent] = Math.max(maxDescendantScores[parent], score);
    }
    return newNode;
  }

  private growNodeArrays(): void {
    while (this.nodeScores.length < this.trie.size) {
      this.nodeScores.push(-Infinity);
      this.maxDescendantScores.push(-Infinity);
      this.childBits.push(0);
    }
  }
}

/**
 * Sets `isRedundant` for each rule with a proper subset of its antecedent, for the same consequent, whose finite score
 * is at least its own. Rules are visited by length, and redundant ones are not indexed, since subsumption is transitive.
 */
export async function markRedundantSupersets(
  rules: RuleSet,
  scores: Float64Array,
  isRedundant: Uint8Array,
  runOptions: RunOptions,
): Promise<void> {
  const { sides, antecedent, size } = rules;
  const { groupByMember, groupCount } = groupSides(sides, rules.consequent);
  const byLength = sortIntoBuckets(
    gatherValues(computeSideLengths(sides), antecedent),
    sides.conditions.length + 1,
  ).order;
  const { order, starts } = sortIntoBuckets(gatherValues(groupByMember, byLength), groupCount);
  const index = new NonRedundantIndex(sides);
  let group = 0;
  const markRange = (start: number, end: number): void => {
    for (let position = start; position < end; position++) {
      if (position === starts[group]) {
        index.startConsequent();
        group++;
      }
      const rule = byLength[order[position]];
      if (!isRedundant[rule] && !index.tryInsert(antecedent[rule], scores[rule])) isRedundant[rule] = 1;
    }
  };
  for (let start = 0; start < size; start += RULES_PER_YIELD) {
    markRange(start, Math.min(size, start + RULES_PER_YIELD));
    await reportProgress(runOptions, 'Comparing rules', start, size);
  }
}
