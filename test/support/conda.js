import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { cacheDirectory } from '../../bench/harness.js';

/** Returns the path of `program`. On first use, installs conda-forge's `packages` into `environment`, a path from RULESCOPE_CACHE. */
export function installProgram(environment, packages, program) {
  const prefix = resolve(cacheDirectory, environment);
  const executablePath = join(prefix, 'bin', program);
  if (!existsSync(executablePath)) {
    const args = ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages];
    execFileSync('micromamba', args, { stdio: ['ignore', 2, 2] });
  }
  return executablePath;
}

/** Python 3.14 is the latest for which conda-forge has pandas and Polars. */
const PYTHON_AND_R_PACKAGES = [
  ...['python=3.14', 'pandas', 'polars', 'pyarrow', 'openpyxl', 'mlxtend'],
  ...['pip', 'hatchling', 'pytest', 'ruff', 'mypy', 'pandas-stubs'],
  ...['r-base=4.5', 'r-arules', 'r-arrow', 'r-jsonlite'],
];

/** Returns the path of `program` in the one environment that the tests of Python and R share. */
export const installPythonAndR = (program) => installProgram('python-r', PYTHON_AND_R_PACKAGES, program);
