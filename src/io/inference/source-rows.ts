import type { SourceRows } from '../../data/dataset.js';
import type { ColumnParser } from './column-parser.js';
import type { Grid } from './grid.js';

/** Returns a view of the columns of a grid, which parses each on demand. With `keepsMarkers`, `NA` and the like are labels. */
export function createSourceRows(
  { allColumns: columns, discardedColumns, size, target }: Grid,
  parser: ColumnParser,
  keepsMarkers = false,
): SourceRows {
  return {
    size,
    columnNames: columns.map(({ name }) => name),
    getCodedNumbers(index) {
      const column = columns[index];
      if (discardedColumns.has(column) || column.numbers.length > 0 || column === target) return undefined;
      const parsed = parser.parseColumn(column.withDistinctLabels());
      return parsed.kind === 'numeric' ? { codes: column.codes, values: parsed.values } : undefined;
    },
    getColumn(index, type) {
      const column = columns[index];
      if (discardedColumns.has(column)) return undefined;
      if (type === 'inferred' || column.numbers.length > 0) return parser.parseColumn(column);
      return keepsMarkers
        ? { ...column.toCategorical(), spellings: column.labels.listSpellings() }
        : parser.parseCategorical(column);
    },
  };
}
