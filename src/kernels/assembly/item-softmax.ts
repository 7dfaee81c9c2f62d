// The log loss of leave-one-out queries, its gradient, and an AdaGrad step. A query hides one item of a basket, and the
// probabilities of the items that it lacks are the softmax of their scores. The queries of a basket differ only by the
// rules of the hidden item, so all of them together take time proportional to the basket's matching rules.
import { allocate, allocateInts, Ints, releaseStack } from './shared/stack';

export { allocate };

// The stack starts after the static data, which holds the tables of Math.exp and Math.log.
releaseStack((__heap_base + 15) & ~15);

type Floats = StaticArray<f64>;

const ADAGRAD_EPSILON = 0.01;
const INTERCEPT_RATE_FACTOR = 0.5;
/** The strength of the L2 penalty that keeps the intercept of a rare item near its prior. */
const INTERCEPT_PENALTY = 0.05;
/** Keeps the product of an item's factors within the range of a double. */
const MAX_WEIGHT = 12.0;

let itemCount = 0;
let ruleCount = 0;
let starts: Ints = changetype<Ints>(0);
let consequents: Ints = changetype<Ints>(0);
let intercepts: Floats = changetype<Floats>(0);
let weights: Floats = changetype<Floats>(0);
let interceptGradients: Floats = changetype<Floats>(0);
let weightGradients: Floats = changetype<Floats>(0);
/** AdaGrad's sums of squared gradients. */
let interceptSquares: Floats = changetype<Floats>(0);
let weightSquares: Floats = changetype<Floats>(0);
/** exp(intercept), exp(weight) and exp(-weight) - 1. */
let baseOdds: Floats = changetype<Floats>(0);
let factors: Floats = changetype<Floats>(0);
let removalFactors: Floats = changetype<Floats>(0);
/** By item: exp(score) for the whole basket. Between baskets, and for the basket's own items, it is 0. */
let odds: Floats = changetype<Floats>(0);
/** By item: the gradient of its score, summed over the basket's queries. Between baskets it is 0. */
let scoreGradients: Floats = changetype<Floats>(0);
/** The basket's items, then the other consequents of its rules. */
let scoredItems: Ints = changetype<Ints>(0);
/** By index in the basket: exp(score) of the item, and the query's weight divided by its softmax denominator. */
let hiddenOdds: Floats = changetype<Floats>(0);
let queryScales: Floats = changetype<Floats>(0);
let totalBaseOdds = 0.0;
let totalQueryScale = 0.0;

function allocateFloats(length: i32): Floats {
  return changetype<Floats>(allocate(u64(length) * 8));
}

/** Binds the model's arrays, and allocates the scratch arrays. Call it once for each instance. */
export function initialize(
  modelItemCount: i32,
  modelStarts: Ints,
  modelConsequents: Ints,
  modelIntercepts: Floats,
  modelWeights: Floats,
  interceptOutput: Floats,
  weightOutput: Floats,
): void {
  itemCount = modelItemCount;
  ruleCount = modelStarts[itemCount];
  starts = modelStarts;
  consequents = modelConsequents;
  intercepts = modelIntercepts;
  weights = modelWeights;
  interceptGradients = interceptOutput;
  weightGradients = weightOutput;
  interceptSquares = allocateFloats(itemCount);
  weightSquares = allocateFloats(ruleCount);
  baseOdds = allocateFloats(itemCount);
  factors = allocateFloats(ruleCount);
  removalFactors = allocateFloats(ruleCount);
  odds = allocateFloats(itemCount);
  scoreGradients = allocateFloats(itemCount);
  scoredItems = allocateInts(itemCount + 1);
  hiddenOdds = allocateFloats(itemCount);
  queryScales = allocateFloats(itemCount);
}

/** Fills `odds` and `scoredItems` for a basket, and returns the number of scored items. */
function computeOdds(items: Ints, start: i32, end: i32): i32 {
  // Locals stay in registers, where globals are loaded at each use.
  const itemOdds = odds;
  const itemBaseOdds = baseOdds;
  const ruleItems = consequents;
  const ruleFactors = factors;
  const scored = scoredItems;
  let scoredCount = 0;
  for (let index = start; index < end; index++) {
    scored[scoredCount++] = items[index];
    itemOdds[items[index]] = itemBaseOdds[items[index]];
  }
  for (let index = start; index < end; index++) {
    for (let rule = starts[items[index]], ruleEnd = starts[items[index] + 1]; rule < ruleEnd; rule++) {
      const item = ruleItems[rule];
      const isNew = i32(reinterpret<i64>(itemOdds[item]) === 0);
      // Branch-free, since `isNew` is unpredictable.
      scored[scoredCount] = item;
      scoredCount += isNew;
      itemOdds[item] = (itemOdds[item] + f64(isNew) * itemBaseOdds[item]) * ruleFactors[rule];
    }
  }
  return scoredCount;
}

