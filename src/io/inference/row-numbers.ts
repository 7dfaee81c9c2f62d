// Detects leading row numbers and item counts. Format detection uses this at start-up, so it imports nothing.

type Rows = readonly (readonly string[])[];

/** With fewer rows, items can be consecutive or equal their row's length by coincidence. */
const MIN_SAMPLE_ROWS = 8;

export const isConsecutiveSequence = (cells: readonly string[]): boolean =>
  cells.every((cell, index) => /^\d+$/.test(cell) && Number(cell) === Number(cells[0]) + index);

/** Returns the number of cells before the items, if `rows` start with a row number or an item count, and otherwise 0. */
export function countNumberingCells(rows: Rows): number {
  if (rows.length < MIN_SAMPLE_ROWS) return 0;
  const lengths = rows.map((row) => row.filter((cell) => cell !== '').length);
  const isLengthPrefix = (cellCount: number) =>
    rows.every((row, index) => Number(row[cellCount - 1]) === lengths[index] - cellCount);
  const prefixCellCount = new Set(lengths).size > 2 ? [1, 2, 3].find(isLengthPrefix) : undefined;
  return prefixCellCount ?? Number(isConsecutiveSequence(rows.map((row) => row[0])));
}
