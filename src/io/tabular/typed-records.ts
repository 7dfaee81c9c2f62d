// Reads the rows of the formats that declare column types: Parquet and Arrow.
import { createDiagnostic, type Diagnostic, type Note } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { isNumericType, type SourceType } from '../../data/dataset.js';
import { isNameListed } from '../../data/names.js';
import { BATCH_ROW_COUNT, type Cell, RecordFlattener, type Records, toCell } from '../inference/records.js';
import type { ReadOptions } from '../options.js';
import { createRecord } from './json.js';

/** Returns the value at `row`: a scalar that `toCell` accepts, an array or a record. */
export type ValueGetter = (row: number) => unknown;

/** One file or table of a data set. */
export interface TypedPart {
  name: string;
  format: string;
  /** The top-level columns. */
  columnNames: string[];
  /** The values that the file's directory gives to the partition columns. */
  partition?: ReadonlyMap<string, Cell>;
  /** Whether no column needs flattening. */
  isFlat: boolean;
  /** Returns the type of each leaf of `column` that is not in a list, by its flattened name. */
  getSourceTypes(column: string): [string, SourceType][];
  /** Yields groups of rows, with a getter for each of `columns`. */
  readRowGroups(columns: string[]): AsyncIterable<{ size: number; getters: ValueGetter[] }>;
}

/** The names that pandas and Dask give to an unnamed index. A named index is an ordinary column. */
const UNNAMED_INDEX = /^__(?:index_level_\d+|null_dask_index)__$/;

function createUnsupportedError(column: string, reason: Diagnostic): InputError {
  return new InputError(
    'unsupported-parquet-column',
    'Column {column} is not supported. {reason} Convert it, or list it in {@ignoreColumns}.',
    { column, reason: { code: reason.code, template: reason.template, params: reason.params } },
  );
}

export const createNestedListError = (column: string): InputError =>
  createUnsupportedError(column, createDiagnostic('nested-list', 'It has lists of lists.'));

/** Throws InputError if two of `columnNames` are equal, since columns are found by name. */
export function rejectDuplicateColumns(columnNames: readonly string[]): void {
  const seenNames = new Set<string>();
  const column = columnNames.find((name) => seenNames.size === seenNames.add(name).size);
  if (column !== undefined)
    throw new InputError('duplicate-parquet-column', 'Two columns are named {column}. Rename one.', { column });
}

/** Reads the rows of one or more files with the same columns. */
class PartReader {
  readonly names: string[];
  readonly types = new Map<string, SourceType>();
  readonly #fileColumnNames: ReadonlySet<string>;
  readonly #topLevelNames: string[];
  /** The columns that are decoded. An ignored column is read as blanks, so that its type need not be supported. */
  readonly #decodedNames: string[];
  readonly #flattener?: RecordFlattener;

  constructor(file: TypedPart, excludedNames: readonly string[], ignoreColumns: readonly string[]) {
    this.#fileColumnNames = new Set(file.columnNames);
    const storedNames = file.columnNames.filter((name) => !excludedNames.includes(name));
    this.#decodedNames = storedNames.filter((name) => !isNameListed(ignoreColumns, name));
    this.#topLevelNames = [...new Set([...storedNames, ...(file.partition?.keys() ?? [])])];
    this.#flattener = file.isFlat ? undefined : new RecordFlattener();
    this.names = this.#flattener?.names ?? this.#topLevelNames;
  }

