import { LimitError } from '../../core/errors.js';
import { allocateSharedBuffer } from '../../core/executor.js';
import type { RunOptions } from '../../core/run.js';

/** Concatenated level vectors. A box or a row has one level for each bound, and level 0 is the tightest. */
export type Levels = Uint8Array | Uint32Array;

/** The memory layout of a problem in the kernel. */
export interface Layout {
  /** `short` and `long` store a row set for every level. `fine` caches a few, so its memory is independent of levels. */
  kernel: 'short' | 'long' | 'fine';
  /** The length of a level vector: the number of bounds, padded to whole SIMD registers. */
  laneCount: number;
  /** The maximum number of row sets stored for one bound. */
  slotCount: number;
  /** The total number of row sets stored. */
  setCount: number;
  /** The approximate memory use of each thread. */
  bytesPerThread: number;
}

const MAX_BYTE_LEVEL = 254;
const MAX_SET_BYTES = 128 * 2 ** 20;
const MAX_LEVEL_BYTES = 640 * 2 ** 20;
/** A larger problem defaults to two threads, since each thread holds a copy. */
const MAX_BYTES_FOR_ALL_THREADS = 100 * 2 ** 20;
const MIN_SLOT_COUNT = 4;
/** Below this size, copying levels to a thread is cheaper than sharing them. */
const MIN_SHARED_BYTES = 2 ** 17;

export function findHighestLevel(maxLevels: readonly number[]): number {
  return maxLevels.reduce((a, b) => Math.max(a, b));
}

/** Chooses a layout for bounds with `maxLevels`. Throws LimitError if none fits in memory. */
export function chooseLayout(maxLevels: readonly number[], rowCount: number): Layout {
  const boundCount = maxLevels.length;
  const countSets = (slotCount: number) => maxLevels.reduce((sum, level) => sum + Math.min(level + 1, slotCount), 0);
  const fitsInMemory = (slotCount: number) => (countSets(slotCount) * rowCount) / 8 <= MAX_SET_BYTES;
  const highestLevel = findHighestLevel(maxLevels);
  let slotCount = 2 ** Math.ceil(Math.log2(highestLevel + 1));
  const hasByteLevels =
    highestLevel <= MAX_BYTE_LEVEL && (fitsInMemory(slotCount) || countSets(slotCount) <= 64 * boundCount);
  while (!hasByteLevels && slotCount > MIN_SLOT_COUNT && !fitsInMemory(slotCount)) slotCount /= 2;

  const lanesPerRegister = hasByteLevels ? 16 : 4;
  const laneCount = Math.ceil(boundCount / lanesPerRegister) * lanesPerRegister;
  const levelBytes = rowCount * laneCount * (16 / lanesPerRegister);
  const setCount = countSets(slotCount);
  if (levelBytes + (setCount * rowCount) / 24 > MAX_LEVEL_BYTES) {
    throw new LimitError(
      'interval-problem-too-large',
      hasByteLevels
        ? '{rowCount|row} with {boundCount} possible bounds and categories are too many for an interval search. Raise {@minSupport} or use {@ignoreColumns}.'
        : '{rowCount|row} with {boundCount} possible bounds and categories are too many for an interval search. Set {@modalities}, raise {@minSupport} or use {@ignoreColumns}.',
      { rowCount, boundCount },
    );
  }
  const kernel = hasByteLevels ? (laneCount === 16 ? 'short' : 'long') : 'fine';
  return { kernel, laneCount, slotCount, setCount, bytesPerThread: 2 * levelBytes + (setCount * rowCount) / 8 };
}

/** Returns `runOptions` with the default number of threads reduced for a large problem. */
export function limitThreads({ bytesPerThread }: Layout, runOptions: RunOptions): RunOptions {
  return bytesPerThread > MAX_BYTES_FOR_ALL_THREADS ? { ...runOptions, threads: runOptions.threads ?? 2 } : runOptions;
}

export function getLevelArrayType({ kernel }: Layout): Uint8ArrayConstructor | Uint32ArrayConstructor {
  return kernel === 'fine' ? Uint32Array : Uint8Array;
}

/** Allocates zeroed levels, in shared memory unless they are small. */
export function allocateSharedLevels(layout: Layout, length: number): Levels {
  const LevelArray = getLevelArrayType(layout);
  const byteLength = length * LevelArray.BYTES_PER_ELEMENT;
  return new LevelArray(
    byteLength < MIN_SHARED_BYTES ? new ArrayBuffer(byteLength) : (allocateSharedBuffer(byteLength) as ArrayBuffer),
  );
}

export function concatLevels(layout: Layout, parts: readonly Levels[]): Levels {
  const levels = new (getLevelArrayType(layout))(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    levels.set(part, offset);
    offset += part.length;
  }
  return levels;
}
