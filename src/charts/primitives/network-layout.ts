import {
  type Box,
  computeBoundingBox,
  type Extent,
  isCrossing,
  isOverlapping,
  packBoxes,
  resolveOverlap,
} from './boxes.js';
import { getFiniteRange } from './frame.js';
import { clamp, type Point } from './svg.js';

export interface Link {
  from: number;
  to: number;
  /** The target length, relative to a mean of about 1. */
  length: number;
}

/** Spacing in pixels: between nodes, around a connected component, and between components. */
const NODE_GAP = 11;
const COMPONENT_MARGIN = 11;
const COMPONENT_GAP = 10;
/** The ratio of a component's area to that of its nodes, which keeps links visible. */
const AREA_FACTOR = 2.5;
/** Path lengths are raised to this power, so that a long chain does not compress a dense core. */
const PATH_EXPONENT = 0.8;

function computeShortestPaths(nodeCount: number, links: readonly Link[]): Float64Array[] {
  const distance = Array.from({ length: nodeCount }, (_, node) =>
    new Float64Array(nodeCount).fill(Infinity).fill(0, node, node + 1),
  );
  for (const { from, to, length } of links)
    distance[from][to] = distance[to][from] = Math.min(distance[from][to], length);
  for (let via = 0; via < nodeCount; via++) {
    const viaDistances = distance[via];
    for (const row of distance) {
      if (row[via] === Infinity) continue;
      for (let to = 0; to < nodeCount; to++) row[to] = Math.min(row[to], row[via] + viaDistances[to]);
    }
  }
  return distance;
}

/** Lengthens the links between high-degree nodes, preserving the mean length. */
function scaleLinksByDegree(nodeCount: number, links: readonly Link[]): Link[] {
  const degree = new Int32Array(nodeCount);
  for (const { from, to } of links) for (const node of [from, to]) degree[node]++;
  const factors = links.map(({ from, to }) => (degree[from] * degree[to]) ** 0.15);
  const mean = factors.reduce((sum, factor) => sum + factor, 0) / links.length;
  return links.map((link, index) => ({ ...link, length: (link.length * factors[index]) / mean }));
}

/** Embeds the nodes and scales the result to pixels, within `width` and with a landscape aspect ratio. */
function computeInitialBoxes(extents: readonly Extent[], distance: readonly Float64Array[], width: number): Box[] {
  const computeMean = (getValue: (extent: Extent) => number) =>
    extents.reduce((sum, extent) => sum + getValue(extent), 0) / extents.length;
  const meanWidth = computeMean((extent) => extent.width);
  // A large component gets more area in a wide chart.
  const areaFactor = AREA_FACTOR * clamp(Math.min(width / 650, extents.length / 12), 1, 2);
  const area =
    areaFactor * extents.length * computeMean((extent) => (Math.max(50, extent.width) + NODE_GAP) * (20 + NODE_GAP));
  const availableWidth = Math.max(1, width - meanWidth);
  const [unitX, unitY] = [meanWidth + 36, 46];
  const points = embedByStress(distance);
  const ranges = [0, 1].map((axis) => getFiniteRange(points.map((point) => point[axis])));
  const spans = ranges.map(([low, high]) => high - low);
  const isTransposed = spans[0] * unitX > 1.5 * availableWidth;
  const [xAxis, yAxis] = isTransposed ? [1, 0] : [0, 1];
  const zoom = Math.max(1, Math.sqrt(area / ((spans[xAxis] + 1) * unitX * (spans[yAxis] + 1) * unitY)));
  const spanX = Math.min(availableWidth, spans[xAxis] * unitX * zoom ** 1.4);
  const spanY = Math.max(spans[yAxis] * unitY, spans[yAxis] > 0.3 ? area / (spanX + unitX) - unitY : 0);
  const getOffset = (node: number, axis: number, span: number) =>
    spans[axis] < 1e-6 ? 0 : ((points[node][axis] - ranges[axis][0]) / spans[axis] - 0.5) * span;
  return extents.map((extent, node) => ({
    ...extent,
    x: width / 2 + getOffset(node, xAxis, spanX),
    y: getOffset(node, yAxis, spanY),
  }));
}

/** Moves `boxes` locally so that fewer links cross a non-incident node. Skips dense or large components. */
function reduceCrossings(boxes: readonly Box[], links: readonly Link[], width: number): void {
  if (links.length > 3 * boxes.length || boxes.length > 45) return;
  const isCrossingNode = ({ from, to }: Link, node: number) =>
    node !== from && node !== to && isCrossing(boxes[from], boxes[to], boxes[node]);
  for (let iteration = 0; iteration < 2; iteration++) {
    for (const [node, box] of boxes.entries()) {
      const incidentLinks = links.filter(({ from, to }) => from === node || to === node);
      const countCrossings = (): number => {
        let count = 0;
        for (const link of links) if (isCrossingNode(link, node)) count++;
        for (const link of incidentLinks)
          for (let other = 0; other < boxes.length; other++) if (isCrossingNode(link, other)) count++;
        return count;
      };
      const { x, y } = box;
      let best = { x, y, crossings: countCrossings() };
      for (let step = 0; step < 24 && best.crossings > 0; step++) {
        const radius = 11 * (1 + Math.floor(step / 8));
        box.x = clamp(x + 1.8 * radius * Math.sin((step * Math.PI) / 4), box.width / 2, width - box.width / 2);
        box.y = y + radius * Math.cos((step * Math.PI) / 4);
        if (boxes.some((other) => other !== box && isOverlapping(box, other, NODE_GAP))) continue;
        const count = countCrossings();
        if (count < best.crossings) best = { x: box.x, y: box.y, crossings: count };
      }
      [box.x, box.y] = [best.x, best.y];
    }
  }
}

