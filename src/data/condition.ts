import { createArgumentError } from '../core/options.js';

/** True for a basket that contains the item `name`. */
export interface ItemCondition {
  kind: 'item';
  name: string;
}

/** True for a row whose `column` equals `value`. */
export interface EqualsCondition {
  kind: 'equals';
  column: string;
  value: string;
}

/** True for a row whose numeric `column` is within the bounds. A null bound is unbounded; a missing value never matches. */
export interface IntervalCondition {
  kind: 'interval';
  column: string;
  lower: number | null;
  upper: number | null;
  /** Excludes the lower bound, as in the bins of a discretised column. */
  lowerOpen?: true;
  /** Excludes the upper bound. */
  upperOpen?: true;
}

/** True for a row whose `column` equals one of `values`. */
export interface SetCondition {
  kind: 'set';
  column: string;
  values: readonly string[];
}

/** True for a row with no value in `column`. */
export interface MissingCondition {
  kind: 'missing';
  column: string;
}

/** True for a row whose `column` holds a date from `from` up to, but excluding, `before`. Both are ISO 8601 or null. */
export interface DatesCondition {
  kind: 'dates';
  column: string;
  from: string | null;
  before: string | null;
}

/** True wherever `condition` is false, including on missing values. */
export interface NotCondition {
  kind: 'not';
  condition: Exclude<Condition, NotCondition>;
}

/** A predicate on a row or a basket. An antecedent or a consequent is a set of conditions. */
export type Condition =
  ItemCondition | EqualsCondition | IntervalCondition | SetCondition | MissingCondition | DatesCondition | NotCondition;

function formatInterval({ column, lower, upper, lowerOpen, upperOpen }: IntervalCondition): string {
  const upperBound = `${column} ${upperOpen ? '<' : '<='} ${upper}`;
  if (lower === null) return upper === null ? `${column} is known` : upperBound;
  if (upper === null) return `${column} ${lowerOpen ? '>' : '>='} ${lower}`;
  if (lower === upper && !lowerOpen && !upperOpen) return `${column} = ${lower}`;
  return `${lower} ${lowerOpen ? '<' : '<='} ${upperBound}`;
}

function formatDates({ column, from, before }: DatesCondition): string {
  if (before === null) return `${column} >= ${from}`;
  return from === null ? `${column} < ${before}` : `${from} <= ${column} < ${before}`;
}

/** Formats `condition` for display: `milk`, `odor=none`, `3 <= petal_length <= 4.9`, `not milk`. */
export function conditionText(condition: Condition): string {
  switch (condition?.kind) {
    case 'item':
      return condition.name;
    case 'equals':
      return `${condition.column}=${condition.value}`;
    case 'interval':
      return formatInterval(condition);
    case 'set':
      return `${condition.column} in {${condition.values.join(', ')}}`;
    case 'missing':
      return `${condition.column} is missing`;
    case 'dates':
      return formatDates(condition);
    case 'not':
      return `not ${conditionText(condition.condition)}`;
    default:
      throw createArgumentError(
        'condition',
        'an object whose kind is item, equals, interval, set, missing, dates or not',
        condition,
      );
  }
}

/** Returns a string key that is equal for two conditions only if they are identical. */
export function getConditionKey(condition: Condition): string {
  switch (condition.kind) {
    case 'item':
      return `i${condition.name}`;
    case 'equals':
      return `e${condition.column.length}:${condition.column}${condition.value}`;
    case 'interval':
      return `${condition.lowerOpen ? '(' : '['}${condition.lower},${condition.upper}${condition.upperOpen ? ')' : ']'}${condition.column}`;
    case 'set':
      return `s${JSON.stringify([condition.column, ...condition.values])}`;
    case 'missing':
      return `m${condition.column}`;
    case 'dates':
      return `d${condition.from},${condition.before},${condition.column}`;
    case 'not':
      return `!${getConditionKey(condition.condition)}`;
  }
}

/** Returns the name of the column that `condition` tests, or undefined for an item. */
export function getConditionColumn(condition: Condition): string | undefined {
  if (condition.kind === 'not') return getConditionColumn(condition.condition);
  return condition.kind === 'item' ? undefined : condition.column;
}

export const stripNegation = (condition: Condition): Exclude<Condition, { kind: 'not' }> =>
  condition.kind === 'not' ? condition.condition : condition;
