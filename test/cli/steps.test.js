import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readReport } from '../../src/api/views/files.js';
import { evaluate, mine, predict, read, writeRules } from '../../src/node/index.js';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.js';
import { describeRules } from '../support/order-lines.js';

const temp = createTempDirectory();
const HEADER = 'Receipt,Sku,Name,Aisle,Shop,Day,Pieces,Price\n';
const formatReceipt = (receipt, shop, day, names) =>
  names
    .map((name) => `${receipt},${name.length},${name},${name === 'rye' ? 'bread' : 'dairy'},${shop},${day},2,1.5\n`)
    .join('');
const sales = temp.write(
  'sales.csv',
  HEADER +
    formatReceipt(1, 'North', '06/07/2024', ['milk', 'rye']) +
    formatReceipt(2, 'North', '06/07/2024', ['butter', 'rye']) +
    formatReceipt(3, 'South', '08/07/2024', ['milk']) +
    formatReceipt(4, 'Online', '08/07/2024', ['milk', 'rye']),
);
// Its many unused rows make the header of a rule file longer than a chunk.
const unusedEdges = Array.from({ length: 5000 }, (_, index) => `"product, number ${index}",other\n`).join('');
const taxonomy = temp.write('taxonomy.csv', `item,parent\nmilk,dairy\nbutter,dairy\nrye,bread\n${unusedEdges}`);
const STEPS = {
  id: 'Receipt',
  item: 'Name,Shop',
  filter: 'Shop!=Online',
  derive: 'weekend(Day)',
  dateFormat: 'dmy',
  value: 'Pieces*Price',
};
const mineSales = (options) => mine((reading) => read(sales, reading), { ...STEPS, minCount: 1, ...options });

describe('rule files', () => {
  it.each(['csv', 'jsonl', 'parquet', 'pmml'])(
    'record the steps in %s, and evaluate repeats them',
    async (extension) => {
      const rules = await mineSales({ taxonomy });
      const path = temp.path(`rules.${extension}`);
      await writeRules(rules, path);
      const evaluated = await evaluate(await read(path), (reading) => read(sales, reading));
      expect([...rules].map(({ text }) => text)).toContain('weekend(Day)=yes → bread');
      expect(describeRules(evaluated)).toEqual(describeRules(rules));
      expect([evaluated.n, evaluated.extras.value]).toEqual([3, rules.extras.value]);
    },
  );

  it('have format version 2 only if they record steps', async () => {
    const getVersion = async (rules) => {
      await writeRules(rules, temp.path('version.parquet'));
      return Number(/"rulescope":(\d+)/.exec(readFileSync(temp.path('version.parquet'), 'latin1'))[1]);
    };
    expect(await getVersion(await mineSales({}))).toBe(2);
    expect(await getVersion(await mine([['a', 'b']], { minCount: 1 }))).toBe(1);
  });

  it('are rejected if their steps are corrupt', async () => {
    await writeRules(await mineSales({}), temp.path('valid.jsonl'));
    const text = readFileSync(temp.path('valid.jsonl'), 'utf8').replace(String.raw`[\"Shop!=Online\"]`, '[1]');
    await expect(read(temp.write('corrupt.jsonl', text))).rejects.toMatchObject({ code: 'corrupt-rule-header' });
  });
});

describe('ignoreItems', () => {
  it('names items that the steps add, and products, whose lines then give no category or value', async () => {
    const rules = await mineSales({
      category: 'Aisle',
      ignoreItems: 'butter,Shop=North,Aisle=bread',
      consequentIn: 'rye',
      maxLength: 2,
    });
    const actual = [...rules].map(({ text, nab }, index) => [text, nab, rules.extras.value[index]]);
    expect(actual.sort()).toEqual([
      ['Aisle=dairy → rye', 1, 6],
      ['milk → rye', 1, 6],
      ['weekend(Day)=yes → rye', 2, 6],
    ]);
  });
});

describe('recorded steps', () => {
  it('give way to the options of evaluate', async () => {
    const rules = await mineSales({});
    const countRows = async (filter) => (await evaluate(rules, (reading) => read(sales, reading), { filter })).n;
    expect([await countRows('Shop=North'), await countRows('')]).toEqual([2, 4]);
  });

  it('name a column that the new data lacks', async () => {
    const lines = [{ Receipt: 1, Name: 'milk', Shop: 'North' }];
    await expect(evaluate(await mineSales({}), lines)).rejects.toMatchObject({
      code: 'missing-recorded-column',
      params: { name: 'Day' },
    });
  });

  it('give a plain basket its categories, and no category or context is suggested', async () => {
    const rules = await mineSales({ category: 'Aisle', antecedentLacks: 'milk,butter' });
    const [{ suggestions }] = await predict(rules, [['butter']]);
    expect(suggestions[0]).toMatchObject({ item: 'rye', rule: { text: 'Aisle=dairy → rye' } });
    expect(suggestions.filter(({ item }) => item.includes('='))).toEqual([]);
  });

  it('derive the columns of a table for every row to predict', async () => {
    const days = ['2024-07-01', '2024-07-02', '2024-07-06', '2024-07-07'];
    const rows = days.map((day, row) => ({ day, city: row % 2 ? 'Paris' : 'Lyon', busy: row > 1 ? 'yes' : 'no' }));
    const steps = { derive: 'weekend(day)', filter: 'day<2024-08', taxonomy: { Paris: 'France', Lyon: 'France' } };
    const rules = await mine(rows, { ...steps, target: 'busy', minCount: 2, minConfidence: 1 });
    const predictions = await predict(rules, [
      { day: '2025-03-01', city: 'Bonn' },
      { day: '2025-03-03', city: 'Lyon' },
    ]);
    expect([...predictions].map(({ prediction }) => prediction)).toEqual(['yes', 'no']);
  });
});

describe('the command', () => {
  const input = [sales, '--id', 'Receipt', '--item', 'Name', '--min-count', 1];

  it('takes repeated options, and lists rules by value', () => {
    const args = [
      '--item',
      'Shop',
      '--filter',
      'Shop!=Online',
      '--filter',
      'Price>0',
      '--category',
      'Aisle',
      '--level',
      1,
    ];
    const { stdout } = runCli(['mine', ...input, ...args, '--value', 'Pieces*Price', '--by', 'value', '--top', 1]);
    expect(stdout).toMatch(/ 12\.00 {2}Aisle=bread → Aisle=dairy\n/);
  });

  it('keeps the filter and the taxonomy out of a report', async () => {
    const [report, args] = [temp.path('report.html'), ['--filter', 'Shop!=Online', '--taxonomy', taxonomy]];
    runCliJson(['analyze', ...input, ...args, '-o', report]);
    const { sets } = await readReport(new File([readFileSync(report)], 'report.html'));
    expect(JSON.stringify(sets)).toContain('rows-filtered');
    expect(JSON.stringify(sets)).not.toMatch(/Online|number 17/);
  });

  it('does not overwrite the taxonomy', () => {
    expect(runCli(['mine', ...input, '--taxonomy', taxonomy, '-o', taxonomy]).stderr).toContain('would overwrite');
  });

  it.each([
    ['--filter', 'a=b'],
    ['--derive', 'year(a)'],
    ['--value', 'a'],
    ['--taxonomy', taxonomy],
    ['--category', 'a'],
    ['--item', 'a,b'],
  ])('refuses %s on Spark, with the reason', (flag, value) => {
    const { status, stderr } = runCli(['spark', sales, '--min-count', 1, '--print-sql', flag, value]);
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(new RegExp(`${flag}.*each executor sees only some rows`)),
    ]);
  });
});
