import { createDiagnostic } from '../core/diagnostics.js';
import { UsageError } from '../core/errors.js';
import { fractionToNumber, parseFraction } from '../core/fraction.js';
import { findMeasure } from '../measures/catalogue.js';
import { type Cells, type Counts, createCells } from '../measures/measure.js';
import type { MeasureRef } from '../measures/options.js';
import { formatScore, scoreTables } from '../measures/score.js';
import { formatExtra, getExtraSpec, isKnownExtra } from '../rules/extras.js';
import type { RuleSet } from '../rules/rule-set.js';
import type { RuleFilter } from './item-filters.js';
import { type MeasureRange, type SelectionOptions, VALUE_EXTRA } from './options.js';
import { createMissingValuesError } from './ranker.js';

/** A value within this relative distance of a bound equals it, since formulas have rounding error. */
const RELATIVE_TOLERANCE = 1e-13;
const THRESHOLD_PATTERN = /^([^<>=]+)(>=|<=|>|<|==?)([^<>=]+)$/;

interface Threshold {
  subject: MeasureRef;
  /** One of `>=`, `<=`, `>`, `<`, `=` and `==`. */
  relation: string;
  bound: number;
}

function parseThreshold(test: string | MeasureRange): Threshold[] {
  if (typeof test === 'object' && test?.measure !== undefined) {
    const { measure: subject, min, max } = test;
    const bounds = Object.entries({ '>=': min, '<=': max }).filter(([, bound]) => bound !== undefined);
    if (bounds.length > 0 && bounds.every(([, bound]) => typeof bound === 'number' && !Number.isNaN(bound))) {
      return bounds.map(([relation, bound]) => ({ subject, relation, bound: Number(bound) }));
    }
    throw new UsageError('invalid-measure-range', 'A range in {@where} requires a number as its min, its max or both.');
  }
  const [, subject, relation, text = ''] =
    THRESHOLD_PATTERN.exec(String(test).replace('≥', '>=').replace('≤', '<=')) ?? [];
  const digits = text.trim().replace(/^[+-]/, '');
  const magnitude = digits === 'Infinity' ? Infinity : parseFraction(digits) ? fractionToNumber(digits) : Number.NaN;
  const bound = text.trim().startsWith('-') ? -magnitude : magnitude;
  if (Number.isNaN(bound)) {
    throw new UsageError(
      'invalid-threshold',
      '{@where} must be tests such as "lift>=2", quoted in a shell; got {test}.',
      { test: String(test) },
    );
  }
  return [{ subject: subject.trim(), relation, bound }];
}

/** Parses the `where` option. Throws UsageError for a malformed test. */
export function parseThresholds(where: SelectionOptions['where'] = []): Threshold[] {
  return (typeof where === 'string' ? [where] : where).flatMap(parseThreshold);
}

/** Splits `where` into the tests on holdout extras, such as `holdoutLift>2`, and the others. */
export function partitionThresholds(
  where: SelectionOptions['where'],
): Record<'searched' | 'heldOut', SelectionOptions['where']> {
  const selectTests = (isHeldOut: boolean) => {
    const tests = [where ?? []].flat().filter((test) => {
      const [{ subject }] = parseThreshold(test);
      return (typeof subject === 'string' && getExtraSpec(subject).source === 'holdout') === isHeldOut;
    });
    return tests.length > 0 ? tests : undefined;
  };
  return { searched: selectTests(false), heldOut: selectTests(true) };
}

function createValueAccessor(rules: RuleSet, subject: MeasureRef): { name: string; getValue(rule: number): number } {
  if (subject === 'na' || subject === 'nb') return { name: subject, getValue: (rule) => rules[subject](rule) };
  if (subject === 'nab') return { name: subject, getValue: (rule) => rules.nab[rule] };
  if (typeof subject === 'string' && Object.hasOwn(rules.extras, subject)) {
    const values = rules.extras[subject];
    return { name: subject, getValue: (rule) => values[rule] };
  }
  if (subject === VALUE_EXTRA) throw createMissingValuesError();
  const measure = findMeasure(subject);
  const tables = rules.getTables();
  const scores = scoreTables(measure, tables);
  return { name: measure.id, getValue: (rule) => scores[tables.tableByRule[rule]] };
}

function createBoundTest(relation: string, bound: number): (value: number) => boolean {
  const tolerance = Number.isFinite(bound) ? RELATIVE_TOLERANCE * Math.abs(bound) : 0;
  const [passesBelow, passesEqual, passesAbove] = ['<', '=', '>'].map((sign) => relation.includes(sign));
  return (value) => {
    if (value < bound - tolerance) return passesBelow;
    return value > bound + tolerance ? passesAbove : passesEqual && !Number.isNaN(value);
  };
}

/** Returns a test of the thresholds of `where` that depend on a rule's counts alone, if there are any. */
export function createCountsTest(where: SelectionOptions['where']): ((counts: Counts) => boolean) | undefined {
  const tests = parseThresholds(where).flatMap(({ subject, relation, bound }) => {
    const meetsBound = createBoundTest(relation, bound);
    if (subject === 'na' || subject === 'nb' || subject === 'nab') return (cells: Cells) => meetsBound(cells[subject]);
    if (typeof subject === 'string' && isKnownExtra(subject)) return [];
    const measure = findMeasure(subject);
    return (cells: Cells) => meetsBound(measure.compute(cells));
  });
  if (tests.length === 0) return undefined;
  return ({ n, na, nb, nab }) => {
    const cells = createCells(n, na, nb, nab);
    return tests.every((test) => test(cells));
  };
}

/** Returns a test of the thresholds of `where` on a rule's value, if there are any. */
export function createValueTest(where: SelectionOptions['where']): ((value: number) => boolean) | undefined {
  const tests = parseThresholds(where)
    .filter(({ subject }) => subject === VALUE_EXTRA)
    .map(({ relation, bound }) => createBoundTest(relation, bound));
  return tests.length > 0 ? (value) => tests.every((test) => test(value)) : undefined;
}

/** Returns one filter per threshold of `where`. NaN fails every threshold. */
export function createThresholdFilters(rules: RuleSet, where: SelectionOptions['where']): RuleFilter[] {
  return parseThresholds(where).map(({ subject, relation, bound }) => {
    const { name, getValue } = createValueAccessor(rules, subject);
    const meetsBound = createBoundTest(relation, bound);
    const params = { name: { literal: name }, test: { literal: `${relation} ${bound}` } };
    return {
      option: 'where',
      description: createDiagnostic('threshold', '{name} {test}', params),
      passes: (rule) => meetsBound(getValue(rule)),
      describeFailure(rule) {
        const literal = Object.hasOwn(rules.extras, name)
          ? formatExtra(getExtraSpec(name), getValue(rule), 6)
          : formatScore({ id: name }, getValue(rule), 6);
        return createDiagnostic('threshold-failed', 'its {name}, {value}, is not {test}', {
          ...params,
          value: { literal },
        });
      },
    };
  });
}
