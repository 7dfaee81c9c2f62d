import { wasm } from './compiled/cross-products.js';
import { instantiateKernel, type Kernel, reserveMemory } from './instantiate.js';

type BlockArgs = [columnsPtr: number, columnCount: number, stride: number, rowCount: number];

interface CrossProductsKernel extends Kernel {
  markNonFinite(...args: [...BlockArgs, masksPtr: number]): void;
  extractPartition(...args: [...BlockArgs, masksPtr: number, rowOffsetsPtr: number, partitionPtr: number]): number;
  centerColumns(...args: [...BlockArgs, meansPtr: number]): number;
  addProducts(...args: [...BlockArgs, sumsPtr: number]): void;
}

/** The maximum row count of a block. A block of a few dozen columns fits in the CPU cache. */
export const BLOCK_ROWS = 1024;
/** Bytes per column. It includes the padding row and is not a power of two, which would cause cache set conflicts. */
const STRIDE = 8 * (BLOCK_ROWS + 8);

/**
 * The weighted means of a block of columns, and the sums of products of their deviations. Each instance owns its
 * buffers.
 */
export class CrossProducts {
  /** Input: fill these and `weights`, then call `iteratePartitions`. */
  readonly columns: Float64Array[];
  readonly weights: Float64Array;
  /** NaN for a column that is not finite in the current partition. */
  readonly means: Float64Array;
  /** The sum for columns i ≤ j is `sums[i * width + j]`. */
  readonly sums: Float64Array;
  readonly width: number;
  private readonly kernel = instantiateKernel<CrossProductsKernel>(wasm);
  private readonly scratchPtrs: [masksPtr: number, rowOffsetsPtr: number, partitionPtr: number];

  constructor(columnCount: number) {
    const width = 3 * Math.ceil(columnCount / 3);
    const masksPtr = (columnCount + 1) * STRIDE;
    const rowOffsetsPtr = masksPtr + Math.ceil(columnCount / 64) * STRIDE;
    const partitionPtr = rowOffsetsPtr + STRIDE;
    const meansPtr = partitionPtr + (width + 1) * STRIDE;
    const memory = reserveMemory(this.kernel, meansPtr + 8 * (width + width * width));
    const createColumnView = (index: number) => new Float64Array(memory, index * STRIDE, BLOCK_ROWS);
    this.columns = Array.from({ length: columnCount }, (_, index) => createColumnView(index));
    this.weights = createColumnView(columnCount);
    this.means = new Float64Array(memory, meansPtr, columnCount);
    this.sums = new Float64Array(memory, meansPtr + 8 * width, width * width);
    this.width = width;
    this.scratchPtrs = [masksPtr, rowOffsetsPtr, partitionPtr];
  }

  /**
   * Partitions the first `rowCount` rows by which columns are finite. For each partition, overwrites `means` and `sums`
   * and yields its total weight. Partitions are few, because measures tend to be non-finite on the same rules.
   */
  *iteratePartitions(rowCount: number): Generator<number> {
    const { kernel, scratchPtrs, means, sums } = this;
    const [masksPtr, , partitionPtr] = scratchPtrs;
    const columnCount = this.columns.length;
    kernel.markNonFinite(0, columnCount, STRIDE, rowCount, masksPtr);
    const extractNext = (): number => kernel.extractPartition(0, columnCount, STRIDE, rowCount, ...scratchPtrs);
    for (let partitionSize = extractNext(); partitionSize > 0; partitionSize = extractNext()) {
      const weight = kernel.centerColumns(partitionPtr, columnCount, STRIDE, partitionSize, means.byteOffset);
      kernel.addProducts(partitionPtr, this.width, STRIDE, partitionSize, sums.fill(0).byteOffset);
      yield weight;
    }
  }
}
