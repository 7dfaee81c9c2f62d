import { sortIntoBuckets } from '../../core/counting-sort.js';
import { type RunOptions, reportProgress } from '../../core/run.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { EMPTY_SIDE, groupSides } from '../../rules/sides.js';
import { rankBounds } from './bound-ranks.js';
import { DominanceTree } from './dominance-tree.js';

/** Sets `isRedundant` for each rule whose box lies inside that of a rule with the same consequent and at least its score. */
export async function markRedundantBoxes(
  rules: RuleSet,
  scores: Int32Array,
  isRedundant: Uint8Array,
  runOptions: RunOptions,
): Promise<void> {
  const { parent, condition, conditions } = rules.sides;
  const boxes = rules.box ?? rules.antecedent;
  const { coordinateCount, firstCoordinate, starts: rankStarts, ranks } = rankBounds(conditions);
  const width = coordinateCount + 1;
  // An unconstrained axis outranks every condition on it.
  const unbounded = new Int32Array(width);
  for (let id = 0; id < conditions.length; id++) {
    for (let index = rankStarts[id], offset = firstCoordinate[id]; index < rankStarts[id + 1]; index++, offset++)
      unbounded[offset] = Math.max(unbounded[offset], ranks[index] + 1);
  }

  const { groupByMember, groupCount } = groupSides(rules.sides, rules.consequent);
  const { order, starts } = sortIntoBuckets(groupByMember, groupCount);
  for (let group = 0; group < groupCount; group++) {
    const members = order.subarray(starts[group], starts[group + 1]).filter((rule) => !isRedundant[rule]);
    const points = new Int32Array(members.length * width);
    members.forEach((rule, member) => {
      const start = member * width;
      points.set(unbounded, start);
      points[start + width - 1] = scores[rule];
      for (let side = boxes[rule]; side !== EMPTY_SIDE; side = parent[side]) {
        const id = condition[side];
        for (
          let index = rankStarts[id], offset = start + firstCoordinate[id];
          index < rankStarts[id + 1];
          index++, offset++
        )
          points[offset] = Math.min(points[offset], ranks[index]);
      }
    });
    const tree = new DominanceTree(points, width);
    for (let index = 0; index < members.length; index++) {
      if (tree.isDominated(index)) isRedundant[members[tree.order[index]]] = 1;
      if (index % 1024 === 0) await reportProgress(runOptions, 'Comparing rules', starts[group] + index, rules.size);
    }
  }
}
