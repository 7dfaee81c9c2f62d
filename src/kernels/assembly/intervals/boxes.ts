// Operations on level vectors, 16 bytes at a time.
import { boundInfoPtr, boundRolesPtr, getBoxBytes, laneMasksPtr, marginsPtr, maxLevelsPtr } from './memory';

export function getLevel(box: usize, bound: usize): i32 {
  return LEVEL_BYTES === 1 ? load<u8>(box + bound) : load<i32>(box + 4 * bound);
}

export function setLevel(box: usize, bound: usize, level: i32): void {
  if (LEVEL_BYTES === 1) store<u8>(box + bound, level);
  else store<i32>(box + 4 * bound, level);
}

export function maxLanes(a: v128, b: v128): v128 {
  return LEVEL_BYTES === 1 ? i8x16.max_u(a, b) : i32x4.max_u(a, b);
}

/** Returns all ones in the lanes where `a` equals `b`. */
function compareLanes(a: v128, b: v128): v128 {
  return LEVEL_BYTES === 1 ? i8x16.eq(a, b) : i32x4.eq(a, b);
}

export function splatLevel(level: i32): v128 {
  return LEVEL_BYTES === 1 ? i8x16.splat(<i8>level) : i32x4.splat(level);
}

/** Returns one bit per lane in which `a` ≤ `b`. */
export function maskLanesAtMost(a: v128, b: v128): i32 {
  const lanes = compareLanes(maxLanes(a, b), b);
  return LEVEL_BYTES === 1 ? i8x16.bitmask(lanes) : i32x4.bitmask(lanes);
}

/** Returns one bit per bound, in the register at byte `offset`, on which box `a` is looser than box `b`. */
export function maskLooserBounds(a: usize, b: usize, offset: usize): i32 {
  return maskLanesAtMost(v128.load(a + offset), v128.load(b + offset)) ^ (LEVEL_BYTES === 1 ? 0xffff : 0xf);
}

export function getFirstBound(mask: i32, offset: usize): usize {
  return offset / LEVEL_BYTES + ctz(mask);
}

/** Sets a level to the maximum of itself and `level`. It stores a whole register to avoid a store-forwarding stall. */
/* @inline */ export function raiseLevel(box: usize, bound: usize, level: i32): void {
  const offset = IS_ONE_REGISTER ? 0 : (bound * LEVEL_BYTES) & ~15;
  const lane = v128.load(laneMasksPtr + 16 * (bound - offset / LEVEL_BYTES));
  v128.store(box + offset, maxLanes(v128.load(box + offset), v128.and(splatLevel(level), lane)));
}

export function isWithin(a: usize, b: usize): bool {
  if (IS_ONE_REGISTER) return maskLooserBounds(a, b, 0) === 0;
  for (let offset: usize = 0; offset < getBoxBytes(); offset += 16) if (maskLooserBounds(a, b, offset)) return false;
  return true;
}

/** Writes to `destination` the smallest box that contains `a` and `b`. */
/* @inline */ export function joinBoxes(destination: usize, a: usize, b: usize): void {
  for (let offset: usize = 0; offset < getBoxBytes(); offset += 16)
    v128.store(destination + offset, maxLanes(v128.load(a + offset), v128.load(b + offset)));
}

export function copyBox(destination: usize, source: usize): void {
  if (IS_ONE_REGISTER) v128.store(destination, v128.load(source));
  else
    for (let offset: usize = 0; offset < getBoxBytes(); offset += 16)
      v128.store(destination + offset, v128.load(source + offset));
}

/** Returns the first bound on which two boxes differ, or 0 if they are equal. */
export function findFirstDifference(a: usize, b: usize): usize {
  for (let offset: usize = 0; offset < getBoxBytes(); offset += 16) {
    const mask = maskLooserBounds(a, b, offset) | maskLooserBounds(b, a, offset);
    if (mask) return getFirstBound(mask, offset);
  }
  return 0;
}

// A condition is one bound for a category, or two consecutive bounds for an interval.

/** The values at `boundRolesPtr`. A category's role is 0. */
const LOWER_BOUND = 1;
const UPPER_BOUND = 2;

export function isUpperBound(bound: usize): bool {
  return load<u8>(boundRolesPtr + bound) === UPPER_BOUND;
}

/** Returns the first bound of the condition that contains `bound`. */
export function getConditionStart(bound: usize): usize {
  return bound - <usize>isUpperBound(bound);
}

/** Returns the last bound of the condition that starts at `first`. */
export function getConditionEnd(first: usize): usize {
  return first + <usize>(load<u8>(boundRolesPtr + first) === LOWER_BOUND);
}

export function getMaxLevel(bound: usize): i32 {
  return getLevel(maxLevelsPtr, bound);
}

export function getMargin(box: usize, bound: usize): f32 {
  return load<f32>(marginsPtr + 4 * (load<i32>(boundInfoPtr + 8 * bound) + getLevel(box, bound)));
}

/** Returns the rank, by name, of the column that `bound` tests. */
export function getColumnRank(bound: usize): i32 {
  return load<i32>(boundInfoPtr + 8 * bound, 4);
}

/** Whether the condition of `box` on bounds `first` and `last` admits every row. */
export function isUnconstrained(box: usize, first: usize, last: usize): bool {
  return ((getLevel(box, first) ^ getMaxLevel(first)) | (getLevel(box, last) ^ getMaxLevel(first))) === 0;
}
