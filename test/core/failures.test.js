import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { describe, expect, it } from 'vitest';
import { deserializeError, LimitError } from '../../src/core/errors.js';
import { runTasks } from '../../src/core/executor.js';
import { encodeRules, mine, mineItemsets } from '../../src/index.js';
import { writeFileAtomic } from '../../src/node/write-file-atomic.js';
import { writeReport } from '../../src/node/write-report.js';
import { createTempDirectory } from '../support/cli.js';

const temp = createTempDirectory();
const baskets = [['oat', 'rye'], ['oat', 'rye', 'fig'], ['oat']];

describe('failing work', () => {
  it('keeps the class of an error from another thread', async () => {
    const code = `(async () => { throw new (class extends Error { name = 'LimitError'; code = 'test'; template = 'Too many.'; params = {}; })('Too many.'); })()`;
    const [clonedError] = await once(new Worker(code, { eval: true, execArgv: [] }), 'error');
    expect(deserializeError(clonedError)).toBeInstanceOf(LimitError);
    expect(deserializeError(clonedError).message).toBe('Too many.');
    expect(deserializeError(clonedError).code).toBe('test');
    const typeError = new TypeError('A fault.');
    expect(deserializeError(typeError)).toBe(typeError);
  });

  it('runs no task once it is aborted', async () => {
    const taskIndexes = [];
    const job = { name: 'test', stage: 'Testing', prepare: () => (task) => taskIndexes.push(task) };
    await expect(runTasks(job, {}, 3, { signal: AbortSignal.abort('stop') })).rejects.toBe('stop');
    expect(taskIndexes).toEqual([]);
  });

  it('leaves the old file, and no temporary file, when the first chunk fails', async () => {
    const path = temp.write('kept.csv', 'old');
    const chunks = {
      [Symbol.iterator]() {
        throw new LimitError('test', 'No.');
      },
    };
    for (let round = 0; round < 200; round++) await expect(writeFileAtomic(path, chunks)).rejects.toThrow('No.');
    expect(readdirSync(temp.directory)).toEqual(['kept.csv']);
    expect(readFileSync(path, 'utf8')).toBe('old');
  });
});

describe('an invalid call', () => {
  it.each([-1, 0.5, 1000, undefined])('with the index %s is a RangeError', async (index) => {
    const rules = await mine(baskets, { minCount: 1 });
    const itemsets = await mineItemsets(baskets, { minCount: 1 });
    for (const method of ['rule', 'text', 'counts']) expect(() => rules[method](index)).toThrow(RangeError);
    expect(() => rules.take([0, index])).toThrow(RangeError);
    expect(() => itemsets.itemset(index)).toThrow(RangeError);
  });

  it('with a misspelt option writes no report', async () => {
    const sets = [{ name: 'baskets', rules: await mine(baskets) }];
    await expect(writeReport(temp.path('report.html'), sets, { reportRule: 100 })).rejects.toThrow(/Unknown option/);
  });

  it('writes no name in which Spark would substitute a variable', async () => {
    const chunks = encodeRules(await mine(baskets), 'sql', { sqlDialect: 'spark', sqlTable: `$${'{env:HOME}'}` });
    await expect(chunks.next()).rejects.toThrow(/variable/);
  });
});
