import type { Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { checkApplicability } from '../../core/options.js';
import type { Column } from '../../data/dataset.js';
import type { ColumnParser } from './column-parser.js';
import { createNoteIfNonzero, type ParsedDataset } from './finalize-dataset.js';
import type { Grid } from './grid.js';
import { createLabelNotes } from './label-dictionary.js';
import { splitMultiValueColumns } from './multi-value-columns.js';
import type { RawColumn } from './raw-column.js';
import { type ShapeRequest, shapeRequestSpecs } from './shape-options.js';

function countNaN(values: Float64Array): number {
  let count = 0;
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) count++;
  return count;
}

/** Returns a note on the categories that other programs use as missing-value markers. */
function createNullLikeValueNotes(columns: readonly Column[]): Diagnostic[] {
  const isNullLike = (text: string) => text.length <= 4 && /^(?:null|nan|#?n\/a|\\N)$/i.test(text);
  const nullLikeValues = new Set(
    columns.flatMap((column) => (column.kind === 'numeric' ? [] : column.categories.filter(isNullLike))),
  );
  return createNoteIfNonzero(
    nullLikeValues.size,
    'null-like-values',
    'Read {values} as an ordinary value. List it in {@missing} to treat it as missing.',
    { values: [...nullLikeValues] },
  );
}

/** Throws if `NA` in the `target` column could be a class, such as North America among other upper-case codes. */
function rejectAmbiguousClass(target: RawColumn, parser: ColumnParser): void {
  const { name, labels, firstRows } = target;
  if (!labels.has('NA') || !parser.isMissing('NA', target)) return;
  const classes = labels.texts.filter((text) => !parser.isMissing(text));
  const areCodes = classes.every((text) => /^(?!(?:YES|NO|TRUE|FALSE)$)[A-Z]{2,5}$/.test(text));
  if (classes.length === 0 || !(areCodes || /region|country|continent/i.test(name))) return;
  throw new InputError(
    'ambiguous-missing-class',
    'The target {column} has NA in row {row}, which could be a class or a missing value. Add {@missing=} if it is a class, or {@missing=NA} if it is missing.',
    { column: name, row: firstRows[labels.findId('NA')] },
  );
}

export function readTable(
  grid: Grid,
  rawColumns: RawColumn[],
  dateColumns: readonly RawColumn[],
  parser: ColumnParser,
  options: ShapeRequest,
): ParsedDataset {
  checkApplicability(options, shapeRequestSpecs, 'table');
  if (rawColumns.length === 0) {
    throw new InputError(
      'no-informative-columns',
      'Every column is empty, an id or free text. List the columns to mine in {@keepColumns}.',
    );
  }
  if (grid.target && !options.missing) rejectAmbiguousClass(grid.target, parser);
  const columns = rawColumns.map(
    (column): Column =>
      dateColumns.includes(column)
        ? { ...parser.parseCategorical(column), isNearlyUnique: true }
        : parser.parseColumn(column),
  );
  const missingCounts = columns.map((column, index) =>
    column.kind === 'numeric' ? countNaN(column.values) : parser.countMissing(rawColumns[index]),
  );
  const incompleteNames = columns.filter((_, index) => missingCounts[index] > 0).map(({ name }) => name);
  const missingCount = missingCounts.reduce((sum, count) => sum + count, 0);
  const notes = [
    ...parser.notes,
    ...createNoteIfNonzero(missingCount, 'missing-values', 'Found {count|missing value}, in {columns}.', {
      columns: incompleteNames,
    }),
    ...createLabelNotes(
      rawColumns.filter((_, index) => columns[index].kind === 'categorical').map(({ labels }) => labels),
    ),
    ...(options.missing ? [] : createNullLikeValueNotes(columns)),
  ];
  const split = splitMultiValueColumns(columns, options.itemSeparator, grid.target?.name);
  return {
    data: { kind: 'table', size: grid.size, columns: split.columns },
    shape: 'table',
    notes: [...notes, ...split.notes],
  };
}
