import { createDiagnostic, type Diagnostic, type Note, publishNotes } from '../core/diagnostics.js';
import { UsageError } from '../core/errors.js';
import { pickRunOptions, type RunOptions } from '../core/run.js';
import { compareText, formatPercent } from '../core/text.js';
import type { Dataset } from '../data/dataset.js';
import { getTestedColumn } from '../rules/match-conditions.js';
import type { RuleSet } from '../rules/rule-set.js';
import { EMPTY_SIDE, markSidesContaining } from '../rules/sides.js';
import { createLabelAccessor, getClassName, OTHER_CLASS, scorePredictions } from './accuracy.js';
import { findFirstMatches, sortByPrecedence } from './first-matches.js';
import type { PredictionOptions } from './options.js';
import { type ClassPredictions, createLazyRows, getCell, memoizeRules, resolveKeepColumns } from './predictions.js';

/** Returns the rules whose consequent is one value of `target` and whose antecedent does not test it. */
function filterClassRules(rules: RuleSet, target: string): RuleSet {
  const { conditions, parent, condition } = rules.sides;
  const targetMask = Uint8Array.from(conditions, (tested) => (getTestedColumn(tested) === target ? 1 : 0));
  const testsTarget = markSidesContaining(rules.sides, targetMask);
  return rules.filter((rule) => {
    const side = rules.consequent[rule];
    const isClass =
      parent[side] === EMPTY_SIDE && testsTarget[side] === 1 && conditions[condition[side]].kind !== 'not';
    return isClass && !testsTarget[rules.antecedent[rule]];
  });
}

/**
 * Returns the prediction for a row that matches no rule: `otherwise` if given, the majority class if every class has a
 * rule, and else the complement of `names`.
 */
function chooseDefaultClass(
  names: string[],
  sizes: number[],
  n: number,
  otherwise: string | undefined,
): { name: string; id: number; reason: Diagnostic } {
  if (otherwise !== undefined) {
    const reason = createDiagnostic('explicit-default-class', 'as set by {@otherwise}');
    return { name: otherwise, id: names.indexOf(otherwise), reason };
  }
  if (sizes.reduce((sum, size) => sum + size, 0) < n) {
    const name = names.length === 1 ? `not ${names[0]}` : `neither ${names.toSorted(compareText).join(' nor ')}`;
    return { name, id: OTHER_CLASS, reason: createDiagnostic('complement-class', 'since some classes have no rule') };
  }
  const [id] = [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a] || compareText(names[a], names[b]));
  return { name: names[id], id, reason: createDiagnostic('majority-class', 'the majority class of the training data') };
}

/** Predicts `target` for each row of `data` with the best matching rule. */
export async function predictClasses(
  inputRules: RuleSet,
  data: Dataset,
  target: string,
  options: PredictionOptions & RunOptions,
): Promise<ClassPredictions> {
  const classRules = filterClassRules(inputRules, target);
  if (classRules.size === 0) {
    throw new UsageError(
      'no-class-rules',
      'No rule predicts one value of {target}. Mine the rules with {@target} set to that column.',
      { target },
    );
  }
  const keepColumns = resolveKeepColumns(data, options);
  const rules = await sortByPrecedence(classRules, options);
  const { conditions, condition, count } = rules.sides;
  const sizeByCondition = new Map([...new Set(rules.consequent)].map((side) => [condition[side], count[side]]));
  const classIds = new Map([...sizeByCondition.keys()].map((id, index) => [id, index]));
  const classes = [...classIds.keys()].map((id) => conditions[id]);
  const names = classes.map((classCondition) => getClassName(classCondition, target));
  const otherwise = chooseDefaultClass(names, [...sizeByCondition.values()], rules.n, options.otherwise);

  const { rule: ruleByRow, notes } = await findFirstMatches(rules, data, undefined, options);
  const predicted = ruleByRow.map((rule) =>
    rule < 0 ? otherwise.id : (classIds.get(condition[rules.consequent[rule]]) ?? OTHER_CLASS),
  );
  const undecided = ruleByRow.reduce((sum, rule) => sum + (rule < 0 ? 1 : 0), 0);
  if (classRules.size < inputRules.size) {
    const template = 'Used the {usedCount|rule} of {ruleCount} that predict {target}.';
    const params = { usedCount: classRules.size, ruleCount: inputRules.size, target };
    notes.push(createDiagnostic('class-rule-subset', template, params));
  }
  if (undecided > 0) {
    const template = 'No rule matches {undecided} of {rowCount|row}. The prediction there is {name}, {reason}.';
    const { name, reason } = otherwise;
    notes.push(createDiagnostic('unmatched-rows', template, { undecided, rowCount: data.size, name, reason }));
  }

  const getLabel = createLabelAccessor(data, target);
  const scoring = { classes, sizes: [...sizeByCondition.values()], n: rules.n, otherwise: options.otherwise };
  const score = getLabel && scorePredictions(predicted, data, getLabel, scoring);
  const getRule = memoizeRules(rules);
  return {
    kind: 'classes',
    target,
    keptColumns: keepColumns.map(({ name }) => name),
    otherwise: otherwise.name,
    undecided,
    accuracy: score?.accuracy,
    ...publishNotes([...notes, ...(score?.notes ?? [])]),
    ...createLazyRows(data.size, (row) => ({
      row: row + 1,
      kept: keepColumns.map((column) => getCell(column, row)),
      prediction: names[predicted[row]] ?? otherwise.name,
      actual: getLabel?.(row) ?? null,
      rule: ruleByRow[row] < 0 ? null : getRule(ruleByRow[row]),
    })),
  };
}

/** Returns a note on the accuracy of class rules on `heldOut`, or no note for other rules. */
export async function describeHoldoutAccuracy(
  rules: RuleSet,
  heldOut: Dataset,
  runOptions: RunOptions,
): Promise<Note[]> {
  const { target } = rules.info;
  if (target === undefined || rules.info.numericTarget || filterClassRules(rules, target).size === 0) return [];
  const { accuracy } = await predictClasses(rules, heldOut, target, pickRunOptions(runOptions));
  if (!accuracy) return [];
  return [
    createDiagnostic(
      'holdout-accuracy',
      'Together the rules have an accuracy of {accuracy} on the held-out rows (baseline accuracy {baseline}).',
      {
        accuracy: { literal: formatPercent(accuracy.accuracy) },
        baseline: { literal: formatPercent(accuracy.baseline) },
      },
    ),
  ];
}
