import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const projectRoot = resolve(import.meta.dirname, '..');
export const cliPath = join(projectRoot, 'dist/cli.cjs');

// If this is set, every Node process parses a certificate bundle at start-up, which would distort the timings.
delete process.env.NODE_EXTRA_CA_CERTS;

/** Caches the peer programs and the generated inputs between runs. */
export const cacheDirectory = process.env.RULESCOPE_CACHE ?? join(homedir(), '.cache/rulescope');
mkdirSync(cacheDirectory, { recursive: true });

export const getDataPath = (name) => resolve(projectRoot, process.env.RULESCOPE_DATA ?? '../shared/data', name);
export const getPeerScriptPath = (name) => join(projectRoot, 'bench/peers', name);

/** Installs the peer programs if necessary. Returns the path of `name`, which is `python` or `Rscript`. */
export function installPeerProgram(name) {
  execFileSync('bash', [getPeerScriptPath('install.sh'), join(cacheDirectory, 'peers')], { stdio: 'inherit' });
  return join(cacheDirectory, 'peers/bin', name);
}

/** Returns the path of the cached file `name`, calling `write(path)` to create it on first use. */
export async function getCachedFile(name, write) {
  const [path, tempPath] = [join(cacheDirectory, name), join(cacheDirectory, `${process.pid}-${name}`)];
  if (!existsSync(path)) {
    await write(tempPath);
    renameSync(tempPath, path);
  }
  return path;
}

export function computeMedian(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2;
}

export const computeGeometricMean = (values) =>
  Math.exp(values.reduce((sum, x) => sum + Math.log(x), 0) / values.length);

function timeSingleRun(program, args, expectedStatus) {
  const usageFile = join(cacheDirectory, `usage-${process.pid}.txt`);
  const startTime = performance.now();
  const result = spawnSync('time', ['-q', '-f', '%M', '-o', usageFile, program, ...args.map(String)], {
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
  });
  const seconds = (performance.now() - startTime) / 1000;
  if (result.error) throw new Error('The benchmark needs GNU time.', { cause: result.error });
  if (result.status !== expectedStatus)
    throw new Error(
      `${program} ${args.join(' ')} exited with ${result.status}; expected ${expectedStatus}.\n${result.stderr}`,
    );
  const megabytes = Number(readFileSync(usageFile, 'utf8')) / 1024;
  rmSync(usageFile);
  return { seconds, megabytes, stdout: result.stdout };
}

/**
 * Times up to `runs` processes, stopping after `maxTotalSeconds`. Returns the median wall time and peak memory, and
 * each stdout.
 */
export function timeProcess(program, args, { runs = 5, expectedStatus = 0, maxTotalSeconds = Infinity } = {}) {
  const results = [];
  for (
    let totalSeconds = 0;
    results.length < runs && totalSeconds < maxTotalSeconds;
    totalSeconds += results.at(-1).seconds
  ) {
    results.push(timeSingleRun(program, args, expectedStatus));
  }
  return {
    seconds: computeMedian(results.map((result) => result.seconds)),
    megabytes: computeMedian(results.map((result) => result.megabytes)),
    stdout: results[0].stdout,
    outputs: results.map((result) => result.stdout),
  };
}

export const timeRulescope = (args, options) => timeProcess(process.execPath, [cliPath, ...args], options);

/** Times `runs` calls of `callback` after `warmUps` untimed ones. Returns the median seconds and the last result. */
export async function timeCall(callback, { runs = 5, warmUps = 1 } = {}) {
  const times = [];
  let result;
  for (let run = 0; run < warmUps + runs; run++) {
    const startTime = performance.now();
    result = await callback();
    times.push((performance.now() - startTime) / 1000);
  }
  return { seconds: computeMedian(times.slice(warmUps)), result };
}

/** Prints `rows` as a Markdown table, with non-integers rounded to three significant digits. */
export function printTable(title, rows) {
  const formatCell = (value) =>
    typeof value === 'number'
      ? (Number.isInteger(value) ? value : Number(value.toPrecision(3))).toLocaleString('en', {
          maximumFractionDigits: 6,
        })
      : (value ?? '');
  const columnNames = Object.keys(rows[0]);
  const lines = [
    columnNames,
    columnNames.map(() => '---'),
    ...rows.map((row) => columnNames.map((name) => formatCell(row[name]))),
  ];
  console.log(`\n${title}\n\n${lines.map((line) => `| ${line.join(' | ')} |`).join('\n')}`);
}
