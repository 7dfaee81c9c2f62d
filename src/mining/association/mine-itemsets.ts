import { createDiagnostic, type Diagnostic, publishNotes } from '../../core/diagnostics.js';
import type { RunOptions } from '../../core/run.js';
import type { Transactions } from '../../data/dataset.js';
import { getTotalWeight } from '../../data/weights.js';
import { Itemsets } from '../../rules/itemsets.js';
import { computeSideLengths, type Sides } from '../../rules/sides.js';
import { chooseAutoThresholds, mineWithoutConstantItems, reportAutoThresholds } from './auto-thresholds.js';
import { dropAncestors } from './drop-ancestors.js';
import { buildItemsetTree } from './itemset-tree.js';
import {
  createRuleLimitError,
  describeMinCount,
  getAutoMinCountFloor,
  getMaxRules,
  resolveMinCount,
  type ThresholdProbe,
} from './min-count.js';
import type { ItemsetKind, ItemsetOptions } from './options.js';
import { countItems } from './ranked-baskets.js';
import { getItemsetBudget, RuleSearch } from './rule-search.js';

type ItemsetSettings = Pick<ItemsetOptions, 'minSupport' | 'minCount' | 'minLength' | 'maxLength' | 'maxRules'> &
  RunOptions;

/** Closed and maximal itemsets are slower to find, so their budget is divided by this factor. */
const CLOSED_COST_FACTOR = 4;

/** Returns the tree nodes that are itemsets of `kind`. The kernel marks closed and maximal ones. */
function listResultNodes({ parent, condition, count, conditions }: Sides, kind: ItemsetKind): Int32Array {
  const nodes = new Int32Array(count.length - 1);
  let size = 0;
  for (let node = kind === 'frequent' ? 1 : conditions.length + 1; node < count.length; node++) {
    if (count[node] === 0) continue;
    nodes[size++] = kind !== 'frequent' && condition[node] === condition[parent[node]] ? parent[node] : node;
  }
  return nodes.subarray(0, size);
}

/** Returns the itemsets with a count of at least `minCount`, or undefined past the memory of `maxRules` rules. */
async function mineItemsetsAtCount(
  { index, settings, transactions }: RuleSearch,
  kind: ItemsetKind,
  minCount: number,
  maxRules: number,
  workFactor?: number,
): Promise<Itemsets | undefined> {
  const { minLength = 1, maxLength = Infinity } = settings;
  const budget = getItemsetBudget(kind === 'frequent' ? maxRules : maxRules / CLOSED_COST_FACTOR);
  // A closure includes the ancestors of its items, so its final length is not known during the search.
  const hasAncestors = kind !== 'frequent' && index.relatedRanks !== undefined;
  const tree = await buildItemsetTree(
    index,
    { kind, minCount, maxLength: hasAncestors ? Infinity : maxLength, budget, workFactor },
    settings,
  );
  if (!tree) return undefined;
  const results = { sides: tree, nodes: listResultNodes(tree, kind) };
  let { sides, nodes } = hasAncestors ? dropAncestors(tree, results.nodes, transactions) : results;
  if (minLength > 1 || maxLength < Infinity) {
    const lengths = computeSideLengths(sides);
    nodes = nodes.filter((node) => lengths[node] >= minLength && lengths[node] <= maxLength);
  }
  const info = { kind: 'association' as const, complete: true, ...publishNotes([]), thresholds: { minCount } };
  return new Itemsets({ n: index.n, sides, side: nodes, info });
}

function explainNoItemsets(transactions: Transactions, minCount: number): Diagnostic {
  const maxCount = countItems(transactions).reduce((a, b) => Math.max(a, b), 0);
  return createDiagnostic(
    'no-itemsets',
    maxCount > 0 && maxCount < minCount
      ? 'No such itemset has a count of {minCount}. The most frequent item needs {threshold}.'
      : 'No such itemset has a count of {minCount}. Try a lower support, or other lengths.',
    { minCount, threshold: describeMinCount(maxCount, getTotalWeight(transactions)) },
  );
}

async function searchItemsets(
  transactions: Transactions,
  kind: ItemsetKind,
  settings: ItemsetSettings,
  excludedItems?: readonly number[],
): Promise<Itemsets> {
  const requestedCount = resolveMinCount(settings, getTotalWeight(transactions));
  const minItemCount = requestedCount ?? getAutoMinCountFloor(getTotalWeight(transactions));
  const baseSearch = new RuleSearch(transactions, settings, minItemCount, { excludedItems });
  const createProbe =
    (probedSearch: RuleSearch): ThresholdProbe =>
    async (minCount, budget, workFactor) => {
      // A length limit does not shorten closures, so the retries with one are given less work.
      const divisor = kind !== 'frequent' && probedSearch !== baseSearch ? CLOSED_COST_FACTOR : 1;
      const itemsets = await mineItemsetsAtCount(probedSearch, kind, minCount, budget, workFactor / divisor);
      return itemsets?.side.map((node) => itemsets.sides.count[node]);
    };
  const choice = requestedCount === undefined ? await chooseAutoThresholds(baseSearch, createProbe) : undefined;
  const notes = choice ? [reportAutoThresholds(choice, 'itemset')] : [];
  const { search = baseSearch, minCount = minItemCount } = choice ?? {};
  const itemsets = await mineItemsetsAtCount(search, kind, minCount, getMaxRules(settings));
  if (!itemsets) throw await createRuleLimitError(search, createProbe(search), minCount, 'itemset');
  if (itemsets.size === 0) notes.push(explainNoItemsets(transactions, minCount));
  Object.assign(itemsets.info, publishNotes(notes));
  return itemsets;
}

/** Returns the frequent, closed or maximal itemsets. If `settings` specify no support, one is chosen from the data. */
export async function findItemsets(
  transactions: Transactions,
  kind: ItemsetKind,
  settings: ItemsetSettings,
): Promise<Itemsets> {
  const mine = (excludedItems?: readonly number[]) => searchItemsets(transactions, kind, settings, excludedItems);
  // An item in every row belongs to every closed itemset, and does not multiply their number.
  if (kind !== 'frequent' || resolveMinCount(settings, getTotalWeight(transactions)) !== undefined) return mine();
  const reduced = await mineWithoutConstantItems(transactions, settings, mine);
  if (!reduced?.result.size) return mine();
  const { info } = reduced.result;
  Object.assign(info, publishNotes([...info.diagnostics, reduced.note]));
  return reduced.result;
}
