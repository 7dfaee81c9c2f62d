import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { runCommand } from '../../src/cli/main.js';
import * as exported from '../../src/node/index.js';
import { createTempDirectory } from '../support/cli.js';

const library = { ...exported };
const { RulescopeError, UsageError } = library;
const temp = createTempDirectory();
const paths = {
  baskets: temp.write('baskets.csv', 'oat,rye\noat,rye,fig\noat\nrye,fig\n'),
  table: temp.write('table.csv', 'hue,class\nred,a\nred,a\nblue,b\n'),
  numbers: temp.write('numbers.csv', readFileSync('examples/iris.csv')),
  rules: temp.write('rules.csv', 'antecedent,consequent,n,na,nb,nab\noat,rye,4,3,3,2\n'),
};
const inputs = {};

beforeAll(async () => {
  for (const [name, path] of Object.entries(paths)) inputs[name] = await library.read(path);
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  return () => stderr.mockRestore();
});

/** Returns the class and code of the error that `call` throws or rejects with. */
async function captureError(call) {
  const error = await Promise.try(call).then(
    () => expect.unreachable('The call succeeded.'),
    (reason) => reason,
  );
  return { errorClass: error.constructor, code: error.code };
}

function toArgs(options) {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return value === true ? [flag] : [flag, String(value)];
  });
}

function callLibrary(command, args, options) {
  const run = library[options.itemsets ? 'mineItemsets' : command];
  return command === 'compare' ? run(args, options) : run(...args, options);
}

/** Calls that are invalid whatever the input holds. */
const OPTION_ERRORS = [
  ['mine baskets', { maxLength: 1 }, 'invalid-option'],
  ['mine baskets', { minSupport: 12 }, 'invalid-option'],
  ['mine baskets', { holdout: 1 }, 'invalid-option'],
  ['mine baskets', { holdout: 0 }, 'invalid-option'],
  ['mine baskets', { threads: 0 }, 'invalid-option'],
  ['mine baskets', { minSuport: 0.1 }, 'unknown-option'],
  ['mine baskets', { seed: 2 }, 'missing-required-option'],
  ['mine baskets', { positive: 'a' }, 'missing-required-option'],
  ['mine baskets', { correction: 'holm' }, 'missing-required-option'],
  ['mine baskets', { minSupport: 0.5, minCount: 2 }, 'conflicting-options'],
  ['mine baskets', { alpha: 0.05, correction: 'bh', searchItems: 9 }, 'conflicting-options'],
  ['mine baskets', { minLength: 5, maxLength: 3 }, 'empty-range'],
  ['mine baskets', { antecedentHas: ['oat'], antecedentLacks: ['oat'] }, 'conflicting-antecedent-items'],
  ['mine baskets', { where: 'lift' }, expect.any(String)],
  ['mine baskets', { why: 'oat' }, expect.any(String)],
  ['mine baskets', { by: 'lfit' }, expect.any(String)],
  ['mine baskets', { itemsets: 'closed', top: 3 }, 'inapplicable-option'],
  ['intervals numbers', { target: 'class', top: 2, seed: 2 }, 'missing-required-option'],
  ['intervals numbers', { target: 'class', maxConsequent: 1 }, 'unknown-option'],
  ['analyze baskets', { by: 'lift' }, 'missing-required-option'],
  ['analyze baskets', { resamples: 5 }, 'missing-required-option'],
  ['analyze baskets', { theta: 0.1, thetaAlpha: 0.01 }, 'conflicting-options'],
  ['analyze baskets', { sensitivity: true, curves: '10,5,5,6' }, 'invalid-option'],
  ['compare baskets table', { by: 'lift' }, 'missing-required-option'],
  ['compare baskets', { withSamples: 5, sampleTop: 5 }, 'conflicting-options'],
  ['compare baskets', {}, 'too-few-rule-sets'],
  ['select rules', { searchItems: 9 }, 'missing-required-option'],
  ['select rules', { minSupport: 0.5, minCount: 2 }, 'conflicting-options'],
  ['evaluate rules baskets', { correction: 'bh' }, 'missing-required-option'],
  ['predict rules baskets', { top: 0 }, 'invalid-option'],
];

