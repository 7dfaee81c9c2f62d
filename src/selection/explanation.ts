import { createDiagnostic, type Diagnostic, formatNote } from '../core/diagnostics.js';
import type { Rule, RuleSet } from '../rules/rule-set.js';
import type { RuleFilter } from './item-filters.js';

/** One reason why a rule was dropped. */
export interface Reason {
  /** The option that dropped it, such as `nonRedundant`. */
  option: string;
  /** Completes "It was dropped because ...". */
  text: string;
  /** The more general rule that makes it redundant, unless that has the empty antecedent. */
  coveredBy?: Rule;
}

/** A `Reason` before it is rendered. */
export interface RuleFailure extends Omit<Reason, 'text'> {
  diagnostic: Diagnostic;
}

/** The outcome of a selection for one rule. */
export interface Explanation {
  /** `absent` if the rule was not in the input of the selection. */
  verdict: 'kept' | 'dropped' | 'absent';
  reasons: Reason[];
  /** The verdict and the reasons as data, with the code `rule-explanation`. */
  diagnostic: Diagnostic;
  /** `diagnostic`, rendered. */
  text: string;
}

const VERDICT_PHRASES = { kept: 'was kept', dropped: 'was dropped', absent: 'is not among the rules' };

/** Returns one failure for each of `filters` that `rule` does not pass. */
export function listFailures(rules: RuleSet, rule: number, filters: readonly RuleFilter[]): RuleFailure[] {
  return filters
    .filter((filter) => !filter.passes(rule))
    .map((filter) => {
      const generalRule = filter.findGeneralRule?.(rule);
      const failure = { option: filter.option, diagnostic: filter.describeFailure(rule) };
      return generalRule === undefined ? failure : { ...failure, coveredBy: rules.rule(generalRule) };
    });
}

/** Returns the explanation of a rule. Pass `absenceDetails`, even if empty, if it was not in the input. */
export function createExplanation(
  ruleText: string,
  failures: readonly RuleFailure[],
  absenceDetails?: readonly Diagnostic[],
): Explanation {
  const verdict = absenceDetails ? 'absent' : failures.length > 0 ? 'dropped' : 'kept';
  const sentences = [
    createDiagnostic('rule-verdict', '[{rule:raw}] {verdict}.', {
      rule: ruleText,
      verdict: { literal: VERDICT_PHRASES[verdict] },
    }),
    ...(absenceDetails ?? []),
    ...failures.map(({ option, diagnostic }) =>
      createDiagnostic('rule-failure', 'It fails {option}: {diagnostic}.', { option: { option }, diagnostic }),
    ),
  ];
  const body = sentences.reduce((first, second) =>
    createDiagnostic('sentences', '{first} {second}', { first, second }),
  );
  const diagnostic = { ...body, code: 'rule-explanation' };
  const reasons = failures.map(({ diagnostic: clause, ...rest }) => ({ ...rest, text: formatNote(clause) }));
  return { verdict, reasons, diagnostic, text: formatNote(diagnostic) };
}
