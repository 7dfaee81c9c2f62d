import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { checkLimit } from '../limits.js';
import { type SourceColumns, toNumbers } from './source-columns.js';

export interface RowWeights {
  /** The name of the column, as the data spells it. */
  column: string;
  /** By source row. It is 0 for a row that is not used. */
  values: Int32Array;
  note: Diagnostic;
}

function checkWeight(weight: number, column: string, row: number): void {
  if (Number.isInteger(weight) && weight >= 0) return;
  throw new InputError(
    'invalid-weight',
    '{@weight} needs whole numbers from 0 in column {column}; got {value} in data row {row}.',
    { column, value: Number.isNaN(weight) ? { literal: 'a missing value' } : String(weight), row: row + 1 },
  );
}

/** Reads the weights of the source rows in `rowMask`. Throws unless each is a count, and each basket has only one. */
export function readRowWeights(name: string, source: SourceColumns, rowMask: Uint8Array | undefined): RowWeights {
  const weightColumn = source.getColumn({ column: name }, 'weight', 'inferred');
  const [column, numbers] = [weightColumn.name, toNumbers(weightColumn, 'weight')];
  const { size, lines } = source.rows;
  const values = new Int32Array(size);
  let [total, zeroCount] = [0, 0];
  // Outside long form, each row is a basket of one line.
  for (let basket = 0; basket < (lines ? lines.offsets.length - 1 : size); basket++) {
    let firstRow = -1;
    for (let line = lines?.offsets[basket] ?? basket; line < (lines?.offsets[basket + 1] ?? basket + 1); line++) {
      const row = lines?.rows[line] ?? line;
      if (rowMask?.[row] === 0) continue;
      checkWeight(numbers[row], column, row);
      values[row] = numbers[row];
      if (firstRow < 0) firstRow = row;
      if (numbers[row] === numbers[firstRow]) continue;
      throw new InputError(
        'basket-spans-weights',
        '{@weight} counts whole baskets, but one has {values} in column {column} (data rows {firstRow} and {row}). For the amount of an item, use {@value}.',
        { column, values: [String(numbers[firstRow]), String(numbers[row])], firstRow: firstRow + 1, row: row + 1 },
      );
    }
    if (firstRow < 0) continue;
    total += numbers[firstRow];
    zeroCount += Number(numbers[firstRow] === 0);
  }
  checkLimit('totalWeight', total);
  if (total === 0 && zeroCount > 0) {
    throw new InputError('zero-total-weight', '{@weight} is 0 in every used row of column {column}.', { column });
  }
  const template =
    zeroCount > 0
      ? 'Weighted by {column}, to a total of {total}. The weight is 0 for {zeroCount} of those read.'
      : 'Weighted by {column}, to a total of {total}.';
  return { column, values, note: createDiagnostic('rows-weighted', template, { column, total, zeroCount }) };
}
