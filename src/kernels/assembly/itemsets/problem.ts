// The input and the output tree of a search. Candidate rows (those that could contain a whole rule) come first. Only
// they determine whether an itemset is frequent; counts are over all rows.
import { allocate, allocateInts, Ints, offsetInts, releaseStack, stackTop } from '../shared/stack';
import { initializeCodeTables } from './rows';

/** Passes the node count so far to the host, which may read `workDone`. Returns false to stop the search. */
declare function reportNodeCount(count: i32): bool;

const NODES_PER_REPORT = 1 << 15;
const WORK_PER_REPORT: f64 = 2e7;

export let minCount = 0;
export let maxLength = 0;

export let allRows: usize = 0;
export let allCandidateEnd = 0;
/** Bytes per item code: 2 or 4. */
export let codeBytes = 0;
export let itemCount = 0;
let allRowsEnd: usize = 0;
/** Zero, or lists of the lesser items that no itemset may join to an item: entries `item` and `item + 1` bound its list. */
let relatedItems = changetype<Ints>(0);

// The output: a prefix tree in columns. A parent is a node or, if negative, `~item` of a single item.
let capacity = 0;
/** The node count at which to report next. At most `capacity`. */
let nextReport = 0;
/** Exceeds `capacity` after an overflow. */
export let nodeCount = 0;
export let parents = changetype<Ints>(0);
export let items = changetype<Ints>(0);
export let counts = changetype<Ints>(0);

/** The entries of projections and the words of bitsets that were read since `resetTree`. */
export let workDone: f64 = 0;
let nextWorkReport: f64 = 0;

/** Stores the search parameters and allocates `length` codes for the rows. Returns their address. */
export function allocateProblem(
  length: i32,
  candidateEnd: i32,
  bytesPerCode: i32,
  rankCount: i32,
  minItemsetCount: i32,
  maxItemsetLength: i32,
): usize {
  minCount = minItemsetCount;
  maxLength = maxItemsetLength;
  allCandidateEnd = candidateEnd;
  codeBytes = bytesPerCode;
  itemCount = rankCount;
  allRows = allocate(u64(length) * u64(bytesPerCode));
  allRowsEnd = stackTop;
  return allRows;
}

/** Allocates `length` integers for `relatedItems`, after the rows. Returns their address. */
export function allocateRelatedItems(length: i32): usize {
  relatedItems = allocateInts(length);
  allRowsEnd = stackTop;
  return changetype<usize>(relatedItems);
}

export function hasRelatedItems(item: i32): bool {
  return changetype<usize>(relatedItems) !== 0 && relatedItems[item] < relatedItems[item + 1];
}

/** Whether `lesserItem` is an ancestor or a descendant of `item`, for which `hasRelatedItems` must be true. */
export function areRelated(item: i32, lesserItem: i32): bool {
  for (let index = relatedItems[item]; index < relatedItems[item + 1]; index++) {
    if (relatedItems[index] === lesserItem) return true;
  }
  return false;
}

/** Allocates an empty tree of `nodeCapacity` nodes. Returns the address of its columns: parents, items, counts. */
export function resetTree(nodeCapacity: i32): usize {
  releaseStack(allRowsEnd);
  initializeCodeTables(itemCount);
  capacity = nodeCapacity;
  nodeCount = nextReport = 0;
  workDone = nextWorkReport = 0;
  parents = allocateInts(3 * nodeCapacity);
  items = offsetInts(parents, nodeCapacity);
  counts = offsetInts(items, nodeCapacity);
  return changetype<usize>(parents);
}

/** Returns whether `nodes` more nodes fit and the host lets the search continue. If not, records an overflow. */
export function checkCapacityOrRecordOverflow(nodes: i32): bool {
  if (nodeCount + nodes <= nextReport) return true;
  if (nodeCount + nodes > capacity || !reportNodeCount(nodeCount)) nodeCount = capacity + 1;
  nextReport = min(capacity, nodeCount + NODES_PER_REPORT);
  nextWorkReport = workDone + WORK_PER_REPORT;
  return nodeCount <= capacity;
}

/** Adds to `workDone`. If a report is due, the next check of the capacity makes it. */
export function addWork(work: f64): void {
  workDone += work;
  if (workDone > nextWorkReport) nextReport = -1;
}

export function appendNode(parent: i32, item: i32, count: i32): i32 {
  parents[nodeCount] = parent;
  items[nodeCount] = item;
  counts[nodeCount] = count;
  return nodeCount++;
}

export function truncateTree(nodes: i32): void {
  nodeCount = nodes;
}
