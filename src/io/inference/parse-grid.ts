// Decides from all rows of a grid whether it is long form, one-hot data or a table.
import { InputError } from '../../core/errors.js';
import { checkApplicability } from '../../core/options.js';
import { isNumeric, isWholeNumber } from '../../core/parse-number.js';
import { findMatchingNames } from '../../data/names.js';
import { isCountColumnName, isItemColumnName } from './column-names.js';
import { ColumnParser } from './column-parser.js';
import { createColumnNotes, type ParsedDataset } from './finalize-dataset.js';
import { type Grid, GridSink } from './grid.js';
import { selectInformativeColumns } from './informative-columns.js';
import { readLongForm } from './long-form.js';
import { findLongFormColumns } from './long-form-columns.js';
import { createYesNoNotes, isOneHot, readOneHot } from './one-hot.js';
import type { Preamble } from './preamble.js';
import type { RawColumn } from './raw-column.js';
import type { RecordsInfo, RowSink } from './records.js';
import { computeFraction } from './sample-statistics.js';
import { type ShapeRequest, shapeRequestSpecs } from './shape-options.js';
import { createSourceRows } from './source-rows.js';
import { readTable } from './table.js';

/** Returns `grid` with its first column as the id, if that column is unique and the others are one-hot. */
function inferLeadingId(grid: Grid, parser: ColumnParser, options: ShapeRequest): Grid {
  const [first, ...rest] = grid.columns;
  const distinctCount = first ? first.labels.texts.length + first.numbers.length : 0;
  if (grid.id || grid.retainedColumns.has(first) || distinctCount < Math.max(grid.size, 3)) return grid;
  const hasFlagColumns = rest.length > 1 && rest.every(({ labels }) => labels.texts.length <= 3);
  const isId = options.shape === 'onehot' ? grid.size > 5 : hasFlagColumns && isOneHot(grid, rest, parser);
  return isId ? { ...grid, id: [first] } : grid;
}

/** Returns the last of `columns` if it is a pivot table's sum of the others. */
function findTotalsColumn(columns: readonly RawColumn[], parser: ColumnParser): RawColumn | undefined {
  const last = columns.at(-1);
  if (!last || columns.length < 3 || last.labels.texts.every((text) => Number(text) <= 1)) return undefined;
  if (!columns.every(({ labels }) => labels.texts.every((text) => /^\d+(?:\.0)?$/.test(text)))) return undefined;
  const residuals = parser.parseNumbers(last);
  for (const column of columns.slice(0, -1)) {
    for (const [row, value] of parser.parseNumbers(column).entries()) residuals[row] -= value || 0;
  }
  return residuals.every((value) => !value) ? last : undefined;
}

/** Throws if columns such as `Item 1, Item 2` share their labels, so that they are baskets beside other columns. */
function rejectItemColumns({ columns }: Grid): void {
  const itemColumns = columns.filter(({ name }) => /\d$/.test(name) && isItemColumnName(name.replace(/\d+$/, '')));
  const [first, second] = itemColumns;
  if (
    !second ||
    second.labels.texts.some(isNumeric) ||
    computeFraction(second.labels.texts, (text) => first.labels.has(text)) < 0.5
  )
    return;
  // Survey questions are also named "Item 1", but two of them can have the same answer.
  const [firstCodes, secondCodes] = [first.codes, second.codes];
  if (
    firstCodes.filter((code, row) => code >= 0 && first.labels.texts[code] === second.labels.texts[secondCodes[row]])
      .length >
    firstCodes.length / 20
  )
    return;
  throw new InputError(
    'baskets-beside-columns',
    'Columns such as {first} and {second} list the items of baskets, beside other columns. Add {@shape=basket} and {@ignoreColumns=$others}, or {@shape=table}.',
    {
      first: first.name,
      second: second.name,
      others: columns.filter((column) => !itemColumns.includes(column)).map(({ name }) => name),
    },
  );
}

/** Returns the last of `columns` if it holds counts and no option assigns it a role. */
function findCountColumn(grid: Grid, columns: readonly RawColumn[], options: ShapeRequest): RawColumn | undefined {
  const last = columns.at(-1);
  if (!last || !isCountColumnName(last.name) || !last.labels.texts.every(isWholeNumber)) return undefined;
  const requestedNames = [...(options.sourceColumns ?? []), ...(options.retainedColumns ?? [])];
  const isRequested =
    grid.retainedColumns.has(last) || last === grid.quantity || findMatchingNames(requestedNames, last.name).length > 0;
  return isRequested ? undefined : last;
}

