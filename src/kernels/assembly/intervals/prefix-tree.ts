// Converts a batch of sorted boxes and their short forms to a prefix tree of conditions. Node 0 is the root. Each box
// reuses its common prefix with the previous box, which needs no lookup and captures most shared prefixes.
import { findFirstDifference, getConditionEnd, getConditionStart, getLevel, isUnconstrained } from './boxes';
import { allocateBytes, boundCount, freeTemporaries, getBoxBytes, maxLevelsPtr } from './memory';
import { shortenBoxes } from './short-form';

const CACHE_SLOTS = 1 << 14;

/** The boxes, as the caller writes them. */
export let batchBoxesPtr: usize;
/** The node of each box, and then of each short form. */
export let leavesPtr: usize;
export let nodeCount: i32;
export let parentsPtr: usize;
/** For each node, an index into the keys. */
export let conditionsPtr: usize;
/** Conditions as doubles: (first bound × span + its level) × span + the last bound's level. Duplicates may occur. */
export let keysPtr: usize;
export let keyCount: usize;

let boxCount: usize;
let span: u64;
/** For each bound, the previous box's node before that bound. */
let path: usize;
/** Maps the low bits of a key to its last index. Entries are validated against the keys, so it is never cleared. */
let cache: usize;

/** Lays out a batch of `boxes` boxes and at most `nodeCapacity` nodes. Returns the required memory size in bytes. */
export function allocateTree(boxes: usize, nodeCapacity: usize, levelSpan: u32): usize {
  boxCount = boxes;
  span = levelSpan;
  freeTemporaries();
  cache = allocateBytes(4 * CACHE_SLOTS);
  path = allocateBytes(4 * (boundCount + 1));
  batchBoxesPtr = allocateBytes(boxCount * getBoxBytes());
  leavesPtr = allocateBytes(8 * boxCount);
  parentsPtr = allocateBytes(4 * (nodeCapacity + 1));
  conditionsPtr = allocateBytes(4 * (nodeCapacity + 1));
  keysPtr = allocateBytes(8 * nodeCapacity);
  return allocateBytes(0);
}

/* @inline */ function internCondition(box: usize, first: usize, last: usize): usize {
  const key = (first * span + <u32>getLevel(box, first)) * span + <u32>getLevel(box, last);
  const slot = cache + 4 * (<usize>key & (CACHE_SLOTS - 1));
  const cachedIndex = load<usize>(slot);
  if (cachedIndex < keyCount && load<f64>(keysPtr + 8 * cachedIndex) === <f64>(<i64>key)) return cachedIndex;
  store<f64>(keysPtr + 8 * keyCount, <f64>key);
  store<usize>(slot, keyCount);
  return keyCount++;
}

function addBatch(leaves: usize): void {
  memory.fill(path, 0, 4 * (boundCount + 1));
  for (
    let index: usize = 0, box = batchBoxesPtr, previous = maxLevelsPtr;
    index < boxCount;
    index++, previous = box, box += getBoxBytes()
  ) {
    let first = getConditionStart(findFirstDifference(box, previous));
    let node = load<i32>(path + 4 * first);
    while (first < boundCount) {
      const last = getConditionEnd(first);
      if (!isUnconstrained(box, first, last)) {
        store<i32>(parentsPtr + 4 * nodeCount, node);
        store<usize>(conditionsPtr + 4 * nodeCount, internCondition(box, first, last));
        node = nodeCount++;
      }
      first = last + 1;
      store<i32>(path + 4 * first, node);
    }
    store<i32>(leaves + 4 * index, node);
  }
}

export function buildTree(): void {
  nodeCount = 1;
  keyCount = 0;
  addBatch(leavesPtr);
  shortenBoxes(batchBoxesPtr, batchBoxesPtr + boxCount * getBoxBytes());
  addBatch(leavesPtr + 4 * boxCount);
}
