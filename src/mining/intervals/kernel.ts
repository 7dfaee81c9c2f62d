import { countWeightDigits } from '../../data/weights.js';
import { wasm as fine } from '../../kernels/compiled/intervals-fine.js';
import { wasm as long } from '../../kernels/compiled/intervals-long.js';
import { wasm as short } from '../../kernels/compiled/intervals-short.js';
import { instantiateKernel, type Kernel, reserveMemory } from '../../kernels/instantiate.js';
import { getLevelArrayType, type Layout, type Levels } from './layout.js';
import type { Problem } from './problem.js';

/** The kernel's globals. Those that end in `Ptr` are addresses. */
type KernelGlobal =
  | `${'box' | 'maxLevels' | 'boundRoles' | 'boundInfo' | 'margins' | 'minTpByFp' | 'resultBoxes' | 'resultCounts' | 'deferredNodes'}Ptr`
  | `${'unsortedBoxes' | 'unsortedCounts' | 'sortedBoxes' | 'sortedCounts' | 'ruleIndices'}Ptr`
  | `${'batchBoxes' | 'leaves' | 'parents' | 'conditions' | 'keys'}Ptr`
  | `${'result' | 'deferred' | 'closed' | 'accurate' | 'node' | 'key'}Count`;

/** The exports of `kernels/assembly/intervals`, which documents them. */
interface IntervalKernel extends Kernel, Record<KernelGlobal, { value: number }> {
  allocateProblem(
    boundCount: number,
    positiveRowCount: number,
    negativeRowCount: number,
    setCount: number,
    slotCount: number,
    marginCount: number,
    weightDigitCount: number,
  ): number;
  clearWeights(weightDigitCount: number): void;
  setRowWeight(row: number, weight: number): void;
  getColumnPtr(bound: number): number;
  getNegativeOffset(): number;
  buildIndex(reachableCount: number): void;
  setMaxConditionCount(count: number): void;
  setFpSteps(maxFp: number, step: number): void;
  beginSlice(taskBudget: number): void;
  searchNode(countsClosed: boolean): void;
  isSliceDone(): number;
  getRemainingWork(): number;
  countRowsByLevel(bound: number, countsPtr: number): void;
  expandToRelevantBox(): void;
  allocateSort(boxCount: number): number;
  sortBoxes(): void;
  allocateTree(boxCount: number, nodeCount: number, levelRadix: number): number;
  buildTree(): void;
}

/** A kernel with a problem loaded. The `view` functions return views of its memory, not copies. */
export interface LoadedKernel {
  problemId: number;
  variant: Layout['kernel'];
  kernel: IntervalKernel;
  /** The first address after the problem. The caller may use the memory from there on. */
  freePtr: number;
  viewBoxes(address: number, boxCount: number): Levels;
  viewInts(address: number, length: number): Int32Array;
}

const BINARIES: Record<Layout['kernel'], string> = { short, long, fine };

/** WebAssembly memory never shrinks, so a kernel is released after this idle time. */
const IDLE_TIMEOUT_MS = 2000;

let cachedKernel: LoadedKernel | undefined;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

function loadProblem(kernel: IntervalKernel, problem: Problem): LoadedKernel {
  const { id, layout, columns, maxLevels, margins, positiveRowCount, negativeRowCount, weights } = problem;
  const weightDigitCount = countWeightDigits(weights);
  const LevelArray = getLevelArrayType(layout);
  const freePtr =
    kernel.allocateProblem(
      maxLevels.length,
      positiveRowCount,
      negativeRowCount,
      layout.setCount,
      layout.slotCount,
      margins.length,
      weightDigitCount,
    ) >>> 0;
  const memory = new LevelArray(reserveMemory(kernel, freePtr));
  const viewBoxes = (address: number, boxCount: number) =>
    new LevelArray(kernel.memory.buffer, address >>> 0, boxCount * layout.laneCount);
  viewBoxes(kernel.maxLevelsPtr.value, 1).fill(0).set(maxLevels);
  new Uint8Array(kernel.memory.buffer).set(problem.boundRoles, kernel.boundRolesPtr.value);
  new Int32Array(kernel.memory.buffer, kernel.boundInfoPtr.value).set(problem.boundInfo);
  new Float32Array(kernel.memory.buffer, kernel.marginsPtr.value).set(margins);
  const negativeOffset = kernel.getNegativeOffset();
  const rowCount = positiveRowCount + negativeRowCount;
  for (let bound = 0, offset = 0; bound < maxLevels.length; bound++, offset += rowCount) {
    const columnOffset = kernel.getColumnPtr(bound) / memory.BYTES_PER_ELEMENT;
    memory.set(columns.subarray(offset, offset + positiveRowCount), columnOffset);
    memory.set(columns.subarray(offset + positiveRowCount, offset + rowCount), columnOffset + negativeOffset);
  }
  kernel.clearWeights(weightDigitCount);
  for (let row = 0; weights && row < rowCount; row++)
    kernel.setRowWeight(row < positiveRowCount ? row : negativeOffset + row - positiveRowCount, weights[row]);
  kernel.buildIndex(problem.reachableCount);

  return {
    problemId: id,
    variant: layout.kernel,
    kernel,
    freePtr,
    viewBoxes,
    viewInts: (address, length) => new Int32Array(kernel.memory.buffer, address >>> 0, length),
  };
}

/**
 * Calls the synchronous `operation` with this thread's kernel, after loading `problem` if necessary. Concurrent
 * searches share the kernel, so `operation` must return copies, never views of kernel memory.
 */
export function runInKernel<Result>(problem: Problem, operation: (loaded: LoadedKernel) => Result): Result {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => {
    cachedKernel = undefined;
  }, IDLE_TIMEOUT_MS);
  idleTimer.unref?.();
  if (cachedKernel?.problemId !== problem.id) {
    const variant = problem.layout.kernel;
    const kernel =
      cachedKernel?.variant === variant ? cachedKernel.kernel : instantiateKernel<IntervalKernel>(BINARIES[variant]);
    // If loading throws, the cache must not describe the partly overwritten memory.
    cachedKernel = undefined;
    cachedKernel = loadProblem(kernel, problem);
  }
  return operation(cachedKernel);
}
