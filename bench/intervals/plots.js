// Draws the experiment with the chart primitives of src/, so this file is bundled before it runs.
import { computePanelGrid, createFrame, getFiniteRange, layOutPanels } from '../../src/charts/primitives/frame.js';
import { drawLabel } from '../../src/charts/primitives/labels.js';
import { createLineKey, drawLegend } from '../../src/charts/primitives/legend.js';
import {
  createChart,
  createElement,
  createGroup,
  drawCircle,
  formatPath,
  formatTranslate,
  serializeSvg,
} from '../../src/charts/primitives/svg.js';
import { getSeriesColour } from '../../src/charts/primitives/theme.js';

const WIDTH = 860;
const HEIGHT = 250;
const HEADING_HEIGHT = 20;

/** The first series is wider, so that it stays visible where another overlaps it. */
const getStroke = (index) => ({ stroke: getSeriesColour(index), 'stroke-width': index === 0 ? 4 : 2 });

function drawPanel({ name, points }, xTitle, { title, series }, width) {
  // A logarithmic axis cannot show 0.
  const lines = series.map((key) => points.filter((point) => point[key] > 0).map((point) => [point.x, point[key]]));
  const plot = createFrame(
    { domain: getFiniteRange(points.map(({ x }) => x)), title: xTitle, integerTicks: true, inset: 6 },
    { domain: getFiniteRange(lines.flat().map(([, y]) => y)), title, log: true, inset: 6 },
    width,
    HEIGHT - HEADING_HEIGHT,
  );
  const marks = lines.map((line, index) => {
    const positions = line.map(([x, y]) => plot.toPoint(x, y));
    return [
      createElement('path', { d: formatPath(positions), fill: 'none', ...getStroke(index) }),
      positions.map((position) => drawCircle(position, index === 0 ? 4 : 2.5, { fill: getSeriesColour(index) })),
    ];
  });
  return createChart(
    width,
    HEIGHT,
    name,
    drawLabel([0, 8], name, { bold: true }),
    createGroup({ transform: formatTranslate(0, HEADING_HEIGHT) }, plot.axes, marks),
  );
}

/** Returns an SVG document with a column per data set and a row per entry of `rows` (an axis title and its series). */
export function drawFigure(description, dataSets, xTitle, rows) {
  const grid = computePanelGrid(dataSets.length, WIDTH, 200);
  const nodes = [];
  let top = 0;
  for (const row of rows) {
    const charts = dataSets.map((dataSet) => drawPanel(dataSet, xTitle, row, grid.width));
    const block = layOutPanels(charts, grid.columns, top);
    const keys = row.series.map((text, index) => createLineKey(text, getStroke(index)));
    const key = drawLegend(top + block.height - 6, WIDTH, keys);
    nodes.push(block.node, key.node);
    top += block.height + key.height + 12;
  }
  return serializeSvg(createChart(WIDTH, top - 16, description, nodes));
}
