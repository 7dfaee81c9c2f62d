import { formatCount } from '../../core/text.js';
import { pickHeldOutCounts } from '../../rules/extras.js';
import type { Rule, RuleSet } from '../../rules/rule-set.js';

/** A rule in a result, with its index in the rule set. */
export interface DisplayedRule extends Rule {
  index: number;
  /** The number of other rules with the same contingency table, and so the same value on every measure. */
  alike: number;
  /** With a holdout: the antecedent count and the example count on the held-out rows. */
  heldOut?: { na: number; nab: number };
}

export function toDisplayedRule(rules: RuleSet, index: number): DisplayedRule {
  const { weight, tableByRule } = rules.getTables();
  return { ...rules.rule(index), index, alike: weight[tableByRule[index]] - 1, ...pickHeldOutCounts(rules, index) };
}

/** Formats the held-out confidence as "nab of na", or returns an empty string without a holdout. */
export const formatHeldOutCounts = ({ heldOut }: Pick<DisplayedRule, 'heldOut'>): string =>
  heldOut ? `${formatCount(heldOut.nab)} of ${formatCount(heldOut.na)}` : '';
