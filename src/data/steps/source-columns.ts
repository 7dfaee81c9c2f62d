import { InputError, UsageError } from '../../core/errors.js';
import { parseNumber } from '../../core/parse-number.js';
import { releaseArrays } from '../../core/typed-arrays.js';
import type { CategoricalColumn, Column, Dataset, SourceRows } from '../dataset.js';
import { isDateColumn } from '../dates.js';
import { findColumnIndex, findMatchingNames } from '../names.js';
import { type ColumnRef, deriveDatePart } from './date-parts.js';
import { parseTimes, type Times } from './times.js';

/** Returns the columns that `data` itself holds, for data that has no `source`. */
function createFallbackSource(data: Dataset): SourceRows {
  const columns: readonly Column[] = [...(data.kind === 'table' ? data.columns : []), ...(data.ids ?? [])];
  return { size: data.size, columnNames: columns.map(({ name }) => name), getColumn: (index) => columns[index] };
}

export function toCategorical(column: Column): CategoricalColumn {
  if (column.kind === 'categorical') return column;
  const codeByValue = new Map<number, number>();
  const codes = Int32Array.from(column.values, (value) =>
    Number.isNaN(value) ? -1 : codeByValue.getOrInsert(value, codeByValue.size),
  );
  return { kind: 'categorical', name: column.name, categories: Array.from(codeByValue.keys(), String), codes };
}

/** Returns the number in each row of `column`, or NaN. Throws InputError, which names `option`, at a text. */
export function toNumbers(column: Column, option: string): Float64Array {
  if (column.kind === 'numeric') return column.values;
  const numbers = column.categories.map((value) => {
    const number = parseNumber(value, '.');
    if (number !== undefined) return number;
    const params = { option: { option }, column: column.name, value };
    throw new InputError('non-numeric-column', '{option} needs numbers in column {column}; got {value}.', params);
  });
  return Float64Array.from(column.codes, (code) => (code < 0 ? Number.NaN : numbers[code]));
}

/** Finds and parses the columns that step options name. Each method takes the `option` to name in its errors. */
export class SourceColumns {
  readonly rows: SourceRows;
  readonly dateFormat: CategoricalColumn['dateFormat'];
  readonly #hasAllColumns: boolean;
  /** The options whose values came from a rule file. */
  readonly #recordedOptions: readonly string[];
  readonly #numbersByName = new Map<string, Float64Array>();
  readonly #timesByName = new Map<string, Times>();

  constructor(data: Dataset, dateFormat: CategoricalColumn['dateFormat'], recordedOptions: readonly string[]) {
    this.rows = data.source ?? createFallbackSource(data);
    this.dateFormat = dateFormat;
    this.#hasAllColumns = data.source !== undefined;
    this.#recordedOptions = recordedOptions;
  }

  /** Whether `name` is a column whose cells can be read. */
  hasColumn(name: string): boolean {
    const [index] = findMatchingNames(this.rows.columnNames, name);
    return index !== undefined && this.rows.getColumn(index, 'labels') !== undefined;
  }

  getColumn({ column: name, part }: ColumnRef, option: string, type: 'labels' | 'inferred' = 'labels'): Column {
    if (part && this.hasColumn(`${part}(${name})`)) return this.getColumn({ column: `${part}(${name})` }, option);
    if (part) {
      const dates = this.getLabels({ column: name }, option);
      return deriveDatePart(part, dates, this.getTimes(dates));
    }
    const { columnNames } = this.rows;
    const params = { option: { option }, name, names: columnNames };
    const isUnknown = findMatchingNames(columnNames, name).length === 0;
    if (isUnknown && this.#recordedOptions.includes(option)) {
      const template =
        'The rules record {option} with the column {name}, which the data lacks. Set {option} to replace it.';
      throw new InputError('missing-recorded-column', template, params);
    }
    if (columnNames.length === 0) {
      const template =
        '{option} names the column {name}, but these baskets have no columns. It needs long form or a table.';
      throw new UsageError('no-source-columns', template, params);
    }
    if (isUnknown && !this.#hasAllColumns) {
      const template =
        '{option} names {name}, but the data has only the columns {names:12}. If its file has more, pass {option} when reading.';
      throw new UsageError('unknown-name', template, params);
    }
    const column = this.rows.getColumn(findColumnIndex(columnNames, name, option), type);
    if (column) return column;
    throw new UsageError(
      'column-not-read',
      '{option} names {name}, which was not read. Pass {option} when reading.',
      params,
    );
  }

  listDateColumns(): CategoricalColumn[] {
    return this.rows.columnNames
      .flatMap((_, index) => this.rows.getColumn(index, 'labels') ?? [])
      .map((column) => ({ ...column, ...(this.dateFormat && { dateFormat: this.dateFormat }) }))
      .filter(isDateColumn);
  }

  getLabels(ref: ColumnRef, option: string): CategoricalColumn {
    return toCategorical(this.getColumn(ref, option));
  }

  /** Returns a function from a row to its number in the column `ref`, or to NaN. */
  createNumberGetter(ref: ColumnRef, option: string): (row: number) => number {
    const indexes = ref.part ? [] : findMatchingNames(this.rows.columnNames, ref.column);
    const coded = indexes.length === 1 ? this.rows.getCodedNumbers?.(indexes[0]) : undefined;
    if (coded) {
      const { codes, values } = coded;
      return (row) => (codes[row] < 0 ? Number.NaN : values[codes[row]]);
    }
    const parse = () => toNumbers(this.getColumn(ref, option, 'inferred'), option);
    const numbers = ref.part ? parse() : this.#numbersByName.getOrInsertComputed(ref.column, parse);
    return (row) => numbers[row];
  }

  /** Frees the arrays of `createNumberGetter` in long form, where they are parsed on demand and the data does not share them. */
  releaseNumbers(): void {
    if (this.rows.lines) releaseArrays(...this.#numbersByName.values());
    this.#numbersByName.clear();
  }

  /** Returns the times of `column`, a result of `getLabels`. Each column is parsed once. */
  getTimes(column: CategoricalColumn): Times {
    return this.#timesByName.getOrInsertComputed(column.name, () =>
      parseTimes({ ...column, dateFormat: this.dateFormat ?? column.dateFormat }),
    );
  }
}
