import { reserveMemory } from '../../kernels/instantiate.js';
import { runInKernel } from './kernel.js';
import { findHighestLevel, getLevelArrayType, type Layout, type Levels } from './layout.js';
import type { BoxSpace, Problem } from './problem.js';

/** Closed boxes of one problem, with their counts. */
export interface Boxes {
  size: number;
  /** One level vector per box. */
  levels: Levels;
  /** One (tp, fp) pair per box. */
  counts: Int32Array;
}

/** The gain of a box is `tp * tpWeight - fp * fpWeight`. */
interface GainWeights {
  tpWeight: number;
  fpWeight: number;
}

const MAX_HILL_CLIMB_STEPS = 64;
/** A step intersects the rows of every pair of bounds. All steps together may read this many rows. */
const MAX_HILL_CLIMB_WORK = 6e10;

export function allocateBoxes(layout: Layout, size: number): Boxes {
  return { size, levels: new (getLevelArrayType(layout))(size * layout.laneCount), counts: new Int32Array(2 * size) };
}

export function concatBoxes(layout: Layout, parts: readonly Boxes[]): Boxes {
  if (parts.length === 1) return parts[0];
  const totalSize = parts.reduce((sum, part) => sum + part.size, 0);
  const boxes = allocateBoxes(layout, totalSize);
  let offset = 0;
  for (const { size, levels, counts } of parts) {
    boxes.levels.set(levels, offset * layout.laneCount);
    boxes.counts.set(counts, 2 * offset);
    offset += size;
  }
  return boxes;
}

/** Converts `boxes` from `source` to `destination`, which has the same axes in another order. */
export function reorderBoxes(boxes: Boxes, source: BoxSpace, destination: BoxSpace): Boxes {
  const { laneCount } = source.problem.layout;
  const firstBoundByColumn = new Map(destination.axes.map(({ column, firstBound }) => [column, firstBound]));
  const levels = boxes.levels.slice();
  for (const axis of source.axes) {
    const shift = (firstBoundByColumn.get(axis.column) as number) - axis.firstBound;
    const boundCount = axis.kind === 'numeric' ? 2 : axis.codes.length;
    for (let start = axis.firstBound; start < levels.length; start += laneCount) {
      for (let lane = start; lane < start + boundCount; lane++) levels[lane + shift] = boxes.levels[lane];
    }
  }
  return { ...boxes, levels };
}

export function filterBoxes(
  layout: Layout,
  boxes: Boxes,
  predicate: (tp: number, fp: number, index: number) => boolean,
): Boxes {
  const { laneCount } = layout;
  const { levels, counts } = allocateBoxes(layout, boxes.size);
  let size = 0;
  for (let box = 0; box < boxes.size; box++) {
    const tp = boxes.counts[2 * box];
    const fp = boxes.counts[2 * box + 1];
    if (!predicate(tp, fp, box)) continue;
    for (let lane = 0; lane < laneCount; lane++) levels[size * laneCount + lane] = boxes.levels[box * laneCount + lane];
    counts[2 * size] = tp;
    counts[2 * size++ + 1] = fp;
  }
  return { size, levels: levels.slice(0, size * laneCount), counts: counts.slice(0, 2 * size) };
}

/**
 * Finds a locally optimal box. From the box that accepts every row, each step moves the bound with the highest gain.
 * The box covers at least `minTp` positives.
 */
export function hillClimbBox(problem: Problem, { tpWeight, fpWeight }: GainWeights, minTp: number): Levels {
  return runInKernel(problem, ({ kernel, freePtr, viewBoxes }) => {
    const { maxLevels } = problem;
    const length = 2 * (findHighestLevel(maxLevels) + 1);
    const counts = new Int32Array(reserveMemory(kernel, freePtr + 4 * length), freePtr, length);
    const box = viewBoxes(kernel.boxPtr.value, 1).fill(0);
    box.set(maxLevels);

    const affordableStepCount = Math.floor(MAX_HILL_CLIMB_WORK / (maxLevels.length * problem.columns.length));
    let gain = -Infinity;
    for (let step = 0; step < Math.min(MAX_HILL_CLIMB_STEPS, affordableStepCount); step++) {
      let bestMove: { bound: number; level: number } | undefined;
      for (let bound = 0; bound < maxLevels.length; bound++) {
        kernel.countRowsByLevel(bound, freePtr);
        for (let level = 0, tp = 0, fp = 0; level <= maxLevels[bound]; level++) {
          tp += counts[2 * level];
          fp += counts[2 * level + 1];
          if (tp < minTp || tp * tpWeight - fp * fpWeight <= gain) continue;
          gain = tp * tpWeight - fp * fpWeight;
          bestMove = { bound, level };
        }
      }
      if (!bestMove) break;
      box[bestMove.bound] = bestMove.level;
    }
    return box.slice();
  });
}

/**
 * Returns a relevant box that covers every positive of `box` and no additional negative.
 * `box` must cover at least one positive.
 */
export function expandToRelevantBox(problem: Problem, box: Levels): Boxes {
  return runInKernel(problem, ({ kernel, viewBoxes, viewInts }) => {
    const levels = viewBoxes(kernel.boxPtr.value, 1);
    levels.set(box);
    kernel.expandToRelevantBox();
    const counts = viewInts(kernel.resultCountsPtr.value, 2).slice();
    return { size: 1, levels: levels.slice(), counts };
  });
}
