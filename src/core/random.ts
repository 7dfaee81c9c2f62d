import { defineIntegerOption, type OptionSpecs } from './options.js';

export interface SeedOptions {
  /** Seeds every random choice, so that a run repeats exactly. Default: 1. */
  seed?: number;
}

export const seedSpecs: OptionSpecs<SeedOptions> = {
  seed: defineIntegerOption('seed for random choices (default: 1)', 0),
};

/** Hashes a 32-bit integer to an unsigned 32-bit integer, with full avalanche. */
export function hashInt32(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return (bits ^ (bits >>> 15)) >>> 0;
}

/** Returns an SFC32 generator of uniform numbers in [0, 1), which are the same on every machine. */
export function createRandom(seed = 1): () => number {
  const state = Int32Array.of(hashInt32(seed + 1), hashInt32(~seed), hashInt32(seed / 2 ** 32 + 0x9e3779b9), 1);
  const drawNumber = (): number => {
    const bits = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + bits;
    return (bits >>> 0) / 2 ** 32;
  };
  for (let round = 0; round < 12; round++) drawNumber();
  return drawNumber;
}
