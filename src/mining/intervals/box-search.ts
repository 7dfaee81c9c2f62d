import { runTasks } from '../../core/executor.js';
import { ceilCount } from '../../core/fraction.js';
import type { RunOptions } from '../../core/run.js';
import { allocateBoxes, type Boxes, concatBoxes } from './boxes.js';
import { type CountLimits, type CountPredicate, computeMinTpByFp } from './count-limits.js';
import { concatLevels, getLevelArrayType, type Levels, limitThreads } from './layout.js';
import type { BoxSpace } from './problem.js';
import { type BoxQuery, intervalSearchJob } from './search-job.js';
import { WORK_PER_SECOND, type WorkBudget } from './work-budget.js';

/** Task budgets start small, to split the few nodes that hold most of the work, and then grow to reduce messaging. */
const INITIAL_TASK_BUDGET = WORK_PER_SECOND / 2000;
const MAX_TASK_BUDGET = WORK_PER_SECOND / 200;
const TASK_BUDGET_GROWTH_RATE = 1 / 40;
const MAX_TASK_COUNT = 64;
const NODES_PER_TASK = 2;

const SUPPORT_PERCENTS = [
  100, 99, 98, 95, 90, 85, 80, 75, 70, 65, 60, 55, 50, 45, 40, 35, 30, 25, 20, 15, 10, 7, 5, 3, 2, 1,
];
/** A listing that has spent the first amount of work is probed for overflow, with at most about the second. */
const WORK_BEFORE_PROBE = WORK_PER_SECOND;
const PROBE_WORK = 12 * WORK_PER_SECOND;

export interface BoxListing {
  boxes: Boxes;
  /** False when a limit stopped the search. */
  isComplete: boolean;
}

/** A resumable search that runs in rounds. The result of a round is independent of the number of threads. */
export class BoxSearch {
  closedCount = 0;
  accurateCount = 0;
  private spentWork = 0;
  private readonly query: BoxQuery;
  private readonly runOptions: RunOptions;
  private nodes: Levels;

  constructor(query: BoxQuery, runOptions: RunOptions) {
    const { layout, maxLevels } = query.problem;
    this.query = query;
    this.runOptions = {
      ...limitThreads(layout, runOptions),
      // The number of rounds is unknown, so progress is indeterminate.
      onProgress: ({ stage }) => runOptions.onProgress?.({ stage, done: 0, total: 0 }),
    };
    this.nodes = new (getLevelArrayType(layout))(2 * layout.laneCount);
    this.nodes.set(maxLevels);
  }

  get isFinished(): boolean {
    return this.nodes.length === 0;
  }

  /** Whether unexplored nodes remain, and `budget` has both work and time left. */
  canContinue(budget: WorkBudget): boolean {
    return !this.isFinished && budget.remainingWork > 0 && !budget.isPastDeadline;
  }

  /** Runs one round and charges it to `budget`, which it may slightly exceed. `minTpByFp` may rise between rounds. */
  async runRound(budget: WorkBudget, minTpByFp = this.query.minTpByFp): Promise<Boxes[]> {
    const { nodes, query } = this;
    const { layout, maxLevels, positiveRowCount, negativeRowCount } = query.problem;
    // Resuming a node reads the rows of every bound twice, which must remain a small fraction of a task.
    const minTaskBudget = 8 * maxLevels.length * (positiveRowCount + negativeRowCount);
    const taskBudget = Math.max(
      minTaskBudget,
      Math.min(INITIAL_TASK_BUDGET + TASK_BUDGET_GROWTH_RATE * this.spentWork, MAX_TASK_BUDGET),
    );
    const taskCount = Math.min(
      Math.ceil(nodes.length / (2 * layout.laneCount) / NODES_PER_TASK),
      MAX_TASK_COUNT,
      Math.ceil(budget.remainingWork / taskBudget),
    );
    const round = { ...query, minTpByFp, nodes, taskCount, taskBudget, deadline: budget.deadline };
    const results = await runTasks(intervalSearchJob, round, taskCount, this.runOptions);
    const unexploredNodes: Levels[] = [];
    for (const result of results) {
      budget.chargeWork(result.work);
      this.spentWork += result.work;
      this.closedCount += result.closedCount;
      this.accurateCount += result.accurateCount;
      unexploredNodes.push(result.nodes);
    }
    this.nodes = concatLevels(layout, unexploredNodes);
    return results.flatMap((result) => result.batches);
  }

