// Kendall's S (concordant minus discordant pairs) of weighted points, using a prefix-sum tree over the dense ranks of
// y. A node has eight children, each holding the weight of its preceding siblings, so a query reads one value per layer
// without branching.

/** The mask table at address 0: row c has all bits set for the children after c. */
const MASK_BYTES = 8 * 8 * 8;
const NODE_BYTES = 64;

/** Returns the byte length of the leaf layer of a tree with indices up to `maxRank`. */
function getLayerBytes(maxRank: i32): usize {
  return ((maxRank >> 3) + 1) * NODE_BYTES;
}

/** Returns the total weight below `rank` plus the total weight below `rank + 1`. */
function sumAdjacentPrefixes(maxRank: i32, rank: i32): f64 {
  let sum: f64 = 0;
  for (let layer: usize = MASK_BYTES, nextRank = rank + 1; maxRank > 0; maxRank >>= 3, rank >>= 3, nextRank >>= 3) {
    sum += load<f64>(layer + (rank << 3)) + load<f64>(layer + (nextRank << 3));
    layer += getLayerBytes(maxRank);
  }
  return sum;
}

function addMasked(target: usize, mask: usize, amount: v128): void {
  v128.store(target, f64x2.add(v128.load(target), v128.and(v128.load(mask), amount)));
}

function addWeight(maxRank: i32, rank: i32, weight: f64): void {
  const amount = f64x2.splat(weight);
  for (let layer: usize = MASK_BYTES; maxRank > 0; maxRank >>= 3, rank >>= 3) {
    const node = layer + (rank >> 3) * NODE_BYTES;
    const mask = (rank & 7) * NODE_BYTES;
    inline.always(addMasked(node, mask, amount));
    inline.always(addMasked(node + 16, mask + 16, amount));
    inline.always(addMasked(node + 32, mask + 32, amount));
    inline.always(addMasked(node + 48, mask + 48, amount));
    layer += getLayerBytes(maxRank);
  }
}

/** Returns the end address of the tree for ranks up to `maxRank`. */
export function getTreeEnd(maxRank: i32): usize {
  let end: usize = MASK_BYTES;
  for (maxRank++; maxRank > 0; maxRank >>= 3) end += getLayerBytes(maxRank);
  return end;
}

/** `ranks` (of y) and `weights` are sorted by x. `groupEnds` holds the end index of each group of ties in x. */
export function computeKendallScore(
  ranks: usize,
  weights: usize,
  groupEnds: usize,
  groupCount: i32,
  maxRank: i32,
): f64 {
  memory.fill(0, 0, getTreeEnd(maxRank));
  for (let index = 0; index < 64; index++) store<i64>(index << 3, (index & 7) > index >> 3 ? -1 : 0);
  let totalWeight: f64 = 0;
  let score: f64 = 0;
  for (let group = 0, start = 0; group < groupCount; group++) {
    const end = load<i32>(groupEnds + (group << 2));
    for (let index = start; index < end; index++) {
      const prefixSums = inline.always(sumAdjacentPrefixes(maxRank + 1, load<i32>(ranks + (index << 2))));
      score += load<f64>(weights + (index << 3)) * (prefixSums - totalWeight);
    }
    for (; start < end; start++) {
      const weight = load<f64>(weights + (start << 3));
      inline.always(addWeight(maxRank + 1, load<i32>(ranks + (start << 2)), weight));
      totalWeight += weight;
    }
  }
  return score;
}
