import type { Note } from '../core/diagnostics.js';
import { type RunOptions, reportProgress } from '../core/run.js';
import type { Dataset } from '../data/dataset.js';
import { getTotalWeight } from '../data/weights.js';
import { compactRules } from '../rules/compact.js';
import { RuleSet } from '../rules/rule-set.js';
import { createConditionBitsets } from './condition-bitsets.js';
import { countRowsInWord, createFullRowMask, popCount, type RowBlock } from './row-block.js';
import { buildRuleTrie, type RuleTrie } from './rule-trie.js';
import { addTargetMeans } from './target-means.js';

/** Counts the rows that match each side of a rule set and each rule's union of sides, with one trie of sets. */
class SetCounter {
  readonly trie: RuleTrie;
  readonly counts: Int32Array;
  /** For each depth, the nonzero words of the current node's row bitset, as (word index, bits) pairs. */
  private readonly rowsByDepth: Int32Array[] = [];

  constructor(trie: RuleTrie) {
    this.trie = trie;
    this.counts = new Int32Array(trie.conditionByNode.length);
  }

  /** Adds the rows of `block` to `counts`. Yields the completed fraction after each subtree. */
  *countBlock(block: RowBlock): Generator<number> {
    const { order, starts } = this.trie.children;
    this.rowsByDepth[0] = new Int32Array(2 * block.wordCount);
    createFullRowMask(block).forEach((bits, word) => {
      this.rowsByDepth[0][2 * word] = word;
      this.rowsByDepth[0][2 * word + 1] = bits;
    });
    this.counts[0] += getTotalWeight(block);
    for (let index = 0; index < starts[1]; index++) {
      this.countSubtree(block, order[index] + 1, 1, 2 * block.wordCount);
      yield (index + 1) / starts[1];
    }
  }

  private countSubtree(block: RowBlock, node: number, depth: number, parentLength: number): void {
    const { bits, wordCount } = block;
    const { order, starts } = this.trie.children;
    this.rowsByDepth[depth] ??= new Int32Array(2 * wordCount);
    const parentRows = this.rowsByDepth[depth - 1];
    const nodeRows = this.rowsByDepth[depth];
    const offset = this.trie.conditionByNode[node] * wordCount;
    let length = 0;
    let rowCount = 0;
    for (let index = 0; index < parentLength; index += 2) {
      const word = parentRows[index];
      const intersection = parentRows[index + 1] & bits[offset + word];
      nodeRows[length] = word;
      nodeRows[length + 1] = intersection;
      length += ((intersection | -intersection) >>> 31) << 1;
      rowCount += popCount(intersection);
    }
    if (block.weights) {
      rowCount = 0;
      for (let index = 0; index < length; index += 2)
        rowCount += countRowsInWord(block, nodeRows[index], nodeRows[index + 1]);
    }
    this.counts[node] += rowCount;
    if (rowCount === 0) return;
    for (let index = starts[node]; index < starts[node + 1]; index++)
      this.countSubtree(block, order[index] + 1, depth + 1, length);
  }
}

/**
 * Returns `inputRules` with their counts in `data`, and no extra but the `mean` of a numeric target. Interval rules are
 * applied in their short form, and their closed boxes are removed. `notes` reports the conditions that could not be matched.
 */
export async function countRules(
  inputRules: RuleSet,
  data: Dataset,
  runOptions: RunOptions,
): Promise<{ rules: RuleSet; notes: Note[] }> {
  const rules = compactRules(new RuleSet({ ...inputRules, box: undefined, extras: {} }));
  const { iterateBlocks, notes, unseenNotes } = createConditionBitsets(rules.sides.conditions, data);
  let counter: SetCounter | undefined;
  for (const block of iterateBlocks()) {
    counter ??= new SetCounter(buildRuleTrie(rules, block));
    for (const fraction of counter.countBlock(block)) {
      await reportProgress(runOptions, 'Counting', block.start + fraction * block.size, data.size);
    }
  }
  const gatherCounts = (nodes: Int32Array | undefined, size: number) =>
    nodes?.map((node) => counter?.counts[node] ?? 0) ?? new Int32Array(size);
  const count = gatherCounts(counter?.trie.nodeBySide, rules.sides.count.length);
  const nab = gatherCounts(counter?.trie.nodeByRule, rules.size);
  const counted = new RuleSet({ ...rules, n: getTotalWeight(data), sides: { ...rules.sides, count }, nab });
  return {
    rules: await addTargetMeans(counted, data, runOptions),
    notes: [...notes, ...unseenNotes],
  };
}
