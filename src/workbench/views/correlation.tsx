import { correlationCsv, METHOD_NAMES } from '../../api/views/formatting.js';
import { drawCorrelationMatrix } from '../../charts/correlation-matrix.js';
import { drawGraphChart } from '../../charts/graph.js';
import { getSeriesColour } from '../../charts/primitives/theme.js';
import { formatValue, pluralize } from '../../core/text.js';
import type { Edge, Graph } from '../../study/clustering/graph.js';
import { formatMessage } from '../option-text.js';
import {
  clustering,
  correlated,
  correlation,
  getMeasure,
  openDetail,
  selectedPair,
  study,
  uncorrelated,
} from '../study-state.js';
import { Figure } from '../ui/figure.js';
import { ThresholdControls } from '../ui/graph-controls.js';
import { MeasureChips, MeasureName } from '../ui/names.js';
import { SaveButton } from '../ui/panel.js';
import { saveFile } from '../ui/save.js';
import { type Column, TablePanel } from '../ui/table.js';

interface ClusterRow {
  index: number;
  representative: string;
  members: string[];
  weakest: Edge | null;
}

/** Returns the members' categories with counts: "independence, descriptive (5); other, statistical (1)". */
function formatTaxonomy(members: readonly string[]): string {
  const groups = Map.groupBy(
    members.map(getMeasure),
    ({ subject, nature }) => [subject, nature].filter(Boolean).join(', ') || 'unknown',
  );
  return [...groups]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([category, { length }]) => (members.length > 1 ? `${category} (${length})` : category))
    .join('; ');
}

const formatEdge = ([a, b, rho]: Edge): string =>
  `${getMeasure(a).name} and ${getMeasure(b).name}: ${formatValue(rho, 2)}`;

const clusterColumns: Column<ClusterRow>[] = [
  {
    heading: 'Representative',
    getValue: ({ representative }) => getMeasure(representative).name,
    renderCell: ({ representative, members, index }) => (
      <span class="legend-entry">
        <span class="swatch" style={{ background: members.length > 1 ? getSeriesColour(index) : 'none' }} />
        <MeasureName id={representative} />
        {correlation.value.constant.includes(representative) && '(constant)'}
      </span>
    ),
  },
  {
    heading: 'Other members',
    getValue: ({ members, representative }) =>
      members.flatMap((id) => (id === representative ? [] : getMeasure(id).name)).join(', '),
    renderCell: ({ members, representative }) => <MeasureChips ids={members.filter((id) => id !== representative)} />,
  },
  {
    heading: 'Weakest pair',
    getValue: ({ weakest }) => (weakest ? formatEdge(weakest) : ''),
    renderCell: ({ weakest }) =>
      weakest && (
        <button type="button" class="link" onClick={() => (selectedPair.value = [weakest[0], weakest[1]])}>
          {formatEdge(weakest)}
        </button>
      ),
  },
  { heading: 'Subject and nature', getValue: ({ members }) => formatTaxonomy(members) },
];

function ClusterTable() {
  const { clusters, representatives, weakest } = correlated.value;
  return (
    <TablePanel
      title="Clusters of CG+"
      caption="A chain of edges can join measures that disagree, so check a cluster's weakest pair before you let one member represent it. The Overview's shortlist is stricter: it uses rank correlation, and every pair in a group must agree."
      columns={clusterColumns}
      rows={clusters.map((members, index) => ({
        index,
        members,
        representative: representatives[index],
        weakest: weakest[index],
      }))}
    />
  );
}

const formatGraphSize = ({ edges, clusters }: Graph): string =>
  `${pluralize(edges.length, 'edge')} and ${pluralize(clusters.length, 'cluster')}, single measures included.`;

function GraphFigure({ kind, graph }: { kind: 'correlated' | 'uncorrelated'; graph: Graph }) {
  const { constant } = correlation.value;
  const selected = selectedPair.value;
  const [title, operator] =
    kind === 'correlated' ? ['Measures that agree (CG+)', '≥'] : ['Uncorrelated measures (CG0)', '≤'];
  return (
    <Figure
      title={title}
      caption={`Joined where |ρ| ${operator} ${formatValue(graph.threshold)}: ${formatGraphSize(graph)}`}
      draw={(width) => drawGraphChart(study.value.measures, graph, { width, kind, constant, selected })}
      dependencies={[graph, selected]}
      onMarkClick={openDetail}
    />
  );
}

function MatrixFigure() {
  const { measures, matrix, method } = correlation.value;
  const options = { correlated: correlated.value, uncorrelated: uncorrelated.value, selected: selectedPair.value };
  const title = `${METHOD_NAMES[method]} correlation matrix`;
  const saveMatrix = () => saveFile(title, 'csv', new Blob([correlationCsv(correlation.value)], { type: 'text/csv' }));
  return (
    <Figure
      title={title}
      caption={
        <>
          Ordered by cluster. Choose a cell, or an edge of a graph, to see{' '}
          <button type="button" class="link" onClick={() => openDetail({ x: measures[0], y: measures.at(-1) })}>
            the scatterplot of a pair
          </button>
          .
        </>
      }
      actions={<SaveButton title={title} format="CSV" onSave={saveMatrix} />}
      draw={(width) => drawCorrelationMatrix(study.value.measures, correlation.value, { width, ...options })}
      dependencies={[matrix, ...Object.values(options)]}
      onMarkClick={openDetail}
    />
  );
}

export function CorrelationView() {
  return (
    <>
      <ThresholdControls />
      {clustering.value.diagnostics.map(formatMessage).map((note) => (
        <p key={note} class="notice">
          {note}
        </p>
      ))}
      <div class="columns">
        <GraphFigure kind="correlated" graph={correlated.value} />
        <GraphFigure kind="uncorrelated" graph={uncorrelated.value} />
      </div>
      <MatrixFigure />
      <ClusterTable />
    </>
  );
}
