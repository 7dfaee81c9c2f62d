// DuckDB's command from conda-forge, installed into RULESCOPE_CACHE on first use. For the reference suite.
import { execFileSync } from 'node:child_process';
import { installProgram } from './conda.js';

/** Runs the statements of `sql` in a new in-memory database, and returns their output in the mode that `flags` set. */
export function runDuckDb(sql, flags) {
  const executablePath = installProgram('duckdb', ['duckdb-cli'], 'duckdb');
  return execFileSync(executablePath, [...flags, '-bail'], { input: sql, encoding: 'utf8', maxBuffer: 2 ** 30 });
}

/** Like `runDuckDb`. One of the statements must return rows, which become objects. */
export function queryDuckDb(sql) {
  const output = runDuckDb(sql, ['-json']);
  return output.trim() === '' ? [] : JSON.parse(output);
}
