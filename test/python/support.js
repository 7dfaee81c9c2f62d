import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cliPath, createTempDirectory, root } from '../support/cli.js';
import { installPythonAndR } from '../support/conda.js';

/** Creates a directory outside the checkout with examples/, in which programs run with the command on PATH. */
export function createWorkspace() {
  const temp = createTempDirectory();
  symlinkSync(cliPath, temp.path('rulescope'));
  symlinkSync(join(root, 'examples'), temp.path('examples'));
  const PATH = temp.directory + delimiter + process.env.PATH;
  const runProgram = (program, args, variables) => {
    const env = { ...process.env, RULESCOPE_COMMAND: '', LC_ALL: 'C.UTF-8', PATH, ...variables };
    const options = { cwd: temp.directory, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 };
    return execFileSync(installPythonAndR(program), args, options);
  };
  return {
    ...temp,
    runProgram,
    runPython: (code, variables) => runProgram('python', ['-c', code], variables),
    runR: (code) => runProgram('Rscript', ['--vanilla', temp.write('script.R', code)]),
  };
}

/** Returns the manual's blocks of `language` as one script. */
export function readManualCode(language) {
  const text = readFileSync(join(root, 'docs/python-and-r.md'), 'utf8');
  const blocks = [...text.matchAll(/^```(\w+)\n(.*?)^```/gms)].filter((block) => block[1] === language);
  return blocks.map((block) => block[2]).join('\n');
}
