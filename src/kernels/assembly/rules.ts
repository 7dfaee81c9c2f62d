// Generates rules from the itemsets of a prefix tree. Node `rank + 1` is a single item, ranks decrease along a path,
// and the children of a node are contiguous and in ascending order. The traversal tracks each itemset's immediate
// subsets: as it advances through siblings, their subsets advance through siblings too.
import { allocate, allocateInts, Ints, offsetInts } from './shared/stack';

/** Passes the first `count` rules of the batch to the host. Returns false to stop generation. */
declare function takeRules(count: i32): bool;

export const BATCH_CAPACITY = 16384;
/** A tree contains every subset of its itemsets, so no itemset reaches this length. */
const MAX_ITEMSET_LENGTH = 64;

let nodeCount = 0;
let parents = changetype<Ints>(0);
let ranks = changetype<Ints>(0);
let counts = changetype<Ints>(0);
/** Flags: per node, whether it may be an antecedent; per rank, whether the item may be in a consequent. */
let isAntecedent = changetype<StaticArray<u8>>(0);
let isConsequent = changetype<StaticArray<u8>>(0);
/** Zero for a leaf. */
let firstChildren = changetype<Ints>(0);

let minCount = 0;
let minLength = 0;
let maxConsequent = 0;
let confidenceNumerator: u64 = 0;
let confidenceDenominator: u64 = 1;

/** The ranks of the itemset that is being visited. */
let path = changetype<Ints>(0);
/** One row per itemset length. Entry `i` is the node of the itemset without `path[i]`. */
let subsetRows = changetype<Ints>(0);
/** For multi-item consequents: the address of a copy of each visited node's subsets. */
let savedSubsets = changetype<Ints>(0);

/** Three columns: antecedents, consequents and counts. */
let batch = changetype<Ints>(0);
let batchSize = 0;
let shouldContinue = true;

/** Allocates the parent, rank and count columns, then a flag byte per node and per rank. Returns their address. */
export function allocateTree(nodes: i32, rankCount: i32): usize {
  nodeCount = nodes;
  parents = changetype<Ints>(allocate(u64(nodes) * 13 + rankCount));
  ranks = offsetInts(parents, nodes);
  counts = offsetInts(ranks, nodes);
  isAntecedent = changetype<StaticArray<u8>>(offsetInts(counts, nodes));
  isConsequent = changetype<StaticArray<u8>>(changetype<usize>(isAntecedent) + nodes);
  firstChildren = allocateInts(nodes);
  return changetype<usize>(parents);
}

/** Indexes each node's first child, once the tree is written. Returns an upper bound on the rule count. */
export function linkChildren(hasLongConsequents: bool): f64 {
  const lengths = firstChildren;
  let maxRuleCount: u64 = 0;
  for (let node = 1; node < nodeCount; node++) {
    const length = lengths[parents[node]] + 1;
    lengths[node] = length;
    maxRuleCount += hasLongConsequents ? u64(1) << length : length;
  }
  memory.fill(changetype<usize>(firstChildren), 0, usize(nodeCount) * 4);
  for (let node = nodeCount - 1; node > 0; node--) firstChildren[parents[node]] = node;
  return f64(maxRuleCount);
}

/** Sets the rule constraints, with minimum confidence `numerator / denominator`. Returns the address of the batch. */
export function setConstraints(
  minRuleCount: i32,
  minRuleLength: i32,
  maxConsequentLength: i32,
  numerator: u32,
  denominator: u32,
): usize {
  minCount = minRuleCount;
  minLength = minRuleLength;
  maxConsequent = maxConsequentLength;
  confidenceNumerator = numerator;
  confidenceDenominator = denominator;
  path = allocateInts(MAX_ITEMSET_LENGTH);
  subsetRows = allocateInts(MAX_ITEMSET_LENGTH * MAX_ITEMSET_LENGTH);
  batch = allocateInts(3 * BATCH_CAPACITY);
  if (maxConsequent > 1) savedSubsets = allocateInts(nodeCount);
  return changetype<usize>(batch);
}

/** Returns the first node from `firstNode` onwards that has `rank`. Such a node must exist. */
function findSibling(firstNode: i32, rank: i32): i32 {
  const targetRanks = i32x4.splat(rank);
  let node = firstNode;
  let matchMask = 0;
  for (; matchMask === 0; node += 8) {
    const ranksPtr = changetype<usize>(offsetInts(ranks, node));
    matchMask = i16x8.bitmask(
      i16x8.narrow_i32x4_s(i32x4.eq(v128.load(ranksPtr), targetRanks), i32x4.eq(v128.load(ranksPtr, 16), targetRanks)),
    );
  }
  return node - 8 + ctz(matchMask);
}

