import { describe, expect, it } from 'vitest';
import workloads from '../../bench/workloads.json' with { type: 'json' };
import { mine, read } from '../../dist/node.js';
import { getDataPath, runCli, runCliJson } from '../support/cli.js';

describe('the benchmark workloads', () => {
  it.each(workloads)(
    '$file gives the counts of the reference tools',
    ({ file, minCount, minConfidence, itemsets, rules }) => {
      const args = ['mine', getDataPath(file), '--min-count', minCount];
      expect(runCliJson([...args, '--itemsets', 'frequent']).itemsets).toBe(itemsets);
      expect(runCliJson([...args, '--min-confidence', minConfidence])).toMatchObject({ rules, complete: true });
    },
  );

  it.each(workloads)('$file gets the lowest support that gives at most 10,000 rules', async ({ file }) => {
    const data = await read(getDataPath(file));
    const { size, info } = await mine(data);
    const { minCount } = info.thresholds;
    // An automatic choice excludes the items that every basket has.
    const itemCounts = new Int32Array(data.conditions.length);
    for (const item of data.items) itemCounts[item]++;
    const universal = data.conditions.filter((_, item) => itemCounts[item] === data.size).map(({ name }) => name);
    const exclusions = { antecedentLacks: universal, consequentLacks: universal };
    expect(size).toBe((await mine(data, { minCount, ...exclusions })).size);
    expect(size).toBeLessThanOrEqual(10_000);
    expect((await mine(data, { minCount: minCount - 1, ...exclusions })).size).toBeGreaterThan(10_000);
  });
});

describe('Groceries', () => {
  const args = ['mine', getDataPath('basket/groceries.csv'), '--min-support', '0.001'];

  it.each([
    ['frequent', 13_492],
    ['closed', 13_464],
    ['maximal', 7794],
  ])('has as many %s itemsets as arules finds', (kind, count) => {
    expect(runCliJson([...args, '--itemsets', kind]).itemsets).toBe(count);
  });

  it.each([
    [['--min-confidence', '0.5'], 5668],
    [['--min-confidence', '0.5', '--max-consequent', 'all'], 5829],
    [['--min-confidence', '0.8'], 410],
    [['--min-confidence', '0.8', '--max-consequent', 'all'], 413],
  ])('keeps the rules that equal a threshold with %j', (extraArgs, count) => {
    expect(runCliJson([...args, ...extraArgs]).rules).toBe(count);
  });
});

describe('requests that do not fit', () => {
  it('rejects chess at a count of 1, and the suggested threshold fits', () => {
    const { status, stderr } = runCli(['mine', getDataPath('fimi/chess.dat'), '--min-count', 1]);
    expect(status).toBe(1);
    const [, count, size] = /--min-count (\d+) .*? gives ([\d,]+) rules.*--top/.exec(stderr);
    const { rules } = runCliJson(['mine', getDataPath('fimi/chess.dat'), '--min-count', count]);
    expect(rules).toBe(Number(size.replaceAll(',', '')));
  });

  it('finds the best rules of chess with no support, as a full search of short rules does', async () => {
    const data = await read(getDataPath('fimi/chess.dat'));
    const best = await mine(data, { top: 30, by: 'leverage', maxLength: 4 });
    const all = await mine(data, { minCount: 1, by: 'leverage', maxLength: 4 });
    expect([...best]).toEqual(Array.from({ length: 30 }, (_, rule) => all.rule(rule)));
    expect((await mine(data, { top: 30, by: 'leverage' })).info.complete).toBe(true);
  });
});
