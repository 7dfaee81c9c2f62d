import { createDiagnostic, type Diagnostic, type Note } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { checkApplicability } from '../../core/options.js';
import { isNumeric } from '../../core/parse-number.js';
import { releaseArrays } from '../../core/typed-arrays.js';
import type { CategoricalColumn } from '../../data/dataset.js';
import { findMatchingNames } from '../../data/names.js';
import { isQuantityColumnName } from './column-names.js';
import type { ColumnParser } from './column-parser.js';
import { createColumnNotes, createNoteIfNonzero, type ParsedDataset } from './finalize-dataset.js';
import type { Grid } from './grid.js';
import { groupBaskets, type LongFormTable } from './group-baskets.js';
import { createSeparatorNotes } from './item-lists.js';
import { BLANK_ID, createLabelNotes } from './label-dictionary.js';
import type { LongFormColumns } from './long-form-columns.js';
import type { RawColumn } from './raw-column.js';
import { type ShapeRequest, shapeRequestSpecs } from './shape-options.js';
import { createSourceRows } from './source-rows.js';

/** `4.00638E+12`. R writes the exact 100000 as `1e+05`, so a lower-case exponent must be at least 10. */
const ROUNDED_CODE = /^\d(?:[.,]\d+)?(?:E\+\d|e\+[1-9])\d$/;

/** Returns the labels of an id or item column as written. Throws if a spreadsheet has rounded them. */
function parseLabelColumn(column: RawColumn, { info }: Grid): CategoricalColumn {
  const labelColumn = column.withLabelsOnly();
  const { name, labels, firstRows, sourceType } = labelColumn;
  const isExact = column.hasLiteralLabels || (sourceType !== undefined && info.format !== 'xlsx');
  const roundedCode = isExact ? -1 : labels.texts.findIndex((text) => text.includes('+') && ROUNDED_CODE.test(text));
  if (roundedCode >= 0) {
    throw new InputError(
      'rounded-codes',
      'Column {column} has {value} in row {row}: a spreadsheet has rounded these codes, so distinct codes are now equal. Export the column again as text.',
      { column: name, value: labels.texts[roundedCode], row: firstRows[roundedCode] },
    );
  }
  return labelColumn.toCategorical();
}

/** Forward-fills blank `ids` in place if each id occurs once, as with merged cells. Otherwise marks those rows. */
function resolveBlankIds(ids: readonly CategoricalColumn[], isExcluded: Uint8Array): Diagnostic[] {
  const incompleteIds = ids.filter(({ codes }) => codes.includes(BLANK_ID));
  if (incompleteIds.length === 0) return [];
  const blankRows: number[] = [];
  const keys = new Set<string>();
  let isEachIdUnique = true;
  for (let row = 0; row < isExcluded.length; row++) {
    if (incompleteIds.some(({ codes }) => codes[row] === BLANK_ID)) blankRows.push(row);
    else isEachIdUnique &&= keys.size < keys.add(ids.map(({ codes }) => codes[row]).join()).size;
  }
  if (blankRows[0] === 0 || !isEachIdUnique) {
    for (const row of blankRows) isExcluded[row] = 1;
    const template = 'Excluded {count|row} with no id (the first is data row {row}).';
    return createNoteIfNonzero(blankRows.length, 'blank-ids-excluded', template, { row: blankRows[0] + 1 });
  }
  for (const { codes } of incompleteIds) for (const row of blankRows) if (codes[row] < 0) codes[row] = codes[row - 1];
  const template = 'Filled the blank id of {count|row} from the row above, since each id occurs only once.';
  return createNoteIfNonzero(blankRows.length, 'blank-ids-filled', template);
}

