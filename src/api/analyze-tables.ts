import type { Note } from '../core/diagnostics.js';
import type { RunOptions } from '../core/run.js';
import type { ContingencyTables } from '../measures/measure.js';
import { compactRules } from '../rules/compact.js';
import { ContingencyTablesBuilder, type WeightedCounts } from '../rules/contingency-tables.js';
import { type RuleSetHeader, unpackRules } from '../rules/packed-rules.js';
import type { RuleSet } from '../rules/rule-set.js';
import type { StudyOptions, StudySectionOptions } from '../study/options.js';
import { type Study, studyRules } from '../study/study.js';
import { type Recommendations, toSummary } from '../summary/recommendations.js';
import { summarizeRuleSet } from '../summary/rule-set-summary.js';

export type AnalyzeTablesOptions = StudyOptions & StudySectionOptions & RunOptions;

/** A rule set that is not in memory, reduced to the contingency tables of all its rules and a sample of them. */
export interface ReducedRuleSet {
  header: RuleSetHeader;
  tableParts: readonly WeightedCounts[];
  /** Results of `packRules`. */
  sampleParts: readonly Int32Array[];
  /** Returns the notes to append, given the number of rules in the sample and in total. */
  describeSample(sampleSize: number, ruleCount: number): Note[];
}

export interface TableAnalysis {
  /** The sample, from which rules are displayed. */
  rules: RuleSet;
  tables: ContingencyTables;
  study: Study & Recommendations;
}

/** Studies a reduced rule set. The statistics are exact, and the displayed rules come from the sample. */
export async function analyzeTables(reduced: ReducedRuleSet, options: AnalyzeTablesOptions): Promise<TableAnalysis> {
  const builder = new ContingencyTablesBuilder();
  for (const part of reduced.tableParts) builder.addAll(part);
  const tables = builder.build(reduced.header.n);
  const ruleCount = tables.weight.reduce((sum, weight) => sum + weight, 0);
  const sample = compactRules(unpackRules(reduced.sampleParts, reduced.header));
  const rules = sample.mergeInfo({ notes: reduced.describeSample(sample.size, ruleCount) });
  const study = await studyRules(rules, options, tables);
  // Adding a weight of 0 only looks up the table's index.
  for (const rule of study.best.flatMap((view) => view.rules)) {
    rule.alike = tables.weight[builder.add(rule.na, rule.nb, rule.nab, 0)] - 1;
  }
  const summary = toSummary(summarizeRuleSet(rules, { conditionCount: reduced.header.conditions.length }));
  return { rules, tables, study: { ...summary, validation: [], recommendedMeasure: null, ...study } };
}
