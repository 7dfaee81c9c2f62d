import { createDiagnostic, type Note } from '../../core/diagnostics.js';
import { type RunOptions, reportProgress } from '../../core/run.js';
import { createConditionBitsets } from '../../coverage/condition-bitsets.js';
import type { Dataset } from '../../data/dataset.js';
import { compactAntecedents } from '../../rules/compact.js';
import { getWeightColumns, type TableModel } from '../../rules/model.js';
import { getConditionIds } from '../../rules/sides.js';

/** A model applied to the rows of a table. */
export interface RowScorer {
  /** Returns the ascending indexes of the rules that `row` meets. */
  listRules(row: number): number[];
  /** Returns the model's scores for a row that meets `rules`. The terms are added in that order, as SQL adds them. */
  sumScores(rules: readonly number[]): Float64Array;
  notes: Note[];
}

/** Returns a note if rules were added to `model` or removed from it after fitting. */
export function describeEdits({ info: { model }, size }: TableModel): Note[] {
  const template =
    'The model was fitted with {ruleCount|rule} and now has {size}, so its validated figures and calibration no longer hold.';
  return model.ruleCount === size
    ? []
    : [createDiagnostic('model-edited', template, { ruleCount: model.ruleCount, size })];
}

/** Evaluates the antecedents of `model` on `data`. Throws InputError if `data` lacks a column that they test. */
export async function createRowScorer(model: TableModel, data: Dataset, runOptions: RunOptions): Promise<RowScorer> {
  const { sides, antecedent } = compactAntecedents(model);
  const { iterateBlocks, notes } = createConditionBitsets(sides.conditions, data);
  const conditionIds = Array.from(antecedent, (side) => getConditionIds(sides, side));
  /** Bit `row % 32` of `bits[(row >> 5) * model.size + rule]` is set if the row meets the rule. */
  const bits = new Int32Array(Math.ceil(data.size / 32) * model.size).fill(-1);
  for (const block of iterateBlocks()) {
    for (const [rule, ids] of conditionIds.entries()) {
      for (const id of ids) {
        for (let word = 0; word < block.wordCount; word++)
          bits[(block.start / 32 + word) * model.size + rule] &= block.bits[id * block.wordCount + word];
      }
    }
    await reportProgress(runOptions, 'Scoring', block.start + block.size, data.size);
  }
  const { intercepts } = model.info.model;
  const weightColumns = getWeightColumns(model);
  return {
    notes: [...notes, ...describeEdits(model)],
    listRules(row) {
      const rules: number[] = [];
      const start = (row >> 5) * model.size;
      for (let rule = 0; rule < model.size; rule++) if ((bits[start + rule] >>> row) & 1) rules.push(rule);
      return rules;
    },
    sumScores(rules) {
      const scores = new Float64Array(intercepts);
      for (let score = 0; score < scores.length; score++) {
        for (const rule of rules) scores[score] += weightColumns[score][rule];
      }
      return scores;
    },
  };
}

/** Returns a score for each class. With two classes, a model has only that of the second, and the first has 0. */
export const toClassScores = (scores: Float64Array): Float64Array =>
  scores.length === 1 ? Float64Array.of(0, scores[0]) : scores;
