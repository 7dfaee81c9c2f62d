// Enumerates the frequent itemsets below one item. A sparse projection is projected again on each item. Once bitsets
// are cheaper, the rest of the subtree is computed by intersection. In both cases the children of a node are written
// contiguously in ascending order, followed by their descendants.
import { allocateCodeTable, allocateInts, Ints, offsetInts, releaseStack, stackTop } from '../shared/stack';
import {
  addIntersectionWork,
  allocateBitsets,
  areBitsetsCheaper,
  buildBitsets,
  candidateWordCount,
  intersectBitsets,
  wordCount,
} from './bitsets';
import {
  addWork,
  allCandidateEnd,
  allRows,
  appendNode,
  areRelated,
  checkCapacityOrRecordOverflow,
  codeBytes,
  counts,
  hasRelatedItems,
  items,
  maxLength,
  minCount,
  nodeCount,
  parents,
} from './problem';
import {
  allocateRows,
  clearCodeCounts,
  codeCounts,
  findFirstNonCandidate,
  findFrequentCodes,
  frequentCodes,
  gatherRows,
  getNextGroupStart,
  listOccurrences,
  retainCodes,
  retainedCandidateEnd,
  retainedLength,
} from './rows';

/**
 * Appends the subtree of `item`, whose rows continue from `starts` and total `length` codes. Returns the node count.
 */
export function searchFrequent(starts: Ints, rowCount: i32, length: i32, item: i32, count: i32): i32 {
  const savedStackTop = stackTop;
  const projectedRows = allocateRows(length);
  const firstNonCandidate = findFirstNonCandidate(starts, 0, rowCount, allCandidateEnd);
  const candidateEnd = gatherRows(allRows, codeBytes, starts, 0, firstNonCandidate, projectedRows, 0);
  gatherRows(allRows, codeBytes, starts, firstNonCandidate, rowCount, projectedRows, candidateEnd);
  searchProjection(projectedRows, length, candidateEnd, item, -1, ~item, count, 1);
  releaseStack(savedStackTop);
  return nodeCount;
}

/**
 * Appends the subtree of `parent`, an itemset of `depth` items, and overwrites `rows`. A code is less than `codeCount`.
 * It is the index of a sibling of `parent` in the block that starts at node `siblings`, or an item if `siblings` is -1.
 */
function searchProjection(
  rows: Ints,
  length: i32,
  candidateEnd: i32,
  codeCount: i32,
  siblings: i32,
  parent: i32,
  count: i32,
  depth: i32,
): void {
  addWork(length);
  const frequentCount = findFrequentCodes(rows, length, candidateEnd, minCount);
  if (!checkCapacityOrRecordOverflow(frequentCount)) return;
  const block = nodeCount;
  const parentItem = parent < 0 ? ~parent : items[parent];
  const isRestricted = hasRelatedItems(parentItem);
  for (let index = 0; index < frequentCount; index++) {
    const code = frequentCodes[index];
    const item = siblings < 0 ? code : items[siblings + code];
    if (isRestricted && areRelated(parentItem, item)) continue;
    frequentCodes[nodeCount - block] = code;
    appendNode(parent, item, codeCounts[code]);
  }
  const childCount = nodeCount - block;
  clearCodeCounts(rows, length, codeCount);
  if (childCount < 2 || depth + 1 >= maxLength) return;

  retainCodes(rows, length, candidateEnd, frequentCodes, childCount);
  const savedStackTop = stackTop;
  if (areBitsetsCheaper(childCount))
    intersectSiblings(buildBitsets(rows, childCount), block, childCount, count, depth + 1);
  else projectSiblings(rows, block, childCount, count, depth + 1);
  releaseStack(savedStackTop);
}

