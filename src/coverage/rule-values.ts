import { allocateSharedBuffer, runTasks } from '../core/executor.js';
import type { RunOptions } from '../core/run.js';
import { gatherValues } from '../core/typed-arrays.js';
import type { Condition } from '../data/condition.js';
import type { Dataset } from '../data/dataset.js';
import { compactWithoutBoxes } from '../rules/compact.js';
import { addExtras } from '../rules/extras.js';
import type { RuleSet } from '../rules/rule-set.js';
import { createConditionBitsets } from './condition-bitsets.js';
import { buildRuleTrie, type RuleTrie } from './rule-trie.js';
import { valueJob } from './value-job.js';

/** Sums of decimal prices have rounding error beyond this many significant digits. */
const VALUE_DIGITS = 13;
const NODES_PER_TASK = 50_000;
/** Blocks are summed in rounds whose partial sums have about this many entries. */
const MAX_PARTIAL_SUMS = 2 ** 22;

function markNeededNodes({ nodeByRule, conditionByNode, children: { order, starts } }: RuleTrie): Uint8Array {
  const isNeeded = new Uint8Array(conditionByNode.length);
  for (const node of nodeByRule) isNeeded[node] = 1;
  for (let node = isNeeded.length - 1; node >= 0; node--) {
    for (let index = starts[node]; index < starts[node + 1]; index++) isNeeded[node] |= isNeeded[order[index] + 1];
  }
  return isNeeded;
}

/** Returns the fields of `data` that `valueJob` reads. The others may not be cloneable. */
function pickJobData(data: Dataset): Dataset {
  if (data.kind === 'table') return data;
  const { kind, size, conditions, offsets, items, itemValues, rowValues, weights } = data;
  return { kind, size, conditions, offsets, items, itemValues, rowValues, weights };
}

/** Returns the sum of each node of `trie`. Blocks are added in order, so threads do not affect rounding. */
async function sumNodes(
  trie: RuleTrie,
  conditions: readonly Condition[],
  data: Dataset,
  blockCount: number,
  runOptions: RunOptions,
): Promise<Float64Array> {
  const { children, conditionByNode } = trie;
  const nodeCount = conditionByNode.length;
  const partCount = Math.ceil(nodeCount / NODES_PER_TASK);
  const input = {
    data: pickJobData(data),
    conditions,
    trie: { children, conditionByNode },
    isNeeded: markNeededNodes(trie),
    partCount,
  };
  const blocksPerRound = Math.min(blockCount, Math.ceil(MAX_PARTIAL_SUMS / nodeCount));
  const sums = new Float64Array(allocateSharedBuffer(8 * blocksPerRound * nodeCount));
  const totals = new Float64Array(nodeCount);
  for (let firstBlock = 0; firstBlock < blockCount; firstBlock += blocksPerRound) {
    const roundSize = Math.min(blocksPerRound, blockCount - firstBlock);
    await runTasks(valueJob, { ...input, firstBlock, sums: sums.fill(0) }, roundSize * partCount, {
      ...runOptions,
      onProgress: ({ stage, done }) =>
        runOptions.onProgress?.({ stage, done: firstBlock * partCount + done, total: blockCount * partCount }),
    });
    for (let index = 0; index < roundSize * nodeCount; index++) totals[index % nodeCount] += sums[index];
  }
  return totals;
}

/**
 * Returns `inputRules` with the extra `value`, summed over the rows of `data` that hold the whole rule. In long form, a
 * basket contributes the lines of the rule's items. Otherwise a row contributes its own value.
 */
export async function addRuleValues(inputRules: RuleSet, data: Dataset, runOptions: RunOptions): Promise<RuleSet> {
  const rules = compactWithoutBoxes(inputRules);
  const { conditions } = rules.sides;
  const { blockCount, createBlock } = createConditionBitsets(conditions, data);
  if (blockCount === 0) return addExtras(inputRules, { value: new Float64Array(rules.size) });
  const trie = buildRuleTrie(rules, createBlock(0));
  const sums = await sumNodes(trie, conditions, data, blockCount, runOptions);
  const roundedSums = sums.map((sum) => (Number.isInteger(sum) ? sum : Number(sum.toPrecision(VALUE_DIGITS))));
  return addExtras(inputRules, { value: gatherValues(roundedSums, trie.nodeByRule) });
}
