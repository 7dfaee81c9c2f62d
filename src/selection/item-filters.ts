import { createDiagnostic, type Diagnostic } from '../core/diagnostics.js';
import { matchConditions } from '../rules/match-conditions.js';
import type { RuleSet } from '../rules/rule-set.js';
import { computeSideLengths, markSidesContaining } from '../rules/sides.js';
import type { ItemFilterOptions } from './options.js';

/** A predicate on rule indexes, with the diagnostics that explain it. */
export interface RuleFilter {
  /** The option that enables the filter. */
  option: string;
  /** Completes "12 of 40 rules pass ...". Default: the option's name. */
  description?: Diagnostic;
  passes(rule: number): boolean;
  /** Returns a clause that says why `rule` does not pass. */
  describeFailure(rule: number): Diagnostic;
  /** Returns the more general rule that makes `rule` redundant, if there is one. */
  findGeneralRule?(rule: number): number | undefined;
}

function createNameFilters(rules: RuleSet, options: ItemFilterOptions, areNamesChecked: boolean): RuleFilter[] {
  const { sides, antecedent, consequent } = rules;
  const matchNames = (names: readonly string[]) =>
    matchConditions(sides.conditions, names, areNamesChecked ? names : rules.info.attributes);
  const filters: RuleFilter[] = [];
  const addFilter = (option: string, side: Int32Array, mask: Uint8Array, expected: 0 | 1, failure: Diagnostic) => {
    const containsAny = markSidesContaining(sides, mask);
    filters.push({ option, passes: (rule) => containsAny[side[rule]] === expected, describeFailure: () => failure });
  };
  const { antecedentHas = [], antecedentLacks = [], consequentIn, consequentLacks = [] } = options;
  for (const name of antecedentHas) {
    const failure = createDiagnostic('antecedent-has', 'its antecedent lacks {name}', { name });
    addFilter('antecedentHas', antecedent, matchNames([name]), 1, failure);
  }
  if (antecedentLacks.length > 0) {
    const names = antecedentLacks;
    const failure = createDiagnostic('antecedent-lacks', 'its antecedent may not contain {names}', { names });
    addFilter('antecedentLacks', antecedent, matchNames(names), 0, failure);
  }
  if (consequentIn) {
    const names = consequentIn;
    const failure = createDiagnostic('consequent-in', 'its consequent may contain only {names}', { names });
    const otherMask = matchNames(names).map((isMatch) => 1 - isMatch);
    addFilter('consequentIn', consequent, otherMask, 0, failure);
  }
  if (consequentLacks.length > 0) {
    const names = consequentLacks;
    const failure = createDiagnostic('consequent-lacks', 'its consequent may not contain {names}', { names });
    addFilter('consequentLacks', consequent, matchNames(names), 0, failure);
  }
  return filters;
}

/** `left` and `right` are 1 if the limit counts the antecedent and the consequent, respectively. */
const LENGTH_LIMITS = [
  { minOption: 'minLength', maxOption: 'maxLength', subject: 'it', left: 1, right: 1 },
  { minOption: 'minAntecedent', maxOption: 'maxAntecedent', subject: 'its antecedent', left: 1, right: 0 },
  { minOption: undefined, maxOption: 'maxConsequent', subject: 'its consequent', left: 0, right: 1 },
] as const;

function createLengthFilters({ sides, antecedent, consequent }: RuleSet, options: ItemFilterOptions): RuleFilter[] {
  const filters: RuleFilter[] = [];
  for (const { minOption, maxOption, subject, left, right } of LENGTH_LIMITS) {
    const min = (minOption && options[minOption]) ?? 0;
    const max = typeof options[maxOption] === 'number' ? options[maxOption] : Infinity;
    if (min === 0 && max === Infinity) continue;
    const lengths = computeSideLengths(sides);
    const getLength = (rule: number) => left * lengths[antecedent[rule]] + right * lengths[consequent[rule]];
    const describeFailure = (rule: number) =>
      createDiagnostic('length-limit', '{subject} has {length|condition}', {
        subject: { literal: subject },
        length: getLength(rule),
      });
    if (minOption && min > 0)
      filters.push({ option: minOption, passes: (rule) => getLength(rule) >= min, describeFailure });
    if (max < Infinity) filters.push({ option: maxOption, passes: (rule) => getLength(rule) <= max, describeFailure });
  }
  return filters;
}

/** Returns the filters of the item and length options. Unless `areNamesChecked`, an unknown name throws UsageError. */
export function createItemFilters(rules: RuleSet, options: ItemFilterOptions, areNamesChecked = false): RuleFilter[] {
  return [...createNameFilters(rules, options, areNamesChecked), ...createLengthFilters(rules, options)];
}

/** Returns the rules that satisfy the item and length options. */
export function filterItems(rules: RuleSet, options: ItemFilterOptions): RuleSet {
  const filters = createItemFilters(rules, options);
  return filters.length === 0 ? rules : rules.filter((rule) => filters.every((filter) => filter.passes(rule)));
}
