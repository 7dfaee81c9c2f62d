// One row or basket from a form, scored as `predict` scores it.
import { createDiagnostic } from '../../core/diagnostics.js';
import { UsageError } from '../../core/errors.js';
import { parseNumber } from '../../core/parse-number.js';
import type { RunOptions } from '../../core/run.js';
import { conditionText } from '../../data/condition.js';
import type { Column, Dataset } from '../../data/dataset.js';
import { MIN_REPORT_ROWS } from '../../io/report/options.js';
import type { ModelResult } from '../../io/report/result.js';
import type { ModelInput } from '../../models/inputs.js';
import { DEFAULT_SUGGESTION_COUNT } from '../../models/options.js';
import type { ItemPredictions, ModelPredictions } from '../../models/predictions.js';
import { predict } from '../predict.js';

/** The text of each input by its name, or the items of a basket. An empty or absent text is a missing value. */
type Row = Readonly<Record<string, string | undefined>> | readonly string[];

const isBasket = (row: Row): row is readonly string[] => Array.isArray(row);

function createColumn(input: ModelInput, text: string, { maskedColumns = [] }: ModelResult): Column {
  const { name } = input;
  if (input.kind === 'number') {
    const value = text === '' ? Number.NaN : parseNumber(text, '.');
    if (value !== undefined) return { kind: 'numeric', name, values: Float64Array.of(value) };
    throw new UsageError('invalid-number', '{name} must be a number, such as 1.5; got {text}.', { name, text });
  }
  if (input.kind === 'category' && text !== '' && maskedColumns.includes(name) && !input.values.includes(text)) {
    throw new UsageError(
      'unavailable-in-report',
      'This report cannot score {text} in {name}: it masks the values on fewer than {minRows} rows, and a rule tests some of them.',
      { name, text, minRows: MIN_REPORT_ROWS },
    );
  }
  return { kind: 'categorical', name, categories: text ? [text] : [], codes: Int32Array.of(text ? 0 : -1) };
}

function createDataset(result: ModelResult, row: Row): Dataset {
  if (!isBasket(row)) {
    const getText = (name: string) => (Object.hasOwn(row, name) && row[name]?.trim()) || '';
    const columns = result.inputs.map((input) => createColumn(input, getText(input.name), result));
    return { kind: 'table', size: 1, columns };
  }
  const conditionByText = new Map(result.model.sides.conditions.map((entry) => [conditionText(entry), entry]));
  const conditions = Array.from(new Set(row), (name) => conditionByText.get(name) ?? ({ kind: 'item', name } as const));
  const items = Int32Array.from(conditions.keys());
  return { kind: 'transactions', size: 1, conditions, offsets: Int32Array.of(0, items.length), items };
}

function createExcludedRulesError(items: readonly string[] = []): UsageError {
  const subject =
    items.length > 0 ? createDiagnostic('basket-with', 'a basket with {items}', { items }) : { literal: 'this' };
  return new UsageError(
    'unavailable-in-report',
    'This report cannot score {subject}, because it excludes rules on fewer than {minRows} rows. Save it with {@keepSmallRules}.',
    { subject, minRows: MIN_REPORT_ROWS },
  );
}

/** Throws UsageError if a rule that the report of `result` excludes could apply to `row`. */
function assertRulesHeld({ model, omissions, excludedTerms, inputs: [input] }: ModelResult, row: Row): void {
  if (omissions.length === 0 || model.size === model.info.model.ruleCount) return;
  if (!excludedTerms || !isBasket(row) || input.kind !== 'items') throw createExcludedRulesError();
  const items = row.filter((item) => excludedTerms.items.includes(item) || !input.values.includes(item));
  if (items.length > 0) throw createExcludedRulesError(items);
}

/** Returns the model's prediction for `row`. Throws UsageError if a report lacks what the prediction depends on. */
export async function scoreRow(result: ModelResult, { row }: { row: Row }, runOptions: RunOptions) {
  const { model, excludedTerms: { maxIntercept = -Infinity } = {} } = result;
  assertRulesHeld(result, row);
  // The row holds the values that the rules test, so no preparation step or unit conversion applies to it.
  const bareModel = model.mergeInfo({ steps: undefined, reading: undefined });
  const predictions = (await predict(bareModel, createDataset(result, row), runOptions)) as
    | ModelPredictions
    | ItemPredictions;
  const { diagnostics } = predictions;
  if (predictions.kind === 'scores') return { kind: predictions.kind, prediction: predictions.at(0), diagnostics };
  const prediction = predictions.at(0);
  // An excluded item has its intercept as its score, and is less popular than any other.
  const last = prediction.suggestions.at(DEFAULT_SUGGESTION_COUNT - 1);
  if (maxIntercept > -Infinity && (!last || (last.score ?? Infinity) <= maxIntercept)) throw createExcludedRulesError();
  return { kind: predictions.kind, prediction, diagnostics };
}
