import { useMemo } from 'preact/hooks';
import { compareAtThresholds } from '../../../api/views/clusters.js';
import { drawComparisonChart } from '../../../charts/comparison.js';
import { quoteList } from '../../../core/text.js';
import type { Comparison } from '../../../study/clustering/comparison.js';
import type { QueryOutput } from '../../engine/queries.js';
import { useQuery } from '../../engine/use-query.js';
import { activeSet, customTheta, method, openDetail, study, tau } from '../../study-state.js';
import { Figure } from '../../ui/figure.js';
import { GraphKindControl, graphKind, ThresholdControls } from '../../ui/graph-controls.js';
import { EmptyState, QueryResult } from '../../ui/status.js';
import { useDebounced } from '../../ui/use-debounced.js';
import { Cliques, PartialEdges, SetsTable, StableClusters } from './tables.js';

const TABLE_DEBOUNCE_MILLISECONDS = 150;

/** These tables are slow to render, so `comparison` is debounced. The graphs are not. */
function ComparisonTables({ comparison: latest }: { comparison: Comparison }) {
  const comparison = useDebounced(latest, TABLE_DEBOUNCE_MILLISECONDS);
  const kind = graphKind.value;
  const tables = useMemo(() => {
    const graph = comparison[kind];
    return (
      <>
        {graph.edges.length > 0 ? (
          <>
            <StableClusters graph={graph} kind={kind} />
            <Cliques graph={graph} kind={kind} />
          </>
        ) : (
          <EmptyState>No edge of this graph holds in every rule set.</EmptyState>
        )}
        {graph.partial.length > 0 && <PartialEdges comparison={comparison} kind={kind} />}
      </>
    );
  }, [comparison, kind]);
  return (
    <div class="query-result" aria-busy={comparison !== latest}>
      {tables}
    </div>
  );
}

function ComparisonGraphs({ comparison }: { comparison: Comparison }) {
  const kind = graphKind.value;
  const tooFewNames = comparison.ruleSets.filter(({ correlation }) => correlation.tooFew).map(({ name }) => name);
  return (
    <>
      {tooFewNames.length > 0 && (
        <p class="notice">
          The rules of {quoteList(tooFewNames)} are too few, or too alike, to correlate measures, so no edge can be
          stable.
        </p>
      )}
      <ThresholdControls />
      <Figure
        title="Graphs side by side"
        caption="Each measure has the same position in every graph, so only the edges and the clusters differ."
        controls={<GraphKindControl />}
        draw={(width) => drawComparisonChart(study.value.measures, comparison, { width, kind })}
        dependencies={[comparison, kind]}
        onMarkClick={openDetail}
      />
      <ComparisonTables comparison={comparison} />
    </>
  );
}

function ComparisonResult({ sets }: { sets: QueryOutput<'correlateSets'> }) {
  const thresholds = { tau: tau.value, theta: customTheta.value };
  const comparison = useMemo(
    () => compareAtThresholds(activeSet.value, sets, thresholds),
    [sets, thresholds.tau, thresholds.theta],
  );
  return (
    <>
      <SetsTable comparison={comparison} />
      {sets.length > 1 ? (
        <ComparisonGraphs comparison={comparison} />
      ) : (
        <EmptyState>Add a rule set or a sample to see which measures agree on both.</EmptyState>
      )}
    </>
  );
}

export function CompareView() {
  const query = useQuery('correlateSets', { method: method.value });
  return <QueryResult query={query}>{(sets) => <ComparisonResult sets={sets} />}</QueryResult>;
}
