import { findFirstIndex } from '../core/binary-search.js';
import { wasm } from './compiled/weighted-values.js';
import { instantiateKernel, type Kernel, reserveMemory } from './instantiate.js';

/** Processes one chunk of `count` values and weights. */
type ChunkPass = (valuesPtr: number, weightsPtr: number, count: number) => void;

interface WeightedValuesKernel extends Kernel {
  accumulateTotals: ChunkPass;
  sumPowers(...args: [...Parameters<ChunkPass>, mean: number]): void;
  initializeBins(binsPtr: number, count: number, min: number, max: number, perUnit: number): void;
  fillBins: ChunkPass;
  accumulateBins(): void;
  collectRange(...args: [...Parameters<ChunkPass>, min: number, max: number, entriesPtr: number]): number;
  selectValue(entriesPtr: number, count: number, weightOffset: number): number;
}

export const MAX_BIN_COUNT = 1280;

// The kernel's memory, in doubles: totals, bins, collected entries, then a chunk of values and one of weights.
const BINS_OFFSET = 8;
/** Cumulative weight, value count, minimum and negated maximum. */
const BIN_FIELDS = 4;
const ENTRIES_OFFSET = BINS_OFFSET + BIN_FIELDS * MAX_BIN_COUNT;
const MAX_ENTRIES = 2 ** 15;
const CHUNK_OFFSET = ENTRIES_OFFSET + 2 * MAX_ENTRIES;
const MAX_CHUNK_LENGTH = 2 ** 19;

/** `count` bins over [`min`, `max`], with `perUnit` bins per unit or, if that is 0, equal steps of the sort key. */
interface Binning {
  count: number;
  min: number;
  max: number;
  perUnit: number;
}

/** Scratch space that all instances share. `loadedChunk` identifies its contents, which avoids copying them again. */
let workspace: { kernel: WeightedValuesKernel; loadedChunk?: { ownerId: symbol; start: number } } | undefined;

/** Statistics of the finite values of a weighted column. Values are processed in chunks, so memory use is bounded. */
export class WeightedValues {
  readonly positiveInfiniteWeight: number;
  readonly negativeInfiniteWeight: number;
  readonly nanWeight: number;
  readonly finiteWeight: number;
  readonly min: number;
  readonly max: number;
  readonly mean: number;
  private readonly id = Symbol();
  private readonly workspace: NonNullable<typeof workspace>;
  private readonly values: Float64Array;
  private readonly weights: Float64Array;
  private bins: Float64Array = new Float64Array();

  constructor(values: Float64Array, weights: Float64Array) {
    workspace ??= { kernel: instantiateKernel<WeightedValuesKernel>(wasm) };
    this.workspace = workspace;
    this.values = values;
    this.weights = weights;
    const { kernel } = workspace;
    const byteLength = 8 * CHUNK_OFFSET + 16 * Math.min(values.length, MAX_CHUNK_LENGTH);
    const totals = new Float64Array(reserveMemory(kernel, byteLength));
    totals.set([0, 0, 0, 0, Infinity, -Infinity, 0, 0]);
    this.forEachChunk(kernel.accumulateTotals);
    this.positiveInfiniteWeight = totals[0];
    this.negativeInfiniteWeight = totals[1];
    this.nanWeight = totals[2];
    this.finiteWeight = totals[3];
    this.min = this.finiteWeight > 0 ? totals[4] : Number.NaN;
    this.max = this.finiteWeight > 0 ? totals[5] : Number.NaN;
    this.mean = totals[6] + totals[7] / this.finiteWeight;
  }

  /** Bins the values for `getWeightBelowBin` and `findOrderStatistics`. Returns the 2nd to 4th central moments. */
  computeBinsAndMoments(binning: Binning): number[] {
    const { mean, finiteWeight } = this;
    const { kernel } = this.workspace;
    const sums = new Float64Array(kernel.memory.buffer, 0, 3).fill(0);
    this.bins = this.computeBins(binning, (valuesPtr, weightsPtr, count) => {
      kernel.sumPowers(valuesPtr, weightsPtr, count, mean);
      kernel.fillBins(valuesPtr, weightsPtr, count);
    });
    return [sums[0] / finiteWeight, sums[1] / finiteWeight, sums[2] / finiteWeight];
  }

  getWeightBelowBin(binIndex: number, bins = this.bins): number {
    return binIndex > 0 ? bins[BIN_FIELDS * (binIndex - 1)] : 0;
  }

  /** Returns the value at each cumulative weight in `weightOffsets`, which must be ascending. */
  findOrderStatistics(weightOffsets: number[], bins = this.bins): number[] {
    const lastBin = bins.length / BIN_FIELDS - 1;
    const offsetsByBin = Map.groupBy(weightOffsets, (offset) =>
      findFirstIndex(0, lastBin, (binIndex) => bins[BIN_FIELDS * binIndex] > offset),
    );
    return [...offsetsByBin].flatMap(([binIndex, offsets]) => {
      const [, valueCount, min, negatedMax] = bins.subarray(BIN_FIELDS * binIndex);
      const offsetsInBin = offsets.map((offset) => offset - this.getWeightBelowBin(binIndex, bins));
      return this.selectInRange(min, -negatedMax, valueCount, offsetsInBin);
    });
  }

  /** Returns the order statistics at `weightOffsets` among the `valueCount` values in [`min`, `max`]. */
  private selectInRange(min: number, max: number, valueCount: number, weightOffsets: number[]): number[] {
    const { kernel } = this.workspace;
    if (min === max) return weightOffsets.map(() => min);
    if (valueCount > MAX_ENTRIES) {
      const bins = this.computeBins({ count: MAX_BIN_COUNT, min, max, perUnit: 0 }, kernel.fillBins);
      return this.findOrderStatistics(weightOffsets, bins);
    }
    let endPtr = 8 * ENTRIES_OFFSET;
    this.forEachChunk((valuesPtr, weightsPtr, count) => {
      endPtr = kernel.collectRange(valuesPtr, weightsPtr, count, min, max, endPtr);
    });
    return weightOffsets.map((offset) => kernel.selectValue(8 * ENTRIES_OFFSET, valueCount, offset));
  }

  /** Runs `pass`, which must call `fillBins`, and returns a copy of the bins. */
  private computeBins({ count, min, max, perUnit }: Binning, pass: ChunkPass): Float64Array {
    const { kernel } = this.workspace;
    kernel.initializeBins(8 * BINS_OFFSET, count, min, max, perUnit);
    this.forEachChunk(pass);
    kernel.accumulateBins();
    return new Float64Array(kernel.memory.buffer, 8 * BINS_OFFSET, BIN_FIELDS * count).slice();
  }

  private forEachChunk(pass: ChunkPass): void {
    const { id, workspace, values, weights } = this;
    for (let start = 0; start < values.length; start += MAX_CHUNK_LENGTH) {
      const count = Math.min(MAX_CHUNK_LENGTH, values.length - start);
      if (workspace.loadedChunk?.ownerId !== id || workspace.loadedChunk.start !== start) {
        const memory = new Float64Array(workspace.kernel.memory.buffer);
        memory.set(values.subarray(start, start + count), CHUNK_OFFSET);
        memory.set(weights.subarray(start, start + count), CHUNK_OFFSET + count);
        workspace.loadedChunk = { ownerId: id, start };
      }
      pass(8 * CHUNK_OFFSET, 8 * (CHUNK_OFFSET + count), count);
    }
  }
}
