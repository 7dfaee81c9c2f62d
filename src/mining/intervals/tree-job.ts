import type { Job } from '../../core/executor.js';
import { reserveMemory } from '../../kernels/instantiate.js';
import { type LoadedKernel, runInKernel } from './kernel.js';
import type { Levels } from './layout.js';
import type { Problem } from './problem.js';

interface TreeJobInput {
  problem: Problem;
  /** Relevant boxes, sorted by their conditions. */
  levels: Levels;
  /** The number of boxes per task. */
  batchSize: number;
  /** The maximum number of conditions in a box. */
  axisCount: number;
  /** The radix of the levels that are packed into a condition key. It exceeds every level of a short form. */
  levelRadix: number;
}

/** A batch of boxes and their short forms as a prefix tree, which `kernels/assembly/intervals/tree.ts` documents. */
export interface ConditionTree {
  parents: Int32Array;
  conditions: Int32Array;
  keys: Float64Array;
  boxNodes: Int32Array;
  shortNodes: Int32Array;
}

function buildConditionTree(
  { kernel, viewBoxes, viewInts }: LoadedKernel,
  { problem, levels, batchSize, axisCount, levelRadix }: TreeJobInput,
  task: number,
): ConditionTree {
  const { laneCount } = problem.layout;
  const batch = levels.subarray(task * batchSize * laneCount, (task + 1) * batchSize * laneCount);
  const size = batch.length / laneCount;
  const buffer = reserveMemory(kernel, kernel.allocateTree(size, 2 * size * axisCount, levelRadix) >>> 0);
  viewBoxes(kernel.batchBoxesPtr.value, size).set(batch);
  kernel.buildTree();
  const leaves = viewInts(kernel.leavesPtr.value, 2 * size);
  return {
    parents: viewInts(kernel.parentsPtr.value, kernel.nodeCount.value).slice(),
    conditions: viewInts(kernel.conditionsPtr.value, kernel.nodeCount.value).slice(),
    keys: new Float64Array(buffer, kernel.keysPtr.value >>> 0, kernel.keyCount.value).slice(),
    boxNodes: leaves.slice(0, size),
    shortNodes: leaves.slice(size),
  };
}

export const intervalTreeJob: Job<TreeJobInput, ConditionTree> = {
  name: 'intervalTrees',
  stage: 'Shortening rules',
  createTaskRunner: (input) => (task) =>
    runInKernel(input.problem, (loaded) => buildConditionTree(loaded, input, task)),
};