/** Calls that are invalid for what the input holds. */
const INPUT_ERRORS = [
  ['mine rules', {}, 'expected-data'],
  ['mine baskets', { bins: 3 }, 'inapplicable-option'],
  ['mine table', { target: 'class', bins: 3 }, 'inapplicable-option'],
  ['intervals rules', {}, 'expected-data'],
  ['intervals numbers', {}, 'missing-target'],
  ['analyze baskets', { maxLength: 1 }, 'invalid-option'],
  ['analyze baskets', { maxFpCount: 1 }, 'inapplicable-option'],
  ['analyze numbers', { target: 'class', negate: ['all'] }, 'inapplicable-option'],
  ['analyze rules', { holdout: 0.3 }, 'inapplicable-option'],
  ['compare baskets rules', { maxRules: 100 }, 'inapplicable-option'],
  ['select rules', { cover: true }, 'cover-needs-data'],
  ['predict rules baskets', { otherwise: 'a' }, 'inapplicable-option'],
];

describe('an invalid call', () => {
  it.each([...OPTION_ERRORS, ...INPUT_ERRORS])(
    'fails alike in the command and the library: %s %j',
    async (line, options, code) => {
      const [command, ...names] = line.split(' ');
      const commandError = await captureError(() =>
        runCommand([command, ...names.map((name) => paths[name]), ...toArgs(options)], {}),
      );
      expect(commandError).toEqual({ errorClass: UsageError, code });
      expect(
        await captureError(() =>
          callLibrary(
            command,
            names.map((name) => inputs[name]),
            options,
          ),
        ),
      ).toEqual(commandError);
    },
  );

  it.each(OPTION_ERRORS)('fails before the command reads its input: %s %j', async (line, options, code) => {
    const [command, ...names] = line.split(' ');
    const args = [command, ...names.map((name) => temp.path(`absent-${name}.csv`)), ...toArgs(options)];
    expect(await captureError(() => runCommand(args, {}))).toEqual({ errorClass: UsageError, code });
  });
});

describe('an argument of the wrong type', () => {
  const INVALID_VALUES = [null, 0.5, true, 'text', Symbol('symbol'), [[[]]], Object.create(null)];
  const listValidCalls = ({ baskets, numbers, rules }) => ({
    mine: [baskets, {}],
    mineItemsets: [baskets, {}],
    intervals: [numbers, { target: 'class' }],
    analyze: [rules, {}],
    compare: [[rules, rules], {}],
    select: [rules, {}],
    explain: [rules, 'oat -> rye', {}],
    evaluate: [rules, baskets, {}],
    predict: [rules, baskets, {}],
    rank: [rules, { by: 'lift' }],
    bestUnion: [rules, {}],
    jointDistribution: [rules, { x: 'lift', y: 'support' }],
  });

  /** Returns undefined if `call` succeeds or throws a documented error class, and otherwise the error's text. */
  const findUndocumentedError = (call) =>
    Promise.try(call).then(
      () => undefined,
      (error) => (error instanceof RulescopeError || error instanceof RangeError ? undefined : String(error)),
    );

  it.each(Object.keys(listValidCalls({})))('is never a raw TypeError in %s', async (name) => {
    const args = listValidCalls(inputs)[name];
    for (const index of args.keys()) {
      for (const value of [undefined, ...INVALID_VALUES]) {
        expect(
          await findUndocumentedError(() => library[name](...args.with(index, value))),
          `argument ${index}`,
        ).toBeUndefined();
      }
    }
  });

  it.each([null, 0.5, 'text', []])('is an invalid-argument error as the options: %j', async (options) => {
    expect(await captureError(() => library.mine(inputs.baskets, options))).toEqual({
      errorClass: UsageError,
      code: 'invalid-argument',
    });
  });

  it('is never a raw TypeError as the value of an option', async () => {
    const { analyzeSpecs } = await import('../../src/api/analyze.js');
    for (const name of [...Object.keys(analyzeSpecs), 'signal', 'onProgress']) {
      for (const value of [...INVALID_VALUES, [null], [Symbol('symbol')]]) {
        expect(
          await findUndocumentedError(() => library.analyze(inputs.rules, { [name]: value })),
          name,
        ).toBeUndefined();
      }
    }
  });
});
