import { quoteShellArgument } from '../core/shell.js';
import { escapeCodeUnit } from '../core/text.js';
import { isLineInput, type JobOptions, type SourceOptions, type WorkerSettings } from './options.js';
import { isUri, toUri } from './source.js';
import type { StepName } from './steps/index.js';
import { BASKETS_KEY, COUNTS_KEY } from './steps/read.js';

const WORKER_FILE = 'spark-worker.mjs';
/** Commas are escaped because `--files` splits its value at them. */
export const WORKER_URI = new URL(WORKER_FILE, import.meta.url).href.replaceAll(',', '%2C');

/** Required for both input and output: by default, Spark reads tab-separated output as nulls. */
const TAB_SEPARATED = "ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t'";
/** The low 33 bits of the id are the row's index in its partition. */
const IS_FIRST_ROW = 'monotonically_increasing_id() % 8589934592 = 0';
const PLAN = `if(${IS_FIRST_ROW}, (SELECT message FROM rulescope_plan), '')`;
const ITEMSETS_QUERY = 'SELECT * FROM rulescope_itemsets';
const RULE_SCHEMA = 'a: ARRAY<STRING>, b: ARRAY<STRING>, n: INT, na: INT, nb: INT, nab: INT';

const SPARK_SETTINGS = {
  // Rows are few and large, and do not repeat.
  'spark.sql.inMemoryColumnarStorage.batchSize': 1,
  'spark.sql.inMemoryColumnarStorage.compressed': false,
  // Merge small partitions, but not below the number of cores: a few bytes of dense baskets can take long to mine.
  'spark.sql.optimizer.canChangeCachedPlanOutputPartitioning': true,
  'spark.sql.adaptive.coalescePartitions.minPartitionSize': '1k',
  // Otherwise a row with too many or too few cells would be accepted.
  'spark.sql.csv.parser.columnPruning.enabled': false,
};

/** Without this option, Spark expands a path as a glob. */
const NO_WILDCARDS = "'__globPaths__' 'false'";

/**
 * Quotes `text` as an SQL string. Escapes every character that is special to Spark's statement splitter, variable
 * substitution or parser.
 */
function toSqlLiteral(text: string): string {
  return `'${text.replace(/[^\w ./:=,`@+-]|(?<=-)-/g, escapeCodeUnit)}'`;
}

const toSqlIdentifier = (name: string): string => `IDENTIFIER(${toSqlLiteral(`\`${name.replaceAll('`', '``')}\``)})`;

/** Returns the statement that creates the view `rulescope_input`. */
function buildInputView(input: string, options: SourceOptions): string {
  const start = 'CREATE TEMPORARY VIEW rulescope_input';
  if (options.from === 'table') return `${start} AS SELECT * FROM IDENTIFIER(${toSqlLiteral(input)})`;
  const path = `path ${toSqlLiteral(toUri(input))}${isUri(input) ? '' : `, ${NO_WILDCARDS}`}`;
  if (isLineInput(options)) return `${start} USING text OPTIONS (${path})`;
  if (options.from === 'parquet') return `${start} USING parquet OPTIONS (${path})`;
  const separator = toSqlLiteral((options.delimiter ?? ',').replace('\\', '\\\\'));
  return `${start} USING csv OPTIONS (${path}, sep ${separator},
  header 'true', enforceSchema 'false', multiLine 'true', escape ${toSqlLiteral('"')}, mode 'FAILFAST')`;
}

const TIMESTAMP_FORMAT = toSqlLiteral("yyyy-MM-dd'T'HH:mm:ss.SSSSSS");
const JSON_OPTIONS = `map('ignoreNullFields', 'false', 'timeZone', 'UTC',
    'timestampFormat', ${TIMESTAMP_FORMAT}, 'timestampNTZFormat', ${TIMESTAMP_FORMAT})`;

