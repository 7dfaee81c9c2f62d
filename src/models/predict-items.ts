import { createDiagnostic, publishNotes } from '../core/diagnostics.js';
import type { RunOptions } from '../core/run.js';
import { compareText } from '../core/text.js';
import { conditionText, stripNegation } from '../data/condition.js';
import type { Transactions } from '../data/dataset.js';
import { createAddedItemTest } from '../data/steps/added-items.js';
import { compactRules } from '../rules/compact.js';
import { isModel } from '../rules/model.js';
import type { RuleSet } from '../rules/rule-set.js';
import { EMPTY_SIDE, markSidesContaining } from '../rules/sides.js';
import { findFirstMatches, sortByPrecedence } from './first-matches.js';
import { createModelSuggester } from './items/suggest-items.js';
import { DEFAULT_SUGGESTION_COUNT, type PredictionOptions } from './options.js';
import {
  createLazyRows,
  getCell,
  type ItemPredictions,
  memoizeRules,
  resolveKeepColumns,
  type Suggester,
  type Suggestion,
} from './predictions.js';

/** Returns the items of `rules` by descending count. An item that is never a whole side has a lower bound for a count. */
function listPopularItems({ sides, antecedent, consequent, size }: RuleSet): string[] {
  const sideCounts = new Int32Array(sides.parent.length);
  for (let rule = 0; rule < size; rule++) {
    sideCounts[antecedent[rule]] = sides.count[antecedent[rule]];
    sideCounts[consequent[rule]] = sides.count[consequent[rule]];
  }
  const itemCounts = new Int32Array(sides.conditions.length);
  for (let side = sideCounts.length - 1; side > EMPTY_SIDE; side--) {
    const [parent, id] = [sides.parent[side], sides.condition[side]];
    sideCounts[parent] = Math.max(sideCounts[parent], sideCounts[side]);
    itemCounts[id] = Math.max(itemCounts[id], sideCounts[side]);
  }
  return sides.conditions
    .flatMap((condition, id) =>
      condition.kind === 'item' && itemCounts[id] > 0 ? { name: condition.name, count: itemCounts[id] } : [],
    )
    .sort((a, b) => b.count - a.count || compareText(a.name, b.name))
    .map(({ name }) => name);
}

/** Suggests the consequent items of the best matching rules, and fills the remaining slots with popular items. */
async function createRuleSuggester(
  inputRules: RuleSet,
  baskets: Transactions,
  top: number,
  options: PredictionOptions & RunOptions,
): Promise<Suggester> {
  const negationMask = Uint8Array.from(inputRules.sides.conditions, ({ kind }) => (kind === 'not' ? 1 : 0));
  const hasNegation = markSidesContaining(inputRules.sides, negationMask);
  const usableRules = inputRules.filter((rule) => !hasNegation[inputRules.consequent[rule]]);
  const rules = await sortByPrecedence(usableRules, options);
  const { slotCount, rule, consequentIndex, notes } = await findFirstMatches(rules, baskets, top, options);
  if (usableRules.size < inputRules.size) {
    const template = 'Excluded {count|rule} with a negated consequent.';
    notes.push(createDiagnostic('negated-consequents', template, { count: inputRules.size - usableRules.size }));
  }
  let undecided = 0;
  for (let row = 0; row < baskets.size; row++) if (rule[row * slotCount] < 0) undecided++;

  const getRule = memoizeRules(rules);
  const isAddedItem = createAddedItemTest(inputRules.info.steps);
  const popularItems = listPopularItems(inputRules).filter((name) => !isAddedItem(name));
  const suggestItems = (row: number): Suggestion[] => {
    const suggestions: Suggestion[] = [];
    for (let slot = row * slotCount; slot < (row + 1) * slotCount && rule[slot] >= 0; slot++) {
      const matchedRule = getRule(rule[slot]);
      suggestions.push({
        item: conditionText(matchedRule.consequent[consequentIndex[slot]]),
        rule: matchedRule,
        fallback: false,
      });
    }
    if (suggestions.length === top) return suggestions;
    const excludedItems = new Set([...listBasketItems(baskets, row), ...suggestions.map(({ item }) => item)]);
    for (const item of popularItems) {
      if (!excludedItems.has(item) && suggestions.push({ item, rule: null, fallback: true }) === top) break;
    }
    return suggestions;
  };
  return { suggestItems, undecided, notes };
}

function listBasketItems({ conditions, offsets, items }: Transactions, row: number): string[] {
  const names: string[] = [];
  for (let index = offsets[row]; index < offsets[row + 1]; index++) names.push(conditionText(conditions[items[index]]));
  return names;
}

/** Suggests, for each basket, items that it does not contain: by a model's scores, or by the best matching rules. */
export async function predictItems(
  rules: RuleSet,
  baskets: Transactions,
  options: PredictionOptions & RunOptions,
): Promise<ItemPredictions> {
  const keepColumns = resolveKeepColumns(baskets, options);
  const { top = DEFAULT_SUGGESTION_COUNT } = options;
  const { suggestItems, undecided, notes } = isModel(rules)
    ? await createModelSuggester(rules, baskets, top, options)
    : await createRuleSuggester(rules, baskets, top, options);
  if (undecided > 0) {
    const template =
      'No rule suggests an item for {undecided} of {basketCount|basket}. Popular items are the fallback.';
    notes.push(createDiagnostic('unmatched-baskets', template, { undecided, basketCount: baskets.size }));
  }
  const usedNames = new Set(
    compactRules(rules).sides.conditions.map((condition) => conditionText(stripNegation(condition))),
  );
  const unusedNames = baskets.conditions.map(conditionText).filter((name) => !usedNames.has(name));
  if (unusedNames.length > 0)
    notes.push(createDiagnostic('unused-items', 'No rule uses {names:3}.', { names: unusedNames }));

  return {
    kind: 'items',
    isScored: isModel(rules),
    keptColumns: keepColumns.map(({ name }) => name),
    undecided,
    ...publishNotes(notes),
    ...createLazyRows(baskets.size, (row) => ({
      row: row + 1,
      kept: keepColumns.map((column) => getCell(column, row)),
      basket: listBasketItems(baskets, row),
      suggestions: suggestItems(row),
    })),
  };
}
