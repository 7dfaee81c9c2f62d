import { TopKTracker } from '../core/top-k-tracker.js';
import { IntList } from '../core/typed-arrays.js';
import { TIE_TOLERANCE } from '../kernels/dense-ranks.js';

/** Returns the k-th highest of `keys`, or NaN when fewer than k are defined. */
function findKthHighestKey(keys: Float64Array, k: number): number {
  const tracker = new TopKTracker(k);
  for (let table = 0; table < keys.length; table++) tracker.add(keys[table]);
  return tracker.threshold?.key ?? Number.NaN;
}

/** Returns the indexes of the keys that are at least `minKey`, or every index when `minKey` is NaN. */
function filterTablesByKey(keys: Float64Array, minKey: number): Int32Array {
  const tables = new IntList();
  const acceptsAll = Number.isNaN(minKey);
  for (let table = 0; table < keys.length; table++) if (acceptsAll || keys[table] >= minKey) tables.push(table);
  return tables.view();
}

/** Returns a small superset of the top k tables by key and then by `nab`, even where millions tie on the key. */
export function findTopKCandidates(keys: Float64Array, nab: Int32Array, k: number): Int32Array {
  if (k >= keys.length) return filterTablesByKey(keys, Number.NaN);
  const kthKey = findKthHighestKey(keys, k);
  const minKey = Number.isFinite(kthKey) ? kthKey - 16 * TIE_TOLERANCE * Math.abs(kthKey) : kthKey;
  const tables = filterTablesByKey(keys, minKey);
  if (tables.length <= 2 * k) return tables;
  const nabTracker = new TopKTracker(k);
  for (let index = 0; index < tables.length; index++) {
    if (!(keys[tables[index]] < kthKey)) nabTracker.add(nab[tables[index]]);
  }
  const minNab = nabTracker.threshold?.key ?? 0;
  return tables.filter(
    (table) => nab[table] >= minNab || (Number.isNaN(kthKey) ? !Number.isNaN(keys[table]) : keys[table] > kthKey),
  );
}
