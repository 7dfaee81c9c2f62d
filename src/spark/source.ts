import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createDiagnostic } from '../core/diagnostics.js';
import { InputError, UsageError } from '../core/errors.js';
import { checkApplicability } from '../core/options.js';
import type { ClassOptions } from '../mining/class-options.js';
import { isLineInput, miningSpecs, type SourceOptions, sourceSpecs } from './options.js';

type Options = SourceOptions & ClassOptions;

const CONTEXT_BY_SHAPE = { basket: 'baskets', long: 'longForm', table: 'table' } as const;
const FORMAT_BY_EXTENSION = { parquet: 'parquet', csv: 'csv', tsv: 'csv', txt: 'text', dat: 'text' } as const;

export const isUri = (path: string): boolean => /^[a-z][a-z\d+.-]+:\//i.test(path);

/** Converts a path without a scheme to a local file URI, regardless of Spark's default file system. */
export const toUri = (path: string): string => (isUri(path) ? path : `file:${resolve(path)}`);

function resolveShape({ from, shape, id, item, target }: Options): NonNullable<SourceOptions['shape']> {
  if (shape) return shape;
  if (id) return 'long';
  if (item !== undefined || from === 'text') return 'basket';
  if (target !== undefined) return 'table';
  const basketHint =
    from === 'csv'
      ? createDiagnostic('spark-basket-lines', '{@shape=basket} for a basket on each line')
      : createDiagnostic('spark-basket-column', '{@item} for a column of baskets');
  throw new UsageError(
    'spark-shape-required',
    'Specify the shape of the data: {@id} and {@item} for long form, {@shape=table} for a table, or {basketHint}.',
    { basketHint },
  );
}

/** Resolves `from` and `shape` without reading the data. Throws UsageError for options that conflict with them. */
export function resolveSource<InputOptions extends Options>(input: string, inputSettings: InputOptions): InputOptions {
  const extension = /\.(parquet|csv|tsv|txt|dat)(?:\.gz|\.bz2)?\/?$/i.exec(input)?.[1].toLowerCase();
  const from = inputSettings.from ?? FORMAT_BY_EXTENSION[extension as keyof typeof FORMAT_BY_EXTENSION];
  if (!from) {
    const template = 'Cannot infer the format of {input}. Set {@from} to parquet, csv, text or table.';
    throw new UsageError('spark-format-required', template, { input });
  }
  const shape = resolveShape({ ...inputSettings, from });
  const options = { ...inputSettings, from, shape };
  if (from === 'csv') options.delimiter ??= extension === 'tsv' ? '\t' : ',';
  else if (from !== 'text') checkApplicability(inputSettings, sourceSpecs, from === 'table' ? 'sparkTable' : 'parquet');

  if (from === 'text' && !isLineInput(options)) {
    throw new UsageError(
      'spark-text-columns',
      'Text has a basket on each line, and no columns. For columns, add {@from=csv}.',
    );
  }
  checkApplicability(inputSettings, { ...sourceSpecs, ...miningSpecs }, CONTEXT_BY_SHAPE[shape]);
  if (shape === 'long' && (!inputSettings.id || inputSettings.item === undefined)) {
    throw new UsageError('spark-long-columns', 'Long form requires both {@id} and {@item}.');
  }
  if (isLineInput(options)) {
    if (from !== 'text' && from !== 'csv') {
      throw new UsageError('spark-item-required', 'Set {@item} to the column of baskets.');
    }
  } else if (shape === 'basket' && from === 'csv' && inputSettings.itemSeparator === undefined) {
    throw new UsageError(
      'spark-ambiguous-item-column',
      'Add {@id} for long form, or {@itemSeparator} if each cell contains a whole basket.',
    );
  }
  return options;
}

/** Throws InputError if `input` is a local path that does not exist, to fail before Spark's slow start. */
export function checkInput(input: string, { from }: SourceOptions): void {
  if (from !== 'table' && !isUri(input) && !existsSync(input)) {
    throw new InputError(
      'spark-input-not-found',
      'Cannot read {input:raw}: there is no such file. For a remote file, pass a URI such as hdfs:///path.',
      { input },
    );
  }
}

/** The counterpart in Spark SQL of each preparation step. */
const STEP_COUNTERPARTS = {
  filter: 'a WHERE clause',
  derive: 'date_format, with a row for each added item',
  weight: 'explode(sequence(1, weight)), with a distinct id for each copy,',
  value: 'a join of the rules to the lines',
  taxonomy: 'a join to the parent of each item, for one level',
  category: 'the category as the column of items, for one level',
  level: 'a join to the parent of each item, for one level',
  item: 'UNION ALL, with a row for each item of each column',
};

/** Throws UsageError if `options` request a preparation step. */
export function rejectSteps(options: { item?: string }): void {
  const isRequested = (name: string) =>
    name === 'item' ? /(?<!\\),/.test(options.item ?? '') : Object(options)[name] !== undefined;
  const [name, counterpart] = Object.entries(STEP_COUNTERPARTS).find(([option]) => isRequested(option)) ?? [];
  if (name === undefined || counterpart === undefined) return;
  throw new UsageError(
    'step-on-spark',
    '{option}{detail} does not apply to Spark jobs: it works on whole columns in memory, and each executor sees only some rows. Run "rulescope mine", or use {counterpart} in a Spark view and name it with {@from=table}.',
    {
      option: { option: name },
      detail: { literal: name === 'item' ? ' with several columns' : '' },
      counterpart: { literal: counterpart },
    },
  );
}
