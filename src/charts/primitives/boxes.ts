import { clamp, type Point } from './svg.js';

export interface Extent {
  width: number;
  height: number;
}

/** A rectangle, by its centre. */
export interface Box extends Extent {
  x: number;
  y: number;
}

/** Returns the top-left, bottom-right, top-right and bottom-left corners of a box grown by `margin` pixels. */
export function getCorners({ x, y, width, height }: Box, margin = 0): [Point, Point, Point, Point] {
  const halfWidth = width / 2 + margin;
  const halfHeight = height / 2 + margin;
  return [
    [x - halfWidth, y - halfHeight],
    [x + halfWidth, y + halfHeight],
    [x + halfWidth, y - halfHeight],
    [x - halfWidth, y + halfHeight],
  ];
}

export const getCentre = ({ x, y }: Box): Point => [x, y];

/** Tests whether `a` and `b` are less than `gap` pixels apart. */
export function isOverlapping(a: Box, b: Box, gap = 0): boolean {
  return (
    Math.abs(a.x - b.x) < (a.width + b.width) / 2 + gap - 1e-6 &&
    Math.abs(a.y - b.y) < (a.height + b.height) / 2 + gap - 1e-6
  );
}

/** Tests whether the segment between the centres of `a` and `b` intersects `box`. */
export function isCrossing(a: Box, b: Box, box: Box): boolean {
  const dx = Math.abs(b.x - a.x);
  const dy = Math.abs(b.y - a.y);
  if (Math.abs(a.x + b.x - 2 * box.x) >= dx + box.width) return false;
  if (Math.abs(a.y + b.y - 2 * box.y) >= dy + box.height) return false;
  const crossProduct = Math.abs((box.x - a.x) * (b.y - a.y) - (box.y - a.y) * (b.x - a.x));
  return 2 * crossProduct < box.width * dy + box.height * dx;
}

export function computeBoundingBox(boxes: readonly Box[], margin = 0): Box {
  const points = boxes.flatMap((box) => getCorners(box, margin));
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    return [Math.min(...values), Math.max(...values)];
  });
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}

/** Moves `box`, in place, to the nearest position with x in [0, `width`] that is `gap` pixels from all `others`. */
export function resolveOverlap(box: Box, others: readonly Box[], width: number, gap: number): void {
  const { x, y } = box;
  for (let radius = 0; ; radius += 3 + radius / 12) {
    for (let step = 0; step < (radius ? 20 : 1); step++) {
      const angle = (step * Math.PI) / 10;
      box.x = clamp(x + 1.6 * radius * Math.sin(angle), box.width / 2, width - box.width / 2);
      box.y = y + radius * Math.cos(angle);
      if (!others.some((other) => isOverlapping(box, other, gap))) return;
    }
  }
}

/** Packs `extents` within `width`, each at the topmost, then leftmost, free position. */
export function packBoxes(extents: readonly Extent[], width: number, gap: number): Box[] {
  const packed: Box[] = [];
  for (const extent of extents) {
    const listOffsets = (getEnd: (box: Box) => number) =>
      [0, ...packed.map((box) => getEnd(box) + gap)].sort((a, b) => a - b);
    const lefts = listOffsets((box) => box.x + box.width / 2).filter(
      (left) => left === 0 || left + extent.width <= width,
    );
    for (const top of listOffsets((box) => box.y + box.height / 2)) {
      const freeBox = lefts
        .map((left) => ({ ...extent, x: left + extent.width / 2, y: top + extent.height / 2 }))
        .find((box) => !packed.some((other) => isOverlapping(box, other, gap)));
      if (!freeBox) continue;
      packed.push(freeBox);
      break;
    }
  }
  return packed;
}

/** Lays out `extents` in left-to-right rows from `top` down. */
export function layOutRows(extents: readonly Extent[], top: number, width: number, gap: number): Box[] {
  let left = 1;
  return extents.map((extent) => {
    if (left > 1 && left + extent.width > width - 1) [left, top] = [1, top + extent.height + gap];
    const box = { ...extent, x: left + extent.width / 2, y: top + extent.height / 2 };
    left += extent.width + gap;
    return box;
  });
}
