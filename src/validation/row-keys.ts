import { sortUniformKeys } from '../core/counting-sort.js';
import { hashInt32 } from '../core/random.js';
import { gatherValues, IntList } from '../core/typed-arrays.js';
import type { Dataset } from '../data/dataset.js';
import { findPreviousDuplicates, hashBaskets, hashColumns, type RowHashes } from '../data/row-hashes.js';
import { getTotalWeight, sumWeights, type Weights } from '../data/weights.js';

/** Returns, for each row, the total weight of the identical rows before it. */
function countEarlierDuplicates(hashes: RowHashes, weights: Weights): Int32Array {
  const counts = findPreviousDuplicates(hashes);
  for (let row = 0; row < counts.length; row++) {
    const previousRow = counts[row];
    counts[row] = previousRow < 0 ? 0 : counts[previousRow] + (weights ? weights[previousRow] : 1);
  }
  return counts;
}

/** From this rate on, testing the key of every occurrence costs a bounded number of hashes for each drawn one. */
const MIN_DENSE_RATE = 1 / 64;

const HASH_RANGE = 2 ** 32;
/** A second hash extends a key by this factor in precision, so that distinct rows do not tie. */
const TIE_RANGE = 2 ** 20;

/** A pseudo-random key in [0, 1) for each row, which depends on its content and not on its position. */
export interface RowKeys {
  /** The key of each row's first occurrence. */
  keys: Float64Array;
  weights: Weights;
  /** Of the columns, without the ids. */
  hashes: RowHashes;
  /** Calls `addKey` with the key of each occurrence of `row` that is below `rate`. Its copies would have the same keys. */
  drawOccurrences(row: number, rate: number, addKey: (row: number, key: number) => void): void;
  /** For a table with ids: a key in [0, 1) that the rows of one id share. */
  idKeys?: Float64Array;
}

/**
 * Computes the keys that decide samples and folds. Identical rows get independent keys: spread evenly over the folds,
 * they would make every fold repeat the noise of the others.
 */
export function computeRowKeys(data: Dataset, seed: number): RowKeys {
  const contentHashes = data.kind === 'table' ? hashColumns(data.columns, data.size) : hashBaskets(data);
  const ids = data.kind === 'table' && data.ids ? hashColumns(data.ids, data.size) : undefined;
  // Rows of different ids are not interchangeable, so they do not count as duplicates.
  const hashes = ids
    ? {
        high: contentHashes.high.map((hash, row) => hashInt32(hash) + ids.high[row]),
        low: contentHashes.low.map((hash, row) => hashInt32(hash) + ids.low[row]),
      }
    : contentHashes;
  const duplicateCounts = countEarlierDuplicates(hashes, data.weights);
  const salt = hashInt32(seed);
  const computeKey = (row: number, occurrence: number): number => {
    const rowSalt = hashInt32(duplicateCounts[row] + occurrence + salt);
    const high = hashInt32(hashes.high[row] ^ rowSalt);
    return (high + (hashInt32(hashes.low[row] + rowSalt) % TIE_RANGE) / TIE_RANGE) / HASH_RANGE;
  };
  const keys = new Float64Array(data.size);
  for (let row = 0; row < data.size; row++) keys[row] = computeKey(row, 0);
  const idKeys = ids && new Float64Array(ids.high).map((hash) => hashInt32(hash ^ salt) / HASH_RANGE);

  /** Draws among the duplicates with the indexes [`start`, `end`) by geometric gaps, which restart in each block. */
  const drawByGaps = (
    row: number,
    start: number,
    end: number,
    rate: number,
    addKey: (row: number, key: number) => void,
  ) => {
    const blockSize = Math.ceil(1 / rate);
    for (let block = Math.floor(start / blockSize); block * blockSize < end; block++) {
      const blockSalt = hashInt32(hashInt32(block ^ salt) + hashes.low[row]);
      const hashStep = (step: number) => hashInt32(hashInt32(blockSalt + step) ^ hashes.high[row]);
      for (let step = 0, duplicate = block * blockSize - 1; ; step += 2) {
        duplicate += 1 + Math.floor(Math.log((hashStep(step) + 0.5) / HASH_RANGE) / Math.log1p(-rate));
        if (duplicate >= Math.min(end, (block + 1) * blockSize)) break;
        if (duplicate < start) continue;
        const low = hashInt32(blockSalt + step) % TIE_RANGE;
        addKey(row, (rate * (hashStep(step + 1) + low / TIE_RANGE)) / HASH_RANGE);
      }
    }
  };
  const drawOccurrences: RowKeys['drawOccurrences'] = (row, rate, addKey) => {
    const weight = data.weights ? data.weights[row] : 1;
    if (!(rate > 0)) return;
    const start = duplicateCounts[row];
    const testedCount = rate >= MIN_DENSE_RATE ? weight : Math.min(weight, Number(start === 0));
    for (let occurrence = 0; occurrence < testedCount; occurrence++) {
      const key = occurrence === 0 ? keys[row] : computeKey(row, occurrence);
      if (key < rate) addKey(row, key);
    }
    if (testedCount < weight) drawByGaps(row, start + testedCount, start + weight, rate, addKey);
  };
  return { keys, weights: data.weights, hashes: contentHashes, drawOccurrences, idKeys };
}

