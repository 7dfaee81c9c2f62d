import { wasm } from './compiled/concordance.js';
import type { DenseRanks } from './dense-ranks.js';
import { instantiateKernel, type Kernel, reserveMemory } from './instantiate.js';

interface ConcordanceKernel extends Kernel {
  getTreeEnd(maxRank: number): number;
  computeKendallScore(
    ranksPtr: number,
    weightsPtr: number,
    groupEndsPtr: number,
    groupCount: number,
    maxRank: number,
  ): number;
}

/** Computes Kendall's S (concordant minus discordant pairs) between two rankings, x and y, of weighted points. */
export class ConcordanceCounter {
  private readonly kernel = instantiateKernel<ConcordanceKernel>(wasm);
  private readonly weights: Float64Array;
  private readonly sortedWeights: Float64Array;
  private readonly sortedRanks: Int32Array;
  private readonly groupEnds: Int32Array;
  private order: Int32Array = new Int32Array();
  private groupCount = 0;

  constructor(weights: Float64Array) {
    const pointCount = weights.length;
    const treeEndPtr = this.kernel.getTreeEnd(pointCount);
    const memory = reserveMemory(this.kernel, treeEndPtr + 16 * pointCount + 4);
    this.weights = weights;
    this.sortedWeights = new Float64Array(memory, treeEndPtr, pointCount);
    this.sortedRanks = new Int32Array(memory, treeEndPtr + 8 * pointCount, pointCount);
    this.groupEnds = new Int32Array(memory, treeEndPtr + 12 * pointCount, pointCount + 1);
  }

  /** Sets x: `order` lists the points in ascending order, and `ends` the end index of each group of ties. */
  setX({ order, ends }: { order: Int32Array; ends: Int32Array }): void {
    const { weights, sortedWeights } = this;
    for (let index = 0; index < order.length; index++) sortedWeights[index] = weights[order[index]];
    this.order = order;
    this.groupEnds.set(ends);
    this.groupCount = ends.length;
  }

  /** Returns Kendall's S between the x last passed to `setX` and the ranking y given here. */
  computeKendallScore({ ranks, maxRank }: DenseRanks): number {
    const { order, sortedRanks, sortedWeights, groupEnds, groupCount } = this;
    for (let index = 0; index < order.length; index++) sortedRanks[index] = ranks[order[index]];
    return this.kernel.computeKendallScore(
      sortedRanks.byteOffset,
      sortedWeights.byteOffset,
      groupEnds.byteOffset,
      groupCount,
      maxRank,
    );
  }
}
