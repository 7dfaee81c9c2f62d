import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { analyze, contrast, fit, intervals, mine, readSource, sourceOf } from '../../dist/node.js';
import { claimTasks } from '../../src/core/executor.js';
import { createRandom } from '../../src/core/random.js';
import { createItemConditions, TransactionsBuilder } from '../../src/data/transactions-builder.js';
import { buildItemsetTree, countJoinedItemsets, itemsetJob } from '../../src/mining/association/itemset-tree.js';
import { RuleSearch } from '../../src/mining/association/rule-search.js';
import { getWorkLimit, hasOverflowWitness } from '../../src/mining/association/work-limits.js';
import { countAffordableOutcomes } from '../../src/summary/subgroup-discovery.js';

const mapRange = (length, callback) => Array.from({ length }, (_, index) => callback(index));
const findDiagnostic = ({ diagnostics }, code) => diagnostics.find((diagnostic) => diagnostic.code === code);

function createDenseBaskets(basketCount, itemCount, density) {
  const random = createRandom(1);
  return mapRange(basketCount, () => mapRange(itemCount, (item) => item).filter(() => random() < density));
}

function createIndex(baskets, itemCount) {
  const builder = new TransactionsBuilder();
  for (const basket of baskets) {
    for (const item of basket) builder.add(item);
    builder.endBasket();
  }
  return new RuleSearch(builder.build(createItemConditions(mapRange(itemCount, String))), {}, 1).index;
}

