import { describe, expect, it } from 'vitest';
import { analyze, compare, generate, InputError, mine } from '../../src/index.js';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.js';

const temp = createTempDirectory();
const baskets = [['oat', 'rye'], ['oat', 'rye', 'fig'], ['oat'], ['rye', 'fig']];
const basketsPath = temp.write('baskets.csv', baskets.join('\n'));

describe('analyze', () => {
  it('returns the rules that it studied, and keeps the study plain data', async () => {
    const study = await analyze(baskets, { minCount: 1 });
    expect([...study.ruleSet]).toEqual([...(await mine(baskets, { minCount: 1 }))]);
    expect(study.rules).toBe(study.ruleSet.size);
    const [{ index, nab }] = study.best[0].rules;
    expect(study.ruleSet.nab[index]).toBe(nab);
    expect(Object.keys(structuredClone(study))).not.toContain('ruleSet');
  });

  it('applies nonFinite to the sample of sampleTop and withSamples', async () => {
    const rules = await mine(generate({ transactions: 500, items: 20 }), { minCount: 3 });
    const countSampled = async (nonFinite) => (await analyze(rules, { sampleTop: 20, nonFinite })).rules;
    const paperCount = await countSampled('paper');
    expect(paperCount).not.toBe(await countSampled('pairwise'));
    expect((await compare([rules], { withSamples: 20, nonFinite: 'paper' })).ruleSets[1].rules).toBe(paperCount);
  });

  it('accepts a seed without a holdout, since the study samples', async () => {
    await expect(analyze(baskets, { seed: 2 })).resolves.toHaveProperty('complete', true);
  });

  it('orders a rule file by --by without --top', () => {
    expect(runCli(['analyze', basketsPath, '--by', 'lift', '-o', temp.path('ordered.csv')]).status).toBe(0);
  });

  it('spells options in notes as the library or the command takes them', async () => {
    expect((await analyze(baskets)).info.notes.join()).toMatch(/minCount: 2/);
    const summary = runCliJson(['analyze', basketsPath]);
    expect(summary.notes.join()).toMatch(/--min-count 2/);
    expect(JSON.stringify(summary)).not.toContain('diagnostics');
  });
});

describe('compare', () => {
  it('names the failing input, and keeps the class and code of its error', async () => {
    const { code } = await mine([]).catch((error) => error);
    const error = await compare({ full: baskets, empty: [] }).catch((reason) => reason);
    expect(error).toBeInstanceOf(InputError);
    expect(error).toMatchObject({ code, message: expect.stringMatching(/^empty: /) });
  });
});