/** Appends the subtrees of the `codeCount` nodes that start at `block`, from the retained `rows`. */
function projectSiblings(rows: Ints, block: i32, codeCount: i32, parentCount: i32, depth: i32): void {
  const candidateEnd = retainedCandidateEnd;
  const ends = allocateCodeTable(codeCount, 0);
  const starts = listOccurrences(rows, offsetInts(counts, block), codeCount, ends);
  const projectedRows = allocateRows(retainedLength);
  for (let code = 1, first = 0; code < codeCount && checkCapacityOrRecordOverflow(0); code++) {
    first = getNextGroupStart(first, ends[code - 1], counts[block + code - 1]);
    if (copyPerfectExtension(block, codeCount, code, parentCount, depth)) continue;
    const firstNonCandidate = findFirstNonCandidate(starts, first, ends[code], candidateEnd);
    if (!IS_WEIGHTED && firstNonCandidate - first < minCount) continue;
    const projectedCandidateEnd = gatherRows(
      changetype<usize>(rows),
      4,
      starts,
      first,
      firstNonCandidate,
      projectedRows,
      0,
    );
    const projectedLength = gatherRows(
      changetype<usize>(rows),
      4,
      starts,
      firstNonCandidate,
      ends[code],
      projectedRows,
      projectedCandidateEnd,
    );
    searchProjection(
      projectedRows,
      projectedLength,
      projectedCandidateEnd,
      code,
      block,
      block + code,
      counts[block + code],
      depth,
    );
  }
}

/** Appends the subtrees of the `codeCount` nodes that start at `block`, from the addresses of their `bitsets`. */
function intersectSiblings(bitsets: Ints, block: i32, codeCount: i32, parentCount: i32, depth: i32): void {
  const savedStackTop = stackTop;
  const childBitsets = allocateInts(codeCount);
  const storage = allocateBitsets(codeCount);
  for (let position = 1; position < codeCount && checkCapacityOrRecordOverflow(0); position++) {
    if (
      copyPerfectExtension(block, codeCount, position, parentCount, depth) ||
      !checkCapacityOrRecordOverflow(position)
    )
      continue;
    addIntersectionWork(position);
    const node = block + position;
    const bitset = usize(bitsets[position]);
    const childBlock = nodeCount;
    let nextBitset = storage;
    const isRestricted = hasRelatedItems(items[node]);
    for (let other = 0; other < position; other++) {
      if (isRestricted && areRelated(items[node], items[block + other])) continue;
      if (counts[block + other] === parentCount) {
        childBitsets[nodeCount - childBlock] = i32(bitset);
        appendNode(node, items[block + other], counts[node]);
        continue;
      }
      const candidateCount = intersectBitsets(bitset, usize(bitsets[other]), nextBitset, 0, candidateWordCount);
      if (candidateCount < minCount) continue;
      childBitsets[nodeCount - childBlock] = i32(nextBitset);
      appendNode(
        node,
        items[block + other],
        candidateCount + intersectBitsets(bitset, usize(bitsets[other]), nextBitset, candidateWordCount, wordCount),
      );
      nextBitset += usize(wordCount) * 8;
    }
    if (nodeCount - childBlock > 1 && depth + 1 < maxLength) {
      intersectSiblings(childBitsets, childBlock, nodeCount - childBlock, counts[node], depth + 1);
    }
  }
  releaseStack(savedStackTop);
}

/**
 * A node with its parent's count is a perfect extension: adding its item changes no count. Its subtree is then a copy
 * of its preceding siblings and their subtrees, which are the last nodes written. Returns false for any other node.
 */
function copyPerfectExtension(block: i32, codeCount: i32, position: i32, parentCount: i32, depth: i32): bool {
  if (counts[block + position] !== parentCount || depth + position > maxLength) return false;
  if (hasRelatedItems(items[block + position])) return false;
  const descendants = block + codeCount;
  const end = nodeCount;
  if (!checkCapacityOrRecordOverflow(position + end - descendants)) return true;
  for (let node = block; node < block + position; node++) appendNode(block + position, items[node], counts[node]);
  for (let node = descendants; node < end; node++) {
    const parent = parents[node];
    appendNode(parent + (parent < descendants ? end - block : end + position - descendants), items[node], counts[node]);
  }
  return true;
}
