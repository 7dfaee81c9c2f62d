import { METHOD_NAMES } from '../../api/analyze.js';
import type { StudyComparison } from '../../api/compare.js';
import { formatCount, formatValue, joinWithAnd, pluralize } from '../../core/text.js';
import type { StableGraph } from '../../study/clustering/comparison.js';
import { formatWithFlags } from '../terminal.js';
import { alignColumns, escapeNewlines, joinParagraphs, wrapText } from './layout.js';
import { createNameLookup, formatHeading, INDENT, type MeasureNameLookup } from './rule-table.js';

const MAX_PARTIAL_EDGES = 8;
const MAX_CLIQUES = 4;
const GRAPHS_LEGEND =
  'The graph CG+ has an edge for each pair of measures that agree, and CG0 for each that is uncorrelated.';

const listMultiMemberClusters = ({ clusters }: StableGraph): string[][] =>
  clusters.filter((members) => members.length > 1);

function formatCluster(graph: StableGraph, clusterIndex: number, getName: MeasureNameLookup): string[] {
  const members = graph.clusters[clusterIndex];
  const representative = graph.representatives[clusterIndex];
  const cliques = graph.cliques.filter((clique) => members.includes(clique[0]));
  const otherNames = joinWithAnd(members.filter((id) => id !== representative).map(getName));
  const title = wrapText(`${getName(representative)} represents ${otherNames}.`, `${clusterIndex + 1}. `);
  const [a, b, rho] = graph.weakest[clusterIndex] ?? ['', '', Number.NaN];
  if (members.length === 2) return [...title, ...wrapText(`Their mean ρ is ${formatValue(rho)}.`, INDENT)];
  const weakest = `The weakest pair is ${getName(a)} and ${getName(b)}, at a mean ρ of ${formatValue(rho)}.`;
  if (cliques.length === 1) return [...title, ...wrapText(`Every pair agrees. ${weakest}`, INDENT)];
  const listed = cliques.slice(0, MAX_CLIQUES).map((clique) => clique.map(getName).join(', '));
  if (cliques.length > MAX_CLIQUES) listed.push(`and ${cliques.length - MAX_CLIQUES} more`);
  return [
    ...title,
    ...wrapText(`${weakest} Every pair agrees within:`, INDENT),
    ...listed.flatMap((text) => wrapText(text, `${INDENT}- `)),
  ];
}

function formatRuleSetTable({ ruleSets, correlated, uncorrelated }: StudyComparison): string[] {
  const countEdgesAndClusters = (set: Pick<StudyComparison['ruleSets'][number], 'correlated' | 'uncorrelated'>) =>
    [set.correlated, set.uncorrelated].flatMap(({ edges, clusters }) => [edges.length, clusters.length].map(String));
  const rows = [
    ['', '', 'CG+', 'CG+', 'CG0', 'CG0'],
    ['', 'rules', 'edges', 'clusters', 'edges', 'clusters'],
    ...ruleSets.map((set, index) => [
      `${index + 1}. ${escapeNewlines(set.name)}`,
      formatCount(set.rules),
      ...countEdgesAndClusters(set),
    ]),
    ['Common to all', '', ...countEdgesAndClusters({ correlated, uncorrelated })],
  ];
  return alignColumns(rows, 1);
}

function formatPartialEdges({ partial }: StableGraph, getName: MeasureNameLookup): string[] {
  if (partial.length === 0) return [];
  const listed = partial.toSorted((a, b) => b.holdsIn.length - a.holdsIn.length).slice(0, MAX_PARTIAL_EDGES);
  const rows = listed.map(({ measures, holdsIn }) => [
    INDENT + joinWithAnd(measures.map(getName)),
    `in ${holdsIn.map((setIndex) => setIndex + 1).join(', ')}`,
  ]);
  const suffix = listed.length < partial.length ? '. The most frequent, of those that --json lists:' : ':';
  return [
    ...wrapText(`${pluralize(partial.length, 'pair agrees', 'pairs agree')} on only some rule sets${suffix}`),
    ...alignColumns(rows, 2),
  ];
}

/** Formats a comparison for the terminal, with the result first. */
export function formatComparison(comparison: StudyComparison): string {
  const { ruleSets, correlated, uncorrelated } = comparison;
  const getName = createNameLookup(comparison.measures);
  const stableClusters = listMultiMemberClusters(correlated);
  const sets = ruleSets.length === 2 ? 'both rule sets' : `all ${ruleSets.length} rule sets`;
  const criterion = `${METHOD_NAMES[ruleSets[0].correlation.method]} |ρ| ≥ ${formatValue(correlated.threshold)}`;
  const result =
    stableClusters.length > 0
      ? `${pluralize(stableClusters.length, 'cluster of measures holds', 'clusters of measures hold')} on ${sets} (${criterion}). ` +
        'On data like these, one measure can represent each.'
      : `No two measures agree on ${sets} (${criterion}).`;
  const uncorrelatedGroups = listMultiMemberClusters(uncorrelated).map((members) => joinWithAnd(members.map(getName)));
  return joinParagraphs([
    wrapText(result),
    ...stableClusters.map((_, clusterIndex) => formatCluster(correlated, clusterIndex, getName)),
    wrapText(
      uncorrelatedGroups.length > 0
        ? `Uncorrelated on ${sets}: ${uncorrelatedGroups.join('; ')}.`
        : `No pair is uncorrelated on ${sets}.`,
    ),
    [formatHeading('The rule sets'), ...wrapText(GRAPHS_LEGEND)],
    formatRuleSetTable(comparison),
    formatPartialEdges(correlated, getName),
    comparison.diagnostics.flatMap((note) => wrapText(formatWithFlags(note))),
  ]);
}
