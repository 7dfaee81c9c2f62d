import { createDiagnostic } from '../core/diagnostics.js';
import { UsageError } from '../core/errors.js';
import { type Condition, conditionText, getConditionColumn } from '../data/condition.js';
import { findMatchingNames } from '../data/names.js';
import type { RuleSet } from './rule-set.js';
import { getConditions } from './sides.js';

/** Returns the column that `condition` tests. An item named `column=value`, as other tools write it, counts too. */
export function getTestedColumn(condition: Condition): string | undefined {
  if (condition.kind === 'not') return getTestedColumn(condition.condition);
  return condition.kind === 'item' ? /^(.+?)=/s.exec(condition.name)?.[1] : getConditionColumn(condition);
}

/** Returns `column=value` for each value of a set condition. */
const listSetItems = (condition: Condition): string[] =>
  condition.kind === 'set' ? condition.values.map((value) => `${condition.column}=${value}`) : [];

function createUnknownNameError(name: string, validNames: readonly string[]): UsageError {
  const prefix = name.toLowerCase().split('=')[0].trim();
  const similarNames = validNames.filter((validName) => prefix !== '' && validName.toLowerCase().includes(prefix));
  let hint = createDiagnostic('no-valid-names', 'There are none.');
  if (similarNames.length > 0)
    hint = createDiagnostic('similar-names', 'Did you mean {similarNames}?', { similarNames });
  else if (validNames.length > 0) hint = createDiagnostic('valid-names', 'There are {validNames}.', { validNames });
  return new UsageError('unknown-item-or-column', 'No item or column is called {name}. {hint}', { name, hint });
}

/**
 * Returns a mask of the conditions whose text, column or set member is in `names`. Throws UsageError for a name that
 * matches no condition and is not in `otherColumns`.
 */
export function matchConditions(
  conditions: readonly Condition[],
  names: readonly string[],
  otherColumns: readonly string[] = [],
): Uint8Array {
  const namesByCondition = conditions.map((condition) =>
    [getTestedColumn(condition) ?? [], conditionText(condition), listSetItems(condition)].flat(),
  );
  const validNames = [...new Set([...namesByCondition.flat(), ...otherColumns])];
  const requestedNames = new Set(
    names.map((name) => {
      const matches = findMatchingNames(validNames, name);
      if (matches.length !== 1) throw createUnknownNameError(name, validNames);
      return validNames[matches[0]];
    }),
  );
  return Uint8Array.from(namesByCondition, (aliases) => (aliases.some((name) => requestedNames.has(name)) ? 1 : 0));
}

/** Returns `info.target`, or else the column that every consequent tests, if there is exactly one. */
export function inferTarget(rules: RuleSet): string | undefined {
  if (rules.info.target !== undefined) return rules.info.target;
  const columns = new Set<string | undefined>();
  for (const side of new Set(rules.consequent)) {
    for (const condition of getConditions(rules.sides, side)) {
      columns.add(condition.kind === 'equals' || condition.kind === 'item' ? getTestedColumn(condition) : undefined);
    }
    if (columns.size > 1) return undefined;
  }
  return [...columns][0];
}
