import { compareText } from '../core/text.js';
import { type Condition, conditionText, stripNegation } from '../data/condition.js';
import type { Dataset } from '../data/dataset.js';
import { groupTestedLabels } from '../data/reading.js';
import { compactAntecedents } from '../rules/compact.js';
import { isTableModel, type Model } from '../rules/model.js';

/** A column that a model tests or, for a model of items, the basket. */
export type ModelInput =
  | { kind: 'number'; name: string; unit?: string }
  | { kind: 'date'; name: string }
  | { kind: 'category'; name: string; values: string[] }
  | { kind: 'items'; name: string; values: string[] };

/** Returns the inputs of `model`. With its training `data`, a category also lists the values that no rule tests. */
export function listModelInputs(model: Model, data?: Dataset): ModelInput[] {
  if (!isTableModel(model)) {
    return [{ kind: 'items', name: 'Items', values: model.sides.conditions.map(conditionText).sort(compareText) }];
  }
  const { conditions } = compactAntecedents(model).sides;
  const unnegated = conditions.map(stripNegation);
  return Array.from(groupTestedLabels(conditions), ([name = '', labels]): ModelInput => {
    const isTestedAs = (kind: Condition['kind']) =>
      unnegated.some((condition) => condition.kind === kind && 'column' in condition && condition.column === name);
    const column = data?.kind === 'table' ? data.columns.find((candidate) => candidate.name === name) : undefined;
    if (isTestedAs('dates')) return { kind: 'date', name };
    if (column?.kind === 'numeric' || (isTestedAs('interval') && labels.size === 0)) {
      return { kind: 'number', name, unit: model.info.reading?.columns?.find((entry) => entry.name === name)?.unit };
    }
    const values = [...(column?.categories ?? labels)];
    return { kind: 'category', name, values: column?.isOrdered ? values : values.sort(compareText) };
  });
}
