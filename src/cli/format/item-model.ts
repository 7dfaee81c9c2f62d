import { conditionText } from '../../api/output.js';
import { rankItemRules } from '../../api/views/model.js';
import { formatCount, pluralize } from '../../core/text.js';
import type { Model } from '../../rules/model.js';
import type { ItemModelInfo } from '../../rules/model-info.js';
import { alignColumns, escapeNewlines, wrapText } from './layout.js';
import { formatRuleCounts } from './rule-table.js';

const DEFAULT_RULE_COUNT = 20;
const BEST_SELLER_COUNT = 5;

export const formatWeight = (weight: number): string => `${weight < 0 ? '' : '+'}${weight.toFixed(3)}`;

/** Returns the paragraphs that show how `model` scores a basket, with at most `maxRuleCount` of its rules. */
export function formatItemModel(model: Model<ItemModelInfo>, maxRuleCount = DEFAULT_RULE_COUNT): string[][] {
  const { nab, antecedent, consequent, sides, extras } = model;
  const getCondition = (side: number) => sides.conditions[sides.condition[side]];
  const { interceptRules, pairRules } = rankItemRules(model);
  const listedRules = [...pairRules.subarray(0, maxRuleCount)];
  const rulesByItem = Map.groupBy(listedRules, (rule) => consequent[rule]);
  const isComplete = listedRules.length === pairRules.length;
  const listedItemCount = maxRuleCount === Infinity ? Infinity : BEST_SELLER_COUNT;
  const getName = (side: number): string => escapeNewlines(conditionText(getCondition(side)));

  const rows = [...interceptRules]
    .filter((rule, rank) => rank < listedItemCount || rulesByItem.has(consequent[rule]))
    .flatMap((interceptRule) => [
      [
        getName(consequent[interceptRule]),
        formatWeight(extras.weight[interceptRule]),
        `in ${pluralize(nab[interceptRule], 'basket')}`,
      ],
      ...(rulesByItem.get(consequent[interceptRule]) ?? []).map((rule) => [
        `  if ${getName(antecedent[rule])}`,
        formatWeight(extras.weight[rule]),
        formatRuleCounts(model.counts(rule)),
      ]),
    ]);
  const lines = alignColumns([['item', 'score'], ...rows.map((row) => row.slice(0, 2))], 1);
  const introduction =
    `A model of the next item, with ${pluralize(pairRules.length, 'rule')} for ${pluralize(interceptRules.length, 'item')}. ` +
    "Start from an item's own score, and add the weight of each rule below it whose item is in the basket. " +
    'The highest scores are suggested. A basket that matches no rule gets the best sellers.';
  const footer = `The ${formatCount(listedRules.length)} strongest of ${formatCount(pairRules.length)} rules. --show all lists them all, and --max-conditions N fits a smaller model.`;
  return [
    wrapText(introduction),
    lines.map((line, index) => `${line}  ${rows[index - 1]?.[2] ?? ''}`),
    isComplete ? [] : wrapText(footer),
  ];
}
