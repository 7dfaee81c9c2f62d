import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import type { RunOptions } from '../../core/run.js';
import type { Transactions } from '../../data/dataset.js';
import { PrefixTree } from '../../rules/prefix-tree.js';
import type { RuleSet } from '../../rules/rule-set.js';
import type { Sides } from '../../rules/sides.js';
import { buildItemsetTree } from './itemset-tree.js';
import { createSearchInfo, generateRules, getMaxItemsetLength } from './rule-generation.js';
import { type AssociationSettings, RuleSearch } from './rule-search.js';
import { countSearchableRanks } from './work-limits.js';

/** The rules from which a summary or a contrast is selected. Condition id `i` of every set is the item `items[i]`. */
export interface AssociationCandidates {
  /** One set for each length. */
  ruleSets: RuleSet[];
  items: Int32Array;
  /** Whether even the most frequent pairs exceed the work budget, so that there are no candidates. */
  isTooDense: boolean;
  /** Says so if the work budget excluded items. */
  notes: Diagnostic[];
  /** Returns the count of a subset of a candidate's conditions. */
  getCount(conditionIds: readonly number[]): number;
}

const DEFAULT_MAX_LENGTH = 4;
const MAX_ITEMSET_COUNT = 100_000;
/** The minimum count of one length is raised to that of this many rules of the length before it. */
const EXTENDED_RULE_COUNT = 6000;
const MIN_COUNT_GROWTH = 1.5;

function createCountLookup(trees: readonly Sides[]): AssociationCandidates['getCount'] {
  const indexes = new Map<Sides, PrefixTree>();
  const indexTree = ({ parent, condition }: Sides): PrefixTree => {
    const index = new PrefixTree();
    for (let node = 1; node < parent.length; node++) index.extend(parent[node], condition[node]);
    return index;
  };
  return (conditionIds) => {
    // The tree of the shortest rules that hold this many items has the lowest minimum count.
    const tree = trees[Math.max(0, conditionIds.length - 2)];
    const index = indexes.getOrInsertComputed(tree, indexTree);
    return tree.count[conditionIds.toSorted((a, b) => b - a).reduce((node, id) => index.findChild(node, id), 0)];
  };
}

/**
 * Mines the rules of each length within the user's constraints, at the lowest count from `minCount` up that fits a work
 * budget. A rare pair is therefore a candidate even where long itemsets abound.
 */
export async function mineCandidates(
  transactions: Transactions,
  settings: AssociationSettings,
  minCount: number,
  runOptions: RunOptions,
  itemsetBudget = MAX_ITEMSET_COUNT,
): Promise<AssociationCandidates> {
  const { minConfidence = 0, minLength = 2, minAntecedent = 1, antecedentHas = [] } = settings;
  const { index: fullIndex, appearance } = new RuleSearch(transactions, settings, minCount);
  const { ranking } = fullIndex;
  const rankCount = countSearchableRanks(fullIndex);
  const index = {
    ...fullIndex,
    ranking: { ...ranking, candidateCounts: ranking.candidateCounts.subarray(0, rankCount) },
  };
  const items = ranking.items.subarray(0, rankCount);
  const requiredLength = Math.max(minLength, minAntecedent + 1, antecedentHas.length + 1);
  const maxLength = Math.min(getMaxItemsetLength(settings), Math.max(DEFAULT_MAX_LENGTH, requiredLength));
  const ruleSets: RuleSet[] = [];
  let hasTooManyPairs = false;
  for (let length = 2; length <= maxLength;) {
    const limits = { minCount, maxLength: length, budget: itemsetBudget, workFactor: 1 };
    const tree = await buildItemsetTree(index, limits, runOptions);
    const request = {
      items,
      appearance,
      minCount,
      budget: length * MAX_ITEMSET_COUNT,
      info: createSearchInfo({}, minCount, []),
    };
    const shape = {
      ...settings,
      ...runOptions,
      minConfidence,
      minLength: Math.max(length, minLength),
      maxConsequent: 1,
    };
    const rules = tree && (await generateRules(tree, request, shape));
    if (!rules) {
      hasTooManyPairs ||= length === 2;
      minCount = Math.ceil(minCount * MIN_COUNT_GROWTH);
      continue;
    }
    ruleSets.push(rules);
    minCount = Math.max(minCount, rules.nab.toSorted().at(-EXTENDED_RULE_COUNT) ?? 0);
    length++;
  }
  const isTooDense = hasTooManyPairs && ruleSets.every(({ size }) => size === 0);
  const note = createDiagnostic(
    'candidate-items-limited',
    'The rows are long, so the work budget limited the search for rules to the {rankCount} most frequent of {itemCount|item}. {@ignoreColumns} or {@ignoreItems} makes room for others.',
    { rankCount, itemCount: ranking.items.length },
  );
  const notes = rankCount < ranking.items.length ? [note] : [];
  return { ruleSets, items, isTooDense, notes, getCount: createCountLookup(ruleSets.map(({ sides }) => sides)) };
}
