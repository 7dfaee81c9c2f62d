import * as fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { generateStudyFigures } from '../../src/charts/figures.js';
import { drawHistogram } from '../../src/charts/histogram.js';
import { serializeSvg } from '../../src/charts/primitives/svg.js';
import { findMeasure } from '../../src/measures/catalogue.js';
import { studyRules } from '../../src/study/study.js';
import { createRandomRows, createRuleSet, createSeededParameters, smallRuleSets } from '../study/support.js';
import { listElements, MARKUP_LABEL } from './support.js';

const ALLOWED_TAGS = ['svg', 'g', 'title', 'text', 'rect', 'line', 'circle', 'path'];

async function collectFigures(rules) {
  const measures = ['support', 'confidence', 'lift', 'conviction', 'laplace', 'oddsRatio', 'loevinger'];
  const study = await studyRules(rules, { measures, sensitivity: true, resamples: 2, pareto: ['conviction', 'lift'] });
  const figures = new Map();
  for await (const [name, chart] of generateStudyFigures({ rules, study }, findMeasure, {})) figures.set(name, chart);
  return figures;
}

/** Reads a file with a strict XML parser, which throws on anything malformed. */
function parseXml(file) {
  const parser = new SaxesParser();
  const parsed = { tags: [], texts: [] };
  parser.on('opentag', (tag) => parsed.tags.push(tag));
  parser.on('text', (text) => parsed.texts.push(text));
  parser.write(file).close();
  return parsed;
}

test('infinite, undefined and constant values never reach a coordinate', async () => {
  const property = fc.asyncProperty(smallRuleSets, async ({ n, rows }) => {
    for (const [name, chart] of await collectFigures(createRuleSet(n, rows))) {
      const values = listElements(chart).flatMap(({ attributes }) => Object.values(attributes));
      expect([name, values.filter((value) => /NaN|Infinity/.test(value))]).toEqual([name, []]);
    }
  });
  await fc.assert(property, createSeededParameters(40));
});

test("a file is standalone, and contains a user's labels only as text", async () => {
  const rows = createRandomRows(500, 60, 1).map((row, index) => ({
    ...row,
    a: [`${MARKUP_LABEL}\u0000\ud800${index}`],
    b: [MARKUP_LABEL],
  }));
  const figures = await collectFigures(createRuleSet(500, rows));
  expect(figures.size).toBeGreaterThan(20);
  for (const chart of figures.values()) {
    const { tags } = parseXml(serializeSvg(chart));
    expect(tags[0].attributes.xmlns).toBe('http://www.w3.org/2000/svg');
    expect(tags.filter(({ name }) => !ALLOWED_TAGS.includes(name))).toEqual([]);
    const attributes = tags.flatMap((tag) => Object.entries(tag.attributes));
    expect(
      attributes.filter(([name, value]) => /^(on|style|class|href)/.test(name) || /var\(|url\(/.test(value)),
    ).toEqual([]);
  }
  expect(parseXml(serializeSvg(figures.get('items'))).texts.some((text) => text.includes(MARKUP_LABEL))).toBe(true);
});

test('bar heights are proportional to counts, and the smallest bar is visible', () => {
  const chart = drawHistogram('Lift', { edges: [0, 1, 2, 3, 4], counts: [100_000, 50_000, 0, 1] }, { width: 400 });
  const heights = listElements(chart).flatMap(({ tag, attributes }) => (tag === 'rect' ? [attributes.height] : []));
  expect(heights).toHaveLength(3);
  expect(heights[0] / heights[1]).toBeCloseTo(2, 2);
  expect(heights[2]).toBeGreaterThanOrEqual(1);
});
