// The public API, for any runtime. `node/index.ts` adds files and threads.

export { type Analysis, type AnalyzeOptions, analyze } from './api/analyze.js';
export { type CompareOptions, compare, type StudyComparison } from './api/compare.js';
export { type ContrastOptions, contrast } from './api/contrast.js';
export { type EvaluateOptions, evaluate } from './api/evaluate.js';
export { bestUnion, jointDistribution, rank } from './api/explore.js';
export { type FitOptions, fit } from './api/fit.js';
export { type IntervalsOptions, intervals } from './api/intervals.js';
export { type MineItemsetsOptions, type MineOptions, mine, mineItemsets } from './api/mine.js';
export { type PredictOptions, predict } from './api/predict.js';
export { explain, type SelectOptions, select } from './api/select.js';
export type { Contrast, ContrastGroup, Difference, Trend } from './contrast/result.js';
export type { Diagnostic, Note } from './core/diagnostics.js';
export { InputError, LimitError, RulescopeError, UsageError } from './core/errors.js';
export type { Fraction } from './core/fraction.js';
export type { Progress, RunOptions } from './core/run.js';
export { type Condition, conditionText } from './data/condition.js';
export type { Column, Dataset, LoadReport, Table, Transactions } from './data/dataset.js';
export type { ColumnReading, Reading } from './data/reading.js';
export type { AppliedSteps, StepOptions } from './data/steps/options.js';
export type { GenerateOptions } from './data/synthetic/generate-options.js';
export { generate } from './data/synthetic/quest-generator.js';
export type { ShapeOptions } from './io/inference/shape-options.js';
export type { DataInput } from './io/inference/to-dataset.js';
export type { ReadOptions } from './io/options.js';
export { readSource } from './io/read.js';
export { encodeRules } from './io/rules/write.js';
export type { RuleFormat, WriteOptions } from './io/rules/write-options.js';
export { type Source, sourceOf } from './io/source.js';
export { correlationCsv, type Graphs, graphml } from './io/study-export.js';
export { allMeasures, findMeasure, paperMeasures } from './measures/catalogue.js';
export type { Cells, Counts, Measure } from './measures/measure.js';
export type { MeasureRef } from './measures/options.js';
export { measureValues } from './measures/score.js';
export type {
  Accuracy,
  ClassPrediction,
  ClassPredictions,
  Contribution,
  ItemPrediction,
  ItemPredictions,
  ModelPrediction,
  ModelPredictions,
  NumberPredictions,
  Predictions,
  Suggestion,
} from './models/predictions.js';
export type { Itemset, Itemsets } from './rules/itemsets.js';
export { isModel, isTableModel, type Model, type TableModel } from './rules/model.js';
export type {
  ClassMetrics,
  ItemMetrics,
  Metric,
  ModelInfo,
  ModelMetrics,
  ModelValidation,
  NumericMetrics,
} from './rules/model-info.js';
export { type Rule, type RuleRecord, RuleSet, type RuleSetInfo } from './rules/rule-set.js';
export type { Explanation, Reason } from './selection/explanation.js';
export type { MeasureRange } from './selection/options.js';
export type { Graph, Matrix } from './study/clustering/graph.js';
export type { Correlation } from './study/correlation/correlation.js';
export type { Joint } from './study/distribution/joint.js';
export type { StudyOptions } from './study/options.js';
export type { BestUnion } from './study/ranking/best-union.js';
export type { Study } from './study/study.js';
export type { MeasureValidation, SummaryRule } from './summary/recommendations.js';
