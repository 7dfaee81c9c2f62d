// Writes column names and values in the syntax of the options that take them, and reads them back.
import { defineListOption } from '../../core/options.js';
import { type Comparison, parseComparison, splitOperand } from '../../data/steps/filter.js';
import { toEntries } from '../../data/steps/options.js';

/** One test of `filter`. With `=` or `!=`, `operands` are alternatives. */
export interface FilterTest {
  column: string;
  operator: Comparison['operator'];
  operands: readonly string[];
}

const listSpec = defineListOption('', '');

/** Returns the entries in the text of a list option. */
export const parseList = (text: unknown): string[] => toEntries(listSpec.parse(text));

/** Returns the text of a list option. A space keeps a final backslash from escaping the separator. */
export const formatList = (entries: readonly string[]): string =>
  entries.map((entry) => entry.replaceAll(',', '\\,').replace(/\\$/, '\\ ')).join(',');

/** Returns `test` as an entry of `filter` or `group`. An operand that contains `|` must be the only one. */
export function formatFilterTest({ column, operator, operands }: FilterTest): string {
  // The first operand has other quotes than the rest, since a list inside one pair of quotes is a single value.
  const quoteOperand = (operand: string, index: number) =>
    /^["'<>=]|["']$|\|/.test(operand) ? (index === 0 ? `"${operand}"` : `'${operand}'`) : operand;
  return `${/[<>=]|!$|^'.*'$/s.test(column) ? `"${column}"` : column}${operator}${operands.map(quoteOperand).join('|')}`;
}

/** The inverse of `formatFilterTest`. Throws UsageError if `text` is malformed. */
export function parseFilterTest(text: string): FilterTest {
  const comparison = parseComparison(text);
  const { ref, operator } = comparison;
  return { column: ref.part ? `${ref.part}(${ref.column})` : ref.column, operator, operands: splitOperand(comparison) };
}

/** Returns the column `name` as an operand of `value`. */
export function formatExpressionColumn(name: string): string {
  if (!/[-+*/()"`[\]]|^[\d.]/.test(name)) return name;
  return name.includes(']') ? `\`${name}\`` : `[${name}]`;
}
