import { UsageError } from '../core/errors.js';
import { compareText } from '../core/text.js';
import { type Condition, conditionText, getConditionKey } from '../data/condition.js';
import type { Dataset, Table } from '../data/dataset.js';
import { parseDate, parseDateColumn } from '../data/dates.js';
import type { RuleSet } from '../rules/rule-set.js';
import { computeSideLengths, markSidesContaining } from '../rules/sides.js';

const ARROW = /→|->|=>/g;
const CONJUNCTION = / and |[,&]/gi;
/** A conjunction that is not inside the braces of a set. */
const LABEL_SEPARATOR = new RegExp(`(?:${CONJUNCTION.source})(?![^{}]*\\})`, 'i');
/** The statistics that a listing appends to a rule: `: 50 rows, 100% (33% overall)`, or with a mean. */
const LISTING_SUFFIX = /: [\d,]+ rows?, (?:mean )?\S+ \(\S+ overall\)\s*$/;
const BOUND = String.raw`\s*(\d{4}-\d\d-\d\d(?:[ T][\d:.]+)?|-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)\s*`;
const RANGE = new RegExp(`^(?:${BOUND}(<=?))?(.+?)(<=?|>=?|=)${BOUND}$`, 's');
const MISSING = /^(.+) is missing$/s;
const IN_SET = /^(.+?) in \{(.*)\}$/s;

export interface ParsedRule {
  antecedent: Condition[];
  consequent: Condition[];
}

/** Throws UsageError unless `text` contains an arrow. */
export function checkRuleText(text: string): void {
  if (text.search(ARROW) >= 0) return;
  throw new UsageError('invalid-rule-text', '{@why} must be a rule such as "a and b -> c"; got {text}.', { text });
}

function listDataConditions(data: Dataset | undefined): readonly Condition[] {
  if (data?.kind !== 'table') return data?.conditions ?? [];
  return data.columns.flatMap((column) =>
    column.kind === 'numeric' || column.isNearlyUnique
      ? []
      : column.categories.map((value) => ({ kind: 'equals' as const, column: column.name, value })),
  );
}

const findColumn = ({ columns }: Table, name?: string) => columns.find((column) => column.name === name?.trim());

function parseRange(label: string, table: Table): Condition | undefined {
  const [, lowerText, lowerRelation, name, relation, boundText] = RANGE.exec(label) ?? [];
  const column = findColumn(table, name);
  if (!column || (lowerText !== undefined && !relation.startsWith('<'))) return undefined;
  const lower = (relation.startsWith('<') ? lowerText : boundText) ?? null;
  const upper = relation.startsWith('>') ? null : boundText;
  const [isLowerOpen, isUpperOpen] = [lowerRelation === '<' || relation === '>', relation === '<'];
  const parseBound = column.kind === 'numeric' ? Number : parseDate;
  if ([lower, upper].some((bound) => bound !== null && Number.isNaN(parseBound(bound)))) return undefined;
  if (column.kind === 'categorical') {
    const isDateRange = !isLowerOpen && (upper === null || isUpperOpen) && parseDateColumn(column);
    return isDateRange ? { kind: 'dates', column: column.name, from: lower, before: upper } : undefined;
  }
  return {
    kind: 'interval',
    column: column.name,
    lower: lower === null ? null : Number(lower),
    upper: upper === null ? null : Number(upper),
    ...(isLowerOpen && { lowerOpen: true }),
    ...(isUpperOpen && { upperOpen: true }),
  };
}

function parseSet(label: string, table: Table): Condition | undefined {
  const [, name, members] = IN_SET.exec(label) ?? [];
  const column = findColumn(table, name);
  if (column?.kind !== 'categorical') return undefined;
  const values: string[] = [];
  let pending = '';
  // A category may contain commas, so parts are joined until they name one.
  for (const part of members.split(',')) {
    const value = (pending + part).trim();
    const isCategory = column.categories.includes(value);
    if (isCategory) values.push(value);
    pending = isCategory ? '' : `${pending}${part},`;
  }
  return pending === '' ? { kind: 'set', column: column.name, values: values.sort(compareText) } : undefined;
}

/** Parses a range, a set or a test for a missing value on a column of `data`. */
function parseColumnCondition(label: string, data: Dataset | undefined): Condition | undefined {
  if (data?.kind !== 'table') return undefined;
  const column = findColumn(data, MISSING.exec(label)?.[1]);
  return column ? { kind: 'missing', column: column.name } : (parseSet(label, data) ?? parseRange(label, data));
}

