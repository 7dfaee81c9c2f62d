// The results that the workbench displays and that a report stores.
import type { Contrast } from '../../contrast/result.js';
import type { Dataset } from '../../data/dataset.js';
import { listModelInputs, type ModelInput } from '../../models/inputs.js';
import type { Model } from '../../rules/model.js';
import type { ShapeOptions } from '../inference/shape-options.js';
import type { StudiedSet } from './studied-set.js';

/** A model to include in a report. */
export interface NamedModel {
  name: string;
  model: Model;
  /** The training data. A report uses it to mask rare labels, and stores none of its rows. */
  data?: Dataset;
}

/** A contrast to include in a report. */
export interface NamedContrast {
  name: string;
  contrast: Contrast;
  /** The `group` option as text. It gives a meaning to group names such as "yes". */
  groupedBy?: string;
}

type Provenance = Pick<StudiedSet, 'ignoredColumns' | 'omissions' | 'command'>;

export interface StudyResult {
  kind: 'study';
  /** `sets[0]` is the active set. The others are compared with it. */
  sets: StudiedSet[];
}

export interface ModelResult extends NamedModel, Provenance {
  kind: 'model';
  inputs: ModelInput[];
  /** In a report, the columns of which a rule tests a masked value. */
  maskedColumns?: string[];
  /** In a report of a model of items, its items that have excluded rules, and the highest excluded intercept. */
  excludedTerms?: { items: string[]; maxIntercept: number };
}

export interface ContrastResult extends NamedContrast, Provenance {
  kind: 'contrast';
}

export type Result = StudyResult | ModelResult | ContrastResult;

type ResultOptions = Pick<ShapeOptions, 'ignoreColumns'>;

export function createModelResult({ name, model, data }: NamedModel, options: ResultOptions = {}): ModelResult {
  const inputs = listModelInputs(model, data);
  return { kind: 'model', name, model, data, inputs, ignoredColumns: options.ignoreColumns ?? [], omissions: [] };
}

export function createContrastResult(
  { name, contrast, groupedBy }: NamedContrast,
  options: ResultOptions = {},
): ContrastResult {
  return { kind: 'contrast', name, contrast, groupedBy, ignoredColumns: options.ignoreColumns ?? [], omissions: [] };
}
