import { defineIntegerOption, defineListOption, defineStringOption, type OptionSpecs } from '../core/options.js';
import { createMeasureOption, type MeasureRef } from '../measures/options.js';

/** The default of `by`: confidence, shrunk toward 0.5 for rules with a low count. */
export const DEFAULT_PRECEDENCE_MEASURE = 'laplace';
export const DEFAULT_SUGGESTION_COUNT = 3;

export interface PredictionOptions {
  /** Among the rules that fire, the best by this measure decides. Default: laplace. */
  by?: MeasureRef;
  /** The maximum number of items to suggest for a basket. Default: 3. */
  top?: number;
  /** The column to predict. Default: the one that the rules predict. */
  target?: string;
  /** The class of a row for which no rule fires. Default: the most common class, or else "none of the rules' classes". */
  otherwise?: string;
  /** Columns to copy beside each prediction, such as an id. */
  keep?: readonly string[];
}

export const predictionSpecs: OptionSpecs<PredictionOptions> = {
  by: {
    ...createMeasureOption(`the best firing rule by this measure decides (default: ${DEFAULT_PRECEDENCE_MEASURE})`),
    notFor: ['tableModel', 'itemModel'],
  },
  top: {
    ...defineIntegerOption(
      `the maximum number of items to suggest for a basket (default: ${DEFAULT_SUGGESTION_COUNT})`,
    ),
    placeholder: 'K',
    notFor: ['classPrediction', 'tableModel'],
  },
  target: defineStringOption('the column to predict (default: the one that the rules predict)', 'COL'),
  otherwise: {
    ...defineStringOption('the class of a row for which no rule fires', 'CLASS'),
    notFor: ['itemPrediction', 'tableModel'],
  },
  keep: {
    ...defineListOption('columns to copy beside each prediction, such as an id', 'COLS'),
    notFor: ['basketsWithoutColumns'],
  },
};
