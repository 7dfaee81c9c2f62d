import type { StudiedSet } from '../../io/report/studied-set.js';
import { computeTargetHistograms } from '../../study/distribution/target-histograms.js';
import { type Summary, toSummary } from '../../summary/recommendations.js';
import { summarizeRuleSet } from '../../summary/rule-set-summary.js';
import { memoizeAsync } from './memoize.js';

/** Returns the summary of `set`. A set without one, as from `compare` or an older report, is summarized by its counts. */
export async function getSummary(set: StudiedSet, _params: null): Promise<Summary> {
  const { summary, summaryInfo } = set.study;
  if (summary && summaryInfo) return { summary, summaryInfo };
  return memoizeAsync(set, 'summary', () => toSummary(summarizeRuleSet(set.rules)));
}

/** Returns the numeric target's histogram for each rule of the summary: from the rows, or else as a report stores them. */
export function getTargetHistograms(set: StudiedSet, _params: null) {
  return memoizeAsync(
    set,
    'target histograms',
    () => computeTargetHistograms(set.data, set.study, 1) ?? set.targetHistograms,
  );
}
