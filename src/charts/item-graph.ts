import { formatPercent, formatValue, pluralize } from '../core/text.js';
import { conditionText } from '../data/condition.js';
import { formatRuleText } from '../rules/sides.js';
import type { DisplayedRule } from '../study/ranking/displayed-rule.js';
import { type Box, getCentre } from './primitives/boxes.js';
import { getFiniteRange } from './primitives/frame.js';
import { drawPill, measurePill } from './primitives/labels.js';
import { createLineKey, createRampKey, drawLegend } from './primitives/legend.js';
import { getMaxNodeWidth, type Link, layOutNetwork } from './primitives/network-layout.js';
import {
  type Chart,
  type Child,
  createChart,
  createElement,
  createGroup,
  createTooltip,
  drawCircle,
  drawLine,
  formatPath,
  type Point,
} from './primitives/svg.js';
import { colour } from './primitives/theme.js';

export interface ItemGraphRule {
  rule: number;
  antecedent: readonly string[];
  consequent: readonly string[];
  /** As a fraction of the transactions. */
  support: number;
  lift: number;
}

export const toItemGraphRule = ({ index, antecedent, consequent, n, na, nb, nab }: DisplayedRule): ItemGraphRule => ({
  rule: index,
  antecedent: antecedent.map(conditionText),
  consequent: consequent.map(conditionText),
  support: nab / n,
  lift: (n * nab) / (na * nb),
});

/** Above this number of rules and items, the graph is illegible. */
const MAX_NODES = 110;

/** Returns the longest prefix of `allRules` that fits in `MAX_NODES`, and its items. */
function limitRules(allRules: readonly ItemGraphRule[]): { rules: ItemGraphRule[]; items: string[] } {
  let items = new Set<string>();
  const rules: ItemGraphRule[] = [];
  for (const rule of allRules) {
    const extendedItems = new Set([...items, ...rule.antecedent, ...rule.consequent]);
    if (rules.length > 0 && extendedItems.size + rules.length >= MAX_NODES) break;
    items = extendedItems;
    rules.push(rule);
  }
  return { rules, items: [...items] };
}

/** Draws an arrow from the centre of `from` to the border of `to`. */
function drawArrow(from: Box, to: Box): Child {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const borderDistance = Math.min(to.width / 2 / Math.abs(dx), to.height / 2 / Math.abs(dy));
  const getArrowPoint = (axialOffset: number, lateralOffset: number): Point => [
    to.x - dx * (borderDistance + axialOffset) - dy * lateralOffset,
    to.y - dy * (borderDistance + axialOffset) + dx * lateralOffset,
  ];
  return [
    drawLine(getCentre(from), getArrowPoint(5, 0), { stroke: colour.accent }),
    createElement('path', {
      d: `${formatPath([getArrowPoint(0, 0), getArrowPoint(8, 3), getArrowPoint(8, -3)])}z`,
      fill: colour.accent,
    }),
  ];
}

/** Draws a node per item and a dot per rule, with lines from its antecedent and arrows to its consequent. */
export function drawItemGraph(
  allRules: readonly ItemGraphRule[],
  { width, selected }: { width: number; selected?: number },
): Chart {
  const { rules, items } = limitRules(allRules);
  const [, maxSupport] = getFiniteRange(rules.map(({ support }) => support));
  const [minLift, maxLift] = getFiniteRange(rules.map(({ lift }) => lift));
  const getRadius = ({ support }: ItemGraphRule) => Math.max(3.5, 9 * Math.sqrt(support / maxSupport || 0));
  const getLiftShade = (fraction: number) => ({ fill: colour.negative, 'fill-opacity': 0.15 + 0.85 * fraction });
  const getItemNode = (item: string) => rules.length + items.indexOf(item);
  const links = rules.flatMap((rule, from) =>
    [...rule.antecedent, ...rule.consequent].map((item): Link => ({ from, to: getItemNode(item), length: 1 })),
  );
  const extents = [
    ...rules.map((rule) => ({ width: 2 * getRadius(rule), height: 2 * getRadius(rule) })),
    ...items.map((item) => measurePill(item, Math.min(300, getMaxNodeWidth(width)))),
  ];
  const { boxes, height } = layOutNetwork(extents, links, width);
  const getBox = (node: number) => boxes.get(node) as Box;
  const connections = rules.map(({ rule, antecedent, consequent }, node) =>
    createGroup(
      rule === selected ? { 'stroke-width': 2.5 } : { opacity: selected === undefined ? 0.75 : 0.4 },
      antecedent.map((item) =>
        drawLine(getCentre(getBox(getItemNode(item))), getCentre(getBox(node)), { stroke: colour.axis }),
      ),
      consequent.map((item) => drawArrow(getBox(node), getBox(getItemNode(item)))),
    ),
  );
  const dots = rules.map((rule, node) => {
    const fraction = maxLift > minLift ? (rule.lift - minLift) / (maxLift - minLift) : 1;
    const outline =
      rule.rule === selected ? { stroke: colour.foreground, 'stroke-width': 2.5 } : { stroke: colour.negative };
    const text = formatRuleText(rule.antecedent, rule.consequent);
    return createGroup(
      { 'data-rule': rule.rule },
      createTooltip(`${text}\nsupport ${formatPercent(rule.support)}, lift ${formatValue(rule.lift)}`),
      drawCircle(getCentre(getBox(node)), getRadius(rule), { fill: colour.surface }),
      drawCircle(getCentre(getBox(node)), getRadius(rule), { ...getLiftShade(Math.min(1, fraction) || 0), ...outline }),
    );
  });
  const legend = drawLegend(
    height + 6,
    width,
    [
      createLineKey('antecedent', { stroke: colour.axis }),
      createLineKey('consequent', { stroke: colour.accent }),
      rules.length > 0 &&
        createRampKey('lift', formatValue(minLift), formatValue(maxLift), [0, 0.33, 0.67, 1].map(getLiftShade)),
    ],
    rules.length > 0 ? 'Each dot is a rule, with an area that grows with its support.' : 'There are no rules to show.',
    rules.length < allRules.length && `These are the first ${rules.length} of ${pluralize(allRules.length, 'rule')}.`,
  );
  return createChart(
    width,
    height + 6 + legend.height,
    `Graph of ${pluralize(items.length, 'item')} joined by ${pluralize(rules.length, 'rule')}`,
    connections,
    dots,
    items.map((item) => createGroup({ 'data-item': item }, drawPill(getBox(getItemNode(item)), item))),
    legend.node,
  );
}
