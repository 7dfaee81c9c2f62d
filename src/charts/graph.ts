import { polygonHull } from 'd3-polygon';
import { formatValue, pluralize } from '../core/text.js';
import type { Edge, Graph } from '../study/clustering/graph.js';
import { type Box, getCentre, getCorners, layOutRows } from './primitives/boxes.js';
import { TICK_STYLE } from './primitives/frame.js';
import { createNameLookup, drawLabel, drawPill, formatRho, measurePill } from './primitives/labels.js';
import { createBoxKey, createLineKey, drawLegend } from './primitives/legend.js';
import { getMaxNodeWidth, type Link, layOutNetwork } from './primitives/network-layout.js';
import {
  type Attributes,
  type Chart,
  type Child,
  clamp,
  createChart,
  createElement,
  createGroup,
  createTooltip,
  drawLine,
  formatPath,
  type MeasureLabel,
  type MeasurePair,
  type Point,
} from './primitives/svg.js';
import { colour, getSeriesColour } from './primitives/theme.js';

export type GraphKind = 'correlated' | 'uncorrelated';

export interface GraphChartOptions {
  /** In a comparison, the index of the graph's rule set, which its marks carry. */
  setIndex?: number;
  width: number;
  /** CG+ or CG0. */
  kind: GraphKind;
  /** A layout shared with other graphs, computed for this `width`. Default: the layout of this graph alone. */
  layout?: GraphLayout;
  /** Measures that are constant on the rules, and so have no correlation. */
  constant?: readonly string[];
  selected?: MeasurePair;
  /** The series colour index of each cluster. Default: the cluster's index. */
  colours?: readonly number[];
}

const POSITIVE_EDGE = { stroke: colour.muted };
const NEGATIVE_EDGE = { stroke: colour.negative, 'stroke-dasharray': '5 3' };
const SELECTED_EDGE = { stroke: colour.accent, 'stroke-width': 3.5, 'stroke-opacity': 1 };
const REPRESENTATIVE_NODE = { fill: colour.foreground, stroke: colour.foreground };
const CONSTANT_NODE = { fill: colour.surface, stroke: colour.axis, 'stroke-dasharray': '2 2' };

const computeHull = (boxes: readonly Box[]) => polygonHull(boxes.flatMap((box) => getCorners(box, -4))) as Point[];

/** Draws the union of `shapes`, polygons and segments, as a rounded region that extends `margin` pixels beyond them. */
function drawRegion(shapes: readonly Point[][], margin: number, paint: string): Child {
  const d = shapes.map((points) => `${formatPath(points)}z`).join('');
  const rounded = { 'stroke-width': 2 * margin, 'stroke-linejoin': 'round' };
  return createElement('path', { d, fill: paint, stroke: paint, ...rounded, opacity: 0.2 });
}

