import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { drawComparisonChart } from '../../src/charts/comparison.js';
import { computeClusterOrder, drawCorrelationMatrix } from '../../src/charts/correlation-matrix.js';
import { drawGraphChart } from '../../src/charts/graph.js';
import { drawItemGraph } from '../../src/charts/item-graph.js';
import { colour } from '../../src/charts/primitives/theme.js';
import { paperMeasures } from '../../src/measures/catalogue.js';
import { compareCorrelations } from '../../src/study/clustering/comparison.js';
import { buildCorrelatedGraph, buildUncorrelatedGraph } from '../../src/study/clustering/graph.js';
import { createCorrelation, createSeededParameters } from '../study/support.js';
import { createClusteredCorrelation, findByAttribute, getText } from './support.js';

const widths = fc.integer({ min: 280, max: 1400 });
const taus = fc.integer({ min: 0, max: 100 }).map((percent) => percent / 100);
const getPillAttributes = (chart, name) => findByAttribute(chart, name).map((node) => node.children[0].attributes);
const createMeasureLabels = (text) => [...text].map((id) => ({ id, name: id.toUpperCase() }));

function expectNoOverlap(chart, boxes) {
  const areDisjoint = (a, b) =>
    a.x + a.width <= b.x || b.x + b.width <= a.x || a.y + a.height <= b.y || b.y + b.height <= a.y;
  expect(boxes.filter((a, index) => boxes.slice(0, index).some((b) => !areDisjoint(a, b)))).toEqual([]);
  const { width, height } = chart.attributes;
  const isInside = (box) => box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;
  expect(boxes.filter((box) => !isInside(box))).toEqual([]);
}

describe('a correlation graph', () => {
  test('has every label inside the chart with no overlap, at any threshold and width', () => {
    const property = fc.property(fc.nat(), taus, widths, fc.boolean(), (seed, threshold, width, isCorrelated) => {
      const correlation = createClusteredCorrelation(seed, 1 + (seed % 9));
      const graph = isCorrelated
        ? buildCorrelatedGraph(correlation, threshold)
        : buildUncorrelatedGraph(correlation, threshold / 5);
      const chart = drawGraphChart(paperMeasures, graph, { width, kind: isCorrelated ? 'correlated' : 'uncorrelated' });
      expect(getPillAttributes(chart, 'data-measure')).toHaveLength(36);
      expectNoOverlap(chart, getPillAttributes(chart, 'data-measure'));
    });
    return fc.assert(property, createSeededParameters(120));
  });

  test('is deterministic', () => {
    const drawChart = () =>
      drawGraphChart(paperMeasures, buildCorrelatedGraph(createClusteredCorrelation(3)), {
        width: 700,
        kind: 'correlated',
      });
    expect(drawChart()).toEqual(drawChart());
  });

  test('dashes negative edges, fills representatives and shades each cluster', () => {
    const graph = buildCorrelatedGraph(createCorrelation('abcdef', { ab: 0.9, bc: -0.95, de: 0.88 }));
    const chart = drawGraphChart(createMeasureLabels('abcdef'), graph, { width: 600, kind: 'correlated' });
    const [dashed] = findByAttribute(chart, 'stroke-dasharray').map(({ attributes }) => attributes.d);
    const edges = findByAttribute(chart, 'data-x').map(({ attributes: edge }) => [
      edge['data-x'] + edge['data-y'],
      dashed.includes(`M${edge.x1},${edge.y1}L${edge.x2},${edge.y2}`),
    ]);
    expect(Object.fromEntries(edges)).toEqual({ ab: false, bc: true, de: false });
    const filled = findByAttribute(chart, 'data-measure').filter(
      (node) => node.children[0].attributes.fill === colour.foreground,
    );
    expect(filled.map(getText)).toEqual([' B', ' D']);
    expect(findByAttribute(chart, 'opacity')).toHaveLength(2);
  });

  test('keeps each measure at one position across the graphs of a comparison', () => {
    const sets = [1, 2, 3].map((seed) => ({ name: `set ${seed}`, correlation: createClusteredCorrelation(seed) }));
    const chart = drawComparisonChart(paperMeasures, compareCorrelations(sets), { width: 1000, kind: 'correlated' });
    const positions = getPillAttributes(chart, 'data-measure').map(({ x, y }) => [x, y]);
    expect(positions).toHaveLength(4 * 36);
    for (const panel of [1, 2, 3]) expect(positions.slice(36 * panel, 36 * panel + 36)).toEqual(positions.slice(0, 36));
  });
});

