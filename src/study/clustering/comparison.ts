import type { Correlation } from '../correlation/correlation.js';
import type { GraphOptions } from '../options.js';
import {
  type AdjacencyPredicate,
  buildGraph,
  buildGraphs,
  findMaxBy,
  type Graph,
  listPairs,
  type Matrix,
} from './graph.js';

/**
 * The edges common to all rule sets, each with its mean ρ. Each rule set has a separate θ, and `threshold` is then
 * their maximum.
 */
export interface StableGraph extends Graph {
  /** The maximal cliques of two or more measures, largest first. */
  cliques: string[][];
  /** The edges of only some rule sets, with the indexes of those in `ruleSets`. */
  partial: { measures: [string, string]; holdsIn: number[] }[];
}

export interface Comparison {
  ruleSets: { name: string; rules: number; correlation: Correlation; correlated: Graph; uncorrelated: Graph }[];
  correlated: StableGraph;
  uncorrelated: StableGraph;
}

/** Enumerates maximal cliques by the Bron–Kerbosch algorithm with pivoting. */
function* enumerateCliques(
  isAdjacent: AdjacencyPredicate,
  candidates: number[],
  clique: number[] = [],
  excluded: number[] = [],
): Generator<number[]> {
  if (candidates.length + excluded.length === 0) yield clique.toSorted((a, b) => a - b);
  if (candidates.length === 0) return;
  const getNeighbours = (node: number, nodes: number[]) =>
    nodes.filter((other) => other !== node && isAdjacent(node, other));
  const pivot = findMaxBy([...candidates, ...excluded], (member) => getNeighbours(member, candidates).length);
  const visited: number[] = [];
  for (const member of candidates.filter((other) => other === pivot || !isAdjacent(pivot, other))) {
    const unvisited = candidates.filter((other) => !visited.includes(other));
    yield* enumerateCliques(
      isAdjacent,
      getNeighbours(member, unvisited),
      [...clique, member],
      getNeighbours(member, [...excluded, ...visited]),
    );
    visited.push(member);
  }
}

function buildStableGraph(mean: Matrix, graphs: Graph[]): StableGraph {
  const { measures } = mean;
  const indexes = Array.from(measures.keys());
  const setsByEdge = indexes.map(() => indexes.map((): number[] => []));
  for (const [setIndex, { edges }] of graphs.entries()) {
    for (const [a, b] of edges) setsByEdge[measures.indexOf(a)][measures.indexOf(b)].push(setIndex);
  }
  const isStable: AdjacencyPredicate = (i, j) => setsByEdge[Math.min(i, j)][Math.max(i, j)].length === graphs.length;
  return {
    ...buildGraph(mean, Math.max(...graphs.map(({ threshold }) => threshold)), isStable),
    cliques: [...enumerateCliques(isStable, indexes)]
      .filter((clique) => clique.length > 1)
      .sort((a, b) => b.length - a.length || a[0] - b[0])
      .map((clique) => clique.map((member) => measures[member])),
    partial: listPairs(indexes)
      .filter(([i, j]) => setsByEdge[i][j].length > 0 && !isStable(i, j))
      .map(([i, j]) => ({ measures: [measures[i], measures[j]], holdsIn: setsByEdge[i][j] })),
  };
}

/** Returns the element-wise mean of matrices over the same measures. */
export function computeMeanMatrix(correlations: readonly Matrix[]): Matrix {
  const { measures } = correlations[0];
  const matrix = measures.map((_, i) =>
    measures.map((_, j) => correlations.reduce((sum, { matrix }) => sum + matrix[i][j], 0) / correlations.length),
  );
  return { measures, matrix };
}

/** Builds the stable graphs of one or more rule `sets`, whose correlations are over the same measures. */
export function compareCorrelations(
  sets: readonly { name: string; correlation: Correlation }[],
  options: GraphOptions = {},
): Comparison {
  const ruleSets = sets.map(({ name, correlation }) => {
    return { name, rules: correlation.rules, correlation, ...buildGraphs(correlation, options) };
  });
  const mean = computeMeanMatrix(sets.map(({ correlation }) => correlation));
  const [correlated, uncorrelated] = (['correlated', 'uncorrelated'] as const).map((kind) =>
    buildStableGraph(
      mean,
      ruleSets.map((set) => set[kind]),
    ),
  );
  return { ruleSets, correlated, uncorrelated };
}
