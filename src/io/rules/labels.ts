import { escapeCodeUnit } from '../../core/text.js';
import {
  type Condition,
  conditionText,
  type DatesCondition,
  getConditionKey,
  type IntervalCondition,
} from '../../data/condition.js';
import { parseDate } from '../../data/dates.js';

/**
 * How a file's labels are parsed. With `items`, a label is an item name, verbatim. With `conditions`, it is the text of
 * a condition, and an ambiguous name is double-quoted. `extended`, of format version 2, adds sets, missing values, date
 * ranges and strict upper bounds, whose texts are item names in the other styles.
 */
export const LABEL_STYLES = ['items', 'conditions', 'extended'] as const;
export type LabelStyle = (typeof LABEL_STYLES)[number];

type PositiveCondition = Exclude<Condition, { kind: 'not' }>;

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const NUMBER = String.raw`-?\d+(?:\.\d+)?(?:e[+-]?\d+)?`;
const COLUMN = String.raw`${QUOTED}|[^=<>"]*[^=<>"\s]`;
const DATE = String.raw`\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?`;
const createAnchoredPattern = (source: string) => new RegExp(`^${source}$`, 's');

const QUOTED_NAME = createAnchoredPattern(QUOTED);
const RANGE = createAnchoredPattern(`(${NUMBER}) (<=?) (${COLUMN}) <= (${NUMBER})`);
const BOUND = createAnchoredPattern(`(${COLUMN}) (<=|>=|>|=) (${NUMBER})`);
const KNOWN = createAnchoredPattern(`(${COLUMN}) is known`);
const EQUALS = createAnchoredPattern(`(${COLUMN})=(.*)`);
const OPEN_RANGE = createAnchoredPattern(`(?:(${NUMBER}) (<=?) )?(${COLUMN}) < (${NUMBER})`);
const DATES_BEFORE = createAnchoredPattern(`(?:(${DATE}) <= )?(${COLUMN}) < (${DATE})`);
const DATES_FROM = createAnchoredPattern(`(${COLUMN}) >= (${DATE})`);
const MISSING = createAnchoredPattern(`(${COLUMN}) is missing`);
const IN_SET = createAnchoredPattern(String.raw`(${COLUMN}) in (\{.*\})`);

/** Returns `name` as a JSON string, escaping what a terminal, XML or a semicolon-splitting spreadsheet interprets. */
export function quoteName(name: string): string {
  return JSON.stringify(name).replace(/[\x7f-\x9f\u2028\u2029\ufffe\uffff]|;(?=\s*[=+\-@])/g, escapeCodeUnit);
}

