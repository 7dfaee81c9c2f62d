import { UsageError } from '../../core/errors.js';
import {
  checkApplicability,
  createArgumentError,
  defineChoiceOption,
  defineStringOption,
  type OptionSpecs,
} from '../../core/options.js';
import type { RunOptions } from '../../core/run.js';
import { createMeasureListOption, type MeasureRef } from '../../measures/options.js';

/** `arrow` is the file format of Arrow IPC, and `arrows` its stream format. */
export const RULE_FORMATS = ['csv', 'jsonl', 'parquet', 'arrow', 'arrows', 'xlsx', 'pmml', 'sql'] as const;
export type RuleFormat = (typeof RULE_FORMATS)[number];

export const ITEMSET_FORMATS = ['csv', 'jsonl', 'parquet', 'arrow', 'arrows', 'xlsx'] as const;
export type ItemsetFormat = (typeof ITEMSET_FORMATS)[number];

/** The formats of contrasts and predictions. */
const ROW_FORMATS = ['csv', 'jsonl', 'arrow', 'arrows', 'xlsx'] as const;
export type RowFormat = (typeof ROW_FORMATS)[number];

/** The progress callback and abort signal of a writer. */
export type WriteRunOptions = Pick<RunOptions, 'signal' | 'onProgress'>;

export interface WriteOptions extends WriteRunOptions {
  /** The measures to write beside the four counts. Default: support, confidence and lift. */
  measures?: readonly MeasureRef[];
  /** The table that SQL conditions select from, as `name` or `schema.name`. Default: data. */
  sqlTable?: string;
  /** How SQL quotes names and texts. `spark` uses backticks and backslashes. Default: standard. */
  sqlDialect?: 'standard' | 'mysql' | 'spark';
}

export const writeSpecs: OptionSpecs<Omit<WriteOptions, keyof WriteRunOptions>> = {
  measures: {
    ...createMeasureListOption(
      'measures to write with each rule (default: support,confidence,lift; "paper" for all 36)',
    ),
    notFor: ['itemsets'],
  },
  sqlTable: {
    ...defineStringOption('the table that a .sql file selects from (default: data)', 'NAME'),
    notFor: ['itemsets', 'nonSqlOutput'],
  },
  sqlDialect: {
    ...defineChoiceOption('how a .sql file quotes names and strings (default: standard)', [
      'standard',
      'mysql',
      'spark',
    ]),
    notFor: ['itemsets', 'nonSqlOutput'],
  },
};

const EXTENSION_ALIASES = new Map([
  ['feather', 'arrow'],
  ['ipc', 'arrow'],
  ['ndjson', 'jsonl'],
  ['xml', 'pmml'],
]);

/** Returns the format for the extension of `fileName`, if there is one. */
export function getRuleFormat(fileName: string): RuleFormat | undefined {
  const extension = /\.(\w+)$/.exec(fileName)?.[1].toLowerCase() ?? '';
  return RULE_FORMATS.find((format) => format === (EXTENSION_ALIASES.get(extension) ?? extension));
}

function resolveOutputFormat<Format extends RuleFormat>(
  path: string,
  formats: readonly Format[],
  content: string,
): Format {
  if (typeof path !== 'string') throw createArgumentError('path', 'a string', path);
  const format = formats.find((candidate) => candidate === getRuleFormat(path));
  if (format) return format;
  throw new UsageError(
    'unsupported-extension',
    'Cannot write {content} to "{path}". End the name with one of {extensions}.',
    {
      content: { literal: content },
      path: { literal: path },
      extensions: { literal: formats.map((name) => `.${name}`).join(', ') },
    },
  );
}

/** Returns the format of a file of `content`. Throws UsageError on an unknown extension. */
export const getRowFormat = (path: string, content: 'differences' | 'predictions'): RowFormat =>
  resolveOutputFormat(path, ROW_FORMATS, content);

/** Throws UsageError if an SQL option is set and `format` is not SQL. */
export function checkSqlOptions(options: WriteOptions, format: RuleFormat): void {
  if (format !== 'sql') checkApplicability(options, writeSpecs, 'nonSqlOutput');
}

/** Returns the format of the rule file at `path`. Throws UsageError on an unknown extension or inapplicable option. */
export function checkRuleOutput(path: string, options: WriteOptions): RuleFormat {
  const format = resolveOutputFormat(path, RULE_FORMATS, 'rules');
  checkSqlOptions(options, format);
  return format;
}

/** Like `checkRuleOutput`, for an itemset file. */
export function checkItemsetOutput(path: string, options: WriteOptions): ItemsetFormat {
  checkApplicability(options, writeSpecs, 'itemsets');
  return resolveOutputFormat(path, ITEMSET_FORMATS, 'itemsets');
}
