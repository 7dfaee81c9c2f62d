import { formatContributions } from '../../api/predict.js';
import { formatPercent } from '../../core/text.js';
import type { ModelPredictions } from '../../models/predictions.js';

const MAX_LISTED_RULES = 2;

/** Returns the heading and the cells of the first `count` predictions of a model. */
export function tabulateModelPredictions(predictions: ModelPredictions, count: number): string[][] {
  const { keptColumns, classes, metrics } = predictions;
  // With two classes, the probability and the weights are those of the second class, whatever the prediction.
  const positive = classes?.length === 2 ? classes[1] : undefined;
  const rows = Array.from({ length: count }, (_, index) => {
    const rowPrediction = predictions.at(index);
    const { row, kept, prediction, probabilities, actual } = rowPrediction;
    return [
      ...[row, ...kept, prediction].map((cell) => String(cell ?? '')),
      ...(probabilities ? [formatPercent(probabilities[positive ?? prediction])] : []),
      ...(metrics ? [String(actual ?? '')] : []),
      formatContributions(rowPrediction, MAX_LISTED_RULES) || '(none)',
    ];
  });
  const probabilityHeading = classes ? [positive === undefined ? 'probability' : `P(${positive})`] : [];
  return [
    ['row', ...keptColumns, 'prediction', ...probabilityHeading, ...(metrics ? ['actual'] : []), 'rules'],
    ...rows,
  ];
}
