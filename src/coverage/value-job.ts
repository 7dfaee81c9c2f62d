import type { Job } from '../core/executor.js';
import { type Condition, conditionText } from '../data/condition.js';
import type { Dataset } from '../data/dataset.js';
import { wasm } from '../kernels/compiled/rule-values.js';
import { copyToKernel, instantiateKernel, type Kernel, reserveMemory } from '../kernels/instantiate.js';
import { createConditionBitsets } from './condition-bitsets.js';
import type { RowBlock } from './row-block.js';
import type { RuleTrie } from './rule-trie.js';

/** Task `t` sums part `t % partCount` of the trie over block `firstBlock + floor(t / partCount)`. */
interface ValueJobInput {
  data: Dataset;
  conditions: readonly Condition[];
  trie: Pick<RuleTrie, 'children' | 'conditionByNode'>;
  /** 1 for the nodes of whole rules and those above them. The other nodes are only sides. */
  isNeeded: Uint8Array;
  firstBlock: number;
  partCount: number;
  /** The output, in shared memory: the sum of each node, for each block in turn. */
  sums: Float64Array;
}

/** The exports of `kernels/assembly/rule-values.ts`, which documents them. */
interface RuleValuesKernel extends Kernel {
  countBits(bitsPtr: number, wordCount: number, startsPtr: number): void;
  selectAllRows(rowCount: number, entriesPtr: number): number;
  selectRows(
    bitsPtr: number,
    startsPtr: number,
    itemValuesPtr: number,
    parentEntriesPtr: number,
    parentValuesPtr: number,
    parentLength: number,
    entriesPtr: number,
    valuesPtr: number,
  ): number;
  getSum(): number;
}

/** The sizes of an entry and of the values of its 64 rows, in a list of the kernel. */
const ENTRY_BYTES = 16;
const WORD_VALUE_BYTES = 64 * 8;

/**
 * Writes the value of each occurrence of a condition in `block` to `values`, at the condition's entry of `cursors`,
 * which it advances. Only an item with `data.itemValues` has a value.
 */
function writeItemValues(
  data: Dataset,
  idByItem: Int32Array,
  { start, size }: RowBlock,
  cursors: Int32Array,
  values: Float64Array,
): void {
  values.fill(0);
  if (data.kind !== 'transactions' || !data.itemValues) return;
  const { offsets, items, itemValues, weights } = data;
  for (let row = start; row < start + size; row++) {
    const weight = weights ? weights[row] : 1;
    for (let index = offsets[row], end = offsets[row + 1]; index < end; index++) {
      const id = idByItem[items[index]];
      if (id >= 0) values[cursors[id]++] = weight * itemValues[index];
    }
  }
}

/** Sums, for each set of a trie, the values of its items over the rows that hold the whole set. */
class ValueSummer {
  readonly #input: ValueJobInput;
  readonly #kernel = instantiateKernel<RuleValuesKernel>(wasm);
  /** By item of the data: its condition id, or -1. */
  readonly #idByItem: Int32Array;
  /** The kernel's memory has the block's bitsets in 64-bit words, their `starts`, the item values, then the lists by depth. */
  #layout = { wordCount: 0, startsPtr: 0, valuesPtr: 0, listsPtr: 0 };
  #rootLength = 0;

  constructor(input: ValueJobInput) {
    const { data, conditions } = input;
    const idByText = new Map(conditions.map((condition, id) => [conditionText(condition), id]));
    const items = data.kind === 'transactions' ? data.conditions : [];
    this.#idByItem = Int32Array.from(items, (condition) => idByText.get(conditionText(condition)) ?? -1);
    this.#input = input;
  }