  /** Lists the remaining boxes. Stops with `isComplete` false past `maxBoxCount` or when `budget` is exhausted. */
  async listBoxes(budget: WorkBudget, maxBoxCount = Infinity): Promise<BoxListing> {
    const batches: Boxes[] = [];
    let size = 0;
    while (size <= maxBoxCount && this.canContinue(budget)) {
      for (const batch of await this.runRound(budget)) {
        batches.push(batch);
        size += batch.size;
      }
    }
    const isComplete = this.isFinished && size <= maxBoxCount;
    return { boxes: concatBoxes(this.query.problem.layout, batches), isComplete };
  }
}

/**
 * Lowers the support in steps. Returns the last complete listing within `maxBoxCount` and `budget`, and its support
 * as a percentage of the positives.
 */
export async function listBoxesAtLowestSupport(
  { split, problem }: BoxSpace,
  { predicate, ...limits }: CountLimits & { predicate?: CountPredicate },
  maxBoxCount: number,
  budget: WorkBudget,
  runOptions: RunOptions,
): Promise<{ boxes: Boxes; supportPercent: number }> {
  let result = { boxes: allocateBoxes(problem.layout, 0), supportPercent: 100 };
  for (const supportPercent of SUPPORT_PERCENTS) {
    const minTp = Math.max(limits.minTp, ceilCount(`${supportPercent}%`, split.positiveCount));
    const minTpByFp = computeMinTpByFp(split, { ...limits, minTp }, predicate);
    const search = new BoxSearch({ problem, minTpByFp }, runOptions);
    const stepBudget = budget.createChild(Infinity);
    const { boxes, isComplete } = await search.listBoxes(stepBudget, maxBoxCount);
    if (!isComplete) break;
    result = { boxes, supportPercent };
    // The next step needs at least as much work as this one.
    if (minTp === limits.minTp || stepBudget.spentWork > budget.remainingWork) break;
  }
  return result;
}

/** Whether a search at a higher support, which is much faster on wide tables, already exceeds `maxBoxCount`. */
async function probeOverflow(
  { problem, minTpByFp }: BoxQuery,
  maxBoxCount: number,
  budget: WorkBudget,
  runOptions: RunOptions,
): Promise<boolean> {
  const probeBudget = budget.createChild(Infinity);
  for (const supportPercent of SUPPORT_PERCENTS) {
    const minTp = ceilCount(`${supportPercent}%`, problem.positiveCount);
    if (minTp <= minTpByFp.minTps[0]) return false;
    const minTps = minTpByFp.minTps.map((tp) => Math.max(tp, minTp));
    const search = new BoxSearch({ problem, minTpByFp: { ...minTpByFp, minTps } }, runOptions);
    let size = 0;
    while (search.canContinue(probeBudget)) {
      for (const batch of await search.runRound(probeBudget)) size += batch.size;
      if (size > maxBoxCount) return true;
      // Continue only at a rate that reaches `maxBoxCount` within about PROBE_WORK.
      if (probeBudget.spentWork > PROBE_WORK * (0.05 + size / maxBoxCount)) return false;
    }
  }
  return false;
}

/** Lists every box that matches `query`, or returns undefined as soon as their number is known to exceed `maxBoxCount`. */
export async function listAllBoxes(
  query: BoxQuery,
  maxBoxCount: number,
  budget: WorkBudget,
  runOptions: RunOptions,
): Promise<BoxListing | undefined> {
  const search = new BoxSearch(query, runOptions);
  const initialBudget = budget.createChild(WORK_BEFORE_PROBE);
  const { boxes, isComplete } = await search.listBoxes(initialBudget, maxBoxCount);
  if (isComplete) return { boxes, isComplete };
  if (boxes.size > maxBoxCount) return undefined;
  const isSlow = (boxes.size / initialBudget.spentWork) * PROBE_WORK < maxBoxCount;
  if (isSlow && (await probeOverflow(query, maxBoxCount, budget, runOptions))) return undefined;
  const rest = await search.listBoxes(budget, maxBoxCount - boxes.size);
  return rest.isComplete ? { ...rest, boxes: concatBoxes(query.problem.layout, [boxes, rest.boxes]) } : undefined;
}
