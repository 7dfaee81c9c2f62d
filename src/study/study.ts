import { type Annotated, createDiagnostic, type Note, publishNotes } from '../core/diagnostics.js';
import type { RunOptions } from '../core/run.js';
import type { ContingencyTables, Measure } from '../measures/measure.js';
import { resolveMeasures } from '../measures/options.js';
import type { RuleSet, RuleSetInfo } from '../rules/rule-set.js';
import { buildGraphs, type Graph } from './clustering/graph.js';
import { buildShortlist, type MeasureGroup } from './clustering/shortlist.js';
import { type Correlation, correlateScores } from './correlation/correlation.js';
import { type Characteristics, countCharacteristics } from './distribution/characteristics.js';
import { computeDistributions, type Distribution } from './distribution/distribution.js';
import type { StudyOptions, StudySectionOptions } from './options.js';
import { type ScoredRule, selectRulesPerMeasure } from './ranking/best-rules.js';
import type { Consensus } from './ranking/consensus.js';
import type { ParetoFront } from './ranking/pareto.js';
import { cacheScores, selectScores } from './scoring/score-cache.js';
import { createLazyScores, type Scores } from './scoring/scores.js';
import type { Sensitivity } from './sensitivity/sensitivity.js';

/** The metadata of a measure, without its functions. */
export type MeasureInfo = Pick<Measure, 'id' | 'name' | 'rewards' | 'better' | 'subject' | 'nature'>;

/** The study of one rule set: plain data, in which measures appear by their ids. */
export interface Study extends Annotated {
  transactions: number;
  rules: number;
  /** The number of distinct contingency tables among the rules. */
  tables: number;
  /** False when a limit stopped the mining, so that rules are missing. */
  complete: boolean;
  /** The provenance of the rules. */
  info: RuleSetInfo;
  measures: MeasureInfo[];
  characteristics: Characteristics;
  distributions: Distribution[];
  /** By the `method` option. Both graphs are built from it. */
  correlation: Correlation;
  /** Spearman's correlation. The shortlist is built from it. */
  agreement: Correlation;
  /** CG+. */
  correlated: Graph;
  /** CG0. */
  uncorrelated: Graph;
  /** The measures that rank these rules differently, the most different first. */
  shortlist: MeasureGroup[];
  /** The top rules of each shortlisted measure, or of one measure if the shortlist is empty. */
  best: { measure: string; rules: ScoredRule[] }[];
  consensus?: Consensus;
  pareto?: ParetoFront;
  sensitivity?: Sensitivity;
}

/** Above this number of distinct tables, the shortlist is built from a sample of this number of rules. */
const SHORTLIST_SAMPLE_SIZE = 50_000;

export function toMeasureInfo({ id, name, rewards, better, subject, nature }: Measure): MeasureInfo {
  return { id, name, rewards, better, subject, nature };
}

/** Returns a note if the correlation has too few rules or is computed from a sample. */
export function getCorrelationNotes({ tooFew, rules, sampled }: Correlation): Note[] {
  if (tooFew && rules > 0) {
    return [
      createDiagnostic(
        'too-few-rules',
        'The rules are too few, or too alike in their counts, to tell which measures agree.',
      ),
    ];
  }
  if (!sampled) return [];
  return [
    createDiagnostic('correlation-sampled', 'The correlations come from a seeded sample of about {sampleSize} rules.', {
      sampleSize: sampled,
    }),
  ];
}

async function computeStatistics(scores: Scores, options: StudyOptions & RunOptions) {
  const distributions = await computeDistributions(scores, options);
  const isPaper = options.nonFinite === 'paper';
  const correlation = await correlateScores(
    isPaper ? { ...scores, zeroFill: true, cachedColumns: undefined } : scores,
    options,
  );
  const agreement =
    correlation.method === 'spearman' && !isPaper
      ? correlation
      : await correlateScores(scores, { ...options, method: 'spearman' }, SHORTLIST_SAMPLE_SIZE);
  return { characteristics: countCharacteristics(scores.tables), distributions, correlation, agreement };
}

/**
 * Studies `rules`. Every statistic is computed from contingency tables, so a caller that has only the top rules of a
 * larger set passes the tables of the entire set as `allTables`.
 */
export async function studyRules(
  rules: RuleSet,
  options: StudyOptions & StudySectionOptions & RunOptions = {},
  allTables?: ContingencyTables,
): Promise<Study> {
  const tables = allTables ?? (await rules.computeTables(options));
  const measures = resolveMeasures(options.measures);
  const scores = await cacheScores(createLazyScores(tables, measures), options);
  const statistics = await computeStatistics(scores, options);
  const { correlation, agreement } = statistics;
  const shortlist = buildShortlist(agreement, options.tau);
  const notes = getCorrelationNotes(correlation);
  if (agreement.sampled && agreement !== correlation) {
    notes.push(
      createDiagnostic('shortlist-sampled', 'The shortlist comes from a seeded sample of about {sampleSize} rules.', {
        sampleSize: agreement.sampled,
      }),
    );
  }
  const study: Study = {
    transactions: tables.n,
    rules: correlation.rules,
    tables: tables.size,
    complete: rules.info.complete,
    info: rules.info,
    ...publishNotes(notes),
    measures: measures.map(toMeasureInfo),
    ...statistics,
    ...buildGraphs(correlation, options),
    shortlist,
    best: [],
  };

  const shortlisted = shortlist.map(({ measure }) => measures[agreement.measures.indexOf(measure)]);
  if (shortlisted.length === 0) shortlisted.push(measures.find(({ id }) => id === 'lift') ?? measures[0]);
  const measureIndexes = shortlisted.map((measure) => measures.indexOf(measure));
  const shortlistedScores = allTables
    ? createLazyScores(rules.getTables(), shortlisted)
    : selectScores(scores, measureIndexes);
  const { best = 3 } = options;
  if (best > 0) study.best = await selectRulesPerMeasure(rules, shortlistedScores, best, options);
  if (options.consensus) {
    const { computeConsensus } = await import('./ranking/consensus.js');
    study.consensus = await computeConsensus(rules, shortlisted, options.consensus, options);
  }
  if (options.pareto) {
    const { computeParetoFront } = await import('./ranking/pareto.js');
    study.pareto = await computeParetoFront(rules, resolveMeasures(options.pareto), options);
  }
  if (options.sensitivity && rules.size > 0) {
    const { analyzeSensitivity } = await import('./sensitivity/sensitivity.js');
    study.sensitivity = await analyzeSensitivity(rules, study, { all: measures, shortlisted }, options, tables);
  }
  return study;
}
