// What the preparation steps add to rules, and what rules bring to the data that they are applied to.

import { isWholeNumber } from '../core/parse-number.js';
import type { RunOptions } from '../core/run.js';
import { conditionText } from '../data/condition.js';
import type { Dataset } from '../data/dataset.js';
import { describeReading } from '../data/reading.js';
import { createAddedItemTest } from '../data/steps/added-items.js';
import { type AppliedSteps, LAST_CELL } from '../data/steps/options.js';
import type { RuleSet, RuleSetInfo } from '../rules/rule-set.js';
import { markSidesContaining } from '../rules/sides.js';
import { VALUE_EXTRA } from '../selection/options.js';
import type { SelectionSettings } from '../selection/pipeline.js';
import type { SummarySettings } from '../summary/settings.js';

const hasValues = (data: Dataset): boolean => data.steps?.value !== undefined;

/** Returns `rules` with the record of how `data` was read and prepared, and their values on `data` if it has any. */
export async function addStepResults(rules: RuleSet, data: Dataset, runOptions: RunOptions): Promise<RuleSet> {
  let recorded = rules.mergeInfo({ reading: describeReading(data), ...(data.steps && { steps: data.steps }) });
  if (rules.info.numericTarget && !rules.info.model)
    recorded = (await import('../coverage/target-means.js')).addUncoveredMean(recorded, data);
  if (!hasValues(data)) return recorded;
  return (await import('../coverage/rule-values.js')).addRuleValues(recorded, data, runOptions);
}

/** Returns how `selection` uses the values of rules, if it does. Throws UsageError if `data` then has no values. */
export async function resolveValueSettings(
  { pruning, ranking }: SelectionSettings,
  data: Dataset,
): Promise<SummarySettings['value']> {
  const ranks = ranking?.by === VALUE_EXTRA;
  const accepts = pruning?.where && (await import('../selection/thresholds.js')).createValueTest(pruning.where);
  if (!ranks && !accepts) return undefined;
  if (!hasValues(data)) throw (await import('../selection/ranker.js')).createMissingValuesError();
  return { ranks, accepts: accepts || (() => true) };
}

/** Returns the recorded steps that prediction needs: every row gets one, and only `testedColumns` must be present. */
export function selectPredictionSteps(
  steps: AppliedSteps,
  testedColumns: readonly string[],
  { model, target }: RuleSetInfo,
): AppliedSteps {
  const isTested = (column: string) => column !== target && testedColumns.includes(column);
  const { filter: _filter, value: _value, derive, item, weight, ...rest } = steps;
  // A cell that only its position identifies cannot be told from a numeric item of a new basket.
  const isPositional = weight === LAST_CELL || isWholeNumber(weight ?? '');
  return {
    ...rest,
    // A model of items tests categories only where they replace the items.
    ...(model?.kind === 'items' && steps.level === undefined && { taxonomy: undefined, category: undefined }),
    weight: isPositional ? undefined : weight,
    derive: derive?.filter(isTested),
    item: item?.filter((column, index) => index === 0 || isTested(column)),
  };
}

/** Removes the rules that would suggest a category, a date part or the value of a further item column. */
export function dropAddedConsequents(rules: RuleSet): RuleSet {
  if (!rules.info.steps) return rules;
  const isAdded = createAddedItemTest(rules.info.steps);
  const conditionMask = Uint8Array.from(rules.sides.conditions, (condition) =>
    Number(isAdded(conditionText(condition))),
  );
  const sideMask = markSidesContaining(rules.sides, conditionMask);
  return rules.filter((rule) => !sideMask[rules.consequent[rule]]);
}
