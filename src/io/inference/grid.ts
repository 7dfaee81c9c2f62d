import type { Note } from '../../core/diagnostics.js';
import { UsageError } from '../../core/errors.js';
import { checkLimit } from '../../data/limits.js';
import { findColumnIndex, isNameListed, normalizeLabel } from '../../data/names.js';
import { ALL_DATE_COLUMNS } from '../../data/steps/options.js';
import { CellIndex } from './cell-index.js';
import {
  getDefaultColumnName,
  isCodeColumnName,
  isIdColumnName,
  isItemColumnName,
  isQuantityColumnName,
} from './column-names.js';
import { createColumnNotes, createNoRowsError, createNoteIfNonzero } from './finalize-dataset.js';
import type { Preamble } from './preamble.js';
import { RawColumn } from './raw-column.js';
import type { Cell, RecordsInfo, RowSink } from './records.js';
import { RowScreen } from './row-screen.js';
import { getItemColumn, type ShapeRequest } from './shape-options.js';
import { removeTotals } from './totals.js';
import { findWeightIndex } from './weight-cells.js';

/** Named columns of equal length, with the roles that options assign to them. */
export interface Grid {
  info: RecordsInfo;
  size: number;
  /** Excludes the ignored columns. */
  columns: RawColumn[];
  /** Every column of the input. */
  allColumns: readonly RawColumn[];
  /** The columns whose cells were not stored. */
  discardedColumns: ReadonlySet<RawColumn>;
  unnamedColumns: ReadonlySet<RawColumn>;
  /** The columns that an option requires to stay in the data. */
  retainedColumns: ReadonlySet<RawColumn>;
  id?: RawColumn[];
  item?: RawColumn;
  quantity?: RawColumn;
  target?: RawColumn;
  /** Not among `columns`, so that it takes no part in inference. */
  weight?: RawColumn;
  notes: Note[];
}

/** Collects rows into columns. */
export class GridSink implements RowSink<Grid> {
  readonly #columns: RawColumn[] = [];
  readonly #discardedColumns = new Set<RawColumn>();
  readonly #unnamedColumns = new Set<RawColumn>();
  readonly #usedNames = new Set<string>();
  readonly #duplicateNames: string[] = [];
  readonly #names: readonly string[];
  /** Absent if the format declares its columns, so that every row is data. */
  readonly #screen?: RowScreen;
  readonly #info: RecordsInfo;
  readonly #options: ShapeRequest;
  /** The columns by index, with undefined for those whose cells are discarded. */
  #activeColumns: (RawColumn | undefined)[] = [];
  #cells?: CellIndex;
  #rowCount = 0;
  #firstDataRow = 0;

  constructor(names: readonly string[], preamble: Preamble, info: RecordsInfo, options: ShapeRequest) {
    this.#names = names;
    this.#info = info;
    this.#options = options;
    if (!info.names)
      this.#screen = new RowScreen(this.#columns, preamble, info.delimiter, (cells, row) => this.#addRow(cells, row));
  }

