import { sumValues } from '../../core/typed-arrays.js';
import { getTotalWeight, RankedValues, type Weights } from '../../data/weights.js';
import type { ClassMetrics, Metric, NumericMetrics } from '../../rules/model-info.js';
import { applySoftmax, findMaxIndex } from './probabilities.js';

/** Labelled rows, with the scores that a model and its baseline give them. */
export interface ScoredRows {
  /** Numbers, or class indexes. */
  actual: Float64Array;
  weights?: Weights;
  /** Returns a new array with the prediction of a number, or with the score of each class. */
  getScores(index: number): Float64Array;
  getBaselineScores(index: number): Float64Array;
}

type ScoreAccessor = ScoredRows['getScores'];

const CALIBRATION_BIN_COUNT = 10;
/** Keeps the log loss of a class that the model lacks finite. */
const MIN_PROBABILITY = 1e-15;
/** The AUC of every constant prediction. */
const CHANCE_AUC = 0.5;

const countRows = ({ actual, weights }: ScoredRows): number => getTotalWeight({ size: actual.length, weights });

/** Returns the probability that a row of class `label` has a higher value than another row. Ties count half. */
function computeAuc(values: Float64Array, rows: ScoredRows, label: number): number {
  const { actual, weights } = rows;
  const negatives = new RankedValues(
    values.map((value, index) => (actual[index] === label ? Number.NaN : value)),
    weights,
  );
  let sum = 0;
  for (let index = 0; index < values.length; index++) {
    if (actual[index] !== label) continue;
    sum += (weights?.[index] ?? 1) * (negatives.countBelow(values[index]) + negatives.countAtMost(values[index]));
  }
  return sum / (2 * negatives.size * (countRows(rows) - negatives.size));
}

/** Passes the probabilities of each row to `onRow`, and returns every figure but the AUC. */
function tallyClasses(
  scoredRows: ScoredRows,
  getScores: ScoreAccessor,
  classCount: number,
  onRow?: (index: number, probabilities: Float64Array) => void,
) {
  const { actual, weights } = scoredRows;
  const rowCount = countRows(scoredRows);
  const confusion = Array.from({ length: classCount }, () => new Array<number>(classCount).fill(0));
  const bins = Array.from({ length: CALIBRATION_BIN_COUNT }, () => ({ rows: 0, probability: 0, correct: 0 }));
  let loss = 0;
  for (let index = 0; index < actual.length; index++) {
    const scores = getScores(index);
    const predicted = findMaxIndex(scores);
    const probabilities = applySoftmax(scores);
    onRow?.(index, probabilities);
    const bin = bins[Math.ceil(probabilities[predicted] * CALIBRATION_BIN_COUNT) - 1];
    const weight = weights?.[index] ?? 1;
    bin.rows += weight;
    bin.probability += weight * probabilities[predicted];
    bin.correct += weight * Number(predicted === actual[index]);
    confusion[actual[index]][predicted] += weight;
    loss -= weight * Math.log(Math.max(MIN_PROBABILITY, probabilities[actual[index]] ?? 0));
  }
  return {
    accuracy: sumValues(bins.map(({ correct }) => correct)) / rowCount,
    logLoss: loss / rowCount,
    calibrationError: sumValues(bins.map(({ probability, correct }) => Math.abs(probability - correct))) / rowCount,
    confusion,
    calibration: bins
      .filter(({ rows }) => rows > 0)
      .map(({ rows, probability, correct }) => ({
        rows,
        meanProbability: probability / rows,
        accuracy: correct / rows,
      })),
  };
}

/** `rows.actual` indexes `classes`, of which the model may score only the first few. */
export function computeClassMetrics(rows: ScoredRows, classes: string[]): ClassMetrics {
  const { actual } = rows;
  const columns = Array.from(rows.getScores(0), () => new Float64Array(actual.length));
  const model = tallyClasses(rows, rows.getScores, classes.length, (index, probabilities) => {
    for (let label = 0; label < columns.length; label++) columns[label][index] = probabilities[label];
  });
  const baseline = tallyClasses(rows, rows.getBaselineScores, classes.length);
  const aucs = columns.map((values, label) => computeAuc(values, rows, label)).filter((auc) => !Number.isNaN(auc));
  const pairFigures = (name: 'accuracy' | 'logLoss' | 'calibrationError'): Metric => ({
    value: model[name],
    baseline: baseline[name],
  });
  return {
    kind: 'class',
    rows: countRows(rows),
    accuracy: pairFigures('accuracy'),
    auc: { value: sumValues(aucs) / aucs.length, baseline: aucs.length > 0 ? CHANCE_AUC : Number.NaN },
    logLoss: pairFigures('logLoss'),
    calibrationError: pairFigures('calibrationError'),
    classes,
    confusion: model.confusion,
    calibration: model.calibration,
  };
}

export function computeNumericMetrics(scoredRows: ScoredRows): NumericMetrics {
  const { actual, weights, getScores, getBaselineScores } = scoredRows;
  const rows = countRows(scoredRows);
  const computeAverage = (values: Float64Array, transform: (value: number) => number): number =>
    values.reduce((sum, value, index) => sum + (weights?.[index] ?? 1) * transform(value), 0) / rows;
  const mean = computeAverage(actual, (value) => value);
  const variance = computeAverage(actual, (value) => (value - mean) ** 2);
  const [model, baseline] = [getScores, getBaselineScores].map((getPrediction) => {
    const errors = actual.map((value, index) => value - getPrediction(index)[0]);
    const meanSquare = computeAverage(errors, (error) => error * error);
    return {
      rmse: Math.sqrt(meanSquare),
      mae: computeAverage(errors, Math.abs),
      r2: variance > 0 ? 1 - meanSquare / variance : Number.NaN,
    };
  });
  const pairFigures = (name: keyof typeof model): Metric => ({ value: model[name], baseline: baseline[name] });
  return { kind: 'numeric', rows, rmse: pairFigures('rmse'), mae: pairFigures('mae'), r2: pairFigures('r2') };
}
