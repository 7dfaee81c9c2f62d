import { wasm } from './compiled/segment-counts.js';
import { copyToKernel, instantiateKernel, type Kernel } from './instantiate.js';

interface SegmentCountsKernel extends Kernel {
  allocate(byteCount: bigint): number;
  initialize(startsPtr: number, segmentCount: number): number;
  intersectSets(targetPtr: number, aPtr: number, bPtr: number, byteCount: number): void;
  loadRows(setPtr: number): void;
  countCommonRows(setPtr: number): void;
}

/** Counts the rows that meet conditions in each segment of consecutive rows. Each call overwrites the returned counts. */
export class SegmentCounter {
  readonly #kernel = instantiateKernel<SegmentCountsKernel>(wasm);
  readonly #getRows: (conditionId: number) => Int32Array;
  readonly #setBytes: number;
  readonly #setPtrs: number[] = [];
  readonly #scratchPtr: number;
  readonly #countsPtr: number;
  readonly #segmentCount: number;
  #counts = new Int32Array(0);

  /** Segment `s` has the rows in [`starts[s]`, `starts[s + 1]`). `getRows` returns the bitset of a condition. */
  constructor(starts: Int32Array, getRows: (conditionId: number) => Int32Array) {
    this.#getRows = getRows;
    this.#segmentCount = starts.length - 1;
    this.#setBytes = 4 * Math.ceil(starts[this.#segmentCount] / 32);
    this.#countsPtr = this.#kernel.initialize(this.#copyArray(starts), this.#segmentCount);
    this.#scratchPtr = this.#kernel.allocate(BigInt(this.#setBytes));
  }

  /** Loads and counts the rows of the bitset `scope` that meet all of `conditionIds`. One of the two is required. */
  loadRows(conditionIds: readonly number[], scope?: Int32Array): Int32Array {
    if (scope) copyToKernel(this.#kernel, this.#scratchPtr, scope);
    let setPtr = scope ? this.#scratchPtr : this.#getSetPtr(conditionIds[0]);
    for (let index = scope ? 0 : 1; index < conditionIds.length; index++) {
      this.#kernel.intersectSets(this.#scratchPtr, setPtr, this.#getSetPtr(conditionIds[index]), this.#setBytes);
      setPtr = this.#scratchPtr;
    }
    this.#kernel.loadRows(setPtr);
    return this.#viewCounts();
  }

  /** Counts the loaded rows that meet a condition. */
  countCommonRows(conditionId: number): Int32Array {
    this.#kernel.countCommonRows(this.#getSetPtr(conditionId));
    return this.#viewCounts();
  }

  #getSetPtr(conditionId: number): number {
    this.#setPtrs[conditionId] ??= this.#copyArray(this.#getRows(conditionId));
    return this.#setPtrs[conditionId];
  }

  #copyArray(array: Int32Array): number {
    const address = this.#kernel.allocate(BigInt(array.byteLength));
    copyToKernel(this.#kernel, address, array);
    return address;
  }

  #viewCounts(): Int32Array {
    // A view that the growth of memory has detached is empty.
    if (this.#counts.length === 0)
      this.#counts = new Int32Array(this.#kernel.memory.buffer, this.#countsPtr, this.#segmentCount);
    return this.#counts;
  }
}