/** Returns the query whose column `row` is a line of text, or a JSON record. A line with the schema precedes the records. */
function buildRowQuery(options: SourceOptions): string {
  const { shape, item = '' } = options;
  if (isLineInput(options)) return 'SELECT value AS row FROM rulescope_input';
  const source = shape === 'basket' ? `(SELECT ${toSqlIdentifier(item)} FROM rulescope_input)` : 'rulescope_input';
  const schema = "to_json(named_struct('names', json_object_keys(record), 'type', record_type))";
  return `SELECT if(${IS_FIRST_ROW}, concat(${schema}, chr(10), record), record) AS row
  FROM (SELECT to_json(struct(*), ${JSON_OPTIONS}) AS record, typeof(struct(*)) AS record_type FROM ${source})`;
}

const shuffleByKey = (query: string): string => `SELECT * FROM (\n${query})\n  DISTRIBUTE BY key SORT BY key, message`;

/** Returns the SQL of the job. It writes the rules, and its last query prints the input of the study. */
export function buildJobSql(input: string, settings: WorkerSettings, { rules, node = 'node' }: JobOptions): string {
  const argument = Buffer.from(JSON.stringify(settings)).toBase64();
  const buildTransform = (step: StepName, columns: string, from: string) => `SELECT TRANSFORM(${columns})
  ${TAB_SEPARATED}
  USING ${toSqlLiteral(`${quoteShellArgument(node)} ${WORKER_FILE} ${step} ${argument}`)}
  AS (key ${step === 'lines' ? 'STRING' : 'INT'}, message STRING) ${TAB_SEPARATED}
  FROM (${from})`;
  const buildPlannedTransform = (step: StepName, from: string) => buildTransform(step, `${PLAN}, key, message`, from);
  const cacheQuery = (name: string, query: string) => `CACHE LAZY TABLE rulescope_${name} AS\n${query}`;
  const selectReadRows = (key: number) => `SELECT * FROM rulescope_read WHERE key = ${key}`;

  // Creating a table, unlike INSERT OVERWRITE, rejects a non-empty directory. Dropping it keeps the files.
  const table = `spark_catalog.default.rulescope_${crypto.randomUUID().replaceAll('-', '')}`;
  const buildWriteStatements = (directory: string) => [
    `CREATE TABLE ${table} USING parquet OPTIONS (${NO_WILDCARDS})
LOCATION ${toSqlLiteral(toUri(directory))} AS
SELECT a AS antecedent, b AS consequent, n, na, nb, nab
  FROM (SELECT inline(from_json(message, 'ARRAY<STRUCT<${RULE_SCHEMA}>>', map('mode', 'FAILFAST'))) FROM (
${buildPlannedTransform('rules', ITEMSETS_QUERY)}))`,
    `DROP TABLE ${table}`,
  ];

  // The queries are nested: with WITH clauses, Spark does not recognise the cached table and mines twice.
  const itemsetsQuery = (['project', 'mine', 'answer'] as const).reduce(
    (query, step) => shuffleByKey(buildPlannedTransform(step, query)),
    selectReadRows(BASKETS_KEY),
  );
  // A basket of long form is its runs of lines. Rows with a blank id are only counted.
  const readQuery =
    settings.shape === 'long'
      ? `SELECT concat('[', string(key != '[]'), ',', concat_ws(',', collect_list(message)), ']') AS row FROM (
${buildTransform('lines', 'row', buildRowQuery(settings))}) GROUP BY key`
      : buildRowQuery(settings);
  const statements = [
    ...Object.entries(SPARK_SETTINGS).map(([name, value]) => `SET ${name}=${value}`),
    buildInputView(input, settings),
    cacheQuery('read', buildTransform('read', 'row', readQuery)),
    cacheQuery(
      'plan',
      buildTransform('plan', "'', key, message", `SELECT /*+ REPARTITION(1) */ * FROM (${selectReadRows(COUNTS_KEY)})`),
    ),
    cacheQuery('itemsets', itemsetsQuery),
    ...(rules === undefined ? [] : buildWriteStatements(rules)),
    `SELECT message FROM rulescope_plan UNION ALL
SELECT message FROM (\n${buildPlannedTransform('merge', shuffleByKey(buildPlannedTransform('study', ITEMSETS_QUERY)))})
UNION ALL SELECT '${END_MARK}'`,
  ];
  return statements.map((statement) => `${statement};\n`).join('\n');
}

/** The job's last line of output. */
export const END_MARK = 'rulescope: done';
