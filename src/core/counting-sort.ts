/** Indexes grouped by key. Those with key `k` are `order.subarray(starts[k], starts[k + 1])`. */
export interface Buckets {
  order: Int32Array;
  starts: Int32Array;
}

/** Sorts the indexes of `keys` with a stable counting sort. Every key must be in [0, `keyCount`). */
export function sortIntoBuckets(keys: Int32Array, keyCount: number): Buckets {
  const starts = new Int32Array(keyCount + 1);
  for (let index = 0; index < keys.length; index++) starts[keys[index] + 1]++;
  for (let key = 0; key < keyCount; key++) starts[key + 1] += starts[key];
  const nextOffsets = starts.slice();
  const order = new Int32Array(keys.length);
  for (let index = 0; index < keys.length; index++) order[nextOffsets[keys[index]]++] = index;
  return { order, starts };
}

const MAX_INSERTION_SORT_LENGTH = 16;

/** Sorts `indexes` from `start` up to `end` by their `keys`. */
function sortRange(indexes: Int32Array, start: number, end: number, keys: Float64Array): void {
  if (end - start > MAX_INSERTION_SORT_LENGTH) {
    indexes.subarray(start, end).sort((a, b) => keys[a] - keys[b]);
    return;
  }
  for (let next = start + 1; next < end; next++) {
    const index = indexes[next];
    let position = next;
    for (; position > start && keys[indexes[position - 1]] > keys[index]; position--)
      indexes[position] = indexes[position - 1];
    indexes[position] = index;
  }
}

/** Sorts the indexes of non-negative `keys` with a stable bucket sort, in linear time if they are spread uniformly. */
export function sortUniformKeys(keys: Float64Array): Int32Array {
  const { length } = keys;
  let maxKey = Number.MIN_VALUE;
  for (let index = 0; index < length; index++) maxKey = Math.max(maxKey, keys[index]);
  const buckets = new Int32Array(length);
  for (let index = 0; index < length; index++) buckets[index] = (keys[index] / maxKey) * length;
  const { order, starts } = sortIntoBuckets(buckets, length + 1);
  for (let bucket = 0; bucket <= length; bucket++) sortRange(order, starts[bucket], starts[bucket + 1], keys);
  return order;
}
