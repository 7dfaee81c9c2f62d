import type { BinnedTable } from './binned-table.js';
import type { Histogram, RowSums } from './histogram.js';
import type { Selector } from './selector.js';

/** What a search maximises: the gain of a subgroup, less the cost of each of its selectors. */
export interface Objective {
  /** Takes the totals of the covered rows. -Infinity rules the subgroup out. */
  getGain(sum: number, weight: number): number;
  getCost(logChoiceCount: number): number;
  /** Whether a negative sum gains too. Category sets and intervals are then sought in both directions. */
  isSymmetric?: boolean;
}

/** Selectors on one feature that narrow a subgroup, with the totals and the gain of the rows that remain. */
export interface Refinement extends RowSums {
  selectors: Selector[];
  gain: number;
}

/** A longer list of categories is not readable. */
const MAX_SET_SIZE = 8;
/** Each category adds to the cost of a set, even where few sets are that large. */
const MIN_LOG_CHOICES_PER_CATEGORY = Math.LN2;
/** Categories are ordered by their mean residual, shrunk towards 0 by this weight. */
const CATEGORY_PRIOR_WEIGHT = 5;
/** Neighbouring bounds cover nearly the same rows, so a feature offers about this many independent choices at most. */
const MAX_INDEPENDENT_BOUNDS = 32;
const MAX_CUT_COUNT = 256;

/** Finds the best refinements of a subgroup, one feature at a time, from its histogram. */
export class RefinementScanner {
  readonly #table: BinnedTable;
  readonly #histogram: Histogram;
  readonly #objective: Objective;
  readonly #signs: readonly number[];
  /** The totals of the bins below each cut. */
  readonly #sums = new Float64Array(MAX_CUT_COUNT);
  readonly #weights = new Float64Array(MAX_CUT_COUNT);
  readonly #gains = new Float64Array(MAX_CUT_COUNT);

  constructor(table: BinnedTable, histogram: Histogram, objective: Objective) {
    this.#table = table;
    this.#histogram = histogram;
    this.#objective = objective;
    this.#signs = objective.isSymmetric ? [1, -1] : [1];
  }

