/** A slot is the value plus `VALUE_BIAS`, or 0 if it is empty, followed by three words of key. */
const SLOT_WORDS = 4;
const VALUE_BIAS = 2;
/** The number of 7-bit ASCII characters that fit in the three key words. */
const MAX_INLINE_LENGTH = 13;
/** In the last key word, marks a key that is not inline. The first word is then its hash, and the second its index. */
const EXTERNAL_KEY = -1;

function hashKey(low: number, middle: number, high: number): number {
  const mixed =
    Math.imul(low ^ (low >>> 15), 0x85ebca6b) ^
    (high === EXTERNAL_KEY ? 0 : Math.imul(middle + Math.imul(high, 0x27d4eb2f), 0x9e3779b1));
  const hash = Math.imul(mixed ^ (mixed >>> 16), 0xc2b2ae35);
  return hash ^ (hash >>> 15);
}

/**
 * An open-addressing hash map from strings to integers of at least -1. A `Map` with millions of entries has several cache
 * misses per lookup. This one stores short keys, such as most ids, inline in the slot, so that a lookup has one.
 */
export class StringIntMap {
  size = 0;
  #slots = new Int32Array(SLOT_WORDS * 1024);
  readonly #externalKeys: string[] = [];

  constructor(entries: Iterable<[string, number]> = []) {
    for (const [text, value] of entries) this.set(text, value);
  }

  get(text: string): number | undefined {
    const stored = this.#slots[this.#findSlot(text)];
    return stored === 0 ? undefined : stored - VALUE_BIAS;
  }

  set(text: string, value: number): void {
    const slots = this.#slots;
    const offset = this.#findSlot(text);
    if (slots[offset] === 0) {
      this.size++;
      if (slots[offset + 3] === EXTERNAL_KEY) slots[offset + 2] = this.#externalKeys.push(text) - 1;
    }
    slots[offset] = value + VALUE_BIAS;
    if (this.size > (0.7 * slots.length) / SLOT_WORDS) this.#grow();
  }

  /** Returns the offset of the slot for `text`. If that slot is empty, the key is written to it. */
  #findSlot(text: string): number {
    // The leading 1 distinguishes keys of different lengths.
    let low = 1;
    let middle = 0;
    let high = text.length > MAX_INLINE_LENGTH ? EXTERNAL_KEY : 0;
    for (let index = 0; index < text.length && high !== EXTERNAL_KEY; index++) {
      const code = text.charCodeAt(index);
      high = code > 127 ? EXTERNAL_KEY : (high << 7) | (middle >>> 25);
      middle = (middle << 7) | (low >>> 25);
      low = (low << 7) | code;
    }
    if (high === EXTERNAL_KEY)
      for (let index = 0; index < text.length; index++) low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);

    const slots = this.#slots;
    const mask = slots.length - 1;
    let offset = Math.imul(hashKey(low, middle, high), SLOT_WORDS) & mask;
    for (; slots[offset] !== 0; offset = (offset + SLOT_WORDS) & mask) {
      if (slots[offset + 1] !== low || slots[offset + 3] !== high) continue;
      if (high === EXTERNAL_KEY ? this.#externalKeys[slots[offset + 2]] === text : slots[offset + 2] === middle)
        return offset;
    }
    slots[offset + 1] = low;
    slots[offset + 2] = middle;
    slots[offset + 3] = high;
    return offset;
  }

  #grow(): void {
    const oldSlots = this.#slots;
    const slots = new Int32Array(2 * oldSlots.length);
    const mask = slots.length - 1;
    for (let oldOffset = 0; oldOffset < oldSlots.length; oldOffset += SLOT_WORDS) {
      if (oldSlots[oldOffset] === 0) continue;
      let newOffset =
        Math.imul(hashKey(oldSlots[oldOffset + 1], oldSlots[oldOffset + 2], oldSlots[oldOffset + 3]), SLOT_WORDS) &
        mask;
      while (slots[newOffset] !== 0) newOffset = (newOffset + SLOT_WORDS) & mask;
      for (let word = 0; word < SLOT_WORDS; word++) slots[newOffset + word] = oldSlots[oldOffset + word];
    }
    this.#slots = slots;
  }
}
