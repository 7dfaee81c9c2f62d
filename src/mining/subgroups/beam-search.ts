import { Histogram, type RowSums, type SearchData, sumRows } from './histogram.js';
import { type Objective, type Refinement, RefinementScanner } from './refinements.js';
import { countConditions, findCoveredRows, type Selector } from './selector.js';

/** The shapes that a subgroup may have. */
export interface ShapeLimits {
  /** A two-sided interval is two selectors. */
  maxSelectorCount: number;
  /** The maximum number of features. */
  maxConditionCount: number;
  /** Forbids two-sided intervals. */
  isOneSided: boolean;
  /** Every subgroup tests a present value of each of these features. */
  requiredFeatures: readonly number[];
}

export interface BeamSettings extends ShapeLimits {
  objective: Objective;
  beamWidth: number;
  /** Ranks the beam in place of `objective`, where that rules out the subgroups on the way to the best. */
  guide?: Objective;
}

export interface Subgroup extends RowSums {
  selectors: Selector[];
  /** The gain less the cost of all selectors. */
  score: number;
}

interface BeamNode extends Subgroup {
  /** A superset of the covered rows: those of the node's parent. */
  parentRows: Int32Array;
  newSelectors: readonly Selector[];
}

/** A search of a wider table keeps only the `SCREENED_FEATURE_COUNT` features that are best on their own. */
const MAX_UNSCREENED_FEATURES = 500;
const SCREENED_FEATURE_COUNT = 100;

function sumCosts(objective: Objective, selectors: readonly Selector[]): number {
  return selectors.reduce((cost, { logChoiceCount }) => cost + objective.getCost(logChoiceCount), 0);
}

function isWithinLimits(selectors: readonly Selector[], limits: ShapeLimits): boolean {
  const conditionCount = countConditions(selectors);
  return (
    selectors.length <= limits.maxSelectorCount &&
    conditionCount <= limits.maxConditionCount &&
    !(limits.isOneSided && conditionCount < selectors.length)
  );
}

/** The best nodes of one level under one objective, in descending order of score, no two with the same totals. */
class Beam {
  readonly nodes: BeamNode[] = [];
  /** By feature, a name that all levels of one hierarchy share. */
  readonly #hierarchies: readonly string[];
  readonly #scanner: RefinementScanner;
  readonly #objective: Objective;
  readonly #width: number;
  readonly #limits: ShapeLimits;

  constructor(data: SearchData, histogram: Histogram, objective: Objective, width: number, limits: ShapeLimits) {
    this.#scanner = new RefinementScanner(data.table, histogram, objective);
    this.#hierarchies = data.table.features.map(({ name, hierarchy }) => hierarchy ?? name);
    this.#objective = objective;
    this.#width = width;
    this.#limits = limits;
  }

