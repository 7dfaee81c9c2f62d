import type { ComponentChildren } from 'preact';
import { formatCount, formatValue } from '../../core/text.js';
import { Panel, type PanelProps, SaveButton } from './panel.js';
import { saveCsv } from './save.js';

export interface Column<Row> {
  heading: string;
  /** Returns the value at full precision, for CSV export. A number is displayed rounded and right-aligned. */
  getValue(row: Row): string | number;
  /** Overrides the displayed value. */
  renderCell?(row: Row): ComponentChildren;
  /** Overrides the displayed heading. */
  header?: ComponentChildren;
  /** Returns the cell's CSS class, such as `strong` or `faint`. */
  getCellClass?(row: Row): string | false;
  /** Replaces the column in CSV export, if a cell displays several values. */
  csvColumns?: readonly Column<Row>[];
  sortDirection?: 'ascending' | 'descending';
}

interface TableProps<Row> {
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  isSelected?(row: Row): boolean;
}

const MAX_ROWS_WITHOUT_SCROLL = 40;

const formatCellNumber = (value: number): string =>
  (Number.isSafeInteger(value) ? formatCount(value) : formatValue(value)).replace(/^-/, '−');

export function Table<Row>({ label, columns, rows, isSelected }: TableProps<Row> & { label: string }) {
  const columnKinds = columns.map(({ getValue }) =>
    rows.length > 0 && typeof getValue(rows[0]) === 'number' ? 'number' : 'text',
  );
  const renderValue = ({ getValue, renderCell }: Column<Row>, row: Row) => {
    if (renderCell) return renderCell(row);
    const value = getValue(row);
    return typeof value === 'number' ? formatCellNumber(value) : value;
  };
  return (
    <section
      class={rows.length > MAX_ROWS_WITHOUT_SCROLL ? 'scroller long' : 'scroller'}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable
      tabIndex={0}
      aria-label={label}
    >
      <table>
        <thead>
          <tr>
            {columns.map(({ heading, header, sortDirection }, columnIndex) => (
              <th key={columnIndex} scope="col" class={columnKinds[columnIndex]} aria-sort={sortDirection}>
                {header ?? heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, rowIndex) => (
            <tr key={rowIndex} class={isSelected?.(row) ? 'selected' : undefined}>
              {columns.map((column, columnIndex) => (
                <td
                  key={columnIndex}
                  class={`${columnKinds[columnIndex]} ${column.getCellClass?.(row) || ''}`}
                  data-heading={column.heading}
                >
                  {renderValue(column, row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** A button that saves the unrounded values of a table. */
export function SaveCsvButton<Row>({ title, columns, rows }: TableProps<Row> & { title: string }) {
  const csvColumns = columns.flatMap((column) => column.csvColumns ?? column);
  const getCsvRows = () => [
    csvColumns.map(({ heading }) => heading),
    ...rows.map((row) => csvColumns.map(({ getValue }) => getValue(row))),
  ];
  return <SaveButton title={title} format="CSV" onSave={() => saveCsv(title, getCsvRows())} />;
}

/** A table in a panel, with CSV export. `children` are rendered below it. */
export function TablePanel<Row>({ children, ...props }: TableProps<Row> & Omit<PanelProps, 'actions'>) {
  return (
    <Panel {...props} actions={<SaveCsvButton {...props} />}>
      <Table {...props} label={props.title} />
      {children}
    </Panel>
  );
}
