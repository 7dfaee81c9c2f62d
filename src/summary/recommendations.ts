import { pickHeldOutCounts } from '../rules/extras.js';
import type { Rule, RuleSet, RuleSetInfo } from '../rules/rule-set.js';

/** A recommended rule, with what to expect of it on new rows. A rule has the confidence members or the mean members. */
export interface SummaryRule extends Rule {
  /** The observed confidence, shrunk toward the base rate `nb / n`. */
  expectedConfidence?: number;
  /** The 95% interval of `expectedConfidence`. */
  confidenceInterval?: [low: number, high: number];
  /** For a numeric target, its mean over the `na` rows. */
  mean?: number;
  /** `mean`, shrunk toward the mean of all rows. */
  expectedMean?: number;
  /** The 95% interval of `expectedMean`. */
  meanInterval?: [low: number, high: number];
  /** With the option `value`: what the rule's examples are worth. */
  value?: number;
  /** With a holdout: the antecedent count and the example count on the held-out rows. */
  heldOut?: { na: number; nab: number };
}

export interface Summary {
  /** At most ten rules, best first. It is empty when no rule beats chance. */
  summary: SummaryRule[];
  /** The target of the summary, and notes on the schema and on what was not validated. */
  summaryInfo: Pick<RuleSetInfo, 'kind' | 'target' | 'numericTarget' | 'notes' | 'diagnostics'>;
}

/** The figures of one measure's best rules, pooled over the folds. */
export interface MeasureValidation {
  measure: string;
  trainingConfidence: number;
  heldOutConfidence: number;
  trainingLift: number;
  heldOutLift: number;
  /** The fraction of the held-out rows that a rule covers, on average. */
  heldOutCoverage: number;
  /** The criterion: the fraction of the held-out rows that a rule gets right beyond the base rate, on average. */
  heldOutLeverage: number;
}

export interface MeasureRecommendation {
  /** The shortlisted measures, by descending `heldOutLeverage`. It is empty when nothing was validated. */
  validation: MeasureValidation[];
  /** The first measure of `validation` whose rules beat chance on held-out rows, or null. */
  recommendedMeasure: string | null;
}

export interface Recommendations extends Summary, MeasureRecommendation {}

function toSummaryRule(rules: RuleSet, index: number): SummaryRule {
  const { expectedConfidence, confidenceLow, confidenceHigh, mean, expectedMean, meanLow, meanHigh } = rules.extras;
  const { value } = rules.extras;
  const { box: _, ...rule } = rules.rule(index);
  return {
    ...rule,
    ...(expectedMean
      ? { mean: mean[index], expectedMean: expectedMean[index], meanInterval: [meanLow[index], meanHigh[index]] }
      : {
          expectedConfidence: expectedConfidence[index],
          confidenceInterval: [confidenceLow[index], confidenceHigh[index]],
        }),
    ...(value && { value: value[index] }),
    ...pickHeldOutCounts(rules, index),
  };
}

/** Whether `rules` has the extras that `toSummary` reads. */
export function hasEstimates({ extras }: RuleSet): boolean {
  const names = extras.expectedMean
    ? ['mean', 'meanLow', 'meanHigh']
    : ['expectedConfidence', 'confidenceLow', 'confidenceHigh'];
  return names.every((name) => name in extras);
}

/** Converts rules with estimates to plain data. */
export function toSummary(rules: RuleSet): Summary {
  const { kind, target, numericTarget, notes, diagnostics } = rules.info;
  return {
    summary: Array.from(rules.nab, (_, index) => toSummaryRule(rules, index)),
    summaryInfo: { kind, target, numericTarget, notes, diagnostics },
  };
}
