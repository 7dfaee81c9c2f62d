import { readdir, readFile } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { unescape as unescapeUri } from 'node:querystring';
import { createDiagnostic } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { checkApplicability } from '../core/options.js';
import { reportProgress } from '../core/run.js';
import type { Dataset } from '../data/dataset.js';
import type { Cell } from '../io/inference/records.js';
import { inputSpecs, type ReadOptions } from '../io/options.js';
import { isRuleFile, loadRuleReader, readRecords } from '../io/read.js';
import { hasRuleColumns } from '../io/rules/detect-rules.js';
import { prefixDiagnostic, sourceOf } from '../io/source.js';
import { openParquet, type ParquetFile } from '../io/tabular/parquet.js';
import { type ParquetPart, readParquetRecords } from '../io/tabular/parquet-records.js';
import type { RuleSet } from '../rules/rule-set.js';

const PART_FILE_NAME = /\.(?:parquet|parq|pq)$/i;
const NULL_PARTITION = '__HIVE_DEFAULT_PARTITION__';

/** Metadata, such as checksums, starts with a dot or an underscore. */
const isHidden = (name: string) => /^\.|^_[^=]*$/.test(name);

/** Returns the files below `directory`, relative to it. Throws if they are not all part of the current data. */
async function listFiles(directory: string, prefix = ''): Promise<string[]> {
  const entries = await readdir(join(directory, prefix), { withFileTypes: true });
  const paths: string[][] = [];
  for (const entry of entries) {
    if (['_delta_log', '.hoodie'].includes(entry.name) || entry.name.endsWith('.metadata.json')) {
      throw new InputError(
        'versioned-table',
        'The directory is a Delta, Hudi or Iceberg table, whose files include deleted rows. Export it as Parquet.',
      );
    }
    if (entry.name === '_temporary') {
      throw new InputError(
        'incomplete-directory',
        'The directory contains _temporary, so the job that writes it has not finished. Run the job again.',
      );
    }
    const path = join(prefix, entry.name);
    if (!isHidden(entry.name)) paths.push(entry.isDirectory() ? await listFiles(directory, path) : [path]);
  }
  return paths.flat();
}

/** Returns the values of the Hive-style `column=value` directories in `path`. */
function parsePartition(path: string): Map<string, Cell> {
  const partition = new Map<string, Cell>();
  for (const segment of path.split(sep).slice(0, -1)) {
    const match = /^([^=]+)=(.*)$/s.exec(segment);
    if (!match) continue;
    const text = match[2] === NULL_PARTITION ? '' : unescapeUri(match[2]);
    const isNumber = /^-?\d/.test(text) && String(Number(text)) === text.replace(/\.0$/, '');
    partition.set(unescapeUri(match[1]), isNumber ? Number(text) : text);
  }
  return partition;
}

async function* openParts(directory: string, paths: string[], options: ReadOptions): AsyncGenerator<ParquetPart> {
  const getColumns = (path: string) => [...parsePartition(path).keys()].join('/');
  for (const [index, path] of paths.entries()) {
    await reportProgress(options, 'Reading', index, paths.length);
    if (getColumns(path) !== getColumns(paths[0])) {
      throw new InputError('mismatched-partitions', '{first} and {path} are partitioned by different columns.', {
        first: { literal: paths[0] },
        path: { literal: path },
      });
    }
    const file = await openParquet(sourceOf(path, await readFile(join(directory, path)))).catch((error) => {
      throw error instanceof InputError ? new InputError(prefixDiagnostic(error, 'part', { literal: path })) : error;
    });
    yield { file, partition: parsePartition(path) };
  }
}

/** Reads the data or the rules in a `directory` of Parquet parts, as Spark, pyarrow and DuckDB write it. */
export async function readDirectory(directory: string, options: ReadOptions): Promise<Dataset | RuleSet> {
  const paths = (await listFiles(directory)).sort(new Intl.Collator('en', { numeric: true }).compare);
  const { partPaths = [], otherPaths = [] } = Object.groupBy(paths, (path) =>
    PART_FILE_NAME.test(path) ? 'partPaths' : 'otherPaths',
  );
  if (partPaths.length === 0)
    throw new InputError('no-parquet-parts', 'The path must be a file, or a directory of .parquet files.');
  checkApplicability(options, inputSpecs, 'parquet');
  const parts = openParts(directory, partPaths, options);
  const first: ParquetPart = (await parts.next()).value;
  if (!isRuleFile(options, () => hasRuleColumns(first.file.columnNames))) {
    const records = readParquetRecords(first, options, parts);
    records.notes.push(createDiagnostic('parts-read', 'Read {count|Parquet file}.', { count: partPaths.length }));
    if (otherPaths.length > 0)
      records.notes.push(createDiagnostic('files-skipped', 'Skipped other files: {names}.', { names: otherPaths }));
    return readRecords(records, options);
  }
  if (!(await readdir(directory)).includes('_SUCCESS')) {
    throw new InputError(
      'incomplete-rule-directory',
      'The directory has no _SUCCESS file, so parts may be missing. Run the job again or, if it did finish, create that file.',
    );
  }
  async function* openFiles(): AsyncGenerator<ParquetFile> {
    yield first.file;
    for await (const { file } of parts) yield file;
  }
  return (await loadRuleReader(options)).readColumnarRules(openFiles(), options);
}