/** Marks the rows whose `quantity` is at most 0. If no option names that column, its text cells are no error. */
function excludeReturns(quantity: RawColumn, grid: Grid, parser: ColumnParser, isExcluded: Uint8Array): Diagnostic[] {
  const hasLabelsOnly = quantity.numbers.length === 0;
  const parsedColumn = hasLabelsOnly ? quantity.withDistinctLabels() : quantity;
  const values = grid.quantity ? parser.parseNumbers(parsedColumn) : parsedColumn.estimateNumbers();
  const { codes, labels } = quantity;
  // Number parsing rejects one digit with a trailing minus, which can be a grade. As a quantity it is negative.
  const isNegativeDigit = labels.texts.map((text) => /^\d-$/.test(text));
  let returnCount = 0;
  for (let row = 0; row < codes.length; row++) {
    const index = hasLabelsOnly ? codes[row] : row;
    if (index === BLANK_ID || !(values[index] <= 0 || (codes[row] >= 0 && isNegativeDigit[codes[row]]))) continue;
    isExcluded[row] = 1;
    returnCount++;
  }
  releaseArrays(values);
  const template = 'Excluded {count|row} with a quantity of 0 or less. {@ignoreColumns=$column} includes them.';
  return createNoteIfNonzero(returnCount, 'returns-excluded', template, { column: quantity.name });
}

/** Parses the id and item columns, and marks the rows that have no id or are returns. */
function readLongFormTable(
  grid: Grid,
  { id, item, itemSeparator }: LongFormColumns,
  parser: ColumnParser,
  { sourceColumns = [] }: ShapeRequest,
): { table: LongFormTable; notes: Note[] } {
  const otherColumns = grid.columns.filter((column) => column !== item && !id.includes(column));
  const quantity =
    grid.quantity ??
    otherColumns.find(({ name, labels }) => isQuantityColumnName(name) && labels.texts.slice(0, 20).some(isNumeric));
  const unusedColumns = otherColumns.filter(
    (column) => column !== quantity && findMatchingNames(sourceColumns, column.name).length === 0,
  );
  const ids = id.map((column) => parseLabelColumn(column, grid));
  const isExcluded = new Uint8Array(grid.size);
  const notes = [
    ...createColumnNotes(unusedColumns, 'columns-unused', 'Did not use {columns}.'),
    ...resolveBlankIds(ids, isExcluded),
    ...(quantity ? excludeReturns(quantity, grid, parser, isExcluded) : []),
  ];
  return { table: { ids, item: parseLabelColumn(item, grid), itemSeparator, isExcluded }, notes };
}

/** Reads rows that each add an item, or a list of items, to the basket with their id. */
export function readLongForm(
  grid: Grid,
  longFormColumns: LongFormColumns,
  parser: ColumnParser,
  options: ShapeRequest,
): ParsedDataset {
  const { id, item, itemSeparator } = longFormColumns;
  checkApplicability(options, shapeRequestSpecs, 'longForm');
  if (!grid.quantity && !options.sourceColumns?.length)
    checkApplicability(options, shapeRequestSpecs, 'longFormWithoutQuantity');
  const { table, notes: lineNotes } = readLongFormTable(grid, longFormColumns, parser, options);
  const hasOtherColumns = grid.allColumns.length - grid.discardedColumns.size > id.length + 1;
  const {
    data,
    lines,
    notes: groupNotes,
  } = groupBaskets(table, hasOtherColumns || options.sourceColumns !== undefined);
  const source = lines && { ...createSourceRows(grid, parser, options.missing === undefined), lines };
  const notes = [
    id.length > 0
      ? createDiagnostic('baskets-by-id', 'Created a basket for each {id}, with the items in {item}.', {
          id: id.map(({ name }) => name),
          item: item.name,
        })
      : createDiagnostic('baskets-by-row', 'Created a basket for each row, with the items in {item}.', {
          item: item.name,
        }),
    ...lineNotes,
    ...createSeparatorNotes(itemSeparator),
    ...groupNotes,
    ...(itemSeparator ? [] : createLabelNotes([item.labels])),
  ];
  const spellings = itemSeparator ? [] : item.labels.listSpellings();
  return {
    data: spellings.length > 0 ? { ...data, spellings } : data,
    shape: id.length > 0 ? 'long' : 'basket',
    notes,
    source,
  };
}
