import { expect, test } from 'vitest';
import { createRandom } from '../../src/core/random.js';
import { conditionText, intervals, mine } from '../../src/index.js';

const RUN_COUNT = 200;
const alpha = 0.05;

/** Twelve independent items. With `isPlanted`, "x" and "y" together imply "z" with probability 0.9. */
function generateBaskets(seed, isPlanted) {
  const random = createRandom(seed);
  return Array.from({ length: 400 }, () => {
    const basket = [...'abcdefghixyz'].filter(() => random() < 0.3);
    return isPlanted && basket.includes('x') && basket.includes('y') && random() < 0.9 ? [...basket, 'z'] : basket;
  });
}

/** Three attributes independent of the label. With `isPlanted`, a box on two of them is 95% "yes". */
function generateRecords(seed, isPlanted) {
  const random = createRandom(seed);
  return Array.from({ length: 160 }, () => {
    const [u, v, w] = [random(), random(), random()];
    const probability = !isPlanted ? 0.4 : u > 0.4 && v < 0.6 ? 0.95 : 0.1;
    return { u, v, w, label: random() < probability ? 'yes' : 'no' };
  });
}

const isPlantedItemRule = ({ antecedent, consequent }) =>
  `${antecedent.map(conditionText).sort()} ${consequent.map(conditionText)}` === 'x,y z';
const isPlantedBox = ({ antecedent, consequent: [{ value }] }) =>
  value === 'yes' &&
  antecedent.some(({ column, lower }) => column === 'u' && Math.abs(lower - 0.4) < 0.15) &&
  antecedent.some(({ column, upper }) => column === 'v' && Math.abs(upper - 0.6) < 0.15);

const miners = [
  [
    'association rules',
    (data, options) => mine(data, { minCount: 4, minConfidence: 0.3, ...options }),
    generateBaskets,
    isPlantedItemRule,
  ],
  [
    'interval rules',
    (data, options) => intervals(data, { target: 'label', minCount: 6, maxFpRate: 0.15, modalities: 6, ...options }),
    generateRecords,
    isPlantedBox,
  ],
];

async function countRunsWithMatch(runCount, mineWithSeed, isMatch = () => true) {
  let matchCount = 0;
  for (let seed = 1; seed <= runCount; seed++) if ([...(await mineWithSeed(seed))].some(isMatch)) matchCount++;
  return matchCount;
}

for (const [name, miner, generateData, isPlantedRule] of miners) {
  test(`${name}: on independent data the default correction reports a rule in at most 5% of runs`, async () => {
    expect(await countRunsWithMatch(RUN_COUNT, (seed) => miner(generateData(seed), { alpha }))).toBeLessThanOrEqual(
      alpha * RUN_COUNT,
    );
  });

  test(`${name}: a test on held-out rows also reports a rule in at most 5% of runs`, async () => {
    const mineWithSeed = (seed) => miner(generateData(seed), { alpha, holdout: 0.5, seed, top: 10 });
    expect(await countRunsWithMatch(RUN_COUNT, mineWithSeed)).toBeLessThanOrEqual(alpha * RUN_COUNT);
  });

  test(`${name}: with no correction nearly every run reports one`, async () => {
    expect(
      await countRunsWithMatch(20, (seed) => miner(generateData(seed), { alpha, correction: 'none' })),
    ).toBeGreaterThanOrEqual(18);
  });

  test(`${name}: a planted rule is found`, async () => {
    expect(
      await countRunsWithMatch(20, (seed) => miner(generateData(seed, true), { alpha }), isPlantedRule),
    ).toBeGreaterThanOrEqual(18);
  });
}
