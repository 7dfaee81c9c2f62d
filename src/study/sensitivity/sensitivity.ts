import type { RunOptions } from '../../core/run.js';
import type { ContingencyTables, Measure } from '../../measures/measure.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { sweepThreshold, type ThresholdSweep } from '../clustering/graph.js';
import type { StudyOptions, StudySectionOptions } from '../options.js';
import { type Consensus, computeConsensus } from '../ranking/consensus.js';
import { type MeasureClustering, type Resampling, resampleStudy } from './resampling.js';
import { computeResponseCurves, type ResponseCurves } from './response-curves.js';

/** How a study's results depend on a rule's counts, on τ and on the sample. */
export interface Sensitivity {
  /** For the shortlisted measures. `rule` is the text of the rule, unless the `curves` option specified its counts. */
  curves: ResponseCurves & { rule?: string };
  sweep: ThresholdSweep;
  resampling: Resampling;
}

/** `tables` are those of the entire rule set, of which `rules` may be only the top rules. */
export async function analyzeSensitivity(
  rules: RuleSet,
  study: MeasureClustering & { consensus?: Consensus },
  measures: { all: Measure[]; shortlisted: Measure[] },
  options: StudyOptions & StudySectionOptions & RunOptions,
  tables: ContingencyTables,
): Promise<Sensitivity> {
  let curves: Sensitivity['curves'];
  if (options.curves) curves = computeResponseCurves(options.curves, measures.shortlisted);
  else {
    const [topRule] = (study.consensus ?? (await computeConsensus(rules, measures.shortlisted, 1, options))).rules;
    curves = { rule: topRule.text, ...computeResponseCurves(topRule, measures.shortlisted) };
  }
  return {
    curves,
    sweep: sweepThreshold(study.correlation, study.correlated.threshold),
    resampling: await resampleStudy(rules, study, measures.all, options, tables),
  };
}
