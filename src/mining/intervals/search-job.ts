import type { Job } from '../../core/executor.js';
import type { Boxes } from './boxes.js';
import type { MinTpByFp } from './count-limits.js';
import { type LoadedKernel, runInKernel } from './kernel.js';
import { concatLevels, type Levels } from './layout.js';
import type { Problem } from './problem.js';

export interface BoxQuery {
  problem: Problem;
  minTpByFp: MinTpByFp;
  /** Counts the closed boxes instead of listing the relevant ones. */
  countsClosed?: boolean;
}

/** One round of a search. The nodes are assigned to the tasks round-robin. */
interface SearchRound extends BoxQuery {
  /** The unexplored nodes. Each is two level vectors: an outer box and an inner vector. */
  nodes: Levels;
  taskCount: number;
  /** The work after which a task returns its unexplored nodes. */
  taskBudget: number;
  deadline: number;
}

interface SearchTaskResult {
  batches: Boxes[];
  /** The nodes that the task did not explore. */
  nodes: Levels;
  work: number;
  closedCount: number;
  accurateCount: number;
}

function searchNodes(loaded: LoadedKernel, round: SearchRound, task: number): SearchTaskResult {
  const { kernel, viewBoxes, viewInts } = loaded;
  const { problem, nodes, taskCount, taskBudget, minTpByFp, countsClosed = false } = round;
  const nodeLength = 2 * problem.layout.laneCount;
  kernel.setMaxConditionCount(countsClosed ? -1 : (problem.maxConditionCount ?? -1));
  kernel.setFpSteps(minTpByFp.maxFp, minTpByFp.step);
  viewInts(kernel.minTpByFpPtr.value, minTpByFp.minTps.length).set(minTpByFp.minTps);

  const stack: Levels[] = [];
  for (let offset = task * nodeLength; offset < nodes.length; offset += taskCount * nodeLength) {
    stack.push(nodes.subarray(offset, offset + nodeLength));
  }
  const result = { batches: [] as Boxes[], work: 0, closedCount: 0, accurateCount: 0 };
  const inputNode = viewBoxes(kernel.boxPtr.value, 2);
  while (stack.length > 0 && result.work < taskBudget && Date.now() < round.deadline) {
    kernel.beginSlice(taskBudget - result.work);
    do {
      inputNode.set(stack.pop() as Levels);
      kernel.searchNode(countsClosed);
    } while (stack.length > 0 && !kernel.isSliceDone());

    const deferredNodes = viewBoxes(kernel.deferredNodesPtr.value, 2 * kernel.deferredCount.value).slice();
    for (let offset = deferredNodes.length - nodeLength; offset >= 0; offset -= nodeLength) {
      stack.push(deferredNodes.subarray(offset, offset + nodeLength));
    }
    const size = kernel.resultCount.value;
    if (size > 0) {
      const levels = viewBoxes(kernel.resultBoxesPtr.value, size).slice();
      result.batches.push({ size, levels, counts: viewInts(kernel.resultCountsPtr.value, 2 * size).slice() });
    }
    result.closedCount += kernel.closedCount.value;
    result.accurateCount += kernel.accurateCount.value;
    result.work = taskBudget - kernel.getRemainingWork();
  }
  return { ...result, nodes: concatLevels(problem.layout, stack) };
}

export const intervalSearchJob: Job<SearchRound, SearchTaskResult> = {
  name: 'intervals',
  stage: 'Searching',
  createTaskRunner: (round) => (task) => runInKernel(round.problem, (loaded) => searchNodes(loaded, round, task)),
};
