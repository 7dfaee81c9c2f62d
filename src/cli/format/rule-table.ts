import { conditionText } from '../../api/output.js';
import { formatCount, formatRatio, pluralize } from '../../core/text.js';
import type { Condition } from '../../data/condition.js';
import type { Counts } from '../../measures/measure.js';
import type { DisplayedRule } from '../../study/ranking/displayed-rule.js';
import type { MeasureInfo } from '../../study/study.js';
import { alignColumns, escapeNewlines, fillLines, getLineWidth } from './layout.js';

export const INDENT = '   ';
const COUNTS_HEADING = 'rows, confidence (base rate)';
/** With fewer columns than this beside its values, a rule is printed below them. */
const MIN_RULE_WIDTH = 30;

export type MeasureNameLookup = (id: string) => string;

export function createNameLookup(measures: readonly MeasureInfo[]): MeasureNameLookup {
  const names = new Map(measures.map(({ id, name }) => [id, name]));
  return (id) => names.get(id) ?? id;
}

export function formatHeading(title: string): string {
  return `${title} `.padEnd(getLineWidth(), '─');
}

/** Splits the text of a rule at the points where a line may break. */
export function tokenizeRule(rule: Pick<DisplayedRule, 'antecedent' | 'consequent'> & { alike?: number }): string[] {
  const { antecedent, consequent, alike = 0 } = rule;
  const tokenizeSide = (conditions: Condition[], prefix: string) =>
    conditions.flatMap((condition, index) => {
      const text = (index > 0 ? 'and ' : prefix) + escapeNewlines(conditionText(condition));
      return condition.kind === 'set' ? text.split(/(?<=,) /) : text;
    });
  return [
    ...(antecedent.length > 0 ? tokenizeSide(antecedent, '') : ['(always)']),
    ...tokenizeSide(consequent, '→ '),
    ...(alike > 0 ? [`(+${formatCount(alike)} tied)`] : []),
  ];
}

/** Formats the antecedent count, the confidence and, given `n` and `nb`, the base rate: "218 rows, 58% (30% overall)". */
export function formatRuleCounts({ n, na, nb, nab }: Pick<Counts, 'na' | 'nab'> & Partial<Counts>): string {
  const baseRate = n === undefined || nb === undefined ? '' : ` (${formatRatio(nb, n)} overall)`;
  return `${pluralize(na, 'row')}, ${formatRatio(nab, na)}${baseRate}`;
}

/** Aligns `cells`, whose first row holds the headings, and appends to each further row the tokens of its rule. */
export function appendRuleTexts(cells: string[][], tokensByRule: string[][], indent: string): string[] {
  const [header, ...rows] = alignColumns(cells).map((line) => `${indent}${line}  `);
  if (header.length + MIN_RULE_WIDTH > getLineWidth()) {
    return [header, ...tokensByRule.flatMap((tokens, index) => [rows[index], ...fillLines(tokens, indent + INDENT)])];
  }
  const hangingIndent = ' '.repeat(header.length + 2);
  return [`${header}rule`, ...tokensByRule.flatMap((tokens, index) => fillLines(tokens, rows[index], hangingIndent))];
}

/** Formats rules as a table: the cells of `formatCells` under `headings`, the counts, then the rule. */
export function formatRuleTable<Rule extends DisplayedRule>(
  rules: readonly Rule[],
  headings: string[],
  formatCells: (rule: Rule) => string[],
): string[] {
  const cells = [
    [...headings, COUNTS_HEADING, ...(rules[0]?.heldOut ? ['held out'] : [])],
    ...rules.map((rule) => [
      ...formatCells(rule),
      formatRuleCounts(rule),
      ...(rule.heldOut ? [formatRuleCounts(rule.heldOut)] : []),
    ]),
  ];
  return appendRuleTexts(cells, rules.map(tokenizeRule), INDENT);
}
