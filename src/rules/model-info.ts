/** A figure of a model, and the same figure of its baseline on the same rows. */
export interface Metric {
  value: number;
  baseline: number;
}

/** Rows with similar probabilities of their predicted class. */
export interface CalibrationBin {
  rows: number;
  meanProbability: number;
  accuracy: number;
}

/** The baseline gives every row the class frequencies of the training rows, so it predicts the majority class. */
export interface ClassMetrics {
  kind: 'class';
  rows: number;
  accuracy: Metric;
  /** With more than two classes, the mean of each class against the rest. NaN if all rows have one class. */
  auc: Metric;
  logLoss: Metric;
  /** The mean gap between `meanProbability` and `accuracy`, over ten bins of equal width, weighted by their rows. */
  calibrationError: Metric;
  /** The model's classes, then those that only the scored rows have. */
  classes: string[];
  /** The number of rows by actual class, then by predicted class. Both index `classes`. */
  confusion: number[][];
  /** The bins that are not empty. */
  calibration: CalibrationBin[];
}

/** The baseline predicts the mean of the training rows. */
export interface NumericMetrics {
  kind: 'numeric';
  rows: number;
  rmse: Metric;
  mae: Metric;
  r2: Metric;
}

/** The baseline suggests the best sellers that the basket lacks. */
export interface ItemMetrics {
  kind: 'items';
  /** The number of baskets from which an item was hidden. */
  rows: number;
  /** The number of suggestions for each basket. */
  top: number;
  hitRate: Metric;
}

export type ModelMetrics = ClassMetrics | NumericMetrics | ItemMetrics;

/** Figures from rows that chose neither the rules, nor their weights, nor their number. */
export interface ModelValidation<Metrics extends ModelMetrics = ModelMetrics> {
  /** The number of folds evaluated, if the rows were held out in folds. */
  folds?: number;
  /** The date after which rows were held out, if `testAfter` was set. */
  testAfter?: string;
  metrics: Metrics;
}

interface ModelInfoBase<Metrics extends ModelMetrics> {
  kind: Metrics['kind'];
  /** The number of rules that were fitted together. A rule set with another number has been edited. */
  ruleCount: number;
  validation?: ModelValidation<Metrics>;
}

interface TableModelInfoBase<Metrics extends ModelMetrics> extends ModelInfoBase<Metrics> {
  /** One for each score. */
  intercepts: number[];
  /** The columns that identified a training row. Predictions copy those of them that the data has. */
  idColumns: string[];
}

/**
 * With two classes there is one score, the log-odds of `classes[1]`, and the `weight` extra holds its terms. With more,
 * each class has a score, whose terms are in the extras `weight1`, `weight2` and so on, and the probabilities are the
 * softmax of the scores. A rule's consequent is then the class that it favours most, and `weight` repeats that term.
 */
export interface ClassModelInfo extends TableModelInfoBase<ClassMetrics> {
  classes: string[];
  /** The number of training rows of each class. */
  classCounts: number[];
}

/** The score is the prediction. */
export interface NumericModelInfo extends TableModelInfoBase<NumericMetrics> {
  /** The mean of the training rows. */
  mean: number;
}

/** Each item has a score, to which the rules with that item as their consequent add their `weight`. */
export interface ItemModelInfo extends ModelInfoBase<ItemMetrics> {}

/** What makes a rule set a model: a score is an intercept plus the weights of the rules that a row meets. */
export type ModelInfo = ClassModelInfo | NumericModelInfo | ItemModelInfo;
