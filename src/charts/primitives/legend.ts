import { drawLabel, estimateTextWidth, wrapText } from './labels.js';
import {
  type Attributes,
  type Child,
  createGroup,
  drawCircle,
  drawLine,
  drawRectangle,
  formatTranslate,
  SMALL_FONT_SIZE,
  type SvgNode,
} from './svg.js';
import { colour } from './theme.js';

/** A legend entry: a sample mark, drawn from x = 0 and centred on y = 0, and its caption. */
export interface LegendKey {
  mark: Child;
  markWidth: number;
  text: string;
}

/** A group of marks and its height in pixels. */
export interface Block {
  node: SvgNode;
  height: number;
}

const ROW_HEIGHT = 18;
const CAPTION_STYLE = { size: SMALL_FONT_SIZE, fill: colour.muted };

export const createLineKey = (text: string, attributes: Attributes): LegendKey => ({
  mark: drawLine([0, 0], [20, 0], { 'stroke-width': 2, ...attributes }),
  markWidth: 20,
  text,
});

export const createBoxKey = (text: string, attributes: Attributes): LegendKey => ({
  mark: drawRectangle([0, -5.5], [11, 5.5], { rx: 2, ...attributes }),
  markWidth: 11,
  text,
});

export const createDotKey = (text: string, attributes: Attributes): LegendKey => ({
  mark: drawCircle([5, 0], 4, attributes),
  markWidth: 10,
  text,
});

/** Creates a colour ramp: `text`, then `swatches` between the labels `low` and `high`. */
export function createRampKey(text: string, low: string, high: string, swatches: readonly Attributes[]): LegendKey {
  const prefix = `${text}: ${low}`;
  const start = estimateTextWidth(prefix, SMALL_FONT_SIZE) + 4;
  const end = start + 10 * swatches.length;
  const mark = [
    drawLabel([start - 4, 0], prefix, { ...CAPTION_STYLE, anchor: 'end' }),
    swatches.map((paint, index) => drawRectangle([start + 10 * index, -5], [start + 10 * index + 10, 5], paint)),
    drawLabel([end + 4, 0], high, CAPTION_STYLE),
  ];
  return { mark, markWidth: end + 3 + estimateTextWidth(high, SMALL_FONT_SIZE), text: '' };
}

/** Draws `keys` in rows from `top` down, followed by `notes` as a footnote. */
export function drawLegend(
  top: number,
  width: number,
  keys: readonly (LegendKey | false | undefined)[],
  ...notes: (string | false | undefined)[]
): Block {
  const marks: Child[] = [];
  let rowCount = 0;
  let x = Infinity;
  for (const key of keys) {
    if (!key) continue;
    const start = key.markWidth + 5;
    const size = start + estimateTextWidth(key.text, SMALL_FONT_SIZE);
    if (x + size > width) [x, rowCount] = [0, rowCount + 1];
    const text = key.text && drawLabel([start, 0], key.text, { ...CAPTION_STYLE, maxWidth: width - start - 1 });
    marks.push(createGroup({ transform: formatTranslate(x + 1, (rowCount - 0.5) * ROW_HEIGHT) }, key.mark, text));
    x += size + 16;
  }
  let height = rowCount * ROW_HEIGHT;
  const footnote = notes.filter(Boolean).join(' ');
  for (const text of footnote ? wrapText(footnote, width - 1, SMALL_FONT_SIZE) : []) {
    marks.push(drawLabel([1, height + 9], text, CAPTION_STYLE));
    height += 15;
  }
  return { node: createGroup({ transform: formatTranslate(0, top) }, marks), height: height && height + 2 };
}
