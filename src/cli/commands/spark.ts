import { createReadStream, existsSync, readdirSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { analyzeSpecs, studySpecs } from '../../api/analyze.js';
import { resolveMeasures } from '../../api/measures.js';
import { mineSpecGroups } from '../../api/mine.js';
import { inputSpecs, reportSpecs } from '../../api/output.js';
import { InputError, UsageError } from '../../core/errors.js';
import {
  checkConstraints,
  checkSupport,
  defineBooleanOption,
  defineIntegerOption,
  defineStringOption,
  pickOptions,
  type SpecRecord,
} from '../../core/options.js';
import { pluralize } from '../../core/text.js';
import { analyzeJobOutput } from '../../spark/job-output.js';
import { buildJobSql, WORKER_URI } from '../../spark/job-sql.js';
import { readLines } from '../../spark/lines.js';
import {
  DEFAULT_BEST_TABLES,
  type JobOptions,
  miningSpecs,
  sourceSpecs,
  type WorkerSettings,
} from '../../spark/options.js';
import { checkInput, rejectSteps, resolveSource } from '../../spark/source.js';
import { NOT_EMPTY, submitJob } from '../../spark/submit.js';
import { type Command, defineOutputOptions, forwardOptions } from '../command.js';
import { isReportPath } from '../paths.js';
import {
  checkStudyOutput,
  emitStudy,
  resolveBestCount,
  type StudyOutputOptions,
  studyFileSpecs,
} from '../study-output.js';
import { printMessage, printNotes, printResult } from '../terminal.js';

interface Options extends WorkerSettings, JobOptions, StudyOutputOptions {
  master?: string;
  printSql?: boolean;
  jobOutput?: string;
}

const bestTables = defineIntegerOption(
  `collect rules for each measure's best N count tables (default: ${DEFAULT_BEST_TABLES})`,
);
const studyOutputSpecs = { ...defineOutputOptions('write the report (.html)'), ...studyFileSpecs };

const specGroups = {
  Input: sourceSpecs,
  Mining: miningSpecs,
  Study: { ...studySpecs, best: analyzeSpecs.best, bestTables },
  Spark: {
    master: defineStringOption(
      "the cluster, such as spark://host:7077 or yarn (default: Spark's own, which is local)",
      'URL',
    ),
    node: defineStringOption('the Node program on the executors (default: node)', 'PATH'),
    printSql: {
      ...defineBooleanOption('print the job instead of running it'),
      conflictsWith: ['master', 'jobOutput', ...Object.keys(studyOutputSpecs)],
    },
    jobOutput: defineStringOption('study what a printed job wrote to standard output, instead of running it', 'FILE'),
  },
  Output: {
    rules: defineStringOption('have Spark write all the rules as Parquet in this new directory', 'DIR'),
    ...studyOutputSpecs,
  },
};

const sparkSpecs: SpecRecord = Object.assign({}, ...Object.values(specGroups));
const { threads: _, ...localSpecs } = { ...inputSpecs, ...mineSpecGroups.Mining, ...analyzeSpecs, ...reportSpecs };

function checkSparkOptions(options: Options, sparkArgs: readonly string[]): void {
  rejectSteps(options);
  checkSupport(options, localSpecs, sparkSpecs, 'spark');
  if ((options.minSupport ?? options.minCount) === undefined) {
    const template = 'Spark needs {@minSupport} or {@minCount}. To find a good one, run "rulescope mine" on a sample.';
    throw new UsageError('missing-support', template);
  }
  checkConstraints(options, sparkSpecs);
  if (options.output !== undefined && !isReportPath(options.output)) {
    const template = 'On Spark, {@output} names the report, which ends with .html. For the rules, use {@rules=DIR}.';
    throw new UsageError('unsupported-extension', template);
  }
  checkStudyOutput(options);
  if (sparkArgs.length > 0 && !sparkArgs[0].startsWith('-')) {
    throw new UsageError('too-many-inputs', 'Name one input. For many files, name their directory.');
  }
  if (sparkArgs.length > 0 && options.printSql) {
    throw new UsageError('conflicting-options', "Spark's options do not apply with {@printSql}. Remove them.");
  }
}

/** Returns the lines of a job's output: from the file of `--job-output`, or else by submitting the job. */
function openJobOutput(
  input: string,
  settings: WorkerSettings,
  sparkArgs: string[],
  options: Options,
): AsyncIterable<string> {
  const { rules, master, jobOutput } = options;
  if (jobOutput !== undefined) {
    if (statSync(jobOutput, { throwIfNoEntry: false })?.isDirectory() !== false) {
      throw new InputError('file-not-found', 'Cannot read {path}: there is no such file.', {
        path: { literal: jobOutput },
      });
    }
    return readLines(createReadStream(jobOutput));
  }
  checkInput(input, settings);
  if (rules !== undefined && existsSync(rules) && (!statSync(rules).isDirectory() || readdirSync(rules).length > 0)) {
    throw new UsageError(NOT_EMPTY);
  }
  const args = [...(master === undefined ? [] : ['--master', master]), ...sparkArgs];
  options.onProgress?.({ stage: 'Running on Spark', done: 0, total: 0 });
  return submitJob(
    { sql: buildJobSql(input, settings, options), args, needsCatalog: settings.from === 'table' },
    options,
  );
}

export const command: Command<Options> = {
  arguments: {
    '<input>': 'a path or URI that every executor can read, or with --from table the name of a table',
    '[spark-options...]': 'after --, anything that spark-sql takes, such as --conf KEY=VALUE',
  },
  options: specGroups,
  hiddenOptions: localSpecs,
  examples: [
    'rulescope spark baskets.dat --min-support 0.1% --rules rules -o report.html',
    'rulescope spark s3a://shop/sales --from parquet --id receipt --item product --min-count 500 --master yarn',
    'rulescope spark shop.baskets --from table --item products --min-support 0.01% -- --executor-memory 8g',
  ],
  async run([input, ...sparkArgs], options) {
    checkSparkOptions(options, sparkArgs);
    const settings = resolveSource(input, {
      ...pickOptions(options, { ...sourceSpecs, ...miningSpecs, bestTables }),
      measures: options.measures && resolveMeasures(options.measures).map(({ id }) => id),
    });
    if (options.printSql) {
      printResult(buildJobSql(input, settings, options));
      printMessage(`Run it with: spark-sql --files ${WORKER_URI} -f job.sql > job.out`);
      return 'complete';
    }

    const analysis = await analyzeJobOutput(openJobOutput(input, settings, sparkArgs, options), {
      ...settings,
      ...forwardOptions(options, studySpecs),
      best: resolveBestCount(options),
    });
    const { info, rules, transactions } = analysis.study;
    printMessage(`Spark read ${pluralize(transactions, settings.shape === 'table' ? 'row' : 'basket')}.`);
    printNotes([...(info.load?.diagnostics ?? []), ...info.diagnostics]);
    if (options.rules !== undefined && !options.jobOutput)
      printMessage(`Wrote ${pluralize(rules, 'rule')} to ${options.rules}.`);
    return emitStudy({ name: basename(input), ...analysis }, options);
  },
};
