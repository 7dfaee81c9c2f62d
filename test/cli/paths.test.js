import { mkdirSync, openSync, readFileSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createTempDirectory, runCli } from '../support/cli.js';

const temp = createTempDirectory();
const files = {
  'data.csv': 'oat,rye\noat,rye,fig\noat\nrye,fig\n',
  'rules.csv': 'antecedent,consequent,n,na,nb,nab\noat,rye,4,3,3,2\n',
};
for (const [name, text] of Object.entries(files)) temp.write(name, text);
symlinkSync('data.csv', temp.path('link.csv'));
mkdirSync(temp.path('directory.csv'));

const runLine = (line, options) => runCli(line.split(' '), { cwd: temp.directory, ...options });

describe('output paths', () => {
  it('reject a second -o, instead of skipping the first', () => {
    const { status, stderr } = runLine('mine data.csv -o first.csv -o second.jsonl');
    expect(stderr).toMatch(/^rulescope: -o takes one file; got "first.csv", "second.jsonl"/);
    expect(status).toBe(2);
  });

  it.each([
    'mine data.csv -o data.csv',
    'mine data.csv -o link.csv',
    'mine - -o data.csv',
    'analyze data.csv --matrix ./data.csv',
    'compare rules.csv data.csv --graphml data.csv',
    'select rules.csv -o rules.csv',
    'spark baskets --min-count 1 --job-output data.csv --matrix data.csv',
    'predict rules.csv data.csv -o data.csv',
  ])('never replace an input: %s', (line) => {
    const { status, stderr } = runLine(line, { stdio: [openSync(temp.path('data.csv')), 'pipe', 'pipe'] });
    expect(stderr).toMatch(/^rulescope: .* would overwrite the input/);
    expect(status).toBe(2);
    for (const [name, text] of Object.entries(files)) expect(readFileSync(temp.path(name), 'utf8')).toBe(text);
  });

  it.each([
    ['analyze data.csv -o absent/report.html', /there is no directory absent/],
    ['analyze data.csv --matrix directory.csv', /it is a directory/],
    ['analyze data.csv -o out.csv --matrix ./out.csv', /-o and --matrix must name different files/],
    ['select directory.csv -o directory.csv/part-0.parquet', /is in the input directory/],
    ['analyze data.csv --matrix=', /--matrix needs a name/],
  ])('are checked before the input is read: %s', (line, cause) => {
    expect(runLine(line).stderr).toMatch(new RegExp(`^rulescope: .*${cause.source}`));
  });
});
