// What the page shows of a file before a task runs.
import type { Diagnostic } from '../../core/diagnostics.js';
import { RulescopeError } from '../../core/errors.js';
import { parseOptions, pickOptions } from '../../core/options.js';
import type { RunOptions } from '../../core/run.js';
import { conditionText } from '../../data/condition.js';
import type { Column, Dataset, LoadReport, SourceRows } from '../../data/dataset.js';
import { ALL_DATE_COLUMNS, stepSpecs, type TaxonomyEdge, toEntries } from '../../data/steps/options.js';
import { type InputOptions, inputSpecs, type ReadOptions } from '../../io/options.js';
import { readSource } from '../../io/read.js';
import { sourceOf } from '../../io/source.js';
import { readTaxonomy } from '../../io/tabular/taxonomy.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { type ColumnSummary, countItems, describeColumns, type ValueCount } from './describe-columns.js';
import { readInput } from './files.js';
import { memoizeAsync } from './memoize.js';

const MAX_PREVIEW_ROWS = 5;
const MAX_PREVIEW_CELLS = 60;

export interface Preview {
  load?: LoadReport;
  /** Undefined unless the file is a table. */
  columns?: Pick<Column, 'name' | 'kind'>[];
  /** The first rows of a table, or the first baskets or rules, each as one cell. */
  rows: string[][];
}

export interface FileDescription {
  /** Undefined if the file cannot be read with the options. `error` then says why. */
  preview?: Preview;
  error?: Diagnostic;
  /** Every column of the file and its date parts, before any filter. */
  columns: ColumnSummary[];
  /** Empty unless the file is read as baskets. */
  items: ValueCount[];
  /** The id and item columns of long form, whether given or inferred. */
  layout?: { id: string[]; item: string[] };
}

/** Unvalidated reading options. */
type FileOptions = { target?: unknown };

const { delimiter, encoding, sheet, header, decimal, missing, dateFormat, keepCase, foldCase, categorical } =
  inputSpecs;
/** The options that determine the columns and their values, whatever the shape. */
const cellSpecs = { delimiter, encoding, sheet, header, decimal, missing, dateFormat, keepCase, foldCase, categorical };

function formatPreviewRow(input: Dataset | RuleSet, row: number): string[] {
  if (input.kind === 'rules') return [input.text(row)];
  if (input.kind === 'table') {
    return input.columns.slice(0, MAX_PREVIEW_CELLS).map((column) => {
      if (column.kind === 'categorical') return column.categories[column.codes[row]] ?? '';
      return Number.isNaN(column.values[row]) ? '' : String(column.values[row]);
    });
  }
  const items = input.items.subarray(input.offsets[row], input.offsets[row + 1]).subarray(0, MAX_PREVIEW_CELLS);
  return [Array.from(items, (item) => conditionText(input.conditions[item])).join(' · ')];
}

const createPreview = (input: Dataset | RuleSet): Preview => ({
  load: input.kind === 'rules' ? input.info.load : input.load,
  columns: input.kind === 'table' ? input.columns.map(({ name, kind }) => ({ name, kind })) : undefined,
  rows: Array.from({ length: Math.min(MAX_PREVIEW_ROWS, input.size) }, (_, row) => formatPreviewRow(input, row)),
});

/** Returns the result of `action`, or the RulescopeError that it throws. */
const catchRefusal = <Result>(action: () => Promise<Result>): Promise<Result | RulescopeError> =>
  action().catch((error) => (error instanceof RulescopeError ? error : Promise.reject(error)));

/** Returns the columns of `input` if it has all those of its file, with all their rows. */
function getCompleteSource(input: Dataset): SourceRows | undefined {
  if (input.steps || input.readOptions?.ignoreItems) return undefined;
  if (input.kind !== 'table')
    return input.readOptions?.item || input.readOptions?.ignoreColumns ? undefined : input.source;
  const { size, columns, inputNames: columnNames } = input;
  return columns.length === columnNames?.length
    ? { size, columnNames, getColumn: (index) => columns[index] }
    : undefined;
}

/** Reads `file` with none of its columns or rows excluded: in the shape that `options` give, or else as a table. */
async function readAllColumns(file: File, options: InputOptions, runOptions: RunOptions) {
  const read = (request: ReadOptions) =>
    readSource(sourceOf(file.name, file), {
      ...request,
      ...runOptions,
      sourceColumns: [ALL_DATE_COLUMNS, ...toEntries(options.weight)],
    });
  const layoutOptions = Object.entries(options).filter(([name]) => !Object.hasOwn(stepSpecs, name));
  const input = await catchRefusal(() => read({ ...Object.fromEntries(layoutOptions), item: options.item?.[0] }));
  const data = input instanceof Error ? await read({ ...pickOptions(options, cellSpecs), shape: 'table' }) : input;
  return data.kind === 'rules' ? undefined : data.source;
}

/** Describes the columns of `file`, which is read again only if `input` lacks some. The result is cached. */
async function describeFileColumns(
  file: File,
  input: Dataset | RuleSet | undefined,
  options: FileOptions,
  runOptions: RunOptions,
): Promise<ColumnSummary[]> {
  if (input?.kind === 'rules') return [];
  const hasNoColumns = input?.load?.shape === 'basket' && !input.source && !input.steps;
  if (hasNoColumns) return [];
  const describe = async () => {
    const parsed: InputOptions = parseOptions<object>(pickOptions(options, inputSpecs), inputSpecs);
    const source = (input && getCompleteSource(input)) ?? (await readAllColumns(file, parsed, runOptions));
    return source ? describeColumns(source, parsed.dateFormat) : [];
  };
  const version = JSON.stringify([pickOptions(options, cellSpecs), Object(options).shape]);
  const columns = await catchRefusal(() => memoizeAsync(file, 'columns', describe, version));
  return columns instanceof Error ? [] : columns;
}

/** Describes `file` as `options` read it. The columns are listed even if reading fails, so that the user can name one. */
export async function describeFile(file: File, options: FileOptions, runOptions: RunOptions): Promise<FileDescription> {
  const input = await catchRefusal(async () => readInput(file, options, runOptions));
  if (input instanceof RulescopeError) {
    const { code, template, params } = input;
    const columns = await describeFileColumns(file, undefined, options, runOptions);
    return { error: { code, template, params }, columns, items: [] };
  }
  const preview = createPreview(input);
  const { id, item } = Object(
    preview.load?.diagnostics.map(Object).find(({ code }) => code === 'baskets-by-id')?.params,
  );
  return {
    preview,
    columns: await describeFileColumns(file, input, options, runOptions),
    items: input.kind === 'transactions' ? countItems(input) : [],
    layout: id && { id, item: [item] },
  };
}

/** Reads a file of `item,parent` rows, for the option `taxonomy`. */
export const readTaxonomyFile = (file: File, encodingName?: string): Promise<TaxonomyEdge[]> =>
  readTaxonomy(sourceOf(file.name, file), encoding.parse(encodingName));
