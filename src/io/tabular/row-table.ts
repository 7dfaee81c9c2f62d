// A result as a plain table, for the writers of CSV, Arrow and workbooks.
import type { ExtraSpec } from '../../rules/extras.js';

export type RowValue = string | number | boolean | null;

export interface RowColumn {
  name: string;
  /** An `id` is an integer that numbers rows. A column of type `any` holds either numbers or strings. */
  type: ExtraSpec['valueType'] | 'ratio' | 'id' | 'text' | 'boolean' | 'any';
}

export interface RowTable {
  columns: RowColumn[];
  /** Can be iterated once. */
  rows: Iterable<RowValue[]>;
  /** Describes the whole table, for the formats that store metadata. */
  metadata?: object;
}
