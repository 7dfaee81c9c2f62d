/** Returns P(|Z| ≤ `z`) for a standard normal Z, by its power series. */
function computeCentralProbability(z: number): number {
  let sum = 0;
  for (let term = z, odd = 3; sum + term > sum; term *= (z * z) / odd, odd += 2) sum += term;
  return sum * Math.sqrt(2 / Math.PI) * Math.exp((-z * z) / 2);
}

/** Returns the largest |ρ| not significant at level `alpha`: z / √`ruleCount`, with z to three decimals. */
export function computeTheta(ruleCount: number, alpha = 0.05): number {
  let z = 0;
  for (let step = 4; step > 1e-7; step /= 2) if (1 - computeCentralProbability(z + step) >= alpha) z += step;
  return Math.min(1, Number(z.toFixed(3)) / Math.sqrt(ruleCount || 1));
}
