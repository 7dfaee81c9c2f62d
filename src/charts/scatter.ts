import { formatCount, pluralize } from '../core/text.js';
import type { Histogram } from '../study/distribution/distribution.js';
import type { Joint } from '../study/distribution/joint.js';
import { drawBars, getBinSpan, getEdgeRange } from './histogram.js';
import {
  computeTicks,
  createFrame,
  createScale,
  getFiniteRange,
  getXTickSpacing,
  getYTickSpacing,
  type Range,
  type Scale,
  TICK_STYLE,
} from './primitives/frame.js';
import { drawLabel, formatRho, wrapText } from './primitives/labels.js';
import { createRampKey, drawLegend, type LegendKey } from './primitives/legend.js';
import {
  type Chart,
  type ChartSize,
  type Child,
  clamp,
  createChart,
  createElement,
  createGroup,
  createTooltip,
  drawRectangle,
  formatTranslate,
  type MeasureLabel,
  type SvgNode,
} from './primitives/svg.js';
import { colour, getSignColour } from './primitives/theme.js';

const SHADE_COUNT = 7;

const getShadeOpacity = (level: number): number => 0.24 + (0.76 * level) / (SHADE_COUNT - 1);

/**
 * Draws a 2D histogram, shaded by the logarithm of each count. Cells of one shade share a path, to keep the DOM small.
 */
export function drawDensityGrid({ xEdges, yEdges, counts }: Joint, x: Scale, y: Scale, fill = colour.accent): SvgNode {
  const columns = xEdges.length - 1;
  const [, maxCount] = getFiniteRange(counts);
  const paths = Array.from({ length: SHADE_COUNT }, () => '');
  const formatBinSpans = (edges: number[], scale: Scale) =>
    edges.slice(1).map((_, bin) => getBinSpan(edges, bin, scale).map((end) => end.toFixed(1)));
  const [xSpans, ySpans] = [formatBinSpans(xEdges, x), formatBinSpans(yEdges, y)];
  for (let cell = 0; cell < counts.length; cell++) {
    if (counts[cell] === 0) continue;
    const level =
      maxCount > 1 ? Math.round(((SHADE_COUNT - 1) * Math.log(counts[cell])) / Math.log(maxCount)) : SHADE_COUNT - 1;
    const [left, right] = xSpans[cell % columns];
    const [top, bottom] = ySpans[Math.floor(cell / columns)];
    paths[level] += `M${left},${top}H${right}V${bottom}H${left}z`;
  }
  return createGroup(
    { fill, 'shape-rendering': 'crispEdges' },
    paths.map((d, level) => d && createElement('path', { d, 'fill-opacity': getShadeOpacity(level) })),
  );
}

function createDensityKey({ counts }: Joint, fill = colour.accent): LegendKey | false {
  const [, maxCount] = getFiniteRange(counts);
  const swatches = Array.from({ length: SHADE_COUNT }, (_, level) => ({
    fill,
    'fill-opacity': getShadeOpacity(level),
  }));
  return maxCount > 1 && createRampKey('rules per cell (log scale)', '1', formatCount(maxCount), swatches);
}

/** Draws the binned scatterplot of `y` against `x` over all rules. */
export function drawScatterChart(
  x: MeasureLabel,
  y: MeasureLabel,
  joint: Joint,
  { width, height = clamp(0.8 * width, 240, 460) }: ChartSize,
): Chart {
  const plot = createFrame(
    { domain: getEdgeRange(joint.xEdges), title: x.name, measure: x.id, log: joint.xLog, inset: 4 },
    { domain: getEdgeRange(joint.yEdges), title: y.name, measure: y.id, log: joint.yLog, inset: 4 },
    width,
    height,
  );
  const legend = drawLegend(
    height + 2,
    width,
    [createDensityKey(joint)],
    joint.omitted > 0 &&
      `Not drawn: ${pluralize(joint.omitted, 'rule')} with ${joint.xLog || joint.yLog ? 'a zero, ' : 'an '}infinite or undefined value.`,
  );
  const description = `Scatterplot of ${y.name} against ${x.name}`;
  return createChart(
    width,
    height + 2 + legend.height,
    description,
    plot.axes,
    drawDensityGrid(joint, plot.x, plot.y),
    legend.node,
  );
}

/** The data of the panels, by measure index. */
export interface ScatterMatrixData {
  /** Returns the joint distribution with measure `i` on the x axis and measure `j` on the y axis. */
  getJoint(i: number, j: number): Joint;
  getHistogram(i: number): Histogram;
  getRho?(i: number, j: number): number;
}

const PANEL_GAP = 6;
const MAX_PANEL_WIDTH = 230;
/** Narrower panels have no ticks. */
const MIN_WIDTH_FOR_TICKS = 64;

