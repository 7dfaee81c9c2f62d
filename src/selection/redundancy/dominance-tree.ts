import { IntList, listIndexes } from '../../core/typed-arrays.js';

const MAX_LEAF_SIZE = 12;
const LRU_SIZE = 32;

/** A k-d tree for dominance queries: whether some point is at least as high as a given one in every coordinate. */
export class DominanceTree {
  /** The original index of each point after reordering. */
  readonly order: Int32Array;
  private readonly points: Int32Array;
  private readonly width: number;
  /** Nodes in depth-first order: their first point, the end of their points, and the first node after their subtree. */
  private readonly nodes = new IntList();
  /** The maximum of each coordinate in each node. */
  private readonly maxima = new IntList();
  private readonly minima: Int32Array;
  private readonly spans: Int32Array;
  /** An LRU cache of dominating points, since neighbouring points tend to share them. */
  private readonly recentPoints = new Int32Array(LRU_SIZE);

  /** `points` holds `width` coordinates for each point, and is reordered in place. */
  constructor(points: Int32Array, width: number) {
    this.points = points;
    this.width = width;
    this.minima = new Int32Array(width);
    this.spans = new Int32Array(width);
    this.order = listIndexes(points.length / width);
    if (points.length > 0) this.buildSubtree(0, this.order.length);
  }

  /** Returns whether another point is at least `point` in every coordinate, and higher in one other than the last. */
  isDominated(point: number): boolean {
    const { points, width, recentPoints } = this;
    const start = point * width;
    let index = 0;
    while (index < LRU_SIZE && !this.dominates(points, recentPoints[index] * width, start)) index++;
    const dominator = index < LRU_SIZE ? recentPoints[index] : this.findDominator(start);
    if (dominator < 0) return false;
    for (index = Math.min(index, LRU_SIZE - 1); index > 0; index--) recentPoints[index] = recentPoints[index - 1];
    recentPoints[0] = dominator;
    return true;
  }

  /** Returns a point that dominates the one whose coordinates begin at `start`, or -1. */
  private findDominator(start: number): number {
    const { points, width } = this;
    const nodes = this.nodes.values;
    const maxima = this.maxima.values;
    for (let node = 0, end = nodes[2]; node < end;) {
      const nextSibling = nodes[3 * node + 2];
      if (!this.dominates(maxima, node * width, start)) node = nextSibling;
      else if (nextSibling > node + 1) node++;
      else {
        for (let other = nodes[3 * node]; other < nodes[3 * node + 1]; other++) {
          if (this.dominates(points, other * width, start)) return other;
        }
        node++;
      }
    }
    return -1;
  }

  private dominates(values: Int32Array, offset: number, start: number): boolean {
    const { points } = this;
    const last = this.width - 1;
    if (values[offset + last] < points[start + last]) return false;
    let excess = 0;
    for (let index = 0; index < last; index++) {
      const difference = values[offset + index] - points[start + index];
      if (difference < 0) return false;
      excess |= difference;
    }
    return excess !== 0;
  }

  private buildSubtree(firstPoint: number, endPoint: number): void {
    const { points, width, minima, spans, nodes } = this;
    const node = nodes.length / 3;
    for (const value of [firstPoint, endPoint, 0]) nodes.push(value);
    const maxima = this.maxima.reserve(width).subarray(node * width);
    this.maxima.length += width;
    minima.fill(2 ** 31 - 1);
    for (let start = firstPoint * width; start < endPoint * width; start += width) {
      for (let index = 0; index < width; index++) {
        const value = points[start + index];
        if (value < minima[index]) minima[index] = value;
        if (value > maxima[index]) maxima[index] = value;
      }
    }
    let splitAxis = -1;
    let maxRelativeSpan = 0;
    for (let index = 0; index < width; index++) {
      if (node === 0) spans[index] = maxima[index] - minima[index];
      const relativeSpan = (maxima[index] - minima[index]) / spans[index];
      if (relativeSpan > maxRelativeSpan) [splitAxis, maxRelativeSpan] = [index, relativeSpan];
    }
    if (endPoint - firstPoint > MAX_LEAF_SIZE && splitAxis >= 0) {
      const middle = this.partitionPoints(firstPoint, endPoint, splitAxis, (maxima[splitAxis] + minima[splitAxis]) / 2);
      this.buildSubtree(firstPoint, middle);
      this.buildSubtree(middle, endPoint);
    }
    nodes.values[3 * node + 2] = nodes.length / 3;
  }

  /** Moves the points whose `coordinate` exceeds `pivot` to the front, and returns the index of the first other point. */
  private partitionPoints(firstPoint: number, endPoint: number, coordinate: number, pivot: number): number {
    const { points, width, order } = this;
    let middle = firstPoint;
    for (let point = firstPoint; point < endPoint; point++) {
      if (points[point * width + coordinate] <= pivot) continue;
      for (let index = 0; index < width; index++) swapValues(points, point * width + index, middle * width + index);
      swapValues(order, point, middle++);
    }
    return middle;
  }
}

function swapValues(values: Int32Array, a: number, b: number): void {
  const value = values[a];
  values[a] = values[b];
  values[b] = value;
}
