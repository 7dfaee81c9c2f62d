import { useState } from 'preact/hooks';
import { Figure, type FigureProps } from './figure.js';
import { type Column, SaveCsvButton, Table } from './table.js';

interface DataFigureProps<Row> extends Omit<FigureProps, 'actions' | 'children'> {
  /** The text of the control that expands the table. */
  tableLabel: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
}

/** A figure whose data is also a collapsed table, for exact values and screen readers, and a CSV file. */
export function DataFigure<Row>({ tableLabel, columns, rows, ...figure }: DataFigureProps<Row>) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <Figure {...figure} actions={<SaveCsvButton title={figure.title} columns={columns} rows={rows} />}>
      <details onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
        <summary>{tableLabel}</summary>
        {isOpen && <Table label={figure.title} columns={columns} rows={rows} />}
      </details>
    </Figure>
  );
}
