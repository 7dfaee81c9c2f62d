import { sortIntoBuckets } from '../../core/counting-sort.js';
import { hashInt32 } from '../../core/random.js';
import { gatherValues } from '../../core/typed-arrays.js';
import type { Weights } from '../../data/weights.js';
import type { Levels } from './layout.js';

/** The rows of a problem, as indexes into the original rows: the positives, then the negatives. */
export interface RowSelection {
  rows: Int32Array;
  positiveRowCount: number;
  weights: Weights;
}

/** Counting weighted rows costs about this many times as much as counting plain rows. */
const WEIGHT_COST = 3;
const ROWS_PER_REGISTER = 128;

function hashRows(columns: Levels, rowCount: number): Int32Array {
  const hashes = new Int32Array(rowCount);
  for (let offset = 0; offset < columns.length; offset += rowCount) {
    for (let row = 0; row < rowCount; row++)
      hashes[row] = Math.imul(hashes[row] ^ columns[offset + row], 0x01000193) + 1;
  }
  return hashes;
}

function haveEqualLevels(columns: Levels, rowCount: number, a: number, b: number): boolean {
  let offset = 0;
  while (offset < columns.length && columns[offset + a] === columns[offset + b]) offset += rowCount;
  return offset >= columns.length;
}

/** Returns the rows that differ in class or levels, with their total weights, or undefined if over `maxCount` do. */
function findDistinctRows(
  columns: Levels,
  rowCount: number,
  { positiveRowCount, weights }: Omit<RowSelection, 'rows'>,
  maxCount: number,
): RowSelection | undefined {
  const hashes = hashRows(columns, rowCount);
  const capacity = Math.min(maxCount, rowCount);
  const [rows, totals] = [new Int32Array(capacity), new Int32Array(capacity)];
  // An open-addressing hash table of the current class. A slot holds an index into `rows` plus 1, or 0 if it is empty.
  const slots = new Int32Array(2 ** (33 - Math.clz32(capacity)));
  let [size, positiveSize] = [0, 0];
  for (let row = 0; row < rowCount; row++) {
    if (row === positiveRowCount) slots.fill(0);
    let slot = hashInt32(hashes[row]) & (slots.length - 1);
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      const other = rows[slots[slot] - 1];
      if (hashes[other] === hashes[row] && haveEqualLevels(columns, rowCount, row, other)) break;
    }
    if (slots[slot] === 0) {
      if (size === capacity) return undefined;
      rows[size++] = row;
      slots[slot] = size;
    }
    totals[slots[slot] - 1] += weights ? weights[row] : 1;
    if (row < positiveRowCount) positiveSize = size;
  }
  return { rows: rows.subarray(0, size), positiveRowCount: positiveSize, weights: totals.subarray(0, size) };
}

/** Groups the positives by the digits of their weight, then by their first level, so that most words count quickly. */
function sortPositives(columns: Levels, { rows, positiveRowCount, weights }: RowSelection): void {
  const [positiveRows, positiveWeights] = [rows, weights as Int32Array].map((values) =>
    values.subarray(0, positiveRowCount),
  );
  const keys = positiveRows.map((row, index) => 256 * Math.clz32(positiveWeights[index]) + Math.min(columns[row], 255));
  const { order } = sortIntoBuckets(keys, 256 * 33);
  positiveRows.set(gatherValues(positiveRows, order));
  positiveWeights.set(gatherValues(positiveWeights, order));
}

/**
 * Returns the cheaper of two equivalent forms: the distinct rows with weights, or each row repeated by its weight.
 * The choice depends only on the levels and their totals, so weighted and repeated rows give the same search and the
 * same work. Returns undefined for rows that already have that form.
 */
export function chooseRows(
  columns: Levels,
  rowCount: number,
  source: Omit<RowSelection, 'rows'> & { positiveCount: number; negativeCount: number },
): RowSelection | undefined {
  const { weights, positiveCount, negativeCount } = source;
  const totalWeight = positiveCount + negativeCount;
  const maxCount = Math.floor(totalWeight / WEIGHT_COST) - ROWS_PER_REGISTER;
  const distinctRows = maxCount > 0 ? findDistinctRows(columns, rowCount, source, maxCount) : undefined;
  if (distinctRows) sortPositives(columns, distinctRows);
  if (distinctRows || !weights) return distinctRows;
  const rows = new Int32Array(totalWeight);
  for (let row = 0, start = 0; row < rowCount; start += weights[row++]) rows.fill(row, start, start + weights[row]);
  return { rows, positiveRowCount: positiveCount, weights: undefined };
}

/** Copies the levels of `rows` from `columns` of `rowCount` rows to `target`. */
export function gatherLevels(columns: Levels, rowCount: number, rows: Int32Array, target: Levels): Levels {
  for (let offset = 0, position = 0; offset < columns.length; offset += rowCount) {
    for (let index = 0; index < rows.length; index++) target[position++] = columns[offset + rows[index]];
  }
  return target;
}