  /** Adds the refinements of `parent` on the features in [`start`, `end`) that score above `minScore`. */
  addRefinements(parent: Subgroup, parentRows: Int32Array, start: number, end: number, minScore: number): void {
    const parentCost = sumCosts(this.#objective, parent.selectors);
    for (let feature = start; feature < end; feature++) {
      if (this.#testsOtherLevel(parent, feature)) continue;
      const threshold = Math.max(minScore, this.nodes[this.#width - 1]?.score ?? -Infinity) + parentCost;
      for (const refinement of this.#scanner.scan(feature, threshold)) this.#insert(parent, parentRows, refinement);
    }
  }

  #testsOtherLevel({ selectors }: Subgroup, feature: number): boolean {
    const hierarchy = this.#hierarchies[feature];
    return selectors.some(
      (selector) => selector.feature !== feature && this.#hierarchies[selector.feature] === hierarchy,
    );
  }

  #insert(parent: Subgroup, parentRows: Int32Array, { selectors: newSelectors, sum, weight, gain }: Refinement): void {
    const isReplaced = ({ feature, kind }: Selector) =>
      newSelectors.some((selector) => selector.feature === feature && selector.kind === kind);
    const selectors = [...parent.selectors.filter((selector) => !isReplaced(selector)), ...newSelectors];
    if (!(weight < parent.weight) || !isWithinLimits(selectors, this.#limits)) return;
    if (newSelectors[0].kind === 'missing' && this.#limits.requiredFeatures.includes(newSelectors[0].feature)) return;
    const score = gain - sumCosts(this.#objective, selectors);
    const { nodes } = this;
    const duplicate = nodes.findIndex((node) => Math.abs(node.sum - sum) + Math.abs(node.weight - weight) < 1e-9);
    if (duplicate >= 0 && nodes[duplicate].score >= score) return;
    if (duplicate >= 0) nodes.splice(duplicate, 1);
    const index = nodes.findLastIndex((node) => node.score >= score) + 1;
    nodes.splice(index, 0, { selectors, sum, weight, score, parentRows, newSelectors });
    nodes.length = Math.min(nodes.length, this.#width);
  }
}

/** Returns the ranges of features to search. Screening is part of each search, so that folds and permutations repeat it. */
function screenFeatures(data: SearchData, histogram: Histogram, objective: Objective): [start: number, end: number][] {
  const { table, rows } = data;
  const featureCount = table.features.length;
  if (featureCount <= MAX_UNSCREENED_FEATURES) return [[0, featureCount]];
  histogram.fill(data, rows, 0, featureCount);
  const scanner = new RefinementScanner(table, histogram, objective);
  const scores = Float64Array.from(table.features, (_, feature) =>
    Math.max(...scanner.scan(feature, -Infinity).map(({ gain, selectors }) => gain - sumCosts(objective, selectors))),
  );
  const minScore = scores.toSorted()[featureCount - SCREENED_FEATURE_COUNT];
  return [...scores.keys()]
    .filter((feature) => scores[feature] >= minScore)
    .sort((a, b) => scores[b] - scores[a] || a - b)
    .slice(0, SCREENED_FEATURE_COUNT)
    .map((feature) => [feature, feature + 1]);
}

/** Returns the subgroup with the highest score that a beam search finds, or undefined when no selector is feasible. */
export function searchSubgroup(data: SearchData, settings: BeamSettings): Subgroup | undefined {
  const { table, rows } = data;
  const { objective, guide, beamWidth, requiredFeatures } = settings;
  const histogram = new Histogram(table);
  const beam = new Beam(data, histogram, guide ?? objective, beamWidth, settings);
  const results = guide ? new Beam(data, histogram, objective, 1, settings) : beam;
  const featureRanges = screenFeatures(data, histogram, guide ?? objective);
  let parents: BeamNode[] = [
    { selectors: [], ...sumRows(data, rows), score: -Infinity, parentRows: rows, newSelectors: [] },
  ];
  let best: Subgroup | undefined;
  for (let depth = 0; depth < settings.maxSelectorCount && parents.length > 0; depth++) {
    const required = requiredFeatures.at(depth);
    for (const parent of parents) {
      const parentRows = findCoveredRows(table, parent.parentRows, parent.newSelectors);
      for (const [start, end] of required === undefined ? featureRanges : [[required, required + 1]]) {
        histogram.fill(data, parentRows, start, end);
        beam.addRefinements(parent, parentRows, start, end, required === undefined ? parent.score : -Infinity);
        if (guide) results.addRefinements(parent, parentRows, start, end, -Infinity);
      }
    }
    const [first] = results.nodes;
    if (first && depth + 1 >= requiredFeatures.length && first.score > (best?.score ?? -Infinity)) best = first;
    parents = beam.nodes.splice(0);
    results.nodes.length = 0;
  }
  return best;
}

const REFIT_PASS_COUNT = 2;

/**
 * Chooses each selector again given the others, and drops those that no longer pay their cost. `getTemperature` takes
 * the rows that pass the other selectors, and the selector; see `RefinementScanner.scan`.
 */
export function refitSubgroup(
  data: SearchData,
  initialSelectors: readonly Selector[],
  { objective, requiredFeatures }: BeamSettings,
  getTemperature?: (parentRows: Int32Array, selector: Selector) => number,
): Subgroup {
  const histogram = new Histogram(data.table);
  const scanner = new RefinementScanner(data.table, histogram, objective);
  let selectors = [...initialSelectors];
  const stepCount = selectors.length === 1 ? 1 : REFIT_PASS_COUNT * selectors.length;
  for (let step = 0, unchangedCount = 0; step < stepCount; step++) {
    const [selector, ...others] = selectors;
    // After a pass with no change, each step would repeat its result.
    if (unchangedCount === selectors.length) {
      selectors = [...others, selector];
      continue;
    }
    const parentRows = findCoveredRows(data.table, data.rows, others);
    const { sum, weight } = sumRows(data, parentRows);
    const isOptional = others.length > 0 && !requiredFeatures.includes(selector.feature);
    const minScore = isOptional ? objective.getGain(sum, weight) : -Infinity;
    const temperature = getTemperature?.(parentRows, selector);
    histogram.fill(data, parentRows, selector.feature, selector.feature + 1);
    const refitted = scanner
      .scan(selector.feature, minScore, temperature)
      .find((refinement) => refinement.selectors.length === 1 && refinement.selectors[0].kind === selector.kind);
    selectors = [...others, ...(refitted?.selectors ?? (minScore > -Infinity ? [] : [selector]))];
    const isUnchanged =
      selectors.length > others.length && JSON.stringify(selectors.at(-1)) === JSON.stringify(selector);
    unchangedCount = isUnchanged ? unchangedCount + 1 : 0;
  }
  const { sum, weight } = sumRows(data, findCoveredRows(data.table, data.rows, selectors));
  return { selectors, sum, weight, score: objective.getGain(sum, weight) - sumCosts(objective, selectors) };
}