/** Returns keys with which each row that has a weight in `weights` is drawn once, if its entry of `keys` is low enough. */
function createSingleKeys(keys: Float64Array, weights: Weights, hashes: RowHashes): RowKeys {
  const drawOccurrences: RowKeys['drawOccurrences'] = (row, rate, addKey) => {
    if (weights?.[row] !== 0 && keys[row] < rate) addKey(row, keys[row]);
  };
  return { keys, weights, hashes, drawOccurrences };
}

/**
 * The rows of one id are not independent, so tests must see only one. Returns keys that give one random occurrence of
 * each id a weight of 1 and all other rows 0. Without ids it returns `rowKeys`.
 */
export function keepOneRowPerId(rowKeys: RowKeys): RowKeys {
  const { weights, hashes, idKeys } = rowKeys;
  if (!idKeys) return rowKeys;
  const { rows, keys } = drawSample(createSingleKeys(idKeys, weights, hashes), () => 1);
  const keptWeights = new Int32Array(idKeys.length);
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    while (keys[end] === keys[start]) end++;
    const members = rows.subarray(start, end);
    members.sort((a, b) => hashes.high[a] - hashes.high[b] || hashes.low[a] - hashes.low[b] || a - b);
    let rank = Math.floor((hashInt32(keys[start] * HASH_RANGE) / HASH_RANGE) * sumWeights(weights, members));
    let index = 0;
    for (; rank >= (weights?.[members[index]] ?? 1); index++) rank -= weights?.[members[index]] ?? 1;
    keptWeights[members[index]] = 1;
  }
  return createSingleKeys(idKeys, keptWeights, hashes);
}

/** Returns the number of rows that `drawSample` can draw. */
export const countDrawableRows = ({ keys, weights }: RowKeys): number => getTotalWeight({ size: keys.length, weights });

/**
 * Rows in the order of their id keys, then of their own keys. A weighted row is listed once for each drawn occurrence:
 * see `takeSample`.
 */
export interface Sample {
  rows: Int32Array;
  /** For a table with ids, by index into `rows`: a number that the rows of one id share. They are adjacent. */
  groups?: Int32Array;
}

/** Draws each occurrence of a row with probability `getRate(row)`. `keys` has the key of each entry of `rows`. */
export function drawSample(
  { keys, drawOccurrences, idKeys }: RowKeys,
  getRate: (row: number) => number,
): Sample & { keys: Float64Array } {
  const drawn = new IntList();
  const keyList: number[] = [];

  const addKey = (row: number, key: number): void => {
    drawn.push(row);
    keyList.push(key);
  };
  for (let row = 0; row < keys.length; row++) drawOccurrences(row, getRate(row), addKey);
  const drawnKeys = Float64Array.from(keyList);
  let order = sortUniformKeys(drawnKeys);
  if (idKeys) order = gatherValues(order, sortUniformKeys(gatherValues(idKeys, gatherValues(drawn.values, order))));
  const rows = gatherValues(drawn.values, order);
  return { rows, keys: gatherValues(drawnKeys, order), groups: idKeys && rows.map((row) => idKeys[row] * HASH_RANGE) };
}
