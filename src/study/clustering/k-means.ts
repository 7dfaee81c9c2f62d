import { createRandom } from '../../core/random.js';

/** Sparse vectors: vector `i` has the entries from `starts[i]` up to `starts[i + 1]`, and zeros elsewhere. */
export interface SparseVectors {
  dimensionCount: number;
  starts: Int32Array;
  dimensions: Uint8Array;
  values: Float32Array;
}

/** The centres are fitted to this many evenly spaced vectors. */
const SAMPLE_SIZE = 2048;
const ITERATION_COUNT = 12;
/** Vectors at a smaller squared distance differ only by rounding. */
const MIN_SQUARED_DISTANCE = 1e-9;

interface Centre {
  values: Float64Array;
  squaredNorm: number;
}

function computeCentre(
  { dimensionCount, starts, dimensions, values }: SparseVectors,
  members: readonly number[],
): Centre {
  const mean = new Float64Array(dimensionCount);
  for (const vector of members) {
    for (let entry = starts[vector]; entry < starts[vector + 1]; entry++)
      mean[dimensions[entry]] += values[entry] / members.length;
  }
  return { values: mean, squaredNorm: mean.reduce((sum, value) => sum + value * value, 0) };
}

function computeSquaredDistance({ starts, dimensions, values }: SparseVectors, vector: number, centre: Centre): number {
  let sum = centre.squaredNorm;
  for (let entry = starts[vector]; entry < starts[vector + 1]; entry++)
    sum += values[entry] * (values[entry] - 2 * centre.values[dimensions[entry]]);
  return sum;
}

function findNearestCentre(vectors: SparseVectors, vector: number, centres: readonly Centre[]): number {
  let nearest = 0;
  let minDistance = Infinity;
  for (let index = 0; index < centres.length; index++) {
    const distance = computeSquaredDistance(vectors, vector, centres[index]);
    if (distance < minDistance) {
      nearest = index;
      minDistance = distance;
    }
  }
  return nearest;
}

/** Chooses up to `k` distinct centres among `sample` by k-means++, with a fixed seed. */
function seedCentres(vectors: SparseVectors, sample: readonly number[], k: number): Centre[] {
  const random = createRandom();
  const distances = new Float64Array(sample.length).fill(Infinity);
  const centres: Centre[] = [];
  for (let next = 0; next >= 0 && centres.length < k;) {
    const centre = computeCentre(vectors, [sample[next]]);
    centres.push(centre);
    for (const [index, vector] of sample.entries()) {
      const distance = computeSquaredDistance(vectors, vector, centre);
      distances[index] = Math.min(distances[index], distance < MIN_SQUARED_DISTANCE ? 0 : distance);
    }
    let remainder = random() * distances.reduce((sum, distance) => sum + distance, 0);
    next = distances.findIndex((distance) => {
      remainder -= distance;
      return remainder < 0;
    });
  }
  return centres;
}

/**
 * Returns the cluster of each vector, from 0 to `k` - 1, by k-means. No cluster is empty, so `k` must not exceed the
 * number of vectors: if too few of them differ, the largest cluster is halved by index.
 */
export function clusterVectors(vectors: SparseVectors, k: number): Int32Array {
  const size = vectors.starts.length - 1;
  const sampleSize = Math.min(size, SAMPLE_SIZE);
  const sample = Array.from({ length: sampleSize }, (_, index) => Math.floor((index * size) / sampleSize));
  let centres = seedCentres(vectors, sample, k);
  for (let iteration = 0; iteration < ITERATION_COUNT; iteration++) {
    const members = Map.groupBy(sample, (vector) => findNearestCentre(vectors, vector, centres));
    centres = Array.from(members.values(), (cluster) => computeCentre(vectors, cluster));
  }
  const clusters = new Int32Array(size);
  const sizes = new Int32Array(k);
  for (let vector = 0; vector < size; vector++) {
    clusters[vector] = findNearestCentre(vectors, vector, centres);
    sizes[clusters[vector]]++;
  }
  for (let empty = sizes.indexOf(0); empty >= 0; empty = sizes.indexOf(0)) {
    const largest = sizes.indexOf(Math.max(...sizes));
    for (let vector = 0; sizes[empty] + 1 < sizes[largest]; vector++) {
      if (clusters[vector] !== largest) continue;
      clusters[vector] = empty;
      sizes[empty]++;
      sizes[largest]--;
    }
  }
  return clusters;
}
