import { pluralize } from '../core/text.js';
import type { Comparison } from '../study/clustering/comparison.js';
import type { Graph } from '../study/clustering/graph.js';
import { drawGraphChart, type GraphKind, layOutGraphs } from './graph.js';
import { computePanelGrid, layOutPanels } from './primitives/frame.js';
import { drawLabel } from './primitives/labels.js';
import {
  type Chart,
  createChart,
  createGroup,
  drawLine,
  formatTranslate,
  type MeasureLabel,
} from './primitives/svg.js';
import { colour } from './primitives/theme.js';

const HEADING_HEIGHT = 42;

/**
 * Returns each cluster's colour index: that of the largest stable cluster it contains, so colours match across graphs.
 */
function assignColours({ clusters }: Graph, stable: Graph): number[] {
  const stableClusters = stable.clusters.filter((members) => members.length > 1);
  const inherited = clusters.map((members) => stableClusters.findIndex(([id]) => members.includes(id)));
  let nextColour = stableClusters.length;
  return inherited.map((stableIndex) => (stableIndex < 0 ? nextColour++ : stableIndex));
}

/** Draws the stable graph and each rule set's graph, side by side on one layout. */
export function drawComparisonChart(
  measures: readonly MeasureLabel[],
  comparison: Comparison,
  { width, kind }: { width: number; kind: GraphKind },
): Chart {
  const panels: { name: string; graph: Graph; constant?: string[] }[] = [
    { name: 'Stable graph: edges common to all rule sets', graph: comparison[kind] },
    ...comparison.ruleSets.map((set) => ({ name: set.name, graph: set[kind], constant: set.correlation.constant })),
  ];
  const grid = computePanelGrid(panels.length, width, 400);
  const graphs = comparison.ruleSets.map((set) => set[kind]);
  const layout = layOutGraphs(measures, graphs, grid.width);
  const charts = panels.map(({ name, graph, constant }, panelIndex) => {
    const graphChart = drawGraphChart(measures, graph, {
      width: grid.width,
      kind,
      layout,
      setIndex: panelIndex > 0 ? panelIndex - 1 : undefined,
      constant,
      colours: assignColours(graph, comparison[kind]),
    });
    const summary = `${pluralize(graph.edges.length, 'edge')}, ${pluralize(graph.clusters.length, 'cluster')}`;
    return createChart(
      grid.width,
      HEADING_HEIGHT + Number(graphChart.attributes.height) + 10,
      '',
      drawLabel([1, 9], name, { size: 13, bold: true, maxWidth: grid.width - 2 }),
      drawLabel([1, 26], summary, { fill: colour.muted }),
      drawLine([0, HEADING_HEIGHT - 6], [grid.width, HEADING_HEIGHT - 6], { stroke: colour.grid }),
      createGroup({ transform: formatTranslate(0, HEADING_HEIGHT) }, graphChart.children),
    );
  });
  const { node, height } = layOutPanels(charts, grid.columns);
  return createChart(
    width,
    height - 18,
    `Graphs of ${kind} measures in ${pluralize(graphs.length, 'rule set')}, and the stable graph`,
    node,
  );
}
