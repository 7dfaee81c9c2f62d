import { wasm } from './compiled/dense-ranks.js';
import { instantiateKernel, type Kernel, reserveMemory } from './instantiate.js';

interface DenseRanksKernel extends Kernel {
  assignDenseRanks(valuesPtr: number, scratchPtr: number, count: number, tolerance: number): number;
}

/** The dense rank of each value: 0 for NaN, 1 for the minimum and `maxRank` for the maximum, with no gaps. */
export interface DenseRanks {
  ranks: Int32Array;
  maxRank: number;
}

/** The relative difference below which two values tie, to absorb rounding error. */
export const TIE_TOLERANCE = 2e-14;

const COUNTER_BYTES = 8192;
const ENTRY_BYTES = 12;
/** WebAssembly memory never shrinks, so a kernel that needs more than this is not cached. */
const MAX_CACHED_BYTES = 2 ** 25;

let cachedKernel: DenseRanksKernel | undefined;

/** Returns the dense ranks of `values`. Adjacent values within `TIE_TOLERANCE` share a rank. */
export function computeDenseRanks(values: Float64Array): DenseRanks {
  const count = values.length;
  const byteLength = COUNTER_BYTES + 2 * ENTRY_BYTES * count;
  const kernel = cachedKernel ?? instantiateKernel<DenseRanksKernel>(wasm);
  cachedKernel = byteLength <= MAX_CACHED_BYTES ? kernel : undefined;
  const memory = reserveMemory(kernel, byteLength);
  new Float64Array(memory, COUNTER_BYTES, count).set(values);
  const maxRank = kernel.assignDenseRanks(COUNTER_BYTES, COUNTER_BYTES + ENTRY_BYTES * count, count, TIE_TOLERANCE);
  return { ranks: new Int32Array(memory, COUNTER_BYTES, count).slice(), maxRank };
}
