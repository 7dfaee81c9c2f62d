import { readFileSync, writeFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { contrast, fit, predict, writeReport } from '../../../dist/node.js';
import { readReport, runFileTask } from '../../../src/api/views/files.js';
import { scoreRow } from '../../../src/api/views/score-row.js';
import { createRandom } from '../../../src/core/random.js';
import { createTempDirectory, runCli, runCliJson } from '../../support/cli.js';

const temp = createTempDirectory();
const reportPath = temp.path('report.html');
const openFile = (path) => new File([readFileSync(path)], path.split('/').at(-1));
const openReport = () => readReport(openFile(reportPath));
const dumpReport = async () => inspect(await openReport(), { depth: null, maxArrayLength: null });

/** The outcome depends on the city and the age. Each private label has two rows. */
const random = createRandom(3);
const records = Array.from({ length: 900 }, (_, row) => {
  const cityIndex = row % 9;
  const age = 20 + Math.floor(50 * random());
  const probability = row < 12 ? 1 : (cityIndex % 2 ? 0.7 : 0.05) + (age > 50 ? 0.25 : 0);
  return {
    city: row < 12 ? `private city ${row >> 1}` : `city ${cityIndex}`,
    age,
    region: row < 2 ? 'private region' : cityIndex % 2 && age > 50 ? 'north' : random() < 0.5 ? 'north' : 'south',
    outcome: random() < probability ? 'yes' : 'no',
  };
});
const dataPath = temp.path('people.csv');
const writeRecords = (rows) =>
  writeFileSync(
    dataPath,
    [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.join(',')).join('\n'),
  );
const toRow = (record) => Object.fromEntries(Object.entries(record).map(([name, value]) => [name, String(value)]));

describe('a model', () => {
  test('scores a row as predict does, in the page and in its report', async () => {
    writeRecords(records);
    const { model: info } = runCliJson(['fit', dataPath, '--target', 'outcome', '-o', reportPath]);
    const expected = await predict(await fit(records, { target: 'outcome' }), records);
    const live = await runFileTask('fit', [openFile(dataPath)], { target: 'outcome' }, {});
    for (const result of [live, await openReport()]) {
      expect(result.model.info.model).toEqual(info);
      for (let index = 12; index < 60; index++) {
        const { prediction } = await scoreRow(result, { row: toRow(records[index]) }, {});
        expect(prediction.probabilities).toEqual(expected.at(index).probabilities);
      }
      await expect(scoreRow(result, { row: { age: 'old' } }, {})).rejects.toMatchObject({ code: 'invalid-number' });
    }
  });

  test('has no rare label in its report, which never gives another score for one', async () => {
    const rows = [...records, ...records.slice(20, 23).map((record) => ({ ...record, outcome: 'private class' }))];
    writeRecords(rows);
    runCliJson(['fit', dataPath, '--target', 'outcome', '-o', reportPath]);
    expect(await dumpReport()).not.toContain('private');
    const expected = await predict(await fit(rows, { target: 'outcome' }), rows);
    const score = await scoreRow(await openReport(), { row: toRow(rows[0]) }, {}).catch((error) => error);
    if (score.code !== 'unavailable-in-report')
      expect(score.prediction.probabilities.yes).toBe(expected.at(0).probabilities.yes);
    runCliJson(['fit', dataPath, '--target', 'outcome', '-o', reportPath, '--keep-small-rules']);
    expect(await dumpReport()).toContain('private class');
  });

  test('of items scores a basket as predict does, unless its report excludes a rule that could apply', async () => {
    const baskets = records.map((_, row) => {
      const items = Array.from({ length: 10 }, (_, item) => item).filter(
        (item) => random() < (item % 2 === row % 2 ? 0.6 : 0.2),
      );
      return [...items.map((item) => `item ${item}`), ...(row < 2 ? ['private item'] : [])];
    });
    const model = await fit(baskets);
    await writeReport(reportPath, { name: 'baskets', model }, { keepSmallRules: true });
    const row = ['item 1', 'item 3'];
    const { prediction } = await scoreRow(await openReport(), { row }, {});
    expect(prediction.suggestions).toEqual((await predict(model, [row])).at(0).suggestions);
    expect((await writeReport(reportPath, { name: 'baskets', model })).join()).toContain('fewer than 5 rows');
    expect(await dumpReport()).not.toContain('private');
    const saved = await openReport();
    const listScores = ({ suggestions }) => suggestions.map(({ item, score }) => [item, score]);
    const outcomes = new Set();
    for (const basket of [['private item'], ...saved.inputs[0].values.map((item) => [item])]) {
      const score = await scoreRow(saved, { row: basket }, {}).catch((error) => error);
      outcomes.add(score.code);
      if (!score.code)
        expect(listScores(score.prediction)).toEqual(listScores((await predict(model, [basket, row])).at(0)));
    }
    expect(outcomes).toEqual(new Set([undefined, 'unavailable-in-report']));
  });
});

describe('a contrast', () => {
  test('is the same in the page and in the command, and its report lacks the small groups', async () => {
    writeRecords(records);
    const expected = runCliJson(['contrast', dataPath, '--group', 'region', '-o', reportPath]);
    expect(expected.itemChanges.length).toBeGreaterThan(0);
    const live = await runFileTask('contrast', [openFile(dataPath)], { group: 'region' }, {});
    expect(JSON.parse(JSON.stringify(live.contrast.itemChanges))).toEqual(expected.itemChanges);
    const saved = await openReport();
    expect(saved.contrast.itemChanges.map(({ groups }) => groups)).toEqual(
      expected.itemChanges.map(({ groups: { north, south } }) => ({ north, south })),
    );
    expect(saved.omissions.join()).toContain('excludes 1 group');
    expect(await dumpReport()).not.toContain('private');
  });

  test('is written by the library, in a format version that older pages reject', async () => {
    const result = await contrast(records, { group: 'outcome' });
    expect(await writeReport(reportPath, { name: 'people', contrast: result })).toEqual([]);
    expect((await openReport()).contrast.differences).toEqual(result.differences);
    expect(readFileSync(reportPath, 'utf8')).toContain('id="report">rulescope-report-3:');
    await expect(writeReport(reportPath, { name: 'people', model: result })).rejects.toThrow('content');
    expect(runCli(['contrast', dataPath, '--group', 'region', '--keep-small-rules']).status).toBe(2);
  });
});
