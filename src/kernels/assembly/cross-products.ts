// Weighted means and sums of products of columns of doubles. Columns are `stride` bytes apart, and the weights follow
// the last column. Loops process two rows at a time, so `extractPartition` pads an odd row count with a row of weight
// zero.

function sumLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

/** Writes to `masks` a bitmask per row of its non-finite columns, using one mask column per 64 columns. */
export function markNonFinite(columns: usize, columnCount: i32, stride: usize, rowCount: i32, masks: usize): void {
  memory.fill(masks, 0, ((columnCount + 63) >> 6) * stride);
  for (let index = 0; index < columnCount; index++) {
    const column = columns + index * stride;
    const maskColumn = masks + (index >> 6) * stride;
    const bit = i64x2.splat((1 as i64) << (index & 63));
    for (let offset: usize = 0; offset < (rowCount as usize) << 3; offset += 16) {
      const finite = f64x2.lt(f64x2.abs(v128.load(column + offset)), f64x2.splat(Infinity));
      v128.store(maskColumn + offset, v128.or(v128.load(maskColumn + offset), v128.andnot(bit, finite)));
    }
  }
}

function hasSameMask(row: usize, other: usize, columnCount: i32, stride: usize): bool {
  for (let word = 0; word << 6 < columnCount; word++) {
    if (load<u64>(row + word * stride) !== load<u64>(other + word * stride)) return false;
  }
  return true;
}

/**
 * Copies to `target` the first row of nonzero weight and all rows with the same mask, then zeroes their source weights.
 * `rowOffsets` is a scratch buffer. Returns the padded row count.
 */
export function extractPartition(
  columns: usize,
  columnCount: i32,
  stride: usize,
  rowCount: i32,
  masks: usize,
  rowOffsets: usize,
  target: usize,
): i32 {
  const weights = columns + columnCount * stride;
  let partitionSize = 0;
  for (let offset: usize = 0; offset < (rowCount as usize) << 3; offset += 8) {
    if (load<f64>(weights + offset) === 0) continue;
    if (partitionSize > 0 && !hasSameMask(masks + offset, masks + load<u32>(rowOffsets), columnCount, stride)) continue;
    store<u32>(rowOffsets + (partitionSize++ << 2), offset);
  }
  for (let index = 0; index <= columnCount; index++) {
    const source = columns + index * stride;
    const destination = target + index * stride;
    for (let row = 0; row < partitionSize; row++)
      store<f64>(destination + (row << 3), load<f64>(source + load<u32>(rowOffsets + (row << 2))));
    store<f64>(destination + (partitionSize << 3), 0);
  }
  for (let row = 0; row < partitionSize; row++) store<f64>(weights + load<u32>(rowOffsets + (row << 2)), 0);
  return partitionSize + (partitionSize & 1);
}

/**
 * Replaces each value with √weight · (value − mean), writes the column means to `means` and returns the total weight.
 */
export function centerColumns(columns: usize, columnCount: i32, stride: usize, rowCount: i32, means: usize): f64 {
  const weights = columns + columnCount * stride;
  const bytes = (rowCount as usize) << 3;
  let weight = f64x2.splat(0);
  for (let offset: usize = 0; offset < bytes; offset += 16) weight = f64x2.add(weight, v128.load(weights + offset));
  for (let index = 0; index < columnCount; index++) {
    const column = columns + index * stride;
    // Summing differences from the first value makes the mean of a constant column exact.
    const first = v128.load64_splat(column);
    let weightedSum = f64x2.splat(0);
    for (let offset: usize = 0; offset < bytes; offset += 16) {
      weightedSum = addProduct(weightedSum, v128.load(weights + offset), f64x2.sub(v128.load(column + offset), first));
    }
    store<f64>(means + (index << 3), load<f64>(column) + sumLanes(weightedSum) / sumLanes(weight));
  }
  for (let offset: usize = 0; offset < bytes; offset += 16)
    v128.store(weights + offset, f64x2.sqrt(v128.load(weights + offset)));
  for (let index = 0; index < columnCount; index++) {
    const column = columns + index * stride;
    const mean = v128.load64_splat(means + (index << 3));
    for (let offset: usize = 0; offset < bytes; offset += 16) {
      v128.store(column + offset, f64x2.mul(v128.load(weights + offset), f64x2.sub(v128.load(column + offset), mean)));
    }
  }
  return sumLanes(weight);
}

function addRowSums(sums: usize, first: v128, second: v128, third: v128): void {
  store<f64>(sums, load<f64>(sums) + sumLanes(first));
  store<f64>(sums, load<f64>(sums, 8) + sumLanes(second), 8);
  store<f64>(sums, load<f64>(sums, 16) + sumLanes(third), 16);
}

/** Adds the nine dot products of a 3×3 tile of columns. The nine sums and their operands fill the SIMD registers. */
function addTile(left: usize, right: usize, stride: usize, bytes: usize, sums: usize, sumsStride: usize): void {
  let s00 = f64x2.splat(0);
  let s01 = s00;
  let s02 = s00;
  let s10 = s00;
  let s11 = s00;
  let s12 = s00;
  let s20 = s00;
  let s21 = s00;
  let s22 = s00;
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    const b0 = v128.load(right + offset);
    const b1 = v128.load(right + stride + offset);
    const b2 = v128.load(right + 2 * stride + offset);
    let a = v128.load(left + offset);
    s00 = addProduct(s00, a, b0);
    s01 = addProduct(s01, a, b1);
    s02 = addProduct(s02, a, b2);
    a = v128.load(left + stride + offset);
    s10 = addProduct(s10, a, b0);
    s11 = addProduct(s11, a, b1);
    s12 = addProduct(s12, a, b2);
    a = v128.load(left + 2 * stride + offset);
    s20 = addProduct(s20, a, b0);
    s21 = addProduct(s21, a, b1);
    s22 = addProduct(s22, a, b2);
  }
  addRowSums(sums, s00, s01, s02);
  addRowSums(sums + sumsStride, s10, s11, s12);
  addRowSums(sums + 2 * sumsStride, s20, s21, s22);
}

/** Adds the dot product of columns i ≤ j to `sums[i * columnCount + j]`. `columnCount` must be a multiple of 3. */
export function addProducts(columns: usize, columnCount: i32, stride: usize, rowCount: i32, sums: usize): void {
  for (let i = 0; i < columnCount; i += 3) {
    for (let j = i; j < columnCount; j += 3) {
      const target = sums + ((i * columnCount + j) << 3);
      addTile(columns + i * stride, columns + j * stride, stride, rowCount << 3, target, columnCount << 3);
    }
  }
}
