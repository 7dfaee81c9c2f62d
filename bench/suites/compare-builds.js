// RULESCOPE_BASELINE=DIRECTORY npm run bench -- compare-builds
// Times this build against another built checkout of Rulescope, and verifies that both give the same results.
// RULESCOPE_ROUNDS sets the number of timed runs per build, and RULESCOPE_JOBS filters the jobs by a regular expression.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import {
  cacheDirectory,
  computeGeometricMean,
  computeMedian,
  getDataPath,
  printTable,
  projectRoot,
  timeProcess,
} from '../harness.js';

/** A job whose time ratio exceeds this is marked as slower. */
const MAX_TIME_RATIO = 1.05;
/** A job under this many seconds gets three times the rounds, because its relative noise is larger. */
const SHORT_JOB_SECONDS = 0.25;
/** JSON keys that hold prose or timings, and are not compared. */
const IGNORED_KEYS = new Set(['notes', 'diagnostics', 'rewards', 'remark', 'seconds']);
/** By extension, the metadata of a rule file that can contain prose. */
const METADATA_PATTERNS = {
  '.csv': /,(?:"\{""rulescope"".*|rulescope|v3[\w-]*|)$/gm,
  '.jsonl': /^\{"rulescope".*\n|,"rulescope":.*(?=\}$)/gm,
  '.pmml': /<Header>.*?<\/Header>/s,
  '.sql': /^--.*\n/gm,
};

const GROCERIES = 'basket/groceries.csv';
const ADULT = 'fimi/adult.dat --min-count 98 --min-confidence 0.8';
const MUSHROOM = 'fimi/mushroom.dat --min-count 813 --min-confidence 0.9';
const RETAIL = 'fimi/retail.dat --min-count 9';
const QUEST = 'fimi/T10I4D100K.dat';
const EXPORT = 'fimi/adult.dat --min-count 400 --min-confidence 0.8';
const VERTEBRAL = 'numeric/vertebral-2c.csv --target class --positive Normal';

/**
 * A job is a command line, in which a path with a directory is a public data file. `read FILE` calls the library's
 * `read`, and RULES is a rule file that the baseline mines from QUEST.
 */
const JOBS = {
  'start-up: --version': '--version',
  'start-up: mine Groceries': `mine ${GROCERIES}`,
  'start-up: analyze Groceries': `analyze ${GROCERIES}`,
  'start-up: intervals iris': 'intervals numeric/iris.csv --target class',
  'read: FIMI': 'read fimi/retail.dat',
  'read: basket CSV': `read ${GROCERIES}`,
  'read: table CSV': 'read table/AdultUCI.csv',
  'read: ARFF': 'read arff/supermarket.arff',
  'mine: mushroom': `mine ${MUSHROOM}`,
  'mine: adult': `mine ${ADULT}`,
  'mine: retail': `mine ${RETAIL}`,
  'mine: class rules': 'mine table/AdultUCI.csv --target income --min-count 33',
  'mine: top 100': 'mine fimi/adult.dat --top 100 --by leverage -o rules.jsonl',
  'itemsets: frequent': `mine ${QUEST} --min-count 10 --itemsets frequent`,
  'itemsets: closed': 'mine fimi/adult.dat --min-count 98 --itemsets closed',
  'itemsets: maximal': 'mine fimi/chess.dat --min-count 1400 --itemsets maximal -o itemsets.jsonl',
  'intervals: thresholds, vertebral': `intervals ${VERTEBRAL} --min-count 10 --max-fp-rate 10% --modalities 10`,
  'intervals: thresholds, pima':
    'intervals numeric/pima.csv --target class --positive 1 --min-count 27 --max-fp-rate 10% --modalities 5',
  'intervals: top 100': 'intervals numeric/pima.csv --target class --top 100 --modalities 10 -o rules.jsonl',
  'intervals: default': 'intervals table/AdultUCI.csv --target income -o rules.jsonl',
  'analyze: mushroom': `analyze ${MUSHROOM}`,
  'analyze: adult': `analyze ${ADULT} --best 3`,
  'analyze: Spearman': `analyze ${RETAIL} --method spearman`,
  'analyze: Kendall': `analyze ${RETAIL} --method kendall`,
  'analyze: wine': 'analyze numeric/wine.csv --target class --best 3',
  'select: --non-redundant': `mine ${ADULT} --non-redundant`,
  'select: --alpha': `mine ${ADULT} --alpha 0.01 --correction holm`,
  'select: --where, --top': `mine ${ADULT} --where lift>=1.2 --top 1000 --by conviction -o rules.jsonl`,
  'select: --cover': 'mine table/AdultUCI.csv --target income --min-count 326 --cover -o rules.jsonl',
  ...Object.fromEntries(
    ['csv', 'jsonl', 'parquet', 'pmml', 'sql'].map((format) => [
      `write: ${format}`,
      `mine ${EXPORT} -o rules.${format}`,
    ]),
  ),
  'write: report': `analyze ${RETAIL} -o report.html`,
  evaluate: `evaluate RULES ${QUEST}`,
};

/** Returns the arguments of `node` that run `commandLine` with the build in `buildDirectory`. */
function createNodeArgs(commandLine, buildDirectory, outputDirectory, rulesPath) {
  const args = commandLine.split(' ').map((word, index, words) => {
    if (word === 'RULES') return rulesPath;
    if (words[index - 1] === '-o') return join(outputDirectory, word);
    return word.includes('/') ? getDataPath(word) : word;
  });
  if (args[0] === 'read') return [join(projectRoot, 'bench/read-once.js'), args[1], buildDirectory];
  return [join(buildDirectory, 'dist/cli.cjs'), ...args, ...(args[0] === '--version' ? [] : ['--json'])];
}

/** Returns a hash of the rules or itemsets in the file at `path`. A report embeds the page's code, so it has none. */
async function hashOutputFile(path) {
  const extension = extname(path);
  if (extension === '.html') return undefined;
  const hash = createHash('sha256');
  if (extension === '.parquet') {
    for (const row of await parquetReadObjects({ file: await asyncBufferFromFile(path) })) {
      hash.update(JSON.stringify(row, (_key, value) => (typeof value === 'bigint' ? String(value) : value)));
    }
  } else hash.update(readFileSync(path, 'utf8').replace(METADATA_PATTERNS[extension], ''));
  return hash.digest('hex');
}

/** Runs `args` once. Returns the seconds, and the JSON summary and output file hash that the builds must agree on. */
async function captureResult(args) {
  const { seconds, stdout } = timeProcess(process.execPath, args, { runs: 1 });
  const summary = args.includes('--version')
    ? undefined
    : JSON.parse(stdout, (key, value) => (IGNORED_KEYS.has(key) ? undefined : value));
  const fileHash = args.includes('-o') ? await hashOutputFile(args[args.indexOf('-o') + 1]) : undefined;
  return { seconds, result: { summary, fileHash } };
}

/** Returns the path of the first value that differs between `actual` and `expected`, or undefined if they are equal. */
function findDifference(actual, expected, path = '') {
  if (Object.is(actual, expected)) return undefined;
  if (![actual, expected].every((value) => typeof value === 'object' && value !== null)) return path;
  for (const key of new Set([...Object.keys(expected), ...Object.keys(actual)])) {
    const difference = findDifference(actual[key], expected[key], path ? `${path}.${key}` : key);
    if (difference) return difference;
  }
  return undefined;
}

/** Returns the table row of one job. The run that captures each result also warms the file cache, and is not counted. */
async function compareJob(name, currentArgs, baselineArgs, roundCount) {
  const expected = await captureResult(baselineArgs);
  const actual = await captureResult(currentArgs);
  const difference = findDifference(actual.result, expected.result);
  const builds = [currentArgs, baselineArgs].map((args) => ({ args, timings: [] }));
  for (let round = 0; round < roundCount * (expected.seconds < SHORT_JOB_SECONDS ? 3 : 1); round++) {
    // The order alternates, so that drift in machine speed affects both builds equally.
    for (const { args, timings } of round % 2 === 0 ? builds : builds.toReversed()) {
      timings.push(timeProcess(process.execPath, args, { runs: 1 }));
    }
  }
  const [current, baseline] = builds.map(({ timings }) => ({
    seconds: computeMedian(timings.map(({ seconds }) => seconds)),
    megabytes: Math.round(computeMedian(timings.map(({ megabytes }) => megabytes))),
  }));
  const timeRatio = current.seconds / baseline.seconds;
  return {
    Job: name,
    'Current s': current.seconds,
    'Baseline s': baseline.seconds,
    'Time ratio': timeRatio,
    'Over 5% slower': timeRatio > MAX_TIME_RATIO ? 'yes' : '',
    'Current MB': current.megabytes,
    'Baseline MB': baseline.megabytes,
    Results: difference ? `differ at ${difference}` : 'equal',
  };
}

export async function runSuite() {
  const { RULESCOPE_BASELINE, RULESCOPE_ROUNDS = '7', RULESCOPE_JOBS = '' } = process.env;
  if (!RULESCOPE_BASELINE) {
    console.log('\nSkipped: set RULESCOPE_BASELINE to the directory of another built checkout.');
    return;
  }
  // npm runs scripts in the package root, and records the user's working directory in INIT_CWD.
  const baselineDirectory = resolve(process.env.INIT_CWD ?? '.', RULESCOPE_BASELINE);
  if (!existsSync(join(baselineDirectory, 'dist/cli.cjs'))) {
    throw new Error(`RULESCOPE_BASELINE must be a directory that contains dist/cli.cjs; got ${baselineDirectory}.`);
  }
  if (!/^[1-9]\d*$/.test(RULESCOPE_ROUNDS)) {
    throw new Error(`RULESCOPE_ROUNDS must be a positive integer; got "${RULESCOPE_ROUNDS}".`);
  }
  const jobs = Object.entries(JOBS).filter(([name]) => new RegExp(RULESCOPE_JOBS).test(name));
  if (jobs.length === 0) throw new Error(`RULESCOPE_JOBS must match a job name; got "${RULESCOPE_JOBS}".`);

  const tempDirectory = mkdtempSync(join(cacheDirectory, 'compare-builds-'));
  const rulesPath = join(tempDirectory, 'input-rules.csv');
  const rows = [];
  try {
    const setup = `mine ${QUEST} --min-count 100 -o input-rules.csv`;
    timeProcess(process.execPath, createNodeArgs(setup, baselineDirectory, tempDirectory), { runs: 1 });
    for (const [name, commandLine] of jobs) {
      const [currentArgs, baselineArgs] = [projectRoot, baselineDirectory].map((buildDirectory) =>
        createNodeArgs(commandLine, buildDirectory, mkdtempSync(join(tempDirectory, 'output-')), rulesPath),
      );
      rows.push(await compareJob(name, currentArgs, baselineArgs, Number(RULESCOPE_ROUNDS)));
    }
  } finally {
    rmSync(tempDirectory, { recursive: true });
  }
  const meanRow = { Job: 'Geometric mean', 'Time ratio': computeGeometricMean(rows.map((row) => row['Time ratio'])) };
  printTable(`This build against ${baselineDirectory}: medians of interleaved whole-process runs`, [...rows, meanRow]);
  const mismatchedJobs = rows.filter(({ Results }) => Results !== 'equal').map(({ Job }) => Job);
  assert.deepEqual(mismatchedJobs, [], 'Both builds must give the same results.');
}
