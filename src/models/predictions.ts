import type { Annotated, Note } from '../core/diagnostics.js';
import { checkApplicability } from '../core/options.js';
import { checkIndex } from '../core/typed-arrays.js';
import type { Column, Dataset } from '../data/dataset.js';
import { findNameIndex } from '../data/names.js';
import type { ClassMetrics, NumericMetrics } from '../rules/model-info.js';
import type { Rule } from '../rules/rule-set.js';
import { type PredictionOptions, predictionSpecs } from './options.js';

/** Per-row predictions. Row objects are created on demand. */
interface PredictionRows<Row> extends Iterable<Row>, Annotated {
  size: number;
  /** The number of rows that no rule matched. */
  undecided: number;
  /** The columns copied beside each prediction: those of `keep`, or the ids of baskets in long form. */
  keptColumns: string[];
  /** Returns the prediction at a zero-based index. */
  at(index: number): Row;
}

export interface ClassPrediction {
  /** The row's number in the data, from 1. */
  row: number;
  /** The cells of `keptColumns`. Missing ones are null. */
  kept: (string | number | null)[];
  prediction: string;
  /** The row's label, or null if it has none. */
  actual: string | null;
  /** The best matching rule, or null if none matched. */
  rule: Rule | null;
}

export interface Accuracy {
  /** The number of labelled rows. */
  labelled: number;
  correct: number;
  accuracy: number;
  /** The accuracy of the best constant prediction: the majority class, or the complement of the rules' classes. */
  baseline: number;
  /** For each actual class, its number of rows and of correct predictions. */
  classes: { name: string; rows: number; correct: number }[];
}

export interface ClassPredictions extends PredictionRows<ClassPrediction> {
  kind: 'classes';
  target: string;
  /** The prediction for a row that matches no rule. */
  otherwise: string;
  /** Present if any row is labelled. */
  accuracy?: Accuracy;
}

export interface NumberPrediction extends Omit<ClassPrediction, 'prediction' | 'actual'> {
  prediction: number;
  actual?: undefined;
}

export interface NumberPredictions extends PredictionRows<NumberPrediction> {
  kind: 'numbers';
  target: string;
  /** The prediction for a row that matches no rule. */
  otherwise: number;
  accuracy?: undefined;
}

export interface Suggestion {
  item: string;
  /** The rule that suggests the item: of a model, the matching rule with the highest positive weight. */
  rule: Rule | null;
  /** True if no rule suggests the item, and it is listed for its popularity. */
  fallback: boolean;
  /** From a model: the sum of the weights of `contributions`. Null if the basket matches no rule. */
  score?: number | null;
  /** From a model: the item's matching rules by descending weight, then its intercept. */
  contributions?: { rule: Rule; weight: number }[];
}

/** Rules that are bound to a set of baskets. */
export interface Suggester {
  suggestItems(row: number): Suggestion[];
  /** The number of baskets that get only popular items, because no rule applies. */
  undecided: number;
  notes: Note[];
}

export interface ItemPrediction {
  /** The basket's number in the data, from 1. */
  row: number;
  /** The cells of `keptColumns`. */
  kept: (string | number | null)[];
  basket: string[];
  /** Items that the basket lacks, best first. */
  suggestions: Suggestion[];
}

export interface ItemPredictions extends PredictionRows<ItemPrediction> {
  kind: 'items';
  /** Whether the suggestions come from a model, and so have `score` and `contributions`. */
  isScored: boolean;
}

/** A rule of a model that a row meets. */
export interface Contribution {
  rule: Rule;
  /** What it adds to the score of its consequent. */
  weight: number;
  /** With more than two classes, what it adds to the score of each. Classes with a weight of 0 are absent. */
  weights?: Record<string, number>;
}

export interface ModelPrediction extends Pick<ClassPrediction, 'row' | 'kept'> {
  /** The most probable class, or a number. */
  prediction: string | number;
  /** By class. Absent for a number. */
  probabilities?: Record<string, number>;
  /** The row's own value of the target, or null if it has none. */
  actual: string | number | null;
  /** The rules that the row meets, in the model's order. */
  rules: Contribution[];
}

/** The predictions of a model of a class or a number. */
export interface ModelPredictions extends PredictionRows<ModelPrediction> {
  kind: 'scores';
  target: string;
  /** Absent for a number. */
  classes?: string[];
  /** Present if any row is labelled. */
  metrics?: ClassMetrics | NumericMetrics;
}

export type Predictions = ClassPredictions | NumberPredictions | ModelPredictions | ItemPredictions;

/** Returns indexed and iterable access to the rows that `createRow` builds. */
export function createLazyRows<Row>(
  size: number,
  createRow: (index: number) => Row,
): Pick<PredictionRows<Row>, 'size' | 'at'> & Iterable<Row> {
  return {
    size,
    at(index) {
      checkIndex(index, size, 'row');
      return createRow(index);
    },
    *[Symbol.iterator]() {
      for (let index = 0; index < size; index++) yield createRow(index);
    },
  };
}

/** Returns a memoized `rules.rule`, since many rows share a rule. */
export function memoizeRules(rules: { rule(index: number): Rule }): (index: number) => Rule {
  const cache = new Map<number, Rule>();
  return (index) => cache.getOrInsertComputed(index, () => rules.rule(index));
}

/** Returns the columns to copy beside each prediction. For long-form baskets, the default is their id columns. */
export function resolveKeepColumns(data: Dataset, options: PredictionOptions): readonly Column[] {
  const columns = data.kind === 'table' ? data.columns : (data.ids ?? []);
  if (columns.length === 0) checkApplicability(options, predictionSpecs, 'basketsWithoutColumns');
  const names = columns.map(({ name }) => name);
  return (
    options.keep?.map((name) => columns[findNameIndex(names, name, 'keep')]) ?? (data.kind === 'table' ? [] : columns)
  );
}

/** Returns the value of `column` at `row`, or null if it is missing. */
export function getCell(column: Column, row: number): string | number | null {
  if (column.kind === 'categorical') return column.categories[column.codes[row]] ?? null;
  return Number.isNaN(column.values[row]) ? null : column.values[row];
}
