import { expect, it } from 'vitest';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.js';

const temp = createTempDirectory();
const basketsPath = temp.write('baskets.jsonl', '["jam, apricot","-x","oat"]\n["jam, apricot","-x"]\n["fig"]\n');

function sendRequest(request) {
  const input = typeof request === 'string' ? request : JSON.stringify(request);
  const { status, stdout, stderr } = runCli(['--request'], { input });
  const events = stderr.split('\n').flatMap((line) => (line === '' ? [] : JSON.parse(line)));
  return { status, result: stdout && JSON.parse(stdout), events };
}

const requestMining = (options) => sendRequest({ command: 'mine', arguments: [basketsPath], options });

it('gives the result of the command line, and only coded notes on standard error', () => {
  const options = { min_count: 1, ignore_items: 'jam, apricot', max_length: null, json: true };
  const { status, result, events } = requestMining(options);
  const expected = runCliJson(['mine', basketsPath, '--min-count', 1, '--ignore-items', 'jam\\, apricot']);
  expect([status, result.rules]).toEqual([0, expected.rules]);
  expect(result.load.notes).toEqual([{ code: 'items-ignored', message: expected.load.notes[0] }]);
  expect(events).toEqual([{ type: 'note', ...result.load.notes[0] }]);
});

it.for([
  [{ min_count: 0 }, 'invalid-option', 'min_count must be an integer of at least 1; got 0.'],
  [{ minCount: 1 }, 'unknown-option', expect.stringMatching(/^Unknown option "minCount"\..* min_count, /)],
  [{ output: '-' }, 'output-is-dash', 'To write to standard output, give format="csv" instead of output="-".'],
])('rejects the options %j, in snake_case', ([options, code, message]) => {
  expect(requestMining(options)).toEqual({ status: 2, result: '', events: [{ type: 'UsageError', code, message }] });
});

it.for([
  '',
  'null',
  '{"command":"toString"}',
  '{"command":"mine"}',
  '{"command":"mine","arguments":["-"]}',
  '{"command":"mine","arguments":["a","b"]}',
  '{"command":"mine","arguments":["a"],"options":[]}',
])('rejects the request %j', (request) => {
  expect(sendRequest(request)).toMatchObject({ status: 2, events: [{ code: 'invalid-request' }] });
});

it('names the groups of a contrast', () => {
  const contrastFiles = (names) =>
    sendRequest({ command: 'contrast', arguments: [basketsPath, basketsPath], options: { names, json: true } });
  expect(contrastFiles(['a, b', '../c']).result.groups.map(({ name }) => name)).toEqual(['a, b', '../c']);
  expect(contrastFiles(['a', 'a']).events).toMatchObject([{ code: 'invalid-option' }]);
});
