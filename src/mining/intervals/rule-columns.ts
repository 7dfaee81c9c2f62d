import { runTasks } from '../../core/executor.js';
import type { RunOptions } from '../../core/run.js';
import { type Condition, getConditionKey } from '../../data/condition.js';
import { reserveMemory } from '../../kernels/instantiate.js';
import type { RuleColumns } from '../../rules/rule-set.js';
import { EMPTY_SIDE, type Sides, UNCOUNTED } from '../../rules/sides.js';
import type { Axis } from './axes.js';
import type { Boxes } from './boxes.js';
import { runInKernel } from './kernel.js';
import { allocateSharedLevels, findHighestLevel, limitThreads } from './layout.js';
import type { BoxSpace, Problem } from './problem.js';
import { type ConditionTree, intervalTreeJob } from './tree-job.js';

type IntervalRuleColumns = Required<Omit<RuleColumns, 'n' | 'info' | 'extras'>>;

/** The rules of one class, before they are merged into a rule set. */
export interface ClassRules {
  consequent: Condition;
  positiveCount: number;
  /** The boxes, sorted by their conditions. */
  sortedBoxes: Boxes;
  /** The rule index of each sorted box. Rules are ordered by descending `tp`, ascending `fp`, then conditions. */
  ruleIndexes: Int32Array;
  /** The sorted boxes and their short forms, one tree per batch. */
  trees: ConditionTree[];
  axes: readonly Axis[];
  levelRadix: number;
}

/** The target of boxes × bounds × rows for one task of `intervalTreeJob`. */
const WORK_PER_BATCH = 1e8;
const MAX_BATCH_SIZE = 8192;

function sortBoxes(problem: Problem, { size, levels, counts }: Boxes): Pick<ClassRules, 'sortedBoxes' | 'ruleIndexes'> {
  return runInKernel(problem, ({ kernel, viewBoxes, viewInts }) => {
    reserveMemory(kernel, kernel.allocateSort(size) >>> 0);
    viewBoxes(kernel.unsortedBoxesPtr.value, size).set(levels);
    viewInts(kernel.unsortedCountsPtr.value, 2 * size).set(counts);
    if (size > 0) kernel.sortBoxes();
    const sortedLevels = allocateSharedLevels(problem.layout, levels.length);
    sortedLevels.set(viewBoxes(kernel.sortedBoxesPtr.value, size));
    return {
      sortedBoxes: { size, levels: sortedLevels, counts: viewInts(kernel.sortedCountsPtr.value, 2 * size).slice() },
      ruleIndexes: viewInts(kernel.ruleIndicesPtr.value, size).slice(),
    };
  });
}

/** Sorts the relevant `boxes` of a class, and computes their conditions and short forms. */
export async function buildClassRules(
  { axes, split, problem }: BoxSpace,
  boxes: Boxes,
  runOptions: RunOptions,
): Promise<ClassRules> {
  const { sortedBoxes, ruleIndexes } = sortBoxes(problem, boxes);
  const batchSize = Math.min(MAX_BATCH_SIZE, Math.ceil(WORK_PER_BATCH / problem.columns.length));
  const levelRadix = findHighestLevel(problem.maxLevels) + 2;
  const input = { problem, levels: sortedBoxes.levels, batchSize, axisCount: axes.length, levelRadix };
  const taskCount = Math.ceil(boxes.size / batchSize);
  return {
    consequent: { kind: 'equals', column: split.target, value: split.label },
    positiveCount: split.positiveCount,
    sortedBoxes,
    ruleIndexes,
    trees: await runTasks(intervalTreeJob, input, taskCount, limitThreads(problem.layout, runOptions)),
    axes,
    levelRadix,
  };
}

/** Unpacks a key of a `ConditionTree`. A level at or above the maximum means that the bound is absent. */
function decodeCondition({ axes, levelRadix }: ClassRules, key: number): Condition {
  const bound = Math.floor(key / levelRadix ** 2);
  const axis = axes.findLast(({ firstBound }) => firstBound <= bound) as Axis;
  const column = axis.column.name;
  if (axis.kind === 'categorical') {
    return { kind: 'equals', column, value: axis.column.categories[axis.codes[bound - axis.firstBound]] };
  }
  const { lows, highs } = axis;
  const lowerLevel = Math.floor(key / levelRadix) % levelRadix;
  const upperLevel = key % levelRadix;
  return {
    kind: 'interval',
    column,
    lower: lowerLevel < lows.length ? lows[lows.length - 1 - lowerLevel] : null,
    upper: upperLevel < highs.length ? highs[upperLevel] : null,
  };
}

