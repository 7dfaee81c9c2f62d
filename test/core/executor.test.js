import { describe, expect, it, vi } from 'vitest';
import { claimTasks, runTasks } from '../../src/core/executor.js';
import { reportProgress } from '../../src/core/run.js';
import '../../src/node/index.js';

/** A job that node/worker.ts does not list, so a worker thread would fail on it. Each task takes 15 ms. */
const slowJob = {
  name: 'test',
  stage: 'Testing',
  createTaskRunner: () => (taskIndex) => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
    return taskIndex;
  },
};

it('reports progress even if a call without onProgress has just yielded', async () => {
  using _clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 100);
  const onProgress = vi.fn();
  await reportProgress({}, 'Reading', 0, 0);
  await reportProgress({ onProgress }, 'Reading', 1, 2);
  expect(onProgress).toHaveBeenCalledExactlyOnceWith({ stage: 'Reading', done: 1, total: 2 });
});

describe('runTasks', () => {
  it('uses no worker without an executor, even after the Node entry point is imported', async () => {
    const postMessage = vi.spyOn((await import('node:worker_threads')).Worker.prototype, 'postMessage');
    expect(await runTasks(slowJob, {}, 5, { threads: 2 })).toEqual([0, 1, 2, 3, 4]);
    expect(postMessage).not.toHaveBeenCalled();
  });

  it('assigns tasks to the executor in its options, and returns the results in order', async () => {
    const runAssignment = vi.fn(async (assignment) => [...claimTasks(slowJob, assignment)].reverse());
    const executor = { threadCount: 2, runAssignment, hasIdleWorker: () => true, hasBusyWorker: () => false };
    expect(await runTasks(slowJob, {}, 5, { executor })).toEqual([0, 1, 2, 3, 4]);
    expect(runAssignment).toHaveBeenCalledOnce();
  });
});
