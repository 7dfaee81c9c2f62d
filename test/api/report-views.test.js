// The queries of the page on a report, against the command's results.
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { mine } from '../../src/api/mine.js';
import { resampleSet } from '../../src/api/views/correlation.js';
import { encodeReport, readReport, runFileTask } from '../../src/api/views/files.js';
import { computeRuleCurves } from '../../src/api/views/rule-detail.js';
import { formatExactTerm, searchRules } from '../../src/api/views/search.js';
import { selectSetRules } from '../../src/api/views/selection.js';
import { studySubset } from '../../src/api/views/subsets.js';
import { findConsensusRules, findParetoRules } from '../../src/api/views/top-rules.js';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.js';

const temp = createTempDirectory();
const reportPath = temp.path('report.html');
const openFile = (path) => new File([readFileSync(path)], path.split('/').at(-1));
const readSavedSet = async () => (await readReport(openFile(reportPath))).sets[0];
const getTexts = (rules) => Array.from(rules, ({ text }) => text);

test('a truncated report corrects, ranks and resamples on all the rules, with the options of its command', async () => {
  const flags =
    '--min-support=45% --measures=lift,support,confidence,conviction,cosine --report-rules=100 --consensus=40 --pareto=support,lift --sensitivity --resamples=7 --curves=1000,200,300,150';
  const study = runCliJson(['analyze', 'examples/mushroom.csv', ...flags.split(' '), '-o', reportPath]);
  const set = await readSavedSet();
  expect(set.rules.size).toBeLessThan(study.rules);
  const counts = { n: 1000, na: 200, nb: 300, nab: 150 };
  expect(set.sections).toEqual({ consensus: 40, pareto: ['support', 'lift'], resamples: 7, curves: counts });
  const heldTexts = new Set(getTexts(set.rules));
  const expectHeldRules = ({ rules, excludedCount }, expected, key) => {
    const pickValues = (rule) => [rule.na, rule.nb, rule.nab, rule[key]];
    expect(rules.length).toBeGreaterThan(0);
    expect(rules.map(pickValues)).toEqual(expected.filter(({ text }) => heldTexts.has(text)).map(pickValues));
    expect(rules.length + excludedCount).toBe(expected.length);
  };
  const { measures } = study.consensus;
  expectHeldRules(await findConsensusRules(set, { measures, k: 40 }, {}), study.consensus.rules, 'meanRank');
  const front = await findParetoRules(set, { measures: set.sections.pareto }, {});
  expectHeldRules(front, study.pareto.rules, 'values');
  expect(front.ruleCount).toBe(study.pareto.size);

  const thresholds = { tau: study.correlated.threshold, theta: study.uncorrelated.threshold };
  const resampling = await resampleSet(set, { method: 'pearson', ...thresholds, resamples: 7 }, {});
  expect(resampling.edges).toEqual(study.sensitivity.resampling.edges);
  for (const [index, best] of resampling.best.entries())
    expectHeldRules(best, study.sensitivity.resampling.best[index].rules, 'share');
  expect((await computeRuleCurves(set, { measures, rankingMeasures: measures }, {})).curves.counts).toEqual(counts);

  const { info } = await selectSetRules(set, { alpha: '0.05', correction: 'bonferroni' }, {});
  expect(info.notes[0]).toContain(`for ${study.rules.toLocaleString('en')} tests`);
  await expect(studySubset([set], { kind: 'best', size: 10 }, {})).rejects.toThrow('This report cannot');
});

test('a report of release 0.1.0 refuses to test the redundancy of interval rules, whose boxes it lacks', async () => {
  const [set] = (await readReport(openFile('test/fixtures/release-0.1.0/interval-report.html'))).sets;
  await expect(selectSetRules(set, { nonRedundant: true }, {})).rejects.toMatchObject({
    code: 'unavailable-in-report',
  });
});

describe('a rare item', () => {
  const path = temp.path('rare.csv');
  const rows = Array.from({ length: 200 }, (_, row) => [
    row < 2 ? 'private' : `c${row % 2}`,
    `d${row % 2}`,
    `e${row % 3}`,
  ]);
  const options = { shape: 'basket', negate: 'private', minCount: 20 };
  const flags = ['--shape=basket', '--negate=private', '--min-count=20'];

  test('is in no chart file', async () => {
    writeFileSync(path, rows.join('\n'));
    const { status, stdout } = runCli(['mine', path, ...flags, '--format=csv']);
    expect([status, stdout]).toEqual([0, expect.stringContaining('not private')]);
    runCliJson([
      'analyze',
      path,
      ...flags,
      '--pareto=support,lift',
      '--sensitivity',
      '--resamples=2',
      '--charts',
      temp.path('charts'),
    ]);
    for (const file of globSync(temp.path('charts/*.svg')))
      expect(readFileSync(file, 'utf8'), file).not.toContain('private');
  });

  test('is not in the saved sample of a comparison', async () => {
    writeFileSync(path, rows.join('\n'));
    const { sets } = await runFileTask('analyze', [openFile(path)], options, {});
    const filters = { antecedentHas: 'not private', minAntecedent: '2' };
    const subset = await studySubset(sets, { kind: 'filtered', name: 'sample', filters }, {});
    const { text } = await encodeReport({ kind: 'study', sets: [...sets, subset], state: '' }, {});
    expect(inspect(await readReport(text), { depth: null })).not.toContain('private');
  });
});

test('a quoted search term matches one whole condition', async () => {
  const items = ['ham', 'hamburger meat', 'Ham', 'a, b -> c', '12" pizza'];
  const rules = await mine(
    items.flatMap((item) => [
      [item, 'x'],
      [item, 'x'],
    ]),
    { minCount: 2, minConfidence: 0, keepCase: true },
  );
  for (const item of items) {
    expect(getTexts(searchRules(rules, formatExactTerm(item))).sort()).toEqual([`${item} → x`, `x → ${item}`].sort());
    expect(getTexts(searchRules(rules, `X -> ${formatExactTerm(item)}`))).toEqual([`x → ${item}`]);
  }
  expect(searchRules(rules, 'ham').size).toBe(6);
  expect(getTexts(searchRules(rules, ' 12" piz , pizza => '))).toEqual(['12" pizza → x']);
});
