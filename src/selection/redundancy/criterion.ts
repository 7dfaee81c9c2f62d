import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { formatPercent, formatValue } from '../../core/text.js';
import type { RuleSet, RuleSetInfo } from '../../rules/rule-set.js';
import { assignDenseRanks, compareConfidence, computeConfidenceRanks } from './confidence.js';

/** The score that a rule must improve on: its confidence, or its mean of a numeric target. */
export interface Criterion {
  /** Returns a positive number if rule `a` is better than rule `b`. An `a` of -1 is `b` with no antecedent. */
  compare(a: number, b: number): number;
  computeRanks(): Int32Array;
  describeFailure(rule: number, general: number | undefined): Diagnostic;
}

function describeRatio(count: number, total: number): Diagnostic {
  const percent = { literal: formatPercent(count / (total || 1)) };
  return createDiagnostic('ratio', '{percent} ({count} of {total})', { percent, count, total });
}

function createConfidenceCriterion(rules: RuleSet): Criterion {
  const { n, nab } = rules;
  return {
    compare: (a, b) =>
      a < 0
        ? compareConfidence(rules.nb(b), n, nab[b], rules.na(b))
        : compareConfidence(nab[a], rules.na(a), nab[b], rules.na(b)),
    computeRanks: () => computeConfidenceRanks(rules),
    describeFailure(rule, general) {
      const confidence = describeRatio(nab[rule], rules.na(rule));
      if (general === undefined) {
        const template = 'its confidence, {confidence}, does not exceed the base rate, {baseRate}';
        const baseRate = describeRatio(rules.nb(rule), n);
        return createDiagnostic('not-above-base-rate', template, { confidence, baseRate });
      }
      return createDiagnostic(
        'not-above-general-rule',
        'its confidence, {confidence}, does not exceed that of the more general rule [{rule:raw}], {generalConfidence}',
        { confidence, rule: rules.text(general), generalConfidence: describeRatio(nab[general], rules.na(general)) },
      );
    },
  };
}

function createMeanCriterion(
  rules: RuleSet,
  { direction, mean }: NonNullable<RuleSetInfo['numericTarget']>,
): Criterion {
  const getMean = (rule: number) => (rule < 0 ? mean : rules.extras.mean[rule]);
  const getScore = (rule: number) =>
    Number.isNaN(getMean(rule)) ? -Infinity : (direction === 'high' ? 1 : -1) * getMean(rule);
  const compare = (a: number, b: number) => getScore(a) - getScore(b) || 0;
  return {
    compare,
    computeRanks() {
      const ranks = new Int32Array(rules.size);
      assignDenseRanks(ranks, [...ranks.keys()], compare);
      return ranks;
    },
    describeFailure(rule, general) {
      const [ruleMean, generalMean] = [rule, general ?? -1].map((index) => ({ literal: formatValue(getMean(index)) }));
      const params = { ruleMean, generalMean, relation: { literal: direction === 'high' ? 'above' : 'below' } };
      if (general === undefined)
        return createDiagnostic(
          'not-beyond-overall-mean',
          'its mean, {ruleMean}, is not {relation} the overall mean, {generalMean}',
          params,
        );
      const template =
        'its mean, {ruleMean}, is not {relation} that of the more general rule [{rule:raw}], {generalMean}';
      return createDiagnostic('not-beyond-general-rule', template, { ...params, rule: rules.text(general) });
    },
  };
}

export function createCriterion(rules: RuleSet): Criterion {
  const { numericTarget } = rules.info;
  return numericTarget && rules.extras.mean
    ? createMeanCriterion(rules, numericTarget)
    : createConfidenceCriterion(rules);
}