  add(rows: readonly Cell[][], firstRow: number): void {
    if (this.#columns.length < this.#names.length) this.#addColumns();
    const width = this.#columns.length;
    checkLimit('cells', (this.#rowCount + rows.length) * width);
    const screen = this.#screen;
    for (let index = 0; index < rows.length; index++) {
      if (screen) screen.add(rows[index], firstRow + index);
      else this.#addRow(rows[index], firstRow + index);
    }
  }

  /** Adds each run of plain data lines one column at a time, and any other line as a row. */
  addLines(text: string, firstRow: number): number {
    this.#cells ??= new CellIndex(this.#info.delimiter as string);
    const [cells, screen, width] = [this.#cells, this.#screen as RowScreen, this.#columns.length];
    cells.loadText(text);
    checkLimit('cells', (this.#rowCount + cells.lineCount) * width);
    for (let line = 0; line < cells.lineCount; line++) {
      const count = screen.acceptDataLines(cells, line);
      for (let index = 0; count > 0 && index < width; index++)
        this.#activeColumns[index]?.addCells(
          cells,
          { firstCell: cells.firstCells[line] + index, stride: width, count },
          firstRow + line,
        );
      if (this.#rowCount === 0) this.#firstDataRow = firstRow + line;
      this.#rowCount += count;
      line += count;
      if (line < cells.lineCount) screen.add(cells.getRow(line), firstRow + line);
    }
    return cells.lineCount;
  }

  #addColumns(): void {
    checkLimit('columns', this.#names.length);
    checkLimit('cells', this.#rowCount * this.#names.length);
    const {
      decimal,
      shape,
      ignoreColumns = [],
      categorical = [],
      id = [],
      quantity,
      sourceColumns = [],
    } = this.#options;
    const item = getItemColumn(this.#options);
    for (let index = this.#columns.length; index < this.#names.length; index++) {
      const declaredName = normalizeLabel(this.#names[index]);
      let name = declaredName || getDefaultColumnName(index);
      if (this.#usedNames.has(name)) this.#duplicateNames.push(name);
      while (this.#usedNames.has(name)) name = `${name}.${index + 1}`;
      this.#usedNames.add(name);

      const isListedIn = (list: readonly (string | undefined)[]) =>
        list.includes(String(index + 1)) || isNameListed(list, name);
      const column = new RawColumn(name, this.#names.length);
      column.isNominal = this.#info.nominal?.[index] ?? false;
      column.retainsLabels =
        shape === 'long' ||
        isListedIn([...categorical, ...id, item]) ||
        isItemColumnName(name) ||
        isCodeColumnName(name) ||
        isIdColumnName(declaredName);
      column.parsesText = this.#info.getColumnType === undefined;
      if (decimal) column.decimalMark = decimal === 'comma' ? ',' : '.';
      if (declaredName === '') this.#unnamedColumns.add(column);
      const isUnused =
        id.length > 0 && item !== undefined && !isListedIn([...id, item, quantity]) && !isQuantityColumnName(name);
      const isSource = isListedIn(sourceColumns) || sourceColumns.includes(ALL_DATE_COLUMNS);
      if (!isSource && (isUnused || ignoreColumns.includes(name))) this.#discardedColumns.add(column);
      else for (let row = 0; row < this.#rowCount; row++) column.add('', 0);
      this.#columns.push(column);
    }
    this.#activeColumns = this.#columns.map((column) => (this.#discardedColumns.has(column) ? undefined : column));
  }

  #addRow(cells: readonly Cell[], row: number): void {
    const activeColumns = this.#activeColumns;
    for (let index = 0; index < activeColumns.length; index++)
      activeColumns[index]?.add(index < cells.length ? cells[index] : '', row);
    if (this.#rowCount++ === 0) this.#firstDataRow = row;
  }

  finish(): Grid {
    if (this.#columns.length === 0) throw createNoRowsError();
    const rowNotes = this.#screen?.finish() ?? [];
    const totals = removeTotals(this.#screen ? this.#activeColumns.filter((column) => column !== undefined) : []);
    this.#rowCount -= totals.count;
    if (this.#rowCount === 0) throw createNoRowsError();
    const { nominal, metadata, units } = this.#info;
    this.#columns.forEach((column, index) => {
      Object.assign(column, {
        isNominal: nominal?.[index] ?? false,
        isMetadata: metadata?.[index] ?? false,
        unit: units?.[index],
      });
      const sourceType = this.#info.getColumnType?.(index, this.#firstDataRow);
      if (sourceType !== 'string' || this.#options.decimal === undefined) column.sourceType = sourceType;
      column.isNominal ||= column.hasLiteralLabels;
    });
    const names = this.#columns.map(({ name }) => name);
    const findColumn = (name: string, option: string) => this.#columns[findColumnIndex(names, name, option)];
    const options = this.#options;
    const findOptionColumn = (option: 'item' | 'quantity' | 'target') => {
      const name = option === 'item' ? getItemColumn(options) : options[option];
      return name === undefined ? undefined : findColumn(name, option);
    };
    const findOptionColumns = (option: 'id' | 'ignoreColumns' | 'keepColumns' | 'categorical') =>
      (options[option] ?? []).map((name) => findColumn(name, option));
    const roles = {
      id: options.id && findOptionColumns('id'),
      item: findOptionColumn('item'),
      quantity: findOptionColumn('quantity'),
      target: findOptionColumn('target'),
    };
    const [ignoredColumns, categorical] = [findOptionColumns('ignoreColumns'), findOptionColumns('categorical')];
    for (const column of categorical) column.isNominal = true;
    const retainedColumns = new Set([
      ...findOptionColumns('keepColumns'),
      ...categorical,
      ...(roles.target ? [roles.target] : []),
    ]);
    const weight = this.#columns[findWeightIndex(names, options)] as RawColumn | undefined;
    const requiredColumns = [...retainedColumns, roles.item, roles.quantity];
    const excludedRequiredColumn = [...ignoredColumns, ...(roles.id ?? [])].find((column) =>
      requiredColumns.includes(column),
    );
    const weightConflict = [...requiredColumns, ...(roles.id ?? [])].find((column) => column && column === weight);
    const conflictingColumn =
      excludedRequiredColumn ?? weightConflict ?? roles.id?.find((column) => ignoredColumns.includes(column));
    if (conflictingColumn) {
      throw new UsageError(
        'conflicting-column-roles',
        'The options assign conflicting roles to column {column}. Remove one.',
        { column: conflictingColumn.name },
      );
    }

    const isPadding = (column: RawColumn) => this.#unnamedColumns.has(column) && column.labels.texts.length === 0;
    const columns = this.#columns.filter(
      (column) => column !== weight && !ignoredColumns.includes(column) && !isPadding(column),
    );
    const notes = [
      ...createColumnNotes(ignoredColumns, 'columns-ignored', 'Ignored {columns}.'),
      ...rowNotes,
      ...totals.notes,
      ...createNoteIfNonzero(
        this.#duplicateNames.length,
        'duplicate-columns-renamed',
        'Appended the column position to duplicate column names: {columns}.',
        { columns: this.#duplicateNames },
      ),
    ];
    return {
      info: this.#info,
      size: this.#rowCount,
      columns,
      allColumns: this.#columns,
      discardedColumns: this.#discardedColumns,
      unnamedColumns: this.#unnamedColumns,
      retainedColumns,
      ...roles,
      weight,
      notes,
    };
  }
}
