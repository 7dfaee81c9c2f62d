import { createRandom } from '../core/random.js';
import { sumWeights, type Weights } from '../data/weights.js';
import { computeStirlingRemainder } from '../measures/log-math.js';

/** Up to this many occurrences are visited one by one. More are halved, down to ranges of `MAX_LEAF_SIZE`. */
const MAX_SEQUENTIAL_COUNT = 2 ** 20;
const MAX_LEAF_SIZE = 64;

/** Returns `ln k! + k`. The added terms cancel in a binomial coefficient, whose error stays below 1e-4 up to 2^31. */
const computeLogFactorialTerm = (k: number): number => (k > 0 ? k * Math.log(k) + computeStirlingRemainder(k) : 0);

const computeLogBinomial = (n: number, k: number): number =>
  computeLogFactorialTerm(n) - computeLogFactorialTerm(k) - computeLogFactorialTerm(n - k);

/** Returns how many of `count` occurrences, chosen among `left + right`, are in `left`. It inverts `uniform` from the mode. */
function drawHypergeometric(left: number, right: number, count: number, uniform: number): number {
  const mode = Math.floor(((count + 1) * (left + 1)) / (left + right + 2));
  const getRatio = (k: number) => ((left - k) * (count - k)) / ((k + 1) * (right - count + k + 1));
  let upperMass = Math.exp(
    computeLogBinomial(left, mode) + computeLogBinomial(right, count - mode) - computeLogBinomial(left + right, count),
  );
  let lowerMass = upperMass;
  let remainder = uniform - upperMass;
  for (let distance = 1; remainder >= 0 && upperMass + lowerMass > Number.EPSILON; distance++) {
    upperMass &&= upperMass * getRatio(mode + distance - 1);
    remainder -= upperMass;
    if (remainder < 0) return mode + distance;
    lowerMass &&= lowerMass / getRatio(mode - distance);
    remainder -= lowerMass;
    if (remainder < 0) return mode - distance;
  }
  return mode;
}

/**
 * Chooses `selectedCount` of the occurrences of `rows` uniformly, and returns how many each has. The choice depends only
 * on positions in the sequence of occurrences, so a weighted row gets as many as its copies would.
 */
export function selectOccurrences(
  rows: Int32Array,
  weights: Weights,
  selectedCount: number,
  random: () => number,
): Int32Array {
  const counts = new Int32Array(rows.length);
  let index = -1;
  let rowEnd = 0;
  const seekRow = (position: number): void => {
    while (rowEnd <= position) {
      index++;
      rowEnd += weights ? weights[rows[index]] : 1;
    }
  };
  const selectSequentially = (start: number, end: number, count: number, drawUniform: () => number): void => {
    for (let position = start, remainingCount = count; position < end; position++) {
      if (drawUniform() * (end - position) >= remainingCount) continue;
      seekRow(position);
      counts[index]++;
      remainingCount--;
    }
  };
  const selectByHalving = (start: number, end: number, count: number, nodeSeed: number): void => {
    seekRow(start);
    if (end <= rowEnd) {
      counts[index] += count;
      return;
    }
    const drawUniform = createRandom(nodeSeed);
    if (end - start <= MAX_LEAF_SIZE) {
      selectSequentially(start, end, count, drawUniform);
      return;
    }
    const middle = Math.floor((start + end) / 2);
    const leftCount = drawHypergeometric(middle - start, end - middle, count, drawUniform());
    selectByHalving(start, middle, leftCount, drawUniform() * 2 ** 32);
    selectByHalving(middle, end, count - leftCount, drawUniform() * 2 ** 32);
  };
  const total = sumWeights(weights, rows);
  if (total <= MAX_SEQUENTIAL_COUNT) selectSequentially(0, total, selectedCount, random);
  else selectByHalving(0, total, selectedCount, random() * 2 ** 32);
  return counts;
}