  /**
   * Returns the best refinement of each kind on `feature` whose gain exceeds its cost by more than `minScore`.
   * With a positive `temperature`, a bound is not the best cut but the median of the cuts weighted by
   * exp(gain / temperature), which noise moves less.
   */
  scan(feature: number, minScore: number, temperature = 0): Refinement[] {
    const { cells, offsets } = this.#histogram;
    const { kind, binCount } = this.#table.features[feature];
    const logFeatureCount = Math.log(this.#table.features.length);
    const refinements: Refinement[] = [];
    const missingCell = offsets[feature] + 2 * binCount;
    if (cells[missingCell + 1] > 0) {
      const [sum, weight] = cells.subarray(missingCell, missingCell + 2);
      const gain = this.#objective.getGain(sum, weight);
      if (gain - this.#objective.getCost(logFeatureCount) > minScore) {
        const selector: Selector = { feature, kind: 'missing', bins: [binCount], logChoiceCount: logFeatureCount };
        refinements.push({ selectors: [selector], sum, weight, gain });
      }
    }
    if (kind === 'categorical') {
      for (const sign of this.#signs) this.#addCategorySet(refinements, feature, sign, logFeatureCount, minScore);
    } else if (binCount > 1) {
      const logChoiceCount = logFeatureCount + Math.log(2 * Math.min(MAX_INDEPENDENT_BOUNDS, binCount - 1));
      this.#accumulateBins(feature);
      this.#addBound(refinements, feature, 'min', logChoiceCount, minScore, temperature);
      this.#addBound(refinements, feature, 'max', logChoiceCount, minScore, temperature);
      if (binCount > 2) {
        for (const sign of this.#signs) this.#addInterval(refinements, feature, sign, logChoiceCount, minScore);
      }
    }
    return refinements;
  }

  #addCategorySet(
    refinements: Refinement[],
    feature: number,
    sign: number,
    logFeatureCount: number,
    minScore: number,
  ): void {
    const { cells, offsets } = this.#histogram;
    const { binCount } = this.#table.features[feature];
    const start = offsets[feature];
    const means = this.#gains;
    const bins: number[] = [];
    for (let bin = 0; bin < binCount; bin++) {
      means[bin] = (sign * cells[start + 2 * bin]) / (cells[start + 2 * bin + 1] + CATEGORY_PRIOR_WEIGHT);
      if (cells[start + 2 * bin + 1] > 0) bins.push(bin);
    }
    bins.sort((a, b) => means[b] - means[a] || a - b);
    const maxSize = Math.min(MAX_SET_SIZE, bins.length, Math.max(1, binCount - 1));
    let best: Refinement | undefined;
    for (let size = 1, sum = 0, weight = 0, logChoiceCount = logFeatureCount; size <= maxSize; size++) {
      sum += cells[start + 2 * bins[size - 1]];
      weight += cells[start + 2 * bins[size - 1] + 1];
      logChoiceCount += Math.max(MIN_LOG_CHOICES_PER_CATEGORY, Math.log((binCount - size + 1) / size));
      const gain = this.#objective.getGain(sum, weight);
      const score = gain - this.#objective.getCost(logChoiceCount);
      if (!(score > minScore)) continue;
      minScore = score;
      best = { selectors: [{ feature, kind: 'set', bins: bins.slice(0, size), logChoiceCount }], sum, weight, gain };
    }
    if (best) refinements.push(best);
  }

  #accumulateBins(feature: number): void {
    const { cells, offsets } = this.#histogram;
    const [sums, weights] = [this.#sums, this.#weights];
    const { binCount } = this.#table.features[feature];
    for (let bin = 0, cell = offsets[feature]; bin < binCount; bin++, cell += 2) {
      sums[bin + 1] = sums[bin] + cells[cell];
      weights[bin + 1] = weights[bin] + cells[cell + 1];
    }
  }

  #addBound(
    refinements: Refinement[],
    feature: number,
    kind: 'min' | 'max',
    logChoiceCount: number,
    minScore: number,
    temperature: number,
  ): void {
    const [sums, weights, gains, objective] = [this.#sums, this.#weights, this.#gains, this.#objective];
    const { binCount } = this.#table.features[feature];
    // The covered totals are `offset + sign * (the totals below the cut)`.
    const sign = kind === 'min' ? -1 : 1;
    const sumOffset = kind === 'min' ? sums[binCount] : 0;
    const weightOffset = kind === 'min' ? weights[binCount] : 0;
    let cut = 0;
    gains[0] = -Infinity;
    for (let index = 1; index < binCount; index++) {
      const weight = weightOffset + sign * weights[index];
      gains[index] = weight > 0 ? objective.getGain(sumOffset + sign * sums[index], weight) : -Infinity;
      if (gains[index] > gains[cut]) cut = index;
    }
    if (!(gains[cut] - objective.getCost(logChoiceCount) > minScore)) return;
    if (temperature > 0) cut = findSoftMedian(gains.subarray(0, binCount), gains[cut], temperature);
    refinements.push({
      selectors: [{ feature, kind, bins: [kind === 'min' ? cut : cut - 1], logChoiceCount }],
      sum: sumOffset + sign * sums[cut],
      weight: weightOffset + sign * weights[cut],
      gain: gains[cut],
    });
  }

  /** Takes the range of bins that most exceeds the subgroup's mean, by Kadane's algorithm. */
  #addInterval(
    refinements: Refinement[],
    feature: number,
    sign: number,
    logChoiceCount: number,
    minScore: number,
  ): void {
    const [sums, weights] = [this.#sums, this.#weights];
    const { binCount } = this.#table.features[feature];
    const mean = Math.max(0, (sign * sums[binCount]) / weights[binCount]);
    let [start, end] = [0, 0];
    for (let cut = 1, minCut = 0, minExcess = 0, maxRise = 0; cut <= binCount; cut++) {
      const excess = sign * sums[cut] - mean * weights[cut];
      if (excess - minExcess > maxRise) {
        maxRise = excess - minExcess;
        start = minCut;
        end = cut;
      }
      if (excess <= minExcess) {
        minExcess = excess;
        minCut = cut;
      }
    }
    if (weights[start] === 0 || weights[end] === weights[binCount]) return;
    const [sum, weight] = [sums[end] - sums[start], weights[end] - weights[start]];
    const gain = this.#objective.getGain(sum, weight);
    if (!(gain - 2 * this.#objective.getCost(logChoiceCount) > minScore)) return;
    const selectors: Selector[] = [
      { feature, kind: 'min', bins: [start], logChoiceCount },
      { feature, kind: 'max', bins: [end - 1], logChoiceCount },
    ];
    refinements.push({ selectors, sum, weight, gain });
  }
}

/** Returns the median index of `gains` under the weights exp((gain - `maxGain`) / `temperature`). */
function findSoftMedian(gains: Float64Array, maxGain: number, temperature: number): number {
  const masses = gains.map((gain) => Math.exp((gain - maxGain) / temperature));
  let remaining = masses.reduce((total, mass) => total + mass) / 2;
  return masses.findIndex((mass) => {
    remaining -= mass;
    return remaining <= 0;
  });
}
