import { createRandom } from '../../src/core/random.js';
import { paperMeasures } from '../../src/measures/catalogue.js';

export const MARKUP_LABEL = '</script><img src=x onerror=alert(1)> & "q"';

/** Lists `node` and all its descendant elements. */
export function listElements(node) {
  return typeof node === 'string' ? [] : [node, ...node.children.flatMap(listElements)];
}

export const findByAttribute = (chart, name) => listElements(chart).filter(({ attributes }) => name in attributes);

export const getText = (node) => (typeof node === 'string' ? node : node.children.map(getText).join(' '));

/** Creates a correlation of the paper's measures, each a noisy and possibly negated copy of a latent factor. */
export function createClusteredCorrelation(seed, factorCount = 5) {
  const random = createRandom(seed);
  const drawVector = () => Array.from({ length: 12 }, () => random() - 0.5);
  const sources = Array.from({ length: factorCount }, drawVector);
  const vectors = paperMeasures.map(() => {
    const [source, noise, sign] = [sources[Math.floor(random() * factorCount)], random(), random() < 0.15 ? -1 : 1];
    const vector = drawVector().map((value, index) => sign * source[index] + noise * value);
    return vector.map((value) => value / Math.hypot(...vector));
  });
  return {
    method: 'pearson',
    measures: paperMeasures.map(({ id }) => id),
    matrix: vectors.map((a) => vectors.map((b) => a.reduce((sum, value, index) => sum + value * b[index], 0))),
    counts: vectors.map(() => vectors.map(() => 5000)),
    rules: 5000,
    constant: [],
    tooFew: false,
  };
}
