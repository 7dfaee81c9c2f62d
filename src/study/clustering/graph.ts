import { type Correlation, MIN_RULE_COUNT } from '../correlation/correlation.js';
import { DEFAULT_TAU, type GraphOptions } from '../options.js';
import { computeTheta } from './theta.js';

/** Two measures and their correlation. */
export type Edge = [string, string, number];

/** A graph with an edge for each pair of measures whose correlation meets `threshold`: the paper's CG+ or CG0. */
export interface Graph {
  threshold: number;
  edges: Edge[];
  /** The connected components, largest first, single measures included. */
  clusters: string[][];
  /** For each cluster, the member with the most edges. */
  representatives: string[];
  /** For each cluster, its least correlated pair, since a path can connect weakly correlated measures. */
  weakest: (Edge | null)[];
}

export type Matrix = Pick<Correlation, 'measures' | 'matrix'>;

/** Tests whether the measures at matrix indexes `i` and `j` are adjacent. */
export type AdjacencyPredicate = (i: number, j: number) => boolean;

/** Correlations, and their means, that differ by less than this are equal. */
const TOLERANCE = 1e-9;

/** Returns |ρ| for measures `i` and `j`, or NaN if it is computed from too few rules. */
export function getCorrelationStrength({ matrix, counts, tooFew }: Correlation, i: number, j: number): number {
  return tooFew || counts[i][j] < MIN_RULE_COUNT ? Number.NaN : Math.abs(matrix[i][j]);
}

/** Lists the unordered pairs of `members`, preserving their order. */
export function listPairs(members: readonly number[]): [number, number][] {
  return members.flatMap((i, index) => members.slice(index + 1).map((j): [number, number] => [i, j]));
}

/** Returns the first of `entries` whose score is within `TOLERANCE` of the maximum. */
export function findMaxBy<Entry>(entries: readonly Entry[], getScore: (entry: Entry) => number): Entry {
  const scores = entries.map(getScore);
  const maxScore = Math.max(...scores);
  return entries[scores.findIndex((value) => value >= maxScore - TOLERANCE)];
}

/** Returns the mean |ρ| between `member` and the other `members`. */
export function computeMeanStrength({ matrix }: Matrix, members: readonly number[], member: number): number {
  const others = members.filter((other) => other !== member);
  return others.reduce((sum, other) => sum + (Math.abs(matrix[member][other]) || 0), 0) / (others.length || 1);
}

export function findWeakestPair({ measures, matrix }: Matrix, members: readonly number[]): Edge | null {
  const pairs = listPairs(members).filter(([i, j]) => !Number.isNaN(matrix[i][j]));
  if (pairs.length === 0) return null;
  const [i, j] = findMaxBy(pairs, ([a, b]) => -Math.abs(matrix[a][b]));
  return [measures[i], measures[j], matrix[i][j]];
}

function findComponents(nodes: number[], isAdjacent: AdjacencyPredicate): number[][] {
  const unvisited = new Set(nodes);
  const components: number[][] = [];
  for (const start of unvisited) {
    const members = [start];
    unvisited.delete(start);
    for (const member of members) {
      for (const other of unvisited) if (isAdjacent(member, other) && unvisited.delete(other)) members.push(other);
    }
    components.push(members.sort((a, b) => a - b));
  }
  return components.sort((a, b) => b.length - a.length);
}

export function buildGraph(correlation: Matrix, threshold: number, isAdjacent: AdjacencyPredicate): Graph {
  const { measures, matrix } = correlation;
  const nodes = Array.from(measures.keys());
  const clusters = findComponents(nodes, isAdjacent);
  const findRepresentative = (members: number[]): number => {
    const getDegree = (member: number) =>
      members.filter((other) => other !== member && isAdjacent(member, other)).length;
    // A mean |ρ| is at most 1, so it only decides between equal degrees.
    return findMaxBy(members, (member) => 2 * getDegree(member) + computeMeanStrength(correlation, members, member));
  };
  return {
    threshold,
    edges: listPairs(nodes).flatMap(([i, j]): Edge[] =>
      isAdjacent(i, j) ? [[measures[i], measures[j], matrix[i][j]]] : [],
    ),
    clusters: clusters.map((members) => members.map((member) => measures[member])),
    representatives: clusters.map((members) => measures[findRepresentative(members)]),
    weakest: clusters.map((members) => findWeakestPair(correlation, members)),
  };
}

/** Builds CG+, which has an edge where |ρ| ≥ `tau`. */
export function buildCorrelatedGraph(correlation: Correlation, tau = DEFAULT_TAU): Graph {
  return buildGraph(correlation, tau, (i, j) => getCorrelationStrength(correlation, i, j) >= tau);
}

/** Builds CG0, which has an edge where |ρ| ≤ `theta`. */
export function buildUncorrelatedGraph(correlation: Correlation, theta = computeTheta(correlation.rules)): Graph {
  return buildGraph(correlation, theta, (i, j) => getCorrelationStrength(correlation, i, j) <= theta);
}

export function buildGraphs(correlation: Correlation, { tau, theta, thetaAlpha }: GraphOptions) {
  return {
    correlated: buildCorrelatedGraph(correlation, tau),
    uncorrelated: buildUncorrelatedGraph(correlation, theta ?? computeTheta(correlation.rules, thetaAlpha)),
  };
}

/** The number of CG+ clusters at every τ. */
export interface ThresholdSweep {
  /** `clusters` applies for τ in (previous step's `tau`, `tau`]. The last step ends at 1. */
  steps: { tau: number; clusters: number }[];
  /** The interval (low, high] of τ on which the clusters equal those at the chosen τ. */
  holds: [number, number];
}

/** Counts the clusters at every τ by single linkage. */
export function sweepThreshold(correlation: Correlation, tau = DEFAULT_TAU): ThresholdSweep {
  let clusterIds = Array.from(correlation.measures.keys());
  const edges = listPairs(clusterIds)
    .map(([i, j]) => ({ i, j, strength: getCorrelationStrength(correlation, i, j) }))
    .filter(({ strength }) => !Number.isNaN(strength))
    .sort((a, b) => b.strength - a.strength);
  const steps = [{ tau: 1, clusters: clusterIds.length }];
  for (const { i, j, strength } of edges) {
    const [targetId, sourceId] = [clusterIds[i], clusterIds[j]];
    if (targetId === sourceId) continue;
    clusterIds = clusterIds.map((cluster) => (cluster === sourceId ? targetId : cluster));
    if (strength < steps[0].tau) steps.unshift({ tau: strength, clusters: steps[0].clusters });
    steps[0].clusters--;
  }
  const stepIndex = steps.findIndex((step) => step.tau >= tau);
  return { steps, holds: [steps[stepIndex - 1]?.tau ?? 0, steps[stepIndex].tau] };
}
