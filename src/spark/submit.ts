import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { mkdtemp, open, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { createDiagnostic, type Diagnostic } from '../core/diagnostics.js';
import { RulescopeError } from '../core/errors.js';
import type { RunOptions } from '../core/run.js';
import { WORKER_URI } from './job-sql.js';
import { FAILURE_MARK, readLines } from './lines.js';
import { addShippedFile } from './shipped-files.js';

const SPARK_NOT_FOUND = createDiagnostic(
  'spark-not-found',
  'Spark was not found. Install it and Java 17, for example with "pip install pyspark", then put spark-sql on the PATH or set SPARK_HOME. To run the job elsewhere, use {@printSql}.',
);
const NODE_NOT_FOUND = createDiagnostic(
  'spark-node-not-found',
  'The executors cannot run Node. Install it there, or set {@node} to its path.',
);

export const NOT_EMPTY = createDiagnostic(
  'spark-output-not-empty',
  'The directory of {@rules} is not empty. Remove it, or specify another.',
);

const WORKER_FAILURE = new RegExp(`${FAILURE_MARK}(\\{.*\\})$`);
const SPARK_ERROR = /\[[A-Z_.]{8,}\] .*|(?<=^Error: |^Exception in thread "main" ).*|Job aborted.*/;

/** Log patterns for which Spark's own message is unhelpful. */
const KNOWN_FAILURES: [RegExp, Diagnostic][] = [
  [/cannot create table with location to a non-empty directory/, NOT_EMPTY],
  [/Subprocess exited with status 12[67]/, NODE_NOT_FOUND],
];

/** Returns the cause of a failed job from Spark's log. A worker's error takes precedence over Spark's. */
async function findFailureCause(logPath: string): Promise<Diagnostic> {
  let knownCause: Diagnostic | undefined;
  let sparkError: string | undefined;
  let lastLine = 'It gave no reason';
  for await (const line of readLines(createReadStream(logPath))) {
    const workerMatch = WORKER_FAILURE.exec(line);
    if (workerMatch) knownCause = JSON.parse(workerMatch[1]);
    knownCause ??= KNOWN_FAILURES.find(([pattern]) => pattern.test(line))?.[1];
    sparkError = SPARK_ERROR.exec(line)?.[0] ?? sparkError;
    if (/^\S/.test(line)) lastLine = line;
  }
  const text = (sparkError ?? lastLine).slice(0, 500).replace(/\.?(?: SQLSTATE.*)?$/, '.');
  return knownCause ?? createDiagnostic('spark-error', 'Spark failed. {text:raw}', { text });
}

export interface Submission {
  sql: string;
  /** The user's options for Spark. */
  args: string[];
  needsCatalog: boolean;
}

/** Runs a job with `spark-sql` and yields its output lines. Spark's log is kept only if the job fails. */
export async function* submitJob(
  { sql, args, needsCatalog }: Submission,
  { signal }: RunOptions,
): AsyncGenerator<string> {
  const directory = await mkdtemp(join(tmpdir(), 'rulescope-spark-'));
  const [jobPath, logPath] = [join(directory, 'job.sql'), join(directory, 'spark.log')];
  await writeFile(jobPath, sql);
  const log = await open(logPath, 'w');
  const { SPARK_HOME } = process.env;
  const program = SPARK_HOME ? join(SPARK_HOME, 'bin/spark-sql') : 'spark-sql';
  // By default, Spark creates a Hive metastore and a warehouse in the working directory.
  const catalog = needsCatalog ? [] : ['catalogImplementation=in-memory', `warehouse.dir=file:${directory}`];
  const defaultArgs = ['--name', 'rulescope', ...catalog.flatMap((setting) => ['--conf', `spark.sql.${setting}`])];
  const spark = spawn(program, [...defaultArgs, ...addShippedFile(args, WORKER_URI), '-f', jobPath], {
    stdio: ['ignore', 'pipe', log.fd],
  });
  const killSpark = () => spark.kill();
  signal?.addEventListener('abort', killSpark);
  let keepsLog = false;
  try {
    await once(spark, 'spawn').catch((cause) => {
      throw new RulescopeError(SPARK_NOT_FOUND, { cause });
    });
    const closed = once(spark, 'close');
    yield* readLines(spark.stdout as Readable);
    const [status] = await closed;
    signal?.throwIfAborted();
    keepsLog = status !== 0;
    if (keepsLog) {
      const params = { cause: await findFailureCause(logPath), logPath };
      throw new RulescopeError('spark-job-failed', "{cause} Spark's log is in {logPath:raw}.", params);
    }
  } finally {
    killSpark();
    await log.close();
    if (!keepsLog) await rm(directory, { recursive: true, force: true });
  }
}
