import { UsageError } from '../../core/errors.js';
import { type Condition, conditionText, stripNegation } from '../../data/condition.js';
import { createAddedItemTest } from '../../data/steps/added-items.js';
import type { FileHeader } from './header.js';
import { ConditionFormatter } from './sql-conditions.js';
import type { Dialect } from './sql-dialects.js';

/** Throws UsageError if one of `conditions` is an item that a step added, which the table therefore lacks. */
export function rejectAddedItems(conditions: readonly Condition[], { steps }: FileHeader['info']): void {
  const isAdded = createAddedItemTest(steps);
  const item = conditions
    .map(stripNegation)
    .find((condition) => condition.kind === 'item' && (Boolean(steps?.level) || isAdded(condition.name)));
  if (!item) return;
  throw new UsageError(
    'sql-added-item',
    'SQL cannot test {item}, since a preparation step added it and the table lacks it. Mine a table that has a row for it, or use another format.',
    { item: conditionText(item) },
  );
}

/** Returns the predicates for the rows of the input that were counted. Throws UsageError if SQL cannot express one. */
export function listRowPredicates(
  { reading, steps }: FileHeader['info'],
  dialect: Dialect,
  tableName: string,
): string[] {
  const { rowTests = [], missing } = reading ?? {};
  const unsupportedText =
    rowTests.find(({ conditions }) => !conditions)?.text ??
    steps?.filter?.find((text) => !rowTests.some((test) => test.text === text));
  if (unsupportedText !== undefined) {
    throw new UsageError(
      'sql-unsupported-rows',
      'SQL cannot repeat the step {text}: date parts, local times and row order differ between databases, and older rule files lack the details of a filter. Apply the step to the data first, or use another format.',
      { text: unsupportedText },
    );
  }
  const predicates = rowTests.map(({ conditions = [], isNegated, column }) => {
    const formatter = new ConditionFormatter(dialect, tableName, { foldsCase: false, missing, columns: [column] });
    const test = conditions.map((condition) => formatter.formatCondition(condition)).join(' OR ') || '1 = 0';
    if (isNegated) return `CASE WHEN ${test} THEN 0 ELSE 1 END = 1`;
    return conditions.length > 1 ? `(${test})` : test;
  });
  return steps?.weight === undefined ? predicates : [...predicates, `${dialect.quoteIdentifier(steps.weight)} > 0`];
}
