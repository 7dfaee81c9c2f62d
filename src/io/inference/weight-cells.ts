// Separates the weights from the data. The preparation steps parse and validate them.
import { isNumeric } from '../../core/parse-number.js';
import { IntList } from '../../core/typed-arrays.js';
import type { SourceRows } from '../../data/dataset.js';
import { findMatchingNames } from '../../data/names.js';
import { LAST_CELL } from '../../data/steps/options.js';
import type { Cell } from './records.js';
import type { ShapeRequest } from './shape-options.js';

/** Returns the index in `names` of the column that `weight` gives by name or by position, or -1. */
export function findWeightIndex(names: readonly string[], { weight }: ShapeRequest): number {
  if (weight === undefined) return -1;
  return findMatchingNames(names, weight)[0] ?? (/^\d+$/.test(weight) ? Number(weight) - 1 : -1);
}

const findLastCell = (row: readonly Cell[]): number => row.findLastIndex((cell) => String(cell).trim() !== '');

export const endsWithNumber = (row: readonly Cell[]): boolean => isNumeric(String(row[findLastCell(row)]).trim());

/** Collects the weight cell of each basket. */
export class BasketWeights {
  readonly #name: string;
  /** The index of the cell, or -1 for the last one that is not blank. */
  readonly #index: number;
  readonly #codeByText = new Map<string, number>();
  readonly #codes = new IntList();

  constructor(name: string, index: number) {
    this.#name = name;
    this.#index = index;
  }

  /** Returns `row` with its weight cell blank, or without it if that is the last. */
  removeCell<Value extends Cell>(row: readonly Value[]): (Value | '')[] {
    const index = this.#findCell(row);
    if (index < 0 || index >= row.length) return [...row];
    return index >= findLastCell(row) ? row.slice(0, index) : (row as readonly (Value | '')[]).with(index, '');
  }

  add(row: readonly Cell[]): void {
    const text = String(row[this.#findCell(row)] ?? '').trim();
    this.#codes.push(text === '' ? -1 : this.#codeByText.getOrInsert(text, this.#codeByText.size));
  }

  toSourceRows(): SourceRows {
    const [name, categories, codes] = [this.#name, [...this.#codeByText.keys()], this.#codes.view()];
    return {
      size: codes.length,
      columnNames: [name],
      getColumn: () => ({ kind: 'categorical', name, categories, codes }),
    };
  }

  #findCell(row: readonly Cell[]): number {
    return this.#index < 0 ? findLastCell(row) : this.#index;
  }
}

/** Returns a collector if `options.weight` is a cell of the baskets. New baskets may lack the one that rules record. */
export function createBasketWeights(
  names: readonly string[],
  firstRow: readonly Cell[],
  options: ShapeRequest,
): BasketWeights | undefined {
  const { weight, recordedSteps } = options;
  const index = findWeightIndex(names, options);
  if (index >= 0) return new BasketWeights(names[index] ?? weight, index);
  const isLast = weight === LAST_CELL && (recordedSteps?.weight !== weight || endsWithNumber(firstRow));
  return isLast ? new BasketWeights(LAST_CELL, -1) : undefined;
}
