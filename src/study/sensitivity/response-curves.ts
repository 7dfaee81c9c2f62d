import { type Counts, createCells, type Measure } from '../../measures/measure.js';

/** The values of several measures as one parameter of a rule varies. */
export interface Curve {
  x: number[];
  /** By measure, then by point. */
  values: number[][];
  /** The x of the rule itself. */
  current: number;
  /** The x at which antecedent and consequent are independent, if it is in range. */
  independence?: number;
  /** The x at which examples and counter-examples are equal in number, if it is in range. */
  equilibrium?: number;
}

export interface ResponseCurves {
  counts: Counts;
  measures: string[];
  /** As the counter-example count varies, with n, na and nb fixed: the ARQAT paper's Figure 1. */
  counterExamples: Curve;
  /** As nb varies, with n, na and nab fixed. */
  consequent: Curve;
  /** As all four counts are multiplied by x. */
  scale: Curve;
}

const STEPS = 100;
const SCALES = [1, 2, 3, 5, 10, 20, 30, 50, 100];

/** Returns evenly spaced integers from `min` to `max`, plus the nearest integer to each of `extraPoints` in range. */
function sampleIntegers(min: number, max: number, extraPoints: number[]): number[] {
  const evenPoints = Array.from({ length: STEPS + 1 }, (_, step) => min + ((max - min) * step) / STEPS);
  const points = [...evenPoints, ...extraPoints.filter((x) => x >= min && x <= max)].map(Math.round);
  return [...new Set(points)].sort((a, b) => a - b);
}

export function computeResponseCurves({ n, na, nb, nab }: Counts, measures: readonly Measure[]): ResponseCurves {
  type ReferencePoints = Omit<Curve, 'x' | 'values'>;
  const computeCurve = (
    x: number[],
    referencePoints: ReferencePoints,
    getCounts: (x: number) => [number, number, number, number],
  ): Curve => ({
    x,
    values: measures.map((measure) => x.map((point) => measure.compute(createCells(...getCounts(point))))),
    ...(Object.fromEntries(
      Object.entries(referencePoints).filter(([, point]) => point >= x[0] && point <= x[x.length - 1]),
    ) as ReferencePoints),
  });
  const counterExamplePoints = { current: na - nab, independence: (na * (n - nb)) / n, equilibrium: na / 2 };
  const consequentPoints = { current: nb, independence: (n * nab) / na };
  const counterExamples = sampleIntegers(
    Math.max(0, na - nb),
    Math.min(na, n - nb),
    Object.values(counterExamplePoints),
  );
  return {
    counts: { n, na, nb, nab },
    measures: measures.map(({ id }) => id),
    counterExamples: computeCurve(counterExamples, counterExamplePoints, (x) => [n, na, nb, na - x]),
    consequent: computeCurve(
      sampleIntegers(nab, n - na + nab, Object.values(consequentPoints)),
      consequentPoints,
      (x) => [n, na, x, nab],
    ),
    scale: computeCurve(SCALES, { current: 1 }, (x) => [x * n, x * na, x * nb, x * nab]),
  };
}
