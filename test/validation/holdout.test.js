import { expect, test } from 'vitest';
import { createRandom } from '../../src/core/random.js';
import { evaluate, intervals, mine, predict, select } from '../../src/index.js';
import { splitRows } from '../../src/validation/holdout-split.js';
import { createTable, listRuleTexts } from '../support/rules.js';

const random = createRandom(11);
const records = Array.from({ length: 300 }, (_, row) => {
  const label = row >= 280 ? null : row % 7 === 0 ? 'rare' : 'common';
  return {
    x: Math.round(20 * random() + (label === 'rare' ? 14 : 0)),
    y: row,
    hue: random() < 0.5 ? 'red' : 'blue',
    label,
  };
});
const table = createTable(records);
const listRowIds = (part) => [...part.columns[1].values];

test('a split is a seeded partition of the labelled rows that holds out the same fraction of each class', () => {
  const { training, heldOut } = splitRows(table, '25%', 'label', 4);
  expect([...listRowIds(training), ...listRowIds(heldOut)].sort((a, b) => a - b)).toEqual(
    listRowIds(table).slice(0, 280),
  );
  const countHeldOut = (label) => listRowIds(heldOut).filter((row) => records[row].label === label).length;
  expect([countHeldOut('rare'), countHeldOut('common'), countHeldOut(null)]).toEqual([10, 60, 0]);
  expect(listRowIds(splitRows(table, 0.25, 'label', 4).heldOut)).toEqual(listRowIds(heldOut));
  expect(listRowIds(splitRows(table, 0.25, 'label', 5).heldOut)).not.toEqual(listRowIds(heldOut));
});

test('every row is as likely to be held out as any other', () => {
  const holdoutCounts = new Array(10).fill(0);
  const small = createTable(records.slice(0, 10));
  for (let seed = 0; seed < 2000; seed++)
    for (const row of listRowIds(splitRows(small, 0.3, undefined, seed).heldOut)) holdoutCounts[row]++;
  // 600 are expected, with a standard deviation of 20.
  expect(holdoutCounts.filter((count) => Math.abs(count - 600) > 80)).toEqual([]);
});

test.each([
  ['mine', mine, { minCount: 3, minConfidence: 0.3 }],
  ['intervals', intervals, { minCount: 10, modalities: 5 }],
])('%s with a holdout equals mining on one part and testing on the other', async (_, miner, thresholds) => {
  const options = { target: 'label', nonRedundant: true, ...thresholds };
  const { training, heldOut } = splitRows(table, 0.4, 'label', 9);
  const mined = await miner(training, options);
  const recounted = await evaluate(mined, heldOut);

  const scored = await miner(table, { ...options, holdout: 0.4, seed: 9 });
  expect([...scored]).toEqual([...mined]);
  expect([...scored.extras.holdoutNab]).toEqual([...recounted.nab]);
  expect([...scored.extras.holdoutConfidence]).toEqual([...recounted].map(({ na, nab }) => nab / na));

  const tested = await miner(table, { ...options, holdout: 0.4, seed: 9, alpha: 0.05 });
  const confirmed = await select(recounted, { alpha: 0.05, correction: 'holm' });
  expect(tested.size).toBeGreaterThan(0);
  expect(tested.size).toBeLessThan(mined.size);
  expect(listRuleTexts(tested)).toEqual(listRuleTexts(confirmed));
  expect(tested.extras.pAdjusted).toEqual(confirmed.extras.pAdjusted);
});

test('a holdout of no rows or of all is rejected', async () => {
  await expect(mine(table, { holdout: 1 })).rejects.toThrow(/above 0 and below 1/);
  await expect(mine(table, { holdout: 0.001 })).rejects.toThrow(/less than one row/);
});

test('a search for the top rules gives the same result with why, and explains a rule that it pruned', async () => {
  const baskets = [...Array(6).fill(['a', 'b', 'c']), ...Array(4).fill(['a', 'c']), ...Array(9).fill(['d']), ['b']];
  const options = { top: 1, nonRedundant: true };
  const explained = await mine(baskets, { ...options, why: 'b and a -> c' });
  expect(listRuleTexts(explained)).toEqual(listRuleTexts(await mine(baskets, options)));
  expect(explained.info.notes.at(-1)).toMatch(/fails nonRedundant: .* more general rule \[a → c\], 100% \(10 of 10\)/);
  expect((await mine(baskets, { ...options, why: 'b -> c' })).info.notes.at(-1)).toMatch(/fails top:/);
});

test('why accepts arbitrary bounds', async () => {
  const rows = records.filter(({ x, hue, label }) => label && x > 12.5 && x <= 30 && hue === 'red').length;
  const { notes } = (
    await intervals(table, { target: 'label', top: 1, why: '12.5 < x <= 30 and hue=red -> label=rare' })
  ).info;
  expect(notes.at(-1)).toContain(`Its antecedent holds in ${rows} rows`);
});

test('a rule that the search did not produce is explained from the data', async () => {
  const baskets = [['a', 'b'], ['a', 'b'], ['a', 'c'], ['a'], ['a']];
  const { notes } = (await mine(baskets, { minCount: 2, why: 'a -> c' })).info;
  expect(notes.at(-1)).toMatch(
    /not among.*holds in 5 rows.*minCount: it holds in 1 row.*minConfidence: its confidence, 20%/,
  );
});

test.each([
  ['mine', mine, { minCount: 3, minConfidence: 0.3 }],
  ['intervals', intervals, { minCount: 10, modalities: 5 }],
])('%s takes thresholds on the held-out scores, and gives an accuracy only without them', async (_, miner, limits) => {
  const options = { target: 'label', holdout: 0.4, ...limits };
  const all = await miner(table, { ...options, where: 'lift>1' });
  const kept = await miner(table, { ...options, where: ['lift>1', 'holdoutLift>1.1'] });
  expect(listRuleTexts(kept)).toEqual(listRuleTexts(all.filter((rule) => all.extras.holdoutLift[rule] > 1.1)));
  expect(kept.size).toBeLessThan(all.size);

  const { accuracy } = await predict(all, splitRows(table, 0.4, 'label').heldOut);
  const parseAccuracy = ({ info }) => /accuracy of ([\d.]+)% on the held-out/.exec(info.notes.join())?.[1];
  expect(Number(parseAccuracy(all))).toBeCloseTo(100 * accuracy.accuracy, 0);
  expect(parseAccuracy(kept)).toBeUndefined();
  expect(all.info.notes).toContain('Excluded 20 rows with no "label" (the first is data row 281).');
});
