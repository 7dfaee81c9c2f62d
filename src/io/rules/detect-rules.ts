// Detects rule files. It runs on every input, so it imports no parser.
import { isJson } from '../detect-format.js';
import type { TextFile } from '../text.js';

/** The accepted column names for each role, in lower case and without spaces or punctuation. */
const COLUMN_NAMES = {
  antecedent: 'antecedent antecedents lhs premise premises if lefthandside',
  consequent: 'consequent consequents rhs conclusion conclusions then righthandside',
  rule: 'rule rules',
  name: 'id name label ruleid rulename',
  n: 'n total transactions ntransactions',
  na: 'na antecedentcount lhscount',
  nb: 'nb consequentcount rhscount',
  nab: 'nab naandb examples',
  counterExamples: 'nabbar nanotb naandnotb nanb nanonb counterexamples counterexample ncounterexamples',
  count: 'count',
  support: 'support supp',
  antecedentSupport: 'antecedentsupport lhssupport coverage',
  consequentSupport: 'consequentsupport rhssupport',
  confidence: 'confidence conf',
  lift: 'lift',
};

export type ColumnRole = keyof typeof COLUMN_NAMES;

const ROLES_BY_NAME = new Map(
  Object.entries(COLUMN_NAMES).flatMap(([role, names]) =>
    names.split(' ').map((name) => [name, role as ColumnRole] as const),
  ),
);

/** Returns the role of the column `name`. A bar or a prime after `b`, or `¬` before it, means "not b". */
export function getColumnRole(name: string): ColumnRole | undefined {
  const normalizedName = name.toLowerCase().replace(/[¬~!]\s*b|b[\u0304\u0305'’′]/, 'notb');
  return ROLES_BY_NAME.get(normalizedName.replace(/[\s"_.,()&∧-]/g, ''));
}

/** Whether `text` starts Rulescope's JSON file header. */
export const isFileHeader = (text: string): boolean => /^[\s"]*\{"+rulescope"/.test(text);

/** Whether `names` are the columns of a rule file, even if a count is missing. */
export function hasRuleColumns(names: readonly string[]): boolean {
  const roles = new Set(names.map(getColumnRole));
  const hasAnyRole = (...candidates: ColumnRole[]) => candidates.some((role) => roles.has(role));
  // Itemset files match too, so that the reader can reject them with a specific error.
  if (names.slice(0, 4).join() === 'itemset,n,count,support') return true;
  if (hasAnyRole('nab', 'counterExamples') && hasAnyRole('na', 'nb')) return true;
  if (roles.has('antecedent') && roles.has('consequent')) return hasAnyRole('support', 'confidence', 'na', 'nb', 'nab');
  return (roles.has('rule') && roles.has('support') && roles.has('confidence')) || names.some(isFileHeader);
}

/** The last row that may be the header row, below title lines. */
export const MAX_HEADER_ROW = 12;
const MAX_HEADER_LENGTH = 4096;

/** Returns the delimiter that splits one of the first lines of `head` into rule columns, if any. */
export function detectRuleDelimiter(head: string): string | undefined {
  const lines = head.split(/\r\n?|\n/, MAX_HEADER_ROW).map((line) => line.slice(0, MAX_HEADER_LENGTH));
  return [',', ';', '\t', '|', ' '].find((delimiter) => lines.some((line) => hasRuleColumns(line.split(delimiter))));
}

export const isPmml = (head: string): boolean => /^\s*<[?!\w]/.test(head) && /<(\w+:)?PMML\b/.test(head);

/** Returns the tool whose printed rules `head` contains, if any. */
export function detectRuleListing(head: string): 'spmf' | 'weka' | undefined {
  if (/^\s*Apriori\s+=======|=== Associator model/.test(head)) return 'weka';
  const arrowIndex = head.indexOf(' ==> ');
  if (arrowIndex < 0) return undefined;
  const [consequent] = head.slice(arrowIndex, arrowIndex + MAX_HEADER_LENGTH).split(/[\r\n]/, 1);
  return consequent.includes(' #SUP: ') ? 'spmf' : /\d\s+<?conf:\(/.test(consequent) ? 'weka' : undefined;
}

/** Whether `text` is a rule file in CSV, JSON or PMML, or the output of SPMF or Weka. */
export function isRuleText(text: TextFile): boolean {
  const { head } = text;
  if (!isJson(text)) return isPmml(head) || (detectRuleDelimiter(head) ?? detectRuleListing(head)) !== undefined;
  const keys = Array.from(head.slice(0, MAX_HEADER_LENGTH).matchAll(/"([^"]*)"\s*:/g), ([, key]) => key);
  // The labels of the first rule can fill the searched text.
  return keys[0] === 'rulescope' || head.startsWith('{"antecedent":[') || hasRuleColumns(keys);
}