function layOutComponent(extents: Extent[], distance: Float64Array[], links: Link[], width: number): Box[] {
  const boxes = computeInitialBoxes(extents, distance, width);
  const getCentreDistance = (box: Box) => Math.hypot((box.x - width / 2) / 3, box.y);
  const fixedBoxes: Box[] = [];
  for (const box of boxes.toSorted((a, b) => getCentreDistance(a) - getCentreDistance(b))) {
    resolveOverlap(box, fixedBoxes, width, NODE_GAP);
    fixedBoxes.push(box);
  }
  reduceCrossings(boxes, links, width);
  return boxes;
}

/** Returns the maximum width of a node in a network of `width` pixels. */
export const getMaxNodeWidth = (width: number): number => width - 2 * COMPONENT_MARGIN;

/**
 * Lays out a network deterministically with no overlapping nodes. Each connected component is laid out separately, and
 * packed within `width`, largest first. Isolated nodes get no box.
 */
export function layOutNetwork(
  extents: readonly Extent[],
  links: readonly Link[],
  width: number,
): { boxes: Map<number, Box>; height: number } {
  const distance = computeShortestPaths(extents.length, scaleLinksByDegree(extents.length, links));
  const nodes = [...extents.keys()];
  const components = nodes
    .map((node) => nodes.filter((other) => distance[node][other] < Infinity))
    .filter((component, node) => component.length > 1 && component[0] === node)
    .sort((a, b) => b.length - a.length);
  const layouts = components.map((component) =>
    layOutComponent(
      component.map((node) => extents[node]),
      component.map((node) => Float64Array.from(component, (other) => distance[node][other] ** PATH_EXPONENT)),
      links
        .filter(({ from }) => component.includes(from))
        .map((link) => ({ ...link, from: component.indexOf(link.from), to: component.indexOf(link.to) })),
      getMaxNodeWidth(width),
    ),
  );
  const bounds = layouts.map((component) => computeBoundingBox(component, COMPONENT_MARGIN));
  const packed = packBoxes(bounds, width, COMPONENT_GAP);
  const boxes = new Map<number, Box>();
  if (components.length === 0) return { boxes, height: 0 };
  const totalBounds = computeBoundingBox(packed);
  for (const [index, component] of components.entries()) {
    const dx = packed[index].x - bounds[index].x + (width - totalBounds.width) / 2;
    const dy = packed[index].y - bounds[index].y;
    for (const [member, box] of layouts[index].entries())
      boxes.set(component[member], { ...box, x: box.x + dx, y: box.y + dy });
  }
  return { boxes, height: totalBounds.height };
}

const ITERATION_COUNT = 60;
const GOLDEN_ANGLE = 2.39996;

/** Projects each node onto the line through the two most distant nodes (one step of FastMap). */
function projectOntoDiameter(nodeCount: number, getSquaredDistance: (a: number, b: number) => number): number[] {
  let [from, to] = [0, 0];
  for (let a = 0; a < nodeCount; a++) {
    for (let b = a + 1; b < nodeCount; b++)
      if (getSquaredDistance(a, b) > getSquaredDistance(from, to)) [from, to] = [a, b];
  }
  const span = Math.sqrt(getSquaredDistance(from, to)) || 1;
  return Array.from(
    { length: nodeCount },
    (_, node) => (getSquaredDistance(from, node) - getSquaredDistance(to, node)) / (2 * span),
  );
}

/** Centres points and rotates their principal axis onto x. */
function rotateToPrincipalAxis(xs: number[], ys: number[]): Point[] {
  const [meanX, meanY] = [xs, ys].map((values) => values.reduce((sum, value) => sum + value) / values.length);
  const points = xs.map((x, node): Point => [x - meanX, ys[node] - meanY]);
  let covariance = 0;
  let varianceDifference = 0;
  for (const [x, y] of points) {
    covariance += 2 * x * y;
    varianceDifference += x * x - y * y;
  }
  const angle = Math.atan2(covariance, varianceDifference) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return points.map(([x, y]) => [x * cos + y * sin, y * cos - x * sin]);
}

/**
 * Embeds a `distance` matrix in the plane by stress majorisation. The initial positions are a deterministic projection,
 * so similar distances give similar layouts.
 */
function embedByStress(distance: readonly Float64Array[]): Point[] {
  const nodeCount = distance.length;
  const first = projectOntoDiameter(nodeCount, (a, b) => distance[a][b] ** 2);
  const second = projectOntoDiameter(nodeCount, (a, b) =>
    Math.max(0, distance[a][b] ** 2 - (first[a] - first[b]) ** 2),
  );
  // The offset separates nodes that project to the same point.
  const xs = first.map((x, node) => x + 0.05 * Math.cos(GOLDEN_ANGLE * node));
  const ys = second.map((y, node) => y + 0.05 * Math.sin(GOLDEN_ANGLE * node));
  for (let iteration = 0; iteration < ITERATION_COUNT; iteration++) {
    for (let node = 0; node < nodeCount; node++) {
      let x = 0;
      let y = 0;
      let total = 0;
      for (let other = 0; other < nodeCount; other++) {
        if (other === node) continue;
        const targetDistance = distance[node][other];
        const dx = xs[node] - xs[other];
        const dy = ys[node] - ys[other];
        const ratio = targetDistance / (Math.sqrt(dx * dx + dy * dy) || 1);
        const weight = 1 / (targetDistance * targetDistance);
        x += weight * (xs[other] + dx * ratio);
        y += weight * (ys[other] + dy * ratio);
        total += weight;
      }
      xs[node] = x / total;
      ys[node] = y / total;
    }
  }
  return rotateToPrincipalAxis(xs, ys);
}
