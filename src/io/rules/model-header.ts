import { InputError } from '../../core/errors.js';
import { listWeightNames } from '../../rules/model.js';
import type { ModelInfo } from '../../rules/model-info.js';
import type { RuleSet, RuleSetInfo } from '../../rules/rule-set.js';
import { isString, isValidArray } from './header-checks.js';

/** The members of a model and of its figures that hold text. All others hold numbers. */
const TEXT_KEYS = new Set(['kind', 'classes', 'idColumns', 'testAfter']);

/** Restores the numbers that JSON holds as strings: those that are not finite, and integers of 16 or more digits. */
export function restoreNumbers<Value>(value: Value): Value {
  if (typeof value === 'string') return Number(value) as Value;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(restoreNumbers) as Value;
  const entries = Object.entries(value).map(([key, entry]) => [
    key,
    TEXT_KEYS.has(key) ? entry : restoreNumbers(entry),
  ]);
  return Object.fromEntries(entries);
}

/** Whether `model`, whose numbers are restored, has all that scoring needs. */
export function isValidModel(model: ModelInfo, { target }: Pick<RuleSetInfo, 'target'>): boolean {
  if (!Number.isSafeInteger(model?.ruleCount)) return false;
  if (model.kind === 'items') return true;
  if (!isString(target) || !isValidArray(model.intercepts, Number.isFinite) || !isValidArray(model.idColumns, isString))
    return false;
  if (model.kind === 'numeric') return model.intercepts.length === 1 && Number.isFinite(model.mean);
  const { kind, classes, classCounts, intercepts } = model;
  return (
    kind === 'class' &&
    isValidArray(classes, isString) &&
    isValidArray(classCounts, (count) => Number.isFinite(count) && count > 0) &&
    classes.length >= 2 &&
    classCounts.length === classes.length &&
    intercepts.length === (classes.length === 2 ? 1 : classes.length)
  );
}

/** Throws InputError if `rules` are a model that lacks a weight. */
export function checkModelWeights({ info: { model }, extras }: RuleSet): void {
  if (!model) return;
  for (const name of listWeightNames(model.kind === 'items' ? 1 : model.intercepts.length)) {
    const index = extras[name]?.findIndex((weight) => !Number.isFinite(weight)) ?? 0;
    if (index < 0) continue;
    const template = 'Every rule of a model needs a number in the column {name}, and rule {rule} has none.';
    throw new InputError('missing-model-weight', template, { name: { literal: name }, rule: index + 1 });
  }
}