  /** Records the types of `file`. Throws if it differs from earlier parts. */
  #recordTypes(file: TypedPart): void {
    const createMismatchError = (column: string) =>
      new InputError(
        'mismatched-data-part',
        'Column {column} is missing or has another type in some files, such as {name}. Write all parts with one schema.',
        { column, name: { literal: file.name } },
      );
    const [unmatchedName] = this.#fileColumnNames.symmetricDifference(new Set(file.columnNames));
    if (unmatchedName !== undefined) throw createMismatchError(unmatchedName);
    for (const column of this.#decodedNames) {
      for (const [name, type] of file.getSourceTypes(column)) {
        const previousType = this.types.getOrInsert(name, type);
        if (previousType === type) continue;
        // pandas writes integers as doubles in the parts that have a missing value.
        if (![type, previousType].every((each) => isNumericType(each) && each !== 'duration'))
          throw createMismatchError(name);
        this.types.set(name, 'float64');
      }
    }
  }

  async *readBatches(file: TypedPart): AsyncGenerator<Cell[][]> {
    this.#recordTypes(file);
    const flattener = this.#flattener;
    const names = this.#topLevelNames;
    const indexByName = new Map(names.map((name, index) => [name, index]));
    const template = names.map((name): unknown => file.partition?.get(name) ?? '');
    for await (const { size, getters } of file.readRowGroups(this.#decodedNames)) {
      for (let start = 0; start < size; start += BATCH_ROW_COUNT) {
        const rows = Array.from({ length: Math.min(BATCH_ROW_COUNT, size - start) }, () => template.slice());
        this.#decodedNames.forEach((name, column) => {
          try {
            fillColumn(rows, indexByName.get(name) as number, getters[column], start, !flattener);
          } catch (error) {
            const reason = createDiagnostic('invalid-parquet-value', 'A value does not match its declared type.');
            throw createUnsupportedError(name, error instanceof InputError ? error : reason);
          }
        });
        yield flattener ? rows.map((row) => flattenRow(flattener, names, row)) : (rows as Cell[][]);
      }
    }
  }
}

/** Flattens `row`. JSON and variant columns declare no structure, so only their values show that they are unsupported. */
function flattenRow(flattener: RecordFlattener, names: string[], row: unknown[]): Cell[] {
  try {
    return flattener.toRow(createRecord(names, row));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (names.length === 1) throw createUnsupportedError(names[0], error);
    for (const [index, name] of names.entries()) flattenRow(flattener, [name], [row[index]]);
    throw error;
  }
}

function fillColumn(rows: unknown[][], index: number, getValue: ValueGetter, start: number, isFlat: boolean): void {
  for (let row = 0; row < rows.length; row++) {
    const value = getValue(start + row);
    rows[row][index] = isFlat ? toCell(value) : value;
  }
}

/** Returns the rows of `first`, and then of `remainingParts`, as cells. Nested columns are flattened. */
export function readTypedRecords(
  first: TypedPart,
  options: ReadOptions,
  remainingParts: AsyncIterable<TypedPart> | readonly TypedPart[] = [],
): Records<Cell> & { notes: Note[] } {
  const { id = [], item, target, keepColumns = [], categorical = [], ignoreColumns = [] } = options;
  const requestedNames = [id, item, target, keepColumns, categorical, ignoreColumns].flat();
  const indexNames = first.columnNames.filter(
    (name) => UNNAMED_INDEX.test(name) && !isNameListed(requestedNames, name),
  );
  const reader = new PartReader(first, indexNames, ignoreColumns);
  const notes: Note[] = [];
  if (indexNames.length > 0) {
    const template = 'Excluded as the index of a data frame: {columns} ({@keepColumns}).';
    notes.push(createDiagnostic('index-columns-excluded', template, { columns: indexNames }));
  }
  const stringPartitions = new Set<string>();
  async function* readParts(): AsyncGenerator<Cell[][]> {
    for (const parts of [[first], remainingParts]) {
      for await (const part of parts) {
        for (const [name, value] of part.partition ?? [])
          if (typeof value === 'string' && value) stringPartitions.add(name);
        yield* reader.readBatches(part);
      }
    }
    const columns = reader.names.filter((name) => reader.types.get(name) === 'duration');
    if (columns.length > 0) notes.push(createDiagnostic('durations-in-hours', 'Read {columns} in hours.', { columns }));
  }
  const { names, types } = reader;
  const getColumnType = (index: number) =>
    types.get(names[index]) ?? (stringPartitions.has(names[index]) ? 'string' : undefined);
  return { name: first.name, format: first.format, names, notes, getColumnType, batches: readParts() };
}
