// Runs every example of the manual, page by page, in a directory that holds nothing but examples/.
// A `text` block directly after an example is its expected output, with standard error interleaved.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cliPath, createTempDirectory, root } from '../support/cli.js';

const temp = createTempDirectory();
const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

mkdirSync(temp.path('node_modules/.bin'), { recursive: true });
symlinkSync(root, temp.path('node_modules/rulescope'));
symlinkSync(cliPath, temp.path('node_modules/.bin/rulescope'));
const env = { ...process.env, PATH: temp.path('node_modules/.bin') + delimiter + process.env.PATH };

/** Installing is tested by the package suite, and Spark by the Spark suite. */
const isForAnotherSuite = (code) => /^(npm|git) |^rulescope spark /m.test(code);

/** Pages whose `text` blocks may follow no example: diagrams, and commands that need data outside the repository. */
const PAGES_WITH_OTHER_TEXT = ['docs/architecture.md', 'docs/paper.md', 'docs/performance.md'];
const EXAMPLE_PATTERN = /^```(?<language>sh|js)\n(?<code>.*?)^```\n(?:\n```text\n(?<output>.*?)^```)?/gms;
const ELLIPSIS_LINE = /^…\n/m;

const extractExamples = (text) =>
  [...text.matchAll(EXAMPLE_PATTERN)]
    .map(({ groups }) => ({ ...groups }))
    .filter(({ code }) => !isForAnotherSuite(code));

/** Returns a pattern for the whole of `output`, in which a line "…" matches one or more lines. */
const createOutputPattern = (output) =>
  new RegExp(`^${output.split(ELLIPSIS_LINE).map(RegExp.escape).join('(?:.*\\n)+?')}$`);

const extractAnchors = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

describe.each([...pages, 'CHANGELOG.md'])('%s', (page) => {
  const text = readFileSync(join(root, page), 'utf8');
  const cwd = temp.path(page.replace('/', '-'));
  mkdirSync(cwd);
  symlinkSync(join(root, 'examples'), join(cwd, 'examples'));

  const examples = extractExamples(text);

  it.for(examples)('runs $code', ({ language, code, output }) => {
    const script = join(cwd, language === 'sh' ? 'example.sh' : 'example.mjs');
    writeFileSync(script, language === 'sh' ? `exec 2>&1\n${code}` : code);
    const [program, ...args] = language === 'sh' ? ['bash', '-e', script] : [process.execPath, script];
    const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8', maxBuffer: 2 ** 28 });
    expect(status, stdout + stderr).toBe(0);
    if (output) expect(stdout, `The manual shows:\n${output}`).toMatch(createOutputPattern(output));
  });

  it.skipIf(PAGES_WITH_OTHER_TEXT.includes(page))('shows no output that is not compared', () => {
    const languages = [...text.matchAll(/^```(\w*)\n.*?^```/gms)].map(([, language]) => language);
    const outputBlocks = languages.filter((language) => !['sh', 'js', 'python', 'r'].includes(language));
    expect(outputBlocks).toHaveLength(examples.filter(({ output }) => output).length);
  });

  it('links only to files and headings that exist', () => {
    const isBroken = ([, file, anchor]) => {
      const target = join(root, file ? dirname(page) : '', file || page);
      return !existsSync(target) || (anchor && !extractAnchors(readFileSync(target, 'utf8')).includes(anchor));
    };
    const links = [...text.matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)];
    expect(links.filter(isBroken).map(([link]) => link)).toEqual([]);
  });
});
