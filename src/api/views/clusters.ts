// A study's clusters at other thresholds. These need no rules, and are fast enough to run on every frame.
import type { StudiedSet } from '../../io/report/studied-set.js';
import { type Comparison, compareCorrelations } from '../../study/clustering/comparison.js';
import {
  buildCorrelatedGraph,
  buildUncorrelatedGraph,
  type Graph,
  sweepThreshold,
} from '../../study/clustering/graph.js';
import { buildShortlist } from '../../study/clustering/shortlist.js';
import { computeTheta } from '../../study/clustering/theta.js';
import type { Correlation } from '../../study/correlation/correlation.js';
import { getCorrelationNotes } from '../../study/study.js';

type StudyWithSettings = Pick<StudiedSet, 'study' | 'settings'>;

/** Returns the results of a study that depend on `tau`, with CG+ built from `correlation`. */
export function clusterAtTau({ study }: StudyWithSettings, correlation: Correlation, tau: number) {
  const shortlist = buildShortlist(study.agreement, tau);
  const fallback = study.measures.find(({ id }) => id === 'lift') ?? study.measures[0];
  return {
    correlated: buildCorrelatedGraph(correlation, tau),
    shortlist,
    /** The shortlisted measure ids or, if there are too few rules for a shortlist, one fallback. */
    rankingMeasures: shortlist.length > 0 ? shortlist.map(({ measure }) => measure) : [fallback.id],
    diagnostics: getCorrelationNotes(correlation),
    /** Returns the cluster count at every τ, and the range of τ that gives these clusters. */
    computeSweep: () => sweepThreshold(correlation, tau),
  };
}

/** Returns CG0 of `correlation`. `theta` defaults to the largest |ρ| that is not significant for the set's size. */
export function clusterAtTheta(
  { study, settings }: StudyWithSettings,
  correlation: Correlation,
  theta?: number,
): Graph {
  return buildUncorrelatedGraph(correlation, theta ?? computeTheta(study.rules, settings.thetaAlpha));
}

/** Returns the graphs of each set and the stable graphs. Without `theta`, each set derives its own from its size. */
export function compareAtThresholds(
  { settings }: StudyWithSettings,
  correlations: readonly { name: string; correlation: Correlation }[],
  thresholds: { tau: number; theta?: number },
): Comparison {
  return compareCorrelations(correlations, { ...thresholds, thetaAlpha: settings.thetaAlpha });
}