/** Returns a function that resolves a label to a condition of `rules`, or else to one that is valid for `data`. */
function createConditionLookup(rules: RuleSet, data: Dataset | undefined): (label: string) => Condition | undefined {
  const { target } = rules.info;
  const normalize = (label: string) => label.replace(/\s/g, '').toLowerCase();
  const byLabel = new Map(
    [...listDataConditions(data), ...rules.sides.conditions].map((condition) => [conditionText(condition), condition]),
  );
  const byNormalizedLabel = new Map([...byLabel].map(([label, condition]) => [normalize(label), condition]));
  const findCondition = (label: string) =>
    byLabel.get(label.trim()) ?? byNormalizedLabel.get(normalize(label)) ?? parseColumnCondition(label.trim(), data);
  return (label) => {
    const negated = /^\s*not /.test(label) ? findCondition(label.replace('not ', '')) : undefined;
    if (negated && negated.kind !== 'not') return findCondition(label) ?? { kind: 'not', condition: negated };
    // Listings of interval rules show a class without its column.
    return findCondition(label) ?? (target === undefined ? undefined : findCondition(`${target}=${label.trim()}`));
  };
}

/**
 * Parses a rule in display form or as `{a,b} => {c}`. A label may contain arrows and conjunctions, so every split is
 * tried against the known conditions. Returns undefined if no split resolves.
 */
export function parseRule(ruleText: string, rules: RuleSet, data: Dataset | undefined): ParsedRule | undefined {
  checkRuleText(ruleText);
  const text = ruleText.replace(LISTING_SUFFIX, '');
  const findCondition = createConditionLookup(rules, data);
  const cache = new Map<string, Condition[] | undefined>();
  const parseConjunction = (part: string): Condition[] | undefined => {
    if (cache.has(part)) return cache.get(part);
    const single = findCondition(part);
    let conditions = single && [single];
    for (const { index, 0: conjunction } of part.matchAll(CONJUNCTION)) {
      const first = conditions ? undefined : findCondition(part.slice(0, index));
      const rest = first && parseConjunction(part.slice(index + conjunction.length));
      if (first && rest) conditions = [...new Set([first, ...rest])];
    }
    cache.set(part, conditions);
    return conditions;
  };
  const parseSide = (part: string): Condition[] | undefined => {
    const inner = part.trim().replace(/^\{(.*)\}$/s, '$1');
    return parseConjunction(part) ?? (inner === '' || inner === '(always)' ? [] : parseConjunction(inner));
  };
  for (const { index, 0: arrow } of text.matchAll(ARROW)) {
    const [antecedent, consequent] = [parseSide(text.slice(0, index)), parseSide(text.slice(index + arrow.length))];
    if (antecedent && consequent?.length) return { antecedent, consequent };
  }
  return undefined;
}

/** Returns the labels in `ruleText` that resolve to no condition. */
export function findUnknownLabels(ruleText: string, rules: RuleSet, data: Dataset | undefined): string[] {
  const findCondition = createConditionLookup(rules, data);
  const labels = ruleText
    .replace(LISTING_SUFFIX, '')
    .split(ARROW)
    .flatMap((side) =>
      side
        .trim()
        .replace(/^\{(.*)\}$/s, '$1')
        .split(LABEL_SEPARATOR),
    );
  return labels.map((label) => label.trim()).filter((label) => !findCondition(label));
}

/** Returns the index of the rule with the conditions of `parsedRule`, in any order, or -1. */
export function findRuleIndex({ sides, antecedent, consequent }: RuleSet, parsedRule: ParsedRule): number {
  const lengths = computeSideLengths(sides);
  const createSideMatcher = (conditions: Condition[]): ((side: number) => boolean) => {
    const keys = new Set(conditions.map(getConditionKey));
    const otherMask = Uint8Array.from(sides.conditions, (condition) => (keys.has(getConditionKey(condition)) ? 0 : 1));
    const hasOthers = markSidesContaining(sides, otherMask);
    return (side) => !hasOthers[side] && lengths[side] === keys.size;
  };
  const [isAntecedent, isConsequent] = [
    createSideMatcher(parsedRule.antecedent),
    createSideMatcher(parsedRule.consequent),
  ];
  return antecedent.findIndex((side, rule) => isAntecedent(side) && isConsequent(consequent[rule]));
}
