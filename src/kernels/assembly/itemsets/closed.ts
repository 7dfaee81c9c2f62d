// Enumerates the closed itemsets below one item without visiting non-closed ones (prefix-preserving closure extension,
// as in LCM by Uno et al.). Projections contain whole rows. An item that occurs in all rows of an itemset is added to
// its closure, unless its code is greater than that of the last added item: that closure is then reached from another
// branch.
//
// A node that is not a result has count 0. A node that repeats its parent's item represents that single item.
import { allocate, allocateCodeTable, allocateInts, Ints, offsetInts, releaseStack, stackTop } from '../shared/stack';
import {
  addIntersectionWork,
  allocateBitsets,
  areBitsetsCheaper,
  buildBitsets,
  intersectBitsets,
  isSubset,
  wordCount,
} from './bitsets';
import {
  addWork,
  allRows,
  appendNode,
  checkCapacityOrRecordOverflow,
  codeBytes,
  counts,
  itemCount,
  maxLength,
  minCount,
  nodeCount,
  truncateTree,
} from './problem';
import {
  allocateRows,
  clearCodeCounts,
  codeCounts,
  findFrequentCodes,
  frequentCodes,
  gatherRows,
  getNextGroupStart,
  listOccurrences,
  retainCodes,
  retainedLength,
  rewindStarts,
} from './rows';

/** With fewer earlier extensions, a subtree is too small to repay dropping the infrequent later ones. */
const MIN_EXTENSIONS_TO_FILTER = 4;

/** An entry of a whole row is also passed while rewinding, which is the slowest step of a projection. */
const WORK_PER_ENTRY: f64 = 3;

let isMaximalOnly = false;

/**
 * An itemset and its extensions: the other items that are frequent together with it, in ascending order. With bitsets,
 * the later extensions may be inherited unchanged from the parent, so their counts are upper bounds.
 */
@unmanaged
class Itemset {
  node: i32;
  length: i32;
  count: i32;
  extensionCount: i32;
  /** The number of extensions that precede the last added item. Only these are searched. */
  earlierCount: i32;
  items: Ints;
  counts: Ints;
  /** Each extension's code, or the address of its bitset. */
  sources: Ints;

  /** Extensions are prepended from index `firstIndex` of arrays that hold `capacity`. */
  static create(node: i32, length: i32, count: i32, capacity: i32, firstIndex: i32): Itemset {
    const itemset = changetype<Itemset>(allocate(offsetof<Itemset>()));
    itemset.node = node;
    itemset.length = length;
    itemset.count = count;
    itemset.extensionCount = itemset.earlierCount = 0;
    itemset.items = offsetInts(allocateInts(capacity), firstIndex);
    itemset.counts = offsetInts(allocateInts(capacity), firstIndex);
    itemset.sources = offsetInts(allocateInts(capacity), firstIndex);
    return itemset;
  }

  /** Returns this itemset extended with the extension at `position`. */
  createChild(position: i32, firstIndex: i32): Itemset {
    const node = appendNode(this.node, this.items[position], 0);
    return Itemset.create(node, this.length + 1, this.counts[position], this.extensionCount, firstIndex);
  }

  addItem(item: i32): void {
    this.node = appendNode(this.node, item, 0);
    this.length++;
  }

  /** Adds an item to the closure or the extensions; call in descending order. Returns false for a duplicate closure. */
  addFrequentItem(item: i32, count: i32, source: i32, isLater: bool): bool {
    if (count === this.count) {
      if (isLater) return false;
      this.addItem(item);
      return true;
    }
    this.items = offsetInts(this.items, -1);
    this.counts = offsetInts(this.counts, -1);
    this.sources = offsetInts(this.sources, -1);
    this.items[0] = item;
    this.counts[0] = count;
    this.sources[0] = source;
    this.extensionCount++;
    this.earlierCount += i32(!isLater);
    return true;
  }

  appendLaterExtension(item: i32, count: i32, source: i32): void {
    this.items[this.extensionCount] = item;
    this.counts[this.extensionCount] = count;
    this.sources[this.extensionCount++] = source;
  }

  /** Records the itemset after all frequent items are added. Returns whether its subtree must be searched. */
  recordResult(): bool {
    if (!isMaximalOnly || this.extensionCount === 0) {
      if (this.node < 0) appendNode(this.node, ~this.node, this.count);
      else counts[this.node] = this.count;
    }
    return this.earlierCount > 0 && this.length < maxLength;
  }
}

/**
 * Appends the subtree of `item`, whose rows continue from `starts` and total `length` codes. Returns the node count.
 */
export function searchClosed(starts: Ints, rowCount: i32, length: i32, item: i32, count: i32, isMaximal: bool): i32 {
  isMaximalOnly = isMaximal;
  if (!checkCapacityOrRecordOverflow(item + 1)) return nodeCount;
  const savedStackTop = stackTop;
  const projectedRows = allocateRows(length + rewindStarts(allRows, codeBytes, starts, 0, rowCount));
  const projectedLength = gatherRows(allRows, codeBytes, starts, 0, rowCount, projectedRows, 0);
  searchProjection(Itemset.create(~item, 1, count, itemCount, itemCount), projectedRows, projectedLength, item, null);
  releaseStack(savedStackTop);
  return nodeCount;
}

/**
 * Computes the closure of `itemset` and searches its subtree. A code is an index into the extensions of `parent`, or an
 * item if `parent` is null. Returns false for a duplicate closure.
 */
