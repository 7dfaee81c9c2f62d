import type { CellIndex } from './cell-index.js';

export const CACHE_MISS = -2;

/** A slot is the key's length plus 1, or 0 if it is empty, then the key's hash, its offset in the keys, and the code. */
const SLOT_WORDS = 4;
const MAX_SLOT_COUNT = 2 ** 16;
/** The space for keys, per slot. At most half of the slots are used. */
const KEY_WORDS = 4;

/**
 * Maps the bytes of a cell to its code, so that a repeated label needs no string. It is an open-addressing hash table of
 * bounded size. When it is full, it is cleared, and grows if it may.
 */
export class CodeCache {
  #slots = new Int32Array(SLOT_WORDS * 8);
  #keys = new Int32Array(KEY_WORDS * 8);
  #keyLength = 0;
  #size = 0;
  /** The slot at which the latest `getCode` missed, and the hash of its key. */
  #freeSlot = 0;
  #missedHash = 0;

  /** Returns the code of `cell`, which has `hash`, or CACHE_MISS. */
  getCode({ view, starts }: CellIndex, cell: number, hash: number): number {
    const start = starts[cell];
    const length = starts[cell + 1] - 1 - start;
    const tailStart = start + (length & ~3);
    // Equal hashes and equal whole words imply equal remaining bytes, so only whole words are stored.
    const slots = this.#slots;
    const keys = this.#keys;
    const mask = slots.length - 1;
    let slot = ((hash >>> 16) * SLOT_WORDS) & mask;
    for (; slots[slot] !== 0; slot = (slot + SLOT_WORDS) & mask) {
      if (slots[slot + 1] !== hash || slots[slot] !== length + 1) continue;
      let offset = start;
      for (let word = slots[slot + 2]; offset < tailStart && keys[word] === view.getInt32(offset, true); word++)
        offset += 4;
      if (offset === tailStart) return slots[slot + 3];
    }
    this.#freeSlot = slot;
    this.#missedHash = hash;
    return CACHE_MISS;
  }

  /** Stores the `code` of `cell`, for which the latest `getCode` must have missed. */
  setCode({ view, starts }: CellIndex, cell: number, code: number): void {
    const start = starts[cell];
    const length = starts[cell + 1] - 1 - start;
    const slots = this.#slots;
    const slotCount = slots.length / SLOT_WORDS;
    if (2 * this.#size >= slotCount || this.#keyLength + (length >> 2) > this.#keys.length) {
      this.#clear(Math.min(2 * slotCount, MAX_SLOT_COUNT));
      return;
    }
    const slot = this.#freeSlot;
    slots[slot] = length + 1;
    slots[slot + 1] = this.#missedHash;
    slots[slot + 2] = this.#keyLength;
    slots[slot + 3] = code;
    for (let word = 0; word < length >> 2; word++)
      this.#keys[this.#keyLength++] = view.getInt32(start + 4 * word, true);
    this.#size++;
  }

  #clear(slotCount: number): void {
    if (this.#slots.length === SLOT_WORDS * slotCount) this.#slots.fill(0);
    else [this.#slots, this.#keys] = [new Int32Array(SLOT_WORDS * slotCount), new Int32Array(KEY_WORDS * slotCount)];
    [this.#size, this.#keyLength] = [0, 0];
  }
}
