/** Equal-width bins from `min` to `max`, or a single bin if `min` equals `max`. */
export class Bins {
  readonly count: number;
  readonly min: number;
  readonly max: number;
  readonly perUnit: number;

  constructor(min: number, max: number, count: number) {
    const hasWidth = min < max && Number.isFinite(count / (max - min));
    this.count = hasWidth ? count : min <= max ? 1 : 0;
    this.min = min;
    this.max = max;
    this.perUnit = hasWidth ? count / (max - min) : 0;
  }

  /** Returns the bin of a `value` in [`min`, `max`]. The last bin includes its upper edge. */
  getBinIndex(value: number): number {
    return Math.min(((value - this.min) * this.perUnit) | 0, this.count - 1);
  }

  getEdges(): number[] {
    const { count, min, max } = this;
    return count === 0 ? [] : [...Array.from({ length: count }, (_, bin) => min + ((max - min) * bin) / count), max];
  }
}

/** Creates `count` bins over the range of the finite `values`. */
export function createBins(values: Float64Array, count: number): Bins {
  let min = Infinity;
  let max = -Infinity;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value < min && value > -Infinity) min = value;
    if (value > max && value < Infinity) max = value;
  }
  return new Bins(min, max, count);
}
