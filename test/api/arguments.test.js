import { expect, it } from 'vitest';
import { mine, writeReport, writeRules } from '../../src/node/index.js';
import { createTempDirectory } from '../support/cli.js';

const temp = createTempDirectory();
const baskets = [['oat', 'rye'], ['oat', 'rye'], ['oat']];

it('says what a function takes when data and rules are mixed up', async () => {
  const rules = await mine(baskets);
  await expect(mine(rules)).rejects.toThrow(/rules, not data/);
  await expect(writeRules(baskets, temp.path('rules.csv'))).rejects.toThrow(/first argument must be rules/);
  for (const sets of [rules, [rules], []]) {
    await expect(writeReport(temp.path('report.html'), sets)).rejects.toThrow(/a list such as/);
  }
});
