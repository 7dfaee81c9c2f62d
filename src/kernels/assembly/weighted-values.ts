// Statistics of weighted doubles, processed one chunk at a time. Each pass adds to the totals at address 0.

import { toSortKey } from './shared/sort-key';

/** A bin is four doubles: weight, value count, minimum and negated maximum. */
const BIN_BYTES = 32;
/** A collected value and its weight. */
const ENTRY_BYTES = 16;

function addToTotal(totalIndex: usize, amount: f64): void {
  store<f64>(totalIndex << 3, load<f64>(totalIndex << 3) + amount);
}

/**
 * Updates totals 0 to 7: the weights of +∞, −∞, NaN and the finite values; the finite minimum and maximum; the origin
 * (the first finite value) and the weighted sum of differences from it.
 */
export function accumulateTotals(values: usize, weights: usize, count: i32): void {
  let finiteWeight: f64 = 0;
  let minValue = load<f64>(32);
  let maxValue = load<f64>(40);
  // Summing differences from the first value makes the mean of a constant exact.
  let origin = load<f64>(48);
  let sum: f64 = 0;
  for (let offset: usize = 0; offset < (count as usize) << 3; offset += 8) {
    const value = load<f64>(values + offset);
    const weight = load<f64>(weights + offset);
    if (!(abs(value) < Infinity)) {
      addToTotal(value > 0 ? 0 : value < 0 ? 1 : 2, weight);
      continue;
    }
    if (value < minValue) {
      if (minValue === Infinity) origin = value;
      minValue = value;
    }
    if (value > maxValue) maxValue = value;
    finiteWeight += weight;
    sum += weight * (value - origin);
  }
  addToTotal(3, finiteWeight);
  store<f64>(32, minValue);
  store<f64>(40, maxValue);
  store<f64>(48, origin);
  addToTotal(7, sum);
}

/** Updates totals 0 to 2: the weighted sums of the 2nd, 3rd and 4th powers of the finite deviations from `mean`. */
export function sumPowers(values: usize, weights: usize, count: i32, mean: f64): void {
  let second: f64 = 0;
  let third: f64 = 0;
  let fourth: f64 = 0;
  for (let offset: usize = 0; offset < (count as usize) << 3; offset += 8) {
    const deviation = load<f64>(values + offset) - mean;
    if (!(abs(deviation) < Infinity)) continue;
    const weighted = deviation * deviation * load<f64>(weights + offset);
    second += weighted;
    third += weighted * deviation;
    fourth += weighted * (deviation * deviation);
  }
  addToTotal(0, second);
  addToTotal(1, third);
  addToTotal(2, fourth);
}

let bins: usize = 0;
let lastBin = 0;
let rangeMin: f64 = 0;
let rangeMax: f64 = 0;
let binsPerUnit: f64 = 0;
let keyShift: u64 = 0;

/**
 * Initializes `count` empty bins at `start` over [`minValue`, `maxValue`], with `perUnit` bins per unit. If `perUnit`
 * is 0, the bins are equal steps of the sort key, which splits any range regardless of skew.
 */
export function initializeBins(start: usize, count: i32, minValue: f64, maxValue: f64, perUnit: f64): void {
  bins = start;
  lastBin = count - 1;
  rangeMin = minValue;
  rangeMax = maxValue;
  binsPerUnit = perUnit;
  keyShift = 0;
  while (keyShift < 63 && (toSortKey(rangeMax) - toSortKey(rangeMin)) >> keyShift > (lastBin as u64)) keyShift++;
  for (let bin = start; bin < start + count * BIN_BYTES; bin += BIN_BYTES) {
    v128.store(bin, f64x2.splat(0));
    v128.store(bin, f64x2.splat(Infinity), 16);
  }
}

function addToBin(bin: usize, value: f64, weight: f64): void {
  v128.store(bin, f64x2.add(v128.load(bin), f64x2(weight, 1)));
  v128.store(bin, f64x2.pmin(v128.load(bin, 16), f64x2(value, -value)), 16);
}

export function fillBins(values: usize, weights: usize, count: i32): void {
  const start = bins;
  const last = lastBin;
  const minValue = rangeMin;
  const maxValue = rangeMax;
  const perUnit = binsPerUnit;
  const minKey = toSortKey(rangeMin);
  for (let offset: usize = 0; offset < (count as usize) << 3; offset += 8) {
    const value = load<f64>(values + offset);
    if (!(i32(value >= minValue) & i32(value <= maxValue))) continue;
    const index =
      perUnit > 0 ? (((value - minValue) * perUnit) as i32) : (((toSortKey(value) - minKey) >> keyShift) as i32);
    addToBin(start + min(index, last) * BIN_BYTES, value, load<f64>(weights + offset));
  }
}

/** Replaces each bin's weight with its cumulative weight. */
export function accumulateBins(): void {
  for (let bin = bins + BIN_BYTES; bin <= bins + lastBin * BIN_BYTES; bin += BIN_BYTES) {
    store<f64>(bin, load<f64>(bin) + load<f64>(bin - BIN_BYTES));
  }
}

/** Copies the values in [`minValue`, `maxValue`] and their weights to `start`. Returns the end address. */
export function collectRange(
  values: usize,
  weights: usize,
  count: i32,
  minValue: f64,
  maxValue: f64,
  start: usize,
): usize {
  const end = (count as usize) << 3;
  let entry = start;
  for (let pairOffset: usize = 0; pairOffset < end; pairOffset += 16) {
    const pair = v128.load(values + pairOffset);
    let matchMask = i64x2.bitmask(
      v128.and(f64x2.ge(pair, f64x2.splat(minValue)), f64x2.le(pair, f64x2.splat(maxValue))),
    );
    for (; matchMask !== 0; matchMask &= matchMask - 1) {
      const offset = pairOffset + (ctz(matchMask) << 3);
      if (offset === end) break;
      v128.store(entry, f64x2(load<f64>(values + offset), load<f64>(weights + offset)));
      entry += ENTRY_BYTES;
    }
  }
  return entry;
}

function swapEntries(a: usize, b: usize): void {
  const entry = v128.load(a);
  v128.store(a, v128.load(b));
  v128.store(b, entry);
}

/** Weighted quickselect: returns the value at cumulative weight `weightOffset` among the `count` entries at `start`. */
export function selectValue(start: usize, count: i32, weightOffset: f64): f64 {
  const pivot = load<f64>(start + (count >> 1) * ENTRY_BYTES);
  const end = start + count * ENTRY_BYTES;
  let lowerEnd = start;
  let higherStart = end;
  let lowerWeight: f64 = 0;
  let equalWeight: f64 = 0;
  for (let entry = start; entry < higherStart;) {
    const value = load<f64>(entry);
    if (value > pivot) {
      higherStart -= ENTRY_BYTES;
      swapEntries(entry, higherStart);
      continue;
    }
    if (value < pivot) {
      lowerWeight += load<f64>(entry, 8);
      swapEntries(entry, lowerEnd);
      lowerEnd += ENTRY_BYTES;
    } else equalWeight += load<f64>(entry, 8);
    entry += ENTRY_BYTES;
  }
  if (weightOffset < lowerWeight) return selectValue(start, ((lowerEnd - start) / ENTRY_BYTES) as i32, weightOffset);
  if (weightOffset < lowerWeight + equalWeight || higherStart === end) return pivot;
  return selectValue(higherStart, ((end - higherStart) / ENTRY_BYTES) as i32, weightOffset - lowerWeight - equalWeight);
}
