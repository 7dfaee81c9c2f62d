// The search box of the rule table.
import { conditionText } from '../../data/condition.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { markSidesContaining } from '../../rules/sides.js';

/** A separator, a term that is entirely in double quotes, or any other term. */
const TOKEN = /(?<arrow>->|=>|→)|,|"(?<exact>(?:[^"]|"")*)"(?=\s*(?:,|->|=>|→|$))|(?<part>\S.*?(?=,|->|=>|→|$))/gs;

/** Returns the search term that matches exactly the condition with this `text`. */
export const formatExactTerm = (text: string): string => `"${text.replaceAll('"', '""')}"`;

/**
 * Returns the rules that match every comma-separated term of `search`. A term in double quotes is a whole condition,
 * and any other is part of one, ignoring case. Terms before an arrow must be in the antecedent, and terms after it in
 * the consequent.
 */
export function searchRules(rules: RuleSet, search: string): RuleSet {
  const tokens = Array.from(search.matchAll(TOKEN), ({ groups }) => groups as Record<string, string | undefined>);
  const arrowIndex = tokens.findIndex(({ arrow }) => arrow);
  const labels = tokens.length > 0 ? rules.sides.conditions.map(conditionText) : [];
  let matches = rules;
  for (const [index, { exact, part }] of tokens.entries()) {
    if (exact === undefined && part === undefined) continue;
    const [exactText, partText] = [exact?.replaceAll('""', '"'), part?.trim().toLowerCase()];
    const conditionMask = Uint8Array.from(labels, (label) =>
      Number(partText === undefined ? label === exactText : label.toLowerCase().includes(partText)),
    );
    const sideMask = markSidesContaining(rules.sides, conditionMask);
    const first = arrowIndex >= 0 && index > arrowIndex ? matches.consequent : matches.antecedent;
    const second = index < arrowIndex ? matches.antecedent : matches.consequent;
    matches = matches.filter((rule) => sideMask[first[rule]] + sideMask[second[rule]] > 0);
  }
  return matches;
}
