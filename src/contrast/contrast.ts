import { sortIntoBuckets } from '../core/counting-sort.js';
import { createDiagnostic, type Note, publishNotes } from '../core/diagnostics.js';
import { UsageError } from '../core/errors.js';
import type { RunOptions } from '../core/run.js';
import { gatherValues, listIndexes } from '../core/typed-arrays.js';
import { countRules } from '../coverage/count-rules.js';
import { addRuleValues } from '../coverage/rule-values.js';
import { conditionText } from '../data/condition.js';
import { type Dataset, takeRows } from '../data/dataset.js';
import { findNumericTarget } from '../data/numeric-target.js';
import { createTargetOnBasketsError, createUnlabelledRowsNote, findTargetName, splitByTarget } from '../data/target.js';
import { computeWeightedMean, gatherWeights, getTotalWeight, sumWeights } from '../data/weights.js';
import { resolveMinCount } from '../mining/association/min-count.js';
import { addNegatedItems } from '../mining/association/negated-items.js';
import type { AssociationOptions } from '../mining/association/options.js';
import type { ClassOptions } from '../mining/class-options.js';
import { RuleSetBuilder } from '../rules/rule-set.js';
import { type DirectedComparison, MIN_GROUP_SIZE, splitGroups } from './comparisons.js';
import { computeBasketSizes } from './confounders.js';
import { dropUngroupedRows, type GroupedData, type Groups } from './groups.js';
import { findItemChanges } from './item-changes.js';
import { createContrastProblem } from './problem.js';
import type { Contrast, Difference } from './result.js';
import { findRuleDifferences } from './rule-differences.js';
import { joinBounds } from './table-items.js';
import { classifyTrend } from './trend.js';

export type ContrastConstraints = ClassOptions &
  Omit<AssociationOptions, 'minConfidence' | 'bins' | 'maxRules' | 'maxConsequent'>;

export interface ContrastSettings {
  constraints: ContrastConstraints;
  alpha: number;
  maxSize: number;
  seed: number;
}

/** Removes the rows without a group or a target, and returns the constraints under which rules predict the target. */
function prepareTarget(input: GroupedData, constraints: ContrastConstraints): [GroupedData, ContrastConstraints] {
  const { data, groups } = input;
  if (constraints.target === undefined) return [dropUngroupedRows(input), constraints];
  if (data.kind !== 'table') throw createTargetOnBasketsError();
  const target = findTargetName(data, constraints.target);
  if (groups.columns.includes(target)) {
    throw new UsageError('target-is-group', '{@target} and {@group} must be different columns; both are {target}.', {
      target,
    });
  }
  const numbers = findNumericTarget(data, target, constraints)?.values;
  if (numbers) {
    const rows = listIndexes(groups.codes.length).filter((row) => !Number.isNaN(numbers[row]));
    const firstMissing = numbers.findIndex(Number.isNaN);
    const notes = firstMissing < 0 ? [] : [createUnlabelledRowsNote(data.size - rows.length, target, firstMissing)];
    const { consequentIn = [target], antecedentLacks = [] } = constraints;
    return [
      dropUngroupedRows({ ...input, notes: [...input.notes, ...notes] }, rows),
      { ...constraints, target: undefined, consequentIn, antecedentLacks: [...antecedentLacks, target] },
    ];
  }
  const split = splitByTarget(data, target);
  const labelled = {
    data: { ...split.table, columns: [...split.table.columns, split.target] },
    groups: { ...groups, codes: split.rows ? gatherValues(groups.codes, split.rows) : groups.codes },
    notes: [...input.notes, ...split.notes],
  };
  return [dropUngroupedRows(labelled), { ...constraints, target }];
}

interface Finding extends Pick<Difference, 'conditions'> {
  comparison: DirectedComparison;
  logAdjustedP: number;
}