  /** Loads `block`, and returns the sum of the empty set. */
  selectBlock(block: RowBlock): number {
    this.#loadBlock(block);
    // A row is worth its entry of `rowValues` whatever its items.
    const rowValues = new Float64Array(this.#kernel.memory.buffer, this.#getValuesPtr(0), block.size);
    for (let row = 0; row < block.size; row++) {
      rowValues[row] = (this.#input.data.rowValues?.[block.start + row] ?? 0) * (block.weights?.[row] ?? 1);
    }
    this.#rootLength = this.#kernel.selectAllRows(block.size, this.#getEntriesPtr(0));
    return rowValues.reduce((sum, value) => sum + value, 0);
  }

  /** Writes the `sums` of every `partCount`-th subtree of the root, from index `part`. */
  sumPart(part: number, sums: Float64Array): void {
    const { order, starts } = this.#input.trie.children;
    for (let index = part; index < starts[1]; index += this.#input.partCount)
      this.#sumNode(order[index] + 1, 1, this.#rootLength, sums);
  }

  #loadBlock(block: RowBlock): void {
    const kernel = this.#kernel;
    const conditionCount = block.bits.length / block.wordCount;
    const wordCount = Math.ceil(block.wordCount / 2);
    const totalWordCount = conditionCount * wordCount;
    const startsPtr = 8 * totalWordCount;
    const valuesPtr = startsPtr + 8 * Math.ceil((totalWordCount + 1) / 2);
    new Uint8Array(reserveMemory(kernel, valuesPtr)).fill(0, 0, startsPtr);
    for (let id = 0; id < conditionCount; id++) {
      copyToKernel(kernel, 8 * id * wordCount, block.bits.subarray(id * block.wordCount, (id + 1) * block.wordCount));
    }
    kernel.countBits(0, totalWordCount, startsPtr);
    const starts = new Int32Array(kernel.memory.buffer, startsPtr, totalWordCount + 1);
    const cursors = Int32Array.from({ length: conditionCount }, (_, id) => starts[id * wordCount]);
    const valueCount = starts[totalWordCount];
    this.#layout = { wordCount, startsPtr, valuesPtr, listsPtr: valuesPtr + 8 * valueCount };
    const values = new Float64Array(reserveMemory(kernel, this.#getValuesPtr(1)), valuesPtr, valueCount);
    writeItemValues(this.#input.data, this.#idByItem, block, cursors, values);
  }

  /** Returns the address of the values of the current node at `depth`, one for each of the rows that hold it. */
  #getValuesPtr(depth: number): number {
    return this.#layout.listsPtr + (WORD_VALUE_BYTES + ENTRY_BYTES) * this.#layout.wordCount * depth;
  }

  #getEntriesPtr(depth: number): number {
    return this.#getValuesPtr(depth) + WORD_VALUE_BYTES * this.#layout.wordCount;
  }

  /** Writes the `sums` of `node`, which is at `depth`, and its descendants. The list of its parent has `parentLength` entries. */
  #sumNode(node: number, depth: number, parentLength: number, sums: Float64Array): void {
    if (!this.#input.isNeeded[node]) return;
    const { order, starts } = this.#input.trie.children;
    const { wordCount, startsPtr, valuesPtr } = this.#layout;
    const firstWord = this.#input.trie.conditionByNode[node] * wordCount;
    reserveMemory(this.#kernel, this.#getValuesPtr(depth + 1));
    const length = this.#kernel.selectRows(
      8 * firstWord,
      startsPtr + 4 * firstWord,
      valuesPtr,
      this.#getEntriesPtr(depth - 1),
      this.#getValuesPtr(depth - 1),
      parentLength,
      this.#getEntriesPtr(depth),
      this.#getValuesPtr(depth),
    );
    sums[node] = this.#kernel.getSum();
    for (let index = starts[node]; length > 0 && index < starts[node + 1]; index++)
      this.#sumNode(order[index] + 1, depth + 1, length, sums);
  }
}

export const valueJob: Job<ValueJobInput, void> = {
  name: 'values',
  stage: 'Summing values',
  // Data outside shared memory would be copied to each thread.
  getMaxThreads: ({ data }) => (data.kind === 'table' || data.items.buffer instanceof ArrayBuffer ? 1 : Infinity),
  createTaskRunner(input) {
    const { conditions, data, firstBlock, partCount, isNeeded } = input;
    const { createBlock } = createConditionBitsets(conditions, data);
    const summer = new ValueSummer(input);
    let loadedIndex = -1;
    return (task) => {
      const index = Math.floor(task / partCount);
      const sums = input.sums.subarray(index * isNeeded.length);
      if (index !== loadedIndex) sums[0] = summer.selectBlock(createBlock(firstBlock + index));
      loadedIndex = index;
      summer.sumPart(task % partCount, sums);
    };
  },
};
