import type { GraphKind } from '../../../charts/graph.js';
import { formatRho } from '../../../charts/primitives/labels.js';
import { formatValue, pluralize } from '../../../core/text.js';
import type { Comparison, StableGraph } from '../../../study/clustering/comparison.js';
import { engine } from '../../engine/client.js';
import { refreshResult } from '../../store.js';
import { closeDetail, getMeasure } from '../../study-state.js';
import { MeasureChips, MeasureName } from '../../ui/names.js';
import { type Column, TablePanel } from '../../ui/table.js';
import { AddSetControls } from './add-sets.js';

const MAX_CLIQUES = 30;

const joinMeasureNames = (ids: readonly string[], separator = ', '): string =>
  ids.map((id) => getMeasure(id).name).join(separator);

async function removeSet(setIndex: number): Promise<void> {
  await engine.runQuery('removeSet', { setIndex });
  // The drawer refers to a set by its index.
  await refreshResult(closeDetail);
}

/** The ARQAT paper's Table 5, with the stable graphs as its last row. */
export function SetsTable({ comparison }: { comparison: Comparison }) {
  const { ruleSets, correlated, uncorrelated } = comparison;
  const sets = ruleSets.map((set, setIndex) => ({ ...set, setIndex, theta: set.uncorrelated.threshold }));
  const stable = { name: 'Stable in all', rules: '', theta: '', setIndex: -1, correlated, uncorrelated };
  return (
    <TablePanel<(typeof sets)[number] | typeof stable>
      title="Rule sets"
      caption="Measures that agree on one rule set may not on another. Those that agree on all are the safest to treat as one. Clusters include single measures."
      rows={sets.length > 1 ? [...sets, stable] : sets}
      isSelected={(row) => row === stable}
      columns={[
        {
          heading: 'Rule set',
          getValue: ({ name }) => name,
          renderCell: ({ name, setIndex }) => (
            <>
              <bdi>{name}</bdi>{' '}
              {setIndex > 0 && (
                <button type="button" class="quiet" aria-label={`Remove ${name}`} onClick={() => removeSet(setIndex)}>
                  Remove
                </button>
              )}
            </>
          ),
        },
        { heading: 'Rules', getValue: ({ rules }) => rules },
        { heading: 'CG+ edges', getValue: (set) => set.correlated.edges.length },
        { heading: 'CG+ clusters', getValue: (set) => set.correlated.clusters.length },
        {
          heading: 'θ',
          getValue: ({ theta }) => theta,
          renderCell: ({ theta }) => theta !== '' && formatValue(Number(theta), 2),
        },
        { heading: 'CG0 edges', getValue: (set) => set.uncorrelated.edges.length },
        { heading: 'CG0 clusters', getValue: (set) => set.uncorrelated.clusters.length },
      ]}
    >
      <AddSetControls />
    </TablePanel>
  );
}

type MembersRow = { members: string[] };

const membersColumn = {
  heading: 'Measures',
  getValue: ({ members }: MembersRow) => joinMeasureNames(members),
  renderCell: ({ members }: MembersRow) => <MeasureChips ids={members} />,
};

export function StableClusters({ graph, kind }: { graph: StableGraph; kind: GraphKind }) {
  const clusters = graph.clusters
    .map((members, clusterIndex) => ({
      members,
      representative: graph.representatives[clusterIndex],
      weakest: graph.weakest[clusterIndex],
    }))
    .filter(({ members }) => members.length > 1);
  const weakestColumn: Column<(typeof clusters)[number]> = {
    heading: 'Weakest pair, by mean ρ',
    getValue: ({ weakest }) =>
      weakest ? `${joinMeasureNames([weakest[0], weakest[1]], ' and ')}: ${formatRho(weakest[2])}` : '',
  };
  return (
    <TablePanel<(typeof clusters)[number]>
      title="Stable clusters"
      caption="Joined by edges that every rule set has."
      rows={clusters}
      columns={[
        {
          heading: 'Representative',
          getValue: ({ representative }) => getMeasure(representative).name,
          renderCell: ({ representative }) => <MeasureName id={representative} />,
        },
        membersColumn,
        ...(kind === 'correlated' ? [weakestColumn] : []),
      ]}
    />
  );
}

export function Cliques({ graph: { cliques }, kind }: { graph: StableGraph; kind: GraphKind }) {
  const relation = kind === 'correlated' ? 'agrees' : 'is uncorrelated';
  const truncationNote =
    cliques.length > MAX_CLIQUES
      ? ` These are the largest ${MAX_CLIQUES} of ${pluralize(cliques.length, 'subgraph')}.`
      : '';
  return (
    <TablePanel
      title="Complete subgraphs"
      caption={`Within each, every pair ${relation} on every rule set.${truncationNote}`}
      rows={cliques.slice(0, MAX_CLIQUES).map((members) => ({ members }))}
      columns={[{ heading: 'Size', getValue: ({ members }) => members.length }, membersColumn]}
    />
  );
}

export function PartialEdges({ comparison, kind }: { comparison: Comparison; kind: GraphKind }) {
  const { partial } = comparison[kind];
  const setColumns = comparison.ruleSets.map(({ name, correlation }, setIndex): Column<(typeof partial)[number]> => {
    const getRho = ({ measures }: (typeof partial)[number]) => {
      const [i, j] = measures.map((id) => correlation.measures.indexOf(id));
      return correlation.matrix[i][j];
    };
    const rhoColumn = { heading: name, getValue: getRho };
    return {
      ...rhoColumn,
      csvColumns: [
        rhoColumn,
        { heading: `${name}: is an edge`, getValue: ({ holdsIn }) => (holdsIn.includes(setIndex) ? 'yes' : 'no') },
      ],
      renderCell: (edge) =>
        edge.holdsIn.includes(setIndex) ? <b>✓ {formatRho(getRho(edge), 3)}</b> : formatRho(getRho(edge), 3),
    };
  });
  return (
    <TablePanel
      title="Edges in only some rule sets"
      caption={`${pluralize(partial.length, 'pair')} whose relation depends on the rules. Each value is ρ, ticked where it is an edge.`}
      rows={partial.toSorted((a, b) => b.holdsIn.length - a.holdsIn.length)}
      columns={[{ heading: 'Pair', getValue: ({ measures }) => joinMeasureNames(measures, ' and ') }, ...setColumns]}
    />
  );
}