function unquoteName(text: string): string {
  try {
    return QUOTED_NAME.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

function createInterval(column: string, lower?: string, upper?: string, isLowerOpen = false): IntervalCondition {
  return {
    kind: 'interval',
    column: unquoteName(column),
    lower: lower === undefined ? null : Number(lower),
    upper: upper === undefined ? null : Number(upper),
    ...(isLowerOpen && { lowerOpen: true }),
  };
}

function createDates(column: string, from: string | null, before: string | null): DatesCondition | undefined {
  const isValid = [from, before].every((date) => date === null || !Number.isNaN(parseDate(date)));
  return isValid ? { kind: 'dates', column: unquoteName(column), from, before } : undefined;
}

/** Parses the conditions that only the `extended` style has. */
function parseExtended(label: string): PositiveCondition | undefined {
  const range = OPEN_RANGE.exec(label);
  if (range) return { ...createInterval(range[3], range[1], range[4], range[2] === '<'), upperOpen: true };
  const before = DATES_BEFORE.exec(label);
  if (before) return createDates(before[2], before[1] ?? null, before[3]);
  const from = DATES_FROM.exec(label);
  if (from) return createDates(from[1], from[2], null);
  const missing = MISSING.exec(label);
  if (missing) return { kind: 'missing', column: unquoteName(missing[1]) };
  const [, column, members = ''] = IN_SET.exec(label) ?? [];
  const values = splitSet(members, 'conditions')?.map(unquoteName);
  return values?.length ? { kind: 'set', column: unquoteName(column), values } : undefined;
}

function parsePositive(label: string, style: LabelStyle): PositiveCondition {
  const extended = style === 'extended' && parseExtended(label);
  if (extended) return extended;
  const range = RANGE.exec(label);
  if (range) return createInterval(range[3], range[1], range[4], range[2] === '<');
  const bound = BOUND.exec(label);
  if (bound) {
    const [, column, operator, value] = bound;
    return createInterval(
      column,
      operator === '<=' ? undefined : value,
      operator[0] === '>' ? undefined : value,
      operator === '>',
    );
  }
  const known = KNOWN.exec(label);
  if (known) return createInterval(known[1]);
  const equals = EQUALS.exec(label);
  if (equals) return { kind: 'equals', column: unquoteName(equals[1]), value: unquoteName(equals[2]) };
  return { kind: 'item', name: unquoteName(label) };
}

/** Parses a `label` in the `conditions` or the `extended` style. */
export function parseCondition(label: string, style: LabelStyle = 'conditions'): Condition {
  return label.startsWith('not ')
    ? { kind: 'not', condition: parsePositive(label.slice(4), style) }
    : parsePositive(label, style);
}

/** Applies `toColumn` to a condition's column, and `toValue` to its value or item name. */
function mapNames(condition: Condition, toColumn: (name: string) => string, toValue: typeof toColumn): Condition {
  switch (condition.kind) {
    case 'item':
      return { ...condition, name: toValue(condition.name) };
    case 'equals':
      return { ...condition, column: toColumn(condition.column), value: toValue(condition.value) };
    case 'set':
      return { ...condition, column: toColumn(condition.column), values: condition.values.map(toValue) };
    case 'interval':
    case 'missing':
    case 'dates':
      return { ...condition, column: toColumn(condition.column) };
    case 'not':
      return { kind: 'not', condition: mapNames(condition.condition, toColumn, toValue) as typeof condition.condition };
  }
}

/** Returns the least-quoted label that `parseCondition` maps to `condition`. Names matching `unsafe` are quoted. */
function formatConditionLabel(condition: Condition, style: LabelStyle, unsafe: RegExp): string {
  const quoteIfUnsafe = (name: string) => (unsafe.test(name) ? quoteName(name) : name);
  const key = getConditionKey(condition);
  for (const toValue of [quoteIfUnsafe, quoteName]) {
    const label = conditionText(mapNames(condition, quoteIfUnsafe, toValue));
    if (getConditionKey(parseCondition(label, style)) === key) return label;
  }
  return conditionText(mapNames(condition, quoteName, quoteName));
}

/** UTF-8 cannot encode an unpaired surrogate. */
const LONE_SURROGATE = /\p{Cs}/u;
/** Matches names that would be split inside `{a, b}`, or altered in a cell, an XML attribute or an SQL comment. */
const NEEDS_QUOTES = /^$|^\s|\s$|[",\p{Cc}\p{Cs}\u2028\u2029\ufffe\uffff]|;\s*([=+\-@]|$)/u;

/** In the `extended` style, braces also delimit the values of a set condition. */
const NEEDS_QUOTES_EXTENDED = new RegExp(`${NEEDS_QUOTES.source}|[{}]`, 'u');

/** Whether format version 1 lacks `condition`. */
export function isExtendedCondition(condition: Condition): boolean {
  if (condition.kind === 'not') return isExtendedCondition(condition.condition);
  if (condition.kind === 'interval') return condition.upperOpen === true;
  return condition.kind !== 'item' && condition.kind !== 'equals';
}

export function chooseLabelStyle(conditions: readonly Condition[]): LabelStyle {
  if (conditions.some(isExtendedCondition)) return 'extended';
  const isPlainItem = (condition: Condition) => condition.kind === 'item' && !LONE_SURROGATE.test(condition.name);
  return conditions.every(isPlainItem) ? 'items' : 'conditions';
}

/** Formats `condition` as a list element, for JSON Lines and Parquet. */
export function formatListLabel(condition: Condition, style: LabelStyle): string {
  return style === 'items' ? conditionText(condition) : formatConditionLabel(condition, style, LONE_SURROGATE);
}

export function parseListLabel(label: string, style: LabelStyle): Condition {
  return style === 'items' ? { kind: 'item', name: label } : parseCondition(label, style);
}

/** Formats `condition` as a member of `{a, b}`: on one line, with no comma outside quotes or braces. */
export function formatSetLabel(condition: Condition, style: LabelStyle): string {
  if (style !== 'items')
    return formatConditionLabel(condition, style, style === 'extended' ? NEEDS_QUOTES_EXTENDED : NEEDS_QUOTES);
  const name = conditionText(condition);
  return NEEDS_QUOTES.test(name) ? quoteName(name) : name;
}

export function parseSetLabel(label: string, style: LabelStyle): Condition {
  return style === 'items' ? { kind: 'item', name: unquoteName(label) } : parseCondition(label, style);
}

const SET_MEMBER = /(?:"(?:[^"\\]|\\.)*"?|[^,"])+/gs;
const EXTENDED_SET_MEMBER = new RegExp(String.raw`(?:${QUOTED}?|\{(?:${QUOTED}|[^{}"])*\}|[^,"])+`, 'gs');

/** Returns the labels of `{a, b}`, or undefined if `text` has no braces. */
export function splitSet(text: string, style: LabelStyle): string[] | undefined {
  const set = text.trim();
  const last = set.length - 1;
  if (set[0] !== '{' || set[last] !== '}') return undefined;
  const isNested = style === 'extended' && set.includes('{', 1);
  if (isNested || set.includes('"'))
    return set
      .slice(1, -1)
      .match(isNested ? EXTENDED_SET_MEMBER : SET_MEMBER)
      ?.map((label) => label.trim())
      .filter(Boolean);
  const labels: string[] = [];
  for (let start = 1, end = 0; start < last; start = end + 1) {
    end = set.indexOf(',', start);
    if (end < 0) end = last;
    const label = set.slice(set[start] === ' ' ? start + 1 : start, end).trim();
    if (label !== '') labels.push(label);
  }
  return labels;
}
