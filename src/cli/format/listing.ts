import { type ListingOptions, listEstimatedRules, listTopItemsets, listTopRules } from '../../api/listing.js';
import { conditionText } from '../../api/output.js';
import { formatCount, formatPercent, formatValue, pluralize } from '../../core/text.js';
import type { Itemsets } from '../../rules/itemsets.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { alignColumns, escapeNewlines, joinParagraphs } from './layout.js';
import { formatRuleCounts } from './rule-table.js';
import { formatSummaryTable } from './summary.js';

/** Formats a rule on one line. An interval rule omits the name of the target, and ends with its counts. */
function formatRuleLine(rules: RuleSet, index: number): string {
  const text = escapeNewlines(rules.text(index));
  if (rules.info.kind !== 'interval') return text;
  const { numericTarget } = rules.info;
  if (numericTarget && rules.extras.mean) {
    const antecedent = escapeNewlines(rules.rule(index).antecedent.map(conditionText).join(' and '));
    const means = `mean ${formatValue(rules.extras.mean[index])} (${formatValue(numericTarget.mean)} overall)`;
    return `${antecedent || '(always)'}: ${pluralize(rules.na(index), 'row')}, ${means}`;
  }
  return `${text.replace(`→ ${rules.info.target}=`, '→ ')}: ${formatRuleCounts(rules.counts(index))}`;
}

/** Formats the best few rules as a table. */
export function formatRules(rules: RuleSet, options: ListingOptions): string {
  if (rules.size === 0) return 'No rules.';
  const estimated = listEstimatedRules(rules, options);
  if (estimated) {
    const { length } = estimated.summary;
    const footer = `The first ${formatCount(length)} of ${pluralize(rules.size, 'rule')}. -o rules.csv writes them all.`;
    return joinParagraphs([...formatSummaryTable(estimated), length < rules.size ? [footer] : []]);
  }
  const { indexes, rankingMeasureId, columns } = listTopRules(rules, options);
  const [header, ...rows] = alignColumns([
    columns.map(({ heading }) => heading),
    ...indexes.map((_, row) => columns.map(({ cells }) => cells[row])),
  ]);
  const footer = `The best ${formatCount(indexes.length)} of ${pluralize(rules.size, 'rule')} by ${rankingMeasureId}. -o rules.csv writes them all.`;
  return joinParagraphs([
    [`${header}  rule`, ...indexes.map((index, row) => `${rows[row]}  ${formatRuleLine(rules, index)}`)],
    indexes.length < rules.size ? [footer] : [],
  ]);
}

/** Formats the `show` most frequent itemsets as a table. */
export function formatItemsets(itemsets: Itemsets, show: ListingOptions['show']): string {
  if (itemsets.size === 0) return 'No itemsets.';
  const entries = listTopItemsets(itemsets, show);
  const [header, ...rows] = alignColumns([
    ['support', 'count'],
    ...entries.map(({ count }) => [formatPercent(count / itemsets.n), formatCount(count)]),
  ]);
  const footer = `The ${formatCount(entries.length)} most frequent of ${pluralize(itemsets.size, 'itemset')}. -o itemsets.csv writes them all.`;
  return joinParagraphs([
    [`${header}  itemset`, ...entries.map(({ text }, row) => `${rows[row]}  ${escapeNewlines(text)}`)],
    entries.length < itemsets.size ? [footer] : [],
  ]);
}
