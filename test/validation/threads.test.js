import { expect, test, vi } from 'vitest';
import { fit, generate } from '../../dist/node.js';
import { beatsPermutations, createPermutationJob } from '../../src/validation/permutation-test.ts';
import { createCustomers } from '../support/models.js';

/** Returns the model of `run` on one thread and on three, and the names of the jobs that were sent to workers. */
async function runOnThreads(run) {
  const postMessage = vi.spyOn((await import('node:worker_threads')).Worker.prototype, 'postMessage');
  const results = [await run(1), await run(3)].map((model) => ({ rules: model.toRecords(), info: model.info }));
  const jobNames = postMessage.mock.calls.map(([{ jobName }]) => jobName);
  postMessage.mockRestore();
  return { results, jobNames };
}

test.for([
  ['one fold', 25_000, {}],
  ['five folds', 10_000, { folds: 5 }],
])('a model of a table with %s is the same on any number of threads', async ([, rowCount, options]) => {
  const records = createCustomers('binary', rowCount);
  const { results, jobNames } = await runOnThreads((threads) =>
    fit(records, { target: 'outcome', ...options, threads }),
  );
  expect(jobNames).toContain('boosting');
  expect(results[1]).toEqual(results[0]);
});

test('a model of the next item is the same on any number of threads', async () => {
  const baskets = await generate({ transactions: 20_000, items: 300, basketSize: 10, seed: 1 });
  const { results, jobNames } = await runOnThreads((threads) => fit(baskets, { threads }));
  expect(jobNames).toContain('itemTraining');
  expect(results[1]).toEqual(results[0]);
});

test('a task of the permutation test has the same permutation on any thread', async () => {
  const permutations = [];
  const job = createPermutationJob('test', ({ outcomes }) => {
    permutations.push(String(outcomes));
    return permutations.length === 1 ? 1 : 0;
  });
  const problem = { outcomes: Float64Array.from({ length: 30 }, (_, row) => row) };
  expect(await beatsPermutations(job, problem, { alpha: 0.05, seed: 1 }, {})).toBe(true);
  expect(new Set(permutations).size).toBe(20);
  job.createTaskRunner({ problem, observed: 1, seed: 1, firstIndex: 5 }, new Int32Array(1))(7);
  expect(permutations.at(-1)).toBe(permutations[1 + 5 + 7]);
});