/** Returns the node that extends `node` with the more frequent item `rank`. It must be in the tree. */
export function findChild(node: i32, rank: i32): i32 {
  return node === 0 ? rank + 1 : findSibling(firstChildren[node], rank);
}

function flushBatch(): void {
  if (shouldContinue) shouldContinue = takeRules(batchSize);
  batchSize = 0;
}

/** Returns 1 if the rule meets the minimum confidence and item `movedRank` may be in a consequent, else 0. */
function isValidSplit(antecedent: i32, movedRank: i32, nab: i32): i32 {
  return (
    i32(u64(nab) * confidenceDenominator >= u64(counts[antecedent]) * confidenceNumerator) & isConsequent[movedRank]
  );
}

/** Writes a rule at index `size` regardless of `isValid`, which avoids a branch. Returns the new batch size. */
function writeRule(size: i32, antecedent: i32, consequent: i32, nab: i32, isValid: i32): i32 {
  batch[size] = antecedent;
  batch[size + BATCH_CAPACITY] = consequent;
  batch[size + 2 * BATCH_CAPACITY] = nab;
  return size + (isValid & isAntecedent[antecedent]);
}

/**
 * Recursively moves each item from `startIndex` onwards into `consequent`. Confidence is anti-monotone in the
 * consequent, so an invalid split is pruned.
 */
function extendConsequent(
  antecedent: i32,
  consequent: i32,
  consequentLength: i32,
  startIndex: i32,
  length: i32,
  nab: i32,
): void {
  const subsets = offsetInts(changetype<Ints>(savedSubsets[antecedent]), -consequentLength);
  for (let index = startIndex; index < length && shouldContinue; index++) {
    if (!isValidSplit(subsets[index], path[index], nab)) continue;
    const extendedConsequent = findChild(consequent, path[index]);
    if (batchSize === BATCH_CAPACITY) flushBatch();
    batchSize = writeRule(batchSize, subsets[index], extendedConsequent, nab, 1);
    if (consequentLength + 1 < maxConsequent && consequentLength + 2 < length)
      extendConsequent(subsets[index], extendedConsequent, consequentLength + 1, index + 1, length, nab);
  }
}

function splitItemset(node: i32, length: i32, subsets: Ints, emitsRules: bool): void {
  if (maxConsequent > 1) {
    const saved = allocateInts(length);
    for (let index = 0; index < length; index++) saved[index] = subsets[index];
    savedSubsets[node] = i32(changetype<usize>(saved));
  }
  const nab = counts[node];
  if (nab < minCount || length < minLength || !emitsRules) return;
  if (maxConsequent > 1) {
    extendConsequent(node, 0, 0, 0, length, nab);
    return;
  }
  if (batchSize + length > BATCH_CAPACITY) flushBatch();
  let size = batchSize;
  for (let index = 0; index < length; index++)
    size = writeRule(size, subsets[index], path[index] + 1, nab, isValidSplit(subsets[index], path[index], nab));
  batchSize = size;
}

/** Visits the descendants of `node`, an itemset of `length` items. Its subsets are visited before it. */
function visitDescendants(node: i32, length: i32, emitsRules: bool): void {
  const parentSubsets = offsetInts(subsetRows, (length - 1) * MAX_ITEMSET_LENGTH);
  const subsets = offsetInts(parentSubsets, MAX_ITEMSET_LENGTH);
  for (let index = 0; index < length; index++) subsets[index] = firstChildren[parentSubsets[index]];
  subsets[length] = node;
  for (
    let childNode = firstChildren[node];
    childNode < nodeCount && parents[childNode] === node && shouldContinue;
    childNode++
  ) {
    const addedRank = ranks[childNode];
    path[length] = addedRank;
    if (length === 1) subsets[0] = addedRank + 1;
    else for (let index = 0; index < length; index++) subsets[index] = findSibling(subsets[index], addedRank);
    splitItemset(childNode, length + 1, subsets, emitsRules);
    if (firstChildren[childNode] !== 0) visitDescendants(childNode, length + 1, emitsRules);
  }
}

/**
 * Visits the itemsets whose least frequent item has a rank in [`startRank`, `endRank`). Ranks below `firstRank` emit no
 * rules.
 */
export function generateRules(startRank: i32, endRank: i32, firstRank: i32): void {
  for (let rank = startRank; rank < endRank; rank++) {
    path[0] = rank;
    if (firstChildren[rank + 1] !== 0) visitDescendants(rank + 1, 1, rank >= firstRank);
  }
  flushBatch();
}
