import { pluralize } from '../core/text.js';
import { type Condition, conditionText, getConditionColumn } from '../data/condition.js';
import type { Rule } from '../rules/rule-set.js';
import { type ClassHistogram, type HistogramCell, spreadCells } from '../study/distribution/attribute-bins.js';
import type { BinnedAxis } from '../study/distribution/bin-column.js';
import { findConditions, getCoveredRanges } from './covered-ranges.js';
import { getEdgeRange } from './histogram.js';
import {
  type Axis,
  computePanelGrid,
  createFrame,
  type Frame,
  getFiniteRange,
  layOutPanels,
  type Range,
  type Scale,
  TICK_STYLE,
} from './primitives/frame.js';
import { drawLabel } from './primitives/labels.js';
import { createBoxKey, drawLegend, type LegendKey } from './primitives/legend.js';
import {
  type Attributes,
  type Chart,
  type ChartSize,
  type Child,
  clamp,
  createChart,
  createElement,
  createGroup,
  createTooltip,
  drawLine,
  drawRectangle,
  formatPath,
} from './primitives/svg.js';
import { colour, getSeriesColour } from './primitives/theme.js';

/** Above this number of classes, all but the rule's class are drawn as one layer. */
const MAX_CLASS_LAYERS = 4;

const MISSING_BIN_WIDTH = 48;

const COVERED_STYLE = { fill: colour.foreground, 'fill-opacity': 0.07 };
const BOUND_STYLE = { stroke: colour.foreground, 'stroke-width': 1.5 };
const CLOSED_BOX_STYLE = { fill: 'none', stroke: colour.foreground, 'stroke-dasharray': '3 3' };

interface Layer {
  name: string;
  paint: string;
  isTarget: boolean;
  hasCell(cell: readonly number[]): boolean;
}

/** Returns a layer per class in drawing order, with the rule's class last. */
function createLayers(rule: Rule, classes: readonly string[]): Layer[] {
  const targetIndex = classes.findIndex((name) =>
    rule.consequent.some(
      (condition) => name === (condition.kind === 'equals' ? condition.value : conditionText(condition)),
    ),
  );
  const createLayer = (index: number): Layer => ({
    name: classes[index],
    paint: getSeriesColour(classes.length > MAX_CLASS_LAYERS ? 0 : index),
    isTarget: index === targetIndex,
    hasCell: ([classIndex]) => classIndex === index,
  });
  const others: Layer[] =
    classes.length > MAX_CLASS_LAYERS
      ? [
          {
            name: 'other classes',
            paint: getSeriesColour(1),
            isTarget: false,
            hasCell: ([classIndex]) => classIndex !== targetIndex,
          },
        ]
      : [...classes.keys()].filter((index) => index !== targetIndex).map(createLayer);
  return targetIndex < 0 ? others : [...others, createLayer(targetIndex)];
}

const createLayerKeys = (layers: readonly Layer[], getStyle: (layer: Layer) => Attributes): LegendKey[] =>
  layers
    .toReversed()
    .map((layer) => createBoxKey(layer.isTarget ? `${layer.name} (consequent)` : layer.name, getStyle(layer)));

function createAttributeAxis(rule: Rule, axis: BinnedAxis): Axis {
  const domain = getFiniteRange([...getEdgeRange(axis.edges), ...getCoveredRanges(rule.antecedent, axis).flat()]);
  return { domain, categories: axis.categories, hasPeriods: axis.times !== undefined, inset: 5 };
}

/** Scales `range` to pixels. An unbounded end maps to the corresponding end of `edges`. */
const scaleRange = (range: Range, scale: Scale, edges: Range): number[] =>
  range.map((value, end) => (Number.isFinite(value) ? scale(value) : edges[end]));

function formatBinningNote({ minCellCount }: ClassHistogram): string | false {
  return (
    minCellCount > 1 &&
    `Rows are binned into cells of at least ${minCellCount}, so some may appear on the wrong side of a bound.`
  );
}

const createBoundKeys = (rule: Rule) => [
  createBoxKey('rule bounds', { ...COVERED_STYLE, ...BOUND_STYLE }),
  rule.box && createBoxKey('closed box', CLOSED_BOX_STYLE),
];

const getOutlineStyle = ({ paint, isTarget }: Layer): Attributes => ({
  fill: paint,
  'fill-opacity': isTarget ? 0.55 : 0.12,
  stroke: paint,
  'stroke-width': 1.25,
});

