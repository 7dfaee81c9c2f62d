import { parentPort } from 'node:worker_threads';
import { claimTasks, type Job } from '../core/executor.js';
import type { JobAssignment, TaskResult } from '../core/run.js';

/** Every job that can run on threads, by its name. */
const jobs: Record<string, () => Promise<Job<never, unknown>>> = {
  intervals: async () => (await import('../mining/intervals/search-job.js')).intervalSearchJob,
  scoring: async () => (await import('../study/scoring/score-cache.js')).scoringJob,
  intervalTrees: async () => (await import('../mining/intervals/tree-job.js')).intervalTreeJob,
  distribution: async () => (await import('../study/distribution/distribution.js')).distributionJob,
  pearson: async () => (await import('../study/correlation/pearson.js')).pearsonJob,
  ordering: async () => (await import('../study/correlation/rank-correlation.js')).orderingJob,
  kendall: async () => (await import('../study/correlation/kendall.js')).kendallJob,
  values: async () => (await import('../coverage/value-job.js')).valueJob,
  boosting: async () => (await import('../models/table/boosting-job.js')).boostingJob,
  itemTraining: async () => (await import('../models/items/training-job.js')).itemTrainingJob,
  permutations: async () => (await import('../summary/subgroup-test.js')).permutationJob,
  itemsets: async () => (await import('../mining/association/itemset-tree.js')).itemsetJob,
};

/** Returns the buffers of the typed arrays in `result`, which `postMessage` transfers without a copy. */
function collectTransferables(result: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(result)) return result.buffer instanceof ArrayBuffer ? [result.buffer] : [];
  return typeof result === 'object' && result !== null ? Object.values(result).flatMap(collectTransferables) : [];
}

parentPort?.on('message', async (assignment: JobAssignment) => {
  const results: TaskResult<unknown>[] = [];
  for (const [index, result] of claimTasks(await jobs[assignment.jobName](), assignment))
    results.push([index, await result]);
  parentPort?.postMessage(results, [...new Set(collectTransferables(results))]);
});