/** Adds the gradients of a basket's queries, and returns their loss. */
function addBasket(items: Ints, start: i32, end: i32, queryWeight: f64): f64 {
  const itemOdds = odds;
  const itemBaseOdds = baseOdds;
  const itemGradients = scoreGradients;
  const ruleItems = consequents;
  const ruleRemovals = removalFactors;
  const ruleGradients = weightGradients;
  const scored = scoredItems;
  const size = end - start;
  const scoredCount = computeOdds(items, start, end);
  for (let index = 0; index < size; index++) {
    hiddenOdds[index] = itemOdds[scored[index]];
    itemOdds[scored[index]] = 0;
  }
  let totalOdds = totalBaseOdds;
  for (let index = 0; index < scoredCount; index++) totalOdds += itemOdds[scored[index]] - itemBaseOdds[scored[index]];

  let loss = 0.0;
  let basketScale = 0.0;
  for (let index = 0; index < size; index++) {
    const ruleStart = starts[scored[index]];
    const ruleEnd = starts[scored[index] + 1];
    let otherOdds = totalOdds;
    for (let rule = ruleStart; rule < ruleEnd; rule++) otherOdds += itemOdds[ruleItems[rule]] * ruleRemovals[rule];
    // Cancellation can make the sum negative if the basket holds nearly every item.
    const denominator = hiddenOdds[index] + max(otherOdds, 1e-12 * totalBaseOdds);
    const scale = queryWeight / denominator;
    queryScales[index] = scale;
    basketScale += scale;
    loss += Math.log(denominator / hiddenOdds[index]);
    for (let rule = ruleStart; rule < ruleEnd; rule++) {
      const item = ruleItems[rule];
      const term = scale * itemOdds[item];
      const removalTerm = term * ruleRemovals[rule];
      itemGradients[item] += removalTerm;
      // The rule does not match the query that hides its antecedent.
      ruleGradients[rule] -= term + removalTerm;
    }
  }
  totalQueryScale += basketScale;

  for (let index = 0; index < size; index++)
    itemGradients[scored[index]] += hiddenOdds[index] * queryScales[index] - queryWeight;
  for (let index = 0; index < size; index++) {
    for (let rule = starts[scored[index]], ruleEnd = starts[scored[index] + 1]; rule < ruleEnd; rule++) {
      const item = ruleItems[rule];
      ruleGradients[rule] += itemGradients[item] + basketScale * itemOdds[item];
    }
  }
  for (let index = 0; index < scoredCount; index++) {
    const item = scored[index];
    interceptGradients[item] += itemGradients[item] + basketScale * (itemOdds[item] - itemBaseOdds[item]);
    itemOdds[item] = 0;
    itemGradients[item] = 0;
  }
  return queryWeight * loss;
}

/** Returns the loss of the rows in [`start`, `end`), and overwrites the gradients. `queryWeights` is by basket size. */
export function computeLoss(offsets: Ints, items: Ints, queryWeights: Floats, start: i32, end: i32): f64 {
  totalBaseOdds = 0;
  totalQueryScale = 0;
  for (let item = 0; item < itemCount; item++) {
    baseOdds[item] = Math.exp(intercepts[item]);
    totalBaseOdds += baseOdds[item];
    interceptGradients[item] = 0;
  }
  for (let rule = 0; rule < ruleCount; rule++) {
    factors[rule] = Math.exp(weights[rule]);
    removalFactors[rule] = 1 / factors[rule] - 1;
    weightGradients[rule] = 0;
  }
  let loss = 0.0;
  for (let row = start; row < end; row++)
    loss += addBasket(items, offsets[row], offsets[row + 1], queryWeights[offsets[row + 1] - offsets[row]]);
  // `addBasket` omits the term that each item has when no rule changes its score.
  for (let item = 0; item < itemCount; item++) interceptGradients[item] += totalQueryScale * baseOdds[item];
  return loss;
}

/** The derivative of a penalty that is quadratic near 0 and then logarithmic: it shrinks noise, but not strong rules. */
function computePenaltyGradient(weight: f64): f64 {
  return (2.25 * weight) / ((abs(weight) + 0.3) * (abs(weight) + 1.5));
}

/** Takes one step along the last gradients, which cover `batchFraction` of the rows. Rules are centred at `matchRates`. */
export function updateParameters(matchRates: Floats, priorIntercepts: Floats, batchFraction: f64, rate: f64): void {
  for (let rule = 0; rule < ruleCount; rule++) {
    const item = consequents[rule];
    const weight = weights[rule];
    const centeredGradient = weightGradients[rule] - matchRates[rule] * interceptGradients[item];
    const gradient = centeredGradient + batchFraction * computePenaltyGradient(weight);
    weightSquares[rule] += gradient * gradient;
    const step = (rate * gradient) / sqrt(weightSquares[rule] + ADAGRAD_EPSILON);
    weights[rule] = max(-MAX_WEIGHT, min(MAX_WEIGHT, weight - step));
    intercepts[item] -= matchRates[rule] * (weights[rule] - weight);
  }
  for (let item = 0; item < itemCount; item++) {
    const penaltyGradient = INTERCEPT_PENALTY * (intercepts[item] - priorIntercepts[item]);
    const gradient = interceptGradients[item] + batchFraction * penaltyGradient;
    interceptSquares[item] += gradient * gradient;
    intercepts[item] -= (INTERCEPT_RATE_FACTOR * rate * gradient) / sqrt(interceptSquares[item] + ADAGRAD_EPSILON);
  }
}
