import { gatherValues, IntList } from './typed-arrays.js';

/** Returns the values with distinct bits in order of first use, and the code of each value: its index among those. */
export function encodeDictionary<Values extends Int32Array | Float64Array>(
  values: Values,
): { codes: Int32Array; dictionary: Values } {
  const words = new Int32Array(new Float64Array(values).buffer);
  const codes = new Int32Array(values.length);
  const firstIndexes = new IntList();
  const shift = Math.clz32(2 * values.length + 1);
  // An open-addressing hash table. A slot holds the index of a value plus 1, or 0 if it is empty.
  const slots = new Int32Array(2 ** (32 - shift));
  for (let index = 0; index < values.length; index++) {
    const [low, high] = [words[2 * index], words[2 * index + 1]];
    let slot = Math.imul(low ^ high ^ (high >>> 12), 0x9e3779b1) >>> shift;
    let match = slots[slot] - 1;
    while (match >= 0 && (words[2 * match] !== low || words[2 * match + 1] !== high)) {
      slot = (slot + 1) & (slots.length - 1);
      match = slots[slot] - 1;
    }
    codes[index] = match < 0 ? firstIndexes.length : codes[match];
    if (match >= 0) continue;
    slots[slot] = index + 1;
    firstIndexes.push(index);
  }
  return { codes, dictionary: gatherValues(values, firstIndexes.view()) };
}