const createCountColumnError = ({ name }: RawColumn, option: 'keepColumns' | 'ignoreColumns'): InputError =>
  new InputError(
    'count-column',
    'Column {column} looks like the number of times that each row occurs. Add {@weight=$column} if it is, or else name it in {option}.',
    { column: name, option: { option } },
  );

/** Throws if `columns` are a frequency table: distinct combinations of labels, each followed by its count. */
function rejectFrequencyTable(grid: Grid, columns: readonly RawColumn[], options: ShapeRequest): void {
  const [countColumn, others] = [findCountColumn(grid, columns, options), columns.slice(0, -1)];
  if (!countColumn || others.length < 2) return;
  if (
    others.some(
      ({ labels }) => labels.texts.length > grid.size / 2 || (labels.texts.length > 10 && isNumeric(labels.texts[0])),
    )
  )
    return;
  const combinations = new Set<string>();
  for (let row = 0; row < grid.size; row++)
    if (combinations.add(others.map(({ codes }) => codes[row]).join()).size <= row) return;
  throw createCountColumnError(countColumn, 'keepColumns');
}

/** Parses `grid` as long form, one-hot data or a table, inferred from all of its rows. */
function parseGrid(grid: Grid, options: ShapeRequest): ParsedDataset {
  const { shape } = options;
  const parser = new ColumnParser(grid, options);
  if (shape === 'long' || shape === 'basket')
    checkApplicability({ target: options.target }, shapeRequestSpecs, shape === 'long' ? 'longForm' : 'baskets');
  const isTable = shape === 'table' || (shape === undefined && grid.target !== undefined);
  const longFormColumns = isTable || shape === 'onehot' ? undefined : findLongFormColumns(grid, options);
  if (longFormColumns) {
    const countColumn = longFormColumns.id.length === 0 ? findCountColumn(grid, grid.columns, options) : undefined;
    if (countColumn) throw createCountColumnError(countColumn, 'ignoreColumns');
    const parsed = readLongForm(grid, longFormColumns, parser, options);
    return { ...parsed, notes: [...grid.notes, ...parsed.notes] };
  }

  const { columns, dateColumns, notes } = selectInformativeColumns(
    isTable ? grid : inferLeadingId(grid, parser, options),
    parser,
    options,
  );
  const attributes = columns.filter((column) => !dateColumns.includes(column));
  if (!isTable && !shape) rejectItemColumns(grid);
  rejectFrequencyTable(grid, attributes, options);
  const optionalColumns = attributes.filter((column) => !grid.retainedColumns.has(column));
  const totalsColumn = isTable ? undefined : findTotalsColumn(optionalColumns, parser);
  const itemColumns = attributes.filter((column) => column !== totalsColumn);
  let parsed: ParsedDataset;
  if (!isTable && (shape === 'onehot' || isOneHot(grid, itemColumns, parser))) {
    const template = 'Excluded as totals: {columns} ({@keepColumns}).';
    notes.push(
      ...createColumnNotes(totalsColumn ? [totalsColumn] : [], 'totals-column-excluded', template),
      ...createColumnNotes(dateColumns, 'columns-unused', 'Did not use {columns}.'),
    );
    parsed = readOneHot(grid, itemColumns, parser, options);
  } else {
    if (!isTable) notes.push(...createYesNoNotes(attributes, parser));
    parsed = readTable(grid, columns, dateColumns, parser, options);
  }
  const ids = grid.id?.map((column) => parser.parseCategorical(column));
  const tableFields = {
    inputNames: grid.allColumns.map(({ name }) => name),
    missingMarkers: [...parser.missingMarkers],
    ...(ids && { ids }),
  };
  const data = parsed.data.kind === 'table' ? { ...parsed.data, ...tableFields } : parsed.data;
  const source = options.sourceColumns && createSourceRows(grid, parser);
  return { ...parsed, data, source, notes: [...grid.notes, ...notes, ...parsed.notes] };
}

/** Returns a sink that collects rows into the columns `names`, and parses them after the last row. */
export function createGridParser(
  names: readonly string[],
  preamble: Preamble,
  info: RecordsInfo,
  options: ShapeRequest,
): RowSink<ParsedDataset> {
  const grid = new GridSink(names, preamble, info, options);
  return {
    add: (rows, firstRow) => grid.add(rows, firstRow),
    addLines: (text, firstRow) => grid.addLines(text, firstRow),
    finish: () => parseGrid(grid.finish(), options),
  };
}