describe('the correlation matrix', () => {
  test('has one order in which every cluster is contiguous, at any τ', () => {
    const property = fc.property(fc.nat(), taus, (seed, tau) => {
      const correlation = createClusteredCorrelation(seed);
      const order = computeClusterOrder(correlation.matrix).map((index) => correlation.measures[index]);
      for (const members of buildCorrelatedGraph(correlation, tau).clusters) {
        const positions = members.map((id) => order.indexOf(id));
        expect(Math.max(...positions) - Math.min(...positions) + 1).toBe(members.length);
      }
    });
    return fc.assert(property, createSeededParameters(100));
  });

  test('has a cell for each pair, solid for CG+, ringed for CG0 and in another colour when negative', () => {
    const correlation = createCorrelation('abcd', { ab: 0.9, ac: -0.9, ad: 0.001, bd: -0.4 });
    const graphs = { correlated: buildCorrelatedGraph(correlation), uncorrelated: buildUncorrelatedGraph(correlation) };
    const chart = drawCorrelationMatrix(createMeasureLabels('abcd'), correlation, { width: 600, ...graphs });
    const cells = Object.fromEntries(
      findByAttribute(chart, 'data-x').map(({ attributes: cell }) => [
        [cell['data-x'], cell['data-y']].sort().join(''),
        cell,
      ]),
    );
    const filterPairs = (predicate) =>
      Object.keys(cells)
        .filter((pair) => predicate(cells[pair]))
        .sort();
    expect(Object.keys(cells)).toHaveLength(6);
    expect(filterPairs((cell) => !('fill-opacity' in cell))).toEqual(['ab', 'ac']);
    expect(filterPairs((cell) => cell.fill === colour.negative)).toEqual(['ac', 'bd']);
    const rings = findByAttribute(chart, 'cx').map(({ attributes }) => attributes);
    const isRinged = ({ x, y, width, height }) =>
      rings.some(({ cx, cy }) => cx > x && cx < x + width && cy > y && cy < y + height);
    expect(filterPairs(isRinged)).toEqual(['ad']);
    expect(getText(chart)).toContain('−.40');
  });
});

describe('the graph of items', () => {
  const items = fc.uniqueArray(fc.integer({ min: 0, max: 40 }), { minLength: 1, maxLength: 5 });
  const createRule = (ids, rule) => {
    const [consequentItem, ...antecedent] = ids.map((id) => `item ${id} ${'long '.repeat(id % 12)}`);
    return { rule, antecedent, consequent: [consequentItem], support: 0.01 * (rule + 1), lift: 1 + rule };
  };

  test('has no overlap between items and rules', () => {
    const property = fc.property(fc.array(items, { maxLength: 40, size: 'max' }), widths, (rules, width) => {
      const chart = drawItemGraph(rules.map(createRule), { width });
      const dots = findByAttribute(chart, 'data-rule').map(({ children }) => children[1].attributes);
      expect(dots).toHaveLength(rules.length);
      const squares = dots.map(({ cx, cy, r }) => ({ x: cx - r, y: cy - r, width: 2 * r, height: 2 * r }));
      expectNoOverlap(chart, [...getPillAttributes(chart, 'data-item'), ...squares]);
    });
    return fc.assert(property, createSeededParameters(30));
  });

  test('adds a note when it shows only the first rules', () => {
    const rules = Array.from({ length: 200 }, (_, rule) => createRule([2 * rule, 2 * rule + 1], rule));
    const chart = drawItemGraph(rules, { width: 900 });
    expect(getText(chart)).toContain(`These are the first ${findByAttribute(chart, 'data-rule').length} of 200 rules.`);
  });
});
