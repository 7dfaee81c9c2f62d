import { publishNotes } from '../../core/diagnostics.js';
import { ceilToRatio } from '../../core/fraction.js';
import { type RunOptions, reportProgress } from '../../core/run.js';
import { wasm } from '../../kernels/compiled/rules.js';
import { copyToKernel, instantiateKernel, isOutOfMemory, type Kernel } from '../../kernels/instantiate.js';
import { RuleSet, type RuleSetInfo } from '../../rules/rule-set.js';
import { computeLogSearchSpace } from '../../selection/search-space.js';
import type { ClassOptions } from '../class-options.js';
import { createAntecedentMask, type ItemAppearance } from './item-appearance.js';
import { type ItemsetTree, MAX_ITEMSET_LENGTH } from './itemset-tree.js';
import { type AssociationOptions, DEFAULT_CONFIDENCE } from './options.js';

/** The settings that determine which partitions of an itemset are rules. */
type RuleSettings = Pick<ClassOptions, 'target'> &
  Pick<
    AssociationOptions,
    'minConfidence' | 'minLength' | 'maxLength' | 'minAntecedent' | 'maxAntecedent' | 'maxConsequent'
  >;

export interface RuleRequest {
  /** The item id at each rank. */
  items: Int32Array;
  appearance: ItemAppearance;
  minCount: number;
  /** The maximum number of rules. */
  budget: number;
  info: RuleSetInfo;
  /** Itemsets whose least frequent item has a lower rank yield no rules. The tree has them for their counts. */
  firstRank?: number;
}

/** The exports of `kernels/assembly/rules.ts`, which documents them. */
interface RuleKernel extends Kernel {
  BATCH_CAPACITY: WebAssembly.Global;
  allocateTree(nodeCount: number, rankCount: number): number;
  linkChildren(hasLongConsequents: boolean): number;
  setConstraints(
    minCount: number,
    minLength: number,
    maxConsequent: number,
    confidenceNumerator: number,
    confidenceDenominator: number,
  ): number;
  findChild(node: number, rank: number): number;
  generateRules(startRank: number, endRank: number, firstRank: number): void;
}

/** A longer itemset has more subsets than any budget allows. */
const MAX_ANTECEDENT_LENGTH = 30;
const PROGRESS_STEP_COUNT = 100;

export function getMaxConsequentLength({ maxConsequent = 1, target }: RuleSettings): number {
  return target !== undefined ? 1 : maxConsequent === 'all' ? Infinity : maxConsequent;
}

export function getMaxItemsetLength(settings: RuleSettings): number {
  const { maxLength = Infinity, maxAntecedent = Infinity } = settings;
  return Math.min(maxLength, maxAntecedent + getMaxConsequentLength(settings));
}

/** Returns, by antecedent length, the natural logarithm of the number of rules that the constraints allow. */
export function computeRuleSearchSpace(appearance: ItemAppearance, settings: RuleSettings): number[] {
  const maxSideLength = Math.min(getMaxItemsetLength(settings) - 1, MAX_ANTECEDENT_LENGTH);
  return computeLogSearchSpace(appearance, maxSideLength, Math.min(getMaxConsequentLength(settings), maxSideLength));
}

/** Creates the `info` of a complete search at `minCount`. */
export function createSearchInfo(settings: RuleSettings, minCount: number, logSearchSpace: number[]): RuleSetInfo {
  const { minConfidence = DEFAULT_CONFIDENCE, target } = settings;
  const maxLength = getMaxItemsetLength(settings);
  return {
    kind: 'association',
    complete: true,
    ...publishNotes([]),
    thresholds: { minCount, minConfidence, ...(maxLength < Infinity && { maxLength }) },
    ...(target !== undefined && { target }),
    logSearchSpace,
  };
}

/** Copies `tree` and `masks` into a new kernel, which calls `takeRules` with the size of each output batch. */
function loadTree(tree: ItemsetTree, masks: Uint8Array[], takeRules: (batchSize: number) => boolean): RuleKernel {
  const kernel = instantiateKernel<RuleKernel>(wasm, { rules: { takeRules } });
  let address = kernel.allocateTree(tree.count.length, tree.conditions.length);
  for (const column of [tree.parent, tree.condition, tree.count, ...masks]) {
    copyToKernel(kernel, address, column);
    address += column.byteLength;
  }
  return kernel;
}

/** Returns a function that finds the child of `node` for a more frequent item `rank`. The child must exist. */
export function createChildLookup(tree: ItemsetTree): (node: number, rank: number) => number {
  const kernel = loadTree(tree, [], () => false);
  kernel.linkChildren(false);
  return kernel.findChild;
}

/** Returns the columns `antecedent`, `consequent` and `nab`, or undefined past `budget` rules. */
async function runRuleKernel(
  tree: ItemsetTree,
  { items, appearance, minCount, budget, firstRank = 0 }: RuleRequest,
  settings: RuleSettings & RunOptions,
): Promise<Int32Array[] | undefined> {
  const { minConfidence = DEFAULT_CONFIDENCE, minLength = 2 } = settings;
  const maxConsequent = getMaxConsequentLength(settings);
  const rankCount = tree.conditions.length;
  const consequentMask = Uint8Array.from(items.subarray(0, rankCount), (item) => appearance.inConsequent[item]);
  const antecedentMask = createAntecedentMask(tree, items, appearance, settings);
  let size = 0;
  const kernel = loadTree(tree, [antecedentMask, consequentMask], (batchSize) => {
    size += batchSize;
    if (size > capacity) return false;
    for (const [index, column] of columns.entries()) {
      const address = batchAddress + 4 * index * kernel.BATCH_CAPACITY.value;
      column.set(new Int32Array(kernel.memory.buffer, address, batchSize), size - batchSize);
    }
    return true;
  });
  // Untouched pages use no physical memory, so the columns are allocated once at their maximum size.
  const capacity = Math.min(budget, kernel.linkChildren(maxConsequent > 1));
  const columns = [new Int32Array(capacity), new Int32Array(capacity), new Int32Array(capacity)];
  const batchAddress =
    kernel.setConstraints(
      Math.min(minCount, 2 ** 31 - 1),
      Math.min(minLength, MAX_ITEMSET_LENGTH),
      Math.min(maxConsequent, MAX_ITEMSET_LENGTH),
      ...ceilToRatio(minConfidence, tree.count[0]),
    ) >>> 0;

  const step = Math.ceil(rankCount / PROGRESS_STEP_COUNT);
  for (let rank = 0; rank < rankCount && size <= capacity; rank += step) {
    kernel.generateRules(rank, Math.min(rank + step, rankCount), firstRank);
    await reportProgress(settings, 'Generating rules', rank, rankCount);
  }
  if (size > capacity) return undefined;
  return columns.map((column) => (size < capacity / 8 ? column.slice(0, size) : column.subarray(0, size)));
}

/** Returns the rules of the itemsets in `tree`, or undefined when they exceed the budget or the kernel's memory. */
export async function generateRules(
  tree: ItemsetTree,
  request: RuleRequest,
  settings: RuleSettings & RunOptions,
): Promise<RuleSet | undefined> {
  try {
    const columns = await runRuleKernel(tree, request, settings);
    if (!columns) return undefined;
    const [antecedent, consequent, nab] = columns;
    return new RuleSet({ n: tree.count[0], sides: tree, antecedent, consequent, nab, info: request.info });
  } catch (error) {
    if (isOutOfMemory(error)) return undefined;
    throw error;
  }
}
