import { type Box, type Extent, getCentre, getCorners } from './boxes.js';
import {
  type Attributes,
  type Child,
  createElement,
  createTooltip,
  drawRectangle,
  FONT_SIZE,
  type MeasureLabel,
  type Point,
  type SvgNode,
} from './svg.js';
import { colour } from './theme.js';

/** Characters by their width in Helvetica, in hundredths of the font size and rounded up. */
const WIDTH_CLASSES: [number, string][] = [
  [23, "'ijl"],
  [28, '| !,./:;I[\\]ft·'],
  [36, '()-`r{}"'],
  [50, '*^Jcksvxyzτ'],
  [56, '#$0123456789?L_abdeghnopquθ≤≥'],
  [62, '+<=>~−×FTZρ'],
  [67, '&ABEKPSVXY'],
  [73, 'CDHNRUw∞'],
  [78, 'GOQ'],
  [84, 'Mm'],
  [102, '%W@…→'],
];
const WIDTHS = new Map(
  WIDTH_CLASSES.flatMap(([width, characters]) => [...characters].map((character) => [character, width])),
);

/** The maximum ratio of the width of bold text to that of regular text. */
export const BOLD_WIDTH_FACTOR = 1.1;

function getCharacterWidth(character: string): number {
  const width = WIDTHS.get(character) ?? WIDTHS.get(character.normalize('NFD')[0]);
  if (width) return width;
  if (character < '\u1100') return character === character.toLowerCase() ? 66 : 82;
  return /\p{Extended_Pictographic}/u.test(character) ? 135 : 102;
}

/** Returns an upper estimate of the width of `text` in pixels. */
export function estimateTextWidth(text: string, size = FONT_SIZE): number {
  let width = 0;
  for (const character of text) width += getCharacterWidth(character);
  return (width * size) / 100;
}

export const getMaxTextWidth = (texts: readonly string[], size = FONT_SIZE): number =>
  texts.reduce((max, text) => Math.max(max, estimateTextWidth(text, size)), 0);

/** Truncates `text` to `width` pixels in the middle, since labels such as `odor=none` often differ only at the end. */
export function truncateText(text: string, width: number, size = FONT_SIZE): string {
  if (estimateTextWidth(text, size) <= width + 0.01) return text;
  const characters = [...text];
  let freeWidth = width - estimateTextWidth('…', size);
  let head = '';
  let tail = '';
  for (let step = 0; ; step++) {
    const isHeadStep = step % 5 < 3;
    const next = (isHeadStep ? characters.shift() : characters.pop()) ?? '';
    freeWidth -= estimateTextWidth(next, size);
    if (freeWidth < 0 || next === '') return `${head.trimEnd()}…${tail.trimStart()}`;
    if (isHeadStep) head += next;
    else tail = next + tail;
  }
}

/** Wraps `text` after spaces and hyphens into at most `maxLines` lines of `width` pixels. */
export function wrapText(text: string, width: number, size = FONT_SIZE, maxLines = Infinity): string[] {
  const lines = [''];
  for (const word of text.split(/(?<=[ -])/)) {
    const last = lines[lines.length - 1];
    const overflows = last !== '' && estimateTextWidth((last + word).trimEnd(), size) > width;
    if (overflows && lines.length < maxLines) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line) => truncateText(line.trimEnd(), width, size));
}

export interface LabelStyle {
  anchor?: 'start' | 'middle' | 'end';
  size?: number;
  fill?: string;
  bold?: boolean;
  /** The text is truncated to this width, and the full text becomes its tooltip. */
  maxWidth?: number;
  attributes?: Attributes;
}

/** Draws one line of text, vertically centred on `y`. */
export function drawLabel([x, y]: Point, text: string, style: LabelStyle = {}, ...children: Child[]): SvgNode {
  const { anchor, size = FONT_SIZE, fill, bold, maxWidth } = style;
  const displayedText =
    maxWidth === undefined ? text : truncateText(text, maxWidth, bold ? size * BOLD_WIDTH_FACTOR : size);
  const attributes = {
    x,
    y: y + 0.35 * size,
    'text-anchor': anchor,
    'font-size': size === FONT_SIZE ? undefined : size,
    'font-weight': bold ? 'bold' : undefined,
    fill,
    ...style.attributes,
  };
  return createElement('text', attributes, displayedText, displayedText !== text && createTooltip(text), children);
}

/** Formats `rho` to `decimals` places, with a Unicode minus sign. */
export function formatRho(rho: number, decimals = 2): string {
  return Number.isNaN(rho) ? 'undefined' : Number(rho.toFixed(decimals)).toFixed(decimals).replace('-', '−');
}

/**
 * Adds an outline that keeps `text` legible over lines. It is a copy, since not all renderers support `paint-order`.
 */
export function addHalo(text: SvgNode): SvgNode[] {
  const outline = { fill: colour.surface, stroke: colour.surface, 'stroke-width': 3, 'stroke-linejoin': 'round' };
  return [createElement('text', { ...text.attributes, ...outline, 'aria-hidden': 'true' }, text.children[0]), text];
}

/** Returns a function from a measure's id to its name. */
export function createNameLookup(measures: readonly MeasureLabel[]): (id: string) => string {
  const names = new Map(measures.map(({ id, name }) => [id, name]));
  return (id) => names.get(id) ?? id;
}

const PILL_PADDING = 8;
const PILL_HEIGHT = 20;

/** Returns the size of the pill that contains `text`, at most `maxWidth` pixels wide. */
export function measurePill(text: string, maxWidth: number): Extent {
  return {
    width: estimateTextWidth(truncateText(text, maxWidth - 2 * PILL_PADDING)) + 2 * PILL_PADDING,
    height: PILL_HEIGHT,
  };
}

export function drawPill(box: Box, text: string, paint: Attributes = {}, textColour = colour.foreground): Child {
  const [from, to] = getCorners(box);
  return [
    drawRectangle(from, to, { rx: PILL_HEIGHT / 2, fill: colour.surface, stroke: colour.axis, ...paint }),
    drawLabel(getCentre(box), text, { anchor: 'middle', fill: textColour, maxWidth: box.width - 2 * PILL_PADDING }),
  ];
}