/** Draws the rows with no value as a separate bin to the right of `plot`. `counts` has one entry for each layer. */
function drawMissingBin(layers: readonly Layer[], counts: readonly number[], plot: Frame, isCovered: boolean): Child {
  const [left, right] = [plot.right + 14, plot.right + MISSING_BIN_WIDTH + 6];
  return [
    isCovered && drawRectangle([left, plot.top - 4], [right, plot.bottom], { ...COVERED_STYLE, ...BOUND_STYLE }),
    layers.map((layer, index) => {
      const tooltip = createTooltip(`${layer.name}: ${pluralize(counts[index], 'row')} with no value`);
      return drawRectangle(
        [left + 8, plot.y(counts[index])],
        [right - 8, plot.bottom],
        getOutlineStyle(layer),
        tooltip,
      );
    }),
    drawLine([left, plot.bottom], [right, plot.bottom], { stroke: colour.axis, 'stroke-width': 1.5 }),
    drawLabel([(left + right) / 2, plot.bottom + 13], 'missing', { ...TICK_STYLE, anchor: 'middle' }),
  ];
}

function drawAttributePanel(rule: Rule, histogram: ClassHistogram, width: number): Chart {
  const { x: axis, cells } = histogram;
  const layers = createLayers(rule, histogram.classes);
  const heights = layers.map(({ hasCell }) => spreadCells(cells.filter(hasCell), axis.edges.length - 1));
  const conditions = findConditions(rule.antecedent, axis);
  const coversMissing = conditions.some(({ kind }) => kind === 'missing');
  const missingCounts = layers.map(({ hasCell }) =>
    (axis.missingCounts ?? []).reduce((sum, count, classIndex) => sum + (hasCell([classIndex]) ? count : 0), 0),
  );
  const hasMissingBin = axis.missingCounts !== undefined || coversMissing;
  const height = clamp(0.45 * width, 135, 190);
  const countAxis: Axis = {
    domain: [0, Math.max(1, ...heights.flat(), ...missingCounts)],
    integerTicks: true,
    nice: true,
  };
  const plotWidth = width - (hasMissingBin ? MISSING_BIN_WIDTH : 0);
  const plot = createFrame(createAttributeAxis(rule, axis), countAxis, plotWidth, height, 18);
  const outlines = layers.map((layer, index) => {
    const steps = heights[index].flatMap((rows, bin) =>
      [bin, bin + 1].map((edge) => plot.toPoint(axis.edges[edge], rows)),
    );
    const [low, high] = getEdgeRange(axis.edges);
    const d = formatPath([plot.toPoint(low, 0), ...steps, plot.toPoint(high, 0)]);
    return createElement('path', { d, ...getOutlineStyle(layer) }, createTooltip(layer.name));
  });
  const drawBoundLines = (ranges: Range[], paint: Attributes): Child =>
    ranges
      .flat()
      .filter(Number.isFinite)
      .map((value) => drawLine([plot.x(value), plot.top], [plot.x(value), plot.bottom], paint));
  const ranges = getCoveredRanges(rule.antecedent, axis);
  const coveredAreas = ranges.map((range) => {
    const [left, right] = scaleRange(range, plot.x, [plot.left, plot.right]);
    return drawRectangle([left, plot.top], [right, plot.bottom], COVERED_STYLE);
  });
  return createChart(
    width,
    height,
    '',
    plot.axes,
    drawLabel([0, 8], conditions.map(conditionText).join(' and ') || axis.name, {
      bold: conditions.length > 0,
      maxWidth: width,
    }),
    conditions.length > 0 && coveredAreas,
    outlines,
    hasMissingBin && drawMissingBin(layers, missingCounts, plot, coversMissing),
    drawLine([plot.left, plot.bottom], [plot.right, plot.bottom], { stroke: colour.axis, 'stroke-width': 1.5 }),
    drawBoundLines(getCoveredRanges(rule.box, axis), CLOSED_BOX_STYLE),
    drawBoundLines(ranges, BOUND_STYLE),
  );
}

/** Draws the bounds of `rule` over the class histograms of each attribute. */
export function drawRuleBounds(rule: Rule, histograms: readonly ClassHistogram[], { width }: ChartSize): Chart {
  const grid = computePanelGrid(histograms.length, width, 260);
  // The legend is first, since many panels would push it out of the viewport.
  const legend = drawLegend(0, width, [
    ...createLayerKeys(createLayers(rule, histograms[0].classes), getOutlineStyle),
    ...createBoundKeys(rule),
  ]);
  const panels = layOutPanels(
    histograms.map((histogram) => drawAttributePanel(rule, histogram, grid.width)),
    grid.columns,
    legend.height + 6,
  );
  const bottom = legend.height + panels.height;
  const footnote = drawLegend(bottom, width, [], 'The y axis is the row count.', formatBinningNote(histograms[0]));
  return createChart(
    width,
    bottom + footnote.height,
    `The bounds of ${rule.text}`,
    legend.node,
    panels.node,
    footnote.node,
  );
}

type PairHistogram = Required<ClassHistogram>;

