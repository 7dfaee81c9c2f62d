import type { Transactions } from '../../data/dataset.js';
import { listAncestorIds } from '../../data/steps/ancestors.js';
import { getConditionIds, type Sides, SidesBuilder } from '../../rules/sides.js';

/** Removes from each closed or maximal itemset of `nodes` the ancestors of its items, which change no count. */
export function dropAncestors(
  sides: Sides,
  nodes: Int32Array,
  { ancestors }: Transactions,
): { sides: Sides; nodes: Int32Array } {
  const ancestorIds = listAncestorIds({ conditions: sides.conditions, ancestors }) ?? [];
  const builder = new SidesBuilder();
  const newIds = sides.conditions.map((condition) => builder.internCondition(condition));
  const newNodes = nodes.map((node) => {
    const ids = getConditionIds(sides, node);
    const impliedIds = new Set(ids.flatMap((id) => ancestorIds[id] ?? []));
    return builder.addSide(
      ids.filter((id) => !impliedIds.has(id)).map((id) => newIds[id]),
      sides.count[node],
    );
  });
  return { sides: builder.build(), nodes: newNodes };
}