/** Draws scatterplots below the diagonal, histograms on it and correlations above it. */
export function drawScatterMatrix(
  measures: readonly MeasureLabel[],
  data: ScatterMatrixData,
  { width }: { width: number },
): Chart {
  const count = measures.length;
  const hasTicks = (width - 44) / count - PANEL_GAP >= MIN_WIDTH_FOR_TICKS;
  const left = hasTicks ? 44 : 1;
  const panelWidth = Math.min(MAX_PANEL_WIDTH, (width - left - 1 + PANEL_GAP) / count - PANEL_GAP);
  const panelHeight = Math.min(panelWidth, 170);
  const ranges = measures.map((_, index) => getEdgeRange(data.getHistogram(index).edges));
  const createXScale = (domain: Range) => createScale({ domain, inset: 3 }, 0, panelWidth);
  const createYScale = (domain: Range) => createScale({ domain, inset: 3 }, panelHeight, 0);
  const outline = drawRectangle([0, 0], [panelWidth, panelHeight], {
    fill: colour.surface,
    stroke: colour.grid,
    rx: 2,
  });
  let maxOmitted = 0;

  const drawHistogramPanel = (index: number): Child => {
    const { id, name } = measures[index];
    const histogram = data.getHistogram(index);
    const fontSize = panelWidth < 100 ? 10 : 12;
    const lines = wrapText(name, panelWidth - 6, 1.1 * fontSize, 2);
    const y = createScale(
      { domain: [0, Math.max(1, ...histogram.counts)] },
      panelHeight - 1,
      8 + (fontSize + 2) * lines.length,
    );
    const style = { anchor: 'middle', size: fontSize, bold: true } as const;
    return [
      outline,
      drawBars(histogram, createXScale(ranges[index]), y, colour.axis),
      createGroup(
        { 'data-measure': id },
        createTooltip(name),
        lines.map((text, row) => drawLabel([panelWidth / 2, 4 + (fontSize + 2) * (row + 0.5)], text, style)),
      ),
    ];
  };
  const drawScatterPanel = (column: number, row: number): Child => {
    const joint = data.getJoint(column, row);
    maxOmitted = Math.max(maxOmitted, joint.omitted);
    return [outline, drawDensityGrid(joint, createXScale(ranges[column]), createYScale(ranges[row]))];
  };
  const drawCorrelationPanel = (rho: number | undefined): Child => {
    if (rho === undefined) return undefined;
    const shade = { fill: getSignColour(rho), 'fill-opacity': 0.03 + 0.3 * (rho * rho || 0), rx: 2 };
    const text = Number.isNaN(rho) ? 'n/a' : `${panelWidth > 80 ? 'ρ = ' : ''}${formatRho(rho)}`;
    return [
      drawRectangle([0, 0], [panelWidth, panelHeight], shade),
      drawLabel([panelWidth / 2, panelHeight / 2], text, { anchor: 'middle', size: clamp(panelWidth / 9, 11, 16) }),
    ];
  };
  const drawTicks = (column: number, row: number): Child => {
    const [x, y] = [createXScale(ranges[column]), createYScale(ranges[row])];
    const xTicks = computeTicks({ domain: ranges[column] }, x, getXTickSpacing).map(({ value, text }) => {
      const half = getXTickSpacing(text) / 2 - 7;
      return drawLabel([clamp(x(value), half, panelWidth - half), panelHeight + 10], text, {
        ...TICK_STYLE,
        anchor: 'middle',
      });
    });
    const yTicks = computeTicks({ domain: ranges[row] }, y, getYTickSpacing).map(({ value, text }) =>
      drawLabel([-4, clamp(y(value), 5, panelHeight - 5)], text, { ...TICK_STYLE, anchor: 'end', maxWidth: left - 4 }),
    );
    return [row === count - 1 && xTicks, column === 0 && row > 0 && yTicks];
  };
  const panels = measures.map((y, row) =>
    measures.map((x, column) =>
      createGroup(
        { transform: formatTranslate(left + column * (panelWidth + PANEL_GAP), 1 + row * (panelHeight + PANEL_GAP)) },
        row === column
          ? drawHistogramPanel(row)
          : createGroup(
              { 'data-x': x.id, 'data-y': y.id },
              createTooltip(`${y.name} against ${x.name}`),
              column < row ? drawScatterPanel(column, row) : drawCorrelationPanel(data.getRho?.(column, row)),
            ),
        hasTicks && drawTicks(column, row),
      ),
    ),
  );
  const usedWidth = left + count * (panelWidth + PANEL_GAP) - PANEL_GAP + 1;
  const bottom = count * (panelHeight + PANEL_GAP) + (hasTicks ? 16 : 0);
  const footnote = drawLegend(
    bottom,
    usedWidth,
    [],
    'Colour intensity shows the rule count (log scale).',
    maxOmitted > 0 && `A panel omits up to ${pluralize(maxOmitted, 'rule')} with an infinite or undefined value.`,
  );
  const description = `Scatterplot matrix of ${measures.map(({ name }) => name).join(', ')}`;
  return createChart(Math.floor(usedWidth + 0.01), bottom + footnote.height, description, panels, footnote.node);
}
