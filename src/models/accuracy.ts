import { createDiagnostic, type Note } from '../core/diagnostics.js';
import { compareText } from '../core/text.js';
import { findTableColumn } from '../coverage/bind-conditions.js';
import { createConditionBitsets } from '../coverage/condition-bitsets.js';
import { type Condition, conditionText } from '../data/condition.js';
import type { Dataset } from '../data/dataset.js';
import { countCode } from '../data/weights.js';
import { getTestedColumn } from '../rules/match-conditions.js';
import { type Accuracy, getCell } from './predictions.js';

/** The class index of every class that no rule predicts. */
export const OTHER_CLASS = -1;
const SAME_ROWS_NOTE = createDiagnostic(
  'possible-training-rows',
  'The class sizes equal those of the training data. If these are the same rows, expect lower accuracy on new ones.',
);

export function getClassName(condition: Condition, target: string): string {
  const text = conditionText(condition);
  return condition.kind === 'interval' ? text : text.slice(target.length + 1);
}

/** Returns a function that gives the `target` label of a row, or undefined if `data` has no such column. */
export function createLabelAccessor(data: Dataset, target: string): ((row: number) => string | null) | undefined {
  if (data.kind === 'table') {
    const column = findTableColumn(data, target);
    return column && ((row) => getCell(column, row)?.toString() ?? null);
  }
  const names = data.conditions.map((item) => (getTestedColumn(item) === target ? getClassName(item, target) : null));
  if (names.every((name) => name === null)) return undefined;
  return (row) => {
    for (let index = data.offsets[row]; index < data.offsets[row + 1]; index++)
      if (names[data.items[index]] !== null) return names[data.items[index]];
    return null;
  };
}

/** Returns each row's index into `classes`, or OTHER_CLASS. */
function findActualClasses(classes: readonly Condition[], data: Dataset): Int32Array {
  const actual = new Int32Array(data.size).fill(OTHER_CLASS);
  for (const { start, size, wordCount, bits } of createConditionBitsets(classes, data).iterateBlocks()) {
    for (let id = 0; id < classes.length; id++) {
      for (let row = 0; row < size; row++) if (bits[id * wordCount + (row >> 5)] & (1 << row)) actual[start + row] = id;
    }
  }
  return actual;
}

function computeAccuracy(
  { size, weights }: Dataset,
  getLabel: (row: number) => string | null,
  isCorrect: (row: number) => boolean,
): Accuracy | undefined {
  const tallyByClass = new Map<string, Accuracy['classes'][number]>();
  let labelled = 0;
  let correct = 0;
  for (let row = 0; row < size; row++) {
    const name = getLabel(row);
    const weight = weights?.[row] ?? 1;
    if (name === null || weight === 0) continue;
    const tally = tallyByClass.get(name) ?? tallyByClass.getOrInsert(name, { name, rows: 0, correct: 0 });
    tally.rows += weight;
    labelled += weight;
    if (!isCorrect(row)) continue;
    tally.correct += weight;
    correct += weight;
  }
  const classes = [...tallyByClass.values()].sort((a, b) => b.rows - a.rows || compareText(a.name, b.name));
  if (labelled === 0) return undefined;
  return { labelled, correct, accuracy: correct / labelled, baseline: classes[0].rows / labelled, classes };
}

interface ScoringContext {
  /** The classes that the rules predict, and their sizes among the `n` training rows. */
  classes: readonly Condition[];
  sizes: readonly number[];
  n: number;
  /** The `otherwise` option: the class of a row that matches no rule. */
  otherwise?: string;
}

/** Returns the accuracy of `predicted`, a class index per row, with caveats. Undefined if no row is labelled. */
export function scorePredictions(
  predicted: Int32Array,
  data: Dataset,
  getLabel: (row: number) => string | null,
  { classes, sizes, n, otherwise }: ScoringContext,
): { accuracy: Accuracy; notes: Note[] } | undefined {
  const actual = findActualClasses(classes, data);
  const isCorrect = (row: number): boolean =>
    predicted[row] === OTHER_CLASS && otherwise !== undefined
      ? getLabel(row) === otherwise
      : predicted[row] === actual[row];
  const accuracy = computeAccuracy(data, getLabel, isCorrect);
  if (!accuracy) return undefined;
  if (otherwise === undefined && predicted.includes(OTHER_CLASS)) {
    // Predicting OTHER_CLASS is correct for several classes at once, so it can outperform the majority class.
    const isOther = actual.map((classId, row) => Number(classId === OTHER_CLASS && getLabel(row) !== null));
    const otherCount = countCode(isOther, 1, data.weights);
    accuracy.baseline = Math.max(accuracy.baseline, otherCount / accuracy.labelled);
  }
  const notes: Note[] = [];
  const hasSameSize = (size: number, id: number) => countCode(actual, id, data.weights) === size;
  if (accuracy.labelled === n && sizes.every(hasSameSize)) notes.push(SAME_ROWS_NOTE);
  if (otherwise !== undefined && !accuracy.classes.some(({ name }) => name === otherwise)) {
    const template = 'No row has the class {otherwise}, so that prediction always counts as incorrect.';
    notes.push(createDiagnostic('unknown-default-class', template, { otherwise }));
  }
  return { accuracy, notes };
}
