import { IntList } from '../core/typed-arrays.js';

/** Consecutive rows. Bit `r % 32` of `bits[c * wordCount + (r >> 5)]` is set if row `start + r` matches condition `c`. */
export interface RowBlock {
  start: number;
  size: number;
  wordCount: number;
  bits: Int32Array;
  /** By row of the block, if the data has weights. */
  weights?: Int32Array;
}

export function popCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Returns the total weight of the rows in `rows`, the word at index `word` of a bitset of the block. */
export function countRowsInWord({ weights }: RowBlock, word: number, rows: number): number {
  if (!weights) return popCount(rows);
  let count = 0;
  for (let rest = rows; rest !== 0; rest &= rest - 1) count += weights[32 * word + 31 - Math.clz32(rest & -rest)];
  return count;
}

/** Returns a bitset in which the bit of every row of the block is set. */
export function createFullRowMask({ size, wordCount }: RowBlock): Int32Array {
  const bits = new Int32Array(wordCount).fill(-1);
  bits[wordCount - 1] >>>= 32 * wordCount - size;
  return bits;
}

/** The maximum total length of the cached lists for condition pairs, per block. */
const MAX_PAIR_WORDS = 2 ** 23;
const SHORT_LIST_LENGTH = 32;

/**
 * Lists the words of a block in which a row of `rowMask` may match a set of conditions. If bits of `rowMask` are
 * cleared later, the lists remain supersets.
 */
export class NonzeroWordIndex {
  private readonly block: RowBlock;
  private readonly rowMask: Int32Array;
  private readonly allWords: Int32Array;
  private readonly wordsByCondition = new Map<number, Int32Array>();
  private readonly wordsByPair = new Map<number, Int32Array>();
  private pairWordCount = 0;
  private readonly scratch = new IntList();

  constructor(block: RowBlock, rowMask: Int32Array) {
    this.block = block;
    this.rowMask = rowMask;
    for (let word = 0; word < block.wordCount; word++) if (rowMask[word] !== 0) this.scratch.push(word);
    this.allWords = this.scratch.view().slice();
  }

  /** Returns the words in which a row of `rowMask` matches the two rarest of the given condition ids. */
  findWords({ values, length }: IntList): Int32Array {
    let [rarestId, secondId] = [-1, -1];
    let [minCount, secondCount] = [Infinity, Infinity];
    for (let index = 0; index < length; index++) {
      const count = this.getConditionWords(values[index]).length;
      if (count < minCount) [secondId, secondCount, rarestId, minCount] = [rarestId, minCount, values[index], count];
      else if (count < secondCount) [secondId, secondCount] = [values[index], count];
    }
    if (rarestId < 0) return this.allWords;
    if (secondId < 0 || minCount <= SHORT_LIST_LENGTH) return this.getConditionWords(rarestId);
    return this.getPairWords(rarestId, secondId);
  }

  private getConditionWords(id: number): Int32Array {
    // This runs once per condition of every rule, so a cache hit must not allocate a callback.
    const cachedWords = this.wordsByCondition.get(id);
    return cachedWords ?? this.wordsByCondition.getOrInsert(id, this.filterWords(this.allWords, id, id));
  }

  private getPairWords(rarestId: number, secondId: number): Int32Array {
    const key = rarestId * (this.block.bits.length / this.block.wordCount) + secondId;
    let words = this.wordsByPair.get(key);
    if (!words && this.pairWordCount < MAX_PAIR_WORDS) {
      words = this.filterWords(this.getConditionWords(rarestId), rarestId, secondId);
      this.wordsByPair.set(key, words);
      this.pairWordCount += words.length + SHORT_LIST_LENGTH;
    }
    return words ?? this.getConditionWords(rarestId);
  }

  private filterWords(candidates: Int32Array, firstId: number, secondId: number): Int32Array {
    const { rowMask, scratch } = this;
    const { bits, wordCount } = this.block;
    scratch.length = 0;
    for (let index = 0; index < candidates.length; index++) {
      const word = candidates[index];
      if (rowMask[word] & bits[firstId * wordCount + word] & bits[secondId * wordCount + word]) scratch.push(word);
    }
    return scratch.values.slice(0, scratch.length);
  }
}
