import { escapeXml } from '../../core/text.js';
import { colour, resolvePaint, type Scheme } from './theme.js';

/** An SVG element as plain data. A string child is always text, never markup. */
export interface SvgNode {
  tag: string;
  attributes: Record<string, string | number>;
  children: (SvgNode | string)[];
}

/** The root `svg` element of a chart. */
export type Chart = SvgNode;

/** The id and display name of a measure. */
export interface MeasureLabel {
  id: string;
  name: string;
}

/** The ids of two measures. */
export type MeasurePair = readonly [string, string];

export interface ChartSize {
  /** In pixels. Charts are laid out for their width, so that text keeps its size on a small screen. */
  width: number;
  /** In pixels. Default: derived from `width`. */
  height?: number;
}

export type Attributes = Record<string, string | number | undefined>;
export type Child = SvgNode | string | false | undefined | readonly Child[];
export type Point = [x: number, y: number];

export const FONT_SIZE = 12;
export const SMALL_FONT_SIZE = 11;

const roundCoordinate = (value: number): number => Math.round(value * 100) / 100;

export const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(max, value));

function appendChildren(children: readonly Child[], output: SvgNode['children']): SvgNode['children'] {
  for (const child of children) {
    if (Array.isArray(child)) appendChildren(child, output);
    else if (child) output.push(child as SvgNode | string);
  }
  return output;
}

export function createElement(tag: string, inputAttributes: Attributes, ...children: Child[]): SvgNode {
  const attributes: SvgNode['attributes'] = {};
  for (const name in inputAttributes) {
    const value = inputAttributes[name];
    if (value !== undefined) attributes[name] = typeof value === 'number' ? roundCoordinate(value) : value;
  }
  return { tag, attributes, children: appendChildren(children, []) };
}

export const createGroup = (attributes: Attributes, ...children: Child[]): SvgNode =>
  createElement('g', attributes, children);

export const createTooltip = (text: string): SvgNode => createElement('title', {}, text);

export const formatTranslate = (x: number, y: number): string =>
  `translate(${roundCoordinate(x)},${roundCoordinate(y)})`;

export const drawLine = ([x1, y1]: Point, [x2, y2]: Point, attributes: Attributes, ...children: Child[]): SvgNode =>
  createElement('line', { x1, y1, x2, y2, ...attributes }, children);

export const drawCircle = ([cx, cy]: Point, r: number, attributes: Attributes, ...children: Child[]): SvgNode =>
  createElement('circle', { cx, cy, r, ...attributes }, children);

/** Draws the rectangle between two opposite corners. */
export function drawRectangle([x0, y0]: Point, [x1, y1]: Point, attributes: Attributes, ...children: Child[]): SvgNode {
  const box = { x: Math.min(x0, x1), y: Math.min(y0, y1), width: Math.abs(x1 - x0), height: Math.abs(y1 - y0) };
  return createElement('rect', { ...box, ...attributes }, children);
}

/** Formats `points` as SVG path data. The path breaks at each non-finite point. */
export function formatPath(points: readonly Point[]): string {
  let data = '';
  let command = 'M';
  for (const [x, y] of points) {
    const isFinitePoint = Number.isFinite(x + y);
    if (isFinitePoint) data += `${command}${roundCoordinate(x)},${roundCoordinate(y)}`;
    command = isFinitePoint ? 'L' : 'M';
  }
  return data;
}

/** Creates the root element. `description` is its accessible name. */
export function createChart(width: number, height: number, description: string, ...children: Child[]): Chart {
  const size = { width: Math.ceil(width), height: Math.ceil(height) };
  const attributes = {
    ...size,
    viewBox: `0 0 ${size.width} ${size.height}`,
    role: 'img',
    'aria-label': description,
    // These fonts have identical metrics, so labels can be laid out without a browser.
    'font-family': "Helvetica, Arial, 'Liberation Sans', Arimo, sans-serif",
    'font-size': FONT_SIZE,
    'text-rendering': 'geometricPrecision',
    fill: colour.foreground,
  };
  return createElement('svg', attributes, children);
}

const MARGIN = 8;
const PAINT_ATTRIBUTES = new Set(['fill', 'stroke']);

function serializeNode(node: SvgNode | string, scheme: Scheme): string {
  if (typeof node === 'string') return escapeXml(node);
  const attributes = Object.entries(node.attributes).map(([name, value]) => {
    const text = PAINT_ATTRIBUTES.has(name) ? resolvePaint(String(value), scheme) : String(value);
    return ` ${name}="${escapeXml(text)}"`;
  });
  const start = `<${node.tag}${attributes.join('')}`;
  if (node.children.length === 0) return `${start}/>`;
  return `${start}>${node.children.map((child) => serializeNode(child, scheme)).join('')}</${node.tag}>`;
}

/** Serialises a chart as a standalone SVG document, with no style sheet, font file or script. */
export function serializeSvg({ attributes, children }: Chart, scheme: Scheme = 'light'): string {
  const width = Number(attributes.width) + 2 * MARGIN;
  const height = Number(attributes.height) + 2 * MARGIN;
  const viewBox = `${-MARGIN} ${-MARGIN} ${width} ${height}`;
  const root = createElement(
    'svg',
    { xmlns: 'http://www.w3.org/2000/svg', ...attributes, width, height, viewBox },
    createTooltip(String(attributes['aria-label'])),
    createElement('rect', { x: -MARGIN, y: -MARGIN, width, height, fill: colour.surface }),
    children,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${serializeNode(root, scheme)}\n`;
}
