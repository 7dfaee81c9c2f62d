import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.js';

const temp = createTempDirectory();
temp.write('data.csv', 'oat,rye\noat,rye,fig\noat\nrye,fig\n');
temp.write('table.csv', 'hue,class\nred,a\nred,a\nblue,b\n');

describe('option combinations', () => {
  it.each([
    ['mine data.csv --min-length 5 --max-length 3', /--min-length 5 is more than --max-length 3/],
    ['mine data.csv --top 2 --antecedent-has oat --antecedent-lacks oat', /"oat" is in both/],
    ['analyze data.csv --consequent-in oat --consequent-lacks oat,rye', /excludes all that --consequent-in allows/],
    ['analyze data.csv --by lift', /--by does not apply without --top/],
    ['mine data.csv --max-length 1', /counts both sides/],
    ['mine table.csv --target class --antecedent-has class --top 2', /--antecedent-has names the target "class"/],
    ['mine table.csv --target class --consequent-in hue', /leave no value of the target "class"/],
    ['help mien', /^rulescope: unknown command 'mien'.*Did you mean mine/],
    ['evaluate - -', /read only once/],
    ['demo -o demo.csv', /End the name with \.html/],
  ])('are rejected if they conflict: %s', (line, cause) => {
    const { status, stdout, stderr } = runCli(line.split(' '), { cwd: temp.directory });
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toMatch(cause);
  });

  it('apply a minimum confidence to interval rules', () => {
    const countRules = (...extraArgs) =>
      runCliJson(['intervals', 'examples/iris.csv', '--target', 'class', '--min-support', '80%', ...extraArgs]).rules;
    const confidentCount = countRules('--min-confidence', '95%');
    expect(confidentCount).toBe(countRules('--where', 'confidence>=0.95'));
    expect(confidentCount).toBeLessThan(countRules());
  });

  it("show a study's best rules with their held-out counts", () => {
    const args = 'analyze examples/mushroom.csv --max-length 2 --min-support 20% --holdout 30% --best 1'.split(' ');
    const [{ index, heldOut }] = runCliJson(args).best[0].rules;
    const { stdout } = runCli([...args, '-o', temp.path('rules.jsonl')]);
    const written = JSON.parse(readFileSync(temp.path('rules.jsonl'), 'utf8').split('\n')[index]);
    expect(heldOut).toEqual({ na: written.holdoutNa, nab: written.holdoutNab });
    const confidence = Math.round((100 * heldOut.nab) / heldOut.na);
    expect(stdout.replaceAll(',', '')).toMatch(new RegExp(`held out.*\n.* ${heldOut.na} rows ${confidence}%`));
  });
});
