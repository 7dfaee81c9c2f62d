// Four SQL engines for the reference suite. The servers come from conda-forge, and listen on loopback only.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { promisify } from 'node:util';
import { vi } from 'vitest';
import { installProgram } from './conda.js';
import { runDuckDb } from './duckdb.js';

const HOST = '127.0.0.1';
const isRoot = process.getuid() === 0;
const getMySqlPath = (name) => installProgram('mysql', ['mysql-server', 'mysql-client'], name);
const parseRows = (output) => (output.match(/.+/g) ?? []).map((line) => line.split('\t'));

async function findFreePort() {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/**
 * Returns the command line of the PostgreSQL program `name`. It does not run as root, so root runs it as `nobody`. That
 * user may have no access to the cache, so the programs are then installed in `directory`.
 */
function getPostgresCommand(directory, name, args) {
  const path = installProgram(isRoot ? join(directory, 'prefix') : 'postgresql', ['postgresql'], name);
  return isRoot ? ['setpriv', ['--reuid=nobody', '--regid=nogroup', '--clear-groups', path, ...args]] : [path, args];
}

/** Starts the server `command`, and resolves once the client `clientCommand` can run a query. */
async function startServer(command, clientCommand, directory) {
  const server = spawn(...command, { cwd: directory, stdio: 'ignore' });
  const closed = once(server, 'close');
  const query = (statements) =>
    parseRows(
      execFileSync(...clientCommand, {
        cwd: directory,
        input: statements.join(';\n'),
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    );
  const stop = async () => {
    server.kill();
    await closed;
    rmSync(directory, { recursive: true, force: true });
  };
  try {
    await vi.waitFor(() => query(['SELECT 1']), { timeout: 120_000, interval: 250 });
  } catch (error) {
    await stop();
    throw error;
  }
  return { query, stop };
}

async function startPostgres() {
  const directory = mkdtempSync(join(tmpdir(), 'rulescope-postgres-'));
  if (isRoot) execFileSync('chown', ['nobody', directory]);
  const initArgs = ['-D', 'data', '-U', 'test', '-A', 'trust', '-E', 'UTF8', '--locale=C', '--no-sync'];
  await promisify(execFile)(...getPostgresCommand(directory, 'initdb', initArgs), { cwd: directory });
  const port = String(await findFreePort());
  // A session in another time zone than UTC exposes literals that lack an offset.
  const serverArgs = ['-D', 'data', '-h', HOST, '-p', port, '-k', '', '-F', '-c', 'timezone=JST-9'];
  const clientArgs = ['-XqAt', '-F', '\t', '-v', 'ON_ERROR_STOP=1', '-h', HOST, '-p', port, '-U', 'test', 'postgres'];
  return startServer(
    getPostgresCommand(directory, 'postgres', serverArgs),
    getPostgresCommand(directory, 'psql', clientArgs),
    directory,
  );
}

async function startMySql() {
  const directory = mkdtempSync(join(tmpdir(), 'rulescope-mysql-'));
  const commonArgs = [
    ...['--no-defaults', `--datadir=${directory}`, ...(isRoot ? ['--user=root'] : [])],
    ...['--innodb-flush-method=nosync', '--innodb-doublewrite=OFF', '--skip-log-bin', '--performance-schema=OFF'],
  ];
  await promisify(execFile)(getMySqlPath('mysqld'), [...commonArgs, '--initialize-insecure']);
  const portArg = `--port=${await findFreePort()}`;
  const serverArgs = [...commonArgs, `--bind-address=${HOST}`, portArg, '--socket=mysql.sock', '--mysqlx=OFF'];
  const clientArgs = [
    ...['--no-defaults', '-NBr', '-h', HOST, portArg, '-u', 'root', '--default-character-set=utf8mb4'],
    '--init-command=CREATE DATABASE IF NOT EXISTS test',
  ];
  const [command, clientCommand] = [
    [getMySqlPath('mysqld'), serverArgs],
    [getMySqlPath('mysql'), clientArgs],
  ];
  const { query, stop } = await startServer(command, clientCommand, directory);
  return { query: (statements) => query(['USE test', ...statements]), stop };
}

function querySqlite(statements) {
  using database = new DatabaseSync(':memory:');
  return statements.flatMap((statement) => database.prepare(statement).all()).map((row) => Object.values(row));
}

const queryDuckDbRows = (statements) =>
  parseRows(runDuckDb(statements.join(';\n'), ['-list', '-noheader', '-separator', '\t']));

/**
 * The function that starts each engine. Its result has `stop()`, and `query(statements)`, which returns the rows of all
 * statements as arrays. Only the servers keep tables between calls.
 */
export const ENGINE_STARTERS = {
  DuckDB: async () => ({ query: queryDuckDbRows, stop() {} }),
  SQLite: async () => ({ query: querySqlite, stop() {} }),
  PostgreSQL: startPostgres,
  MySQL: startMySql,
};