function searchProjection(itemset: Itemset, rows: Ints, length: i32, addedCode: i32, parent: Itemset | null): bool {
  addWork(WORK_PER_ENTRY * f64(length));
  let isNew = true;
  for (let index = findFrequentCodes(rows, length, length, minCount) - 1; index >= 0 && isNew; index--) {
    const code = frequentCodes[index];
    if (code !== addedCode)
      isNew = itemset.addFrequentItem(parent ? parent.items[code] : code, codeCounts[code], code, code > addedCode);
  }
  clearCodeCounts(rows, length, parent ? parent.extensionCount : itemCount);
  if (!isNew || !itemset.recordResult()) return isNew;

  retainCodes(rows, length, length, itemset.sources, itemset.extensionCount);
  if (areBitsetsCheaper(itemset.extensionCount)) {
    itemset.sources = buildBitsets(rows, itemset.extensionCount);
    intersectExtensions(itemset);
  } else {
    projectExtensions(itemset, rows);
  }
  return true;
}

function projectExtensions(itemset: Itemset, rows: Ints): void {
  const ends = allocateCodeTable(itemset.extensionCount, 0);
  const starts = listOccurrences(rows, itemset.counts, itemset.extensionCount, ends);
  const projectedRows = allocateRows(retainedLength);
  const savedStackTop = stackTop;
  for (let code = 0, first = 0; code < itemset.earlierCount && checkCapacityOrRecordOverflow(code + 1); code++) {
    const savedNodeCount = nodeCount;
    rewindStarts(changetype<usize>(rows), 4, starts, first, ends[code]);
    const length = gatherRows(changetype<usize>(rows), 4, starts, first, ends[code], projectedRows, 0);
    if (!searchProjection(itemset.createChild(code, itemset.extensionCount), projectedRows, length, code, itemset))
      truncateTree(savedNodeCount);
    releaseStack(savedStackTop);
    first = getNextGroupStart(first, ends[code], itemset.counts[code]);
  }
}

/** Whether a later extension occurs in all rows of the one at `position`. This prunes most extensions early. */
function isDuplicateClosure(itemset: Itemset, position: i32): bool {
  const bitset = usize(itemset.sources[position]);
  const count = itemset.counts[position];
  // A subset test mostly ends at its first word.
  addWork(2 * (itemset.extensionCount - position));
  for (let other = position + 1; other < itemset.extensionCount; other++) {
    if (itemset.counts[other] < count || !isSubset(bitset, usize(itemset.sources[other]))) continue;
    // The bitset omits rows that contain no other extension.
    return intersectBitsets(bitset, bitset, bitset, 0, wordCount) === count;
  }
  return false;
}

/** Whether an extension of `itemset` after `position` is frequent in the rows of `bitset`. Overwrites `scratch`. */
function hasLaterExtension(itemset: Itemset, position: i32, bitset: usize, scratch: usize): bool {
  for (let other = position + 1; other < itemset.extensionCount; other++) {
    addIntersectionWork(1);
    if (intersectBitsets(bitset, usize(itemset.sources[other]), scratch, 0, wordCount) >= minCount) return true;
  }
  return false;
}

/**
 * If `child`, whose rows are `bitset`, is frequent with all its earlier extensions, their union is the only itemset of
 * its subtree that can be maximal. Records the union if it is. Returns false if it is not frequent.
 */
function recordMaximalUnion(parent: Itemset, position: i32, child: Itemset, bitset: usize, scratch: usize): bool {
  for (let index = child.earlierCount - 1, rows = bitset; index >= 0; index--, rows = scratch) {
    const count = intersectBitsets(rows, usize(child.sources[index]), scratch, 0, wordCount);
    if (count < minCount) return false;
    if (index === 0) child.count = count;
  }
  if (hasLaterExtension(parent, position, child.earlierCount > 0 ? scratch : bitset, scratch + usize(wordCount) * 8))
    return true;
  for (let index = child.earlierCount - 1; index >= 0; index--) child.addItem(child.items[index]);
  counts[child.node] = child.count;
  return true;
}

/** Searches the subtree of `itemset` with the extension at `position`. `storage` takes the child's bitsets. */
function intersectChild(itemset: Itemset, position: i32, storage: usize): void {
  const bitset = usize(itemset.sources[position]);
  const child = itemset.createChild(position, position);
  let nextBitset = storage;
  addIntersectionWork(position);
  for (let other = position - 1; other >= 0; other--) {
    const count = intersectBitsets(bitset, usize(itemset.sources[other]), nextBitset, 0, wordCount);
    if (count < minCount) continue;
    child.addFrequentItem(itemset.items[other], count, i32(nextBitset), false);
    nextBitset += usize(wordCount) * 8;
  }
  if (isMaximalOnly && recordMaximalUnion(itemset, position, child, bitset, nextBitset)) return;
  if (!child.recordResult()) return;
  const shouldFilter = child.earlierCount >= MIN_EXTENSIONS_TO_FILTER;
  if (shouldFilter) addIntersectionWork(itemset.extensionCount - position);
  for (let other = position + 1; other < itemset.extensionCount; other++) {
    if (!shouldFilter) {
      child.appendLaterExtension(itemset.items[other], itemset.counts[other], itemset.sources[other]);
      continue;
    }
    const count = intersectBitsets(bitset, usize(itemset.sources[other]), nextBitset, 0, wordCount);
    if (count < minCount) continue;
    child.appendLaterExtension(itemset.items[other], count, i32(nextBitset));
    nextBitset += usize(wordCount) * 8;
  }
  intersectExtensions(child);
}

function intersectExtensions(itemset: Itemset): void {
  const storage = allocateBitsets(itemset.extensionCount + 2);
  const savedStackTop = stackTop;
  for (let position = 0; position < itemset.earlierCount && checkCapacityOrRecordOverflow(position + 1); position++) {
    if (!isDuplicateClosure(itemset, position)) intersectChild(itemset, position, storage);
    releaseStack(savedStackTop);
  }
}
