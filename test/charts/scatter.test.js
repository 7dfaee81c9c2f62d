import { expect, test } from 'vitest';
import { drawParetoChart } from '../../src/charts/pareto.js';
import { serializeSvg } from '../../src/charts/primitives/svg.js';
import { drawScatterChart } from '../../src/charts/scatter.js';
import { createJointBinner } from '../../src/study/distribution/joint.js';

const examples = { id: 'examples', name: 'Examples', compute: ({ e }) => e };
const covered = { id: 'covered', name: 'Covered', compute: ({ na }) => na };
const tables = {
  n: 2000,
  size: 5,
  na: Int32Array.of(1000, 1100, 1200, 1300, 1400),
  nb: new Int32Array(5).fill(1000),
  nab: Int32Array.of(0, 1, 3, 20, 1000),
  weight: Float64Array.of(1, 5, 9, 2, 1),
};
const distributions = [
  { measure: 'examples', min: 0, max: 1000, quartiles: [1, 3, 3] },
  { measure: 'covered', min: 1000, max: 1400, quartiles: [1100, 1200, 1200] },
];
const joint = createJointBinner(tables, [examples, covered], 3, distributions)(0, 1);

test('a long tail is binned by its logarithm, and the chart reports the omitted zeros', () => {
  expect(joint.xEdges.map(Math.round)).toEqual([1, 10, 100, 1000]);
  const columns = [0, 1, 2].map((x) => joint.counts[x] + joint.counts[3 + x] + joint.counts[6 + x]);
  expect(columns).toEqual([14, 2, 1]);
  const svg = serializeSvg(drawScatterChart(examples, covered, joint, { width: 600 }));
  expect(svg).toContain('Examples (log scale)');
  expect(svg).not.toContain('Covered (log scale)');
  expect(svg).toContain('Not drawn: 1 rule with a zero');
});

test('a rule at zero is drawn in a chart with a logarithmic axis', () => {
  const points = [{ rule: 0, label: 'a → b', x: 0, y: 1000 }];
  const svg = serializeSvg(drawParetoChart(examples, covered, points, { width: 600, bins: joint }));
  expect(svg).toMatch(/<circle cx="[\d.]+" cy="[\d.]+" r="4"[^>]*><title>a → b/);
  expect(svg).not.toMatch(/NaN|Infinity/);
});