/** Counts `findings` on all rows of each group. */
async function describeFindings(findings: readonly Finding[], data: Dataset, groups: Groups, runOptions: RunOptions) {
  const builder = new RuleSetBuilder();
  const addSide = (side: Difference['conditions']['antecedent']) => builder.sides.addConditions(side, 0);
  for (const { conditions } of findings) builder.add(addSide(conditions.antecedent), addSide(conditions.consequent), 0);
  const rules = builder.build(data.size, { kind: 'association', complete: true, ...publishNotes([]) });
  const { names } = groups;
  const { order, starts } = sortIntoBuckets(groups.codes, names.length);
  const hasValues = Boolean(data.rowValues ?? (data.kind === 'transactions' && data.itemValues));
  const countsByGroup: Difference['groups'][string][][] = [];
  for (const group of findings.length > 0 ? names.keys() : []) {
    const rows = takeRows(data, order.subarray(starts[group], starts[group + 1]));
    const counted = (await countRules(rules, rows, runOptions)).rules;
    const values = hasValues ? (await addRuleValues(counted, rows, runOptions)).extras.value : undefined;
    countsByGroup.push(
      findings.map((_, index) => ({ ...counted.counts(index), ...(values && { value: values[index] }) })),
    );
  }
  return findings.map(({ conditions, comparison, logAdjustedP }, index): Difference => {
    const tables = countsByGroup.map((counts) => counts[index]);
    const { higher, lower } = splitGroups(names, comparison);
    return {
      antecedent: conditions.antecedent.map(conditionText),
      consequent: conditions.consequent.map(conditionText),
      pAdjusted: Math.exp(logAdjustedP),
      groups: Object.fromEntries(names.map((name, group) => [name, tables[group]])),
      higherIn: higher,
      lowerIn: lower,
      ...(groups.isOrdered && names.length > 2 && { trend: classifyTrend(tables, comparison) }),
      conditions,
    };
  });
}

function describeGroups(data: Dataset, { names, codes }: Groups): Contrast['groups'] {
  const { order, starts } = sortIntoBuckets(codes, names.length);
  const basketSizes = data.kind === 'table' ? undefined : Float64Array.from(computeBasketSizes(data));
  return names.map((name, group) => {
    const rows = order.subarray(starts[group], starts[group + 1]);
    return {
      name,
      n: sumWeights(data.weights, rows),
      ...(basketSizes && {
        meanBasketSize: computeWeightedMean(gatherValues(basketSizes, rows), gatherWeights(data.weights, rows)),
      }),
    };
  });
}

function createSmallGroupNotes(names: readonly string[]): Note[] {
  const template = 'Too small to test, with fewer than {min|row}: {names}.';
  return names.length > 0 ? [createDiagnostic('groups-too-small', template, { min: MIN_GROUP_SIZE, names })] : [];
}

/** Finds the rules and the single items that differ between the groups of `input`. */
export async function findContrast(
  input: GroupedData,
  settings: ContrastSettings,
  runOptions: RunOptions,
): Promise<Contrast> {
  const { alpha, maxSize, seed } = settings;
  const [{ data, groups, notes }, { negate, minSupport, ...constraints }] = prepareTarget(input, settings.constraints);
  const problem = await createContrastProblem(
    data,
    groups,
    seed,
    (transactions) => (negate ? addNegatedItems(transactions, negate, constraints.target) : transactions),
    runOptions,
  );
  const { conditions, size } = problem.transactions;
  const n = getTotalWeight(data);
  const minCount = resolveMinCount({ minSupport, minCount: constraints.minCount }, n);
  const search = { ...constraints, minCount: minCount && Math.max(1, Math.floor((minCount * size) / n)) };
  const hasTarget = settings.constraints.target !== undefined;
  const {
    differences,
    testedCount,
    notes: searchNotes,
  } = problem.comparisons.length > 0
    ? await findRuleDifferences(problem, { constraints: search, hasTarget, alpha, maxSize }, runOptions)
    : { differences: [], testedCount: 0, notes: [] };

  const getConditions = (items: number[]) => joinBounds(items.map((item) => conditions[item]));
  const itemChanges = findItemChanges(problem, alpha).map((change) => ({
    ...change,
    antecedent: [],
    consequent: [change.item],
  }));
  const findings = [...differences, ...itemChanges].map(({ antecedent, consequent, ...finding }) => ({
    ...finding,
    conditions: { antecedent: getConditions(antecedent), consequent: getConditions(consequent) },
  }));
  const described = await describeFindings(findings, data, groups, runOptions);
  const smallGroups = groups.names.filter((_, group) => problem.groupSizes[group] < MIN_GROUP_SIZE);
  return {
    groups: describeGroups(data, groups),
    isOrdered: groups.isOrdered,
    differences: described.slice(0, differences.length),
    itemChanges: described.slice(differences.length),
    testedRules: testedCount,
    testedComparisons: problem.comparisons.length,
    alpha,
    complete: true,
    ...publishNotes([...notes, ...problem.notes, ...searchNotes, ...createSmallGroupNotes(smallGroups)]),
  };
}
