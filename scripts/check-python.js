// Checks the style, the types and the tests of python/, with tools from conda-forge. Arguments go to pytest.
import { spawnSync } from 'node:child_process';
import { installPythonAndR } from '../test/support/conda.js';

const steps = [['ruff', 'check'], ['ruff', 'format', '--check'], ['mypy'], ['pytest', ...process.argv.slice(2)]];
for (const [program, ...args] of steps) {
  const options = { cwd: `${import.meta.dirname}/../python`, stdio: 'inherit' };
  if (spawnSync(installPythonAndR(program), args, options).status !== 0) process.exit(1);
}
