import type { Correlation } from '../correlation/correlation.js';
import { DEFAULT_TAU } from '../options.js';
import {
  computeMeanStrength,
  type Edge,
  findMaxBy,
  findWeakestPair,
  getCorrelationStrength,
  listPairs,
} from './graph.js';

/** Measures of which every pair has a Spearman |ρ| of at least τ. */
export interface MeasureGroup {
  /** The representative member. */
  measure: string;
  members: string[];
  /** The least correlated pair of members. */
  weakest: Edge | null;
}

/** The most widely used measures, in order of preference as representatives. */
const PREFERRED_MEASURE_IDS = ['confidence', 'lift', 'support'];
/** A preferred measure represents its group if its mean |ρ| is within this of the group's maximum. */
const PREFERENCE_MARGIN = 0.05;

/** Clusters `measures` by complete linkage on |ρ|, cut at `tau`. */
function clusterByCompleteLinkage(agreement: Correlation, measures: number[], tau: number): number[][] {
  const linkage = agreement.matrix.map((row, i) => row.map((_, j) => getCorrelationStrength(agreement, i, j)));
  const groups = new Map(measures.map((measure) => [measure, [measure]]));
  let mergeablePairs = listPairs(measures).filter(([i, j]) => linkage[i][j] >= tau);
  while (mergeablePairs.length > 0) {
    const [target, source] = findMaxBy(mergeablePairs, ([i, j]) => linkage[i][j]);
    groups.get(target)?.push(...(groups.get(source) ?? []));
    groups.delete(source);
    for (const other of groups.keys()) {
      linkage[target][other] = linkage[other][target] = Math.min(linkage[target][other], linkage[source][other]);
    }
    mergeablePairs = mergeablePairs.filter(([i, j]) => i !== source && j !== source && linkage[i][j] >= tau);
  }
  return Array.from(groups.values(), (members) => members.sort((a, b) => a - b));
}

function findRepresentative(agreement: Correlation, members: number[]): number {
  const getMeanStrength = (member: number): number => computeMeanStrength(agreement, members, member);
  const best = findMaxBy(members, getMeanStrength);
  const preferred = PREFERRED_MEASURE_IDS.map((id) => agreement.measures.indexOf(id));
  return (
    preferred.find(
      (member) => members.includes(member) && getMeanStrength(member) >= getMeanStrength(best) - PREFERENCE_MARGIN,
    ) ?? best
  );
}

/**
 * Groups the measures by the Spearman matrix `agreement` and picks a representative for each group. The largest group
 * is first, and each later one is the least correlated with its predecessors. Constant measures are excluded.
 */
export function buildShortlist(agreement: Correlation, tau = DEFAULT_TAU): MeasureGroup[] {
  const { measures, matrix } = agreement;
  const nonConstant = Array.from(measures.keys()).filter((i) => !Number.isNaN(getCorrelationStrength(agreement, i, i)));
  let remaining = clusterByCompleteLinkage(agreement, nonConstant, tau)
    .map((members) => ({ members, measure: findRepresentative(agreement, members) }))
    .sort((a, b) => b.members.length - a.members.length);
  const ordered: typeof remaining = [];
  while (remaining.length > 0) {
    const next = findMaxBy(remaining, ({ measure }) => {
      return -Math.max(0, ...ordered.map((group) => Math.abs(matrix[measure][group.measure]) || 0));
    });
    ordered.push(next);
    remaining = remaining.filter((group) => group !== next);
  }
  return ordered.map(({ measure, members }) => ({
    measure: measures[measure],
    members: members.map((member) => measures[member]),
    weakest: findWeakestPair(agreement, members),
  }));
}