/** Returns a function that returns the index of a condition in `conditions`, and appends it if it is new. */
function createConditionInterner(conditions: Condition[]): (condition: Condition) => number {
  const idByKey = new Map<string, number>();
  // Intervals are indexed by column and bounds, since formatting numbers for a string key is slow.
  const idByInterval = new Map<string, Map<number | null, Map<number | null, number>>>();
  return (condition) => {
    const appendCondition = () => conditions.push(condition) - 1;
    if (condition.kind !== 'interval') return idByKey.getOrInsertComputed(getConditionKey(condition), appendCondition);
    return idByInterval
      .getOrInsertComputed(condition.column, () => new Map())
      .getOrInsertComputed(condition.lower, () => new Map())
      .getOrInsertComputed(condition.upper, appendCondition);
  };
}

const toSideId = (node: number, sideOffset: number): number => (node === 0 ? EMPTY_SIDE : sideOffset + node);

/** Copies the nodes of a tree into the sides after `sideOffset`. `conditionIds` has one entry per key of the tree. */
function appendTree(
  { parent, condition }: Sides,
  { parents, conditions }: ConditionTree,
  conditionIds: Int32Array,
  sideOffset: number,
): void {
  for (let node = 1; node < parents.length; node++) {
    parent[sideOffset + node] = toSideId(parents[node], sideOffset);
    condition[sideOffset + node] = conditionIds[conditions[node]];
  }
}

/** Writes the rules of a tree that was appended at `sideOffset`. `ruleIndexes` and `counts` start at its first box. */
function writeRules(
  { antecedent, box, nab, sides: { count } }: IntervalRuleColumns,
  { boxNodes, shortNodes }: ConditionTree,
  sideOffset: number,
  ruleIndexes: Int32Array,
  counts: Int32Array,
): void {
  for (let index = 0; index < boxNodes.length; index++) {
    const boxSide = toSideId(boxNodes[index], sideOffset);
    const shortSide = toSideId(shortNodes[index], sideOffset);
    const rule = ruleIndexes[index];
    const tp = counts[2 * index];
    const na = tp + counts[2 * index + 1];
    box[rule] = boxSide;
    antecedent[rule] = shortSide;
    nab[rule] = tp;
    count[boxSide] = na;
    count[shortSide] = na;
  }
}

/** Merges the rules of `classes` into the columns of one rule set, whose dictionary starts with `namedConditions`. */
export function buildRuleColumns(
  classes: readonly ClassRules[],
  namedConditions: readonly Condition[],
): IntervalRuleColumns {
  let [ruleCount, sideCount] = [0, 1 + classes.length];
  for (const { sortedBoxes, trees } of classes) {
    ruleCount += sortedBoxes.size;
    for (const { parents } of trees) sideCount += parents.length - 1;
  }
  const conditions: Condition[] = [];
  const internCondition = createConditionInterner(conditions);
  namedConditions.forEach(internCondition);
  const [parent, condition, count] = [0, 1, 2].map(() => new Int32Array(sideCount));
  const sides = { conditions, parent, condition: condition.fill(-1, 0, 1), count: count.fill(UNCOUNTED) };
  const ruleArrays = [0, 1, 2, 3].map(() => new Int32Array(ruleCount));

  let [lastSide, firstRule] = [EMPTY_SIDE, 0];
  for (const classRules of classes) {
    const { sortedBoxes, ruleIndexes, trees } = classRules;
    const [antecedent, consequent, nab, box] = ruleArrays.map((array) =>
      array.subarray(firstRule, firstRule + sortedBoxes.size),
    );
    consequent.fill(++lastSide);
    condition[lastSide] = internCondition(classRules.consequent);
    count[lastSide] = classRules.positiveCount;
    const idByKey = new Map<number, number>();
    const internKey = (key: number) => internCondition(decodeCondition(classRules, key));
    let firstBox = 0;
    for (const tree of trees) {
      const conditionIds = new Int32Array(tree.keys.length);
      for (let index = 0; index < conditionIds.length; index++) {
        conditionIds[index] = idByKey.getOrInsertComputed(tree.keys[index], internKey);
      }
      appendTree(sides, tree, conditionIds, lastSide);
      const counts = sortedBoxes.counts.subarray(2 * firstBox);
      writeRules({ sides, antecedent, consequent, nab, box }, tree, lastSide, ruleIndexes.subarray(firstBox), counts);
      lastSide += tree.parents.length - 1;
      firstBox += tree.boxNodes.length;
    }
    firstRule += sortedBoxes.size;
  }
  const [antecedent, consequent, nab, box] = ruleArrays;
  return { sides, antecedent, consequent, nab, box };
}