describe('the association search', () => {
  const index = createIndex(createDenseBaskets(4000, 40, 0.8), 40);
  const limits = { minCount: 1500, maxLength: Infinity, budget: 1e7 };

  it.each(['frequent', 'closed', 'maximal'])('stops the search for %s itemsets at its work limit', async (kind) => {
    const build = (maxWork) =>
      buildItemsetTree(index, { ...limits, kind, workFactor: maxWork / getWorkLimit(index) }, {});
    const pairWork = index.baskets.projectionLength.reduce((sum, length) => sum + length);
    expect(await build(1.5 * pairWork)).toBeUndefined();
    expect(isDeepStrictEqual(await build(1e9), await build(Infinity))).toBe(true);
  });

  it('moves a task that blocks the calling thread to a worker, with the same result and budget', async () => {
    // The largest tasks report their nodes several times, so the deferred one has some to undo.
    const lowLimits = { ...limits, minCount: 1200 };
    const expected = await buildItemsetTree(index, lowLimits, {});
    const runAssignment = vi.fn(async (assignment) => [...claimTasks(itemsetJob, assignment)]);
    const executor = { threadCount: 1, runAssignment, hasIdleWorker: () => false, hasBusyWorker: () => false };
    let now = Date.now();
    using _clock = vi.spyOn(Date, 'now').mockImplementation(() => {
      now += 1000;
      return now;
    });
    const onProgress = vi.fn();
    const exactLimits = { ...lowLimits, budget: countJoinedItemsets(expected) };
    const tree = await buildItemsetTree(index, exactLimits, { executor, onProgress });
    expect(isDeepStrictEqual(tree, expected)).toBe(true);
    expect(runAssignment).toHaveBeenCalledOnce();
    expect(onProgress).toHaveBeenCalled();
  });

  it('finds an overflow witness only where the itemsets exceed the budget', async () => {
    const baskets = fc.array(fc.subarray([0, 1, 2, 3, 4, 5, 6]), { minLength: 1, maxLength: 12 });
    const options = fc.record({
      minCount: fc.integer({ min: 1, max: 3 }),
      maxLength: fc.integer({ min: 1, max: 7 }),
      budget: fc.nat(40),
    });
    let witnessCount = 0;
    const property = fc.asyncProperty(baskets, options, async (rows, smallLimits) => {
      const smallIndex = createIndex(rows, 7);
      if (!hasOverflowWitness(smallIndex, smallLimits)) return;
      witnessCount++;
      const tree = await buildItemsetTree(smallIndex, { ...smallLimits, budget: 1000 }, {});
      expect(countJoinedItemsets(tree)).toBeGreaterThan(smallLimits.budget);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
    expect(witnessCount).toBeGreaterThan(10);
  });

  it('names a length limit that fits, in a refusal', async () => {
    const baskets = mapRange(3, () => mapRange(150, (item) => `item${item}`));
    const options = { minCount: 1, maxRules: 100_000 };
    await expect(mine(baskets, options)).rejects.toThrow('Try minCount: 1 with maxLength: 2.');
    expect((await mine(baskets, { ...options, maxLength: 2 })).size).toBe(150 * 149);
  });

  it('refuses long rows without a support, and limits the candidates of a summary', async () => {
    const baskets = mapRange(12, () => mapRange(15_000, (item) => `item${item}`));
    await expect(mine(baskets)).rejects.toMatchObject({ code: 'no-support-fits' });
    const { summaryRuleSet } = await analyze(baskets);
    expect(findDiagnostic(summaryRuleSet.info, 'candidate-items-limited').params.itemCount).toBe(15_000);
  });
});

describe('a table of 1,100 numeric columns', () => {
  const random = createRandom(2);
  const rows = mapRange(300, () => mapRange(1100, () => Math.floor(1e5 * random()) / 1000));
  const lines = rows.map((row) => [...row, row[700] > 40 && row[900] > 40 ? 'yes' : 'no']);
  const text = [[...mapRange(1100, (column) => `x${column}`), 'y'], ...lines].join('\n');
  const loadTable = () => readSource(sourceOf('wide.csv', text), { target: 'y' });

  it('is read exactly', async () => {
    const { columns } = await loadTable();
    expect(String(columns.slice(0, -1).map(({ values }) => values))).toBe(
      String(mapRange(1100, (column) => rows.map((row) => row[column]))),
    );
  });

  it('gets its subgroup from screened columns, and no listing', async () => {
    const { ruleSet, summary } = await analyze(await loadTable(), { target: 'y', positive: 'yes' });
    expect(ruleSet.info.notes.join()).toContain('at most 1,000 columns; got 1,100');
    expect(summary[0].antecedent.map(({ column }) => column).sort()).toEqual(['x700', 'x900']);
  });

  it('gets a model and a contrast that name the same columns', async () => {
    const table = await loadTable();
    const model = await fit(table, { target: 'y', maxConditions: 2 });
    expect(Array.from(model, (rule) => rule.text).join()).toMatch(/x700.*x900|x900.*x700/);
    const { itemChanges } = await contrast(table, { group: 'y', minSupport: 0.9 });
    expect(
      itemChanges
        .slice(0, 2)
        .map(({ consequent }) => /x\d+/.exec(consequent[0])[0])
        .sort(),
    ).toEqual(['x700', 'x900']);
  });
});

describe('many classes', () => {
  /** Class `c0` has half of the rows, and `x` determines the class. */
  const createRows = (rowCount, classCount, columnCount) =>
    mapRange(rowCount, (row) => {
      const x = row % 2 ? 0 : (row / 2) % classCount;
      return { x, ...Object.fromEntries(mapRange(columnCount, (column) => [`z${column}`, 'same'])), y: `c${x}` };
    });

  it('share one support in association rules', async () => {
    const random = createRandom(3);
    const rows = createRows(3000, 200, 0).map((row) => ({
      ...row,
      ...Object.fromEntries(mapRange(14, (column) => [`z${column}`, random() < 0.5 ? 'a' : 'b'])),
    }));
    const { info } = await mine(rows, { target: 'y', minConfidence: 0.1 });
    expect(findDiagnostic(info, 'shared-class-threshold').params.count).toBe(200);
  });

  it('get a refusal that names the confidence, if only that excludes the short rules', async () => {
    const baskets = mapRange(100, (row) => [
      ...mapRange(25, (item) => `item${item}`).filter(() => row > 0),
      `c${row % 4}`,
    ]);
    const options = { consequentIn: ['c0'], antecedentLacks: ['c1', 'c2', 'c3'] };
    await expect(mine(baskets, options)).rejects.toThrow('Lower minConfidence.');
    expect((await mine(baskets, { ...options, minConfidence: 0.2 })).size).toBeGreaterThan(0);
  });

  it('are listed for the largest classes, as a partial result', async () => {
    const rules = await intervals(createRows(2000, 500, 19), { target: 'y', nonRedundant: true });
    expect(rules.info.complete).toBe(false);
    expect(findDiagnostic(rules.info, 'classes-limited').params).toMatchObject({ count: 250, total: 500 });
    const classes = new Set(Array.from(rules, ({ consequent }) => consequent[0].value));
    expect([classes.size, classes.has('c0')]).toEqual([250, true]);
  });

  it('get subgroups within a budget of cells', () => {
    expect(countAffordableOutcomes(20_000, 16, 26)).toBeGreaterThanOrEqual(26);
    expect(countAffordableOutcomes(2000, 5000, 100)).toBe(4);
    expect(countAffordableOutcomes(50_000, 20, 1000)).toBe(300);
    expect(countAffordableOutcomes(1e6, 20, 1000)).toBe(200);
  });
});