/** Draws a correlation graph: a node for each measure, with clusters shaded and representatives filled. */
export function drawGraphChart(measures: readonly MeasureLabel[], graph: Graph, options: GraphChartOptions): Chart {
  const { width, kind, constant = [], selected, layout = layOutGraphs(measures, [graph], width) } = options;
  const setAttribute = options.setIndex !== undefined && { 'data-set': options.setIndex };
  const getName = createNameLookup(measures);
  const getClusterColour = (cluster: number) => getSeriesColour(options.colours?.[cluster] ?? cluster);
  const getBox = (id: string) => layout.boxes.get(id) as Box;
  const getEndpoints = ([a, b]: Edge) => [getCentre(getBox(a)), getCentre(getBox(b))];
  const clusters = graph.clusters.filter((members) => members.length > 1);
  const clusterIndexById = new Map(clusters.flatMap((members, index) => members.map((id) => [id, index])));
  const regions = clusters.map((members, index) => {
    if (!options.layout) return drawRegion([computeHull(members.map(getBox))], 13, getClusterColour(index));
    // On a shared layout, a hull could enclose a non-member, so the region follows the cluster's edges.
    const segments = graph.edges.filter(([id]) => clusterIndexById.get(id) === index).map(getEndpoints);
    return drawRegion([...members.map((id) => computeHull([getBox(id)])), ...segments], 9, getClusterColour(index));
  });
  // In CG0 the sign of ρ is noise.
  const isNegative = (rho: number) => kind === 'correlated' && rho < 0;
  const drawEdges = (predicate: (edge: Edge) => boolean | undefined, paint: Attributes): Child => {
    const d = graph.edges.reduce((data, edge) => (predicate(edge) ? data + formatPath(getEndpoints(edge)) : data), '');
    return d && createElement('path', { d, ...paint });
  };
  // Edges are batched into a few paths for speed. Each also has an invisible line as its pointer target.
  const pointerTargets = graph.edges.map((edge) => {
    const [x, y, rho] = edge;
    const [from, to] = getEndpoints(edge);
    return drawLine(
      from,
      to,
      { 'data-x': x, 'data-y': y, ...setAttribute },
      createTooltip(`${getName(x)} and ${getName(y)}: ρ = ${formatRho(rho)}`),
    );
  });
  const nodes = measures.map(({ id, name }) => {
    const cluster = clusterIndexById.get(id);
    const isRepresentative = cluster !== undefined && graph.representatives.includes(id);
    const memberStyle = cluster === undefined ? {} : { stroke: getClusterColour(cluster), 'stroke-width': 1.4 };
    const paint = {
      ...(isRepresentative ? REPRESENTATIVE_NODE : constant.includes(id) ? CONSTANT_NODE : memberStyle),
      ...(selected?.includes(id) && { stroke: colour.accent, 'stroke-width': 2.5 }),
    };
    return createGroup(
      { 'data-measure': id, ...setAttribute },
      drawPill(getBox(id), name, paint, isRepresentative ? colour.surface : undefined),
    );
  });
  const threshold = formatValue(graph.threshold);
  const legend = drawLegend(layout.height + 10, width, [
    createLineKey(kind === 'correlated' ? `ρ ≥ ${threshold}` : `|ρ| ≤ ${threshold}`, POSITIVE_EDGE),
    graph.edges.some(([, , rho]) => isNegative(rho)) && createLineKey(`ρ ≤ −${threshold}`, NEGATIVE_EDGE),
    createBoxKey('cluster', { fill: getSeriesColour(0), 'fill-opacity': 0.25 }),
    createBoxKey('representative', REPRESENTATIVE_NODE),
    constant.length > 0 && createBoxKey('constant', CONSTANT_NODE),
  ]);
  return createChart(
    width,
    layout.height + 10 + legend.height,
    `Graph of ${kind} measures: ${pluralize(graph.edges.length, 'edge')} and ${pluralize(graph.clusters.length, 'cluster')}`,
    createGroup({}, regions),
    createGroup(
      { fill: 'none', 'stroke-width': 1.2, 'stroke-opacity': clamp(5 / Math.sqrt(pointerTargets.length), 0.25, 0.8) },
      drawEdges(([, , rho]) => !isNegative(rho), POSITIVE_EDGE),
      drawEdges(([, , rho]) => isNegative(rho), { ...NEGATIVE_EDGE, 'stroke-opacity': 0.85 }),
      drawEdges(([x, y]) => selected?.includes(x) && selected.includes(y), SELECTED_EDGE),
    ),
    createGroup({ 'stroke-width': 8, 'pointer-events': 'stroke' }, pointerTargets),
    createGroup({}, nodes),
    layout.isolatedTop !== undefined &&
      drawLabel(
        [1, layout.isolatedTop + 12],
        options.layout ? 'Isolated in every graph' : 'Isolated measures',
        TICK_STYLE,
      ),
    legend.node,
  );
}

/** The position of each measure in a graph. */
export interface GraphLayout {
  boxes: Map<string, Box>;
  height: number;
  /** The y coordinate of the rows of isolated measures, if there are any. */
  isolatedTop?: number;
}

/** Computes one layout of `measures` for all `graphs`, so that they can be compared. */
export function layOutGraphs(measures: readonly MeasureLabel[], graphs: readonly Graph[], width: number): GraphLayout {
  const nodeById = new Map(measures.map(({ id }, node) => [id, node]));
  const pairs = new Map<string, Link & { graphs: number }>();
  for (const [a, b, rho] of graphs.flatMap(({ edges }) => edges)) {
    const [from, to] = [a, b].map((id) => nodeById.get(id) as number).sort((x, y) => x - y);
    const count = (pairs.get(`${from},${to}`)?.graphs ?? 0) + 1;
    // A link is shorter for a higher |ρ|, and for an edge that more of the graphs have.
    const length =
      (0.7 + Math.min(0.4, 3 * (1 - Math.abs(rho)))) * (1 + (0.8 * (graphs.length - count)) / graphs.length);
    pairs.set(`${from},${to}`, { from, to, length, graphs: count });
  }
  const extents = measures.map(({ name }) => measurePill(name, getMaxNodeWidth(width)));
  const network = layOutNetwork(extents, [...pairs.values()], width);
  const boxes = new Map([...network.boxes].map(([node, box]) => [measures[node].id, box]));
  const isolatedNodes = [...measures.keys()].filter((node) => !network.boxes.has(node));
  if (isolatedNodes.length === 0) return { boxes, height: network.height };
  const isolatedTop = network.height + (network.height > 0 ? 10 : 0);
  const rows = layOutRows(
    isolatedNodes.map((node) => extents[node]),
    isolatedTop + 24,
    width,
    6,
  );
  for (const [index, box] of rows.entries()) boxes.set(measures[isolatedNodes[index]].id, box);
  const last = rows[rows.length - 1];
  return { boxes, height: last.y + last.height / 2 + 1, isolatedTop };
}
