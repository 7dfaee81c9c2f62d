import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { randomLcg, randomNormal } from 'd3-random';
import { cliPath, getCachedFile, getDataPath } from './harness.js';
import publicWorkloads from './workloads.json' with { type: 'json' };

/** Returns the path of a cached file of Quest-style baskets. `settings` are options of `rulescope generate`. */
export function generateBaskets(settings) {
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const write = (path) => execFileSync(process.execPath, [cliPath, 'generate', ...args, '-o', path], { stdio: 'pipe' });
  return getCachedFile(`baskets${args.join('').replaceAll('--', '-')}.dat`, write);
}

/** Data profiles that the public data sets do not cover. */
const GENERATED_WORKLOADS = [
  {
    name: 'long baskets',
    settings: { transactions: 50_000, items: 1000, patterns: 2000, 'basket-size': 40, 'pattern-size': 8, seed: 11 },
    minCount: 250,
    minConfidence: 0.8,
  },
  {
    name: 'many items',
    settings: {
      transactions: 200_000,
      items: 50_000,
      patterns: 20_000,
      'basket-size': 12,
      'pattern-size': 4,
      seed: 12,
    },
    minCount: 30,
    minConfidence: 0.5,
  },
  {
    name: 'many baskets',
    settings: { transactions: 1_000_000, items: 1000, patterns: 2000, 'basket-size': 10, 'pattern-size': 4, seed: 13 },
    minCount: 200,
    minConfidence: 0.5,
  },
];

export async function listLargeWorkloads() {
  const workloads = publicWorkloads
    .filter(({ size }) => size === 'large')
    .map((workload) => ({ ...workload, name: basename(workload.file, '.dat'), path: getDataPath(workload.file) }));
  for (const { settings, ...workload } of GENERATED_WORKLOADS) {
    workloads.push({ ...workload, isGenerated: true, path: await generateBaskets(settings) });
  }
  return workloads;
}

/**
 * Returns the path of a CSV of normal values. In class 1 (a third of the rows), the first three attributes have mean 1.
 */
export function generateTable(rows, attributes) {
  const random = randomLcg(1);
  const normal = randomNormal.source(random)();
  const columns = Array.from({ length: attributes }, (_, index) => `x${index}`);
  function* generateChunks() {
    yield `${columns},class\n`;
    for (let first = 0; first < rows; first += 1000) {
      const formatRow = (label) =>
        `${columns.map((_, index) => (normal() + (index < 3 ? label : 0)).toFixed(4))},${label}\n`;
      yield Array.from({ length: 1000 }, () => formatRow(Number(random() < 1 / 3))).join('');
    }
  }
  return getCachedFile(`normal-${rows}x${attributes}.csv`, (path) => writeFile(path, generateChunks()));
}
