import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { mine, read, writeRules } from '../../src/node/index.js';
import { createRuleSet, getRuleSetContent } from '../io/rules/support.js';
import { createTempDirectory } from '../support/cli.js';

const temp = createTempDirectory();
const emptyRules = createRuleSet(9, [], { complete: false, thresholds: { minCount: 5 } });

describe.each([
  ['csv', 'antecedent,consequent,n,na,nb,nab,support,confidence,lift,rulescope\n'],
  ['jsonl', ''],
])('an empty result in %s', (format, expectedText) => {
  const getPaths = (name) => [temp.path(`${name}.${format}`), temp.path(`${name}.${format}.rulescope.json`)];

  test('is a plain empty table, and round-trips with the header beside it', async () => {
    const [path, headerPath] = getPaths('empty');
    await writeRules(emptyRules, path);
    expect(readFileSync(path, 'utf8')).toBe(expectedText);
    const rules = await read(path);
    expect(getRuleSetContent(rules)).toEqual(getRuleSetContent(emptyRules));
    expect([rules.n, rules.info.complete, rules.info.load.format]).toEqual([9, false, format]);
    rmSync(headerPath);
    expect((await read(path, { shape: 'rules' })).info.load.diagnostics[0].code).toBe('empty-rule-file');
  });

  test('loses its header file when rules replace it, but another file of that name is kept', async () => {
    const [path, headerPath] = getPaths('replaced');
    const rules = await mine([['a', 'b']], { minCount: 1 });
    await writeRules(emptyRules, path);
    await writeRules(rules, path);
    expect(existsSync(headerPath)).toBe(false);
    writeFileSync(headerPath, '{"owner":1}');
    await writeRules(rules, path);
    expect(readFileSync(headerPath, 'utf8')).toBe('{"owner":1}');
  });
});
