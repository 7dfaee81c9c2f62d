/** Replaces the scores of one row, one for each class, by their softmax. Returns `scores`. */
export function applySoftmax(scores: Float64Array): Float64Array {
  let maxScore = -Infinity;
  for (let index = 0; index < scores.length; index++) maxScore = Math.max(maxScore, scores[index]);
  let total = 0;
  for (let index = 0; index < scores.length; index++) {
    scores[index] = Math.exp(scores[index] - maxScore);
    total += scores[index];
  }
  for (let index = 0; index < scores.length; index++) scores[index] /= total;
  return scores;
}

/** Returns the index of the first maximum of `values`. */
export function findMaxIndex(values: ArrayLike<number>): number {
  let maxIndex = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[maxIndex]) maxIndex = index;
  return maxIndex;
}
