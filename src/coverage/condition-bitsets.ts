import { createDiagnostic, type Note } from '../core/diagnostics.js';
import { type Condition, conditionText, stripNegation } from '../data/condition.js';
import type { Dataset } from '../data/dataset.js';
import { bindToBaskets, bindToTable } from './bind-conditions.js';
import { createFullRowMask, type RowBlock } from './row-block.js';

const MAX_BLOCK_BYTES = 2 ** 25;
const MAX_BLOCK_WORDS = 4096;

export interface ConditionBitsets {
  /** The rows are divided into this many non-empty blocks of bounded size. */
  blockCount: number;
  createBlock(index: number): RowBlock;
  iterateBlocks(): Generator<RowBlock>;
  /** Notes on type conversions. */
  notes: Note[];
  /** Names the conditions that match no row because their item or category is not in the data. */
  unseenNotes: Note[];
}

/** Evaluates `conditions` on the rows of `data`. Throws InputError if a tested column is missing. */
export function createConditionBitsets(conditions: readonly Condition[], data: Dataset): ConditionBitsets {
  const unnegated = conditions.map(stripNegation);
  const { fillBlock, unseenIds, notes } =
    data.kind === 'table' ? bindToTable(unnegated, data) : bindToBaskets(unnegated, data);
  const rowsPerBlock = 32 * Math.max(1, Math.min(MAX_BLOCK_WORDS, Math.floor(MAX_BLOCK_BYTES / 4 / conditions.length)));
  const names = [...new Set(unseenIds.map((id) => conditionText(unnegated[id])))];
  const unseenNote = createDiagnostic('unseen-items', 'The data lacks {count|item} that the rules use: {names}.', {
    count: names.length,
    names,
  });
  const blockCount = Math.ceil(data.size / rowsPerBlock);
  const createBlock = (index: number): RowBlock => {
    const start = index * rowsPerBlock;
    const size = Math.min(rowsPerBlock, data.size - start);
    const wordCount = Math.ceil(size / 32);
    const weights = data.weights?.subarray(start, start + size);
    const block = { start, size, wordCount, weights, bits: new Int32Array(conditions.length * wordCount) };
    fillBlock(block);
    const allRows = createFullRowMask(block);
    conditions.forEach(({ kind }, id) => {
      if (kind !== 'not') return;
      for (let word = 0; word < wordCount; word++) block.bits[id * wordCount + word] ^= allRows[word];
    });
    return block;
  };
  return {
    notes,
    unseenNotes: names.length > 0 ? [unseenNote] : [],
    blockCount,
    createBlock,
    *iterateBlocks() {
      for (let index = 0; index < blockCount; index++) yield createBlock(index);
    },
  };
}
