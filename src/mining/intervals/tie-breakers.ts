import { allocateSharedBuffer } from '../../core/executor.js';
import { compareText } from '../../core/text.js';
import type { Axis } from './axes.js';
import type { Levels } from './layout.js';

/** The keys that choose between bounds which exclude equally many rows. Neither depends on column order. */
export interface TieBreakers {
  /**
   * For each bound and level, the distance to the nearest value that the bound excludes, as a fraction of the column's
   * range. It is 0 if the bound excludes no value, and 1 for a category.
   */
  margins: Float32Array;
  /** For each bound, two integers: its first index in `margins`, and the rank of its column's name. */
  boundInfo: Int32Array;
}

function computeRange(values: Float64Array): number {
  let [min, max] = [Infinity, -Infinity];
  for (let row = 0; row < values.length; row++) {
    if (values[row] < min) min = values[row];
    if (values[row] > max) max = values[row];
  }
  return max - min;
}

/** Returns the distance from each of a bound's `limits` to the nearest value at the next level, or Infinity. */
function computeGaps(values: Float64Array, rows: Int32Array, levels: Levels, limits: Float64Array): Float64Array {
  const gaps = new Float64Array(limits.length).fill(Infinity);
  for (let index = 0; index < rows.length; index++) {
    const level = levels[index] - 1;
    if (level < 0) continue;
    const gap = Math.abs(values[rows[index]] - limits[level]);
    if (gap < gaps[level]) gaps[level] = gap;
  }
  return gaps;
}

/** `columns` holds, for each bound, the levels of `rows` in that order. */
export function computeTieBreakers(
  axes: readonly Axis[],
  rows: Int32Array,
  columns: Levels,
  maxLevels: readonly number[],
): TieBreakers {
  const boundInfo = new Int32Array(2 * maxLevels.length);
  let marginCount = 0;
  for (const [bound, maxLevel] of maxLevels.entries()) {
    boundInfo[2 * bound] = marginCount;
    marginCount += maxLevel;
  }
  const margins = new Float32Array(allocateSharedBuffer(4 * marginCount)).fill(1);
  for (const [rank, axis] of axes.toSorted((a, b) => compareText(a.column.name, b.column.name)).entries()) {
    const boundCount = axis.kind === 'numeric' ? 2 : axis.codes.length;
    for (let index = 0; index < boundCount; index++) boundInfo[2 * (axis.firstBound + index) + 1] = rank;
    if (axis.kind !== 'numeric') continue;
    const { values } = axis.column;
    const range = computeRange(values);
    for (const [index, limits] of [axis.lows.toReversed(), axis.highs].entries()) {
      const bound = axis.firstBound + index;
      const gaps = computeGaps(values, rows, columns.subarray(bound * rows.length), limits);
      margins.set(
        gaps.map((gap) => (gap < Infinity ? gap / range : 0)),
        boundInfo[2 * bound],
      );
    }
  }
  return { margins, boundInfo };
}
