import type { BinnedTable } from './binned-table.js';

/** The rows to search, and what each contributes to a subgroup. */
export interface SearchData {
  table: BinnedTable;
  rows: Int32Array;
  /** By row of `table`. */
  residuals: Float64Array;
  /** By row of `table`. Default: 1. */
  weights?: Float64Array;
}

/** The totals of some rows. */
export interface RowSums {
  /** Of the residuals. */
  sum: number;
  weight: number;
}

export function sumRows({ residuals, weights }: SearchData, rows: Int32Array): RowSums {
  let [sum, weight] = [0, 0];
  for (let index = 0; index < rows.length; index++) {
    sum += residuals[rows[index]];
    weight += weights ? weights[rows[index]] : 1;
  }
  return { sum, weight };
}

/** The sum of residuals and the weight of every bin, interleaved. Feature `f` starts at `offsets[f]`. */
export class Histogram {
  readonly cells: Float64Array;
  readonly offsets: Int32Array;

  constructor({ features }: BinnedTable) {
    this.offsets = new Int32Array(features.length + 1);
    for (const [index, { binCount }] of features.entries()) {
      this.offsets[index + 1] = this.offsets[index] + 2 * (binCount + 2);
    }
    this.cells = new Float64Array(this.offsets[features.length]);
  }

  /** Overwrites the bins of the features in [`start`, `end`) with the totals of `rows`. */
  fill({ table, residuals, weights }: SearchData, rows: Int32Array, start: number, end: number): void {
    const { cells, offsets } = this;
    const { bins } = table;
    const stride = table.features.length;
    cells.fill(0, offsets[start], offsets[end]);
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const residual = residuals[row];
      const weight = weights ? weights[row] : 1;
      for (let feature = start, base = row * stride; feature < end; feature++) {
        const cell = offsets[feature] + 2 * bins[base + feature];
        cells[cell] += residual;
        cells[cell + 1] += weight;
      }
    }
  }
}