/** Draws a dot per cell, for cells smaller than a dot. */
function drawDots({ x, y, cells }: PairHistogram, { hasCell, paint }: Layer, plot: Frame): Child {
  const getBinCentre = (edges: number[], bin: number) => (edges[bin] + edges[bin + 1]) / 2;
  const d = cells
    .filter(hasCell)
    .map(
      ([, , xBin, , yBin]) =>
        `${formatPath([plot.toPoint(getBinCentre(x.edges, xBin), getBinCentre(y.edges, yBin))])}h.01`,
    )
    .join('');
  const size = clamp(110 / Math.sqrt(cells.length), 2.5, 6.5);
  const stroke = { stroke: paint, 'stroke-width': size, 'stroke-linecap': 'round', 'stroke-opacity': 0.8 };
  return createElement('path', { d, fill: 'none', ...stroke });
}

/** Draws a rectangle per cell, shaded by row density. */
function drawTiles({ x, y, cells }: PairHistogram, { hasCell, paint }: Layer, plot: Frame): Child {
  const getCorner = (xBin: number, yBin: number) => plot.toPoint(x.edges[xBin], y.edges[yBin]);
  const getDensity = ([, rows, left, right, bottom, top]: HistogramCell) => rows / (right - left) / (top - bottom);
  const layerCells = cells.filter(hasCell);
  const [, maxDensity] = getFiniteRange(layerCells.map(getDensity));
  return layerCells.toReversed().map((cell) => {
    const [, rows, left, right, bottom, top] = cell;
    const shade = { fill: paint, 'fill-opacity': 0.04 + 0.8 * (getDensity(cell) / maxDensity) ** 0.8 };
    return drawRectangle(getCorner(left, bottom), getCorner(right, top), shade, createTooltip(pluralize(rows, 'row')));
  });
}

function drawBoxPanel(
  rule: Rule,
  { x, y }: PairHistogram,
  width: number,
  drawData: (plot: Frame) => Child,
  heading?: string,
): Chart {
  const height = clamp(0.8 * width, 220, 420);
  const plot = createFrame(
    { ...createAttributeAxis(rule, x), title: x.name },
    { ...createAttributeAxis(rule, y), title: y.name },
    width,
    height,
  );
  const drawBox = (conditions: readonly Condition[], paint: Attributes): Child =>
    getCoveredRanges(conditions, x).flatMap((xRange) =>
      getCoveredRanges(conditions, y).map((yRange) => {
        const [left, right] = scaleRange(xRange, plot.x, [plot.left, plot.right]);
        const [bottom, top] = scaleRange(yRange, plot.y, [plot.bottom, plot.top]);
        return drawRectangle([left - 0.5, bottom + 0.5], [right + 0.5, top - 0.5], {
          ...paint,
          'pointer-events': 'none',
        });
      }),
    );
  const top = heading === undefined ? 0 : 20;
  return createChart(
    width,
    top + height,
    '',
    heading && drawLabel([0, 9], heading, { bold: true, maxWidth: width }),
    createGroup(
      { transform: `translate(0,${top})` },
      plot.axes,
      heading === undefined && drawBox(rule.antecedent, COVERED_STYLE),
      drawData(plot),
      rule.box && drawBox(rule.box, CLOSED_BOX_STYLE),
      drawBox(rule.antecedent, { fill: 'none', ...BOUND_STYLE }),
    ),
  );
}

/** Draws the box of `rule` over the data on two attributes. Coarse cells would overlap, so each class gets a panel. */
export function drawRuleBox(rule: Rule, histogram: ClassHistogram, { width }: ChartSize): Chart {
  const pairHistogram = { ...histogram, y: histogram.y ?? histogram.x };
  const { x, y, omittedRowCount, minCellCount } = pairHistogram;
  const layers = createLayers(rule, histogram.classes);
  const isCoarse = minCellCount > 1 || x.categories !== undefined || y.categories !== undefined;
  const grid = computePanelGrid(isCoarse ? layers.length : 1, width, 210);
  const charts = isCoarse
    ? layers
        .toReversed()
        .map((layer) =>
          drawBoxPanel(rule, pairHistogram, grid.width, (plot) => drawTiles(pairHistogram, layer, plot), layer.name),
        )
    : [drawBoxPanel(rule, pairHistogram, width, (plot) => layers.map((layer) => drawDots(pairHistogram, layer, plot)))];
  const panels = layOutPanels(charts, grid.columns);
  const otherConditions = rule.antecedent.filter(
    (condition) => condition.kind === 'missing' || ![x.name, y.name].includes(getConditionColumn(condition) ?? ''),
  );
  const legend = drawLegend(
    panels.height - 6,
    width,
    [...createLayerKeys(layers, ({ paint }) => ({ fill: paint })), ...createBoundKeys(rule)],
    otherConditions.length > 0 && `The antecedent also includes ${otherConditions.map(conditionText).join(' and ')}.`,
    isCoarse && 'Colour intensity shows row density.',
    formatBinningNote(histogram),
    omittedRowCount > 0 &&
      `Not drawn: ${pluralize(omittedRowCount, 'row')} with a missing value${minCellCount > 1 ? ' or in a suppressed cell' : ''}.`,
  );
  const description = `The box of ${rule.text} on ${x.name} and ${y.name}`;
  return createChart(width, panels.height - 6 + legend.height, description, panels.node, legend.node);
}
