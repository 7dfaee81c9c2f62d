import type { Condition, DatesCondition, IntervalCondition } from '../../data/condition.js';
import { isNumericType, type Spellings } from '../../data/dataset.js';
import type { ColumnReading, Reading } from '../../data/reading.js';
import { formatBoundSql, formatDateBoundSql, formatNumber, listTimestampTexts } from './sql-bounds.js';
import type { Dialect } from './sql-dialects.js';

const formatMembership = (expression: string, literals: readonly string[]): string =>
  literals.length === 1 ? `${expression} = ${literals[0]}` : `${expression} IN (${literals.join(', ')})`;

const groupSpellings = (spellings: Spellings = []) => Map.groupBy(spellings, ([, label]) => label);

/** Formats conditions as predicates on a table that holds the values of the input, as they were before reading. */
export class ConditionFormatter {
  readonly #dialect: Dialect;
  readonly #tableName: string;
  readonly #rowPredicates: readonly string[];
  readonly #reading?: Reading;
  readonly #columns: Map<string, ColumnReading>;
  /** By column and label. Items have the key undefined. */
  readonly #spellings: Map<string | undefined, Map<string, Spellings>>;

  /** `tableName` is quoted. An item counts only in the rows that pass `rowPredicates`. */
  constructor(dialect: Dialect, tableName: string, reading?: Reading, rowPredicates: readonly string[] = []) {
    this.#rowPredicates = rowPredicates;
    this.#dialect = dialect;
    this.#tableName = tableName;
    this.#reading = reading;
    this.#columns = new Map(reading?.columns?.map((column) => [column.name, column]));
    this.#spellings = new Map(reading?.columns?.map(({ name, spellings }) => [name, groupSpellings(spellings)]));
    this.#spellings.set(undefined, groupSpellings(reading?.itemSpellings));
  }

  /** Returns a predicate that is safe to join with AND. */
  formatCondition(condition: Condition): string {
    switch (condition.kind) {
      case 'item': {
        const [id, item] = ['id', 'item'].map(this.#dialect.quoteIdentifier);
        const literals = this.#listSpellings(undefined, condition.name).map(this.#dialect.quoteLabel);
        return `${id} IN (SELECT ${id} FROM ${this.#tableName} WHERE ${[formatMembership(item, literals), ...this.#rowPredicates].join(' AND ')})`;
      }
      case 'equals':
        return this.#formatLabels(condition.column, [condition.value]);
      case 'set':
        return this.#formatLabels(condition.column, condition.values);
      case 'interval':
        return this.#formatInterval(condition);
      case 'dates':
        return this.#formatDates(condition);
      case 'missing': {
        const tests = this.#listValueTests(condition.column);
        const nullTest = `${this.#dialect.quoteIdentifier(condition.column)} IS NULL`;
        return tests.length === 0 ? nullTest : `(${nullTest} OR NOT (${tests.join(' AND ')}))`;
      }
      case 'not':
        // A negation is true for a missing value, where NOT would return NULL.
        return `CASE WHEN ${this.formatCondition(condition.condition)} THEN 0 ELSE 1 END = 1`;
    }
  }

  /** Returns a predicate for the rows that have a value in the column `name`. */
  formatHasValue(name: string): string {
    // The rows that lack a numeric target are dropped before the reading is recorded, so NaN is always excluded.
    const isFloat = this.#columns.get(name)?.sourceType?.startsWith('float');
    return this.#listValueTests(name, isFloat).join(' AND ') || `${this.#dialect.quoteIdentifier(name)} IS NOT NULL`;
  }

  /** Returns `label` and the other texts that were read as it. */
  #listSpellings(name: string | undefined, label: string): string[] {
    const spellings = this.#spellings.get(name)?.get(label) ?? [];
    return [label, ...spellings.map(([spelling]) => spelling)];
  }

  /** Returns the tests that exclude the missing values of the column `name` that are not NULL. */
  #listValueTests(name: string, assumesMissing = false): string[] {
    const { quoteIdentifier, quoteString, castToText } = this.#dialect;
    const { sourceType, hasMissing, missingNumbers = [] } = this.#columns.get(name) ?? {};
    const column = quoteIdentifier(name);
    const codes = missingNumbers.map((code) => formatNumber(sourceType === 'float32' ? Math.fround(code) : code));
    const tests = codes.length > 0 ? [`${column} NOT IN (${codes.join(', ')})`] : [];
    if (!hasMissing && !assumesMissing) return tests;
    // DuckDB, PostgreSQL and Spark order NaN above all numbers.
    if (sourceType?.startsWith('float')) return [...tests, `${column} < 1e308`];
    const markers = new Set([...this.#listSpellings(name, ''), ...(this.#reading?.missing ?? [])]);
    return [`TRIM(${castToText(column)}) NOT IN (${Array.from(markers, quoteString).join(', ')})`];
  }

  #formatLabels(name: string, labels: readonly string[]): string {
    const { quoteIdentifier, quoteString, quoteLabel, castToText } = this.#dialect;
    const column = quoteIdentifier(name);
    const { sourceType } = this.#columns.get(name) ?? {};
    if (sourceType === 'boolean') {
      // MySQL and SQLite store a boolean as 0 or 1.
      const texts = labels.flatMap((label) => (label.toLowerCase() === 'true' ? ['true', '1'] : ['false', '0']));
      return formatMembership(`LOWER(TRIM(${castToText(column)}))`, texts.map(quoteString));
    }
    if (sourceType && isNumericType(sourceType) && labels.every((label) => String(Number(label)) === label)) {
      if (sourceType !== 'float32') return formatMembership(column, labels.map(Number).map(formatNumber));
      const formatPoint = (value: number) =>
        [formatBoundSql(column, '>=', value, sourceType), formatBoundSql(column, '<=', value, sourceType)].join(
          ' AND ',
        );
      return `(${labels.map(Number).map(formatPoint).join(' OR ')})`;
    }
    if (sourceType?.startsWith('timestamp')) {
      const texts = labels.flatMap((label) => listTimestampTexts(label, this.#dialect));
      return formatMembership(column, texts.map(quoteString));
    }
    return formatMembership(column, labels.flatMap((label) => this.#listSpellings(name, label)).map(quoteLabel));
  }

  #joinBounds(name: string, bounds: readonly string[]): string {
    return bounds.length === 0 ? this.formatHasValue(name) : [...bounds, ...this.#listValueTests(name)].join(' AND ');
  }

  #formatInterval({ column: name, lower, upper, lowerOpen, upperOpen }: IntervalCondition): string {
    const column = this.#dialect.quoteIdentifier(name);
    const { sourceType } = this.#columns.get(name) ?? {};
    return this.#joinBounds(name, [
      ...(lower === null ? [] : [formatBoundSql(column, lowerOpen ? '>' : '>=', lower, sourceType)]),
      ...(upper === null ? [] : [formatBoundSql(column, upperOpen ? '<' : '<=', upper, sourceType)]),
    ]);
  }

  #formatDates({ column: name, from, before }: DatesCondition): string {
    const column = this.#dialect.quoteIdentifier(name);
    const { sourceType } = this.#columns.get(name) ?? {};
    return this.#joinBounds(name, [
      ...(from === null ? [] : [formatDateBoundSql(column, '>=', from, this.#dialect, sourceType)]),
      ...(before === null ? [] : [formatDateBoundSql(column, '<', before, this.#dialect, sourceType)]),
    ]);
  }
}
